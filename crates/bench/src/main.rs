//! Measures Phasescope beside its peers, and prints a Markdown table. Run it with `cargo xtask bench`.
//!
//! Internal to Phasescope.

mod browser;
mod capture;
mod client;
mod editing;
mod first_run;
mod growth;
mod loading;
mod program;
mod questions;
mod report;
mod whole_client;
mod worlds;

use std::env;

use anyhow::{Result, ensure};

use crate::worlds::Worlds;

type Group = fn(&Worlds) -> Result<()>;

const GROUPS: [(&str, Group); 10] = [
    ("load", loading::beside_mariadb),
    ("edit", editing::run),
    ("questions", questions::run),
    ("scale", loading::at_ten_times),
    ("growth", growth::run),
    ("client", client::run),
    ("whole-client", whole_client::run),
    ("capture", capture::run),
    ("browser", browser::run),
    (ON_REQUEST, first_run::run),
];
/// It takes as long as all the others together.
const ON_REQUEST: &str = "first-run";

fn main() -> Result<()> {
    let wanted: Vec<String> = env::args().skip(1).collect();
    let names = GROUPS.map(|(name, _)| name);
    ensure!(
        wanted.iter().all(|name| names.contains(&name.as_str())),
        "the groups are {}",
        names.join(", ")
    );
    let worlds = Worlds::new()?;
    report::header();
    let is_wanted = |name: &str| match wanted.is_empty() {
        true => name != ON_REQUEST,
        false => wanted.iter().any(|one| one == name),
    };
    let mut groups = GROUPS.iter().filter(|(name, _)| is_wanted(name));
    groups.try_for_each(|(_, run)| run(&worlds))
}
