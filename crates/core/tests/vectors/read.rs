//! Reads the vector files. Without their folder the test is skipped, and each reader gives `None`.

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

pub fn text(name: &str) -> Option<String> {
    let text = std::fs::read_to_string(testkit::vectors(name)?).unwrap();
    assert!(text.lines().count() > 1, "{name} has no cases");
    Some(text)
}

pub fn tsv(name: &str) -> Option<Vec<Row>> {
    let text = text(name)?;
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let header = lines.next().unwrap();
    let row = |cells| Row(header.clone().zip(cells).collect());
    Some(lines.map(row).collect())
}

pub fn jsonl(name: &str) -> Option<Vec<Value>> {
    let case = |line| serde_json::from_str(line).unwrap();
    Some(text(name)?.lines().map(case).collect())
}

pub fn parse<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

/// The cases that one line holds.
pub fn cases(list: &Value) -> impl Iterator<Item = &Value> {
    let list = list.as_array().unwrap();
    assert!(!list.is_empty(), "a line has no cases");
    list.iter()
}
