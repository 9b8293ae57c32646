//! The spells that loaded rows put on players, indexed by what casts them and what they do.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{PhaseEffect, PhaseId, QuestId, QuestState, Realm, Rules, SpellId};

const EFFECT_REMOVE_AURA: u32 = 164;

/// What an aura can do for its holder's sight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grant {
    Phase(PhaseId),
    /// Of this type of invisibility.
    Detection(u32),
    AlwaysVisible,
}

#[derive(Debug, Default)]
pub(crate) struct Casters {
    /// Each quest with the state on reaching which it casts the spell.
    quests: BTreeMap<SpellId, Vec<(QuestId, QuestState)>>,
    /// The spells that cast or remove it.
    spells: BTreeMap<SpellId, Vec<SpellId>>,
    grants: BTreeMap<Grant, Vec<SpellId>>,
}

impl Casters {
    pub fn new(realm: &Realm) -> Self {
        let (world, mut casters) = (realm.world(), Self::default());
        let quests = world
            .quests
            .iter()
            .filter(|_| realm.rules() != Rules::Firelands);
        for (&id, quest) in quests {
            let casts = [
                (quest.accept_spell, QuestState::Taken),
                (quest.reward_spell, QuestState::Rewarded),
            ];
            for (spell, state) in casts.into_iter().filter(|(spell, _)| spell.0 != 0) {
                casters.quests.entry(spell).or_default().push((id, state));
            }
        }
        let by_area = realm
            .all_spell_rows()
            .map(|row| world.spell_areas[row].spell);
        let mut visited: BTreeSet<SpellId> =
            casters.quests.keys().copied().chain(by_area).collect();
        let mut open: Vec<SpellId> = visited.iter().rev().copied().collect();
        while let Some(spell) = open.pop() {
            for grant in grants_of(realm, spell) {
                casters.grants.entry(grant).or_default().push(spell);
            }
            for next in cast_or_removed_by(realm, spell) {
                casters.spells.entry(next).or_default().push(spell);
                open.extend(visited.insert(next).then_some(next));
            }
        }
        casters
    }

    pub fn quests(&self, spell: SpellId) -> &[(QuestId, QuestState)] {
        self.quests.get(&spell).map_or(&[], Vec::as_slice)
    }

    pub fn spells(&self, spell: SpellId) -> &[SpellId] {
        self.spells.get(&spell).map_or(&[], Vec::as_slice)
    }

    pub fn giving(&self, grant: Grant) -> &[SpellId] {
        self.grants.get(&grant).map_or(&[], Vec::as_slice)
    }

    /// The phases that any of the spells grants.
    pub fn phases(&self) -> impl Iterator<Item = PhaseId> {
        self.grants.keys().filter_map(|grant| match grant {
            Grant::Phase(phase) => Some(*phase),
            _ => None,
        })
    }
}

pub(crate) fn grants_of(realm: &Realm, spell: SpellId) -> Vec<Grant> {
    let mut grants = Vec::new();
    for effect in realm.effects(spell).into_iter().flatten() {
        match realm.phase_effect(effect) {
            Some(PhaseEffect::AlwaysVisible) => grants.push(Grant::AlwaysVisible),
            Some(effect) => grants.extend(effect.phases().iter().copied().map(Grant::Phase)),
            None => grants.extend(
                effect
                    .detection()
                    .map(|detection| Grant::Detection(detection.kind)),
            ),
        }
    }
    grants
}

/// Every loaded spell with this gift, whether or not anything casts it.
pub(crate) fn all_giving(realm: &Realm, grant: Grant) -> impl Iterator<Item = SpellId> {
    let has_aura = |effect: &phasescope_core::world::Effect| effect.aura != 0;
    let spells = realm.world().spells.iter();
    let auras = spells.filter(move |(_, spell)| spell.effects.iter().any(has_aura));
    auras
        .map(|(&id, _)| id)
        .filter(move |&id| grants_of(realm, id).contains(&grant))
}

/// The spells that one casts or removes.
pub(crate) fn cast_or_removed_by(realm: &Realm, spell: SpellId) -> impl Iterator<Item = SpellId> {
    let by_effect = realm
        .effects(spell)
        .into_iter()
        .flatten()
        .filter_map(|effect| {
            let removed = (effect.effect == EFFECT_REMOVE_AURA).then_some(effect.trigger_spell);
            effect.casts().or(removed)
        });
    let trigger = spell.0.cast_signed();
    let links = realm
        .linked_spells(trigger)
        .chain(realm.linked_spells(trigger.wrapping_neg()));
    by_effect.chain(links.map(|link| SpellId(link.effect.unsigned_abs())))
}
