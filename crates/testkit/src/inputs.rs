//! Real files from outside the repository. A test that asks for a missing one is skipped.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs};

use crate::harness::skip;

/// The corpus: `PHASESCOPE_CORPUS`, else `../shared/corpus`. It need not exist, and an empty
/// variable means that there is none.
pub fn corpus_folder() -> PathBuf {
    folder("PHASESCOPE_CORPUS", "corpus")
}

/// A path in the corpus. `None` when there is no corpus, so that the test can return early.
pub fn corpus(relative: &str) -> Option<PathBuf> {
    Some(existing(corpus_folder())?.join(relative))
}

/// A file of recorded vectors: under `PHASESCOPE_VECTORS`, else `../shared/spec/vectors`.
pub fn vectors(name: &str) -> Option<PathBuf> {
    Some(existing(folder("PHASESCOPE_VECTORS", "spec/vectors"))?.join(name))
}

/// The sources of the corpus's AzerothCore world, in load order: the server's `Data` folder,
/// the base tables and the updates. They are unpacked once, into the user's cache folder.
pub fn wotlk_sources() -> Option<[PathBuf; 3]> {
    let packed = existing(corpus("wotlk")?)?;
    let folder = unpacked(&["Data.tar.xz", "checkout.tar.xz"].map(|name| packed.join(name)));
    let sources = [
        "Data",
        "checkout/data/sql/base/db_world",
        "checkout/data/sql/updates/db_world",
    ];
    Some(sources.map(|source| folder.join(source)))
}

/// One of the corpus's server data folders that have vmaps, such as `wotlk-v30`.
pub fn vmap_set(name: &str) -> Option<PathBuf> {
    let packed = existing(corpus("vmaps")?)?;
    Some(unpacked(&[packed.join("sets.tar.xz")]).join(name))
}

/// The folder of the corpus's packet captures.
pub fn captures() -> Option<PathBuf> {
    let packed = existing(corpus("captures")?)?;
    Some(unpacked(&[packed.join("captures.tar.xz")]))
}

fn unpacked(archives: &[PathBuf]) -> PathBuf {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().expect("unpacking has not failed");

    let mut sizes = DefaultHasher::new();
    for archive in archives {
        fs::metadata(archive).unwrap().len().hash(&mut sizes);
    }
    let cache = dirs::cache_dir().expect("this user has a cache folder");
    let cache = cache.join("phasescope").join("corpus");
    let folder = cache.join(format!("{:016x}", sizes.finish()));
    if folder.is_dir() {
        return folder;
    }

    // Renamed once complete, so that an interrupted run leaves no half.
    fs::create_dir_all(&cache).unwrap();
    let partial = tempfile::tempdir_in(&cache).unwrap();
    for archive in archives {
        let mut tar = Command::new("tar");
        tar.arg("-xf").arg(archive).arg("-C").arg(partial.path());
        let status = tar.status().expect("tar is installed");
        assert!(status.success(), "tar cannot unpack {}", archive.display());
    }
    if let Err(error) = fs::rename(partial.path(), &folder) {
        assert!(folder.is_dir(), "{}: {error}", folder.display());
    }
    folder
}

fn folder(variable: &str, default: &str) -> PathBuf {
    let Some(named) = env::var_os(variable).map(PathBuf::from) else {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
        let checkout = checkout.expect("this crate is in the workspace");
        return checkout.with_file_name("shared").join(default);
    };
    assert!(
        named.is_dir() || named.as_os_str().is_empty(),
        "{variable} names no folder"
    );
    named
}

fn existing(folder: PathBuf) -> Option<PathBuf> {
    if !folder.is_dir() {
        skip(format_args!("{} is missing", folder.display()));
        return None;
    }
    Some(folder)
}
