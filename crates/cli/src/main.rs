//! The `phasescope` program: arguments and printing. The work is the engine's.

mod arguments;
mod commands;
mod findings;
mod git;
mod load;
mod output;
mod verdict;

use std::io::{self, ErrorKind};
use std::process::ExitCode;
use std::{panic, thread};

use clap::Parser;

use crate::arguments::Global;
use crate::commands::Subcommand;

// A load spends a fifth of its time in the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A map viewer and phase debugger for World of Warcraft server emulators.
#[derive(Parser)]
#[command(
    name = "phasescope",
    version,
    after_help = "\
Examples:
  phasescope serve Data world.sql
  phasescope see Data world.sql --map 0 --at -4900,-6600 --quest 28598=rewarded
  phasescope why Data world.sql --creature 250215

Exit status: 0 done; 1 a check failed; 2 wrong usage, or a source that is broken or cannot be opened."
)]
struct Cli {
    #[command(subcommand)]
    command: Subcommand,
    #[command(flatten)]
    global: Global,
}

fn main() -> ExitCode {
    // Windows gives the main thread an eighth of what the limits on nesting are set for.
    let thread = thread::Builder::new().stack_size(phasescope_parallel::STACK_BYTES);
    let running = thread.spawn(run).expect("a thread can be started");
    running
        .join()
        .unwrap_or_else(|cause| panic::resume_unwind(cause))
}

fn run() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    match command.run(&global) {
        Ok(status) => status,
        // A reader such as `head` has seen enough.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::error(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
