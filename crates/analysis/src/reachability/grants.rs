//! When a player in one region could hold a phase or have an aura.

use std::collections::BTreeMap;
use std::sync::Arc;

use phasescope_core::world::{Origin, SpellArea};
use phasescope_core::{AreaId, Gated, PhaseId, Phasing, Realm, SpellId};

use super::{Reachability, Region};
use crate::logic::{Fact, Formula, simplify};
use crate::sources::{AuraSource, Grant, may_apply};

/// How many auras deep a row that asks for an aura is followed.
const MAX_DEPTH: usize = 2;

/// Which ways of getting a phase or an aura are counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Means {
    /// Those that come to a player who only plays the zone's quests: the rows of the area, and what
    /// taking and turning in those quests casts.
    Routine,
    /// Also the zone's scripts, at any time, and auras from anywhere, for any length of time.
    Any,
}

/// A row that grants a phase to everyone in a region who passes it.
#[derive(Debug, Clone)]
pub(crate) struct PhaseSource {
    pub phase: PhaseId,
    pub row: AreaRow,
    /// When it could grant the phase, and when it could fail to.
    pub gives: Formula,
    pub fails: Formula,
}

/// A row that applies in an area, by its index.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AreaRow {
    PhaseArea(usize),
    SpellArea(usize),
}

impl AreaRow {
    pub fn area(self, realm: &Realm) -> AreaId {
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

    /// What it asks of a player who is in its area.
    pub fn condition(self, realm: &Realm) -> Formula {
        match self {
            Self::PhaseArea(_) => Formula::conditions(realm, realm.conditions(self.gated(realm))),
            Self::SpellArea(row) => Formula::fit_in_area(realm, &realm.world().spell_areas[row]),
        }
    }

    /// Its list of conditions.
    pub fn gated(self, realm: &Realm) -> Gated {
        match self {
            Self::PhaseArea(row) => {
                Gated::Phase(self.area(realm), realm.world().phase_areas[row].phase)
            }
            Self::SpellArea(row) => realm.world().spell_areas[row].gated(),
        }
    }
}

impl Reachability {
    /// When something loaded could give this to a player in `region`.
    pub fn grant(&self, region: Region, grant: Grant, means: Means) -> Formula {
        let find = || self.find_grant(region, grant, means);
        Formula::clone(&self.grants.get((region, grant, means), find))
    }

    fn find_grant(&self, region: Region, grant: Grant, means: Means) -> Formula {
        let mut ways = Vec::new();
        for source in self.phase_sources(region).iter() {
            if Grant::Phase(source.phase) == grant && matches!(source.row, AreaRow::PhaseArea(_)) {
                ways.push(source.gives.clone());
            }
        }
        let spells = self.sources.cast_spells(grant).iter();
        let spells = spells
            .filter(|&&spell| means == Means::Any || !self.realm.spell_rows(spell).is_empty());
        ways.extend(spells.map(|&spell| self.has_aura(region, spell, 0)));
        ways.push(match means {
            Means::Routine => self.by_routine_chains(region, grant),
            Means::Any => self.is_scripted(region, grant).into(),
        });
        simplify(Formula::Any(ways))
    }

    /// The rows that apply in a region, whether or not they bear on sight.
    pub fn area_rows(&self, region: Region) -> Vec<AreaRow> {
        let realm = &self.realm;
        let by_phase = self.phase_sources(region);
        let by_phase = by_phase
            .iter()
            .map(|source| source.row)
            .filter(|row| matches!(row, AreaRow::PhaseArea(_)));
        let by_spell = realm.all_spell_rows().filter(|&row| {
            may_apply(
                realm,
                &realm.world().spell_areas[row],
                region.map,
                region.area,
            )
        });
        by_phase.chain(by_spell.map(AreaRow::SpellArea)).collect()
    }

    pub fn phase_sources(&self, region: Region) -> Arc<Vec<PhaseSource>> {
        self.phase_sources
            .get(region, || self.find_phase_sources(region))
    }

    /// The spells that `spell_area` casts in a region, each with when it does.
    pub fn area_spells(&self, region: Region) -> BTreeMap<SpellId, Formula> {
        let mut casts: BTreeMap<SpellId, Vec<Formula>> = BTreeMap::new();
        for row in self
            .autocast_rows(region)
            .map(|row| &self.realm.world().spell_areas[row])
        {
            casts
                .entry(row.spell)
                .or_default()
                .push(self.localised(region, &Formula::fit_in_area(&self.realm, row)));
        }
        casts
            .into_iter()
            .map(|(spell, rows)| (spell, simplify(Formula::Any(rows))))
            .collect()
    }

