//! A player's phases and terrain as the server keeps them, with the evidence for each.
//!
//! What cannot be decided is left out of the shift and listed beside it, so the shift holds only
//! what is certain.

mod areas;
mod judge;
mod ledger;
pub(crate) mod scripted;
mod swaps;

use alloc::vec::Vec;

pub use areas::AreaCheck;
pub use judge::{Gate, Judgement};
use ledger::{Entry, Ledger};
pub use swaps::SwapCheck;

use crate::behaviour::{PhaseModel, Refresh};
use crate::realm::WINTERGRASP;
use crate::shift::{flag, mask_phases};
use crate::{
    Aura, GroupId, Holding, MapId, Packet, PhaseEffect, PhaseId, PhaseShift, Player, Realm, Rules,
    SpellId, Truth,
};

/// Something not loaded that could grant the player any phase at all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wildcard {
    /// An aura whose effects are not loaded.
    Spell(SpellId),
    /// An aura that grants a group whose members are not loaded.
    Group(SpellId, GroupId),
    /// The database is that of a server which no rule set imitates.
    OtherServer,
}

/// The phase state of one player. Call the method for each change after making it to the [`Player`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Phasing {
    checks: Vec<AreaCheck>,
    active: Ledger,
    suppressed: Ledger,
    swaps: swaps::Swaps,
    scripted: Vec<scripted::ScriptedPhases>,
    /// The phases that a re-check changed, where nothing loaded tells whether the server made it.
    unsure: Vec<PhaseId>,
    // The rest follows from the above and from the player; see `settle`.
    held: Vec<PhaseId>,
    shift: PhaseShift,
    possible: Vec<PhaseId>,
    /// What the player would hold if one doubt fell the other way.
    alternatives: Vec<Vec<PhaseId>>,
    possibly_always_visible: bool,
    wildcards: Vec<Wildcard>,
}

impl Phasing {
    /// The state of a player who has just logged in.
    pub fn login(realm: &Realm, player: &Player) -> Self {
        let mut phasing = Self::default();
        phasing.map_changed(realm, player);
        phasing.area_changed(realm, player);
        phasing
    }

    /// The player gained (`on`) or lost the aura of `spell`, which was or is certain.
    pub fn aura_changed(&mut self, realm: &Realm, player: &Player, spell: SpellId, on: bool) {
        if realm.behaviour().refresh != Refresh::Edit {
            if realm.phase_effects(spell).next().is_some() {
                self.scripted.clear();
            }
            return self.area_changed(realm, player);
        }
        for (_, effect) in realm.phase_effects(spell) {
            // One handler of aura 326 adds its group once before it looks at `on`.
            let extra = u32::from(
                matches!(effect, PhaseEffect::Group(..))
                    && realm.behaviour().shifts.group_aura_lingers,
            );
            for &phase in effect.phases() {
                for _ in 0..extra + u32::from(on) {
                    self.active.add(Entry::once(phase, None));
                }
                if !on {
                    self.active.release(phase);
                }
            }
        }
        self.settle(realm, player);
    }

    /// Applies what needs no re-check: the GM tag, forced phases and doubtful auras.
    pub fn settle(&mut self, realm: &Realm, player: &Player) {
        let mut held = self.active.phases();
        let undecided = self
            .checks
            .iter()
            .filter(|check| check.truth() == Truth::Unknown);
        // Each list is gained whole or not at all.
        let mut doubtful: Vec<Vec<PhaseId>> =
            undecided.map(|check| alloc::vec![check.phase]).collect();
        held.retain(|phase| !self.unsure.contains(phase));
        doubtful.extend(self.unsure.iter().map(|&phase| alloc::vec![phase]));
        self.wildcards.clear();
        self.wildcards
            .extend(realm.options().is_guess.then_some(Wildcard::OtherServer));
        let mut always_visible =
            Truth::from(player.gm && realm.behaviour().phases != PhaseModel::List);
        for aura in &player.auras {
            if realm.effects(aura.spell).is_none() {
                self.wildcards.push(Wildcard::Spell(aura.spell));
            }
            for (_, effect) in realm.phase_effects(aura.spell) {
                match effect {
                    PhaseEffect::AlwaysVisible => {
                        let works = Truth::Unknown
                            | (!realm.behaviour().shifts.doubts_always_visible).into();
                        always_visible = always_visible | player.has_aura(aura.spell) & works
                    }
                    PhaseEffect::Group(group, None) => {
                        self.wildcards.push(Wildcard::Group(aura.spell, group))
                    }
                    _ if !aura.certain => doubtful.push(effect.phases().to_vec()),
                    _ => {}
                }
            }
        }
        held.extend(
            defenders_phases(realm, player)
                .into_iter()
                .filter(|phase| !self.active.phases().contains(phase)),
        );

        let is_mask = realm.behaviour().uses_masks();
        let mut alternatives = Vec::new();
        for script in &self.scripted {
            match (is_mask, script.certain, script.adds) {
                (true, true, _) => {
                    held.clone_from(&script.phases);
                    doubtful.clear();
                }
                (true, false, _) => alternatives.push(script.phases.clone()),
                (false, false, true) => doubtful.push(script.phases.clone()),
                (false, false, false) => alternatives.push(
                    held.iter()
                        .copied()
                        .filter(|phase| !script.phases.contains(phase))
                        .collect(),
                ),
                (false, true, _) => {}
            }
        }
        alternatives.extend(
            doubtful
                .into_iter()
                .map(|extra| [held.clone(), extra].concat()),
        );
        for phases in alternatives.iter_mut().chain([&mut held]) {
            apply_forced(realm, player, phases);
        }
        alternatives.sort_unstable();
        alternatives.dedup();
        self.possible = alternatives
            .iter()
            .flatten()
            .copied()
            .filter(|phase| !held.contains(phase))
            .collect();
        self.possible.sort_unstable();
        self.possible.dedup();
        self.possibly_always_visible = always_visible == Truth::Unknown;
        let kept = if always_visible.is_yes() {
            flag::ALWAYS_VISIBLE
        } else {
            0
        };
        self.shift = realm.held_shift(held.iter().copied(), kept);
        (self.held, self.alternatives) = (held, alternatives);
    }

