//! `duplicate-spawn`: one thing entered twice on one spot.

use std::f32::consts::{PI, TAU};

use phasescope_core::world::{Origin, Spawn, Template};
use phasescope_core::{Realm, SpawnKind, TemplateId};

use super::crowds::{crowds, spawned_templates};
use super::{Code, Edit, Finding, Ids, Task, batches, cite};
use crate::reachability::{Reachability, login_beside};
use crate::{Text, text};

/// Within this many yards two copies are on one spot if they face the same way, and within the second either way.
const CLOSE: f32 = 0.5;
const EXACT: f32 = 0.1;
/// In height. Crates are stacked further apart.
const LEVEL: f32 = 0.25;
/// In radians.
const SAME_FACING: f32 = 0.1;
// Types of game object.
const CHEST: u32 = 3;
const DECORATION: u32 = 5;
/// How many pools may lie in one another, which ends a cycle of them.
const MAX_NESTING: usize = 8;
/// A heap of more is no slip.
const MAX_HEAP: usize = 16;

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    batches(spawned_templates(&reach.realm), 128, check)
}

fn check(reach: &Reachability, id: TemplateId) -> Vec<Finding> {
    let (realm, world) = (&reach.realm, reach.realm.world());
    // Scripts count their markers, and not every marker has the flag.
    let is_marker =
        |row: &&Template| row.is_trigger() || row.name.split(' ').any(|word| word == "Trigger");
    let Some(template) = world.templates.get(&id).filter(|row| !is_marker(row)) else {
        return Vec::new();
    };
    let object_type = (id.kind == SpawnKind::GameObject).then_some(template.object_type);
    // Those that move part at once, and those that wait to be spawned take turns.
    let stands = |spawn: &&Spawn| {
        !world.content.movers.contains_key(&spawn.id)
            && spawn.respawn_seconds >= 0
            && !world.extras.provisos.contains_key(&spawn.id)
            && !reach.profile(reach.cohort(spawn)).manual
    };
    let mut findings = Vec::new();
    for heap in crowds(realm.spawns_of(id).filter(stands).collect(), CLOSE) {
        // Creatures start in heaps to be led off, and loot lies in heaps to serve a group.
        let largest = if matches!(object_type, None | Some(CHEST)) {
            2
        } else {
            MAX_HEAP
        };
        if heap.len() > largest {
            continue;
        }
        for (at, copy) in heap.iter().enumerate() {
            let is_original = |other: &&&Spawn| {
                is_on_one_spot(other, copy, object_type == Some(DECORATION))
                    && are_there_together(reach, other, copy)
            };
            findings.extend(
                heap[..at]
                    .iter()
                    .find(is_original)
                    .map(|original| report(reach, original, copy)),
            );
        }
    }
    findings
}

/// Decorations, such as a swarm of bats, are made of copies that face different ways.
fn is_on_one_spot(one: &Spawn, other: &Spawn, is_decoration: bool) -> bool {
    let (here, there) = (one.location, other.location);
    let turn = ((here.orientation - there.orientation + PI).rem_euclid(TAU) - PI).abs();
    let gap = here.point.distance(there.point);
    (here.point.z - there.point.z).abs() <= LEVEL
        && (turn <= SAME_FACING && gap <= CLOSE || gap <= EXACT && !is_decoration)
}

fn are_there_together(reach: &Reachability, one: &Spawn, other: &Spawn) -> bool {
    let (realm, world) = (&reach.realm, reach.realm.world());
    let [a, b] = [one, other].map(|spawn| reach.profile(reach.cohort(spawn)));
    let is_unconditional = |own: &[(_, bool)], others: &[(_, bool)]| {
        own.is_empty() && others.iter().all(|link| !link.1)
    };
    let script = |spawn: &Spawn| {
        (
            Vec::from_iter(realm.spawn_script(spawn)),
            world.spawn_script_names.get(&spawn.id),
        )
    };
    let shares_phase =
        |(a, b): (&phasescope_core::PhaseShift, _)| a.sight(b, realm.sight_rule()).sees();
    a.absence.or(b.absence).is_none()
        && a.shift.as_ref().zip(b.shift.as_ref()).is_some_and(shares_phase)
        && a.difficulties.unwrap_or(1) & b.difficulties.unwrap_or(1) != 0
        && (a.events == b.events || is_unconditional(&a.events, &b.events) || is_unconditional(&b.events, &a.events))
        && (&a.invisibility, a.conditions, a.ghost_only) == (&b.invisibility, b.conditions, b.ghost_only)
        && script(one) == script(other)
        && !take_turns(realm, one, other)
        // The game itself has both.
        && ![one, other].iter().all(|spawn| world.content.verified.contains(&spawn.id))
}

/// Whether the nearest pool that holds both spawns one member at a time.
fn take_turns(realm: &Realm, one: &Spawn, other: &Spawn) -> bool {
    let world = realm.world();
    let pools = |spawn: &Spawn| {
        let members = std::iter::successors(world.pool_members.get(&spawn.id), |member| {
            world.pools.get(&member.pool)?.mother.as_ref()
        });
        members
            .take(MAX_NESTING)
            .map(|member| member.pool)
            .collect::<Vec<_>>()
    };
    let others = pools(other);
    let shared = pools(one).into_iter().find(|pool| others.contains(pool));
    shared.is_some_and(|pool| world.pools.get(&pool).is_none_or(|row| row.limit == 1))
}

fn report(reach: &Reachability, original: &Spawn, copy: &Spawn) -> Finding {
    let (realm, world) = (&reach.realm, reach.realm.world());
    // The one to keep is the captured one, or else the one that is always there.
    let worth = |spawn: &Spawn| {
        (
            world.content.verified.contains(&spawn.id),
            realm.event_links(spawn).next().is_none(),
        )
    };
    let (kept, spare) = if worth(copy) > worth(original) {
        (copy, original)
    } else {
        (original, copy)
    };
    let links = world
        .event_links
        .get(&spare.id)
        .into_iter()
        .flatten()
        .map(|link| link.origin);
    let own_rows = [
        world.spawn_addons.get(&spare.id).map(|row| row.origin),
        world.pool_members.get(&spare.id).map(|row| row.origin),
        world.spawn_groups.get(&spare.id).map(|row| row.origin),
    ];
    let rows: Vec<Origin> = [spare.origin]
        .into_iter()
        .chain(own_rows.into_iter().flatten())
        .chain(links)
        .collect();
    let zone = reach.region(copy).zone(realm).words(realm);
    let mut login = login_beside(spare, &[]);
    login.events.extend(
        realm
            .event_links(spare)
            .filter(|link| !link.removes)
            .map(|link| link.event),
    );
    Finding::new(
        Code::DuplicateSpawn,
        Ids::of(copy.id),
        text!(realm; spare.id, " is a second copy of ", kept.id, ", on the same spot ", zone, "."),
    )
    .unless(realm, Text::from("A script may need both."))
    .because(text!(realm; "Spawns ", zone, " are entered twice on one spot"))
    .showing([
        cite(realm, "The copy", [spare.origin]),
        cite(realm, "The other", [kept.origin]),
    ])
    .fixed_by(rows.into_iter().map(Edit::Delete))
    .about([original, copy])
    .set_up(login, spare.id)
}
