//! "Put me just before this quest".

use phasescope_core::{QuestId, Session, Truth, Verdict};

use super::advice::{Advice, Adviser};
use super::plan::{Plan, PlanKind};
use super::{Character, Search, Way};
use crate::logic::Literal;
use crate::storyline::{Role, meet};
use crate::travel::approach;
use crate::{Text, counted, text};

impl Adviser<'_> {
    pub(super) async fn before(&self, quest: QuestId) -> Advice {
        let (realm, session) = (self.realm, self.asker.session);
        let blocks = match self.way_before(session, quest, self.character()).await {
            Search::Undetermined(way) => {
                let (plan, notes) = self.plan_before(PlanKind::Doubtful, session, quest, &way);
                let summary = text!(realm; "No play is sure to open ", quest, ".");
                return Advice {
                    reachable: Truth::Unknown,
                    notes,
                    ..Advice::found(summary, plan)
                };
            }
            Search::Found(way) => {
                let (plan, notes) = self.plan_before(PlanKind::Play, session, quest, &way);
                let summary = match plan.steps.len() {
                    0 => text!(realm; "The player can take ", quest, " now."),
                    steps => {
                        text!(realm; "The player can take ", quest, " after ", counted(steps, "step"), ".")
                    }
                };
                return Advice {
                    notes,
                    ..Advice::found(summary, plan)
                };
            }
            Search::TooHard => return Advice::too_hard(),
            Search::Impossible(blocks) => blocks,
        };
        let mut anew = None;
        if let Some(newcomer) = self.asker.newcomer
            && let Search::Found(way) = self.way_before(newcomer, quest, Character::New).await
        {
            anew = Some(self.plan_before(PlanKind::NewCharacter, newcomer, quest, &way));
        }
        let mut advice = self.impossible(&blocks);
        advice.summary = match anew {
            Some((plan, notes)) => {
                (advice.plans, advice.notes) = (vec![plan], notes);
                text!(realm; "This player can no longer take ", quest, ", but a new character can.")
            }
            None if realm.lacks_quest(quest) => {
                text!(realm; "No player can take ", quest, ": it is not in quest_template.")
            }
            None => text!(realm; "No play that the loaded rows allow opens ", quest, "."),
        };
        advice
    }

    /// With a giver in sight, if that can be had.
    async fn way_before(&self, session: &Session, quest: QuestId, character: Character) -> Search {
        match self.solver.offered(session, quest, character).await {
            found @ Search::Found(_) => found,
            _ => self.solver.before(session, quest, character).await,
        }
    }

    fn plan_before(
        &self,
        kind: PlanKind,
        from: &Session,
        quest: QuestId,
        way: &Way,
    ) -> (Plan, Vec<Text>) {
        let (realm, mut notes) = (self.realm, self.caveats(way));
        let meeting = meet(&way.session, Role::Giver, quest);
        let giver = meeting.spawn.and_then(|id| way.session.spawn(id));
        let travel = giver.filter(|giver| giver.location.point != way.session.location().point);
        let travel = travel.map(|giver| approach(&way.session, giver.location, false));
        if giver.is_none() || matches!(travel, Some(None)) {
            notes.push(
                "There is no giver to stand beside, so the player stays where they are.".into(),
            );
        }
        let travel = travel.flatten().map(|(commands, _)| commands);
        if meeting.verdict != Verdict::Visible {
            notes.push(text!(realm; meeting.words(realm), "."));
        }
        let holds = |literal: Literal| literal.holds(way.session.player());
        if self.solver.quests.acceptance(quest).truth(&holds) == Truth::Unknown {
            notes.push(
                "Its own conditions also read something that is not part of a player's history."
                    .into(),
            );
        }
        (
            Plan::new(
                kind,
                from,
                [way.commands.clone(), travel.unwrap_or_default()].concat(),
            ),
            notes,
        )
    }
}
