//! `phasescope diff`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use phasescope_analysis::grouped;
use phasescope_engine::api::{Diff, DiffAnswer, Note};
use phasescope_engine::question;

use crate::arguments::{Global, Sources};
use crate::findings::{self, Format, Presentation};
use crate::load::{ask, finish};
use crate::output::{self, BOLD, DIM, GREEN, RED, plain};

/// How many items of one list are printed unless all are asked for.
const SHOWN: usize = 25;

/// Show what a SQL patch changes for players
#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 1 when the patch fails, would fail in strict mode, or adds a lint error.

Examples:
  phasescope diff Data world.sql --patch fix.sql
  phasescope diff Data world.sql --patch one.sql two.sql --format markdown")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// SQL files, or folders of them, to apply after the sources
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    patch: Vec<PathBuf>,
    #[command(flatten)]
    presentation: Presentation,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let patches = Sources {
        sources: arguments.patch,
    }
    .open()?;
    let mut engine = arguments.sources.checked_engine(global)?;
    let patching = engine.patch(patches);
    finish(&mut engine, patching)?;
    let diff = ask(&mut engine, question::Diff)?;
    let mut out = output::stdout();
    match arguments.presentation.format(global) {
        Format::Text => text(&mut out, &diff, arguments.presentation.all)?,
        Format::Json => output::json(&DiffAnswer::from(&diff))?,
        Format::Markdown => out.write_all(diff.markdown().as_bytes())?,
        Format::Github => {
            for remark in &diff.statements {
                let place = Some((remark.file.clone(), remark.line));
                findings::annotate(
                    &mut out,
                    remark.kind.severity(),
                    place,
                    remark.kind.label(),
                    &remark.message,
                )?;
            }
            findings::annotate_findings(&mut out, &diff.added)?;
        }
    }
    out.flush()?;
    Ok(u8::from(diff.fails()).into())
}

fn text(out: &mut impl Write, diff: &Diff, all: bool) -> Result<()> {
    if !diff.statements.is_empty() {
        writeln!(out, "{BOLD}Statements{BOLD:#}")?;
        for remark in &diff.statements {
            let (style, label) = (
                findings::colour(remark.kind.severity()),
                remark.kind.label(),
            );
            writeln!(
                out,
                "  {}:{}: {style}{label}{style:#}: {}",
                plain(&remark.file),
                remark.line,
                plain(&remark.message)
            )?;
        }
        writeln!(out)?;
    }
    for table in &diff.tables {
        writeln!(
            out,
            "{BOLD}{}{BOLD:#}: {}",
            plain(&table.table),
            table.summary()
        )?;
        list(out, &table.changes, all, |out, change| {
            writeln!(out, "  {}", plain(change))
        })?;
        writeln!(out)?;
    }

    writeln!(out, "{BOLD}What players see{BOLD:#}")?;
    notes(out, &diff.moves, 1, all)?;
    list(out, &diff.steps, all, |out, step| {
        writeln!(out, "  {}:", plain(&step.when))?;
        notes(out, &step.effects, 2, all)
    })?;
    diff.calm()
        .iter()
        .try_for_each(|calm| writeln!(out, "  {calm}"))?;
    writeln!(out)?;
    for (title, section) in [
        ("Quests", &diff.offers),
        ("Portals", &diff.portals),
        ("What could not be told", &diff.untold),
    ] {
        if !section.is_empty() {
            writeln!(out, "{BOLD}{title}{BOLD:#}")?;
            notes(out, section, 1, all)?;
            writeln!(out)?;
        }
    }

    for (style, title, problems, is_new) in [
        (RED, "Findings added", &diff.added, true),
        (GREEN, "Findings mended", &diff.mended, false),
    ] {
        if !problems.is_empty() {
            writeln!(out, "{BOLD}{style}{title}{style:#}")?;
        }
        problems
            .iter()
            .try_for_each(|problem| findings::problem(out, problem, all, is_new))?;
    }
    Ok(writeln!(
        out,
        "{BOLD}{}{BOLD:#} ({} rules).",
        diff.summary(),
        diff.rules
    )?)
}

fn notes<Out: Write>(out: &mut Out, notes: &[Note], depth: usize, all: bool) -> io::Result<()> {
    list(out, notes, all, |out, note| {
        writeln!(out, "{}{}", "  ".repeat(depth), plain(&note.text))?;
        output::tree(out, if all { &note.details } else { &[] }, depth + 1)
    })
}

/// Prints the first items, and counts the rest.
fn list<Out: Write, Item>(
    out: &mut Out,
    items: &[Item],
    all: bool,
    print: impl Fn(&mut Out, &Item) -> io::Result<()>,
) -> io::Result<()> {
    let (shown, rest) = items.split_at(if all {
        items.len()
    } else {
        items.len().min(SHOWN)
    });
    shown.iter().try_for_each(|item| print(out, item))?;
    if !rest.is_empty() {
        writeln!(
            out,
            "  {DIM}and {} more; --all prints them{DIM:#}",
            grouped(rest.len())
        )?;
    }
    Ok(())
}
