//! What is not loaded, and could give a player what the loaded rows do not.

use std::collections::BTreeSet;

use phasescope_core::SpellId;
use phasescope_core::world::Table;

use crate::reachability::{Reachability, Region};
use crate::sight_rule::Requirement;
use crate::sources::Grant;
use crate::why::effect_files;
use crate::{Text, text};

/// What could meet a requirement in a region where no loaded row does.
pub(super) fn unloaded_source(
    reach: &Reachability,
    region: Region,
    wanted: &Requirement,
) -> Option<Text> {
    let realm = &reach.realm;
    if let Some(spells) = unknown_spell(reach, region).or_else(|| uncast_spell(reach, wanted)) {
        Some(spells)
    } else if !realm.world().has_all(Table::SpellEffects) {
        Some(text!(realm; "A spell could change that: ", effect_files(realm), " is not loaded."))
    } else if realm.behaviour().runs_scripts {
        Some("A script in the server's code could change that.".into())
    } else {
        None
    }
}

/// The spells that are cast in a region, when their effects are not loaded.
pub(super) fn unknown_spell(reach: &Reachability, region: Region) -> Option<Text> {
    let (realm, spells) = (&reach.realm, reach.unknown_spells(region));
    (!spells.is_empty()).then(|| {
        text!(realm; "However, spell_area casts ", Text::list(realm, spells, "and"), " there, which could change that: ", effect_files(realm), " is not loaded.")})
}

/// The loaded spells that help to meet a requirement, and that no `spell_area` row confines.
pub(super) fn uncast_spell(reach: &Reachability, wanted: &Requirement) -> Option<Text> {
    let (realm, mut spells) = (&reach.realm, BTreeSet::<SpellId>::new());
    for (&grant, granting) in reach.sources.spells_by_grant() {
        // A spell that shows every phase would cast doubt on every finding.
        if grant != Grant::AlwaysVisible && wanted.asks_for(realm, grant) {
            spells.extend(granting);
        }
    }
    spells.retain(|&spell| realm.spell_rows(spell).is_empty());
    (!spells.is_empty()).then(|| text!(realm; "A script that is not loaded could cast ", Text::list(realm, spells, "or"), ", which would do it."))
}
