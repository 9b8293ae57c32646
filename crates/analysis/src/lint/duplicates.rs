//! `duplicate-visible`.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::world::Spawn;
use phasescope_core::{Login, SpawnKind, TemplateId, Verdict};

use super::names::is_proper_name;
use super::{Code, Finding, Ids, Task, batches, cite};
use crate::logic::{Formula, Solved};
use crate::reachability::{Means, Reachability, login_beside};
use crate::{Text, counted, text};

/// Copies further apart than this are not seen together.
const NEAR: f32 = 40.0;
/// The same for two copies of one entry that has a proper name.
const IN_SIGHT: f32 = 100.0;
/// A name that offers no quest or service and has more spawns than this is a generic one, such as "Guard".
const MAX_PLAIN_COPIES: usize = 3;
const QUEST_GIVER: u32 = 2;

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    let mut names: BTreeMap<&str, Vec<TemplateId>> = BTreeMap::new();
    for (&id, template) in &reach.realm.world().templates {
        let name = template.name.trim();
        if id.kind == SpawnKind::Creature && !name.is_empty() && !template.is_trigger() {
            names.entry(name).or_default().push(id);
        }
    }
    batches(names.into_values(), 256, check)
}

fn check(reach: &Reachability, entries: Vec<TemplateId>) -> Vec<Finding> {
    let realm = &reach.realm;
    let spawns = entries.iter().flat_map(|&entry| realm.spawns_of(entry));
    let mut spawns: Vec<&Spawn> = spawns.collect();
    let is_named_pair = match spawns[..] {
        [one, other] => one.entry == other.entry && is_named(reach, one),
        _ => false,
    };
    if spawns.len() < 2 || !is_named_pair && !is_character(reach, &entries, &spawns) {
        return Vec::new();
    }
    spawns.sort_by_key(|spawn| spawn.id);
    let is_near = |one: &Spawn, other: &Spawn| {
        one.location.map == other.location.map
            && one.location.point.distance(other.location.point)
                <= if is_named_pair { IN_SIGHT } else { NEAR }
    };
    let doubled = |(at, &one): (usize, &&Spawn)| {
        let mut others = spawns[at + 1..].iter().filter(|other| is_near(one, other));
        others.find_map(|other| Some(report(reach, one, other, together(reach, one, other)?)))
    };
    spawns.iter().enumerate().filter_map(doubled).collect()
}

/// What cannot be clicked is a prop, whatever it is called.
fn is_named(reach: &Reachability, spawn: &Spawn) -> bool {
    let realm = &reach.realm;
    realm.appearance(spawn, false).selectable()
        && is_proper_name(realm, &realm.world().templates[&spawn.template()].name)
}

/// Guesses whether a name is one individual's: it has one copy per phase, or two if it has quests.
fn is_character(reach: &Reachability, entries: &[TemplateId], spawns: &[&Spawn]) -> bool {
    let realm = &reach.realm;
    let has_quests = |&entry: &TemplateId| {
        let is_flagged = realm.world().templates[&entry].npc_flags & QUEST_GIVER != 0;
        is_flagged
            || realm
                .given_by(entry)
                .chain(realm.ended_by(entry))
                .next()
                .is_some()
    };
    let most = if entries.iter().any(has_quests) { 2 } else { 1 };
    let has_services = entries
        .iter()
        .any(|entry| realm.world().templates[entry].npc_flags != 0);
    if most == 1 && !has_services && spawns.len() > MAX_PLAIN_COPIES {
        return false;
    }
    let kind = |spawn: &Spawn| {
        (
            spawn.entry,
            spawn.location.map,
            &reach.profile(reach.cohort(spawn)).shift,
        )
    };
    let mut kinds: Vec<_> = spawns.iter().map(|spawn| kind(spawn)).collect();
    kinds.sort_unstable();
    kinds
        .chunk_by(PartialEq::eq)
        .all(|copies| copies.len() <= most)
}

/// A player who stands by one copy and certainly sees both.
fn together(reach: &Reachability, one: &Spawn, other: &Spawn) -> Option<Login> {
    let region = reach.region(one);
    let sights = [
        reach.sight(reach.cohort(one), Means::Routine),
        reach.phase_sight(region, reach.cohort(other), Means::Routine),
    ];
    let Solved::Yes(facts) = reach.quests.solve(Formula::All(sights.into())) else {
        return None;
    };
    let login = login_beside(one, &facts);
    let session = reach.enter(region, &login)?;
    let is_visible = |spawn: &Spawn| {
        session
            .judge(spawn.id)
            .is_some_and(|judgement| judgement.verdict == Verdict::Visible)
    };
    (is_visible(one) && is_visible(other)).then_some(login)
}

fn report(reach: &Reachability, one: &Spawn, other: &Spawn, login: Login) -> Finding {
    let realm = &reach.realm;
    let phases = |spawn: &Spawn| -> BTreeSet<_> {
        reach
            .profile(reach.cohort(spawn))
            .shift
            .iter()
            .flat_map(|shift| shift.ids())
            .collect()
    };
    let node = |spawn: &Spawn| {
        cite(
            realm,
            text!(realm; spawn.id, ", entry ", spawn.entry, ", is in ", Text::phases(realm, phases(spawn))),
            [spawn.origin],
        )
    };
    let yards = counted(
        one.location.point.distance(other.location.point).round() as usize,
        "yard",
    );
    let region = reach.region(one);
    let message = text!(realm; one.id, " and ", other.id, " are visible together ", region.words(realm), ", ", yards, " apart.");
    let zone = region.zone(realm).words(realm);
    let cause = match phases(one).is_disjoint(&phases(other))
        && !phases(one).is_empty()
        && !phases(other).is_empty()
    {
        true => {
            text!(realm; "Characters ", zone, " show twice, since a player can hold the phases of both copies")
        }
        false => text!(realm; "Characters ", zone, " are spawned twice in one phase"),
    };
    Finding::new(Code::DuplicateVisible, Ids::of(one.id), message)
        .unless(realm, Text::from("A script could hide one."))
        .because(cause)
        .showing([node(one), node(other)])
        .about([one, other])
        .set_up(login, one.id)
}
