//! What an edit costs: a patch's diff, a saved file, and writes beside a live database.

use std::fs;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use testkit::mariadb::MariaDb;

use crate::loading::see;
use crate::program::{Serving, command, cost};
use crate::report::{median, time, within};
use crate::worlds::{Worlds, files_in};

/// Longer than the 10 seconds between two comparisons of every table, and shorter than two of them.
const WATCH: Duration = Duration::from_secs(12);
const WRITE_INTERVAL: Duration = Duration::from_millis(200);

pub fn run(worlds: &Worlds) -> Result<()> {
    let load = ("a load", see(&worlds.wotlk.sources, 7)?.seconds);
    let mut diff = command("diff --json", &worlds.wotlk.sources)?;
    diff.arg("--patch")
        .arg(worlds.corpus.join("wotlk/history/garm-backdoor/unfix.sql"));
    let diff = cost(diff, 5)?.seconds;
    within("`diff` of a small patch", diff, load, 1.5, time);
    let saved = save_an_update(worlds)?;
    within("Save one update under `serve`", saved, load, 0.2, time);
    write_beside_a_database(worlds)
}

/// From the write until the changed world has answered.
fn save_an_update(worlds: &Worlds) -> Result<f64> {
    let mut sources = worlds.wotlk.sources.clone();
    let updates = worlds.scratch.path().join("updates");
    fs::create_dir(&updates)?;
    for file in files_in(&sources[2])? {
        fs::copy(&file, updates.join(file.file_name().context("no name")?))?;
    }
    let newest = files_in(&updates)?.pop().context("there are no updates")?;
    sources[2] = updates;
    let text = fs::read_to_string(&newest)?;

    let mut server = Serving::start(command("serve --listen 127.0.0.1:0", &sources)?)?;
    let mut ask = Command::new("curl");
    ask.args(["--fail", "--silent", "--json", "{}"])
        .arg(format!("{}api/v1/see", server.url));
    let save = |round| {
        sleep(Duration::from_secs(1));
        let edit = format!("UPDATE creature SET phaseMask = {round} WHERE guid = 209156;");
        let start = Instant::now();
        fs::write(&newest, format!("{text}\n{edit}\n"))?;
        let said = server.wait_for("reloaded")?;
        ensure!(said.contains("creature"), "the edit was not seen: {said}");
        ensure!(ask.output()?.status.success(), "the server did not answer");
        Ok(start.elapsed().as_secs_f64())
    };
    (100..109).map(save).collect::<Result<Vec<_>>>().map(median)
}

fn write_beside_a_database(worlds: &Worlds) -> Result<()> {
    let database = MariaDb::start().context("the benchmarks need MariaDB")?;
    database.create("world");
    database.replay("world", &fs::read(&worlds.dump.sources[0])?);
    database.create("other");
    database.query("other", "CREATE TABLE log (at int)");
    let socket = database.socket();
    let url = format!("mysql://root@localhost/world?socket={}", socket.display());
    let _server = Serving::start(command("serve --listen 127.0.0.1:0", &[url])?)?;

    let checksums = |sql: &str| {
        // Each count starts just after a periodic comparison, so that it holds exactly one.
        let before = database.checksums();
        while database.checksums() == before {
            sleep(WRITE_INTERVAL);
        }
        sleep(Duration::from_secs(2));
        let (before, start) = (database.checksums(), Instant::now());
        while start.elapsed() < WATCH {
            database.query("other", sql);
            sleep(WRITE_INTERVAL);
        }
        (database.checksums() - before) as f64
    };
    sleep(Duration::from_secs(4));
    let idle = checksums("SELECT 1");
    within(
        "Checksums in 12 s while another database is written",
        checksums("INSERT INTO log VALUES (1)"),
        ("idle", idle),
        1.0,
        |count| count.to_string(),
    );
    Ok(())
}
