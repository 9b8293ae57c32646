use phasescope_sql::ErrorKind;

use crate::{numbers, run};

#[test]
fn input_past_a_limit_is_refused_and_changes_nothing() {
    let nested = |open: &str, middle: &str, close: &str| {
        open.repeat(50_000) + middle + &close.repeat(50_000)
    };
    let tall = format!(
        "{}1{}",
        "(".repeat(20),
        format!("{})", "+1".repeat(100)).repeat(20)
    );
    let scripts = [
        format!("SET @a = {}", nested("(", "1", ")")),
        format!("SET @a = {}", nested("- ", "1", "")),
        format!("SET @a = {}", nested("(SELECT ", "1", ")")),
        format!("SET @a = {}", nested("@b := ", "1", "")),
        format!("UPDATE t SET a = {}", nested("", "1", "+1")),
        format!("UPDATE t SET a = {}", nested("", "1", " IS NULL")),
        format!("UPDATE t SET a = {tall}"),
        format!("DELETE t FROM {}", nested("(", "t", ")")),
        format!(
            "DELIMITER $\nCREATE PROCEDURE p() {} $ CALL p()",
            nested("IF 1 THEN ", "DO 1;", " END IF;")
        ),
        "CREATE PROCEDURE p() CALL p(); CALL p()".into(),
        "SET @a = 'EXECUTE s'; PREPARE s FROM @a; EXECUTE s".into(),
        format!("SET @a = 'x'; {}", "SET @a = CONCAT(@a, @a);".repeat(40)),
        format!(
            "SET @a = 'x'; {} INSERT INTO t (name) SELECT @a FROM t, t u",
            "SET @a = CONCAT(@a, @a);".repeat(20)
        ),
        "INSERT INTO t (id) SELECT 1 FROM t, t u, t v, t w, t x".into(),
    ];
    for sql in scripts {
        let mut database = numbers(200);
        let (_, outcome, _) = run(&mut database, &sql).pop().unwrap();
        assert_eq!(
            outcome.error.as_ref().map(|error| error.kind()),
            Some(&ErrorKind::Limit),
            "{:.60}",
            sql
        );
        assert_eq!(database.table("t").unwrap().len(), 200);
    }
}

#[test]
fn long_lists_are_within_the_limits() {
    let ids: Vec<String> = (0..5_000).map(|id| format!("id = {}", id * 100)).collect();
    let outcomes = run(
        &mut numbers(200),
        &format!("DELETE FROM t WHERE {}", ids.join(" OR ")),
    );
    assert_eq!(outcomes[0].1.changed, 2);
}
