//! The order of files, what is assumed without a schema, and the way back to the text.

use std::io;
use std::sync::Arc;

use phasescope_core::world::{Coverage, Table};
use phasescope_files::{ReadAt, Source, SourceFile};
use phasescope_import::{FileRole, WarningKind};

use crate::support::{PHASE_AREA, clean, dbc, file, folder, load, rows, start, warnings};

fn append(letter: &str) -> String {
    format!("UPDATE phase_area SET Comment = CONCAT(Comment, '{letter}') WHERE AreaId = 2")
}

#[test]
fn a_folder_applies_dumps_first_and_then_by_natural_name() {
    let [nine, ten, last] = ["9", "10", "z"].map(append);
    let pasted = "-- HeidiSQL\nCREATE TABLE IF NOT EXISTS phase_area (x INT);\nDELETE FROM phase_area WHERE AreaId = 1;";
    let files = [
        ("a/fix.SQL", &*last),
        ("b/10_y.sql", &ten),
        ("c/9_x.sql", &nine),
        ("5_pasted.sql", pasted),
        ("world.sql", PHASE_AREA),
        ("notes.txt", "x"),
    ];
    let loaded = load(&[folder(&files)]);
    assert_eq!(warnings(&loaded), [""; 0]);
    assert_eq!(rows(&loaded, "phase_area"), ["2,171,b910z"]);
    let roles: Vec<FileRole> = loaded.report.files.iter().map(|file| file.role).collect();
    assert_eq!(roles[..2], [FileRole::Dump, FileRole::Update]);
}

#[test]
fn updates_that_the_dump_lists_are_not_run_again() {
    let dump = format!(
        "{PHASE_AREA}CREATE TABLE updates (name VARCHAR(200) PRIMARY KEY); INSERT INTO updates VALUES ('2020_01_01_00.sql');"
    );
    let [old, new] = ["old", "new"].map(append);
    let loaded = load(&[
        file("world.sql", dump),
        folder(&[("2020_01_01_00.sql", &old), ("2020_01_02_00.sql", &new)]),
    ]);
    assert_eq!(rows(&loaded, "phase_area")[1], "2,171,bnew");
    assert_eq!(loaded.report.files[1].role, FileRole::AlreadyApplied);
    assert_eq!(
        warnings(&loaded),
        ["sql/2020_01_01_00.sql: it was not run, since the database lists it as applied"]
    );
}

#[test]
fn a_drop_that_discards_earlier_work_is_pointed_out() {
    let loaded = load(&[
        file("fix.sql", "INSERT INTO phase_area VALUES (9, 9, '')"),
        file("world.sql", PHASE_AREA),
    ]);
    assert_eq!(
        warnings(&loaded),
        [
            "world.sql:2: This discards 1 row(s) of `phase_area` that earlier files wrote, fix.sql for one"
        ]
    );
    assert!(loaded.world.has_all(Table::PhaseAreas));
}

#[test]
fn an_update_file_loads_with_no_schema_and_counts_as_partial() {
    let loaded = clean(
        "SET @G := 500;
        DELETE FROM creature WHERE guid BETWEEN @G AND @G + 9;
        DELETE FROM spell_area WHERE spell = 1;
        INSERT INTO creature (guid, id, map, position_x, position_y, position_z, spawntimesecs) VALUES (@G, 7, 0, 1, 2, 3, 60), (@G + 1, 8, 0, 4, 5, 6, 60);
        UPDATE creature SET phaseID = 170, spawntimesecs = spawntimesecs * 2 WHERE id = 8;
        REPLACE INTO creature (guid, id, map, position_x, position_y, position_z) VALUES (@G, 9, 0, 1, 2, 3);
        INSERT INTO npc_vendor VALUES (1, 2);",
    );
    assert_eq!(
        rows(&loaded, "creature"),
        ["500,9,0,1,2,3,,0", "501,8,0,4,5,6,120,170"]
    );
    assert_eq!(
        loaded.world.coverage.iter().collect::<Vec<_>>(),
        [(&Table::Creatures, &Coverage::Partial)]
    );
}

#[test]
fn values_whose_columns_cannot_be_told_are_refused() {
    let loaded = load(&[file("fix.sql", "INSERT INTO creature VALUES (1, 2, 3)")]);
    let expected = "fix.sql:1: Table 'creature' doesn't exist. Load its CREATE TABLE first, or name the columns in the INSERT";
    assert_eq!(warnings(&loaded), [expected]);
    assert!(!loaded.world.has(Table::Creatures));
}

