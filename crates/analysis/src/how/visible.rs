//! "Make visible".

use std::collections::BTreeSet;

use phasescope_core::world::{Spawn, Table};
use phasescope_core::{Command, Gate, Point, Realm, Session, Spot, TemplateId, Truth};

use super::advice::{Advice, Adviser};
use super::causes::{has_unmet_gate, sees, sight};
use super::deeds::Played;
use super::plan::{Plan, PlanKind, in_words};
use super::unplayed::{forced_phases, unread_spells};
use super::{Block, Character, Search, Way};
use crate::sources::knows_code;
use crate::travel::approach;
use crate::{Node, Text, counted, text, why, words};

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
        let copies: Vec<&Spawn> = self
            .asker
            .session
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
        let search = self
            .solver
            .visible(&there, &[spawn.id], self.character())
            .await;
        let is_sure = |search: &Search| matches!(search, Search::Found(way) if sees(&way.session, spawn.id).is_yes());
        // Whatever room it may be in, it is also seen from the ground below.
        if !is_sure(&search)
            && let Some((travel, below)) = on_ground(&travel, &there)
        {
            let search = self
                .solver
                .visible(&below, &[spawn.id], self.character())
                .await;
            if let Search::Found(way) = &search
                && is_sure(&search)
            {
                return self.by_way(spawn, travel, way, true);
            }
        }
        let mut played = Played::default();
        if !is_sure(&search) {
            played = self
                .solver
                .visible_by_deed(session, &there, spawn, self.character())
                .await;
        }
        if let Some(scripted @ (Search::Found(way) | Search::Undetermined(way))) = &played.best
            && (is_sure(scripted) || matches!(search, Search::Impossible(_) | Search::TooHard))
        {
            return self.by_way(spawn, Vec::new(), way, is_sure(scripted));
        }
        match &search {
            Search::Found(way) | Search::Undetermined(way) => {
                self.by_way(spawn, travel, way, is_sure(&search))
            }
            Search::Impossible(blocks) => {
                let mut advice = self.next_best(spawn, travel, &there, blocks).await;
                if let Some(way) = played.leftover {
                    advice.notes.insert(0, "That leaves out one accident: a script in another zone gives a phase or aura that would show it, until time or a relog ends that.".into());
                    advice
                        .plans
                        .push(Plan::new(PlanKind::Leftover, session, way.commands));
                }
                advice
            }
            Search::TooHard => Advice::too_hard(),
        }
    }

    fn by_way(&self, spawn: &Spawn, travel: Vec<Command>, way: &Way, is_sure: bool) -> Advice {
        let realm = self.realm;
        let plan = |kind| {
            Plan::new(
                kind,
                self.asker.session,
                [&travel[..], &way.commands].concat(),
            )
        };
        let mut advice = if is_sure {
            let plan = plan(PlanKind::Play);
            let mut advice = Advice::found(visible_after(realm, spawn, &plan, way.lasts), plan);
            advice.tree = why::script_nodes(&way.session, spawn);
            advice
        } else {
            self.doubtful(spawn, way, plan(PlanKind::Doubtful))
        };
        if !way.rows.is_empty() {
            advice.tree.push(
                Node::fact("The way sets these rows off")
                    .citing(realm, way.rows.iter().rev().copied()),
            );
        }
        advice.notes.extend(self.caveats(way));
        let relogged = way.session.relogged();
        if is_sure && sight(&relogged, &relogged.profile(spawn)).is_no() {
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
        let suspects = self.solver.suspects(there, spawn);
        let by_aura = self
            .solver
            .visible_by_script(there, spawn.id, &suspects.spells, self.character())
            .await;
        let commands = by_aura
            .found()
            .map(|way| way.commands)
            .or_else(|| forced_phases(there, spawn));
        if has_unmet_gate(there, spawn.id, |gate| matches!(gate, Gate::Absent(_))) {
            advice.summary = text!(realm; "No play makes it visible. ", reason);
            return advice;
        }
        let lacks_grant = !self.solver.wanted_grants(there, spawn).is_empty() || commands.is_some();
        let unread = Text::list(
            realm,
            if lacks_grant {
                unread_spells(there)
            } else {
                Vec::new()
            },
            "and",
        );
        let actions = commands
            .as_ref()
            .map(|commands| script_actions(realm, commands));
        let has_to = actions
            .as_ref()
            .map(|actions| text!(realm; ": it has to ", actions));
        let would = actions.as_ref().map_or_else(
            || text!(realm; " ", reason),
            |actions| text!(realm; " A script would have to ", actions, "."),
        );
        let chains = suspects
            .chains
            .iter()
            .take(CITED)
            .map(|(outcome, chain)| why::chain_node(realm, *outcome, chain));
        let code = suspects
            .code
            .iter()
            .take(CITED)
            .map(|&(site, spell)| why::site_node(realm, site, spell));
        advice.tree.splice(..0, chains.chain(code));
        (advice.reachable, advice.summary) = if !suspects.chains.is_empty() {
            (
                Truth::Unknown,
                text!(realm; "Only a script makes ", spawn.id, " visible", has_to, ". A loaded one could, but no simulated play sets it off."),
            )
        } else if let Some((site, _)) = suspects.code.first() {
            (
                Truth::Unknown,
                text!(realm; "Only a script makes ", spawn.id, " visible", has_to, ". The code of ", site.class, " could, and code is not run here."),
            )
        } else if !unread.is_empty() {
            (
                Truth::Unknown,
                text!(realm; "Whether play can make ", spawn.id, " visible is undetermined: no loaded row does it, but the effects of ", unread, " are not loaded. Add ", why::effect_files(realm), "."),
            )
        } else if let Some(tables) = unloaded_casters(realm)
            && !suspects.spells.is_empty()
        {
            (
                Truth::Unknown,
                text!(realm; "No play that the loaded rows allow makes ", spawn.id, " visible.", would, " A row of ", tables, " could do that, and not all of those are loaded."),
            )
        } else if knows_code(realm) {
            advice.notes.extend(unloaded_casters(realm).map(|tables| text!(realm; "Not all of ", tables, " is loaded, but no spell that would help is tied to this place.")));
            let also = realm
                .behaviour()
                .runs_scripts
                .then_some(", and no script of the server's code was found that does it here");
            (
                Truth::No,
                text!(realm; "No play that the loaded rows allow makes ", spawn.id, " visible", also, ".", would),
            )
        } else {
            advice.notes.push("The server's code is not loaded, and could do it. Add the core's checkout as a source to find out.".into());
            // Where rows grant it and play cannot meet them, the fault is in those rows.
            let is_blocked = !blocks.is_empty();
            (
                Truth::Unknown & (!is_blocked).into(),
                text!(realm; "No play that the loaded rows allow makes ", spawn.id, " visible.", would),
            )
        };
        let plan = |commands| {
            Plan::new(
                PlanKind::Script,
                self.asker.session,
                [travel, commands].concat(),
            )
        };
        advice.plans.extend(commands.map(plan));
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
        let is_script = |node: &&Node| {
            node.truth.is_none() && node.rows.iter().any(|row| row.table == "smart_scripts")
        };
        let script = tree
            .iter()
            .take(1)
            .flat_map(|node| &node.children)
            .find(is_script);
        let script = script.map(|node| text!(self.realm; " ", node.text, "."));
        let events = plan.commands().filter_map(|command| match command {
            Command::Event(event, true) => Some(event),
            _ => None,
        });
        let events = Text::list(self.realm, events, "and");
        let events = (!events.is_empty()).then(|| text!(self.realm; " It needs ", events, "."));
        Advice {
            reachable: Truth::Unknown,
            summary: text!(self.realm; "No play is sure to make ", spawn.id, " visible.", events, reason, script),
            plans: vec![plan],
            tree,
            notes,
        }
    }
}

