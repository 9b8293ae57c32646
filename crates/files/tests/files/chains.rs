//! Which copy of a file the client would read.

use std::fs;
use std::path::Path;

use phasescope_files::{GameFiles, Vfs};
use tempfile::TempDir;
use testkit::mpq::{Content, bsd0_patch, copy_patch, has_stormlib, pack, write_sparse};

use crate::support::{mixed_bytes, mount, open, text};

const MAP: &str = "DBFilesClient/Map.dbc";

fn data_folder() -> Option<TempDir> {
    has_stormlib().then(|| tempfile::tempdir().unwrap())
}

/// Gives each archive a copy of one file, and takes the winner away until none is left.
fn assert_priority(lowest_first: &[&str]) {
    let Some(data) = data_folder() else { return };
    for name in lowest_first {
        pack(&data.path().join(name), "-M 2", &[(MAP, name)]);
    }
    for name in lowest_first.iter().rev() {
        assert_eq!(text(&mount(data.path()), MAP).as_deref(), Some(*name));
        fs::remove_file(data.path().join(name)).unwrap();
    }
}

#[test]
fn the_order_of_a_wrath_client() {
    assert_priority(&[
        "common.MPQ",
        "common-2.MPQ",
        "expansion.MPQ",
        "lichking.MPQ",
        "enUS/locale-enUS.MPQ",
        "enUS/lichking-locale-enUS.MPQ",
        "patch.MPQ",
        "enUS/patch-enUS.MPQ",
        "patch-2.MPQ",
        "enUS/patch-enUS-2.MPQ",
        "patch-3.MPQ",
        "enUS/patch-enUS-3.MPQ",
        "enUS/patch-enUS-4.MPQ",
        "patch-4.mpq",
        "Patch-a.MPQ",
        "patch-Z.MPQ",
    ]);
}

#[test]
fn the_order_of_a_cataclysm_client() {
    assert_priority(&[
        "art.MPQ",
        "world.MPQ",
        "world2.MPQ",
        "expansion1.MPQ",
        "expansion3.MPQ",
        "enUS/locale-enUS.MPQ",
        "wow-update-base-15211.MPQ",
        "enUS/wow-update-enUS-15211.MPQ",
        "wow-update-base-15595.MPQ",
        "enUS/wow-update-enUS-15595.MPQ",
        "patch-A.MPQ",
    ]);
}

#[test]
fn updates_from_before_the_new_base_count_only_without_it() {
    assert_priority(&["world.MPQ", "wow-update-9999.MPQ", "wow-update-13164.MPQ"]);
    let Some(data) = data_folder() else { return };
    for (archive, path) in [
        ("world", MAP),
        ("wow-update-base-15050", MAP),
        ("wow-update-base-15595", "a.m2"),
    ] {
        pack(
            &data.path().join(format!("{archive}.MPQ")),
            "",
            &[(path, archive)],
        );
    }
    let files = mount(data.path());
    assert_eq!(text(&files, MAP).unwrap(), "world");
    assert!(
        files.reports()[0].warnings[0]
            .message
            .ends_with("not used: wow-update-base-15050.MPQ")
    );
}

#[test]
fn loose_files_beat_archives_and_later_sources_beat_both() {
    let Some(root) = data_folder() else { return };
    let (data, fix) = (root.path().join("Data"), root.path().join("fix.MPQ"));
    pack(&data.join("patch-Z.MPQ"), "", &[(MAP, "archived")]);
    fs::create_dir(data.join("dbfilesclient")).unwrap();
    fs::write(data.join("dbfilesclient/MAP.dbc"), "loose").unwrap();
    pack(&fix, "", &[(MAP, "fix")]);
    let read = |sources: [&Path; 2]| text(&Vfs::mount(&sources.map(open).concat()), MAP).unwrap();
    assert_eq!(read([&fix, &data]), "loose");
    assert_eq!(read([&data, &fix]), "fix");
}

#[test]
fn a_delete_marker_hides_a_file_until_it_is_added_again() {
    let Some(data) = data_folder() else { return };
    pack(
        &data.path().join("world.MPQ"),
        "",
        &[("World/a.m2", "old"), ("World/b.m2", "kept")],
    );
    pack(
        &data.path().join("wow-update-base-15211.MPQ"),
        "-D",
        &[("World/a.m2", "")],
    );
    let files = mount(data.path());
    assert_eq!(text(&files, "World/a.m2"), None);
    assert_eq!(files.list(""), ["World/b.m2"]);

    pack(
        &data.path().join("wow-update-base-15354.MPQ"),
        "",
        &[("World/a.m2", "new")],
    );
    assert_eq!(text(&mount(data.path()), "World/a.m2").unwrap(), "new");
}

