//! `phasescope author`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use phasescope_core::{PhaseId, TriggerId};
use phasescope_engine::api::SnippetKind;
use phasescope_engine::question;
use phasescope_files::Source;
use serde_json::json;

use crate::arguments::{Global, Player, Sources};
use crate::load::{ask, play, project};
use crate::output::{self, plain};

/// Write SQL for the player's place or quests, in the loaded schema's own columns
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  phasescope author Data world.sql --map 0 --at -4900,-6600 --new-creature 49252
  phasescope author Data world.sql --area 5140 --quest 28598=rewarded --new-phase 170
  phasescope author Data . --map 571 --at 3600,250 --new-creature 27857 --append fix.sql
  phasescope author Data . --warp Wintergarde --quest 12499=rewarded --write-character Arthas")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    rows: Rows,
    /// The phase of a new spawn [default: the one that the player has there]
    #[arg(long, value_name = "ID", conflicts_with_all = ["new_teleport", "new_phase", "new_unused_phase", "gm_commands", "write_character"])]
    in_phase: Option<u32>,
    /// Add the SQL to this file. It is loaded too, so that each new spawn gets a guid of its own
    #[arg(long, value_name = "FILE", conflicts_with_all = ["gm_commands", "write_character"])]
    append: Option<PathBuf>,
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
    /// The same for a phase that nothing uses
    #[arg(long)]
    new_unused_phase: bool,
    /// SQL that gives a character, by name or guid, the player's quests, auras and place
    #[arg(long, value_name = "WHO")]
    write_character: Option<String>,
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
        .or(rows.new_unused_phase.then_some(SnippetKind::Phase))
        .or(rows
            .write_character
            .as_ref()
            .map(|_| SnippetKind::Character))
        .unwrap_or(SnippetKind::Gm);
    let query = question::Author {
        at: None,
        entry: rows.new_creature.or(rows.new_gameobject),
        phase: rows.new_phase.or(arguments.in_phase).map(PhaseId),
        trigger: rows.new_teleport.map(TriggerId),
        taken: Vec::new(),
        character: rows.write_character.unwrap_or_default(),
    };
    let mut sources = arguments.sources.open()?;
    let earlier = arguments.append.as_deref().map(text_so_far).transpose()?;
    if let (Some(path), Some(text)) = (&arguments.append, &earlier) {
        let own = fs::canonicalize(path).ok();
        let is_own = |path: &str| own.is_some() && fs::canonicalize(path).ok() == own;
        // It runs once and last, even if a folder holds it or its updater would pass over it.
        sources.retain(|source| !is_own(&source.name));
        for source in &mut sources {
            let name = path.file_name().unwrap_or_default();
            let is_namesake = |other: &str| Path::new(other).file_name() == Some(name);
            (source.files).retain(|file| !(is_namesake(&file.path) && is_own(&file.path)));
        }
        let name = path.to_string_lossy();
        sources.extend((!text.is_empty()).then(|| Source::from_bytes(&name, text.clone().into())));
    }
    let (mut engine, see) = play(project(sources)?, arguments.player.saved_session(global))?;
    let snippets = ask(&mut engine, query)?;
    let snippet = snippets
        .iter()
        .find(|snippet| snippet.kind == kind)
        .context("the engine wrote no such rows")?;
    let notes: Vec<&str> = snippet.notes.iter().map(|note| &*note.text).collect();
    if snippet.text.is_empty() {
        bail!("there is nothing to write. {}", notes.join(" "));
    }
    if let (Some(path), Some(earlier)) = (&arguments.append, &earlier) {
        append(path, earlier, &snippet.text)?;
    }
    if global.json {
        output::json(
            &json!({ "rules": see.rules, "lines": Vec::from_iter(snippet.text.lines()), "notes": notes }),
        )?;
        return Ok(ExitCode::SUCCESS);
    }
    notes.iter().for_each(output::note);
    if arguments.append.is_none() && matches!(kind, SnippetKind::Creature | SnippetKind::Gameobject)
    {
        output::note(
            "the guid is the next free one of these sources; --append gives each of several spawns its own",
        );
    }
    let mut out = output::stdout();
    snippet
        .text
        .lines()
        .try_for_each(|line| writeln!(out, "{}", plain(line)))?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn text_so_far(path: &Path) -> Result<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        read => read.with_context(|| format!("cannot add to {}", path.display())),
    }
}

/// Keeps the file's own line ends.
fn append(path: &Path, earlier: &str, sql: &str) -> Result<()> {
    let end = if earlier.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let is_open = !earlier.is_empty() && !earlier.ends_with('\n');
    let lines = is_open.then_some("").into_iter().chain(sql.lines());
    let text = String::from_iter(lines.flat_map(|line| [line, end]));
    let file = File::options().create(true).append(true).open(path);
    let written = file.and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {}", path.display()))
}
