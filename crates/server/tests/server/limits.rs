use std::io::{Read, Write};

use phasescope_server::limits;
use serde_json::json;

use crate::support::{Host, assert_says, creatures, player};

#[test]
fn a_session_past_the_limit_is_refused_and_the_others_go_on() {
    let host = Host::on_world();
    // Both ends of each connection are in this process.
    rlimit::increase_nofile_limit(4 * limits::SESSIONS as u64).unwrap();
    let mut first = host.log_in(json!({}));
    let alone = |map| host.log_in(json!({ "player": { "map": map, "at": player()["at"] } }));
    let _others = Vec::from_iter((1..limits::SESSIONS).map(alone));
    let mut late = host.socket("/api/v1/session");
    late.send(&json!({ "login": { "player": player() } }));
    assert_says(&late.next()["message"], "full: it holds 2000 sessions");
    assert_eq!(creatures(&first.run("quest 7 rewarded"), "create"), [2]);
}

#[test]
fn a_page_past_the_limit_is_refused() {
    let host = Host::on_world();
    let _pages = Vec::from_iter((0..limits::VIEWERS).map(|_| host.socket("/internal/viewer")));
    let upgrade = [
        "Connection: upgrade, close",
        "Upgrade: websocket",
        "Sec-WebSocket-Version: 13",
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
    ];
    let refusal = host.request("GET /internal/viewer", &upgrade, "").json(503);
    assert_says(&refusal["error"], "32 pages are open");
}

#[test]
fn messages_past_the_rate_wait_and_none_is_lost() {
    let host = Host::on_world();
    let mut client = host.log_in(json!({}));
    let burst = u64::from(limits::MESSAGES_PER_SECOND) + 50;
    for _ in 0..burst {
        client.send(&json!({ "command": "level 5" }));
    }
    for seq in 2..burst + 2 {
        assert_eq!(client.next_of("events")["seq"], seq);
    }
}

#[test]
fn a_socket_that_never_logs_in_is_told_so_and_closed() {
    let host = Host::on_world();
    let mut silent = host.socket("/api/v1/session");
    assert_says(
        &silent.next()["message"],
        "no `login` or `resume` came in time",
    );
    assert_eq!(silent.close_code(), 1008);
}

#[test]
fn idle_connections_are_closed_and_sessions_are_not() {
    let host = Host::on_world();
    let mut client = host.log_in(json!({}));
    let streams = [
        "",
        "GET / HTTP/1.1\r\nHo",
        "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
        "POST /api/v1/see HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    ];
    let streams = streams.map(|sent| {
        let mut stream = host.stream();
        stream.write_all(sent.as_bytes()).unwrap();
        stream
    });
    for mut stream in streams {
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    client.run("quest 7 rewarded");
}
