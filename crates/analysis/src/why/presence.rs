//! The gates of a spawn that are about neither phases nor invisibility.

use phasescope_core::unstable::{Change, Clause, ProvisoKind};
use phasescope_core::world::Spawn;
use phasescope_core::{Absence, Gate, Realm, Session, SpawnKind, Truth};

use super::conditions::{clause_nodes, gate_nodes};
use super::scripts::change_nodes;
use crate::{Node, Text, text, words};

pub(super) fn gate_node(session: &Session, spawn: &Spawn, gate: Gate, truth: Truth) -> Node {
    let (realm, world, player) = (session.realm(), session.realm().world(), session.player());
    let node = |text: Text| Node::test(truth, text);
    let template = world
        .templates
        .get(&spawn.template())
        .map(|template| template.origin);
    let links = |removes: bool| {
        realm
            .event_links(spawn)
            .filter(move |link| link.removes == removes)
    };
    let running = |running: bool| {
        if running {
            ", which is running"
        } else {
            ", which is not running"
        }
    };
    let by_truth = |yes: &str, no: &str, unknown: &str| {
        node(
            match truth {
                Truth::Yes => yes,
                Truth::No => no,
                Truth::Unknown => unknown,
            }
            .into(),
        )
    };
    match gate {
        Gate::GmTag => node("the GM tag sees every phase".into()).citing(realm, [spawn.origin]),
        Gate::Absent(absence) => {
            node(absence_words(realm, spawn, absence)).citing(realm, [spawn.origin])
        }
        Gate::Difficulty(mask) => {
            let own = match truth {
                Truth::Unknown => {
                    text!(realm; "the map may not have difficulty ", player.difficulty, "; MapDifficulty.dbc would tell")
                }
                _ => text!(realm; "the player's is ", realm.difficulty(player)),
            };
            node(text!(realm; "its spawn mask allows difficulty ", words::difficulties(realm, mask), ", and ", own)).citing(realm, [spawn.origin])
        }
        Gate::BroughtByEvent => {
            let events = Text::list(realm, links(false).map(|link| link.event), "or");
            node(text!(realm; "it comes with ", events, running(truth.is_yes())))
                .citing(realm, links(false).map(|link| link.origin))
        }
        Gate::RemovedByEvent(event) => {
            let origins = links(true)
                .filter(|link| link.event == event)
                .map(|link| link.origin);
            node(text!(realm; "it leaves during ", event, running(truth.is_no())))
                .citing(realm, origins)
        }
        Gate::Pool => {
            let member = world.pool_members.get(&spawn.id);
            let pool = member.and_then(|member| world.pools.get(&member.pool));
            let limit = pool.map(|pool| format!(", {} at a time", pool.limit));
            let origins = member
                .map(|member| member.origin)
                .into_iter()
                .chain(pool.map(|pool| pool.origin));
            node(text!(realm; "pool ", member.map(|member| member.pool), " spawns its members at random", limit)).citing(realm, origins)
        }
        Gate::SpawnGroup => {
            let group = world.spawn_groups.get(&spawn.id);
            let text = text!(realm; "its spawn group ", group.map(|group| group.group), " waits for a script to spawn it");
            node(text).citing(realm, group.map(|group| group.origin))
        }
        Gate::GhostOnly => {
            let state = if truth.is_yes() {
                "and the player is dead"
            } else {
                "and the player is alive"
            };
            node(text!(realm; "its npcflag or flags_extra shows it only to the dead, ", state))
                .citing(realm, template)
        }
        Gate::Living => {
            node("the player is a ghost, who sees the living only near the corpse".into())
                .citing(realm, template)
        }
        Gate::Conditions(list) => {
            let trace = realm.evaluate(realm.conditions(list), player, session.phasing().holding());
            by_truth(
                "its visibility conditions pass",
                "its visibility conditions fail",
                "its visibility conditions cannot be decided",
            )
            .with(gate_nodes(realm, player, list, &trace))
        }
        Gate::Personal(phase) => node(text!(realm; "only those who hold the personal ", phase, " have a copy of it, GM or not")).citing(realm, [spawn.origin]),
        Gate::Proviso(at) => {
            let (proviso, origin) = &world.extras.provisos[&spawn.id][at];
            let [shows, pass] = match truth {
                Truth::Yes => ["shows", "allow it"],
                Truth::No => ["hides", "keep it away"],
                Truth::Unknown => ["may hide", "cannot be decided"],
            };
            let text = match proviso.kind {
                ProvisoKind::Tracking => text!(realm; "its spawn tracking ", shows, " it in this state of the player's objectives"),
                ProvisoKind::GroupConditions(group) => text!(realm; "the conditions of its spawn group ", group, " ", pass),
                ProvisoKind::GroupChance(group) => text!(realm; "its spawn group ", group, " spawns its members at random"),
                ProvisoKind::BossStates(group) => text!(realm; "the boss states that its spawn group ", group, " asks for ", pass),
                ProvisoKind::Linked => "it is spawned only once the creature that it is linked to is dead".into(),
                ProvisoKind::OtherDifficulty => "no spawn of its map has the normal difficulty, and nothing loaded tells which the map is at".into(),
            };
            let is_told = matches!(proviso.clause, Clause::Unknown(_)) && !matches!(proviso.kind, ProvisoKind::Tracking | ProvisoKind::GroupConditions(_));
            let parts = clause_nodes(realm, player, session.phasing().holding(), &proviso.clause, false);
            node(text).citing(realm, [*origin]).with(parts.into_iter().filter(|_| !is_told))
        }
        Gate::AlwaysShown => {
            node("only phases hide a game object of its type".into()).citing(realm, template)
        }
        Gate::Spawned => {
            let scripts = change_nodes(session, spawn, |change| {
                matches!(change, Change::Spawned(_))
            });
            if spawn.id.kind == SpawnKind::GameObject
                && spawn.respawn_seconds < 0
                && session.changes(spawn.id).is_empty()
            {
                node("its spawntimesecs is negative, so it is there only after a script or a spell spawns it".into()).citing(realm, [spawn.origin]).with(scripts)
            } else {
                by_truth(
                    "it is spawned",
                    "a script has despawned it",
                    "a script may have despawned it",
                )
                .with(scripts)
            }
        }
        Gate::Shown if realm.behaviour().sight.gm_only_entry == Some(spawn.entry) => {
            node("the server shows its entry only to GMs".into()).citing(realm, template)
        }
        Gate::Shown if let Some(row) = world.templates.get(&spawn.template())
            && truth.is_no()
            && (spawn.id.kind == SpawnKind::GameObject || row.extra_flags & realm.behaviour().sight.gm_only_flag != 0) =>
        {
            node("its template's flags show it only to GMs".into()).citing(realm, template)
        }
        Gate::Shown => by_truth(
            "no script hides it",
            "a script hides it from all but GMs",
            "a script may hide it from all but GMs",
        )
        .with(change_nodes(session, spawn, |change| {
            matches!(change, Change::Visible(_))
        })),
        Gate::Stealth => {
            node("it is in stealth, or may be, and is then seen only from close in front".into())
                .citing(
                    realm,
                    realm.addon(spawn).map(|addon| addon.origin).or(template),
                )
                .with(change_nodes(session, spawn, |change| {
                    matches!(change, Change::Aura(..))
                }))
        }
        Gate::PlayerInvisible(kind) => node(
            text!(realm; "the player has invisibility of type ", kind, ", and sees only creatures that have or detect it"),
        ),
        Gate::Variant => {
            let entries = Text::list(realm, realm.entries(spawn), "or");
            node(text!(realm; "the player would see only some of its forms, which the server picks by difficulty or at random from ", entries)).citing(realm, [spawn.origin].into_iter().chain(template))
        }
        Gate::Unread if realm.options().is_guess => node(words::unread(realm).into()).citing(realm, [spawn.origin]),
        Gate::Unread => {
            let rows = || {
                realm
                    .profile_rows(spawn)
                    .filter(|&row| realm.is_unread(row))
            };
            let columns = rows()
                .filter_map(|row| world.unread.in_row(row))
                .map(|column| &world.unread.columns()[column].name);
            node(text!(realm; "its rows hold a value in ", Text::list(realm, columns, "and"), ", a column that is not known and could decide")).citing(realm, rows())
        }
        other => node(format!("{other:?}").into()),
    }
}

