//! What a capture says by itself: when each object was in view, and the moments at which the view
//! had settled.

use std::collections::{BTreeSet, HashMap};

use phasescope_core::{MapId, Point, SpellId, flag};

use super::Setting;
use crate::{Capture, Entry, Event, Loss, Play, State};

/// A server refreshes the view about once a second, and a packet can trail its cause by as much.
/// These are the milliseconds after a change until the view is trusted, and before one.
pub(crate) const SETTLE: u32 = 2500;
pub(crate) const LEAD: u32 = 1500;
/// The yards between two looks of a walk.
const PACE: f32 = 10.0;
/// The least range that a server is taken to have.
const LEAST_RANGE: f32 = 60.0;
/// What comes or goes within this share of the range has not crossed its edge.
const INNER: f32 = 0.6;

#[derive(Default)]
pub(crate) struct Track {
    /// An index into the capture's plays.
    pub play: Option<usize>,
    /// In the order that they start.
    pub visits: Vec<Visit>,
    pub looks: Vec<Look>,
    /// Those of all its looks.
    pub shifts: BTreeSet<usize>,
    /// How far away objects were sent.
    pub range: f32,
    /// Where the player stood at each unread update, and from and to which entry that blinds.
    pub blind_spots: Vec<(Option<Point>, usize, usize)>,
    /// Creates on no known map.
    pub unplaced: usize,
    pub had_gm_tag: bool,
    /// The map of an excerpt that names none.
    pub guessed_map: Option<MapId>,
}

/// One object's time in view.
pub(crate) struct Visit {
    pub object: u32,
    pub map: MapId,
    pub at: Point,
    pub packet: u32,
    /// The entry and time at which it came, and the entry at which it went.
    pub entry: usize,
    pub time: u32,
    pub end: usize,
    /// It was sent under one of these. Empty if that is not known.
    pub shifts: Vec<usize>,
    /// Those of the looks at which it was in view.
    pub settled: Vec<usize>,
    /// How far from the player it came and went, if no change of view explains that.
    came_at: Option<f32>,
    went_at: Option<f32>,
    pub has_died: bool,
}

/// A moment at which the objects in view are all that the player could see.
pub(crate) struct Look {
    /// So many entries have happened.
    pub entry: usize,
    pub packet: u32,
    pub time: u32,
    /// The time of the next look or change.
    pub until: u32,
    /// `None` while the player is carried, or looks through other eyes.
    pub at: Option<Point>,
    pub map: MapId,
    pub shift: usize,
    /// The same for looks with equal phases and auras.
    pub outlook: (usize, u64),
    /// Whether it is the first since a change.
    pub is_first: bool,
}

/// The player, as the entries so far leave them.
#[derive(Default)]
struct Viewer {
    map: Option<MapId>,
    at: Option<Point>,
    shift: Option<usize>,
    states: [bool; 3],
    auras: BTreeSet<SpellId>,
    /// The visit of each object in view.
    open: HashMap<u32, usize>,
}

impl Viewer {
    fn eye(&self) -> Option<Point> {
        self.at.filter(|_| !self.states[State::FarSight as usize])
    }

    /// `None` for a player who sees every phase.
    fn telling_shift(&self, setting: &Setting) -> Option<usize> {
        let sees_all =
            |&shift: &usize| setting.shifts[shift].flags.unwrap_or(0) & flag::ALWAYS_VISIBLE != 0;
        self.shift
            .filter(|shift| !self.states[State::Gm as usize] && !sees_all(shift))
    }
}

/// Whether objects can come and go because of it.
pub(crate) fn changes_view(setting: &Setting, event: Event) -> bool {
    match event {
        Event::Enter(..) | Event::Teleport(_) | Event::Phases(_) | Event::State(..) => true,
        Event::Person(_) | Event::Lost(_) => true,
        Event::Aura(spell, _) => setting.matters(spell),
        _ => false,
    }
}

pub(crate) fn is_change(setting: &Setting, event: Event) -> bool {
    matches!(event, Event::Quest(..) | Event::Level(_)) || changes_view(setting, event)
}

pub(super) fn has_lost_phases(capture: &Capture) -> bool {
    capture.shifts.iter().all(|shift| shift.phases.is_empty())
}

impl Visit {
    /// The player saw it under at least one shift of each list.
    pub fn sightings(&self) -> impl Iterator<Item = &[usize]> {
        let sent = (!self.shifts.is_empty()).then_some(&self.shifts[..]);
        sent.into_iter().chain(self.settled.chunks(1))
    }

