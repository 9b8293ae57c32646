//! Input that is past a limit, or damaged.

use std::io;
use std::sync::Arc;

use phasescope_files::{ReadAt, Source, SourceFile};
use phasescope_import::WarningKind;

use crate::packing::gzip;
use crate::support::{PHASE_AREA, file, load, rows};

/// A terabyte of one letter.
struct Endless;

impl ReadAt for Endless {
    fn size(&self) -> u64 {
        1 << 40
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let head = b"AreaId,PhaseId\n'";
        buffer.fill(b'x');
        if offset == 0 {
            buffer[..head.len()].copy_from_slice(head);
        }
        Ok(())
    }
}

#[test]
fn what_never_ends_is_refused_and_nothing_loaded_is_lost() {
    let endless = |name: &str| Source {
        name: name.into(),
        files: vec![SourceFile {
            path: name.into(),
            data: Arc::new(Endless),
        }],
    };
    let comments = gzip(format!("-- {}\n;", " ".repeat(1 << 20)).as_bytes());
    for source in [
        endless("huge.sql"),
        endless("phase_area.csv"),
        file("bomb.sql.gz", comments.repeat(100)),
    ] {
        let loaded = load(&[file("world.sql", PHASE_AREA), source]);
        let kinds: Vec<WarningKind> = loaded
            .report
            .warnings()
            .map(|warning| warning.kind)
            .collect();
        assert_eq!(
            kinds,
            [WarningKind::Limit],
            "{}",
            loaded.report.files[1].path
        );
        assert_eq!(rows(&loaded, "phase_area").len(), 2);
    }
}

#[test]
fn mutated_sql_never_panics() {
    let scripts = [
        include_str!("mariadb/changes.sql"),
        include_str!("mariadb/definitions.sql"),
        include_str!("mariadb/expressions.sql"),
    ];
    for script in scripts {
        // Under these names the tables are in use, and are assumed when a CREATE is damaged.
        let script = script
            .replace("spawn", "creature")
            .replace("late ", "conditions ");
        let loads = testkit::mutations(script.as_bytes(), 300)
            .map(|damaged| load(&[file("a.sql", damaged)]));
        assert!(
            loads
                .filter(|loaded| loaded.report.warnings().count() > 0)
                .count()
                > 200
        );
    }
}
