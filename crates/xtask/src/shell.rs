//! Runs programs from the repository root, with our own tools first on the search path.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub struct Shell {
    pub root: PathBuf,
    /// Where `cargo install` puts tools. It is outside the checkout, so that clones share it.
    pub tools: PathBuf,
    /// Where a compiler goes when rustup cannot add the wasm target.
    pub toolchain: PathBuf,
    /// Wasm builds have a folder of their own, so that they do not wait for native builds.
    pub wasm_target: PathBuf,
    search_path: OsString,
}

impl Shell {
    pub fn new() -> Result<Self> {
        // Read when run, not when built: a cached binary can come from another clone.
        let package = env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
        let root = Path::new(&package).ancestors().nth(2);
        let root = root.context("xtask is outside its workspace")?.to_owned();
        let cache = dirs::cache_dir().context("this user has no cache folder")?;
        let tools = cache.join("phasescope").join("tools");
        let toolchain = cache.join("phasescope").join("toolchain");
        let target = env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());

        // Conda keeps programs in Library\bin on Windows.
        let ours = ["bin", "Library/bin"].map(|bin| toolchain.join(bin));
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = ours.into_iter().chain([tools.join("bin")]);
        Ok(Self {
            search_path: env::join_paths(folders.chain(env::split_paths(&inherited)))?,
            wasm_target: root.join(target).join("web"),
            root,
            tools,
            toolchain,
        })
    }

    pub fn find(&self, program: &str) -> Result<PathBuf> {
        which::which_in(program, Some(&self.search_path), &self.root)
            .with_context(|| format!("`{program}` is not installed, or not on PATH"))
    }

    /// Makes a command of words split at spaces. Add paths with `arg`.
    pub fn command(&self, line: &str) -> Result<Command> {
        let mut words = line.split_whitespace();
        let mut command = Command::new(self.find(words.next().unwrap_or_default())?);
        command
            .args(words)
            .current_dir(&self.root)
            .env("PATH", &self.search_path);
        // What `cargo run` sets would name the wrong cargo and make build scripts run again.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text == "CARGO"
                || text.starts_with("CARGO_PKG_")
                || text.starts_with("CARGO_MANIFEST_")
            {
                command.env_remove(name);
            }
        }
        Ok(command)
    }

    pub fn wasm_command(&self, line: &str) -> Result<Command> {
        let mut command = self.command(line)?;
        command.env("CARGO_TARGET_DIR", &self.wasm_target);
        Ok(command)
    }
}

/// Running a command where failure is an error.
pub trait Run {
    fn run(&mut self) -> Result<()>;

    /// Runs it quietly and returns what it printed.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let line = describe(self);
        eprintln!("> {line}");
        let status = self
            .status()
            .with_context(|| format!("cannot start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let line = describe(self);
        let output = self
            .output()
            .with_context(|| format!("cannot start `{line}`"))?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{line}` failed: {errors}");
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_stem();
    let words = program.into_iter().chain(command.get_args());
    words
        .map(|word| word.to_string_lossy())
        .collect::<Vec<_>>()
        .join(" ")
}
