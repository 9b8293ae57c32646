//! What each server takes a spell's effects to be.

use alloc::vec::Vec;

use super::Realm;
use crate::behaviour::PhaseModel;
use crate::effect::{AURA_ALWAYS_VISIBLE, AURA_PHASE, AURA_PHASE_GROUP, Lands};
use crate::shift::mask_phases;
use crate::world::{Effect, LinkedSpell, Table};
use crate::{GroupId, PhaseId, SpellId};

const APPLY_AURA: u32 = 6;

/// What one aura effect does to phases.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhaseEffect {
    /// Aura 261: grants a phase, or each bit of a mask.
    Phases(Vec<PhaseId>),
    /// Aura 326: grants a group's members, which are `None` when no group table is loaded.
    Group(GroupId, Option<Vec<PhaseId>>),
    /// Aura 327: sees every phase.
    AlwaysVisible,
}

impl PhaseEffect {
    /// The phases that it is known to grant.
    pub fn phases(&self) -> &[PhaseId] {
        match self {
            Self::Phases(phases) | Self::Group(_, Some(phases)) => phases,
            Self::Group(_, None) | Self::AlwaysVisible => &[],
        }
    }
}

impl Realm {
    /// The effects of a spell that the server reads, or `None` when they are not loaded.
    pub fn effects(&self, spell: SpellId) -> Option<impl Iterator<Item = &Effect> + Clone> {
        let all = self
            .world
            .spells
            .get(&spell)
            .map_or(&[][..], |spell| &spell.effects);
        let reads_sql = self.behaviour().casts_spells();
        let replaced = move |effect: &Effect| {
            all.iter()
                .any(|other| other.from_sql && other.index == effect.index)
        };
        let removed = self.behaviour().removed_effects;
        let read = all.iter().filter(move |effect| {
            if removed.contains(&(spell.0, effect.index)) {
                false
            } else if effect.from_sql {
                reads_sql
            } else {
                !(reads_sql && replaced(effect))
            }
        });
        let known = self.world.has_all(Table::SpellEffects)
            || !removed.is_empty() && !all.is_empty()
            || read.clone().next().is_some();
        known.then_some(read)
    }

    /// What an effect does to its holder's phases on this server.
    pub fn phase_effect(&self, effect: &Effect) -> Option<PhaseEffect> {
        let shipped = self.options.is_as_shipped();
        let [first, second] = if shipped {
            effect.misread_misc
        } else {
            effect.misc
        }
        .map(i32::cast_unsigned);
        match (self.behaviour().phases, effect.aura) {
            (PhaseModel::List, _) if effect.effect != APPLY_AURA => None,
            (PhaseModel::List, AURA_PHASE) => {
                let phase = Some(if second == 0 { first } else { second })
                    .filter(|id| (1..=0xFFFF).contains(id));
                Some(PhaseEffect::Phases(
                    phase.map(PhaseId).into_iter().collect(),
                ))
            }
            (PhaseModel::List, AURA_ALWAYS_VISIBLE) => Some(PhaseEffect::AlwaysVisible),
            (PhaseModel::Set, AURA_ALWAYS_VISIBLE)
                if self.behaviour().shifts.doubts_always_visible =>
            {
                Some(PhaseEffect::AlwaysVisible)
            }
            (PhaseModel::Set, AURA_PHASE) => {
                Some(PhaseEffect::Phases(alloc::vec![PhaseId(second & 0xFFFF)]))
            }
            (PhaseModel::Mask, AURA_PHASE) => {
                Some(PhaseEffect::Phases(mask_phases(first).collect()))
            }
            (PhaseModel::List | PhaseModel::Set, AURA_PHASE_GROUP) => {
                let members = self.group(GroupId(second));
                let phases =
                    members.map(|members| members.iter().map(|member| member.phase).collect());
                Some(PhaseEffect::Group(GroupId(second), phases))
            }
            _ => None,
        }
    }

    /// The loaded effects of a spell that bear on phases, each with what it does.
    pub fn phase_effects(&self, spell: SpellId) -> impl Iterator<Item = (&Effect, PhaseEffect)> {
        let effects = self.effects(spell).into_iter().flatten();
        effects.filter_map(|effect| Some((effect, self.phase_effect(effect)?)))
    }

    /// Whether a cast could change who sees someone who is its caster, its target, or both.
    pub(super) fn changes_sight_of(
        &self,
        spell: SpellId,
        is_caster: bool,
        is_target: bool,
    ) -> bool {
        let lands = |effect: &Effect| match effect.lands() {
            Lands::Caster | Lands::Friends => is_caster,
            Lands::Target => is_target,
            Lands::Summoner | Lands::Others | Lands::Picked | Lands::Elsewhere => false,
        };
        match self.effects(spell) {
            Some(mut effects) => effects.any(|effect| effect.bears_on_sight() && lands(effect)),
            None => is_target,
        }
    }

    /// The `spell_linked_spell` rows of a trigger, which is negative for an aura's removal.
    pub fn linked_spells(&self, trigger: i32) -> impl Iterator<Item = &LinkedSpell> {
        self.linked_spells
            .get(trigger)
            .iter()
            .map(|&row| &self.world.linked_spells[row])
    }

    pub(super) fn load_linked_spells(&mut self) {
        if self.behaviour().casts_spells() {
            for (index, row) in self.world.linked_spells.iter().enumerate() {
                self.linked_spells.add(row.trigger, index);
            }
        }
    }
}
