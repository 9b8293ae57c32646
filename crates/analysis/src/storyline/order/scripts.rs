//! Waiting for scripts, and setting off those that show a giver or ender.

use phasescope_core::{QuestId, Verdict};

use super::Playthrough;
use crate::how::{Character, Search, Way};
use crate::sources::Outcome;
use crate::storyline::Role;
use crate::timeline::{Moment, moments};

/// How many ways of summoning a giver or ender are tried.
const TRIED_SUMMONS: usize = 4;

impl Playthrough<'_> {
    /// Lets auras and scripts run their course, but stops where that shows more of those who are needed.
    pub(super) fn wait_for(&mut self, needed: &[(Role, QuestId)]) {
        let moments = moments(&self.session);
        if moments.len() == 1 {
            return;
        }
        let mut verdicts = |moment: &Moment| {
            let mut visits = self.visit_cache.from(&moment.session);
            needed
                .iter()
                .map(|&(role, quest)| visits.meet(role, quest).verdict)
                .collect::<Vec<_>>()
        };
        let last = &moments[moments.len() - 1];
        let at_last = verdicts(last);
        // Only those who would be out of sight in the end can make an earlier moment better.
        let can_gain = at_last.iter().any(|&verdict| verdict != Verdict::Visible);
        let gains = |moment: &&Moment| {
            can_gain
                && verdicts(moment)
                    .iter()
                    .zip(&at_last)
                    .any(|(now, last)| *now == Verdict::Visible && now > last)
        };
        let wait = moments.iter().find(gains).unwrap_or(last).wait();
        wait.into_iter().for_each(|wait| self.prepare(wait));
    }

    fn is_summoned(&self, role: Role, quest: QuestId) -> bool {
        let mut templates = role.templates(self.realm, quest).into_iter();
        templates.any(|template| self.solver.sources.is_summoned(template))
    }

    /// Sets off a script that shows a giver or ender who is out of sight, if one does.
    pub(super) async fn reveal(&mut self, role: Role, quest: QuestId) {
        let meeting = self.visit_cache.from(&self.session).meet(role, quest);
        // No script settles a doubt about the area.
        if meeting.verdict == Verdict::Visible
            || meeting.verdict == Verdict::Undetermined
                && meeting.spawn.is_some()
                && !self.is_summoned(role, quest)
        {
            return;
        }
        let log = self.session.player().clone();
        let keeps_quests = |way: &Way| {
            (&way.session.player().log, &way.session.player().rewarded) == (&log.log, &log.rewarded)
        };
        let mut ways = Vec::new();
        if let Some(&spawn) = meeting.spawn.and_then(|id| self.session.spawn(id))
            && self.visit_cache.from(&self.session).verdict(&spawn) == Verdict::Hidden
        {
            let there = self.session.visiting(spawn.location);
            ways.extend(
                self.solver
                    .visible_by_deed(&self.session, &there, &spawn, Character::Present)
                    .await
                    .best
                    .and_then(Search::found),
            );
        }
        for template in role.templates(self.realm, quest) {
            let chains = self.solver.sources.chains(Outcome::Summon(template));
            for chain in chains
                .iter()
                .filter(|chain| chain.is_playable())
                .take(TRIED_SUMMONS)
            {
                let Some(mut way) = self
                    .solver
                    .play(
                        &self.session,
                        chain,
                        self.session.location(),
                        Character::Present,
                    )
                    .await
                else {
                    continue;
                };
                let shows = |moment: &Moment| {
                    self.visit_cache
                        .from(&moment.session)
                        .meet(role, quest)
                        .verdict
                        == Verdict::Visible
                };
                if let Some(moment) = moments(&way.session).into_iter().find(shows) {
                    way.commands.extend(moment.wait());
                    ways.push(way);
                }
            }
        }
        for command in ways
            .into_iter()
            .find(keeps_quests)
            .into_iter()
            .flat_map(|way| way.commands)
        {
            self.prepare(command);
        }
    }
}
