//! How quests depend on one another. Everything that follows a quest chain asks here.

mod acceptance;

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

pub(crate) use acceptance::has_unmodelled_obstacle;
use phasescope_core::{Login, Player, QuestId, QuestState, Realm};

use crate::logic::{Formula, Indexed, Literal, Solved};
use crate::memo::Memo;

/// How far back prerequisites are followed. Stopping early only leaves more states possible.
const MAX_ANCESTORS: usize = 256;

/// The quests of one realm. Each part is worked out when it is first asked for.
pub struct QuestGraph {
    realm: Arc<Realm>,
    acceptance: Memo<QuestId, Formula>,
    required: Memo<QuestId, Vec<QuestId>>,

    links: OnceLock<Links>,
}

/// The order of the story, which has links that no server enforces, such as a breadcrumb's.
#[derive(Default)]
struct Links {
    earlier: BTreeMap<QuestId, Vec<QuestId>>,
    later: BTreeMap<QuestId, Vec<QuestId>>,
}

impl QuestGraph {
    pub fn new(realm: &Arc<Realm>) -> Self {
        Self {
            realm: realm.clone(),
            acceptance: Memo::default(),
            required: Memo::default(),

            links: OnceLock::new(),
        }
    }

    /// When a player who has not taken a quest can take it.
    pub fn acceptance(&self, quest: QuestId) -> Arc<Formula> {
        self.acceptance
            .get(quest, || acceptance::formula(&self.realm, quest))
    }

    /// When a quest is on offer: not taken, and acceptable.
    pub fn on_offer(&self, quest: QuestId) -> Formula {
        let untaken = Literal::quest(quest, [QuestState::None]).into();
        Formula::All(vec![untaken, Formula::clone(&self.acceptance(quest))])
    }

    /// Whether nothing in the player's history and traits rules a quest out.
    pub fn may_accept(&self, quest: QuestId, player: &Player) -> bool {
        let holds = |literal: Literal| literal.holds(player);
        !self.acceptance(quest).truth(&holds).is_no()
    }

    pub fn is_repeatable(&self, quest: QuestId) -> bool {
        self.realm.is_repeatable(quest)
    }

    /// The quests that come directly before this one in its story.
    pub fn earlier(&self, quest: QuestId) -> &[QuestId] {
        self.links().earlier.get(&quest).map_or(&[], Vec::as_slice)
    }

    /// The quests that come directly after this one in its story.
    pub fn later(&self, quest: QuestId) -> &[QuestId] {
        self.links().later.get(&quest).map_or(&[], Vec::as_slice)
    }

    /// The quest, all that leads to it and all that follows from it, each way nearest first. Each
    /// way stops once it has more than `limit`.
    pub fn chain(&self, quest: QuestId, limit: usize) -> Vec<QuestId> {
        let back = |from| [self.earlier(from), &self.prerequisites(from)].concat();
        let onward = |from| self.later(from).to_vec();
        [
            vec![quest],
            walk(quest, limit, back),
            walk(quest, limit, onward),
        ]
        .concat()
    }

    /// A sort key that puts a quest after its prerequisites: how many it has, direct or not.
    pub fn depth(&self, quest: QuestId) -> usize {
        walk(quest, MAX_ANCESTORS, |from| self.prerequisites(from)).len()
    }

    /// The direct prerequisites that are turned in whichever way the quest is opened.
    pub fn required(&self, quest: QuestId) -> Arc<Vec<QuestId>> {
        self.required.get(quest, || {
            let histories = self.realm.prerequisites(quest);
            let is_in_all = |need: &&(QuestId, QuestState)| {
                need.1 == QuestState::Rewarded
                    && histories.iter().all(|history| history.contains(need))
            };
            let first = histories.first().into_iter().flatten();
            first.filter(is_in_all).map(|need| need.0).collect()
        })
    }

    /// The quests that must be turned in before this one can be taken, nearest first.
    pub fn ancestors(&self, quest: QuestId) -> Vec<QuestId> {
        self.nearest_ancestors(quest, MAX_ANCESTORS)
    }

