//! What scripts do to a spawn with no player's doing, as far as it bears on who sees it.

#![allow(missing_docs)]

use alloc::vec::Vec;

use super::{Gated, Lifetime, Realm};
use crate::smart::{Action, Caster, Cue, Stage, TIMED_LIST, Target};
use crate::world::code::{CallKind, CallTarget, CodeCall};
use crate::world::{Origin, SmartScript, Spawn};
use crate::{GroupId, PhaseId, PhaseShift, SpellId, mask_phases};

/// How far a script's owner may stand from a spawn that it aims at by entry. Owners walk.
const AIMING_YARDS: f32 = 150.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    /// A new phase mask.
    Mask(u32),
    /// Adds a phase (true), or takes it away.
    Phase(PhaseId, bool),
    Group(GroupId, bool),
    /// The phases that a summon takes from its summoner.
    Shift(PhaseShift),
    /// Code sets phases that it computes.
    AnyPhase,
    /// Whether anyone but a GM sees it.
    Visible(bool),
    Spawned(bool),
    Aura(SpellId, bool),
}

impl Change {
    /// The phases that it adds (true) or takes away, if it is about phases.
    pub fn phases(&self, realm: &Realm) -> Option<(Vec<PhaseId>, bool)> {
        Some(match *self {
            Self::Mask(mask) => (mask_phases(mask).collect(), true),
            Self::Phase(phase, adds) => (alloc::vec![phase], adds),
            Self::Group(group, adds) => {
                let members = realm.group(group).into_iter().flatten();
                (members.map(|member| member.phase).collect(), adds)
            }
            _ => return None,
        })
    }
}

/// Whether a change has been made. The surest comes last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Made {
    /// Not while the spawn is left alone. Combat or the like can make it, so it can reveal the spawn.
    IfProvoked,
    Maybe,
    Certainly,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SpawnChange {
    pub change: Change,
    pub made: Made,
    /// The script's row, or its line of code.
    pub origin: Origin,
}

impl Realm {
    /// The changes that the spawn's own script, the scripts of others and its code make unaided.
    #[doc(hidden)]
    pub fn standing_changes(&self, spawn: &Spawn) -> Vec<SpawnChange> {
        let own = self.spawn_script(spawn);
        let mut walk = Walk {
            realm: self,
            changes: Vec::new(),
            seen: Vec::new(),
            stage: own
                .clone()
                .next()
                .map_or(Some(0), |_| self.resting_stage(spawn)),
        };
        let rows = self.smart_rows();
        for row in own {
            if let Some(made) = unaided(rows[row].cue()) {
                walk.own_row(row, made);
            }
        }
        let [by_guid, by_entry] = self.rows_aimed_at(spawn);
        for &row in by_guid {
            walk.aimed_row(row, None);
        }
        for &row in by_entry {
            walk.aimed_row(row, Some(spawn));
        }
        let mut changes = walk.changes;
        changes.extend(self.code_calls(spawn).map(|call| SpawnChange {
            change: self.coded_change(call),
            made: Made::Maybe,
            origin: call.site.origin,
        }));
        changes
    }

    /// The name of the code that a spawn runs, if any.
    #[doc(hidden)]
    pub fn script_name(&self, spawn: &Spawn) -> Option<&str> {
        let shared = || Some(&self.world.templates.get(&spawn.template())?.script);
        let name = self
            .world
            .spawn_script_names
            .get(&spawn.id)
            .or_else(shared)?;
        (!name.is_empty()).then_some(name.as_str())
    }

    /// Where a spawn's code changes its phases or visibility.
    #[doc(hidden)]
    pub fn code_calls(&self, spawn: &Spawn) -> impl Iterator<Item = &CodeCall> + use<'_> {
        let code = &self.world.code;
        let name = if code.is_loaded() {
            self.script_name(spawn)
        } else {
            None
        };
        let named = name.into_iter().flat_map(|name| code.calls(name));
        named
            .chain(code.calls_of_entry(spawn.template()))
            .filter(|call| call.on == CallTarget::Owner || call.kind == CallKind::CanBeSeen)
    }

    fn coded_change(&self, call: &CodeCall) -> Change {
        match (call.kind, call.value) {
            (CallKind::Phase, Some(mask)) if self.behaviour().uses_masks() => Change::Mask(mask),
            (CallKind::Phase, _) => Change::AnyPhase,
            (CallKind::Visibility, value) => Change::Visible(value == Some(1)),
            (CallKind::CanBeSeen, _) => Change::Visible(false),
        }
    }

    /// The stage that a spawn's script is at while it is left alone, if that is certain.
    pub(crate) fn resting_stage(&self, spawn: &Spawn) -> Option<u32> {
        let rows = self.smart_rows();
        let mut stage = 0;
        for row in self.spawn_script(spawn) {
            let Action::Stage(change) = rows[row].does(self.behaviour()) else {
                continue;
            };
            for first in self.first_rows(row).into_iter().map(|first| &rows[first]) {
                match (first.cue(), change) {
                    (Cue::Start | Cue::Ambient, _) if !first.runs_at(stage) => {}
                    (Cue::Start, Stage::Set(new)) if self.is_unconditional(first) => stage = new,
                    (Cue::Start | Cue::Ambient, _) => return None,
                    _ => {}
                }
            }
        }
        Some(stage)
    }

    /// Whether nothing but its event and stage decides that a row runs.
    fn is_unconditional(&self, row: &SmartScript) -> bool {
        !row.is_random()
            && row.difficulties().is_none()
            && self.conditions(row.gated()).is_empty()
            && !self.is_unread(row.origin)
    }
}

