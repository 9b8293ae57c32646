//! When a player in one place could hold a phase, have an aura, or see a spawn.

use std::collections::BTreeMap;
use std::rc::Rc;

use phasescope_core::world::{Origin, Script, ScriptAction, SpellArea};
use phasescope_core::{
    Gated, Holding, PhaseId, PhaseKind, PhaseShift, Phasing, QuestState, Realm, Rules, SpawnId,
    SpawnKind, SpellId, TemplateId, Test, Truth, flag, mask_phases,
};

use super::{LocalCohort, Reachability, Region};
use crate::casters::{Casters, Grant, cast_or_removed_by, grants_of};
use crate::logic::{Fact, Formula, Literal};

/// How many auras deep a row that asks for an aura is followed.
const MAX_DEPTH: usize = 2;
const TIMED_LIST: u32 = 9;

/// A row that gives a phase to everyone in a place for whom it holds.
#[derive(Debug, Clone)]
pub(crate) struct PhaseSource {
    pub phase: PhaseId,
    pub row: AreaRow,
    /// When it could give the phase, and when it could fail to.
    pub gives: Formula,
    pub fails: Formula,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AreaRow {
    PhaseArea(usize),
    SpellArea(usize),
}

impl AreaRow {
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

impl Reachability {
    /// When a player who stands by a flock could see it. Events, pools and the like may allow it.
    pub fn sight(&self, cohort: LocalCohort) -> Formula {
        let profile = self.profile(cohort);
        if profile.absence.is_some() {
            return Formula::FALSE;
        }
        let detects = profile
            .invisibility
            .iter()
            .map(|needed| self.grant(cohort.region, Grant::Detection(needed.kind)));
        simplify(Formula::All(
            detects
                .chain([self.phase_sight(cohort.region, cohort)])
                .collect(),
        ))
    }

    /// When the phases of a player in `region` could let a flock be seen.
    pub fn phase_sight(&self, region: Region, cohort: LocalCohort) -> Formula {
        let profile = self.profile(cohort);
        let Some(shift) = &profile.shift else {
            return Formula::TRUE;
        };
        let shifts = [shift].into_iter().chain(&profile.scripted_shifts);
        simplify(Formula::Any(
            shifts
                .map(|shift| self.shift_sight(region, shift))
                .collect(),
        ))
    }

    /// Whether a flock is in phases that nothing loaded gives where it stands.
    pub fn is_stranded(&self, cohort: LocalCohort) -> bool {
        let (profile, ordinary) = (self.profile(cohort), self.realm.default_phase());
        let is_phased = |shift: &PhaseShift| {
            shift.flags & (flag::UNPHASED | flag::INVERSE) == 0 && !shift.holds(ordinary)
        };
        profile.absence.is_none()
            && profile.shift.as_ref().is_some_and(is_phased)
            && self.phase_sight(cohort.region, cohort) == Formula::FALSE
    }

    /// When anything loaded could give this to a player in `region`.
    pub fn grant(&self, region: Region, grant: Grant) -> Formula {
        if let Some(known) = self.grants.borrow().get(&(region, grant)) {
            return known.clone();
        }
        let sources = self.phase_sources(region);
        let by_area = sources.iter().filter(|source| {
            Grant::Phase(source.phase) == grant && matches!(source.row, AreaRow::PhaseArea(_))
        });
        let by_aura = self
            .casters()
            .giving(grant)
            .iter()
            .map(|&spell| self.has_aura(region, spell, 0));
        let by_script = self.is_scripted(region, grant).then_some(Formula::TRUE);
        let ways = by_area
            .map(|source| source.gives.clone())
            .chain(by_aura)
            .chain(by_script);
        let formula = simplify(Formula::Any(ways.collect()));
        self.grants
            .borrow_mut()
            .insert((region, grant), formula.clone());
        formula
    }

    pub fn phase_sources(&self, region: Region) -> Rc<[PhaseSource]> {
        let mut known = self.sources.borrow_mut();
        known
            .entry(region)
            .or_insert_with(|| self.find_phase_sources(region).into())
            .clone()
    }

