//! A check never passes on a source that is broken, and says which it is.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{REAL_WORLD, corpus, folder, run};

const OPENING: &str = "-- MySQL dump 10.13
/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
";
const ROWS: &str = "\
CREATE TABLE creature (guid int, id int, map int, position_x float, position_y float, position_z float);
INSERT INTO creature VALUES (1, 1, 0, 5, 5, 5);
";
const CLOSING: &str = "/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;\n";

fn dump() -> String {
    [OPENING, ROWS, CLOSING].concat()
}

#[track_caller]
fn assert_refused(folder: &Path, line: &str, words: &str) {
    let output = run(folder, line);
    assert_eq!((output.status, &*output.stdout), (2, ""), "{line}");
    assert!(output.stderr.contains(words), "{line}: {}", output.stderr);
}

#[test]
fn checks_refuse_a_broken_source_unless_it_is_allowed() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 123\n";
    let folder = folder(&[
        ("world.sql", &dump()),
        ("cut.sql", &[OPENING, ROWS].concat()),
        ("pointer.sql.gz", pointer),
        ("page.sql", "<!DOCTYPE html><title>404</title>"),
        ("cat.png", "\u{89}PNG"),
        ("world.7z.001", "7z"),
        ("0004144.map", ""),
        ("phase_area.csv", "AreaId,PhaseId,Comment\n1,170,a\n2,17"),
        ("fix.sql", "DELETE FROM creature WHERE guid = 1;"),
        ("check.toml", "version = 1\nsources = ['world.sql']"),
    ]);
    let folder = folder.path();
    fs::create_dir(folder.join("bare")).unwrap();
    assert_eq!(run(folder, "lint world.sql").status, 0);
    for (source, cause) in [
        ("cut.sql", "it was cut off"),
        ("pointer.sql.gz", "it is a Git LFS pointer"),
        ("page.sql", "it is a web page"),
        ("cat.png", "it is not SQL"),
        ("world.7z.001", "archives of this kind"),
        ("0004144.map", "it is empty"),
        ("phase_area.csv", "3: it was cut off"),
        ("bare", "it holds no files"),
    ] {
        let words = format!("{source}: {cause}").replace(": 3", ":3");
        assert_refused(folder, &format!("lint {source}"), &words);
        assert_refused(folder, &format!("lint world.sql {source}"), &words);
        let diff = format!("diff world.sql {source} --patch fix.sql");
        assert_refused(folder, &diff, &words);
        let allowed = run(folder, &format!("lint {source} world.sql --allow-broken"));
        assert_eq!(allowed.status, 0, "{source}: {}", allowed.stderr);
        let seen = run(folder, &format!("see world.sql {source}"));
        assert!(seen.status == 0 && seen.stderr.contains(&words), "{source}");
    }
    assert_refused(
        folder,
        "run check.toml --source cut.sql",
        "cut.sql is broken",
    );
}

#[test]
fn an_empty_file_is_a_fix_to_come_only_after_a_world() {
    let update = "DELETE FROM creature WHERE guid = 1;";
    let folder = folder(&[
        ("world.sql", &dump()),
        ("empty.sql", ""),
        ("creature.sql", ""),
        ("1.sql", update),
    ]);
    assert_eq!(run(folder.path(), "lint world.sql empty.sql").status, 0);
    assert_eq!(run(folder.path(), "lint 1.sql").status, 0);
    assert_refused(
        folder.path(),
        "lint empty.sql 1.sql",
        "empty.sql: it is empty",
    );
    assert_refused(
        folder.path(),
        "lint world.sql creature.sql",
        "creature.sql: it is empty",
    );
}