    fn new(object: u32, map: MapId, at: Point, packet: u32, entry: usize) -> Self {
        let (came_at, went_at, shifts) = (None, None, Vec::new());
        Self {
            object,
            map,
            at,
            packet,
            entry,
            time: 0,
            end: usize::MAX,
            shifts,
            came_at,
            went_at,
            settled: Vec::new(),
            has_died: false,
        }
    }
}

impl Track {
    pub fn of_rows(setting: &Setting, capture: &Capture) -> Self {
        let rows = capture
            .rows
            .iter()
            .filter(|row| (row.object as usize) < capture.objects.len());
        let has_phases = !has_lost_phases(capture);
        let visits = rows.map(|row| Visit {
            shifts: Vec::from_iter(
                setting
                    .shift_index(capture, row.shift)
                    .filter(|_| has_phases),
            ),
            end: 0,
            ..Visit::new(row.object, row.map, row.at, row.line, 0)
        });
        Self {
            visits: visits.collect(),
            ..Self::default()
        }
    }

    pub fn of_play(setting: &Setting, capture: &Capture, play: &Play, map: Option<MapId>) -> Self {
        let own = capture
            .plays
            .iter()
            .position(|other| std::ptr::eq(other, play));
        let mut track = Self {
            play: own,
            guessed_map: map,
            ..Self::default()
        };
        let entries = &play.entries;
        let times = |test: fn(&Setting, Event) -> bool| {
            Vec::from_iter(
                entries
                    .iter()
                    .filter(|entry| test(setting, entry.2))
                    .map(|entry| entry.1),
            )
        };
        let (changes, view_changes) = (times(is_change), times(changes_view));
        let shift_of = |event| match event {
            Event::Phases(own) => Some(setting.shift_index(capture, own)),
            Event::Lost(Loss::Phases) => Some(None),
            _ => None,
        };
        let shifts = Vec::from_iter(
            entries
                .iter()
                .filter_map(|entry| Some((entry.1, shift_of(entry.2)?))),
        );

        let first_shift = play.has_login.then(|| setting.shifts.len() - 1);
        let mut viewer = Viewer {
            map,
            shift: first_shift,
            ..Viewer::default()
        };
        // How many changes and phase packets have passed, and what the player held before the last.
        let (mut changed, mut shifted, mut before) = (0_usize, 0, None);
        let (mut distances, mut is_due, mut is_first) = (Vec::new(), true, true);
        for (index, &Entry(packet, time, event)) in entries.iter().enumerate() {
            let is_calm = view_changes
                .get(view_changes.partition_point(|&it| it.saturating_add(SETTLE) <= time))
                .is_none_or(|&next| next > time.saturating_add(LEAD));
            let gap = |at: Point| viewer.eye().map(|eye| eye.horizontal_distance(at));
            match (event, viewer.map) {
                (Event::Came(object, at), Some(map))
                    if (object as usize) < capture.objects.len() =>
                {
                    let mut visit = Visit::new(object, map, at, packet, index);
                    (visit.time, visit.came_at) = (time, gap(at).filter(|_| is_calm));
                    distances.extend(gap(at));
                    let late = shifts[shifted..]
                        .iter()
                        .take_while(|it| it.0 <= time.saturating_add(LEAD));
                    let early =
                        before.filter(|&(at, _): &(u32, usize)| time.saturating_sub(at) < LEAD);
                    let all = late.map(|it| it.1).chain(early.map(|it| Some(it.1)));
                    let all = all.chain([viewer.telling_shift(setting)]);
                    let all: BTreeSet<usize> = all.collect::<Option<_>>().unwrap_or_default();
                    visit.shifts = all.into_iter().collect();
                    if let Some(again) = viewer.open.insert(object, track.visits.len()) {
                        track.visits[again].end = index;
                    }
                    track.visits.push(visit);
                    is_due = true;
                }
                (Event::Came(..), None) => track.unplaced += 1,
                (Event::Went(object), _) => {
                    let eye = viewer.eye().filter(|_| is_calm);
                    if let Some(visit) = viewer.open.remove(&object).map(|it| &mut track.visits[it])
                    {
                        (visit.end, visit.went_at) =
                            (index, eye.map(|it| it.horizontal_distance(visit.at)));
                    }
                }
                (Event::Died(object), _) => viewer
                    .open
                    .get(&object)
                    .into_iter()
                    .for_each(|&it| track.visits[it].has_died = true),
                _ => track.follow(setting, &mut viewer, index, event),
            }
            if let Some(shift) = shift_of(event) {
                // What a login starts with is no state that anything was sent under.
                before = viewer
                    .shift
                    .filter(|_| !track.looks.is_empty())
                    .map(|old| (time, old));
                (viewer.shift, shifted) = (shift, shifted + 1);
            }
            if is_change(setting, event) {
                (changed, is_due, is_first) = (changed + 1, true, true);
            }

            let last_change = changed
                .checked_sub(1)
                .map_or(entries[0].1, |last: usize| changes[last]);
            let settled = time.max(last_change.saturating_add(SETTLE));
            let next_entry = entries
                .get(index + 1)
                .map_or(play.end.1.saturating_add(1), |next| next.1);
            let next_change = changes.get(changed).copied();
            let is_settled = settled < next_entry
                && next_change.is_none_or(|next| next >= settled.saturating_add(LEAD));
            let has_walked = track
                .looks
                .last()
                .is_none_or(|last| match (last.at, viewer.eye()) {
                    (Some(from), Some(to)) => from.distance(to) >= PACE,
                    (from, to) => from != to,
                });
            if let (Some(map), Some(shift)) = (viewer.map, viewer.telling_shift(setting))
                && is_settled
                && (is_due || has_walked)
                && !viewer.states[State::Ghost as usize]
            {
                if let Some(last) = track.looks.last_mut() {
                    last.until = last.until.min(settled);
                }
                if is_due {
                    track.shifts.insert(shift);
                    for &visit in viewer.open.values() {
                        let visit = &mut track.visits[visit];
                        if visit.settled.is_empty() && visit.shifts.contains(&shift) {
                            visit.shifts = vec![shift];
                        }
                        visit
                            .settled
                            .extend((!visit.settled.contains(&shift)).then_some(shift));
                    }
                }
                let hash = |sum: u64, spell: &SpellId| {
                    sum.wrapping_mul(1_000_003).wrapping_add(spell.0.into())
                };
                track.looks.push(Look {
                    entry: index + 1,
                    packet,
                    time: settled,
                    until: next_change.unwrap_or(play.end.1),
                    at: viewer.eye(),
                    map,
                    shift,
                    outlook: (shift, viewer.auras.iter().fold(0, hash)),
                    is_first,
                });
                (is_due, is_first) = (false, false);
            }
        }
        // The farthest twentieth may have a range of their own.
        distances.sort_by(f32::total_cmp);
        let far = distances.get(distances.len() * 19 / 20).copied();
        track.range = far.unwrap_or(0.0).max(LEAST_RANGE);
        track
    }

