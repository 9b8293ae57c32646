//! `odd-one-out` among spawns: phases or a spawn mask that differ from those of the spawns around.

use std::collections::BTreeMap;

use phasescope_core::world::Spawn;
use phasescope_core::{MapId, PhaseShift, SpawnKind, TemplateId};

use super::crowds::{crowds, spawned_templates};
use super::{Code, Edit, Finding, Ids, Task, batches, cite, spawn_nodes};
use crate::logic::{Formula, Solved};
use crate::reachability::{Means, Reachability, login_beside};
use crate::{Text, counted, text, words};

/// Spawns of one entry within this many yards of one another are a pack.
const PACK: f32 = 80.0;
/// Within this, another spawn is the same thing in another phase or on another difficulty.
const SAME_SPOT: f32 = 5.0;
/// It takes so many to set a rule.
const FEWEST: usize = 3;
/// The type of game object that shows a dungeon's difficulty at its door.
const DIFFICULTY_SIGN: u32 = 31;

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    let mut tasks = batches(spawned_templates(&reach.realm), 512, odd_phases);
    tasks.extend(batches(reach.realm.populated_maps(), 4, odd_masks));
    tasks
}

fn odd_phases(reach: &Reachability, template: TemplateId) -> Vec<Finding> {
    let spawns: Vec<&Spawn> = reach.realm.spawns_of(template).collect();
    let columns = |spawn: &Spawn| (spawn.phase_mask, spawn.phase, spawn.group, spawn.use_flags);
    if spawns
        .iter()
        .all(|spawn| columns(spawn) == columns(spawns[0]))
    {
        return Vec::new();
    }
    let mut by_events: BTreeMap<_, Vec<&Spawn>> = BTreeMap::new();
    for spawn in spawns {
        by_events
            .entry(&reach.profile(reach.cohort(spawn)).events)
            .or_default()
            .push(spawn);
    }
    let packs = by_events
        .into_values()
        .flat_map(|spawns| crowds(spawns, PACK));
    packs.flat_map(|pack| odd_in_pack(reach, &pack)).collect()
}

fn odd_in_pack(reach: &Reachability, pack: &[&Spawn]) -> Vec<Finding> {
    let mut groups: BTreeMap<&PhaseShift, Vec<&Spawn>> = BTreeMap::new();
    for &spawn in pack {
        if let Some(shift) = &reach.profile(reach.cohort(spawn)).shift {
            groups.entry(shift).or_default().push(spawn);
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, spawns)| spawns.len());
    let Some((_, most)) = groups.pop().filter(|(_, most)| most.len() >= FEWEST) else {
        return Vec::new();
    };
    let has_twin = |odd: &&Spawn| {
        most.iter()
            .any(|other| other.location.point.distance(odd.location.point) <= SAME_SPOT)
    };
    groups.retain(|(shift, odd)| {
        // Many can be left at the column's default. A group, or a value typed in for several, was meant.
        let is_default = shift
            .ids()
            .all(|phase| phase == reach.realm.default_phase());
        let is_outnumbered = match is_default {
            true => most.len() >= 2 * odd.len(),
            false => {
                odd.len() == 1
                    && odd[0].group == most[0].group
                    && most.len() > FEWEST
                    && most.len() + 1 == pack.len()
            }
        };
        is_outnumbered && !odd.iter().any(has_twin)
    });
    let odd = groups.into_iter().flat_map(|(_, odd)| odd);
    odd.filter_map(|odd| out_of_phase(reach, odd, &most))
        .collect()
}

