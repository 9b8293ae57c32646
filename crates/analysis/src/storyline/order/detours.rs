//! The quests that have to be played first, so that a giver or ender is seen.

use phasescope_core::{Command, QuestId, QuestState, Session, Verdict};

use super::Playthrough;
use crate::how::Character;
use crate::storyline::Role;

impl Playthrough<'_> {
    /// The other quests that bring a hidden giver or ender of `quest` into sight. Chains often
    /// leave those out, since no player could get that far without them.
    pub(super) async fn detour(&mut self, quest: QuestId) -> Option<Vec<Command>> {
        let giver = self
            .visit_cache
            .from(&self.session)
            .meet(Role::Giver, quest);
        let search = match giver.verdict {
            Verdict::Hidden => {
                self.solver
                    .offered(&self.session, quest, Character::Present)
                    .await
            }
            _ if self.can_finish(quest) => return None,
            _ => {
                self.solver
                    .turn_in(&self.session, quest, Character::Present)
                    .await
            }
        };
        let mut commands = search.found()?.commands;
        commands.retain(|command| *command != Command::Quest(quest, QuestState::Complete));
        // A way that needs a relog, or that needs this quest first, is the fault to be shown.
        let mut ahead = self.session.fork();
        let is_plain = |command: &Command| {
            let is_allowed = match *command {
                Command::Quest(_, QuestState::None | QuestState::Failed) => false,
                Command::Quest(other, _) => {
                    other != quest && self.solver.quests.may_accept(other, ahead.player())
                }
                _ => *command != Command::Relog,
            };
            is_allowed && ahead.run(command).is_ok()
        };
        (commands.iter().all(is_plain) && self.solver.quests.may_accept(quest, ahead.player()))
            .then_some(commands)
    }

    pub(super) fn can_finish(&mut self, quest: QuestId) -> bool {
        let mut done = self.session.fork();
        _ = done.run(&Command::Quest(quest, QuestState::Complete));
        self.visit_cache
            .from(&done)
            .meet(Role::Ender, quest)
            .verdict
            != Verdict::Hidden
    }

    /// A quest of the story that has to be played before `outer`, which is in the log, is turned in.
    pub(super) async fn before_turning_in(&mut self, outer: QuestId) -> Option<QuestId> {
        if self.can_finish(outer) {
            return self.closed_by(outer);
        }
        let way = self
            .solver
            .turn_in(&self.session, outer, Character::Present)
            .await
            .found()?;
        let is_step = |command: &&Command| !matches!(**command, Command::Quest(quest, QuestState::Complete) if quest == outer);
        let steps: Vec<Command> = way.commands.iter().filter(is_step).cloned().collect();
        let goes_back = |command: &Command| match *command {
            Command::Quest(quest, state) => {
                quest == outer || matches!(state, QuestState::None | QuestState::Failed)
            }
            _ => *command == Command::Relog,
        };
        if steps.iter().any(goes_back) {
            return None;
        }
        for command in steps {
            match command {
                Command::Quest(member, _) if self.left.contains(&member) => return Some(member),
                Command::Quest(other, _) if self.session.player().log.contains_key(&other) => {
                    return None;
                }
                _ => self.prepare(command),
            }
        }
        None
    }

    /// A quest that can be played now, and whose giver or ender turning `outer` in would hide.
    fn closed_by(&mut self, outer: QuestId) -> Option<QuestId> {
        if !self.changing.contains(&outer) {
            return None;
        }
        let mut after = self.session.fork();
        _ = after.run(&Command::Quest(outer, QuestState::Rewarded));
        let (now, quests) = (self.session.fork(), self.available());
        let mut hidden = |session: &Session, quest| {
            let mut done = session.fork();
            _ = done.run(&Command::Quest(quest, QuestState::Complete));
            let mut meet = |session, role| {
                self.visit_cache.from(session).meet(role, quest).verdict == Verdict::Hidden
            };
            meet(session, Role::Giver) || meet(&done, Role::Ender)
        };
        quests
            .into_iter()
            .find(|&quest| hidden(&after, quest) && !hidden(&now, quest))
    }
}
