//! When the server casts and removes the spells of `spell_area`.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::Session;
use super::casting::Step;
use crate::{AuraCause, QuestId, SpellId, Truth};

impl Session {
    /// A spell with rows is allowed only where one of them fits.
    pub(super) fn may_have_here(&self, spell: SpellId) -> Truth {
        let rows = self.realm.spell_rows(spell);
        Truth::any(rows.iter().map(|&row| self.fits(row))) | rows.is_empty().into()
    }

    /// After an area change: auras that may not be here go, and the area's own are cast.
    pub(super) fn apply_area_spells(&mut self, zone_changed: bool) {
        for aura in self.player.auras.clone() {
            let allowed = self.may_have_here(aura.spell);
            // The user's word stands until something contradicts it.
            if allowed.is_no() || aura.cause != AuraCause::Given {
                self.lose_aura(aura.spell, !allowed);
            }
        }
        let realm = self.realm.clone();
        let rows: Vec<usize> = match self.player.area {
            Some(area) => {
                let zone = self
                    .player
                    .zone
                    .filter(|&zone| zone_changed && zone != area);
                [area]
                    .into_iter()
                    .chain(zone)
                    .flat_map(|area| realm.spell_rows_in(area))
                    .copied()
                    .collect()
            }
            None => realm
                .all_spell_rows()
                .filter(|&row| realm.world().spell_areas[row].area.0 != 0)
                .collect(),
        };
        for row in rows
            .into_iter()
            .filter(|&row| realm.world().spell_areas[row].autocast)
        {
            self.cast_row(row, Step::FIRST.then(self.fits(row)));
        }
    }

    /// After a quest change: its rows vote on each spell, and a cast wins over a removal.
    pub(super) fn apply_quest_spells(&mut self, quest: QuestId) {
        let realm = self.realm.clone();
        let mut votes: BTreeMap<SpellId, Vec<(usize, Truth, Truth)>> = BTreeMap::new();
        for &row in realm.spell_rows_of_quest(quest) {
            let (remove, cast) = self.vote(row);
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
            self.cast_row(row, Step::FIRST.then(cast));
        }
    }

    /// After gaining or losing an aura: the rows that ask about it act one at a time.
    pub(super) fn apply_aura_spells(&mut self, aura: SpellId, after: Step) {
        let realm = self.realm.clone();
        // Each row reads the aura's doubt for itself.
        let after = Step {
            truth: Truth::Yes,
            ..after
        };
        for &row in realm.spell_rows_of_aura(aura) {
            let (remove, cast) = self.vote(row);
            self.remove(realm.world().spell_areas[row].spell, after.then(remove));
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
            self.cast(spell, AuraCause::SpellArea(row), step);
        }
    }

    fn fits(&self, row: usize) -> Truth {
        self.realm
            .fit(
                &self.realm.world().spell_areas[row],
                &self.player,
                self.phasing.holding(),
            )
            .truth
    }
}
