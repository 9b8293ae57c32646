//! Commands as people type them.

use phasescope_core::{Command, Rules};

use crate::world::{Small, test};

fn normal(text: &str) -> String {
    text.parse::<Command>().map_or_else(
        |error| format!("error: {error}"),
        |command| command.to_string(),
    )
}

#[test]
fn every_command_reads_back_from_its_text() {
    let commands = [
        "map 36",
        "warp scarlet monastery",
        "tele Stormwind",
        "go -4900.5 -6600",
        "go 1 2 3",
        "go 1 2 3 654 1.86",
        "walk 1 2 3.25",
        "quest 28598 rewarded",
        "aura 5 off",
        "phase 170 on",
        "phase 170 auto",
        "gm on",
        "relog",
        "area 5140",
        "race 22",
        "class 1",
        "gender 1",
        "level 12",
        "difficulty 1",
        "event 7 on",
        "talk 250215",
        "use 9",
    ];
    for text in commands {
        assert_eq!(normal(text), text);
    }
}

#[test]
fn gm_spellings_and_pasted_coordinates_mean_the_same() {
    let spellings = [
        (".quest reward 28598", "quest 28598 rewarded"),
        ("  .QUEST Add 7 ", "quest 7 taken"),
        (".aura 59073", "aura 59073 on"),
        (".unaura 59073", "aura 59073 off"),
        (".modify phase 2", "phase 2 on"),
        (".go creature 7", "go creature 7"),
        (".go gameobject 7", "go object 7"),
        (".cast self 5", "cast 5"),
        (".event stop 7", "event 7 off"),
        (".go xyz -4900 -6600 9.4 0", "go -4900 -6600 9.4 0 0"),
        ("-4900\t-6600\t9.4\t0", "go -4900 -6600 9.4 0 0"),
        ("(-4900.5, -6600, 9.4)", "go -4900.5 -6600 9.4"),
        ("go -4900,-6600", "go -4900 -6600"),
        ("go -4900,5 -6600,25", "go -4900.5 -6600.25"),
        ("go 1,5;2,5", "go 1.5 2.5"),
        ("go 1e2 +3", "go 100 3"),
    ];
    for (typed, meant) in spellings {
        assert_eq!(normal(typed), meant, "{typed}");
    }
}

#[test]
fn mistakes_say_what_was_expected() {
    assert_eq!(
        normal("quest 7"),
        "error: usage: quest ID none|taken|complete|failed|rewarded"
    );
    assert_eq!(normal("go 1 nan"), "error: `nan` is not a number");
    assert_eq!(
        normal("map -1"),
        "error: `-1` is not an id; give a whole number"
    );
    assert!(normal("fly").starts_with("error: `fly` is not a command; use map, warp"));
    assert_eq!(
        normal(&"warp x".repeat(1000)),
        "error: a command is at most 1024 bytes"
    );
}

#[test]
fn damaged_commands_are_refused_or_run_and_read_back() {
    let mut session = Small::new().creature(1, 0, 0.0).play(Rules::Trinity);
    let seeds = [
        "go -49.5 -66 9.4 1 1.5",
        "walk 100,5 -20",
        ".quest reward 28598",
        "warp \"é x\"",
        "phase 170 auto",
        "talk 1",
    ];
    let mut parsed = 0;
    for bytes in seeds
        .iter()
        .flat_map(|seed| testkit::mutations(seed.as_bytes(), 500))
    {
        let Ok(command) = String::from_utf8_lossy(&bytes).parse::<Command>() else {
            continue;
        };
        assert_eq!(command.to_string().parse().as_ref(), Ok(&command));
        let before = session.location();
        assert!(session.run(&command).is_ok() || session.location() == before);
        parsed += 1;
    }
    assert!(parsed > 100);
}
