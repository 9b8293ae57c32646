//! `lint`, `diff` and `run`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{folder, run};

const WORLD: &str = "\
INSERT INTO phase_area (AreaId, PhaseId) VALUES (11, 170);
INSERT INTO quest_template (ID, LogTitle) VALUES (1, '100%\\n::error::forged');
INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ElseGroup, ConditionTypeOrReference, ConditionValue1, NegativeCondition) VALUES
(26, 170, 11, 1, 8, 1, 1),
(26, 170, 11, 2, 28, 1, 1);
";

fn faulty() -> TempDir {
    folder(&[("world.sql", WORLD)])
}

fn scenarios() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/scenarios")
}

#[test]
fn lint_fails_on_an_error_in_every_format() {
    let folder = faulty();
    let lint = |flags: &str| {
        let output = run(folder.path(), &format!("lint world.sql {flags}"));
        assert_eq!(output.status, 1, "{}", output.stderr);
        output.stdout
    };
    let finding = &serde_json::from_str::<Value>(&lint("--json")).unwrap()["findings"][0];
    assert_eq!(
        [&finding["code"], &finding["severity"]],
        ["condition-always-true", "error"]
    );
    assert_eq!(finding["subject"], json!({ "area": 11, "phase": 170 }));
    assert!(finding["message"].is_string() && finding["rows"][0]["line"] == 4);
    assert!(
        lint("").starts_with("error[condition-always-true]: Phase 170 in area 11 is always on")
    );
    assert!(lint("--all").contains("see it with: --area 11 --quest 1="));
    assert!(lint("--format markdown").contains("```sql"));
    let annotations = lint("--format github");
    assert!(annotations.starts_with("::error file=world.sql,line=4,title=condition-always-true::"));
    assert!(
        annotations.lines().count() == 1 && annotations.contains("100%25%0A"),
        "{annotations}"
    );
    assert_eq!(
        run(folder.path(), "lint world.sql --code area-gap").status,
        0
    );
}

#[test]
fn suggested_sql_goes_through_diff() {
    let folder = faulty();
    fs::write(
        folder.path().join("fix.sql"),
        run(folder.path(), "lint world.sql --sql").stdout,
    )
    .unwrap();
    let diff = run(folder.path(), "diff world.sql --patch fix.sql --json").json();
    assert_eq!(diff["mended"][0]["code"], "condition-always-true");
    assert_eq!(
        diff["steps"][0]["phases"],
        json!({ "before": [170], "after": [] })
    );
    assert!(
        run(folder.path(), "diff world.sql --patch fix.sql")
            .stdout
            .contains("The player no longer has phase 170.")
    );
    assert_eq!(run(folder.path(), "lint world.sql fix.sql").status, 0);

    fs::write(
        folder.path().join("bad.sql"),
        "\nUPDATE phase_area SET = 1;",
    )
    .unwrap();
    let failed = run(
        folder.path(),
        "diff world.sql --patch fix.sql bad.sql --format github",
    );
    assert!(
        failed.status == 1
            && failed
                .stdout
                .starts_with("::error file=bad.sql,line=2,title=fails::"),
        "{}",
        failed.stdout
    );
    assert!(
        failed
            .stdout
            .contains("::notice title=could not be told::1 statement did not run")
    );
    assert_eq!(
        run(folder.path(), "diff world.sql --patch missing.sql").status,
        2
    );
}

#[test]
fn a_baseline_leaves_only_new_findings() {
    let folder = folder(&[
        ("world.sql", WORLD),
        (
            "more.sql",
            &WORLD.replace("11", "12").replace("INSERT", "REPLACE"),
        ),
    ]);
    let status = |line| run(folder.path(), line).status;
    assert_eq!(status("lint world.sql --write-baseline known.toml"), 0);
    assert_eq!(status("lint world.sql --baseline known.toml"), 0);
    let new = run(
        folder.path(),
        "lint more.sql world.sql --baseline known.toml",
    );
    assert!(new.status == 1 && new.stdout.contains("area 12") && !new.stdout.contains("area 11"));
    assert_eq!(status("lint more.sql --write-baseline world.sql"), 2);
    assert_eq!(
        fs::read_to_string(folder.path().join("world.sql")).unwrap(),
        WORLD
    );
}

#[test]
fn every_scenario_shows_its_fault_and_passes_with_its_fix() {
    let all = run(&scenarios(), "run .");
    assert!(
        all.status == 0 && all.stderr.is_empty(),
        "{}{}",
        all.stdout,
        all.stderr
    );
    let folders = scenarios()
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let folders: Vec<PathBuf> = folders.filter(|path| path.is_dir()).collect();
    assert!(folders.len() >= 15);
    for folder in folders {
        let mended = run(&folder, "run fault.toml --source fix.sql");
        assert_eq!(mended.status, 1, "{folder:?}: {}", mended.stdout);
    }
}

#[test]
fn run_names_what_fails_and_carries_on_past_a_bad_file() {
    let scenario =
        "version = 1\nsources = ['world.sql']\nlogin.area = 11\n[[step]]\nexpect.phases = []\n";
    let folder = folder(&[
        ("world.sql", WORLD),
        ("a.toml", "version = 1\nstep = 3"),
        ("b.toml", scenario),
    ]);
    let failed = run(folder.path(), "run b.toml");
    assert!(
        failed.status == 1
            && failed
                .stdout
                .contains("b.toml:5: expected phases [], but found [170]"),
        "{}",
        failed.stdout
    );
    let both = run(folder.path(), "run a.toml b.toml --json");
    assert!(
        both.status == 2 && both.stderr.contains("a.toml:2: "),
        "{}",
        both.stderr
    );
    assert_eq!(
        serde_json::from_str::<Value>(&both.stdout).unwrap()["failed"],
        1
    );
}

#[test]
fn an_entry_keeps_the_caveats_of_its_spawns() {
    let world = "INSERT INTO creature_template (entry, name, flags_extra) VALUES (7, 'Marker', 128);
        INSERT INTO creature (guid, id1, map, phaseMask, position_x, position_y, position_z) VALUES (1, 7, 0, 1, 0, 0, 0);";
    let folder = folder(&[("world.sql", world)]);
    let answer = run(folder.path(), "why world.sql --entry 7").stdout;
    assert!(answer.contains("It is a trigger NPC"), "{answer}");
}
