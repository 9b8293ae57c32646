//! Files that break off, and whole ones that only look so.

use phasescope_core::world::{Coverage, Table};
use phasescope_import::Loaded;

use crate::packing::gzip;
use crate::support::{PHASE_AREA, file, folder, load, rows};

fn is_broken(loaded: &Loaded) -> bool {
    (loaded.report.warnings()).any(|warning| warning.kind.is_broken())
}

#[test]
fn a_real_export_is_whole_and_each_cut_of_its_rows_is_noticed() {
    for path in [
        "azerothcore/base/playercreateinfo.sql",
        "exports/heidisql/playercreateinfo.sql",
        "exports/heidisql-arkcore-schema/playercreateinfo.sql",
        "exports/navicat/terrain_swap_defaults.sql",
    ] {
        let Some(path) = testkit::corpus(&format!("world/{path}")) else {
            return;
        };
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(!is_broken(&load(&[file("a.sql", &text)])), "{path:?}");
        let rows = text.find("CREATE TABLE").unwrap() + 12..text.rfind(");").unwrap() + 3;
        for end in rows.rev().step_by(7) {
            let loaded = load(&[file("a.sql", &text.as_bytes()[..end])]);
            assert!(is_broken(&loaded), "{path:?} at {end}");
        }
    }
}

#[test]
fn a_dump_is_cut_if_it_never_restores_what_it_put_aside() {
    let saved = "SET @OLD_FOREIGN_KEY_CHECKS = @@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS = 0;\n";
    let restored = "SET FOREIGN_KEY_CHECKS = IFNULL(@OLD_FOREIGN_KEY_CHECKS, 1);\n";
    let fix = "DELETE FROM phase_area WHERE AreaId = 1";
    for (parts, is_cut) in [
        (&[saved, PHASE_AREA, restored][..], false),
        (&[saved, PHASE_AREA, restored, fix], false),
        (&[PHASE_AREA], false),
        (&[saved, fix], false),
        (&[saved, PHASE_AREA], true),
        (&[saved, PHASE_AREA, restored, saved, PHASE_AREA], true),
        (
            &[PHASE_AREA, "INSERT INTO phase_area VALUES (3, 3, '')"],
            true,
        ),
        (&[fix, ";INSERT INTO phase_area VALUES (3, 3, 'a"], true),
        (&["-- MySQL dump 10.13\n--\n-- Host"], true),
    ] {
        let loaded = load(&[file("a.sql", parts.concat())]);
        assert_eq!(is_broken(&loaded), is_cut, "{parts:?}");
    }
    let packed = gzip(PHASE_AREA.as_bytes());
    let cut = file("a.sql.gz", &packed[..packed.len() - 9]);
    assert!(is_broken(&load(&[cut])));
}

#[test]
fn a_csv_row_that_breaks_off_is_not_loaded() {
    let csv = |rows: &str| {
        load(&[file(
            "phase_area.csv",
            format!("AreaId,PhaseId,Comment\n{rows}"),
        )])
    };
    for cut in ["1,170,a\n2,17", "1,170,a\r\n2,171,\"b, c"] {
        let loaded = csv(cut);
        assert!(is_broken(&loaded), "{cut}");
        assert_eq!(rows(&loaded, "phase_area"), ["1,170,a"]);
        assert_eq!(loaded.world.coverage[&Table::PhaseAreas], Coverage::Partial);
    }
    for whole in [
        "1,170,a\n2,171,b",
        "1,170,a\n2,171\r\n",
        "1,170\n2,171",
        "1,170,a\n2,171,6\" nail",
    ] {
        let loaded = csv(whole);
        assert!(!is_broken(&loaded), "{whole}");
        assert_eq!(rows(&loaded, "phase_area").len(), 2);
    }
}

#[test]
fn other_files_beside_a_world_do_not_break_it() {
    let files = [
        ("world.sql", PHASE_AREA),
        ("loot.csv", "a,b\n1,2"),
        ("9.sql", ""),
    ];
    let notes = folder(&[("README.md", "Fixes go here")]);
    assert!(!is_broken(&load(&[folder(&files), notes.clone()])));
    assert!(is_broken(&load(&[notes])));
}
