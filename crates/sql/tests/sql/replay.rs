use phasescope_sql::{Database, Value};

use crate::{numbers, run};

#[test]
fn a_row_knows_its_own_line_and_its_last_change() {
    let mut database = numbers(1);
    let sql = "/* two\nlines */ INSERT INTO t (id, name) VALUES\n(1, 'a\n;b'), -- it's\n  (2, '');\nUPDATE t SET a = 5 WHERE id = 2;\nUPDATE t SET a = 5 WHERE id = 2";
    let outcomes = run(&mut database, sql);
    let summary: Vec<_> = outcomes
        .iter()
        .map(|(line, outcome, _)| (*line, outcome.matched, outcome.changed))
        .collect();
    assert_eq!(summary, [(2, None, 2), (6, Some(1), 1), (7, Some(1), 0)]);
    let origins = database
        .table("T")
        .unwrap()
        .rows()
        .skip(1)
        .map(|row| row.origin());
    let origins: Vec<_> = origins
        .map(|origin| (origin.inserted.line, origin.offset, origin.changed.line))
        .collect();
    assert_eq!(origins, [(3, 0, 3), (5, 2, 6)]);
}

#[test]
fn statements_are_the_same_wherever_a_block_ends() {
    let tail = "-- a'b\nDELIMITER $$\nINSERT INTO t (id, name) VALUES (1--1, 'x\\'$$') /* $$ */ $$\nuse world\n";
    for padding in (256 << 10) - tail.len()..=256 << 10 {
        let mut database = numbers(1);
        let outcomes = run(&mut database, &(" ".repeat(padding) + tail));
        assert!(
            outcomes
                .iter()
                .all(|(_, outcome, _)| outcome.error.is_none()),
            "{padding}"
        );
        let row = database.table("t").unwrap().rows().last().unwrap();
        assert_eq!(
            (row.get(0), row.get(3), row.origin().inserted.line),
            (Value::Int(2), Value::text("x'$$"), 3)
        );
    }
}

#[test]
fn a_copy_is_not_touched_and_differs_only_in_what_changed() {
    let before = numbers(2_000);
    let mut after = before.clone();
    let sql = "UPDATE t SET a = 99 WHERE id = 700; DELETE FROM t WHERE id IN (5, 6); INSERT INTO t VALUES (6, 6, 0, 'n6')";
    run(&mut after, sql);
    let changes = before
        .table("t")
        .unwrap()
        .changes(after.table("t").unwrap());
    let values: Vec<_> = changes
        .iter()
        .map(|change| [change.before, change.after].map(|row| row.map(|row| row.get(1))))
        .collect();
    assert_eq!(
        values,
        [
            [Some(Value::Int(0)), Some(Value::Int(99))],
            [Some(Value::Int(5)), None]
        ]
    );
}

#[test]
fn a_failure_undoes_rows_and_indexes_across_pages() {
    let mut database = numbers(600);
    let before = database.clone();
    let sql = "UPDATE t SET a = 0 WHERE b = -1;
        INSERT INTO t SELECT IF(id < 599, id + 1000, 0), a, b, name FROM t;
        UPDATE t SET id = IF(id < 599, id + 1000, 1000), b = -1;
        UPDATE t SET a = a WHERE b = 59 OR b = -1 OR id = 1001";
    let outcomes = run(&mut database, sql);
    assert!(outcomes[1].1.error.is_some() && outcomes[2].1.error.is_some());
    assert_eq!(outcomes[3].1.matched, Some(10));
    assert!(
        before
            .table("t")
            .unwrap()
            .changes(database.table("t").unwrap())
            .is_empty()
    );
}

#[test]
fn the_cost_of_a_change_does_not_grow_with_its_table() {
    let sql = "SET @g = 70;
        UPDATE t SET name = 'x' WHERE id = 7;
        UPDATE t SET name = 'x' WHERE a = 3 AND b = '5';
        UPDATE t SET a = 1 WHERE name = 'N80';
        DELETE FROM t WHERE id BETWEEN @g AND @g + 3 OR id IN (1, 2);
        UPDATE t JOIN t other ON other.b = t.id SET t.a = 0 WHERE t.id < 4";
    let cost = |rows| {
        run(&mut numbers(rows), sql)
            .iter()
            .map(|outcome| outcome.2)
            .collect::<Vec<_>>()
    };
    assert_eq!(cost(1_000), cost(10_000));
}

#[test]
fn strict_mode_is_predicted_while_the_statement_runs() {
    let sql = "CREATE TABLE s (id INT NOT NULL, n TINYINT NOT NULL DEFAULT 0) ENGINE=MyISAM;
        INSERT INTO s VALUES (1, 2),\n(2, 300);
        INSERT INTO s (n) VALUES (1);
        INSERT IGNORE INTO s VALUES (3, '');
        UPDATE s SET n = '4'";
    let complaints: Vec<_> = run(&mut Database::default(), sql)
        .into_iter()
        .map(|(_, outcome, _)| outcome.strict)
        .collect();
    let expected = [
        None,
        Some("Out of range value for column 'n' on line 3"),
        Some("Field 'id' doesn't have a default value"),
        None,
        None,
    ];
    assert_eq!(
        complaints,
        expected.map(|complaint| complaint.map(String::from))
    );
}
