//! Checks `conditions` rows as the server's loader does, and files them under what they gate.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::{DropReason, DroppedRow, Index, Realm};
use crate::behaviour::{Source, TREE_TYPES};
use crate::player::{ALLIANCE, HORDE};
use crate::world::{Condition, Table};
use crate::{
    AreaId, Fact, MapId, PhaseId, QuestId, SpawnId, SpawnKind, SpellId, TemplateId, Test, TriggerId,
};

/// What a list of conditions gates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Gated {
    /// Source type 26: a `phase_area` row.
    Phase(AreaId, PhaseId),
    /// Source type 25: a terrain swap, by the map that it swaps in.
    Swap(MapId),
    /// Source type 28: the `spell_area` rows of a spell and an area.
    SpellArea(SpellId, AreaId),
    /// Source type 19: taking a quest.
    Quest(QuestId),
    /// Source type 30: an area trigger.
    Trigger(TriggerId),
    /// A negative source type: whatever refers to it.
    Reference(i32),
    /// Seeing the spawns of a template or, where the guid is not 0, one of them.
    Sight(TemplateId, u32),
    /// Opening a creature entry's gossip.
    Hello(u32),
    /// Source type 15: a gossip menu's option.
    GossipOption(u32, u32),
    /// Source type 17: casting a spell.
    Cast(SpellId),
    /// Source type 13: whom the effects in this mask pick.
    SpellTarget(SpellId, u32),
    /// Source type 18: a creature entry's click spell.
    Click(u32, SpellId),
    /// Source type 22: a `smart_scripts` row, by source type, owner and id.
    Script(u32, i32, u32),
    /// The triggers that the server places, by the key of their template.
    PlacedTrigger(u32, u32),
    /// A spawn group, which is tested against the map.
    SpawnGroup(u32),
    /// A row of PlayerCondition.db2, to which these add.
    PlayerCondition(u32),
}

impl Condition {
    /// What the row gates under TrinityCore, if it is a phase, swap, area spell, quest or trigger.
    /// [`Realm::gated`] answers for any server and source type.
    pub fn gated(&self) -> Option<Gated> {
        let entry = self.source_entry.cast_unsigned();
        Some(match self.source_type {
            ..=-1 => Gated::Reference(self.source_type),
            19 => Gated::Quest(QuestId(entry)),
            25 => Gated::Swap(MapId(entry)),
            26 => Gated::Phase(AreaId(entry), PhaseId(self.source_group)),
            28 => Gated::SpellArea(SpellId(self.source_group), AreaId(entry)),
            30 => Gated::Trigger(TriggerId(entry)),
            _ => return None,
        })
    }
}

impl Realm {
    /// What a row gates on this server. For a phase, area 0 stands for every area of that phase.
    pub fn gated(&self, row: &Condition) -> Option<Gated> {
        let dialect = &self.behaviour().conditions;
        let (group, entry) = (row.source_group, row.source_entry.cast_unsigned());
        if row.source_type < 0 {
            return dialect.is_full.then_some(Gated::Reference(row.source_type));
        }
        Some(match dialect.source(row.source_type)? {
            Source::Phase => Gated::Phase(AreaId(entry), PhaseId(group)),
            Source::Swap => Gated::Swap(MapId(entry)),
            Source::SpellArea => Gated::SpellArea(SpellId(group), AreaId(entry)),
            Source::Quest => Gated::Quest(QuestId(entry)),
            Source::Trigger => Gated::Trigger(TriggerId(entry)),
            Source::Sight { groups, .. } => {
                let mut kinds = groups
                    .into_iter()
                    .zip([SpawnKind::Creature, SpawnKind::GameObject]);
                let (_, kind) = kinds.find(|(own, _)| *own == group)?;
                Gated::Sight(TemplateId { kind, entry }, row.source_id.cast_unsigned())
            }
            Source::Hello => Gated::Hello(entry),
            Source::GossipOption => Gated::GossipOption(group, entry),
            Source::Cast => Gated::Cast(SpellId(entry)),
            Source::SpellTarget => Gated::SpellTarget(SpellId(entry), group),
            Source::Click => Gated::Click(group, SpellId(entry)),
            Source::PlacedTrigger => Gated::PlacedTrigger(group, entry),
            Source::SpawnGroup => Gated::SpawnGroup(entry),
            Source::PlayerCondition => Gated::PlayerCondition(entry),
            Source::Script => Gated::Script(
                row.source_id.cast_unsigned(),
                row.source_entry,
                group.wrapping_sub(1),
            ),
        })
    }

