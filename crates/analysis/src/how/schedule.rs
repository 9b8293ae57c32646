//! Puts the changes of a partial plan in an order in which every quest can be accepted.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use phasescope_core::{Command, QuestId, Realm, Truth};

use super::Solver;
use super::partial_plan::{PartialPlan, Start, accepts};
use super::search::Effort;
use crate::logic::{Fact, Formula, Literal};

/// A plan's commands in order.
#[derive(Debug, Clone, Default)]
pub(super) struct Schedule {
    pub commands: Vec<Command>,
    /// The quests whose conditions read something that is not simulated, and are taken to pass.
    pub assumed: Vec<QuestId>,
}

/// What a quest that could not be accepted was waiting for.
pub(super) struct Want {
    pub quest: QuestId,
    pub literal: Literal,
    /// Whether that is a quest of the plan that could never be accepted itself. More changes of it cannot help.
    pub is_stuck: bool,
}

/// One fact's values, from the first on.
struct Track {
    fact: Fact,
    values: Vec<u32>,
    /// What accepting its quest asks.
    asks: Option<Arc<Formula>>,
    /// Whether it casts a spell that takes hold only once a `spell_area` row fits, and so goes late.
    waits: bool,
    /// What other tracks' quests ask of it.
    watched: Vec<(usize, Literal)>,
}

struct Scheduler<'a> {
    start: Start<'a>,
    tracks: Vec<Track>,
    index: HashMap<Fact, usize>,
    dead_ends: HashSet<Vec<usize>>,
    wants: Vec<(QuestId, Literal)>,
    /// The tracks that have moved in any order that was tried.
    moved: HashSet<usize>,
}

/// The commands in order, or else what the quests that could not be accepted were waiting for.
pub(super) async fn schedule(
    solver: &Solver,
    start: Start<'_>,
    partial: &PartialPlan,
    effort: &mut Effort,
) -> Result<Schedule, Vec<Want>> {
    let mut scheduler = Scheduler::new(solver, start, partial);
    let mut at = vec![0; scheduler.tracks.len()];
    let mut schedule = Schedule::default();
    for track in (0..at.len()).filter(|&track| scheduler.tracks[track].fact.is_trait()) {
        scheduler.advance(track, &mut at, &mut schedule);
    }
    let finished = scheduler.finish(at, schedule, effort).await;
    let want = |&(quest, literal): &(QuestId, Literal)| Want {
        quest,
        literal,
        is_stuck: scheduler
            .index
            .get(&literal.fact)
            .is_some_and(|track| !scheduler.moved.contains(track)),
    };
    finished.ok_or_else(|| scheduler.wants.iter().map(want).collect())
}

impl<'a> Scheduler<'a> {
    fn new(solver: &Solver, start: Start<'a>, partial: &PartialPlan) -> Self {
        let track = |fact| {
            let route = partial
                .route(start, fact)
                .filter(|route| !route.is_empty())?;
            let asks = match fact {
                Fact::Quest(quest) => Some(solver.quests.acceptance(quest)),
                _ => None,
            };
            let values = [start.value(fact)].into_iter().chain(route).collect();
            Some(Track {
                fact,
                values,
                asks,
                waits: casts_area_spell(start.realm, fact),
                watched: Vec::new(),
            })
        };
        let mut tracks: Vec<Track> = partial.facts().into_iter().filter_map(track).collect();
        let index: HashMap<Fact, usize> = tracks
            .iter()
            .enumerate()
            .map(|(at, track)| (track.fact, at))
            .collect();
        for reader in 0..tracks.len() {
            let asks = tracks[reader].asks.clone();
            for literal in asks.iter().flat_map(|asks| asks.literals()) {
                if let Some(&read) = index.get(&literal.fact).filter(|&&read| read != reader) {
                    tracks[read].watched.push((reader, literal));
                }
            }
        }
        Self {
            start,
            tracks,
            index,
            dead_ends: HashSet::new(),
            wants: Vec::new(),
            moved: HashSet::new(),
        }
    }

