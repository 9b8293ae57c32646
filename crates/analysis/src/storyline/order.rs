//! One playthrough of a story, in the order that a careful player would choose.
//!
//! That player does what can be seen first, and leaves the quests that change the world for last.
//! So a giver or ender that is hidden here is hidden although nothing else is left to do.

use std::collections::BTreeSet;

use phasescope_core::{Command, QuestId, QuestState, Realm, Session, Verdict, mask_allows};

use super::meeting::VisitCache;
use super::scope::read_by_rows;
use super::{Role, Scope};
use crate::how::{Character, Search, Solver, Way};
use crate::logic::{Fact, Literal};
use crate::quest_graph::has_unmodelled_obstacle;
use crate::resumable::pause;
use crate::sources::Outcome;
use crate::timeline::{Moment, moments};
use crate::{Text, text, words};
use phasescope_core::unstable::Demands;

/// How many ways of summoning a giver or ender are tried.
const TRIED_SUMMONS: usize = 4;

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
    async fn choose_character(&mut self, scope: Scope) {
        let Scope::Chain(quest) = scope else {
            self.choose_trait(
                words::RACES,
                self.session.player().race,
                |quest| quest.races,
                Command::Race,
            );
            return self.choose_trait(
                words::CLASSES,
                self.session.player().class,
                |quest| quest.classes,
                Command::Class,
            );
        };
        self.wanted.insert(quest);
        let way = self
            .solver
            .before(&self.session, quest, Character::New)
            .await
            .found();
        for command in way.into_iter().flat_map(|way| way.commands) {
            match command {
                Command::Quest(earlier, _) => _ = self.wanted.insert(earlier),
                Command::Race(_) | Command::Class(_) | Command::Gender(_) | Command::Level(_) => {
                    self.prepare(command)
                }
                _ => {}
            }
        }
    }

    /// Keeps the player's own race or class, unless the zone is plainly meant for another.
    fn choose_trait(
        &mut self,
        table: &[(u32, &str)],
        own: u32,
        mask: fn(&Demands) -> u32,
        choose: fn(u32) -> Command,
    ) {
        let masks_of = |quest: QuestId| {
            let history = self
                .solver
                .quests
                .ancestors(quest)
                .into_iter()
                .chain([quest]);
            history
                .map(|quest| mask(&self.realm.demands(quest)))
                .filter(|&mask| mask != 0)
                .collect::<Vec<u32>>()
        };
        let quests: Vec<Vec<u32>> = self.left.iter().copied().map(masks_of).collect();
        let open_to = |id| {
            quests
                .iter()
                .filter(|masks| masks.iter().all(|&mask| mask_allows(mask, id)))
                .count()
        };
        let best = table
            .iter()
            .rev()
            .map(|&(id, _)| id)
            .max_by_key(|&id| open_to(id));
        if let Some(id) = best.filter(|&id| open_to(id) > 2 * open_to(own)) {
            self.prepare(choose(id));
        }
    }

    /// Lets auras and scripts run their course, but stops where that shows more of those who are needed.
    fn wait_for(&mut self, needed: &[(Role, QuestId)]) {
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
    async fn reveal(&mut self, role: Role, quest: QuestId) {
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

    /// The other quests that bring a hidden giver or ender of `quest` into sight. Chains often
    /// leave those out, since no player could get that far without them.
    async fn detour(&mut self, quest: QuestId) -> Option<Vec<Command>> {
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

    fn can_finish(&mut self, quest: QuestId) -> bool {
        let mut done = self.session.fork();
        _ = done.run(&Command::Quest(quest, QuestState::Complete));
        self.visit_cache
            .from(&done)
            .meet(Role::Ender, quest)
            .verdict
            != Verdict::Hidden
    }

    /// Plays a quest, and inside it those that are given only while it is in the log.
    async fn play(&mut self, first: QuestId) {
        let (mut in_log, mut next) = (Vec::new(), Some(first));
        loop {
            if let Some(quest) = next {
                self.left.remove(&quest);
                self.reveal(Role::Giver, quest).await;
                self.make(quest, QuestState::Taken);
                in_log.push(quest);
            } else if let Some(quest) = in_log.pop() {
                self.make(quest, QuestState::Complete);
                self.wait_for(&[(Role::Ender, quest)]);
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

    /// A quest of the story that has to be played before `outer`, which is in the log, is turned in.
    async fn before_turning_in(&mut self, outer: QuestId) -> Option<QuestId> {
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
