//! A small world, a server on it, and clients for its HTTP and its sockets.

use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use phasescope_engine::api::SavedSession;
use phasescope_engine::{Loading, Project};
use phasescope_server::{Follower, Inputs, Listener, Server, Site};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// In area 12, rewarding quest 7 swaps creatures 1, 3 and 4 for creature 2. Map 36 is a dungeon.
pub const WORLD: &str = "\
CREATE TABLE creature (guid int PRIMARY KEY, id int, map int, PhaseId int, position_x float, position_y float, position_z float);
INSERT INTO creature VALUES (1, 50, 0, 169, 5, 5, 0), (2, 50, 0, 170, 10, 5, 0), (3, 50, 0, 169, 500, 5, 0), (4, 50, 0, 169, 3000, 5, 0);
CREATE TABLE phase_area (AreaId int, PhaseId int, Comment varchar(99), PRIMARY KEY (AreaId, PhaseId));
INSERT INTO phase_area VALUES (12, 170, 'Gr\u{fc}n''s \\\\ \"camp\"');
CREATE TABLE conditions (SourceTypeOrReferenceId int, SourceGroup int, SourceEntry int, ElseGroup int, ConditionTypeOrReference int, ConditionValue1 int, NegativeCondition int);
INSERT INTO conditions VALUES (26, 170, 12, 0, 8, 7, 0);
CREATE TABLE instance_template (map int PRIMARY KEY);
INSERT INTO instance_template VALUES (36);
";

pub fn player() -> Value {
    json!({ "map": 0, "at": { "x": 5, "y": 5, "z": 0 }, "area": 12 })
}

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

pub struct Host {
    pub address: SocketAddr,
    _server: Server,
    _folder: Option<TempDir>,
}

impl Host {
    pub fn on_world() -> Self {
        let folder = folder(&[("world.sql", WORLD)]);
        let host = Self::on(&[folder.path()]);
        Self {
            _folder: Some(folder),
            ..host
        }
    }

    pub fn on(sources: &[&Path]) -> Self {
        Self::start(sources, None)
    }

    pub fn start(sources: &[&Path], token: Option<&str>) -> Self {
        let listener = Listener::bind("127.0.0.1:0", token.map(str::to_owned)).unwrap();
        let address = listener.address;
        let inputs = Inputs::open(&Vec::from_iter(sources.iter().map(PathBuf::from))).unwrap();
        let follower = Follower::new(inputs, Arc::new(|_| {}));
        let project = Loading::new(follower.sources(), &Project::default()).finish();
        let site = Site::embedded(&[
            ("index.html", b"<title>Viewer</title>"),
            ("a.wasm", b"\0asm"),
        ]);
        let server = Server::start(
            listener,
            follower,
            project.into(),
            SavedSession::default(),
            site,
        );
        Self {
            address,
            _server: server.unwrap(),
            _folder: None,
        }
    }

    /// `line` is a method and a path. The Host header is the server's unless `headers` has one.
    pub fn request(&self, line: &str, headers: &[&str], body: &str) -> Response {
        let mut text = format!("{line} HTTP/1.1\r\nContent-Length: {}\r\n", body.len());
        let defaults = [
            format!("Host: {}", self.address),
            "Connection: close".to_owned(),
        ];
        let is_given = |default: &&String| headers.iter().any(|header| header[..4] == default[..4]);
        let defaults = defaults.iter().filter(|default| !is_given(default));
        for header in headers.iter().copied().chain(defaults.map(String::as_str)) {
            text += &format!("{header}\r\n");
        }
        let mut stream = self.stream();
        // A refusal can come, and the connection close, before all of the body is sent.
        stream
            .write_all(format!("{text}\r\n{body}").as_bytes())
            .ok();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).ok();
        let answer = String::from_utf8_lossy(&bytes);
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        Response {
            status: head[9..12].parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    pub fn get(&self, path: &str) -> Response {
        self.request(&format!("GET {path}"), &[], "")
    }

    pub fn ask(&self, question: &str, body: &Value) -> Response {
        self.request(&format!("POST /api/v1/{question}"), &[], &body.to_string())
    }

    pub fn socket(&self, path: &str) -> Client {
        let url = format!("ws://{}{path}", self.address);
        let (socket, _) = tungstenite::client(url, self.stream()).unwrap();
        Client {
            socket,
            welcome: Value::Null,
        }
    }

    /// Logs [`player`] in. `fields` are added to the message, or replace its own.
    pub fn log_in(&self, fields: Value) -> Client {
        let mut login = json!({ "player": player() });
        login
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        let mut client = self.socket("/api/v1/session");
        client.send(&json!({ "login": login }));
        client.welcome = client.next();
        assert_eq!(client.welcome["type"], "welcome", "{}", client.welcome);
        client
    }

    pub fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }
}

pub struct Response {
    pub status: u16,
    head: String,
    pub body: String,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }
}

pub struct Client {
    pub socket: WebSocket<TcpStream>,
    pub welcome: Value,
}

impl Client {
    pub fn send(&mut self, message: &Value) {
        self.socket
            .send(Message::text(message.to_string()))
            .unwrap();
    }

    #[track_caller]
    pub fn next(&mut self) -> Value {
        let began = Instant::now();
        loop {
            assert!(began.elapsed() < PATIENCE, "nothing but pings came");
            match self.socket.read().unwrap() {
                Message::Text(text) => return serde_json::from_str(&text).unwrap(),
                Message::Close(frame) => panic!("closed: {frame:?}"),
                _ => {}
            }
        }
    }

    /// Passes over messages of other types.
    #[track_caller]
    pub fn next_of(&mut self, kind: &str) -> Value {
        loop {
            let message = self.next();
            if message["type"] == kind {
                return message;
            }
        }
    }

    pub fn run(&mut self, command: &str) -> Value {
        self.send(&json!({ "command": command }));
        self.next_of("events")
    }

    pub fn close_code(&mut self) -> u16 {
        loop {
            if let Message::Close(frame) = self.socket.read().unwrap() {
                return frame.unwrap().code.into();
            }
        }
    }
}

/// The creatures of a message's events of one kind.
pub fn creatures(message: &Value, kind: &str) -> Vec<u64> {
    let events = message["events"].as_array().unwrap().iter();
    let lists = events.filter(|event| event["kind"] == kind);
    let guids = lists.flat_map(|event| event["creatures"].as_array().unwrap());
    guids.map(|guid| guid.as_u64().unwrap()).collect()
}

#[track_caller]
pub fn assert_says(value: &Value, words: &str) {
    assert!(
        value.as_str().is_some_and(|text| text.contains(words)),
        "{value} lacks {words:?}"
    );
}
