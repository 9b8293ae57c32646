//! Measures Phasescope beside its peers, and prints a Markdown table. Run it with `cargo xtask bench`.
//!
//! Internal to Phasescope.

mod browser;
mod client;
mod loading;
mod questions;
mod report;
mod worlds;

use std::env;

use anyhow::{Result, ensure};

use crate::worlds::Worlds;

type Group = fn(&Worlds) -> Result<()>;

const GROUPS: [(&str, Group); 5] = [
    ("load", loading::beside_mariadb),
    ("questions", questions::run),
    ("scale", loading::at_ten_times),
    ("client", client::run),
    ("browser", browser::run),
];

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
    let mut groups = GROUPS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|one| one == name));
    groups.try_for_each(|(_, run)| run(&worlds))
}
