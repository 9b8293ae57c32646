//! The index of what grants a phase or an aura, and of what is summoned.

mod auras;
mod chains;
mod code;
mod outcomes;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use auras::Auras;
pub(crate) use auras::{AuraSource, cast_or_removed_by, may_apply};
pub(crate) use chains::{Chain, Lead, spawns_of};
pub(crate) use code::{
    knows_code, runs_here, sites_naming, sites_phasing, sites_summoning, spawns_running,
};
use outcomes::Outcomes;
pub(crate) use outcomes::{Outcome, template_of};
use phasescope_core::world::Origin;
use phasescope_core::{PhaseEffect, PhaseId, Realm, SpellId, TemplateId};

use crate::indexes::Indexes;

/// Something that a player can be given, and that bears on what they see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grant {
    Phase(PhaseId),
    /// Of this type of invisibility.
    Detection(u32),
    AlwaysVisible,
}

pub(crate) struct SourceIndex {
    realm: Arc<Realm>,
}

#[derive(Default)]
pub(crate) struct Parts {
    auras: OnceLock<Auras>,
    all_spells: OnceLock<BTreeMap<Grant, Vec<SpellId>>>,
    outcomes: OnceLock<Outcomes>,
    chains: Mutex<BTreeMap<Outcome, Arc<[Chain]>>>,
}

impl SourceIndex {
    pub fn new(realm: &Arc<Realm>) -> Self {
        Self {
            realm: realm.clone(),
        }
    }

    fn parts(&self) -> &Parts {
        &Indexes::of(&self.realm).sources
    }

    /// What puts the aura of a spell on players.
    pub fn of_aura(&self, spell: SpellId) -> &[AuraSource] {
        listed(&self.auras().sources, spell)
    }

    /// The spells with this grant that have an [`AuraSource`].
    pub fn cast_spells(&self, grant: Grant) -> &[SpellId] {
        listed(&self.auras().spells, grant)
    }

    /// Every loaded spell with this grant, whether or not anything casts it. Ascending.
    pub fn spells(&self, grant: Grant) -> &[SpellId] {
        listed(self.spells_by_grant(), grant)
    }

    /// [`SourceIndex::spells`] of every grant.
    pub fn spells_by_grant(&self) -> &BTreeMap<Grant, Vec<SpellId>> {
        self.parts().all_spells.get_or_init(|| {
            let mut spells: BTreeMap<Grant, Vec<SpellId>> = BTreeMap::new();
            for (&id, spell) in &self.realm.world().spells {
                if spell.effects.iter().any(|effect| effect.aura != 0) {
                    for grant in grants_of(&self.realm, id) {
                        spells.entry(grant).or_default().push(id);
                    }
                }
            }
            spells.values_mut().for_each(Vec::dedup);
            spells
        })
    }

    /// The ways in which something comes about, shortest first. For a cast, those that give a player its aura.
    pub fn chains(&self, outcome: Outcome) -> Arc<[Chain]> {
        let mut known = self
            .parts()
            .chains
            .lock()
            .expect("nothing has panicked under the lock");
        let find = || chains::chains(&self.realm, self.outcomes(), outcome).into();
        known.entry(outcome).or_insert_with(find).clone()
    }

    /// What gives a player this grant: the aura of a spell, or a script's own change of phases.
    pub fn outcomes_granting(&self, grant: Grant) -> Vec<Outcome> {
        let mut outcomes: Vec<Outcome> = self
            .spells(grant)
            .iter()
            .copied()
            .map(Outcome::Cast)
            .collect();
        if let Grant::Phase(phase) = grant {
            outcomes.push(Outcome::Phase(phase, true));
        }
        outcomes
    }

    /// The rows that bring something about directly, whether or not anything leads to them.
    pub fn rows(&self, outcome: Outcome) -> impl Iterator<Item = Origin> {
        listed(&self.outcomes().0, outcome)
            .iter()
            .map(|edge| edge.origin)
    }

    /// The phases that a cast spell or a script grants anywhere.
    pub fn phases(&self) -> impl Iterator<Item = PhaseId> {
        let is_given = |grant: &&Grant| {
            let mut outcomes = self.outcomes_granting(**grant).into_iter();
            !self.cast_spells(**grant).is_empty()
                || outcomes.any(|outcome| !self.chains(outcome).is_empty())
        };
        let by_aura =
            self.spells_by_grant()
                .keys()
                .filter(is_given)
                .filter_map(|grant| match grant {
                    Grant::Phase(phase) => Some(*phase),
                    _ => None,
                });
        let [first, last] = [0, u32::MAX].map(|id| Outcome::Phase(PhaseId(id), true));
        by_aura.chain(self.outcomes().0.range(first..=last).filter_map(
            |(outcome, _)| match outcome {
                Outcome::Phase(phase, true) => Some(*phase),
                _ => None,
            },
        ))
    }

    /// Whether a loaded row, script or spell summons it, or loaded code names it.
    pub fn is_summoned(&self, template: TemplateId) -> bool {
        self.rows(Outcome::Summon(template)).next().is_some()
            || sites_summoning(&self.realm, template).next().is_some()
    }

    fn auras(&self) -> &Auras {
        self.parts().auras.get_or_init(|| Auras::new(&self.realm))
    }

    fn outcomes(&self) -> &Outcomes {
        self.parts()
            .outcomes
            .get_or_init(|| Outcomes::new(&self.realm))
    }
}

/// What the aura of a spell grants.
pub(crate) fn grants_of(realm: &Realm, spell: SpellId) -> Vec<Grant> {
    let mut grants = Vec::new();
    for effect in realm.effects(spell).into_iter().flatten() {
        match realm.phase_effect(effect) {
            Some(PhaseEffect::AlwaysVisible) => grants.push(Grant::AlwaysVisible),
            Some(effect) => grants.extend(effect.phases().iter().copied().map(Grant::Phase)),
            None => {
                // Zones use a shared invisibility as they do a detection. Elsewhere it is a creature's.
                let is_shared = realm.behaviour().sight.mutual_invisibility
                    && !realm.spell_rows(spell).is_empty();
                let detection = if is_shared {
                    effect.detection().or(effect.invisibility())
                } else {
                    effect.detection()
                };
                grants.extend(detection.map(|detection| Grant::Detection(detection.kind)));
            }
        }
    }
    grants
}

fn listed<Key: Ord, Item>(lists: &BTreeMap<Key, Vec<Item>>, key: Key) -> &[Item] {
    lists.get(&key).map_or(&[], Vec::as_slice)
}
