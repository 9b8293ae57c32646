//! Runs the program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// The result of a run that succeeded with `--json`.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 0, "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Runs a command line in `folder`. Double quotes keep words together.
pub fn run(folder: &Path, line: &str) -> Output {
    run_program(Path::new(env!("CARGO_BIN_EXE_phasescope")), folder, line)
}

pub fn run_program(program: &Path, folder: &Path, line: &str) -> Output {
    let parts = line.split('"').enumerate();
    let words = parts.flat_map(|(index, part)| {
        if index % 2 == 0 {
            part.split_whitespace().collect()
        } else {
            vec![part]
        }
    });
    let output = Command::new(program)
        .args(words)
        .current_dir(folder)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// A temporary folder with these files in it.
pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// The corpus's folder, when there is one.
pub fn corpus() -> Option<PathBuf> {
    testkit::corpus("")
}

/// The 4.3.0 client tables, the server's tiles and the assembled world, from [`corpus`].
pub const REAL_WORLD: &str =
    "client/4.3.0-15050 client/server-maps-4.3.0 world/assembled-434/world_434_mariadb_dump.sql";
