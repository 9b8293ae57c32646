//! A parsed capture, beside unpacking it.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::program::{command, cost};
use crate::report::{Times, median, race, seconds};
use crate::worlds::Worlds;

/// One play-through is repeated until it is as long as a real evening's capture.
const BYTES: usize = 200_000_000;

pub fn run(worlds: &Worlds) -> Result<()> {
    let captures = testkit::captures().context("the corpus lacks the captures")?;
    let once = fs::read(captures.join("gilneas-68974_parsed.txt"))?;
    let plain = worlds.scratch.path().join("long_parsed.txt");
    fs::write(&plain, once.repeat(BYTES / once.len()))?;
    let packing = Command::new("gzip").arg("--keep").arg(&plain).status()?;
    ensure!(packing.success(), "gzip failed");
    let packed = plain.with_added_extension("gz");

    let mut gzip = Command::new("gzip");
    gzip.arg("-dc").arg(&packed).stdout(Stdio::null());
    let gzip = (
        "`gzip -d`",
        median((0..5).map(|_| seconds(|| gzip.status()))),
    );
    for (work, file) in [
        ("Read a parsed capture of 200 MB", plain),
        ("The same as `.gz`", packed),
    ] {
        let ours = cost(command("capture --file", &[file])?, 5)?;
        race(work, ours.seconds, gzip, Times(1.0));
    }
    Ok(())
}
