//! Plays the same players in both worlds, and keeps the stretches at which they see different things.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{AreaId, Login, MapId, PhaseId, Realm, SpawnId, Verdict};
use serde::{Deserialize, Serialize};

use super::moments::{Moment, detours, switches, timeline};
use crate::atlas::{Atlas, Flock, Place};
use crate::{Subject, Text, counted, text, words};

/// How many spawns a sentence names.
const NAMED: usize = 3;

/// A place and a stretch of a quest chain at which the two versions differ.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub map: MapId,
    /// Empty where nothing loaded tells the area.
    pub areas: Vec<AreaId>,
    /// Such as "In Highbank (5140), once Aiming High (28598) is complete".
    pub when: Text,
    /// A player who is there, at the start of that stretch.
    pub login: Login,
    /// That player's phases before the change, and after. Both are empty where they stay the same.
    pub phases: [Vec<PhaseId>; 2],
    /// The terrain swaps, likewise.
    pub swaps: [Vec<MapId>; 2],
    pub appear: Vec<SpawnId>,
    pub vanish: Vec<SpawnId>,
    /// Spawns that were visible or hidden, and for which that can no longer be told.
    pub undetermined: Vec<SpawnId>,
    /// The same in words, with the names of some.
    pub effects: Vec<Text>,
}

/// A step of one place, before it is merged with its neighbours' like.
pub(super) struct Draft {
    place: Place,
    when: Text,
    login: Login,
    change: Change,
}

#[derive(Clone, Default)]
struct Change {
    phases: [Vec<PhaseId>; 2],
    swaps: [Vec<MapId>; 2],
    /// By their new verdict.
    spawns: BTreeMap<Verdict, Vec<SpawnId>>,
}

impl Change {
    /// The phases and terrain swaps that the player loses, and those that they gain.
    fn holdings(&self) -> [Vec<Subject>; 2] {
        let [old, new] = [0, 1].map(|side| {
            let swaps = self.swaps[side].iter().map(|&swap| Subject::Swap(swap));
            BTreeSet::from_iter(
                self.phases[side]
                    .iter()
                    .map(|&phase| phase.into())
                    .chain(swaps),
            )
        });
        [&old - &new, &new - &old].map(Vec::from_iter)
    }
}

/// What the player holds in both worlds is no part of a change.
impl PartialEq for Change {
    fn eq(&self, other: &Self) -> bool {
        self.spawns == other.spawns && self.holdings() == other.holdings()
    }
}

/// The spawns of a place, by the flock that each is in before and after.
type Residents = BTreeMap<[Option<Flock>; 2], Vec<SpawnId>>;

/// Where a difference could show: at spawns, and under rows.
pub(super) fn places(atlas: &Atlas) -> Vec<Place> {
    let (realm, world) = (&atlas.realm, atlas.realm.world());
    let by_phase = realm
        .all_phase_rows()
        .map(|row| world.phase_areas[row].area);
    let areas = by_phase.chain(
        realm
            .all_spell_rows()
            .map(|row| world.spell_areas[row].area),
    );
    let place = |area| {
        Place::of_area(realm, area).unwrap_or(Place {
            map: MapId::default(),
            area: Some(area),
        })
    };
    areas
        .filter(|area| area.0 != 0)
        .map(place)
        .chain(atlas.places())
        .collect()
}

