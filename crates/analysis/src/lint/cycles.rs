//! `condition-cycle` and `area-cycle`.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{AreaId, Gated, Realm, Test};

use super::gates::{gate_ids, gate_words};
use super::{Code, Finding, Ids, Task, at_once, cite};
use crate::reachability::Reachability;
use crate::{Text, text};

pub(super) fn tasks(_: &Reachability) -> Vec<Task> {
    at_once(|reach| [references(&reach.realm), areas(&reach.realm)].concat())
}

fn references(realm: &Realm) -> Vec<Finding> {
    let rows = &realm.world().conditions;
    let referred = |row: &usize| match rows[*row].test() {
        Test::Reference(list) => Some(Gated::Reference(list)),
        _ => None,
    };
    let edges = realm
        .condition_lists()
        .map(|(gated, list)| (gated, list.iter().filter_map(referred).collect()));
    let finding = |(cycle, entrance): (Vec<Gated>, Gated)| {
        let lists = Text::list(
            realm,
            cycle.iter().map(|&list| gate_words(realm, list)),
            "and",
        );
        let is_link = |row: &&usize| referred(row).is_some_and(|list| cycle.contains(&list));
        let links = cycle
            .iter()
            .flat_map(|&list| realm.conditions(list))
            .filter(is_link);
        let is_used = !matches!(entrance, Gated::Reference(_));
        let when = is_used.then(|| text!(realm; " once it checks ", gate_words(realm, entrance)));
        let message = text!(realm; lists, " refer to one another, so the server recurses until it crashes", when, ".");
        let doubt = "No phase, swap or quest leads into them, but a row of a source type that is not read here could.";
        Finding::new(Code::ConditionCycle, gate_ids(entrance), message)
            .unless(realm, (!is_used).then(|| doubt.into()))
            .showing([cite(
                realm,
                "These rows form the circle",
                links.map(|&row| rows[row].origin),
            )])
    };
    cycles(edges.collect()).into_iter().map(finding).collect()
}

fn areas(realm: &Realm) -> Vec<Finding> {
    let edges = realm
        .world()
        .areas
        .iter()
        .map(|area| (area.id, Vec::from_iter(realm.parent(area.id))));
    let finding = |(cycle, _): (Vec<AreaId>, AreaId)| {
        let circle = match cycle[..] {
            [area] => text!(realm; area, " is its own parent"),
            _ => text!(realm; Text::list(realm, &cycle, "and"), " are one another's parents"),
        };
        let (message, doubt) = if realm.behaviour().hangs_on_area_cycle {
            (
                text!(realm; circle, ", so the server hangs when a player enters."),
                None,
            )
        } else {
            let doubt = text!(realm; "Here ", realm.rules(), " stops at the repeat, but a script that climbs the areas may not.");
            (
                text!(realm; circle, ", which hangs some servers when a player enters."),
                Some(doubt),
            )
        };
        let origins = cycle
            .iter()
            .filter_map(|&area| realm.area(area))
            .map(|area| area.origin);
        let first = cycle.iter().min().copied().unwrap_or_default();
        Finding::new(Code::AreaCycle, Ids::of(first), message)
            .unless(realm, doubt)
            .showing([cite(realm, "These rows form the circle", origins)])
    };
    cycles(edges.collect()).into_iter().map(finding).collect()
}

/// Circles of a graph, which share no node, each with the lowest node that leads into it.
fn cycles<Key: Ord + Copy>(edges: BTreeMap<Key, Vec<Key>>) -> Vec<(Vec<Key>, Key)> {
    let (mut cycles, mut visited) = (Vec::new(), BTreeSet::new());
    for &start in edges.keys() {
        // The nodes on the way down, each with the edges that it has left, and where each stands.
        let mut path = Vec::new();
        let mut depths: BTreeMap<Key, usize> = BTreeMap::new();
        let mut next = Some(start);
        loop {
            if let Some(depth) = next.and_then(|key| depths.get(&key)) {
                let circle: Vec<Key> = path[*depth..].iter().map(|&(key, _)| key).collect();
                depths.clear();
                cycles.push((circle, start));
            } else if let Some((key, onward)) = next
                .filter(|&key| visited.insert(key))
                .and_then(|key| edges.get_key_value(&key))
            {
                depths.insert(*key, path.len());
                path.push((*key, onward.iter()));
            }
            let Some((key, onward)) = path.last_mut() else {
                break;
            };
            next = onward.next().copied();
            if next.is_none() {
                depths.remove(key);
                path.pop();
            }
        }
    }
    cycles
}
