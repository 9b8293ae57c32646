//! The index of what grants a phase or an aura, and of what is summoned.

mod auras;
mod scripts;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use auras::Auras;
pub(crate) use auras::{AuraSource, cast_or_removed_by, may_apply};
use phasescope_core::world::ScriptAction;
use phasescope_core::{PhaseEffect, PhaseId, Realm, SpellId, TemplateId};
pub(crate) use scripts::{script_owners, scripts_doing};

use crate::why::summoned_by;

/// Something that a player can be given, and that bears on what they see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grant {
    Phase(PhaseId),
    /// Of this type of invisibility.
    Detection(u32),
    AlwaysVisible,
}

/// Each part is built when it is first asked for.
pub(crate) struct SourceIndex {
    realm: Arc<Realm>,
    auras: OnceLock<Auras>,
    all_spells: OnceLock<BTreeMap<Grant, Vec<SpellId>>>,
    scripts: OnceLock<BTreeMap<Grant, Vec<usize>>>,
    summoned: OnceLock<BTreeSet<TemplateId>>,
}

impl SourceIndex {
    pub fn new(realm: &Arc<Realm>) -> Self {
        Self {
            realm: realm.clone(),
            auras: OnceLock::new(),
            all_spells: OnceLock::new(),
            scripts: OnceLock::new(),
            summoned: OnceLock::new(),
        }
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
        self.all_spells.get_or_init(|| {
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

    /// The rows of `smart_scripts` that can give players this grant.
    pub fn scripts(&self, grant: Grant) -> &[usize] {
        listed(self.scripts_by_grant(), grant)
    }

    /// The phases that a cast spell or a script grants anywhere.
    pub fn phases(&self) -> impl Iterator<Item = PhaseId> {
        let grants = self
            .auras()
            .spells
            .keys()
            .chain(self.scripts_by_grant().keys());
        grants.filter_map(|grant| match grant {
            Grant::Phase(phase) => Some(*phase),
            _ => None,
        })
    }

    /// Whether a loaded row, script or spell summons it.
    pub fn is_summoned(&self, template: TemplateId) -> bool {
        let find = || {
            let world = self.realm.world();
            let by_script = world
                .scripts
                .iter()
                .filter_map(|script| match script.action {
                    ScriptAction::Summon(template) => Some(template),
                    _ => None,
                });
            let effects = world.spells.values().flat_map(|spell| &spell.effects);
            let by_row = world.summons.iter().map(|row| row.template);
            by_row
                .chain(by_script)
                .chain(effects.filter_map(summoned_by))
                .collect()
        };
        self.summoned.get_or_init(find).contains(&template)
    }

    fn auras(&self) -> &Auras {
        self.auras.get_or_init(|| Auras::new(&self.realm))
    }

    fn scripts_by_grant(&self) -> &BTreeMap<Grant, Vec<usize>> {
        self.scripts.get_or_init(|| scripts::by_grant(&self.realm))
    }
}

/// What the aura of a spell grants.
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

fn listed<Key: Ord, Item>(lists: &BTreeMap<Key, Vec<Item>>, key: Key) -> &[Item] {
    lists.get(&key).map_or(&[], Vec::as_slice)
}
