//! The promises of the two public libraries: no `std`, sound documentation and a stable interface.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, Shell};
use crate::toolchain;

const LIBRARIES: [&str; 2] = ["core", "formats"];
/// The commit of the last release.
const RELEASE: &str = "d5e1c6e";

pub fn check(shell: &Shell) -> Result<()> {
    LIBRARIES
        .iter()
        .try_for_each(|name| check_no_std(shell, name))?;
    let packages = LIBRARIES
        .map(|name| format!("--package phasescope-{name}"))
        .join(" ");
    shell
        .command(&format!("cargo doc --locked --no-deps {packages}"))?
        .env("RUSTDOCFLAGS", "--deny warnings")
        .run()?;
    check_semver(shell, &packages)?;
    check_released_users(shell)
}

/// Items under `#[doc(hidden)]` are not part of the interface.
fn check_semver(shell: &Shell, packages: &str) -> Result<()> {
    shell
        .command(&format!("git cat-file -e {RELEASE}"))?
        .read()
        .context("this clone lacks the released commit; `git fetch --unshallow` brings it")?;
    toolchain::install_semver_checks(shell)?;
    // Without a release type, a new version number would excuse a break.
    let scope = format!("{packages} --baseline-rev {RELEASE} --release-type minor");
    shell
        .command(&format!("cargo semver-checks {scope}"))?
        // The two builds of a crate would overwrite each other in one folder.
        .env_remove("CARGO_BUILD_BUILD_DIR")
        .run()
}

/// cargo-semver-checks does not compare types. The compiler does, when it checks the release's own
/// crates against today's libraries.
fn check_released_users(shell: &Shell) -> Result<()> {
    let folder = shell.wasm_target.with_file_name("released-users");
    let (archive, tree) = (folder.join("release.tar"), folder.join(RELEASE));
    fs::create_dir_all(&tree)?;
    shell
        .command(&format!("git archive {RELEASE} --output"))?
        .arg(&archive)
        .run()?;
    shell
        .command("tar -xf ../release.tar")?
        .current_dir(&tree)
        .run()?;

    let manifest = tree.join("Cargo.toml");
    let mut text = fs::read_to_string(&manifest)?;
    for name in LIBRARIES {
        let (released, today) = (
            format!("crates/{name}"),
            shell.root.join("crates").join(name),
        );
        fs::remove_dir_all(tree.join(&released))?;
        text = text.replace(&format!("{released:?}"), &format!("{today:?}"));
    }
    fs::write(&manifest, text)?;
    shell
        .command("cargo check --package phasescope-engine")?
        .current_dir(&tree)
        // In a shared folder these crates would be taken for today's, whose paths they have.
        .env("CARGO_TARGET_DIR", folder.join("target"))
        .env_remove("CARGO_BUILD_BUILD_DIR")
        .run()
        .context("a program written against the release no longer compiles")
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
