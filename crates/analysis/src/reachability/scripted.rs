//! What quests, scripts and items give a player, and whether that is at hand in one place.

use std::collections::BTreeSet;

use phasescope_core::unstable::{Bounds, CodeId, CodeSite, Owner};
use phasescope_core::world::Spawn;
use phasescope_core::{Fact, Lifetime, Location, MapId, QuestId, QuestState, Realm, SpellId};

use super::{Reachability, Region};
use crate::logic::{Formula, Literal};
use crate::sight_rule::Requirement;
use crate::sources::{
    Chain, Grant, Lead, Outcome, may_apply, sites_naming, sites_phasing, spawns_running,
    template_of,
};
use crate::storyline::Role;

/// A script that starts within this many yards of a spawn may be meant for it.
const NEAR: f32 = 250.0;

impl Reachability {
    /// Whether a loaded script that can run in this zone gives players the grant.
    pub(super) fn is_scripted(&self, region: Region, grant: Grant) -> bool {
        let starts_near = |chain: &Chain| {
            let owners = owners(&self.realm, chain.leads[0]);
            // An owner without a spawn row can be anywhere.
            !matches!(chain.leads[0], Lead::Cast(_))
                && (owners.is_empty()
                    || owners
                        .into_iter()
                        .any(|owner| self.shares_zone(owner, region)))
        };
        let outcomes = self.free_outcomes(grant);
        outcomes.into_iter().any(|outcome| {
            self.sources
                .chains(outcome)
                .iter()
                .any(|chain| chain.is_scripted && starts_near(chain))
        })
    }

    /// When the area's spells, or the zone's quests, have set the grant off.
    pub(super) fn by_routine_chains(&self, region: Region, grant: Grant) -> Formula {
        let (realm, mut ways) = (&self.realm, Vec::new());
        for outcome in self.free_outcomes(grant) {
            if !self.may_hold(outcome, region) {
                continue;
            }
            let passes = matches!(outcome, Outcome::Cast(spell) if matches!(realm.lifetime(spell), Lifetime::Timed(_)));
            for chain in self.sources.chains(outcome).iter() {
                ways.push(match chain.leads[..] {
                    [Lead::Area(row)]
                        if may_apply(
                            realm,
                            &realm.world().spell_areas[row],
                            region.map,
                            region.area,
                        ) =>
                    {
                        self.localised(
                            region,
                            &Formula::fit_in_area(realm, &realm.world().spell_areas[row]),
                        )
                    }
                    [Lead::Quest(quest, state)] if self.is_local(quest, region) => {
                        match (state, passes) {
                            (QuestState::Rewarded, true) => continue,
                            (QuestState::Rewarded, false) => Literal::quest(quest, [state]).into(),
                            (_, true) => {
                                Literal::quest(quest, [QuestState::Taken, QuestState::Complete])
                                    .into()
                            }
                            (_, false) => (!Literal::quest(quest, [QuestState::None])).into(),
                        }
                    }
                    _ => continue,
                });
            }
        }
        Formula::Any(ways)
    }

    /// What would help to meet a requirement in a region, and has no `spell_area` row to obey.
    pub fn helpful_outcomes(&self, region: Region, wanted: &Requirement) -> Vec<Outcome> {
        let mut grants: BTreeSet<Grant> = self.sources.spells_by_grant().keys().copied().collect();
        grants.extend(wanted.grants());
        // A spell that shows every phase would cast doubt on everything.
        grants
            .retain(|&grant| grant != Grant::AlwaysVisible && wanted.asks_for(&self.realm, grant));
        let outcomes: BTreeSet<Outcome> = grants
            .into_iter()
            .flat_map(|grant| self.free_outcomes(grant))
            .collect();
        outcomes
            .into_iter()
            .filter(|&outcome| self.may_hold(outcome, region))
            .collect()
    }

    /// The chains to an outcome that are no routine, and that start near one of `spawns` or belong to `quest`.
    pub fn chains_at_hand(
        &self,
        outcome: Outcome,
        spawns: &[&Spawn],
        quest: Option<QuestId>,
    ) -> Vec<Chain> {
        let realm = &self.realm;
        let starts_near = |&lead: &Lead| {
            let trigger = match lead {
                Lead::Trigger(id) => realm.trigger(id),
                _ => None,
            };
            let trigger = trigger.map(|trigger| Location {
                map: trigger.map,
                point: trigger.centre,
                orientation: 0.0,
            });
            let owners = owners(realm, lead).into_iter().map(|owner| owner.location);
            owners.chain(trigger).any(|start| is_near(start, spawns))
        };
        let is_at_hand = |chain: &&Chain| {
            let is_routine = matches!(chain.leads[..], [Lead::Area(_) | Lead::Quest(..)]);
            !is_routine
                && (quest.is_some_and(|quest| belongs_to(realm, chain, quest))
                    || chain.leads.iter().any(starts_near))
        };
        self.sources
            .chains(outcome)
            .iter()
            .filter(is_at_hand)
            .cloned()
            .collect()
    }

    /// Whether something on a map, or an item, sets an outcome off.
    pub fn starts_on(&self, outcome: Outcome, map: MapId) -> bool {
        self.sources
            .chains(outcome)
            .iter()
            .any(|chain| match chain.leads[0] {
                Lead::UseItem(..) | Lead::Have(_) => true,
                lead => owners(&self.realm, lead)
                    .iter()
                    .any(|owner| owner.location.map == map),
            })
    }

