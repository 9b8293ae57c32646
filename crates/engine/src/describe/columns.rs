//! A subject's columns in words, for its inspector.

use phasescope_analysis::{Subject, Text, text, words};
use phasescope_core::unstable::Outline;
use phasescope_core::world::{Quest, Spawn, Trigger};
use phasescope_core::{Lifetime, Point, Realm, Session, Shape, SpawnKind, SpellId};

type Facts = Vec<(&'static str, Text)>;

pub fn columns(session: &Session, subject: Subject) -> Facts {
    let (realm, world) = (session.realm(), session.realm().world());
    let facts = match subject {
        Subject::Creature(_) | Subject::Gameobject(_) => subject
            .spawn()
            .and_then(|id| session.spawn(id))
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
    let phases = match session.profile(spawn).shift {
        Some(shift) if realm.behaviour().uses_masks() && !session.changes(spawn.id).is_empty() => {
            format!("mask {}", shift.mask()).into()
        }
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
        _ if trigger.outline == Outline::Unknown => "not loaded".to_owned(),
        _ if trigger.outline == Outline::Nothing => "a shape that never fires".to_owned(),
        Shape::Box {
            half: [radius, _, z],
            ..
        } if let Outline::Round(inner) = trigger.outline => {
            format!(
                "upright, from {inner} to {radius} yards around, and {} high; drawn as its box",
                z * 2.0
            )
        }
        _ if let Outline::Polygon(corners, _) = trigger.outline => {
            format!("polygon of {corners} corners; drawn as its box")
        }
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
    let lasts = match realm.lifetime(spell) {
        _ if effects().all(|effect| effect.aura == 0) => String::new(),
        Lifetime::Timed(milliseconds) => words::duration(milliseconds),
        Lifetime::Unknown => "undetermined without SpellDuration.dbc".into(),
        _ => String::new(),
    };
    vec![
        ("Lasts", lasts.into()),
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
