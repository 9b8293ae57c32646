//! Finds the spawns of one entry that stand together.

use std::collections::BTreeSet;

use phasescope_core::world::Spawn;
use phasescope_core::{Realm, TemplateId};

pub(super) fn spawned_templates(realm: &Realm) -> BTreeSet<TemplateId> {
    realm.world().spawns.iter().map(Spawn::template).collect()
}

/// The groups of two or more in which each is within `yards` of another. Each is by ascending guid.
pub(super) fn crowds(mut spawns: Vec<&Spawn>, yards: f32) -> Vec<Vec<&Spawn>> {
    spawns.sort_by(|a, b| {
        (a.location.map.cmp(&b.location.map))
            .then(a.location.point.x.total_cmp(&b.location.point.x))
    });
    let (mut is_placed, mut crowds) = (vec![false; spawns.len()], Vec::new());
    for first in 0..spawns.len() {
        if std::mem::replace(&mut is_placed[first], true) {
            continue;
        }
        let (mut members, mut next) = (vec![first], 0);
        while let Some(&member) = members.get(next) {
            next += 1;
            let here = spawns[member].location;
            let is_abreast = |&at: &usize| {
                let there = spawns[at].location;
                there.map == here.map && (there.point.x - here.point.x).abs() <= yards
            };
            let sides = (first..member)
                .rev()
                .take_while(is_abreast)
                .chain((member + 1..spawns.len()).take_while(is_abreast));
            for at in sides {
                if !is_placed[at] && spawns[at].location.point.distance(here.point) <= yards {
                    is_placed[at] = true;
                    members.push(at);
                }
            }
        }
        if members.len() > 1 {
            let mut crowd: Vec<&Spawn> = members.into_iter().map(|at| spawns[at]).collect();
            crowd.sort_by_key(|spawn| spawn.id);
            crowds.push(crowd);
        }
    }
    crowds
}