    /// The lines of code that could bring an outcome about, each with whether it runs near one of `spawns`.
    pub fn sites_giving(&self, outcome: Outcome, spawns: &[&Spawn]) -> Vec<(&CodeSite, bool)> {
        let realm = &self.realm;
        let sites: Vec<&CodeSite> = match outcome {
            Outcome::Cast(spell) => {
                let chains = self.sources.chains(outcome);
                let firsts = chains.iter().filter_map(first_spell);
                let spells: BTreeSet<SpellId> = firsts.chain([spell]).collect();
                spells
                    .into_iter()
                    .flat_map(|spell| sites_naming(realm, CodeId::Spell(spell)))
                    .collect()
            }
            Outcome::Phase(phase, _) => sites_phasing(realm, phase).collect(),
            _ => Vec::new(),
        };
        let is_on = |site: &CodeSite| {
            spawns
                .iter()
                .any(|spawn| site.maps.contains(&spawn.location.map))
        };
        let is_instance = |spawn: &&Spawn| {
            realm
                .world()
                .maps
                .get(&spawn.location.map)
                .is_some_and(|map| map.instance_type != 0)
        };
        let runs_near = |site: &CodeSite| {
            is_on(site) && spawns.iter().any(is_instance)
                || spawns_running(realm, site).any(|owner| is_near(owner.location, spawns))
        };
        let sites = sites
            .into_iter()
            .filter(|site| site.maps.is_empty() || is_on(site));
        sites.map(|site| (site, runs_near(site))).collect()
    }

    /// A spell that has `spell_area` rows obeys them, whoever casts it.
    fn free_outcomes(&self, grant: Grant) -> Vec<Outcome> {
        let mut outcomes = self.sources.outcomes_granting(grant);
        outcomes.retain(|outcome| !matches!(*outcome, Outcome::Cast(spell) if !self.realm.spell_rows(spell).is_empty()));
        outcomes
    }

    fn may_hold(&self, outcome: Outcome, region: Region) -> bool {
        let Outcome::Cast(spell) = outcome else {
            return true;
        };
        match self.realm.bounds(spell) {
            Bounds::Within(areas) => areas.into_iter().any(|area| match region.area {
                Some(own) => area == own || area == self.realm.zone(own),
                None => self
                    .realm
                    .area_map(area)
                    .is_none_or(|map| map == region.map),
            }),
            Bounds::Anywhere | Bounds::Unknown(_) => true,
        }
    }

    /// Whether a quest is listed under the region's zone, or is given or taken in there.
    fn is_local(&self, quest: QuestId, region: Region) -> bool {
        let realm = &self.realm;
        let sort = realm
            .world()
            .quests
            .get(&quest)
            .map(|row| row.sort.cast_unsigned());
        let mut hosts = [Role::Giver, Role::Ender]
            .into_iter()
            .flat_map(|role| role.spawns(realm, quest));
        region
            .zone(realm)
            .area
            .is_some_and(|zone| Some(zone.0) == sort)
            || hosts.any(|host| self.shares_zone(host, region))
    }

    fn shares_zone(&self, spawn: &Spawn, region: Region) -> bool {
        let [one, other] = [self.region(spawn), region].map(|region| region.zone(&self.realm));
        one.map == other.map
            && one
                .area
                .zip(other.area)
                .is_none_or(|(one, other)| one == other)
    }
}

/// The spell at the start of a chain that no loaded row casts.
fn first_spell(chain: &Chain) -> Option<SpellId> {
    match chain.leads[0] {
        Lead::Cast(spell) => Some(spell),
        _ => None,
    }
}

fn owners(realm: &Realm, lead: Lead) -> Vec<&Spawn> {
    match (lead, lead.owner()) {
        (Lead::Quest(quest, state), _) => Role::of(state).spawns(realm, quest).collect(),
        (_, Some(Owner::Spawn(id))) => Vec::from_iter(realm.spawn(id)),
        (_, Some(Owner::Template(template))) => realm.spawns_of(template).collect(),
        _ => Vec::new(),
    }
}

fn is_near(place: Location, spawns: &[&Spawn]) -> bool {
    spawns.iter().any(|spawn| {
        spawn.location.map == place.map && spawn.location.point.distance(place.point) <= NEAR
    })
}

/// Whether a chain asks for the quest, or starts from its item or from an object that is for it.
fn belongs_to(realm: &Realm, chain: &Chain, quest: QuestId) -> bool {
    let world = realm.world();
    let is_its_item = |item| {
        world
            .quests
            .get(&quest)
            .is_some_and(|row| row.start_item == item)
    };
    let is_its_lead = |lead: &Lead| match *lead {
        Lead::Quest(own, _) => own == quest,
        Lead::UseItem(item, _) | Lead::Have(Fact::Item(item) | Fact::Equipped(item)) => {
            is_its_item(item)
        }
        _ => (lead
            .owner()
            .and_then(|owner| world.templates.get(&template_of(realm, owner)?)))
        .is_some_and(|template| template.object_use().quest == quest),
    };
    let mut tests = chain.gates.iter().flat_map(|&gated| realm.tests(gated));
    chain.leads.iter().any(is_its_lead) || tests.any(|test| test.quest() == Some(quest))
}