fn absence_words(realm: &Realm, spawn: &Spawn, absence: Absence) -> Text {
    let table = if spawn.id.kind == SpawnKind::Creature {
        "creature_template"
    } else {
        "gameobject_template"
    };
    let why = match absence {
        Absence::NoGameObjects => {
            return text!(realm; realm.rules(), " spawns no game objects from the database");
        }
        Absence::ServerOnly => {
            if !realm
                .world()
                .templates
                .get(&spawn.template())
                .is_some_and(|row| row.object_type == 8 && !row.lacks_display)
            {
                return "its template has no model or is for the server alone, so no client is sent it".into();
            }
            return "it is a spell focus for the server alone, which no client is sent".into();
        }
        Absence::BadOtherEntry if spawn.other_entries == [0; 2] => {
            text!(realm; "one of its entries is not in ", table)
        }
        Absence::BadOtherEntry => {
            text!(realm; "its id2 or id3 is not in ", table, ", or it has id3 without id2")
        }
        Absence::DifficultyEntry => "its entry is another's difficulty_entry".into(),
        Absence::UnknownMap => text!(realm; "its map ", spawn.location.map.0, " is not in Map.dbc"),
        Absence::BadPosition => "its position is outside the map".into(),
        Absence::BadRotation => "its rotation is out of range".into(),
        Absence::BadState => "its state is out of range".into(),
        Absence::BadType => "its template's type is out of range".into(),
        Absence::NoModel => "its template has no model that the server knows".into(),
        _ => text!(realm; "its entry ", spawn.entry, " is not in ", table),
    };
    text!(realm; why, ", so the server skips it")
}
