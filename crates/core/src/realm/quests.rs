//! Quest chains: who gives and takes each quest, and which quests open and close it.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Index, Realm};
use crate::behaviour::{Breadcrumbs, QuestChain, QuestRules};
use crate::world::{QuestPeriod, QuestRelation};
use crate::{Player, QuestId, QuestState, SpellId, TemplateId};

/// How many breadcrumbs in a row are followed, which ends a cycle of them.
pub(super) const MAX_BREADCRUMBS: usize = 16;

/// Quests, each in one state.
type History = Vec<(QuestId, QuestState)>;

#[derive(Debug, Default)]
pub(super) struct Quests {
    /// What they were loaded under, which is all that they depend on.
    rules: Option<QuestRules>,
    givers: Index<QuestId>,
    enders: Index<QuestId>,
    offered: Index<TemplateId>,
    taken: Index<TemplateId>,
    /// For each quest, those that name it as their `NextQuestID`.
    unlocked_by: BTreeMap<QuestId, Vec<QuestId>>,
    /// For each quest, those that keep it closed while they are in the log.
    leading_to: BTreeMap<QuestId, Vec<QuestId>>,
    exclusive: BTreeMap<i32, Vec<QuestId>>,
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
        let unlocking = self.quests.unlocked_by.get(&id).into_iter().flatten();
        let mut histories: Vec<History> = unlocking.map(|&quest| self.finished(quest)).collect();

