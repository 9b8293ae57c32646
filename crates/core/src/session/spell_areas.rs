//! When the server casts and removes the spells of `spell_area`.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::Session;
use super::casting::Cast;
use super::step::Step;
use crate::behaviour::QuestSpells;
use crate::{AreaId, AuraCause, FitPart, Player, QuestId, SpellId, Truth};

impl Session {
    /// `SpellInfo::CheckLocation`, for a caster who stands where `player` does. A creature fits only
    /// the rows that ask for nothing but a place.
    pub(super) fn may_have_at(&self, spell: SpellId, player: &Player, is_player: bool) -> Truth {
        let (realm, rows) = (&self.realm, self.realm.spell_rows(spell));
        let fits = |&row: &usize| {
            let row = &realm.world().spell_areas[row];
            let suits = is_player
                || realm
                    .parts(row)
                    .all(|part| matches!(part, FitPart::Area(_)));
            realm.fits(row, player, self.phasing.holding()) & suits.into()
        };
        realm.is_in_bounds(spell, player)
            & (Truth::any(rows.iter().map(fits)) | rows.is_empty().into())
    }

    /// After an area change (`Player::UpdateArea`, `Player::UpdateZone`).
    pub(super) fn apply_area_spells(&mut self, zone_changed: bool) {
        self.area_pass();
        if zone_changed
            || self
                .player
                .area
                .is_some_and(|area| !self.realm.knows_parent(area))
        {
            self.zone_pass();
        }
    }

    /// `Player::UpdateAreaDependentAuras`: auras that may not be here go, and the area's own are cast.
    pub(super) fn area_pass(&mut self) {
        self.drop_misplaced_auras();
        match self.player.area {
            Some(area)
                if self.player.zone == Some(area)
                    && !self.realm.behaviour().spell_area.recasts_zone => {}
            Some(area) => self.cast_rows_of(|own| own == area),
            None => self.cast_rows_of(|_| true),
        }
    }

    /// `Player::UpdateZoneDependentAuras`.
    pub(super) fn zone_pass(&mut self) {
        let (realm, zone) = (self.realm.clone(), self.player.zone);
        match self.player.area {
            Some(area) if realm.knows_parent(area) => self.cast_rows_of(|own| Some(own) == zone),
            _ => self.cast_rows_of(|_| true),
        }
    }

    /// Casts the rows of the zone and the area that fit, and removes nothing.
    pub(super) fn recast_here(&mut self) {
        self.zone_pass();
        if let Some(area) = self.player.area {
            self.cast_rows_of(|own| own == area);
        }
    }

    fn drop_misplaced_auras(&mut self) {
        self.lose_auras(|session, aura| {
            let allowed = session.may_have_at(aura.spell, &session.player, true);
            // The user's word stands until something contradicts it.
            if aura.cause == AuraCause::Given {
                allowed.is_no().into()
            } else {
                !allowed
            }
        });
    }

    fn cast_rows_of(&mut self, is_wanted: impl Fn(AreaId) -> bool) {
        let realm = self.realm.clone();
        let possible = self.player.possible_areas.as_ref().map(|areas| {
            areas
                .iter()
                .flat_map(|&area| [area, realm.zone(area)])
                .chain([AreaId(0)])
                .collect::<BTreeSet<_>>()
        });
        let is_possible = |area| possible.as_ref().is_none_or(|all| all.contains(&area));
        for area in realm
            .spell_area_keys()
            .filter(|&area| is_wanted(area) && is_possible(area))
        {
            for &row in realm.spell_rows_in(area) {
                if realm.autocasts(&realm.world().spell_areas[row]) {
                    self.cast_row(row, Step::ROUTINE.then(self.fits(row)));
                }
            }
        }
    }

