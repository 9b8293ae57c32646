//! Which quests, auras and traits the loaded rows read, so that the page offers only those.

use std::collections::BTreeSet;

use phasescope_core::{EventId, FitPart, Gated, QuestId, Session, SpellId, Test};

use crate::api::Traits;

#[derive(Default)]
pub struct Relevance {
    pub quests: BTreeSet<QuestId>,
    pub auras: BTreeSet<SpellId>,
    pub events: BTreeSet<EventId>,
    pub traits: Traits,
}

impl Relevance {
    /// What the rows of the player's area, its parents and the map read.
    pub fn around(session: &Session) -> Self {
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
            row.parts().for_each(|part| found.add_part(part));
            found.auras.extend((!row.autocast).then_some(row.spell));
            lists.push(Gated::SpellArea(row.spell, row.area));
        }
        lists.extend(
            realm
                .triggers_on(player.map)
                .map(|trigger| Gated::Trigger(trigger.id)),
        );
        lists
            .into_iter()
            .flat_map(|gated| realm.tests(gated))
            .for_each(|test| found.add_test(test));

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
        match test {
            Test::Aura(spell, _) => drop(self.auras.insert(spell)),
            Test::Event(event) => drop(self.events.insert(event)),
            Test::Race(_) | Test::Team(_) => self.traits.race = true,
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
            FitPart::Gender(gender) => self.add_test(Test::Gender(gender)),
            _ => {}
        }
    }
}
