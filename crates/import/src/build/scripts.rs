//! Scripts in the database, and the rows through which a player sets them off.

use std::collections::BTreeMap;

use phasescope_core::world::{
    CommandScript, GossipOption, Item, ScriptName, SmartScript, SpellClick, Summon, SummonGroup,
    Table,
};
use phasescope_core::{QuestId, SpellId, World};

use super::fields::Fields;
use super::population::KINDS;
use super::spawns::{creature, difficulty_mask, gameobject};
use super::tables::Tables;

pub(super) fn smart_scripts(tables: &mut Tables<'_>) {
    let count = tables.len("smart_scripts");
    tables.world().smart_scripts.reserve_exact(count);
    let read = |world: &World, row: &Fields<'_>| {
        let mut script = build!(SmartScript {
            source_type: row.u32("source_type"),
            owner: row.i64("entryorguid"),
            id: row.u32("id"),
            link: row.u32("link"),
            event: row.u32("event_type"),
            stage_mask: row.u32("event_phase_mask"),
            chance: row.u32("event_chance"),
            flags: row.u32("event_flags"),
            action: row.u32("action_type"),
            target: row.u32("target_type"),
            point: row.point(["target_x", "target_y", "target_z"]),
            orientation: row.f32("target_o"),
            origin: row.origin,
        });
        script.event_params = [
            "event_param1",
            "event_param2",
            "event_param3",
            "event_param4",
        ]
        .map(|field| row.u32(field));
        script.params = [
            "action_param1",
            "action_param2",
            "action_param3",
            "action_param4",
            "action_param5",
            "action_param6",
        ]
        .map(|field| row.u32(field));
        script.target_params =
            ["target_param1", "target_param2", "target_param3"].map(|field| row.u32(field));
        if row.has("Difficulties") {
            // The flags that once named difficulties are free there.
            let listed = difficulty_mask(row, "Difficulties") << 1;
            script.flags = script.flags & !0x1E | listed;
            if listed == 0 && !row.text("Difficulties").is_empty() {
                script.chance = script.chance.clamp(1, 99);
            }
        }
        if let Some(&(kind, _)) = KINDS
            .get(script.source_type as usize)
            .filter(|_| script.owner < 0)
        {
            let own = world.spawn_id(kind, script.owner.unsigned_abs());
            script.owner = own.map_or(script.owner, |own| -i64::from(own.guid));
        }
        script
    };
    tables.cover_large(Table::Scripts, "smart_scripts", read, |world, script| {
        world.smart_scripts.push(script)
    });
}

pub(super) fn other_scripts(tables: &mut Tables<'_>) {
    tables.each("event_scripts", |world, row| {
        world.event_scripts.push(command(&row, 0))
    });
    let has_names = tables.is_variant("spell_scripts");
    tables.each("spell_scripts", |world, row| {
        if has_names {
            let names = world
                .spell_script_names
                .entry(SpellId(row.u32("Id")))
                .or_default();
            names.push(script_name(&row, "ScriptName"));
        } else {
            world.spell_scripts.push(command(&row, row.u32("effIndex")));
        }
    });
    tables.each("spell_script_names", |world, row| {
        let spell = SpellId(row.i32("spell_id").unsigned_abs());
        world
            .spell_script_names
            .entry(spell)
            .or_default()
            .push(script_name(&row, "ScriptName"));
    });
    tables.each("creature_summon_groups", |world, row| {
        world.summons.push(build!(Summon {
            template: creature(row.u32("entry")),
            group: summon_group(&row, row.u32("summonType"), row.u32("summonTime")),
            origin: row.origin,
        }));
    });
    tables.each("gameobject_summon_groups", |world, row| {
        const TIMED: u32 = 3;
        world.summons.push(build!(Summon {
            template: gameobject(row.u32("entry")),
            group: summon_group(&row, TIMED, row.u32("respawnTime").saturating_mul(1000)),
            origin: row.origin,
        }));
    });
    for name in ["vehicle_accessory", "vehicle_template_accessory"] {
        tables.each(name, |world, row| {
            world.summons.push(build!(Summon {
                template: creature(row.u32("accessory_entry")),
                origin: row.origin,
            }));
        });
    }
}

pub(super) fn script_name(row: &Fields<'_>, field: &'static str) -> ScriptName {
    build!(ScriptName {
        name: row.text(field),
        origin: row.origin,
    })
}

fn command(row: &Fields<'_>, effect: u32) -> CommandScript {
    build!(CommandScript {
        id: row.u32("id"),
        effect: effect,
        delay: row.u32("delay"),
        command: row.u32("command"),
        values: [row.u32("datalong"), row.u32("datalong2")],
        point: row.point(["x", "y", "z"]),
        orientation: row.f32("o"),
        origin: row.origin,
    })
}

/// `None` for a group that a map's code summons.
fn summon_group(row: &Fields<'_>, despawn_type: u32, lifetime: u32) -> Option<SummonGroup> {
    let template = [creature, gameobject]
        .get(row.u32("summonerType") as usize)
        .copied()?;
    Some(build!(SummonGroup {
        summoner: template(row.u32("summonerId")),
        id: row.u32("groupId"),
        point: row.point(["position_x", "position_y", "position_z"]),
        orientation: row.f32("orientation"),
        despawn_type: despawn_type,
        lifetime: lifetime,
    }))
}

pub(super) fn interactions(tables: &mut Tables<'_>) {
    tables.each("npc_spellclick_spells", |world, row| {
        world.spell_clicks.push(build!(SpellClick {
            entry: row.u32("npc_entry"),
            spell: SpellId(row.u32("spell_id")),
            flags: row.u32("cast_flags"),
            user_type: row.u32("user_type"),
            origin: row.origin,
        }));
    });
    let mut next_menus = BTreeMap::new();
    tables.each("gossip_menu_option_action", |_, row| {
        next_menus.insert(
            (row.u32("MenuID"), row.u32("OptionIndex")),
            row.u32("ActionMenuID"),
        );
    });
    let number = if tables.is_variant("gossip_menu_option") {
        "id"
    } else {
        "OptionID"
    };
    tables.cover(Table::GossipOptions, "gossip_menu_option", |world, row| {
        let (menu, id) = (row.u32("MenuID"), row.u32(number));
        let next_menu = next_menus.get(&(menu, id)).copied();
        world.gossip_options.push(build!(GossipOption {
            menu: menu,
            id: id,
            text: row.text("OptionText"),
            next_menu: next_menu.unwrap_or(row.u32("ActionMenuID")),
            origin: row.origin,
        }));
    });
    tables.cover(Table::Items, "item_template", |world, row| {
        let slots = [
            ("spellid_1", "spelltrigger_1"),
            ("spellid_2", "spelltrigger_2"),
            ("spellid_3", "spelltrigger_3"),
            ("spellid_4", "spelltrigger_4"),
            ("spellid_5", "spelltrigger_5"),
        ];
        let spells = slots
            .into_iter()
            .filter(|(spell, _)| row.i32(spell) > 0)
            .map(|(spell, trigger)| (SpellId(row.u32(spell)), row.u32(trigger)));
        let item = build!(Item {
            name: row.text("name"),
            spells: spells.collect(),
            starts_quest: QuestId(row.u32("startquest")),
            script: row.text("ScriptName"),
            origin: row.origin,
        });
        world.items.insert(row.u32("entry"), item);
    });
}
