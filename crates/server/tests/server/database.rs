use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use phasescope_engine::{Loading, Project};
use phasescope_server::{InputError, Inputs};
use serde_json::{Value, json};
use testkit::mariadb::MariaDb;

use crate::support::{Host, WORLD, assert_says, creatures, folder, player};

const PASSWORD: &str = "s3cr@t/#";

type Start = fn(&[&str]) -> Option<MariaDb>;
const MARIADB: Start = |options| MariaDb::start_with(&[options, &["--debug-no-sync"]].concat());
const MYSQL: Start = MariaDb::start_mysql;

/// The small world and one character, with an account that can only read them. Also the port.
fn database(start: Start) -> Option<(MariaDb, u16)> {
    let port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let database = start(&[&format!("--port={port}")])?;
    database.create("world");
    database.query(
        "world",
        &format!("{WORLD} ALTER TABLE conditions ENGINE = MyISAM;"),
    );
    database.create("characters");
    database.query(
        "characters",
        &format!(
            "CREATE TABLE character_queststatus_rewarded (guid int, quest int, PRIMARY KEY (guid, quest));
             INSERT INTO character_queststatus_rewarded VALUES (5, 7);
             CREATE USER reader@localhost IDENTIFIED BY '{PASSWORD}';
             GRANT SELECT ON world.* TO reader@localhost;
             GRANT SELECT ON characters.* TO reader@localhost;"
        ),
    );
    Some((database, port))
}

fn load(source: &Path) -> Result<Project, InputError> {
    let inputs = Inputs::open(&[source.to_owned()])?;
    Ok(Loading::new(inputs.sources(), &Project::default()).finish())
}

#[test]
fn changed_rows_are_followed_and_an_outage_keeps_the_last_good_world() {
    follow_changes(MARIADB);
    follow_changes(MYSQL);
}

fn follow_changes(start: Start) {
    let Some((mut database, port)) = database(start) else {
        return;
    };
    let host = Host::on(&[Path::new(&format!(
        "mysql://reader:{PASSWORD}@127.0.0.1:{port}/world"
    ))]);
    let mut client = host.log_in(json!({}));
    client.run("quest 7 rewarded");

    let why = host
        .ask(
            "why",
            &json!({ "player": player(), "subject": { "creature": 2 } }),
        )
        .json(200);
    let rows = why["rows"].as_array().unwrap();
    let spawn = rows.iter().find(|row| row["table"] == "creature").unwrap();
    assert_eq!(spawn["file"], format!("mysql://127.0.0.1:{port}/world"));
    assert_eq!(spawn["key"], "guid = 2");

    database.query("world", "UPDATE creature SET PhaseId = 170 WHERE guid = 1");
    let reloaded = client.next_of("reloaded");
    assert_eq!(creatures(&reloaded, "create"), [1, 2]);
    assert_eq!(
        reloaded["changes"][0]["rows"],
        json!(["guid = 1: PhaseId 169 → 170"])
    );

    database.query(
        "world",
        "UPDATE conditions SET ConditionValue1 = 8; FLUSH TABLES",
    );
    assert_eq!(creatures(&client.next_of("reloaded"), "create"), [3]);

    database.stop();
    let trouble = client.next_of("trouble");
    assert_says(&trouble["message"], "cannot read mysql://127.0.0.1");
    assert!(!trouble.to_string().contains(PASSWORD));
    assert_eq!(creatures(&client.run("quest 8 rewarded"), "create"), [1, 2]);

    database.restart();
    while client.next_of("trouble")["message"] != Value::Null {}
    database.query("world", "DELETE FROM creature WHERE guid = 2");
    assert_eq!(creatures(&client.next_of("reloaded"), "create"), [1]);
}

#[test]
fn only_tables_that_were_written_are_compared() {
    compare_written_tables(MARIADB);
    compare_written_tables(MYSQL);
}

fn compare_written_tables(start: Start) {
    let Some((database, port)) = database(start) else {
        return;
    };
    // The server's note of a table's last change tells nothing within the same second.
    sleep(Duration::from_millis(2100));
    let (url, opened) = (
        format!("mysql://reader:{PASSWORD}@127.0.0.1:{port}/world"),
        Instant::now(),
    );
    let host = Host::on(&[Path::new(&url)]);
    let mut client = host.log_in(json!({}));
    for quest in 100..120 {
        let write = format!("INSERT INTO character_queststatus_rewarded VALUES (5, {quest})");
        database.query("characters", &write);
        sleep(Duration::from_millis(100));
    }
    // All four tables are compared at the start, and then every ten seconds.
    let checksums = database.checksums();
    assert!(
        (4..=4 * (1 + opened.elapsed().as_secs() / 10)).contains(&checksums),
        "{checksums}"
    );

    database.query("world", "UPDATE creature SET PhaseId = 171 WHERE guid = 1");
    assert_eq!(
        client.next_of("reloaded")["changes"][0]["rows"],
        json!(["guid = 1: PhaseId 169 → 171"])
    );
}

