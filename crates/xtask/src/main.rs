//! Development tasks, run as `cargo xtask TASK`. Internal to Phasescope.

mod bench;
mod dist;
mod fuzz;
mod libraries;
mod lint;
mod packages;
mod serve;
mod shell;
mod site;
mod test;
mod toolchain;
mod windows;

use anyhow::Result;
use clap::Parser;

use crate::shell::Shell;

/// Each task first installs the tools that it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the viewer, serve it and open it in the browser
    Serve(serve::Arguments),
    /// Run the tests
    Test {
        /// Which suites to run; all but `release` when none is named
        suites: Vec<test::Suite>,
    },
    /// Test the program and the server as Windows runs them; elsewhere, under Wine
    Windows {
        /// Run only the tests whose names hold this
        filter: Option<String>,
    },
    /// Check formatting and run every linter
    Lint,
    /// Check the public libraries against the last release. Lint does this too
    Libraries,
    /// Build this system's archive and the static site, in target/dist
    Dist,
    /// Measure speed and memory beside the peers. Needs Linux and the corpus
    Bench {
        /// Those that docs/performance.md lists; all but `first-run` when none is named
        groups: Vec<String>,
    },
    /// Fuzz the parsers
    Fuzz {
        /// How long to run each target
        #[arg(long, default_value_t = 300)]
        seconds: u32,
        /// The files of fuzz/targets; all of them when none is named
        targets: Vec<String>,
    },
}

fn main() -> Result<()> {
    let task = Task::parse();
    let shell = Shell::new()?;
    match task {
        Task::Serve(arguments) => serve::run(&shell, &arguments),
        Task::Test { suites } => test::run(&shell, &suites),
        Task::Windows { filter } => windows::run(&shell, filter.as_deref()),
        Task::Lint => lint::run(&shell),
        Task::Libraries => libraries::check(&shell),
        Task::Dist => dist::run(&shell),
        Task::Bench { groups } => bench::run(&shell, &groups),
        Task::Fuzz { seconds, targets } => fuzz::run(&shell, seconds, &targets),
    }
}
