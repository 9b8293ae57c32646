//! The answers to "Make visible" and "Put me just before this quest".

use phasescope_core::world::Spawn;
use phasescope_core::{
    Command, Gate, PhaseId, QuestId, QuestState, Realm, Rules, Session, SpellId, Truth, Verdict,
};
use serde::{Deserialize, Serialize};

use super::blame::sight;
use super::plan::{Plan, PlanKind, in_words};
use super::{Block, Character, MAX_EFFORT, Search, Solver, Way};
use crate::storyline::{Role, meet};
use crate::travel::approach;
use crate::{Node, Subject, Text, counted, grouped, text, why};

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

/// How to make a spawn visible, or to get to just before a quest. `None` for any other subject,
/// and for a spawn that is not loaded.
pub fn advise(asker: &Asker, subject: Subject) -> Option<Advice> {
    let solver = Solver::new(asker.session.realm());
    let adviser = Adviser {
        solver: &solver,
        realm: asker.session.realm(),
        asker,
    };
    match subject {
        Subject::Quest(quest) => Some(adviser.before(quest)),
        _ => Some(adviser.visible(adviser.realm.spawn(subject.spawn()?)?)),
    }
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

struct Adviser<'a> {
    solver: &'a Solver,
    realm: &'a Realm,
    asker: &'a Asker<'a>,
}

