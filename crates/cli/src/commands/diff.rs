//! `phasescope diff`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use phasescope_analysis::counted;
use phasescope_engine::api::{Diff, DiffAnswer};
use phasescope_engine::question;

use crate::arguments::{Global, Sources};
use crate::findings::{self, Format, Presentation};
use crate::load::{ask, finish};
use crate::output::{self, BOLD, DIM, GREEN, RED, plain};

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
    let (mut engine, _) = arguments.sources.engine(global.saved_session())?;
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
        table
            .changes
            .iter()
            .try_for_each(|change| writeln!(out, "  {}", plain(change)))?;
        writeln!(out)?;
    }

    writeln!(out, "{BOLD}What players see{BOLD:#}")?;
    diff.moves
        .iter()
        .try_for_each(|sentence| writeln!(out, "  {}", plain(sentence)))?;
    for step in &diff.steps {
        writeln!(out, "  {}:", plain(&step.when))?;
        step.effects
            .iter()
            .try_for_each(|effect| writeln!(out, "    {}", plain(effect)))?;
    }
    if diff.unlisted_steps > 0 {
        writeln!(
            out,
            "  {DIM}and {}{DIM:#}",
            counted(diff.unlisted_steps, "more step")
        )?;
    } else if diff.steps.is_empty() {
        writeln!(out, "  No spawn appears or vanishes.")?;
    }
    writeln!(out)?;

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