    fn follow(&mut self, setting: &Setting, viewer: &mut Viewer, index: usize, event: Event) {
        match event {
            Event::Enter(map, at) => {
                (viewer.map, viewer.at) = (Some(map), Some(at));
                let open = self
                    .blind_spots
                    .iter_mut()
                    .rev()
                    .take_while(|spot| spot.2 == usize::MAX);
                open.for_each(|spot| spot.2 = index);
            }
            Event::Map(map) => viewer.map = Some(map),
            Event::Move(at) | Event::Teleport(at) => viewer.at = Some(at),
            Event::Carried => viewer.at = None,
            Event::State(state, on) => {
                viewer.states[state as usize] = on;
                self.had_gm_tag |= state == State::Gm;
            }
            Event::Aura(spell, true) if setting.matters(spell) => _ = viewer.auras.insert(spell),
            Event::Aura(spell, false) => _ = viewer.auras.remove(&spell),
            Event::Lost(Loss::Map) => (viewer.map, viewer.at) = (None, None),
            Event::Lost(Loss::Objects) => self.blind_spots.push((viewer.eye(), index, usize::MAX)),
            _ => {}
        }
        if matches!(
            event,
            Event::Enter(..) | Event::Lost(Loss::Map | Loss::Objects)
        ) {
            for (_, visit) in viewer.open.drain() {
                self.visits[visit].end = index;
            }
        }
    }

    /// Whether it came out of nowhere, as a summon or a respawn does.
    pub fn has_popped_up(&self, visit: &Visit) -> bool {
        visit
            .came_at
            .is_some_and(|yards| yards < INNER * self.range)
    }

    /// Whether it died or despawned, and so may be missing in any phase afterwards.
    pub fn has_perished(&self, visit: &Visit) -> bool {
        visit.has_died
            || visit
                .went_at
                .is_some_and(|yards| yards < INNER * self.range)
    }
}
