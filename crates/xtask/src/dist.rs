//! What a release is made of: the program for this system, and the viewer as a static site.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::shell::{Run, Shell};
use crate::site;

const NAME: &str = concat!("phasescope-", env!("CARGO_PKG_VERSION"));
const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

pub fn run(shell: &Shell) -> Result<()> {
    let target = shell.wasm_target.parent().context("no build folder")?;
    let dist = target.join("dist");
    if dist.exists() {
        fs::remove_dir_all(&dist)?;
    }
    fs::create_dir_all(&dist)?;

    let site_name = format!("{NAME}-site");
    let site = dist.join(&site_name);
    site::build(shell, &site)?;
    copy(&shell.root, &LICENCES, &site)?;
    shell
        .command("cargo build --release --locked --package phasescope")?
        .env("PHASESCOPE_WEB_DIST", &site)
        .run()?;

    // The program serves its own user, who waits for no download. The site that is published is Linux's.
    if cfg!(target_os = "linux") {
        site::split(shell, &site)?;
    }

    let name = format!("{NAME}-{OS}-{ARCH}");
    let program = dist.join(&name);
    copy(
        &target.join("release"),
        &[&format!("phasescope{EXE_SUFFIX}")],
        &program,
    )?;
    copy(&shell.root, &LICENCES, &program)?;
    copy(&shell.root, &["README.md", "docs"], &program)?;
    pack(shell, &dist, &name)?;
    pack(shell, &dist, &site_name)
}

/// Copies the files and folders that `names` name.
fn copy(from: &Path, names: &[&str], to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in names.iter().flat_map(|name| WalkDir::new(from.join(name))) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

/// The archive holds `folder` itself, so that it unpacks tidily.
fn pack(shell: &Shell, dist: &Path, folder: &str) -> Result<()> {
    // Windows has a tar of its own, which writes zip files. The one that comes with Git does not.
    let (mut tar, extension) = match env::var_os("SystemRoot").filter(|_| cfg!(windows)) {
        Some(root) => (
            Command::new(Path::new(&root).join("System32/tar.exe")),
            "zip",
        ),
        None => (shell.command("tar")?, "tar.gz"),
    };
    let archive = format!("{folder}.{extension}");
    tar.args(["-a", "-c", "-f", &archive, folder])
        .current_dir(dist)
        .run()?;
    println!("{}", dist.join(archive).display());
    Ok(())
}
