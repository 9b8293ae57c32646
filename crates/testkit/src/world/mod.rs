//! A generated world of any size, as a dump in TrinityCore 4.3.4's columns.
//!
//! Each zone has ten areas. Each area has 200 spawns and a chain of ten quests. The first area's
//! chain moves it through four phases by `phase_area` and `conditions`, and the second's by
//! `spell_area`. The data has no faults, and needs no client files.

mod dump;

use std::io::{self, Write};

use self::dump::Dump;
use crate::Rng;

/// With this many zones: 300,000 spawns and 15,000 quests in 200 MB, mostly of unused tables.
pub const FULL_SIZE_ZONES: u32 = 150;

const BYTES_PER_ZONE: u64 = 200_000_000 / FULL_SIZE_ZONES as u64;
const AREAS: u32 = 10;
const QUESTS: u32 = 10;
const CREATURES: u32 = 160;
const GAMEOBJECTS: u32 = 40;
/// Templates of each area. The first ten are its quest givers, each spawned once.
const TEMPLATES: u32 = 30;
const STAGES: u32 = 4;
const QUESTS_PER_STAGE: u32 = 3;
const NORMAL_PHASE: u32 = 169;
const AREA_YARDS: f32 = 400.0;
const WORDS: [&str; 12] = [
    "the",
    "old",
    "harbour",
    "keeper\\'s",
    "lantern",
    "is",
    "lost;",
    "bring",
    "it",
    "(quickly),",
    "$N",
    "home.",
];

/// One area, by its number in the world.
#[derive(Debug, Clone, Copy)]
pub struct Area(pub u32);

impl Area {
    /// Its chain has four phases, the first on at the start and the next after every third quest.
    pub const PHASED_BY_CONDITIONS: Self = Self(0);
    pub const PHASED_BY_SPELLS: Self = Self(1);

    pub fn id(self) -> u32 {
        10_000 + self.0
    }

    fn zone(self) -> u32 {
        self.0 / AREAS
    }

    /// Forty zones share a map.
    pub fn map(self) -> u32 {
        let number = self.zone() / 40;
        [0, 1, 530, 571]
            .get(number as usize)
            .copied()
            .unwrap_or(1000 + number)
    }

    /// Its middle. All spawns stand at height 10.
    pub fn centre(self) -> (f32, f32) {
        let place = self.0 % (40 * AREAS);
        let along = |index: u32| (index as f32 - 10.0) * AREA_YARDS;
        (along(place / 20), along(place % 20))
    }

    /// The id of its `step`th quest, from 0.
    pub fn quest(self, step: u32) -> u32 {
        1 + self.0 * QUESTS + step
    }

    /// The guid of the creature that gives and takes that quest, in the phase of its time.
    pub fn giver(self, step: u32) -> u32 {
        1 + self.0 * CREATURES + step
    }

    fn template(self, number: u32) -> u32 {
        1 + self.0 * TEMPLATES + number
    }

    fn is_phased(self) -> bool {
        self.0 % AREAS < 2
    }

    /// As in real data, zones reuse a few hundred phase ids.
    fn phase(self, stage: u32) -> u32 {
        match self.is_phased() {
            true => 170 + (self.zone() % 40 * 2 + self.0 % AREAS) * STAGES + stage,
            false => NORMAL_PHASE,
        }
    }

    fn spell(self, stage: u32) -> u32 {
        100_000 + self.zone() * STAGES + stage
    }

    /// The quests whose reward starts and ends a stage; 0 for none.
    fn stage_quests(self, stage: u32) -> [u32; 2] {
        [stage, stage + 1].map(|edge| match edge {
            0 | STAGES => 0,
            _ => self.quest(edge * QUESTS_PER_STAGE - 1),
        })
    }
}

/// Writes the same dump on every call, and gives its size in bytes.
pub fn write_dump(zones: u32, out: impl Write) -> io::Result<u64> {
    let mut generator = Generator {
        dump: Dump::new(out)?,
        rng: Rng::with_seed(434),
        areas: zones * AREAS,
    };
    generator.phasing()?;
    generator.spawns()?;
    generator.templates()?;
    generator.quests()?;
    generator.bulky_tables(u64::from(zones) * BYTES_PER_ZONE)?;
    Ok(generator.dump.bytes)
}

struct Generator<W> {
    dump: Dump<W>,
    rng: Rng,
    areas: u32,
}

impl<W: Write> Generator<W> {
    /// Each area with each number below `count`.
    fn each(&self, count: u32) -> impl Iterator<Item = (Area, u32)> + use<W> {
        (0..self.areas).flat_map(move |area| (0..count).map(move |number| (Area(area), number)))
    }

    fn stages(&self, model: Area) -> impl Iterator<Item = (Area, u32)> + use<W> {
        self.each(STAGES)
            .filter(move |(area, _)| area.0 % AREAS == model.0)
    }

