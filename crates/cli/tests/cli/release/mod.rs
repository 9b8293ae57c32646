//! The released program's interface: flags, JSON fields, routes and the session protocol.
//!
//! Each test lists what this program offers, one fact a line, and compares that with the list in
//! `tests/release/interface`. More lines are fine, and a missing one is a break.

mod commands;
mod server;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

/// Names a released program, whose interface is then recorded in place of the check.
const RECORD: &str = "PHASESCOPE_RECORD_RELEASE";

fn program() -> PathBuf {
    env::var_os(RECORD).map_or(env!("CARGO_BIN_EXE_phasescope").into(), PathBuf::from)
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/release")
}

/// A folder of the fixtures, and of the demo as files.
fn workspace() -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in ["world.sql", "patch.sql", "baseline.toml"] {
        fs::copy(fixtures().join(name), folder.path().join(name)).unwrap();
    }
    for file in phasescope_demo::source().files {
        write(&folder.path().join(&file.path), file.read_all().unwrap());
    }
    folder
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

#[derive(Default)]
struct Interface(BTreeSet<String>);

impl Interface {
    /// Adds the path and type of each field. For `null`, that is only that the field is there.
    fn add_json(&mut self, path: &str, value: &Value) {
        let kind = match value {
            Value::Null => None,
            Value::Bool(_) => Some("boolean"),
            Value::Number(_) => Some("number"),
            Value::String(_) => Some("string"),
            Value::Array(items) => {
                for item in items {
                    match item["kind"].as_str() {
                        Some(kind) if path.ends_with(".events") => {
                            self.add_json(&format!("{path}[{kind}]"), item)
                        }
                        // A tree's nodes are alike at every depth.
                        _ if path.ends_with(".children") => {
                            self.add_json(path.trim_end_matches(".children"), item)
                        }
                        _ => self.add_json(&format!("{path}[]"), item),
                    }
                }
                Some("array")
            }
            Value::Object(fields) => {
                for (name, field) in fields {
                    self.add_json(&format!("{path}.{name}"), field);
                }
                Some("object")
            }
        };
        self.0.insert(match kind {
            Some(kind) => format!("{path}: {kind}"),
            None => path.to_owned(),
        });
    }

    /// The lines of `released` that do not hold here.
    fn breaks<'a>(&self, released: &'a str) -> Vec<&'a str> {
        let untyped = self.0.iter().filter_map(|line| line.split(": ").next());
        let present: BTreeSet<&str> = untyped.chain(self.0.iter().map(String::as_str)).collect();
        released
            .lines()
            .filter(|line| !present.contains(line))
            .collect()
    }

    #[track_caller]
    fn assert_keeps(&self, name: &str) {
        let path = fixtures().join(format!("interface/{name}.txt"));
        if env::var_os(RECORD).is_some() {
            write(
                &path,
                String::from_iter(self.0.iter().map(|line| format!("{line}\n"))),
            );
        }
        let released = fs::read_to_string(path).unwrap();
        assert!(!released.is_empty());
        let breaks = self.breaks(&released);
        assert!(breaks.is_empty(), "the release had:\n{}", breaks.join("\n"));
    }
}

#[test]
fn a_field_may_be_added_but_not_removed_or_retyped() {
    let breaks = |json: &str| {
        let mut interface = Interface::default();
        interface.add_json("see ", &serde_json::from_str(json).unwrap());
        interface.breaks("see .a: number\nsee .b[]: string\nsee .c")
    };
    assert_eq!(breaks(r#"{"a": 1, "b": ["x"], "c": 2, "new": 3}"#), [""; 0]);
    assert_eq!(
        breaks(r#"{"a": "1", "b": ["x"], "c": null}"#),
        ["see .a: number"]
    );
    assert_eq!(
        breaks(r#"{"a": 1, "b": [1]}"#),
        ["see .b[]: string", "see .c"]
    );
}
