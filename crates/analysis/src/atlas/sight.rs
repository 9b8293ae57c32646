//! When a player in one place could hold a phase, have an aura, or see a spawn.

use std::collections::BTreeMap;
use std::rc::Rc;

use phasescope_core::world::{Origin, Script, ScriptAction, SpellArea};
use phasescope_core::{
    Gated, Holding, PhaseId, PhaseKind, PhaseShift, Phasing, QuestState, Realm, Rules, SpawnId,
    SpawnKind, SpellId, TemplateId, Test, Truth, flag, mask_phases,
};

use super::{Atlas, Flock, Place};
use crate::casters::{Casters, Gift, gifts, touched};
use crate::logic::{Fact, Formula, Literal};

/// How many auras deep a row that asks for an aura is followed.
const MAX_DEPTH: usize = 2;
const TIMED_LIST: u32 = 9;

/// A row that gives a phase to everyone in a place for whom it holds.
#[derive(Debug, Clone)]
pub(crate) struct Holder {
    pub phase: PhaseId,
    pub row: Row,
    /// When it could give the phase, and when it could fail to.
    pub gives: Formula,
    pub fails: Formula,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Row {
    PhaseArea(usize),
    SpellArea(usize),
}

impl Row {
    pub fn area(self, realm: &Realm) -> phasescope_core::AreaId {
        match self {
            Self::PhaseArea(row) => realm.world().phase_areas[row].area,
            Self::SpellArea(row) => realm.world().spell_areas[row].area,
        }
    }

    pub fn origin(self, realm: &Realm) -> Origin {
        match self {
            Self::PhaseArea(row) => realm.world().phase_areas[row].origin,
            Self::SpellArea(row) => realm.world().spell_areas[row].origin,
        }
    }

    /// Its list of conditions.
    pub fn gated(self, realm: &Realm) -> Gated {
        match self {
            Self::PhaseArea(row) => {
                Gated::Phase(self.area(realm), realm.world().phase_areas[row].phase)
            }
            Self::SpellArea(row) => {
                Gated::SpellArea(realm.world().spell_areas[row].spell, self.area(realm))
            }
        }
    }
}

impl Atlas {
    /// When a player who stands by a flock could see it. Events, pools and the like may allow it.
    pub fn sight(&self, flock: Flock) -> Formula {
        let profile = self.profile(flock);
        if profile.absence.is_some() {
            return Formula::FALSE;
        }
        let detects = profile
            .invisibility
            .iter()
            .map(|needed| self.gift(flock.place, Gift::Detection(needed.kind)));
        tidy(Formula::All(
            detects
                .chain([self.phase_sight(flock.place, flock)])
                .collect(),
        ))
    }

    /// When the phases of a player in `place` could let a flock be seen.
    pub fn phase_sight(&self, place: Place, flock: Flock) -> Formula {
        let profile = self.profile(flock);
        let Some(shift) = &profile.shift else {
            return Formula::TRUE;
        };
        let shifts = [shift].into_iter().chain(&profile.scripted_shifts);
        tidy(Formula::Any(
            shifts.map(|shift| self.shift_sight(place, shift)).collect(),
        ))
    }

    /// Whether a flock is in phases that nothing loaded gives where it stands.
    pub fn is_stranded(&self, flock: Flock) -> bool {
        let (profile, ordinary) = (self.profile(flock), self.realm.default_phase());
        let is_phased = |shift: &PhaseShift| {
            shift.flags & (flag::UNPHASED | flag::INVERSE) == 0 && !shift.holds(ordinary)
        };
        profile.absence.is_none()
            && profile.shift.as_ref().is_some_and(is_phased)
            && self.phase_sight(flock.place, flock) == Formula::FALSE
    }

