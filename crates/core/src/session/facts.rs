//! What follows from setting a fact: the auras of items, death, and who holds Wintergrasp.

use super::Session;
use super::casting::Cast;
use super::step::Step;
use crate::{AuraCause, Fact};

const ITEM_WHILE_WORN: u32 = 1;
const ITEM_WHILE_CARRIED: u32 = 5;

impl Session {
    pub(super) fn set_fact(&mut self, fact: Fact, value: Option<i32>) {
        let was_dead = self.player.is_dead();
        let before = self.realm.fact(&self.player, fact);
        match value {
            Some(value) => self.player.facts.insert(fact, value),
            None => self.player.facts.remove(&fact),
        };
        // A first value tells what the server read all along, so it settles what was in doubt.
        if before.is_none() && !self.phasing.possible().is_empty() {
            self.phasing.conditions_changed(&self.realm, &self.player);
        }
        self.phasing.settle(&self.realm, &self.player);
        match fact {
            Fact::Dead if self.player.is_dead() => {
                self.lose_auras(|session, aura| !session.realm.outlasts_death(aura.spell))
            }
            // `Player::ResurrectPlayer`
            Fact::Dead if was_dead => self.apply_area_spells(true),
            Fact::Wintergrasp | Fact::Battle | Fact::Workshop(_) => {
                // What was certain may be doubtful now, and the other way round.
                self.lose_auras(|session, aura| {
                    (!aura.certain && session.realm.is_defender_spell(aura.spell)).into()
                });
                self.apply_area_spells(true);
            }
            Fact::Objective(quest, _) => self.count_objective(quest, fact, before),
            _ => self.apply_item_spells(fact),
        }
    }

    /// `Player::ApplyItemObtainSpells` and `ApplyItemEquipSpell`.
    pub(super) fn apply_item_spells(&mut self, fact: Fact) {
        let (item, trigger) = match fact {
            Fact::Item(item) => (item, ITEM_WHILE_CARRIED),
            Fact::Equipped(item) => (item, ITEM_WHILE_WORN),
            _ => return,
        };
        let realm = self.realm.clone();
        let Some(row) = realm
            .world()
            .items
            .get(&item)
            .filter(|_| realm.behaviour().casts_spells())
        else {
            return;
        };
        let has = realm
            .fact(&self.player, fact)
            .is_some_and(|count| count > 0);
        for &(spell, _) in row.spells.iter().filter(|spell| spell.1 == trigger) {
            if has {
                self.cast(Cast::own(spell, AuraCause::Item(item)), Step::ROUTINE);
            } else {
                self.remove(spell, Step::ROUTINE);
            }
        }
    }

    /// Gives items, or with fewer than 0 takes them. A player is taken to have had none that was not set.
    pub(super) fn add_items(&mut self, item: u32, count: i32, step: Step) {
        if step.truth.is_no() {
            return;
        }
        let fact = Fact::Item(item);
        let held = self.realm.fact(&self.player, fact).unwrap_or(0);
        // What became of an item from before the login is not known.
        let is_known = step.truth.is_yes() && !step.is_past();
        self.set_fact(fact, is_known.then_some(held.saturating_add(count).max(0)));
    }
}
