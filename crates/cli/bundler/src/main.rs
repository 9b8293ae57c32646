//! Builds the viewer into the folder that is its argument, as Trunk would but with cargo alone.
//!
//! Internal to Phasescope. The program's build script runs it from the workspace's root.

mod page;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const WASM: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    let site = PathBuf::from(env::args_os().nth(1).context("name the folder to write")?);
    let built = compile()?;
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    bind(Bindgen::new().web(true)?, &built, page::MODULE, &site)?;
    bind(Bindgen::new().no_modules(true)?, &built, "worker", &site)?;
    page::write(Path::new("."), &site)
}

/// Returns the folder of the wasm files.
fn compile() -> Result<PathBuf> {
    let status = Command::new(env::var_os("CARGO").context("run this with cargo")?)
        .args(["build", "--locked", "--profile", "web", "--target", WASM])
        .args([
            "--package",
            "phasescope-web",
            "--package",
            "phasescope-workers",
        ])
        .status()?;
    ensure!(status.success(), "cargo failed ({status})");
    let target = env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
    Ok(Path::new(&target).join(WASM).join("web"))
}

fn bind(bindgen: &mut Bindgen, built: &Path, name: &str, site: &Path) -> Result<()> {
    bindgen
        .input_path(built.join(name).with_extension("wasm"))
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(site)
}