    /// The `conditions` rows that gate something, by else group. An empty list passes.
    pub fn conditions(&self, gated: Gated) -> &[usize] {
        self.conditions.get(gated)
    }

    /// Every list that has rows.
    pub fn condition_lists(&self) -> impl Iterator<Item = (Gated, &[usize])> {
        self.conditions
            .0
            .iter()
            .map(|(gated, rows)| (*gated, rows.as_slice()))
    }

    /// The tests of a list and of every list that it refers to.
    pub fn tests(&self, gated: Gated) -> Vec<Test> {
        let mut tests = self.listed_tests(gated);
        let clauses = tests.iter().filter_map(|&test| self.expand(test));
        let parts: Vec<Test> = clauses
            .flat_map(|clause| self.clause_tests(&clause))
            .collect();
        tests.extend(parts);
        tests
    }

    /// The same, without the parts of those that have several.
    pub(crate) fn listed_tests(&self, gated: Gated) -> Vec<Test> {
        let mut lists = alloc::vec![gated];
        let mut tests = Vec::new();
        let mut next = 0;
        while let Some(&list) = lists.get(next) {
            next += 1;
            for &row in self.conditions(list) {
                match self.test(&self.world.conditions[row]) {
                    Test::Reference(id) if lists.contains(&Gated::Reference(id)) => {}
                    Test::Reference(id) => lists.push(Gated::Reference(id)),
                    test => tests.push(test),
                }
            }
        }
        tests
    }

    pub(super) fn load_conditions(&mut self) {
        let world = self.world.clone();
        let mut rows_of_phase = Index::default();
        for row in self.all_phase_rows() {
            rows_of_phase.add(world.phase_areas[row].phase, row);
        }
        let mut erased = BTreeSet::new();
        for (index, row) in world.conditions.iter().enumerate() {
            let Some(gated) = self.gated(row) else {
                continue;
            };
            let targets: Vec<Gated> = match gated {
                Gated::Phase(area, phase) => (rows_of_phase.get(phase).iter())
                    .map(|&row| world.phase_areas[row].area)
                    .filter(|&own| area.0 == 0 || own == area)
                    .map(|own| Gated::Phase(own, phase))
                    .collect(),
                _ => alloc::vec![gated],
            };
            let fault = if self.behaviour().conditions.is_full {
                self.row_fault(row, gated)
            } else {
                self.plain_fault(row)
            };
            let unmatched = targets.is_empty() && world.has_all(Table::PhaseAreas);
            let fault = fault.or(unmatched.then_some(DropReason::NothingToGate));
            if self.behaviour().conditions.is_tree && matches!(gated, Gated::Reference(_)) {
                if erased.contains(&gated) {
                    continue;
                } else if fault.is_some() {
                    erased.insert(gated);
                    self.conditions.0.remove(&gated);
                }
            }
            if self.keeps(DroppedRow::Condition(index), fault) {
                targets
                    .into_iter()
                    .for_each(|target| self.conditions.add(target, index));
            }
        }
        for rows in self.conditions.0.values_mut() {
            rows.sort_by_key(|&row| world.conditions[row].else_group);
        }
    }

    /// `ConditionMgr::LoadConditions` and `isSourceTypeValid`.
    fn row_fault(&self, row: &Condition, gated: Gated) -> Option<DropReason> {
        let bad = |is_bad: bool, column| is_bad.then_some(DropReason::BadValue(column));
        let source = self.behaviour().conditions.source(row.source_type);
        let (targets, has_group, has_id) = match source {
            None => (1, true, true),
            Some(Source::Phase | Source::SpellArea | Source::PlacedTrigger) => (1, true, false),
            Some(
                Source::Swap
                | Source::Quest
                | Source::Trigger
                | Source::Hello
                | Source::SpawnGroup
                | Source::PlayerCondition,
            ) => (1, false, false),
            // Only 4.3.4, whose creatures are type 3, has no second target.
            Some(Source::Sight { by_guid, groups }) => {
                (1 + u32::from(groups[0] != 3), true, by_guid)
            }
            Some(Source::Cast) => (2, false, false),
            Some(Source::GossipOption | Source::SpellTarget | Source::Click) => (2, true, false),
            Some(Source::Script) => (3, true, true),
        };
        let own = match row.kind {
            // The entries of a tree come in ascending order, so its operands are loaded by now.
            ..0 if self.behaviour().conditions.is_tree && source.is_none() => self
                .conditions(Gated::Reference(row.kind))
                .is_empty()
                .then_some(DropReason::UnknownCondition(row.kind.unsigned_abs())),
            ..0 => (row.kind == row.source_type).then_some(DropReason::SelfReference),
            _ => bad(row.target >= targets, "ConditionTarget").or_else(|| self.type_fault(row)),
        };
        let is_another_spawn = matches!(gated, Gated::Sight(template, guid)
if self.spawn(SpawnId { kind: template.kind, guid }).is_some_and(|spawn| guid != 0 && spawn.entry != template.entry));
        own.or(bad(
            !has_id && row.source_id != 0 || is_another_spawn,
            "SourceId",
        ))
        .or(bad(!has_group && row.source_group != 0, "SourceGroup"))
    }

