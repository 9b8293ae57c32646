//! Finds the row of each object, by entry and position. A packet's guid is not the database's.

mod group;

use std::collections::{BTreeMap, BTreeSet};

use phasescope_analysis::{pause, supply};
use phasescope_core::unstable::{Movement, PathId, Waypoint};
use phasescope_core::world::Spawn;
use phasescope_core::{MapId, Point, Realm, SpawnId, SpawnKind, TILE_SIZE, TemplateId};

use super::Setting;
use super::sight::profile_sees;
use super::track::{Track, Visit};
use crate::{Capture, Object};
use group::Group;

/// Within so many yards an object stands on its row. Some zones moved by 0.2 between expansions,
/// and a hovering creature is sent higher.
pub(crate) const SPOT: f32 = 0.3;
const HOVER: f32 = 4.0;
/// How many yards from its row something may be found.
const OBJECT_REACH: f32 = 1.0;
pub(crate) const STANDING_REACH: f32 = 12.0;
const WANDERING_REACH: f32 = 25.0;
const MOVING_REACH: f32 = 40.0;
const UNKNOWN_PATH_REACH: f32 = 250.0;
/// How many rows that were never sent may be numbered after the last of a cell that was.
const LOAD_SLACK: u32 = 50;

#[derive(Default)]
pub(crate) struct Pairing {
    /// By object.
    pub pairs: BTreeMap<u32, Pair>,
}

pub(crate) struct Pair {
    pub row: SpawnId,
    /// The other rows that it could as well be.
    pub rivals: Vec<SpawnId>,
}

/// An object, and the rows within its reach, best first.
struct Suitor<'a> {
    index: u32,
    object: &'a Object,
    visits: Vec<&'a Visit>,
    has_perished: bool,
    /// Whether it may be a summon without marks.
    is_sudden: bool,
    options: Vec<Prospect>,
    taken: Option<usize>,
}

#[derive(Clone, Copy)]
struct Prospect {
    row: SpawnId,
    is_exact: bool,
    /// Whether the row's phases allow every sighting.
    fits: bool,
    is_mover: bool,
    /// In tenths of a yard. On the spot, 1 if it faces another way.
    gap: u32,
    /// How many more of the player's states it shows in than the tightest row that fits.
    surplus: usize,
}

pub(crate) fn is_on_spot(one: Point, other: Point) -> bool {
    one.horizontal_distance(other) <= SPOT && (one.z - other.z).abs() <= HOVER
}

/// The points that a patrolling creature walks through, if they are loaded.
pub(crate) fn path<'a>(realm: &'a Realm, row: &Spawn) -> Option<&'a [Waypoint]> {
    let content = &realm.world().content;
    let path = content.addon_paths.get(&realm.addon(row)?.origin)?;
    Some(content.paths.get(&PathId::Patrol(*path))?)
}

impl Pairing {
    pub async fn new(setting: &Setting, capture: &Capture, track: &Track) -> Self {
        let mut groups: BTreeMap<(TemplateId, MapId), BTreeMap<u32, Vec<&Visit>>> = BTreeMap::new();
        for visit in &track.visits {
            let object = &capture.objects[visit.object as usize];
            let first = TemplateId {
                entry: object.first_entry,
                ..object.template
            };
            let has_rows = setting.realm.spawns_that_may_be(first).next().is_some();
            let group = (if has_rows { first } else { object.template }, visit.map);
            if !object.is_summon {
                groups
                    .entry(group)
                    .or_default()
                    .entry(visit.object)
                    .or_default()
                    .push(visit);
            }
        }
        let mut all = Vec::new();
        for ((template, map), objects) in groups {
            let rows = setting.realm.spawns_that_may_be(template);
            let rows = Vec::from_iter(rows.filter(|row| row.location.map == map));
            let suitor = |(index, visits): (u32, Vec<_>)| {
                Suitor::new(
                    setting,
                    track,
                    (index, &capture.objects[index as usize]),
                    visits,
                    &rows,
                )
            };
            all.push(Vec::from_iter(objects.into_iter().map(suitor)));
            pause().await;
        }
        if capture.is_server_log {
            follow_load_order(&mut all);
        }
        let mut pairing = Self::default();
        for suitors in all {
            let mut group = Group::new(suitors);
            group.pair();
            pairing.pairs.extend(group.pairs(capture.is_server_log));
            pause().await;
        }
        pairing
    }

    pub fn row(&self, object: u32) -> Option<SpawnId> {
        self.pairs.get(&object).map(|pair| pair.row)
    }
}

