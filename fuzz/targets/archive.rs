//! MPQ archives, and the patches in them.

#![no_main]

use phasescope_files::{GameFiles, Patch, Source, Vfs};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let files = Vfs::mount(&[Source::from_bytes("common.mpq", input.to_vec())]);
    for path in files.list("").iter().take(8) {
        drop(files.read(path));
    }
    drop(Patch::parse(input.to_vec()).and_then(|patch| patch.apply(b"the file before its patch")));
});