        if self.behaviour().quests.chain == QuestChain::PreviousOrLog {
            histories = self.signed_histories(id, previous);
        } else if self.behaviour().quests.chain == QuestChain::PreviousAlternative {
            let own = match previous {
                _ if self.lacks_quest(direct) => Vec::new(),
                0 => Vec::new(),
                1.. => alloc::vec![self.finished(direct)],
                ..0 => self.begun(direct),
            };
            histories.splice(..0, own);
        } else if previous > 0 && !self.is_breadcrumb(direct) {
            histories = alloc::vec![self.finished(direct)];
        } else if previous != 0 {
            let state = if previous > 0 {
                QuestState::Rewarded
            } else {
                QuestState::Taken
            };
            histories.resize(histories.len().max(1), Vec::new());
            for history in &mut histories {
                history.push((direct, state));
            }
        }
        histories.resize(histories.len().max(1), Vec::new());
        histories
    }

    /// The histories where the sign of each link tells "turned in" from "in the log".
    fn signed_histories(&self, id: QuestId, previous: i32) -> Vec<History> {
        let direct = QuestId(previous.unsigned_abs());
        let own = (previous != 0 && !self.lacks_quest(direct) && !self.is_breadcrumb(direct))
            .then_some((direct, previous > 0));
        let unlocking = self.quests.unlocked_by.get(&id).into_iter().flatten();
        let links = own
            .into_iter()
            .chain(unlocking.map(|&quest| (quest, self.world.quests[&quest].next > 0)));
        let mut histories = Vec::new();
        for (quest, is_turned_in) in links {
            let group = self.companions(quest).filter(|_| previous == 0);
            let states: &[QuestState] = match is_turned_in {
                true => &[QuestState::Rewarded],
                false => &[QuestState::Taken, QuestState::Complete],
            };
            // Each quest of a group doubles the histories, so only the first few may be complete.
            let mut found: Vec<History> = alloc::vec![Vec::new()];
            for (member, states) in group.chain([quest]).zip(
                [states; 6]
                    .into_iter()
                    .chain(core::iter::repeat(&states[..1])),
            ) {
                let longer = |history: &History| {
                    Vec::from_iter(
                        states
                            .iter()
                            .map(|&state| [&[(member, state)], &history[..]].concat()),
                    )
                };
                found = found.iter().flat_map(longer).collect();
            }
            histories.extend(found);
        }
        histories
    }

    /// The spells that a quest casts on the player, each with the state on the way to which it does.
    #[doc(hidden)]
    pub fn quest_spells(&self, id: QuestId) -> impl Iterator<Item = (SpellId, QuestState)> {
        let (row, extras) = (self.world.quests.get(&id), &self.world.extras);
        let own = row.into_iter().flat_map(|row| {
            [
                (row.accept_spell, QuestState::Taken),
                (row.reward_spell, QuestState::Rewarded),
            ]
        });
        let objectives = extras.objectives.get(&id).into_iter().flatten();
        let displayed = extras.display_spells.get(&id).into_iter().flatten();
        own.chain(objectives.map(|one| (one.spell, QuestState::Complete)))
            .chain(displayed.map(|&(spell, _)| (spell, QuestState::Rewarded)))
            .filter(|(spell, _)| spell.0 != 0)
    }

    /// Whether the player meets one of a quest's [`Realm::prerequisites`].
    pub(super) fn is_unlocked(&self, id: QuestId, player: &Player) -> bool {
        let met = |&(quest, state): &(QuestId, QuestState)| match state {
            QuestState::Rewarded => player.rewarded.contains(&quest) && self.is_recorded(quest),
            _ => self.quest_status(player, quest) == state,
        };
        self.prerequisites(id)
            .iter()
            .any(|history| history.iter().all(met))
    }

    /// Whether the server remembers that a quest was turned in, so that it can open others.
    #[doc(hidden)]
    pub fn is_recorded(&self, id: QuestId) -> bool {
        let forgotten = self
            .world
            .quests
            .get(&id)
            .is_some_and(|quest| match quest.period {
                Some(period) => period == QuestPeriod::Daily,
                None => quest.repeatable,
            });
        self.behaviour().quests.records_repeatable || !forgotten
    }

    /// The quests that rule this one out while they are in the log, each with whether it still
    /// does once it is turned in.
    pub fn exclusions(&self, id: QuestId) -> impl Iterator<Item = (QuestId, bool)> {
        let rules = self.behaviour().quests;
        let mut exclusions = Vec::new();
        if let Some(quest) = self.world.quests.get(&id) {
            // `Player::SatisfyQuestExclusiveGroup` asks what the server has on record.
            let lasts = |other| {
                !self.is_repeatable(other)
                    || rules.chain == QuestChain::PreviousAlternative && !quest.repeatable
            };
            let group = self.exclusive_group(quest.exclusive_group.max(0));
            exclusions.extend(group.iter().map(|&other| (other, lasts(other))));
            let (target, next) = (quest.breadcrumb_for, quest.next_in_chain);
            match rules.breadcrumbs {
                Breadcrumbs::Unread => {}
                Breadcrumbs::TargetUntouched => exclusions.push((target, true)),
                Breadcrumbs::TargetOpen => exclusions.push((target, !self.is_repeatable(target))),
            }
            if rules.next_closes {
                exclusions.push((next, !self.is_repeatable(next)));
            }
        }
        let leading = self.quests.leading_to.get(&id).into_iter().flatten();
        exclusions.extend(leading.map(|&other| (other, false)));
        exclusions
            .into_iter()
            .filter(move |&(other, _)| other != id && other.0 != 0)
    }

    /// Whether the server offers a quest again after it was turned in.
    #[doc(hidden)]
    pub fn is_repeatable(&self, id: QuestId) -> bool {
        let quest = self.world.quests.get(&id);
        self.behaviour().quests.chain != QuestChain::PreviousOnly
            && quest.is_some_and(|quest| quest.repeatable)
    }

    /// The rest of a quest's group, where the group asks for all.
    fn companions(&self, id: QuestId) -> impl Iterator<Item = QuestId> {
        let group = self
            .world
            .quests
            .get(&id)
            .map_or(0, |quest| quest.exclusive_group);
        self.exclusive_group(group.min(0))
            .iter()
            .copied()
            .filter(move |&other| other != id)
    }

    /// A quest turned in, with its companions.
    fn finished(&self, id: QuestId) -> History {
        let mut history: History = self
            .companions(id)
            .chain([id])
            .map(|quest| (quest, QuestState::Rewarded))
            .collect();
        history.sort_unstable();
        history
    }

    /// A quest with any status, and its companions with none.
    fn begun(&self, id: QuestId) -> Vec<History> {
        let has_status = |&state: &QuestState| {
            state != QuestState::None && (state != QuestState::Rewarded || !self.is_repeatable(id))
        };
        let history = |state| {
            [(id, state)]
                .into_iter()
                .chain(self.companions(id).map(|other| (other, QuestState::None)))
                .collect()
        };
        QuestState::ALL
            .into_iter()
            .filter(has_status)
            .map(history)
            .collect()
    }

    fn is_breadcrumb(&self, id: QuestId) -> bool {
        self.breadcrumb_target(id).is_some()
    }

    /// The quest that a breadcrumb leads to, on a server that reads that.
    pub(super) fn breadcrumb_target(&self, id: QuestId) -> Option<QuestId> {
        let target = self.world.quests.get(&id)?.breadcrumb_for;
        let is_read = self.behaviour().quests.breadcrumbs != Breadcrumbs::Unread;
        (is_read && target.0 != 0 && !self.lacks_quest(target)).then_some(target)
    }

    /// `ObjectMgr::LoadQuests`, which links no disabled quest to others.
    pub(super) fn load_quests(&mut self) {
        let (world, rules) = (&self.world, self.behaviour().quests);
        if self.quests.rules == Some(rules) {
            return;
        }
        let is_full = rules.chain != QuestChain::PreviousOnly;
        let mut quests = Quests {
            rules: Some(rules),
            ..Quests::default()
        };
        for (index, row) in world.quest_givers.iter().enumerate() {
            if is_full || row.event.is_none() {
                quests.givers.add(row.quest, index);
                quests.offered.add(row.template, index);
            }
        }
        for (index, row) in world.quest_enders.iter().enumerate() {
            quests.enders.add(row.quest, index);
            quests.taken.add(row.template, index);
        }
        for (&id, quest) in &world.quests {
            if !is_full || self.lacks_quest(id) || world.disabled_quests.contains_key(&id) {
                continue;
            }
            if quest.next != 0 {
                quests
                    .unlocked_by
                    .entry(QuestId(quest.next.unsigned_abs()))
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
            let steps = if rules.breadcrumbs == Breadcrumbs::TargetOpen {
                MAX_BREADCRUMBS
            } else {
                1
            };
            let mut later: Vec<QuestId> =
                core::iter::successors(self.breadcrumb_target(id), |&next| {
                    self.breadcrumb_target(next)
                })
                .take(steps)
                .collect();
            if rules.next_closes && quest.next_in_chain.0 != 0 {
                later.push(quest.next_in_chain);
            }
            later.sort_unstable();
            later.dedup();
            for target in later {
                quests.leading_to.entry(target).or_default().push(id);
            }
        }
        self.quests = Arc::new(quests);
    }
}
