//! Which quests make up the story of a zone or a chain.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::{AreaId, Gated, QuestId, Realm};
use serde::{Deserialize, Serialize};

use crate::{QuestGraph, Subject};

/// How many quests one storyline holds. The largest zones have about 150.
pub const MAX_QUESTS: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// The quests listed under the area's zone, given in it, or read by its rows.
    Zone(AreaId),
    /// The quest, all that leads to it and all that follows from it.
    Chain(QuestId),
}

impl Scope {
    pub fn subject(self, realm: &Realm) -> Subject {
        match self {
            Self::Zone(area) => realm.zone(area).into(),
            Self::Chain(quest) => quest.into(),
        }
    }

    /// Ascending, and whether there were too many to hold them all.
    pub fn quests(self, realm: &Arc<Realm>) -> (Vec<QuestId>, bool) {
        let mut quests = match self {
            Self::Zone(area) => of_zone(realm, realm.zone(area)),
            Self::Chain(quest) => QuestGraph::new(realm).chain(quest, MAX_QUESTS),
        };
        let mut visited = BTreeSet::new();
        quests.retain(|&quest| visited.insert(quest));
        let is_cut = quests.len() > MAX_QUESTS;
        quests.truncate(MAX_QUESTS);
        quests.sort_unstable();
        (quests, is_cut)
    }
}

/// The quests that the phases, terrain or area spells of the places that `is_wanted` depend on.
pub(super) fn read_by_rows(
    realm: &Realm,
    is_wanted: impl Fn(Option<AreaId>) -> bool,
) -> BTreeSet<QuestId> {
    let lists = realm
        .condition_lists()
        .map(|(gated, _)| gated)
        .filter(|gated| match *gated {
            Gated::Phase(area, _) | Gated::SpellArea(_, area) => is_wanted(Some(area)),
            Gated::Swap(_) => is_wanted(None),
            _ => false,
        });
    let by_condition = lists
        .flat_map(|gated| realm.tests(gated))
        .filter_map(|test| test.quest());
    let rows = realm
        .all_spell_rows()
        .map(|row| &realm.world().spell_areas[row]);
    let by_spell = rows
        .filter(|row| is_wanted(Some(row.area)))
        .flat_map(|row| {
            let tested = realm
                .tests(row.gated())
                .into_iter()
                .filter_map(|test| test.quest());
            tested.chain([row.quest_start, row.quest_end])
        });
    by_condition
        .chain(by_spell)
        .filter(|quest| quest.0 != 0)
        .collect()
}

/// Those that change the zone come first.
fn of_zone(realm: &Realm, zone: AreaId) -> Vec<QuestId> {
    let world = realm.world();
    let is_inside = |area: AreaId| area.0 != 0 && realm.is_within(area, zone);
    let rows = realm
        .area_map(zone)
        .map_or(&[][..], |map| realm.rows_on(map));
    let mut on_map = world
        .areas
        .iter()
        .filter(|area| Some(area.map) == realm.area_map(zone))
        .peekable();
    let fills_map = on_map.peek().is_some() && on_map.all(|area| is_inside(area.id));
    let residents = rows
        .iter()
        .map(|&row| realm.spawn_at(row))
        .filter(|spawn| fills_map || spawn.zone == zone || spawn.area == zone);
    let templates: BTreeSet<_> = residents.map(|spawn| spawn.template()).collect();
    let given = templates
        .into_iter()
        .flat_map(|template| realm.given_by(template))
        .map(|row| row.quest);
    let given: BTreeSet<QuestId> = given.collect();
    let sorted_under = |sort: i32| {
        let quests = world
            .quests
            .iter()
            .filter(move |(_, quest)| quest.sort == sort && !quest.repeatable);
        quests.map(|(&id, _)| id)
    };
    let unsorted = given.iter().copied().filter(|id| {
        world
            .quests
            .get(id)
            .is_none_or(|quest| quest.sort == 0 && !quest.repeatable)
    });
    let mut listed: Vec<QuestId> = sorted_under(zone.0.cast_signed()).collect();
    // A class's own start lists its quests under the class.
    let sorts: BTreeSet<i32> = given
        .iter()
        .filter_map(|id| world.quests.get(id))
        .map(|quest| quest.sort)
        .filter(|&sort| sort < 0)
        .collect();
    for sort in sorts {
        let quests: Vec<QuestId> = sorted_under(sort).collect();
        let is_local = |id: &QuestId| {
            given.contains(id)
                || crate::storyline::Role::Giver
                    .spawns(realm, *id)
                    .next()
                    .is_none()
        };
        if 2 * quests.iter().filter(|id| given.contains(id)).count() > quests.len()
            && quests.len() > listed.len()
        {
            listed.extend(quests.into_iter().filter(is_local));
        }
    }
    let read = read_by_rows(realm, |area| area.is_some_and(is_inside));
    read.into_iter().chain(listed).chain(unsorted).collect()
}
