//! Database scripts and EventAI. They are not played: each row that casts, summons, despawns or teleports
//! becomes a script row that only may run, so that it leaves what it could decide undetermined, and is cited.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::unstable::{CREATURE_SCRIPT, OBJECT_SCRIPT, QUEST_SCRIPT, Schema};
use phasescope_core::world::{CommandScript, Origin, QuestRelation, SmartScript, Table};
use phasescope_core::{Point, QuestId, SpawnKind, TemplateId, World};

use crate::build::fields::{Fields, numbered};
use crate::build::spawns::{creature, gameobject};
use crate::build::tables::Tables;

/// Any chance below 100 leaves a row in doubt.
const MAY_RUN: u32 = 50;
/// How many relays deep a script is followed, and to how many rows.
const MAX_RELAYS: usize = 32;

// The commands of `dbscripts_on_*`.
const TELEPORT: u32 = 6;
const CREDIT: u32 = 8;
const RESPAWN_OBJECT: u32 = 9;
const SUMMON: u32 = 10;
const REMOVE_AURA: u32 = 14;
const CAST: u32 = 15;
const DESPAWN: u32 = 18;
const DESPAWN_OBJECT: u32 = 40;
const RESPAWN: u32 = 41;
const RELAY: u32 = 45;
const CAST_CUSTOM: u32 = 46;

/// A target type of SmartAI, and its first two values.
type Who = [u32; 3];
const OWNER: Who = [1, 0, 0];
const ENEMY: Who = [2, 0, 0];
const INVOKER: Who = [7, 0, 0];

/// An event of SmartAI, and its first two values.
type Event = [u32; 3];
const UNPLAYED: Event = [4, 0, 0];
const SPAWNED: Event = [11, 0, 0];
const USED: Event = [64, 0, 0];

#[derive(Clone, Copy, Default)]
struct Command {
    command: u32,
    /// A spell, an entry, a guid, a map or a relay.
    id: u32,
    second: u32,
    buddy: Option<Who>,
    flags: u32,
    point: Point,
    orientation: f32,
    origin: Origin,
}

type Scripts = BTreeMap<u32, Vec<Command>>;

#[derive(Default)]
struct Relays {
    scripts: Scripts,
    random: BTreeMap<u32, Vec<u32>>,
    used: BTreeSet<u32>,
}

pub(in crate::build) fn scripts(tables: &mut Tables<'_>) {
    if tables.schema() != Some(Schema::Mangos) {
        return;
    }
    let mut relays = Relays {
        scripts: read(tables, "relay"),
        ..Relays::default()
    };
    tables.each("dbscript_random_templates", |_, row| {
        if row.u32("type") == 1 {
            relays
                .random
                .entry(row.u32("id"))
                .or_default()
                .push(row.u32("target_id"));
        }
    });
    quests(tables, &mut relays);
    gossip(tables, &mut relays);
    event_ai(tables, &mut relays);
    let mut on_spawning = BTreeMap::new();
    tables.each("creature_spawn_data_template", |_, row| {
        _ = on_spawning.insert(row.u32("Entry"), row.u32("RelayId"))
    });
    tables.each("creature_spawn_data", |world, row| {
        if let Some(&id @ 1..) = on_spawning.get(&row.u32("Id")) {
            let relay = Command {
                command: RELAY,
                id,
                ..Command::default()
            };
            relays.add(
                world,
                (CREATURE_SCRIPT, -row.i64("Guid")),
                SPAWNED,
                &[relay],
                [OWNER; 2],
            );
        }
    });
    // A path's script has no owner that is read, so it is filed under entry 0.
    for (name, source, sign, event, parties) in [
        ("go_use", OBJECT_SCRIPT, -1, USED, [INVOKER, OWNER]),
        ("go_template_use", OBJECT_SCRIPT, 1, USED, [INVOKER, OWNER]),
        (
            "creature_death",
            CREATURE_SCRIPT,
            1,
            UNPLAYED,
            [OWNER, INVOKER],
        ),
        (
            "creature_movement",
            CREATURE_SCRIPT,
            0,
            UNPLAYED,
            [OWNER, ENEMY],
        ),
    ] {
        for (id, script) in read(tables, name) {
            relays.add(
                tables.world(),
                (source, sign * i64::from(id)),
                event,
                &script,
                parties,
            );
        }
    }
    for (id, script) in read(tables, "event") {
        tables
            .world()
            .event_scripts
            .extend(relays.commands(id, &script, &[0]));
    }
    for (id, script) in read(tables, "spell") {
        tables
            .world()
            .spell_scripts
            .extend(relays.commands(id, &script, &[0, 1, 2]));
    }
    // Only code starts the rest.
    for (id, script) in relays.scripts.clone() {
        if !relays.used.contains(&id) {
            relays.add(
                tables.world(),
                (CREATURE_SCRIPT, 0),
                UNPLAYED,
                &script,
                [OWNER, ENEMY],
            );
        }
    }
    // These scripts run whatever the AI is.
    tables
        .world()
        .templates
        .values_mut()
        .for_each(|template| template.ai = None);
}

