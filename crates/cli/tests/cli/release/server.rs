//! The routes under `/api/v1`, and the messages of a session.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use super::{Interface, program, workspace, write};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

struct Server {
    process: Child,
    address: String,
    folder: TempDir,
    interface: Interface,
}

type Socket = WebSocket<TcpStream>;

impl Server {
    fn start() -> Self {
        let folder = workspace();
        write(&folder.path().join("site/index.html"), "<title></title>");
        write(&folder.path().join("Data/World/a.blp"), "bytes");
        let mut process = Command::new(program())
            .args("serve Data world.sql --json --listen 127.0.0.1:0".split(' '))
            .env("PHASESCOPE_WEB_DIST", "site")
            .current_dir(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let announced: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        let url = announced["url"].as_str().unwrap();
        Self {
            process,
            address: url.split('/').nth(2).unwrap().to_owned(),
            folder,
            interface: Interface::default(),
        }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// `route` is a method and a path.
    fn call(&mut self, route: &str, body: impl ToString) {
        let (mut stream, body, mut answer) = (self.connect(), body.to_string(), String::new());
        let head = format!("Host: {}\r\nContent-Length: {}", self.address, body.len());
        write!(stream, "{route} HTTP/1.0\r\n{head}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        let outcome = format!("{route} {} ", head.split(' ').nth(1).unwrap());
        if head.contains("etag:") {
            self.interface.0.insert(format!("{outcome}ETag"));
        }
        let body = serde_json::from_str(body).unwrap_or_else(|_| json!(body));
        self.interface.add_json(&outcome, &body);
    }

    fn open(&self, first: Value) -> Socket {
        let url = format!("ws://{}/api/v1/session", self.address);
        let (mut socket, _) = tungstenite::client(url, self.connect()).unwrap();
        send(&mut socket, first);
        socket
    }

    /// Takes in the messages up to one of this type.
    fn receive(&mut self, socket: &mut Socket, wanted: &str) -> Value {
        let began = Instant::now();
        loop {
            assert!(began.elapsed() < PATIENCE, "no `{wanted}` came");
            if let Message::Text(text) = socket.read().unwrap() {
                let message: Value = serde_json::from_str(&text).unwrap();
                let kind = message["type"].as_str().unwrap();
                self.interface.add_json(&format!("{kind} "), &message);
                if kind == wanted {
                    return message;
                }
            }
        }
    }

    /// In one step, so that the server never loads half of it.
    fn save_world(&self, sql: &str) {
        let [draft, world] = ["draft", "world.sql"].map(|name| self.folder.path().join(name));
        write(&draft, sql);
        fs::rename(draft, world).unwrap();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn send(socket: &mut Socket, message: Value) {
    socket.send(Message::text(message.to_string())).unwrap();
}

/// A question or a login, with every field that both take.
fn with_player(mut fields: Value) -> Value {
    fields["rules"] = json!("trinity");
    fields["triggers"] = json!("trinity");
    fields["as_shipped"] = json!(false);
    fields["player"] = json!({
        "character": 5, "map": 0, "at": { "x": 0, "y": 0, "z": 0 }, "area": 12, "warp": "Square",
        "race": 1, "class": 1, "gender": 0, "level": 10, "difficulty": 0, "gm": false,
        "quests": { "7": "taken" }, "auras": [], "phases": [], "events": [3],
    });
    fields
}

#[test]
fn every_released_route_still_answers() {
    let mut server = Server::start();
    server.call("GET /api/v1/status", "");
    server.call("GET /api/v1/files/World/a.blp", "");
    server.call("GET /api/v1/files/World/b.blp", "");
    let commands = json!({ "commands": ["quest 7 rewarded"] });
    server.call("POST /api/v1/see", with_player(commands));
    server.call("POST /api/v1/lint", with_player(json!({})));
    for (route, subjects) in [
        (
            "POST /api/v1/how",
            json!({ "creature": 2, "gameobject": 4, "quest": 8 }),
        ),
        (
            "POST /api/v1/why",
            json!({ "creature": 2, "gameobject": 2, "quest": 8, "trigger": 4 }),
        ),
        (
            "POST /api/v1/why",
            json!({ "creature_entry": 2, "phase": 200, "spell": 500, "swap": 638 }),
        ),
    ] {
        for (kind, id) in subjects.as_object().unwrap() {
            server.call(route, with_player(json!({ "subject": { kind: id } })));
        }
        server.call(route, "{}");
        server.call(route, "{");
    }
    server.interface.assert_keeps("routes");
}

#[test]
fn every_released_message_of_a_session_is_still_sent() {
    let mut server = Server::start();
    let login = |scope| {
        let fields = json!({ "name": "Ann", "party": "Watch", "scope": scope });
        json!({ "login": with_player(fields) })
    };
    let mut first = server.open(login("map"));
    let welcome = server.receive(&mut first, "welcome");
    server.receive(&mut server.open(login("nothing")), "welcome");
    let mut second = server.open(login("range"));
    // Once it has seen the first player, it hears of their leaving.
    let is_first = |seen: &Value| seen["player"] == welcome["player"];
    while !server.receive(&mut second, "players")["seen"]
        .as_array()
        .unwrap()
        .iter()
        .any(is_first)
    {}
    for command in [
        "quest 7 rewarded",
        "talk 2",
        "quest 8 rewarded",
        "aura 500",
        "walk 0 -70 0",
        "go 100 0 0",
    ] {
        send(&mut first, json!({ "command": command }));
        server.receive(&mut first, "events");
    }
    while server.receive(&mut second, "players")["gone"] == json!([]) {}
    send(&mut first, json!({ "command": "no such command" }));
    server.receive(&mut first, "error");

    let world = fs::read_to_string(server.folder.path().join("world.sql")).unwrap();
    server.save_world(&format!("{world}DELETE FROM creature WHERE guid = 6;"));
    server.receive(&mut second, "reloaded");
    server.save_world(&format!("{world}UPDATE creature SET no_column = 1;"));
    server.receive(&mut second, "trouble");

    drop(first);
    let resume = json!({ "resume": { "session": welcome["session"], "seq": 1 } });
    server.receive(&mut server.open(resume), "resumed");
    server.interface.assert_keeps("session");
}