impl<'a> Suitor<'a> {
    fn new(
        setting: &Setting,
        track: &Track,
        (index, object): (u32, &'a Object),
        visits: Vec<&'a Visit>,
        rows: &[&Spawn],
    ) -> Self {
        let (realm, has_popped_up) = (&setting.realm, track.has_popped_up(visits[0]));
        let shifts = BTreeSet::from_iter(visits.iter().flat_map(|visit| visit.sightings()));
        let option = |row: &&Spawn| {
            let mover = realm.world().content.movers.get(&row.id).copied();
            let is_exact = visits
                .iter()
                .any(|visit| is_on_spot(visit.at, row.location.point));
            let gap = match is_exact {
                true => u32::from((object.orientation - row.location.orientation).abs() > 0.01),
                false => (10.0 * gap(realm, object, &visits, row, mover)?) as u32,
            };
            let profile = realm.profile(row);
            let sees =
                |&shift: &usize| !profile_sees(realm, &setting.shifts[shift], &profile).is_no();
            let fits = shifts.iter().all(|any| any.iter().any(sees));
            let surplus = if fits {
                track.shifts.iter().filter(|it| sees(it)).count()
            } else {
                0
            };
            // Scripts summon copies where the original stands in another phase.
            let is_copy = has_popped_up && !fits && supply::is_summoned(realm, object.template);
            (!is_copy).then_some(Prospect {
                row: row.id,
                is_exact,
                fits,
                is_mover: mover.is_some(),
                gap,
                surplus,
            })
        };
        let mut options = Vec::from_iter(rows.iter().filter_map(option));
        let tightest = options
            .iter()
            .filter(|it| it.fits)
            .map(|it| it.surplus)
            .min();
        options
            .iter_mut()
            .for_each(|it| it.surplus = it.surplus.saturating_sub(tightest.unwrap_or(0)));
        options.sort_by_key(Prospect::rank);
        Self {
            index,
            object,
            has_perished: visits.last().is_some_and(|last| track.has_perished(last)),
            is_sudden: has_popped_up || object.is_fresh,
            visits,
            options,
            taken: None,
        }
    }

    fn span(&self) -> (usize, usize) {
        (self.visits[0].entry, self.visits[self.visits.len() - 1].end)
    }

    fn shares_a_shift(&self, other: &Self) -> bool {
        let shifts = |it: &Self| {
            BTreeSet::from_iter(
                it.visits
                    .iter()
                    .flat_map(|visit| visit.sightings().flatten().copied()),
            )
        };
        !shifts(self).is_disjoint(&shifts(other))
    }

    fn may_succeed(&self, other: &Self) -> bool {
        other.has_perished && other.span().1 <= self.span().0 && self.shares_a_shift(other)
    }
}

impl Prospect {
    fn rank(&self) -> (bool, bool, u32, usize, u32) {
        let turned = if self.is_exact { self.gap } else { 0 };
        (!self.is_exact, !self.fits, turned, self.surplus, self.gap)
    }
}

/// How near it came to the row, if that is within reach.
fn gap(
    realm: &Realm,
    object: &Object,
    visits: &[&Visit],
    row: &Spawn,
    mover: Option<Movement>,
) -> Option<f32> {
    let points = path(realm, row).filter(|_| mover == Some(Movement::Patrols));
    let reach = match mover {
        _ if row.id.kind == SpawnKind::GameObject => OBJECT_REACH,
        Some(Movement::Patrols | Movement::Follows) if points.is_none() => UNKNOWN_PATH_REACH,
        _ if object.has_moved => MOVING_REACH,
        Some(Movement::Wanders) => WANDERING_REACH,
        _ => STANDING_REACH,
    };
    let home = row.location.point;
    let from = |at: Point| {
        let points = points.unwrap_or_default().iter().map(|it| it.point);
        let legs = points.clone().zip(points.cycle().skip(1));
        let nearest = legs.map(|(a, b)| nearest_on(a, b, at)).chain([home]);
        let level = nearest.filter(|point| (point.z - at.z).abs() <= reach + HOVER);
        level
            .map(|point| point.horizontal_distance(at))
            .fold(f32::MAX, f32::min)
    };
    let nearest = visits
        .iter()
        .map(|visit| from(visit.at))
        .fold(f32::MAX, f32::min);
    (nearest <= reach).then_some(nearest)
}

fn nearest_on(a: Point, b: Point, at: Point) -> Point {
    let (x, y) = (b.x - a.x, b.y - a.y);
    let along = ((at.x - a.x) * x + (at.y - a.y) * y) / (x * x + y * y).max(f32::EPSILON);
    a.towards(b, along.clamp(0.0, 1.0))
}

/// An emulator numbers the rows of a cell in the order of their guids. So among rows on one spot,
/// an object's number tells its own, set against the objects around it that have only one row.
fn follow_load_order(groups: &mut [Vec<Suitor<'_>>]) {
    const CELL: f32 = TILE_SIZE / 8.0;
    let cell = |suitor: &Suitor<'_>| {
        let Visit { map, at, .. } = suitor.visits[0];
        (
            suitor.object.template.kind,
            *map,
            [at.x, at.y].map(|axis| (axis / CELL).floor() as i32),
        )
    };
    let mut anchors: BTreeMap<_, Vec<(u32, u32)>> = BTreeMap::new();
    for suitor in groups.iter().flatten().filter(|it| !it.is_sudden) {
        if let [only] = Vec::from_iter(suitor.options.iter().filter(|it| it.is_exact))[..] {
            anchors
                .entry(cell(suitor))
                .or_default()
                .push((only.row.guid, suitor.object.counter));
        }
    }
    for suitor in groups.iter_mut().flatten() {
        let (counter, anchors) = (
            suitor.object.counter,
            anchors.get(&cell(suitor)).map_or(&[][..], Vec::as_slice),
        );
        let clashes = |it: &Prospect| {
            anchors
                .iter()
                .filter(|other| (other.0 < it.row.guid) != (other.1 < counter))
                .count()
        };
        let twins = suitor.options.iter().filter(|it| it.is_exact);
        // A respawn's number is above them all.
        let is_among =
            !suitor.is_sudden && anchors.iter().any(|other| other.1 + LOAD_SLACK > counter);
        if let Some(best) = twins
            .min_by_key(|it| clashes(it))
            .copied()
            .filter(|it| is_among && 10 * clashes(it) <= anchors.len())
        {
            suitor.options.retain(|it| {
                !it.is_exact || it.fits && !best.fits || clashes(it) <= clashes(&best)
            });
        }
    }
    groups
        .iter_mut()
        .for_each(|group| group.sort_by_key(|suitor| suitor.object.counter));
}
