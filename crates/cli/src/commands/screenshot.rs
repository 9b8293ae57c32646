//! `phasescope screenshot`.

use std::collections::BTreeSet;
use std::io::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use phasescope_engine::{Engine, question};
use phasescope_render::{Camera, Gpu, Note, Offscreen, Picture, Vec3, View};
use phasescope_scene::Scene;
use phasescope_staging as staging;
use serde::Serialize;

use crate::arguments::{Global, Player, Sources};
use crate::load::ask;
use crate::output::{self, plain};

/// Missing files beyond this many are only counted, unless JSON is asked for.
const MOST_WARNINGS: usize = 5;

/// Draw what a player sees to a PNG file, without a browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  phasescope screenshot Data world.sql --map 0 --at -4900,-6600 --out highbank.png
  phasescope screenshot Data --map 761 --at 1066,1066 --top-down --span 1100 --out map.png")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// The PNG file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// Look straight down, with north up, instead of over the player's shoulder
    #[arg(long)]
    top_down: bool,
    /// With --top-down, the yards from the picture's top to its bottom
    #[arg(long, value_name = "YARDS", default_value = "500", requires = "top_down", value_parser = span)]
    span: f32,
    /// Look from a point. YAW is a server's orientation and PITCH is upwards, both in radians
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", allow_hyphen_values = true)]
    #[arg(conflicts_with = "top_down", value_parser = camera)]
    camera: Option<Camera>,
    /// Draw the map alone, without the player, spawns, triggers or area borders
    #[arg(long)]
    bare: bool,
    /// Draw this many more frames, and report their times
    #[arg(long, value_name = "FRAMES", hide = true)]
    time: Option<NonZeroU32>,
    #[command(flatten)]
    player: Player,
}

#[derive(Serialize)]
struct Report {
    file: String,
    width: u32,
    height: u32,
    adapter: String,
    draw_calls: u32,
    triangles: u64,
    missing: BTreeSet<Note>,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame_ms: Option<FrameTimes>,
}

/// From the start of planning until the device has finished, one frame at a time.
#[derive(Serialize)]
struct FrameTimes {
    median: f64,
    p99: f64,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let gpu = Gpu::headless().context(
        "drawing needs a Vulkan, Metal or Direct3D 12 driver; \
         on Linux without a graphics card, install mesa-vulkan-drivers",
    )?;
    let mut offscreen = Offscreen::new(&gpu, arguments.size)?;
    let (mut engine, _) = arguments
        .sources
        .engine(arguments.player.saved_session(global))?;
    let view = view(&mut engine, &arguments)?;

    let scene = Scene::new(engine.project().files.clone());
    let mut missing = BTreeSet::new();
    let frame = offscreen.settle(&view, |key| {
        let mut loaded = scene.load(key);
        missing.extend(loaded.notes.drain(..));
        loaded
    });
    frame.why_no_terrain().into_iter().for_each(output::warning);
    let cost = offscreen.draw(&frame)?;
    let file = arguments.out.display().to_string();
    std::fs::write(&arguments.out, png(&offscreen.read()?)?)
        .with_context(|| format!("cannot write {file}"))?;

    let [width, height] = arguments.size;
    let timed = arguments
        .time
        .map(|frames| time_frames(&mut offscreen, &view, frames));
    let report = Report {
        file,
        width,
        height,
        adapter: gpu.adapter.get_info().name,
        draw_calls: cost.draw_calls,
        triangles: cost.triangles,
        missing,
        frame_ms: timed.transpose()?,
    };
    match global.json {
        true => output::json(&report)?,
        false => print(&report)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn view(engine: &mut Engine, arguments: &Arguments) -> Result<View> {
    let update = ask(engine, question::View)?;
    let contents = ask(engine, question::Contents)?;
    let state = &update.view.player;
    let player = staging::standing_at(state.location);
    let camera = arguments.camera.unwrap_or(match arguments.top_down {
        true => Camera::top_down(player.position, arguments.span),
        false => Camera::following(player.position, player.facing),
    });
    let mut view = View::new(state.location.map.0, camera, arguments.size);
    view.swaps = state.visible_maps.iter().map(|map| map.0).collect();
    view.layers.area_borders = !arguments.bare;
    view.layers.cut_away = !arguments.bare;
    if !arguments.bare {
        view.player = Some(player);
        view.crowd = staging::crowd(&contents, state.gm);
        view.cohorts = staging::cohorts(&contents, &update.view);
        view.triggers = staging::triggers(&contents, &update.view);
    }
    Ok(view)
}

fn png(picture: &Picture) -> Result<Vec<u8>> {
    let ([width, height], mut bytes) = (picture.size, Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder
        .write_header()?
        .write_image_data(picture.pixels.as_flattened())?;
    Ok(bytes)
}

fn time_frames(offscreen: &mut Offscreen, view: &View, frames: NonZeroU32) -> Result<FrameTimes> {
    let mut times = Vec::new();
    for _ in 0..frames.get() {
        let start = Instant::now();
        let frame = offscreen.renderer.plan(view);
        offscreen.draw(&frame)?;
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    Ok(FrameTimes {
        median: times[times.len() / 2],
        p99: times[times.len() * 99 / 100],
    })
}

fn print(report: &Report) -> Result<()> {
    for note in report.missing.iter().take(MOST_WARNINGS) {
        output::warning(format_args!("{}: {}", note.path, note.problem));
    }
    if let more @ 1.. = report.missing.len().saturating_sub(MOST_WARNINGS) {
        output::warning(format_args!(
            "{more} more files are missing or unreadable; --json lists them"
        ));
    }
    let Report {
        file,
        width,
        height,
        adapter,
        ..
    } = report;
    let mut out = output::stdout();
    writeln!(
        out,
        "Wrote {}, {width}×{height}, drawn by {adapter}",
        plain(file)
    )?;
    if let Some(FrameTimes { median, p99 }) = report.frame_ms {
        let calls = report.draw_calls;
        writeln!(
            out,
            "A frame of {calls} draw calls takes {median:.2} ms (p99 {p99:.2} ms)"
        )?;
    }
    Ok(out.flush()?)
}

fn size(text: &str) -> Result<[u32; 2]> {
    let sides = text.split_once(['x', 'X', '×', ',']);
    let parsed = sides.and_then(|(a, b)| Some([a.trim().parse().ok()?, b.trim().parse().ok()?]));
    parsed.context("write it as WIDTHxHEIGHT, such as 1920x1080")
}

fn span(text: &str) -> Result<f32> {
    let span = text.trim().parse()?;
    let drawable = Camera::top_down(Vec3::ZERO, span).clamped().distance;
    ensure!(
        span == drawable,
        "the nearest span that can be drawn is {drawable} yards"
    );
    Ok(span)
}

fn camera(text: &str) -> Result<Camera> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    let finite = |word: &str| word.parse().ok().filter(|number: &f32| number.is_finite());
    match words.map(finite).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[x, y, z, yaw, pitch]) => Ok(Camera::flying(Vec3::new(x, y, z), yaw, pitch)),
        _ => bail!("write five numbers, such as 1250,1250,110,3.9,-0.3"),
    }
}