impl Adviser<'_> {
    fn character(&self) -> Character {
        if self.asker.newcomer.is_some() {
            Character::Present
        } else {
            Character::New
        }
    }

    fn visible(&self, spawn: &Spawn) -> Advice {
        let (realm, session) = (self.realm, self.asker.session);
        let (travel, there) = travel_to(session, spawn, self.character());
        let plan =
            |kind, way: &Way| Plan::new(kind, session, [&travel[..], &way.commands].concat());
        let blocks = match self.solver.visible(&there, &[spawn.id], self.character()) {
            Search::Found(way) => {
                let plan = plan(PlanKind::Play, &way);
                let mut advice = match way
                    .session
                    .judge(spawn.id)
                    .map(|judgement| judgement.verdict)
                {
                    Some(Verdict::Visible) => {
                        Advice::found(visible_after(realm, spawn, &plan), plan)
                    }
                    _ => self.doubtful(
                        spawn,
                        &way,
                        Plan {
                            kind: PlanKind::Doubtful,
                            ..plan
                        },
                    ),
                };
                advice.notes.extend(self.caveats(&way));
                if sight(&way.session.relogged(), &realm.profile(spawn)).is_no() {
                    advice.notes.push(
                        "It rests on a phase or aura that lingers, and a relog hides it again."
                            .into(),
                    );
                }
                return advice;
            }
            Search::Undetermined(way) => {
                return self.doubtful(spawn, &way, plan(PlanKind::Doubtful, &way));
            }
            Search::TooHard => return Advice::too_hard(),
            Search::Impossible(blocks) => blocks,
        };

        let anew = self.asker.newcomer.and_then(|newcomer| {
            let (travel, there) = travel_to(newcomer, spawn, Character::New);
            let way = self
                .solver
                .visible(&there, &[spawn.id], Character::New)
                .found()?;
            Some(Plan::new(
                PlanKind::NewCharacter,
                newcomer,
                [travel, way.commands].concat(),
            ))
        });
        let explanation = why::why(&there, spawn.id.into(), &[]);
        let mut advice = self.impossible(&blocks);
        advice
            .tree
            .extend(explanation.iter().flat_map(|why| why.tree.iter().cloned()));
        if let Some(plan) = anew {
            advice.summary = text!(realm; "This player can no longer make ", spawn.id, " visible, but a new character can.");
            advice.plans.push(plan);
            return advice;
        }
        let scripted = self
            .solver
            .visible_by_script(&there, &[spawn.id], self.character())
            .found();
        let scripted = scripted
            .map(|way| way.commands)
            .or_else(|| forced_phases(&there, spawn));
        let unread = self.unread_spells(&there, spawn);
        advice.summary = match (&scripted, unread.is_empty()) {
            (Some(_), false) => {
                advice.reachable = Truth::Unknown;
                text!(realm; "Whether play can make ", spawn.id, " visible is undetermined: no loaded row does it, but the effects of ", Text::list(realm, unread, "and"), " are not loaded. Add ", why::effect_files(realm), ".")
            }
            (Some(commands), true) => {
                text!(realm; "No play that the loaded rows allow makes ", spawn.id, " visible. A script would have to ", script_deeds(realm, commands), ".")
            }
            (None, _) => {
                text!(realm; "No play makes it visible. ", explanation.map(|why| why.summary))
            }
        };
        advice.plans.extend(
            scripted
                .map(|commands| Plan::new(PlanKind::Script, session, [travel, commands].concat())),
        );
        advice
    }

    fn doubtful(&self, spawn: &Spawn, way: &Way, plan: Plan) -> Advice {
        let explanation = why::why(&way.session, spawn.id.into(), &[]);
        let (tree, notes) = explanation
            .map(|why| (why.tree, why.notes))
            .unwrap_or_default();
        let reason = tree
            .first()
            .map(|node| text!(self.realm; " ", node.text, "."));
        Advice {
            reachable: Truth::Unknown,
            summary: text!(self.realm; "No play is sure to make ", spawn.id, " visible.", reason),
            plans: vec![plan],
            tree,
            notes,
        }
    }

    /// The spells with unknown effects that a player can come by, if a spell could help.
    fn unread_spells(&self, there: &Session, spawn: &Spawn) -> Vec<SpellId> {
        let (realm, world, player) = (self.realm, self.realm.world(), there.player());
        let gates = there
            .judge(spawn.id)
            .into_iter()
            .flat_map(|judgement| judgement.gates);
        let could_help = |(gate, truth): (Gate, Truth)| {
            !truth.is_yes() && matches!(gate, Gate::Phases(_) | Gate::Invisible(..))
        };
        if realm.rules() == Rules::Firelands || !gates.into_iter().any(could_help) {
            return Vec::new();
        }
        let rows = player
            .area
            .into_iter()
            .chain(player.zone)
            .flat_map(|area| realm.spell_rows_in(area));
        let by_area = rows.map(|&row| world.spell_areas[row].spell);
        let by_quest = world
            .quests
            .values()
            .flat_map(|quest| [quest.accept_spell, quest.reward_spell]);
        let mut met = std::collections::HashSet::new();
        let is_unread =
            |&spell: &SpellId| spell.0 != 0 && realm.effects(spell).is_none() && met.insert(spell);
        by_area.chain(by_quest).filter(is_unread).collect()
    }

    fn before(&self, quest: QuestId) -> Advice {
        let (realm, session) = (self.realm, self.asker.session);
        let blocks = match self.way_before(session, quest, self.character()) {
            Search::Found(way) | Search::Undetermined(way) => {
                let (plan, notes) = self.plan_before(PlanKind::Play, session, quest, &way);
                let summary = match plan.steps.len() {
                    0 => text!(realm; "The player can take ", quest, " now."),
                    steps => {
                        text!(realm; "The player can take ", quest, " after ", counted(steps, "step"), ".")
                    }
                };
                return Advice {
                    notes,
                    ..Advice::found(summary, plan)
                };
            }
            Search::TooHard => return Advice::too_hard(),
            Search::Impossible(blocks) => blocks,
        };
        let anew = self.asker.newcomer.and_then(|newcomer| {
            let way = self.way_before(newcomer, quest, Character::New).found()?;
            Some(self.plan_before(PlanKind::NewCharacter, newcomer, quest, &way))
        });
        let mut advice = self.impossible(&blocks);
        advice.summary = match anew {
            Some((plan, notes)) => {
                (advice.plans, advice.notes) = (vec![plan], notes);
                text!(realm; "This player can no longer take ", quest, ", but a new character can.")
            }
            None if realm.lacks_quest(quest) => {
                text!(realm; "No player can take ", quest, ": it is not in quest_template.")
            }
            None => text!(realm; "No play that the loaded rows allow opens ", quest, "."),
        };
        advice
    }

    /// With a giver in sight, if that can be had.
    fn way_before(&self, session: &Session, quest: QuestId, character: Character) -> Search {
        match self.solver.offered(session, quest, character) {
            found @ Search::Found(_) => found,
            _ => self.solver.before(session, quest, character),
        }
    }

    fn plan_before(
        &self,
        kind: PlanKind,
        from: &Session,
        quest: QuestId,
        way: &Way,
    ) -> (Plan, Vec<Text>) {
        let (realm, mut notes) = (self.realm, self.caveats(way));
        let meeting = meet(&way.session, Role::Giver, quest);
        let giver = meeting.spawn.and_then(|id| realm.spawn(id));
        let travel = giver.filter(|giver| giver.location.point != way.session.location().point);
        let travel = travel.map(|giver| approach(&way.session, giver.location, false).0);
        notes.extend(
            (meeting.verdict != Verdict::Visible).then(|| text!(realm; meeting.words(realm), ".")),
        );
        let holds = |literal: crate::logic::Literal| literal.holds(way.session.player());
        if self.solver.acceptance(quest).truth(&holds) == Truth::Unknown {
            notes.push(
                "Its own conditions also read something that is not part of a player's history."
                    .into(),
            );
        }
        (
            Plan::new(
                kind,
                from,
                [way.commands.clone(), travel.unwrap_or_default()].concat(),
            ),
            notes,
        )
    }

    fn impossible(&self, blocks: &[Block]) -> Advice {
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

    fn caveats(&self, way: &Way) -> Vec<Text> {
        let (realm, mut notes) = (self.realm, Vec::new());
        if !way.shortest {
            notes.push("The search reached its limit, so there may be a shorter way.".into());
        }
        if !way.assumed.is_empty() {
            let quests = Text::list(realm, &way.assumed, "and");
            notes.push(text!(realm; "The conditions of ", quests, " read something that is not simulated, and are taken to pass."));
        }
        for command in &way.commands {
            if let Command::Quest(quest, QuestState::Failed) = command {
                notes.push(text!(realm; "This takes it that ", quest, " can be failed, as timed and escort quests can."));
            }
        }
        notes
    }
}

