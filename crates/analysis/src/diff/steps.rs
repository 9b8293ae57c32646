//! Plays the same players in both worlds, and keeps the stretches at which they see different things.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{AreaId, Login, MapId, PhaseId, Realm, SpawnId, Verdict};
use serde::{Deserialize, Serialize};

use super::checkpoints::{Checkpoint, switches, timeline, witnesses};
use crate::reachability::{LocalCohort, Reachability, Region};
use crate::{Subject, Text, counted, text, words};

/// How many spawns a sentence names.
const NAMED: usize = 3;

/// A place and a stretch of a quest chain at which the two versions differ.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffStep {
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

/// A difference in one region, before it is merged with equal ones of the same zone.
pub(super) struct RegionDiff {
    region: Region,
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

/// The spawns of a region, by the cohort that each is in before and after.
type CohortPairs = BTreeMap<[Option<LocalCohort>; 2], Vec<SpawnId>>;

/// Where a difference could show: at spawns, and under rows.
pub(super) fn regions(reach: &Reachability) -> Vec<Region> {
    let (realm, world) = (&reach.realm, reach.realm.world());
    let by_phase = realm
        .all_phase_rows()
        .map(|row| world.phase_areas[row].area);
    let areas = by_phase.chain(
        realm
            .all_spell_rows()
            .map(|row| world.spell_areas[row].area),
    );
    let region = |area| {
        Region::of_area(realm, area).unwrap_or(Region {
            map: MapId::default(),
            area: Some(area),
        })
    };
    areas
        .filter(|area| area.0 != 0)
        .map(region)
        .chain(reach.regions())
        .collect()
}

pub(super) fn compare(versions: [&Reachability; 2], region: Region) -> Vec<RegionDiff> {
    let (after, realm) = (versions[1], &versions[1].realm);
    let switches = versions.map(|reach| switches(reach, region));
    let pairs = pairs(versions, region);
    let is_same = |[old, new]: &[Option<LocalCohort>; 2]| {
        old.map(|old| versions[0].profile(old)) == new.map(|new| after.profile(new))
    };
    if switches[0] == switches[1] && pairs.keys().all(is_same) {
        return Vec::new();
    }
    let landmark = after.landmark(region).or(versions[0].landmark(region));
    let diff = |when, mut login: Login, change| {
        (login.map, login.at) = (
            Some(region.map),
            landmark.map(|spawn| spawn.location.point.into()),
        );
        if landmark.is_none() {
            login.area = region.area;
        }
        RegionDiff {
            region,
            when,
            login,
            change,
        }
    };

    let timeline = timeline(after, switches.iter().flat_map(BTreeMap::values));
    let played: Vec<(&Checkpoint, Change)> = timeline
        .iter()
        .map(|checkpoint| (checkpoint, change(versions, region, &pairs, &checkpoint.1)))
        .collect();
    let mut stretches = played
        .chunk_by(|a, b| a.1 == b.1)
        .map(|stretch| &stretch[0])
        .peekable();
    let mut diffs = Vec::new();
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
        diffs.push(diff(when, login.clone(), change.clone()));
    }
    for (facts, login) in witnesses(after, &switches, &timeline) {
        let when = text!(realm; "when ", Text::list(realm, facts.iter().map(|fact| fact.words(realm)), "and"));
        let change = change(versions, region, &pairs, &login);
        if diffs.iter().all(|diff| diff.change != change) {
            diffs.push(diff(when, login, change));
        }
    }
    diffs.retain(|diff| diff.change != Change::default());
    diffs
}

fn pairs(versions: [&Reachability; 2], region: Region) -> CohortPairs {
    let mut cohorts: BTreeMap<SpawnId, [Option<LocalCohort>; 2]> = BTreeMap::new();
    for (side, reach) in versions.into_iter().enumerate() {
        for (cohort, rows) in reach.cohorts_in(region) {
            rows.iter().for_each(|&row| {
                cohorts.entry(reach.realm.spawn_at(row).id).or_default()[side] = Some(cohort)
            });
        }
    }
    let mut pairs = CohortPairs::new();
    cohorts
        .into_iter()
        .for_each(|(id, cohorts)| pairs.entry(cohorts).or_default().push(id));
    pairs
}

fn change(
    versions: [&Reachability; 2],
    region: Region,
    pairs: &CohortPairs,
    login: &Login,
) -> Change {
    let [Some(old), Some(new)] = versions.map(|reach| reach.enter(region, login)) else {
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
    for (cohorts, spawns) in pairs {
        let [old, new] = [0, 1].map(|side| {
            let (session, reach) = (&sessions[side], versions[side]);
            let verdict = |cohort| {
                session
                    .phasing()
                    .verdict(&reach.realm, session.player(), reach.profile(cohort))
            };
            cohorts[side].map_or(Verdict::Hidden, verdict)
        });
        if old != new {
            change.spawns.entry(new).or_default().extend(spawns);
        }
    }
    change
}

/// Makes one step of those in a zone that have the same stretch and the same change of phases.
pub(super) fn merge(versions: [&Reachability; 2], mut diffs: Vec<RegionDiff>) -> Vec<DiffStep> {
    let realm = &versions[1].realm;
    diffs.sort_by_key(|diff| diff.region.zone(realm));
    let mut steps = Vec::new();
    for zone in diffs.chunk_by(|a, b| a.region.zone(realm) == b.region.zone(realm)) {
        let mut alike: Vec<Vec<&RegionDiff>> = Vec::new();
        for diff in zone {
            let is_like = |other: &RegionDiff| {
                other.when == diff.when && other.change.holdings() == diff.change.holdings()
            };
            match alike.iter_mut().find(|diffs| is_like(diffs[0])) {
                Some(diffs) => diffs.push(diff),
                None => alike.push(vec![diff]),
            }
        }
        alike.sort_by_key(|diffs| {
            (
                diffs[0].login.quests.len(),
                diffs[0].login.quests.values().min().copied(),
            )
        });
        steps.extend(alike.iter().map(|diffs| step(versions, diffs)));
    }
    steps
}

fn step([before, after]: [&Reachability; 2], diffs: &[&RegionDiff]) -> DiffStep {
    let realm = &after.realm;
    let size = |diff: &&&RegionDiff| diff.change.spawns.values().map(Vec::len).sum::<usize>();
    let RegionDiff {
        region,
        when,
        login,
        change,
    } = diffs.iter().rev().max_by_key(size).unwrap_or(&diffs[0]);
    let areas: Vec<AreaId> = diffs.iter().filter_map(|diff| diff.region.area).collect();
    let place_words = match areas.len() {
        0 => region.words(realm),
        1..=NAMED => text!(realm; "in ", Text::list(realm, &areas, "and")),
        count => text!(realm; "in ", count, " areas of ", region.zone(realm).area),
    };
    let [appear, vanish, undetermined] = [Verdict::Visible, Verdict::Hidden, Verdict::Undetermined]
        .map(|verdict| {
            let mut spawns: Vec<SpawnId> = diffs
                .iter()
                .filter_map(|diff| diff.change.spawns.get(&verdict))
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
        spawn_sentence(realm, &appear, "appear"),
        spawn_sentence(&before.realm, &vanish, "vanish"),
        spawn_sentence(realm, &undetermined, "become undetermined"),
    ];
    DiffStep {
        map: region.map,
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
fn spawn_sentence(realm: &Realm, spawns: &[SpawnId], verb: &str) -> Option<Text> {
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
