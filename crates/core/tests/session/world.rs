//! A small world to add rows to: zone 10 on map 1, with area 11 north of x = 0 and 12 south of it.

use std::sync::Arc;

use phasescope_core::world::{
    Area, Condition, Coverage, Effect, PhaseArea, Spawn, SpellArea, Table,
};
use phasescope_core::{
    AreaId, Event, Footing, Ground, Location, Login, MapId, Options, PhaseId, Point, Probe,
    QuestId, Realm, Rules, Scope, Session, SpawnId, SpellId, Spot, World,
};
#[cfg(not(target_arch = "wasm32"))]
pub use std::prelude::v1::test;
#[cfg(target_arch = "wasm32")]
pub use wasm_bindgen_test::wasm_bindgen_test as test;

/// Level at height 5 on map 1, and at -11 under any terrain swap. Other maps are not loaded.
pub struct Plain;

impl Ground for Plain {
    fn probe(&self, probe: Probe<'_>) -> Footing {
        let z = if probe.visible_maps.is_empty() {
            5.0
        } else {
            -11.0
        };
        let area = Some(AreaId(if probe.x >= 0.0 { 11 } else { 12 }));
        match probe.z {
            _ if probe.map != MapId(1) => Footing::NotLoaded,
            Some(asked) if asked + 2.0 < z => Footing::NoFloor {
                area,
                buildings_known: true,
            },
            _ => Footing::Floor { z, area },
        }
    }
}

pub fn made<Row: Default>(fill: impl FnOnce(&mut Row)) -> Row {
    let mut row = Row::default();
    fill(&mut row);
    row
}

pub fn at(map: u32, x: f32, y: f32, z: f32) -> Location {
    Location {
        map: MapId(map),
        point: Point::new(x, y, z),
        orientation: 0.0,
    }
}

pub struct Small(pub World);

impl Small {
    pub fn new() -> Self {
        let area = |(id, parent)| {
            made(|area: &mut Area| {
                (area.id, area.map, area.parent) = (AreaId(id), MapId(1), AreaId(parent))
            })
        };
        let mut world = World::default();
        world.areas = [(10, 0), (11, 10), (12, 10)].map(area).to_vec();
        world.coverage.insert(Table::Areas, Coverage::Complete);
        Self(world)
    }

    pub fn creature(mut self, guid: u32, phase: u32, x: f32) -> Self {
        let spawn = |spawn: &mut Spawn| {
            (spawn.id, spawn.entry, spawn.phase, spawn.location) = (
                SpawnId::creature(guid),
                guid,
                PhaseId(phase),
                at(1, x, 0.0, 5.0),
            )
        };
        self.0.spawns.push(made(spawn));
        self
    }

    /// `area` grants `phase` while a condition of `kind` holds of `value`.
    pub fn phase(mut self, area: u32, phase: u32, kind: i32, value: u32) -> Self {
        self.0.phase_areas.push(made(|row: &mut PhaseArea| {
            (row.area, row.phase) = (AreaId(area), PhaseId(phase))
        }));
        self.condition([26, phase, area], kind, value)
    }

    pub fn condition(mut self, [source, group, entry]: [u32; 3], kind: i32, value: u32) -> Self {
        self.0.conditions.push(made(|row: &mut Condition| {
            (row.source_type, row.source_group, row.source_entry) =
                (source as i32, group, entry as i32);
            (row.kind, row.values[0]) = (kind, value);
        }));
        self
    }

    pub fn effect(mut self, spell: u32, fill: impl FnOnce(&mut Effect)) -> Self {
        self.0
            .spells
            .entry(SpellId(spell))
            .or_default()
            .effects
            .push(made(fill));
        self
    }

    pub fn phase_spell(self, spell: u32, phase: i32) -> Self {
        self.effect(spell, |effect| {
            (effect.effect, effect.aura, effect.misc) = (6, 261, [phase, phase])
        })
    }

    /// `area` casts `spell` once `quest` is rewarded.
    pub fn spell_area(mut self, spell: u32, area: u32, quest: u32) -> Self {
        self.0.spell_areas.push(made(|row: &mut SpellArea| {
            (row.spell, row.area, row.quest_start, row.quest_start_status) =
                (SpellId(spell), AreaId(area), QuestId(quest), 64);
            (row.gender, row.autocast, row.autoremove) = (2, true, true);
        }));
        self
    }

    pub fn with(mut self, change: impl FnOnce(&mut World)) -> Self {
        change(&mut self.0);
        self
    }

    /// A player at (10, 0) in area 11, who is told about the whole map.
    pub fn play(&self, rules: Rules) -> Session {
        self.play_with(Options::new(rules), Scope::Map)
    }

    pub fn play_with(&self, options: Options, scope: Scope) -> Session {
        let login = made(|login: &mut Login| {
            (login.map, login.at) = (
                Some(MapId(1)),
                Some(Spot {
                    x: 10.0,
                    y: 0.0,
                    z: None,
                }),
            )
        });
        let realm = Arc::new(Realm::new(Arc::new(self.0.clone()), options));
        Session::login(realm, Arc::new(Plain), &login, scope)
            .unwrap()
            .0
    }
}

/// Runs a command, and gives its events in brief, such as `create 1 2`.
pub fn run(session: &mut Session, command: &str) -> Vec<String> {
    let brief = |kind: &str, ids: &mut dyn Iterator<Item = u32>| {
        ids.fold(kind.to_owned(), |text, id| format!("{text} {id}"))
    };
    let describe = |event: Event| match event {
        Event::Create(spawns) => brief("create", &mut spawns.creatures.into_iter()),
        Event::OutOfRange(spawns) => brief("out", &mut spawns.creatures.into_iter()),
        Event::Undetermined(spawns) => brief("undetermined", &mut spawns.creatures.into_iter()),
        Event::Phases { phases, .. } => {
            brief("phases", &mut phases.into_iter().map(|phase| phase.0))
        }
        Event::Aura { spell, on, .. } => format!(
            "aura {spell} {}",
            on.map_or("maybe", |on| if on { "on" } else { "off" })
        ),
        other => {
            let json = serde_json::to_value(other).unwrap();
            let mut id = ["trigger", "area", "map"]
                .into_iter()
                .filter_map(|key| json[key].as_u64())
                .map(|id| id as u32)
                .take(1);
            brief(json["kind"].as_str().unwrap(), &mut id)
        }
    };
    session
        .run(&command.parse().unwrap())
        .unwrap()
        .into_iter()
        .map(describe)
        .collect()
}