/// It matters only if a player there sees the others and not this one.
fn out_of_phase(reach: &Reachability, odd: &Spawn, fellows: &[&Spawn]) -> Option<Finding> {
    let (realm, model, region) = (&reach.realm, fellows[0], reach.region(odd));
    let sight = |spawn| reach.phase_sight(region, reach.cohort(spawn), Means::Routine);
    let Solved::Yes(facts) = reach
        .quests
        .solve(Formula::All(vec![sight(model), !sight(odd)]))
    else {
        return None;
    };
    let phases = |spawn| {
        Text::phases(
            realm,
            reach
                .profile(reach.cohort(spawn))
                .shift
                .iter()
                .flat_map(PhaseShift::ids),
        )
    };
    let message = text!(realm; odd.id, " is in ", phases(odd), ", while ", counted(fellows.len(), "other"), " of its entry around it are in ", phases(model), ".");
    let columns = match realm.behaviour().uses_masks() {
        true => vec![("phaseMask", odd.phase_mask, model.phase_mask)],
        false => vec![
            ("PhaseId", odd.phase.0, model.phase.0),
            ("PhaseGroup", odd.group.0, model.group.0),
            ("phaseUseFlags", odd.use_flags, model.use_flags),
        ],
    };
    let columns = columns
        .into_iter()
        .filter(|(_, own, usual)| own != usual)
        .map(|(name, _, usual)| (name, usual.into()));
    let rows: Vec<u32> = fellows.iter().map(|spawn| reach.row_of(spawn)).collect();
    let finding = Finding::new(Code::OddOneOut, Ids::of(odd.id), message)
        .unless(realm, Text::from("It may belong to another part of the story."))
        .because(text!(realm; "Spawns ", region.zone(realm).words(realm), " are in other phases than their fellows"))
        .showing([cite(realm, "Its row", [odd.origin]), spawn_nodes(realm, "Its fellows", &rows)])
        .fixed_by([Edit::Update(odd.origin, columns.collect())]);
    Some(
        finding
            .about([odd])
            .set_up(login_beside(odd, &facts), odd.id),
    )
}

/// Only a mask that is left at its default is suspect. A higher difficulty often has more, on purpose.
fn odd_masks(reach: &Reachability, map: MapId) -> Vec<Finding> {
    let (realm, usual) = (&reach.realm, reach.usual_difficulties(map));
    if usual & 1 == 0 || usual == 1 {
        return Vec::new();
    }
    let spawns = || realm.rows_on(map).iter().map(|&row| realm.spawn_at(row));
    let having = |mask| {
        spawns().filter(move |spawn| spawn.spawn_mask.is_some_and(|own| own & usual == mask))
    };
    let fellows = having(usual).count();
    if fellows < FEWEST {
        return Vec::new();
    }
    let higher: Vec<&Spawn> = spawns()
        .filter(|spawn| spawn.spawn_mask.is_some_and(|own| own & 1 == 0))
        .collect();
    let template = |spawn: &Spawn| realm.world().templates.get(&spawn.template());
    let name = |spawn: &Spawn| template(spawn).map(|row| &row.name);
    let is_meant = |odd: &&Spawn| {
        let is_counterpart = |other: &&Spawn| {
            other.id.kind == odd.id.kind
                && (name(other) == name(odd)
                    || other.location.point.distance(odd.location.point) <= SAME_SPOT)
        };
        let is_sign = odd.id.kind == SpawnKind::GameObject
            && template(odd).is_some_and(|row| row.object_type == DIFFICULTY_SIGN);
        is_sign || higher.iter().any(is_counterpart)
    };
    let report = |odd: &Spawn| {
        let lacking = usual & !1;
        let message = text!(realm; odd.id, " has spawnMask 1, and so is missing on difficulty ", words::difficulties(realm, lacking), " of ", map, ", where ", counted(fellows, "other spawn"), " have ", usual, ".");
        let mut login = login_beside(odd, &[]);
        login.difficulty = Some(lacking.trailing_zeros());
        Finding::new(Code::OddOneOut, Ids::of(odd.id).and(map), message)
            .unless(
                realm,
                Text::from("It may be meant for the normal difficulty alone."),
            )
            .because(text!(realm; "Spawns on ", map, " are only on its normal difficulty"))
            .showing([cite(realm, "Its row", [odd.origin])])
            .fixed_by([Edit::Update(odd.origin, vec![("spawnMask", usual.into())])])
            .about([odd])
            .set_up(login, odd.id)
    };
    having(1).filter(|odd| !is_meant(odd)).map(report).collect()
}
