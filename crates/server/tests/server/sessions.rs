use std::time::Duration;

use phasescope_server::limits;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Client, Host, WORLD, assert_says, creatures, folder};

fn resume(host: &Host, welcome: &Value, seq: u64) -> Client {
    let mut client = host.socket("/api/v1/session");
    client.send(&json!({ "resume": { "session": welcome["session"], "seq": seq } }));
    client
}

#[test]
fn a_command_gives_the_packet_then_creates_then_out_of_range() {
    let host = Host::on_world();
    let answer = host.log_in(json!({})).run("quest 7 rewarded");
    let kinds = answer["events"]
        .as_array()
        .unwrap()
        .iter()
        .map(|event| &event["kind"]);
    assert_eq!(Vec::from_iter(kinds), ["phases", "create", "out_of_range"]);
    assert_eq!(answer["seq"], 2);
    assert_eq!(creatures(&answer, "create"), [2]);
    assert_eq!(creatures(&answer, "out_of_range"), [1, 3]);
}

#[test]
fn the_rule_set_and_the_scope_decide_the_range() {
    let host = Host::on_world();
    for (fields, expected) in [
        (json!({ "rules": "trinity" }), vec![1]),
        (json!({ "rules": "firelands" }), vec![1, 3]),
        (json!({ "rules": "trinity", "scope": "map" }), vec![1, 3, 4]),
    ] {
        assert_eq!(creatures(&host.log_in(fields).welcome, "create"), expected);
    }
}

#[test]
fn a_bad_message_is_answered_and_the_session_goes_on() {
    let host = Host::on_world();
    let mut client = host.log_in(json!({}));
    for (message, cause) in [
        (json!({ "command": "dance" }), "dance"),
        (json!({ "command": "talk 99" }), "99"),
        (json!({ "login": {} }), "already"),
        (json!([1]), "cannot be read"),
    ] {
        client.send(&message);
        assert_says(&client.next()["message"], cause);
    }
    for damaged in testkit::mutations(br#"{"command": "go -4900.5 6600 9.4 0 1.5"}"#, 150) {
        client
            .socket
            .send(Message::text(
                String::from_utf8_lossy(&damaged).into_owned(),
            ))
            .unwrap();
        assert!(client.next()["seq"].is_u64());
    }
    client.run("go 5 5 0 0");
    client.run("area 12");
    assert_eq!(creatures(&client.run("quest 7 rewarded"), "create"), [2]);
}

#[test]
fn a_bad_start_or_an_oversized_message_closes_the_socket() {
    let host = Host::on_world();
    for (first, cause) in [
        (json!({ "command": "relog" }), "`login` first"),
        (
            json!({ "login": { "player": { "character": 5 } } }),
            "character",
        ),
        (json!({ "login": { "name": "x".repeat(49) } }), "48"),
        (
            json!({ "resume": { "session": "guess", "seq": 0 } }),
            "has ended",
        ),
    ] {
        let mut client = host.socket("/api/v1/session");
        client.send(&first);
        assert_says(&client.next()["message"], cause);
        assert_eq!(client.close_code(), 1008);
    }
    let mut client = host.log_in(json!({}));
    client.send(&json!({ "command": "x".repeat(limits::SESSION_MESSAGE_BYTES) }));
    assert!(!matches!(client.socket.read(), Ok(Message::Text(_))));
}

#[test]
fn a_dropped_connection_resumes_with_what_it_missed() {
    let host = Host::on_world();
    let mut first = host.log_in(json!({}));
    let missed = [first.run("quest 7 rewarded"), first.run("gm on")];
    let Client { socket, welcome } = first;
    drop(socket);

    let mut second = resume(&host, &welcome, 1);
    assert_eq!([second.next(), second.next()], missed);
    assert_eq!(second.next(), json!({ "seq": 4, "type": "resumed" }));
    assert_eq!(creatures(&second.run("gm off"), "out_of_range"), [1, 3]);
}

#[test]
fn a_resume_that_would_leave_a_gap_is_refused() {
    let host = Host::on_world();
    let mut client = host.log_in(json!({}));
    for _ in 0..limits::BACKLOG_MESSAGES {
        client.run("level 5");
    }
    for seq in [0, 9999] {
        assert_says(
            &resume(&host, &client.welcome, seq).next()["message"],
            "not kept",
        );
    }
    assert_eq!(resume(&host, &client.welcome, 1).next()["seq"], 2);
}

#[test]
fn a_client_that_never_reads_holds_up_nobody() {
    let crowd = (100..30_100).map(|guid| format!("({guid}, 50, 0, 170, 9000, 0, 0)"));
    let crowd = format!(
        "INSERT INTO creature VALUES {};",
        Vec::from_iter(crowd).join(",")
    );
    let folder = folder(&[("1.sql", WORLD), ("2.sql", &crowd)]);
    let host = Host::on(&[folder.path()]);

    // Each answer is 180 kB, so these are far more than the network's buffers hold.
    let mut stalled = host.log_in(json!({ "scope": "map" }));
    for state in ["rewarded", "none"].iter().cycle().take(150) {
        stalled.send(&json!({ "command": format!("quest 7 {state}") }));
    }
    let mut other = host.log_in(json!({}));
    for state in ["rewarded", "none"].iter().cycle().take(20) {
        std::thread::sleep(Duration::from_millis(50));
        assert!(!creatures(&other.run(&format!("quest 7 {state}")), "create").is_empty());
    }
}

#[test]
fn shutting_down_says_goodbye() {
    let host = Host::on_world();
    let mut clients = [host.log_in(json!({})), host.socket("/internal/viewer")];
    clients[1].next();
    drop(host);
    assert_eq!(clients.map(|mut client| client.close_code()), [1001, 1001]);
}
