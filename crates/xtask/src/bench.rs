//! Builds the program and the site as they are released, and measures them beside their peers.

use anyhow::Result;

use crate::shell::{Run, Shell};
use crate::{packages, site};

pub fn run(shell: &Shell, groups: &[String]) -> Result<()> {
    let peers = ["chromium", "curl", "mariadb-server", "smpq", "time"];
    packages::install_debian(shell, &peers)?;
    let site = shell.wasm_target.join("release-site");
    site::build(shell, &site)?;
    site::split(shell, &site)?;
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
