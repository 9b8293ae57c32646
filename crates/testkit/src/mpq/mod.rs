//! MPQ archives for tests: packed by StormLib, or laid out over holes to be huge at no cost.

mod ptch;
mod sparse;

pub use ptch::{bsd0_patch, copy_patch};
pub use sparse::{Content, write_sparse};

use std::fs;
use std::path::Path;
use std::process::Command;

/// Whether `smpq`, StormLib's command line, is installed. If not, the test is skipped.
pub fn has_stormlib() -> bool {
    crate::harness::has_program("smpq")
}

/// Has StormLib add `files` to `archive`, which is created if need be. `options` are those of
/// `smpq`, such as `-M 2 -C BZIP2`. StormLib stores a [`bsd0_patch`] as a patch.
pub fn pack(archive: &Path, options: &str, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) {
    let staging = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = staging.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let names: Vec<&str> = files.iter().map(|(name, _)| name.as_ref()).collect();
    pack_folder(archive, options, staging.path(), &names);
}

/// The same for files that lie in `folder` at their in-game paths.
pub fn pack_folder(archive: &Path, options: &str, folder: &Path, names: &[impl AsRef<str>]) {
    let archive = std::path::absolute(archive).unwrap();
    fs::create_dir_all(archive.parent().unwrap()).unwrap();
    let action = if archive.exists() {
        "--append"
    } else {
        "--create"
    };
    let output = Command::new("smpq")
        .arg(action)
        .args(options.split_whitespace())
        .arg(&archive)
        .args(names.iter().map(AsRef::as_ref))
        .current_dir(folder)
        .output()
        .expect("smpq is installed");
    // It reports a file that it cannot add, and still exits with 0.
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && errors.is_empty(),
        "smpq {options}: {errors}"
    );
}
