//! Ways that set a script off: gossip, clicks, objects, items, triggers, and quests with scripts.
//!
//! Each chain that could help is played in a session, so a way is never taken on trust.

use phasescope_core::unstable::Owner;
use phasescope_core::world::Spawn;
use phasescope_core::{
    Command, Fact, Gate, Gated, Location, QuestState, Session, SpawnKind, Truth,
};

use super::goals::SeeAny;
use super::timing::seconds_held;
use super::{Character, Search, Solver, Way};
use crate::logic::{self, Formula, Literal};
use crate::remoteness;
use crate::sight_rule::Requirement;
use crate::sources::{Chain, Grant, Lead, Outcome, grants_of, spawns_of, template_of};
use crate::storyline::{Role, meet};
use crate::timeline::{is_in_time, moments};
use crate::travel::approach;

/// How many chains are played for one spawn.
const MAX_CHAINS: usize = 16;
/// How many spawns of a script's owner are tried, nearest first.
const MAX_OWNERS: usize = 4;

/// A chain that could change who sees a spawn.
pub(crate) struct Candidate {
    pub outcome: Outcome,
    pub chain: Chain,
    /// Whether it starts in the spawn's zone, or aims at the spawn. `None` if it starts anywhere.
    pub is_local: Option<bool>,
}

/// What playing the chains has found.
#[derive(Default)]
pub(crate) struct Played {
    /// A way that is sure, or else one that is not.
    pub best: Option<Search>,
    /// A way that rests on something from another zone that time or a relog ends.
    pub leftover: Option<Way>,
}

impl Solver {
    /// What a player beside a spawn lacks to see it, as far as a script or a spell could give it.
    pub(crate) fn wanted_grants(&self, there: &Session, spawn: &Spawn) -> Vec<Grant> {
        let profile = there.profile(spawn);
        let gates = there
            .phasing()
            .judge(&self.realm, there.player(), &profile)
            .gates;
        let unmet = gates.into_iter().filter(|(_, truth)| !truth.is_yes());
        let mut grants: Vec<Grant> = unmet
            .flat_map(|(gate, _)| Requirement::of_gate(&self.realm, &profile, gate).grants())
            .collect();
        // Seeing every phase would answer any question, and tell nothing.
        grants.retain(|&grant| grant != Grant::AlwaysVisible);
        grants.sort_unstable();
        grants.dedup();
        grants
    }

    /// The scripted chains that could show a spawn to a player beside it, the local ones first.
    pub(crate) fn candidates(&self, there: &Session, spawn: &Spawn) -> Vec<Candidate> {
        let mut outcomes = vec![
            Outcome::Change(Owner::Spawn(spawn.id)),
            Outcome::Change(Owner::Template(spawn.template())),
        ];
        outcomes.extend(
            self.wanted_grants(there, spawn)
                .into_iter()
                .flat_map(|grant| self.sources.outcomes_granting(grant)),
        );
        let gates = there
            .judge(spawn.id)
            .into_iter()
            .flat_map(|judgement| judgement.gates);
        if gates
            .into_iter()
            .any(|(gate, truth)| matches!(gate, Gate::Phases(_)) && !truth.is_yes())
        {
            let auras = there.player().auras.iter().map(|aura| aura.spell);
            outcomes.extend(
                auras
                    .filter(|&spell| !grants_of(&self.realm, spell).is_empty())
                    .map(Outcome::Removal),
            );
            outcomes.extend(
                there
                    .phasing()
                    .shift()
                    .ids()
                    .map(|phase| Outcome::Phase(phase, false)),
            );
        }
        outcomes.sort_unstable();
        outcomes.dedup();
        let mut candidates = Vec::new();
        for outcome in outcomes {
            for chain in self
                .sources
                .chains(outcome)
                .iter()
                .filter(|chain| chain.is_scripted)
            {
                let is_local = match (outcome, chain.is_local(there)) {
                    (Outcome::Change(Owner::Spawn(_)), _) | (Outcome::Change(_), None) => {
                        Some(true)
                    }
                    (Outcome::Change(_), Some(false)) => continue,
                    (_, is_local) => is_local,
                };
                candidates.push(Candidate {
                    outcome,
                    chain: chain.clone(),
                    is_local,
                });
            }
        }
        candidates.sort_by_key(|candidate| !Truth::from(candidate.is_local));
        candidates
    }

