//! The search for a shortest plan.
//!
//! A best-first search from the empty plan. A plan that fails names the few literals that could fix
//! it, and each of those gives a narrower [`PartialPlan`]. The cheapest is tried first, so the first
//! that works is shortest, and quests that cause no failure are never looked at.

use std::collections::{BTreeMap, HashSet};

use phasescope_core::{Command, Location, QuestId, QuestState, Session, Truth};

use super::partial_plan::{PartialPlan, Refinement, Start, accepts};
use super::schedule::{Schedule, Want, schedule};
use super::timing::{brief_way, lasting_way, seconds_held};
use super::{Block, Character, MAX_EFFORT, Search, Solver, Way};
use crate::logic::{Fact, Literal};
use crate::resumable::pause;
use crate::timeline::moments;

/// How many reasons for failure are kept.
const MAX_BLOCKS: usize = 8;
/// What running one command costs, against testing one quest's requirements.
const COMMAND_EFFORT: usize = 4;
/// How much is spent between two pauses.
const STEP_EFFORT: usize = 1000;

/// What a search is for.
pub(super) trait Goal: Sync {
    fn truth(&self, session: &Session) -> Truth;

    /// Literals that fail, one of which has to hold for the truth to change.
    fn wants(&self, session: &Session) -> Vec<Literal>;

    /// Where the player has to be for it. Empty if that is anywhere.
    fn places(&self) -> Vec<Location> {
        Vec::new()
    }

    /// What one test of it costs, in commands.
    fn cost(&self) -> usize {
        8
    }
}

/// The budget of one search.
pub(super) struct Effort {
    left: usize,
    /// What was left at the last pause.
    paused_at: usize,
}

impl Effort {
    /// Returns whether there was that much left.
    pub fn spend(&mut self, amount: usize) -> bool {
        self.left = self.left.saturating_sub(amount);
        self.left > 0
    }

    pub async fn pause_if_due(&mut self) {
        if self.paused_at - self.left >= STEP_EFFORT {
            self.paused_at = self.left;
            pause().await;
        }
    }
}

enum Candidate {
    PartialPlan(PartialPlan),
    /// It works, and waits until nothing cheaper is left.
    Done(Box<Way>),
}

pub(super) struct Searcher<'a> {
    solver: &'a Solver,
    session: &'a Session,
    start: Start<'a>,
    effort: Effort,
    /// By cost, and then in the order found.
    queue: BTreeMap<(usize, usize), Candidate>,
    queued: usize,
    seen: HashSet<PartialPlan>,

    /// The first way that holds only for a while.
    brief: Option<Way>,
    undetermined: Option<Way>,
    blocks: Vec<Block>,
}

impl<'a> Searcher<'a> {
    pub fn new(solver: &'a Solver, session: &'a Session, character: Character) -> Self {
        Self {
            solver,
            session,
            start: Start {
                realm: session.realm(),
                player: session.player(),
                character,
            },
            effort: Effort {
                left: MAX_EFFORT,
                paused_at: MAX_EFFORT,
            },
            queue: BTreeMap::new(),
            queued: 0,
            seen: HashSet::new(),

            brief: None,
            undetermined: None,
            blocks: Vec::new(),
        }
    }

    pub async fn run(mut self, goal: &dyn Goal) -> Search {
        pause().await;
        self.offer(PartialPlan::default());
        loop {
            self.effort.pause_if_due().await;
            // With half the effort gone, settle for any way, and go on with the longest plan.
            let is_thorough = self.effort.left > MAX_EFFORT / 2;
            let next = if is_thorough {
                self.queue.pop_first()
            } else {
                self.queue.pop_last()
            };
            match next {
                Some((_, Candidate::Done(way))) => {
                    return Search::Found(Way {
                        shortest: is_thorough && way.shortest,
                        ..*way
                    });
                }
                _ if self.effort.left == 0 => return self.next_best(|_| Search::TooHard),
                Some((_, Candidate::PartialPlan(partial))) => {
                    if let Some(way) = self.expand(partial, goal).await {
                        return Search::Found(Way {
                            shortest: is_thorough,
                            ..way
                        });
                    }
                }
                None => return self.next_best(Search::Impossible),
            }
        }
    }

    fn next_best(self, otherwise: impl FnOnce(Vec<Block>) -> Search) -> Search {
        let brief = self.brief.map(Search::Found);
        brief
            .or(self.undetermined.map(Search::Undetermined))
            .unwrap_or_else(|| otherwise(self.blocks))
    }

    async fn expand(&mut self, mut partial: PartialPlan, goal: &dyn Goal) -> Option<Way> {
        let before = partial.clone();
        let choices = self.add_requirements(&mut partial);
        if let Some(refinements) = choices {
            self.branch(&partial, refinements);
            return None;
        } else if partial != before {
            self.offer(partial);
            return None;
        }
        match schedule(self.solver, self.start, &partial, &mut self.effort).await {
            Ok(schedule) => self.try_out(partial, schedule, goal),
            Err(wants) => {
                for Want {
                    quest,
                    literal,
                    is_stuck,
                } in wants
                {
                    self.block(Block {
                        quest: Some(quest),
                        wants: vec![literal],
                    });
                    if !is_stuck {
                        self.branch(&partial, partial.refinements(self.start, literal));
                    }
                }
                None
            }
        }
    }

