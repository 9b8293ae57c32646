//! What could give a player the sight that no routine does.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::world::{Spawn, Table};
use phasescope_core::{Footing, Location, MAP_HALF_SIZE, Probe, Profile, QuestId, Realm, SpellId};

use super::cite;
use crate::logic::{Formula, simplify};
use crate::reachability::{LocalCohort, Means, Reachability, Region, Target};
use crate::sight_rule::Requirement;
use crate::sources::{Grant, Lead, Outcome, grants_of, knows_code};
use crate::why::effect_files;
use crate::{Node, Text, text};

pub(super) const ADD_BUILDINGS: &str = "Add the server's vmaps folder or the client's files.";
/// Rows for areas within this many yards of a spawn may have been meant for it too.
pub(super) const NEIGHBOURHOOD: f32 = 350.0;
/// The same for a room, whose floor may be level with the terrain where the spawn stands.
const DOORSTEP: f32 = 60.0;
/// How many spells a doubt names.
const NAMED: usize = 3;
const PLAY_IT: &str = "Lint does not play scripts; `how` and the storyline do.";

/// Something that could explain a finding.
pub(super) struct Doubt {
    pub text: Text,
    /// What would tell, where something would. The finding then counts as not checked.
    pub settled_by: Option<String>,
    pub evidence: Option<Node>,
}

impl Doubt {
    /// One that leaves a warning.
    pub fn slight(text: impl Into<Text>) -> Self {
        Self {
            text: text.into(),
            settled_by: None,
            evidence: None,
        }
    }

    pub fn until(settled_by: impl Into<String>, text: impl Into<Text>) -> Self {
        Self {
            settled_by: Some(settled_by.into()),
            ..Self::slight(text)
        }
    }
}

/// Spawns that no routine shows when it should, and the quest that needs them.
pub(crate) struct Hidden<'a> {
    reach: &'a Reachability,
    spawns: &'a [&'a Spawn],
    quest: Option<QuestId>,
    /// What each of their cohorts asks, and one of its spawns.
    cohorts: BTreeMap<LocalCohort, (Requirement, &'a Spawn)>,
    /// The auras and phases that would help.
    outcomes: BTreeSet<Outcome>,
}

