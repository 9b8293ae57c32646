//! The player's auras coming and going, and what each change leads to (`Aura::HandleAuraSpecificMods`).

use alloc::format;

use super::Session;
use super::casting::Cast;
use super::clock::{Task, Tick};
use super::step::{Setting, Step};
use crate::effect::AURA_LINKED;
use crate::{Aura, AuraCause, Event, Lifetime, SpellId, Truth};

pub(super) const LINK_WHILE_AURA_LASTS: u32 = 2;

impl Session {
    pub(super) fn give_aura(&mut self, spell: SpellId) {
        if self.realm.lacks_spell(spell) {
            self.notice(format!(
                "Spell {spell} is not in Spell.dbc or spell_dbc, so it does nothing."
            ));
        }
        if self.realm.lifetime(spell) == Lifetime::Timed(0) {
            self.notice(format!(
                "Spell {spell} has no duration and is not passive, so its aura ends at once."
            ));
        }
        self.cast(
            Cast::own(spell, AuraCause::Given),
            Step::first(Setting::Past),
        );
    }

    pub(super) fn lose_aura(&mut self, spell: SpellId, truth: Truth) {
        self.remove(spell, Step::ROUTINE.then(truth));
    }

    /// Removes each aura as far as `goes` says.
    pub(super) fn lose_auras(&mut self, goes: impl Fn(&Self, &Aura) -> Truth) {
        for aura in self.player.auras.clone() {
            self.lose_aura(aura.spell, goes(self, &aura));
        }
    }

    /// `Unit::RemoveAurasWithInterruptFlags`.
    pub(super) fn interrupt(&mut self, flags: u32) {
        self.lose_auras(|session, aura| session.realm.is_interrupted(aura.spell, flags).into());
    }

    pub(super) fn remove(&mut self, spell: SpellId, step: Step) {
        let left = self.player.has_aura(spell) & !step.truth;
        if left == self.player.has_aura(spell) || !self.spend(step, None) {
            return;
        }
        self.set_aura(spell, left, AuraCause::Given);
        if left.is_no() {
            self.timers
                .retain(|timer| !matches!(timer.task, Task::Tick(tick) if tick.aura == spell));
        }
        let (realm, step) = (self.realm.clone(), step.then(Truth::Yes));
        if realm.behaviour().casts_spells() {
            for effect in realm.effects(spell).into_iter().flatten() {
                if effect.aura == AURA_LINKED {
                    self.remove(effect.trigger_spell, step);
                }
            }
        }
        let trigger = spell.0.cast_signed();
        for link in realm
            .linked_spells(trigger)
            .filter(|link| link.kind == LINK_WHILE_AURA_LASTS && link.effect > 0)
        {
            self.remove(SpellId(link.effect.unsigned_abs()), step);
        }
        for link in realm.linked_spells(trigger.wrapping_neg()) {
            let next = SpellId(link.effect.unsigned_abs());
            if link.effect < 0 {
                self.remove(next, step);
            } else if !self.player.is_dead() {
                self.cast(Cast::own(next, AuraCause::Spell(spell, link.origin)), step);
            }
        }
        self.apply_aura_spells(spell, false, step);
    }

    /// `Unit::AddAura`, which asks nothing about the place.
    pub(super) fn apply(&mut self, spell: SpellId, cause: AuraCause, step: Step) {
        let realm = self.realm.clone();
        let fits_life = if self.player.is_dead() {
            realm.outlasts_death(spell)
        } else {
            Truth::Yes
        };
        let has_left = matches!(step.setting, Setting::Away { map, .. } if map != self.player.map);
        let is_lost =
            has_left && realm.is_interrupted(spell, realm.behaviour().interrupts.map_change);
        // The player has come back from there, and passed through an area change on the way.
        let fits_here = if matches!(step.setting, Setting::Away { .. }) {
            self.may_have_at(spell, &self.player, true)
        } else {
            Truth::Yes
        };
        let step = step.then(fits_life & fits_here & (!is_lost).into());
        if !self.spend(step, None) {
            return;
        }
        let before = self.player.has_aura(spell);
        if step.truth > before {
            self.set_aura(spell, step.truth, cause);
        }
        if let Lifetime::Timed(duration) = realm.lifetime(spell)
            && step.truth >= before
            && let Some(aura) = self
                .player
                .auras
                .iter_mut()
                .find(|aura| aura.spell == spell)
        {
            aura.time_left = Some(duration);
        }
        if step.truth <= before {
            return;
        }
        for link in realm
            .linked_spells(spell.0.cast_signed())
            .filter(|link| link.kind == LINK_WHILE_AURA_LASTS)
        {
            let next = SpellId(link.effect.unsigned_abs());
            if link.effect > 0 {
                self.apply(next, AuraCause::Spell(spell, link.origin), step);
            } else {
                self.remove(next, step);
            }
        }
        self.apply_aura_spells(spell, true, step);
        self.start_held_spells(spell, before.is_no(), step);
    }

    /// What an aura casts while it lasts: at once, or with a period at each tick.
    pub(super) fn start_held_spells(&mut self, aura: SpellId, is_new: bool, step: Step) {
        let realm = self.realm.clone();
        if !realm.behaviour().casts_spells() {
            return;
        }
        for effect in realm.effects(aura).into_iter().flatten() {
            let Some(casts) = effect.held_spell() else {
                continue;
            };
            if effect.aura == AURA_LINKED || effect.period == 0 {
                self.cast(
                    Cast::own(casts, AuraCause::Spell(aura, effect.origin)),
                    step,
                );
            } else if is_new {
                self.later(
                    effect.period,
                    Task::Tick(Tick {
                        aura,
                        casts,
                        period: effect.period,
                        origin: effect.origin,
                    }),
                    Step::ROUTINE,
                );
            }
        }
    }

    fn set_aura(&mut self, spell: SpellId, now: Truth, cause: AuraCause) {
        let (before, certain) = (self.player.has_aura(spell), now.is_yes());
        let gained = Aura {
            spell,
            certain,
            cause,
            time_left: None,
        };
        match self
            .player
            .auras
            .iter_mut()
            .find(|aura| aura.spell == spell)
        {
            _ if now.is_no() => self.player.auras.retain(|aura| aura.spell != spell),
            Some(aura) if certain => *aura = gained,
            Some(aura) => aura.certain = false,
            None => self.player.auras.push(gained),
        }
        self.report_aura(spell);
        let phases = self.realm.phase_effects(spell).next().is_some();
        let unnoticed = self.realm.options().is_as_shipped() && !phases;
        if !unnoticed && (certain || before.is_yes()) {
            self.phasing
                .aura_changed(&self.realm, &self.player, spell, certain);
            self.refreshed();
        } else {
            self.phasing.settle(&self.realm, &self.player);
        }
    }

    pub(super) fn report_aura(&mut self, spell: SpellId) {
        let truth = self.player.has_aura(spell);
        self.outbox.push(Event::Aura {
            spell,
            on: (truth != Truth::Unknown).then_some(truth.is_yes()),
        });
    }
}