    /// Adds all that the plan's quests need and that can be had in one way only. Returns the
    /// ways of meeting one other need, if there is any.
    fn add_requirements(&mut self, partial: &mut PartialPlan) -> Option<Vec<Refinement>> {
        let (start, mut choices) = (self.start, None);
        let mut open = partial.facts();
        while let Some(fact) = open.pop()
            && self.effort.spend(1)
        {
            let Some(quest) = accepted(partial, start, fact) else {
                continue;
            };
            let (asks, passes) = (self.solver.quests.acceptance(quest), |literal| {
                partial.passes(start, literal)
            });
            if !asks.truth(&passes).is_no() {
                continue;
            }
            let wants = asks.wants(&passes);
            let mut refinements: Vec<Refinement> = wants
                .iter()
                .flat_map(|&literal| partial.refinements(start, literal))
                .collect();
            match (refinements.pop(), refinements.is_empty()) {
                (None, _) => {
                    self.block(Block {
                        quest: Some(quest),
                        wants,
                    });
                    return Some(refinements);
                }
                (Some(only), true) => {
                    open.push(fact);
                    if let Refinement::Visits(earlier, _) = only {
                        open.push(earlier);
                    }
                    partial.take(start, only);
                    // What was just added may have settled it.
                    choices = None;
                }
                (Some(last), false) => {
                    refinements.push(last);
                    choices = Some(refinements);
                }
            }
        }
        choices
    }

    fn try_out(
        &mut self,
        mut partial: PartialPlan,
        schedule: Schedule,
        goal: &dyn Goal,
    ) -> Option<Way> {
        let Schedule { commands, assumed } = schedule;
        self.effort
            .spend(COMMAND_EFFORT * (commands.len() + goal.cost()));
        let mut session = self.session.fork();
        for command in &commands {
            session.run(command).ok()?;
        }
        let moments = moments(&session);
        self.effort
            .spend(COMMAND_EFFORT * goal.cost() * (moments.len() - 1));
        let truths: Vec<Truth> = moments
            .iter()
            .map(|moment| goal.truth(&moment.session))
            .collect();
        let mut way = Way {
            commands,
            assumed,
            ..Way::empty(session)
        };
        if way.commands.is_empty() && truths[0].is_yes() {
            way.lasts = seconds_held(&moments, &truths, 0);
            return Some(way);
        }
        let truth = truths[truths.len() - 1];
        if self.brief.is_none() && truths.contains(&Truth::Yes) && !truth.is_yes() {
            self.brief = brief_way(self.session, &way, goal);
        }
        way = lasting_way(way, moments, &truths);
        match truth {
            Truth::Yes => return Some(way),
            Truth::Unknown if self.undetermined.is_none() => self.undetermined = Some(way.clone()),
            _ => {}
        }
        let relogged = way.session.relogged();
        let mut wants = goal.wants(&way.session);
        if relogged.phasing().differs_from(way.session.phasing())
            || relogged.player() != way.session.player()
        {
            wants.extend(goal.wants(&relogged));
            if goal.truth(&relogged).is_yes() {
                // There, a turn-in or another order of steps may do the relog's work.
                way.shortest =
                    way.commands.is_empty() || !self.start.realm.behaviour().skips_quest_changes();
                way.commands.push(Command::Relog);
                way.session = relogged;
                self.enqueue(way.commands.len(), Candidate::Done(Box::new(way)));
            }
        }
        // Of equally short ways, the one that stops before a turn-in is met first.
        wants.sort_by_key(|literal| {
            !literal.allows(QuestState::Complete as u32)
                && !literal.allows(QuestState::Taken as u32)
        });
        // Each branch rules out those before it, so no plan is met twice.
        for literal in wants {
            let mut narrowed = partial.clone();
            if narrowed.end_with(self.start, literal) {
                self.offer(narrowed);
            } else if partial == PartialPlan::default()
                || !PartialPlan::default().end_with(self.start, literal)
            {
                self.block(Block {
                    quest: None,
                    wants: vec![literal],
                });
            }
            if !partial.end_with(self.start, !literal) {
                break;
            }
        }
        None
    }

    fn branch(&mut self, partial: &PartialPlan, refinements: Vec<Refinement>) {
        for refinement in refinements {
            let mut narrowed = partial.clone();
            narrowed.take(self.start, refinement);
            self.offer(narrowed);
        }
    }

    fn offer(&mut self, partial: PartialPlan) {
        let cost = partial.cost(self.start);
        self.effort.spend(cost + 1);
        if self.seen.insert(partial.clone()) {
            self.enqueue(cost, Candidate::PartialPlan(partial));
        }
    }

    fn enqueue(&mut self, cost: usize, candidate: Candidate) {
        self.queued += 1;
        self.queue.insert((cost, self.queued), candidate);
    }

    fn block(&mut self, block: Block) {
        if self.blocks.len() < MAX_BLOCKS && !self.blocks.contains(&block) {
            self.blocks.push(block);
        }
    }
}

/// The quest of `fact`, if the cheapest plan of `partial` has the player accept it.
fn accepted(partial: &PartialPlan, start: Start, fact: Fact) -> Option<QuestId> {
    let Fact::Quest(quest) = fact else {
        return None;
    };
    let route = partial.route(start, fact)?;
    let sources = [start.value(fact)].into_iter().chain(route.iter().copied());
    sources
        .take(route.len())
        .any(|from| accepts(fact, from))
        .then_some(quest)
}
