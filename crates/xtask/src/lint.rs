//! Formatting, and the linter of each language.

use std::process::Command;

use anyhow::Result;

use crate::shell::{Run, Shell};
use crate::toolchain::{self, WASM};
use crate::{libraries, packages};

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

    let clippy =
        |scope: &str| format!("cargo clippy --locked --all-targets {scope} -- -D warnings");
    shell.command(&clippy("--workspace"))?.run()?;
    shell.command(&clippy(BUNDLER))?.run()?;
    shell
        .wasm_command(&clippy(&format!("--target {WASM} {WASM_PACKAGES}")))?
        .run()?;

    libraries::check(shell)?;

    packages::install_npm(shell)?;
    packages::npm(shell, "run lint")?.run()?;
    packages::install_debian(shell, &["shellcheck"])?;
    let scripts = ".ci/run action/build.sh action/review.sh action/version.sh";
    shell.command(&format!("shellcheck {scripts}"))?.run()?;
    // It checks action.yml too, through the workflow that uses it.
    Command::new(toolchain::install_actionlint(shell)?)
        .current_dir(&shell.root)
        .run()
}
