//! From a clone to the first picture with empty caches, beside compiling the tools that Trunk's way needs too.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::browser::script;
use crate::program::Serving;
use crate::report::{time, within};
use crate::worlds::Worlds;

const PORT: u16 = 18_080;
/// The version that xtask installs. Later ones need a newer compiler.
const TRUNK: &str = "trunk@0.21.14 --locked";

pub fn run(_: &Worlds) -> Result<()> {
    // Beside the build folder, since the temporary one may be in memory.
    let program = env::current_exe()?;
    let folder = TempDir::new_in(program.parent().context("no build folder")?)?;
    let (folder, root) = (
        folder.path(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."),
    );
    let in_empty_caches = |cache: &str, line: &str| {
        let mut command = Command::new("cargo");
        command
            .args(line.split(' '))
            .env("CARGO_HOME", folder.join(cache))
            .env("XDG_CACHE_HOME", folder.join(cache))
            .env_remove("CARGO_TARGET_DIR");
        command
    };

    let lock = fs::read_to_string(root.join("Cargo.lock"))?;
    let version = lock
        .split_once("name = \"wasm-bindgen\"\nversion = \"")
        .and_then(|(_, rest)| rest.split('"').next())
        .context("Cargo.lock has no wasm-bindgen")?;
    let start = Instant::now();
    for tool in [TRUNK, &format!("wasm-bindgen-cli@{version}")] {
        let status = in_empty_caches("tools", &format!("install --quiet {tool}")).status()?;
        ensure!(status.success(), "cannot install {tool}");
    }
    let tools = start.elapsed().as_secs_f64();

    let (start, clone) = (Instant::now(), folder.join("clone"));
    let mut git = Command::new("git");
    git.args(["clone", "--quiet"]).args([&root, &clone]);
    ensure!(git.status()?.success(), "cannot clone the repository");
    let mut serve = in_empty_caches("cache", &format!("xtask serve --no-open --port {PORT}"));
    serve.current_dir(clone);
    let server = Serving::start(serve)?;
    let built = start.elapsed().as_secs_f64();
    let ours = built + script("picture-time.js", [&server.url])?("seconds")?;
    within(
        "From a clone to the first picture",
        ours,
        ("that and compiling Trunk and wasm-bindgen", ours + tools),
        0.4,
        time,
    );
    Ok(())
}
