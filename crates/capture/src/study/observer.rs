//! Sets the simulated player beside the capture at each look.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use phasescope_analysis::{Subject, Text, why};
use phasescope_core::unstable::{Movement, Waypoint};
use phasescope_core::world::Spawn;
use phasescope_core::{Command, Player, Point, Realm, SpawnId, TemplateId, Truth};

use super::evidence::{Absence, Evidence, Mark, Sample};
use super::pairing::{Pairing, STANDING_REACH, path};
use super::replay::Replay;
use super::sight::{holdings, is_packet_stale, mismatches, passes_other_gates, profile_sees};
use super::track::{LEAD, Look, SETTLE, Visit};
use super::{Run, Setting};
use crate::Event;

/// A row is missed only so many yards inside the range, and a wanderer's by as many again.
const MARGIN: f32 = 15.0;
/// The types of game object that travel.
const TRANSPORTS: [u32; 2] = [11, 15];
/// An object with no row may be a row's own within so many yards.
const STRAY: f32 = 60.0;

/// Goes through the looks of one play.
pub(super) struct Observer<'a> {
    setting: &'a Setting,
    index: usize,
    run: &'a Run,
    pairing: &'a Pairing,
    /// The entry from which all that is in view was sent. What came before an excerpt is not in it.
    entered: usize,
    /// How many visits have begun, and those that are not over.
    begun: usize,
    open: Vec<&'a Visit>,
    /// Goes up whenever a verdict could change.
    version: usize,
    state: Option<(Player, (usize, u64))>,
    watched: HashMap<SpawnId, Watched>,
    /// Each mismatch that lasts, with the look at which it began.
    lasting: BTreeMap<(Subject, bool), usize>,
    /// The same for what differs or is undetermined.
    open_since: BTreeMap<(Subject, bool), usize>,
    strays: HashMap<u32, (TemplateId, usize)>,
}

#[derive(Default)]
struct Watched {
    /// The version at which it was last judged, and whether it was in view.
    judged: Option<(usize, bool)>,
    /// The last look at which it was in view or missed.
    last: Option<(usize, bool)>,
    /// Whether it has died, despawned or walked off.
    is_excused: bool,
}

