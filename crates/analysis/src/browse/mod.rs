//! From anything to what it touches: a phase's grants and members, a quest's effects, and so on.

mod ground;
mod members;
mod routes;
mod rows;

pub use ground::{AreaPhases, area_phases};
use members::members;
use phasescope_core::world::Spawn;
use phasescope_core::{
    AreaId, EventId, Gated, GroupId, MapId, PhaseEffect, PhaseId, QuestId, Realm, Session, SpellId,
    Test,
};
pub use routes::{MapNode, Route, Routes, routes};
use rows::{casting, gate, phase_row, readers, spell_row, teleport};
use serde::{Deserialize, Serialize};

use crate::sources::{Grant, Outcome, SourceIndex};

use crate::{Node, QuestGraph, Subject, Text, grouped, text};

/// How many items one list holds before it counts the rest.
const LISTED: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub items: Vec<Node>,
    /// How many there are. `items` may end in a line that counts those left out.
    pub total: usize,
}

/// What leads to a subject and what follows from it. Conditions are marked for the session's player.
pub fn sections(session: &Session, subject: Subject) -> Vec<Section> {
    let mut sections = match subject {
        Subject::Phase(phase) => of_phase(session, phase),
        Subject::Group(group) => of_group(session.realm(), group),
        Subject::Quest(quest) => of_quest(session, quest),
        Subject::Spell(spell) => of_spell(session, spell),
        Subject::Area(area) => of_area(session, area),
        Subject::Map(map) => of_map(session, map),
        Subject::Swap(swap) => of_swap(session, swap),
        Subject::Event(event) => of_event(session, event),
        Subject::Creature(_) | Subject::Gameobject(_) => of_spawn(session.realm(), subject),
        Subject::Trigger(_) | Subject::CreatureEntry(_) | Subject::GameobjectEntry(_) => Vec::new(),
    };
    sections.retain(|section| !section.items.is_empty());
    sections
}

fn section(title: &str, items: impl IntoIterator<Item = Node>) -> Section {
    let mut total = 0;
    Section {
        title: title.into(),
        items: listed(items.into_iter().inspect(|_| total += 1)),
        total,
    }
}

fn listed(items: impl IntoIterator<Item = Node>) -> Vec<Node> {
    let mut items = items.into_iter();
    let mut list: Vec<Node> = items.by_ref().take(LISTED).collect();
    let rest = items.count();
    if rest > 0 {
        list.push(Node::fact(format!("And {} more", grouped(rest))));
    }
    list
}

fn of_phase(session: &Session, phase: PhaseId) -> Vec<Section> {
    let (realm, world) = (session.realm(), session.realm().world());
    let rows = realm
        .all_phase_rows()
        .map(|row| &world.phase_areas[row])
        .filter(|row| row.phase == phase);
    let by_area = rows.map(|row| phase_row(session, row, text!(realm; row.area)));
    let sources = SourceIndex::new(realm);
    let by_aura = sources.spells(Grant::Phase(phase)).iter().map(|&spell| {
        let effects = realm
            .phase_effects(spell)
            .filter(|(_, effect)| effect.phases().contains(&phase));
        let node = Node::fact(text!(realm; "The aura of ", spell));
        node.citing(realm, effects.map(|(effect, _)| effect.origin))
            .with(listed(casting(session, &sources, spell)))
    });
    let how_long = if realm.behaviour().uses_masks() {
        "A script"
    } else {
        "A script, until the next area change"
    };
    let by_script = sources
        .rows(Outcome::Phase(phase, true))
        .map(|origin| Node::fact(how_long).citing(realm, [origin]));
    let mut grants = section("Granted by", by_area.chain(by_aura).chain(by_script));
    if grants.items.is_empty() {
        let is_ordinary = phase == realm.default_phase();
        grants.items.push(Node::fact(if is_ordinary {
            "Nothing needs to: a player with no phase sees it"
        } else {
            "Nothing that is loaded"
        }));
    }

    let holds = |group: GroupId| {
        realm
            .group(group)
            .is_some_and(|members| members.iter().any(|member| member.phase == phase))
    };
    let mut groups: Vec<GroupId> = world
        .spawns
        .iter()
        .map(|spawn| spawn.group)
        .filter(|group| group.0 != 0)
        .collect();
    groups.sort_unstable();
    groups.dedup();
    groups.retain(|&group| holds(group));
    let is_in = |spawn: &Spawn| {
        if realm.behaviour().uses_masks() {
            spawn.phase_mask.max(1) & phase.0 != 0
        } else if spawn.phase.0 == 0 {
            groups.contains(&spawn.group)
        } else {
            spawn.phase == phase
        }
    };
    vec![
        grants,
        section("Who is in it", members(realm, is_in)),
        section(
            "In the spawns' groups",
            groups.iter().map(|&group| Node::fact(text!(realm; group))),
        ),
        section(
            "Read by",
            readers(session, |test| test == Test::Phase(phase)),
        ),
    ]
}

