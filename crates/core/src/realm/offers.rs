//! What keeps a player from taking a quest (`Player::CanTakeQuest`).

#![allow(missing_docs)]

use alloc::vec::Vec;

use super::quests::MAX_BREADCRUMBS;
use super::{Gated, Realm};
use crate::behaviour::{Breadcrumbs, QuestChain};
use crate::player::{mask_allows, race_allows};
use crate::world::{Origin, Quest};
use crate::{Fact, Holding, Player, QuestId, QuestState, Test, Trace, Truth};

/// Something that keeps a player from taking a quest.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// It is in the log, or turned in and not repeatable.
    AlreadyTaken,
    /// The player's race is not allowed.
    Race,
    /// The player's class is not allowed.
    Class,
    /// The player's level is out of range.
    Level,
    /// None of [`Realm::prerequisites`] is met.
    Prerequisite,
    /// This quest rules it out: one of its exclusive group, its breadcrumb, or the one it leads to.
    Excluded(QuestId),
    /// Its conditions fail, or cannot be decided.
    Conditions(Trace),
    /// `quest_template` does not have it.
    Missing,
    /// This row of `disables` closes it.
    Disabled(Origin),
    /// It asks for a skill, a reputation or not having been done yet, which fails or is not known.
    Unmet(Test, Truth),
    /// It has a time limit, as this quest in the log has.
    Timed(QuestId),
    /// It is a breadcrumb, and its target cannot, or may not, be taken.
    Target(QuestId, Truth),
    /// The pool of this row offers some of its quests at random.
    Pool(Origin),
    /// This row holds a value in a column that is not known.
    Unread(Origin),
}

impl Obstacle {
    /// Whether the player gets past it: no, or unknown.
    pub fn truth(&self) -> Truth {
        match self {
            Self::Conditions(trace) => trace.truth,
            Self::Unmet(_, truth) | Self::Target(_, truth) => *truth,
            Self::Pool(_) | Self::Unread(_) => Truth::Unknown,
            Self::AlreadyTaken
            | Self::Race
            | Self::Class
            | Self::Level
            | Self::Prerequisite
            | Self::Excluded(_)
            | Self::Missing
            | Self::Disabled(_)
            | Self::Timed(_) => Truth::No,
        }
    }
}

/// What a quest asks of who the player is, as the server cleans it.
#[derive(Debug, Clone, Default)]
pub struct Demands {
    /// 0 for any.
    pub races: u32,
    pub classes: u32,
    pub min_level: u32,
    /// 0 for any.
    pub max_level: u32,
    /// Skill and reputation.
    pub tests: Vec<Test>,
    /// What stands in the way of every player.
    pub obstacles: Vec<Obstacle>,
    /// Another quest that must be open too.
    pub open_target: Option<QuestId>,
}

impl Realm {
    /// What keeps the player from taking a quest now, its giver's visibility aside.
    pub fn obstacles(&self, id: QuestId, player: &Player, holding: Holding<'_>) -> Vec<Obstacle> {
        self.obstacles_within(id, player, holding, MAX_BREADCRUMBS)
    }

    /// Whether nothing keeps the player from taking a quest now, its giver's visibility aside.
    pub fn can_take(&self, id: QuestId, player: &Player, holding: Holding<'_>) -> Truth {
        Truth::all(
            self.obstacles(id, player, holding)
                .iter()
                .map(Obstacle::truth),
        )
    }

    #[doc(hidden)]
    pub fn demands(&self, id: QuestId) -> Demands {
        let (world, rules) = (&self.world, self.behaviour().quests);
        let unlisted = Quest::default();
        let quest = world.quests.get(&id).unwrap_or(&unlisted);
        let mut demands = Demands {
            races: quest.race_mask,
            classes: quest.class_mask,
            ..Demands::default()
        };
        if self.lacks_quest(id) {
            demands.obstacles.push(Obstacle::Missing);
        }
        let rows = [quest.origin, quest.addon_origin].into_iter().flatten();
        demands.obstacles.extend(
            rows.filter(|&row| self.is_unread(row))
                .map(Obstacle::Unread),
        );
        if rules.chain == QuestChain::PreviousOnly {
            demands.min_level = quest.level.max(0).cast_unsigned();
            return demands;
        }

        // The loader clears a mask that allows no one.
        if demands.races & self.behaviour().races == 0 {
            demands.races = 0;
        }
        if demands.classes & self.behaviour().classes == 0 {
            demands.classes = 0;
        }
        (demands.min_level, demands.max_level) = (quest.min_level, quest.max_level);
        demands.tests.clone_from(&quest.tests);
        if let (skill @ 1.., points @ 1..) = quest.skill {
            demands
                .tests
                .push(Test::Fact(Fact::Skill(skill), points, i32::MAX));
        }
        if let (faction @ 1.., points) = quest.min_reputation {
            demands
                .tests
                .push(Test::Fact(Fact::Reputation(faction), points, i32::MAX));
        }
        for (faction, limit) in [quest.max_reputation, quest.opposed_reputation] {
            if faction != 0 {
                demands.tests.push(Test::Fact(
                    Fact::Reputation(faction),
                    i32::MIN,
                    limit.saturating_sub(1),
                ));
            }
        }
        demands.obstacles.extend(
            world
                .disabled_quests
                .get(&id)
                .copied()
                .map(Obstacle::Disabled),
        );
        demands.obstacles.extend(
            world
                .quest_pools
                .get(&id)
                .map(|member| Obstacle::Pool(member.origin)),
        );
        if rules.breadcrumbs == Breadcrumbs::TargetOpen {
            demands.open_target = self.breadcrumb_target(id);
        }
        demands
    }

