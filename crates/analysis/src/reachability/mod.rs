//! A reachability analysis of the whole world: where each spawn stands, and which players can see it.
//!
//! A search through sessions is too slow for every quest of a world, so this answers with formulas.
//! Each is an over-approximation: it holds for every player for whom the claim is true by the
//! [`Means`] that it counts, and maybe for others. So a formula with no solution is a proof, and a
//! solution is only a candidate.

mod grants;
mod plain;
mod scripted;
mod sight;
mod strays;
mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

pub(crate) use grants::{AreaRow, Means, PhaseSource};
use phasescope_core::world::{Spawn, Table};
use phasescope_core::{
    AreaId, Holding, Location, Login, MapId, NoGround, Player, Profile, Realm, Scope, Session,
    SharedGround, Test, Truth,
};
pub(crate) use sight::Target;

use crate::logic::{Formula, Indexed, Literal, each};
use crate::memo::Memo;
use crate::sources::{Grant, SourceIndex};
use crate::{QuestGraph, Text, text};

/// An area of a map. The same rows apply all over it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Region {
    pub map: MapId,
    /// `None` for the parts of a map whose area nothing loaded tells.
    pub area: Option<AreaId>,
}

/// The spawns of one cohort that stand in one region.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LocalCohort {
    pub region: Region,
    /// Among the map's [`Realm::cohorts`].
    index: usize,
}

pub(crate) struct Reachability {
    pub realm: Arc<Realm>,
    pub ground: SharedGround,
    pub quests: QuestGraph,
    pub sources: SourceIndex,
    /// Rows of `World::spawns`. Complete once [`Reachability::survey`] is.
    pub cohorts: BTreeMap<LocalCohort, Vec<u32>>,
    /// The area of each of those rows.
    areas: Vec<Option<AreaId>>,
    /// Those that are off the terrain, and for their maps, the areas that a building there can have.
    strays: BTreeMap<u32, strays::Stray>,
    rooms: BTreeMap<MapId, BTreeSet<AreaId>>,
    survey: survey::Progress,
    /// Another version of the world, in which the same spawns must come out in the same areas.
    pub peer: Option<Arc<Realm>>,
    phase_sources: Memo<Region, Vec<PhaseSource>>,
    grants: Memo<(Region, Grant, Means), Formula>,
    sights: Memo<Vec<Target>, Indexed>,
    plain_rows: Memo<Region, Option<plain::QuestRows>>,
    regions: OnceLock<Vec<Region>>,
    transports: OnceLock<BTreeSet<MapId>>,
}

impl LocalCohort {
    /// Whether the two differ in their area at most.
    pub fn shares_profile(self, other: Self) -> bool {
        (self.region.map, self.index) == (other.region.map, other.index)
    }
}

impl Region {
    pub fn of_area(realm: &Realm, area: AreaId) -> Option<Self> {
        Some(Self {
            map: realm.area_map(area)?,
            area: Some(area),
        })
    }

    /// A new character who stands there.
    pub fn player(self, realm: &Realm) -> Player {
        let mut player = Player::default();
        (player.map, player.area) = (self.map, self.area);
        player.zone = self.area.map(|area| realm.zone(area));
        player
    }

    /// `formula` with its tests of area, zone and map decided, as far as the region tells.
    pub fn decide_place_tests(self, realm: &Realm, formula: &Formula) -> Formula {
        let player = self.player(realm);
        formula.map(&|leaf| match *leaf {
            Formula::Open(
                test @ (Test::Area(_) | Test::ExactArea(_) | Test::Zone(_) | Test::Map(_)),
                negative,
            ) => {
                let holds = realm.holds(test, &player, Holding::default());
                (holds != Truth::Unknown).then(|| Formula::from(holds.is_yes() != negative))
            }
            _ => None,
        })
    }

    /// The same, widened to its zone.
    pub fn zone(self, realm: &Realm) -> Self {
        Self {
            area: self.area.map(|area| realm.zone(area)),
            ..self
        }
    }

    /// `in Highbank (5140)`, or `on map 0`.
    pub fn words(self, realm: &Realm) -> Text {
        match self.area {
            Some(area) => text!(realm; "in ", area),
            None => text!(realm; "on ", self.map),
        }
    }
}

impl Reachability {
    pub fn new(realm: Arc<Realm>, ground: SharedGround) -> Self {
        Self {
            quests: QuestGraph::new(&realm),
            sources: SourceIndex::new(&realm),
            areas: vec![None; realm.world().spawns.len()],
            survey: survey::Progress::default(),
            realm,
            ground,
            cohorts: BTreeMap::new(),
            strays: BTreeMap::new(),
            rooms: BTreeMap::new(),
            peer: None,
            phase_sources: Memo::default(),
            grants: Memo::default(),
            sights: Memo::default(),
            plain_rows: Memo::default(),
            regions: OnceLock::new(),
            transports: OnceLock::new(),
        }
    }

    pub fn row_of(&self, spawn: &Spawn) -> u32 {
        let row = self.realm.world().spawns.element_offset(spawn);
        row.expect("spawns are borrowed from the realm's own world") as u32
    }

    pub fn region(&self, spawn: &Spawn) -> Region {
        Region {
            map: spawn.location.map,
            area: self.areas[self.row_of(spawn) as usize],
        }
    }

