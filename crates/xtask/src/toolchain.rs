//! Installs the wasm target, Trunk, wasm-bindgen and the linters where they are missing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::packages;
use crate::shell::{Run, Shell};

pub const WASM: &str = "wasm32-unknown-unknown";

/// The oldest compiler for which conda-forge has the wasm target.
const CONDA_RUST: &str = "1.96.0";
const TRUNK: &str = "0.21.14";
/// It reads what rustdoc writes in Rust 1.95 and 1.96. A much newer compiler needs a newer one.
const SEMVER_CHECKS: &str = "0.51.0";

pub fn install_web_tools(shell: &Shell) -> Result<()> {
    install_wasm_target(shell)?;
    if shell.find("trunk").is_err() {
        cargo_install(shell, &format!("trunk --locked --version {TRUNK}"))?;
    }
    install_wasm_bindgen(shell)
}

pub fn install_wasm_target(shell: &Shell) -> Result<()> {
    let question = format!("rustc --print target-libdir --target {WASM}");
    if Path::new(&shell.command(&question)?.read()?).is_dir() {
        return Ok(());
    }
    let rustup = shell.command(&format!("rustup target add {WASM}"));
    let Err(error) = rustup.and_then(|mut rustup| rustup.run()) else {
        return Ok(());
    };
    eprintln!("{error}; taking a compiler with the wasm target from conda-forge instead");
    let packages = format!("rust={CONDA_RUST} rust-std-{WASM}={CONDA_RUST} trunk={TRUNK}");
    packages::install_conda(shell, &packages, &shell.toolchain)
        .with_context(|| format!("the {WASM} target needs either rustup or micromamba"))
}

/// The tool must have exactly the version of the library in Cargo.lock.
fn install_wasm_bindgen(shell: &Shell) -> Result<()> {
    let package = shell.command("cargo pkgid wasm-bindgen")?.read()?;
    let (_, version) = package
        .rsplit_once('@')
        .context("cargo gave no version for wasm-bindgen")?;
    if has_version(shell, "wasm-bindgen", version) {
        return Ok(());
    }
    cargo_install(shell, &format!("wasm-bindgen-cli --version {version}"))
}

/// Unoptimised, since optimising it takes longer than many of its runs.
pub fn install_semver_checks(shell: &Shell) -> Result<()> {
    if has_version(shell, "cargo-semver-checks", SEMVER_CHECKS) {
        return Ok(());
    }
    let quickly = r#"--debug --config profile.dev.debug=false
        --config profile.dev.package."*".opt-level=0"#;
    cargo_install(
        shell,
        &format!("cargo-semver-checks --locked --version {SEMVER_CHECKS} {quickly}"),
    )
}

/// Returns the program.
pub fn install_actionlint(shell: &Shell) -> Result<PathBuf> {
    let prefix = shell.tools.join("actionlint");
    let own = prefix.join("bin").join("actionlint");
    if let Ok(program) = shell.find("actionlint") {
        return Ok(program);
    }
    if !own.exists() {
        shell
            .command("micromamba create --yes --channel conda-forge actionlint --prefix")
            .context("the workflows are checked with actionlint; install it, or micromamba")?
            .arg(&prefix)
            .run()?;
    }
    Ok(own)
}

fn has_version(shell: &Shell, tool: &str, version: &str) -> bool {
    let installed = shell
        .command(&format!("{tool} --version"))
        .and_then(|mut tool| tool.read());
    installed.is_ok_and(|text| text.split(' ').any(|word| word == version))
}

pub fn cargo_install(shell: &Shell, package: &str) -> Result<()> {
    shell
        .command(&format!("cargo install {package} --root"))?
        .arg(&shell.tools)
        .env_remove("CARGO_TARGET_DIR")
        .run()
}
