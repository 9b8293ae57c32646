//! Puts the viewer inside the program.
//!
//! A finished one in `PHASESCOPE_WEB_DIST` is taken as it is. Otherwise a release build compiles
//! it, so that `cargo install` needs no other tool, and a debug build goes without.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const WASM: &str = "wasm32-unknown-unknown";
const SOURCES: [&str; 6] = [
    "Cargo.lock",
    "Cargo.toml",
    "crates",
    "index.html",
    "serverdata",
    "web",
];
/// They are meant for this program, and would be wrong for the viewer or the tool that bundles it.
const HOST_SETTINGS: [&str; 5] = [
    "CARGO_BUILD_BUILD_DIR",
    "CARGO_BUILD_TARGET",
    "CARGO_ENCODED_RUSTFLAGS",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    if let Err(error) = embed() {
        println!("cargo::error={error}");
    }
}

fn embed() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = package
        .ancestors()
        .nth(2)
        .ok_or("the package is outside its workspace")?;
    println!("cargo::rerun-if-env-changed=PHASESCOPE_WEB_DIST");
    let mut entries = String::new();
    if let Some(folder) = env::var_os("PHASESCOPE_WEB_DIST") {
        let site = root.join(folder);
        if !site.join("index.html").is_file() {
            return Err(format!(
                "PHASESCOPE_WEB_DIST names {}, which has no index.html",
                site.display()
            )
            .into());
        }
        println!("cargo::rerun-if-changed={}", site.display());
        list(&site, "", &mut entries)?;
    } else if env::var("PROFILE")? == "release" {
        list(&build_viewer(root, &out)?, "", &mut entries)?;
    }
    Ok(fs::write(
        out.join("viewer.rs"),
        format!("&[\n{entries}]\n"),
    )?)
}

/// The bundler is a workspace of its own: as a build dependency, debug builds would compile it too.
fn build_viewer(root: &Path, out: &Path) -> Result<PathBuf> {
    let question = ["--print", "target-libdir", "--target", WASM];
    let libraries = Command::new(env::var("RUSTC")?)
        .args(question)
        .output()?
        .stdout;
    if !Path::new(String::from_utf8(libraries)?.trim()).is_dir() {
        return Err(format!("the viewer needs Rust's WebAssembly target. Add it with `rustup target add {WASM}`, and build again").into());
    }
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }
    let site = out.join("site");
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args([
        "run",
        "--locked",
        "--manifest-path",
        "crates/cli/bundler/Cargo.toml",
        "--",
        "build",
    ]);
    cargo
        .arg(&site)
        .current_dir(root)
        .env("CARGO_TARGET_DIR", out);
    for name in HOST_SETTINGS {
        cargo.env_remove(name);
    }
    let output = cargo.output()?;
    if !output.status.success() {
        let log = String::from_utf8_lossy(&output.stderr);
        log.lines()
            .for_each(|line| println!("cargo::warning={line}"));
        return Err("the viewer could not be built".into());
    }
    Ok(site)
}

fn list(folder: &Path, prefix: &str, entries: &mut String) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (
            entry.path(),
            format!("{prefix}{}", entry.file_name().display()),
        );
        if path.is_dir() {
            list(&path, &format!("{name}/"), entries)?;
        } else {
            *entries += &format!("({name:?}, include_bytes!({path:?})),\n");
        }
    }
    Ok(())
}