pub(super) fn compare(atlases: [&Atlas; 2], place: Place) -> Vec<Draft> {
    let (after, realm) = (atlases[1], &atlases[1].realm);
    let switches = atlases.map(|atlas| switches(atlas, place));
    let residents = residents(atlases, place);
    let is_same = |[old, new]: &[Option<Flock>; 2]| {
        old.map(|old| atlases[0].profile(old)) == new.map(|new| after.profile(new))
    };
    if switches[0] == switches[1] && residents.keys().all(is_same) {
        return Vec::new();
    }
    let landmark = after.landmark(place).or(atlases[0].landmark(place));
    let draft = |when, mut login: Login, change| {
        (login.map, login.at) = (
            Some(place.map),
            landmark.map(|spawn| spawn.location.point.into()),
        );
        login.area = place.area.filter(|_| landmark.is_none());
        Draft {
            place,
            when,
            login,
            change,
        }
    };

    let timeline = timeline(after, switches.iter().flat_map(BTreeMap::values));
    let played: Vec<(&Moment, Change)> = timeline
        .iter()
        .map(|moment| (moment, change(atlases, place, &residents, &moment.1)))
        .collect();
    let mut stretches = played
        .chunk_by(|a, b| a.1 == b.1)
        .map(|stretch| &stretch[0])
        .peekable();
    let mut drafts = Vec::new();
    while let Some(((start, login), change)) = stretches.next() {
        let event = |(quest, state)| text!(realm; quest, " is ", words::state(state));
        let when = match (
            start.map(event),
            stretches.peek().and_then(|((end, _), _)| end.map(event)),
        ) {
            (None, None) => "at every step".into(),
            (None, Some(end)) => text!(realm; "until ", end),
            (Some(start), None) => text!(realm; "once ", start),
            (Some(start), Some(end)) => text!(realm; "from when ", start, " until ", end),
        };
        drafts.push(draft(when, login.clone(), change.clone()));
    }
    for (facts, login) in detours(after, &switches, &timeline) {
        let when = text!(realm; "when ", Text::list(realm, facts.iter().map(|fact| fact.words(realm)), "and"));
        let change = change(atlases, place, &residents, &login);
        let is_new = drafts.iter().all(|draft| draft.change != change);
        drafts.extend(is_new.then(|| draft(when, login, change)));
    }
    drafts.retain(|draft| draft.change != Change::default());
    drafts
}

fn residents(atlases: [&Atlas; 2], place: Place) -> Residents {
    let mut flocks: BTreeMap<SpawnId, [Option<Flock>; 2]> = BTreeMap::new();
    for (side, atlas) in atlases.into_iter().enumerate() {
        for (flock, rows) in atlas.flocks_in(place) {
            rows.iter().for_each(|&row| {
                flocks.entry(atlas.realm.spawn_at(row).id).or_default()[side] = Some(flock)
            });
        }
    }
    let mut residents = Residents::new();
    flocks
        .into_iter()
        .for_each(|(id, flocks)| residents.entry(flocks).or_default().push(id));
    residents
}

fn change(atlases: [&Atlas; 2], place: Place, residents: &Residents, login: &Login) -> Change {
    let [Some(old), Some(new)] = atlases.map(|atlas| atlas.enter(place, login)) else {
        return Change::default();
    };
    let (sessions, mut change) = ([old, new], Change::default());
    let phases = sessions
        .each_ref()
        .map(|session| Vec::from_iter(BTreeSet::from_iter(session.phasing().shift().ids())));
    let swaps = sessions
        .each_ref()
        .map(|session| session.phasing().visible_maps().to_vec());
    if phases[0] != phases[1] {
        change.phases = phases;
    }
    if swaps[0] != swaps[1] {
        change.swaps = swaps;
    }
    for (flocks, spawns) in residents {
        let [old, new] = [0, 1].map(|side| {
            let (session, atlas) = (&sessions[side], atlases[side]);
            let verdict = |flock| {
                session
                    .phasing()
                    .verdict(&atlas.realm, session.player(), atlas.profile(flock))
            };
            flocks[side].map_or(Verdict::Hidden, verdict)
        });
        if old != new {
            change.spawns.entry(new).or_default().extend(spawns);
        }
    }
    change
}

