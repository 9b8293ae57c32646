//! Finds the row of each object, by entry and position. A packet's guid is not the database's.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_analysis::{pause, supply};
use phasescope_core::unstable::{Movement, PathId, Waypoint};
use phasescope_core::world::Spawn;
use phasescope_core::{MapId, Point, Realm, SpawnId, SpawnKind, TemplateId};

use super::Setting;
use super::sight::profile_sees;
use super::track::{Track, Visit};
use crate::{Capture, Object};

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
/// How many objects may give up their rows in turn, to make room for one.
const LONGEST_CHAIN: usize = 16;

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
        let mut pairing = Self::default();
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
            let mut group = Group {
                suitors: objects.into_iter().map(suitor).collect(),
                holders: BTreeMap::new(),
            };
            // An emulator numbers the rows of one spot in their order.
            if capture.is_server_log {
                group.suitors.sort_by_key(|suitor| suitor.object.counter);
            }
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

/// The objects of one entry on one map.
struct Group<'a> {
    suitors: Vec<Suitor<'a>>,
    holders: BTreeMap<SpawnId, Vec<usize>>,
}

impl Group<'_> {
    fn pair(&mut self) {
        let all = 0..self.suitors.len();
        let perished = Vec::from_iter(self.suitors.iter().filter(|it| it.has_perished));
        let is_respawn = |suitor: &Suitor<'_>| {
            let is_near = |other: &Suitor<'_>| {
                other.visits[0].at.distance(suitor.visits[0].at) <= WANDERING_REACH
            };
            perished
                .iter()
                .any(|other| is_near(other) && suitor.may_succeed(other))
        };
        let firsts = Vec::from_iter(all.clone().filter(|&it| !is_respawn(&self.suitors[it])));
        let mut rest = Vec::from_iter(all);
        rest.sort_by_key(|&it| self.suitors[it].span());

        self.take_free(&firsts, |_, option| option.is_exact);
        rest.iter()
            .for_each(|&it| self.take_over(it, |option| option.is_exact));
        self.take_free(&rest, |_, option| option.is_exact);
        let strays: [fn(&Suitor<'_>, &Prospect) -> bool; 2] = [
            |suitor, option| !suitor.is_sudden && option.fits,
            |suitor, _| !suitor.is_sudden,
        ];
        self.take_free(&firsts, strays[0]);
        firsts
            .iter()
            .for_each(|&it| _ = self.make_room(it, strays[0], &mut Vec::new()));
        rest.iter()
            .for_each(|&it| self.take_over(it, |option| option.fits));
        self.take_free(&firsts, strays[1]);
        rest.iter().for_each(|&it| self.take_over(it, |_| true));
        for allows in strays {
            rest.iter()
                .for_each(|&it| _ = self.make_room(it, allows, &mut Vec::new()));
        }
        rest.iter().for_each(|&it| self.succeed(it));
        self.take_free(&rest, |suitor, option| {
            option.fits && option.is_mover && !suitor.object.is_fresh
        });
    }

    fn take(&mut self, suitor: usize, option: usize) {
        let own = &mut self.suitors[suitor];
        if let Some(old) = own.taken.replace(option) {
            self.holders.remove(&own.options[old].row);
        }
        self.holders
            .entry(own.options[option].row)
            .or_default()
            .push(suitor);
    }

    /// Gives out the rows that nobody has, the best pairs first.
    fn take_free(&mut self, suitors: &[usize], allows: fn(&Suitor<'_>, &Prospect) -> bool) {
        let mut edges = Vec::new();
        for (&index, suitor) in suitors.iter().map(|it| (it, &self.suitors[*it])) {
            let allowed = suitor
                .options
                .iter()
                .enumerate()
                .filter(|(_, it)| allows(suitor, it));
            edges.extend(allowed.map(|(at, it)| ((it.rank(), index, it.row), at)));
        }
        edges.sort_unstable();
        for ((.., suitor, row), option) in edges {
            if self.suitors[suitor].taken.is_none() && !self.holders.contains_key(&row) {
                self.take(suitor, option);
            }
        }
    }

    /// One row has several guids in turn, since each respawn gets a new one.
    fn take_over(&mut self, index: usize, allows: fn(&Prospect) -> bool) {
        let suitor = &self.suitors[index];
        let merit = |option: &Prospect| {
            let holders = self
                .holders
                .get(&option.row)?
                .iter()
                .map(|&it| &self.suitors[it]);
            let (start, end) = suitor.span();
            let is_apart = holders
                .clone()
                .all(|it| it.span().1 <= start || end <= it.span().0);
            let is_heir = holders.clone().any(|it| suitor.may_succeed(it));
            let has_strayed = option.is_mover
                && !suitor.is_sudden
                && holders.clone().any(|it| it.shares_a_shift(suitor));
            (is_apart && (is_heir || option.is_exact || has_strayed)).then_some(!is_heir)
        };
        let options = suitor
            .options
            .iter()
            .enumerate()
            .filter(|(_, it)| allows(it));
        let best = options
            .filter_map(|(at, option)| Some((merit(option)?, at)))
            .min();
        let has_free = || {
            suitor
                .options
                .iter()
                .any(|it| allows(it) && !self.holders.contains_key(&it.row))
        };
        if let Some((is_stranger, option)) = best.filter(|_| suitor.taken.is_none())
            && !(is_stranger && has_free())
        {
            self.take(index, option);
        }
    }

    /// What was killed out of sight, or in another phase, comes back under a new guid too.
    fn succeed(&mut self, index: usize) {
        let suitor = &self.suitors[index];
        let is_vacant = |option: &Prospect| {
            let mut holders = self
                .holders
                .get(&option.row)
                .into_iter()
                .flatten()
                .map(|&it| &self.suitors[it]);
            let is_over = holders.clone().all(|it| it.span().1 <= suitor.span().0);
            is_over && (holders.any(|it| it.has_perished) || option.fits && !suitor.is_sudden)
        };
        if let Some(option) = suitor
            .options
            .iter()
            .position(is_vacant)
            .filter(|_| suitor.taken.is_none())
        {
            self.take(index, option);
        }
    }

    /// Finds a row for a stray by moving other strays on to theirs.
    fn make_room(
        &mut self,
        index: usize,
        allows: fn(&Suitor<'_>, &Prospect) -> bool,
        tried: &mut Vec<SpawnId>,
    ) -> bool {
        if tried.is_empty() && self.suitors[index].taken.is_some() {
            return true;
        }
        for at in 0..self.suitors[index].options.len() {
            let option = self.suitors[index].options[at];
            // One that stands on its row gives it up only for a twin.
            let is_allowed = match self.chosen(index).filter(|own| own.is_exact) {
                Some(own) => option.rank() <= own.rank() || option.is_exact && option.fits,
                None => allows(&self.suitors[index], &option),
            };
            if !is_allowed || tried.contains(&option.row) || tried.len() > LONGEST_CHAIN {
                continue;
            }
            tried.push(option.row);
            let is_free = match self.holders.get(&option.row).map(Vec::as_slice) {
                None => true,
                Some(&[holder]) => holder != index && self.make_room(holder, allows, tried),
                Some(_) => false,
            };
            if is_free {
                self.take(index, at);
                return true;
            }
        }
        false
    }

    fn chosen(&self, suitor: usize) -> Option<&Prospect> {
        let suitor = &self.suitors[suitor];
        suitor.options.get(suitor.taken?)
    }

    fn pairs(&self, is_ordered: bool) -> impl Iterator<Item = (u32, Pair)> {
        (0..self.suitors.len()).filter_map(move |index| {
            let (suitor, own) = (&self.suitors[index], self.chosen(index)?);
            let others = suitor
                .options
                .iter()
                .filter(|it| it.row != own.row && it.fits >= own.fits);
            let holders = |it: &Prospect| self.holders.get(&it.row).into_iter().flatten();
            let is_settled = |it: &Prospect| {
                holders(it).any(|&other| self.chosen(other).is_some_and(|it| it.is_exact))
            };
            let mut rivals = Vec::from_iter(others.filter(|it| match own.is_exact {
                true => it.is_exact && it.gap <= own.gap,
                false => {
                    !is_settled(it) || holders(it).any(|&other| self.suitors[other].has_perished)
                }
            }));
            if own.is_exact && is_ordered && rivals.iter().all(|it| is_settled(it)) {
                rivals.clear();
            }
            Some((
                suitor.index,
                Pair {
                    row: own.row,
                    rivals: rivals.iter().map(|it| it.row).collect(),
                },
            ))
        })
    }
}
