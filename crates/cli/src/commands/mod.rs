//! One module per command, each with its arguments and a `run`.

mod author;
mod browse;
mod capture;
mod compare;
mod completions;
mod diff;
mod extract;
mod facts;
mod gps;
mod how;
mod lint;
mod run;
mod scan;
mod screenshot;
mod see;
mod serve;
mod storyline;
mod table;
mod why;

use std::process::ExitCode;

use anyhow::Result;

use crate::arguments::Global;

#[derive(clap::Subcommand)]
pub enum Subcommand {
    Serve(serve::Arguments),
    See(see::Arguments),
    Why(why::Arguments),
    How(how::Arguments),
    Storyline(storyline::Arguments),
    Browse(browse::Arguments),
    Compare(compare::Arguments),
    Author(author::Arguments),
    Lint(lint::Arguments),
    Diff(diff::Arguments),
    Capture(capture::Arguments),
    Facts(facts::Arguments),
    Run(run::Arguments),
    Gps(gps::Arguments),
    Table(table::Arguments),
    Screenshot(screenshot::Arguments),
    Scan(scan::Arguments),
    Extract(extract::Arguments),
    Completions(completions::Arguments),
}

impl Subcommand {
    pub fn run(self, global: &Global) -> Result<ExitCode> {
        match self {
            Self::Serve(arguments) => serve::run(arguments, global),
            Self::Completions(arguments) => completions::run(arguments),
            Self::See(arguments) => see::run(arguments, global),
            Self::Why(arguments) => why::run(arguments, global),
            Self::How(arguments) => how::run(arguments, global),
            Self::Storyline(arguments) => storyline::run(arguments, global),
            Self::Browse(arguments) => browse::run(arguments, global),
            Self::Compare(arguments) => compare::run(arguments, global),
            Self::Author(arguments) => author::run(arguments, global),
            Self::Lint(arguments) => lint::run(arguments, global),
            Self::Diff(arguments) => diff::run(arguments, global),
            Self::Capture(arguments) => capture::run(arguments, global),
            Self::Facts(arguments) => facts::run(arguments, global),
            Self::Run(arguments) => run::run(arguments, global),
            Self::Gps(arguments) => gps::run(arguments, global),
            Self::Table(arguments) => table::run(arguments, global),
            Self::Screenshot(arguments) => screenshot::run(arguments, global),
            Self::Scan(arguments) => scan::run(arguments, global),
            Self::Extract(arguments) => extract::run(arguments, global),
        }
    }
}
