//! Prints findings: for a terminal, and as GitHub annotations.

use std::fmt::Display;
use std::io::{self, Write};

use clap::ValueEnum;
use clap::builder::styling::Style;
use phasescope_analysis::grouped;
use phasescope_core::Spot;
use phasescope_engine::api::{Diff, Finding, Problem, Setup, Severity};

use crate::arguments::Global;
use crate::output::{self, BOLD, DIM, GREEN, RED, YELLOW, plain};

/// How many findings of one cause, and statements of one fix, are printed unless all are asked for.
const SHOWN: usize = 3;
const SHOWN_STATEMENTS: usize = 8;

/// A file, and a line of it.
pub type Line = (String, u32);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    #[value(alias = "md")]
    Markdown,
}

#[derive(clap::Args)]
pub struct Presentation {
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    /// The same as --format markdown
    #[arg(long, conflicts_with = "format")]
    markdown: bool,
    /// Print every finding with its evidence, and not just the first of each cause
    #[arg(long)]
    pub all: bool,
}

impl Presentation {
    pub fn format(&self, global: &Global) -> Format {
        match (global.json, self.markdown) {
            (true, _) => Format::Json,
            (_, true) => Format::Markdown,
            _ => self.format,
        }
    }
}

pub fn colour(severity: Severity) -> Style {
    match severity {
        Severity::Error => RED,
        Severity::Warning => YELLOW,
    }
}

/// One cause with its findings, and with `offers_help`, how to see and mend them.
pub fn problem(
    out: &mut impl Write,
    problem: &Problem,
    all: bool,
    offers_help: bool,
) -> io::Result<()> {
    let (style, count) = (colour(problem.severity), problem.findings.len());
    let tally = if count > 1 {
        format!(" ({})", grouped(count))
    } else {
        String::new()
    };
    writeln!(
        out,
        "{style}{}[{}]{style:#}: {BOLD}{}{BOLD:#}{tally}",
        problem.severity,
        problem.code,
        plain(problem.heading())
    )?;
    let shown = if all || count == SHOWN + 1 {
        count
    } else {
        SHOWN
    };
    for (finding, _) in problem.findings.iter().take(shown) {
        if count > 1 {
            writeln!(out, "  - {}", plain(&finding.message))?;
        }
        if all {
            output::tree(out, &finding.evidence, 2)?;
        } else if let Some(row) = finding.rows().first() {
            writeln!(out, "    {DIM}{}: {}{DIM:#}", plain(&row.table), plain(row))?;
        }
        if all
            && offers_help
            && let Some(setup) = finding.setup.as_ref()
        {
            writeln!(out, "    {DIM}see it with:{DIM:#}{}", flags(setup))?;
        }
    }
    if count > shown {
        writeln!(out, "  {DIM}and {} more{DIM:#}", grouped(count - shown))?;
    }
    let sql = if offers_help {
        problem.sql()
    } else {
        String::new()
    };
    for (index, statement) in sql.lines().enumerate() {
        match index {
            0 => writeln!(out, "  {GREEN}Suggested SQL:{GREEN:#}")?,
            SHOWN_STATEMENTS if !all => {
                writeln!(
                    out,
                    "    {DIM}-- and {} more; --sql prints them all{DIM:#}",
                    sql.lines().count() - index
                )?;
                break;
            }
            _ => {}
        }
        writeln!(out, "    {}", plain(statement))?;
    }
    writeln!(out)
}

/// The player, as `see` and `why` take one.
fn flags(
    Setup {
        login, commands, ..
    }: &Setup,
) -> String {
    let spot = |spot: Spot| spot.to_string().replace(' ', ",");
    let numbers = [
        ("map", login.map.map(|map| map.0)),
        ("area", login.area.map(|area| area.0)),
        ("race", login.race),
        ("class", login.class),
        ("gender", login.gender),
        ("level", login.level),
        ("difficulty", login.difficulty),
    ];
    (numbers
        .into_iter()
        .filter_map(|(flag, number)| Some(format!(" --{flag} {}", number?))))
    .chain(login.at.map(|at| format!(" --at {}", spot(at))))
    .chain(
        login
            .quests
            .iter()
            .map(|(quest, state)| format!(" --quest {quest}={state}")),
    )
    .chain(login.auras.iter().map(|spell| format!(" --aura {spell}")))
    .chain(login.events.iter().map(|event| format!(" --event {event}")))
    .chain(
        commands
            .iter()
            .map(|command| format!(" --do \"{command}\"")),
    )
    .collect()
}

/// The statements of a patch that are amiss, and the findings that it adds.
pub fn annotate_diff(out: &mut impl Write, diff: &Diff, edits: &[Line]) -> io::Result<()> {
    for remark in &diff.statements {
        let (place, kind) = (Some((remark.file.clone(), remark.line)), remark.kind);
        annotate(out, kind.severity(), place, kind.label(), &remark.message)?;
    }
    annotate_findings(out, &diff.added, edits)?;
    let mut untold = diff.untold.iter();
    untold.try_for_each(|note| annotate(out, "notice", None, "could not be told", &note.text.text))
}

/// Annotates the line that last wrote each finding's first row of text. `edits` is where each
/// changed file starts to differ: a pull request shows no other files, so one of those is taken.
pub fn annotate_findings(
    out: &mut impl Write,
    problems: &[Problem],
    edits: &[Line],
) -> io::Result<()> {
    let place = |finding: &Finding| {
        let mut lines = finding.rows().into_iter().flat_map(|row| {
            let changed = row.changed.clone().map(|change| (change.file, change.line));
            changed
                .into_iter()
                .chain(row.line.map(|line| (row.file.clone(), line)))
        });
        let is_shown =
            |(file, _): &Line| edits.is_empty() || edits.iter().any(|edit| edit.0 == *file);
        lines.find(is_shown).or(edits.first().cloned())
    };
    let mut findings = problems.iter().flat_map(|problem| &problem.findings);
    findings.try_for_each(|(finding, sql)| {
        let fix = sql
            .iter()
            .take(SHOWN_STATEMENTS)
            .flat_map(|statement| ["\n", statement]);
        let message = finding.message.to_string() + &String::from_iter(fix);
        annotate(
            out,
            finding.severity,
            place(finding),
            finding.code,
            &message,
        )
    })
}

/// One workflow command. Nothing in the user's text can end it or start another.
pub fn annotate(
    out: &mut impl Write,
    severity: impl Display,
    place: Option<Line>,
    title: impl Display,
    message: &str,
) -> io::Result<()> {
    let escape = |text: &str| {
        plain(
            text.replace('%', "%25")
                .replace('\r', "%0D")
                .replace('\n', "%0A"),
        )
    };
    let property = |text: &str| escape(text).replace(':', "%3A").replace(',', "%2C");
    let place = place.map(|(file, line)| {
        format!(
            "file={},line={line},",
            property(file.trim_start_matches("./"))
        )
    });
    writeln!(
        out,
        "::{severity} {}title={}::{}",
        place.unwrap_or_default(),
        property(&title.to_string()),
        escape(message)
    )
}
