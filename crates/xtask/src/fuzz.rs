//! Runs the fuzz targets, starting from the demo's files.

use anyhow::Result;

use crate::shell::{Run, Shell};
use crate::toolchain;

pub fn run(shell: &Shell, seconds: u32, targets: &[String]) -> Result<()> {
    if shell.find("cargo-fuzz").is_err() {
        toolchain::cargo_install(shell, "cargo-fuzz --locked")?;
    }
    shell
        .command("cargo run --package phasescope-fuzz --example seeds")?
        .run()?;
    let all = shell.command("cargo fuzz list")?.read()?;
    for target in all
        .lines()
        .filter(|target| targets.is_empty() || targets.iter().any(|one| one == target))
    {
        // There is no unsafe code for a sanitizer to watch, and without one stable Rust will do.
        let fuzz = format!(
            "cargo fuzz run --sanitizer none --debug-assertions --codegen-units 16 {target}"
        );
        shell
            .command(&format!(
                "{fuzz} -- -max_total_time={seconds} -timeout=10 -max_len=400000"
            ))?
            // Link-time optimisation would be repeated for each target, and a finding needs symbols.
            .env("CARGO_PROFILE_RELEASE_LTO", "false")
            .env("CARGO_PROFILE_RELEASE_STRIP", "false")
            .run()?;
    }
    Ok(())
}
