//! Runs `phasescope`, which is built beside this program.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Lines, PipeReader};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::report::{median, seconds};

pub struct Cost {
    pub seconds: f64,
    pub slowest_seconds: f64,
    pub peak_bytes: f64,
    pub printed: Vec<u8>,
}

/// The program with the words of `line`, and then `paths`.
pub fn command(line: &str, paths: &[impl AsRef<OsStr>]) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?.with_file_name("phasescope"));
    command.args(line.split_whitespace()).args(paths);
    Ok(command)
}

/// The median of `runs`, after one under GNU time that gives the memory and the output.
pub fn cost(mut command: Command, runs: usize) -> Result<Cost> {
    let peak = NamedTempFile::new()?;
    let output = Command::new("time")
        .args(["--quiet", "--format=%M", "--output"])
        .arg(peak.path())
        .arg(command.get_program())
        .args(command.get_args())
        .output()
        .context("cannot start GNU time")?;
    // A check that has findings exits with 1.
    ensure!(
        matches!(output.status.code(), Some(0 | 1)) && !output.stdout.is_empty(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let times = Vec::from_iter((0..runs).map(|_| seconds(|| command.status())));
    Ok(Cost {
        slowest_seconds: times.iter().copied().fold(0.0, f64::max),
        seconds: median(times),
        peak_bytes: fs::read_to_string(peak)?.trim().parse::<f64>()? * 1024.0,
        printed: output.stdout,
    })
}

/// A server that has said where it listens. It is stopped when dropped.
pub struct Serving {
    child: Child,
    said: Lines<BufReader<PipeReader>>,
    pub url: String,
}

impl Serving {
    pub fn start(mut command: Command) -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        let child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
        // It holds the pipe open, so that a server's end would never be seen.
        drop(command);
        let mut serving = Self {
            child,
            said: BufReader::new(reader).lines(),
            url: String::new(),
        };
        let line = serving.wait_for("Serving on")?;
        let url = line.split(' ').find(|word| word.starts_with("http"));
        serving.url = url.context("the server gave no address")?.to_owned();
        Ok(serving)
    }

    /// The next line that holds `words`.
    pub fn wait_for(&mut self, words: &str) -> Result<String> {
        let mut last = String::new();
        for line in &mut self.said {
            last = line?;
            if last.contains(words) {
                return Ok(last);
            }
        }
        bail!("the server ended before it said “{words}”: {last}")
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