fn read(tables: &mut Tables<'_>, name: &str) -> Scripts {
    let mut scripts = Scripts::new();
    tables.each(&format!("dbscripts_on_{name}"), |_, row| {
        let command = row.u32("command");
        let own = Command {
            command,
            id: row.u32("datalong"),
            second: row.u32("datalong2"),
            buddy: buddy(&row),
            flags: row.u32("data_flags"),
            point: row.point(["x", "y", "z"]),
            orientation: row.f32("o"),
            origin: row.origin,
        };
        let script = scripts.entry(row.u32("id")).or_default();
        script.push(own);
        // A cast picks at random among these as well.
        let others = ["dataint", "dataint2", "dataint3", "dataint4"].map(|field| row.u32(field));
        script.extend(
            others
                .into_iter()
                .filter(|&id| id != 0 && command == CAST)
                .map(|id| Command { id, ..own }),
        );
    });
    scripts
}

fn buddy(row: &Fields<'_>) -> Option<Who> {
    const BY_GUID: u32 = 0x10;
    const IS_OBJECT: u32 = 0x400;
    const BY_POOL_GROUP_OR_NAME: u32 = 0x80 | 0x100 | 0x800;
    let (entry, radius, flags) = (
        row.u32("buddy_entry"),
        row.u32("search_radius"),
        row.u32("data_flags"),
    );
    let is_object =
        flags & IS_OBJECT != 0 || matches!(row.u32("command"), RESPAWN_OBJECT | DESPAWN_OBJECT);
    Some(match (flags & BY_GUID != 0, is_object) {
        (true, _) => [if is_object { 14 } else { 10 }, radius, 0],
        _ if flags & BY_POOL_GROUP_OR_NAME != 0 => [0; 3],
        _ if entry == 0 => return None,
        _ => [if is_object { 20 } else { 19 }, entry, radius],
    })
}

impl Relays {
    /// Each command with its source and target, and those of the relays that it starts.
    fn flatten(&mut self, script: &[Command], parties: [Who; 2]) -> Vec<(Command, [Who; 2])> {
        let mut all = Vec::from_iter(script.iter().map(|own| (*own, own.parties(parties))));
        let (mut next, mut followed) = (0, BTreeSet::new());
        while let Some(&(own, parties)) = all.get(next) {
            next += 1;
            let random = self.random.get(&own.second).into_iter().flatten().copied();
            for id in random.chain([own.id]).filter(|_| own.command == RELAY) {
                if followed.len() < MAX_RELAYS && followed.insert(id) {
                    let script = self.scripts.get(&id).into_iter().flatten();
                    all.extend(script.map(|own| (*own, own.parties(parties))));
                }
            }
        }
        self.used.extend(followed);
        all
    }

