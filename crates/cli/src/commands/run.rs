//! `phasescope run`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use phasescope_analysis::counted;
use phasescope_core::Rules;
use phasescope_engine::api::{Run, Severity};
use phasescope_engine::{Engine, Project, Scenario, is_database};
use phasescope_files::{Source, list_named};
use serde::Serialize;

use crate::arguments::{Global, Sources};
use crate::findings::annotate;
use crate::load::{self, finish, read_stored};
use crate::output::{self, BOLD, DIM, GREEN, RED, plain};

/// Run scenario files and check their expectations
#[derive(clap::Args)]
#[command(after_help = "\
--rules, --triggers and --as-shipped override what the files say.

Examples:
  phasescope run scenarios
  phasescope run highbank.toml --source fix.sql")]
pub struct Arguments {
    /// A TOML file, or a folder of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// A source to load after each scenario's own, or in place of a database that it names
    #[arg(long, value_name = "SOURCE")]
    source: Vec<PathBuf>,
    /// Print failures as annotations for GitHub Actions
    #[arg(long, conflicts_with = "json")]
    github: bool,
}

#[derive(Serialize)]
struct Answer {
    passed: usize,
    failed: usize,
    scenarios: Vec<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    file: String,
    title: String,
    rules: Rules,
    passed: bool,
    expectations: usize,
    failures: Vec<Failure>,
}

#[derive(Serialize)]
struct Failure {
    line: u32,
    message: String,
    reason: Option<String>,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let extra = Sources {
        sources: arguments.source,
    }
    .open()?;
    let mut runner = Runner {
        global,
        extra,
        last: None,
    };
    let (mut outcomes, mut is_broken) = (Vec::new(), false);
    for file in files(&arguments.scenarios)? {
        // One bad file is named, and the rest still run.
        let outcome = match runner.run(&file) {
            Ok(run) => Outcome::new(file, run),
            Err(error) => {
                output::error(format_args!("{error:#}"));
                is_broken = true;
                continue;
            }
        };
        if !global.json {
            outcome.print(arguments.github)?;
        }
        outcomes.push(outcome);
    }
    let passed = outcomes.iter().filter(|outcome| outcome.passed).count();
    let failed = outcomes.len() - passed;
    if global.json {
        output::json(&Answer {
            passed,
            failed,
            scenarios: outcomes,
        })?;
    } else if !outcomes.is_empty() {
        writeln!(
            output::stdout(),
            "\n{BOLD}{passed} passed, {failed} failed{BOLD:#}"
        )?;
    }
    Ok(if is_broken { 2 } else { u8::from(failed > 0) }.into())
}

/// A file as it is named, and of a folder its `.toml` files.
fn files(paths: &[PathBuf]) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for path in paths {
        let found = Source::open(path)?
            .into_iter()
            .flat_map(|source| source.files)
            .map(|file| file.path);
        let found: Vec<String> = found
            .filter(|file| !path.is_dir() || file.to_lowercase().ends_with(".toml"))
            .collect();
        ensure!(!found.is_empty(), "{} holds no .toml file", path.display());
        files.extend(found);
    }
    Ok(files)
}

/// Whether a scenario asks for the demo, and the paths that it names.
type Needs = (bool, Vec<PathBuf>);

struct Runner<'a> {
    global: &'a Global,
    extra: Vec<Source>,
    /// The scenarios of one folder mostly share their sources.
    last: Option<(Needs, Arc<Project>)>,
}

