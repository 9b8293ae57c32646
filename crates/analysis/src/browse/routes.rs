//! The graph of teleports between maps.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{MapId, Realm, TriggerId};
use serde::{Deserialize, Serialize};

use crate::Subject;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Routes {
    /// Those that a route starts or ends on, ascending.
    pub maps: Vec<MapNode>,
    pub routes: Vec<Route>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapNode {
    pub id: MapId,
    /// Empty when none is loaded.
    pub name: String,
    pub is_dungeon: bool,
}

/// The teleports that lead from one map to another, or to itself.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    /// `None` for teleports whose trigger is not loaded.
    pub from: Option<MapId>,
    pub to: MapId,
    pub triggers: Vec<TriggerId>,
}

pub fn routes(realm: &Realm) -> Routes {
    let world = realm.world();
    let mut pairs = BTreeMap::<_, Vec<TriggerId>>::new();
    for row in &world.teleports {
        let from = realm.trigger(row.trigger).map(|trigger| trigger.map);
        // A row that the server drops leads nowhere.
        if from.is_none() || realm.teleport(row.trigger).is_some() {
            pairs
                .entry((from, row.target.map))
                .or_default()
                .push(row.trigger);
        }
    }
    let maps: BTreeSet<MapId> = pairs
        .keys()
        .flat_map(|&(from, to)| [from, Some(to)])
        .flatten()
        .collect();
    let node = |id: MapId| MapNode {
        id,
        name: Subject::Map(id).name(realm).unwrap_or_default().to_owned(),
        is_dungeon: world.maps.get(&id).is_some_and(|map| map.is_dungeon()),
    };
    Routes {
        maps: maps.into_iter().map(node).collect(),
        routes: pairs
            .into_iter()
            .map(|((from, to), triggers)| Route { from, to, triggers })
            .collect(),
    }
}
