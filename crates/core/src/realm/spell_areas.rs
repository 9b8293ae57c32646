//! `spell_area`: which rows a server keeps, and whether one fits a player.

use alloc::vec::Vec;

use super::{DropReason, DroppedRow, Gated, Index, Realm};
use crate::behaviour::HardCoded;
use crate::player::race_allows;
use crate::world::SpellArea;
use crate::{AreaId, Fact, Holding, Player, QuestId, SpellId, Test, Trace, Truth};

pub(crate) const WINTERGRASP: AreaId = AreaId(4197);

#[derive(Debug, Default)]
pub(super) struct SpellAreas {
    by_spell: Index<SpellId>,
    by_area: Index<AreaId>,
    by_quest: Index<QuestId>,
    by_aura: Index<SpellId>,
}

/// Whether a `spell_area` row fits a player, with each thing that it asks.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fit {
    /// Whether everything holds.
    pub truth: Truth,
    /// The columns that ask for something.
    pub parts: Vec<(FitPart, Truth)>,
    /// The row's conditions.
    pub conditions: Trace,
}

/// One thing that a `spell_area` row asks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FitPart {
    /// To be in this area or zone.
    Area(AreaId),
    /// To have the quest in one of the states of this mask.
    Quest(QuestId, u32),
    /// To have the aura (true), or not to.
    Aura(SpellId, bool),
    /// To be of a race in this mask.
    Race(u32),
    /// To be of this gender.
    Gender(u32),
    /// What the server's code asks of this spell.
    Code(Test),
}

impl SpellArea {
    /// Its list of conditions.
    pub fn gated(&self) -> Gated {
        match self.condition {
            0 => Gated::SpellArea(self.spell, self.area),
            entry => Gated::Reference(entry.cast_signed().wrapping_neg()),
        }
    }

    /// Everything that the row asks of a player.
    pub fn parts(&self) -> impl Iterator<Item = FitPart> + use<> {
        let quest = |quest: QuestId, mask| (quest.0 != 0).then_some(FitPart::Quest(quest, mask));
        let aura = FitPart::Aura(SpellId(self.aura_spell.unsigned_abs()), self.aura_spell > 0);
        let parts = [
            (self.area.0 != 0).then_some(FitPart::Area(self.area)),
            quest(self.quest_start, self.quest_start_status),
            quest(self.quest_end, self.quest_end_status),
            (self.aura_spell != 0).then_some(aura),
            (self.races() != 0).then_some(FitPart::Race(self.race_mask)),
            (self.gender != 2).then_some(FitPart::Gender(self.gender)),
        ];
        parts.into_iter().flatten()
    }
}

impl Realm {
    /// Whether `row` fits the player.
    pub fn fit(&self, row: &SpellArea, player: &Player, holding: Holding<'_>) -> Fit {
        let judged = |part| (part, self.part_holds(part, player));
        Fit {
            truth: self.fits(row, player, holding),
            parts: self.parts(row).map(judged).collect(),
            conditions: self.evaluate(self.conditions(row.gated()), player, holding),
        }
    }

    /// [`Fit::truth`], without the rest.
    pub(crate) fn fits(&self, row: &SpellArea, player: &Player, holding: Holding<'_>) -> Truth {
        if self.is_unread(row.origin) {
            return Truth::Unknown;
        }
        let mut truth = Truth::Yes;
        for part in self.parts(row) {
            truth = truth & self.part_holds(part, player);
            if truth.is_no() {
                return truth;
            }
        }
        truth
            & self
                .evaluate(self.conditions(row.gated()), player, holding)
                .truth
    }

    /// Everything that a row asks on this server: its columns, then the server's code.
    pub fn parts(&self, row: &SpellArea) -> impl Iterator<Item = FitPart> + use<> {
        let is =
            |fact, value: u32| Some(Test::Fact(fact, value.cast_signed(), value.cast_signed()));
        let tests = match self.hard_coded(row.spell) {
            None => [None, None],
            Some(HardCoded::Workshop(team)) => [is(Fact::workshop(row.area), team), None],
            Some(HardCoded::DefendsInPeace) => [Some(Test::Defends), is(Fact::Battle, 0)],
            Some(HardCoded::Battle) if row.area == WINTERGRASP => [is(Fact::Battle, 1), None],
            Some(HardCoded::Defender(team)) => [is(Fact::Wintergrasp, team), None],
            Some(HardCoded::Battle | HardCoded::Live) => [Some(Test::LiveState(0)), None],
        };
        row.parts()
            .chain(tests.into_iter().flatten().map(FitPart::Code))
    }

    /// Whether the server casts a row's spell where the row fits.
    pub fn autocasts(&self, row: &SpellArea) -> bool {
        row.autocast || self.is_defender_spell(row.spell)
    }

    /// Whether this is one of the spells of which everyone in Wintergrasp has exactly one.
    pub(crate) fn is_defender_spell(&self, spell: SpellId) -> bool {
        matches!(self.hard_coded(spell), Some(HardCoded::Defender(_)))
    }

    fn hard_coded(&self, spell: SpellId) -> Option<HardCoded> {
        let mut listed = self.behaviour().spell_area.hard_coded.iter();
        listed
            .find(|listed| listed.0 == spell.0)
            .map(|listed| listed.1)
    }

