//! A client with as many archives and names as a real one. Only the demo's files have content.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use phasescope_demo::build::adt::TileId;
use phasescope_demo::build::wdt;
use phasescope_demo::hint::{MAP, START};
use testkit::mpq::{Content, write_sparse};

use crate::browser::script;
use crate::program::{command, cost};
use crate::report::{time, within};
use crate::worlds::Worlds;

const ARCHIVES: usize = 22;
const NAMES: usize = 300_000;
/// With three files for each tile, these make 57,000.
const MAPS: u32 = 100;
const TILES_PER_MAP: u8 = 190;

type Files = Vec<(String, Content)>;

pub fn run(worlds: &Worlds) -> Result<()> {
    let [small, whole] = ["demo", "whole"].map(|name| worlds.scratch.path().join(name));
    let small = write(&small, 1, Vec::new())?;
    let whole = write(&whole, ARCHIVES, filler())?;

    let [x, y, _] = START;
    let gps = cost(
        command(&format!("gps --map {MAP} --at {x},{y}"), &whole[..1])?,
        15,
    )?;
    let table = cost(command("table --name AreaTable", &whole[..1])?, 15)?;
    within(
        "`gps` on a client of 300,000 names",
        gps.seconds,
        ("`table`", table.seconds),
        2.0,
        time,
    );
    let drawn = |sources| script("picture-time.js", sources)?("seconds");
    let demo = ("the demo's files alone", drawn(small)?);
    within(
        "From its drop to its picture",
        drawn(whole)?,
        demo,
        2.0,
        time,
    );
    Ok(())
}

/// Deals the demo's client files and `files` out to so many archives. Gives their folder and the SQL's.
fn write(folder: &Path, count: usize, mut files: Files) -> Result<[PathBuf; 2]> {
    let [client, sql] = ["Data", "serverdata"].map(|name| folder.join(name));
    fs::create_dir_all(&client)?;
    fs::create_dir_all(&sql)?;
    for file in phasescope_demo::source().files {
        let path = &file.path[phasescope_demo::NAME.len() + 1..];
        if path.starts_with("serverdata/") {
            fs::write(folder.join(path), file.read_all()?)?;
        } else if files.iter().all(|(name, _)| name != path) {
            files.push((path.to_owned(), Content::Bytes(file.read_all()?)));
        }
    }
    let mut archives = Vec::from_iter((0..count).map(|_| Files::new()));
    for (index, file) in files.into_iter().enumerate() {
        archives[index % count].push(file);
    }
    for (letter, files) in ('A'..).zip(archives) {
        write_sparse(&client.join(format!("patch-{letter}.MPQ")), files)?;
    }
    Ok([client, sql])
}

fn filler() -> Files {
    let tiles = (0..TILES_PER_MAP).map(|at| TileId {
        row: 20 + at / 14,
        column: 20 + at % 14,
    });
    let (tiles, mut files, mut maps) =
        (Vec::from_iter(tiles), Files::new(), phasescope_demo::maps());
    for id in 1000..1000 + MAPS {
        let folder = format!("Continent{id}");
        maps.row(id).set(1, &*folder).set(6, &*folder);
        maps.set(12, -1).set(19, -1);
        let index = Content::Bytes(wdt::terrain(&tiles));
        files.push((format!("World/Maps/{folder}/{folder}.wdt"), index));
        for stem in tiles.iter().map(|tile| tile.stem(&folder)) {
            let parts = ["", "_tex0", "_obj0"];
            files.extend(parts.map(|part| (format!("{stem}{part}.adt"), Content::Hole(100_000))));
        }
    }
    let maps = Content::Bytes(maps.to_bytes());
    files.push(("DBFilesClient/Map.dbc".to_owned(), maps));
    let art = (files.len()..NAMES).map(|number| {
        let path = format!("World/Doodads/Set{}/Doodad{number}.blp", number / 50);
        (path, Content::Hole(40_000))
    });
    files.extend(art);
    files
}
