//! Quests, their givers and enders, and saved characters.

use std::collections::BTreeMap;

use phasescope_core::unstable::Schema;
use phasescope_core::world::{Character, PoolMember, Quest, QuestPeriod, QuestRelation, Table};
use phasescope_core::{AreaId, EventId, QuestId, SpellId, TemplateId, Test, World};

use super::content;
use super::fields::Fields;
use super::spawns::{creature, gameobject};
use super::tables::Tables;

const DAILY: u32 = 0x1000;
const WEEKLY: u32 = 0x8000;
const UPDATES_PHASES: u32 = 0x40_0000;
// The bits of `SpecialFlags`.
const REPEATABLE: u32 = 0x1;
const DUNGEON_FINDER: u32 = 0x8;
const MONTHLY: u32 = 0x10;
const MANGOS_MONTHLY: u32 = 0x4;

pub(super) fn quests(tables: &mut Tables<'_>) {
    let schema = tables.schema();
    let read = |_: &World, row: &Fields<'_>| {
        let spells =
            ["RewardSpellCast", "RewardSpell", "RewardDisplaySpell"].map(|field| row.i32(field));
        let periods = [(WEEKLY, QuestPeriod::Weekly), (DAILY, QuestPeriod::Daily)];
        let period = periods
            .into_iter()
            .find(|(flag, _)| row.u32("Flags") & flag != 0)
            .map(|(_, period)| period);
        let counts = [
            "RequiredNpcOrGoCount1",
            "RequiredNpcOrGoCount2",
            "RequiredNpcOrGoCount3",
            "RequiredNpcOrGoCount4",
        ];
        let mut quest = build!(Quest {
            title: row.text("LogTitle"),
            sort: row.i32("QuestSortID"),
            min_level: row.i32("MinLevel").max(0).unsigned_abs(),
            repeatable: period.is_some(),
            period: period,
            level: row.i32("QuestLevel"),
            opposed_reputation: (
                row.u32("RequiredFactionId2"),
                row.i32("RequiredFactionValue2")
            ),
            start_item: row.u32("StartItem"),
            objective_counts: counts.map(|field| row.u32(field)),
            next_in_chain: QuestId(row.u32("RewardNextQuest")),
            reward_spell: SpellId(
                spells
                    .into_iter()
                    .find(|&spell| spell > 0)
                    .map_or(0, i32::unsigned_abs)
            ),
            origin: Some(row.origin),
        });
        quest.refreshes_phases = row.u32("Flags") & UPDATES_PHASES != 0;
        requirements(&mut quest, row, schema);
        if schema == Some(Schema::Retail) {
            // There every race is -1, and so 0 is none.
            let is_for_nobody = row.has("AllowableRaces") && quest.races() == 0;
            quest.tests.extend(is_for_nobody.then_some(Test::Race(0)));
            let tuning = row.u32("ContentTuningID");
            quest
                .tests
                .extend((tuning != 0).then_some(Test::TunedLevel(tuning)));
        }
        (QuestId(row.u32("ID")), quest, content::objectives(row))
    };
    let mut quests = Vec::with_capacity(tables.len("quest_template"));
    tables.cover_large(
        Table::Quests,
        "quest_template",
        read,
        |world, (id, quest, goals)| {
            if !goals.is_empty() {
                world.content.objectives.insert(id, goals);
            }
            quests.push((id, quest));
        },
    );
    tables.world().quests = BTreeMap::from_iter(quests);
    tables.each("quest_template_addon", |world, row| {
        let quest = world.quests.entry(QuestId(row.u32("ID"))).or_default();
        quest.addon_origin = Some(row.origin);
        requirements(quest, &row, schema);
    });
    for (name, quest, pool) in [
        ("pool_quest", "entry", "pool_entry"),
        ("quest_pool_members", "questId", "poolId"),
    ] {
        tables.each(name, |world, row| {
            let member = build!(PoolMember {
                pool: row.u32(pool),
                origin: row.origin
            });
            world.quest_pools.insert(QuestId(row.u32(quest)), member);
        });
    }
}

