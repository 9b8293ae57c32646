//! The parser's rows with one phase or group in place of `'170 - 171'`.

use std::collections::BTreeMap;

use super::spawns::Columns;
use crate::study::Study;

/// Lines of SQL. A row that the evidence leaves open keeps its list in a comment.
pub(super) fn rows(study: &Study, chosen: &BTreeMap<(usize, u32), (Columns, bool)>) -> Vec<String> {
    let mut lines = Vec::new();
    for (file, capture) in study.setting.captures.iter().enumerate() {
        for row in &capture.rows {
            let Some(((insert, cells), &(choice, is_certain))) =
                row.cells.as_ref().zip(chosen.get(&(file, row.object)))
            else {
                continue;
            };
            let Some(insert) = capture.inserts.get(*insert as usize) else {
                continue;
            };
            let columns = insert.split('`').skip(3).step_by(2);
            let mut was = "";
            let cells = Vec::from_iter(columns.zip(cells).map(|(column, cell)| {
                if column.eq_ignore_ascii_case("PhaseId") {
                    was = cell;
                    choice.phase.to_string()
                } else if column.eq_ignore_ascii_case("PhaseGroup") {
                    choice.group.to_string()
                } else {
                    cell.clone()
                }
            }));
            let footing = if is_certain {
                "certain"
            } else {
                "one of several that fit"
            };
            lines.push(format!(
                "{insert} ({}); -- line {} had {was}; {footing}",
                cells.join(", "),
                row.line
            ));
        }
    }
    lines
}
