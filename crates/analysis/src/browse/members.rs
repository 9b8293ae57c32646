//! Many spawns, sorted by map and entry so that they can be read.

use std::collections::BTreeMap;

use phasescope_core::world::Spawn;
use phasescope_core::{MapId, Realm, TemplateId};

use super::listed;
use crate::{Node, Text, counted, text};

/// A node per map, over a node per entry. Quest givers and named characters come first.
pub(super) fn members(realm: &Realm, is_member: impl Fn(&Spawn) -> bool) -> Vec<Node> {
    let mut maps = BTreeMap::<MapId, BTreeMap<TemplateId, (&Spawn, usize)>>::new();
    for spawn in realm.world().spawns.iter().filter(|spawn| is_member(spawn)) {
        maps.entry(spawn.location.map)
            .or_default()
            .entry(spawn.template())
            .or_insert((spawn, 0))
            .1 += 1;
    }
    let map_node = |(map, entries): (MapId, BTreeMap<TemplateId, (&Spawn, usize)>)| {
        let total = entries.values().map(|&(_, count)| count).sum();
        let mut entries: Vec<_> = entries.into_values().collect();
        entries.sort_by_cached_key(|&(first, count)| {
            let has_quests = realm
                .given_by(first.template())
                .chain(realm.ended_by(first.template()))
                .next()
                .is_some();
            (!has_quests, first.id.kind, count > 1)
        });
        let entry_node = |(first, count): (&Spawn, usize)| match count {
            1 => Node::fact(text!(realm; first.id)),
            _ => Node::fact(text!(realm; first.template(), ": ", counted(count, "spawn"))),
        };
        Node::fact(text!(realm; counted(total, "spawn"), " on ", map))
            .with(listed(entries.into_iter().map(entry_node)))
    };
    maps.into_iter().map(map_node).collect()
}

/// A spawn with its phase and its place.
pub(super) fn spawn_node(realm: &Realm, spawn: &Spawn) -> Node {
    let phases: Text = match (spawn.phase.0, spawn.group.0) {
        _ if realm.behaviour().uses_masks() => text!(realm; "in mask ", spawn.phase_mask),
        (0, 0) => "unphased".into(),
        (0, _) => text!(realm; "in ", spawn.group),
        _ => text!(realm; "in ", spawn.phase),
    };
    let place = if spawn.area.0 == 0 {
        text!(realm; "on ", spawn.location.map)
    } else {
        text!(realm; "in ", spawn.area)
    };
    Node::fact(text!(realm; spawn.id, ", ", phases, ", ", place))
}