    /// To a state in which the player sees a spawn, by setting a script off. `there` is the player beside it.
    pub(crate) async fn visible_by_deed(
        &self,
        start: &Session,
        there: &Session,
        spawn: &Spawn,
        character: Character,
    ) -> Played {
        let mut candidates = self.candidates(there, spawn);
        candidates.retain(|candidate| candidate.chain.is_playable());
        let (mut brief, mut undetermined, mut leftover) = (None, None, None);
        let passes = |way: &Way| {
            way.lasts.is_some()
                || way
                    .session
                    .relogged()
                    .judge(spawn.id)
                    .is_none_or(|judgement| !Truth::from(judgement.verdict).is_yes())
        };
        for Candidate {
            chain, is_local, ..
        } in candidates.into_iter().take(MAX_CHAINS)
        {
            let Some(way) = self.play(start, &chain, spawn.location, character).await else {
                continue;
            };
            match self.go_and_see(way, spawn, is_local == Some(true)).await {
                Some(Search::Found(way)) if is_local == Some(false) && passes(&way) => {
                    _ = leftover.get_or_insert(way)
                }
                Some(Search::Found(way)) if way.lasts.is_none() && brief.is_none() => {
                    return Played {
                        best: Some(Search::Found(way)),
                        leftover,
                    };
                }
                Some(found @ Search::Found(_)) => _ = brief.get_or_insert(found),
                Some(other) if is_local != Some(false) => _ = undetermined.get_or_insert(other),
                _ => {}
            }
        }
        Played {
            best: brief.or(undetermined),
            leftover,
        }
    }

    /// Does each lead of a chain, and all that it needs first. Of several owners it picks one near `goal`.
    pub(crate) async fn play(
        &self,
        start: &Session,
        chain: &Chain,
        goal: Location,
        mut character: Character,
    ) -> Option<Way> {
        let mut way = Way {
            shortest: true,
            rows: chain.rows.clone(),
            ..Way::empty(start.fork())
        };
        let when = self.preconditions(start, chain);
        for (index, &lead) in chain.leads.iter().enumerate() {
            // What a lead summons may take a moment to come.
            if let Some(owner) = lead.owner() {
                let is_there = |session: &Session| !spawns_of(session, owner).is_empty();
                if !is_there(&way.session) {
                    let moment = moments(&way.session)
                        .into_iter()
                        .find(|moment| is_there(&moment.session))?;
                    way.run(moment.wait())?;
                }
            }
            let when = if index == 0 {
                when.clone()
            } else {
                Formula::TRUE
            };
            self.take_lead(&mut way, lead, when, goal, character)
                .await?;
            character = Character::Present;
        }
        Some(way)
    }

    /// What the conditions on the way ask of a player's history and facts.
    fn preconditions(&self, session: &Session, chain: &Chain) -> Formula {
        let (realm, mut gates, mut parts) = (&*self.realm, chain.gates.clone(), Vec::new());
        for &lead in &chain.leads {
            let Some(template) = lead.owner().and_then(|owner| template_of(realm, owner)) else {
                continue;
            };
            match lead {
                Lead::Gossip(_, menu, option) => {
                    let path = realm
                        .gossip_path(template, menu, option)
                        .into_iter()
                        .flatten();
                    gates.extend(path.map(|row| Gated::GossipOption(row.menu, row.id)));
                    gates.push(Gated::GossipOption(menu, option));
                }
                Lead::Click(_) => {
                    let rows = realm
                        .spell_clicks(template.entry)
                        .map(|row| realm.conditions(Gated::Click(row.entry, row.spell)));
                    parts.push(Formula::Any(
                        rows.map(|rows| Formula::conditions(realm, rows)).collect(),
                    ));
                }
                Lead::Talk(_) if template.kind == SpawnKind::GameObject => {
                    let quest = realm
                        .world()
                        .templates
                        .get(&template)
                        .map(|row| row.object_use().quest);
                    let quest = quest.filter(|&quest| quest.0 != 0 && !realm.lacks_quest(quest));
                    parts.extend(
                        quest.map(|quest| Literal::quest(quest, [QuestState::Taken]).into()),
                    );
                }
                _ => {}
            }
        }
        parts.extend(
            gates
                .into_iter()
                .map(|gated| Formula::conditions(realm, realm.conditions(gated))),
        );
        Formula::All(parts).map(&|leaf| match *leaf {
            // No plan may hand out an aura. The session tells whether the player has it by then.
            Formula::Is(Literal {
                fact: logic::Fact::Aura(_),
                ..
            }) => Some(Formula::Unknown),
            Formula::Open(test, negative) => Some(
                logic::Fact::claim(test, session.player())?
                    .is((!negative).into())
                    .into(),
            ),
            _ => None,
        })
    }