    /// When anything loaded could give this to a player in `place`.
    pub fn gift(&self, place: Place, gift: Gift) -> Formula {
        if let Some(known) = self.gifts.borrow().get(&(place, gift)) {
            return known.clone();
        }
        let holders = self.holders(place);
        let by_area = holders.iter().filter(|holder| {
            Gift::Phase(holder.phase) == gift && matches!(holder.row, Row::PhaseArea(_))
        });
        let by_aura = self
            .casters()
            .giving(gift)
            .iter()
            .map(|&spell| self.has_aura(place, spell, 0));
        let by_script = self.is_scripted(place, gift).then_some(Formula::TRUE);
        let ways = by_area
            .map(|holder| holder.gives.clone())
            .chain(by_aura)
            .chain(by_script);
        let formula = tidy(Formula::Any(ways.collect()));
        self.gifts
            .borrow_mut()
            .insert((place, gift), formula.clone());
        formula
    }

    pub fn holders(&self, place: Place) -> Rc<[Holder]> {
        let mut known = self.holders.borrow_mut();
        known
            .entry(place)
            .or_insert_with(|| self.find_holders(place).into())
            .clone()
    }

    /// The spells that `spell_area` casts in a place and whose effects are not loaded.
    pub fn unknown_spells(&self, place: Place) -> Vec<SpellId> {
        let rows = self
            .cast_rows(place)
            .map(|row| self.realm.world().spell_areas[row].spell);
        let mut spells: Vec<SpellId> = rows
            .filter(|&spell| self.realm.effects(spell).is_none())
            .collect();
        spells.sort_unstable();
        spells.dedup();
        spells
    }

    /// `formula` for a player in `place`, whose auras are those that the rows there allow.
    pub fn localised(&self, place: Place, formula: &Formula) -> Formula {
        self.localise(place, formula, 0)
    }

    fn casters(&self) -> &Casters {
        self.casters.get_or_init(|| Casters::new(&self.realm))
    }

    fn shift_sight(&self, place: Place, shift: &PhaseShift) -> Formula {
        let (realm, holders) = (&self.realm, self.holders(place));
        let lacks = |wanted: &dyn Fn(PhaseId) -> bool| {
            let holders = holders.iter().filter(|holder| wanted(holder.phase));
            Formula::All(holders.map(|holder| holder.fails.clone()).collect())
        };
        let holds = |phase| self.gift(place, Gift::Phase(phase));
        let (ordinary, is_trinity) = (realm.default_phase(), realm.rules() == Rules::Trinity);
        let mut ways = vec![self.gift(place, Gift::AlwaysVisible)];
        if shift.has_flag(flag::ALWAYS_VISIBLE) {
            return Formula::TRUE;
        } else if shift.has_flag(flag::INVERSE) {
            ways.push(lacks(&|phase| {
                shift.holds(phase) && !self.is_cosmetic(phase)
            }));
        } else {
            ways.extend(shift.ids().map(holds));
            if shift.has_flag(flag::UNPHASED) || shift.holds(ordinary) {
                ways.push(lacks(&|phase| {
                    phase != ordinary && !self.is_cosmetic(phase)
                }));
                ways.extend(is_trinity.then(|| holds(ordinary)));
            }
        }
        Formula::Any(ways)
    }

    pub fn is_cosmetic(&self, phase: PhaseId) -> bool {
        self.realm.held_shift([phase], 0).phases[0].1 == PhaseKind::Cosmetic
    }

    fn find_holders(&self, place: Place) -> Vec<Holder> {
        let (realm, world) = (&self.realm, self.realm.world());
        let holder = |phase, row, passes: &Formula| Holder {
            phase,
            row,
            gives: self.localised(place, passes),
            // Where the area is unknown, so is whether the row applies.
            fails: place
                .area
                .map_or(Formula::TRUE, |_| self.localised(place, &!passes.clone())),
        };
        let mut holders = Vec::new();
        let phasing = Phasing::login(realm, &place.player(realm));
        for check in phasing
            .area_checks()
            .iter()
            .filter(|check| !check.applies.is_no())
        {
            let row = Row::PhaseArea(check.row);
            holders.push(holder(
                check.phase,
                row,
                &Formula::conditions(realm, realm.conditions(row.gated(realm))),
            ));
        }
        for row in self.cast_rows(place) {
            for (_, effect) in realm.phase_effects(world.spell_areas[row].spell) {
                let fit = fit_here(realm, &world.spell_areas[row]);
                holders.extend(
                    effect
                        .phases()
                        .iter()
                        .map(|&phase| holder(phase, Row::SpellArea(row), &fit)),
                );
            }
        }
        holders
    }

