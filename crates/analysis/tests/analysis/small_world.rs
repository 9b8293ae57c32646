//! Seeded worlds that are small enough to search whole, with every kind of row that `how` reads.

use std::sync::Arc;

use phasescope_core::world::{
    Condition, Coverage, Effect, PhaseArea, Quest, QuestRelation, Spawn, Spell, SpellArea, Table,
};
use phasescope_core::{
    AreaId, DEFAULT_PHASE, Login, NoGround, Options, PhaseId, Point, QuestId, Realm, Rules, Scope,
    Session, SpawnId, SpellId, World,
};
use testkit::Rng;

pub const QUESTS: [QuestId; 4] = [QuestId(1), QuestId(2), QuestId(3), QuestId(4)];
/// The masks name races 1 to 3 and classes 1 and 2, so these stand for every other.
pub const RACES: [u32; 5] = [1, 2, 3, 4, 5];
pub const CLASSES: [u32; 3] = [1, 2, 3];
pub const LEVELS: [u32; 2] = [10, 20];
const INVERSE: u32 = 2;
const AREA: AreaId = AreaId(11);
const ZONE: AreaId = AreaId(10);
const SPELLS: [SpellId; 2] = [SpellId(100), SpellId(101)];

/// A level 10 human warrior, among the spawns.
pub fn login(world: World, rules: Rules) -> Session {
    let realm = Arc::new(Realm::new(Arc::new(world), Options::new(rules)));
    let mut login = Login::default();
    (login.at, login.level) = (Some(Point::new(1.0, 1.0, 1.0).into()), Some(LEVELS[0]));
    Session::login(realm, Arc::new(NoGround), &login, Scope::Nothing)
        .unwrap()
        .0
}

pub fn spawn(guid: u32, phase: u32) -> Spawn {
    let mut spawn = Spawn::default();
    (spawn.id, spawn.entry) = (SpawnId::creature(guid), guid);
    (spawn.zone, spawn.area, spawn.location.point) = (ZONE, AREA, Point::new(1.0, 1.0, 1.0));
    (spawn.phase, spawn.phase_mask) = (PhaseId(phase), phase);
    spawn
}

pub fn phase_row(phase: u32) -> PhaseArea {
    let mut row = PhaseArea::default();
    (row.area, row.phase) = (AREA, PhaseId(phase));
    row
}

/// The phase needs the quest turned in.
pub fn rewarded(phase: u32, quest: u32) -> Condition {
    let mut row = Condition::default();
    (row.source_type, row.source_group, row.source_entry) = (26, phase, AREA.0.cast_signed());
    (row.kind, row.values[0]) = (8, quest);
    row
}

/// Each of so many seeds under each rule set.
pub fn every_case(seeds: u64) -> impl Iterator<Item = (u64, Rules)> {
    Rules::ALL
        .iter()
        .flat_map(move |&rules| (0..seeds).map(move |seed| (seed, rules)))
}

pub fn generate(seed: u64, rules: Rules) -> World {
    let (mut world, rng) = (World::default(), &mut Rng::with_seed(seed));
    let ordinary = Realm::new(Arc::default(), Options::new(rules)).default_phase();
    let uses_masks = ordinary != DEFAULT_PHASE;
    let phases = if uses_masks {
        [1, 2, 4, 8]
    } else {
        [169, 170, 171, 172]
    };
    world
        .coverage
        .insert(Table::SpellEffects, Coverage::Complete);
    // Without their flags, master's phases might be cosmetic.
    if rules == Rules::TrinityMaster {
        world.coverage.insert(Table::Phases, Coverage::Complete);
        world
            .phases
            .extend(phases.map(|phase| (PhaseId(phase), Default::default())));
    }
    for id in QUESTS {
        world.quests.insert(id, quest(rng, id));
        if rng.u8(..5) == 0 {
            let mut row = condition(rng, &[8, 9, 14, 28, 47, 16]);
            (row.source_type, row.source_entry) = (19, id.0.cast_signed());
            world.conditions.push(row);
        }
    }
    for (phase, area) in phases
        .into_iter()
        .flat_map(|phase| [(phase, AREA), (phase, ZONE)])
    {
        if rng.u8(..5) >= 2 {
            continue;
        }
        let mut row = phase_row(phase);
        row.area = area;
        world.phase_areas.push(row);
        for _ in 0..rng.u8(1..5) {
            let mut row = condition(rng, &[8, 8, 8, 9, 28, 14, 47, 1, 6, 15, 16, 27]);
            (row.source_type, row.source_group, row.source_entry) =
                (26, phase, area.0.cast_signed());
            world.conditions.push(row);
        }
    }
    for spell in SPELLS {
        let mut effect = Effect::default();
        (effect.effect, effect.aura, effect.misc) = (6, 261, [pick(rng, &phases).cast_signed(); 2]);
        world
            .spells
            .entry(spell)
            .or_insert_with(Spell::default)
            .effects
            .push(effect);
        world
            .spell_areas
            .extend((0..rng.u8(..3)).map(|_| spell_area(rng, spell)));
    }
    for (guid, phase) in (1..).zip(phases.into_iter().chain([0, phases[1], 0])) {
        let mut spawn = spawn(guid, phase);
        spawn.use_flags = if guid > 5 { INVERSE } else { 0 };
        world.spawns.push(spawn);
    }
    for quest in QUESTS {
        for rows in [&mut world.quest_givers, &mut world.quest_enders] {
            let mut row = QuestRelation::default();
            (row.quest, row.template.entry) = (quest, rng.u32(1..=5));
            rows.push(row);
        }
    }
    for row in &mut world.spell_areas {
        let other = SPELLS[usize::from(row.spell == SPELLS[0])];
        row.aura_spell = seldom(rng, 5, |rng| other.0.cast_signed() * pick(rng, &[1, -1]));
    }
    // In two phases where there are masks, and otherwise the inverse of the ordinary world.
    let mut last = spawn(8, ordinary.0);
    (last.phase_mask, last.use_flags) = (pick(rng, &[3, 5, 6, 10]), INVERSE);
    world.spawns.push(last);
    world
}

