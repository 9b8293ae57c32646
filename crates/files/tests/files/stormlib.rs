//! What StormLib writes reads back byte for byte.

use std::fs;

use phasescope_files::{GameFiles, Source, Vfs};
use testkit::Rng;
use testkit::mpq::{has_stormlib, pack};

use crate::support::{mixed_bytes, mount, text};

const COMPRESSIONS: [&str; 14] = [
    "none",
    "IMPLODE",
    "PKWARE",
    "ZLIB",
    "BZIP2",
    "SPARSE",
    "LZMA",
    "ZLIB+PKWARE",
    "BZIP2+PKWARE",
    "SPARSE+ZLIB",
    "SPARSE+PKWARE",
    "SPARSE+BZIP2",
    "SPARSE+ZLIB+PKWARE",
    "SPARSE+BZIP2+PKWARE",
];

/// Sizes on and around the ends of sectors, and a file that does not compress.
fn samples() -> Vec<(String, Vec<u8>)> {
    let sizes = [0, 1, 3, 4095, 4096, 4097, 16_384, 40_001];
    let mixed = sizes.map(|size| {
        (
            format!("World/Some Folder/{size}.adt"),
            mixed_bytes(size, 1),
        )
    });
    let mut rng = Rng::with_seed(2);
    let noise = (
        "Noise.blp".to_owned(),
        (0..20_000).map(|_| rng.u8(..)).collect(),
    );
    mixed.into_iter().chain([noise]).collect()
}

fn assert_reads_back(options: &str) {
    let folder = tempfile::tempdir().unwrap();
    let (archive, samples) = (folder.path().join("a.MPQ"), samples());
    pack(&archive, options, &samples);
    let files = mount(&archive);
    assert_eq!(files.reports()[0].warnings, [], "{options}");
    assert_eq!(files.list("").len(), samples.len(), "{options}");
    for (name, bytes) in samples {
        let read = files
            .read(&name)
            .unwrap_or_else(|error| panic!("{options}: {error}"));
        assert!(read == Some(bytes), "{options}: {name} differs");
    }
}

#[test]
fn every_version_and_compression() {
    if !has_stormlib() {
        return;
    }
    for version in 1..=4 {
        for compression in COMPRESSIONS {
            assert_reads_back(&format!("-M {version} -C {compression}"));
        }
    }
}

#[test]
fn encryption_single_units_and_checksums() {
    if !has_stormlib() {
        return;
    }
    for version in 1..=4 {
        for storage in ["-E", "-E -F", "-U", "-S", "-S -E -F", "-A"] {
            for compression in ["none", "IMPLODE", "ZLIB"] {
                assert_reads_back(&format!("-M {version} -C {compression} {storage}"));
            }
        }
    }
}

#[test]
fn het_and_bet_tables_serve_without_the_classic_ones() {
    if !has_stormlib() {
        return;
    }
    for version in 3..=4 {
        let folder = tempfile::tempdir().unwrap();
        let archive = folder.path().join("a.MPQ");
        let names =
            (0..300).map(|number| format!("World/{}/{number}.m2", "x".repeat(1 + number % 30)));
        let members: Vec<_> = names.map(|name| (name.clone(), name)).collect();
        pack(&archive, &format!("-M {version}"), &members);
        let mut bytes = fs::read(&archive).unwrap();
        bytes[24..32].fill(0);
        let files = Vfs::mount(&[Source::from_bytes("a.MPQ", bytes)]);
        for (name, content) in members {
            assert_eq!(text(&files, &name.to_uppercase()), Some(content));
        }
        assert!(!files.contains("World/x/1000.m2"));
    }
}

#[test]
fn an_archive_needs_no_readable_listfile() {
    if !has_stormlib() {
        return;
    }
    for storage in ["-M 1", "-M 2 -E -F"] {
        let folder = tempfile::tempdir().unwrap();
        let (archive, bytes) = (folder.path().join("a.MPQ"), mixed_bytes(9000, 3));
        pack(
            &archive,
            &format!("{storage} -A"),
            &[("World/Tree.m2", &bytes)],
        );
        // StormLib always writes one, just before the hash table.
        let mut stored = fs::read(&archive).unwrap();
        let hash_table = u32::from_le_bytes(*stored[16..].first_chunk().unwrap()) as usize;
        stored[hash_table - 15..hash_table].fill(0);
        let files = Vfs::mount(&[Source::from_bytes("a.MPQ", stored)]);
        assert_eq!(files.read(r"WORLD\tree.M2").unwrap().as_ref(), Some(&bytes));
        assert_eq!(files.list(""), [""; 0], "{storage}");
        let [unnamed] = &files.unnamed(&[])[..] else {
            panic!("{storage}: not one file")
        };
        assert_eq!(files.unnamed_copy(unnamed).read().unwrap(), bytes);
    }
}

#[test]
fn an_archive_may_follow_other_data() {
    if !has_stormlib() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let archive = folder.path().join("a.MPQ");
    pack(&archive, "-M 2 -E -F", &[("a.txt", "found")]);
    let bytes = [vec![7; 1536], fs::read(archive).unwrap()].concat();
    let files = Vfs::mount(&[Source::from_bytes("a.MPQ", bytes)]);
    assert_eq!(text(&files, "a.txt").unwrap(), "found");
}

/// Only Unix file systems leave holes without being asked.
#[cfg(unix)]
#[test]
fn files_and_tables_may_lie_past_4_gib() {
    use testkit::mpq::{Content, write_sparse};
    if !has_stormlib() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let archive = folder.path().join("world.MPQ");
    let holes = (0..3).map(|number| (format!("{number}.wav"), Content::Hole(1800 << 20)));
    let far = (
        "far.txt".to_owned(),
        Content::Bytes(b"past the holes".into()),
    );
    write_sparse(&archive, holes.chain([far]).collect()).unwrap();
    // StormLib adds its file at the end, and writes all the tables anew.
    let added = mixed_bytes(50_000, 4);
    pack(&archive, "-E -F", &[("World/Added.m2", &added)]);
    assert!(fs::metadata(&archive).unwrap().len() > 5 << 30);

    let files = mount(&archive);
    assert_eq!(text(&files, "far.txt").unwrap(), "past the holes");
    assert_eq!(files.read("World/Added.m2").unwrap(), Some(added));
    let refusal = files.read("0.wav").unwrap_err().reason;
    assert_eq!(
        refusal,
        "it is 1887436800 bytes long, over the limit of 536870912"
    );
}
