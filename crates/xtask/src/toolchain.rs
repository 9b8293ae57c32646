//! Installs the wasm target, Trunk and wasm-bindgen where they are missing.

use std::path::Path;

use anyhow::{Context, Result};

use crate::shell::{Run, Shell};

pub const WASM: &str = "wasm32-unknown-unknown";

/// The oldest compiler for which conda-forge has the wasm target.
const CONDA_RUST: &str = "1.96.0";
const TRUNK: &str = "0.21.14";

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
    let packages = format!("rust={CONDA_RUST} rust-std-{WASM}={CONDA_RUST} trunk={TRUNK} binaryen");
    shell
        .command(&format!(
            "micromamba create --yes --channel conda-forge {packages} --prefix"
        ))
        .with_context(|| format!("the {WASM} target needs either rustup or micromamba"))?
        .arg(&shell.toolchain)
        .run()
}

/// The tool must have exactly the version of the library in Cargo.lock.
fn install_wasm_bindgen(shell: &Shell) -> Result<()> {
    let package = shell.command("cargo pkgid wasm-bindgen")?.read()?;
    let (_, version) = package
        .rsplit_once('@')
        .context("cargo gave no version for wasm-bindgen")?;
    let installed = shell
        .command("wasm-bindgen --version")
        .and_then(|mut tool| tool.read());
    if installed.is_ok_and(|text| text.split(' ').any(|word| word == version)) {
        return Ok(());
    }
    cargo_install(shell, &format!("wasm-bindgen-cli --version {version}"))
}

pub fn cargo_install(shell: &Shell, package: &str) -> Result<()> {
    shell
        .command(&format!("cargo install {package} --root"))?
        .arg(&shell.tools)
        .env_remove("CARGO_TARGET_DIR")
        .run()
}