/// Makes one step of those in a zone that have the same stretch and the same change of phases.
pub(super) fn merge(atlases: [&Atlas; 2], mut drafts: Vec<Draft>) -> Vec<Step> {
    let realm = &atlases[1].realm;
    drafts.sort_by_key(|draft| draft.place.zone(realm));
    let mut steps = Vec::new();
    for zone in drafts.chunk_by(|a, b| a.place.zone(realm) == b.place.zone(realm)) {
        let mut alike: Vec<Vec<&Draft>> = Vec::new();
        for draft in zone {
            let is_like = |other: &Draft| {
                other.when == draft.when && other.change.holdings() == draft.change.holdings()
            };
            match alike.iter_mut().find(|drafts| is_like(drafts[0])) {
                Some(drafts) => drafts.push(draft),
                None => alike.push(vec![draft]),
            }
        }
        alike.sort_by_key(|drafts| {
            (
                drafts[0].login.quests.len(),
                drafts[0].login.quests.values().min().copied(),
            )
        });
        steps.extend(alike.iter().map(|drafts| step(atlases, drafts)));
    }
    steps
}

fn step([before, after]: [&Atlas; 2], drafts: &[&Draft]) -> Step {
    let realm = &after.realm;
    let size = |draft: &&&Draft| draft.change.spawns.values().map(Vec::len).sum::<usize>();
    let Draft {
        place,
        when,
        login,
        change,
    } = drafts.iter().rev().max_by_key(size).unwrap_or(&drafts[0]);
    let areas: Vec<AreaId> = drafts.iter().filter_map(|draft| draft.place.area).collect();
    let place_words = match areas.len() {
        0 => place.words(realm),
        1..=NAMED => text!(realm; "in ", Text::list(realm, &areas, "and")),
        count => text!(realm; "in ", count, " areas of ", place.zone(realm).area),
    };
    let [appear, vanish, undetermined] = [Verdict::Visible, Verdict::Hidden, Verdict::Undetermined]
        .map(|verdict| {
            let mut spawns: Vec<SpawnId> = drafts
                .iter()
                .filter_map(|draft| draft.change.spawns.get(&verdict))
                .flatten()
                .copied()
                .collect();
            spawns.sort_unstable();
            spawns
        });
    let [lost, gained] = change.holdings().map(|held| Text::list(realm, held, "and"));
    let effects = [
        (!gained.is_empty()).then(|| text!(realm; "The player now has ", gained, ".")),
        (!lost.is_empty()).then(|| text!(realm; "The player no longer has ", lost, ".")),
        crowd(realm, &appear, "appear"),
        crowd(&before.realm, &vanish, "vanish"),
        crowd(realm, &undetermined, "become undetermined"),
    ];
    Step {
        map: place.map,
        areas,
        when: text!(realm; place_words, ", ", when).capitalised(),
        login: login.clone(),
        phases: change.phases.clone(),
        swaps: change.swaps.clone(),
        appear,
        vanish,
        undetermined,
        effects: effects.into_iter().flatten().collect(),
    }
}

/// `12 spawns appear: a, b, c and 9 more.` Those with quests are named first.
fn crowd(realm: &Realm, spawns: &[SpawnId], verb: &str) -> Option<Text> {
    let has_quests = |id: &&SpawnId| {
        realm.spawn(**id).is_some_and(|spawn| {
            realm
                .given_by(spawn.template())
                .chain(realm.ended_by(spawn.template()))
                .next()
                .is_some()
        })
    };
    let (leading, others): (Vec<&SpawnId>, Vec<&SpawnId>) = spawns.iter().partition(has_quests);
    let names = leading
        .into_iter()
        .chain(others)
        .take(NAMED)
        .map(|id| text!(realm; id));
    let rest = (spawns.len() > NAMED)
        .then(|| Text::from(format!("{} more", crate::grouped(spawns.len() - NAMED))));
    let verb = match (spawns.len(), verb) {
        (0, _) => return None,
        (1, "appear") => "appears",
        (1, "vanish") => "vanishes",
        (1, _) => "becomes undetermined",
        _ => verb,
    };
    Some(
        text!(realm; counted(spawns.len(), "spawn"), " ", verb, ": ", Text::list(realm, names.chain(rest), "and"), "."),
    )
}
