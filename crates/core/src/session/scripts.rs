//! Runs `smart_scripts` rows (`SmartScript::ProcessEventsFor` and `ProcessAction`).

use alloc::format;
use alloc::vec::Vec;

use super::Session;
use super::casting::{Cast, Hits};
use super::clock::Task;
use super::step::{Setting, Step, Unit};
use crate::realm::changes::Change;
use crate::smart::{Action, Caster, Cue, Stage, TIMED_LIST, Target, summon_lifetime};
use crate::world::{Origin, SmartScript};
use crate::{AuraCause, EventId, Location, MapId, Point, SpawnId, SpawnKind, TemplateId, Truth};

const RUNS_ONCE: u32 = 0x1;

/// Whose script runs, and who set it off.
#[derive(Debug, Clone, Copy)]
pub(super) struct Parties {
    pub(super) owner: Unit,
    pub(super) invoker: Option<Unit>,
}

impl Session {
    /// Tells a spawn's script that something happened.
    pub(super) fn fire(&mut self, id: SpawnId, cue: Cue, invoker: Option<Unit>, step: Step) {
        let rows = self
            .spawn(id)
            .map(|spawn| self.realm.spawn_script(spawn).collect::<Vec<_>>());
        self.fire_rows(
            &rows.unwrap_or_default(),
            cue,
            Parties {
                owner: Unit::Spawn(id),
                invoker,
            },
            step,
        );
    }

    pub(super) fn fire_rows(&mut self, rows: &[usize], cue: Cue, parties: Parties, step: Step) {
        let realm = self.realm.clone();
        for &row in rows
            .iter()
            .filter(|&&row| realm.smart_rows()[row].cue().hears(cue))
        {
            self.run_row(row, parties, step);
        }
    }

    pub(super) fn set_event(&mut self, event: EventId, on: bool, step: Step) {
        let is_changed = if on {
            self.player.events.insert(event)
        } else {
            self.player.events.remove(&event)
        };
        self.phasing.settle(&self.realm, &self.player);
        if is_changed {
            self.announce_event(event, on, step);
        }
    }

    /// `GameEventMgr::RunSmartAIScripts`.
    pub(super) fn announce_event(&mut self, event: EventId, on: bool, step: Step) {
        let realm = self.realm.clone();
        for &row in realm.game_event_rows(event) {
            if realm.smart_rows()[row].cue() != Cue::GameEvent(event, on) {
                continue;
            }
            for spawn in realm.spawns_running(row) {
                // Each owner has a budget of its own, since an event can have thousands.
                self.steps_left = self
                    .steps_left
                    .max(super::step::MAX_STEPS / 4 * u32::from(self.steps_left > 0));
                self.run_row(
                    row,
                    Parties {
                        owner: Unit::Spawn(spawn.id),
                        invoker: None,
                    },
                    step,
                );
            }
        }
    }

    pub(super) fn run_row(&mut self, index: usize, parties: Parties, step: Step) {
        let realm = self.realm.clone();
        let row = &realm.smart_rows()[index];
        let step = step.then(self.may_run(index, parties, step));
        if !self.spend(step, Some(row.origin)) {
            return;
        }
        if let Unit::Spawn(id) = parties.owner
            && row.flags & RUNS_ONCE != 0
            && step.truth.is_yes()
        {
            self.actors.spent.insert((id, index));
        }
        self.act(row, parties, step);
        if let Some(next) = realm.linked_row(index) {
            self.run_row(next, parties, step);
        }
    }

    fn may_run(&self, index: usize, parties: Parties, step: Step) -> Truth {
        let (realm, player) = (&self.realm, self.player_at(step));
        let row = &realm.smart_rows()[index];
        let is_gone = |id| self.spawn(id).is_none() || self.actors.spent.contains(&(id, index));
        if parties.owner.spawn().is_some_and(is_gone) {
            return Truth::No;
        }
        let mut runs = Truth::Unknown | (!row.is_random() && !realm.is_unread(row.origin)).into();
        if row.stage_mask != 0 {
            runs = runs
                & self
                    .stage(parties.owner)
                    .map(|stage| row.runs_at(stage))
                    .into();
        }
        if let Some(mask) = row.difficulties()
            && realm
                .world()
                .maps
                .get(&player.map)
                .is_none_or(|map| map.is_dungeon())
        {
            runs = runs & realm.difficulty_in(&player, mask);
        }
        let list = realm.conditions(row.gated());
        if row.cue() == Cue::Link && row.source_type != TIMED_LIST || list.is_empty() {
            runs
        } else if parties.invoker == Some(Unit::Player) {
            runs & realm.evaluate(list, &player, self.phasing.holding()).truth
        } else {
            runs & Truth::Unknown
        }
    }

