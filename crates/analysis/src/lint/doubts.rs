//! What is not loaded, and could give a player what the loaded rows do not.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::world::{ScriptAction, Table};
use phasescope_core::{Realm, Rules, SpellId, TemplateId};

use super::Context;
use crate::casters::{Grant, grants_of};
use crate::reachability::Region;
use crate::why::{effect_files, summoned_by};
use crate::{Text, text};

#[derive(Default)]
pub(super) struct Doubts {
    /// The spells that may be cast anywhere, by what they give.
    roaming: OnceCell<BTreeMap<Grant, Vec<SpellId>>>,
    summoned: OnceCell<BTreeSet<TemplateId>>,
}

impl Context {
    /// What could give one of `wanted` in a place where no loaded row does.
    pub(super) fn unloaded_source(&self, region: Region, wanted: &[Grant]) -> Option<Text> {
        let realm = &self.reach.realm;
        let unread = || {
            let is_missing = !realm.world().has_all(Table::SpellEffects);
            is_missing.then(|| text!(realm; "A spell could change that: ", effect_files(realm), " is not loaded."))
        };
        let code = || {
            (realm.rules() != Rules::Firelands)
                .then(|| "A script in the server's code could change that.".into())
        };
        (self
            .unknown_spell(region)
            .or_else(|| self.uncast_spell(wanted)))
        .or_else(unread)
        .or_else(code)
    }

    /// The spells that are cast in a place, when their effects are not loaded.
    pub(super) fn unknown_spell(&self, region: Region) -> Option<Text> {
        let (realm, spells) = (&self.reach.realm, self.reach.unknown_spells(region));
        (!spells.is_empty()).then(|| {
            text!(realm; "However, spell_area casts ", Text::list(realm, spells, "and"), " there, which could change that: ", effect_files(realm), " is not loaded.")})
    }

    /// A loaded spell that gives one of `wanted`, and that no row holds to a place.
    pub(super) fn uncast_spell(&self, wanted: &[Grant]) -> Option<Text> {
        let realm = &self.reach.realm;
        let roaming = self.doubts.roaming.get_or_init(|| roaming(realm));
        let spells = wanted
            .iter()
            .filter_map(|grant| roaming.get(grant))
            .flatten();
        let spells: BTreeSet<&SpellId> = spells.collect();
        (!spells.is_empty()).then(|| text!(realm; "A script that is not loaded could cast ", Text::list(realm, spells, "or"), ", which would do it."))
    }

    /// Whether a loaded row summons it.
    pub(super) fn is_summoned(&self, template: TemplateId) -> bool {
        let find = || {
            let world = self.reach.realm.world();
            let by_script = world
                .scripts
                .iter()
                .filter_map(|script| match script.action {
                    ScriptAction::Summon(template) => Some(template),
                    _ => None,
                });
            let by_spell = world
                .spells
                .values()
                .flat_map(|spell| &spell.effects)
                .filter_map(summoned_by);
            world
                .summons
                .iter()
                .map(|row| row.template)
                .chain(by_script)
                .chain(by_spell)
                .collect()
        };
        self.doubts.summoned.get_or_init(find).contains(&template)
    }
}

fn roaming(realm: &Realm) -> BTreeMap<Grant, Vec<SpellId>> {
    let mut spells: BTreeMap<Grant, Vec<SpellId>> = BTreeMap::new();
    for &spell in realm
        .world()
        .spells
        .keys()
        .filter(|&&spell| realm.spell_rows(spell).is_empty())
    {
        grants_of(realm, spell)
            .into_iter()
            .for_each(|grant| spells.entry(grant).or_default().push(spell));
    }
    spells
}
