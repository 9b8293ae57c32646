//! What in the loaded data brings an aura or a summon about, for those who only see its result.

use std::sync::Arc;

use phasescope_core::unstable::CodeId;
use phasescope_core::{Realm, SpellId, TemplateId};

use crate::sources::{Lead, Outcome, SourceIndex, sites_naming};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Supply {
    Nothing,
    /// `spell_area` casts it by itself.
    Area,
    /// Taking or turning in a quest does.
    Quest,
    /// Something else that a player does: a click, an item, a fight, or what code waits for.
    Deed,
}

/// The last of these kinds that can put the aura of `spell` on a player.
pub fn of_aura(realm: &Arc<Realm>, spell: SpellId) -> Supply {
    let chains = SourceIndex::new(realm).chains(Outcome::Cast(spell));
    let leads = chains.iter().flat_map(|chain| &chain.leads);
    let by_rows = leads.map(|lead| match lead {
        Lead::Area(_) => Supply::Area,
        Lead::Quest(..) => Supply::Quest,
        Lead::Cast(first) if *first == spell => Supply::Nothing,
        _ => Supply::Deed,
    });
    let mut rows = realm.spell_rows(spell).iter();
    let is_allowed = rows.any(|&row| !realm.autocasts(&realm.world().spell_areas[row]));
    let is_coded = sites_naming(realm, CodeId::Spell(spell)).next().is_some();
    let by_hand = (is_allowed || is_coded).then_some(Supply::Deed);
    by_rows.chain(by_hand).max().unwrap_or(Supply::Nothing)
}

/// Whether a loaded row, script or spell summons it, or loaded code names it.
pub fn is_summoned(realm: &Arc<Realm>, template: TemplateId) -> bool {
    SourceIndex::new(realm).is_summoned(template)
}
