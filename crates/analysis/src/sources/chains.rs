//! Follows an outcome back through spells and scripts to what a player does.

use std::collections::{BTreeSet, VecDeque};

use phasescope_core::unstable::{CodeId, Cue, Owner, QUEST_SCRIPT};
use phasescope_core::world::{Origin, Spawn};
use phasescope_core::{
    EventId, Fact, Gated, Location, QuestId, QuestState, Realm, Session, SpellId, TriggerId,
};

use super::code::any_runs_here;
use super::outcomes::{Cause, Outcome, Outcomes, Part, template_of};
use super::{may_apply, sites_naming, sites_summoning};
use crate::remoteness;
use crate::storyline::Role;

/// How many causes are followed back from one outcome.
const MAX_CAUSES: usize = 400;

/// What sets a chain of spells and scripts off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lead {
    /// Being where this row of `spell_area` fits.
    Area(usize),
    Quest(QuestId, QuestState),
    Event(EventId, bool),
    /// Greeting a creature, or using a game object.
    Talk(Owner),
    /// A gossip menu and option.
    Gossip(Owner, u32, u32),
    Click(Owner),
    Trigger(TriggerId),
    /// Using an item, on someone if a script waits for that.
    UseItem(u32, Option<Owner>),
    /// Carrying or wearing an item.
    Have(Fact),
    /// Combat, a path, a timer or anything else that is not simulated.
    Unplayed(Option<Owner>),
    /// A spell that no loaded row casts. Code may.
    Cast(SpellId),
}

/// One way in which an outcome comes about.
#[derive(Debug, Clone, Default)]
pub(crate) struct Chain {
    /// In the order of play. A later one is done to what an earlier one has summoned.
    pub leads: Vec<Lead>,
    /// The rows on the way, the outcome's own first.
    pub rows: Vec<Origin>,
    /// The lists of conditions on the way.
    pub gates: Vec<Gated>,
    /// Whether anything but `spell_area`, quests and spells is on the way.
    pub is_scripted: bool,
}

impl Lead {
    pub fn owner(self) -> Option<Owner> {
        match self {
            Self::Talk(owner) | Self::Gossip(owner, ..) | Self::Click(owner) => Some(owner),
            Self::UseItem(_, owner) | Self::Unplayed(owner) => owner,
            _ => None,
        }
    }

    /// Where it can be done. Empty if that is anywhere, or not known.
    pub fn places(self, session: &Session) -> Vec<Location> {
        let realm = session.realm();
        match self {
            Self::Quest(quest, state) => Role::of(state)
                .spawns(realm, quest)
                .map(|spawn| spawn.location)
                .collect(),
            Self::Trigger(id) => Vec::from_iter(realm.trigger(id).map(|trigger| Location {
                map: trigger.map,
                point: trigger.centre,
                orientation: 0.0,
            })),
            _ => (self.owner().into_iter())
                .flat_map(|owner| spawns_of(session, owner))
                .map(|spawn| spawn.location)
                .collect(),
        }
    }
}

impl Chain {
    /// Whether every step of it is one that a session can take.
    pub fn is_playable(&self) -> bool {
        !self
            .leads
            .iter()
            .any(|lead| matches!(lead, Lead::Unplayed(_) | Lead::Cast(_)))
    }

    /// Whether it is worth telling a player about: it starts in the zone, or can be played anywhere.
    pub fn is_at_hand(&self, session: &Session) -> bool {
        let is_anywhere = matches!(self.leads[..], [Lead::UseItem(_, None) | Lead::Have(_)]);
        self.is_scripted && self.is_local(session).unwrap_or(is_anywhere)
    }

    /// Whether it starts in the player's zone. `None` if it starts in no particular place.
    pub fn is_local(&self, session: &Session) -> Option<bool> {
        let (realm, player) = (session.realm(), session.player());
        match *self.leads.first()? {
            Lead::Area(row) => Some(may_apply(
                realm,
                &realm.world().spell_areas[row],
                player.map,
                player.area,
            )),
            Lead::Quest(quest, _)
                if realm.world().quests.get(&quest).is_some_and(|row| {
                    Some(row.sort) == player.zone.map(|zone| zone.0.cast_signed())
                }) =>
            {
                Some(true)
            }
            Lead::Cast(spell) => any_runs_here(session, sites_naming(realm, CodeId::Spell(spell))),
            lead => is_in_zone(session, lead.places(session)).or_else(|| {
                let template = template_of(realm, lead.owner()?)?;
                any_runs_here(session, sites_summoning(realm, template))
            }),
        }
    }
}

