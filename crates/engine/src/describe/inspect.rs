//! The inspector of any subject: its verdict, and its columns in words.

use phasescope_analysis::{Subject, Text, browse, text, why, words};
use phasescope_core::world::{Quest, Spawn, Trigger};
use phasescope_core::{Location, Point, Realm, Session, Shape, SpawnKind, SpellId};

use super::contents::is_sound;
use crate::Engine;
use crate::api::{Failure, Inspection};

type Facts = Vec<(&'static str, Text)>;

pub fn inspect(engine: &Engine, subject: Subject) -> Result<Box<Inspection>, Failure> {
    let (session, realm) = (engine.session(), engine.session().realm());
    let (noun, id) = subject.noun();
    let needs_row = subject.spawn().is_some()
        || subject.template().is_some()
        || matches!(subject, Subject::Trigger(_));
    if needs_row {
        require_known(realm, subject)?;
    }
    let explanation = why::why(
        session,
        subject,
        &engine
            .project()
            .alternatives(engine.saved_session(), session),
    );
    let kind = Text::from(format!("{noun} {id}")).capitalised().text;
    let facts = facts(session, subject)
        .into_iter()
        .filter(|(_, value)| !value.is_empty());
    Ok(Box::new(Inspection {
        subject,
        title: subject
            .name(realm)
            .map_or_else(|| kind.clone(), str::to_owned),
        subtitle: kind,
        headline: explanation
            .as_ref()
            .map(|explanation| why::outcome(subject, explanation.verdict).to_owned()),
        explanation,
        facts: facts
            .map(|(name, value)| (name.to_owned(), value))
            .collect(),
        sections: browse::sections(session, subject),
        location: location(realm, subject),
    }))
}

pub fn require_known(realm: &Realm, subject: Subject) -> Result<(), Failure> {
    let (noun, id) = subject.noun();
    let unknown = || Failure::new(format!("{noun} {id} is not in the loaded tables"));
    is_known(realm, subject).then_some(()).ok_or_else(unknown)
}

/// Whether any loaded row is or names the subject.
pub fn is_known(realm: &Realm, subject: Subject) -> bool {
    let world = realm.world();
    match subject {
        Subject::Map(map) | Subject::Swap(map) => {
            world.maps.contains_key(&map) || !realm.rows_on(map).is_empty()
        }
        Subject::Area(area) => realm.area_map(area).is_some() || !realm.phase_rows(area).is_empty(),
        Subject::Phase(phase) => {
            world.phases.contains_key(&phase)
                || world.phase_areas.iter().any(|row| row.phase == phase)
                || phase.0 != 0 && world.spawns.iter().any(|spawn| spawn.phase == phase)
        }
        Subject::Group(group) => realm
            .group(group)
            .is_some_and(|members| !members.is_empty()),
        Subject::Quest(quest) => {
            world.quests.contains_key(&quest)
                || !realm.spell_rows_of_quest(quest).is_empty()
                || realm
                    .givers(quest)
                    .chain(realm.enders(quest))
                    .next()
                    .is_some()
                || world
                    .conditions
                    .iter()
                    .any(|row| row.test().quest() == Some(quest))
        }
        Subject::Spell(spell) => {
            world.spells.contains_key(&spell) || !realm.spell_rows(spell).is_empty()
        }
        Subject::Trigger(id) => {
            realm.trigger(id).is_some() || world.teleports.iter().any(|row| row.trigger == id)
        }
        Subject::Event(event) => world.events.contains_key(&event),
        Subject::Creature(_) | Subject::Gameobject(_) => {
            subject.spawn().is_some_and(|id| realm.spawn(id).is_some())
        }
        Subject::CreatureEntry(_) | Subject::GameobjectEntry(_) => {
            subject.template().is_some_and(|id| {
                world.templates.contains_key(&id)
                    || realm.spawns_of(id).next().is_some()
                    || realm
                        .given_by(id)
                        .chain(realm.ended_by(id))
                        .next()
                        .is_some()
            })
        }
    }
}

fn location(realm: &Realm, subject: Subject) -> Option<Location> {
    let first_of = |template| realm.spawns_of(template).next();
    let spawn = match subject {
        Subject::Trigger(id) => {
            return realm.trigger(id).filter(is_sound).map(|trigger| Location {
                map: trigger.map,
                point: trigger.centre,
                orientation: 0.0,
            });
        }
        Subject::Quest(quest) => realm
            .givers(quest)
            .chain(realm.enders(quest))
            .find_map(|row| first_of(row.template)),
        Subject::Area(area) => realm
            .world()
            .spawns
            .iter()
            .find(|spawn| spawn.area == area || spawn.zone == area),
        _ => subject
            .spawn()
            .and_then(|id| realm.spawn(id))
            .or_else(|| first_of(subject.template()?)),
    };
    spawn.map(|spawn| spawn.location)
}

fn facts(session: &Session, subject: Subject) -> Facts {
    let (realm, world) = (session.realm(), session.realm().world());
    let facts = match subject {
        Subject::Creature(_) | Subject::Gameobject(_) => subject
            .spawn()
            .and_then(|id| realm.spawn(id))
            .map(|spawn| spawn_facts(session, spawn)),
        Subject::Quest(id) => world
            .quests
            .get(&id)
            .map(|quest| quest_facts(realm, id, quest)),
        Subject::Trigger(id) => realm
            .trigger(id)
            .map(|trigger| trigger_facts(realm, trigger)),
        Subject::Area(area) => Some(vec![
            ("Map", text!(realm; realm.area_map(area))),
            ("Parent", text!(realm; realm.parent(area))),
        ]),
        Subject::Group(group) => realm.group(group).map(|members| {
            vec![(
                "Members",
                Text::phases(realm, members.iter().map(|member| member.phase)),
            )]
        }),
        Subject::Spell(spell) => Some(spell_facts(realm, spell)),
        Subject::Map(map) | Subject::Swap(map) => world.maps.get(&map).map(|row| {
            let kinds = [
                (0, "Continent"),
                (1, "Dungeon"),
                (2, "Raid"),
                (3, "Battleground"),
                (4, "Arena"),
            ];
            vec![
                ("Kind", words::name(&kinds, row.instance_type).into()),
                ("Terrain swap of", text!(realm; row.parent)),
            ]
        }),
        _ => None,
    };
    facts.unwrap_or_default()
}

fn spawn_facts(session: &Session, spawn: &Spawn) -> Facts {
    let realm = session.realm();
    let appearance = realm.appearance(spawn, session.player().gm);
    let beside = session.visiting(spawn.location);
    let phases = match realm.profile(spawn).shift {
        _ if realm.behaviour().uses_masks() => format!("mask {}", spawn.phase_mask).into(),
        Some(shift) => {
            let flags = words::flags(words::SHIFT_FLAGS, shift.flags).join(", ");
            text!(realm; Text::phases(realm, shift.ids()), (!flags.is_empty()).then(|| format!(" ({flags})")))
        }
        None => text!(realm; spawn.group),
    };
    let selectable = spawn.id.kind != SpawnKind::Creature || appearance.selectable();
    vec![
        ("Entry", text!(realm; spawn.template())),
        ("Map", text!(realm; spawn.location.map)),
        ("Area", text!(realm; beside.player().area)),
        ("Position", coordinates(spawn.location.point)),
        ("Phases", phases),
        (
            "Auras",
            Text::list(
                realm,
                realm.addon(spawn).iter().flat_map(|addon| &addon.auras),
                "and",
            ),
        ),
        (
            "Display",
            text!(realm; Some(appearance.display).filter(|&display| display != 0)),
        ),
        (
            "Unit flags",
            text!(realm; (!selectable).then_some("not selectable")),
        ),
        (
            "Gives",
            Text::list(
                realm,
                realm.given_by(spawn.template()).map(|row| row.quest),
                "and",
            ),
        ),
        (
            "Takes in",
            Text::list(
                realm,
                realm.ended_by(spawn.template()).map(|row| row.quest),
                "and",
            ),
        ),
    ]
}

fn quest_facts(realm: &Realm, id: phasescope_core::QuestId, quest: &Quest) -> Facts {
    let limited =
        |table, mask: u32| text!(realm; (mask != 0).then(|| words::allowed(realm, table, mask)));
    let spell = |spell: SpellId| text!(realm; (spell.0 != 0).then_some(spell));
    let histories = realm
        .prerequisites(id)
        .into_iter()
        .map(|history| Text::list(realm, history.into_iter().map(|(quest, _)| quest), "and"));
    vec![
        ("After", Text::list(realm, histories, "or")),
        ("Races", limited(words::RACES, quest.race_mask)),
        ("Classes", limited(words::CLASSES, quest.class_mask)),
        (
            "From level",
            text!(realm; (quest.min_level > 1).then_some(quest.min_level)),
        ),
        (
            "Repeatable",
            text!(realm; quest.repeatable.then_some("yes")),
        ),
        ("Accept spell", spell(quest.accept_spell)),
        ("Reward spell", spell(quest.reward_spell)),
    ]
}

fn trigger_facts(realm: &Realm, trigger: &Trigger) -> Facts {
    let shape = match realm.volume(trigger).shape {
        Shape::Sphere { radius, reach } if reach > 0.0 => {
            format!("sphere of radius {radius}, plus the player's reach of {reach}")
        }
        Shape::Sphere { radius, .. } => format!("sphere of radius {radius}"),
        Shape::Box {
            half: [x, y, z],
            yaw,
        } => format!(
            "box of {} × {} × {} yards, turned by {yaw:.2}",
            x * 2.0,
            y * 2.0,
            z * 2.0
        ),
    };
    let target = realm
        .teleport(trigger.id)
        .map(|row| text!(realm; row.target.map, " at ", coordinates(row.target.point)));
    vec![
        ("Map", text!(realm; trigger.map)),
        ("Centre", coordinates(trigger.centre)),
        ("Volume", shape.into()),
        ("Leads to", text!(realm; target)),
    ]
}

fn spell_facts(realm: &Realm, spell: SpellId) -> Facts {
    let effects = || realm.effects(spell).into_iter().flatten();
    let phases: Vec<_> = realm
        .phase_effects(spell)
        .flat_map(|(_, effect)| effect.phases().to_vec())
        .collect();
    let typed = |found: phasescope_core::world::Invisibility| {
        format!("type {}, strength {}", found.kind, found.value)
    };
    vec![
        (
            "Grants",
            text!(realm; (!phases.is_empty()).then(|| Text::phases(realm, phases.clone()))),
        ),
        (
            "Invisibility",
            Text::list(
                realm,
                effects()
                    .filter_map(|effect| effect.invisibility())
                    .map(typed),
                "and",
            ),
        ),
        (
            "Detects",
            Text::list(
                realm,
                effects().filter_map(|effect| effect.detection()).map(typed),
                "and",
            ),
        ),
        (
            "Casts",
            Text::list(realm, effects().filter_map(|effect| effect.casts()), "and"),
        ),
    ]
}

fn coordinates(point: Point) -> Text {
    format!("{:.2} {:.2} {:.2}", point.x, point.y, point.z).into()
}
