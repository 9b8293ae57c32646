use phasescope_server::limits;
use serde_json::json;

use crate::support::{Host, assert_says, player};

#[test]
fn see_answers_for_a_player_and_their_commands() {
    let host = Host::on_world();
    let before = host.ask("see", &json!({ "player": player() })).json(200);
    assert_eq!(before["creatures"]["visible"], json!([1, 3, 4]));

    let question =
        json!({ "rules": "trinity", "player": player(), "commands": ["quest 7 rewarded"] });
    let after = host.ask("see", &question).json(200);
    assert_eq!(after["rules"], "trinity");
    assert_eq!(after["phases"], json!([170]));
    assert_eq!(after["creatures"]["visible"], json!([2]));

    let question = json!({ "player": { "area": 12, "map": 0, "quests": { "7": "rewarded" } } });
    assert_eq!(host.ask("see", &question).json(200)["phases"], json!([170]));
}

#[test]
fn why_cites_the_line_of_the_condition() {
    let question = json!({ "player": player(), "subject": { "creature": 2 } });
    let why = Host::on_world().ask("why", &question).json(200);
    assert_eq!(why["verdict"], "hidden");
    let rows = why["rows"].as_array().unwrap();
    assert!(
        rows.iter()
            .any(|row| row["table"] == "conditions" && row["line"] == 6),
        "{why}"
    );
}

#[test]
fn with_no_source_it_serves_the_demo() {
    let host = Host::on(&[]);
    let status = host.get("/api/v1/status").json(200);
    assert!(status["tables"]["creature"].as_u64().unwrap() > 50);
    let see = host.request("POST /api/v1/see", &[], "").json(200);
    assert_eq!(see["player"]["map"], phasescope_demo::hint::MAP);
}

#[test]
fn how_gives_commands_that_see_confirms_and_lint_finds_the_planted_fault() {
    let host = Host::on(&[]);
    let hidden = host.ask("see", &json!({})).json(200)["creatures"]["hidden"][0].take();
    let how = host
        .ask("how", &json!({ "subject": { "creature": hidden } }))
        .json(200);
    assert_eq!(how["reachable"], true, "{how}");
    let after = host
        .ask("see", &json!({ "commands": how["commands"] }))
        .json(200);
    assert!(
        after["creatures"]["visible"]
            .as_array()
            .unwrap()
            .contains(&hidden)
    );

    let lint = host.ask("lint", &json!({})).json(200);
    let mut findings = lint["findings"].as_array().unwrap().iter();
    let always = findings.find(|finding| finding["code"] == "condition-always-true");
    assert_eq!(always.unwrap()["subject"]["phase"], 176);
}

#[test]
fn bad_questions_are_refused_with_their_cause() {
    let host = Host::on_world();
    let too_long = " ".repeat(limits::QUESTION_BYTES + 1);
    let too_many = json!({ "commands": vec!["relog"; 20_001] }).to_string();
    for (line, body, status, cause) in [
        ("POST /api/v1/see", "{", 400, "line 1"),
        ("POST /api/v1/see", r#"{"playr": {}}"#, 400, "playr"),
        (
            "POST /api/v1/see",
            r#"{"commands": ["dance"]}"#,
            400,
            "dance",
        ),
        (
            "POST /api/v1/see",
            r#"{"commands": ["talk 99"]}"#,
            422,
            "99",
        ),
        ("POST /api/v1/see", &too_many, 422, "at most 20000"),
        ("POST /api/v1/see", &too_long, 413, "limit"),
        ("POST /api/v1/why", "{}", 422, "subject"),
        (
            "POST /api/v1/why",
            r#"{"subject": {"creature": 99}}"#,
            422,
            "99",
        ),
        ("GET /api/v1/see", "", 405, "method"),
        ("GET /api/v2/see", "", 404, "no such route"),
    ] {
        assert_says(&host.request(line, &[], body).json(status)["error"], cause);
    }
}
