//! "Make visible".

use std::collections::BTreeSet;

use phasescope_core::world::{Quest, Spawn};
use phasescope_core::{
    Command, Gate, PhaseId, QuestId, Realm, Session, SpellId, TemplateId, Truth, Verdict,
};

use super::advice::{Advice, Adviser};
use super::causes::sight;
use super::plan::{Plan, PlanKind, in_words};
use super::{Block, Character, Search, Way};
use crate::sight_rule::Requirement;
use crate::sources::scripts_doing;
use crate::storyline::Role;
use crate::travel::approach;
use crate::{Node, Text, counted, text, why};

/// How many spawns of one entry, each with other phases or in another area, are tried.
const MAX_COPIES: usize = 16;
/// How many scripts are cited.
const CITED: usize = 8;

impl Adviser<'_> {
    /// The advice on whichever spawn is surest, and then quickest, to reach.
    pub(super) async fn any_visible(&self, template: TemplateId) -> Option<Advice> {
        let (realm, mut visited) = (self.realm, BTreeSet::new());
        let is_unlike =
            |spawn: &&Spawn| visited.insert((realm.profile(spawn), spawn.location.map, spawn.area));
        let copies: Vec<&Spawn> = realm
            .spawns_of(template)
            .filter(is_unlike)
            .take(MAX_COPIES)
            .collect();
        let mut answers = Vec::new();
        for spawn in copies {
            answers.push(self.visible(spawn).await);
        }
        answers.into_iter().min_by_key(|advice| {
            let plan = advice
                .plans
                .first()
                .map(|plan| (plan.kind == PlanKind::Script, plan.steps.len()));
            (!advice.reachable, plan.is_none(), plan)
        })
    }

    pub(super) async fn visible(&self, spawn: &Spawn) -> Advice {
        let (realm, session) = (self.realm, self.asker.session);
        let Some((travel, there)) = travel_to(session, spawn, self.character()) else {
            let summary = text!(realm; "No player can stand near ", spawn.id, ": it is off the map, or deep inside a teleport.");
            return Advice {
                summary,
                ..self.impossible(&[])
            };
        };
        let (way, is_found) = match self
            .solver
            .visible(&there, &[spawn.id], self.character())
            .await
        {
            Search::Found(way) => (way, true),
            Search::Undetermined(way) => (way, false),
            Search::Impossible(blocks) => {
                return self.next_best(spawn, travel, &there, &blocks).await;
            }
            Search::TooHard => return Advice::too_hard(),
        };
        let plan = |kind| Plan::new(kind, session, [&travel[..], &way.commands].concat());
        let verdict = way
            .session
            .judge(spawn.id)
            .map(|judgement| judgement.verdict);
        let mut advice = if is_found && verdict == Some(Verdict::Visible) {
            let plan = plan(PlanKind::Play);
            Advice::found(visible_after(realm, spawn, &plan), plan)
        } else {
            self.doubtful(spawn, &way, plan(PlanKind::Doubtful))
        };
        advice.notes.extend(self.caveats(&way));
        if is_found && sight(&way.session.relogged(), &realm.profile(spawn)).is_no() {
            advice.notes.push(
                "It rests on a phase or aura that lingers, and a relog hides it again.".into(),
            );
        }
        advice
    }

    /// The player's own play cannot do it: a new character's may, or a script.
    async fn next_best(
        &self,
        spawn: &Spawn,
        travel: Vec<Command>,
        there: &Session,
        blocks: &[Block],
    ) -> Advice {
        let (realm, mut advice) = (self.realm, self.impossible(blocks));
        let (reason, tree) = why::why(there, spawn.id.into(), &[])
            .map(|why| (why.summary, why.tree))
            .unwrap_or_default();
        advice.tree.extend(tree);
        if let Some(plan) = self.with_new_character(spawn).await {
            advice.summary = text!(realm; "This player can no longer make ", spawn.id, " visible, but a new character can.");
            advice.plans.push(plan);
            return advice;
        }
        let by_aura = self
            .solver
            .visible_by_script(there, &[spawn.id], self.character())
            .await
            .found();
        let Some(commands) = by_aura
            .map(|way| way.commands)
            .or_else(|| forced_phases(there, spawn))
        else {
            advice.summary = text!(realm; "No play makes it visible. ", reason);
            return advice;
        };
        let actions = script_actions(realm, &commands);
        let scripts: Vec<_> = scripts_doing(realm, &commands)
            .map(|script| script.origin)
            .take(CITED)
            .collect();
        let unread = Text::list(realm, self.unread_spells(there, spawn), "and");
        advice.reachable = (scripts.is_empty() && unread.is_empty())
            .then_some(false)
            .into();
        advice.summary = if !scripts.is_empty() {
            advice.tree.insert(
                0,
                Node::test(Truth::Unknown, "These scripts do it").citing(realm, scripts),
            );
            text!(realm; "Only a script makes ", spawn.id, " visible: it has to ", actions, ". A loaded one does, and scripts are not run here.")
        } else if !unread.is_empty() {
            text!(realm; "Whether play can make ", spawn.id, " visible is undetermined: no loaded row does it, but the effects of ", unread, " are not loaded. Add ", why::effect_files(realm), ".")
        } else {
            text!(realm; "No play that the loaded rows allow makes ", spawn.id, " visible. A script would have to ", actions, ".")
        };
        advice.plans.push(Plan::new(
            PlanKind::Script,
            self.asker.session,
            [travel, commands].concat(),
        ));
        advice
    }

    async fn with_new_character(&self, spawn: &Spawn) -> Option<Plan> {
        let newcomer = self.asker.newcomer?;
        let (travel, there) = travel_to(newcomer, spawn, Character::New)?;
        let way = self
            .solver
            .visible(&there, &[spawn.id], Character::New)
            .await
            .found()?;
        Some(Plan::new(
            PlanKind::NewCharacter,
            newcomer,
            [travel, way.commands].concat(),
        ))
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

    /// The unread spells that the area or a quest of this map casts, if a spell could help.
    fn unread_spells(&self, there: &Session, spawn: &Spawn) -> Vec<SpellId> {
        let (realm, world, player) = (self.realm, self.realm.world(), there.player());
        let gates = there
            .judge(spawn.id)
            .into_iter()
            .flat_map(|judgement| judgement.gates);
        let profile = realm.profile(spawn);
        let could_help = |(gate, truth): (Gate, Truth)| {
            !truth.is_yes() && Requirement::of_gate(realm, &profile, gate).reads_grants()
        };
        if !realm.behaviour().casts_spells() || !gates.into_iter().any(could_help) {
            return Vec::new();
        }
        let rows = player
            .area
            .into_iter()
            .chain(player.zone)
            .flat_map(|area| realm.spell_rows_in(area));
        let by_area = rows.map(|&row| world.spell_areas[row].spell);
        let is_local = |&(&id, quest): &(&QuestId, &Quest)| {
            let mut npcs = [Role::Giver, Role::Ender]
                .into_iter()
                .flat_map(|role| role.spawns(realm, id));
            player
                .zone
                .is_some_and(|zone| zone.0.cast_signed() == quest.sort)
                || npcs.any(|one| one.location.map == player.map)
        };
        let casting = world
            .quests
            .iter()
            .filter(|(_, quest)| quest.accept_spell.0 != 0 || quest.reward_spell.0 != 0);
        let by_quest = casting
            .filter(is_local)
            .flat_map(|(_, quest)| [quest.accept_spell, quest.reward_spell]);
        let mut visited = BTreeSet::new();
        let is_unread = |&spell: &SpellId| {
            spell.0 != 0 && realm.effects(spell).is_none() && visited.insert(spell)
        };
        by_area.chain(by_quest).filter(is_unread).collect()
    }
}

/// A player who is in the spawn's area already stays put.
fn travel_to(
    session: &Session,
    spawn: &Spawn,
    character: Character,
) -> Option<(Vec<Command>, Session)> {
    let is_new = character == Character::New;
    let (travel, there) = approach(session, spawn.location, is_new)?;
    let place = |session: &Session| (session.player().map, session.player().area);
    let stays = !is_new && session.player().area.is_some() && place(session) == place(&there);
    Some(if stays {
        (Vec::new(), session.fork())
    } else {
        (travel, there)
    })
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
fn script_actions(realm: &Realm, commands: &[Command]) -> Text {
    let scripted = commands
        .iter()
        .filter(|command| matches!(command, Command::Aura(..) | Command::Phase(..)));
    let action = |command| {
        let mut words = in_words(realm, command);
        words.text[..1].make_ascii_lowercase();
        words
    };
    Text::list(realm, scripted.map(action), "and")
}