    async fn take_lead(
        &self,
        way: &mut Way,
        lead: Lead,
        when: Formula,
        goal: Location,
        character: Character,
    ) -> Option<()> {
        let (realm, from) = (&self.realm, way.session.fork());
        let (mut owners, when) = match lead {
            Lead::Quest(quest, state) => {
                let ready = match state {
                    QuestState::Rewarded => Literal::quest(quest, [QuestState::Complete]).into(),
                    _ => self.quests.on_offer(quest),
                };
                (Role::of(state).spawns(realm, quest).collect(), ready)
            }
            Lead::Area(row) => (
                Vec::new(),
                Formula::All(vec![
                    when,
                    Formula::fit_in_area(realm, &realm.world().spell_areas[row]).map(&|leaf| {
                        matches!(
                            leaf,
                            Formula::Is(Literal {
                                fact: logic::Fact::Aura(_),
                                ..
                            })
                        )
                        .then_some(Formula::Unknown)
                    }),
                ]),
            ),
            _ => (
                lead.owner()
                    .map(|owner| spawns_of(&from, owner))
                    .unwrap_or_default(),
                when,
            ),
        };
        owners.sort_by_key(|spawn| remoteness(goal, spawn.location));
        owners.truncate(MAX_OWNERS);
        let search = if owners.is_empty() {
            self.search(&from, &when, character).await
        } else {
            self.search(
                &from,
                &SeeAny {
                    solver: self,
                    when,
                    spawns: owners.clone(),
                },
                character,
            )
            .await
        };
        let (Search::Found(first) | Search::Undetermined(first)) = search else {
            return None;
        };
        way.then(first);
        let verdict = |spawn: &&Spawn| {
            way.session
                .visiting(spawn.location)
                .judge(spawn.id)
                .map(|judgement| judgement.verdict)
        };
        let owner = match lead {
            Lead::Quest(quest, state) => meet(&way.session, Role::of(state), quest)
                .spawn
                .and_then(|id| way.session.spawn(id))
                .copied(),
            _ => owners.iter().copied().rev().max_by_key(verdict).copied(),
        };
        if !matches!(lead, Lead::Trigger(_)) {
            way.go(owner.map_or(goal, |spawn| spawn.location))?;
        }
        let id = owner.map(|spawn| spawn.id);
        way.run(match lead {
            Lead::Area(_) | Lead::Unplayed(_) | Lead::Cast(_) => Vec::new(),
            Lead::Quest(quest, state) => vec![Command::Quest(quest, state)],
            Lead::Event(event, on) => vec![Command::Event(event, !on), Command::Event(event, on)]
                .split_off(usize::from(
                    way.session.player().events.contains(&event) != on,
                )),
            Lead::Talk(_) => vec![Command::Talk(id?)],
            Lead::Gossip(_, menu, option) => vec![Command::Gossip(id?, menu, option)],
            Lead::Click(_) => vec![Command::Click(id?.guid)],
            Lead::Trigger(_) => vec![Command::GoTo(*lead.places(&from).first()?)],
            Lead::Have(fact) => vec![Command::Set(fact, Some(1))],
            Lead::UseItem(item, _) => {
                let has = realm.fact(way.session.player(), Fact::Item(item)) > Some(0);
                vec![
                    Command::Set(Fact::Item(item), Some(1)),
                    Command::UseItem(item, id.map(|id| id.guid)),
                ]
                .split_off(has.into())
            }
        })
    }

    /// Waits for the script that `way` has set off, and goes to the spawn. With `goes_on`, more play may follow.
    async fn go_and_see(&self, way: Way, spawn: &Spawn, goes_on: bool) -> Option<Search> {
        let (start, moments) = (way.session.location(), moments(&way.session));
        let seen = |session: &Session| {
            session
                .visiting(spawn.location)
                .judge(spawn.id)
                .map_or(Truth::No, |judgement| judgement.verdict.into())
        };
        let truths: Vec<Truth> = moments.iter().map(|moment| seen(&moment.session)).collect();
        let best = Truth::any(truths.iter().copied());
        let at = if best.is_no() {
            truths.len() - 1
        } else {
            truths.iter().position(|&truth| truth == best)?
        };
        let mut way = Way {
            lasts: seconds_held(&moments, &truths, at).filter(|_| best.is_yes()),
            ..way
        };
        if way.lasts.is_some_and(|lasts| {
            !is_in_time(
                &way.session,
                start,
                spawn.location,
                moments[at].seconds + lasts,
            )
        }) {
            return None;
        }
        way.run(moments[at].wait())?;
        way.go(spawn.location)?;
        let is_sure = |way: &Way| {
            way.refused.is_empty()
                && way
                    .session
                    .judge(spawn.id)
                    .is_some_and(|judgement| Truth::from(judgement.verdict).is_yes())
        };
        if !best.is_yes()
            && goes_on
            && let Search::Found(rest) = self
                .visible(&way.session, &[spawn.id], Character::Present)
                .await
            && !rest.commands.is_empty()
        {
            way.then(rest);
        } else if best.is_no() {
            return None;
        }
        Some(if is_sure(&way) {
            Search::Found(way)
        } else {
            Search::Undetermined(way)
        })
    }
}

impl Way {
    /// Goes on with a way that starts where this one ends.
    fn then(&mut self, next: Self) {
        self.commands.extend(next.commands);
        self.assumed.extend(next.assumed);
        self.refused.extend(next.refused);
        self.shortest &= next.shortest;
        (self.session, self.lasts) = (next.session, next.lasts);
    }

    fn run(&mut self, commands: impl IntoIterator<Item = Command>) -> Option<()> {
        for command in commands {
            self.session.run(&command).ok()?;
            self.commands.push(command);
        }
        Some(())
    }

    fn go(&mut self, to: Location) -> Option<()> {
        let here = self.session.location();
        if (here.map, here.point) != (to.map, to.point) {
            let (travel, there) = approach(&self.session, to, false)?;
            self.commands.extend(travel);
            self.session = there;
        }
        Some(())
    }
}
