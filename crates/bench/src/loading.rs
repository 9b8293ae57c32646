//! The program from its start to its first answer: time and peak memory.

use std::path::PathBuf;

use anyhow::Result;
use tempfile::TempDir;

use crate::program::{Cost, command, cost};
use crate::report::{Times, race, size, smaller, time, within};
use crate::worlds::{Worlds, generate};

pub fn beside_mariadb(worlds: &Worlds) -> Result<()> {
    race(
        "Load the 4.3.4 dump, slowest of 15 runs",
        see(&worlds.dump.sources, 15)?.slowest_seconds,
        worlds.dump.mariadb(),
        Times(15.0),
    );
    for (world, target) in [
        (&worlds.wotlk, 20.0),
        (&worlds.updates, 10.0),
        (&worlds.full, 10.0),
    ] {
        race(
            &format!("Load {}", world.name),
            see(&world.sources, 7)?.seconds,
            world.mariadb(),
            Times(target),
        );
    }
    smaller(
        "Peak memory at full size",
        see(&worlds.full.sources, 1)?.peak_bytes,
        ("the dump", worlds.full.bytes()),
    );
    Ok(())
}

pub fn at_ten_times(_: &Worlds) -> Result<()> {
    // On a disk, the small dump stays cached and the large one may not.
    let memory = TempDir::new_in("/dev/shm")?;
    let load = |times, runs| see(&[generate(memory.path(), times)?], runs);
    let (full, tenfold) = (load(1, 5)?, load(10, 3)?);
    let grown = |work, ours, base, unit| within(work, ours, ("full size", base), 12.0, unit);
    grown(
        "Load ten times full size",
        tenfold.seconds,
        full.seconds,
        time,
    );
    grown("Its peak memory", tenfold.peak_bytes, full.peak_bytes, size);
    Ok(())
}

pub fn see(sources: &[PathBuf], runs: usize) -> Result<Cost> {
    cost(command("see --json", sources)?, runs)
}