    /// The spells that `spell_area` casts in a place and whose effects are not loaded.
    pub fn unknown_spells(&self, region: Region) -> Vec<SpellId> {
        let rows = self
            .cast_rows(region)
            .map(|row| self.realm.world().spell_areas[row].spell);
        let mut spells: Vec<SpellId> = rows
            .filter(|&spell| self.realm.effects(spell).is_none())
            .collect();
        spells.sort_unstable();
        spells.dedup();
        spells
    }

    /// `formula` for a player in `region`, whose auras are those that the rows there allow.
    pub fn localised(&self, region: Region, formula: &Formula) -> Formula {
        self.localise(region, formula, 0)
    }

    fn casters(&self) -> &Casters {
        self.casters.get_or_init(|| Casters::new(&self.realm))
    }

    fn shift_sight(&self, region: Region, shift: &PhaseShift) -> Formula {
        let (realm, sources) = (&self.realm, self.phase_sources(region));
        let lacks = |wanted: &dyn Fn(PhaseId) -> bool| {
            let sources = sources.iter().filter(|source| wanted(source.phase));
            Formula::All(sources.map(|source| source.fails.clone()).collect())
        };
        let holds = |phase| self.grant(region, Grant::Phase(phase));
        let (ordinary, is_trinity) = (realm.default_phase(), realm.rules() == Rules::Trinity);
        let mut ways = vec![self.grant(region, Grant::AlwaysVisible)];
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

    fn find_phase_sources(&self, region: Region) -> Vec<PhaseSource> {
        let (realm, world) = (&self.realm, self.realm.world());
        let source = |phase, row, passes: &Formula| PhaseSource {
            phase,
            row,
            gives: self.localised(region, passes),
            // Where the area is unknown, so is whether the row applies.
            fails: region
                .area
                .map_or(Formula::TRUE, |_| self.localised(region, &!passes.clone())),
        };
        let mut sources = Vec::new();
        let phasing = Phasing::login(realm, &region.player(realm));
        for check in phasing
            .area_checks()
            .iter()
            .filter(|check| !check.applies.is_no())
        {
            let row = AreaRow::PhaseArea(check.row);
            sources.push(source(
                check.phase,
                row,
                &Formula::conditions(realm, realm.conditions(row.gated(realm))),
            ));
        }
        for row in self.cast_rows(region) {
            for (_, effect) in realm.phase_effects(world.spell_areas[row].spell) {
                let fit = fit_here(realm, &world.spell_areas[row]);
                sources.extend(
                    effect
                        .phases()
                        .iter()
                        .map(|&phase| source(phase, AreaRow::SpellArea(row), &fit)),
                );
            }
        }
        sources
    }

    /// The `spell_area` rows that the server casts on entering a place.
    fn cast_rows(&self, region: Region) -> impl Iterator<Item = usize> {
        let zone = region
            .zone(&self.realm)
            .area
            .filter(|&zone| Some(zone) != region.area);
        let rows = region
            .area
            .into_iter()
            .chain(zone)
            .flat_map(|area| self.realm.spell_rows_in(area));
        rows.copied()
            .filter(|&row| self.realm.world().spell_areas[row].autocast)
    }

    fn localise(&self, region: Region, formula: &Formula, depth: usize) -> Formula {
        let player = region.player(&self.realm);
        simplify(formula.map(&|leaf| match *leaf {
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
                    .then(|| self.has_aura(region, spell, depth + 1));
                let lacks = literal
                    .allows(0)
                    .then(|| self.lacks_aura(region, spell, depth + 1));
                Some(Formula::Any(has.into_iter().chain(lacks).collect()))
            }
            _ => None,
        }))
    }

    fn has_aura(&self, region: Region, spell: SpellId, depth: usize) -> Formula {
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
        let applies = |row: &&SpellArea| match region.area {
            Some(area) => [0, area.0, realm.zone(area).0].contains(&row.area.0),
            None => realm.area_map(row.area).is_none_or(|map| map == region.map),
        };
        // Without that flag the aura outlasts its row, until the area changes.
        let allows = |row: &SpellArea| match row.autoremove {
            true => self.localise(region, &fit_here(realm, row), depth),
            false => Formula::TRUE,
        };
        Formula::Any(rows.filter(applies).map(allows).collect())
    }