/// Whether the nearest of some places is in the player's zone, or may be. `None` with no place.
pub(crate) fn is_in_zone(
    session: &Session,
    places: impl IntoIterator<Item = Location>,
) -> Option<bool> {
    let here = session.location();
    let nearest = places
        .into_iter()
        .min_by_key(|&place| remoteness(here, place))?;
    let zones = || {
        session
            .visiting(nearest)
            .player()
            .zone
            .zip(session.player().zone)
    };
    Some(nearest.map == here.map && zones().is_none_or(|(one, other)| one == other))
}

/// The spawns and summons that a script's owner stands for.
pub(crate) fn spawns_of(session: &Session, owner: Owner) -> Vec<&Spawn> {
    match owner {
        Owner::Spawn(id) => Vec::from_iter(session.spawn(id)),
        Owner::Template(template) => session.spawns_of(template).collect(),
    }
}

/// The chains that end in `outcome`, shortest first. For a cast, those that give the player its aura.
pub(super) fn chains(realm: &Realm, outcomes: &Outcomes, outcome: Outcome) -> Vec<Chain> {
    let part = match outcome {
        Outcome::Cast(spell) => part_for_aura(realm, spell),
        _ => Part::Any,
    };
    let mut walk = Walk {
        realm,
        outcomes,
        open: VecDeque::new(),
        visited: BTreeSet::new(),
        chains: Vec::new(),
    };
    walk.push(
        Cause::Outcome(outcome),
        Trail {
            chain: Chain::default(),
            part,
            aim: None,
        },
    );
    while let Some((cause, trail)) = walk.open.pop_front() {
        match cause {
            Cause::Outcome(outcome) => walk.outcome(outcome, &trail),
            Cause::Row(row) => walk.row(row, &trail),
            Cause::Lead(lead) => walk.lead(lead, trail),
        }
    }
    walk.chains
}

fn part_for_aura(realm: &Realm, spell: SpellId) -> Part {
    let auras = realm
        .effects(spell)
        .into_iter()
        .flatten()
        .filter(|effect| effect.aura != 0);
    let deciding = auras.clone().find(|effect| effect.bears_on_sight());
    deciding
        .or(auras.clone().next())
        .map_or(Part::Any, Part::hit_by)
}

/// A chain whose start is still to be found.
#[derive(Clone)]
struct Trail {
    chain: Chain,
    part: Part,
    /// Whom the spell has to hit.
    aim: Option<Owner>,
}

struct Walk<'a> {
    realm: &'a Realm,
    outcomes: &'a Outcomes,
    open: VecDeque<(Cause, Trail)>,
    visited: BTreeSet<(Cause, Part)>,
    chains: Vec<Chain>,
}