    /// The `spell_areas` rows of a spell.
    pub fn spell_rows(&self, spell: SpellId) -> &[usize] {
        self.spell_areas.by_spell.get(spell)
    }

    /// The `spell_areas` rows of exactly this area.
    pub fn spell_rows_in(&self, area: AreaId) -> &[usize] {
        self.spell_areas.by_area.get(area)
    }

    /// The areas that have rows.
    pub(crate) fn spell_area_keys(&self) -> impl Iterator<Item = AreaId> {
        self.spell_areas.by_area.0.keys().copied()
    }

    /// The `spell_areas` rows that start or end with a quest.
    pub fn spell_rows_of_quest(&self, quest: QuestId) -> &[usize] {
        self.spell_areas.by_quest.get(quest)
    }

    /// The `spell_areas` rows that ask for the presence or absence of an aura.
    pub fn spell_rows_of_aura(&self, aura: SpellId) -> &[usize] {
        self.spell_areas.by_aura.get(aura)
    }

    /// Every `spell_areas` row, by spell.
    pub fn all_spell_rows(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        self.spell_areas.by_spell.0.values().flatten().copied()
    }

    fn part_holds(&self, part: FitPart, player: &Player) -> Truth {
        match part {
            FitPart::Area(area) => self.is_in_area_or_zone(player, area),
            FitPart::Code(test) => self.holds(test, player, Holding::default()),
            FitPart::Quest(quest, mask) => self.quest_status(player, quest).is_in(mask).into(),
            FitPart::Aura(spell, true) => player.has_aura(spell),
            FitPart::Aura(spell, false) => !player.has_aura(spell),
            FitPart::Race(mask) => race_allows(mask.into(), player.race).into(),
            FitPart::Gender(gender) => (player.gender == gender).into(),
        }
    }

    pub(super) fn load_spell_areas(&mut self) {
        if !self.behaviour().casts_spells() {
            return;
        }
        for (index, row) in self.world.clone().spell_areas.iter().enumerate() {
            let unknown = self
                .lacks_spell(row.spell)
                .then_some(DropReason::UnknownSpell(row.spell));
            let fault = unknown.or_else(|| row.parts().find_map(|part| self.part_fault(row, part)));
            let fault = fault.or_else(|| self.strict_fault(row));
            if !self.keeps(DroppedRow::SpellArea(index), fault) {
                continue;
            }
            let indexes = &mut self.spell_areas;
            indexes.by_spell.add(row.spell, index);
            for part in row.parts() {
                match part {
                    FitPart::Area(area) => indexes.by_area.add(area, index),
                    FitPart::Aura(spell, _) => indexes.by_aura.add(spell, index),
                    FitPart::Quest(quest, _)
                        if indexes.by_quest.get(quest).last() != Some(&index) =>
                    {
                        indexes.by_quest.add(quest, index);
                    }
                    _ => {}
                }
            }
        }
    }

    /// What a stricter `SpellMgr::LoadSpellAreas` refuses.
    fn strict_fault(&self, row: &SpellArea) -> Option<DropReason> {
        const DUMMY_GHOST_OR_PHASE: [u32; 3] = [4, 95, 261];
        const ONLY_REWARDED: u32 = 64;
        if row.condition != 0 && self.conditions(row.gated()).is_empty() {
            return Some(DropReason::UnknownCondition(row.condition));
        }
        if !self.behaviour().spell_area.is_strict {
            return None;
        }
        if row.quest_end.0 != 0
            && (row.quest_start, row.quest_start_status) == (row.quest_end, ONLY_REWARDED)
        {
            return Some(DropReason::BadValue("quest_end"));
        }
        let aura = Some(SpellId(row.aura_spell.unsigned_abs())).filter(|aura| aura.0 != 0)?;
        let is_heard = (self.effects(aura))
            .is_none_or(|mut all| all.any(|effect| DUMMY_GHOST_OR_PHASE.contains(&effect.aura)));
        let follows = |row: &SpellArea| row.autocast && row.aura_spell > 0;
        let mut links = self
            .spell_rows_of_aura(row.spell)
            .iter()
            .chain(self.spell_rows(aura));
        let is_chain = follows(row) && links.any(|&other| follows(&self.world.spell_areas[other]));
        (!is_heard || is_chain).then_some(DropReason::BadValue("aura_spell"))
    }

    fn part_fault(&self, row: &SpellArea, part: FitPart) -> Option<DropReason> {
        match part {
            FitPart::Area(area) => self
                .lacks_area(area)
                .then_some(DropReason::UnknownArea(area)),
            FitPart::Quest(quest, _) => self
                .lacks_quest(quest)
                .then_some(DropReason::UnknownQuest(quest)),
            FitPart::Aura(spell, _) if spell == row.spell => {
                Some(DropReason::BadValue("aura_spell"))
            }
            FitPart::Aura(spell, _) => self
                .lacks_spell(spell)
                .then_some(DropReason::UnknownSpell(spell)),
            FitPart::Race(mask) => {
                (mask & self.behaviour().races == 0).then_some(DropReason::BadValue("racemask"))
            }
            FitPart::Code(_) => None,
            FitPart::Gender(gender) => (gender > 2).then_some(DropReason::BadValue("gender")),
        }
    }
}
