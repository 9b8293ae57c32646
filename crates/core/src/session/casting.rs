//! Casts spells on the player, and follows the auras that they add and remove in turn.
//!
//! Each step carries a [`Truth`], so that what follows from an undetermined cast is undetermined.

use alloc::format;

use super::Session;
use crate::behaviour::Refresh;
use crate::world::LinkedSpell;
use crate::{Aura, AuraCause, Event, QuestId, QuestState, SpellId, Truth};

/// How many casts and aura changes one command may lead to.
pub(super) const MAX_CASTS: u32 = 4096;
/// How many steps one chain may have, which bounds the stack.
const MAX_DEPTH: u32 = 64;

const EFFECT_UPDATE_PHASES: u32 = 167;
const AURA_LINKED: u32 = 284;
const LINK_WHILE_AURA_LASTS: u32 = 2;

/// One step in a chain of spells.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Whether the step happens.
    pub(super) truth: Truth,
    pub(super) depth: u32,
}

impl Step {
    pub(super) const FIRST: Self = Self {
        truth: Truth::Yes,
        depth: 0,
    };

    /// The step that follows this one when `truth` holds.
    pub(super) fn then(self, truth: Truth) -> Self {
        Self {
            truth: self.truth & truth,
            depth: self.depth + 1,
        }
    }
}

impl Session {
    pub(super) fn give_aura(&mut self, spell: SpellId) {
        if self.realm.lacks_spell(spell) {
            self.notice(format!(
                "Spell {spell} is not in Spell.dbc or spell_dbc, so it does nothing."
            ));
        }
        self.cast(spell, AuraCause::Given, Step::FIRST);
    }

    pub(super) fn lose_aura(&mut self, spell: SpellId, truth: Truth) {
        self.remove(spell, Step::FIRST.then(truth));
    }

    /// What accepting and turning in cast, on the way from `before` to `after`.
    pub(super) fn cast_quest_spells(&mut self, id: QuestId, before: QuestState, after: QuestState) {
        let quest = self
            .realm
            .world()
            .quests
            .get(&id)
            .filter(|_| self.realm.behaviour().casts_spells());
        let Some((accept, reward)) = quest.map(|quest| (quest.accept_spell, quest.reward_spell))
        else {
            return;
        };
        if before == QuestState::None && after != before {
            self.cast(accept, AuraCause::QuestAccepted(id), Step::FIRST);
        }
        if after == QuestState::Rewarded && after != before {
            self.cast(reward, AuraCause::QuestRewarded(id), Step::FIRST);
        }
    }

    pub(super) fn cast(&mut self, spell: SpellId, cause: AuraCause, step: Step) {
        let realm = self.realm.clone();
        let given = cause == AuraCause::Given;
        let step = step.then(if given || self.player.gm {
            Truth::Yes
        } else {
            self.may_have_here(spell)
        });
        if spell.0 == 0 || !self.spend(step) {
            return;
        }
        let effects = realm.effects(spell);
        let leaves_aura = match &effects {
            _ if given => Truth::Yes,
            Some(effects) => effects.clone().any(|effect| effect.aura != 0).into(),
            // `spell_area` lists auras. What a quest casts is as often a summon.
            None => matches!(cause, AuraCause::SpellArea(_))
                .then_some(true)
                .into(),
        };
        self.apply(spell, cause, step.then(leaves_aura));
        for effect in effects
            .into_iter()
            .flatten()
            .filter(|_| realm.behaviour().casts_spells())
        {
            if let Some(next) = effect.casts() {
                self.cast(next, AuraCause::Spell(spell, effect.origin), step);
            } else if let Some(removed) = effect.removes() {
                self.remove(removed, step);
            } else if effect.effect == EFFECT_UPDATE_PHASES
                && realm.behaviour().refresh == Refresh::Edit
            {
                self.phasing.conditions_changed(&realm, &self.player);
            }
        }
        for link in realm
            .linked_spells(spell.0.cast_signed())
            .filter(|link| link.kind != LINK_WHILE_AURA_LASTS)
        {
            self.follow_link(spell, link, step);
        }
    }

    pub(super) fn remove(&mut self, spell: SpellId, step: Step) {
        let left = self.player.has_aura(spell) & !step.truth;
        if !self.spend(step) || !self.set_aura(spell, left, AuraCause::Given) {
            return;
        }
        let (realm, step) = (self.realm.clone(), step.then(Truth::Yes));
        let held = realm
            .effects(spell)
            .into_iter()
            .flatten()
            .filter(|effect| effect.aura == AURA_LINKED);
        for effect in held.filter(|_| realm.behaviour().casts_spells()) {
            self.remove(effect.trigger_spell, step);
        }
        let trigger = spell.0.cast_signed();
        for link in realm
            .linked_spells(trigger)
            .filter(|link| link.kind == LINK_WHILE_AURA_LASTS && link.effect > 0)
        {
            self.remove(SpellId(link.effect.unsigned_abs()), step);
        }
        for link in realm.linked_spells(trigger.wrapping_neg()) {
            self.follow_link(spell, link, step);
        }
        self.apply_aura_spells(spell, step);
    }

    fn apply(&mut self, spell: SpellId, cause: AuraCause, step: Step) {
        if !self.set_aura(spell, self.player.has_aura(spell) | step.truth, cause) {
            return;
        }
        let realm = self.realm.clone();
        for link in realm
            .linked_spells(spell.0.cast_signed())
            .filter(|link| link.kind == LINK_WHILE_AURA_LASTS)
        {
            self.follow_link(spell, link, step);
        }
        self.apply_aura_spells(spell, step);
    }

    fn follow_link(&mut self, from: SpellId, link: &LinkedSpell, step: Step) {
        let spell = SpellId(link.effect.unsigned_abs());
        if link.effect > 0 {
            self.cast(spell, AuraCause::Spell(from, link.origin), step);
        } else {
            self.remove(spell, step);
        }
    }

    /// Whether a step happens at all and is within the limits.
    fn spend(&mut self, step: Step) -> bool {
        if step.truth.is_no() || self.casts_left == 0 {
            return false;
        }
        self.casts_left = if step.depth > MAX_DEPTH {
            0
        } else {
            self.casts_left - 1
        };
        if self.casts_left == 0 {
            self.notice("Spells cast one another without end, and were stopped.".into());
        }
        self.casts_left > 0
    }

    /// Returns whether anything changed.
    fn set_aura(&mut self, spell: SpellId, now: Truth, cause: AuraCause) -> bool {
        let before = self.player.has_aura(spell);
        if now == before {
            return false;
        }
        let certain = now.is_yes();
        match self
            .player
            .auras
            .iter_mut()
            .find(|aura| aura.spell == spell)
        {
            _ if now.is_no() => self.player.auras.retain(|aura| aura.spell != spell),
            Some(aura) if certain => {
                *aura = Aura {
                    spell,
                    certain,
                    cause,
                }
            }
            Some(aura) => aura.certain = false,
            None => self.player.auras.push(Aura {
                spell,
                certain,
                cause,
            }),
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
        true
    }

    pub(super) fn report_aura(&mut self, spell: SpellId) {
        let truth = self.player.has_aura(spell);
        self.outbox.push(Event::Aura {
            spell,
            on: (truth != Truth::Unknown).then_some(truth.is_yes()),
        });
    }
}
