//! A world as one server loads it: rows checked, cleaned, dropped and indexed by that server's rules.

mod appearance;
mod areas;
pub(crate) mod changes;
mod cohorts;
mod conditions;
mod difficulty;
mod dropped;
mod form;
pub(crate) mod lifetimes;
pub(crate) mod objects;
pub(crate) mod offers;
mod presence;
mod profile;
mod quests;
pub(crate) mod scripts;
mod shifts;
mod spawns;
mod spell_areas;
mod spells;
mod triggers;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::panic::AssertUnwindSafe;

use once_cell::race::OnceBox;

pub use appearance::Appearance;
pub use cohorts::Cohort;
pub use conditions::Gated;
pub use dropped::{DropReason, Dropped, DroppedRow};
pub use lifetimes::Lifetime;
pub use offers::Obstacle;
pub use presence::Absence;
pub use profile::{Profile, Variant};

pub(crate) use spell_areas::WINTERGRASP;
pub use spell_areas::{Fit, FitPart};
pub use spells::PhaseEffect;

use crate::world::{Origin, Table};
use crate::{AreaId, MapId, Options, PhaseId, QuestId, Rules, SpellId, World};

/// Row indexes by key, each list in table order.
#[derive(Debug, Clone)]
struct Index<Key>(BTreeMap<Key, Vec<usize>>);

impl<Key> Default for Index<Key> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<Key: Ord> Index<Key> {
    fn of<Row>(rows: &[Row], key: impl Fn(&Row) -> Key) -> Self {
        let mut index = Self::default();
        for (at, row) in rows.iter().enumerate() {
            index.add(key(row), at);
        }
        index
    }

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
    area_tree: Arc<areas::AreaTree>,
    areas: areas::Areas,
    groups: shifts::Groups,
    conditions: Index<Gated>,
    spell_areas: spell_areas::SpellAreas,
    linked_spells: Index<i32>,
    quests: Arc<quests::Quests>,
    scripts: Arc<scripts::Scripts>,
    triggers: triggers::Triggers,
    spawns: Arc<spawns::Spawns>,
    cohorts: cohorts::Cohorts,
    profiler: Option<cohorts::Profiler>,
    /// It is only a cache, so a panic leaves nothing half done.
    attachment: AssertUnwindSafe<OnceBox<Box<dyn Any + Send + Sync>>>,
}

impl Realm {
    /// Loads `world` as the server would at start-up.
    pub fn new(world: Arc<World>, options: Options) -> Self {
        let spawns = Arc::new(spawns::Spawns::new(&world));
        let scripts = Arc::new(scripts::Scripts::new(&world));
        Self {
            area_tree: Arc::new(areas::AreaTree::new(&world)),
            world,
            spawns,
            scripts,
            ..Self::default()
        }
        .under(options)
    }

    /// Indexes that another crate builds from this realm, and that live as long as it. There is room for one type.
    #[doc(hidden)]
    pub fn attachment<Indexes: Any + Default + Send + Sync>(&self) -> &Indexes {
        let attached = self
            .attachment
            .get_or_init(|| Box::new(Box::new(Indexes::default())));
        attached
            .downcast_ref()
            .expect("only one type is ever attached")
    }

    /// The same world on another server. It shares the indexes that no rule changes.
    pub fn under(&self, options: Options) -> Self {
        let mut realm = Self {
            world: self.world.clone(),
            options,
            area_tree: self.area_tree.clone(),
            quests: self.quests.clone(),
            scripts: self.scripts.clone(),
            spawns: self.spawns.clone(),
            cohorts: cohorts::Cohorts::new(self),
            profiler: self.profiler,
            ..Self::default()
        };
        // Each step may read what the earlier ones loaded.
        realm.load_quests();
        realm.load_areas();
        realm.load_groups();
        realm.load_conditions();
        realm.load_spell_areas();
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

    /// Whether the row at `origin` holds a value in a column that is not known, or is another server's.
    #[doc(hidden)]
    pub fn is_unread(&self, origin: Origin) -> bool {
        self.options.is_guess || self.world.unread.in_row(origin).is_some()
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