    /// The player's shift, with the phases that are certain.
    pub fn shift(&self) -> &PhaseShift {
        &self.shift
    }

    /// Phases that the player may hold as well.
    pub fn possible(&self) -> &[PhaseId] {
        &self.possible
    }

    /// What could grant phases beyond even those.
    pub fn wildcards(&self) -> &[Wildcard] {
        &self.wildcards
    }

    /// Whether the player holds `phase`.
    pub fn holds(&self, phase: PhaseId) -> Truth {
        let maybe = self.possible.contains(&phase) || !self.wildcards.is_empty();
        if self.shift.holds(phase) {
            Truth::Yes
        } else {
            (!maybe).then_some(false).into()
        }
    }

    /// The phases that depend on whether a quest that is not loaded had the server look again.
    #[doc(hidden)]
    pub fn unsure(&self) -> &[PhaseId] {
        &self.unsure
    }

    /// The phases whose rows failed, which TrinityCore keeps to re-check. Ascending.
    pub fn suppressed(&self) -> Vec<PhaseId> {
        self.suppressed
            .ascending()
            .iter()
            .map(|entry| entry.phase)
            .collect()
    }

    /// Each `phase_area` row that applies or may apply, as last evaluated.
    pub fn area_checks(&self) -> &[AreaCheck] {
        &self.checks
    }

    /// What conditions on phases and terrain see now.
    pub fn holding(&self) -> Holding<'_> {
        let maybe_more = !(self.possible.is_empty() && self.wildcards.is_empty());
        Holding {
            phases: &self.held,
            maybe_more,
            swaps: &self.swaps.states,
        }
    }

    /// The packet that tells the player with this `guid` the present state.
    pub fn packet(&self, rules: Rules, guid: u64) -> Packet {
        Packet::phase_shift(
            rules,
            guid,
            &self.shift,
            self.visible_maps(),
            &self.ui_maps(),
        )
    }

    /// Whether a client could tell this state from `other`.
    pub fn differs_from(&self, other: &Self) -> bool {
        let sorted = |phasing: &Self| {
            let mut phases = phasing.shift.phases.clone();
            phases.sort_unstable();
            (phasing.shift.flags, phases)
        };
        sorted(self) != sorted(other) || self.visible_maps() != other.visible_maps()
    }

    /// The active terrain swaps, ascending.
    pub fn visible_maps(&self) -> &[MapId] {
        &self.swaps.visible
    }
}

fn apply_forced(realm: &Realm, player: &Player, held: &mut Vec<PhaseId>) {
    for (&forced, &on) in &player.forced {
        let phases: Vec<PhaseId> = if realm.behaviour().uses_masks() {
            mask_phases(forced.0).collect()
        } else {
            alloc::vec![forced]
        };
        if on {
            held.extend(phases);
        } else {
            held.retain(|phase| !phases.contains(phase));
        }
    }
}

/// Whoever defends Wintergrasp, everyone there has one of two auras, and so the phases that they share.
fn defenders_phases(realm: &Realm, player: &Player) -> Vec<PhaseId> {
    let mut auras = player
        .auras
        .iter()
        .filter(|aura| !aura.certain && realm.is_defender_spell(aura.spell));
    let phases = |aura: &Aura| {
        realm
            .phase_effects(aura.spell)
            .flat_map(|(_, effect)| effect.phases().to_vec())
            .collect::<Vec<_>>()
    };
    match (auras.next().map(phases), auras.next().map(phases)) {
        (Some(mut one), Some(other)) if player.zone == Some(WINTERGRASP) => {
            one.retain(|phase| other.contains(phase));
            one
        }
        _ => Vec::new(),
    }
}