    /// It stops once it has `limit` or more.
    pub fn nearest_ancestors(&self, quest: QuestId, limit: usize) -> Vec<QuestId> {
        walk(quest, limit, |from| self.required(from).to_vec())
    }

    /// Turns in the ancestors of the login's quests.
    pub fn fill_in(&self, login: &mut Login) {
        let quests: Vec<QuestId> = login.quests.keys().copied().collect();
        for earlier in quests.into_iter().flat_map(|quest| self.ancestors(quest)) {
            login.quests.entry(earlier).or_insert(QuestState::Rewarded);
        }
    }

    /// Solves `formula` over the states in which no quest is ahead of its prerequisites, and no two
    /// of an exclusive group are taken.
    pub fn solve(&self, formula: Formula) -> Solved {
        self.solve_with(&formula, &Indexed::new(Formula::TRUE))
    }

    /// The same for `formula` and `shared` together.
    pub fn solve_with(&self, formula: &Formula, shared: &Indexed) -> Solved {
        let quests = formula.quests();
        let is_lasting = |&other: &QuestId| {
            (quests.contains(&other) || shared.reads(other)) && !self.is_repeatable(other)
        };
        let untaken = |quest| Formula::from(Literal::quest(quest, [QuestState::None]));
        formula.solve_with(shared, |quest| {
            // What lies behind another quest of the formula follows from that one's own clauses.
            let back = |from| match from != quest && is_lasting(&from) {
                true => Vec::new(),
                false => self.required(from).to_vec(),
            };
            let follows =
                |&other: &QuestId| other == quest || self.required(other).contains(&quest);
            let is_first = shared.breadth() == 0 && quests.iter().all(follows);
            let earlier = walk(quest, if is_first { 0 } else { MAX_ANCESTORS }, back)
                .into_iter()
                .filter(is_lasting);
            let earlier = earlier.map(|other| Literal::quest(other, [QuestState::Rewarded]).into());
            let row = self.realm.world().quests.get(&quest);
            let group = row.map_or(0, |row| row.exclusive_group.max(0));
            let rivals = self.realm.exclusive_group(group).iter().copied();
            let rivals =
                rivals.filter(|other| *other > quest && is_lasting(other) && is_lasting(&quest));
            let demands = earlier.chain(rivals.map(untaken));
            demands
                .map(|demand| Formula::Any(vec![untaken(quest), demand]))
                .collect()
        })
    }

    /// The quests of every history that opens this one.
    fn prerequisites(&self, quest: QuestId) -> Vec<QuestId> {
        let needs = self.realm.prerequisites(quest).into_iter().flatten();
        needs.map(|(quest, _)| quest).collect()
    }

    fn links(&self) -> &Links {
        self.links.get_or_init(|| {
            let mut links = Links::default();
            for (&id, quest) in &self.realm.world().quests {
                let [previous, next] =
                    [quest.previous, quest.next].map(|other| QuestId(other.unsigned_abs()));
                let onward =
                    [next, quest.next_in_chain, quest.breadcrumb_for].map(|then| (id, then));
                for (first, then) in [(previous, id)].into_iter().chain(onward) {
                    if first.0 != 0 && then.0 != 0 && first != then {
                        links.later.entry(first).or_default().push(then);
                        links.earlier.entry(then).or_default().push(first);
                    }
                }
            }
            links
        })
    }
}

/// A breadth-first search from `start`, which is left out. It stops once it has `limit` quests.
fn walk(start: QuestId, limit: usize, edges: impl Fn(QuestId) -> Vec<QuestId>) -> Vec<QuestId> {
    let (mut visited, mut found) = (HashSet::from([start]), vec![start]);
    let mut next = 0;
    while next < found.len() && found.len() <= limit {
        found.extend(
            edges(found[next])
                .into_iter()
                .filter(|&quest| visited.insert(quest)),
        );
        next += 1;
    }
    found.split_off(1)
}
