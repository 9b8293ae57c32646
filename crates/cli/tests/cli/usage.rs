//! Exit statuses, and what goes to which stream.

use crate::support::{folder, run};

const WORLD: &str = "\
INSERT INTO creature (guid, id, map, position_x, position_y, position_z) VALUES (1, 101, 0, 5, 5, 5);
INSERT INTO creature_template (entry, name) VALUES (101, 'Red\u{1b}[31m\\nAlert');
INSERT INTO creature (guid, id) VALUES (2);
";

#[test]
fn wrong_usage_and_missing_sources_exit_with_2_and_say_why() {
    let folder = folder(&[("world.sql", WORLD)]);
    let mistakes = [
        ("see absent.sql", "cannot open absent.sql"),
        (
            "see world.sql --quest 7=done",
            "`done` is not a quest state",
        ),
        ("see world.sql --at 5", "`5` is not a point"),
        (
            "see world.sql --rules mangos",
            "use firelands, trinity, azerothcore",
        ),
        (
            "see world.sql --do \"warp nowhere\"",
            "is named like `nowhere`",
        ),
        (
            "see world.sql --character 9",
            "there is no character with guid 9",
        ),
        (
            "why world.sql --creature 9",
            "creature 9 is not in the loaded tables",
        ),
    ];
    for (line, message) in mistakes {
        let output = run(folder.path(), line);
        assert_eq!((output.status, output.stdout.as_str()), (2, ""), "{line}");
        assert!(output.stderr.contains(message), "{line}: {}", output.stderr);
    }
}

#[test]
fn a_failed_statement_is_a_warning_with_its_line() {
    let output = run(
        folder(&[("world.sql", WORLD)]).path(),
        "see world.sql --json",
    );
    assert_eq!(output.json()["creatures"]["visible"][0], 1);
    assert!(
        output.stderr.contains("warning: world.sql:3: "),
        "{}",
        output.stderr
    );
}

#[test]
fn names_cannot_drive_the_terminal_and_pipes_get_no_colour() {
    let output = run(
        folder(&[("world.sql", WORLD)]).path(),
        "see world.sql --all",
    );
    assert!(
        output.stdout.contains("Red [31m Alert (1)") && !output.stdout.contains('\u{1b}'),
        "{}",
        output.stdout
    );
}
