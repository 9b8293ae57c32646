//! A world as one server loads it: rows checked, cleaned, dropped and indexed by that server's rules.

mod areas;
mod cohorts;
mod conditions;
mod dropped;
mod profile;
mod quests;
mod shifts;
mod spawns;
mod spell_areas;
mod spells;
mod triggers;

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

pub use cohorts::Cohort;
pub use conditions::Gated;
pub use dropped::{DropReason, Dropped, DroppedRow};
pub use profile::{Absence, Appearance, Profile};
pub use quests::Obstacle;

pub use spell_areas::{Fit, FitPart};
pub use spells::PhaseEffect;

use crate::world::Table;
use crate::{AreaId, MapId, Options, PhaseId, Player, QuestId, Rules, SpellId, World};

/// Row indexes by key, each list in table order.
#[derive(Debug, Clone)]
struct Index<Key>(BTreeMap<Key, Vec<usize>>);

impl<Key> Default for Index<Key> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<Key: Ord> Index<Key> {
    fn add(&mut self, key: Key, row: usize) {
        self.0.entry(key).or_default().push(row);
    }

    fn get(&self, key: Key) -> &[usize] {
        self.0.get(&key).map_or(&[], Vec::as_slice)
    }
}

/// A [`World`] under one set of [`Options`]. It never changes, so sessions share it.
///
/// Methods that return `usize` rows give indexes into the world's list of that name, and only
/// rows that the server keeps.
#[derive(Debug, Default)]
pub struct Realm {
    world: Arc<World>,
    options: Options,
    dropped: Vec<Dropped>,
    areas: areas::Areas,
    groups: shifts::Groups,
    conditions: Index<Gated>,
    spell_areas: spell_areas::SpellAreas,
    linked_spells: Index<i32>,
    quests: Arc<quests::Quests>,
    triggers: triggers::Triggers,
    spawns: Arc<spawns::Spawns>,
    cohorts: cohorts::Cohorts,
}

impl Realm {
    /// Loads `world` as the server would at start-up.
    pub fn new(world: Arc<World>, options: Options) -> Self {
        let spawns = Arc::new(spawns::Spawns::new(&world));
        let mut realm = Self {
            world,
            spawns,
            ..Self::default()
        };
        realm.load_quests();
        realm.under(options)
    }

    /// The same world on another server. It shares the indexes that no rule changes.
    pub fn under(&self, options: Options) -> Self {
        let mut realm = Self {
            world: self.world.clone(),
            options,
            quests: self.quests.clone(),
            spawns: self.spawns.clone(),
            cohorts: self
                .populated_maps()
                .map(|map| (map, Default::default()))
                .collect(),
            ..Self::default()
        };
        // Each step may read what the earlier ones loaded.
        realm.load_areas();
        realm.load_groups();
        realm.load_spell_areas();
        realm.load_conditions();
        realm.load_linked_spells();
        realm.load_triggers();
        realm
    }

    /// The rows behind it.
    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    /// The server it imitates.
    pub fn options(&self) -> Options {
        self.options
    }

    /// Its phasing rules.
    pub fn rules(&self) -> Rules {
        self.options.rules
    }

    /// The rows that the server leaves out at load.
    pub fn dropped(&self) -> &[Dropped] {
        &self.dropped
    }

    /// The difficulty that applies to the player. Continents have only the normal one.
    pub fn difficulty(&self, player: &Player) -> u32 {
        let continent = self
            .world
            .maps
            .get(&player.map)
            .is_some_and(|map| map.instance_type == 0);
        if continent {
            0
        } else {
            player.difficulty.min(31)
        }
    }

    /// Whether the loaded data proves that there is no such map.
    pub fn lacks_map(&self, map: MapId) -> bool {
        self.world.has_all(Table::Maps) && !self.world.maps.contains_key(&map)
    }

    /// Whether the loaded data proves that there is no such area.
    pub fn lacks_area(&self, area: AreaId) -> bool {
        self.world.has_all(Table::Areas) && self.area(area).is_none()
    }

    /// Whether the loaded data proves that there is no such phase.
    pub fn lacks_phase(&self, phase: PhaseId) -> bool {
        self.world.has_all(Table::Phases) && !self.world.phases.contains_key(&phase)
    }

    /// Whether the loaded data proves that there is no such quest.
    pub fn lacks_quest(&self, quest: QuestId) -> bool {
        self.world.has_all(Table::Quests)
            && self
                .world
                .quests
                .get(&quest)
                .is_none_or(|quest| quest.origin.is_none())
    }

    /// Whether the loaded data proves that there is no such spell.
    pub fn lacks_spell(&self, spell: SpellId) -> bool {
        self.world.has_all(Table::Spells) && !self.world.spells.contains_key(&spell)
    }

    /// Notes why `row` is dropped, if it is. Returns whether it is kept.
    fn keeps(&mut self, row: DroppedRow, fault: Option<DropReason>) -> bool {
        self.dropped
            .extend(fault.map(|reason| Dropped { row, reason }));
        fault.is_none()
    }
}