    fn add(
        &mut self,
        world: &mut World,
        (source_type, owner): (u32, i64),
        event: Event,
        script: &[Command],
        parties: [Who; 2],
    ) {
        for (own, [source, target]) in self.flatten(script, parties) {
            let (action, params, whom) = match own.command {
                CAST | CAST_CUSTOM if source == OWNER => (11, [own.id, 0, 0, 0, 0, 0], target),
                CAST | CAST_CUSTOM => (86, [own.id, 0, source[0], source[1], source[2], 0], target),
                REMOVE_AURA => (28, [own.id, 0, 0, 0, 0, 0], source),
                SUMMON if own.point == Point::default() => {
                    (12, [own.id, 1, own.second, 0, 0, 0], source)
                }
                SUMMON => (12, [own.id, 1, own.second, 0, 0, 0], [8, 0, 0]),
                RESPAWN_OBJECT if own.id != 0 => (70, [own.second, 0, 0, 0, 0, 0], [14, own.id, 0]),
                RESPAWN_OBJECT | RESPAWN => {
                    (70, [own.second, 0, 0, 0, 0, 0], own.buddy.unwrap_or(source))
                }
                DESPAWN => (41, [own.id, 0, 0, 0, 0, 0], source),
                DESPAWN_OBJECT => (41, [own.id, 0, 0, 0, 0, 0], own.buddy.unwrap_or(target)),
                TELEPORT if [source, target].contains(&INVOKER) => {
                    (62, [own.id, 0, 0, 0, 0, 0], INVOKER)
                }
                CREDIT => (33, [own.id, 0, 0, 0, 0, 0], INVOKER),
                _ => continue,
            };
            let row = build!(SmartScript {
                source_type: source_type,
                owner: owner,
                id: world.smart_scripts.len() as u32,
                event: event[0],
                event_params: [event[1], event[2], 0, 0],
                chance: MAY_RUN,
                action: action,
                params: params,
                target: whom[0],
                target_params: [whom[1], whom[2], 0],
                point: own.point,
                orientation: own.orientation,
                origin: own.origin,
            });
            world.smart_scripts.push(row);
        }
    }

    /// The same for a script of an event or a spell, whose source is whoever set it off.
    fn commands(&mut self, id: u32, script: &[Command], effects: &[u32]) -> Vec<CommandScript> {
        let mut rows = Vec::new();
        for (own, parties) in self.flatten(script, [OWNER, INVOKER]) {
            let (command, second) = match (own.command, parties) {
                (CAST | CAST_CUSTOM, [OWNER, OWNER]) => (CAST, 1),
                (CAST | CAST_CUSTOM, [INVOKER, INVOKER]) => (CAST, 2),
                (CAST | CAST_CUSTOM, [OWNER, INVOKER]) => (CAST, 0),
                (CAST | CAST_CUSTOM, [OWNER, _]) => (CAST, 4),
                (CAST | CAST_CUSTOM, _) => (CAST, 3),
                (REMOVE_AURA, [source @ (OWNER | INVOKER), _]) => {
                    (REMOVE_AURA, (source == OWNER).into())
                }
                (RESPAWN_OBJECT | SUMMON, _) => (own.command, own.second),
                (TELEPORT, _) => (TELEPORT, 0),
                (CREDIT, _) => (CREDIT, 0),
                _ => continue,
            };
            rows.extend(effects.iter().map(|&effect| {
                build!(CommandScript {
                    id: id,
                    effect: effect,
                    command: command,
                    values: [own.id, second],
                    is_doubtful: true,
                    point: own.point,
                    orientation: own.orientation,
                    origin: own.origin,
                })
            }));
        }
        rows
    }
}

impl Command {
    /// `ScriptAction::GetScriptProcessTargets`.
    fn parties(&self, [mut source, mut target]: [Who; 2]) -> [Who; 2] {
        const BUDDY_AS_TARGET: u32 = 1;
        const REVERSES: u32 = 2;
        const AT_ITSELF: u32 = 4;
        match self.buddy {
            Some(buddy) if self.flags & BUDDY_AS_TARGET != 0 => target = buddy,
            Some(buddy) => source = buddy,
            None => {}
        }
        if self.flags & REVERSES != 0 {
            (source, target) = (target, source);
        }
        [
            source,
            if self.flags & AT_ITSELF != 0 {
                source
            } else {
                target
            },
        ]
    }
}

fn owner_of(template: TemplateId) -> (u32, i64) {
    let source = if template.kind == SpawnKind::Creature {
        CREATURE_SCRIPT
    } else {
        OBJECT_SCRIPT
    };
    (source, template.entry.into())
}

fn quests(tables: &mut Tables<'_>, relays: &mut Relays) {
    for (name, column, by_host, by_quest) in [
        ("quest_start", "StartScript", 19, 47),
        ("quest_end", "CompleteScript", 20, 50),
    ] {
        let scripts = read(tables, name);
        tables.each("quest_template", |world, row| {
            let Some(script) = scripts.get(&row.u32(column)) else {
                return;
            };
            let quest = QuestId(row.u32("ID"));
            let rows: &[QuestRelation] = if by_host == 19 {
                &world.quest_givers
            } else {
                &world.quest_enders
            };
            let hosts: BTreeSet<TemplateId> = rows
                .iter()
                .filter(|row| row.quest == quest)
                .map(|row| row.template)
                .collect();
            if hosts.is_empty() {
                relays.add(
                    world,
                    (QUEST_SCRIPT, quest.0.into()),
                    [by_quest, 0, 0],
                    script,
                    [OWNER, INVOKER],
                );
            }
            for host in hosts {
                relays.add(
                    world,
                    owner_of(host),
                    [by_host, quest.0, 0],
                    script,
                    [OWNER, INVOKER],
                );
            }
        });
    }
}

