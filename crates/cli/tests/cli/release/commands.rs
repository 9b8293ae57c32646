//! The flags of every command, and what each prints with `--json`.

use std::fs;
use std::path::Path;

use super::{Interface, fixtures, program, workspace, write};
use crate::screenshot::can_draw;
use crate::support::run_program;

fn help(command: &str) -> String {
    let output = run_program(&program(), Path::new("."), &format!("{command} -h"));
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout
}

#[test]
fn every_released_flag_is_still_taken() {
    let overview = help("");
    let listed = overview.lines().skip_while(|line| *line != "Commands:");
    let commands = listed
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let mut interface = Interface::default();
    for command in commands.filter(|command| *command != "help") {
        for line in help(command).lines().map(str::trim) {
            let (argument, about) = line.split_once("  ").unwrap_or((line, ""));
            if !argument.starts_with(['-', '<', '[']) {
                continue;
            }
            // The name of a value can change, but not whether there is one.
            let takes_value = argument.contains('<');
            let mut names: Vec<_> = argument
                .split([',', ' '])
                .filter(|word| word.starts_with('-'))
                .collect();
            if names.is_empty() {
                names.push("ARGUMENT");
            }
            let choices = about.split_once("[possible values: ");
            let choices = choices.map_or("", |(_, list)| list.trim_end_matches(']'));
            for name in names {
                let value = if takes_value { " VALUE" } else { "" };
                interface.0.insert(format!("{command} {name}{value}"));
                for choice in choices.split_terminator(", ") {
                    interface.0.insert(format!("{command} {name} {choice}"));
                }
            }
        }
    }
    interface.assert_keeps("flags");
}

impl Interface {
    fn add_call(&mut self, folder: &Path, line: &str) {
        let output = run_program(&program(), folder, &format!("{line} --json"));
        let json = serde_json::from_str(&output.stdout);
        let json = json.unwrap_or_else(|_| panic!("{line}: {}", output.stderr));
        let (command, _) = line.split_once(' ').unwrap();
        self.add_json(&format!("{command} "), &json);
    }
}

#[test]
fn every_released_json_field_is_still_printed() {
    let folder = workspace();
    let scenario = "version = 1\ntitle = 'A'\n[[step]]\nexpect.phases";
    for (name, text) in [
        ("passing.toml", format!("{scenario} = [169, 170]")),
        ("failing.toml", format!("{scenario} = [171]")),
        ("unreadable.toml", scenario.to_owned()),
        ("Damaged/DBFilesClient/Light.dbc", "WDBC".to_owned()),
        ("Damaged/patch.MPQ", "MPQ".to_owned()),
    ] {
        write(&folder.path().join(name), text);
    }
    let calls = fs::read_to_string(fixtures().join("calls.txt")).unwrap();
    let mut interface = Interface::default();
    for line in calls.lines().filter(|line| !line.starts_with('#')) {
        interface.add_call(folder.path(), line);
    }
    interface.assert_keeps("json");
}

#[test]
fn every_released_field_of_a_screenshot_is_still_printed() {
    if !can_draw() {
        return;
    }
    let mut interface = Interface::default();
    let line = "screenshot world.sql --out a.png --size 32x32 --map 0 --at 0,0,0 --time 1";
    interface.add_call(workspace().path(), line);
    interface.assert_keeps("screenshot");
}