    fn stage(&self, owner: Unit) -> Option<u32> {
        let Some(spawn) = owner.spawn().and_then(|id| self.spawn(id)) else {
            return Some(0);
        };
        self.actors
            .stages
            .get(&spawn.id)
            .copied()
            .unwrap_or_else(|| self.realm.resting_stage(spawn))
    }

    fn targets(&self, target: Target, parties: Parties) -> Hits {
        let certain =
            |unit: Option<Unit>| unit.map(|unit| (unit, Truth::Yes)).into_iter().collect();
        let is_involved = parties.invoker == Some(Unit::Player);
        match target {
            Target::Owner => certain(Some(parties.owner)),
            Target::Invoker => certain(parties.invoker),
            Target::Players if is_involved => certain(Some(Unit::Player)),
            Target::Players | Target::Anyone => {
                let is_near = is_involved
                    || self.is_within(self.location_of(parties.owner), super::step::PRESENT);
                alloc::vec![(Unit::Player, Truth::Unknown & is_near.into())]
            }
            Target::Summoner => certain(self.summoner(parties.owner)),
            Target::Stored(list) => self
                .actors
                .stored
                .get(&(parties.owner, list))
                .cloned()
                .unwrap_or_default(),
            Target::Spawn(id) => certain(self.spawn(id).map(|_| Unit::Spawn(id))),
            Target::Near(template, yards, only_nearest) => {
                self.near(parties.owner, template, yards as f32, only_nearest)
            }
            Target::Position | Target::Nobody => Vec::new(),
        }
    }

    /// The spawns of a template near someone, and in a phase with them.
    pub(super) fn near(
        &self,
        unit: Unit,
        template: TemplateId,
        yards: f32,
        only_nearest: bool,
    ) -> Hits {
        let here = self.location_of(unit);
        let own = unit
            .spawn()
            .and_then(|id| self.profile(self.spawn(id)?).shift);
        let own = own.as_ref().unwrap_or(self.phasing.shift());
        let gap = |location: Location| location.point.distance(here.point);
        let mut near: Vec<_> = self
            .spawns_of(template)
            .filter(|spawn| {
                spawn.location.map == here.map
                    && gap(spawn.location) <= yards
                    && Some(spawn.id) != unit.spawn()
            })
            .collect();
        near.sort_by(|a, b| gap(a.location).total_cmp(&gap(b.location)));
        let met = near.into_iter().filter_map(|spawn| {
            let profile = self.profile(spawn);
            let shares = profile
                .shift
                .map(|shift| own.sight(&shift, self.realm.sight_rule()).sees());
            let truth = Truth::from(shares) & profile.spawned.unwrap_or(Truth::Yes);
            (!truth.is_no()).then_some((Unit::Spawn(spawn.id), truth))
        });
        met.take(if only_nearest { 1 } else { usize::MAX })
            .collect()
    }

    fn act(&mut self, row: &SmartScript, parties: Parties, step: Step) {
        let (realm, origin, owner) = (self.realm.clone(), row.origin, parties.owner);
        let action = row.does(realm.behaviour());
        if action == Action::Other {
            return;
        }
        let targets = self.targets(row.whom(), parties);
        let at = |map: MapId, point: Point| Location {
            map,
            point,
            orientation: row.orientation,
        };
        match action {
            Action::Stage(change) => {
                if let Unit::Spawn(id) = owner {
                    let stage = match change {
                        _ if !step.truth.is_yes() => None,
                        Stage::Set(stage) => Some(stage),
                        Stage::Add(by) => self
                            .stage(owner)
                            .map(|stage| stage.saturating_add_signed(by)),
                        Stage::Random => None,
                    };
                    self.actors.stages.insert(id, stage);
                }
            }
            Action::Store(list) => {
                self.actors.stored.insert((owner, list), targets);
            }
            Action::GameEvent(event, on) if step.truth.is_yes() && !step.is_past() => {
                self.set_event(event, on, step.then(Truth::Yes))
            }
            Action::Summon(template, lifetime) if row.whom() == Target::Position => self.summon(
                template,
                at(self.location_of(owner).map, row.point),
                lifetime,
                owner,
                origin,
                step,
            ),
            Action::SummonGroup(kind, id) => self.summon_group(owner, kind, id, step),
            Action::SpawnGroup(group, on) => {
                for (&id, _) in realm
                    .world()
                    .spawn_groups
                    .iter()
                    .filter(|(_, own)| own.group == group)
                {
                    self.change(Unit::Spawn(id), Change::Spawned(on), origin, step);
                }
            }
            action => {
                for (unit, truth) in targets {
                    self.act_on(unit, &action, row, parties, step.then(truth));
                }
            }
        }
    }