/// The tables that can cast a spell, if they are not whole.
fn unloaded_casters(realm: &Realm) -> Option<Text> {
    let tables = [
        (Table::Items, "item_template"),
        (Table::Scripts, realm.behaviour().script_tables),
    ]
    .into_iter();
    let missing = tables
        .filter(|&(table, _)| realm.behaviour().runs_scripts && !realm.world().has_all(table));
    Some(Text::list(realm, missing.map(|(_, name)| name), "or")).filter(|names| !names.is_empty())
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

/// The same travel to the terrain at that point, if the player's area is unknown and the terrain's is not.
fn on_ground(travel: &[Command], there: &Session) -> Option<(Vec<Command>, Session)> {
    if there.player().area.is_some() {
        return None;
    }
    let Point { x, y, .. } = there.location().point;
    let (go, mut below) = (Command::Go(Spot { x, y, z: None }), there.fork());
    below.run(&go).ok()?;
    below.player().area?;
    let kept = travel
        .iter()
        .filter(|command| !matches!(command, Command::Go(_)))
        .cloned();
    (below.player().map == there.player().map).then(|| (kept.chain([go]).collect(), below))
}

fn visible_after(realm: &Realm, spawn: &Spawn, plan: &Plan, lasts: Option<u32>) -> Text {
    let is_travel =
        |command: &&Command| matches!(command, Command::Map(_) | Command::Go(_) | Command::GoTo(_));
    let mut changes = plan.commands().filter(|command| !is_travel(command));
    let when = match (changes.next(), plan.steps.len()) {
        (_, 0) => " already".into(),
        (None, _) => " where it stands".into(),
        (_, steps) => format!(" after {}", counted(steps, "step")),
    };
    let lasts = lasts.map(|seconds| {
        format!(
            ", for {} only",
            words::duration(seconds.saturating_mul(1000))
        )
    });
    text!(realm; spawn.id, " is visible", when, lasts, ".").capitalised()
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
