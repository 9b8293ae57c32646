//! What the tests of several crates share: real files, and seeded damage to good ones.
//!
//! Internal to Phasescope: its interface may change in any release.

#[cfg(not(target_arch = "wasm32"))]
pub mod mariadb;
#[cfg(not(target_arch = "wasm32"))]
pub mod mpq;
pub mod world;

use std::env;
use std::path::{Path, PathBuf};

pub use fastrand::Rng;

/// A path in the corpus of real files: under `PHASESCOPE_CORPUS`, else `../shared/corpus`.
///
/// `None` when there is no corpus, so that the test can return early.
pub fn corpus(relative: &str) -> Option<PathBuf> {
    Some(folder("PHASESCOPE_CORPUS", "corpus")?.join(relative))
}

/// A file of recorded vectors: under `PHASESCOPE_VECTORS`, else `../shared/spec/vectors`.
pub fn vectors(name: &str) -> Option<PathBuf> {
    Some(folder("PHASESCOPE_VECTORS", "spec/vectors")?.join(name))
}

fn folder(variable: &str, default: &str) -> Option<PathBuf> {
    let named = env::var_os(variable).map(PathBuf::from);
    let required = named.is_some() || env::var_os("PHASESCOPE_REQUIRE_CORPUS").is_some();
    let beside_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let folder = named.unwrap_or_else(|| beside_checkout.join(default));
    if folder.is_dir() {
        return Some(folder);
    }
    assert!(
        !required,
        "{} is missing, and this run may not skip it",
        folder.display()
    );
    eprintln!("skipped: {} is missing", folder.display());
    None
}

/// `count` damaged copies of `bytes`, the same ones on every run.
pub fn mutations(bytes: &[u8], count: u64) -> impl Iterator<Item = Vec<u8>> + '_ {
    (0..count).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let mut copy = bytes.to_vec();
        for _ in 0..rng.usize(1..5) {
            damage(&mut copy, &mut rng);
        }
        copy
    })
}

fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    if bytes.is_empty() {
        return;
    }
    // Headers hold most sizes and offsets, so half of the damage lands near the start.
    let reach = if rng.bool() {
        bytes.len().min(512)
    } else {
        bytes.len()
    };
    let at = rng.usize(..reach);
    let end = bytes.len().min(at + rng.usize(1..32));
    match rng.u8(..8) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(at..end)),
        2 => {
            let repeated = bytes[at..end].to_vec();
            bytes.splice(at..at, repeated);
        }
        3 | 4 => {
            let extreme = [0, 1, 0x7FFF_FFFF, 0x8000_0000, u32::MAX][rng.usize(..5)];
            for (byte, new) in bytes[at & !3..].iter_mut().zip(extreme.to_le_bytes()) {
                *byte = new;
            }
        }
        _ => bytes[at] = rng.u8(..),
    }
}
