//! Archives beside StormLib, tiles beside wow-adt, and a frame of a real map.

use std::fs;
use std::hint::black_box;
use std::io::Cursor;
use std::path::Path;
use std::process::Command;
use std::thread::available_parallelism;

use anyhow::{Context, Result, ensure};
use phasescope_files::{ExtractOptions, Source, extract};
use phasescope_formats::adt::{Objects, Terrain, Textures};
use serde_json::Value;
use tempfile::TempDir;

use crate::program::command;
use crate::report::{Times, median, race, row, seconds, time};
use crate::worlds::Worlds;

const GILNEAS: &str = "client/gilneas-bg-3.3.5a-port";

pub fn run(worlds: &Worlds) -> Result<()> {
    extract_an_archive(worlds)?;
    read_a_tile(worlds)?;
    draw_a_frame(worlds)
}

fn extract_an_archive(worlds: &Worlds) -> Result<()> {
    let client = worlds.corpus.join(GILNEAS);
    let folder = Source::open(&client)?.remove(0);
    let names: Vec<&str> = folder
        .files
        .iter()
        .map(|file| &file.path[folder.name.len() + 1..])
        .collect();
    let archive = worlds.scratch.path().join("common.mpq");
    testkit::mpq::pack_folder(&archive, "-M 2 -C ZLIB", &client, &names);

    // Both write to memory, so that the disk is not what is measured.
    let timed = |work: &dyn Fn(&Path) -> Result<()>| {
        let once = |_| {
            let out = TempDir::new_in("/dev/shm")?;
            let mut result = Ok(());
            let taken = seconds(|| result = work(out.path()));
            ensure!(
                Source::open(out.path())?[0].files.len() >= names.len(),
                "files are missing"
            );
            result.map(|()| taken)
        };
        (0..9).map(once).collect::<Result<Vec<f64>>>().map(median)
    };
    let stormlib = timed(&|out| {
        Ok(Command::new("smpq")
            .args(["-x", "-q"])
            .arg(&archive)
            .current_dir(out)
            .status()
            .map(drop)?)
    })?;
    let threads = available_parallelism()?;
    let ours = timed(&|folder| {
        let options = ExtractOptions {
            folder,
            threads,
            only: &[],
            progress: &|_, _, _| (),
        };
        Ok(extract(&Source::open(&archive)?, &options).map(drop)?)
    })?;
    race(
        "Extract a zlib archive",
        ours,
        ("StormLib", stormlib),
        Times(2.0),
    );
    Ok(())
}

/// Only on a real GPU.
fn draw_a_frame(worlds: &Worlds) -> Result<()> {
    let draw = |options: &str| {
        let view = "--map 761 --camera 1500,1500,260,3.9,-0.4 --bare --json";
        let out = worlds.scratch.path().join("frame.png");
        let paths = [out, worlds.corpus.join(GILNEAS)];
        let output = command(&format!("screenshot {view} {options} --out"), &paths)?.output()?;
        anyhow::Ok(serde_json::from_slice::<Value>(&output.stdout).unwrap_or_default())
    };
    let tried = draw("--size 64x64")?;
    let is_real = |name: &&str| !name.contains("llvmpipe") && !name.contains("SwiftShader");
    let Some(adapter) = tried["adapter"].as_str().filter(is_real) else {
        eprintln!("There is no GPU, so no frame is timed.");
        return Ok(());
    };
    let report = draw("--size 1920x1080 --time 200")?;
    let frame = report["frame_ms"]["median"].as_f64();
    let frame = frame.context("no frame was timed")? / 1e3;
    row(
        "A frame of map 761 at 1080p",
        &time(frame),
        adapter,
        "",
        "4 ms",
        frame <= 0.004,
    );
    Ok(())
}

fn read_a_tile(worlds: &Worlds) -> Result<()> {
    let clients = Source::open(&worlds.corpus.join("client"))?.remove(0);
    let tile = clients
        .files
        .iter()
        .find(|file| file.path.ends_with("Northrend_37_25.adt"));
    let bytes = fs::read(&tile.context("the corpus lacks the tile")?.path)?;
    let theirs = || wow_adt::parse_adt(&mut Cursor::new(black_box(&bytes)));
    theirs()?;
    read_whole(&bytes)?;
    let ours = median((0..301).map(|_| seconds(|| read_whole(black_box(&bytes)))));
    race(
        "Read a tile",
        ours,
        ("wow-adt", median((0..301).map(|_| seconds(theirs)))),
        Times(2.0),
    );
    Ok(())
}

/// Our readers borrow, so this copies out what wow-adt does. Neither unpacks the alpha masks.
fn read_whole(bytes: &[u8]) -> phasescope_formats::Result<()> {
    let (terrain, textures, objects) = (
        Terrain::parse(bytes)?,
        Textures::parse(bytes)?,
        Objects::parse(bytes)?,
    );
    for (chunk, paint) in terrain.chunks().iter().zip(textures.chunks()) {
        black_box((
            chunk.heights().collect::<Vec<_>>(),
            paint.layers().collect::<Vec<_>>(),
        ));
        black_box((
            chunk.normals.iter().collect::<Vec<_>>(),
            chunk.colours.iter().collect::<Vec<_>>(),
        ));
    }
    black_box((
        terrain.liquids()?,
        objects.models.iter().collect::<Vec<_>>(),
        objects.buildings.iter().collect::<Vec<_>>(),
    ));
    Ok(())
}
