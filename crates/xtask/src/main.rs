//! Development tasks, run as `cargo xtask TASK`. Internal to Phasescope.

mod lint;
mod packages;
mod shell;
mod test;
mod toolchain;

use anyhow::Result;
use clap::Parser;

use crate::shell::{Run, Shell};

/// Each task first installs the tools that it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the viewer, serve it and open it in the browser
    Serve {
        /// Build quickly rather than optimise
        #[arg(long)]
        dev: bool,
        /// Passed on to `trunk serve`, such as `-- --port 9000`
        #[arg(last = true)]
        trunk_arguments: Vec<String>,
    },
    /// Run the tests
    Test {
        /// Which suites to run; all of them when none is named
        suites: Vec<test::Suite>,
    },
    /// Check formatting and run every linter
    Lint,
}

fn main() -> Result<()> {
    let task = Task::parse();
    let shell = Shell::new()?;
    match task {
        Task::Serve {
            dev,
            trunk_arguments,
        } => serve(&shell, dev, &trunk_arguments),
        Task::Test { suites } => test::run(&shell, &suites),
        Task::Lint => lint::run(&shell),
    }
}

fn serve(shell: &Shell, dev: bool, trunk_arguments: &[String]) -> Result<()> {
    toolchain::install_web_tools(shell)?;
    shell
        .wasm_command("trunk serve --open")?
        .args((!dev).then_some("--release"))
        .args(trunk_arguments)
        .run()
}