    fn prose(&mut self, words: usize) -> String {
        (0..words)
            .map(|_| WORDS[self.rng.usize(..WORDS.len())])
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn phasing(&mut self) -> io::Result<()> {
        self.dump
            .table("phase_area", "AreaId PhaseId Comment:s", 2, 0)?;
        for (area, stage) in self.each(STAGES).filter(|(area, _)| area.is_phased()) {
            if stage == 0 {
                self.dump
                    .row(format_args!("{},{NORMAL_PHASE},'Always'", area.id()))?;
            }
            if area.0 % AREAS == Area::PHASED_BY_CONDITIONS.0 {
                self.dump.row(format_args!(
                    "{},{},'Stage {stage}'",
                    area.id(),
                    area.phase(stage)
                ))?;
            }
        }

        let columns = "SourceTypeOrReferenceId:i SourceGroup SourceEntry:i SourceId:i ElseGroup \
            ConditionTypeOrReference:i ConditionTarget ConditionValue1 ConditionValue2 ConditionValue3 \
            NegativeCondition ErrorType ErrorTextId ScriptName:s Comment:s";
        self.dump.table("conditions", columns, 10, 0)?;
        for (area, step) in self.each(QUESTS) {
            let quest = area.quest(step);
            self.dump.row(format_args!(
                "15,{quest},0,0,0,9,0,{quest},0,0,0,0,0,'','Gossip while on the quest'"
            ))?;
        }
        for (area, stage) in self.stages(Area::PHASED_BY_CONDITIONS) {
            let (phase, id) = (area.phase(stage), area.id());
            for (negated, quest) in (0..)
                .zip(area.stage_quests(stage))
                .filter(|pair| pair.1 != 0)
            {
                self.dump.row(format_args!(
                    "26,{phase},{id},0,0,8,0,{quest},0,0,{negated},0,0,'',''"
                ))?;
            }
        }

        let columns = "spell area quest_start quest_end aura_spell:i racemask gender flags quest_start_status quest_end_status";
        self.dump.table("spell_area", columns, 3, 0)?;
        for (area, stage) in self.stages(Area::PHASED_BY_SPELLS) {
            let [start, end] = area.stage_quests(stage);
            self.dump.row(format_args!(
                "{},{},{start},{end},0,0,2,3,64,43",
                area.spell(stage),
                area.id()
            ))?;
        }
        let columns =
            "Id SpellID EffectIndex Effect EffectAura EffectMiscValue:i EffectMiscValueB:i";
        self.dump.table("spelleffect_dbc", columns, 1, 27)?;
        for (area, stage) in self.stages(Area::PHASED_BY_SPELLS) {
            self.dump.row(format_args!(
                "{0},{0},0,6,261,0,{1}",
                area.spell(stage),
                area.phase(stage)
            ))?;
        }

        self.dump.table(
            "playercreateinfo",
            "race class map zone position_x:f position_y:f position_z:f orientation:f",
            2,
            0,
        )?;
        let (x, y) = Area(0).centre();
        self.dump
            .row(format_args!("1,1,0,{},{x},{y},10,0", Area(0).id()))
    }

    fn spawns(&mut self) -> io::Result<()> {
        let columns = "guid id map zoneId areaId spawnMask phaseUseFlags phaseMask PhaseId:i PhaseGroup:i \
            terrainSwapMap:i position_x:f position_y:f position_z:f orientation:f spawntimesecs ScriptName:s VerifiedBuild:i";
        for (table, count, width) in [("creature", CREATURES, 28), ("gameobject", GAMEOBJECTS, 25)]
        {
            self.dump.table(table, columns, 1, width)?;
            for (area, number) in self.each(count) {
                let (template, phase) = match number {
                    step @ ..QUESTS if table == "creature" => {
                        (step, area.phase(step / QUESTS_PER_STAGE))
                    }
                    _ if number % 5 == 0 => (self.rng.u32(QUESTS..TEMPLATES), NORMAL_PHASE),
                    _ => (self.rng.u32(QUESTS..TEMPLATES), area.phase(number % STAGES)),
                };
                let mut near = |middle: f32| middle + (self.rng.f32() - 0.5) * AREA_YARDS * 0.9;
                let (x, y, facing) = (
                    near(area.centre().0),
                    near(area.centre().1),
                    self.rng.f32() * 6.0,
                );
                let (guid, entry, map, id) = (
                    1 + area.0 * count + number,
                    area.template(template),
                    area.map(),
                    area.id(),
                );
                self.dump.row(format_args!("{guid},{entry},{map},{id},{id},1,0,1,{phase},0,-1,{x:.2},{y:.2},10,{facing:.5},300,'',15595"))?;
            }
        }
        self.dump.table("creature_addon", "guid auras:t", 1, 12)?;
        for (area, number) in self.each(CREATURES).step_by(4) {
            self.dump.row(format_args!("{},NULL", area.giver(number)))?;
        }
        Ok(())
    }

    fn templates(&mut self) -> io::Result<()> {
        let columns = "entry modelid1 name:s subname:s npcflag scale:f unit_flags flags_extra AIName:s ScriptName:s";
        self.dump.table("creature_template", columns, 1, 83)?;
        for (area, number) in self.each(TEMPLATES) {
            let (entry, (name, flags)) = (
                area.template(number),
                if number < QUESTS {
                    ("Elder", 2)
                } else {
                    ("Beast", 0)
                },
            );
            self.dump.row(format_args!(
                "{entry},{},'{name} {entry}','',{flags},1,0,0,'SmartAI',''",
                entry % 30_000
            ))?;
        }
        self.dump.table(
            "gameobject_template",
            "entry type displayId name:s size:f ScriptName:s",
            1,
            44,
        )?;
        for (area, number) in self.each(TEMPLATES).filter(|(_, number)| *number >= QUESTS) {
            self.dump.row(format_args!(
                "{0},5,1,'Crate {0}',1,''",
                area.template(number)
            ))?;
        }
        let columns = "entryorguid:i source_type id link action_type action_param1 action_param2 target_type comment:t";
        self.dump.table("smart_scripts", columns, 4, 29)?;
        for (area, number) in self.each(TEMPLATES) {
            self.dump.row(format_args!(
                "{},0,0,0,1,0,0,1,'On aggro - Say line 0'",
                area.template(number)
            ))?;
        }
        Ok(())
    }

    fn quests(&mut self) -> io::Result<()> {
        let columns = "ID MinLevel QuestSortID:i RewardNextQuest LogTitle:t LogDescription:t QuestDescription:t";
        self.dump.table("quest_template", columns, 1, 130)?;
        for (area, step) in self.each(QUESTS) {
            let (quest, goal, story) = (area.quest(step), self.prose(15), self.prose(70));
            let next = if step + 1 < QUESTS { quest + 1 } else { 0 };
            self.dump.row(format_args!(
                "{quest},1,{},{next},'Errand {quest}','{goal}','{story}'",
                area.id()
            ))?;
        }
        self.dump.table(
            "quest_template_addon",
            "ID PrevQuestID:i NextQuestID:i ExclusiveGroup:i",
            1,
            20,
        )?;
        for (area, step) in self.each(QUESTS) {
            let previous = step.checked_sub(1).map_or(0, |step| area.quest(step));
            self.dump
                .row(format_args!("{},{previous},0,0", area.quest(step)))?;
        }
        for table in ["creature_queststarter", "creature_questender"] {
            self.dump.table(table, "id quest", 2, 0)?;
            for (area, step) in self.each(QUESTS) {
                self.dump
                    .row(format_args!("{},{}", area.template(step), area.quest(step)))?;
            }
        }
        Ok(())
    }

    /// Loot, paths and texts in equal parts, until the dump has about `total` bytes.
    fn bulky_tables(&mut self, total: u64) -> io::Result<()> {
        type Row<W> = fn(&mut Generator<W>, u32) -> String;
        let tables: [(_, _, Row<W>); 3] = [
            (
                "creature_loot_template",
                "Entry Item Chance:f LootMode MinCount MaxCount Comment:t",
                |this, row| {
                    format!(
                        "{},{},{:.4},1,1,{},NULL",
                        row / 40,
                        1000 + row % 40 * 997,
                        this.rng.f32() * 100.0,
                        this.rng.u8(1..5)
                    )
                },
            ),
            (
                "waypoint_data",
                "id point position_x:f position_y:f position_z:f delay action_chance",
                |this, row| {
                    let [x, y, z] =
                        [8000.0, 8000.0, 300.0].map(|reach| (this.rng.f32() - 0.5) * reach);
                    format!("{},{},{x:.2},{y:.2},{z:.4},0,100", row / 20, row % 20)
                },
            ),
            (
                "broadcast_text",
                "ID LanguageID Text:t Text1:t VerifiedBuild:i",
                |this, row| format!("{row},0,'{}','',15595", this.prose(30)),
            ),
        ];
        for (left, (name, columns, row)) in (1..=3).rev().zip(tables) {
            self.dump.table(name, columns, 2, 0)?;
            let share = total.saturating_sub(self.dump.bytes) / left;
            let (mut written, mut rows) = (0, 0);
            while written < share {
                let values = row(self, rows);
                self.dump.row(format_args!("{values}"))?;
                (written, rows) = (written + values.len() as u64 + 3, rows + 1);
            }
        }
        self.dump.flush()
    }
}
