//! `phasescope scan`.

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use phasescope_analysis::grouped;
use phasescope_engine::api::ScanReport;
use phasescope_engine::{Engine, Scan, Work};
use phasescope_files::Vfs;

use crate::arguments::{Global, Sources};
use crate::load::finish;
use crate::output::{self, BOLD, RED, plain};

/// Read every client and server file whole, and name the ones that cannot be read
#[derive(clap::Args)]
#[command(after_help = "Example:\n  phasescope scan Data")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let scan = Scan::new(Arc::new(Vfs::mount(&arguments.sources.open()?)));
    let report = finish(&mut Engine::default(), Work::running(scan))?;
    for warning in &report.warnings {
        output::warning(format_args!("{}: {}", warning.path, warning.message));
    }
    if global.json {
        output::json(&report)?;
    } else {
        print(&report)?;
    }
    Ok(ExitCode::from(u8::from(!report.failed.is_empty())))
}

fn print(report: &ScanReport) -> Result<()> {
    let mut out = output::stdout();
    for client in &report.clients {
        writeln!(out, "Client {client}")?;
    }
    for failure in &report.failed {
        let (path, error) = (plain(&failure.path), plain(&failure.error));
        writeln!(out, "{RED}failed{RED:#} {path}: {error}")?;
    }
    writeln!(
        out,
        "{BOLD}{} read{BOLD:#} ({}), {} failed, {} skipped",
        grouped(report.read as usize),
        indicatif::HumanBytes(report.bytes),
        grouped(report.failed.len()),
        grouped(report.skipped as usize),
    )?;
    Ok(out.flush()?)
}