    /// The `spell_area` rows that the server casts on entering a place.
    fn cast_rows(&self, place: Place) -> impl Iterator<Item = usize> {
        let zone = place
            .zone(&self.realm)
            .area
            .filter(|&zone| Some(zone) != place.area);
        let rows = place
            .area
            .into_iter()
            .chain(zone)
            .flat_map(|area| self.realm.spell_rows_in(area));
        rows.copied()
            .filter(|&row| self.realm.world().spell_areas[row].autocast)
    }

    fn localise(&self, place: Place, formula: &Formula, depth: usize) -> Formula {
        let player = place.player(&self.realm);
        tidy(formula.map(&|leaf| match *leaf {
            Formula::Open(test @ (Test::Area(_) | Test::Zone(_) | Test::Map(_)), negative) => {
                let holds = self.realm.holds(test, &player, Holding::default());
                (holds != Truth::Unknown).then(|| constant(holds.is_yes() != negative))
            }
            Formula::Is(
                literal @ Literal {
                    fact: Fact::Aura(spell),
                    ..
                },
            ) if depth < MAX_DEPTH && !self.realm.spell_rows(spell).is_empty() => {
                let has = literal
                    .allows(1)
                    .then(|| self.has_aura(place, spell, depth + 1));
                let lacks = literal
                    .allows(0)
                    .then(|| self.lacks_aura(place, spell, depth + 1));
                Some(Formula::Any(has.into_iter().chain(lacks).collect()))
            }
            _ => None,
        }))
    }

    fn has_aura(&self, place: Place, spell: SpellId, depth: usize) -> Formula {
        let (realm, casters) = (&self.realm, self.casters());
        let rows = realm
            .spell_rows(spell)
            .iter()
            .map(|&row| &realm.world().spell_areas[row]);
        if rows.len() == 0 {
            let since = |&(quest, state)| match state {
                QuestState::Rewarded => Literal::quest(quest, [state]).into(),
                _ => (!Literal::quest(quest, [QuestState::None])).into(),
            };
            let by_spell = constant(!casters.spells(spell).is_empty());
            return Formula::Any(
                casters
                    .quests(spell)
                    .iter()
                    .map(since)
                    .chain([by_spell])
                    .collect(),
            );
        }
        let applies = |row: &&SpellArea| match place.area {
            Some(area) => [0, area.0, realm.zone(area).0].contains(&row.area.0),
            None => realm.area_map(row.area).is_none_or(|map| map == place.map),
        };
        // Without that flag the aura outlasts its row, until the area changes.
        let allows = |row: &SpellArea| match row.autoremove {
            true => self.localise(place, &fit_here(realm, row), depth),
            false => Formula::TRUE,
        };
        Formula::Any(rows.filter(applies).map(allows).collect())
    }

    fn lacks_aura(&self, place: Place, spell: SpellId, depth: usize) -> Formula {
        let rows = self
            .cast_rows(place)
            .map(|row| &self.realm.world().spell_areas[row]);
        let fails = |row| self.localise(place, &!fit_here(&self.realm, row), depth);
        Formula::All(rows.filter(|row| row.spell == spell).map(fails).collect())
    }

