//! Lint and diff on a whole AzerothCore world, and on faults that its maintainers have fixed.

use std::collections::BTreeSet;
use std::fs;

use phasescope_core::{Rules, SpawnId};
use phasescope_engine::api::{Code, Diff, Finding, Lint, Problem};
use phasescope_files::Source;
use serde_json::Value;

use super::Bench;

fn wotlk() -> Option<Bench> {
    let sources = testkit::wotlk_sources()?
        .into_iter()
        .flat_map(|path| Source::open(&path).unwrap());
    Some(Bench::new(Rules::AzerothCore, sources.collect()))
}

fn findings(problems: &[Problem]) -> impl Iterator<Item = &Finding> {
    problems
        .iter()
        .flat_map(|problem| &problem.findings)
        .map(|(finding, _)| finding)
}

/// Whether a finding is about one of the things that a case names.
fn is_about(case: &Value, finding: &Finding) -> bool {
    let names = |key: &str, id: Option<u32>| {
        case[key]
            .as_array()
            .unwrap()
            .iter()
            .any(|own| own.as_u64() == id.map(u64::from))
    };
    let ids = finding.subject;
    names("quests", ids.quest)
        || names("creatures", ids.creature)
        || names("gameobjects", ids.gameobject)
        || names("triggers", ids.trigger)
}

fn shows_witness(case: &Value, diff: &Diff) -> bool {
    let witness = &case["witness"];
    let guid = witness["guid"].as_u64().unwrap() as u32;
    let id = if witness["kind"] == "creatures" {
        SpawnId::creature(guid)
    } else {
        SpawnId::gameobject(guid)
    };
    let mut lists = diff.steps.iter().map(|step| {
        if witness["fixed"] == "visible" {
            &step.vanish
        } else {
            &step.appear
        }
    });
    lists.any(|list| list.contains(&id))
}

/// Puts faults back, and gives the names of those that lint or diff then misses.
fn missed(bench: &mut Bench, names: &[String]) -> Vec<String> {
    let read = |name: &String, file| {
        fs::read_to_string(
            testkit::corpus("wotlk/history")
                .unwrap()
                .join(name)
                .join(file),
        )
        .unwrap()
    };
    let diff = bench.diff(&String::from_iter(
        names.iter().map(|name| read(name, "unfix.sql")),
    ));
    let mut missed = Vec::new();
    for name in names {
        let case: Value = serde_json::from_str(&read(name, "case.json")).unwrap();
        if case["provable"] == true
            && !findings(&diff.added).any(|finding| is_about(&case, finding))
        {
            missed.push(format!("{name}: no finding"));
        }
        if !case["witness"].is_null() && !shows_witness(&case, &diff) {
            missed.push(format!("{name}: its spawn is not shown"));
        }
        let tells = |trigger: &Value| {
            diff.portals
                .iter()
                .any(|note| note.text.text.contains(&format!("rigger {trigger}")))
        };
        if !case["triggers"].as_array().unwrap().iter().all(tells) {
            missed.push(format!("{name}: a portal is not shown"));
        }
    }
    missed
}

#[test]
fn past_faults_are_found_and_their_spawns_and_portals_shown() {
    let (Some(mut bench), Some(folder)) = (wotlk(), testkit::corpus("wotlk/history")) else {
        return;
    };
    let names: BTreeSet<String> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    assert!(names.len() > 20);
    // A diff takes seconds, so faults go back together unless they write the same rows.
    let (apart, together): (Vec<String>, Vec<String>) = names.into_iter().partition(|name| {
        [
            "niffelem-fallback",
            "molten-core-exit",
            "northrend-rares",
            "hodir-monuments",
        ]
        .contains(&&**name)
    });
    assert_eq!(
        [missed(&mut bench, &together), missed(&mut bench, &apart)].concat(),
        super::NONE
    );
}

#[test]
fn deleting_a_story_phase_shows_and_fails_on_its_line() {
    let Some(mut bench) = wotlk() else { return };
    let diff = bench.diff(
        "DELETE FROM spell_area WHERE spell = 58932;\nDELETE FROM spell_area WHERE spell = 52597;",
    );
    let step = diff
        .steps
        .iter()
        .find(|step| step.when.text.contains("(12499)") && step.login.events.is_empty())
        .unwrap();
    assert!(
        (95..120).contains(&step.vanish.len()) && (350..400).contains(&step.appear.len()),
        "{:?}",
        step.effects
    );
    let giver = findings(&diff.added)
        .find(|finding| {
            finding.code == Code::QuestGiverHidden && finding.subject.quest == Some(12715)
        })
        .unwrap();
    let line = giver.rows()[0].changed.as_ref().unwrap();
    assert!(
        diff.fails() && (&*line.file, line.line) == ("fix.sql", 2),
        "{giver:?}"
    );
}

#[test]
fn no_labelled_false_alarm_is_raised() {
    let (Some(mut bench), Some(labels)) = (wotlk(), testkit::corpus("wotlk/lint-labels.tsv"))
    else {
        return;
    };
    let Lint {
        problems,
        unsettled,
        ..
    } = bench.lint();
    let (labels, mut checked) = (fs::read_to_string(labels).unwrap(), 0);
    for line in labels.lines().skip(1) {
        let [code, subject, label, cause] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let subject =
            serde_json::from_str(&subject.trim_matches('"').replace("\"\"", "\"")).unwrap();
        let is_in = |problems| {
            findings(problems)
                .any(|finding| finding.code.name() == code && finding.subject == subject)
        };
        match label {
            "false alarm" => assert!(
                !is_in(&problems) && (cause != "indoor floor" || is_in(&unsettled)),
                "{line}"
            ),
            "cannot tell" => continue,
            _ => assert!(is_in(&problems), "{line}"),
        }
        checked += 1;
    }
    assert!(checked > 20);
}