impl Runner<'_> {
    fn run(&mut self, file: &str) -> Result<Run> {
        let mut scenario = Scenario::read(file, &read_stored(file.as_ref())?)?;
        scenario.rules = self.global.rules.or(scenario.rules);
        scenario.triggers = self.global.triggers.unwrap_or(scenario.triggers);
        scenario.as_shipped |= self.global.as_shipped;
        let project = self
            .project(file.as_ref(), &scenario)
            .with_context(|| file.to_owned())?;
        finish(&mut Engine::default(), scenario.start(&project))
    }

    fn project(&mut self, file: &Path, scenario: &Scenario) -> Result<Arc<Project>> {
        let find = |name: &str| {
            let name = name.replace('\\', "/");
            let beside = file.with_file_name("").join(&name);
            // A name such as `.` fits every folder.
            let is_beside = beside.exists() && Path::new(&name).file_name().is_some();
            let served = (scenario.served_from.as_ref()).map(|folder| Path::new(folder).join(name));
            served
                .filter(|path| !is_beside && path.exists())
                .unwrap_or(beside)
        };
        let path = |source: &String| match list_named(source) {
            Some(list) => format!("@{}", find(list).display()).into(),
            None if is_database(source) => source.into(),
            None => find(source),
        };
        let key = (
            scenario.demo,
            scenario.sources.iter().map(path).collect::<Vec<PathBuf>>(),
        );
        ensure!(
            key.0 || !key.1.is_empty() || !self.extra.is_empty(),
            "it names no sources; list them in it, or give --source"
        );
        if let Some((_, project)) = self.last.as_ref().filter(|(last, _)| *last == key) {
            return Ok(project.clone());
        }
        let mut sources = Vec::from_iter(scenario.demo.then(phasescope_demo::source));
        // The first source given, or all up to the last database, stand in for the one that it names.
        let last_database = self
            .extra
            .iter()
            .rposition(|source| is_database(&source.name));
        let mut extra = self.extra.iter().cloned();
        let mut stand_ins = last_database.unwrap_or(0) + 1;
        for (name, path) in scenario.sources.iter().zip(&key.1) {
            if is_database(name) {
                // Scenarios come with bug reports, so they never choose a server to connect to.
                ensure!(
                    !self.extra.is_empty(),
                    "it was saved on {name}; give that database, or a dump of it, with --source"
                );
                sources.extend(extra.by_ref().take(std::mem::take(&mut stand_ins)));
            } else {
                sources.extend(Source::open(path)?);
            }
        }
        sources.extend(extra);
        let project = load::checked_project(sources, self.global)?;
        self.last = Some((key, project.clone()));
        Ok(project)
    }
}

impl Outcome {
    fn new(file: String, run: Run) -> Self {
        let failures = run.failures.into_iter().map(|unmet| Failure {
            line: unmet.line,
            message: unmet.message,
            reason: unmet.reason.map(|reason| reason.text),
        });
        let failures: Vec<Failure> = failures.collect();
        Self {
            file,
            title: run.title,
            rules: run.rules,
            passed: failures.is_empty(),
            expectations: run.expectations,
            failures,
        }
    }

    fn print(&self, annotates: bool) -> Result<()> {
        let (mut out, file) = (output::stdout(), plain(&self.file));
        let (style, mark) = if self.passed {
            (GREEN, "ok  ")
        } else {
            (RED, "FAIL")
        };
        let title = if self.title.is_empty() {
            String::new()
        } else {
            format!(": {}", plain(&self.title))
        };
        writeln!(
            out,
            "{style}{mark}{style:#} {file}{title} {DIM}({}, {} rules){DIM:#}",
            counted(self.expectations, "expectation"),
            self.rules
        )?;
        for Failure {
            line,
            message,
            reason,
        } in &self.failures
        {
            if annotates {
                let message = format!("{message}\n{}", reason.as_deref().unwrap_or_default());
                annotate(
                    &mut out,
                    Severity::Error,
                    Some((self.file.clone(), *line)),
                    "scenario",
                    message.trim(),
                )?;
            } else {
                writeln!(out, "     {file}:{line}: {}", plain(message))?;
                reason
                    .iter()
                    .try_for_each(|reason| writeln!(out, "       {DIM}{}{DIM:#}", plain(reason)))?;
            }
        }
        Ok(out.flush()?)
    }
}
