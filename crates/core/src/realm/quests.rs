//! Quest chains: who gives and takes each quest, and what keeps a player from taking one.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{Gated, Index, Realm};
use crate::behaviour::PreviousQuest;
use crate::player::mask_allows;
use crate::world::{Quest, QuestRelation};
use crate::{Holding, Player, QuestId, QuestState, TemplateId, Trace};

#[derive(Debug, Default)]
pub(super) struct Quests {
    givers: Index<QuestId>,
    enders: Index<QuestId>,
    offered: Index<TemplateId>,
    taken: Index<TemplateId>,
    /// For each quest, those that name it as their `NextQuestID`.
    unlocked_by: BTreeMap<QuestId, Vec<QuestId>>,
    breadcrumbs: BTreeMap<QuestId, Vec<QuestId>>,
    exclusive: BTreeMap<i32, Vec<QuestId>>,
}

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
}

impl Realm {
    /// Who gives a quest.
    pub fn givers(&self, quest: QuestId) -> impl Iterator<Item = &QuestRelation> {
        self.quests
            .givers
            .get(quest)
            .iter()
            .map(|&row| &self.world.quest_givers[row])
    }

    /// Who takes a quest in.
    pub fn enders(&self, quest: QuestId) -> impl Iterator<Item = &QuestRelation> {
        self.quests
            .enders
            .get(quest)
            .iter()
            .map(|&row| &self.world.quest_enders[row])
    }

    /// The quests that a creature or game object gives.
    pub fn given_by(&self, template: TemplateId) -> impl Iterator<Item = &QuestRelation> {
        self.quests
            .offered
            .get(template)
            .iter()
            .map(|&row| &self.world.quest_givers[row])
    }

    /// The quests that a creature or game object takes in.
    pub fn ended_by(&self, template: TemplateId) -> impl Iterator<Item = &QuestRelation> {
        self.quests
            .taken
            .get(template)
            .iter()
            .map(|&row| &self.world.quest_enders[row])
    }

    /// The quests of an exclusive group.
    pub fn exclusive_group(&self, group: i32) -> &[QuestId] {
        self.quests.exclusive.get(&group).map_or(&[], Vec::as_slice)
    }

    /// The histories that open a quest. One is enough, and it needs each of its quests in the
    /// state given. There is always at least one, which may be empty.
    pub fn prerequisites(&self, id: QuestId) -> Vec<Vec<(QuestId, QuestState)>> {
        let previous = self.world.quests.get(&id).map_or(0, |quest| quest.previous);
        let direct = QuestId(previous.unsigned_abs());
        let direct = match previous {
            _ if self.lacks_quest(direct) => None,
            0 => None,
            1.. => Some(self.finished(direct)),
            ..=-1 => Some(alloc::vec![(direct, QuestState::Taken)]),
        };
        let unlocking = self.quests.unlocked_by.get(&id).into_iter().flatten();
        let mut histories: Vec<_> = unlocking.map(|&quest| self.finished(quest)).collect();
        // AzerothCore takes the previous quest as one more way in. TrinityCore insists on it.
        match direct {
            Some(direct) if self.behaviour().quests.previous == PreviousQuest::Alternative => {
                histories.insert(0, direct)
            }
            Some(direct) if previous > 0 || histories.is_empty() => histories = alloc::vec![direct],
            Some(direct) => histories
                .iter_mut()
                .for_each(|history| history.extend(&direct)),
            None if histories.is_empty() => histories.push(Vec::new()),
            None => {}
        }
        histories
    }

    /// The quests that rule this one out while they are in the log, each with whether it still
    /// does once it is turned in.
    pub fn exclusions(&self, id: QuestId) -> impl Iterator<Item = (QuestId, bool)> {
        let closes_chain = self.behaviour().quests.next_closes;
        let rivals = self
            .world
            .quests
            .get(&id)
            .into_iter()
            .flat_map(move |quest| {
                let group = self.exclusive_group(quest.exclusive_group.max(0));
                let later = [quest.breadcrumb_for].into_iter();
                let later = later.chain(closes_chain.then_some(quest.next_in_chain));
                group.iter().copied().chain(later)
            });
        let breadcrumbs = self.quests.breadcrumbs.get(&id).into_iter().flatten();
        rivals
            .filter(move |&other| other != id && other.0 != 0)
            .map(|other| (other, !self.is_repeatable(other)))
            .chain(breadcrumbs.map(|&breadcrumb| (breadcrumb, false)))
    }