#[test]
fn a_table_that_was_passed_over_is_kept_once_a_used_one_reads_it() {
    let values: Vec<String> = (0..5000).map(|id| format!("({id})")).collect();
    let dump = format!(
        "{PHASE_AREA}CREATE TABLE loot (id INT); INSERT INTO loot VALUES {}; SET @unread = (SELECT 1 FROM loot LIMIT 1);",
        values.join(",")
    );
    let base = clean(&dump);
    assert!(base.database().table("loot").unwrap().is_skipped());
    let fix = file(
        "fix.sql",
        "SET @top = (SELECT MAX(id) FROM loot); UPDATE phase_area SET PhaseId = @top WHERE AreaId = 2;",
    );
    for loaded in [
        load(&[file("world.sql", &dump), fix.clone()]),
        base.patching(&[fix]).finish(),
    ] {
        assert_eq!(warnings(&loaded), [""; 0]);
        assert_eq!(rows(&loaded, "phase_area")[1], "2,4999,b");
    }
}

#[test]
fn what_cannot_be_run_is_reported_if_it_could_matter() {
    let sql = "CREATE TABLE loot (id INT);
        UPDATE loot SET id = RAND() WHERE id REGEXP '1';
        UPDATE phase_area SET PhaseId = RAND();
        LOAD DATA INFILE 'x' INTO TABLE phase_area;
        INSERT INTO loot VALUES (1) DELETE FROM phase_area;";
    let loaded = load(&[file("world.sql", PHASE_AREA), file("fix.sql", sql)]);
    let found: Vec<_> = loaded
        .report
        .warnings()
        .map(|warning| (warning.kind, warning.line.unwrap()))
        .collect();
    assert_eq!(
        found,
        [
            (WarningKind::Unsupported, 3),
            (WarningKind::Unsupported, 4),
            (WarningKind::Failed, 5)
        ]
    );
    assert_eq!(rows(&loaded, "phase_area").len(), 2);
}

#[test]
fn a_dump_that_was_cut_short_is_partial() {
    let loaded = load(&[file(
        "world.sql",
        format!("{PHASE_AREA}INSERT INTO phase_area VALUES (3, 3, ''), (4,"),
    )]);
    assert_eq!(
        warnings(&loaded),
        [
            "world.sql:5: Syntax error: the statement ends too soon",
            "world.sql: it was cut off, or is still being written: it ends in the middle of a statement"
        ]
    );
    assert_eq!(loaded.world.coverage[&Table::PhaseAreas], Coverage::Partial);
}

#[test]
fn a_row_far_into_a_long_line_is_shown_with_its_last_change() {
    let values: Vec<String> = (3..900).map(|area| format!("({area},170,'')")).collect();
    let dump = format!(
        "{PHASE_AREA}INSERT INTO phase_area VALUES {};",
        values.join(",")
    );
    let loaded = load(&[
        file("world.sql", dump),
        file(
            "fix.sql",
            "\r\n-- why\r\nUPDATE phase_area\r\nSET PhaseId = 9 WHERE AreaId = 500;",
        ),
    ]);
    let citation = loaded
        .world
        .provenance
        .cite(loaded.world.phase_areas[499].origin);
    assert_eq!(citation.to_string(), "world.sql:5, changed at fix.sql:3");
    let lines = loaded.excerpt(&citation, 1).unwrap().lines;
    assert!(
        lines[1].1.starts_with("…(500,170,''),(501,") && lines[1].1.ends_with('…'),
        "{lines:?}"
    );
    assert_eq!(
        loaded.row(&citation).unwrap().cells[1].1.as_deref(),
        Some("9")
    );
    assert_eq!(
        loaded.lines("fix.sql", 3, 0).unwrap().lines,
        [(3, "UPDATE phase_area".into())]
    );
    assert_eq!(loaded.lines("fix.sql", 9, 1), None);
}

#[test]
fn a_live_databases_rows_are_cited_by_key() {
    let name = "mysql://localhost:3306/world";
    let files = file(&format!("{name}/phase_area.sql"), PHASE_AREA).files;
    let loaded = load(&[Source {
        name: name.into(),
        files,
    }]);
    let citation = loaded
        .world
        .provenance
        .cite(loaded.world.phase_areas[1].origin);
    assert_eq!(
        citation.to_string(),
        format!("{name} (AreaId = 2, PhaseId = 171)")
    );
    assert!(loaded.row(&citation).is_some());
}

