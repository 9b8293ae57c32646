use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use phasescope_files::{ReadAt, Source};
use phasescope_import::{Load, Loaded, mount, write_csv};

pub fn start(sources: &[Source]) -> Load {
    Load::new(sources, Arc::new(mount(sources)))
}

pub fn open(paths: &[&Path]) -> Loaded {
    let sources: Vec<Source> = paths
        .iter()
        .flat_map(|path| Source::open(path).unwrap())
        .collect();
    start(&sources).finish()
}

pub fn warnings(loaded: &Loaded) -> Vec<String> {
    loaded.report.warnings().map(ToString::to_string).collect()
}

pub fn file(name: &str, content: impl AsRef<[u8]>) -> Source {
    Source::from_bytes(name, content.as_ref().to_vec())
}

pub fn folder(files: &[(&str, &str)]) -> Source {
    let files = files
        .iter()
        .flat_map(|(name, text)| file(&format!("sql/{name}"), text).files);
    Source {
        name: "sql".into(),
        files: files.collect(),
    }
}

pub fn load(sources: &[Source]) -> Loaded {
    start(sources).finish()
}

/// Loads SQL that must give no warning.
#[track_caller]
pub fn clean(sql: &str) -> Loaded {
    let loaded = load(&[file("world.sql", sql)]);
    assert_eq!(warnings(&loaded), [""; 0]);
    loaded
}

/// A table as CSV, without its header.
#[track_caller]
pub fn rows(loaded: &Loaded, table: &str) -> Vec<String> {
    let mut text = Vec::new();
    write_csv(&loaded.table(table).unwrap(), &mut text).unwrap();
    String::from_utf8(text)
        .unwrap()
        .lines()
        .skip(1)
        .map(String::from)
        .collect()
}

/// A DBC file whose fields are all numbers.
pub fn dbc<const N: usize>(records: &[[u32; N]]) -> Vec<u8> {
    let header = [records.len(), N, 4 * N, 1].map(|number| number as u32);
    let fields = header
        .iter()
        .chain(records.as_flattened())
        .flat_map(|field| field.to_le_bytes());
    b"WDBC".iter().copied().chain(fields).chain([0]).collect()
}

pub const PHASE_AREA: &str = "-- MySQL dump 10.13
DROP TABLE IF EXISTS phase_area;
CREATE TABLE phase_area (AreaId INT UNSIGNED NOT NULL, PhaseId INT UNSIGNED NOT NULL, Comment TEXT, PRIMARY KEY (AreaId, PhaseId));
INSERT INTO phase_area VALUES (1, 170, 'Café'), (2, 171, 'b');
";

/// A file's bytes, and how often they were read.
pub struct Watched(pub Vec<u8>, pub AtomicUsize);

impl ReadAt for Watched {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0.read_at(offset, buffer)
    }
}
