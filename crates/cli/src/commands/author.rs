//! `phasescope author`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use phasescope_core::{PhaseId, TriggerId};
use phasescope_engine::api::SnippetKind;
use phasescope_engine::question;
use serde_json::json;

use crate::arguments::{Global, Player, Sources};
use crate::load::ask;
use crate::output::{self, plain};

/// Write INSERTs for the player's place or quests, in the loaded schema's own columns
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  phasescope author Data world.sql --map 0 --at -4900,-6600 --new-creature 49252
  phasescope author Data world.sql --area 5140 --quest 28598=rewarded --new-phase 170")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    rows: Rows,
    /// The phase of a new spawn [default: the one that the player has there]
    #[arg(long, value_name = "ID", conflicts_with_all = ["new_teleport", "new_phase", "gm_commands"])]
    in_phase: Option<u32>,
    #[command(flatten)]
    player: Player,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Rows {
    /// A creature of this entry, where the player stands
    #[arg(long, value_name = "ENTRY")]
    new_creature: Option<u32>,
    /// The same for a game object
    #[arg(long, value_name = "ENTRY")]
    new_gameobject: Option<u32>,
    /// A teleport from this trigger to where the player stands
    #[arg(long, value_name = "TRIGGER")]
    new_teleport: Option<u32>,
    /// The rows that grant this phase in the player's area to those with the player's quests
    #[arg(long, value_name = "ID")]
    new_phase: Option<u32>,
    /// Not SQL, but the GM commands that recreate the player on a server
    #[arg(long)]
    gm_commands: bool,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let rows = arguments.rows;
    let kind = (rows.new_creature.map(|_| SnippetKind::Creature))
        .or(rows.new_gameobject.map(|_| SnippetKind::Gameobject))
        .or(rows.new_teleport.map(|_| SnippetKind::Teleport))
        .or(rows.new_phase.map(|_| SnippetKind::Phase))
        .unwrap_or(SnippetKind::Gm);
    let query = question::Author {
        at: None,
        entry: rows.new_creature.or(rows.new_gameobject),
        phase: rows.new_phase.or(arguments.in_phase).map(PhaseId),
        trigger: rows.new_teleport.map(TriggerId),
    };
    let (mut engine, see) = arguments
        .sources
        .engine(arguments.player.saved_session(global))?;
    let snippets = ask(&mut engine, query)?;
    let snippet = snippets
        .iter()
        .find(|snippet| snippet.kind == kind)
        .context("the engine wrote no such rows")?;
    let notes: Vec<&str> = snippet.notes.iter().map(|note| &*note.text).collect();
    if snippet.text.is_empty() {
        bail!("there is nothing to write. {}", notes.join(" "));
    }
    if global.json {
        output::json(
            &json!({ "rules": see.rules, "lines": Vec::from_iter(snippet.text.lines()), "notes": notes }),
        )?;
        return Ok(ExitCode::SUCCESS);
    }
    notes.iter().for_each(output::note);
    let mut out = output::stdout();
    snippet
        .text
        .lines()
        .try_for_each(|line| writeln!(out, "{}", plain(line)))?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
