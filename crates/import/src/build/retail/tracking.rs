//! Spawn tracking, which shows a spawn by the state of the player's objectives
//! (`ObjectMgr::LoadSpawnTrackings`, `Player::GetSpawnTrackingStateByObjectives`).

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::unstable::{Clause, ProvisoKind};
use phasescope_core::{Fact, QuestId, Test, World};

use super::quests::{Flags, IN_LOG, PART_OF_BAR, SEQUENCED};
use crate::build::population::{add_proviso, typed_spawn};
use crate::build::tables::Tables;

const KEY: [&str; 2] = ["SpawnType", "SpawnId"];
const UNLOADED: Clause = Clause::Unknown("an objective that is not loaded is at that stage");

pub(super) fn read(tables: &mut Tables<'_>, flags: &Flags) {
    let (mut templates, mut tied, mut shown) = (BTreeMap::new(), BTreeSet::new(), BTreeMap::new());
    tables.each("spawn_tracking_template", |_, row| {
        let place = ["MapId", "PhaseId", "PhaseGroup", "PhaseUseFlags"].map(|field| row.u32(field));
        templates.insert(row.u32("SpawnTrackingId"), place);
    });
    tables.each("spawn_tracking_quest_objective", |_, row| {
        tied.insert((row.u32("SpawnTrackingId"), row.u32("QuestObjectiveId")));
    });
    tables.each("spawn_tracking_state", |world, row| {
        let states =
            typed_spawn(world, &row, KEY).map(|spawn| shown.entry(spawn).or_insert([true; 3]));
        if let Some(state) = states.and_then(|states| states.get_mut(row.u32("State") as usize)) {
            *state = row.u32("Visible") != 0;
        }
    });
    let spawns = tables
        .world()
        .spawns
        .iter()
        .filter(|spawn| shown.contains_key(&spawn.id));
    let mut untracked: BTreeMap<_, _> = spawns
        .map(|spawn| {
            (
                spawn.id,
                [
                    spawn.location.map.0,
                    spawn.phase.0,
                    spawn.group.0,
                    spawn.use_flags,
                ],
            )
        })
        .collect();
    // The two tables come from captures, and an update file may lean on rows that it does not bring.
    let is_whole =
        tables.len("quest_template") > 0 && tables.is_complete("spawn_tracking_template");
    tables.each("spawn_tracking", |world, row| {
        let Some(spawn) =
            typed_spawn(world, &row, KEY).filter(|spawn| untracked.contains_key(spawn))
        else {
            return;
        };
        let (id, listed) = (
            row.u32("SpawnTrackingId"),
            row.numbers("QuestObjectiveIds", ','),
        );
        let objectives = Vec::from_iter(
            listed
                .iter()
                .filter(|&&objective| tied.contains(&(id, objective))),
        );
        let clause = match templates.get(&id) {
            None if !is_whole => Clause::Unknown(
                "its spawn_tracking_template row, which is not loaded, hides nothing",
            ),
            own if own != untracked.get(&spawn) || objectives.is_empty() && !listed.is_empty() => {
                return;
            }
            _ => visibility(
                objectives
                    .into_iter()
                    .map(|&id| states(world, flags, id))
                    .unzip(),
                shown[&spawn],
            ),
        };
        untracked.remove(&spawn);
        if !listed.is_empty() && clause != true.into() {
            add_proviso(world, spawn, ProvisoKind::Tracking, clause, row.origin);
        }
    });
}

/// Each state that differs from the others is asked for once, so that no doubt is counted twice.
fn visibility((active, complete): (Vec<Clause>, Vec<Clause>), shown: [bool; 3]) -> Clause {
    let (active, complete) = (any(active), any(complete));
    let (odd, is_shown) = match shown {
        [none, between, done] if none == between && between == done => return none.into(),
        [none, between, done] if none == between => (complete, done),
        [_, between, done] if between == done => (Clause::Any(vec![active, complete]), done),
        [_, between, _] => (Clause::All(vec![active, !complete]), between),
    };
    if is_shown { odd } else { !odd }
}

fn any(mut parts: Vec<Clause>) -> Clause {
    if parts.len() == 1 {
        parts.swap_remove(0)
    } else {
        Clause::Any(parts)
    }
}

/// When an objective can be worked on, and when it counts as complete.
fn states(world: &World, flags: &Flags, id: u32) -> (Clause, Clause) {
    let Some(&(quest, number)) = world.extras.objective_ids.get(&id) else {
        return (UNLOADED, UNLOADED);
    };
    let (own, at) = (
        Quest {
            world,
            id: quest,
            flags: &flags[&quest],
        },
        number as usize - 1,
    );
    let mut complete = vec![Clause::Is(Test::Rewarded(quest)), own.is_done(at)];
    if world.extras.objectives[&quest][at].amount > 1 {
        let credited = Clause::Unknown("a spawn of this tracking id gave some of that count");
        complete.push(Clause::All(vec![
            own.is_in_log(),
            own.has_count(at, 1),
            credited,
        ]));
    }
    let active = own.can_work_on(at).map_or(own.is_in_log(), |turn| {
        Clause::All(vec![own.is_in_log(), turn])
    });
    (active, Clause::Any(complete))
}

struct Quest<'a> {
    world: &'a World,
    id: QuestId,
    flags: &'a [u32],
}

impl Quest<'_> {
    fn is_in_log(&self) -> Clause {
        Clause::Is(Test::QuestIn(self.id, IN_LOG))
    }

    fn has_count(&self, at: usize, count: i32) -> Clause {
        Clause::Is(Test::Fact(
            Fact::Objective(self.id, at as u32 + 1),
            count,
            i32::MAX,
        ))
    }

    fn is_done(&self, at: usize) -> Clause {
        let all = &self.world.extras.objectives[&self.id];
        let by_count = Clause::All(vec![self.is_in_log(), self.has_count(at, all[at].amount)]);
        let by_quest = Clause::Is(Test::Complete(self.id));
        match all.iter().filter(|one| one.is_required).count() {
            _ if !all[at].is_required => by_count,
            1 => by_quest,
            _ => Clause::Any(vec![by_quest, by_count]),
        }
    }

    /// What `Player::IsQuestObjectiveCompletable` asks, if anything.
    fn can_work_on(&self, at: usize) -> Option<Clause> {
        if self.flags[at] & PART_OF_BAR != 0 {
            return Some(Clause::Unknown("its progress bar is not full"));
        }
        let earlier = self.flags[..at]
            .iter()
            .rposition(|flags| flags & SEQUENCED != 0);
        if self.flags[at] & SEQUENCED == 0 {
            let earlier = earlier?;
            return Some(Clause::Any(vec![
                self.is_done(earlier),
                self.can_work_on(earlier)?,
            ]));
        }
        let all = &self.world.extras.objectives[&self.id];
        let before = (earlier.unwrap_or(0)..at)
            .filter(|&other| Some(other) == earlier || all[other].is_required);
        let before = Vec::from_iter(before.map(|other| self.is_done(other)));
        (!before.is_empty()).then_some(Clause::All(before))
    }
}