impl<'a> Observer<'a> {
    pub fn new(
        setting: &'a Setting,
        (index, run): (usize, &'a Run),
        pairing: &'a Pairing,
        evidence: &Evidence,
    ) -> Self {
        let strays = evidence.strays.iter().flat_map(|(&template, strays)| {
            let objects = strays
                .iter()
                .enumerate()
                .flat_map(|(at, it)| it.objects.iter().map(move |object| (object, at)));
            objects
                .filter(|(object, _)| object.0 == run.file)
                .map(move |(object, at)| (object.1, (template, at)))
        });
        Self {
            setting,
            index,
            run,
            pairing,
            entered: run
                .entries(setting)
                .iter()
                .position(|it| matches!(it.2, Event::Enter(..)))
                .unwrap_or(usize::MAX),
            begun: 0,
            open: Vec::new(),
            version: 0,
            state: None,
            watched: HashMap::new(),
            lasting: BTreeMap::new(),
            open_since: BTreeMap::new(),
            strays: strays.collect(),
        }
    }

    fn mark(&self, look: usize) -> Mark {
        let own = &self.run.track.looks[look];
        let step = &self.run.steps[self.run.step_before(own.entry - 1)];
        let packet = if own.is_first {
            step.packet
        } else {
            own.packet
        };
        Mark {
            run: self.index,
            entry: own.entry - 1,
            packet,
            look: Some(look),
        }
    }

    fn knows_quests(&self) -> bool {
        self.run
            .start
            .as_ref()
            .is_some_and(|start| start.knows_quests)
    }

    pub fn observe(&mut self, index: usize, replay: &Replay<'_>, evidence: &mut Evidence) {
        let (look, session) = (&self.run.track.looks[index], &replay.session);
        if is_packet_stale(session) {
            let doubt = "A script may have set the player's mask, which no packet tells.";
            return self.doubt(index, doubt.into(), evidence);
        }
        let state = Some((session.player().clone(), look.outlook));
        if self.state != state {
            (self.state, self.version) = (state, self.version + 1);
        }
        let is_placed = look.at.is_some() && session.player().map == look.map;
        if is_placed && self.knows_quests() {
            self.compare_phases(index, replay, evidence);
            self.sample(index, replay, evidence);
        }
        self.follow_visits(look);
        let mut present = self.sight(index, replay, is_placed, evidence);
        let coming = self.run.track.visits[self.begun..]
            .iter()
            .take_while(|it| it.time <= look.time.saturating_add(LEAD));
        for pair in self
            .open
            .iter()
            .copied()
            .chain(coming)
            .filter_map(|it| self.pairing.pairs.get(&it.object))
        {
            present.extend(
                pair.rivals
                    .iter()
                    .filter(|it| evidence.rows.get(it).is_none_or(|it| !it.is_seen()))
                    .chain([&pair.row]),
            );
        }
        if let Some(at) = look.at.filter(|_| is_placed && self.entered < look.entry) {
            self.miss(index, at, replay, &present, evidence);
        }
    }

    fn doubt(&self, look: usize, doubt: Text, evidence: &mut Evidence) {
        if evidence.doubts.iter().all(|known| known.1 != doubt) {
            evidence.doubts.push((self.mark(look), doubt));
        }
    }

    fn compare_phases(&mut self, index: usize, replay: &Replay<'_>, evidence: &mut Evidence) {
        let (looks, session) = (&self.run.track.looks, &replay.session);
        let shift = &self.setting.shifts[looks[index].shift];
        let holdings = holdings(session, shift);
        if holdings.iter().any(|it| it.2 == Truth::Unknown) {
            let mut doubts = why::doubts(session);
            doubts.extend(
                doubts
                    .is_empty()
                    .then(|| "Something that is not simulated decides the player's phases.".into()),
            );
            doubts
                .into_iter()
                .for_each(|doubt| self.doubt(index, doubt, evidence));
        }
        let open = holdings
            .iter()
            .filter(|it| it.2 != it.1.into())
            .map(|it| (it.0, it.1));
        self.open_since = open
            .map(|key| (key, self.open_since.get(&key).copied().unwrap_or(index)))
            .collect();
        let found = mismatches(session, shift);
        self.lasting.retain(|mismatch, _| found.contains(mismatch));
        for &(subject, there) in &found {
            let (first, key) = (
                *self.lasting.entry((subject, there)).or_insert(index),
                (self.run.file, subject, there),
            );
            // A server does not notice a corner of an area that is crossed within a second.
            let has_lasted = looks[first].is_first
                || looks[index].until.saturating_sub(looks[first].time) >= SETTLE;
            if !has_lasted || evidence.mismatches.contains_key(&key) {
                continue;
            }
            let agrees_in = |area| {
                let mut instead = session.fork();
                let is_known = |it: &(Subject, bool)| *it != (subject, there) && found.contains(it);
                instead.run(&Command::Area(area)).is_ok()
                    && mismatches(&instead, shift).iter().all(is_known)
            };
            if replay.other_areas().into_iter().any(agrees_in) {
                evidence
                    .doubtful_mismatches
                    .entry(key)
                    .or_insert(self.mark(index));
                self.lasting.remove(&(subject, there));
            } else {
                evidence.mismatches.insert(key, self.mark(first));
                let since = self
                    .open_since
                    .get(&(subject, there))
                    .filter(|&&since| since < first);
                evidence
                    .earlier_doubts
                    .extend(since.map(|&since| (self.mark(first), self.mark(since))));
            }
        }
    }

    fn sample(&self, index: usize, replay: &Replay<'_>, evidence: &mut Evidence) {
        let (shift, area) = (
            self.run.track.looks[index].shift,
            replay.session.player().area,
        );
        let last = evidence
            .samples
            .last()
            .filter(|last| last.mark.run == self.index);
        let quests = last
            .filter(|last| *last.quests == replay.quests)
            .map(|last| last.quests.clone());
        if quests.is_none() || last.is_some_and(|last| (last.shift, last.area) != (shift, area)) {
            evidence.samples.push(Sample {
                mark: self.mark(index),
                shift,
                area,
                zone: replay.zone(),
                is_area_guessed: replay.is_area_guessed(),
                quests: quests.unwrap_or_else(|| Arc::new(replay.quests.clone())),
                auras: replay.auras.clone(),
            });
        }
    }

    fn follow_visits(&mut self, look: &Look) {
        let (track, realm) = (&self.run.track, &self.setting.realm);
        for visit in track.visits[self.begun..]
            .iter()
            .take_while(|it| it.entry < look.entry)
        {
            self.begun += 1;
            self.open.push(visit);
            if let Some(row) = self
                .pairing
                .row(visit.object)
                .and_then(|row| realm.spawn(row))
            {
                let is_astray = visit.at.horizontal_distance(row.location.point)
                    > STANDING_REACH + roaming(realm, row);
                self.watched.entry(row.id).or_default().is_excused =
                    is_astray || track.has_perished(visit);
            }
        }
        self.open.retain(|visit| visit.end >= look.entry);
    }

    /// Notes what is in view, and gives those rows.
    fn sight(
        &mut self,
        index: usize,
        replay: &Replay<'_>,
        is_placed: bool,
        evidence: &mut Evidence,
    ) -> BTreeSet<SpawnId> {
        let (looks, session) = (&self.run.track.looks, &replay.session);
        let (look, here) = (&looks[index], self.mark(index));
        let since = self.run.steps[self.run.step_before(here.entry)]
            .entries
            .start;
        let judges = is_placed && self.knows_quests();
        let mut rows = BTreeSet::new();
        for visit in &self.open {
            let mark = match visit.entry >= since {
                true => Mark {
                    packet: visit.packet,
                    ..here
                },
                false => here,
            };
            let Some(row) = self
                .pairing
                .row(visit.object)
                .and_then(|row| session.spawn(row))
            else {
                let stray = self
                    .strays
                    .get(&visit.object)
                    .and_then(|(template, at)| evidence.strays.get_mut(template)?.get_mut(*at));
                stray
                    .into_iter()
                    .for_each(|it| _ = it.record.sightings.entry(vec![look.shift]).or_insert(mark));
                continue;
            };
            rows.insert(row.id);
            let watched = self.watched.entry(row.id).or_default();
            let last = watched.last.replace((index, true));
            if watched.judged.replace((self.version, true)) == Some((self.version, true)) {
                continue;
            }
            let record = evidence.rows.entry(row.id).or_default();
            let known = record.sightings.entry(vec![look.shift]).or_insert(mark);
            if known.look.is_none() && known.run == mark.run && known.entry >= since {
                *known = mark;
            }
            record.outlooks.insert(look.outlook);
            if look.is_first && last == index.checked_sub(1).map(|it| (it, false)) && index > 0 {
                let before = record
                    .absences
                    .iter_mut()
                    .find(|it| (it.mark.run, it.outlook) == (mark.run, looks[index - 1].outlook));
                before
                    .into_iter()
                    .for_each(|absence| absence.is_firm = true);
            }
            if judges
                && record.gated.is_none()
                && passes_other_gates(session, &session.profile(row)).is_no()
            {
                record.gated = Some(mark);
            }
        }
        rows
    }

    /// Notes the rows that are well in range and not in view.
    fn miss(
        &mut self,
        index: usize,
        at: Point,
        replay: &Replay<'_>,
        present: &BTreeSet<SpawnId>,
        evidence: &mut Evidence,
    ) {
        let (track, realm, session) = (&self.run.track, &self.setting.realm, &replay.session);
        let (look, mark) = (&track.looks[index], self.mark(index));
        let capture = &self.setting.captures[self.run.file];
        let range = session
            .range()
            .map_or(track.range, |range| range.min(track.range));
        let blind_spots = track
            .blind_spots
            .iter()
            .filter(|spot| (spot.1..spot.2).contains(&mark.entry));
        let blind_spots = Vec::from_iter(blind_spots.map(|spot| spot.0));
        let strays = self
            .open
            .iter()
            .filter(|visit| self.strays.contains_key(&visit.object));
        let strays = Vec::from_iter(
            strays.map(|visit| (capture.objects[visit.object as usize].template, visit.at)),
        );

        for row in realm
            .rows_around(look.map, at, range)
            .map(|row| realm.spawn_at(row))
        {
            let home = row.location.point;
            // Emulators measure on the plane. How the game does is not known.
            let yards = if capture.is_server_log {
                home.horizontal_distance(at)
            } else {
                home.distance(at)
            };
            if yards > range - MARGIN || present.contains(&row.id) {
                continue;
            }
            let reach = realm.own_range(row).map_or(range, |own| own.min(range))
                - MARGIN
                - roaming(realm, row);
            let is_blind = blind_spots
                .iter()
                .any(|spot| spot.is_none_or(|it| it.horizontal_distance(home) < 2.0 * range));
            let may_be_stray = strays
                .iter()
                .any(|it| it.0 == row.template() && it.1.distance(home) < STRAY);
            let watched = self.watched.entry(row.id).or_default();
            if yards > reach || is_blind || may_be_stray || watched.is_excused {
                continue;
            }
            let last = watched.last.replace((index, false));
            if watched.judged.replace((self.version, false)) == Some((self.version, false)) {
                continue;
            }
            let profile = session.profile(row);
            let template = realm.world().templates.get(&row.template());
            if template.is_some_and(|it| TRANSPORTS.contains(&it.object_type))
                || !passes_other_gates(session, &profile).is_yes()
            {
                continue;
            }
            let is_firm = look.is_first && index > 0 && last == Some((index - 1, true));
            let absences = &mut evidence.rows.entry(row.id).or_default().absences;
            match absences
                .iter_mut()
                .find(|it| (it.mark.run, it.outlook) == (mark.run, look.outlook))
            {
                Some(known) => known.is_firm |= is_firm,
                None => {
                    let is_visible_here =
                        profile_sees(realm, &self.setting.shifts[look.shift], &profile).is_yes();
                    absences.push(Absence {
                        outlook: look.outlook,
                        mark,
                        yards,
                        is_firm,
                        is_visible_here,
                    });
                }
            }
        }
    }
}

/// How many yards from its row a creature may be.
fn roaming(realm: &Realm, row: &Spawn) -> f32 {
    let farthest = |points: &[Waypoint]| {
        points
            .iter()
            .map(|it| it.point.horizontal_distance(row.location.point))
            .fold(0.0, f32::max)
    };
    match realm.world().content.movers.get(&row.id) {
        None => 0.0,
        Some(Movement::Wanders) => MARGIN,
        Some(Movement::Patrols) => path(realm, row).map_or(f32::INFINITY, farthest),
        Some(Movement::Follows) => f32::INFINITY,
    }
}
