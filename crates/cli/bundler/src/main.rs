//! Builds the viewer as Trunk would, but with cargo alone. Run it from the workspace's root.
//!
//! - `build SITE` writes the site.
//! - `instrument SITE` makes its programs note which of their functions run.
//! - `split SITE RECORDS` moves the functions that did not run into files that are fetched later.
//!
//! Internal to Phasescope.

mod instrument;
mod page;
mod shorten;
mod split;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use wasm_bindgen_cli_support::Bindgen;

const WASM: &str = "wasm32-unknown-unknown";

/// The site's programs. Each is `NAME.js` and `NAME_bg.wasm`.
const PROGRAMS: [&str; 2] = [page::MODULE, "worker"];

fn main() -> Result<()> {
    let arguments = Vec::from_iter(env::args_os().skip(1).map(PathBuf::from));
    let mut programs = PROGRAMS.into_iter();
    match (
        arguments.first().and_then(|task| task.to_str()),
        &arguments[..],
    ) {
        (Some("build"), [_, site]) => build(site),
        (Some("instrument"), [_, site]) => {
            programs.try_for_each(|name| instrument::program(site, name))
        }
        (Some("split"), [_, site, records]) => split::site(site, records),
        _ => bail!("the tasks are: build SITE, instrument SITE, split SITE RECORDS"),
    }
}

fn wasm_file(site: &Path, program: &str) -> PathBuf {
    site.join(format!("{program}_bg.wasm"))
}

fn build(site: &Path) -> Result<()> {
    let built = compile()?;
    if site.exists() {
        fs::remove_dir_all(site)?;
    }
    bind(Bindgen::new().web(true)?, &built, page::MODULE, site)?;
    bind(Bindgen::new().no_modules(true)?, &built, "worker", site)?;
    page::write(Path::new("."), site)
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
