//! `phasescope extract`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result, bail};
use phasescope_analysis::grouped;
use phasescope_engine::api::Progress;
use phasescope_files::{ExtractOptions, extract};

use crate::arguments::{Global, Sources};
use crate::output::{self, ProgressBar, plain};

/// Write the files of a patched archive chain to a folder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  phasescope extract Data --out client
  phasescope extract Data --out client --only DBFilesClient --only World/Maps/Gilneas2")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// The folder to write to. It is made if it does not exist
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Only files whose in-game path starts with this
    #[arg(long, value_name = "PREFIX")]
    only: Vec<String>,
    /// How many files to unpack at once [default: one for each processor]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let (sources, folder) = (arguments.sources.open()?, &arguments.out);
    let threads = arguments
        .threads
        .or_else(|| thread::available_parallelism().ok());
    let bar = ProgressBar::new();
    let options = ExtractOptions {
        folder,
        threads: threads.unwrap_or(NonZeroUsize::MIN),
        only: &arguments.only,
        progress: &|done, total, path| {
            bar.show(&Progress {
                task: path.to_owned(),
                done: done as u64,
                total: total as u64,
            });
        },
    };
    let extraction = extract(&sources, &options)
        .with_context(|| format!("cannot write to {}", folder.display()))?;
    drop(bar);
    for warning in &extraction.warnings {
        output::warning(format_args!("{}: {}", warning.path, warning.error));
    }
    for failure in &extraction.failed {
        output::error(format_args!("{}: {}", failure.path, failure.error));
    }
    if extraction.written == 0 && extraction.warnings.is_empty() && extraction.failed.is_empty() {
        match &arguments.only[..] {
            [] => bail!("these sources hold no game files"),
            only => bail!("no file's path starts with {}", only.join(" or ")),
        }
    }
    if global.json {
        output::json(&extraction)?;
    } else {
        let mut out = output::stdout();
        writeln!(
            out,
            "{} written to {} ({}), {} failed",
            grouped(extraction.written as usize),
            plain(folder.display()),
            indicatif::HumanBytes(extraction.bytes),
            grouped(extraction.failed.len()),
        )?;
        out.flush()?;
    }
    Ok(ExitCode::from(u8::from(!extraction.failed.is_empty())))
}
