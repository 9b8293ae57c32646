//! What scripts have done to the world in one session: summons, and changes to spawns.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::Session;
use super::clock::Task;
use super::step::{Step, Unit};
use crate::realm::changes::{Change, Made, SpawnChange};
use crate::world::{Origin, Spawn, Table};
use crate::{Event, Judgement, Location, Profile, SpawnId, SpawnKind, TemplateId, Truth, Verdict};

/// How many summons there are at once. The oldest makes room.
const MAX_SUMMONS: usize = 256;

/// A creature or game object that a script or a spell has brought into the world.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Summoned {
    /// It as a spawn, whose origin is the row that summoned it.
    pub spawn: Spawn,
    summoner: Unit,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Actors {
    summons: Vec<Summoned>,
    summoned: u32,
    changes: BTreeMap<SpawnId, Vec<SpawnChange>>,
    /// The stage of each script that has left its resting one; `None` when it is unknown.
    pub(super) stages: BTreeMap<SpawnId, Option<u32>>,
    pub(super) stored: BTreeMap<(Unit, u32), Vec<(Unit, Truth)>>,
    /// The rows that run only once, and have.
    pub(super) spent: BTreeSet<(SpawnId, usize)>,
}

impl Session {
    /// The guid of a session's first summon. Later ones count up from it.
    pub const FIRST_SUMMON: u32 = 4_000_000_001;

    /// Those that are in the world now, oldest first.
    pub fn summons(&self) -> &[Summoned] {
        &self.actors.summons
    }

    /// A spawn of the database, or a summon.
    pub fn spawn(&self, id: SpawnId) -> Option<&Spawn> {
        self.realm
            .spawn(id)
            .or_else(|| self.summoned(id).map(|summon| &summon.spawn))
    }

    /// What decides who sees a spawn, after what scripts have done to it.
    pub fn profile(&self, spawn: &Spawn) -> Profile {
        self.realm.profile_after(spawn, self.changes(spawn.id))
    }

    /// The verdict on one spawn for the player's present phases, whatever its map and the range.
    pub fn judge(&self, spawn: SpawnId) -> Option<Judgement> {
        Some(
            self.phasing
                .judge(&self.realm, &self.player, &self.profile(self.spawn(spawn)?)),
        )
    }

    /// The verdict on each summon of the map, and on each spawn there that a script has set apart
    /// from its cohort. These overrule [`Session::verdicts`].
    pub fn exceptions(&self) -> Vec<(SpawnId, Verdict)> {
        let spawns = self.actors.changes.keys().filter_map(|&id| self.spawn(id));
        spawns
            .filter(|spawn| spawn.location.map == self.player.map)
            .map(|spawn| (spawn.id, self.verdict(spawn)))
            .collect()
    }

    /// What scripts have done to a spawn in this session.
    #[doc(hidden)]
    pub fn changes(&self, id: SpawnId) -> &[SpawnChange] {
        self.actors.changes.get(&id).map_or(&[], Vec::as_slice)
    }

    pub(super) fn verdict(&self, spawn: &Spawn) -> Verdict {
        self.phasing
            .verdict(&self.realm, &self.player, &self.profile(spawn))
    }

    /// The spawns and summons of a template.
    #[doc(hidden)]
    pub fn spawns_of(&self, template: TemplateId) -> impl Iterator<Item = &Spawn> {
        let summons = self.actors.summons.iter().map(|summon| &summon.spawn);
        self.realm
            .spawns_that_may_be(template)
            .chain(summons.filter(move |spawn| spawn.template() == template))
    }

    fn summoned(&self, id: SpawnId) -> Option<&Summoned> {
        self.actors
            .summons
            .iter()
            .find(|summon| summon.spawn.id == id)
    }

    pub(super) fn summoner(&self, unit: Unit) -> Option<Unit> {
        Some(self.summoned(unit.spawn()?)?.summoner)
    }

    /// Where someone stands. A stranger is taken to be with the player.
    pub(super) fn location_of(&self, unit: Unit) -> Location {
        let spawn = unit.spawn().and_then(|id| self.spawn(id));
        spawn.map_or(self.location(), |spawn| spawn.location)
    }

    pub(super) fn change(&mut self, unit: Unit, change: Change, origin: Origin, step: Step) {
        match unit {
            _ if step.truth.is_no() => {}
            Unit::Player => {
                self.phasing
                    .run_script(&self.realm, &self.player, &change, step.truth, origin)
            }
            Unit::Spawn(id)
                if change == Change::Spawned(false)
                    && step.truth.is_yes()
                    && self.summoned(id).is_some() =>
            {
                self.unsummon(id)
            }
            Unit::Spawn(id) if self.spawn(id).is_some() => {
                let made = if step.truth.is_yes() {
                    Made::Certainly
                } else {
                    Made::Maybe
                };
                let changes = self.actors.changes.entry(id).or_default();
                // A certain change settles what was doubted of the same thing.
                let same_kind = |other: &Change| {
                    core::mem::discriminant(other) == core::mem::discriminant(&change)
                };
                let settles = |earlier: &SpawnChange| {
                    made == Made::Certainly
                        && matches!(
                            change,
                            Change::Mask(_) | Change::Visible(_) | Change::Spawned(_)
                        )
                        && same_kind(&earlier.change)
                };
                changes.retain(|earlier| {
                    !settles(earlier) && (earlier.origin, &earlier.change) != (origin, &change)
                });
                changes.push(SpawnChange {
                    change,
                    made,
                    origin,
                });
            }
            Unit::Spawn(_) | Unit::Stranger => {}
        }
    }

