//! The databases that are loaded, each with MariaDB's time for it.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;
use testkit::mariadb::MariaDb;
use testkit::world::{FULL_SIZE_ZONES, write_dump};

use crate::report::{median, seconds};

/// The migrations among the 45 files name this database.
const DATABASE: &str = "firelands_world";

pub struct Worlds {
    pub corpus: PathBuf,
    pub scratch: TempDir,
    pub dump: World,
    pub updates: World,
    pub wotlk: World,
    pub full: World,
}

pub struct World {
    pub name: &'static str,
    /// What Phasescope is given.
    pub sources: Vec<PathBuf>,
    /// The SQL in those, in order.
    files: Vec<PathBuf>,
    mariadb: OnceCell<f64>,
}

impl Worlds {
    pub fn new() -> Result<Self> {
        let corpus =
            fs::canonicalize(testkit::corpus_folder()).context("the benchmarks need the corpus")?;
        let (assembled, scratch) = (corpus.join("world/assembled-434"), TempDir::new()?);
        let order = fs::read_to_string(assembled.join("ORDER.txt"))?;
        let listed = order
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        let wotlk = testkit::wotlk_sources().context("the corpus lacks wotlk")?;
        let world = |name, files: Vec<PathBuf>| World {
            name,
            sources: files.clone(),
            files,
            mariadb: OnceCell::new(),
        };
        Ok(Self {
            dump: world(
                "the 4.3.4 dump",
                vec![assembled.join("world_434_mariadb_dump.sql")],
            ),
            updates: world(
                "the 45 files",
                // Chromium does not read a dropped path with `..` in it.
                listed
                    .map(|line| fs::canonicalize(assembled.join(line)))
                    .collect::<Result<_, _>>()?,
            ),
            wotlk: World {
                sources: wotlk.to_vec(),
                ..world(
                    "AzerothCore",
                    [files_in(&wotlk[1])?, files_in(&wotlk[2])?].concat(),
                )
            },
            full: world("full size", vec![generate(scratch.path(), 1)?]),
            corpus,
            scratch,
        })
    }
}

/// By name.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Writes a dump of `times` full size.
pub fn generate(folder: &Path, times: u32) -> Result<PathBuf> {
    let path = folder.join(format!("world_{times}.sql"));
    write_dump(
        FULL_SIZE_ZONES * times,
        BufWriter::new(File::create(&path)?),
    )?;
    Ok(path)
}

impl World {
    pub fn bytes(&self) -> f64 {
        self.files
            .iter()
            .filter_map(|file| file.metadata().ok())
            .map(|file| file.len() as f64)
            .sum()
    }

    /// How long a running MariaDB with its default settings takes, one connection per file.
    pub fn mariadb(&self) -> (&'static str, f64) {
        let measure = || {
            let server = MariaDb::start_with(&[]).expect("the benchmarks need MariaDB");
            let files: Vec<_> = self
                .files
                .iter()
                .map(|file| fs::read(file).expect("it was just listed"))
                .collect();
            median((0..3).map(|_| {
                server.create(DATABASE);
                seconds(|| {
                    files
                        .iter()
                        .for_each(|sql| drop(server.replay(DATABASE, sql)))
                })
            }))
        };
        ("MariaDB", *self.mariadb.get_or_init(measure))
    }
}
