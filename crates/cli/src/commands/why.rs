//! `phasescope why`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use phasescope_analysis::Subject;
use phasescope_core::SpawnKind;
use phasescope_core::{MapId, PhaseId, QuestId, SpellId, TriggerId};
use phasescope_engine::api::Why;
use phasescope_engine::{Engine, question};

use crate::arguments::{Global, Player, Sources};
use crate::load::{announce_rules, ask};
use crate::output::{self, BOLD, plain};

/// Explain a verdict, down to the SQL line
#[derive(clap::Args)]
#[command(after_help = "\
A player who is given no place stands beside the spawn, or walks into the trigger.

Examples:
  phasescope why Data world.sql --creature 250215
  phasescope why Data world.sql --for-quest 28598 --quest 28598=complete")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    player: Player,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Question {
    /// Why this creature is visible or hidden
    #[arg(long, value_name = "GUID")]
    creature: Option<u64>,
    /// The same for a game object
    #[arg(long, value_name = "GUID")]
    gameobject: Option<u64>,
    /// The same for each spawn of a creature entry, where it stands
    #[arg(long, value_name = "ID")]
    entry: Option<u32>,
    /// The same for each giver and ender of a quest, where it stands
    #[arg(long, value_name = "ID")]
    for_quest: Option<u32>,
    /// Why the player has this phase, or lacks it
    #[arg(long, value_name = "ID")]
    for_phase: Option<u32>,
    /// Why the player has this aura, or lacks it
    #[arg(long, value_name = "ID")]
    for_aura: Option<u32>,
    /// Why this terrain swap is active, or not
    #[arg(long, value_name = "MAP")]
    for_swap: Option<u32>,
    /// Why this area trigger teleports the player, or not
    #[arg(long, value_name = "ID")]
    trigger: Option<u32>,
}

impl Question {
    fn subject(&self, spawn: Option<Subject>) -> Option<Subject> {
        spawn
            .or(self.entry.map(Subject::CreatureEntry))
            .or(self.for_quest.map(|id| QuestId(id).into()))
            .or(self.for_phase.map(|id| PhaseId(id).into()))
            .or(self.for_aura.map(|id| SpellId(id).into()))
            .or(self.for_swap.map(|id| Subject::Swap(MapId(id))))
            .or(self.trigger.map(|id| TriggerId(id).into()))
    }
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let from = arguments.player.saved_session(global);
    let mut engine = Engine::new(arguments.sources.project()?);
    let spawn = named_spawn(
        &engine,
        arguments.question.creature,
        arguments.question.gameobject,
    )?;
    let subject = arguments
        .question
        .subject(spawn)
        .context("say what to explain")?;
    let explained = ask(&mut engine, question::Why { subject, from })?;
    announce_rules(&engine, &explained.see);
    if global.json {
        output::json(&Why::try_from(explained)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let explanation = explained.explanation?;
    let mut out = output::stdout();
    writeln!(
        out,
        "{BOLD}{}{BOLD:#} ({} rules)\n",
        plain(&explanation.summary),
        explained.see.rules
    )?;
    output::tree(&mut out, &explanation.tree, 0)?;
    explanation
        .notes
        .iter()
        .try_for_each(|note| writeln!(out, "\n{}", plain(note)))?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// The spawn that `--creature` or `--gameobject` names, by a guid of any width.
pub fn named_spawn(
    engine: &Engine,
    creature: Option<u64>,
    gameobject: Option<u64>,
) -> Result<Option<Subject>> {
    let named = (creature.map(|guid| (SpawnKind::Creature, guid)))
        .or(gameobject.map(|guid| (SpawnKind::GameObject, guid)));
    let find = |(kind, guid)| {
        let id = engine.session().realm().world().spawn_id(kind, guid);
        id.map(Subject::from)
            .with_context(|| format!("there is no {kind} {guid}"))
    };
    named.map(find).transpose()
}