fn of_group(realm: &Realm, group: GroupId) -> Vec<Section> {
    let grants_it =
        |effect: &PhaseEffect| matches!(effect, PhaseEffect::Group(own, _) if *own == group);
    let spells = realm.world().spells.keys().filter_map(|&spell| {
        let (effect, _) = realm
            .phase_effects(spell)
            .find(|(_, effect)| grants_it(effect))?;
        Some(Node::fact(text!(realm; "The aura of ", spell)).citing(realm, [effect.origin]))
    });
    let uses_it = |spawn: &Spawn| spawn.group == group && group.0 != 0;
    vec![
        section("Granted by", spells),
        section(
            "Who is in it",
            members(realm, |spawn| uses_it(spawn) && spawn.phase.0 == 0),
        ),
        section(
            "Ignored, beside a PhaseId",
            members(realm, |spawn| uses_it(spawn) && spawn.phase.0 != 0),
        ),
    ]
}

fn of_quest(session: &Session, id: QuestId) -> Vec<Section> {
    let (realm, world) = (session.realm(), session.realm().world());
    let by_condition = readers(session, |test| test.quest() == Some(id));
    let by_spell_area = realm
        .spell_rows_of_quest(id)
        .iter()
        .map(|&row| spell_row(session, &world.spell_areas[row]));
    let quest = if realm.behaviour().casts_spells() {
        world.quests.get(&id)
    } else {
        None
    };
    let spells = quest.into_iter().flat_map(|quest| {
        [
            ("Accepting", quest.accept_spell),
            ("Turning in", quest.reward_spell),
        ]
    });
    let by_spell = spells
        .filter(|(_, spell)| spell.0 != 0)
        .map(|(when, spell)| {
            Node::fact(text!(realm; when, " it casts ", rows::spell_with_grants(realm, spell)))
                .citing(realm, quest.and_then(|quest| quest.origin))
        });
    let asks = |requirement: &phasescope_core::world::Requirement| {
        [requirement.alliance_quest, requirement.horde_quest].contains(&id)
    };
    let portals = world
        .teleports
        .iter()
        .filter(|row| asks(&row.requirement))
        .map(|row| (Subject::from(row.trigger), row.origin));
    let dungeons = world
        .access
        .iter()
        .filter(|row| asks(&row.requirement))
        .map(|row| (row.map.into(), row.origin));
    let by_access = portals
        .chain(dungeons)
        .map(|(what, origin)| Node::fact(text!(realm; "It opens ", what)).citing(realm, [origin]));

    let mut later = QuestGraph::new(realm).later(id).to_vec();
    later.sort_unstable();
    later.dedup();
    let quests = |quests: Vec<QuestId>| {
        quests
            .into_iter()
            .map(|quest| Node::fact(text!(realm; quest)))
    };
    vec![
        section(
            "What it changes",
            by_condition
                .chain(by_spell_area)
                .chain(by_spell)
                .chain(by_access),
        ),
        section("Leads to", quests(later)),
        section(
            "Ruled out by",
            quests(realm.exclusions(id).map(|(other, _)| other).collect()),
        ),
    ]
}

fn of_spell(session: &Session, spell: SpellId) -> Vec<Section> {
    let (realm, world) = (session.realm(), session.realm().world());
    let by_condition = readers(
        session,
        |test| matches!(test, Test::Aura(own, _) | Test::Fact(phasescope_core::Fact::Spell(own), ..) if own == spell),
    );
    let by_spell_area = realm
        .spell_rows_of_aura(spell)
        .iter()
        .map(|&row| spell_row(session, &world.spell_areas[row]));
    let wears_it = |spawn: &Spawn| {
        realm
            .addon(spawn)
            .is_some_and(|addon| addon.auras.contains(&spell))
    };
    let is_worn = world
        .spawn_addons
        .values()
        .chain(world.template_addons.values())
        .any(|addon| addon.auras.contains(&spell));
    vec![
        section("Cast by", casting(session, &SourceIndex::new(realm), spell)),
        section("Read by", by_condition.chain(by_spell_area)),
        section(
            "Worn by",
            is_worn
                .then(|| members(realm, wears_it))
                .into_iter()
                .flatten(),
        ),
    ]
}