    /// `Player::SendQuestUpdate`.
    pub(super) fn apply_quest_spells(&mut self, quest: QuestId) {
        match self.realm.behaviour().spell_area.on_quest {
            QuestSpells::Vote => return self.count_votes(quest),
            QuestSpells::AcceptAndTurnIn => return,
            QuestSpells::RedoArea => {}
        }
        let realm = self.realm.clone();
        let (all, rows) = (&realm.world().spell_areas, realm.spell_rows_of_quest(quest));
        for &row in rows
            .iter()
            .filter(|&&row| all[row].quest_start == quest && all[row].autocast)
        {
            self.cast_row(row, Step::ROUTINE.then(self.fits(row)));
        }
        let ending = rows
            .iter()
            .copied()
            .filter(|&row| all[row].quest_end == quest);
        for spell in ending.clone().map(|row| all[row].spell) {
            let fits = Truth::any(
                ending
                    .clone()
                    .filter(|&row| all[row].spell == spell)
                    .map(|row| self.fits(row)),
            );
            self.lose_aura(spell, !fits);
        }
    }

    /// `SpellArea::ApplyOrRemoveSpellIfCan` for the zone's rows and then the area's, so the last row
    /// of a spell has the last word.
    pub(super) fn turn_in_pass(&mut self) {
        let realm = self.realm.clone();
        let mut areas: Vec<AreaId> = realm.spell_area_keys().collect();
        areas.sort_by_key(|&area| realm.parent(area).is_some());
        for area in areas {
            let is_here = realm.is_in_area_or_zone(&self.player, area);
            for &row in realm
                .spell_rows_in(area)
                .iter()
                .filter(|_| !is_here.is_no())
            {
                let (remove, cast) = self.vote(row);
                self.lose_aura(realm.world().spell_areas[row].spell, remove & is_here);
                self.cast_row(row, Step::ROUTINE.then(cast));
            }
        }
    }

    /// The quest's rows vote on each spell, and a cast wins over a removal.
    fn count_votes(&mut self, quest: QuestId) {
        let realm = self.realm.clone();
        let mut votes: BTreeMap<SpellId, Vec<(usize, Truth, Truth)>> = BTreeMap::new();
        for &row in realm.spell_rows_of_quest(quest) {
            let (remove, cast) = self.vote(row);
            let cast = cast & (!realm.world().spell_areas[row].ignores_quests).into();
            votes
                .entry(realm.world().spell_areas[row].spell)
                .or_default()
                .push((row, remove, cast));
        }
        for (&spell, votes) in &votes {
            let remove = Truth::any(votes.iter().map(|vote| vote.1));
            self.lose_aura(spell, remove & !Truth::any(votes.iter().map(|vote| vote.2)));
        }
        for votes in votes.values() {
            let Some(&(row, _, cast)) = votes.iter().max_by_key(|vote| (vote.2, self.fits(vote.0)))
            else {
                continue;
            };
            self.cast_row(row, Step::ROUTINE.then(cast));
        }
    }

    /// After gaining or losing an aura: the rows that ask about it act one at a time.
    pub(super) fn apply_aura_spells(&mut self, aura: SpellId, is_gained: bool, after: Step) {
        let realm = self.realm.clone();
        // Each row reads the aura's doubt for itself.
        let after = after.certain();
        let may_remove = !is_gained || realm.behaviour().spell_area.gain_removes;
        for &row in realm.spell_rows_of_aura(aura) {
            let (remove, cast) = self.vote(row);
            self.remove(
                realm.world().spell_areas[row].spell,
                after.then(remove & may_remove.into()),
            );
            self.cast_row(row, after.then(cast));
        }
    }

    /// Whether a row asks for its spell to be removed, and whether for it to be cast.
    fn vote(&self, row: usize) -> (Truth, Truth) {
        let columns = &self.realm.world().spell_areas[row];
        let remove = !self.fits(row) & columns.autoremove.into();
        (remove, !remove & columns.autocast.into())
    }

    fn cast_row(&mut self, row: usize, step: Step) {
        let spell = self.realm.world().spell_areas[row].spell;
        if self.player.has_aura(spell) < step.truth {
            self.cast(Cast::own(spell, AuraCause::SpellArea(row)), step);
        }
    }

    fn fits(&self, row: usize) -> Truth {
        let row = &self.realm.world().spell_areas[row];
        self.realm.fits(row, &self.player, self.phasing.holding())
    }
}