/// The columns that one core has in the template and another in the addon.
fn requirements(quest: &mut Quest, row: &Fields<'_>, schema: Option<Schema>) {
    let given = |field| row.has(field).then(|| row.u32(field));
    let signed = |field| given(field).map(u32::cast_signed);
    quest.max_level = given("MaxLevel").unwrap_or(quest.max_level);
    if row.has("AllowableRaces") {
        (quest.race_mask, quest.race_mask_high) = row.halves("AllowableRaces");
    }
    quest.class_mask = given("AllowableClasses").unwrap_or(quest.class_mask);
    quest.accept_spell = given("SourceSpellID").map_or(quest.accept_spell, SpellId);
    quest.previous = signed("PrevQuestID").unwrap_or(quest.previous);
    quest.next = signed("NextQuestID").unwrap_or(quest.next);
    quest.exclusive_group = signed("ExclusiveGroup").unwrap_or(quest.exclusive_group);
    quest.breadcrumb_for = given("BreadcrumbForQuestId").map_or(quest.breadcrumb_for, QuestId);
    let pair = |id, value| given(id).map(|id| (id, row.i32(value)));
    quest.skill = pair("RequiredSkillID", "RequiredSkillPoints").unwrap_or(quest.skill);
    quest.min_reputation =
        pair("RequiredMinRepFaction", "RequiredMinRepValue").unwrap_or(quest.min_reputation);
    quest.max_reputation =
        pair("RequiredMaxRepFaction", "RequiredMaxRepValue").unwrap_or(quest.max_reputation);
    quest.timed |= row.u32("TimeAllowed") != 0;

    let mut special = row.u32("SpecialFlags");
    if schema == Some(Schema::Mangos) {
        special = special & !MONTHLY | ((special & MANGOS_MONTHLY) * (MONTHLY / MANGOS_MONTHLY));
    }
    quest.repeatable |= special & (REPEATABLE | MONTHLY) != 0;
    if special & DUNGEON_FINDER != 0 {
        quest.period = Some(QuestPeriod::Daily);
    } else if special & MONTHLY != 0 {
        quest.period = quest.period.or(Some(QuestPeriod::Monthly));
    }
}

pub(super) fn relations(tables: &mut Tables<'_>) {
    for (name, template) in [
        ("creature", creature as fn(u32) -> TemplateId),
        ("gameobject", gameobject),
    ] {
        let relation = |row: Fields<'_>| {
            build!(QuestRelation {
                template: template(row.u32("id")),
                quest: QuestId(row.u32("quest")),
                origin: row.origin,
            })
        };
        for givers in ["queststarter", "questrelation"] {
            tables.each(&format!("{name}_{givers}"), |world, row| {
                world.quest_givers.push(relation(row))
            });
        }
        tables.each(&format!("game_event_{name}_quest"), |world, row| {
            let event = EventId(row.u32("eventEntry"));
            let mut giver = relation(row);
            giver.event = Some(event);
            world.quest_givers.push(giver);
        });
        for enders in ["questender", "involvedrelation"] {
            tables.each(&format!("{name}_{enders}"), |world, row| {
                world.quest_enders.push(relation(row))
            });
        }
    }
    let mut events: BTreeMap<QuestId, Vec<EventId>> = BTreeMap::new();
    tables.each("game_event_quest", |_, row| {
        events
            .entry(QuestId(row.u32("quest")))
            .or_default()
            .push(EventId(row.u32("event")));
    });
    for mut giver in std::mem::take(&mut tables.world().quest_givers) {
        let own = events
            .get(&giver.quest)
            .map(|all| all.iter().copied().map(Some).collect());
        for event in own.unwrap_or_else(|| vec![giver.event]) {
            giver.event = event;
            tables.world().quest_givers.push(giver);
        }
    }
}

pub(super) fn characters(tables: &mut Tables<'_>) {
    const STATUS_REWARDED: u32 = 6;
    tables.each("characters", |world, row| {
        let character = build!(Character {
            name: row.text("name"),
            race: row.u32("race"),
            class: row.u32("class"),
            gender: row.u32("gender"),
            level: row.u32("level"),
            location: row.has("position_x").then(|| row.location()),
            zone: AreaId(row.u32("zone")),
            origin: row.origin,
        });
        world.characters.insert(row.u32("guid"), character);
    });
    tables.each("character_queststatus", |world, row| {
        let (character, quest) = (owner(world, &row), QuestId(row.u32("quest")));
        match row.u32("status") {
            status if status == STATUS_REWARDED || row.u32("rewarded") != 0 => {
                character.rewarded.push(quest)
            }
            0 => {}
            status => character.log.push((quest, status)),
        }
    });
    tables.each("character_queststatus_rewarded", |world, row| {
        owner(world, &row)
            .rewarded
            .extend((row.u32("active") != 0).then(|| QuestId(row.u32("quest"))));
    });
    tables.each("character_aura", |world, row| {
        owner(world, &row).auras.push(SpellId(row.u32("spell")))
    });
    for character in tables.world().characters.values_mut() {
        character.rewarded.sort_unstable();
        character.rewarded.dedup();
        character.auras.sort_unstable();
        character.auras.dedup();
    }
}

fn owner<'w>(world: &'w mut World, row: &Fields<'_>) -> &'w mut Character {
    world
        .characters
        .entry(row.u32("guid"))
        .or_insert_with(|| build!(Character { origin: row.origin }))
}
