//! What auras and scripts make of a spawn's profile.

use alloc::vec::Vec;

use super::changes::{Change, Made, SpawnChange};
use super::{Profile, Realm};
use crate::world::{Addon, Invisibility};
use crate::{PhaseId, PhaseShift, SpellId, Truth};

/// A spawn while auras and scripts change it.
pub(super) struct Form<'a> {
    realm: &'a Realm,
    profile: Profile,
    /// Its shift with no aura and no script.
    own_shift: Option<PhaseShift>,
    auras: Vec<SpellId>,
}

impl<'a> Form<'a> {
    pub(super) fn new(realm: &'a Realm, mut profile: Profile, addon: Option<&Addon>) -> Self {
        profile
            .invisibility
            .extend(addon.and_then(|addon| addon.invisibility));
        let auras = addon.map(|addon| addon.auras.clone()).unwrap_or_default();
        let mut form = Self {
            realm,
            own_shift: profile.shift.clone(),
            profile,
            auras,
        };
        form.profile.shift = form.shift_with(&form.auras);
        form
    }

    /// Doubtful changes come last, since they can be made at any time.
    pub(super) fn after(mut self, changes: &[SpawnChange]) -> Profile {
        for SpawnChange { change, .. } in changes.iter().filter(|one| one.made == Made::Certainly) {
            self.apply(change);
        }
        let realm = self.realm;
        let mut doubtful = Vec::new();
        for SpawnChange { change, made, .. } in
            changes.iter().filter(|one| one.made != Made::Certainly)
        {
            self.doubt(change, *made == Made::Maybe, &mut doubtful);
        }
        let mut profile = self.profile;
        for &spell in self.auras.iter().chain(&doubtful) {
            profile.unknown_aura |= realm.effects(spell).is_none();
        }
        let certain = self.auras.iter().filter(|spell| !doubtful.contains(spell));
        for (&spell, is_certain) in certain
            .map(|spell| (spell, true))
            .chain(doubtful.iter().map(|spell| (spell, false)))
        {
            for effect in realm.effects(spell).into_iter().flatten() {
                let list = if is_certain {
                    &mut profile.invisibility
                } else {
                    &mut profile.doubtful_invisibility
                };
                list.extend(effect.invisibility());
                profile.stealthed |= effect.is_stealth();
                let rules = &realm.behaviour().sight;
                if rules.blinds_the_invisible {
                    let own = effect.invisibility().filter(|_| rules.mutual_invisibility);
                    profile
                        .detects
                        .extend(own.or(effect.detection()).map(|one| one.kind));
                }
            }
        }
        profile.invisibility = sum_by_type(&profile.invisibility);
        profile.doubtful_invisibility = sum_by_type(&profile.doubtful_invisibility);
        for shifts in [&mut profile.scripted_shifts, &mut profile.provoked_shifts] {
            shifts.sort_unstable();
            shifts.dedup();
        }
        profile.detects.sort_unstable();
        profile.detects.dedup();
        profile
    }

    fn apply(&mut self, change: &Change) {
        self.profile.shift = self.shift_after(change);
        match *change {
            Change::Visible(on) if self.profile.is_creature => {
                self.profile.shown = (!on).then_some(Truth::No)
            }
            Change::Spawned(on) => {
                self.profile.spawned = (!on).then_some(Truth::No);
                self.profile.manual = false;
            }
            Change::Aura(spell, on) => self.auras = self.auras_after(spell, on),
            Change::Shift(ref shift) => {
                self.own_shift = Some(shift.clone());
                self.profile.shift = self.shift_with(&self.auras);
            }
            _ => {}
        }
    }

    /// `at_rest` tells whether the change can be made while the spawn is left alone.
    fn doubt(&mut self, change: &Change, at_rest: bool, auras: &mut Vec<SpellId>) {
        if let Some(shift) = self
            .shift_after(change)
            .filter(|shift| Some(shift) != self.profile.shift.as_ref())
        {
            let shifts = if at_rest {
                &mut self.profile.scripted_shifts
            } else {
                &mut self.profile.provoked_shifts
            };
            shifts.push(shift);
        }
        let flip = |state: &mut Option<Truth>, on: bool| {
            if if on {
                state.is_some()
            } else {
                at_rest && state.is_none()
            } {
                *state = Some(Truth::Unknown);
            }
        };
        match *change {
            Change::Visible(on) if self.profile.is_creature => flip(&mut self.profile.shown, on),
            Change::Spawned(on) => flip(&mut self.profile.spawned, on),
            Change::AnyPhase => self.profile.any_phase = true,
            Change::Aura(spell, true)
                if at_rest && !self.auras.contains(&spell) && !auras.contains(&spell) =>
            {
                auras.push(spell)
            }
            Change::Aura(spell, false) => {
                let lost = self
                    .auras
                    .iter()
                    .filter(|&&held| (spell.0 == 0 || held == spell) && !auras.contains(&held));
                auras.extend(lost.copied().collect::<Vec<_>>());
            }
            _ => {}
        }
    }

    fn auras_after(&self, spell: SpellId, on: bool) -> Vec<SpellId> {
        let mut auras = self.auras.clone();
        auras.retain(|&held| spell.0 != 0 && held != spell);
        if on {
            auras.push(spell);
        }
        auras
    }

    /// A phase aura replaces a mask, and adds to a shift.
    fn shift_with(&self, auras: &[SpellId]) -> Option<PhaseShift> {
        let (realm, own) = (self.realm, self.own_shift.as_ref()?);
        let mut phases = self.aura_phases(auras);
        if phases.is_empty() {
            return Some(own.clone());
        }
        if !realm.behaviour().uses_masks() {
            phases.extend(own.ids());
        }
        Some(realm.held_shift(phases, own.flags))
    }

    fn aura_phases(&self, auras: &[SpellId]) -> Vec<PhaseId> {
        let effects = auras
            .iter()
            .flat_map(|&spell| self.realm.phase_effects(spell));
        effects
            .flat_map(|(_, effect)| effect.phases().to_vec())
            .collect()
    }

    fn shift_after(&self, change: &Change) -> Option<PhaseShift> {
        let (realm, shift) = (self.realm, self.profile.shift.as_ref()?);
        let (phases, adds): (Vec<PhaseId>, bool) = match *change {
            Change::Mask(mask) => return Some(realm.masked_shift(mask)),
            Change::Phase(..) | Change::Group(..) => change.phases(realm)?,
            Change::Aura(spell, on) => {
                let auras = self.auras_after(spell, on);
                let is_changed = self.aura_phases(&auras) != self.aura_phases(&self.auras);
                return if is_changed {
                    self.shift_with(&auras)
                } else {
                    Some(shift.clone())
                };
            }
            _ => return Some(shift.clone()),
        };
        let mut held: Vec<PhaseId> = shift
            .ids()
            .filter(|phase| !phases.contains(phase))
            .collect();
        if adds {
            held.extend(phases);
        }
        Some(realm.held_shift(held, shift.flags))
    }
}

/// Servers add up the auras of one type.
fn sum_by_type(all: &[Invisibility]) -> Vec<Invisibility> {
    let mut totals: Vec<Invisibility> = Vec::new();
    for &one in all {
        match totals.iter_mut().find(|total| total.kind == one.kind) {
            Some(total) => total.value = total.value.saturating_add(one.value),
            None => totals.push(one),
        }
    }
    totals
}
