//! One playthrough of a story, in the order that a careful player would choose.
//!
//! That player does what can be seen first, and leaves the quests that change the world for last.
//! So a giver or ender that is hidden here is hidden although nothing else is left to do.

mod character;
mod detours;
mod scripts;

use std::collections::BTreeSet;

use phasescope_core::{Command, QuestId, QuestState, Realm, Session, Verdict};

use super::meeting::VisitCache;
use super::scope::read_by_rows;
use super::{Role, Scope};
use crate::how::{Character, Search, Solver};
use crate::logic::{Fact, Literal};
use crate::quest_graph::has_unmodelled_obstacle;
use crate::resumable::pause;
use crate::{Text, text};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Itinerary {
    pub moves: Vec<Move>,
    /// The quests that this character cannot do as well, each with why.
    pub skipped: Vec<(QuestId, Text)>,
    /// The quests that are played although the server may refuse them, for a reason not modelled here.
    pub refused: Vec<QuestId>,
    /// Whether the story has more than [`MAX_QUESTS`](super::MAX_QUESTS).
    pub is_cut: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Move {
    /// What has to happen outside the story first: a race, a level, quests from elsewhere.
    pub setup: Vec<Command>,
    pub quest: QuestId,
    /// Taken, complete or rewarded.
    pub state: QuestState,
}

impl Move {
    pub fn command(&self) -> Command {
        Command::Quest(self.quest, self.state)
    }

    /// Whom the player has to talk to for it.
    pub fn role(&self) -> Option<Role> {
        match self.state {
            QuestState::Taken => Some(Role::Giver),
            QuestState::Rewarded => Some(Role::Ender),
            _ => None,
        }
    }
}

/// Plays a story with the new character of `session`, whose race and class change if they must.
pub(super) async fn order(session: &Session, scope: Scope) -> Itinerary {
    let realm = session.realm();
    let (quests, is_cut) = scope.quests(realm);

    let mut player = Playthrough {
        realm,
        solver: Solver::new(realm),
        session: session.fork(),
        visit_cache: VisitCache::new(realm),

        changing: read_by_rows(realm, |_| true),
        wanted: BTreeSet::new(),
        left: quests.iter().copied().collect(),
        setup: Vec::new(),
        itinerary: Itinerary {
            is_cut,
            ..Itinerary::default()
        },
    };
    player.choose_character(scope).await;
    while !player.left.is_empty() {
        player.wait_for(&givers(&player.available()));
        match player.choose(player.available()).await {
            Some(quest) => {
                let detour = player.detour(quest).await.unwrap_or_default();
                player.follow(detour, quest).await;
            }
            None => player.open_another().await,
        }
    }
    player.itinerary
}

fn givers(quests: &[QuestId]) -> Vec<(Role, QuestId)> {
    quests.iter().map(|&quest| (Role::Giver, quest)).collect()
}

struct Playthrough<'a> {
    realm: &'a Realm,
    solver: Solver,
    session: Session,
    visit_cache: VisitCache,

    /// The quests that rows read.
    changing: BTreeSet<QuestId>,
    /// The quest that was asked about, and its history. These win over their rivals.
    wanted: BTreeSet<QuestId>,
    left: BTreeSet<QuestId>,
    /// For the next move.
    setup: Vec<Command>,
    itinerary: Itinerary,
}