impl SmartScript {
    #[doc(hidden)]
    pub fn gated(&self) -> Gated {
        Gated::Script(self.source_type, self.owner as i32, self.id)
    }
}

/// `None` for what only the player or a game event sets off, which a session runs.
fn unaided(cue: Cue) -> Option<Made> {
    match cue {
        Cue::Start => Some(Made::Certainly),
        Cue::Ambient => Some(Made::Maybe),
        Cue::Provoked | Cue::SpellHit(_) | Cue::DataSet(..) | Cue::Informed(_) => {
            Some(Made::IfProvoked)
        }
        Cue::Link
        | Cue::Accepted(_)
        | Cue::Rewarded(_)
        | Cue::Hello
        | Cue::Option(..)
        | Cue::Clicked
        | Cue::Boarded
        | Cue::Trigger
        | Cue::Used
        | Cue::Summoned
        | Cue::GameEvent(..) => None,
    }
}

struct Walk<'a> {
    realm: &'a Realm,
    changes: Vec<SpawnChange>,
    /// The rows that were followed, which ends a circle of lists.
    seen: Vec<(usize, Made)>,
    stage: Option<u32>,
}

impl Walk<'_> {
    fn own_row(&mut self, index: usize, made: Made) {
        let realm = self.realm;
        let row = &realm.smart_rows()[index];
        let made = made.min(match self.stage {
            Some(stage) if !row.runs_at(stage) => Made::IfProvoked,
            None if row.stage_mask != 0 => Made::Maybe,
            _ if realm.is_unconditional(row) => Made::Certainly,
            _ => Made::Maybe,
        });
        if self.seen.contains(&(index, made)) {
            // A script that repeats has no last state.
            if made == Made::Certainly {
                self.own_row(index, Made::Maybe);
            }
            return;
        }
        self.seen.push((index, made));
        self.act(row, row.whom() == Target::Owner, true, made);
        if let Some(next) = realm.linked_row(index) {
            self.own_row(next, made);
        }
    }

    /// `near` is the spawn, if the row aims at whoever has its entry nearby.
    fn aimed_row(&mut self, index: usize, near: Option<&Spawn>) {
        let (realm, first_change) = (self.realm, self.changes.len());
        self.act(&realm.smart_rows()[index], true, false, Made::Maybe);
        if self.changes.len() == first_change {
            return;
        }
        let made = realm.first_rows(index).into_iter().filter_map(|first| {
            let made = unaided(realm.smart_rows()[first].cue())?.min(Made::Maybe);
            let owners = realm.spawns_running(first);
            let is_near = |owner: &&Spawn| {
                near.is_none_or(|spawn| {
                    owner.location.map == spawn.location.map
                        && owner.location.point.distance(spawn.location.point) <= AIMING_YARDS
                })
            };
            if owners.is_empty() {
                Some(Made::IfProvoked)
            } else {
                owners.iter().any(is_near).then_some(made)
            }
        });
        match made.max() {
            Some(made) => self.changes[first_change..]
                .iter_mut()
                .for_each(|change| change.made = change.made.min(made)),
            None => self.changes.truncate(first_change),
        }
    }

    fn act(&mut self, row: &SmartScript, is_target: bool, is_owner: bool, made: Made) {
        let realm = self.realm;
        let mut add = |change, made| {
            self.changes.push(SpawnChange {
                change,
                made,
                origin: row.origin,
            })
        };
        let mut gain = |spell, lands: bool| {
            let lasts = realm.lifetime(spell) == Lifetime::Lasting;
            if lands {
                add(
                    Change::Aura(spell, true),
                    if lasts { made } else { made.min(Made::Maybe) },
                );
            }
        };
        match row.does(realm.behaviour()) {
            Action::Cast(spell, caster) => {
                let casts =
                    caster == Caster::Owner && is_owner || caster == Caster::Target && is_target;
                gain(spell, realm.changes_sight_of(spell, casts, is_target));
            }
            Action::AddAura(spell) => {
                gain(spell, realm.changes_sight_of(spell, is_target, is_target))
            }
            _ if !is_target => {}
            Action::RemoveAura(spell) => add(Change::Aura(spell, false), made),
            Action::Change(change) => add(change, made),
            // It comes back after a while.
            Action::Despawn(..) => add(Change::Spawned(false), made.min(Made::Maybe)),
            Action::Lists(lists) => {
                let made = if lists.len() > 1 {
                    made.min(Made::Maybe)
                } else {
                    made
                };
                for list in lists {
                    for &row in realm.script(TIMED_LIST, list.into()) {
                        self.own_row(row, made);
                    }
                }
            }
            _ => {}
        }
    }
}