    fn obstacles_within(
        &self,
        id: QuestId,
        player: &Player,
        holding: Holding<'_>,
        steps: usize,
    ) -> Vec<Obstacle> {
        let demands = self.demands(id);
        let too_high = demands.max_level != 0 && player.level > demands.max_level;
        let is_started = player.log.contains_key(&id)
            || player.rewarded.contains(&id) && !self.is_repeatable(id);
        let excludes = |&(other, lasts): &(QuestId, bool)| {
            player.log.contains_key(&other) || lasts && player.rewarded.contains(&other)
        };
        let excluded = self.exclusions(id).find(excludes);
        let plain = [
            is_started.then_some(Obstacle::AlreadyTaken),
            (demands.races != 0 && !race_allows(demands.races.into(), player.race))
                .then_some(Obstacle::Race),
            (demands.classes != 0 && !mask_allows(demands.classes, player.class))
                .then_some(Obstacle::Class),
            (player.level < demands.min_level || too_high).then_some(Obstacle::Level),
            (!self.is_unlocked(id, player)).then_some(Obstacle::Prerequisite),
            excluded.map(|(other, _)| Obstacle::Excluded(other)),
            self.running_timer(id, player).map(Obstacle::Timed),
        ];
        let mut obstacles: Vec<Obstacle> = plain.into_iter().flatten().collect();
        for test in demands.tests.into_iter().chain(self.period_tests(id)) {
            obstacles.push(Obstacle::Unmet(test, self.holds(test, player, holding)));
        }
        if let Some(target) = demands.open_target
            && steps > 0
            && excluded.is_none()
        {
            let its_own = self.obstacles_within(target, player, holding, steps - 1);
            obstacles.push(Obstacle::Target(
                target,
                Truth::all(its_own.iter().map(Obstacle::truth)),
            ));
        }
        obstacles.push(Obstacle::Conditions(self.evaluate(
            self.conditions(Gated::Quest(id)),
            player,
            holding,
        )));
        obstacles.extend(demands.obstacles);
        obstacles.retain(|obstacle| !obstacle.truth().is_yes());
        obstacles
    }

    /// Neither the quest nor one of its exclusive group may have been done since its reset.
    fn period_tests(&self, id: QuestId) -> impl Iterator<Item = Test> {
        let quest = |id| {
            self.world
                .quests
                .get(&id)
                .filter(|_| self.is_repeatable(id))
        };
        let group = self
            .world
            .quests
            .get(&id)
            .map_or(0, |quest| quest.exclusive_group.max(0));
        let rivals = self
            .exclusive_group(group)
            .iter()
            .copied()
            .filter(move |&other| other != id);
        rivals
            .chain([id])
            .filter(move |&other| quest(other).is_some_and(|quest| quest.period.is_some()))
            .map(|other| Test::Fact(Fact::Done(other), 0, 0))
    }

    /// `Player::SatisfyQuestTimed`: one timed quest at a time.
    fn running_timer(&self, id: QuestId, player: &Player) -> Option<QuestId> {
        let is_timed = |id| self.world.quests.get(&id).is_some_and(|quest| quest.timed);
        if !is_timed(id) || self.behaviour().quests.chain == QuestChain::PreviousOnly {
            return None;
        }
        let mut log = player.log.iter();
        log.find(|&(&other, &state)| other != id && state != QuestState::Failed && is_timed(other))
            .map(|(&other, _)| other)
    }
}