impl<'a> Hidden<'a> {
    pub fn new(reach: &'a Reachability, spawns: &'a [&'a Spawn], quest: Option<QuestId>) -> Self {
        Self::asking(reach, spawns, quest, Requirement::of_profile)
    }

    /// For a finding that is about phases alone.
    pub(super) fn by_phase(reach: &'a Reachability, spawns: &'a [&'a Spawn]) -> Self {
        Self::asking(reach, spawns, None, Requirement::of_phases)
    }

    fn asking(
        reach: &'a Reachability,
        spawns: &'a [&'a Spawn],
        quest: Option<QuestId>,
        asks: fn(&Realm, &Profile) -> Requirement,
    ) -> Self {
        let mut cohorts = BTreeMap::new();
        for &spawn in spawns {
            let cohort = reach.cohort(spawn);
            cohorts
                .entry(cohort)
                .or_insert_with(|| (asks(&reach.realm, reach.profile(cohort)), spawn));
        }
        let outcomes = cohorts
            .iter()
            .flat_map(|(cohort, (wanted, _))| reach.helpful_outcomes(cohort.region, wanted))
            .collect();
        Self {
            reach,
            spawns,
            quest,
            cohorts,
            outcomes,
        }
    }

    /// The gravest doubt.
    pub(super) fn doubt(&self) -> Option<Doubt> {
        (self.unread_spell().or_else(|| self.partial_table()))
            .or_else(|| self.other_room())
            .or_else(|| self.script_at_hand())
            .or_else(|| self.item())
            .or_else(|| self.assumed_area())
            .or_else(|| self.far_source())
    }

    /// All that could be meant to show them: scripts at hand, and spells whose effects are not loaded.
    pub fn prospects(&self) -> BTreeSet<(Outcome, Vec<Lead>)> {
        let mut prospects: BTreeSet<_> = self
            .unknown_spells()
            .into_iter()
            .map(|spell| (Outcome::Cast(spell), Vec::new()))
            .collect();
        for &outcome in &self.outcomes {
            let chains = self.reach.chains_at_hand(outcome, self.spawns, self.quest);
            prospects.extend(chains.into_iter().map(|chain| (outcome, chain.leads)));
            let mut sites = self.reach.sites_giving(outcome, self.spawns).into_iter();
            prospects.extend(
                sites
                    .any(|(_, is_near)| is_near)
                    .then(|| (outcome, Vec::new())),
            );
        }
        prospects
    }

    fn unknown_spells(&self) -> BTreeSet<SpellId> {
        let regions = self.cohorts.keys().map(|cohort| cohort.region);
        regions
            .flat_map(|region| self.reach.unknown_spells(region))
            .collect()
    }

    fn unread_spell(&self) -> Option<Doubt> {
        let (realm, spells) = (&self.reach.realm, self.unknown_spells());
        (!spells.is_empty()).then(|| {
            let text = text!(realm; "However, spell_area casts ", Text::list(realm, spells, "and"), " there, whose effects are not loaded.");
            Doubt::until(format!("Add {}.", effect_files(realm)), text)
        })
    }

    fn partial_table(&self) -> Option<Doubt> {
        let world = self.reach.realm.world();
        let tables = [
            (Table::PhaseAreas, "phase_area"),
            (Table::SpellAreas, "spell_area"),
            (Table::Conditions, "conditions"),
        ];
        let (_, name) = tables
            .into_iter()
            .find(|&(table, _)| world.has(table) && !world.has_all(table))?;
        Some(Doubt::until(
            format!("Add the whole of {name}."),
            format!("Only part of {name} is loaded, and the rest could change that."),
        ))
    }

    /// A room at ground level has an area of its own, which only its building tells.
    fn other_room(&self) -> Option<Doubt> {
        let (reach, realm) = (self.reach, &self.reach.realm);
        self.spawns.iter().find_map(|&spawn| {
            let cohort = reach.cohort(spawn);
            let sight = |area| simplify(reach.meets(Region { area, ..cohort.region }, &self.cohorts[&cohort].0, Means::Routine));
            let (own, place) = (cohort.region.area?, spawn.location);
            let is_fellow_indoors = |other: &Spawn| {
                reach.region(other).area.is_none()
                    && reach.cohort(other).shares_profile(cohort)
                    && other.location.point.distance(place.point) <= DOORSTEP
                    && matches!(footing(reach, other.location, other.location.point.z), Footing::NoFloor { .. })
            };
            let mut around = realm.rows_around(place.map, place.point, DOORSTEP).map(|row| realm.spawn_at(row));
            let text = match reach.stored_area(spawn) {
                Some(stored) if stored != own && sight(Some(stored)) != sight(Some(own)) => {
                    text!(realm; "The row of ", spawn.id, " says ", stored, ", which a building that is not loaded could make true.")
                }
                None if reach.is_stranded(cohort) && sight(None) != Formula::FALSE && around.any(is_fellow_indoors) => {
                    text!(realm; spawn.id, " stands by others that are under the terrain, and may be in a cave with them.")
                }
                _ => return None,
            };
            (!knows_buildings(reach, place)).then(|| Doubt::until(ADD_BUILDINGS, text))
        })
    }

    fn script_at_hand(&self) -> Option<Doubt> {
        let (reach, realm) = (self.reach, &self.reach.realm);
        self.outcomes.iter().find_map(|&outcome| {
            let chain = reach.chains_at_hand(outcome, self.spawns, self.quest).into_iter().next();
            let site = || reach.sites_giving(outcome, self.spawns).into_iter().find(|site| site.1);
            let rows = chain.map(|chain| chain.rows).or_else(|| Some(vec![site()?.0.origin]))?;
            Some(Doubt {
                evidence: Some(cite(realm, "The script", rows)),
                ..Doubt::until(PLAY_IT, text!(realm; "A script there gives ", self.name(outcome), ", which would do it."))
            })
        })
    }

    /// An item works anywhere, so it is suspected only where no rows nearby give the same.
    fn item(&self) -> Option<Doubt> {
        let (reach, realm) = (self.reach, &self.reach.realm);
        if !self
            .cohorts
            .values()
            .any(|(wanted, spawn)| is_foreign(reach, wanted, spawn))
        {
            return None;
        }
        let by_item = |outcome: &&Outcome| {
            let chains = reach.sources.chains(**outcome);
            chains
                .iter()
                .any(|chain| matches!(chain.leads[0], Lead::UseItem(..) | Lead::Have(_)))
        };
        if let Some(&outcome) = self.outcomes.iter().find(by_item) {
            return Some(Doubt::until(
                PLAY_IT,
                text!(realm; "An item gives ", self.name(outcome), ", which would do it."),
            ));
        }
        // The client shows an item's spell, so it is never one of the server's own.
        let is_client_s = |&spell: &SpellId| {
            realm
                .effects(spell)
                .into_iter()
                .flatten()
                .any(|effect| !effect.from_sql)
        };
        let spells: Vec<SpellId> = self.spells().filter(is_client_s).collect();
        (!spells.is_empty() && realm.behaviour().casts_spells() && !realm.world().has_all(Table::Items)).then(|| {
            Doubt::until("Add item_template.", text!(realm; "An item could cast ", some_of(realm, &spells), ", which would do it."))
        })
    }

    fn assumed_area(&self) -> Option<Doubt> {
        let (reach, realm) = (self.reach, &self.reach.realm);
        let spawn = self
            .spawns
            .iter()
            .find(|spawn| reach.is_area_assumed(spawn))?;
        Some(Doubt::slight(
            text!(realm; spawn.id, " stands over the terrain, and is taken to be in the area under it."),
        ))
    }

    fn far_source(&self) -> Option<Doubt> {
        let (reach, realm) = (self.reach, &self.reach.realm);
        let has_source = |&outcome: &Outcome| {
            reach.starts_on(outcome, self.spawns[0].location.map)
                || !reach.sites_giving(outcome, self.spawns).is_empty()
        };
        let uncast: Vec<SpellId> = self.spells().collect();
        let is_never_shown = |&cohort: &LocalCohort| {
            reach.profile(cohort).absence.is_none()
                && *reach.routine_sight(&[Target::Seen(cohort)]).formula() == Formula::FALSE
        };
        let text = if let Some(outcome) = self.outcomes.iter().copied().find(has_source) {
            text!(realm; "A player could bring ", self.name(outcome), " from elsewhere.")
        } else if !uncast.is_empty() && !knows_code(realm) {
            text!(realm; "The server's code, which is not loaded, could cast ", some_of(realm, &uncast), ".")
        } else if !self.cohorts.keys().any(is_never_shown) {
            return None;
        } else if !realm.world().has_all(Table::SpellEffects) {
            text!(realm; "A spell could change that: ", effect_files(realm), " is not loaded.")
        } else if knows_code(realm) {
            return None;
        } else {
            "A script in the server's code could change that.".into()
        };
        Some(Doubt::slight(text))
    }

    fn spells(&self) -> impl Iterator<Item = SpellId> {
        self.outcomes.iter().filter_map(|outcome| match *outcome {
            Outcome::Cast(spell) => Some(spell),
            _ => None,
        })
    }

    fn name(&self, outcome: Outcome) -> Text {
        let realm = &self.reach.realm;
        match outcome {
            Outcome::Cast(spell) => text!(realm; spell),
            Outcome::Phase(phase, _) => text!(realm; phase),
            _ => "a phase".into(),
        }
    }
}

fn some_of(realm: &Realm, spells: &[SpellId]) -> Text {
    match spells.len() {
        ..=NAMED => Text::list(realm, spells, "or"),
        count => text!(realm; "one of the ", count, " spells that grant it"),
    }
}

/// Whether a spawn asks for a detection that no row of its area grants, or for a phase that no row nearby does.
fn is_foreign(reach: &Reachability, wanted: &Requirement, spawn: &Spawn) -> bool {
    let (realm, cohort) = (&reach.realm, reach.cohort(spawn));
    let is_cast_there = |grant| {
        reach
            .area_spells(cohort.region)
            .into_keys()
            .any(|spell| grants_of(realm, spell).contains(&grant))
    };
    let mut detections = wanted
        .grants()
        .into_iter()
        .filter(|grant| matches!(grant, Grant::Detection(_)));
    let is_shown_in = |region: Region| {
        (region.area.is_some() || region == cohort.region)
            && reach.phase_sight(region, cohort, Means::Routine) != Formula::FALSE
    };
    detections.any(|grant| !is_cast_there(grant))
        || reach.is_phased(cohort)
            && !reach
                .regions_around(spawn.location, NEIGHBOURHOOD)
                .into_iter()
                .any(is_shown_in)
}

/// Whether every building that could stand at a place is loaded.
pub(super) fn knows_buildings(reach: &Reachability, place: Location) -> bool {
    // Only an answer with no floor says so, and there is none this far down.
    matches!(
        footing(reach, place, -MAP_HALF_SIZE),
        Footing::NoFloor {
            buildings_known: true,
            ..
        }
    )
}

fn footing(reach: &Reachability, Location { map, point, .. }: Location, z: f32) -> Footing {
    reach
        .ground
        .probe(Probe::new(map, &[], point.x, point.y, Some(z)))
}
