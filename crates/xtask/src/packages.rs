//! Installs the system programs and npm packages that tests and linters need.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use crate::shell::{Run, Shell};

/// Installs those of the Debian `packages` that are missing. Other systems get a reminder.
pub fn install_debian(shell: &Shell, packages: &[&str]) -> Result<()> {
    if shell.find("apt-get").is_err() {
        eprintln!(
            "This needs your system's equivalent of: {}",
            packages.join(", ")
        );
        return Ok(());
    }
    let mut missing = Vec::new();
    for package in packages {
        let query = format!("dpkg-query --show --showformat ${{db:Status-Status}} {package}");
        if !shell
            .command(&query)?
            .read()
            .is_ok_and(|status| status == "installed")
        {
            missing.push(package);
        }
    }
    if missing.is_empty() {
        return Ok(());
    }
    let as_root = if shell.command("id -u")?.read()? == "0" {
        ""
    } else {
        "sudo"
    };
    shell.command(&format!("{as_root} apt-get update"))?.run()?;
    shell
        .command(&format!(
            "{as_root} apt-get install --yes --no-install-recommends"
        ))?
        .args(missing)
        .env("DEBIAN_FRONTEND", "noninteractive")
        .run()
}

/// Makes an environment of conda-forge's `packages` in `folder`.
pub fn install_conda(shell: &Shell, packages: &str, folder: &Path) -> Result<()> {
    shell
        .command(&format!(
            "micromamba create --yes --channel conda-forge {packages} --prefix"
        ))?
        .arg(folder)
        .run()
}

/// Debian has no MySQL, and its own would displace MariaDB.
pub fn install_mysql(shell: &Shell) -> Result<()> {
    let folder = shell.tools.with_file_name("mysql");
    if folder.join("bin/mysqld").is_file() {
        return Ok(());
    }
    if shell.find("micromamba").is_err() {
        eprintln!("The tests against MySQL 8 need micromamba, and are skipped without it");
        return Ok(());
    }
    install_conda(shell, "mysql-server=8.4", &folder)
}

pub fn install_npm(shell: &Shell) -> Result<()> {
    if shell.find("npm").is_err() {
        bail!("the browser tests and their linter need Node.js 20 or later, with npm");
    }
    npm(shell, "ci")?.run()
}

/// An npm command in the folder of the browser tests.
pub fn npm(shell: &Shell, arguments: &str) -> Result<Command> {
    let mut command = shell.command(&format!("npm {arguments}"))?;
    command.current_dir(shell.root.join("tests").join("browser"));
    Ok(command)
}