fn pick<Item: Copy>(rng: &mut Rng, items: &[Item]) -> Item {
    items[rng.usize(..items.len())]
}

/// `value` one time in `times`, and otherwise nothing.
fn seldom<Value: Default>(
    rng: &mut Rng,
    times: u8,
    value: impl FnOnce(&mut Rng) -> Value,
) -> Value {
    if rng.u8(..times) == 0 {
        value(rng)
    } else {
        Value::default()
    }
}

fn quest(rng: &mut Rng, id: QuestId) -> Quest {
    let other = |rng: &mut Rng| QuestId((id.0 + rng.u32(..3)) % 4 + 1);
    let mut quest = Quest::default();
    quest.origin = Some(Default::default());
    quest.refreshes_phases = id.0.is_multiple_of(2);
    quest.previous = seldom(rng, 2, |rng| {
        other(rng).0.cast_signed() * pick(rng, &[1, 1, 1, -1])
    });
    quest.next = seldom(rng, 5, |rng| other(rng).0.cast_signed());
    quest.next_in_chain = seldom(rng, 6, other);
    quest.breadcrumb_for = seldom(rng, 8, other);
    quest.exclusive_group = seldom(rng, 3, |rng| pick(rng, &[1, 1, -1]));
    quest.race_mask = seldom(rng, 5, |rng| rng.u32(1..8));
    quest.class_mask = seldom(rng, 6, |rng| rng.u32(1..4));
    quest.min_level = seldom(rng, 6, |_| LEVELS[1]);
    quest.reward_spell = seldom(rng, 8, |rng| pick(rng, &SPELLS));
    quest
}

fn condition(rng: &mut Rng, kinds: &[i32]) -> Condition {
    let mut row = Condition::default();
    (row.kind, row.else_group, row.negative) = (pick(rng, kinds), rng.u32(..2), rng.u8(..3) == 0);
    row.values = match row.kind {
        1 => [pick(rng, &SPELLS).0, 0, 0],
        6 => [pick(rng, &[67, 469]), 0, 0],
        15 => [rng.u32(1..4), 0, 0],
        16 => [rng.u32(1..8), 0, 0],
        27 => [LEVELS[1], pick(rng, &[2, 3]), 0],
        _ => [pick(rng, &QUESTS).0, rng.u32(1..128), 0],
    };
    row
}

fn spell_area(rng: &mut Rng, spell: SpellId) -> SpellArea {
    let mut row = SpellArea::default();
    (row.spell, row.area, row.gender) = (spell, pick(rng, &[AREA, ZONE]), 2);
    (row.autocast, row.autoremove) = (rng.u8(..6) > 0, true);
    (row.quest_start, row.quest_start_status) =
        (pick(rng, &QUESTS), pick(rng, &[64, 64, 66, 74, 8]));
    (row.quest_end, row.quest_end_status) = (
        seldom(rng, 2, |rng| pick(rng, &QUESTS)),
        pick(rng, &[11, 9, 1]),
    );
    row.race_mask = seldom(rng, 6, |rng| rng.u32(1..8));
    row
}
