//! One module per command, each with its arguments and a `run`.

mod gps;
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
}

impl Subcommand {
    pub fn run(self, global: &Global) -> Result<ExitCode> {
        match self {
            Self::See(arguments) => see::run(arguments, global),
            Self::Why(arguments) => why::run(arguments, global),
            Self::Gps(arguments) => gps::run(arguments, global),
        }
    }
}
