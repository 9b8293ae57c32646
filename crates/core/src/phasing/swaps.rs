//! Terrain swaps, and the world map pictures that go with them.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::Phasing;
use crate::{Gated, MapId, Player, Realm, Trace, Truth};

/// One terrain swap of the player's map, as the server last evaluated it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SwapCheck {
    /// An index into [`World::terrain_swaps`](crate::World::terrain_swaps).
    pub row: usize,
    /// The map that it swaps in.
    pub swap: MapId,
    /// Its conditions. It is active when they pass.
    pub conditions: Trace,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Swaps {
    checks: Vec<SwapCheck>,
    pub(super) states: Vec<(MapId, Truth)>,
    pub(super) visible: Vec<MapId>,
    /// How many swaps ask for each UI map.
    ui_maps: BTreeMap<u32, u32>,
}

impl Swaps {
    fn count_ui_maps(&mut self, realm: &Realm, swap: MapId, on: bool) {
        for row in realm
            .world()
            .swap_ui_maps
            .iter()
            .filter(|row| row.swap == swap)
        {
            let count = self.ui_maps.entry(row.ui_map).or_default();
            *count = if on {
                *count + 1
            } else {
                count.saturating_sub(1)
            };
        }
        self.ui_maps.retain(|_, count| *count > 0);
    }

    fn summarise(&mut self) {
        self.states = self
            .checks
            .iter()
            .map(|check| (check.swap, check.conditions.truth))
            .collect();
        self.visible = self
            .states
            .iter()
            .filter(|state| state.1.is_yes())
            .map(|state| state.0)
            .collect();
        self.visible.sort_unstable();
        self.visible.dedup();
    }
}

impl Phasing {
    /// The player entered a map: its swaps are worked out, and the UI maps of every map's swaps.
    pub fn map_changed(&mut self, realm: &Realm, player: &Player) {
        self.leave_terrain();
        for &row in realm.swap_rows() {
            let candidate = &realm.world().terrain_swaps[row];
            let conditions = self.evaluate_swap(realm, player, candidate.swap);
            if conditions.truth.is_yes() {
                self.swaps.count_ui_maps(realm, candidate.swap, true);
            }
            if candidate.map == player.map {
                self.swaps.checks.push(SwapCheck {
                    row,
                    swap: candidate.swap,
                    conditions,
                });
                self.swaps.summarise();
            }
        }
    }

    /// The player left a map, whose terrain swaps say nothing about the next.
    pub(crate) fn leave_terrain(&mut self) {
        self.swaps = Swaps::default();
    }

    /// Each terrain swap of the player's map.
    pub fn swap_checks(&self) -> &[SwapCheck] {
        &self.swaps.checks
    }

    /// The pictures that the client's world map shows in place of the usual ones, ascending.
    pub fn ui_maps(&self) -> Vec<u32> {
        self.swaps.ui_maps.keys().copied().collect()
    }

    /// Looks at the active swaps first and then at the others, each by ascending id.
    pub(super) fn recheck_swaps(&mut self, realm: &Realm, player: &Player) {
        let checks = self.swaps.checks.iter().enumerate();
        let mut order: Vec<_> = checks
            .map(|(at, check)| (!check.conditions.truth.is_yes(), check.swap, at))
            .collect();
        order.sort_unstable();
        for (was_off, swap, at) in order {
            let conditions = self.evaluate_swap(realm, player, swap);
            if conditions.truth.is_yes() == was_off {
                self.swaps.count_ui_maps(realm, swap, was_off);
            }
            self.swaps.checks[at].conditions = conditions;
            self.swaps.summarise();
        }
    }

    /// Leaves each swap undetermined that is not as it was.
    pub(super) fn doubt_swaps(&mut self, before: &[(MapId, Truth)]) {
        for (check, &(_, was)) in self.swaps.checks.iter_mut().zip(before) {
            if check.conditions.truth != was {
                check.conditions.truth = Truth::Unknown;
            }
        }
        self.swaps.summarise();
    }

    fn evaluate_swap(&self, realm: &Realm, player: &Player, swap: MapId) -> Trace {
        let holding = crate::Holding {
            phases: &self.active_phases(),
            ..self.holding()
        };
        realm.evaluate(realm.conditions(Gated::Swap(swap)), player, holding)
    }
}
