//! Damaged archives and patches give an error that says where, and never a panic or wrong bytes.

use std::fs;

use phasescope_files::{GameFiles, Patch, Source, Vfs};
use testkit::mpq::{bsd0_patch, copy_patch, has_stormlib, pack};
use testkit::mutations;

use crate::support::{mixed_bytes, mount, text};

fn packed(options: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let archive = folder.path().join("a.MPQ");
    let patch = bsd0_patch(b"", &mixed_bytes(500, 7));
    pack(
        &archive,
        options,
        &[("a.m2", mixed_bytes(17_000, 6)), ("b.m2", patch)],
    );
    fs::read(archive).unwrap()
}

fn mounted(bytes: Vec<u8>) -> Vfs {
    Vfs::mount(&[Source::from_bytes("a.MPQ", bytes)])
}

fn refusal(bytes: Vec<u8>) -> String {
    mounted(bytes).reports()[0].warnings[0].message.clone()
}

#[test]
fn mutated_archives_are_read_or_refused() {
    let kinds = [
        "-M 1 -C IMPLODE",
        "-M 2 -C BZIP2 -E -F",
        "-M 2 -C LZMA",
        "-M 3 -C SPARSE+ZLIB -S",
        "-M 4 -U",
    ];
    if !has_stormlib() {
        return;
    }
    for options in kinds {
        let mut sound = packed(options);
        if options.starts_with("-M 3") {
            // Leaves the HET and BET tables to be used.
            sound[24..32].fill(0);
        }
        let (mut read, mut refused) = (0, 0);
        for bytes in mutations(&sound, 600) {
            let files = mounted(bytes);
            let paths = files.list("");
            for file in files.unnamed(&paths) {
                drop(files.unnamed_copy(&file).read());
            }
            match files.read("a.m2") {
                Ok(Some(_)) => read += 1,
                Ok(None) | Err(_) => refused += 1,
            }
            if let Ok(Some(patched)) = files.read("b.m2") {
                let is_raw = patched.len() != 500;
                assert!(is_raw || patched == mixed_bytes(500, 7), "{options}");
            }
        }
        assert!(
            read > 0 && refused > 0,
            "{options}: {read} read, {refused} refused"
        );
    }
}

#[test]
fn a_mutated_patch_gives_the_right_file_or_none() {
    let before = mixed_bytes(3000, 8);
    let after = [&before[..2000], &mixed_bytes(1500, 9)].concat();
    for sound in [bsd0_patch(&before, &after), copy_patch(&before, &after)] {
        let apply = |bytes| Patch::parse(bytes).and_then(|patch| patch.apply(&before));
        assert_eq!(apply(sound.clone()).unwrap(), after);
        for patched in mutations(&sound, 1500).flat_map(apply) {
            assert!(patched == after);
        }
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let mut patch = bsd0_patch(b"abc", b"abcd");
    patch[12..16].fill(0xFF);
    let error = Patch::parse(patch).unwrap().apply(b"abc").unwrap_err();
    assert_eq!(
        error.to_string(),
        "it is 4294967295 bytes long, over the limit of 536870912"
    );

    let header = [
        u32::from_le_bytes(*b"MPQ\x1A"),
        32,
        32,
        3 << 16,
        32,
        32,
        1 << 23,
        0,
    ];
    assert_eq!(
        refusal(header.map(u32::to_le_bytes).concat()),
        "the hash table at byte 32 is 134217728 bytes long, over the limit of 67108864"
    );
    assert_eq!(
        refusal(vec![0; 2 << 20]),
        "it has no MPQ header in its first megabyte"
    );
    assert_eq!(
        refusal(Vec::new()),
        "it has no MPQ header in its first megabyte"
    );
}

#[test]
fn a_flipped_bit_fails_its_file_alone() {
    if !has_stormlib() {
        return;
    }
    let mut bytes = packed("-M 2");
    bytes[200] ^= 1;
    let files = mounted(bytes);
    let error = files.read("a.m2").unwrap_err();
    assert_eq!(error.path, "a.MPQ/a.m2");
    assert!(
        error
            .reason
            .starts_with("the file at byte 44 has a bad sector 0"),
        "{error}"
    );
    assert!(files.read("b.m2").is_ok());
}

#[test]
fn an_unfinished_download_is_named_and_the_rest_mount() {
    if !has_stormlib() {
        return;
    }
    let data = tempfile::tempdir().unwrap();
    pack(&data.path().join("common.MPQ"), "", &[("a.txt", "sound")]);
    fs::write(data.path().join("patch.MPQ"), &packed("-M 1")[..900]).unwrap();
    let files = mount(data.path());
    let [warning] = &files.reports()[0].warnings[..] else {
        panic!("not one warning")
    };
    assert!(warning.is_unreadable && warning.path.ends_with("/patch.MPQ"));
    assert!(
        warning.message.ends_with("which may be incomplete"),
        "{}",
        warning.message
    );
    assert_eq!(text(&files, "a.txt").unwrap(), "sound");
}

#[test]
fn a_file_that_changes_after_it_was_opened_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Map.dbc");
    fs::write(&path, "first").unwrap();
    let files = mount(&path);
    fs::write(&path, "rewritten").unwrap();
    let error = files.read("DBFilesClient/Map.dbc").unwrap_err();
    assert_eq!(error.reason, "it has changed since it was opened");
}
