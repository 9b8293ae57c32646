//! `phasescope gps`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use phasescope_analysis::text;
use phasescope_core::{MapId, Spot};
use phasescope_engine::{Engine, question};

use crate::arguments::{Global, Sources};
use crate::load::ask;
use crate::output::{self, BOLD, plain};

/// Show the ground's height, area and zone at a point
#[derive(clap::Args)]
#[command(after_help = "Example:\n  phasescope gps Data --map 0 --at -4900,-6600")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// The map
    #[arg(long, value_name = "ID")]
    map: u32,
    /// The point. With Z, the floor under it, which may be a building's
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true)]
    at: Spot,
    /// A terrain swap that is active
    #[arg(long, value_name = "MAP")]
    swap: Vec<u32>,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let mut engine = Engine::new(arguments.sources.project()?);
    let query = question::Gps {
        map: MapId(arguments.map),
        at: arguments.at,
        swaps: arguments.swap.into_iter().map(MapId).collect(),
    };
    let gps = ask(&mut engine, query)?;
    if !gps.loaded {
        engine
            .project()
            .terrain
            .notes()
            .iter()
            .for_each(|note| output::warning(format_args!("{}: {}", note.path, note.problem)));
        output::warning(
            "no loaded file covers this point; add the client's files or the server's maps folder",
        );
    }
    if global.json {
        output::json(&gps)?;
        return Ok(ExitCode::SUCCESS);
    }
    let (realm, mut out) = (engine.session().realm(), output::stdout());
    let no_height = if gps.loaded { "no floor" } else { "unknown" };
    let area = |area: Option<_>| {
        area.map_or("unknown".into(), |area: phasescope_core::AreaId| {
            text!(realm; area).text
        })
    };
    let height = gps
        .height
        .map_or(no_height.into(), |height| format!("{height:.2}"));
    let lines = [
        ("Height", height),
        ("Area", area(gps.area)),
        ("Zone", area(gps.zone)),
    ];
    for (name, value) in lines.into_iter().chain(gps.room.map(|room| ("Room", room))) {
        writeln!(out, "{BOLD}{name:7}{BOLD:#} {}", plain(value))?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