#[test]
fn each_way_to_name_a_database_gives_its_rows_or_the_cause() {
    name_each_way(MARIADB);
    name_each_way(MYSQL);
}

fn name_each_way(start: Start) {
    let Some((database, port)) = database(start) else {
        return;
    };
    let socket = database.socket();
    let config = format!(
        "WorldDatabaseInfo = \"127.0.0.1;{port};reader;{PASSWORD};world\"\n\
         CharacterDatabaseInfo = \".;{};reader;{PASSWORD};characters\"\n",
        socket.display()
    );
    let files = folder(&[("worldserver.conf", &config), ("world.sql", WORLD)]);
    let config = files.path().join("worldserver.conf");
    let host = Host::on(&[&config]);
    let question = json!({ "player": { "character": 5, "map": 0, "area": 12 } });
    assert_eq!(
        host.ask("see", &question).json(200)["creatures"]["visible"],
        json!([2])
    );

    let yaml = format!(
        "Database:\n  User: reader\n  Password: '{PASSWORD}'\n  World:\n    URI: jdbc:mariadb://localhost:{port}/world"
    );
    fs::write(config.with_extension("yaml"), yaml).unwrap();
    let named = load(&config.with_extension("yaml")).unwrap();
    assert_eq!(named.loaded.world.spawns.len(), 4);

    let live = load(Path::new(&format!(
        "mysql://root@localhost/world?socket={}",
        socket.display()
    )))
    .unwrap();
    let dumped = load(&files.path().join("world.sql")).unwrap();
    assert_eq!(live.loaded.report.warnings().count(), 0);
    assert_eq!(dumped.loaded.changes(&live.loaded), []);

    database.create("empty");
    for (account, name, cause) in [
        ("reader:wrong-secret", "world", "Access denied"),
        ("root", "wrld", "Unknown database"),
        ("root", "empty", "no table"),
    ] {
        let url = PathBuf::from(format!("mysql://{account}@127.0.0.1:{port}/{name}"));
        let message = load(&url).err().unwrap().to_string();
        assert!(
            message.contains(cause) && !message.contains("wrong-secret"),
            "{message}"
        );
    }

    database.query("mysql", "DROP DATABASE characters");
    fs::create_dir(files.path().join("dbc")).unwrap();
    let warnings = Inputs::open(&[config]).unwrap().warnings;
    assert!(
        matches!(&warnings[..], [only] if only.contains("without characters")),
        "{warnings:?}"
    );
}

#[test]
fn mysql_is_read_over_tls_with_its_invisible_columns() {
    let Some((database, port)) = database(MYSQL) else {
        return;
    };
    database.query(
        "world",
        "ALTER USER reader@localhost REQUIRE SSL;
         ALTER TABLE creature ALTER PhaseId SET INVISIBLE, ADD KEY ((id + 1));",
    );
    let url = |options: &str| format!("mysql://reader:{PASSWORD}@localhost:{port}/world{options}");
    let setting = format!("WorldDatabaseInfo = \"localhost;{port};reader;{PASSWORD};world;ssl\"");
    let files = folder(&[("worldserver.conf", &setting)]);
    let assert_loads = |source: &Path| {
        let loaded = load(source).unwrap().loaded;
        assert_eq!(loaded.report.warnings().next(), None);
        assert_eq!(loaded.world.spawns[1].phase.0, 170);
    };
    assert_loads(&files.path().join("worldserver.conf"));
    let signed = format!("?ssl-ca={}", database.data_file("ca.pem").display());
    assert_loads(url(&signed).as_ref());
    for (options, cause) in [
        ("", "Access denied"),
        ("?ssl-mode=verify_ca", "certificate"),
        (&format!("{signed}&ssl-mode=verify_identity"), "certificate"),
    ] {
        let message = load(url(options).as_ref()).err().unwrap().to_string();
        assert!(message.contains(cause), "{options}: {message}");
    }
    database.query(
        "world",
        "ALTER USER reader@localhost REQUIRE NONE; SET GLOBAL require_secure_transport = ON",
    );
    assert_loads(url("").as_ref());
}

#[test]
fn the_real_world_reads_the_same_from_a_database_as_from_its_dump() {
    read_real_world(MARIADB);
    read_real_world(MYSQL);
}

fn read_real_world(start: Start) {
    let Some(dump) = testkit::corpus("world/assembled-434/world_434_mariadb_dump.sql") else {
        return;
    };
    let Some(database) = start(&[]) else {
        return;
    };
    database.create("world");
    assert_eq!(
        database.replay("world", &fs::read(&dump).unwrap()).errors,
        []
    );
    let url = format!(
        "mysql://root@localhost/world?socket={}",
        database.socket().display()
    );
    let (live, dumped) = (
        load(Path::new(&url)).unwrap().loaded,
        load(&dump).unwrap().loaded,
    );
    assert_eq!(live.report.warnings().next(), None);
    assert_eq!(live.report.tables, dumped.report.tables);
    assert_eq!(dumped.changes(&live), []);
}
