//! Phases from `phase_area`: the rebuild on an area change, and TrinityCore's re-check.

use alloc::vec::Vec;

use super::Phasing;
use super::ledger::{Entry, Ledger};
use crate::behaviour::{PhaseModel, Refresh};
use crate::{Gated, Holding, PhaseId, Player, Realm, Trace, Truth};

/// One `phase_area` row, as the server last evaluated it for the player.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct AreaCheck {
    /// An index into [`World::phase_areas`](crate::World::phase_areas).
    pub row: usize,
    /// The row's phase.
    pub phase: PhaseId,
    /// Whether the row applies: unknown when the player's area is, and no when the player's own
    /// area has a row for the same phase, which under TrinityCore replaces an ancestor's.
    pub applies: Truth,
    /// Its conditions.
    pub conditions: Trace,
}

impl AreaCheck {
    /// Whether the row grants its phase.
    pub fn truth(&self) -> Truth {
        self.applies & self.conditions.truth
    }
}

impl Phasing {
    /// The player's area changed: every phase is worked out afresh.
    pub fn area_changed(&mut self, realm: &Realm, player: &Player) {
        self.checks.clear();
        self.unsure.clear();
        self.active = Ledger::default();
        self.suppressed = Ledger::default();
        if !realm.behaviour().uses_masks() {
            self.scripted.clear();
        }
        let mut maybe_more = false;
        for (row, applies) in rows_for(realm, player) {
            if realm
                .disabled_phase(realm.world().phase_areas[row].phase)
                .is_some()
            {
                continue;
            }
            let conditions = self.evaluate(realm, player, row, maybe_more);
            let applies = if realm.is_unread(realm.world().phase_areas[row].origin) {
                applies & Truth::Unknown
            } else {
                applies
            };
            let check = AreaCheck {
                row,
                phase: realm.world().phase_areas[row].phase,
                applies,
                conditions,
            };
            let entry = Entry::once(check.phase, Some(self.checks.len()));
            if check.truth().is_yes() {
                self.active.add(entry);
            } else if applies.is_yes() && realm.behaviour().refresh == Refresh::Edit {
                self.suppressed.add(entry);
            }
            maybe_more |= check.truth() == Truth::Unknown;
            self.checks.push(check);
        }
        for phase in aura_phases(realm, player) {
            self.active.add(Entry::once(phase, None));
        }
        self.settle(realm, player);
    }

    /// A quest changed. TrinityCore re-checks one remembered list per phase; the others rebuild.
    pub fn conditions_changed(&mut self, realm: &Realm, player: &Player) {
        if realm.behaviour().refresh != Refresh::Edit {
            return self.area_changed(realm, player);
        }
        self.unsure.clear();
        let mut checked = alloc::vec![false; self.checks.len()];
        let mut set_aside = Ledger::default();
        for entry in self.active.ascending() {
            if entry
                .check
                .is_some_and(|check| !self.recheck(realm, player, check, &mut checked))
            {
                self.active.remove(entry.phase);
                set_aside.add(entry);
            }
        }
        for entry in self.suppressed.ascending() {
            if entry
                .check
                .is_some_and(|check| self.recheck(realm, player, check, &mut checked))
            {
                self.suppressed.remove(entry.phase);
                self.active.add(entry);
            }
        }
        self.recheck_swaps(realm, player);
        for phase in aura_phases(realm, player) {
            if set_aside.release(phase) {
                self.active.add(Entry::once(phase, None));
            }
        }
        set_aside
            .ascending()
            .into_iter()
            .for_each(|entry| self.suppressed.add(entry));
        // The server has forgotten the other rows. Their results only keep the evidence current.
        for check in 0..checked.len() {
            if !checked[check] {
                self.recheck(realm, player, check, &mut checked);
            }
        }
        self.settle(realm, player);
    }

    /// The server may have re-checked, so whatever that changes is in doubt.
    pub(crate) fn conditions_may_have_changed(&mut self, realm: &Realm, player: &Player) {
        let before = self.clone();
        self.conditions_changed(realm, player);
        let (old, new) = (before.active.phases(), self.active.phases());
        let is_changed = |phase: &PhaseId| old.contains(phase) != new.contains(phase);
        let changed = old.iter().chain(&new).copied().filter(is_changed);
        self.unsure = changed
            .chain(before.unsure)
            .chain(before.possible)
            .collect();
        self.unsure.sort_unstable();
        self.unsure.dedup();
        self.doubt_swaps(&before.swaps.states);
        self.settle(realm, player);
    }

    fn recheck(
        &mut self,
        realm: &Realm,
        player: &Player,
        check: usize,
        checked: &mut [bool],
    ) -> bool {
        let maybe_more = self.holding().maybe_more;
        self.checks[check].conditions =
            self.evaluate(realm, player, self.checks[check].row, maybe_more);
        checked[check] = true;
        self.checks[check].truth().is_yes()
    }

    fn evaluate(&self, realm: &Realm, player: &Player, row: usize, maybe_more: bool) -> Trace {
        let row = &realm.world().phase_areas[row];
        let holding = Holding {
            phases: &self.active.phases(),
            maybe_more,
            swaps: &self.swaps.states,
        };
        realm.evaluate(
            realm.conditions(Gated::Phase(row.area, row.phase)),
            player,
            holding,
        )
    }

    pub(super) fn active_phases(&self) -> Vec<PhaseId> {
        self.active.phases()
    }
}

/// The rows that the server visits for the player, in its order, and whether each applies.
fn rows_for(realm: &Realm, player: &Player) -> Vec<(usize, Truth)> {
    let all = &realm.world().phase_areas;
    let replaced = |row: usize, own_area| {
        realm.behaviour().phases == PhaseModel::Set
            && all[row].area != own_area
            && realm
                .phase_rows(own_area)
                .iter()
                .any(|&own| all[own].phase == all[row].phase)
    };
    let Some(own_area) = player.area else {
        let on_map = realm
            .all_phase_rows()
            .filter(|&row| realm.may_lie_on(all[row].area, player.map));
        let judged = on_map.map(|row| {
            let applies = |own| realm.ancestry(own).contains(&all[row].area) && !replaced(row, own);
            (row, realm.area_passes(player, applies))
        });
        return judged.filter(|(_, applies)| !applies.is_no()).collect();
    };
    let ancestry = realm.ancestry(own_area);
    let rows = ancestry.iter().flat_map(|&area| realm.phase_rows(area));
    let mut rows: Vec<_> = rows
        .map(|&row| (row, (!replaced(row, own_area)).into()))
        .collect();
    if !realm.knows_ancestry(own_area) {
        let may_be_above = |area| !ancestry.contains(&area) && realm.may_be_above(player, area);
        let others = realm
            .all_phase_rows()
            .filter(|&row| may_be_above(all[row].area) && !replaced(row, own_area));
        rows.extend(others.map(|row| (row, Truth::Unknown)));
    }
    rows
}

/// The phases of the player's certain auras, once per effect.
fn aura_phases(realm: &Realm, player: &Player) -> Vec<PhaseId> {
    let certain = player.auras.iter().filter(|aura| aura.certain);
    let effects = certain.flat_map(|aura| realm.phase_effects(aura.spell));
    effects
        .flat_map(|(_, effect)| effect.phases().to_vec())
        .collect()
}