impl Playthrough<'_> {
    /// Whether a quest that comes before this one is still to be played.
    fn waits(&self, quest: QuestId) -> bool {
        let mut earlier = self.solver.quests.earlier(quest).iter();
        earlier.any(|earlier| self.left.contains(earlier))
    }

    fn available(&self) -> Vec<QuestId> {
        let left = self.left.iter().copied();
        left.filter(|&quest| self.solver.quests.may_accept(quest, self.session.player()))
            .collect()
    }

    async fn choose(&mut self, mut quests: Vec<QuestId>) -> Option<QuestId> {
        let realm = self.realm;
        let excludes_wanted = |quest: QuestId| {
            let rules_out = |&wanted: &QuestId| {
                realm
                    .exclusions(wanted)
                    .any(|(other, for_good)| other == quest && for_good)
            };
            !self.wanted.contains(&quest) && self.wanted.intersection(&self.left).any(rules_out)
        };
        quests.retain(|&quest| !excludes_wanted(quest));
        let last = self.itinerary.moves.last().map(|last| last.quest);
        quests.sort_by_cached_key(|&quest| {
            let continues =
                last.is_some_and(|last| self.solver.quests.earlier(quest).contains(&last));
            (
                self.waits(quest),
                self.changing.contains(&quest),
                !continues,
            )
        });

        let mut visits = self.visit_cache.from(&self.session);
        let mut givers = Vec::new();
        for &quest in &quests {
            givers.push(visits.meet(Role::Giver, quest));
            pause().await;
        }
        givers.retain(|giver| giver.verdict != Verdict::Hidden);
        // Among undetermined givers, a quest that rows read goes first, as it may decide the rest.
        givers.sort_by_key(|giver| {
            let is_undetermined = giver.verdict == Verdict::Undetermined && giver.spawn.is_some();
            is_undetermined.then(|| !self.changing.contains(&giver.quest))
        });
        let offered: Vec<QuestId> = givers.iter().map(|giver| giver.quest).collect();
        for &quest in &offered {
            if self.can_finish(quest) {
                return Some(quest);
            }
            pause().await;
        }
        offered.first().or(quests.first()).copied()
    }

    /// Plays a quest, and inside it those that are given only while it is in the log.
    async fn play(&mut self, first: QuestId) {
        let (mut in_log, mut next) = (Vec::new(), Some(first));
        loop {
            if let Some(quest) = next {
                self.left.remove(&quest);
                self.refresh(Role::Giver, quest);
                self.reveal(Role::Giver, quest).await;
                self.make(quest, QuestState::Taken);
                in_log.push(quest);
            } else if let Some(quest) = in_log.pop() {
                self.make(quest, QuestState::Complete);
                self.wait_for(&[(Role::Ender, quest)]);
                self.refresh(Role::Ender, quest);
                self.reveal(Role::Ender, quest).await;
                self.make(quest, QuestState::Rewarded);
            }
            pause().await;
            let Some(&outer) = in_log.last() else {
                return;
            };
            next = match self.choose(self.available_during(outer)).await {
                None => self.before_turning_in(outer).await,
                nested => nested,
            };
        }
    }

    /// Where a step can leave phases as they were, a player who is stuck logs in again, and the story says so.
    fn refresh(&mut self, role: Role, quest: QuestId) {
        if !self.realm.behaviour().skips_quest_changes() {
            return;
        }
        let now = self
            .visit_cache
            .from(&self.session)
            .meet(role, quest)
            .verdict;
        if now != Verdict::Visible
            && self
                .visit_cache
                .from(&self.session.relogged())
                .meet(role, quest)
                .verdict
                > now
        {
            self.prepare(Command::Relog);
        }
    }

    /// The available quests that ask for `outer` to be in the log.
    fn available_during(&self, outer: QuestId) -> Vec<QuestId> {
        let needs_it_in_log = |literal: Literal| {
            literal.fact == Fact::Quest(outer)
                && !literal.allows(QuestState::None as u32)
                && !literal.allows(QuestState::Rewarded as u32)
        };
        let mut quests = self.available();
        quests.retain(|&quest| {
            self.solver
                .quests
                .acceptance(quest)
                .literals()
                .any(needs_it_in_log)
        });
        quests
    }

    fn make(&mut self, quest: QuestId, state: QuestState) {
        let next = Move {
            setup: std::mem::take(&mut self.setup),
            quest,
            state,
        };
        // Where the player stands decides which of a quest's spells take hold.
        let spawn = next
            .role()
            .and_then(|role| self.visit_cache.from(&self.session).meet(role, quest).spawn);
        if let Some(spawn) = spawn.and_then(|id| self.session.spawn(id)).copied() {
            self.session = self.session.visiting(spawn.location);
        }
        if state == QuestState::Taken && has_unmodelled_obstacle(&self.session, quest) {
            self.itinerary.refused.push(quest);
        }
        _ = self.session.run(&next.command());
        self.itinerary.moves.push(next);
    }

    /// Nothing is on offer: fills in what the earliest quest left needs from elsewhere, or skips it.
    async fn open_another(&mut self) {
        let earliest = self
            .left
            .iter()
            .copied()
            .min_by_key(|&quest| (!self.wanted.contains(&quest), self.waits(quest)));
        let Some(quest) = earliest else {
            return;
        };
        let realm = self.realm;
        let why = match self
            .solver
            .before(&self.session, quest, Character::Present)
            .await
        {
            Search::Found(way) | Search::Undetermined(way) => {
                return self.follow(way.commands, quest).await;
            }
            Search::Impossible(_) if realm.lacks_quest(quest) => {
                "It is not in quest_template".into()
            }
            Search::Impossible(_) => {
                let wants = self
                    .solver
                    .quests
                    .acceptance(quest)
                    .wants(&|literal: Literal| literal.holds(self.session.player()));
                match Text::list(
                    realm,
                    wants.into_iter().map(|literal| literal.words(realm)),
                    "or",
                ) {
                    _ if realm
                        .demands(quest)
                        .obstacles
                        .iter()
                        .any(|obstacle| obstacle.truth().is_no()) =>
                    {
                        "It is in disables".into()
                    }
                    wants if wants.is_empty() => "Its conditions let nobody take it".into(),
                    wants => text!(realm; "It can be taken only when ", wants),
                }
            }
            Search::TooHard => "The search for its history reached its limit".into(),
        };
        self.left.remove(&quest);
        self.itinerary.skipped.push((quest, why));
    }

    /// Runs a history up to its first quest of the story, and plays that one.
    async fn follow(&mut self, history: Vec<Command>, quest: QuestId) {
        for command in history {
            match command {
                Command::Quest(member, _) if self.left.contains(&member) => {
                    return self.play(member).await;
                }
                _ => self.prepare(command),
            }
        }
        self.play(quest).await;
    }

    fn prepare(&mut self, command: Command) {
        _ = self.session.run(&command);
        self.setup.push(command);
    }
}