impl Advice {
    fn found(summary: Text, plan: Plan) -> Self {
        Self {
            reachable: Truth::Yes,
            summary,
            plans: vec![plan],
            tree: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn too_hard() -> Self {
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

/// A player who is in the spawn's area already stays put.
fn travel_to(session: &Session, spawn: &Spawn, character: Character) -> (Vec<Command>, Session) {
    let (here, is_new) = (session.player(), character == Character::New);
    let (travel, there) = approach(session, spawn.location, is_new);
    if !is_new
        && here.area.is_some()
        && (here.map, here.area) == (there.player().map, there.player().area)
    {
        return (Vec::new(), session.fork());
    }
    (travel, there)
}

fn visible_after(realm: &Realm, spawn: &Spawn, plan: &Plan) -> Text {
    let is_travel =
        |command: &&Command| matches!(command, Command::Map(_) | Command::Go(_) | Command::GoTo(_));
    let mut changes = plan.commands().filter(|command| !is_travel(command));
    let when = match (changes.next(), plan.steps.len()) {
        (_, 0) => " already".into(),
        (None, _) => " where it stands".into(),
        (_, steps) => format!(" after {}", counted(steps, "step")),
    };
    text!(realm; spawn.id, " is visible", when, ".").capitalised()
}

/// The phases that a script would have to add or take away, where no spell would do.
fn forced_phases(there: &Session, spawn: &Spawn) -> Option<Vec<Command>> {
    let (realm, profile) = (there.realm(), there.realm().profile(spawn));
    let force = |on| move |phase: PhaseId| Command::Phase(phase, Some(on));
    let own: Vec<PhaseId> = profile.shift.as_ref()?.ids().collect();
    let held = || there.phasing().shift().ids();
    let add = own
        .iter()
        .copied()
        .chain([realm.default_phase()])
        .map(|phase| vec![force(true)(phase)]);
    let leave_its_own = held()
        .filter(|phase| own.contains(phase))
        .map(force(false))
        .collect();
    let leave_all = held()
        .filter(|&phase| phase != realm.default_phase())
        .map(force(false))
        .collect();
    add.chain([leave_its_own, leave_all])
        .find(|commands: &Vec<Command>| {
            let mut forced = there.fork();
            commands.iter().all(|command| forced.run(command).is_ok())
                && !sight(&forced, &profile).is_no()
        })
}

/// `give the aura of Stonesight (spell 9001)`.
fn script_deeds(realm: &Realm, commands: &[Command]) -> Text {
    let scripted = commands
        .iter()
        .filter(|command| matches!(command, Command::Aura(..) | Command::Phase(..)));
    let deed = |command| {
        let mut words = in_words(realm, command);
        words.text[..1].make_ascii_lowercase();
        words
    };
    Text::list(realm, scripted.map(deed), "and")
}