    /// Whether a loaded script that can run in this zone gives players the gift.
    fn is_scripted(&self, place: Place, gift: Gift) -> bool {
        let (realm, zone) = (&self.realm, place.zone(&self.realm));
        let is_near = |other: Place| {
            other.map == zone.map
                && other
                    .zone(realm)
                    .area
                    .zip(zone.area)
                    .is_none_or(|(one, other)| one == other)
        };
        let scripts = self
            .scripts
            .get_or_init(|| scripted_gifts(realm))
            .get(&gift);
        scripts.into_iter().flatten().any(|&row| {
            let places = self.script_places(&realm.world().scripts[row]);
            places.is_empty() || places.into_iter().any(is_near)
        })
    }

    /// Where a script's owner is spawned. One that is only summoned can be anywhere.
    fn script_places(&self, script: &Script) -> Vec<Place> {
        let id = u32::try_from(script.owner.unsigned_abs()).unwrap_or(0);
        let (kind, id) = match script.source_type {
            0 => (SpawnKind::Creature, id),
            1 => (SpawnKind::GameObject, id),
            // By custom, a timed list is numbered after its creature.
            TIMED_LIST => (SpawnKind::Creature, id / 100),
            _ => return Vec::new(),
        };
        let place = |spawn| self.place(spawn);
        match script.owner {
            ..0 => self
                .realm
                .spawn(SpawnId { kind, guid: id })
                .map(place)
                .into_iter()
                .collect(),
            0.. => self
                .realm
                .spawns_of(TemplateId { kind, entry: id })
                .map(place)
                .collect(),
        }
    }
}

/// Whether a `spell_area` row fits a player who is in its area.
pub(crate) fn fit_here(realm: &Realm, row: &SpellArea) -> Formula {
    let is_own = |leaf: &Formula| *leaf == Formula::Open(Test::Area(row.area), false);
    Formula::fit(realm, row).map(&|leaf| is_own(leaf).then_some(Formula::TRUE))
}

/// The rows of `smart_scripts` that can give a player each gift.
fn scripted_gifts(realm: &Realm) -> BTreeMap<Gift, Vec<usize>> {
    let mut rows: BTreeMap<Gift, Vec<usize>> = BTreeMap::new();
    let scripts = realm.world().scripts.iter().enumerate();
    for (row, script) in
        scripts.filter(|(_, script)| realm.rules() != Rules::Firelands && !script.on_self)
    {
        let given: Vec<Gift> = match script.action {
            ScriptAction::Phase(mask, _) if realm.rules() == Rules::AzerothCore => {
                mask_phases(mask.0).map(Gift::Phase).collect()
            }
            ScriptAction::Phase(phase, true) => vec![Gift::Phase(phase)],
            ScriptAction::Group(group, true) => realm
                .group(group)
                .into_iter()
                .flatten()
                .map(|member| Gift::Phase(member.phase))
                .collect(),
            // A spell that has `spell_area` rows obeys them, whoever casts it.
            ScriptAction::Cast(spell) => (touched(realm, spell).chain([spell]))
                .filter(|&spell| realm.spell_rows(spell).is_empty())
                .flat_map(|spell| gifts(realm, spell))
                .collect(),
            _ => Vec::new(),
        };
        given
            .into_iter()
            .for_each(|gift| rows.entry(gift).or_default().push(row));
    }
    rows
}

fn constant(holds: bool) -> Formula {
    if holds { Formula::TRUE } else { Formula::FALSE }
}

/// The same formula with its constants folded away, so that it is one of them or has none.
pub(crate) fn tidy(formula: Formula) -> Formula {
    let (parts, is_all) = match formula {
        Formula::All(parts) => (parts, true),
        Formula::Any(parts) => (parts, false),
        leaf => return leaf,
    };
    let mut kept = Vec::new();
    for part in parts.into_iter().map(tidy) {
        match part {
            Formula::All(inner) if is_all => kept.extend(inner),
            Formula::Any(inner) if !is_all => kept.extend(inner),
            decisive if decisive == constant(!is_all) => return decisive,
            other => kept.push(other),
        }
    }
    match kept.len() {
        1 => kept.swap_remove(0),
        _ if is_all => Formula::All(kept),
        _ => Formula::Any(kept),
    }
}