    /// What keeps the player from taking a quest now, its giver's visibility aside.
    pub fn obstacles(&self, id: QuestId, player: &Player, holding: Holding<'_>) -> Vec<Obstacle> {
        let unlisted = Quest::default();
        let quest = self.world.quests.get(&id).unwrap_or(&unlisted);
        let refuses = |mask, own| mask != 0 && !mask_allows(mask, own);
        let too_high = quest.max_level != 0 && player.level > quest.max_level;
        let met = |&(quest, state): &(QuestId, QuestState)| match state {
            QuestState::Rewarded => player.rewarded.contains(&quest),
            _ => player.quest(quest) == state,
        };
        let opened = self
            .prerequisites(id)
            .iter()
            .any(|history| history.iter().all(met));
        let conditions = self.evaluate(self.conditions(Gated::Quest(id)), player, holding);
        let obstacles = [
            (self.is_started(player, id)).then_some(Obstacle::AlreadyTaken),
            refuses(quest.race_mask, player.race).then_some(Obstacle::Race),
            refuses(quest.class_mask, player.class).then_some(Obstacle::Class),
            (player.level < quest.min_level || too_high).then_some(Obstacle::Level),
            (!opened).then_some(Obstacle::Prerequisite),
            self.excluded_by(id, player).map(Obstacle::Excluded),
            (!conditions.truth.is_yes()).then_some(Obstacle::Conditions(conditions)),
        ];
        obstacles.into_iter().flatten().collect()
    }

    /// A quest turned in, with the rest of its group where the group asks for all.
    fn finished(&self, id: QuestId) -> Vec<(QuestId, QuestState)> {
        let group = self
            .world
            .quests
            .get(&id)
            .map_or(0, |quest| quest.exclusive_group);
        let quests = if group < 0 {
            self.exclusive_group(group)
        } else {
            &[id]
        };
        quests
            .iter()
            .map(|&quest| (quest, QuestState::Rewarded))
            .collect()
    }

    fn is_repeatable(&self, id: QuestId) -> bool {
        let quest = self.world.quests.get(&id);
        quest.is_some_and(|quest| quest.repeatable)
    }

    fn is_started(&self, player: &Player, id: QuestId) -> bool {
        player.log.contains_key(&id) || player.rewarded.contains(&id) && !self.is_repeatable(id)
    }

    fn excluded_by(&self, id: QuestId, player: &Player) -> Option<QuestId> {
        let excludes = |&(other, for_good): &(QuestId, bool)| {
            player.log.contains_key(&other) || for_good && player.rewarded.contains(&other)
        };
        self.exclusions(id).find(excludes).map(|(other, _)| other)
    }

    pub(super) fn load_quests(&mut self) {
        let mut quests = Quests::default();
        for (index, row) in self.world.quest_givers.iter().enumerate() {
            quests.givers.add(row.quest, index);
            quests.offered.add(row.template, index);
        }
        for (index, row) in self.world.quest_enders.iter().enumerate() {
            quests.enders.add(row.quest, index);
            quests.taken.add(row.template, index);
        }
        for (&id, quest) in self
            .world
            .quests
            .iter()
            .filter(|(id, _)| !self.lacks_quest(**id))
        {
            if quest.next != 0 {
                quests
                    .unlocked_by
                    .entry(QuestId(quest.next.unsigned_abs()))
                    .or_default()
                    .push(id);
            }
            if quest.breadcrumb_for.0 != 0 {
                quests
                    .breadcrumbs
                    .entry(quest.breadcrumb_for)
                    .or_default()
                    .push(id);
            }
            if quest.exclusive_group != 0 {
                quests
                    .exclusive
                    .entry(quest.exclusive_group)
                    .or_default()
                    .push(id);
            }
        }
        self.quests = quests.into();
    }
}