#[cfg(unix)]
#[test]
fn a_subfolder_that_cannot_be_listed_is_named() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let folder = folder(&[]);
    let (sql, locked) = (folder.path().join("sql"), folder.path().join("sql/updates"));
    fs::create_dir_all(&locked).unwrap();
    fs::write(sql.join("world.sql"), dump()).unwrap();
    let allow = |path: &Path, mode| fs::set_permissions(path, PermissionsExt::from_mode(mode));
    allow(folder.path(), 0o755).unwrap();
    allow(&locked, 0).unwrap();
    // Root may read anything, and another user may not reach the build folder.
    let program = folder.path().join("phasescope");
    fs::copy(env!("CARGO_BIN_EXE_phasescope"), &program).unwrap();
    let mut lint = Command::new(program);
    if sql.metadata().unwrap().uid() == 0 {
        lint.uid(65_534);
    }
    lint.arg("lint").arg(&sql);
    // The copy is busy for as long as a child that another test forks holds it open.
    let output = loop {
        match lint.output() {
            Err(error) if error.kind() == std::io::ErrorKind::ExecutableFileBusy => {}
            output => break output.unwrap(),
        }
    };
    allow(&locked, 0o755).unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        said.contains("updates/: the folder cannot be listed"),
        "{said}"
    );
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn a_check_keeps_its_status_when_nobody_reads_its_output() {
    let folder = folder(&[("world.sql", &dump()), ("fix.sql", "UPDTE creature;")]);
    for format in ["text", "json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = Command::new(env!("CARGO_BIN_EXE_phasescope"))
            .args([
                "diff",
                "world.sql",
                "--patch",
                "fix.sql",
                "--format",
                format,
            ])
            .current_dir(folder.path())
            .stdout(writer)
            .stderr(Stdio::null())
            .status();
        assert_eq!(status.unwrap().code(), Some(1));
    }
}

#[test]
fn diff_fails_on_a_misspelt_table_and_names_what_it_passed_over() {
    let folder = folder(&[
        ("world.sql", &dump()),
        ("typo.sql", "\nDELETE FROM conditons WHERE SourceGroup = 1;"),
        ("newer.sql", "/*!80000 DELETE FROM creature */;"),
        ("other.sql", "\nDELETE FROM creature_text WHERE ID = 1;"),
    ]);
    for (patch, status, remark) in [
        ("typo.sql", 1, "typo.sql:2: fails: Table 'conditons'"),
        (
            "newer.sql",
            0,
            "newer.sql:1: passed over: Only some versions",
        ),
        ("other.sql", 0, "other.sql:2: passed over: `creature_text`"),
    ] {
        let output = run(folder.path(), &format!("diff world.sql --patch {patch}"));
        assert!(output.stdout.contains(remark), "{}", output.stdout);
        assert_eq!(output.status, status);
    }
}

#[test]
fn a_cut_table_or_tile_does_not_hide_the_sound_one() {
    let Some(corpus) = corpus() else { return };
    let cut = folder(&[]);
    for (path, length) in [
        ("4.3.0-15050/DBFilesClient/AreaTable.dbc", 5_000),
        ("server-maps-4.3.0/maps/0004144.map", 600),
    ] {
        let path = corpus.join("client").join(path);
        let bytes = &fs::read(&path).unwrap()[..length];
        fs::write(cut.path().join(path.file_name().unwrap()), bytes).unwrap();
    }
    let line = format!(
        "see {REAL_WORLD} \"{}\" --map 0 --at -4900,-6600 --json",
        cut.path().display()
    );
    let output = run(&corpus, &line);
    let visible = output.json()["creatures"]["visible"].take();
    assert_eq!(visible.as_array().unwrap().len(), 458);
    for name in ["AreaTable.dbc: cut short", "0004144.map: cut short"] {
        assert!(output.stderr.contains(name), "{}", output.stderr);
    }
}

#[test]
fn a_later_client_s_csv_is_not_taken_for_a_damaged_db2() {
    let text = "Pos_0,Pos_1,Pos_2,ID,ContinentID,ShapeType\n1.5,2,3,45,0,4\n";
    let folder = folder(&[("AreaTrigger.csv", text)]);
    let table = run(folder.path(), "table AreaTrigger.csv --name area_trigger");
    assert!(table.stdout.contains("1.5,2,3,45,0,4"), "{}", table.stderr);
}
