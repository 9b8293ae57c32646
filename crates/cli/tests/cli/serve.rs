//! `serve` and `completions` as programs, and what puts the viewer inside.

#[path = "../../bundler/src/page.rs"]
mod page;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};

use testkit::mariadb::MariaDb;

use crate::support::{folder, run};

fn program() -> Command {
    Command::new(env!("CARGO_BIN_EXE_phasescope"))
}

#[test]
fn serve_logs_its_rows_answers_under_its_rules_and_stops_cleanly() {
    let site = folder(&[("index.html", "<title>Viewer</title>")]);
    let mut server = program()
        .args(["serve", "--listen", "0", "--rules", "firelands"])
        .env("PHASESCOPE_WEB_DIST", site.path())
        .env("PHASESCOPE_TOKEN", "correct-horse")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut line = String::new();
    BufReader::new(server.stdout.take().unwrap())
        .read_line(&mut line)
        .unwrap();
    let address = line.split('/').nth(2).unwrap();
    let get = |path: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
        write!(
            stream,
            "GET {path} HTTP/1.0\r\nAuthorization: Bearer correct-horse\r\n\r\n"
        )
        .unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    let (page, status) = (get("/"), get("/api/v1/status"));

    // Windows can interrupt only a whole console.
    if cfg!(unix) {
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", server.id())])
            .status()
            .unwrap();
    } else {
        server.kill().unwrap();
    }
    let ended = server.wait_with_output().unwrap();
    let log = String::from_utf8(ended.stderr).unwrap() + &line;
    assert!(
        page.contains("<title>Viewer") && status.contains(r#""rules":"firelands""#),
        "{status}"
    );
    assert!(
        log.contains("loaded rows:") && log.contains("phase_area 8"),
        "{log}"
    );
    assert!(
        !log.contains("correct-horse") && !log.contains('\x1b'),
        "{log}"
    );
    assert!(ended.status.success() || !cfg!(unix));
}

#[test]
fn serve_names_what_keeps_it_from_starting() {
    let (empty, taken) = (folder(&[]), TcpListener::bind("127.0.0.1:0").unwrap());
    for (arguments, cause) in [
        ("--listen 0.0.0.0:0".to_owned(), "needs a token"),
        (
            format!("--listen {}", taken.local_addr().unwrap()),
            "cannot listen",
        ),
        (
            "--listen 0 missing.sql".to_owned(),
            "cannot open missing.sql",
        ),
        (
            "--listen 0 mysql://user:secret@localhost".to_owned(),
            "database's name",
        ),
    ] {
        let output = run(empty.path(), &format!("serve {arguments}"));
        assert_eq!(output.status, 2);
        assert!(
            output.stderr.contains(cause) && !output.stderr.contains("secret"),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn any_command_reads_a_database_with_the_password_from_the_environment() {
    let Some(database) = MariaDb::start() else {
        return;
    };
    database.create("world");
    database.query(
        "world",
        "CREATE TABLE phase_area (AreaId int, PhaseId int); INSERT INTO phase_area VALUES (12, 170);
         CREATE USER reader@localhost IDENTIFIED BY 'secret'; GRANT SELECT ON world.* TO reader@localhost;",
    );
    let url = format!(
        "mysql://reader@localhost/world?socket={}",
        database.socket().display()
    );
    let mut table = program();
    table.args(["table", &url, "--name", "phase_area"]);
    assert_eq!(table.output().unwrap().status.code(), Some(2));
    let rows = table
        .env("PHASESCOPE_DB_PASSWORD", "secret")
        .output()
        .unwrap()
        .stdout;
    assert_eq!(
        Vec::from_iter(String::from_utf8(rows).unwrap().lines()),
        ["AreaId,PhaseId", "12,170"]
    );
}

#[test]
fn completions_know_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        let script = run(folder(&[]).path(), &format!("completions {shell}")).stdout;
        assert!(
            script.contains("serve") && script.contains("as-shipped"),
            "{shell}"
        );
    }
}

#[test]
fn the_bundler_keeps_up_with_the_page_and_with_wasm_bindgen() {
    let (root, site) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."),
        folder(&[]),
    );
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    page::write(&root, site.path()).unwrap();
    let page = read(&site.path().join("index.html"));
    assert!(!page.contains("data-trunk") && page.contains(".stage") && page.contains(page::MODULE));
    assert!(site.path().join("loader.js").is_file());

    let version = |lock: &str| {
        let lock = read(&root.join(lock));
        let mut lines = lock
            .lines()
            .skip_while(|line| *line != r#"name = "wasm-bindgen-shared""#);
        lines.nth(1).unwrap().to_owned()
    };
    assert_eq!(
        version("crates/cli/bundler/Cargo.lock"),
        version("Cargo.lock")
    );
}
