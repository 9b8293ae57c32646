//! SQL as MySQL 8 and older cores write it.

use crate::support::{PHASE_AREA, clean, file, load, rows, warnings};

const GUARDED: &str = "DELIMITER //
CREATE PROCEDURE step()
body:BEGIN DECLARE seen VARCHAR(9) DEFAULT 'no';
SELECT COUNT(*) INTO @ready FROM information_schema.COLUMNS WHERE COLUMN_NAME = 'v1';
IF @ready = 0 THEN LEAVE body; END IF;
ALTER TABLE version_db_world CHANGE v1 v2 BIT;
SELECT sql_rev INTO seen FROM version_db_world WHERE sql_rev = '7';
IF seen <> 'no' THEN LEAVE body; END IF;
DELETE FROM waypoint_data WHERE id = 1;
DELETE FROM phase_area WHERE AreaId = 1;
END //
DELIMITER ;
CALL step();";

#[test]
fn an_update_that_guards_itself_runs_or_says_that_it_left() {
    let update = file("fix.sql", GUARDED);
    // So many that the table's rows are at first passed over.
    let done = Vec::from_iter((100..9_000).map(|number| format!("('{number}', NULL)")));
    let ledger = format!(
        "{PHASE_AREA}CREATE TABLE version_db_world (sql_rev VARCHAR(9), v1 BIT);
        INSERT INTO version_db_world VALUES {};",
        done.join(",")
    );
    let loaded = load(&[file("world.sql", ledger), update.clone()]);
    assert_eq!(warnings(&loaded), [""; 0]);
    assert_eq!(rows(&loaded, "phase_area"), ["2,171,b"]);

    let loaded = load(&[file("world.sql", PHASE_AREA), update]);
    assert!(warnings(&loaded)[0].starts_with("fix.sql:13: The procedure reaches `LEAVE body`"));
    assert_eq!(rows(&loaded, "phase_area").len(), 2);
}

#[test]
fn azerothcores_old_updates_run_on_the_version_before_them() {
    let Some([_, base, _]) = testkit::wotlk_sources() else {
        return;
    };
    let path = base.join("../../old/db_world");
    let old = phasescope_files::Source::open(&path).unwrap().remove(0);
    let mut count = 0;
    for update in old.files {
        let text = String::from_utf8_lossy(&update.read_all().unwrap()).into_owned();
        let Some((_, rest)) = text.split_once("AND COLUMN_NAME = '") else {
            continue;
        };
        let ledger = format!(
            "CREATE TABLE version_db_world (sql_rev VARCHAR(99), `{}` BIT);",
            rest.split('\'').next().unwrap()
        );
        let loaded = load(&[file("ledger.sql", ledger), file("update.sql", &text)]);
        let ledger = loaded.table("version_db_world").unwrap();
        assert!(
            update.path.contains(&ledger.schema().columns[1].name),
            "{}",
            update.path
        );
        let said = warnings(&loaded).join("\n");
        assert!(
            !said.contains("LEAVE") && !said.contains("Syntax"),
            "{said}"
        );
        count += 1;
    }
    assert!(count > 10);
}

#[test]
fn invisible_columns_and_keys_on_expressions_keep_their_table() {
    let loaded = clean(
        "CREATE TABLE phase_area (
          my_row_id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT /*!80023 INVISIBLE */,
          AreaId INT, PhaseId INT, PRIMARY KEY (my_row_id),
          KEY k (PhaseId DESC) /*!80000 INVISIBLE */, UNIQUE KEY u (AreaId, ((PhaseId + 1))),
          KEY (((PhaseId + 2))));
        INSERT INTO phase_area VALUES (11, 170), (11, 171);
        ALTER TABLE phase_area ALTER INDEX k VISIBLE, DROP INDEX u;
        UPDATE phase_area SET PhaseId = 9 WHERE PhaseId = 171;",
    );
    assert_eq!(rows(&loaded, "phase_area"), ["1,11,170", "2,11,9"]);
    assert_eq!(loaded.world.unread.columns().len(), 0);
}

#[test]
fn a_statement_for_mysql_8_alone_is_named() {
    let sql = "/*!80000 SET @@GLOBAL.GTID_PURGED='' */;\n/*!80000 DELETE FROM phase_area */;";
    let loaded = load(&[file("world.sql", PHASE_AREA), file("fix.sql", sql)]);
    let said = warnings(&loaded);
    assert!(
        matches!(&said[..], [only] if only.starts_with("fix.sql:2: Only some")),
        "{said:?}"
    );
}
