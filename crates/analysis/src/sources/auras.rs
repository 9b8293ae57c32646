//! What puts auras on players with no script: `spell_area`, quests, and the spells of those.

use std::collections::BTreeMap;

use phasescope_core::world::SpellArea;
use phasescope_core::{AreaId, MapId, QuestId, QuestState, Realm, SpellId};

use super::{Grant, grants_of};
use crate::logic::{Formula, Literal};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum AuraSource {
    /// This row of `spell_area` casts or allows it.
    SpellArea(usize),
    /// The quest casts it on reaching this state.
    Quest(QuestId, QuestState),
    /// This spell, which has a source itself, casts or removes it.
    Spell(SpellId),
}

impl AuraSource {
    /// Holds for every player who has the aura from this source, and maybe for others.
    pub fn condition(self, realm: &Realm) -> Formula {
        match self {
            Self::SpellArea(row) => Formula::fit(realm, &realm.world().spell_areas[row]),
            Self::Quest(quest, QuestState::Rewarded) => {
                Literal::quest(quest, [QuestState::Rewarded]).into()
            }
            Self::Quest(quest, _) => (!Literal::quest(quest, [QuestState::None])).into(),
            Self::Spell(_) => Formula::TRUE,
        }
    }
}

/// Each spell that something other than a spell casts, with what does.
fn direct_sources(realm: &Realm) -> Vec<(SpellId, AuraSource)> {
    let (world, mut found) = (realm.world(), Vec::new());
    for row in realm.all_spell_rows() {
        found.push((world.spell_areas[row].spell, AuraSource::SpellArea(row)));
    }
    if realm.behaviour().casts_spells() {
        for &id in world.quests.keys() {
            for (spell, state) in realm.quest_spells(id) {
                found.push((spell, AuraSource::Quest(id, state)));
            }
        }
    }
    found
}

/// The spells that have a direct source, and all that they cast in turn.
#[derive(Default)]
pub(super) struct Auras {
    pub sources: BTreeMap<SpellId, Vec<AuraSource>>,
    pub spells: BTreeMap<Grant, Vec<SpellId>>,
}

impl Auras {
    pub fn new(realm: &Realm) -> Self {
        let mut auras = Self::default();
        for (spell, source) in direct_sources(realm) {
            auras.sources.entry(spell).or_default().push(source);
        }
        let mut open: Vec<SpellId> = auras.sources.keys().rev().copied().collect();
        while let Some(spell) = open.pop() {
            for grant in grants_of(realm, spell) {
                auras.spells.entry(grant).or_default().push(spell);
            }
            for next in cast_or_removed_by(realm, spell) {
                let sources = auras.sources.entry(next).or_default();
                if sources.is_empty() {
                    open.push(next);
                }
                sources.push(AuraSource::Spell(spell));
            }
        }
        auras
    }
}

/// Whether a `spell_area` row could apply in `area`, or where that is unknown, somewhere on `map`.
pub(crate) fn may_apply(realm: &Realm, row: &SpellArea, map: MapId, area: Option<AreaId>) -> bool {
    match area {
        _ if row.area.0 == 0 => true,
        Some(area) => row.area == area || row.area == realm.zone(area),
        None => realm.area_map(row.area).is_none_or(|own| own == map),
    }
}

/// The spells that one casts or removes, by its effects and its `spell_linked_spell` rows.
pub(crate) fn cast_or_removed_by(realm: &Realm, spell: SpellId) -> impl Iterator<Item = SpellId> {
    let effects = realm.effects(spell).into_iter().flatten();
    let by_effect = effects.filter_map(|effect| effect.casts().or(effect.removes()));
    let trigger = spell.0.cast_signed();
    let links = realm
        .linked_spells(trigger)
        .chain(realm.linked_spells(trigger.wrapping_neg()));
    by_effect.chain(links.map(|link| SpellId(link.effect.unsigned_abs())))
}