#[test]
fn one_language_is_used_and_the_others_are_named() {
    let Some(data) = data_folder() else { return };
    for name in ["enUS/locale-enUS", "deDE/locale-deDE", "deDE/speech-deDE"] {
        pack(
            &data.path().join(format!("{name}.MPQ")),
            "",
            &[(MAP, &name[..4])],
        );
    }
    let update = [
        ("deDE/a.txt", "deDE"),
        ("enUS/a.txt", "enUS"),
        ("base/a.txt", "base"),
        ("base/b.txt", "base"),
    ];
    pack(&data.path().join("wow-update-13164.MPQ"), "", &update);
    let files = mount(data.path());
    assert_eq!(files.list(""), ["a.txt", "b.txt", MAP]);
    assert_eq!(
        [MAP, "a.txt", "b.txt"].map(|path| text(&files, path).unwrap()),
        ["deDE", "deDE", "base"]
    );
    let note = &files.reports()[0].warnings[0].message;
    assert_eq!(note, "its deDE archives are used, and not those of enUS");
}

#[test]
fn patches_apply_in_turn_or_straight_to_the_original() {
    let Some(data) = data_folder() else { return };
    let [first, second, third, fourth, fifth] = [9000, 9500, 7000, 30_000, 800].map(|size| {
        let mut bytes = mixed_bytes(size, 5);
        bytes[size / 2] ^= 0x55;
        bytes
    });
    let prefixed = format!("base/{MAP}");
    let steps = [
        ("world", MAP, "", first.clone(), &first),
        (
            "wow-update-13164",
            &prefixed,
            "-U",
            bsd0_patch(&first, &second),
            &second,
        ),
        (
            "wow-update-base-14007",
            MAP,
            "",
            bsd0_patch(&second, &third),
            &third,
        ),
        (
            "wow-update-base-15211",
            MAP,
            "-C none",
            bsd0_patch(&first, &fourth),
            &fourth,
        ),
        (
            "wow-update-base-15595",
            MAP,
            "-S",
            bsd0_patch(&fourth, &fifth),
            &fifth,
        ),
    ];
    for (archive, name, options, stored, expected) in steps {
        pack(
            &data.path().join(format!("{archive}.MPQ")),
            options,
            &[(name, stored)],
        );
        assert!(
            mount(data.path()).read(MAP).unwrap().as_ref() == Some(expected),
            "{archive}"
        );
    }
    let client = mount(data.path()).reports()[0].client.clone().unwrap();
    assert_eq!(client.to_string(), "4.3.4 (build 15595)");
}

#[test]
fn a_copy_patch_needs_no_base_and_can_be_one() {
    let data = tempfile::tempdir().unwrap();
    for (build, patch, expected) in [
        (15211, copy_patch(b"absent", b"whole"), "whole"),
        (15595, bsd0_patch(b"whole", b"whale"), "whale"),
    ] {
        let archive = data.path().join(format!("wow-update-base-{build}.MPQ"));
        write_sparse(&archive, vec![(MAP.to_owned(), Content::Patch(patch))]).unwrap();
        assert_eq!(text(&mount(data.path()), MAP).unwrap(), expected);
    }
}

#[test]
fn a_patch_is_never_applied_to_another_file_than_its_own() {
    let Some(data) = data_folder() else { return };
    pack(&data.path().join("world.MPQ"), "", &[(MAP, "modded")]);
    pack(
        &data.path().join("wow-update-base-15595.MPQ"),
        "",
        &[(MAP, bsd0_patch(b"abc", b"abd"))],
    );
    let error = mount(data.path()).winner(MAP).unwrap().read().unwrap_err();
    assert!(!error.is_fault());
    assert_eq!(
        error.to_string(),
        "it is a patch for a file with MD5 900150983cd24fb0d6963f7d28e17f72, which no earlier archive holds"
    );
}

#[test]
fn the_clients_cache_is_left_out() {
    let Some(data) = data_folder() else { return };
    pack(&data.path().join("world.MPQ"), "", &[(MAP, "real")]);
    pack(
        &data.path().join("Cache/enUS/patch-enUS-15595.MPQ"),
        "",
        &[(MAP, "cached")],
    );
    assert_eq!(text(&mount(data.path()), MAP).unwrap(), "real");
}
