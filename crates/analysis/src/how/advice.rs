//! What the answers to "Make visible" and "Put me just before this quest" have in common.

use phasescope_core::{Command, Obstacle, QuestState, Realm, Session, Test, Truth};
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::{Block, Character, MAX_EFFORT, Solver, Way};
use crate::logic::Formula;
use crate::{Node, Resumable, Subject, Text, grouped, text, words};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// Whether the play of the player who asked gets there.
    pub reachable: Truth,
    pub summary: Text,
    /// The way, if there is one, and otherwise the next best things.
    pub plans: Vec<Plan>,
    /// What stands in the way.
    pub tree: Vec<Node>,
    pub notes: Vec<Text>,
}

/// Who asks.
pub struct Asker<'a> {
    pub session: &'a Session,
    /// The same person starting again. `None` when `session` is a new character already.
    pub newcomer: Option<&'a Session>,
}

/// How to make a spawn, or any spawn of an entry, visible, or to get to just before a quest.
/// `None` for any other subject, and where no such spawn is loaded.
pub fn advise(asker: &Asker, subject: Subject) -> Option<Advice> {
    start_advice(asker, subject).finish()
}

/// The same as [`advise`], in steps.
pub fn start_advice(asker: &Asker, subject: Subject) -> Resumable<Option<Advice>> {
    let (session, newcomer) = (asker.session.fork(), asker.newcomer.map(Session::fork));
    Resumable::new(async move {
        let realm = session.realm();
        let adviser = Adviser {
            solver: &Solver::new(realm),
            realm,
            asker: &Asker {
                session: &session,
                newcomer: newcomer.as_ref(),
            },
        };
        match subject {
            Subject::Quest(quest) => Some(adviser.before(quest).await),
            Subject::CreatureEntry(_) | Subject::GameobjectEntry(_) => {
                adviser.any_visible(subject.template()?).await
            }
            _ => Some(adviser.visible(session.spawn(subject.spawn()?)?).await),
        }
    })
}

impl Block {
    /// As a sentence without its full stop.
    pub fn words(&self, realm: &Realm) -> Text {
        let wants = Text::list(
            realm,
            self.wants.iter().map(|literal| literal.words(realm)),
            "or",
        );
        let words = match self.quest {
            Some(quest) if realm.lacks_quest(quest) => {
                text!(realm; quest, " is not in quest_template, so nobody can take it")
            }
            Some(quest)
                if realm
                    .demands(quest)
                    .obstacles
                    .iter()
                    .any(|obstacle| matches!(obstacle, Obstacle::Disabled(_))) =>
            {
                text!(realm; quest, " is in disables, so nobody can take it")
            }
            Some(quest) if wants.is_empty() => {
                text!(realm; "the conditions of ", quest, " let nobody take it")
            }
            Some(quest) => {
                text!(realm; quest, " can be taken only when ", wants, ", which this play cannot bring about")
            }
            None => {
                text!(realm; "it would help if ", wants, ", which this player cannot bring about")
            }
        };
        words.capitalised()
    }
}

pub(super) struct Adviser<'a> {
    pub solver: &'a Solver,
    pub realm: &'a Realm,
    pub asker: &'a Asker<'a>,
}

impl Adviser<'_> {
    pub(super) fn character(&self) -> Character {
        if self.asker.newcomer.is_some() {
            Character::Present
        } else {
            Character::New
        }
    }

    pub(super) fn impossible(&self, blocks: &[Block]) -> Advice {
        let node = |block: &Block| {
            let quest = block
                .quest
                .and_then(|quest| self.realm.world().quests.get(&quest));
            let origins = quest
                .into_iter()
                .flat_map(|quest| [quest.addon_origin, quest.origin])
                .flatten();
            Node::test(false, block.words(self.realm)).citing(self.realm, origins)
        };
        Advice {
            reachable: Truth::No,
            summary: Text::default(),
            plans: Vec::new(),
            tree: blocks.iter().map(node).collect(),
            notes: Vec::new(),
        }
    }

    pub(super) fn caveats(&self, way: &Way) -> Vec<Text> {
        let (realm, mut notes) = (self.realm, Vec::new());
        if !way.shortest {
            let needs_relog =
                realm.behaviour().skips_quest_changes() && way.commands.contains(&Command::Relog);
            notes.push(if needs_relog { "This server does not look at everything after each change of a quest, so there may be a way with no relog." } else { "The search reached its limit, so there may be a shorter way." }.into());
        }
        let mut unsimulated = Vec::new();
        for &quest in &way.assumed {
            let asks = self.solver.quests.acceptance(quest);
            let tests = asks.leaves().into_iter().filter_map(|leaf| match *leaf {
                Formula::Open(
                    test @ (Test::Fact(..) | Test::Rank(..) | Test::Aura(..)),
                    negative,
                ) => Some(words::test(realm, test, negative)),
                _ => None,
            });
            match Text::list(realm, tests, "and") {
                tests if tests.is_empty() => unsimulated.push(quest),
                tests => notes.push(
                    text!(realm; quest, " also asks whether ", tests, ", which is taken to pass.")
                        .capitalised(),
                ),
            }
        }
        if !unsimulated.is_empty() {
            let quests = Text::list(realm, unsimulated, "and");
            notes.push(text!(realm; "The conditions of ", quests, " read something that is not simulated, and are taken to pass."));
        }
        if !way.refused.is_empty() {
            let quests = Text::list(realm, &way.refused, "and");
            notes.push(text!(realm; "The server asks more for ", quests, " than this search can plan for."));
        }
        for command in &way.commands {
            if let Command::Quest(quest, _) = command
                && realm.world().quest_pools.contains_key(quest)
            {
                notes.push(
                    text!(realm; quest, " is in a pool, and is offered only on some days.")
                        .capitalised(),
                );
            }
            if let Command::Quest(quest, QuestState::Failed) = command {
                notes.push(text!(realm; "This takes it that ", quest, " can be failed, as timed and escort quests can."));
            }
        }
        notes
    }
}

impl Advice {
    pub(super) fn found(summary: Text, plan: Plan) -> Self {
        Self {
            reachable: Truth::Yes,
            summary,
            plans: vec![plan],
            tree: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub(super) fn too_hard() -> Self {
        let limit = grouped(MAX_EFFORT);
        let summary = format!(
            "The search stopped at its limit of {limit} steps, with no way found and none ruled out. Set some of the quests yourself, and ask again."
        );
        Self {
            reachable: Truth::Unknown,
            summary: summary.into(),
            plans: Vec::new(),
            tree: Vec::new(),
            notes: Vec::new(),
        }
    }
}
