use std::path::Path;

use phasescope_files::{GameFiles, Source, Vfs};
use testkit::Rng;

pub fn open(path: &Path) -> Vec<Source> {
    Source::open(path).unwrap()
}

pub fn mount(path: &Path) -> Vfs {
    Vfs::mount(&open(path))
}

/// A file as text, or `None` if it is absent.
#[track_caller]
pub fn text(files: &Vfs, path: &str) -> Option<String> {
    let bytes = files.read(path).unwrap()?;
    Some(String::from_utf8(bytes).unwrap())
}

/// Words, runs of zeros and noise, so that every compression has something to do.
pub fn mixed_bytes(size: usize, seed: u64) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let mut bytes = Vec::new();
    while bytes.len() < size {
        match rng.u8(..3) {
            0 => bytes.extend(b"Quest Zone-Specific ".repeat(rng.usize(1..9))),
            1 => bytes.resize(bytes.len() + rng.usize(1..400), 0),
            _ => bytes.extend((0..rng.usize(1..60)).map(|_| rng.u8(..))),
        }
    }
    bytes.truncate(size);
    bytes
}