impl Walk<'_> {
    fn push(&mut self, cause: Cause, trail: Trail) {
        if self.visited.len() < MAX_CAUSES && self.visited.insert((cause, trail.part)) {
            self.open.push_back((cause, trail));
        }
    }

    fn has_causes(&self, outcome: Outcome) -> bool {
        self.outcomes.0.contains_key(&outcome)
    }

    fn outcome(&mut self, outcome: Outcome, trail: &Trail) {
        if let Outcome::Cast(spell) = outcome
            && !self.has_causes(outcome)
            && !trail.chain.rows.is_empty()
        {
            let mut trail = trail.clone();
            trail.chain.is_scripted = true;
            return self.lead(Lead::Cast(spell), trail);
        }
        for edge in self.outcomes.0.get(&outcome).into_iter().flatten() {
            let part = match trail.part {
                Part::Caster => edge.parts[0],
                Part::Target => edge.parts[1],
                Part::Any => Some(Part::Any),
            };
            let Some(part) = part else { continue };
            let mut next = Trail {
                part,
                ..trail.clone()
            };
            next.chain.rows.push(edge.origin);
            if let Outcome::Cast(spell) = outcome {
                next.chain.gates.push(Gated::Cast(spell));
                if let Cause::Lead(Lead::Click(Owner::Template(template))) = edge.cause {
                    next.chain.gates.push(Gated::Click(template.entry, spell));
                }
            }
            next.chain.is_scripted |= !matches!(
                edge.cause,
                Cause::Lead(Lead::Area(_) | Lead::Quest(..)) | Cause::Outcome(Outcome::Cast(_))
            );
            self.push(edge.cause, next);
        }
    }

    fn row(&mut self, index: usize, trail: &Trail) {
        let (realm, rows) = (self.realm, self.realm.smart_rows());
        for first in realm.first_rows(index) {
            let (row, owner) = (&rows[first], rows[first].whose());
            let template = owner.and_then(|owner| template_of(realm, owner));
            // The server runs no row of a template whose AI is another.
            if matches!(owner, Some(Owner::Template(own)) if !realm.template_script(own).contains(&first))
            {
                continue;
            }
            let mut next = Trail {
                chain: trail.chain.clone(),
                part: Part::Any,
                aim: None,
            };
            next.chain.gates.push(row.gated());
            if first != index {
                next.chain.rows.push(row.origin);
            }
            let is_spawned =
                template.is_some_and(|template| realm.spawns_of(template).next().is_some());
            let earlier = match (row.cue(), template) {
                (Cue::SpellHit(spell), _) => Some(Outcome::Cast(spell)),
                (Cue::DataSet(field, value), Some(template)) => {
                    Some(Outcome::Data(template, field, value))
                }
                (Cue::Informed(id), _) => Some(Outcome::Commands(id)),
                (Cue::Summoned, Some(template)) => Some(Outcome::Summon(template)),
                (Cue::Start, Some(template)) if !is_spawned => Some(Outcome::Summon(template)),
                _ => None,
            };
            if let Some(earlier) = earlier.filter(|&earlier| self.has_causes(earlier)) {
                next.aim = owner.filter(|_| matches!(earlier, Outcome::Cast(_)));
                self.push(Cause::Outcome(earlier), next);
                continue;
            }
            let quests = |quest: QuestId, state| -> Vec<Lead> {
                let quests = match (quest.0, template) {
                    _ if row.source_type == QUEST_SCRIPT => vec![QuestId(row.owner as u32)],
                    (0, Some(own)) if state == QuestState::Taken => {
                        realm.given_by(own).map(|row| row.quest).collect()
                    }
                    (0, Some(own)) => realm.ended_by(own).map(|row| row.quest).collect(),
                    _ => vec![quest],
                };
                quests
                    .into_iter()
                    .map(|quest| Lead::Quest(quest, state))
                    .collect()
            };
            let leads = match (row.cue(), owner) {
                (Cue::Accepted(quest), _) => quests(quest, QuestState::Taken),
                (Cue::Rewarded(quest), _) => quests(quest, QuestState::Rewarded),
                (Cue::GameEvent(event, on), _) => vec![Lead::Event(event, on)],
                (Cue::Trigger, _) => vec![Lead::Trigger(TriggerId(row.owner as u32))],
                (Cue::Hello | Cue::Used, Some(owner)) => vec![Lead::Talk(owner)],
                (Cue::Option(menu, option), Some(owner)) => vec![Lead::Gossip(owner, menu, option)],
                (Cue::Clicked | Cue::Boarded, Some(owner)) => vec![Lead::Click(owner)],
                _ => vec![Lead::Unplayed(owner)],
            };
            leads
                .into_iter()
                .for_each(|lead| self.push(Cause::Lead(lead), next.clone()));
        }
    }

    fn lead(&mut self, lead: Lead, Trail { mut chain, aim, .. }: Trail) {
        let lead = match lead {
            Lead::UseItem(item, _) => Lead::UseItem(item, aim),
            other => other,
        };
        chain.leads.insert(0, lead);
        match lead.owner() {
            Some(Owner::Template(template))
                if self.realm.spawns_of(template).next().is_none()
                    && self.has_causes(Outcome::Summon(template)) =>
            {
                self.push(
                    Cause::Outcome(Outcome::Summon(template)),
                    Trail {
                        chain,
                        part: Part::Any,
                        aim: None,
                    },
                );
            }
            _ => self.chains.push(chain),
        }
    }
}
