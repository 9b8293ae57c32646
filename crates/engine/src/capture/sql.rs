//! Inferred changes as SQL for the loaded schema.

use phasescope_capture::{Change, Edit, Footing};
use phasescope_import::{Loaded, Value};

use crate::author::statement;

pub(super) fn write(loaded: &Loaded, mut changes: Vec<Change>, only_certain: bool) -> String {
    changes.retain(|change| !only_certain || change.footing == Footing::Certain);
    changes.sort_by_key(|change| change.footing);
    let mut sections = Vec::new();
    for section in changes.chunk_by(|a, b| a.footing == b.footing) {
        let mut text = String::from(match section[0].footing {
            Footing::Certain => "-- Certain, as far as the captures' areas and quests go.\n",
            Footing::Chosen => {
                "-- Not certain: these rows contradict the captures, and each gets the simplest answer that fits.\n"
            }
            Footing::Parked => {
                "-- Not known: these were in range and never sent, so each is put in a phase that no capture has.\n"
            }
        });
        for change in section {
            let statements =
                Vec::from_iter(change.edits.iter().filter_map(|edit| sql(loaded, edit)));
            let comment = change.comment.replace(char::is_control, " ");
            match &change.edits[..] {
                _ if statements.is_empty() => {}
                [Edit::Update(..)] => text += &format!("{} -- {comment}\n", statements[0]),
                _ => text += &format!("-- {comment}\n{}\n", statements.join("\n")),
            }
        }
        sections.push(text);
    }
    sections.join("\n")
}

fn sql(loaded: &Loaded, edit: &Edit) -> Option<String> {
    match edit {
        Edit::Update(row, fields) => {
            let is_needed = |(field, value): &&(&str, u32)| {
                *value != 0 || loaded.column_name(&row.table, field).is_some()
            };
            let fields = fields
                .iter()
                .filter(is_needed)
                .map(|&(field, value)| (field, Value::Int(value.into())));
            loaded.update_sql(row, &Vec::from_iter(fields))
        }
        Edit::Delete(row) => loaded.delete_sql(row),
        Edit::Put(insert) => Some(statement(loaded, insert)),
    }
}
