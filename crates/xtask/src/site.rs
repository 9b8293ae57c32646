//! Builds the viewer as it is released.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::shell::{Run, Shell};
use crate::{packages, toolchain};

/// Needs no tool but cargo.
pub fn build(shell: &Shell, site: &Path) -> Result<()> {
    toolchain::install_wasm_target(shell)?;
    bundler(shell, "build")?.arg(site).run()
}

/// Moves the code that the demo's first picture does not need into files that come later. Chromium shows which that is.
pub fn split(shell: &Shell, site: &Path) -> Result<()> {
    packages::install_debian(shell, &["chromium"])?;
    packages::install_npm(shell)?;
    let trial = shell.wasm_target.join("instrumented-site");
    fs::create_dir_all(&trial)?;
    for file in fs::read_dir(site)? {
        let file = file?;
        fs::copy(file.path(), trial.join(file.file_name()))?;
    }
    let records = trial.join("records");
    bundler(shell, "instrument")?.arg(&trial).run()?;
    (shell.command("node tests/browser/record-start.js")?)
        .arg(&records)
        .env("PHASESCOPE_SITE", &trial)
        .run()?;
    bundler(shell, "split")?.args([site, &records]).run()
}

fn bundler(shell: &Shell, task: &str) -> Result<Command> {
    shell.wasm_command(&format!(
        "cargo run --locked --manifest-path crates/cli/bundler/Cargo.toml -- {task}"
    ))
}
