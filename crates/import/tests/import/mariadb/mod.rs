//! The same SQL in a real MariaDB and here.

mod random;

use std::fs;

use phasescope_files::Source;
use phasescope_import::{Table, Value, WarningKind, quote_name, write_sql};
use phasescope_sql::{Database, EveryTable, Script, Session, Type};
use testkit::mariadb::{MariaDb, Rows};

use crate::corpus::order_list;
use crate::support::start;

/// A query for all of a table. MariaDB shows only six digits of a FLOAT, unless it is widened.
fn select(table: &Table) -> String {
    let columns = table.schema().columns.iter().map(|column| {
        match (&column.kind, quote_name(&column.name)) {
            (Type::Real { .. }, name) => format!("CAST({name} AS DOUBLE)"),
            (Type::Integer { .. }, name) => format!("{name} + 0"),
            (_, name) => name,
        }
    });
    format!(
        "SELECT {} FROM {};",
        columns.collect::<Vec<_>>().join(", "),
        quote_name(&table.schema().name)
    )
}

/// The first few rows that only one side has, if any. Doubles are spelled alike first.
fn difference(table: &Table, mut theirs: Rows) -> Option<String> {
    let columns = &table.schema().columns;
    let cell = |value: Value<'_>| match value {
        Value::Null => None,
        Value::Float(_) | Value::Double(_) => Some(value.to_double().to_string()),
        other => Some(other.to_string()),
    };
    let mut ours: Rows = table
        .rows()
        .map(|row| (0..columns.len()).map(|at| cell(row.get(at))).collect())
        .collect();
    for (column, cell) in theirs.iter_mut().flat_map(|row| columns.iter().zip(row)) {
        if let (Type::Real { .. }, Some(text)) = (&column.kind, cell) {
            *text = text.parse::<f64>().unwrap().to_string();
        }
    }
    ours.sort();
    theirs.sort();
    let only = |rows: &Rows, others: &Rows| {
        let own = rows
            .iter()
            .filter(|row| others.binary_search(row).is_err())
            .take(5);
        own.map(|row| {
            row.iter()
                .map(|cell| cell.as_deref().unwrap_or("NULL"))
                .collect::<Vec<_>>()
                .join("|")
        })
        .collect::<Vec<_>>()
    };
    (ours != theirs).then(|| {
        format!(
            "only here: {:?}\nonly in MariaDB: {:?}",
            only(&ours, &theirs),
            only(&theirs, &ours)
        )
    })
}

/// The first statement that fails on one side only, or after which its tables differ.
fn first_disagreement(server: &MariaDb, sql: &str) -> Option<String> {
    let (mut database, mut session, mut script) = (
        Database::default(),
        Session::new(0),
        Script::new(sql.as_bytes()),
    );
    let (mut steps, mut watched) = (Vec::new(), String::new());
    while let Some(statement) = script.next_statement().unwrap() {
        let text = String::from_utf8_lossy(statement.text).into_owned();
        if text.is_empty() {
            continue;
        }
        let outcome = session.run(&mut database, &EveryTable, &statement);
        watched += "DELIMITER $$$\n";
        let line = watched.matches('\n').count() as u32 + 1;
        watched += &format!("{text}\n$$$\nDELIMITER ;\n");
        let tables: Vec<Table> = outcome
            .tables
            .iter()
            .filter_map(|name| database.table(name))
            .cloned()
            .collect();
        watched.extend(
            tables
                .iter()
                .map(|table| format!("SELECT 'next', 'table'; {}\n", select(table))),
        );
        steps.push((text, line, outcome.error, tables));
    }
    server.create("world");
    let theirs = server.replay("world", watched.as_bytes());
    let marker = [Some("next".to_owned()), Some("table".to_owned())];
    let mut their_tables = theirs.rows.split(|row| row[..] == marker).skip(1);
    steps.into_iter().find_map(|(text, line, error, tables)| {
        let their_error = theirs.errors.iter().find(|error| error.0 == line);
        let problem = match error.is_some() == their_error.is_some() {
            true => tables
                .iter()
                .find_map(|table| difference(table, their_tables.next().unwrap().to_vec()))?,
            false => format!("here: {error:?}\nMariaDB: {their_error:?}"),
        };
        Some(format!("{text}\n{problem}"))
    })
}

#[test]
fn written_and_random_statements_do_what_they_do_in_mariadb() {
    let Some(server) = MariaDb::start() else {
        return;
    };
    let written = [
        include_str!("changes.sql"),
        include_str!("definitions.sql"),
        include_str!("expressions.sql"),
    ];
    let seeds = std::env::var("PHASESCOPE_SQL_SEEDS").map_or(24, |count| count.parse().unwrap());
    let scripts = written
        .map(String::from)
        .into_iter()
        .chain((0..seeds).map(random::script));
    let disagreements: Vec<String> = scripts
        .filter_map(|sql| first_disagreement(&server, &sql))
        .collect();
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n\n"));
}

#[test]
fn the_corpus_gives_mariadbs_rows() {
    let Some(list) = order_list() else { return };
    let Some(server) = MariaDb::start() else {
        return;
    };
    let mut sources = Source::open(&list).unwrap();
    let rarer = [
        "trinitycore-434/other-updates",
        "firelands-cata/updates",
        "azerothcore/updates",
        "exports/sqlyog",
    ];
    for folder in rarer {
        let folder = Source::open(&testkit::corpus("world").unwrap().join(folder))
            .unwrap()
            .remove(0);
        sources.extend(folder.files.into_iter().map(|file| Source {
            name: file.path.clone(),
            files: vec![file],
        }));
    }
    let loaded = start(&sources).finish();

    assert_eq!(sources.len(), loaded.report.files.len());
    server.create("firelands_world");
    for (source, report) in sources.iter().zip(&loaded.report.files) {
        let theirs = server
            .replay("firelands_world", &fs::read(&source.name).unwrap())
            .errors;
        for warning in report
            .warnings
            .iter()
            .filter(|warning| !matches!(warning.kind, WarningKind::Strict | WarningKind::Notice))
        {
            assert!(
                theirs.iter().any(|error| Some(error.0) == warning.line),
                "MariaDB runs {warning}"
            );
        }
    }
    assert!(loaded.report.tables.len() > 35);
    for used in &loaded.report.tables {
        let table = loaded.table(&used.name).unwrap();
        assert_eq!(
            difference(&table, server.query("firelands_world", &select(&table))),
            None,
            "{}",
            used.name
        );
    }

    // What `--format sql` writes must load, twice, and give the same rows.
    server.create("copy");
    for name in [
        "conditions",
        "gameobject",
        "game_tele",
        "creature_summon_groups",
    ] {
        let (table, mut sql) = (loaded.table(name).unwrap(), Vec::new());
        write_sql(&table, &mut sql).unwrap();
        assert_eq!(server.replay("copy", &sql.repeat(2)).errors, []);
        assert_eq!(
            difference(&table, server.query("copy", &select(&table))),
            None,
            "{name}"
        );
    }
}
