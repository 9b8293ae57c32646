//! `dbc-mismatch`: two loaded copies of one table that disagree.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::world::{Area, Map, Origin, Table, Trigger};
use phasescope_core::{MapId, Point, Realm, TriggerId};

use super::{Code, Edit, Finding, Ids, Task, at_once, cite};
use crate::reachability::Reachability;
use crate::{Subject, Text, text};

/// Tables that were exported as text have rounded their numbers by up to this.
const ROUNDING: f32 = 0.11;

/// One copy of a table: each row's origin, and the columns that decide anything.
type TableCopy = BTreeMap<Subject, (Origin, Vec<(&'static str, f32)>)>;

pub(super) fn tasks(_: &Reachability) -> Vec<Task> {
    at_once(|reach| {
        let (realm, world) = (&reach.realm, reach.realm.world());
        let mut findings = Vec::new();
        for replaced in &world.replaced {
            findings.extend(compare(
                realm,
                &maps(&replaced.maps),
                &maps(&world.maps),
                true,
            ));
            findings.extend(compare(
                realm,
                &areas(&replaced.areas),
                &areas(&world.areas),
                true,
            ));
            findings.extend(compare(
                realm,
                &triggers(&replaced.triggers),
                &triggers(&world.client_triggers),
                true,
            ));
        }
        let (client, server) = (
            triggers(&world.client_triggers),
            triggers(&world.server_triggers),
        );
        findings.extend(compare(
            realm,
            &client,
            &server,
            world.has_all(Table::ServerTriggers),
        ));
        findings
    })
}

fn maps(rows: &BTreeMap<MapId, Map>) -> TableCopy {
    let columns = |map: &Map| {
        vec![
            ("type", map.instance_type as f32),
            ("area", map.area.0 as f32),
            ("parent", map.parent.map_or(-1.0, |map| map.0 as f32)),
        ]
    };
    rows.iter()
        .map(|(&id, map)| (id.into(), (map.origin, columns(map))))
        .collect()
}

fn areas(rows: &[Area]) -> TableCopy {
    let columns = |area: &Area| vec![("map", area.map.0 as f32), ("parent", area.parent.0 as f32)];
    rows.iter()
        .map(|area| (area.id.into(), (area.origin, columns(area))))
        .collect()
}

fn triggers(rows: &[Trigger]) -> TableCopy {
    let columns = |trigger: &Trigger| {
        let (Point { x, y, z }, [length, width, height]) = (trigger.centre, trigger.size);
        let mut columns = vec![
            ("map", trigger.map.0 as f32),
            ("x", x),
            ("y", y),
            ("z", z),
            ("radius", trigger.radius),
        ];
        if trigger.radius <= 0.0 {
            columns.extend([
                ("length", length),
                ("width", width),
                ("height", height),
                ("orientation", trigger.yaw),
            ]);
        }
        columns
    };
    rows.iter()
        .map(|trigger| (trigger.id.into(), (trigger.origin, columns(trigger))))
        .collect()
}

/// `is_whole` says whether a row that `later` lacks is missing, and not just left unloaded.
fn compare(realm: &Realm, earlier: &TableCopy, later: &TableCopy, is_whole: bool) -> Vec<Finding> {
    let name = |copy: &TableCopy| {
        copy.values()
            .next()
            .map(|(origin, _)| realm.world().provenance.cite(*origin))
    };
    let Some(names) = name(earlier).zip(name(later)) else {
        return Vec::new();
    };
    let is_sql = names.1.line.is_some() || !names.1.table.ends_with(".dbc");
    let names = [
        names.0.file,
        if is_sql {
            format!("the {} table", names.1.table)
        } else {
            names.1.file
        },
    ];
    let subjects: BTreeSet<&Subject> = earlier.keys().chain(later.keys()).collect();
    let check = |&subject: &Subject| {
        if matches!(subject, Subject::Trigger(id) if !is_used(realm, id)) {
            return None;
        }
        let (old, new) = (earlier.get(&subject), later.get(&subject));
        let mut edit = None;
        let fault = match (old, new) {
            (Some((_, old)), Some((origin, new))) => {
                let differing: Vec<_> = old
                    .iter()
                    .zip(new)
                    .filter(|(old, new)| (old.1 - new.1).abs() > ROUNDING)
                    .collect();
                differing.first()?;
                // Through its text, a number keeps the digits that it was written with.
                let exact = |&(column, value): &(&'static str, f32)| {
                    Some((column, value.to_string().parse().ok()?))
                };
                edit = is_sql.then(|| {
                    Edit::Update(
                        *origin,
                        old.iter()
                            .filter(|column| !new.contains(column))
                            .filter_map(exact)
                            .collect(),
                    )
                });
                let values = differing
                    .iter()
                    .map(|(old, new)| format!("{} {} against {}", old.0, old.1, new.1));
                text!(realm; " differs between ", names[0], " and ", names[1], ": ", Text::list(realm, values, "and"))
            }
            (Some(_), None) if !is_whole => return None,
            (Some(_), None) => text!(realm; " is in ", names[0], " and not in ", names[1]),
            (None, _) => text!(realm; " is in ", names[1], " and not in ", names[0]),
        };
        let teleport = match subject {
            Subject::Trigger(id) => teleport_row(realm, id),
            _ => None,
        };
        let outcome = teleport.map(|_| " The client reports a trigger by its copy and the server checks by its own, so the teleport may never fire.");
        let origins = [old, new].into_iter().flatten().map(|(origin, _)| *origin);
        let finding = Finding::new(
            Code::DbcMismatch,
            Ids::of(subject),
            text!(realm; subject, fault, ".", outcome),
        )
        .because(format!("Rows differ between {} and {}", names[0], names[1]))
        .showing([cite(realm, "Its rows", origins.rev().chain(teleport))]);
        Some(finding.fixed_by(edit).visiting(realm, subject))
    };
    subjects.into_iter().filter_map(check).collect()
}

/// Every client has triggers that no server does anything with.
fn is_used(realm: &Realm, id: TriggerId) -> bool {
    teleport_row(realm, id).is_some() || realm.trigger_uses(id).next().is_some()
}

fn teleport_row(realm: &Realm, id: TriggerId) -> Option<Origin> {
    realm
        .world()
        .teleports
        .iter()
        .find(|row| row.trigger == id)
        .map(|row| row.origin)
}

impl Finding {
    fn visiting(self, realm: &Realm, subject: Subject) -> Self {
        let mut login = phasescope_core::Login::default();
        match subject {
            Subject::Trigger(id) if let Some(trigger) = realm.trigger(id) => {
                (login.map, login.at) = (Some(trigger.map), Some(trigger.centre.into()))
            }
            Subject::Area(area) if realm.area(area).is_some() => login.area = Some(area),
            _ => return self,
        }
        self.set_up(login, subject)
    }
}
