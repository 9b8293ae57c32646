//! Builds the program and the site as they are released, and measures them beside their peers.

use anyhow::Result;

use crate::shell::{Run, Shell};
use crate::{packages, toolchain};

pub fn run(shell: &Shell, groups: &[String]) -> Result<()> {
    packages::install_debian(shell, &["chromium", "mariadb-server", "smpq", "time"])?;
    toolchain::install_web_tools(shell)?;
    packages::install_npm(shell)?;
    let site = shell.wasm_target.join("release-site");
    shell
        .wasm_command("trunk build --release --locked --dist")?
        .arg(&site)
        .run()?;
    let cargo = |line: &str| {
        let mut command = shell.command(&format!("cargo {line}"))?;
        command
            .env("PHASESCOPE_WEB_DIST", &site)
            .env("PHASESCOPE_SITE", &site);
        anyhow::Ok(command)
    };
    cargo("build --release --locked --package phasescope --package phasescope-bench")?.run()?;

    let (server, others): (Vec<_>, Vec<_>) = groups.iter().partition(|group| *group == "server");
    if groups.is_empty() || !others.is_empty() {
        let program = shell
            .wasm_target
            .with_file_name("release")
            .join("phasescope-bench");
        std::process::Command::new(program)
            .args(others)
            .env("PHASESCOPE_SITE", &site)
            .run()?;
    }
    if groups.is_empty() || !server.is_empty() {
        cargo("bench --locked --package phasescope-server --bench sessions")?.run()?;
    }
    Ok(())
}
