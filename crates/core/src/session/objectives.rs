//! A quest's objectives, on a server where finishing one has effects (`Player::UpdateQuestObjectiveProgress`).

use alloc::vec::Vec;

use super::Session;
use super::casting::Cast;
use super::step::{Setting, Step};
use crate::world::extras::Objective;
use crate::world::{Coverage, Table};
use crate::{AuraCause, Fact, QuestId, QuestState, Truth};

impl Session {
    fn objectives(&self, quest: QuestId) -> Vec<(Fact, Objective)> {
        let all = self.realm.world().extras.objectives.get(&quest);
        let all = all
            .filter(|_| self.realm.behaviour().rechecks_on_request)
            .into_iter()
            .flatten();
        (1..)
            .zip(all)
            .map(|(number, &one)| (Fact::Objective(quest, number), one))
            .collect()
    }

    /// A quest that was just accepted has no progress.
    pub(super) fn start_objectives(&mut self, quest: QuestId) {
        for (fact, _) in self.objectives(quest) {
            self.player.facts.entry(fact).or_insert(0);
        }
    }

    /// Finishes the required objectives that are left, in order. The last completes the quest.
    pub(super) fn complete_objectives(&mut self, quest: QuestId) {
        let mut left = self.objectives(quest);
        let world = self.realm.world();
        let is_unloaded = left.is_empty()
            && (world.coverage.get(&Table::Objectives) == Some(&Coverage::Partial)
                || world
                    .quests
                    .get(&quest)
                    .is_none_or(|row| row.origin.is_none()));
        left.retain(|(fact, one)| {
            one.is_required && self.player.facts.get(fact) < Some(&one.amount)
        });
        let last = left.pop();
        for (fact, one) in left {
            self.player.facts.insert(fact, one.amount);
            self.finish_objective(quest, one);
        }
        self.player
            .facts
            .extend(last.map(|(fact, one)| (fact, one.amount)));
        self.change_quest(quest, QuestState::Complete);
        match last {
            Some((_, one)) => self.finish_objective(quest, one),
            None if is_unloaded && self.realm.behaviour().rechecks_on_request => {
                self.recheck(Truth::Unknown)
            }
            None => {}
        }
    }

    /// A count was set, which may finish its objective.
    pub(super) fn count_objective(&mut self, quest: QuestId, fact: Fact, before: Option<i32>) {
        let own = self.objectives(quest).into_iter().find(|own| own.0 == fact);
        if let Some((_, one)) = own.filter(|_| self.player.log.contains_key(&quest))
            && before < Some(one.amount)
            && self.player.facts.get(&fact) >= Some(&one.amount)
        {
            self.finish_objective(quest, one);
        }
    }

    /// What the objectives of a quest that was completed before this login left on the player.
    pub(super) fn replay_objectives(&mut self, quest: QuestId) {
        for (_, one) in self.objectives(quest) {
            let step = Step::first(Setting::Past).then(Truth::Unknown | one.is_required.into());
            self.cast(Cast::own(one.spell, AuraCause::Objective(quest)), step);
        }
    }

    fn finish_objective(&mut self, quest: QuestId, objective: Objective) {
        self.cast(
            Cast::own(objective.spell, AuraCause::Objective(quest)),
            Step::ROUTINE,
        );
        self.recheck(objective.rechecks_phases.into());
        if objective.recasts_area {
            self.zone_pass();
            self.area_pass();
        }
    }

    /// Has the server look at the conditions of phases and terrain again, as far as `happens`.
    pub(super) fn recheck(&mut self, happens: Truth) {
        match happens {
            Truth::Yes => self.phasing.conditions_changed(&self.realm, &self.player),
            Truth::Unknown => self
                .phasing
                .conditions_may_have_changed(&self.realm, &self.player),
            Truth::No => {}
        }
    }
}