    /// A depth-first search: makes every change that can hurt no other, then tries each of the rest.
    async fn finish(
        &mut self,
        at: Vec<usize>,
        schedule: Schedule,
        effort: &mut Effort,
    ) -> Option<Schedule> {
        let mut next = Some((at, schedule));
        // Each state on the way down, with the tracks that are still to be tried from it.
        let mut path = Vec::new();
        loop {
            if let Some((mut at, mut schedule)) = next.take() {
                self.make_harmless_changes(&mut at, &mut schedule, effort);
                self.moved
                    .extend((0..at.len()).filter(|&track| at[track] > 0));
                let pending: Vec<usize> = (0..at.len())
                    .filter(|&track| self.change(track, &at).is_some())
                    .collect();
                if pending.is_empty() {
                    return Some(schedule);
                }
                if effort.spend(at.len()) && self.dead_ends.insert(at.clone()) {
                    path.push((at, schedule, pending.into_iter()));
                }
                effort.pause_if_due().await;
            }
            let (at, schedule, pending) = path.last_mut()?;
            match pending.next() {
                None => _ = path.pop(),
                Some(track) if self.may_change(track, at).is_no() => self.note_wants(track, at),
                Some(track) => {
                    let (mut at, mut schedule) = (at.clone(), schedule.clone());
                    self.advance(track, &mut at, &mut schedule);
                    next = Some((at, schedule));
                }
            }
        }
    }

    /// A change queues the tracks that read it, so one pass follows a chain to its end.
    fn make_harmless_changes(
        &self,
        at: &mut [usize],
        schedule: &mut Schedule,
        effort: &mut Effort,
    ) {
        let is_free = |track: usize, at: &[usize]| {
            self.is_harmless(track, at) && !self.may_change(track, at).is_no()
        };
        loop {
            let made = schedule.commands.len();
            let mut queue: Vec<usize> = (0..at.len()).rev().collect();
            while let Some(track) = queue.pop()
                && effort.spend(1)
            {
                if !self.tracks[track].waits && is_free(track, at) {
                    self.advance(track, at, schedule);
                    queue.push(track);
                    queue.extend(
                        self.tracks[track]
                            .watched
                            .iter()
                            .rev()
                            .map(|&(reader, _)| reader),
                    );
                }
            }
            if schedule.commands.len() == made {
                match (0..at.len()).find(|&track| self.tracks[track].waits && is_free(track, at)) {
                    Some(track) => self.advance(track, at, schedule),
                    None => return,
                }
            }
        }
    }

    fn change(&self, track: usize, at: &[usize]) -> Option<(u32, u32)> {
        let values = &self.tracks[track].values;
        Some((values[at[track]], *values.get(at[track] + 1)?))
    }

    fn is_harmless(&self, track: usize, at: &[usize]) -> bool {
        let has_yet_to_accept = |reader: usize| {
            let Track { fact, values, .. } = &self.tracks[reader];
            values[at[reader]..values.len() - 1]
                .iter()
                .any(|&from| accepts(*fact, from))
        };
        self.change(track, at).is_some_and(|(from, to)| {
            let hurts = |&(reader, literal): &(usize, Literal)| {
                literal.allows(from) && !literal.allows(to) && has_yet_to_accept(reader)
            };
            !self.tracks[track].watched.iter().any(hurts)
        })
    }

    fn may_change(&self, track: usize, at: &[usize]) -> Truth {
        let Track {
            fact, values, asks, ..
        } = &self.tracks[track];
        match asks {
            Some(asks) if accepts(*fact, values[at[track]]) => {
                asks.truth(&|literal| self.holds(literal, at))
            }
            _ => Truth::Yes,
        }
    }

    fn holds(&self, literal: Literal, at: &[usize]) -> bool {
        literal.allows(match self.index.get(&literal.fact) {
            Some(&track) => self.tracks[track].values[at[track]],
            None => self.start.value(literal.fact),
        })
    }

    fn advance(&self, track: usize, at: &mut [usize], schedule: &mut Schedule) {
        let Track { fact, values, .. } = &self.tracks[track];
        if let (Fact::Quest(quest), Truth::Unknown) = (fact, self.may_change(track, at)) {
            schedule.assumed.push(*quest);
        }
        at[track] += 1;
        schedule.commands.push(fact.command(values[at[track]]));
    }

    fn note_wants(&mut self, track: usize, at: &[usize]) {
        let Track {
            fact: Fact::Quest(quest),
            asks: Some(asks),
            ..
        } = &self.tracks[track]
        else {
            return;
        };
        for literal in asks.wants(&|literal| self.holds(literal, at)) {
            if !self.wants.contains(&(*quest, literal)) {
                self.wants.push((*quest, literal));
            }
        }
    }
}

fn casts_area_spell(realm: &Realm, fact: Fact) -> bool {
    let Fact::Quest(quest) = fact else {
        return false;
    };
    let mut spells = realm
        .world()
        .quests
        .get(&quest)
        .into_iter()
        .flat_map(|quest| [quest.accept_spell, quest.reward_spell]);
    spells.any(|spell| !realm.spell_rows(spell).is_empty())
}