    fn lacks_aura(&self, region: Region, spell: SpellId, depth: usize) -> Formula {
        let rows = self
            .cast_rows(region)
            .map(|row| &self.realm.world().spell_areas[row]);
        let fails = |row| self.localise(region, &!fit_here(&self.realm, row), depth);
        Formula::All(rows.filter(|row| row.spell == spell).map(fails).collect())
    }

    /// Whether a loaded script that can run in this zone gives players the gift.
    fn is_scripted(&self, region: Region, grant: Grant) -> bool {
        let (realm, zone) = (&self.realm, region.zone(&self.realm));
        let is_near = |other: Region| {
            other.map == zone.map
                && other
                    .zone(realm)
                    .area
                    .zip(zone.area)
                    .is_none_or(|(one, other)| one == other)
        };
        let scripts = self
            .scripts
            .get_or_init(|| scripted_grants(realm))
            .get(&grant);
        scripts.into_iter().flatten().any(|&row| {
            let regions = self.script_regions(&realm.world().scripts[row]);
            regions.is_empty() || regions.into_iter().any(is_near)
        })
    }

    /// Where a script's owner is spawned. One that is only summoned can be anywhere.
    fn script_regions(&self, script: &Script) -> Vec<Region> {
        let id = u32::try_from(script.owner.unsigned_abs()).unwrap_or(0);
        let (kind, id) = match script.source_type {
            0 => (SpawnKind::Creature, id),
            1 => (SpawnKind::GameObject, id),
            // By custom, a timed list is numbered after its creature.
            TIMED_LIST => (SpawnKind::Creature, id / 100),
            _ => return Vec::new(),
        };
        let region = |spawn| self.region(spawn);
        match script.owner {
            ..0 => self
                .realm
                .spawn(SpawnId { kind, guid: id })
                .map(region)
                .into_iter()
                .collect(),
            0.. => self
                .realm
                .spawns_of(TemplateId { kind, entry: id })
                .map(region)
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
fn scripted_grants(realm: &Realm) -> BTreeMap<Grant, Vec<usize>> {
    let mut rows: BTreeMap<Grant, Vec<usize>> = BTreeMap::new();
    let scripts = realm.world().scripts.iter().enumerate();
    for (row, script) in
        scripts.filter(|(_, script)| realm.rules() != Rules::Firelands && !script.on_self)
    {
        let given: Vec<Grant> = match script.action {
            ScriptAction::Phase(mask, _) if realm.rules() == Rules::AzerothCore => {
                mask_phases(mask.0).map(Grant::Phase).collect()
            }
            ScriptAction::Phase(phase, true) => vec![Grant::Phase(phase)],
            ScriptAction::Group(group, true) => realm
                .group(group)
                .into_iter()
                .flatten()
                .map(|member| Grant::Phase(member.phase))
                .collect(),
            // A spell that has `spell_area` rows obeys them, whoever casts it.
            ScriptAction::Cast(spell) => (cast_or_removed_by(realm, spell).chain([spell]))
                .filter(|&spell| realm.spell_rows(spell).is_empty())
                .flat_map(|spell| grants_of(realm, spell))
                .collect(),
            _ => Vec::new(),
        };
        given
            .into_iter()
            .for_each(|grant| rows.entry(grant).or_default().push(row));
    }
    rows
}

fn constant(holds: bool) -> Formula {
    if holds { Formula::TRUE } else { Formula::FALSE }
}

/// The same formula with its constants folded away, so that it is one of them or has none.
pub(crate) fn simplify(formula: Formula) -> Formula {
    let (parts, is_all) = match formula {
        Formula::All(parts) => (parts, true),
        Formula::Any(parts) => (parts, false),
        leaf => return leaf,
    };
    let mut kept = Vec::new();
    for part in parts.into_iter().map(simplify) {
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
