//! One module per command, each with its arguments and a `run`.

mod extract;
mod gps;
mod scan;
mod screenshot;
mod see;
mod why;

use std::process::ExitCode;

use anyhow::Result;

use crate::arguments::Global;

#[derive(clap::Subcommand)]
pub enum Subcommand {
    See(see::Arguments),
    Why(why::Arguments),
    Gps(gps::Arguments),
    Screenshot(screenshot::Arguments),
    Scan(scan::Arguments),
    Extract(extract::Arguments),
}

impl Subcommand {
    pub fn run(self, global: &Global) -> Result<ExitCode> {
        match self {
            Self::See(arguments) => see::run(arguments, global),
            Self::Why(arguments) => why::run(arguments, global),
            Self::Gps(arguments) => gps::run(arguments, global),
            Self::Screenshot(arguments) => screenshot::run(arguments, global),
            Self::Scan(arguments) => scan::run(arguments, global),
            Self::Extract(arguments) => extract::run(arguments, global),
        }
    }
}
