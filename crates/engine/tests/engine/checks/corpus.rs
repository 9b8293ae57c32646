//! Lint and diff on the real world, when the corpus is there.

use phasescope_core::{PhaseId, Rules, TriggerRules};
use phasescope_engine::api::{Code, Severity};
use phasescope_engine::question;
use phasescope_files::Source;

use super::Bench;

fn open(rules: Rules, paths: &[&str]) -> Option<Bench> {
    let corpus = testkit::corpus("")?;
    let sources = paths
        .iter()
        .flat_map(|path| Source::open(&corpus.join(path)).unwrap());
    Some(Bench::new(rules, sources.collect()))
}

fn real_world() -> Option<Bench> {
    open(
        Rules::Firelands,
        &[
            "client/4.3.0-15050",
            "client/server-maps-4.3.0",
            "world/assembled-434/world_434_mariadb_dump.sql",
        ],
    )
}

#[test]
fn highbank_s_phase_is_always_on_until_the_suggested_sql_is_applied() {
    let Some(mut bench) = real_world() else {
        return;
    };
    let code = Code::ConditionAlwaysTrue;
    for rules in [Rules::Trinity, Rules::Firelands] {
        bench = bench.under(rules, TriggerRules::Trinity);
        assert_eq!(
            bench.found(code),
            ["error: area 5140, phase 361", "error: area 5424, phase 361"]
        );
    }
    let sql = bench.suggested(code);
    let diff = bench.diff(&sql);
    assert!(
        !diff.fails()
            && diff
                .statements
                .iter()
                .all(|remark| remark.kind.severity() == Severity::Warning)
    );
    assert!(
        diff.mended
            .iter()
            .any(|problem| problem.code == code && problem.findings.len() == 2)
    );
    let [step] = &diff.steps[..] else {
        panic!("{:?}", diff.steps)
    };
    assert!(
        step.when
            .text
            .ends_with("once Aiming High (28598) is complete")
            && step.appear.is_empty(),
        "{}",
        step.when
    );
    for (area, state, is_on) in [5140, 5424].into_iter().flat_map(|area| {
        [
            (area, "none", true),
            (area, "taken", true),
            (area, "complete", false),
            (area, "rewarded", false),
        ]
    }) {
        bench
            .0
            .ask(question::Run(vec![format!(
                "map 0\narea {area}\nquest 28598 {state}"
            )]))
            .unwrap();
        assert_eq!(
            bench.0.session().phasing().shift().holds(PhaseId(361)),
            is_on,
            "{area} {state}"
        );
    }
}

#[test]
fn migration_59_moves_trigger_creatures_into_a_phase_that_nothing_grants() {
    let Some(mut bench) = real_world() else {
        return;
    };
    let folder = testkit::corpus("world/firelands-next/migrations").unwrap();
    let mut files = folder.read_dir().unwrap().map(|entry| entry.unwrap());
    let migration = files
        .find(|entry| entry.file_name().to_string_lossy().starts_with("59_"))
        .unwrap();
    let diff = bench.diff(&std::fs::read_to_string(migration.path()).unwrap());
    assert_eq!(
        (diff.tables[0].changed, diff.tables[0].changes.len()),
        (1580, 1)
    );
    assert_eq!(
        diff.moves[0].text.text,
        "1,580 trigger creatures move from phase 169 into phase 1, which no row grants there."
    );
    let added = diff.added.iter().flat_map(|problem| &problem.findings);
    let mut ungranted = added
        .filter(|(finding, _)| finding.code == Code::PhaseNeverGranted)
        .peekable();
    assert!(
        ungranted.peek().is_some()
            && ungranted.all(|(finding, _)| finding.subject.phase == Some(1))
    );
    assert!(diff.fails() && diff.steps.iter().all(|step| step.appear.is_empty()));
}

#[test]
fn open_realm_s_own_teleports_arrive_inside_others() {
    let Some(bench) = open(
        Rules::Firelands,
        &["client/1.12.1-5875", "world/open-realm"],
    ) else {
        return;
    };
    let loops = bench
        .under(Rules::Firelands, TriggerRules::OpenRealm)
        .found(Code::TeleportLoop);
    // Trigger 2221 lands exactly on a face of 2214, which counts in the server's 32-bit floats.
    assert!(
        loops.len() == 22 && loops.contains(&"error: trigger 145".to_owned()),
        "{loops:?}"
    );
}