#[test]
fn both_copies_of_a_client_table_are_kept() {
    let trigger = |radius: f32| dbc(&[[78, 0, 0, 0, 0, radius.to_bits(), 0, 0, 0, 0]]);
    let loaded = load(&[
        file("DBFilesClient/AreaTrigger.dbc", trigger(7.0)),
        file("dbc/AreaTrigger.dbc", trigger(9.0)),
        file("Map.dbc", "WDBC"),
    ]);
    let (used, replaced) = (
        loaded.world.client_triggers[0],
        loaded.world.replaced[0].triggers[0],
    );
    assert_eq!((used.radius, replaced.radius), (9.0, 7.0));
    let citation = loaded.world.provenance.cite(replaced.origin);
    assert_eq!(
        citation.to_string(),
        "DBFilesClient/AreaTrigger.dbc (id 78)"
    );
    assert!(
        loaded
            .row(&citation)
            .unwrap()
            .cells
            .contains(&("Radius".into(), Some("7".into())))
    );
    assert_eq!(
        loaded
            .report
            .warnings()
            .map(|warning| &*warning.file)
            .collect::<Vec<_>>(),
        ["Map.dbc"]
    );
}

struct Vanished;

impl ReadAt for Vanished {
    fn size(&self) -> u64 {
        100
    }

    fn read_at(&self, _: u64, _: &mut [u8]) -> io::Result<()> {
        Err(io::Error::other("it is gone"))
    }
}

#[test]
fn one_bad_file_is_named_and_the_rest_load() {
    let gone = Source {
        name: "gone.sql".into(),
        files: vec![SourceFile {
            path: "gone.sql".into(),
            data: Arc::new(Vanished),
        }],
    };
    let loaded = load(&[
        gone,
        file("cat.png", [0x89, 0, 1]),
        file("empty.sql", "-- nothing"),
        file("world.dump", PHASE_AREA),
    ]);
    let expected = [
        "gone.sql: it is gone",
        "cat.png: it is not SQL, CSV or a game file",
        "empty.sql: it holds no statements",
    ];
    assert_eq!(warnings(&loaded), expected);
    assert_eq!(rows(&loaded, "phase_area").len(), 2);
}

#[test]
fn lines_that_end_in_a_lone_return_are_named_when_a_comment_takes_them() {
    let (a, b) = (append("a"), append("b"));
    let cases = [
        (format!("-- fix\r{a};\r"), "b", true),
        (format!("{a};\r# next\r{b};\r"), "ba", true),
        (format!("{a} -- next\r;\r{b};"), "ba", true),
        (format!("{a};\r{b};\r-- end\r"), "bab", false),
        (
            format!("-- fix\r\n{a};\r\n-- one\r\n-- two\r\n"),
            "ba",
            false,
        ),
    ];
    for (text, comment, is_named) in cases {
        let loaded = load(&[file("world.sql", PHASE_AREA), file("fix.sql", &*text)]);
        assert_eq!(rows(&loaded, "phase_area")[1], format!("2,171,{comment}"));
        let named = warnings(&loaded)
            .join("\n")
            .contains("fix.sql: its lines end in CR alone");
        assert_eq!(named, is_named, "{text:?}");
    }
}

#[test]
fn a_generated_world_loads_in_many_steps_with_rising_progress() {
    let mut dump = Vec::new();
    let size = testkit::world::write_dump(3, &mut dump).unwrap();
    assert!((3_900_000..4_100_000).contains(&size), "{size}");
    let (mut load, mut progress) = (start(&[file("world.sql", dump)]), Vec::new());
    let loaded = loop {
        match load.step() {
            Some(loaded) => break loaded,
            None => progress.push(load.progress().done),
        }
    };
    progress.dedup();
    assert!(
        progress.is_sorted() && progress.len() > 3 && progress.last() == Some(&size),
        "{progress:?}"
    );
    assert_eq!(warnings(&loaded), [""; 0]);
    assert!(loaded.world.unread.columns().is_empty());
    assert_eq!(
        (loaded.world.spawns.len(), loaded.world.quests.len()),
        (6_000, 300)
    );
    assert!(
        loaded
            .report
            .tables
            .iter()
            .all(|table| table.partial.is_none())
    );
}
