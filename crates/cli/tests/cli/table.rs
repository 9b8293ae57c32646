//! `phasescope table`.

use serde_json::json;

use crate::support::{corpus, folder, run};

#[test]
fn a_table_is_printed_after_its_updates_in_each_format() {
    let files = folder(&[
        (
            "1.sql",
            "INSERT INTO phase_area VALUES (1, 170, '=x'), (2, 171, NULL);",
        ),
        (
            "2.sql",
            "UPDATE phase_area SET PhaseId = 5 WHERE AreaId = 2;\nUPDATE phase_area SET;",
        ),
    ]);
    let table = |options: &str| run(files.path(), &format!("table . --name {options}"));

    let csv = table("phase_area");
    assert_eq!(
        (csv.status, &*csv.stdout),
        (0, "AreaId,PhaseId,Comment\n1,170,'=x\n2,5,\n")
    );
    assert!(
        csv.stderr.contains("2.sql:2: Syntax error"),
        "{}",
        csv.stderr
    );
    assert_eq!(
        table("phase_area --json").json()["rows"],
        json!([[1, 170, "=x"], [2, 5, null]])
    );
    assert!(
        table("phase_area --format sql")
            .stdout
            .ends_with("(1, 170, '=x'),\n(2, 5, NULL);\n")
    );

    let unknown = table("phases");
    assert_eq!(unknown.status, 2);
    assert!(unknown.stderr.contains("among those loaded are phase_area"));
}

#[test]
fn a_table_that_no_answer_needs_is_printed_too() {
    let rows: Vec<String> = (0..5_000).map(|id| format!("({id})")).collect();
    let sql = format!(
        "CREATE TABLE loot (id INT); INSERT INTO loot VALUES {};",
        rows.join(",")
    );
    let output = run(folder(&[("a.sql", &sql)]).path(), "table a.sql --name loot");
    assert_eq!(output.stdout.lines().count(), 1 + 5_000);
}

#[test]
fn the_45_files_give_24930_creatures() {
    let Some(corpus) = corpus() else { return };
    let output = run(
        &corpus,
        "table @world/assembled-434/ORDER.txt --name creature",
    );
    assert_eq!(
        (output.status, output.stdout.lines().count()),
        (0, 1 + 24_930)
    );
}
