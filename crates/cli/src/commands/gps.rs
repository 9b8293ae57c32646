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

/// Show the ground's height, area, zone and sounds at a point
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
    for note in engine.project().terrain.notes() {
        output::warning(format_args!("{}: {}", note.path, note.problem));
    }
    if !gps.loaded {
        output::warning(
            "no loaded file covers this point; add the client's files or the server's maps and vmaps folders",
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
    let room = gps.room.map(|room| ("Room", room));
    let sounds = gps
        .sounds
        .titled()
        .map(|(title, sound)| match &*sound.name {
            "" => (title, sound.id.to_string()),
            name => (title, format!("{name} ({})", sound.id)),
        });
    let width = if gps.sounds.ambience.is_some() { 8 } else { 7 };
    for (name, value) in lines.into_iter().chain(room).chain(sounds) {
        writeln!(out, "{BOLD}{name:width$}{BOLD:#} {}", plain(value))?;
    }
    for note in gps.notes {
        writeln!(out, "{}", plain(note))?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
