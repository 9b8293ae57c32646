//! The spawn rows of WowPacketParser's SQL. The file does not run as it stands, so it is read line
//! by line.

use phasescope_core::{MapId, PhaseId, SpawnKind, TemplateId};
use rustc_hash::FxHashMap;

use super::message::point;
use super::recorder::intern;
use super::text::stated_build;
use crate::{Capture, Form, ListedRow, Object, Shift};

#[derive(Default)]
pub(super) struct Rows {
    capture: Capture,
    line: u32,
    /// The table and columns of the INSERT that is being read.
    insert: Option<(SpawnKind, Vec<String>)>,
    shifts: FxHashMap<Shift, u32>,
    inserts: FxHashMap<String, u32>,
}

impl Rows {
    pub fn read(&mut self, block: &[u8]) {
        for line in block.split_inclusive(|&byte| byte == b'\n') {
            self.line = self.line.saturating_add(1);
            match line.trim_ascii_start() {
                [b'#', ..] => {
                    self.capture.build = self.capture.build.or(stated_build(line).map(|it| it.1))
                }
                [b'I' | b'i' | b'R' | b'r', ..] => {
                    self.insert = columns(&String::from_utf8_lossy(line))
                }
                [b'(', row @ ..] if self.insert.is_some() => {
                    self.keep(&String::from_utf8_lossy(row))
                }
                _ => {}
            }
        }
    }

    pub fn finish(&mut self) -> Capture {
        Capture {
            form: Form::Sql,
            ..std::mem::take(&mut self.capture)
        }
    }

    fn keep(&mut self, text: &str) {
        if self.row(text).is_none() {
            let reason = "it lacks an entry, a map, a position or its phases";
            self.capture.note_unread(self.line, "a spawn row", reason);
        }
    }

    fn row(&mut self, text: &str) -> Option<()> {
        let ((kind, columns), (cells, comment)) = (self.insert.as_ref()?, cells(text)?);
        let cell = |names: &[&str]| {
            let is_named = |column: &String| names.iter().any(|it| it.eq_ignore_ascii_case(column));
            Some(
                cells
                    .get(columns.iter().position(is_named)?)?
                    .trim_matches(['\'', '"']),
            )
        };
        // A passenger's position is an offset.
        if cell(&["map"])? == "UNKNOWN" {
            return Some(());
        }
        let float = |name| cell(&[name])?.parse().ok();
        let at = point(
            float("position_x")?,
            float("position_y")?,
            float("position_z")?,
        )?;
        let (entry, map) = (
            cell(&["id", "id1"])?.parse().ok()?,
            cell(&["map"])?.parse().ok()?,
        );
        let listed = cell(&["PhaseId"]);
        let shift = match listed {
            Some(list) => phase_list(list)?,
            None => Shift::of_mask(cell(&["phaseMask"])?.parse::<i64>().ok()? as u32),
        };
        self.capture.uses_masks = Some(listed.is_none());
        self.capture.objects.push(Object {
            template: TemplateId { kind: *kind, entry },
            first_entry: entry,
            orientation: float("orientation")
                .filter(|it: &f32| it.is_finite())
                .unwrap_or(0.0),
            has_moved: comment.contains("possible waypoints"),
            is_summon: comment.contains("might be temporary spawn"),
            ..Object::default()
        });
        let is_plain = |cell: &&str| {
            cell.chars()
                .all(|it| it.is_ascii_alphanumeric() || " '\"@+-.,_".contains(it))
        };
        let cells = (listed.is_some() && shift.phases.len() > 1 && cells.iter().all(is_plain))
            .then(|| {
                let table = if *kind == SpawnKind::Creature {
                    "creature"
                } else {
                    "gameobject"
                };
                let insert = format!("INSERT INTO `{table}` (`{}`) VALUES", columns.join("`, `"));
                let insert = intern(
                    &mut self.inserts,
                    &mut self.capture.inserts,
                    insert,
                    String::clone,
                );
                (insert, cells.iter().map(|&cell| cell.to_owned()).collect())
            });
        self.capture.rows.push(ListedRow {
            line: self.line,
            object: self.capture.objects.len() as u32 - 1,
            map: MapId(map),
            at,
            shift: intern(
                &mut self.shifts,
                &mut self.capture.shifts,
                shift,
                Shift::clone,
            ),
            cells,
        });
        Some(())
    }
}

fn columns(line: &str) -> Option<(SpawnKind, Vec<String>)> {
    let (head, rest) = line.split_once('(')?;
    let kind = match head.split_whitespace().next_back()?.trim_matches('`') {
        "creature" => SpawnKind::Creature,
        "gameobject" => SpawnKind::GameObject,
        _ => return None,
    };
    let name =
        |column: &str| column.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "");
    Some((kind, rest.split_once(')')?.0.split(',').map(name).collect()))
}

/// The values up to the closing bracket, and what follows it.
fn cells(row: &str) -> Option<(Vec<&str>, &str)> {
    let (mut cells, mut start, mut quote) = (Vec::new(), 0, None);
    for (at, letter) in row.char_indices() {
        match (letter, quote) {
            ('\'' | '"', None) => quote = Some(letter),
            (_, Some(open)) if open == letter => quote = None,
            (',' | ')', None) => {
                cells.push(row[start..at].trim());
                start = at + 1;
                if letter == ')' {
                    return Some((cells, &row[start..]));
                }
            }
            _ => {}
        }
    }
    None
}

/// `170 - 171`, `0` or nothing.
fn phase_list(list: &str) -> Option<Shift> {
    let ids = list
        .split('-')
        .map(str::trim)
        .filter(|id| !matches!(*id, "" | "0"));
    let mut phases: Vec<PhaseId> = ids
        .map(|id| id.parse().ok().map(PhaseId))
        .collect::<Option<_>>()?;
    phases.sort_unstable();
    phases.dedup();
    Some(Shift {
        phases,
        ..Shift::default()
    })
}