    pub fn cohort(&self, spawn: &Spawn) -> LocalCohort {
        LocalCohort {
            region: self.region(spawn),
            index: self.realm.cohort_index(self.row_of(spawn)),
        }
    }

    pub fn profile(&self, cohort: LocalCohort) -> &Profile {
        &self.realm.cohorts(cohort.region.map)[cohort.index].profile
    }

    pub fn cohorts_in(&self, region: Region) -> impl Iterator<Item = (LocalCohort, &[u32])> {
        let bound = |index| LocalCohort { region, index };
        let cohorts = self.cohorts.range(bound(0)..=bound(usize::MAX));
        cohorts.map(|(cohort, rows)| (*cohort, rows.as_slice()))
    }

    pub fn spawns_in(&self, cohort: LocalCohort) -> impl Iterator<Item = &Spawn> {
        self.cohorts[&cohort]
            .iter()
            .map(|&row| self.realm.spawn_at(row))
    }

    /// A bit for each difficulty of a map: those that most of its spawns have, as far as it has them.
    pub fn usual_difficulties(&self, map: MapId) -> u32 {
        let mut counts: BTreeMap<u32, usize> = BTreeMap::new();
        for cohort in self.realm.cohorts(map) {
            *counts
                .entry(cohort.profile.difficulties.unwrap_or(1))
                .or_default() += cohort.rows.len();
        }
        let commonest = counts.into_iter().max_by_key(|&(_, count)| count);
        commonest.map_or(1, |(mask, _)| mask) & possible_difficulties(&self.realm, map)
    }

    /// The regions of the spawns within `yards` of a place.
    pub fn regions_around(&self, place: Location, yards: f32) -> BTreeSet<Region> {
        let around = self
            .realm
            .rows_around(place.map, place.point, yards)
            .map(|row| self.realm.spawn_at(row));
        let near = around.filter(|other| other.location.point.distance(place.point) <= yards);
        near.map(|other| self.region(other)).collect()
    }

    /// Every region that has a spawn. The survey must be complete.
    pub fn regions(&self) -> &[Region] {
        self.regions.get_or_init(|| {
            let mut regions = Vec::from_iter(self.cohorts.keys().map(|cohort| cohort.region));
            regions.dedup();
            regions
        })
    }

    /// A ship or a zeppelin is a map of its own. Its passengers have the phases and the difficulty of where it is.
    pub fn may_be_transport(&self, map: MapId) -> bool {
        const SHIP: u32 = 15;
        const ITS_MAP: usize = 6;
        let transports = self.transports.get_or_init(|| {
            let world = self.realm.world();
            let ships = world
                .templates
                .values()
                .filter(|row| row.object_type == SHIP);
            let carried = ships
                .map(|row| MapId(row.datum(ITS_MAP)))
                .filter(|map| map.0 != 0);
            let with_areas = BTreeSet::from_iter(world.areas.iter().map(|area| area.map));
            let lacks_areas =
                |map: &MapId| world.has_all(Table::Areas) && !with_areas.contains(map);
            carried
                .chain(self.realm.populated_maps().filter(lacks_areas))
                .collect()
        });
        transports.contains(&map)
    }

    /// A player beside one of the area's spawns, or else one who is only said to be in it.
    pub fn login_in(&self, area: AreaId, facts: &[Literal]) -> Login {
        let spawn = Region::of_area(&self.realm, area).and_then(|region| self.landmark(region));
        let mut login = spawn.map_or_else(|| login_as(facts), |spawn| login_beside(spawn, facts));
        login.area = spawn.is_none().then_some(area);
        login
    }

    /// A spawn from the middle of the region's largest cohort.
    pub fn landmark(&self, region: Region) -> Option<&Spawn> {
        let (_, rows) = self.cohorts_in(region).max_by_key(|(_, rows)| rows.len())?;
        Some(self.realm.spawn_at(rows[rows.len() / 2]))
    }

    /// Logs in at `region`, without reading the ground again.
    pub fn enter(&self, region: Region, login: &Login) -> Option<Session> {
        let mut login = login.clone();
        (login.map, login.area) = (Some(region.map), region.area);
        login.at.get_or_insert_default();
        let entered = Session::login(
            self.realm.clone(),
            Arc::new(NoGround),
            &login,
            Scope::Nothing,
        );
        entered.ok().map(|(session, _)| session)
    }
}

/// A player who has the lowest value of each of these facts, as the solver gives them.
pub(crate) fn login_as(facts: &[Literal]) -> Login {
    let mut login = Login::default();
    for literal in facts {
        if let Some(lowest) = each(literal.values & literal.fact.values()).next() {
            literal.fact.set(&mut login, lowest);
        }
    }
    login
}

pub(crate) fn login_beside(spawn: &Spawn, facts: &[Literal]) -> Login {
    let mut login = login_as(facts);
    (login.map, login.at) = (Some(spawn.location.map), Some(spawn.location.point.into()));
    login
}

/// A bit for each difficulty that a map has, or may have.
pub(crate) fn possible_difficulties(realm: &Realm, map: MapId) -> u32 {
    (0..4).fold(0, |mask, wanted| mask | realm.difficulties(map, wanted))
}