    /// `WorldObject::SummonCreature`: the summon takes the phases that its summoner has now.
    pub(super) fn summon(
        &mut self,
        template: TemplateId,
        location: Location,
        lifetime: Option<u32>,
        summoner: Unit,
        origin: Origin,
        step: Step,
    ) {
        let world = self.realm.world();
        let table = if template.kind == SpawnKind::Creature {
            Table::CreatureTemplates
        } else {
            Table::GameObjectTemplates
        };
        if step.truth.is_no()
            || step.is_past()
            || world.has_all(table) && !world.templates.contains_key(&template)
        {
            return;
        }
        // A row with a random delay runs twice: when it may have, and when it must have.
        let is_doubted = |summon: &&Summoned| {
            (summon.spawn.origin, summon.summoner, summon.spawn.location)
                == (origin, summoner, location)
                && self
                    .changes(summon.spawn.id)
                    .iter()
                    .any(|made| made.made == Made::Maybe && made.origin == origin)
        };
        if let Some(id) = self
            .actors
            .summons
            .iter()
            .find(is_doubted)
            .map(|summon| summon.spawn.id)
        {
            if step.truth.is_yes() {
                self.change(Unit::Spawn(id), Change::Spawned(true), origin, step);
            }
            return;
        }
        if self.actors.summons.len() == MAX_SUMMONS {
            self.unsummon(self.actors.summons[0].spawn.id);
        }

        let own = summoner
            .spawn()
            .and_then(|id| self.profile(self.spawn(id)?).shift);
        let shift = own.unwrap_or_else(|| self.realm.held_shift(self.phasing.shift().ids(), 0));
        let id = SpawnId {
            kind: template.kind,
            guid: Self::FIRST_SUMMON.saturating_add(self.actors.summoned),
        };
        let spawn = Spawn {
            id,
            entry: template.entry,
            location,
            phase_mask: 1,
            origin,
            ..Spawn::default()
        };
        self.actors.summoned += 1;
        self.actors.summons.push(Summoned { spawn, summoner });
        self.outbox.push(Event::Summon {
            spawn: id,
            entry: template.entry,
            location,
        });
        self.change(
            Unit::Spawn(id),
            Change::Shift(shift),
            origin,
            step.certain(),
        );
        if !step.truth.is_yes() {
            self.change(Unit::Spawn(id), Change::Spawned(false), origin, step);
        }
        if let Some(lifetime) = lifetime {
            self.later(
                lifetime,
                Task::Change(id, Change::Spawned(false), origin),
                step.certain(),
            );
        }
        self.fire(id, crate::smart::Cue::Summoned, Some(summoner), step);
    }

    fn unsummon(&mut self, id: SpawnId) {
        self.actors.summons.retain(|summon| summon.spawn.id != id);
        self.actors.changes.remove(&id);
    }

    /// Sends away what the player has summoned, as logging out does.
    pub(super) fn dismiss_summons(&mut self) {
        let own = self
            .actors
            .summons
            .iter()
            .filter(|summon| summon.summoner == Unit::Player);
        for id in own.map(|summon| summon.spawn.id).collect::<Vec<_>>() {
            self.unsummon(id);
        }
    }

    /// `WorldObject::DespawnOrUnsummon`: a spawn of the database comes back by itself.
    pub(super) fn despawn(
        &mut self,
        unit: Unit,
        [delay, away]: [u32; 2],
        origin: Origin,
        step: Step,
    ) {
        let Some(spawn) = unit.spawn().and_then(|id| self.spawn(id)).copied() else {
            return;
        };
        self.later(
            delay,
            Task::Change(spawn.id, Change::Spawned(false), origin),
            step,
        );
        let seconds = if away > 0 {
            away
        } else if spawn.respawn_seconds >= 0 {
            spawn.respawn_seconds.max(1).cast_unsigned()
        } else {
            0
        };
        if seconds > 0 {
            self.later(
                delay.saturating_add(seconds.saturating_mul(1000)),
                Task::Change(spawn.id, Change::Spawned(true), origin),
                step,
            );
        }
    }

    /// A game object that starts despawned stays for so many seconds.
    pub(super) fn respawn(&mut self, id: SpawnId, seconds: u32, origin: Origin, step: Step) {
        self.change(Unit::Spawn(id), Change::Spawned(true), origin, step);
        if seconds > 0
            && self
                .spawn(id)
                .is_some_and(|spawn| spawn.respawn_seconds < 0)
        {
            self.later(
                seconds.saturating_mul(1000),
                Task::Change(id, Change::Spawned(false), origin),
                step,
            );
        }
    }
}
