//! Answers on the real files.

use serde_json::{Value, json};

use crate::support::{REAL_WORLD, corpus, run};

const CLASSIC: &str = "client/1.12.1-5875 world/open-realm";

fn visible(see: &Value) -> &Vec<Value> {
    see["creatures"]["visible"].as_array().unwrap()
}

fn place(see: &Value) -> Value {
    ["map", "x", "y", "z", "orientation"]
        .map(|key| see["player"][key].clone())
        .into()
}

#[test]
fn highbank_fills_when_its_quest_is_rewarded() {
    let Some(corpus) = corpus() else { return };
    let see = |more: &str| {
        run(
            &corpus,
            &format!("see {REAL_WORLD} --map 0 --at -4900,-6600 --json {more}"),
        )
        .json()
    };
    let before = see("");
    assert_eq!(
        (
            &before["rules"],
            &before["player"]["area"],
            &before["phases"]
        ),
        (&json!("firelands"), &json!(5140), &json!([361]))
    );
    assert!((before["player"]["z"].as_f64().unwrap() - 9.41).abs() < 0.01);
    assert_eq!(visible(&before).len(), 458);
    assert!(!visible(&before).contains(&json!(250215)));

    let after = see("--do \"quest 28598 rewarded\"");
    assert_eq!(
        (visible(&after).len(), &after["phases"]),
        (5680, &json!([169, 361]))
    );
    assert!(visible(&after).contains(&json!(250215)));
    assert_eq!(
        after["creatures"],
        see("--quest 28598=rewarded")["creatures"]
    );
}

#[test]
fn gilneas_empties_under_firelands_after_last_stand() {
    let Some(corpus) = corpus() else { return };
    let see = |more: &str| {
        run(
            &corpus,
            &format!("see {REAL_WORLD} --map 654 --at -1920,2550 --json {more}"),
        )
        .json()
    };
    assert_eq!(
        (
            visible(&see("")).len(),
            visible(&see("--quest 14222=rewarded")).len()
        ),
        (162, 6)
    );
}

#[test]
fn the_gilneas_coast_sinks_under_trinity() {
    let Some(corpus) = corpus() else { return };
    let player = "--rules trinity --map 654 --at -1920,2550 --quest 14222=rewarded --quest 14321=rewarded --json";
    let see = |more: &str| {
        run(
            &corpus,
            &format!(
                "see {REAL_WORLD} world/assembled-434/gilneas_phase_spells.sql {player} {more}"
            ),
        )
        .json()
    };
    let before = see("");
    assert_eq!(
        (visible(&before).len(), &before["visible_maps"]),
        (259, &json!([]))
    );
    for change in ["--quest 14386=rewarded", "--do \"quest 14386 rewarded\""] {
        let after = see(change);
        assert_eq!(
            (visible(&after).len(), &after["visible_maps"]),
            (279, &json!([655])),
            "{change}"
        );
    }
}

#[test]
fn without_spell_effects_gilneas_is_undetermined_and_the_file_is_named() {
    let Some(corpus) = corpus() else { return };
    let output = run(
        &corpus,
        &format!(
            "see {REAL_WORLD} --rules trinity --map 654 --at -1920,2550 --quest 14321=rewarded --json"
        ),
    );
    let see = output.json();
    assert!(see["creatures"]["undetermined"].as_array().unwrap().len() > 4000);
    assert!(
        see["notes"][0]
            .as_str()
            .unwrap()
            .contains("SpellEffect.dbc")
    );
}

#[test]
fn why_leads_from_a_hidden_creature_to_its_conditions() {
    let Some(corpus) = corpus() else { return };
    let why = run(
        &corpus,
        &format!("why {REAL_WORLD} --map 0 --at -4900,-6600 --creature 250215 --json"),
    )
    .json();
    assert_eq!(why["verdict"], "hidden");
    let condition = why["rows"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["table"] == "conditions")
        .unwrap();
    let dump = std::fs::read_to_string(corpus.join(condition["file"].as_str().unwrap())).unwrap();
    assert!(
        dump.lines()
            .nth(condition["line"].as_u64().unwrap() as usize - 1)
            .unwrap()
            .contains("(26,169,5140,")
    );
}

#[test]
fn gps_reads_the_servers_tiles() {
    let Some(corpus) = corpus() else { return };
    let gps = run(
        &corpus,
        "gps client/4.3.0-15050 client/server-maps-4.3.0 --map 0 --at -4900,-6600 --json",
    )
    .json();
    assert_eq!((&gps["area"], &gps["zone"]), (&json!(5140), &json!(4922)));
    assert!((gps["height"].as_f64().unwrap() - 9.41).abs() < 0.01);
}

#[test]
fn trigger_78_leads_into_the_deadmines() {
    let Some(corpus) = corpus() else { return };
    for convention in ["trinity", "open-realm"] {
        let walk = "--map 0 --at -11208,1665,25 --do \"walk -11208 1700 25\"";
        let see = run(
            &corpus,
            &format!("see {CLASSIC} {walk} --triggers {convention} --json"),
        )
        .json();
        assert_eq!(place(&see), json!([36, -16.4, -383.07, 61.78, 1.86]));
        let teleport = see["events"]
            .as_array()
            .unwrap()
            .iter()
            .find(|event| event["kind"] == "teleport")
            .unwrap();
        assert_eq!(
            (&teleport["trigger"], &teleport["map"]),
            (&json!(78), &json!(36))
        );
    }
}

#[test]
fn maps_load_directly_and_places_are_found_by_name() {
    let Some(corpus) = corpus() else { return };
    let commands = [
        ("map 36", 36),
        ("map 33", 33),
        ("warp deadmines", 36),
        ("warp stormwind", 0),
        ("warp scarlet monastery graveyard", 189),
    ];
    for (command, map) in commands {
        let see = run(
            &corpus,
            &format!("see {CLASSIC} --map 0 --do \"{command}\" --json"),
        )
        .json();
        assert_eq!(see["player"]["map"], map, "{command}");
    }
}
