//! The tree of areas, with the `phase_area` and terrain swap rows that hang on it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{DropReason, DroppedRow, Index, Realm};
use crate::behaviour::PhaseModel;
use crate::world::{Area, Spawn, Table};
use crate::{AreaId, MapId, Player, Truth, World};

/// How many areas a server that checks none of them visits on its way up.
const LIST_DEPTH: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Areas {
    phase_rows: Index<AreaId>,
    swaps: Vec<usize>,
}

/// What no rule set changes.
#[derive(Debug, Default)]
pub(super) struct AreaTree {
    by_id: BTreeMap<AreaId, usize>,
    /// Without AreaTable.dbc: each area's map and parent, as its spawns' own columns give them.
    inferred: BTreeMap<AreaId, (MapId, AreaId)>,
}

impl AreaTree {
    pub(super) fn new(world: &World) -> Self {
        Self {
            by_id: world.areas.iter().map(|area| area.id).zip(0..).collect(),
            inferred: match world.has_all(Table::Areas) {
                true => BTreeMap::new(),
                false => infer_areas(&world.spawns),
            },
        }
    }
}

impl Realm {
    /// The row of AreaTable.dbc.
    pub fn area(&self, area: AreaId) -> Option<&Area> {
        self.area_tree
            .by_id
            .get(&area)
            .map(|&row| &self.world.areas[row])
    }

    /// The area's parent. Without AreaTable.dbc, the zone that most of its spawns name.
    pub fn parent(&self, area: AreaId) -> Option<AreaId> {
        self.lineage(area)
            .map(|(_, parent)| parent)
            .filter(|parent| parent.0 != 0)
    }

    /// The map that the area lies on, if anything loaded tells.
    pub fn area_map(&self, area: AreaId) -> Option<MapId> {
        self.lineage(area).map(|(map, _)| map)
    }

    /// The area's direct parent, or the area itself if it has none or is marked as a zone.
    pub fn zone(&self, area: AreaId) -> AreaId {
        let is_zone =
            self.behaviour().nests_zones && self.world.extras.nested_zones.contains(&area);
        self.parent(area).filter(|_| !is_zone).unwrap_or(area)
    }

    /// The areas whose rows apply in `area`: itself, then each ancestor that the server visits.
    ///
    /// A cycle is cut at its first repeat, although TrinityCore would hang on it.
    pub fn ancestry(&self, area: AreaId) -> Vec<AreaId> {
        let mut visited = Vec::new();
        let mut next = Some(area).filter(|area| area.0 != 0);
        while let Some(area) = next {
            let stop = match self.behaviour().phases {
                PhaseModel::List => visited.len() == LIST_DEPTH,
                PhaseModel::Set | PhaseModel::Mask => self.lacks_area(area),
            };
            if stop || visited.contains(&area) {
                break;
            }
            visited.push(area);
            next = self.parent(area);
        }
        visited
    }

    /// Whether `area` is `ancestor` or lies below it.
    pub fn is_within(&self, area: AreaId, ancestor: AreaId) -> bool {
        area == ancestor || self.ancestry(area).contains(&ancestor)
    }

    /// The area that Firelands settles on when a client on `map` reports `hint`.
    pub fn resolve_hint(&self, map: MapId, hint: AreaId) -> AreaId {
        if map.0 == 0 || !self.world.has(Table::Areas) {
            return hint;
        }
        let on_map = |area: &AreaId| self.area_map(*area) == Some(map);
        let upward = core::iter::successors(Some(hint), |&area| self.parent(area));
        let first_on_map = || {
            self.world
                .areas
                .iter()
                .find(|area| area.map == map)
                .map(|area| area.id)
        };
        upward
            .take(1 + LIST_DEPTH)
            .find(on_map)
            .or_else(first_on_map)
            .unwrap_or(hint)
    }

    /// The `phase_areas` rows of exactly this area.
    pub fn phase_rows(&self, area: AreaId) -> &[usize] {
        self.areas.phase_rows.get(area)
    }

