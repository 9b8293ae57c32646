//! Which quests, auras, facts and traits the loaded rows read, so that the page offers only those.

use std::collections::BTreeSet;

use phasescope_core::{
    EventId, Fact, FitPart, Gated, PhaseId, QuestId, Session, SpellId, TILE_SIZE, Test,
};

use super::SightItem;
use crate::api::Traits;

#[derive(Default)]
pub struct Relevance {
    pub quests: BTreeSet<QuestId>,
    pub auras: BTreeSet<SpellId>,
    pub events: BTreeSet<EventId>,
    pub facts: BTreeSet<Fact>,
    pub traits: Traits,
}

/// What decides who sees the spawns of the player's zone.
#[derive(Default)]
pub struct Surroundings {
    /// All but the ordinary one.
    pub phases: BTreeSet<PhaseId>,
    /// The types of invisibility.
    pub invisibility: BTreeSet<u32>,
    conditions: BTreeSet<Gated>,
    tests: BTreeSet<Test>,
    has_ghosts: bool,
}

impl Surroundings {
    fn of(session: &Session) -> Self {
        let (realm, player, here) = (session.realm(), session.player(), session.location().point);
        let is_here = |&row: &u32| {
            let spawn = realm.spawn_at(row);
            match player.zone {
                Some(zone) if spawn.zone.0 != 0 => spawn.zone == zone,
                // Many rows name no zone, and reading the ground under each would take too long.
                _ => spawn.location.point.horizontal_distance(here) < TILE_SIZE,
            }
        };
        let mut found = Self::default();
        for cohort in realm
            .cohorts(player.map)
            .iter()
            .filter(|cohort| cohort.rows.iter().any(is_here))
        {
            let variants = cohort
                .profile
                .variants
                .iter()
                .map(|variant| &variant.profile);
            for profile in variants.chain([&cohort.profile]) {
                let hidden = profile
                    .invisibility
                    .iter()
                    .chain(&profile.doubtful_invisibility);
                found.invisibility.extend(hidden.map(|one| one.kind));
                found
                    .phases
                    .extend(profile.shift.iter().flat_map(|shift| shift.ids()));
                found.conditions.extend(profile.conditions);
                found.tests.extend(
                    profile
                        .provisos
                        .iter()
                        .flat_map(|one| realm.clause_tests(&one.clause)),
                );
                found.has_ghosts |= profile.ghost_only;
            }
        }
        found.phases.remove(&realm.default_phase());
        found
    }
}

impl Relevance {
    /// What the rows of the player's area, its parents, the zone's spawns and the map read.
    pub fn around(session: &Session, items: &[SightItem]) -> Self {
        let (realm, player, world) = (session.realm(), session.player(), session.realm().world());
        let mut found = Self::default();
        let phases = session
            .phasing()
            .area_checks()
            .iter()
            .map(|check| Gated::Phase(world.phase_areas[check.row].area, check.phase));
        let swaps = session
            .phasing()
            .swap_checks()
            .iter()
            .map(|check| Gated::Swap(check.swap));
        let mut lists: Vec<Gated> = phases.chain(swaps).collect();
        for &row in player
            .area
            .into_iter()
            .chain(player.zone)
            .flat_map(|area| realm.spell_rows_in(area))
        {
            let row = &world.spell_areas[row];
            realm.parts(row).for_each(|part| found.add_part(part));
            if !realm.autocasts(row) {
                found.auras.insert(row.spell);
            }
            lists.push(row.gated());
        }
        lists.extend(
            realm
                .triggers_on(player.map)
                .map(|trigger| realm.trigger_list(trigger.id)),
        );
        let around = Surroundings::of(session);
        lists.extend(&around.conditions);
        lists
            .into_iter()
            .flat_map(|gated| realm.tests(gated))
            .chain(around.tests.iter().copied())
            .for_each(|test| found.add_test(test));
        if around.has_ghosts {
            found.facts.insert(Fact::Dead);
        }
        let items = items
            .iter()
            .filter(|item| item.matters(session, &around, &found.auras));
        found.facts.extend(items.map(|item| item.fact));

        for profile in realm
            .cohorts(player.map)
            .iter()
            .map(|cohort| &cohort.profile)
        {
            found
                .events
                .extend(profile.events.iter().map(|&(event, _)| event));
        }
        let teleports = realm
            .triggers_on(player.map)
            .filter_map(|trigger| realm.teleport(trigger.id));
        let asks_level = |teleport: &phasescope_core::world::Teleport| {
            teleport.requirement.min_level > 0
                || world
                    .access
                    .iter()
                    .any(|row| row.map == teleport.target.map)
        };
        found.traits.level |= teleports.into_iter().any(asks_level);
        found.traits.difficulty |= world
            .maps
            .get(&player.map)
            .is_some_and(|map| map.is_dungeon());
        found
    }

    fn add_test(&mut self, test: Test) {
        self.quests.extend(test.quest());
        self.facts.extend(match test {
            Test::Fact(fact, ..) => Some(fact),
            Test::Rank(faction, _) => Some(Fact::Reputation(faction)),
            Test::Objective(quest, number, _) => Some(Fact::Objective(quest, number)),
            Test::Achievement(id, true) => Some(Fact::Achievement(id)),
            Test::KnowsSpell(spell) => Some(Fact::Spell(spell)),
            Test::Alive => Some(Fact::Dead),
            Test::Defends => Some(Fact::Wintergrasp),
            _ => None,
        });
        match test {
            Test::Aura(spell, _) | Test::HasAura(spell) => drop(self.auras.insert(spell)),
            Test::Event(event) => drop(self.events.insert(event)),
            Test::Race(_) | Test::Team(_) | Test::Defends => self.traits.race = true,
            Test::Class(_) => self.traits.class = true,
            Test::Gender(_) => self.traits.gender = true,
            Test::Level(..) => self.traits.level = true,
            Test::Difficulty(_) => self.traits.difficulty = true,
            _ => {}
        }
    }

    fn add_part(&mut self, part: FitPart) {
        match part {
            FitPart::Quest(quest, mask) => self.add_test(Test::QuestIn(quest, mask)),
            FitPart::Aura(spell, _) => self.add_test(Test::Aura(spell, 0)),
            FitPart::Race(mask) => self.add_test(Test::Race(mask)),
            FitPart::Code(test) => self.add_test(test),
            FitPart::Gender(gender) => self.add_test(Test::Gender(gender)),
            _ => {}
        }
    }
}
