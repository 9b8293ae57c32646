//! Formatting, the linter of each language, and the promise that two crates need no `std`.

use std::fs;

use anyhow::{Result, ensure};

use crate::packages;
use crate::shell::{Run, Shell};
use crate::toolchain::{self, WASM};

const WASM_PACKAGES: &str = "--package phasescope-core --package phasescope-formats \
    --package phasescope-web --package phasescope-workers";
/// A workspace of its own.
const BUNDLER: &str = "--manifest-path crates/cli/bundler/Cargo.toml";

pub fn run(shell: &Shell) -> Result<()> {
    toolchain::install_wasm_target(shell)?;
    shell.command("cargo fmt --all --check")?.run()?;
    shell
        .command(&format!("cargo fmt --check {BUNDLER}"))?
        .run()?;
    check_no_std(shell, "core")?;
    check_no_std(shell, "formats")?;

    let clippy =
        |scope: &str| format!("cargo clippy --locked --all-targets {scope} -- -D warnings");
    shell.command(&clippy("--workspace"))?.run()?;
    shell.command(&clippy(BUNDLER))?.run()?;
    shell
        .wasm_command(&clippy(&format!("--target {WASM} {WASM_PACKAGES}")))?
        .run()?;

    packages::install_npm(shell)?;
    packages::npm(shell, "run lint")?.run()?;
    packages::install_debian(shell, &["shellcheck"])?;
    shell.command("shellcheck .ci/run")?.run()
}

/// Works without a bare-metal target, which not every toolchain can install.
fn check_no_std(shell: &Shell, name: &str) -> Result<()> {
    let source = fs::read_to_string(shell.root.join(format!("crates/{name}/src/lib.rs")))?;
    ensure!(
        source.contains("#![no_std]"),
        "crates/{name} lacks #![no_std]"
    );

    let tree = "cargo tree --edges normal,no-proc-macro --prefix none --format {p}|{f}|";
    let listing = shell
        .command(&format!("{tree} --package phasescope-{name}"))?
        .read()?;
    for line in listing.lines() {
        let features = line.split('|').nth(1).unwrap_or_default();
        ensure!(
            !features.split(',').any(|feature| feature == "std"),
            "crates/{name} turns on `std` in a dependency: {line}"
        );
    }
    Ok(())
}
