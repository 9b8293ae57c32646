//! Opens and loads sources, with progress and warnings on standard error.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use phasescope_engine::api::{SavedSession, See};
use phasescope_engine::{Engine, Loading, MAX_STORED_BYTES, Project, Question, Work, question};
use phasescope_files::Source;
use phasescope_import::WarningKind;
use phasescope_server::Inputs;

use crate::arguments::{Global, Sources};
use crate::output::{self, ProgressBar};

impl Sources {
    pub fn open(&self) -> Result<Vec<Source>> {
        Ok(inputs(&self.sources)?.sources())
    }

    pub fn project(&self) -> Result<Arc<Project>> {
        project(self.open()?).inspect(keep_until_exit)
    }

    /// An engine whose player has logged in and run `saved`, and what that player sees.
    pub fn engine(&self, saved: SavedSession) -> Result<(Engine, See)> {
        play(self.project()?, saved)
    }

    /// An engine for a check, whose result would mean nothing on a broken source.
    pub fn checked_engine(&self, global: &Global) -> Result<Engine> {
        let project = checked_project(self.open()?, global)?;
        keep_until_exit(&project);
        Ok(play(project, global.saved_session())?.0)
    }
}

pub fn project(sources: Vec<Source>) -> Result<Arc<Project>> {
    load(Loading::new(sources, &Project::default()))
}

/// Fails on a broken source, unless the user allows those.
pub fn checked_project(sources: Vec<Source>, global: &Global) -> Result<Arc<Project>> {
    let project = load(Loading::thorough(sources))?;
    match project.broken().first() {
        Some(first) if !global.allow_broken => bail!(
            "nothing was checked, since {} is broken; --allow-broken checks what did load",
            first.file
        ),
        _ => Ok(project),
    }
}

/// The system takes a world's memory back faster than it can be freed row by row.
pub fn keep_until_exit(project: &Arc<Project>) {
    std::mem::forget(project.clone());
}

fn load(mut loading: Loading) -> Result<Arc<Project>> {
    let bar = ProgressBar::new();
    let project = loop {
        match loading.step() {
            Some(project) => break project,
            None => bar.show(&loading.progress()),
        }
    };
    drop(bar);
    report(&project)?;
    Ok(Arc::new(project))
}

/// A scenario or a baseline, read only as far as shows that it is too long.
pub fn read_stored(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = |file: File| {
        file.take(MAX_STORED_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
    };
    let read = File::open(path).and_then(read);
    read.with_context(|| format!("cannot open {}", path.display()))?;
    Ok(bytes)
}

pub fn inputs(arguments: &[PathBuf]) -> Result<Inputs> {
    let inputs = Inputs::open(arguments)?;
    inputs.warnings.iter().for_each(output::warning);
    Ok(inputs)
}

/// Runs `saved` on a new engine, and announces its rules.
pub fn play(project: Arc<Project>, saved: SavedSession) -> Result<(Engine, See)> {
    let mut engine = Engine::new(project);
    let see = engine.ask(question::See(saved))?;
    announce_rules(&engine, &see);
    Ok((engine, see))
}

/// Says on standard error which rules apply to the player, and what they ignore.
pub fn announce_rules(engine: &Engine, see: &See) {
    if engine.session().realm().options().is_guess {
        output::note(format_args!(
            "no rule set fits, since {}; --rules picks one",
            see.rules_reason
        ));
    } else if engine.saved_session().rules.is_none() {
        output::note(format_args!(
            "using the {} rules, since {}; --rules picks others",
            see.rules, see.rules_reason
        ));
    }
    if see.as_shipped && !see.rules.behaviour().has_shipped_variant {
        output::warning(format!(
            "--as-shipped changes nothing under the {} rules",
            see.rules
        ));
    }
    phasescope_engine::notices(engine.session().realm())
        .iter()
        .for_each(output::note);
}

/// Answers a question, with a progress bar if it takes long.
pub fn ask<Q: Question>(engine: &mut Engine, question: Q) -> Result<Q::Answer> {
    let work = question.start(engine);
    finish(engine, work)
}

pub fn finish<Answer>(engine: &mut Engine, work: Work<Answer>) -> Result<Answer> {
    let bar = ProgressBar::new();
    Ok(work.finish(engine, |progress| {
        bar.show(progress);
        Ok(())
    })?)
}

/// Prints the load's warnings. Fails when a file is broken and nothing else gave anything.
fn report(project: &Project) -> Result<()> {
    let (sources, tables) = (project.files.reports(), &project.loaded.report);
    for warning in sources.iter().flat_map(|source| &source.warnings) {
        output::warning(format_args!("{}: {}", warning.path, warning.message));
    }
    let (elsewhere, warnings): (Vec<_>, Vec<_>) = tables
        .warnings()
        .partition(|warning| warning.kind == WarningKind::FailedElsewhere);
    warnings.iter().for_each(output::warning);
    for file in tables
        .files
        .iter()
        .filter(|file| file.unlisted_warnings > 0)
    {
        output::warning(format_args!(
            "{}: {} more warnings",
            file.path, file.unlisted_warnings
        ));
    }
    if let Some(first) = elsewhere.first() {
        output::note(format_args!(
            "{} statements fail on tables that no answer depends on, first {first}",
            elsewhere.len()
        ));
    }

    let is_bare = tables.tables.is_empty() && project.terrain.maps().is_empty();
    if is_bare && !project.broken().is_empty() {
        bail!("nothing could be loaded from these sources");
    }
    Ok(())
}