fn gossip(tables: &mut Tables<'_>, relays: &mut Relays) {
    let (mut scripts, mut started) = (read(tables, "gossip"), BTreeSet::new());
    let world = tables.world();
    let mut owners: BTreeMap<u32, BTreeSet<TemplateId>> = BTreeMap::new();
    for (&id, template) in &world.templates {
        let menu = template.own_menu(id.kind);
        owners
            .entry(menu)
            .or_default()
            .extend((menu != 0).then_some(id));
    }
    // Menus lead to menus, a few deep.
    for _ in 0..8 {
        for option in world
            .gossip_options
            .iter()
            .filter(|option| option.next_menu != 0)
        {
            let own = owners.get(&option.menu).cloned().unwrap_or_default();
            owners.entry(option.next_menu).or_default().extend(own);
        }
    }
    if tables.is_variant("gossip_menu_option") {
        tables.each("gossip_menu_option", |world, row| {
            let (menu, id) = (row.u32("MenuID"), row.u32("action_script_id"));
            for (&owner, script) in owners
                .get(&menu)
                .into_iter()
                .flatten()
                .filter_map(|owner| Some((owner, scripts.get(&id)?)))
            {
                let parties = if owner == gameobject(owner.entry) {
                    [INVOKER, OWNER]
                } else {
                    [OWNER, INVOKER]
                };
                relays.add(
                    world,
                    owner_of(owner),
                    [62, menu, row.u32("id")],
                    script,
                    parties,
                );
                started.insert(id);
            }
        });
    }
    scripts.retain(|id, _| !started.contains(id));
    for script in scripts.values() {
        relays.add(
            tables.world(),
            (CREATURE_SCRIPT, 0),
            UNPLAYED,
            script,
            [OWNER, INVOKER],
        );
    }
}

/// `CreatureEventAI::ProcessAction`.
fn event_ai(tables: &mut Tables<'_>, relays: &mut Relays) {
    let slots = [
        numbered!("action1_"; "type", "param1", "param2"),
        numbered!("action2_"; "type", "param1", "param2"),
        numbered!("action3_"; "type", "param1", "param2"),
    ];
    tables.cover(Table::Scripts, "creature_ai_scripts", |world, row| {
        let owner = row.i64("creature_id");
        let template = u32::try_from(owner)
            .ok()
            .and_then(|entry| world.templates.get(&creature(entry)));
        if template
            .and_then(|template| template.ai.as_ref())
            .is_some_and(|ai| !ai.is_empty() && ai != "EventAI")
        {
            return;
        }
        let event = match row.u32("event_type") {
            11 => SPAWNED,
            1 | 10 | 29 => [1, 0, 0],
            8 => [8, row.u32("event_param1"), 0],
            _ => UNPLAYED,
        };
        for [action, first, second] in slots.map(|fields| fields.map(|field| row.u32(field))) {
            let whom = |target| match target {
                0 => OWNER,
                6 | 7 => INVOKER,
                11 => [23, 0, 0],
                // The spell's own targets decide.
                15 => OWNER,
                _ => ENEMY,
            };
            let (command, id, second, parties) = match action {
                11 => (CAST, first, 0, [OWNER, whom(second)]),
                12 | 32 => (SUMMON, first, 0, [OWNER; 2]),
                28 => (REMOVE_AURA, second, 0, [whom(first); 2]),
                33 => (CREDIT, first, 0, [OWNER; 2]),
                41 => (DESPAWN, first, 0, [OWNER; 2]),
                53 if first.cast_signed() < 0 => {
                    (RELAY, 0, first.wrapping_neg(), [whom(second), OWNER])
                }
                53 => (RELAY, first, 0, [whom(second), OWNER]),
                _ => continue,
            };
            let own = Command {
                command,
                id,
                second,
                origin: row.origin,
                ..Command::default()
            };
            relays.add(world, (CREATURE_SCRIPT, owner), event, &[own], parties);
        }
    });
}
