//! Puts what the places have shown into words.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{AreaId, Login, MapId, PhaseId, Realm, SpawnId, Verdict};
use serde::{Deserialize, Serialize};

use super::checkpoints::MAX_QUESTS;
use super::steps::{Found, RegionDiff};
use super::{Note, Versions};
use crate::reachability::Region;
use crate::{Node, Text, counted, grouped, text};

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
    /// A member of a pool is among them if it shows whenever it is picked.
    pub appear: Vec<SpawnId>,
    pub vanish: Vec<SpawnId>,
    /// Spawns that may appear or vanish.
    pub undetermined: Vec<SpawnId>,
    /// The same in words.
    pub effects: Vec<Note>,
}

/// Makes one step of those in a zone that have the same stretch and the same change of phases.
pub(super) fn merge(versions: Versions, mut diffs: Vec<RegionDiff>) -> Vec<DiffStep> {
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
            let login = &diffs[0].login;
            (
                login.events.len(),
                login.quests.len(),
                login.quests.values().min().copied(),
            )
        });
        steps.extend(alike.iter().map(|diffs| step(versions, diffs)));
    }
    steps
}

fn step(versions: Versions, diffs: &[&RegionDiff]) -> DiffStep {
    let realm = &versions[1].realm;
    let size = |diff: &&&RegionDiff| diff.change.spawns.values().map(Vec::len).sum::<usize>();
    let RegionDiff {
        region,
        when,
        login,
        change,
    } = diffs.iter().rev().max_by_key(size).unwrap_or(&diffs[0]);
    let areas: Vec<AreaId> = diffs.iter().filter_map(|diff| diff.region.area).collect();
    // With nothing on the terrain to go by, the area may be only the one above or below.
    let link = if login.area.is_some() && change.holdings().iter().all(Vec::is_empty) {
        "in or by "
    } else {
        "in "
    };
    let place_words = match areas.len() {
        0 => region.words(realm),
        1..=NAMED => text!(realm; link, Text::list(realm, &areas, "and")),
        count => text!(realm; "in ", count, " areas of ", region.zone(realm).area),
    };
    let [appear, vanish, undetermined] = [Verdict::Visible, Verdict::Hidden, Verdict::Undetermined]
        .map(|verdict| {
            let found = diffs
                .iter()
                .filter_map(|diff| diff.change.spawns.get(&verdict));
            let mut spawns: Vec<SpawnId> = found.flatten().copied().collect();
            spawns.sort_unstable();
            spawns.dedup();
            spawns
        });
    let [lost, gained] = change.holdings().map(|held| Text::list(realm, held, "and"));
    let pooled = appear
        .iter()
        .filter(|id| {
            realm
                .spawn(**id)
                .is_some_and(|spawn| realm.profile(spawn).pooled)
        })
        .count();
    let effects = [
        (!gained.is_empty())
            .then(|| Note::new(text!(realm; "The player now has ", gained, "."), [])),
        (!lost.is_empty())
            .then(|| Note::new(text!(realm; "The player no longer has ", lost, "."), [])),
        spawn_note(versions, &appear, ["appears", "appear"]),
        (pooled > 0).then(|| {
            Note::new(
                format!(
                    "Of those, {} only when picked by a pool.",
                    match pooled {
                        1 => "1 is there".to_owned(),
                        _ => format!("{} are there", grouped(pooled)),
                    }
                ),
                [],
            )
        }),
        spawn_note(versions, &vanish, ["vanishes", "vanish"]),
        spawn_note(versions, &undetermined, ["may appear or vanish"; 2]),
        (areas.len() > NAMED).then(|| {
            Note::new(
                text!(realm; "The areas are ", Text::list(realm, &areas, "and"), "."),
                areas.iter().map(|area| Node::fact(text!(realm; area))),
            )
        }),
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

/// `12 spawns appear: a, b, c and 9 more.` Those with quests are named first. `verbs` are for one and for several.
pub(super) fn spawn_note(versions: Versions, spawns: &[SpawnId], verbs: [&str; 2]) -> Option<Note> {
    let realm = &versions[1].realm;
    let verb = verbs[spawns.len().checked_sub(1)?.min(1)];
    let (names, details) = named(versions, spawns);
    Some(Note::new(
        text!(realm; counted(spawns.len(), "spawn"), " ", verb, ": ", names, "."),
        details,
    ))
}

/// The first few of some spawns, and a node for each if that is not all.
pub(super) fn named(versions: Versions, spawns: &[SpawnId]) -> (Text, Vec<Node>) {
    let home = |id: SpawnId| -> &Realm {
        &versions[usize::from(versions[1].realm.spawn(id).is_some())].realm
    };
    let has_quests = |id: &SpawnId| {
        let realm = home(*id);
        realm.spawn(*id).is_some_and(|spawn| {
            realm
                .given_by(spawn.template())
                .chain(realm.ended_by(spawn.template()))
                .next()
                .is_some()
        })
    };
    let (leading, others): (Vec<SpawnId>, Vec<SpawnId>) =
        spawns.iter().copied().partition(has_quests);
    let names: Vec<Text> = leading
        .into_iter()
        .chain(others)
        .map(|id| text!(home(id); id))
        .collect();
    let rest =
        (names.len() > NAMED).then(|| Text::from(format!("{} more", grouped(names.len() - NAMED))));
    let list = Text::list(
        &versions[1].realm,
        names.iter().take(NAMED).chain(&rest),
        "and",
    );
    (
        list,
        rest.map_or_else(Vec::new, |_| names.into_iter().map(Node::fact).collect()),
    )
}

/// What the places have left open.
pub(super) fn untold(versions: Versions, found: &Found) -> Vec<Note> {
    let realm = &versions[1].realm;
    let mut notes = Vec::new();
    if !found.unexplained.is_empty() {
        let (names, details) = named(versions, &found.unexplained);
        notes.push(Note::new(text!(realm; "The rows of ", names, " change, and no player who was tried sees a difference. One may who has an aura from a script or an item, or who is on another difficulty."), details));
    }
    if !found.assumed.is_empty() {
        let (names, details) = named(versions, &Vec::from_iter(found.assumed.iter().copied()));
        notes.push(Note::new(text!(realm; "The area of ", names, " is not known for sure, off the terrain. Each is listed under the terrain's area, or under the room whose rows are there to show it. Add the server's vmaps folder or the client's files."), details));
    }
    let mut zones: BTreeMap<Region, (Vec<AreaId>, usize)> = BTreeMap::new();
    for (region, &count) in &found.unplaced {
        let (areas, most) = zones.entry(region.zone(realm)).or_default();
        areas.extend(region.area);
        *most = count.max(*most);
    }
    for (zone, (areas, count)) in zones {
        let spawns = counted(count, "spawn");
        let text = match zone.area {
            Some(_) => {
                text!(realm; "Others of up to ", spawns, " off the terrain could be in a building or a cave of ", Text::list(realm, areas, "or"), ". Add the server's vmaps folder or the client's files.")
            }
            None => {
                text!(realm; "No terrain is loaded under ", spawns, " on ", zone.map, ", which could stand where the rows have changed. Add the server's maps folder or the client's files.")
            }
        };
        notes.push(Note::new(text, []));
    }
    let is_doubted = |diff: &RegionDiff| diff.change.spawns.contains_key(&Verdict::Undetermined);
    if found.diffs.iter().any(is_doubted) {
        notes.push(Note::new("Where spawns may appear or vanish, their area is not known, or chance or a script decides. `why` tells which, for that step's player.", []));
    }
    let places = |regions: &BTreeSet<Region>, before: &str, after: &str| {
        let names = || regions.iter().map(|region| region.words(realm));
        (!regions.is_empty()).then(|| {
            Note::new(
                text!(realm; before, Text::list(realm, names(), "and"), after),
                names().map(Node::fact).filter(|_| regions.len() > NAMED),
            )
        })
    };
    notes.extend(places(&found.undecided, "Changed rows ", " read items, live state or spells that are not loaded, so other players than those tried may see a difference."));
    notes.extend(places(
        &found.unfinished,
        "The rows ",
        &format!(" read more than was tried: diff plays up to {MAX_QUESTS} quests in one area."),
    ));
    notes
}
