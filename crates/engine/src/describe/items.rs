//! The items whose spells bear on what a player sees.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::{Fact, FitPart, Realm, Session, SpellId, Test};

use super::relevance::Surroundings;

const ON_USE: u32 = 0;
const WHILE_WORN: u32 = 1;
const WHILE_CARRIED: u32 = 5;
/// How many spells of one chain are followed.
const CHAIN: usize = 16;

pub struct SightItem {
    /// Carrying it, or wearing it.
    pub fact: Fact,
    /// The aura that it leads to.
    spell: SpellId,
}

/// Those that lead to an aura that phases or detects, or that some row asks for.
pub fn sight_items(realm: &Realm) -> Arc<[SightItem]> {
    let world = realm.world();
    if !realm.behaviour().casts_spells() || world.items.is_empty() {
        return Arc::default();
    }
    let tested = world
        .conditions
        .iter()
        .filter_map(|row| match realm.test(row) {
            Test::Aura(spell, _) => Some(spell),
            _ => None,
        });
    let tested: BTreeSet<SpellId> = tested.collect();
    let matters = |spell: &SpellId| {
        tested.contains(spell)
            || !realm.spell_rows_of_aura(*spell).is_empty()
            || realm
                .effects(*spell)
                .into_iter()
                .flatten()
                .any(|effect| effect.bears_on_sight())
    };
    let mut found = Vec::new();
    for (&item, row) in &world.items {
        for &(first, trigger) in &row.spells {
            let fact = match trigger {
                ON_USE | WHILE_CARRIED => Fact::Item(item),
                WHILE_WORN => Fact::Equipped(item),
                _ => continue,
            };
            let spells = chain(realm, first).into_iter().filter(matters);
            found.extend(spells.map(|spell| SightItem { fact, spell }));
        }
    }
    found.into()
}

/// A spell and those that it casts in turn.
fn chain(realm: &Realm, first: SpellId) -> Vec<SpellId> {
    let mut spells = vec![first];
    for next in 0..CHAIN {
        let Some(&spell) = spells.get(next) else {
            break;
        };
        let cast = realm
            .effects(spell)
            .into_iter()
            .flatten()
            .filter_map(|effect| effect.casts());
        let linked = realm
            .linked_spells(spell.0.cast_signed())
            .filter_map(|link| u32::try_from(link.effect).ok());
        for further in cast.chain(linked.map(SpellId)) {
            if !spells.contains(&further) {
                spells.push(further);
            }
        }
    }
    spells
}

impl SightItem {
    /// Whether its aura may be had here, and a spawn or a row here depends on it.
    pub fn matters(
        &self,
        session: &Session,
        around: &Surroundings,
        read: &BTreeSet<SpellId>,
    ) -> bool {
        let (realm, player) = (session.realm(), session.player());
        let reveals = |effect| {
            let phases = realm.phase_effect(effect);
            let mut phases = phases.iter().flat_map(|effect| effect.phases());
            phases.any(|phase| around.phases.contains(phase))
                || effect
                    .detection()
                    .is_some_and(|detection| around.invisibility.contains(&detection.kind))
        };
        let is_elsewhere = |&row: &usize| {
            realm.parts(&realm.world().spell_areas[row]).any(
                |part| matches!(part, FitPart::Area(area) if player.zone.is_some_and(|zone| realm.zone(area) != zone)),
            )
        };
        let rows = realm.spell_rows(self.spell);
        (read.contains(&self.spell) || realm.effects(self.spell).into_iter().flatten().any(reveals))
            && !realm.is_in_bounds(self.spell, player).is_no()
            && (rows.is_empty() || !rows.iter().all(is_elsewhere))
    }
}

pub fn is_usable(realm: &Realm, item: u32) -> bool {
    let row = realm.world().items.get(&item);
    realm.behaviour().casts_spells()
        && row.is_some_and(|row| row.spells.iter().any(|spell| spell.1 == ON_USE))
}

/// The items whose use casts a spell.
pub fn casting(realm: &Realm, spell: SpellId) -> impl Iterator<Item = (u32, &str)> {
    let items = realm.world().items.iter();
    items
        .filter(move |(_, row)| row.spells.contains(&(spell, ON_USE)))
        .map(|(&item, row)| (item, row.name.as_str()))
}
