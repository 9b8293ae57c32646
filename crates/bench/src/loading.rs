//! The program from its start to its first answer: time and peak memory.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::report::{Times, median, race, row, seconds, size, smaller, time};
use crate::worlds::{Worlds, generate};

struct Cost {
    seconds: f64,
    peak_bytes: f64,
}

pub fn beside_mariadb(worlds: &Worlds) -> Result<()> {
    for world in worlds.all() {
        race(
            &format!("Load {}", world.name),
            see(worlds, &world.files, 7)?.seconds,
            world.mariadb(),
            Times(10.0),
        );
    }
    smaller(
        "Peak memory at full size",
        see(worlds, &worlds.full.files, 1)?.peak_bytes,
        ("the dump", worlds.full.bytes()),
    );
    Ok(())
}

pub fn at_ten_times(worlds: &Worlds) -> Result<()> {
    // On a disk, the small dump stays cached and the large one may not.
    let memory = TempDir::new_in("/dev/shm")?;
    let load = |times, runs| see(worlds, &[generate(memory.path(), times)?], runs);
    let (full, tenfold) = (load(1, 5)?, load(10, 3)?);
    let grown = |work, ours: f64, base: f64, unit: fn(f64) -> String| {
        row(
            work,
            &unit(ours),
            &format!("full size {}", unit(base)),
            &format!("{:.1}×", ours / base),
            "at most 12×",
            ours <= 12.0 * base,
        );
    };
    grown(
        "Load ten times full size",
        tenfold.seconds,
        full.seconds,
        time,
    );
    grown("Its peak memory", tenfold.peak_bytes, full.peak_bytes, size);
    Ok(())
}

/// Runs `phasescope see`, which is built beside this program, under GNU time.
fn see(worlds: &Worlds, files: &[PathBuf], runs: usize) -> Result<Cost> {
    let peak = worlds.scratch.path().join("peak");
    let mut command = Command::new("time");
    command
        .args(["--format=%M", "--output"])
        .arg(&peak)
        .arg(env::current_exe()?.with_file_name("phasescope"));
    command
        .args(["see", "--json"])
        .args(files)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    ensure!(
        command.status().context("cannot start GNU time")?.success(),
        "{command:?} failed"
    );
    let seconds = median((0..runs).map(|_| seconds(|| command.status())));
    Ok(Cost {
        seconds,
        peak_bytes: fs::read_to_string(peak)?.trim().parse::<f64>()? * 1024.0,
    })
}