    fn act_on(
        &mut self,
        unit: Unit,
        action: &Action,
        row: &SmartScript,
        parties: Parties,
        step: Step,
    ) {
        let (origin, cause, owner) = (row.origin, AuraCause::Script(row.origin), parties.owner);
        match (action, unit) {
            _ if step.truth.is_no() => {}
            (&Action::Cast(spell, by), _) => {
                let casters = match by {
                    Caster::Owner => alloc::vec![(owner, Truth::Yes)],
                    Caster::Target => alloc::vec![(unit, Truth::Yes)],
                    Caster::Invoker => self.targets(Target::Invoker, parties),
                    Caster::Other(target) => self.targets(target, parties),
                };
                for (caster, truth) in casters {
                    self.cast(
                        Cast {
                            spell,
                            caster,
                            target: Some(unit),
                            cause,
                        },
                        step.then(truth),
                    );
                }
            }
            (&Action::AddAura(spell), _) => self.add_aura(unit, spell, cause, step),
            (&Action::RemoveAura(spell), _) => self.remove_aura(unit, spell, origin, step),
            (Action::Change(change), _) => self.change(unit, change.clone(), origin, step),
            (&Action::Despawn(delay, away), _) => self.despawn(unit, [delay, away], origin, step),
            (&Action::Respawn(seconds), Unit::Spawn(id)) => self.respawn(id, seconds, origin, step),
            (&Action::Summon(template, lifetime), _) => {
                let mut location = self.location_of(
                    if matches!(step.setting, Setting::Away { .. }) && unit == Unit::Player {
                        owner
                    } else {
                        unit
                    },
                );
                let (Point { x, y, z }, offset) = (location.point, row.point);
                location.point = Point::new(x + offset.x, y + offset.y, z + offset.z);
                self.summon(template, location, lifetime, owner, origin, step);
            }
            (&Action::Teleport(map), Unit::Player) => self.send_to(
                Location {
                    map,
                    point: row.point,
                    orientation: row.orientation,
                },
                origin,
                step,
            ),
            (Action::Lists(lists), Unit::Spawn(_) | Unit::Stranger) => {
                let step = step.then(Truth::Unknown | (lists.len() == 1).into());
                for &list in lists {
                    self.start_list(
                        list,
                        Parties {
                            owner: unit,
                            ..parties
                        },
                        step,
                    );
                }
            }
            (&Action::SetData(field, value), Unit::Spawn(id)) => {
                self.fire(id, Cue::DataSet(field, value), Some(owner), step)
            }
            (&Action::SendStored(list), _) => {
                let stored = self.targets(Target::Stored(list), parties);
                self.actors.stored.insert((unit, list), stored);
            }
            (&Action::Item(item, count), Unit::Player) => self.add_items(item, count, step),
            _ => {}
        }
    }

    /// A row whose delay is random runs twice: when it may have, and when it must have.
    fn start_list(&mut self, list: u32, parties: Parties, step: Step) {
        let realm = self.realm.clone();
        if step.truth.is_yes() && parties.owner != Unit::Stranger {
            self.timers.retain(
                |timer| !matches!(timer.task, Task::Row(_, other) if other.owner == parties.owner),
            );
        }
        let (mut earliest, mut latest) = (0_u32, 0_u32);
        for &row in realm.script(TIMED_LIST, list.into()) {
            let [least, most, ..] = realm.smart_rows()[row].event_params;
            earliest = earliest.saturating_add(least);
            latest = latest.saturating_add(most.max(least));
            if earliest < latest {
                self.later(earliest, Task::Row(row, parties), step.then(Truth::Unknown));
            }
            self.later(latest, Task::Row(row, parties), step);
        }
    }

    fn summon_group(&mut self, owner: Unit, kind: SpawnKind, id: u32, step: Step) {
        let realm = self.realm.clone();
        let Some(spawn) = owner.spawn().and_then(|id| self.spawn(id)).copied() else {
            return;
        };
        for row in realm
            .world()
            .summons
            .iter()
            .filter(|row| row.template.kind == kind)
        {
            if let Some(group) = row
                .group
                .filter(|group| (group.summoner, group.id) == (spawn.template(), id))
            {
                let location = Location {
                    map: spawn.location.map,
                    point: group.point,
                    orientation: group.orientation,
                };
                self.summon(
                    row.template,
                    location,
                    summon_lifetime(group.despawn_type, group.lifetime),
                    owner,
                    row.origin,
                    step,
                );
            }
        }
    }

    /// The player goes when the command's other steps are done.
    pub(super) fn send_to(&mut self, target: Location, origin: Origin, step: Step) {
        let row = || self.realm.world().provenance.cite(origin);
        match (step.setting, step.truth) {
            (Setting::Past, _) | (_, Truth::No) => {}
            (Setting::Here, Truth::Yes) => self.sent_to = Some(target),
            (Setting::Here, _) => self.notice(format!(
                "{} may teleport the player to map {}. The player stays.",
                row(),
                target.map
            )),
            _ => self.notice(format!(
                "{} teleports a player who is there to map {}.",
                row(),
                target.map
            )),
        }
    }
}
