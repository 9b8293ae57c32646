//! `diff --git`, and the GitHub Action's steps, on a repository laid out as AzerothCore's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use phasescope_engine::Bookmark;
use serde_json::Value;
use tempfile::TempDir;
use testkit::harness::has_program;

use crate::support::run;

const UPDATE: &str = "data/sql/updates/db_world/2024_01_01_00.sql";
const PENDING: &str = "data/sql/updates/pending_db_world/rev_1.sql";
/// It takes the heir out of the phase in which he ends a quest.
const FAULT: &str = "--\nUPDATE creature SET PhaseId = 170, PhaseGroup = 0 WHERE guid = 2;\n";

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

fn git(folder: &Path, line: &str) -> String {
    let output = Command::new("git")
        .args([
            "-c",
            "user.name=A",
            "-c",
            "user.email=a@example.org",
            "-c",
            "commit.gpgsign=false",
        ])
        .args(line.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

struct Repository(TempDir);

impl Repository {
    /// Its base has a fault, which its one update mends.
    fn new() -> Self {
        let read =
            |name| fs::read_to_string(project(&format!("tests/scenarios/{name}.sql"))).unwrap();
        let base = ["common", "cataclysm", "01-giver-in-another-phase/world"].map(read);
        let this = Self(TempDir::new().unwrap());
        this.write("data/sql/base/db_world/all.sql", &base.concat());
        this.write(UPDATE, &read("01-giver-in-another-phase/fix"));
        git(this.path(), "init --quiet --initial-branch=master");
        this.commit();
        this
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn commit(&self) {
        git(self.path(), "add --all");
        git(self.path(), "commit --quiet --message=change");
    }

    /// From another folder, where the paths of the repository are not those of the sources.
    fn diff(&self, arguments: &str) -> (i32, String) {
        let line = format!("diff \"{}\" {arguments}", self.path().display());
        let output = run(&std::env::temp_dir(), &line);
        assert!(output.status < 2, "{}", output.stderr);
        (output.status, output.stdout)
    }

    fn json(&self, base: &str) -> Value {
        serde_json::from_str(&self.diff(&format!("--git {base} --json")).1).unwrap()
    }

    /// The kind and file of each remark.
    fn remarks(&self) -> Vec<String> {
        let diff = self.json("HEAD");
        let remarks = diff["statements"].as_array().unwrap().iter();
        remarks
            .map(|remark| format!("{} {}", remark["kind"], remark["file"]).replace('"', ""))
            .collect()
    }
}

#[test]
fn a_new_file_is_reviewed_on_its_own_line_committed_or_not() {
    if !has_program("git") {
        return;
    }
    let repository = Repository::new();
    assert_eq!(repository.json("HEAD")["tables"], serde_json::json!([]));
    git(repository.path(), "switch --quiet --create work");
    repository.write(PENDING, FAULT);
    let uncommitted = repository.diff("--git master --format github");
    assert_eq!(uncommitted.0, 1);
    assert!(
        uncommitted
            .1
            .starts_with(&format!("::error file={PENDING},line=2,")),
        "{}",
        uncommitted.1
    );

    repository.commit();
    git(repository.path(), "switch --quiet master");
    repository.write(
        "data/sql/updates/db_world/2025.sql",
        "DELETE FROM creature WHERE guid = 1;",
    );
    repository.commit();
    git(repository.path(), "switch --quiet work");
    assert_eq!(repository.diff("--git master --format github"), uncommitted);
    assert!(
        repository
            .diff("--git master")
            .1
            .contains(&format!("{PENDING}:2"))
    );
}

#[test]
fn an_edited_or_deleted_file_is_reviewed_with_what_a_live_database_keeps() {
    if !has_program("git") {
        return;
    }
    let repository = Repository::new();
    let text = fs::read_to_string(repository.path().join(UPDATE)).unwrap();
    repository.write(UPDATE, "-- Never mind.\n");
    assert_eq!(
        repository.remarks(),
        [format!("differs_when_live {UPDATE}")]
    );
    fs::remove_file(repository.path().join(UPDATE)).unwrap();
    assert_eq!(
        repository.remarks(),
        [format!("differs_when_live {UPDATE}")]
    );
    let changes = repository.json("HEAD")["tables"][0]["changes"].clone();
    assert_eq!(
        changes[0]["lines"],
        serde_json::json!([format!("{UPDATE}:2")])
    );
    let (status, annotations) = repository.diff("--git HEAD --format github");
    assert_eq!(status, 1);
    assert!(
        annotations.contains(&format!("::error file={UPDATE},")),
        "{annotations}"
    );

    // Its INSERT has no DELETE before it.
    repository.write(UPDATE, &format!("{text}-- A remark.\n"));
    let diff = repository.json("HEAD");
    assert_eq!(
        (&diff["passes"], &diff["tables"]),
        (&false.into(), &serde_json::json!([]))
    );
    let message = diff["statements"][0]["message"].as_str().unwrap();
    assert!(
        message.ends_with("on a database that has run the earlier files"),
        "{message}"
    );
}

#[test]
fn a_moved_file_changes_nothing_unless_the_updater_misses_it() {
    if !has_program("git") {
        return;
    }
    let repository = Repository::new();
    let (old, new) = (
        repository.path().join(UPDATE),
        repository.path().join(UPDATE.replace("01_00", "02_00")),
    );
    fs::rename(old, &new).unwrap();
    assert_eq!(repository.remarks(), [""; 0]);
    assert_eq!(repository.diff("--git HEAD --fail-on warning").0, 0);
    fs::rename(new, repository.path().join("data/sql/updates/fix.sql")).unwrap();
    assert!(
        repository
            .remarks()
            .contains(&"never_runs data/sql/updates/fix.sql".to_owned())
    );
}

#[test]
fn a_new_warning_fails_only_when_asked_to() {
    if !has_program("git") {
        return;
    }
    let repository = Repository::new();
    repository.write(
        PENDING,
        "UPDATE creature SET PhaseId = 171 WHERE guid = 99;\n",
    );
    assert_eq!(repository.diff("--git HEAD").0, 0);
    let (status, json) = repository.diff("--git HEAD --fail-on warning --json");
    assert!(status == 1 && json.contains("\"passes\":false"), "{json}");

    let lint = |arguments| run(repository.path(), &format!("lint . {arguments}")).status;
    assert_eq!(lint("--write-baseline lint.toml"), 0);
    repository.write(
        PENDING,
        "INSERT INTO creature (guid, id, zoneId, areaId, PhaseId) VALUES (3, 100, 10, 11, 999);\n",
    );
    assert_eq!(
        [
            "--baseline lint.toml",
            "--baseline lint.toml --fail-on warning"
        ]
        .map(lint),
        [0, 1]
    );
}

#[test]
fn a_revision_or_a_repository_that_is_not_there_is_named() {
    if !has_program("git") {
        return;
    }
    let repository = Repository::new();
    let output = run(repository.path(), "diff . --git=--output=x");
    assert!(
        output.status == 2 && output.stderr.contains("has no revision --output=x"),
        "{}",
        output.stderr
    );
    fs::remove_dir_all(repository.path().join(".git")).unwrap();
    let output = run(repository.path(), "diff . --git HEAD");
    assert!(
        output.status == 2 && output.stderr.contains("lies in a git repository"),
        "{}",
        output.stderr
    );
}

/// Runs the review step of action.yml in a clone of depth 1. Returns its status, log and summary.
fn review(origin: &Repository, branch: &str, event: &[(&str, &str)]) -> (i32, String, String) {
    let runner = TempDir::new().unwrap();
    let url = format!("file://{}", origin.path().display());
    git(
        runner.path(),
        &format!("clone --quiet --depth=1 --branch={branch} {url} work"),
    );
    let (work, summary) = (runner.path().join("work"), runner.path().join("summary"));
    let action = fs::read_to_string(project("action.yml")).unwrap();
    let (inputs, steps) = action.split_once("\nruns:").unwrap();
    let mut step = Command::new("bash");
    for line in steps
        .split_once("name: Review the change")
        .unwrap()
        .1
        .lines()
    {
        match line.trim().split_once(": ") {
            Some(("run", script)) => _ = step.args(["-c", script]),
            Some((variable, value)) if let Some(input) = value.strip_prefix("${{ inputs.") => {
                let declared = format!("\n  {}:\n", input.trim_end_matches(" }}"));
                let (_, default) = inputs
                    .split_once(&declared)
                    .unwrap()
                    .1
                    .split_once("    default: ")
                    .unwrap();
                step.env(variable, default.lines().next().unwrap().trim_matches('"'));
            }
            _ => {}
        }
    }
    let output = step
        .current_dir(&work)
        .env("GITHUB_ACTION_PATH", project(""))
        .env("GITHUB_SHA", git(&work, "rev-parse HEAD"))
        .env("GITHUB_STEP_SUMMARY", &summary)
        .env("RUNNER_TEMP", runner.path())
        .env("INPUT_PROGRAM", env!("CARGO_BIN_EXE_phasescope"))
        .envs([("GITHUB_REF", "refs/heads/work"), ("EVENT_BASE", "")])
        .envs(event.iter().copied())
        .output()
        .unwrap();
    assert!(!work.join("ran").exists(), "a text was run as a command");
    let log = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (
        output.status.code().unwrap(),
        log,
        fs::read_to_string(summary).unwrap_or_default(),
    )
}

#[cfg(unix)]
#[test]
fn the_action_annotates_a_pull_request_and_links_to_the_fault() {
    if !has_program("git") {
        return;
    }
    let origin = Repository::new();
    let fork = git(origin.path(), "rev-parse HEAD");
    git(origin.path(), "switch --quiet --create work");
    let name = "data/sql/updates/pending_db_world/$(touch ran), 100%.sql";
    let rename =
        "UPDATE creature_template SET name = '<b>[x](y)\\n::error::@all' WHERE entry = 101;\n";
    origin.write(name, &format!("{FAULT}{rename}"));
    origin.commit();
    git(origin.path(), "switch --quiet master");
    origin.write(
        "data/sql/updates/db_world/2025.sql",
        "UPDATE creature SET position_z = 1 WHERE guid = 1;",
    );
    origin.commit();
    git(origin.path(), "switch --quiet --create merge");
    git(origin.path(), "merge --quiet --no-edit work");

    let pull_request = [("GITHUB_REF", "refs/pull/1/merge"), ("EVENT_BASE", &*fork)];
    let runs = [
        review(&origin, "merge", &pull_request),
        review(&origin, "work", &[("EVENT_BASE", &fork)]),
        review(
            &origin,
            "work",
            &[
                ("INPUT_BASE", "master"),
                ("INPUT_SOURCES", "\n data/sql\r\n"),
            ],
        ),
    ];
    for (status, log, summary) in runs {
        assert_eq!(status, 1, "{log}");
        let place =
            "::error file=data/sql/updates/pending_db_world/$(touch ran)%2C 100%25.sql,line=2,";
        let mut errors = log
            .lines()
            .filter(|line| line.starts_with("::error"))
            .peekable();
        assert!(
            errors.peek().is_some() && errors.all(|line| !line.starts_with("::error::")),
            "{log}"
        );
        assert!(log.contains(place), "{log}");
        assert!(
            summary.starts_with("## The patch changes 2 rows"),
            "{summary}"
        );
        assert!(
            !["<b>", "[x]", "@all"]
                .iter()
                .any(|markup| summary.contains(markup)),
            "{summary}"
        );

        let (_, added) = summary.split_once("### Findings added").unwrap();
        let (_, link) = added.split_once("(http://127.0.0.1:8080/").unwrap();
        let fragment = link.split(')').next().unwrap();
        let bookmark = Bookmark::<()>::from_fragment(fragment).unwrap().unwrap();
        assert!(bookmark.selection.is_some() && !bookmark.saved.login.quests.is_empty());
    }

    assert_eq!(review(&origin, "master", &[("EVENT_BASE", &fork)]).0, 0);
    let (status, log, summary) = review(
        &origin,
        "work",
        &[("INPUT_BASE", &fork), ("INPUT_SOURCES", "$(touch ran)")],
    );
    assert!(
        status == 2 && summary.is_empty() && log.contains("Nothing was checked"),
        "{log}"
    );
}
