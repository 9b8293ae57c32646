//! Plays the leads of one chain, each after whatever it needs.

use phasescope_core::world::Spawn;
use phasescope_core::{Command, Fact, Gated, Location, QuestState, Session, SpawnKind};

use super::goals::SeeAny;
use super::{Character, Search, Solver, Way};
use crate::logic::{self, Formula, Literal};
use crate::remoteness;
use crate::sources::{Chain, Lead, spawns_of, template_of};
use crate::storyline::{Role, meet};
use crate::timeline::moments;
use crate::travel::approach;

/// How many spawns of a script's owner are tried, nearest first.
const MAX_OWNERS: usize = 4;

impl Solver {
    /// Does each lead of a chain, and all that it needs first. Of several owners it picks one near `goal`.
    pub(crate) async fn play(
        &self,
        start: &Session,
        chain: &Chain,
        goal: Location,
        mut character: Character,
    ) -> Option<Way> {
        let mut way = Way {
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
        without_auras(&Formula::All(parts)).map(&|leaf| match *leaf {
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
            Lead::Area(row) => {
                let fits = Formula::fit_in_area(realm, &realm.world().spell_areas[row]);
                (Vec::new(), Formula::All(vec![when, without_auras(&fits)]))
            }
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
}

/// No plan may hand out an aura. The session tells whether the player has it by then.
fn without_auras(formula: &Formula) -> Formula {
    formula.map(&|leaf| match leaf {
        Formula::Is(literal) if matches!(literal.fact, logic::Fact::Aura(_)) => {
            Some(Formula::Unknown)
        }
        _ => None,
    })
}

impl Way {
    /// Goes on with a way that starts where this one ends.
    pub(super) fn then(&mut self, next: Self) {
        self.commands.extend(next.commands);
        self.assumed.extend(next.assumed);
        self.refused.extend(next.refused);
        self.shortest &= next.shortest;
        (self.session, self.lasts) = (next.session, next.lasts);
    }

    pub(super) fn run(&mut self, commands: impl IntoIterator<Item = Command>) -> Option<()> {
        for command in commands {
            self.session.run(&command).ok()?;
            self.commands.push(command);
        }
        Some(())
    }

    pub(super) fn go(&mut self, to: Location) -> Option<()> {
        let here = self.session.location();
        if (here.map, here.point) != (to.map, to.point) {
            let (travel, there) = approach(&self.session, to, false)?;
            self.commands.extend(travel);
            self.session = there;
        }
        Some(())
    }
}
