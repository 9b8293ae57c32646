//! Checks `conditions` rows as the server's loader does, and files them under what they gate.

use alloc::vec::Vec;

use super::{DropReason, DroppedRow, Index, Realm};
use crate::player::{ALLIANCE, HORDE};
use crate::world::{Condition, Table};
use crate::{AreaId, MapId, PhaseId, QuestId, SpellId, Test, TriggerId};

pub(super) const PLAYABLE_RACES: u32 = 0x20_07FF;
const PLAYABLE_CLASSES: u32 = 0x5FF;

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
}

impl Condition {
    /// What the row says it gates. For a phase, area 0 stands for every area of that phase.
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
        let mut lists = alloc::vec![gated];
        let mut tests = Vec::new();
        let mut next = 0;
        while let Some(&list) = lists.get(next) {
            next += 1;
            for &row in self.conditions(list) {
                match self.world.conditions[row].test() {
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
        for (index, row) in world.conditions.iter().enumerate() {
            let Some(gated) = row.gated().filter(|_| self.reads(row.source_type)) else {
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
                self.trinity_fault(row)
            } else {
                firelands_fault(row)
            };
            let unmatched = targets.is_empty() && world.has_all(Table::PhaseAreas);
            let fault = fault.or(unmatched.then_some(DropReason::NothingToGate));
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

    fn reads(&self, source: i32) -> bool {
        let dialect = &self.behaviour().conditions;
        dialect.sources.contains(&source) || source < 0 && dialect.is_full
    }

    fn trinity_fault(&self, row: &Condition) -> Option<DropReason> {
        let bad = |is_bad: bool, column| is_bad.then_some(DropReason::BadValue(column));
        let in_reference_list = row.source_type < 0;
        let own = match row.test() {
            Test::Reference(list) => (list == row.source_type).then_some(DropReason::SelfReference),
            test => bad(row.target != 0, "ConditionTarget").or_else(|| self.test_fault(test)),
        };
        let grouped = matches!(row.source_type, 26 | 28);
        own.or(bad(!in_reference_list && row.source_id != 0, "SourceId"))
            .or(bad(
                !in_reference_list && !grouped && row.source_group != 0,
                "SourceGroup",
            ))
    }

    fn test_fault(&self, test: Test) -> Option<DropReason> {
        let first = |is_bad: bool| is_bad.then_some(DropReason::BadValue("ConditionValue1"));
        let second = |is_bad: bool| is_bad.then_some(DropReason::BadValue("ConditionValue2"));
        if let Some(quest) = test.quest().filter(|&quest| self.lacks_quest(quest)) {
            return Some(DropReason::UnknownQuest(quest));
        }
        match test {
            Test::Aura(spell, _) | Test::KnowsSpell(spell) if self.lacks_spell(spell) => {
                Some(DropReason::UnknownSpell(spell))
            }
            Test::Aura(_, index) => second(index > 2),
            Test::QuestIn(_, mask) => second(mask >= 128),
            Test::Zone(zone) if self.lacks_area(zone) => Some(DropReason::UnknownArea(zone)),
            Test::Zone(zone) => self
                .area(zone)
                .filter(|area| area.parent.0 != 0)
                .map(|_| DropReason::NotAZone(zone)),
            Test::Map(map) => self.lacks_map(map).then_some(DropReason::UnknownMap(map)),
            Test::Team(team) => first(team != ALLIANCE && team != HORDE),
            Test::Class(mask) => first(mask & PLAYABLE_CLASSES == 0),
            Test::Race(mask) => first(mask & PLAYABLE_RACES == 0),
            Test::Gender(gender) => first(gender > 1),
            Test::Level(_, comparison) => second(comparison > 4),
            Test::Event(event) => {
                let unknown =
                    self.world.has_all(Table::Events) && !self.world.events.contains_key(&event);
                unknown.then_some(DropReason::UnknownEvent(event))
            }
            Test::Phase(phase) if !self.behaviour().uses_masks() => self
                .lacks_phase(phase)
                .then_some(DropReason::UnknownPhase(phase)),
            // AzerothCore has types of its own above TrinityCore's last.
            Test::LiveState(kind) if kind == 0 || kind > self.behaviour().conditions.last_type => {
                Some(DropReason::UnsupportedType(kind))
            }
            _ => None,
        }
    }
}

fn firelands_fault(row: &Condition) -> Option<DropReason> {
    match row.kind {
        ..=-1 => Some(DropReason::UnsupportedReference),
        1 | 8 | 9 | 28 if row.source_entry == 0 => Some(DropReason::BadValue("SourceEntry")),
        1 | 8 | 9 | 28 => (row.source_group == 0).then_some(DropReason::BadValue("SourceGroup")),
        other => Some(DropReason::UnsupportedType(other)),
    }
}