    /// Every `phase_areas` row, by area.
    pub fn all_phase_rows(&self) -> impl Iterator<Item = usize> + '_ {
        self.areas.phase_rows.0.values().flatten().copied()
    }

    /// Every `terrain_swaps` row.
    pub fn swap_rows(&self) -> &[usize] {
        &self.areas.swaps
    }

    /// Whether a player somewhere on `map` could be in `area`.
    pub(crate) fn may_lie_on(&self, area: AreaId, map: MapId) -> bool {
        self.area_map(area).is_none_or(|own| own == map)
    }

    /// Whether anything loaded tells the area's parent, or that it has none.
    #[doc(hidden)]
    pub fn knows_parent(&self, area: AreaId) -> bool {
        self.world.has_all(Table::Areas) || self.lineage(area).is_some()
    }

    /// Whether anything loaded tells of every area above this one.
    #[doc(hidden)]
    pub fn knows_ancestry(&self, area: AreaId) -> bool {
        // A spawn's row names its zone, but not what that lies in.
        let is_told = |top| match self.behaviour().nests_zones {
            true => self.world.has_all(Table::Areas) || self.area(top).is_some(),
            false => self.knows_parent(top),
        };
        self.ancestry(area).pop().is_none_or(is_told)
    }

    /// Whether `area` could be above the player's own, where nothing loaded tells what is.
    pub(crate) fn may_be_above(&self, player: &Player, area: AreaId) -> bool {
        player.area.is_none_or(|own| !self.knows_ancestry(own))
            && self.may_lie_on(area, player.map)
            && (player.area.is_none() || self.parent(area).is_none())
    }

    /// Whether a player whose area is unknown is in `area`, given a `test` of each that it could be.
    pub(crate) fn may_be_in(
        &self,
        player: &Player,
        area: AreaId,
        test: impl Fn(AreaId) -> bool,
    ) -> Truth {
        match self.may_lie_on(area, player.map) {
            true => self.area_passes(player, test),
            false => Truth::No,
        }
    }

    pub(crate) fn is_in_zone(&self, player: &Player, zone: AreaId) -> Truth {
        match player.area {
            Some(own) if own != zone && !self.knows_parent(own) => {
                Truth::Unknown & self.may_be_above(player, zone).into()
            }
            _ => match player.zone {
                Some(own) => (own == zone).into(),
                None => self.may_be_in(player, zone, |own| self.zone(own) == zone),
            },
        }
    }

    /// Whether `area` is the player's own or its zone, as spells ask it.
    #[doc(hidden)]
    pub fn is_in_area_or_zone(&self, player: &Player, area: AreaId) -> Truth {
        match player.area {
            Some(own) => self.is_in_zone(player, area) | (own == area).into(),
            None if player.zone == Some(area) => Truth::Yes,
            // A continent has hundreds of rooms, and one of several is never certain.
            None if player.zone.is_none()
                && player
                    .possible_areas
                    .as_ref()
                    .is_some_and(|all| all.contains(&area)) =>
            {
                Truth::Unknown
            }
            None => self.may_be_in(player, area, |own| own == area || self.zone(own) == area),
        }
    }

    /// Whether the player is in `area` or anywhere below it.
    pub(crate) fn is_under(&self, player: &Player, area: AreaId) -> Truth {
        match player.area {
            Some(own) if self.is_within(own, area) => Truth::Yes,
            Some(_) => Truth::Unknown & self.may_be_above(player, area).into(),
            None => self.may_be_in(player, area, |own| self.is_within(own, area)),
        }
    }

    /// The zone of all these areas, if they share one.
    #[doc(hidden)]
    pub fn shared_zone(&self, areas: &[AreaId]) -> Option<AreaId> {
        let zone = self.zone(*areas.first()?);
        areas
            .iter()
            .all(|&area| self.zone(area) == zone)
            .then_some(zone)
    }

    /// Whether the player's area passes `test`. An unknown one does if all that it could be do.
    pub(crate) fn area_passes(&self, player: &Player, test: impl Fn(AreaId) -> bool) -> Truth {
        let areas = match (&player.area, &player.possible_areas) {
            (Some(own), _) => core::slice::from_ref(own),
            (None, Some(possible)) => possible,
            (None, None) => &[],
        };
        let mut outcomes = areas.iter().map(|&area| test(area));
        match outcomes.next() {
            Some(first) if outcomes.all(|other| other == first) => first.into(),
            _ => Truth::Unknown,
        }
    }

    fn lineage(&self, area: AreaId) -> Option<(MapId, AreaId)> {
        let listed = self.area(area).map(|area| (area.map, area.parent));
        listed.or_else(|| self.area_tree.inferred.get(&area).copied())
    }

    pub(super) fn load_areas(&mut self) {
        let world = self.world.clone();
        if self.behaviour().uses_masks() {
            return;
        }
        for (index, row) in world.phase_areas.iter().enumerate() {
            let fault = match self.behaviour().phases {
                PhaseModel::List if row.area.0 == 0 => Some(DropReason::BadValue("AreaId")),
                PhaseModel::List => (row.phase.0 == 0).then_some(DropReason::BadValue("PhaseId")),
                _ if self.lacks_area(row.area) => Some(DropReason::UnknownArea(row.area)),
                _ => self
                    .lacks_phase(row.phase)
                    .then_some(DropReason::UnknownPhase(row.phase)),
            };
            if self.keeps(DroppedRow::PhaseArea(index), fault) {
                self.areas.phase_rows.add(row.area, index);
            }
        }
        if self.behaviour().swaps_terrain {
            for (index, row) in world.terrain_swaps.iter().enumerate() {
                let unknown = [row.map, row.swap]
                    .into_iter()
                    .find(|&map| self.lacks_map(map));
                if self.keeps(
                    DroppedRow::TerrainSwap(index),
                    unknown.map(DropReason::UnknownMap),
                ) {
                    self.areas.swaps.push(index);
                }
            }
        }
    }
}

/// Servers write each spawn's zone and area into its row, so the rows outline the tree.
/// Spawns on transports carry another map's ids, hence the vote.
fn infer_areas(spawns: &[Spawn]) -> BTreeMap<AreaId, (MapId, AreaId)> {
    let place = |spawn: &Spawn| (spawn.area, spawn.location.map, spawn.zone);
    let mut votes: BTreeMap<(AreaId, MapId, AreaId), usize> = BTreeMap::new();
    for run in spawns.chunk_by(|one, next| place(one) == place(next)) {
        let (area, map, zone) = place(&run[0]);
        if zone.0 == 0 {
            continue;
        }
        *votes.entry((zone, map, AreaId(0))).or_default() += run.len();
        if area.0 != 0 && area != zone {
            *votes.entry((area, map, zone)).or_default() += run.len();
        }
    }
    let mut votes: Vec<_> = votes.into_iter().collect();
    votes.sort_by_key(|&(_, count)| count);
    let mut inferred = BTreeMap::new();
    // The winners come last.
    inferred.extend((votes.into_iter()).map(|((area, map, zone), _)| (area, (map, zone))));
    inferred
}
