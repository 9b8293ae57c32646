//! Files as they are published and as Windows saves them.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;
use phasescope_import::WarningKind;

use crate::support::{PHASE_AREA, file, load, open, rows, warnings};

const ROWS: [&str; 2] = ["1,170,Café", "2,171,b"];

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_encoding_gives_the_same_rows() {
    let windows = format!("\u{FEFF}{}", PHASE_AREA.replace('\n', "\r\n"));
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let latin1: Vec<u8> = format!("SET NAMES latin1; {PHASE_AREA}")
        .chars()
        .map(|letter| letter as u8)
        .collect();
    let sources = [
        file("a.sql", &windows),
        file("a.sql", utf16(u16::to_le_bytes)),
        file("a.sql", utf16(u16::to_be_bytes)),
        file("a.sql", latin1),
        file("a.SQL.GZ", gzip(&utf16(u16::to_le_bytes))),
        file(
            "a.gz",
            [
                gzip(&PHASE_AREA.as_bytes()[..90]),
                gzip(&PHASE_AREA.as_bytes()[90..]),
            ]
            .concat(),
        ),
    ];
    for source in sources {
        let loaded = load(&[source]);
        assert_eq!(
            (warnings(&loaded), rows(&loaded, "phase_area")),
            (vec![], ROWS.map(String::from).into())
        );
        assert_eq!(loaded.world.phase_areas[0].origin.inserted.line, 4);
    }
}

/// Packs `sql/` with 7-Zip, which writes both formats. `None` if it is not installed.
pub fn pack(folder: &Path, name: &str, options: &[&str]) -> Option<Vec<u8>> {
    if !testkit::harness::has_program("7z") {
        return None;
    }
    let run = Command::new("7z")
        .current_dir(folder)
        .arg("a")
        .args(options)
        .args([name, "sql"])
        .output();
    assert!(run.unwrap().status.success());
    Some(fs::read(folder.join(name)).unwrap())
}

fn published(padding_lines: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let sql = folder.path().join("sql");
    fs::create_dir(&sql).unwrap();
    let padding = format!("-- {}\n", "padding ".repeat(100)).repeat(padding_lines);
    fs::write(sql.join("world.sql"), format!("{PHASE_AREA}{padding}")).unwrap();
    fs::write(
        sql.join("10.sql"),
        "UPDATE phase_area SET PhaseId = PhaseId * 2 WHERE AreaId = 2",
    )
    .unwrap();
    fs::write(
        sql.join("9.sql"),
        "UPDATE phase_area SET PhaseId = 1 WHERE AreaId = 2",
    )
    .unwrap();
    fs::write(sql.join("README.md"), "Not SQL").unwrap();
    folder
}

#[test]
fn an_archive_loads_as_its_folder_does() {
    // The dump is large enough to be streamed out of a 7z, and the updates are not.
    let folder = published(6_000);
    let kinds: [(&str, &[&str]); 6] = [
        ("deflate.zip", &["-mx1"]),
        ("stored.zip", &["-mx0"]),
        ("solid.7z", &["-mx1"]),
        ("lzma.7z", &["-mx1", "-m0=lzma"]),
        ("apart.7z", &["-mx1", "-ms=off"]),
        ("copied.7z", &["-mx0"]),
    ];
    for (name, options) in kinds {
        let Some(_) = pack(folder.path(), name, options) else {
            return;
        };
        let loaded = open(&[&folder.path().join(name)]);
        assert_eq!(warnings(&loaded), [""; 0], "{name}");
        assert_eq!(rows(&loaded, "phase_area"), [ROWS[0], "2,2,b"], "{name}");
        let citation = loaded
            .world
            .provenance
            .cite(loaded.world.phase_areas[0].origin);
        assert!(citation.file.ends_with(&format!("{name}/sql/world.sql")));
        assert!(
            loaded.excerpt(&citation, 0).unwrap().lines[0]
                .1
                .contains("Café")
        );
    }
}

/// Packs `sql/` with tar, which compresses as the name says. `None` if xz is not installed.
fn tar(folder: &Path, name: &str) -> Option<Vec<u8>> {
    if !testkit::harness::has_program("xz") {
        return None;
    }
    let mut tar = Command::new("tar");
    tar.args(["-a", "-c", "-f", name, "./sql"])
        .env("XZ_OPT", "-0");
    assert!(tar.current_dir(folder).status().unwrap().success());
    Some(fs::read(folder.join(name)).unwrap())
}

#[test]
fn a_tar_archive_loads_as_its_folder_does_unless_it_is_cut() {
    let folder = published(6_000);
    for name in ["a.tar", "a.tar.gz", "a.tgz", "a.tar.xz"] {
        let Some(bytes) = tar(folder.path(), name) else {
            return;
        };
        let loaded = load(&[file(name, &bytes)]);
        assert_eq!(warnings(&loaded), [""; 0], "{name}");
        assert_eq!(rows(&loaded, "phase_area"), [ROWS[0], "2,2,b"], "{name}");
        assert_eq!(loaded.report.files[0].path, format!("{name}/sql/world.sql"));
        for end in [512, bytes.len() / 2] {
            let cut = load(&[file(name, &bytes[..end])]);
            assert!(
                cut.report.warnings().next().unwrap().kind.is_broken(),
                "{name}"
            );
        }
    }
    let mut xz = Command::new("xz");
    let packed = xz
        .args(["-0", "-c", "sql/world.sql"])
        .current_dir(folder.path());
    let loaded = load(&[file("world.sql.xz", packed.output().unwrap().stdout)]);
    assert_eq!(rows(&loaded, "phase_area"), ROWS);
}

#[test]
fn a_locked_or_damaged_archive_is_named() {
    let folder = published(0);
    for name in ["locked.zip", "locked.7z"] {
        let Some(bytes) = pack(folder.path(), name, &["-pword"]) else {
            return;
        };
        assert!(
            warnings(&load(&[file(name, bytes)]))[0].contains("password"),
            "{name}"
        );
    }
    for name in ["plain.zip", "plain.7z"] {
        let mut bytes = pack(folder.path(), name, &["-mx0"]).unwrap();
        let at = bytes
            .windows(3)
            .position(|window| window == b"171")
            .unwrap();
        bytes[at] = b'2';
        let loaded = load(&[file(name, bytes)]);
        assert!(
            loaded
                .report
                .warnings()
                .any(|warning| warning.kind == WarningKind::Unreadable),
            "{name}"
        );
    }
}

#[test]
fn mutated_archives_never_panic() {
    let folder = published(0);
    let mut samples = vec![("a.sql.gz", gzip(PHASE_AREA.as_bytes()))];
    for (name, options) in [("a.zip", &["-mx1"][..]), ("a.7z", &["-mx1", "-mhc=off"])] {
        samples.extend(pack(folder.path(), name, options).map(|bytes| (name, bytes)));
    }
    for name in ["a.tar.gz", "a.tar.xz"] {
        samples.extend(tar(folder.path(), name).map(|bytes| (name, bytes)));
    }
    for (name, bytes) in samples {
        let refused = testkit::mutations(&bytes, 300)
            .filter(|damaged| !warnings(&load(&[file(name, damaged)])).is_empty());
        assert!(refused.count() > 150, "{name}");
    }
}