    /// A server that has four types, and checks no ids.
    fn plain_fault(&self, row: &Condition) -> Option<DropReason> {
        match row.kind {
            ..0 => Some(DropReason::UnsupportedReference),
            kind if !self.behaviour().conditions.has_type(kind) => {
                Some(DropReason::UnsupportedType(kind))
            }
            _ if row.source_entry == 0 => Some(DropReason::BadValue("SourceEntry")),
            _ => (row.source_group == 0).then_some(DropReason::BadValue("SourceGroup")),
        }
    }

    /// `ConditionMgr::isConditionTypeValid`.
    fn type_fault(&self, row: &Condition) -> Option<DropReason> {
        let dialect = &self.behaviour().conditions;
        if !dialect.has_type(row.kind) {
            let offset = if row.kind > TREE_TYPES && dialect.is_tree {
                TREE_TYPES
            } else {
                0
            };
            return Some(DropReason::UnsupportedType(row.kind - offset));
        }
        // Values are checked alike whoever the target is.
        let test = self.test(&Condition { target: 0, ..*row });
        let columns = if self.behaviour().conditions.is_tree {
            ["value1", "value2"]
        } else {
            ["ConditionValue1", "ConditionValue2"]
        };
        let first = |is_bad: bool| is_bad.then_some(DropReason::BadValue(columns[0]));
        let second = |is_bad: bool| is_bad.then_some(DropReason::BadValue(columns[1]));
        let quest = match test {
            Test::QuestIn(..) if !dialect.checks_quest_of_state => None,
            Test::Fact(Fact::Done(quest), ..) => Some(quest),
            _ => test.quest(),
        };
        if let Some(quest) = quest.filter(|&quest| self.lacks_quest(quest)) {
            return Some(DropReason::UnknownQuest(quest));
        }
        match test {
            Test::Aura(spell, _) | Test::Fact(Fact::Spell(spell), ..)
                if self.lacks_spell(spell) =>
            {
                Some(DropReason::UnknownSpell(spell))
            }
            Test::Aura(_, index) => second(index >= dialect.effects),
            Test::QuestIn(_, mask) => second(mask >= 128),
            Test::Zone(zone) if self.lacks_area(zone) => Some(DropReason::UnknownArea(zone)),
            Test::Area(area) if dialect.is_tree => self
                .lacks_area(area)
                .then_some(DropReason::UnknownArea(area)),
            Test::Zone(zone) => self
                .area(zone)
                .filter(|area| self.zone(area.id) != area.id)
                .map(|_| DropReason::NotAZone(zone)),
            Test::Map(map) => self.lacks_map(map).then_some(DropReason::UnknownMap(map)),
            Test::Team(team) => first(team != ALLIANCE && team != HORDE),
            Test::Class(mask) => first(mask & self.behaviour().classes == 0),
            Test::Race(mask) => first(mask & self.behaviour().races == 0),
            Test::Gender(gender) => first(gender > 1),
            Test::Level(_, comparison) => second(comparison > 4),
            Test::Event(event) => {
                let unknown =
                    self.world.has_all(Table::Events) && !self.world.events.contains_key(&event);
                unknown.then_some(DropReason::UnknownEvent(event))
            }
            Test::Phase(phase) => self
                .lacks_phase(phase)
                .then_some(DropReason::UnknownPhase(phase)),
            Test::Fact(Fact::Item(item) | Fact::Equipped(item), ..)
                if self.world.has_all(Table::Items) && !self.world.items.contains_key(&item) =>
            {
                first(true)
            }
            Test::Fact(Fact::Item(_) | Fact::Skill(_), least, _) => second(least == 0),
            Test::Objective(quest, number, count) => match self.world.extras.objectives.get(&quest)
            {
                Some(all) => {
                    let limit = all.get(number as usize - 1).map(|own| own.amount);
                    (Some(count.cast_signed()) > limit)
                        .then_some(DropReason::BadValue("ConditionValue3"))
                }
                None => second(number > 4),
            },
            Test::Difficulty(mask) => first(mask > 0xF),
            _ => None,
        }
    }
}
