//! `phasescope how`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use phasescope_analysis::Subject;
use phasescope_core::QuestId;
use phasescope_engine::api::{How, HowAnswer, Plan, PlanKind};
use phasescope_engine::question;

use crate::arguments::{Global, Player, Sources};
use crate::load::ask;
use crate::output::{self, BOLD, DIM, plain};

/// Find a shortest way, in real play, to make a spawn visible or to open a quest
#[derive(clap::Args)]
#[command(after_help = "\
It starts from a new character, and picks the race and class if they matter. Describe a player to
start from that one instead.

Examples:
  phasescope how Data world.sql --creature 250215
  phasescope how Data world.sql --before-quest 28598 --gm-commands")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    question: Question,
    /// Print only the way, as commands for a GM on a server
    #[arg(long, conflicts_with = "json")]
    gm_commands: bool,
    #[command(flatten)]
    player: Player,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Question {
    /// Make this creature visible
    #[arg(long, value_name = "GUID")]
    creature: Option<u64>,
    /// Make this game object visible
    #[arg(long, value_name = "GUID")]
    gameobject: Option<u64>,
    /// Make any spawn of this creature entry visible
    #[arg(long, value_name = "ID")]
    entry: Option<u32>,
    /// Get to just before this quest, beside its giver
    #[arg(long, value_name = "ID")]
    before_quest: Option<u32>,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let Question {
        creature,
        gameobject,
        entry,
        before_quest,
    } = arguments.question;
    let saved = arguments.player.saved_session(global);
    let (mut engine, _) = arguments.sources.engine(saved.clone())?;
    let subject = super::why::named_spawn(&engine, creature, gameobject)?
        .or(entry.map(Subject::CreatureEntry))
        .or(before_quest.map(|id| QuestId(id).into()))
        .context("say what to reach")?;
    let query = question::How {
        subject,
        from: Some(saved),
    };
    let how = ask(&mut engine, query)?;
    if global.json {
        output::json(&HowAnswer::from(&how))?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut out = output::stdout();
    if arguments.gm_commands {
        output::note(&how.advice.summary);
        how.advice.notes.iter().for_each(output::note);
        let mut lines = how.advice.plans.iter().take(1).flat_map(|plan| &plan.gm);
        lines.try_for_each(|line| writeln!(out, "{}", plain(line)))?;
    } else {
        print(&mut out, &how)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn print(out: &mut impl Write, How { rules, advice, .. }: &How) -> io::Result<()> {
    writeln!(
        out,
        "{BOLD}{}{BOLD:#} ({rules} rules)",
        plain(&advice.summary)
    )?;
    for plan in advice.plans.iter().filter(|plan| !plan.steps.is_empty()) {
        print_plan(out, plan)?;
    }
    if !advice.tree.is_empty() {
        writeln!(out)?;
        output::tree(out, &advice.tree, 0)?;
    }
    advice
        .notes
        .iter()
        .try_for_each(|note| writeln!(out, "\n{}", plain(note)))
}

fn print_plan(out: &mut impl Write, plan: &Plan) -> io::Result<()> {
    writeln!(out)?;
    if plan.kind != PlanKind::Play {
        writeln!(out, "{}:", plan.kind.title())?;
    }
    let width = plan
        .commands()
        .map(|command| command.to_string().len())
        .max()
        .unwrap_or(0);
    for step in &plan.steps {
        writeln!(
            out,
            "  {:width$}  {DIM}{}{DIM:#}",
            step.command.to_string(),
            plain(&step.text)
        )?;
    }
    Ok(())
}
