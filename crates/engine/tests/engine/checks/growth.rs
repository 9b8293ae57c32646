//! Lint on an area with so many conditions that it goes by its proofs alone.

use phasescope_core::{Rules, SpawnId, Verdict};
use phasescope_engine::api::Subject;
use testkit::growth::{else_groups, phase_per_quest};

use super::{Bench, sql};

fn bench(world: &str) -> Bench {
    Bench::new(Rules::Trinity, vec![sql("world.sql", world)])
}

#[test]
fn each_quest_costs_the_same_findings_and_bytes_however_many_there_are() {
    for world in [phase_per_quest, else_groups] {
        // The first is small enough to be played.
        let [played, proven, large] = [30, 150, 600].map(|count| {
            let lint = bench(&world(count)).lint();
            assert_eq!(lint.unsettled.len(), 0);
            let findings = lint.problems.iter().flat_map(|problem| &problem.findings);
            let (findings, bytes) = (findings.count(), serde_json::to_vec(&lint).unwrap().len());
            (findings as f64 / f64::from(count), bytes / count as usize)
        });
        assert!(
            played.0 >= 1.0 && played.0 == proven.0 && proven.0 == large.0,
            "{played:?} {proven:?} {large:?}"
        );
        assert!(large.1 < proven.1 * 5 / 4, "{proven:?} {large:?}");
    }
}

#[test]
fn the_player_of_a_proven_finding_does_not_see_its_spawn() {
    for world in [phase_per_quest, else_groups] {
        let mut bench = bench(&world(150));
        let problems = bench.lint().problems.into_iter();
        let findings = Vec::from_iter(problems.flat_map(|problem| problem.findings));
        assert!(findings.len() >= 150);
        for (finding, _) in findings.iter().step_by(7) {
            let Some(Subject::Creature(guid)) = finding.setup.as_ref().unwrap().inspect else {
                panic!("{finding:?} inspects no creature");
            };
            let session = bench.set_up(finding);
            let verdict = session
                .judge(SpawnId::creature(guid))
                .map(|judged| judged.verdict);
            assert_eq!(verdict, Some(Verdict::Hidden), "{}", finding.message.text);
        }
    }
}
