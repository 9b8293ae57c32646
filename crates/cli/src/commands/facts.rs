//! `phasescope facts`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use phasescope_analysis::counted;
use phasescope_files::facts::{EXTENSION, is_facts, is_facts_file};
use serde_json::json;

use crate::arguments::{Global, Sources};
use crate::load;
use crate::output::{self, ProgressBar, plain};

/// Write one small file that stands in for the client's and the server's data in lint and diff
#[derive(clap::Args)]
#[command(after_help = "\
Give the world's SQL too, and the file is exact wherever a spawn stands or a teleport arrives today.

Examples:
  phasescope facts Data .
  phasescope lint phasescope.facts world.sql")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// The file to write
    #[arg(
        long,
        short,
        visible_alias = "output",
        value_name = "FILE",
        default_value = "phasescope.facts"
    )]
    out: PathBuf,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let (path, shown) = (&arguments.out, arguments.out.to_string_lossy());
    ensure!(
        is_facts_file(&shown),
        "the name of {shown} must end in .{EXTENSION}, by which it is known as a source"
    );
    if path.exists() {
        let old = load::read_stored(path)?;
        ensure!(
            old.is_empty() || is_facts(&old),
            "{shown} is no facts file, and is not overwritten"
        );
    }
    // The file that is being replaced often lies in the checkout.
    let mut sources = arguments.sources.open()?;
    sources.retain(|source| !is_facts_file(&source.name));
    for source in &mut sources {
        source.files.retain(|file| !is_facts_file(&file.path));
    }
    let project = load::checked_project(sources, global)?;
    let (engine, _) = load::play(project.clone(), global.saved_session())?;
    let bar = ProgressBar::new();
    let facts = engine.facts(|progress| bar.show(progress))?;
    drop(bar);
    for note in project.terrain.notes() {
        output::warning(format_args!("{}: {}", note.path, note.problem));
    }
    if facts.tiles == 0 {
        output::warning("these sources have no tiles; add the server's maps and vmaps folders");
    } else if project.loaded.world.spawns.is_empty() {
        output::note(
            "give the world's SQL too, or its spawns on cliffs and in buildings are listed as not checked",
        );
    }
    fs::write(path, &facts.bytes).with_context(|| format!("cannot write {shown}"))?;

    if global.json {
        output::json(&json!({
            "file": shown,
            "bytes": facts.bytes.len(),
            "tables": facts.tables,
            "tiles": facts.tiles,
            "points": facts.points,
        }))?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut out = output::stdout();
    writeln!(
        out,
        "Wrote {} ({}): {}, {} and {}.",
        plain(shown),
        indicatif::DecimalBytes(facts.bytes.len() as u64),
        counted(facts.tables, "table"),
        counted(facts.tiles, "tile"),
        counted(facts.points, "exact point")
    )?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
