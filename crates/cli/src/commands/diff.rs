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
use crate::git;
use crate::load::{self, ask, finish};
use crate::output::{self, BOLD, DIM, GREEN, RED, plain};
use crate::verdict::Verdict;

/// How many items of one list are printed unless all are asked for.
const SHOWN: usize = 25;

/// Show what a SQL patch changes for players
#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 1 when the patch fails, would fail in strict mode, or adds a lint error.

Examples:
  phasescope diff Data world.sql --patch fix.sql
  phasescope diff Data world.sql --patch one.sql two.sql --format markdown
  phasescope diff . --git origin/master --format github --fail-on warning")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// SQL files, or folders of them, to apply after the sources
    #[arg(long, value_name = "FILE", required_unless_present = "git", num_args = 1..)]
    patch: Vec<PathBuf>,
    /// Review what has changed in the sources since this revision, committed or not
    #[arg(long, value_name = "BASE")]
    git: Option<String>,
    #[command(flatten)]
    presentation: Presentation,
    #[command(flatten)]
    verdict: Verdict,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let patches = Sources {
        sources: arguments.patch,
    }
    .open()?;
    let mut sources = arguments.sources.open()?;
    let earlier = arguments.git.as_ref();
    let earlier = earlier
        .map(|base| git::rewind(&mut sources, base))
        .transpose()?;
    let edits = earlier
        .as_ref()
        .map(|earlier| git::edits(earlier, &sources));
    let before = load::checked_project(earlier.unwrap_or_else(|| sources.clone()), global)?;
    let (mut engine, _) = load::play(before, global.saved_session())?;
    let patching = match edits {
        Some(_) => engine.review(sources, patches),
        None => engine.patch(patches),
    };
    finish(&mut engine, patching)?;
    load::keep_until_exit(engine.project());
    let diff = ask(&mut engine, question::Diff)?;

    let fails = arguments.verdict.diff_fails(&diff);
    let markdown = || diff.linked_markdown(&arguments.verdict.links(&engine));
    arguments.verdict.summarise(markdown)?;
    let mut out = output::stdout();
    match arguments.presentation.format(global) {
        Format::Text => text(&mut out, &diff, arguments.presentation.all)?,
        Format::Json => output::json(&DiffAnswer {
            passes: !fails,
            ..DiffAnswer::from(&diff)
        })?,
        Format::Markdown => out.write_all(markdown().as_bytes())?,
        Format::Github => findings::annotate_diff(&mut out, &diff, &edits.unwrap_or_default())?,
    }
    out.flush()?;
    Ok(u8::from(fails).into())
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