fn of_area(session: &Session, area: AreaId) -> Vec<Section> {
    let (realm, world) = (session.realm(), session.realm().world());
    let rows = realm
        .ancestry(area)
        .into_iter()
        .flat_map(|area| realm.phase_rows(area))
        .map(|&row| &world.phase_areas[row]);
    let phases = rows.map(|row| {
        let inherited = (row.area != area).then(|| text!(realm; ", from ", row.area));
        phase_row(session, row, text!(realm; row.phase, inherited))
    });
    let zone = Some(realm.zone(area)).filter(|&zone| zone != area);
    let spells = [area]
        .into_iter()
        .chain(zone)
        .flat_map(|area| realm.spell_rows_in(area));
    let children = world
        .areas
        .iter()
        .filter(|child| child.parent == area && area.0 != 0)
        .map(|child| {
            let own = realm
                .phase_rows(child.id)
                .iter()
                .map(|&row| world.phase_areas[row].phase);
            let own =
                (own.len() > 0).then(|| text!(realm; ", with rows for ", Text::phases(realm, own)));
            Node::fact(text!(realm; child.id, own))
        });
    vec![
        section("Phases here", phases),
        section(
            "Spells here",
            spells.map(|&row| spell_row(session, &world.spell_areas[row])),
        ),
        section("Sub-areas", children),
    ]
}

fn of_map(session: &Session, map: MapId) -> Vec<Section> {
    let (realm, world) = (session.realm(), session.realm().world());
    let lies_here = |trigger| {
        realm
            .trigger(trigger)
            .is_some_and(|trigger| trigger.map == map)
    };
    let (out, within): (Vec<_>, Vec<_>) = world
        .teleports
        .iter()
        .filter(|row| lies_here(row.trigger))
        .partition(|row| row.target.map != map);
    let into = world
        .teleports
        .iter()
        .filter(|row| row.target.map == map && !lies_here(row.trigger));
    let swaps = realm
        .swap_rows()
        .iter()
        .map(|&row| &world.terrain_swaps[row])
        .filter(|row| row.map == map);
    let mut phased: Vec<AreaId> = realm
        .all_phase_rows()
        .map(|row| world.phase_areas[row].area)
        .filter(|&area| realm.area_map(area) == Some(map))
        .collect();
    phased.dedup();
    vec![
        section(
            "Teleports out",
            out.into_iter().map(|row| teleport(realm, row)),
        ),
        section("Teleports in", into.map(|row| teleport(realm, row))),
        section(
            "Teleports within",
            within.into_iter().map(|row| teleport(realm, row)),
        ),
        section(
            "Terrain swaps",
            swaps.map(|row| {
                gate(
                    session,
                    Gated::Swap(row.swap),
                    text!(realm; Subject::Swap(row.swap)),
                )
                .citing(realm, [row.origin])
            }),
        ),
        section(
            "Phased areas",
            phased
                .into_iter()
                .map(|area| Node::fact(text!(realm; area))),
        ),
    ]
}

fn of_swap(session: &Session, swap: MapId) -> Vec<Section> {
    vec![
        section(
            "Who stands on it",
            members(session.realm(), |spawn| spawn.terrain_swap == Some(swap)),
        ),
        section("Read by", readers(session, |test| test == Test::Swap(swap))),
    ]
}

fn of_event(session: &Session, event: EventId) -> Vec<Section> {
    let realm = session.realm();
    let linked = |removes| {
        members(realm, |spawn| {
            realm
                .event_links(spawn)
                .any(|link| (link.event, link.removes) == (event, removes))
        })
    };
    vec![
        section("Who comes with it", linked(false)),
        section("Who leaves for it", linked(true)),
        section(
            "Read by",
            readers(session, |test| test == Test::Event(event)),
        ),
    ]
}

/// A story character has a spawn for each phase, and the one that was clicked is often the wrong one.
fn of_spawn(realm: &Realm, subject: Subject) -> Vec<Section> {
    let Some(spawn) = subject.spawn().and_then(|id| realm.spawn(id)) else {
        return Vec::new();
    };
    let phasing = |spawn: &Spawn| (spawn.phase, spawn.group, spawn.phase_mask, spawn.use_flags);
    let others = realm
        .spawns_of(spawn.template())
        .filter(|other| phasing(other) != phasing(spawn));
    vec![section(
        "Copies in other phases",
        others.map(|other| members::spawn_node(realm, other)),
    )]
}
