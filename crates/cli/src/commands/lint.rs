//! `phasescope lint`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use phasescope_analysis::counted;
use phasescope_engine::api::{Code, Lint, LintAnswer};
use phasescope_engine::{Baseline, question};

use crate::arguments::{Global, Sources};
use crate::findings::{self, Format, Presentation};
use crate::load::{ask, read_stored};
use crate::output::{self, BOLD, plain};
use crate::verdict::Verdict;

/// Find faults in the data
#[derive(clap::Args)]
#[command(after_help = "\
An error is proven from the loaded data, and makes the exit status 1. A warning names what could
explain it.

Examples:
  phasescope lint Data world.sql
  phasescope lint Data world.sql --code condition-always-true --sql > fix.sql
  phasescope lint Data sql --write-baseline lint.toml
  phasescope lint Data sql --baseline lint.toml --format github --fail-on warning")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    presentation: Presentation,
    /// Report only these codes
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    code: Vec<Code>,
    /// Print only the suggested SQL
    #[arg(long, conflicts_with_all = ["format", "markdown", "json"])]
    sql: bool,
    /// Pass over the findings in this file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write every finding to this file, and succeed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "code"])]
    write_baseline: Option<PathBuf>,
    #[command(flatten)]
    verdict: Verdict,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let read = |path: &PathBuf| {
        Ok::<_, anyhow::Error>(Baseline::read(
            &path.to_string_lossy(),
            &read_stored(path)?,
        )?)
    };
    let baseline = arguments.baseline.as_ref().map(read).transpose()?;
    if let Some(path) = arguments
        .write_baseline
        .as_ref()
        .filter(|path| path.exists())
    {
        read(path).context("only an earlier baseline is overwritten")?;
    }
    let mut engine = arguments.sources.checked_engine(global)?;
    let mut lint = ask(&mut engine, question::Lint)?;
    if let Some(path) = &arguments.write_baseline {
        fs::write(path, Baseline::write(&lint))
            .with_context(|| format!("cannot write {}", path.display()))?;
        output::note(format_args!("wrote {}: {}", path.display(), lint.summary()));
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(baseline) = baseline {
        let (known, gone) = baseline.apply(&mut lint);
        output::note(format_args!(
            "the baseline covers {}, and lists {gone} that lint no longer finds",
            counted(known, "finding")
        ));
    }
    lint.problems
        .retain(|problem| arguments.code.is_empty() || arguments.code.contains(&problem.code));

    let markdown = || lint.linked_markdown(&arguments.verdict.links(&engine));
    arguments.verdict.summarise(markdown)?;
    let mut out = output::stdout();
    match arguments.presentation.format(global) {
        _ if arguments.sql => sql(&mut out, &lint)?,
        Format::Text => text(&mut out, &lint, arguments.presentation.all)?,
        Format::Json => output::json(&LintAnswer::from(&lint))?,
        Format::Github => {
            lint.unchecked.iter().for_each(output::note);
            findings::annotate_findings(&mut out, &lint.problems, &[])?;
        }
        Format::Markdown => out.write_all(markdown().as_bytes())?,
    }
    out.flush()?;
    Ok(u8::from(arguments.verdict.lint_fails(&lint)).into())
}

fn text(out: &mut impl Write, lint: &Lint, all: bool) -> Result<()> {
    lint.unchecked.iter().for_each(output::note);
    for problem in &lint.problems {
        findings::problem(out, problem, all, true)?;
    }
    let hint = if all || lint.problems.is_empty() {
        ""
    } else {
        " --all prints each with its evidence."
    };
    Ok(writeln!(
        out,
        "{BOLD}{}{BOLD:#} ({} rules).{hint}",
        lint.summary(),
        lint.rules
    )?)
}

/// With no blank line at the end, which AzerothCore's checker refuses.
fn sql(out: &mut impl Write, lint: &Lint) -> Result<()> {
    let fixes = lint.problems.iter().filter_map(|problem| {
        let sql = Some(problem.sql()).filter(|sql| !sql.is_empty())?;
        Some(format!(
            "-- {}: {}\n{sql}",
            problem.code,
            plain(&problem.cause)
        ))
    });
    Ok(out.write_all(Vec::from_iter(fixes).join("\n").as_bytes())?)
}
