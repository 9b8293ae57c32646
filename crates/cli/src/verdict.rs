//! What a check does for CI: its exit status, and a summary with links to the viewer.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use phasescope_engine::api::{Diff, Lint, SavedSession, Setup, Severity};
use phasescope_engine::{Bookmark, Engine};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FailOn {
    Error,
    Warning,
}

#[derive(clap::Args)]
#[command(next_help_heading = "In CI")]
pub struct Verdict {
    /// The mildest finding that makes the exit status 1
    #[arg(
        long,
        value_enum,
        value_name = "SEVERITY",
        default_value = "error",
        ignore_case = true
    )]
    fail_on: FailOn,
    /// Also add the result to this file, as Markdown
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Link each finding in Markdown to the viewer at this address, such as http://127.0.0.1:8080/
    #[arg(long, value_name = "URL", value_parser = address)]
    viewer: Option<String>,
}

impl Verdict {
    pub fn lint_fails(&self, lint: &Lint) -> bool {
        lint.count(Severity::Error) > 0
            || self.fail_on == FailOn::Warning && !lint.problems.is_empty()
    }

    pub fn diff_fails(&self, diff: &Diff) -> bool {
        let has_any = !diff.statements.is_empty() || !diff.added.is_empty();
        diff.fails() || self.fail_on == FailOn::Warning && has_any
    }

    /// The link that opens a player in the viewer, if there is one.
    pub fn links(&self, engine: &Engine) -> impl Fn(&Setup) -> Option<String> {
        let mut saved = engine.saved_session().clone();
        saved.rules = Some(engine.session().realm().rules());
        // Without any, a link would open the demo.
        let needs = engine.project().sources.iter().filter_map(|source| {
            let path = std::path::absolute(&source.name).ok()?;
            Some(path.file_name()?.to_string_lossy().into_owned())
        });
        let needs: Vec<String> = needs.collect();
        move |setup| {
            let mut bookmark = Bookmark::<()>::new(SavedSession {
                login: setup.login.clone(),
                commands: setup.commands.clone(),
                ..saved.clone()
            });
            (bookmark.selection, bookmark.needs) = (setup.inspect, needs.clone());
            Some(format!(
                "{}{}",
                self.viewer.as_ref()?,
                bookmark.to_fragment()
            ))
        }
    }

    pub fn summarise(&self, markdown: impl FnOnce() -> String) -> Result<()> {
        let Some(path) = &self.summary else {
            return Ok(());
        };
        let file = File::options().create(true).append(true).open(path);
        let written = file.and_then(|mut file| file.write_all(markdown().as_bytes()));
        written.with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Nothing in it may end a Markdown link.
fn address(text: &str) -> Result<String> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-._~:/?=&%+[]@".contains(letter);
    let is_web = text.starts_with("http://") || text.starts_with("https://");
    ensure!(
        is_web && text.chars().all(is_plain),
        "write it as http://HOST/ or https://HOST/PATH, with no spaces, brackets or #"
    );
    Ok(text.to_owned())
}
