//! Groups findings by cause, and spells their fixes in the loaded schema.

use std::collections::HashMap;

use phasescope_analysis::lint::Edit;
use phasescope_core::world::Origin;
use phasescope_import::{Loaded, Value};

use crate::api::{Finding, Problem};

/// Keeps the order in which each cause first appears.
pub(super) fn group(loaded: &Loaded, findings: Vec<Finding>) -> Vec<Problem> {
    let (mut problems, mut places) = (Vec::new(), HashMap::new());
    for finding in findings {
        let (code, severity) = (finding.code, finding.severity);
        let at = *places
            .entry((code, severity, finding.cause.text.clone()))
            .or_insert_with(|| {
                problems.push(Problem {
                    code,
                    severity,
                    cause: finding.cause.clone(),
                    findings: Vec::new(),
                });
                problems.len() - 1
            });
        // If one edit has no SQL, none is suggested: a partial fix could do harm.
        let sql: Option<Vec<String>> = finding
            .edits
            .iter()
            .map(|edit| statement(loaded, edit))
            .collect();
        problems[at]
            .findings
            .push((finding, sql.unwrap_or_default()));
    }
    problems
}

/// `None` for a row that SQL cannot reach, such as a client table's.
fn statement(loaded: &Loaded, edit: &Edit) -> Option<String> {
    let cite = |origin: &Origin| loaded.world.provenance.cite(*origin);
    let values = |fields: &[(&'static str, f64)]| -> Vec<_> {
        fields
            .iter()
            .map(|&(field, number)| (field, value(number)))
            .collect()
    };
    match edit {
        Edit::Update(origin, fields) => loaded.update_sql(&cite(origin), &values(fields)),
        Edit::Copy(origin, fields) => loaded.copy_sql(&cite(origin), &values(fields)),
        Edit::Delete(origin) => loaded.delete_sql(&cite(origin)),
    }
}

fn value(number: f64) -> Value<'static> {
    if number.fract() == 0.0 {
        Value::Int(number as i64)
    } else {
        Value::Double(number)
    }
}
