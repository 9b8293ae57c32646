//! What a comparison with MariaDB cannot show: origins, outcomes, cost and limits. The comparison
//! itself is among the tests of `phasescope-import`.

mod bulk;
mod limits;
mod replay;

use phasescope_sql::{Database, EveryTable, Outcome, Script, Session};

/// Each statement's line and outcome, and the work that it took.
fn run(database: &mut Database, sql: &str) -> Vec<(u32, Outcome, u64)> {
    let (mut session, mut script) = (Session::new(0), Script::new(sql.as_bytes()));
    let mut outcomes = Vec::new();
    while let Some(statement) = script.next_statement().unwrap() {
        let outcome = session.run(database, &EveryTable, &statement);
        outcomes.push((statement.line, outcome, session.work()));
    }
    outcomes
}

/// Table `t` with ids from 0, where `a` and `b` are an id's last digit and the rest of it.
fn numbers(count: u32) -> Database {
    let rows: Vec<String> = (0..count)
        .map(|id| format!("({id},{},{},'n{id}')", id % 10, id / 10))
        .collect();
    let mut database = Database::default();
    let create = "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, name TEXT)";
    run(
        &mut database,
        &format!("{create}; INSERT INTO t VALUES {}", rows.join(",")),
    );
    database
}
