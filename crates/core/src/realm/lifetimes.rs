//! How long an aura lasts, where it may be, and what ends it.

#![allow(missing_docs)]

use alloc::vec::Vec;

use super::Realm;
use crate::world::{SpellTraits, Table};
use crate::{AreaId, Player, SpellId, Truth};

// Each is an attribute word and bits of it.
const PASSIVE: (usize, u32) = (0, 0x40);
const CHANNELLED: (usize, u32) = (1, 0x44);
const OUTLASTS_DEATH: (usize, u32) = (3, 0x10_0000);
const NEEDS_FLYING_AREA: (usize, u32) = (4, 0x400_0000);
const NOT_IN_RAIDS: (usize, u32) = (6, 0x800);
/// The row of SpellDuration.dbc that is "for good" in every client.
const FOR_GOOD: u32 = 21;
/// Auras of possession, charm and vehicle control, which are not saved.
const CONTROLS: [u32; 4] = [2, 6, 177, 236];

/// How long an aura lasts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lifetime {
    /// Until something removes it.
    Lasting,
    /// So many milliseconds.
    Timed(u32),
    /// SpellDuration.dbc would tell.
    Unknown,
}

/// Where a spell's area group allows it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Bounds {
    Anywhere,
    /// In these areas and zones.
    Within(Vec<AreaId>),
    /// The file of this name would tell.
    Unknown(&'static str),
}

impl Realm {
    /// How long a spell's aura lasts (`SpellInfo::GetDuration`). With only its effects loaded, it is
    /// taken to last.
    pub fn lifetime(&self, spell: SpellId) -> Lifetime {
        let Some(index) = self.traits(spell).and_then(|traits| traits.duration) else {
            return Lifetime::Lasting;
        };
        match self.world.durations.get(&index) {
            Some(-1) => Lifetime::Lasting,
            Some(duration) => Lifetime::Timed(duration.unsigned_abs()),
            None if index == FOR_GOOD => Lifetime::Lasting,
            None if index != 0 && !self.world.has_all(Table::Durations) => Lifetime::Unknown,
            None if self.has_attribute(spell, PASSIVE) => Lifetime::Lasting,
            None => Lifetime::Timed(0),
        }
    }

    #[doc(hidden)]
    pub fn bounds(&self, spell: SpellId) -> Bounds {
        let Some(traits) = self.traits(spell) else {
            return Bounds::Anywhere;
        };
        let group = match self.world.casting_requirements.get(&traits.requirements) {
            Some(&group) => group,
            None if traits.requirements != 0 && self.world.casting_requirements.is_empty() => {
                return Bounds::Unknown("SpellCastingRequirements.dbc");
            }
            None => traits.area_group,
        };
        if group <= 0 {
            return Bounds::Anywhere;
        }
        let groups = &self.world.area_groups;
        let first = groups.get(&group.cast_unsigned());
        if first.is_none() && !self.world.has_all(Table::AreaGroups) {
            return Bounds::Unknown("AreaGroup.dbc");
        }
        let chain =
            core::iter::successors(first, |group| groups.get(&group.next)).take(groups.len());
        Bounds::Within(
            chain
                .flat_map(|group| group.areas)
                .filter(|area| area.0 != 0)
                .collect(),
        )
    }

    /// `SpellInfo::CheckLocation`, short of its `spell_area` rows.
    #[doc(hidden)]
    pub fn is_in_bounds(&self, spell: SpellId, player: &Player) -> Truth {
        let mut allowed = match self.bounds(spell) {
            Bounds::Anywhere => Truth::Yes,
            Bounds::Within(areas) => Truth::any(
                areas
                    .into_iter()
                    .map(|area| self.is_in_area_or_zone(player, area)),
            ),
            Bounds::Unknown(_) => Truth::Unknown,
        };
        if self.has_attribute(spell, NEEDS_FLYING_AREA) {
            allowed = allowed & Truth::Unknown;
        }
        if self.has_attribute(spell, NOT_IN_RAIDS) {
            allowed = allowed
                & self
                    .world
                    .maps
                    .get(&player.map)
                    .map(|map| map.instance_type != 2)
                    .into();
        }
        allowed
    }

    /// Whether `disables` forbids the player, or a creature, to cast a spell here (`DisableMgr::IsDisabledFor`).
    pub(crate) fn is_disabled(&self, spell: SpellId, by_player: bool, here: &Player) -> Truth {
        const MAPS: u32 = 0x10;
        const AREAS: u32 = 0x20;
        let row = self
            .world
            .disabled_spells
            .get(&spell)
            .filter(|_| self.behaviour().casts_spells());
        match row {
            Some(row) if row.flags & (if by_player { 1 } else { 2 }) != 0 => {
                let on_map = row.flags & MAPS != 0 && row.maps.contains(&here.map);
                let in_area = Truth::from(here.area.map(|area| row.areas.contains(&area)))
                    & (row.flags & AREAS != 0).into();
                in_area | (on_map || row.flags & (MAPS | AREAS) == 0).into()
            }
            _ => Truth::No,
        }
    }

    /// Whether one of these interrupt flags removes the aura.
    #[doc(hidden)]
    pub fn is_interrupted(&self, spell: SpellId, flags: u32) -> bool {
        self.traits(spell).is_some_and(|traits| {
            let joined = self.world.spell_interrupts.get(&traits.interrupts);
            joined.unwrap_or(&traits.aura_interrupts) & flags != 0
        })
    }

    /// `Unit::RemoveAllAurasOnDeath`.
    pub(crate) fn outlasts_death(&self, spell: SpellId) -> Truth {
        let outlasts =
            || self.has_attribute(spell, PASSIVE) || self.has_attribute(spell, OUTLASTS_DEATH);
        self.traits(spell).map(|_| outlasts()).into()
    }

    /// Whether the aura is still there after a relog (`Aura::CanBeSaved`).
    #[doc(hidden)]
    pub fn outlasts_relog(&self, spell: SpellId) -> bool {
        let mut effects = self.effects(spell).into_iter().flatten();
        let is_dropped = self.has_attribute(spell, PASSIVE)
            || self.has_attribute(spell, CHANNELLED)
            || self.is_interrupted(spell, self.behaviour().interrupts.relog);
        !self.behaviour().casts_spells()
            || !(is_dropped || effects.any(|effect| CONTROLS.contains(&effect.aura)))
    }

    /// A server that carries out only phase auras is taken to ask none of this.
    pub(crate) fn traits(&self, spell: SpellId) -> Option<&SpellTraits> {
        if !self.behaviour().casts_spells() {
            return None;
        }
        self.world.spells.get(&spell)?.traits.as_ref()
    }

    fn has_attribute(&self, spell: SpellId, (word, bits): (usize, u32)) -> bool {
        self.traits(spell)
            .is_some_and(|traits| traits.attributes[word] & bits != 0)
    }
}
