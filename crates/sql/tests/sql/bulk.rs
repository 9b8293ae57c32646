//! Long statements and large tables take a quicker way, which must give what the usual one does.

use phasescope_sql::{Database, Value};

use crate::{numbers, run};

const CREATE: &str =
    "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, x FLOAT, small TINYINT, name TEXT);\n";
/// Enough for several rounds of pieces on two cores.
const ROWS: usize = 60_000;

/// Each row's values, and where it was written.
fn contents(database: &Database) -> Vec<String> {
    let table = database.table("t").unwrap();
    let columns = 0..table.schema().columns.len();
    let rows = table.rows().map(|row| {
        let values = Vec::from_iter(columns.clone().map(|at| row.get(at)));
        format!("{values:?} {:?}", row.origin())
    });
    rows.collect()
}

fn row(id: usize, name: &str) -> String {
    format!("({id},{}.25,{},'{name}')", id % 977, id % 100)
}

/// Inserts `rows` as they are, and again with a first cell that is no plain value. Gives the rows stored.
#[track_caller]
fn assert_same_either_way(verb: &str, rows: &[String], separator: &str) -> usize {
    let [quick, usual] = ["1000000", "1e3*1e3"].map(|id| {
        let (mut database, rows) = (Database::default(), rows.join(separator));
        let sql = format!(
            "{CREATE}{verb} INTO t VALUES ({id},0,0,''){separator}{rows};\nINSERT INTO t (x) VALUES (1)"
        );
        let (_, outcome, _) = run(&mut database, &sql).remove(1);
        (format!("{outcome:?}"), contents(&database))
    });
    assert_eq!(quick.0, usual.0);
    assert_eq!(quick.1.len(), usual.1.len());
    (quick.1.iter().zip(&usual.1)).for_each(|(quick, usual)| assert_eq!(quick, usual));
    quick.1.len()
}

#[test]
fn a_long_insert_is_the_same_whatever_its_texts_and_lines() {
    let looks_like_rows = "a),(1,2,3,\\'b\\'),\n(4,5,6,''c''),(";
    for separator in [",", ",\n", ",\r\n  ", ", -- it's (\n"] {
        for every in [1, 50, ROWS] {
            let name = |id| {
                if id % every == 0 {
                    looks_like_rows
                } else {
                    "é"
                }
            };
            let rows = Vec::from_iter((1..=ROWS).map(|id| row(id, name(id))));
            assert_eq!(assert_same_either_way("INSERT", &rows, separator), ROWS + 2);
        }
    }
}

#[test]
fn a_long_insert_is_the_same_whatever_its_last_rows_do() {
    for (verb, odd, stored) in [
        ("INSERT", "(7,0,0,'twice')", 1),
        ("INSERT", "(59995,0,0,'as the one before')", 1),
        ("INSERT IGNORE", "(7,0,0,'twice')", ROWS + 2),
        ("REPLACE", "(7,0,0,'twice')", ROWS + 2),
        ("INSERT", "(0,0,0,'counted')", ROWS + 3),
        ("INSERT", "(NULL,0,0,'counted')", ROWS + 3),
        ("INSERT", "(70000,1+1,DEFAULT,NULL)", ROWS + 3),
        ("INSERT", "(70000,0,999,'too large')", ROWS + 3),
        ("INSERT", "(70000,0,0)", 1),
        ("INSERT", "(70000,0,0,'',0)", 1),
    ] {
        let mut rows = Vec::from_iter((1..=ROWS).map(|id| row(id, "plain")));
        rows.insert(ROWS - 5, odd.to_owned());
        let found = assert_same_either_way(verb, &rows, ",\n");
        assert_eq!(found, stored, "{verb} {odd}");
    }
}

#[test]
fn rows_in_key_order_still_refuse_a_key_that_is_taken() {
    let rows = |ids: std::ops::RangeInclusive<usize>| {
        let rows = Vec::from_iter(ids.map(|id| row(id, "plain")));
        format!("INSERT INTO t VALUES {}", rows.join(","))
    };
    let (head, tie) = (rows(1..=500), rows(501..=900).replace("(700,", "(699,"));
    for (statements, fails, stored) in [
        (rows(501..=900), false, 900),
        (rows(500..=900), true, 500),
        (rows(500..=500), true, 500),
        (format!("{tie}; {}", rows(600..=600)), false, 501),
        (format!("{tie}; {}", rows(7..=7)), true, 500),
        (
            format!("DELETE FROM t WHERE id = 500; {}", rows(500..=900)),
            false,
            900,
        ),
        (
            format!("UPDATE t SET id = 800 WHERE id = 7; {}", rows(501..=900)),
            true,
            500,
        ),
        ("UPDATE t SET id = 8 WHERE id = 7".to_owned(), true, 500),
    ] {
        let mut database = Database::default();
        let outcomes = run(&mut database, &format!("{CREATE}{head}; {statements}"));
        let failed = outcomes.last().unwrap().1.error.is_some();
        let found = (failed, database.table("t").unwrap().len());
        assert_eq!(found, (fails, stored), "{statements:.60}");
    }
}

#[test]
fn a_large_table_keeps_its_rows_through_a_change_of_columns() {
    for (kind, most) in [("BIGINT", i64::MAX), ("TINYINT", 127)] {
        let mut database = numbers(20_000);
        let origins = |database: &Database| {
            Vec::from_iter(database.table("t").unwrap().rows().map(|row| row.origin()))
        };
        let before = origins(&database);
        let sql = format!("ALTER TABLE t ADD c INT DEFAULT 7 FIRST, DROP a, MODIFY b {kind}");
        assert_eq!(run(&mut database, &sql)[0].1.error, None);
        assert!(origins(&database) == before);
        for (id, row) in (0..).zip(database.table("t").unwrap().rows()) {
            let expected = [7, id, most.min(id / 10)].map(Value::Int);
            assert_eq!([0, 1, 2].map(|at| row.get(at)), expected);
            assert_eq!(row.get(3), Value::text(format!("n{id}")));
        }
        let again = run(&mut database, "INSERT INTO t (id) VALUES (19999)");
        assert!(again[0].1.error.is_some());
    }
}
