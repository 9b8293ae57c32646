//! Lint on an area with ten times the quests and conditions.

use std::fs;

use anyhow::Result;
use testkit::growth::{else_groups, phase_per_quest};

use crate::program::{command, cost};
use crate::report::{size, time, within};
use crate::worlds::Worlds;

pub fn run(worlds: &Worlds) -> Result<()> {
    grow(worlds, "phases of one area", phase_per_quest, 200)?;
    grow(worlds, "ElseGroups", else_groups, 300)
}

fn grow(worlds: &Worlds, name: &str, world: fn(u32) -> String, count: u32) -> Result<()> {
    let lint = |count| {
        let file = worlds.scratch.path().join("growth.sql");
        fs::write(&file, world(count))?;
        cost(command("lint --json --rules trinity", &[file])?, 5)
    };
    let (small, large) = (lint(count)?, lint(10 * count)?);
    let grown = |work: &str, ours, base, unit| within(work, ours, ("a tenth", base), 15.0, unit);
    let work = format!("Lint {} {name}", 10 * count);
    grown(&work, large.seconds, small.seconds, time);
    grown("Its peak memory", large.peak_bytes, small.peak_bytes, size);
    let [large, small] = [large, small].map(|cost| cost.printed.len() as f64);
    grown("Its reply", large, small, size);
    Ok(())
}
