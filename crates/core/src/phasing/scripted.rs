//! Phases that a script sets on the player (`SMART_ACTION_SET_INGAME_PHASE_MASK` and its fellows).

#![allow(missing_docs)]

use alloc::vec::Vec;

use super::Phasing;
use super::ledger::Entry;
use crate::realm::changes::Change;
use crate::world::Origin;
use crate::{PhaseId, Player, Realm, Truth};

/// One script's change of the player's phases, while it holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScriptedPhases {
    pub phases: Vec<PhaseId>,
    /// Whether they were added, not taken away. A mask replaces all others.
    pub adds: bool,
    pub certain: bool,
    pub origin: Origin,
}

impl Phasing {
    /// A mask holds until a phase aura changes, and an added phase until the area does.
    pub(crate) fn run_script(
        &mut self,
        realm: &Realm,
        player: &Player,
        change: &Change,
        truth: Truth,
        origin: Origin,
    ) {
        let Some((phases, adds)) = change.phases(realm) else {
            return;
        };
        let certain = truth.is_yes();
        if certain && realm.behaviour().uses_masks() {
            self.scripted.clear();
        } else if certain {
            for &phase in &phases {
                if adds {
                    self.active.add(Entry::once(phase, None));
                } else {
                    self.active.release(phase);
                }
            }
        }
        self.scripted.retain(|earlier| earlier.origin != origin);
        self.scripted.push(ScriptedPhases {
            phases,
            adds,
            certain,
            origin,
        });
        self.settle(realm, player);
    }

    #[doc(hidden)]
    pub fn scripted(&self) -> &[ScriptedPhases] {
        &self.scripted
    }
}
