//! Lays the maps out as trees: a column per teleport from the root, and a row per leaf.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use phasescope_core::MapId;
use phasescope_engine::api::Routes;

/// A column and a row.
pub type Place = (usize, usize);

/// The tree of `first` comes first, and then those of the maps with the most routes.
pub fn lay_out(routes: &Routes, first: MapId) -> BTreeMap<MapId, Place> {
    let mut neighbours: BTreeMap<MapId, BTreeSet<MapId>> = routes
        .maps
        .iter()
        .map(|map| (map.id, BTreeSet::new()))
        .collect();
    for (from, to) in routes
        .routes
        .iter()
        .filter_map(|route| Some((route.from?, route.to)))
    {
        neighbours.entry(from).or_default().insert(to);
        neighbours.entry(to).or_default().insert(from);
    }
    let mut roots: Vec<MapId> = neighbours.keys().copied().collect();
    roots.sort_by_key(|map| (*map != first, std::cmp::Reverse(neighbours[map].len())));

    let (mut places, mut met, mut row) = (BTreeMap::new(), BTreeSet::new(), 0);
    for root in roots {
        let mut children = BTreeMap::<MapId, Vec<MapId>>::new();
        let mut near = VecDeque::from_iter(met.insert(root).then_some(root));
        let mut open = Vec::from_iter(near.front().map(|&root| (root, 0)));
        while let Some(map) = near.pop_front() {
            let new: Vec<MapId> = neighbours[&map]
                .iter()
                .copied()
                .filter(|&other| met.insert(other))
                .collect();
            near.extend(&new);
            children.insert(map, new);
        }
        while let Some((map, column)) = open.pop() {
            places.insert(map, (column, row));
            row += usize::from(children[&map].is_empty());
            open.extend(
                children[&map]
                    .iter()
                    .rev()
                    .map(|&child| (child, column + 1)),
            );
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use phasescope_engine::api::Route;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn each_map_has_one_place_of_its_own_by_its_distance_from_the_player() {
        let route = |(from, to)| Route {
            from: Some(MapId(from)),
            to: MapId(to),
            triggers: Vec::new(),
        };
        let routes = Routes {
            maps: Vec::new(),
            routes: [(0, 33), (33, 0), (36, 0), (33, 34), (36, 34), (1, 43)]
                .map(route)
                .into(),
        };
        let places: Vec<_> = lay_out(&routes, MapId(0))
            .into_iter()
            .map(|(map, place)| (map.0, place))
            .collect();
        assert_eq!(
            places,
            [
                (0, (0, 0)),
                (1, (0, 2)),
                (33, (1, 0)),
                (34, (2, 0)),
                (36, (1, 1)),
                (43, (1, 2))
            ]
        );
    }
}
