//! The phases that a player would have in each area of the map.

use std::collections::BTreeSet;

use phasescope_core::{AreaId, Command, PhaseId, Session};
use serde::{Deserialize, Serialize};

use crate::Subject;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AreaPhases {
    pub area: AreaId,
    /// Empty when none is loaded.
    pub name: String,
    /// Ascending.
    pub phases: Vec<PhaseId>,
    /// Whether the player may have others there too.
    pub undetermined: bool,
}

/// For every known area of the player's map, ascending: the phases on walking into it now.
pub fn area_phases(session: &Session) -> Vec<AreaPhases> {
    let (realm, world, map) = (
        session.realm(),
        session.realm().world(),
        session.player().map,
    );
    let mut areas: BTreeSet<AreaId> = world
        .areas
        .iter()
        .filter(|area| area.map == map)
        .map(|area| area.id)
        .collect();
    if areas.is_empty() {
        areas.extend(
            realm
                .rows_on(map)
                .iter()
                .map(|&row| realm.spawn_at(row))
                .flat_map(|spawn| [spawn.zone, spawn.area]),
        );
        areas.remove(&AreaId(0));
    }
    let visit = |area: AreaId| {
        let mut there = session.fork();
        there.run(&Command::Area(area)).ok()?;
        let phasing = there.phasing();
        let mut phases: Vec<PhaseId> = phasing.shift().ids().collect();
        phases.sort_unstable();
        let name = Subject::Area(area)
            .name(realm)
            .unwrap_or_default()
            .to_owned();
        Some(AreaPhases {
            area,
            name,
            phases,
            undetermined: phasing.holding().maybe_more,
        })
    };
    areas.into_iter().filter_map(visit).collect()
}
