//! What the client has been told, and the packets that bring it up to date.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::Session;
use crate::behaviour::Range;
use crate::world::Spawn;
use crate::{COMBAT_REACH, Event, Guids, MapId, PhaseId, Point, SpawnId, TILE_SIZE, Verdict};

/// Which spawns a session reports as created and out of range.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scope {
    /// Those within the server's range, as a game client gets them.
    #[default]
    Range,
    /// Those of the whole map.
    Map,
    /// None.
    Nothing,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Watch {
    scope: Scope,
    pub(super) packet_due: bool,
    /// The flags, ascending phases and terrain swaps that the client knows of.
    sent: (u32, Vec<PhaseId>, Vec<MapId>),
    /// The verdict on each cohort. Empty just after loading a map.
    verdicts: Vec<Verdict>,
    /// The spawns in range, ascending, and the point that they are in range of.
    near: Vec<Near>,
    centre: Option<Point>,
    /// What the client was told of each summon, and of each spawn that a script has changed.
    singled_out: BTreeMap<SpawnId, Verdict>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Near {
    guid: u32,
    cohort: u32,
}

impl Watch {
    pub(super) fn new(scope: Scope) -> Self {
        Self {
            scope,
            ..Self::default()
        }
    }
}

/// Spawns by their new verdict.
#[derive(Default)]
struct Changes([Guids; 3]);

impl Changes {
    fn of(&mut self, verdict: Verdict) -> &mut Guids {
        &mut self.0[verdict as usize]
    }
}

impl Session {
    /// Which spawns it reports.
    pub fn scope(&self) -> Scope {
        self.watch.scope
    }

    /// Reports `scope` from now on. The events restate everything, as for a client that has just
    /// connected.
    pub fn watch(&mut self, scope: Scope) -> Vec<Event> {
        self.begin();
        self.watch.scope = scope;
        self.load_map();
        self.outbox.push(Event::Area {
            area: self.player.area,
        });
        self.finish()
    }

    /// The client loads the player's map and forgets what it knew.
    pub(super) fn load_map(&mut self) {
        self.watch = Watch {
            packet_due: true,
            ..Watch::new(self.watch.scope)
        };
        self.outbox.push(Event::Map {
            map: self.player.map,
        });
    }

    /// Sends the phase packet, then creates, then out-of-range, as far as each is due.
    pub(super) fn publish(&mut self) {
        if self.watch.scope == Scope::Nothing {
            return;
        }
        let refreshed = self.send_packet();
        let verdicts = self.verdicts();
        let mut changes = Changes::default();
        let exceptions = self.exceptions();
        for &(id, _) in &exceptions {
            let told = self.told_of(id);
            self.watch.singled_out.insert(id, told);
        }
        if self.watch.scope == Scope::Map {
            self.compare_map(&verdicts, &mut changes);
        } else {
            self.compare_range(&verdicts, refreshed, &mut changes);
        }
        self.watch.verdicts = verdicts;
        self.compare_singled_out(&exceptions, &mut changes);
        for guids in &mut changes.0 {
            // They come in ascending runs, which this sort merges.
            guids.creatures.sort();
            guids.gameobjects.sort();
        }
        let [hidden, undetermined, visible] = changes.0;
        let mut send = |event: fn(Guids) -> Event, guids: Guids| {
            self.outbox
                .extend((!guids.is_empty()).then(|| event(guids)))
        };
        send(Event::Create, visible);
        send(Event::OutOfRange, hidden);
        send(Event::Undetermined, undetermined);
    }

    fn send_packet(&mut self) -> bool {
        let shift = self.phasing.shift();
        let mut state = (
            shift.flags,
            shift.ids().collect::<Vec<_>>(),
            self.phasing.visible_maps().to_vec(),
        );
        state.1.sort_unstable();
        let due = core::mem::take(&mut self.watch.packet_due) || state != self.watch.sent;
        if due {
            self.watch.sent = state;
            self.outbox.push(Event::Phases {
                flags: shift.flags,
                phases: shift.ids().collect(),
                visible_maps: self.phasing.visible_maps().to_vec(),
                ui_maps: self.phasing.ui_maps(),
                packet_hex: self.packet().hex(),
            });
        }
        due
    }

    fn told(&self, cohort: usize) -> Verdict {
        self.watch
            .verdicts
            .get(cohort)
            .copied()
            .unwrap_or(Verdict::Hidden)
    }

    fn told_of(&self, id: SpawnId) -> Verdict {
        let in_cohort = || {
            let cohort = self.realm.cohort_index(self.realm.spawn_row(id)?);
            let near = Near {
                guid: id.guid,
                cohort: cohort as u32,
            };
            (self.watch.scope == Scope::Map || self.watch.near.binary_search(&near).is_ok())
                .then(|| self.told(cohort))
        };
        self.watch
            .singled_out
            .get(&id)
            .copied()
            .or_else(in_cohort)
            .unwrap_or(Verdict::Hidden)
    }

    /// Takes these spawns out of their cohorts' changes, and reports each by itself.
    fn compare_singled_out(&mut self, exceptions: &[(SpawnId, Verdict)], changes: &mut Changes) {
        let mut singled_out = core::mem::take(&mut self.watch.singled_out);
        if singled_out.is_empty() {
            return;
        }
        for guids in &mut changes.0 {
            guids
                .creatures
                .retain(|&guid| !singled_out.contains_key(&SpawnId::creature(guid)));
            guids
                .gameobjects
                .retain(|&guid| !singled_out.contains_key(&SpawnId::gameobject(guid)));
        }
        let exceptions: BTreeMap<SpawnId, Verdict> = exceptions.iter().copied().collect();
        for (&id, told) in &mut singled_out {
            let is_near = self.watch.scope == Scope::Map
                || self.spawn(id).is_some_and(|spawn| self.is_in_range(spawn));
            let now = exceptions
                .get(&id)
                .copied()
                .filter(|_| is_near)
                .unwrap_or(Verdict::Hidden);
            if now != core::mem::replace(told, now) {
                changes.of(now).of(id.kind).push(id.guid);
            }
        }
        singled_out.retain(|id, _| exceptions.contains_key(id));
        self.watch.singled_out = singled_out;
    }

    fn compare_map(&self, verdicts: &[Verdict], changes: &mut Changes) {
        for (index, cohort) in self.realm.cohorts(self.player.map).iter().enumerate() {
            if verdicts[index] != self.told(index) {
                changes
                    .of(verdicts[index])
                    .of(cohort.kind)
                    .extend(&cohort.guids);
            }
        }
    }

    fn compare_range(&mut self, verdicts: &[Verdict], refreshed: bool, changes: &mut Changes) {
        // As shipped, Firelands looks around only when it refreshes phases.
        let looks = refreshed || !self.realm.options().is_as_shipped();
        let moved = looks && self.watch.centre != Some(self.stance.point);
        if !moved && verdicts == self.watch.verdicts {
            return;
        }
        let near = moved.then(|| self.spawns_in_range());
        let cohorts = self.realm.cohorts(self.player.map);
        let mut note = |spawn: Near, was_near: bool, is_near: bool| {
            let cohort = spawn.cohort as usize;
            let before = if was_near {
                self.told(cohort)
            } else {
                Verdict::Hidden
            };
            let now = if is_near {
                verdicts[cohort]
            } else {
                Verdict::Hidden
            };
            if now != before {
                changes.of(now).of(cohorts[cohort].kind).push(spawn.guid);
            }
        };
        let Some(near) = near else {
            return self
                .watch
                .near
                .iter()
                .for_each(|&spawn| note(spawn, true, true));
        };
        for &spawn in &self.watch.near {
            note(spawn, true, near.binary_search(&spawn).is_ok());
        }
        for &spawn in near
            .iter()
            .filter(|spawn| self.watch.near.binary_search(spawn).is_err())
        {
            note(spawn, false, true);
        }
        (self.watch.near, self.watch.centre) = (near, Some(self.stance.point));
    }

    /// How far the server shows spawns on the player's map. `None` under Firelands, which shows
    /// the player's tile and the eight around it.
    pub fn range(&self) -> Option<f32> {
        let Range::Yards {
            continent,
            dungeon,
            battleground,
            zones,
        } = self.realm.behaviour().range
        else {
            return None;
        };
        let (world, map) = (self.realm.world(), self.player.map);
        // Without Map.dbc, only `instance_template` tells a dungeon from a continent.
        let listed = || u32::from(world.instances.contains_key(&map));
        let range = match world
            .maps
            .get(&map)
            .map_or_else(listed, |map| map.instance_type)
        {
            0 => continent,
            1 | 2 => dungeon,
            _ => battleground,
        };
        let own = zones
            .iter()
            .find(|(zone, _)| Some(*zone) == self.player.zone);
        Some(own.map_or(range, |own| own.1) + 2.0 * COMBAT_REACH)
    }

    /// How far the server shows one spawn. `None` as for [`Session::range`].
    pub fn range_of(&self, spawn: &Spawn) -> Option<f32> {
        let own = self
            .realm
            .own_range(spawn)
            .map(|range| range + 2.0 * COMBAT_REACH);
        self.range().map(|range| own.unwrap_or(range))
    }

    fn is_in_range(&self, spawn: &Spawn) -> bool {
        self.range_of(spawn)
            .is_none_or(|range| spawn.location.point.horizontal_distance(self.stance.point) < range)
    }

    fn spawns_in_range(&self) -> Vec<Near> {
        let (realm, here, range) = (&self.realm, self.stance.point, self.range());
        let ranged = if range.is_some() {
            realm.ranged_rows(self.player.map)
        } else {
            &[]
        };
        let gap = |row: u32| realm.spawn_at(row).location.point.horizontal_distance(here);
        let rows = realm.rows_around(self.player.map, here, range.unwrap_or(TILE_SIZE));
        let rows = rows.filter(|row| {
            range.is_none_or(|range| gap(*row) < range) && ranged.binary_search(row).is_err()
        });
        let own = ranged
            .iter()
            .copied()
            .filter(|&row| self.is_in_range(realm.spawn_at(row)));
        let near = |row: u32| Near {
            guid: realm.spawn_at(row).id.guid,
            cohort: realm.cohort_index(row) as u32,
        };
        let mut spawns: Vec<Near> = rows.chain(own).map(near).collect();
        spawns.sort();
        spawns
    }
}
