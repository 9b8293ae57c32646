//! Reads the vector files. Without the folder they have no rows, and testkit says so.

use std::collections::HashMap;
use std::fmt::Debug;
use std::str::FromStr;

use phasescope_core::{PhaseId, PhaseKind, PhaseShift};
use serde_json::Value;

#[derive(Debug)]
pub struct Row(HashMap<String, String>);

impl Row {
    pub fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    pub fn get<T: FromStr<Err: Debug>>(&self, column: &str) -> T {
        self.text(column).parse().unwrap()
    }

    pub fn flag(&self, column: &str) -> bool {
        self.get::<u8>(column) == 1
    }

    pub fn list(&self, column: &str) -> Vec<u32> {
        self.items(column)
            .map(|item| item.parse().unwrap())
            .collect()
    }

    pub fn shift(&self, flags: &str, phases: &str) -> PhaseShift {
        let phase = |item: &str| {
            let kind = match item.chars().last() {
                Some('c') => PhaseKind::Cosmetic,
                Some('p') => PhaseKind::Personal,
                _ => PhaseKind::Normal,
            };
            (
                PhaseId(item.trim_end_matches(['c', 'p']).parse().unwrap()),
                kind,
            )
        };
        PhaseShift::new(self.get(flags), self.items(phases).map(phase).collect())
    }

    fn items(&self, column: &str) -> impl Iterator<Item = &str> {
        self.text(column).split(',').filter(|item| *item != "-")
    }
}

pub fn text(name: &str) -> String {
    let Some(path) = testkit::vectors(name) else {
        return String::new();
    };
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.lines().count() > 1, "{name} has no cases");
    text
}

pub fn tsv(name: &str) -> Vec<Row> {
    let text = text(name);
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let Some(header) = lines.next() else {
        return Vec::new();
    };
    lines
        .map(|cells| Row(header.clone().zip(cells).collect()))
        .collect()
}

pub fn jsonl(name: &str) -> Vec<Value> {
    text(name)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn parse<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}
