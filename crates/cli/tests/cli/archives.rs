//! `scan` and `extract`.

use std::fs;

use serde_json::{Value, json};
use testkit::mpq::{bsd0_patch, has_stormlib, pack};

use crate::support::{corpus, folder, run};

/// A table of one empty row.
const TABLE: &[u8] = b"WDBC\x01\0\0\0\x01\0\0\0\x04\0\0\0\x01\0\0\0\0\0\0\0\0";

#[test]
fn scan_reads_the_corpus_but_for_three_old_files() {
    let Some(corpus) = corpus() else { return };
    let output = run(&corpus, "scan client --json");
    assert_eq!(output.status, 1);
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    let expected = [
        ("pre-1.12/DBFilesClient/AreaTable.dbc", "before 1.12"),
        ("pre-1.12/DBFilesClient/Map.dbc", "before 1.12"),
        ("NEX_ENVMAP01T.BLP", "BLP1"),
    ];
    let failed = report["failed"].as_array().unwrap();
    assert_eq!(failed.len(), expected.len(), "{failed:?}");
    for (failure, (path, version)) in failed.iter().zip(expected) {
        assert!(
            failure["path"].as_str().unwrap().ends_with(path),
            "{failure}"
        );
        assert!(
            failure["error"].as_str().unwrap().contains(version),
            "{failure}"
        );
    }
    assert!(report["read"].as_u64().unwrap() > 1000);
}

#[test]
fn what_a_file_lacks_is_only_a_warning() {
    let Some(corpus) = corpus() else { return };
    let output = run(&corpus, "scan client/wmo-samples client/mpq --json");
    assert_eq!(output.json()["failed"], json!([]));
    assert!(output.stderr.contains("inn.wmo: no source has"));
    assert!(output.stderr.contains("which no earlier archive holds"));
}

#[test]
fn scan_accepts_the_empty_tables_that_clients_have() {
    let root = folder(&[("CharVariations.dbc", ""), ("Map.dbc", "")]);
    assert_eq!(run(root.path(), "scan CharVariations.dbc").status, 0);
    assert_eq!(run(root.path(), "scan Map.dbc").status, 1);
}

#[test]
fn what_the_game_has_not_downloaded_is_not_called_damaged() {
    const BLOCK: usize = 512;
    if !has_stormlib() {
        return;
    }
    let (root, mut noise) = (folder(&[]), testkit::Rng::with_seed(1));
    let path = root.path().join("world.MPQ");
    let model = Vec::from_iter((0..8 * BLOCK).map(|_| noise.u8(..16)));
    pack(&path, "-M 4", &[("a.m2", &model[..]), ("Any.dbc", TABLE)]);
    let mut archive = fs::read(&path).unwrap();
    let size = archive.len();
    archive[BLOCK..2 * BLOCK].fill(0);
    archive.resize(size + size.div_ceil(BLOCK).div_ceil(8), 0xFF);
    archive[size] = !0b10;
    archive.extend(b"ptv3");
    let footer = [3, 15595, size as u32, 0, BLOCK as u32];
    archive.extend(footer.map(u32::to_le_bytes).as_flattened());
    fs::write(&path, archive).unwrap();

    let output = run(root.path(), "scan . --json");
    assert_eq!(
        (&output.json()["failed"], &output.json()["read"]),
        (&json!([]), &json!(1))
    );
    for words in [
        "% of it is not downloaded",
        "a.m2: the game has not downloaded it",
    ] {
        assert!(output.stderr.contains(words), "{}", output.stderr);
    }
}

#[test]
fn scan_names_each_bad_file_and_reads_the_rest() {
    let root = folder(&[
        ("Wolf.m2", "MD20"),
        ("patch.MPQ", "<html>"),
        ("notes.txt", ""),
    ]);
    fs::write(root.path().join("Any.dbc"), TABLE).unwrap();
    let output = run(root.path(), "scan .");
    assert_eq!(output.status, 1);
    let lines: Vec<&str> = output.stdout.lines().collect();
    assert_eq!(
        lines[0],
        "failed ./patch.MPQ: it has no MPQ header in its first megabyte"
    );
    assert!(
        lines[1].starts_with("failed ./Wolf.m2: cut short"),
        "{}",
        lines[1]
    );
    assert_eq!(lines[2], "1 read (25 B), 2 failed, 0 skipped");
    assert_eq!(run(root.path(), "scan absent").status, 2);
}

#[test]
fn extract_writes_the_patched_files_on_any_number_of_threads() {
    if !has_stormlib() {
        return;
    }
    let root = folder(&[]);
    let data = root.path().join("Data");
    pack(
        &data.join("world.MPQ"),
        "",
        &[("World/a.txt", "one"), ("b.txt", "kept")],
    );
    pack(
        &data.join("wow-update-base-15595.MPQ"),
        "",
        &[("World/a.txt", bsd0_patch(b"one", b"two"))],
    );
    for threads in ["", "--threads 1", "--threads 9"] {
        let report = run(
            root.path(),
            &format!("extract Data --out out --json {threads}"),
        )
        .json();
        assert_eq!(
            report,
            json!({ "written": 2, "bytes": 7, "failed": [], "warnings": [] })
        );
        assert_eq!(
            fs::read(root.path().join("out/World/a.txt")).unwrap(),
            b"two"
        );
    }
    let output = run(root.path(), "extract Data --out out --only Sound");
    assert_eq!(
        (output.status, output.stderr.trim()),
        (2, "error: no file's path starts with Sound")
    );
    assert_eq!(run(root.path(), "extract Data --out out/b.txt").status, 2);
}
