//! The files that users keep: scenarios and baselines.

use phasescope_core::Rules;
use phasescope_engine::api::Run;
use phasescope_engine::{Baseline, MAX_STORED_BYTES, Scenario, question};

use super::Bench;

/// Every key of the first version, which every later release must read.
const SCENARIO: &str = r#"version = 1
title = "The raid"
demo = true
sources = ["more.sql"]
rules = "trinity"
triggers = "trinity"
as_shipped = false

[login]
map = 900
at = { x = 340, y = 268.0 }
level = 10
quests = { 9001 = "rewarded" }

[[step]]
expect.area = 9002
expect.has_floor = true
expect.phases = [171, 169]
expect.swaps = []
expect.auras = []
expect.offers = []
expect.takes = []

[[step]]
do = [".quest reward 9002", "go 240 268 14"]

[step.expect]
map = 902
teleports = [9001]
refused = []
arrived_inside = []
creatures = { visible = [], hidden = [], undetermined = [] }
gameobjects = { visible = [] }

[lint]
errors = 1
warnings = 2
finds = [{ code = "condition-always-true", severity = "error", subject = { area = 9003, phase = 176 } }]
lacks = [{ code = "teleport-loop" }]
"#;

const BASELINE: &str = r#"version = 1
known = [
  { code = "condition-always-true", severity = "warning", subject = { area = 9003, phase = 176 } },
  { code = "quest-ender-hidden", severity = "error", subject = { quest = 9013 } },
  { code = "area-cycle", severity = "error", subject = { } },
]
"#;

fn demo() -> Bench {
    Bench::new(Rules::Trinity, vec![phasescope_demo::source()])
}

fn run(bench: &mut Bench, bytes: impl Into<Vec<u8>>) -> Run {
    bench
        .0
        .ask(question::RunScenario {
            name: "a.toml".into(),
            bytes: bytes.into(),
        })
        .unwrap()
}

fn refusal(text: &str) -> String {
    Scenario::read("a.toml", text.as_bytes())
        .err()
        .unwrap()
        .message
}

#[test]
fn the_first_version_is_read_however_windows_saves_it() {
    let (mut bench, windows) = (
        demo(),
        "\u{FEFF}".to_owned() + &SCENARIO.replace('\n', "\r\n"),
    );
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let capitals = SCENARIO
        .replace("trinity", "Trinity")
        .replace("rewarded", "Rewarded ")
        .replace("teleport-loop", "TELEPORT-LOOP");
    for bytes in [
        SCENARIO.into(),
        windows.into_bytes(),
        utf16,
        capitals.into_bytes(),
    ] {
        let run = run(&mut bench, bytes);
        assert_eq!(
            (run.failures, run.expectations, run.saved.commands.len()),
            (vec![], 15, 2)
        );
    }
}

#[test]
fn each_unmet_expectation_has_its_line() {
    let mut bench = demo();
    let wrong = [
        (
            "area = 9002",
            "area = 9001",
            16,
            "expected the area to be 9001, but it is 9002",
        ),
        (
            "[171, 169]",
            "[169]",
            18,
            "expected phases [169], but found [169, 171]",
        ),
        (
            "teleports = [9001]",
            "teleports = []",
            29,
            "expected teleports [], but found [9001]",
        ),
        (
            "hidden = []",
            "hidden = [\n7777]",
            33,
            "expected creature 7777 to be hidden, but there is no such spawn",
        ),
        ("go 240 268 14", "warp Atlantis", 25, "`warp Atlantis`"),
        (
            "errors = 1",
            "errors = 0",
            36,
            "expected 0 errors, but lint finds 1",
        ),
        (
            "phase = 176",
            "phase = 170",
            38,
            "expected lint to find the error condition-always-true for area 9003, phase 170",
        ),
        (
            "teleport-loop",
            "quest-ender-hidden",
            39,
            "expected lint not to find quest-ender-hidden",
        ),
    ];
    for (right, wrong, line, message) in wrong {
        let failures = run(&mut bench, SCENARIO.replace(right, wrong)).failures;
        assert!(
            failures.len() == 1
                && failures[0].line == line
                && failures[0].message.starts_with(message),
            "{failures:?}"
        );
    }
}

#[test]
fn a_slip_is_refused_with_its_place() {
    assert!(
        refusal(&SCENARIO.replace("expect.swaps", "expect.swap"))
            .starts_with("a.toml:19: unknown field `swap`")
    );
    assert!(refusal(&SCENARIO.replace(".quest reward 9002", "qest 1")).starts_with("a.toml:25: "));
    assert!(refusal("title = 'x'").contains("must start with `version = 1`"));
    assert!(
        refusal("version = 2\nnew = true").contains("version 2, and this release reads up to 1")
    );
    assert!(refusal(&" ".repeat(MAX_STORED_BYTES + 1)).contains("over the limit"));
    assert!(
        refusal(&format!("version = 1\nsources = {}", "[".repeat(100_000)))
            .starts_with("a.toml:2: ")
    );
}

#[test]
fn a_saved_session_passes_until_the_data_changes() {
    let mut bench = demo();
    let commands = "quest 9001 rewarded\ngo 240 268 14\nwarp WrenhavenQuay";
    bench.0.ask(question::Run(vec![commands.into()])).unwrap();
    let saved = bench
        .0
        .ask(question::SaveScenario {
            title: "\"Quoted\"\n[x]".into(),
        })
        .unwrap();
    let passed = run(&mut bench, saved.clone());
    assert_eq!(
        (&passed.failures[..], &passed.saved, &*passed.title),
        (&[][..], bench.0.saved_session(), "\"Quoted\"\n[x]")
    );
    assert!(
        saved.contains("demo = true") && passed.expectations > 20,
        "{saved}"
    );
    bench.diff("DELETE FROM phase_area WHERE PhaseId = 171;");
    assert!(
        run(&mut bench, saved)
            .failures
            .iter()
            .any(|unmet| unmet.reason.is_some())
    );
}

#[test]
fn a_baseline_covers_what_it_lists_but_not_a_warning_that_became_an_error() {
    let lint = demo().lint();
    let apply = |text: &str| {
        let mut lint = lint.clone();
        let counts = Baseline::read("b.toml", text.as_bytes())
            .unwrap()
            .apply(&mut lint);
        (
            counts,
            Vec::from_iter(lint.problems.iter().map(|problem| problem.code.name())),
        )
    };
    assert_eq!(apply(&Baseline::write(&lint)), ((3, 0), vec![]));
    assert_eq!(
        apply(BASELINE),
        ((1, 2), vec!["condition-always-true", "phase-never-granted"])
    );
}

#[test]
fn damaged_files_are_read_or_refused_by_name() {
    let mut bench = Bench::new(Rules::Trinity, Vec::new());
    let mut read = 0;
    for bytes in testkit::mutations(SCENARIO.as_bytes(), 3000) {
        match bench.0.ask(question::RunScenario {
            name: "a.toml".into(),
            bytes,
        }) {
            Ok(_) => read += 1,
            Err(failure) => assert!(failure.message.starts_with("a.toml:"), "{failure}"),
        }
    }
    for bytes in testkit::mutations(BASELINE.as_bytes(), 3000) {
        match Baseline::read("b.toml", &bytes) {
            Ok(_) => read += 1,
            Err(failure) => assert!(failure.message.starts_with("b.toml:"), "{failure}"),
        }
    }
    assert!(read > 0);
}