    /// The spells that `spell_area` casts in a region and whose effects are not loaded.
    pub fn unknown_spells(&self, region: Region) -> Vec<SpellId> {
        let rows = &self.realm.world().spell_areas;
        let mut spells: Vec<SpellId> = self
            .autocast_rows(region)
            .map(|row| rows[row].spell)
            .collect();
        spells.retain(|&spell| self.realm.effects(spell).is_none());
        spells.sort_unstable();
        spells.dedup();
        spells
    }

    /// `formula` for a player in `region`, whose auras are those that the rows there allow.
    pub fn localised(&self, region: Region, formula: &Formula) -> Formula {
        self.localise(region, formula, 0)
    }

    fn find_phase_sources(&self, region: Region) -> Vec<PhaseSource> {
        let realm = &self.realm;
        let source = |phase, row: AreaRow| {
            let passes = row.condition(realm);
            PhaseSource {
                phase,
                row,
                gives: self.localised(region, &passes),
                // Where the area is unknown, so is whether the row applies.
                fails: match region.area {
                    Some(_) => self.localised(region, &!passes),
                    None => Formula::TRUE,
                },
            }
        };
        let mut sources = Vec::new();
        for check in Phasing::login(realm, &region.player(realm)).area_checks() {
            if !check.applies.is_no() {
                sources.push(source(check.phase, AreaRow::PhaseArea(check.row)));
            }
        }
        for row in self.autocast_rows(region) {
            for (_, effect) in realm.phase_effects(realm.world().spell_areas[row].spell) {
                let phases = effect.phases().iter();
                sources.extend(phases.map(|&phase| source(phase, AreaRow::SpellArea(row))));
            }
        }
        sources
    }

    /// The `spell_area` rows that the server casts on entering a region.
    fn autocast_rows(&self, region: Region) -> impl Iterator<Item = usize> {
        let zone = region
            .zone(&self.realm)
            .area
            .filter(|&zone| Some(zone) != region.area);
        let areas = region.area.into_iter().chain(zone);
        let rows = areas
            .flat_map(|area| self.realm.spell_rows_in(area))
            .copied();
        rows.filter(|&row| self.realm.autocasts(&self.realm.world().spell_areas[row]))
    }

    fn localise(&self, region: Region, formula: &Formula, depth: usize) -> Formula {
        let placed = region.decide_place_tests(&self.realm, formula);
        simplify(placed.map(&|leaf| {
            let Formula::Is(literal) = *leaf else {
                return None;
            };
            let Fact::Aura(spell) = literal.fact else {
                return None;
            };
            if depth >= MAX_DEPTH || self.realm.spell_rows(spell).is_empty() {
                return None;
            }
            let has = literal
                .allows(1)
                .then(|| self.has_aura(region, spell, depth + 1));
            let lacks = literal
                .allows(0)
                .then(|| self.lacks_aura(region, spell, depth + 1));
            Some(Formula::Any(has.into_iter().chain(lacks).collect()))
        }))
    }

    fn has_aura(&self, region: Region, spell: SpellId, depth: usize) -> Formula {
        let (realm, rows) = (&self.realm, self.realm.spell_rows(spell));
        if rows.is_empty() {
            let condition = |source: &AuraSource| source.condition(realm);
            return Formula::Any(self.sources.of_aura(spell).iter().map(condition).collect());
        }
        // Whatever casts a spell that has rows, one of them must allow it here.
        let allows = |row: &SpellArea| {
            if !may_apply(realm, row, region.map, region.area) {
                Formula::FALSE
            } else if row.autoremove {
                self.localise(region, &Formula::fit_in_area(realm, row), depth)
            } else {
                // The aura outlasts its row, until the area changes.
                Formula::TRUE
            }
        };
        Formula::Any(
            rows.iter()
                .map(|&row| allows(&realm.world().spell_areas[row]))
                .collect(),
        )
    }

    fn lacks_aura(&self, region: Region, spell: SpellId, depth: usize) -> Formula {
        let rows = self
            .autocast_rows(region)
            .map(|row| &self.realm.world().spell_areas[row]);
        let fails = |row| self.localise(region, &!Formula::fit_in_area(&self.realm, row), depth);
        Formula::All(rows.filter(|row| row.spell == spell).map(fails).collect())
    }
}
