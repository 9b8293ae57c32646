//! Many sessions on loopback, each changing state ten times a second, beside a bare WebSocket echo.
//!
//! `cargo bench -p phasescope-server --bench sessions -- [--sessions N] [--seconds N] [--rules R] [SOURCE…]`
//!
//! Without a source it takes the real world of the corpus. It fails if any event is lost.

mod client;
mod hosts;
mod plan;

use std::env;
use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use phasescope_core::Rules;
use phasescope_engine::{Loading, Project};
use phasescope_server::Inputs;

use crate::client::Measured;
use crate::hosts::Host;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const REAL_WORLD: [&str; 3] = [
    "client/4.3.0-15050",
    "client/server-maps-4.3.0",
    "world/assembled-434/world_434_mariadb_dump.sql",
];

struct Options {
    sessions: usize,
    seconds: usize,
    rules: Vec<Rules>,
    sources: Vec<PathBuf>,
    /// Set in the child processes, so that each server's memory is measured alone.
    host: Option<String>,
}

fn main() -> Result<()> {
    let options = options()?;
    rlimit::increase_nofile_limit(8192)?;
    if let Some(kind) = &options.host {
        return hosts::run(kind, &options.sources);
    }
    let project = Arc::new(
        Loading::new(
            Inputs::open(&options.sources)?.sources(),
            &Project::default(),
        )
        .finish(),
    );
    let changes = options.seconds * client::CHANGES_PER_SECOND;
    println!("{} sessions, {changes} changes each\n", options.sessions);
    println!(
        "| Server | Answers a second | p50 ms | p99 ms | KiB a session | Bytes an answer | Spawn events | Lost |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut lost = 0;
    for (round, &rules) in options.rules.iter().enumerate() {
        let plans = plan::plans(&project, rules, options.sessions, changes)?;
        if round == 0 {
            let echoed = Vec::from_iter(plans.iter().map(plan::Plan::echoed));
            lost += measure("WebSocket echo", Host::start("echo", &[])?, echoed)?;
        }
        lost += measure(
            &format!("Phasescope, {rules}"),
            Host::start("sessions", &options.sources)?,
            plans,
        )?;
    }
    if lost > 0 {
        return Err(format!("{lost} answers were lost or wrong").into());
    }
    Ok(())
}

/// Prints one row, and returns how many answers were lost.
fn measure(name: &str, mut host: Host, plans: Vec<plan::Plan>) -> Result<usize> {
    let sessions = plans.len();
    let spawn_events: usize = plans.iter().map(|plan| plan.spawn_events).sum();
    let Measured {
        mut latencies,
        took,
        bytes,
        lost,
        memory,
    } = client::run(&mut host, plans)?;
    latencies.sort_unstable();
    let answers = latencies.len().max(1);
    let percentile = |part: usize| {
        latencies
            .get(answers * part / 100)
            .map_or(0.0, Duration::as_secs_f64)
            * 1e3
    };
    println!(
        "| {name} | {:.0} | {:.2} | {:.2} | {:.0} | {} | {spawn_events} | {lost} |",
        answers as f64 / took.as_secs_f64(),
        percentile(50),
        percentile(99),
        memory as f64 / sessions as f64 / 1024.0,
        bytes / answers,
    );
    Ok(lost)
}

fn options() -> Result<Options> {
    let mut options = Options {
        sessions: 1000,
        seconds: 20,
        // The others are for worlds of other versions.
        rules: vec![Rules::Firelands, Rules::Trinity],
        sources: Vec::new(),
        host: None,
    };
    let mut arguments = env::args().skip(1);
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
        match argument.as_str() {
            "--bench" => {}
            "--sessions" => options.sessions = value()?.parse()?,
            "--seconds" => options.seconds = value()?.parse()?,
            "--rules" => options.rules = vec![value()?.parse()?],
            "--host" => options.host = Some(value()?),
            _ => options.sources.push(argument.into()),
        }
    }
    if options.sources.is_empty() && options.host.is_none() {
        let corpus = testkit::corpus_folder();
        if !corpus.is_dir() {
            return Err("there is no corpus; name the sources".into());
        }
        options.sources = REAL_WORLD.iter().map(|path| corpus.join(path)).collect();
    }
    Ok(options)
}
