//! `phase-group-unknown` and `phase-group-ignored`.

use std::collections::BTreeMap;

use phasescope_core::{GroupId, Realm};

use super::{Code, Edit, Finding, Ids, Task, at_once, spawn_nodes};
use crate::reachability::{Reachability, login_beside};
use crate::{Text, counted, text};

pub(super) fn tasks(_: &Reachability) -> Vec<Task> {
    at_once(|reach| {
        let realm = &reach.realm;
        if realm.behaviour().uses_masks() {
            return Vec::new();
        }
        let mut users: BTreeMap<GroupId, Vec<u32>> = BTreeMap::new();
        let spawns = (0..).zip(&realm.world().spawns);
        for (row, spawn) in spawns.filter(|(_, spawn)| spawn.group.0 != 0) {
            users.entry(spawn.group).or_default().push(row);
        }
        let findings = users
            .iter()
            .flat_map(|(&group, rows)| [unknown(realm, group, rows), ignored(realm, group, rows)]);
        findings.flatten().collect()
    })
}

fn unknown(realm: &Realm, group: GroupId, rows: &[u32]) -> Option<Finding> {
    realm.group(group).filter(|members| members.is_empty())?;
    let unphased = rows
        .iter()
        .filter(|&&row| realm.spawn_at(row).phase.0 == 0)
        .count();
    let outcome = (unphased > 0).then(|| {
        format!(
            " The server leaves {} unphased.",
            counted(unphased, "spawn")
        )
    });
    let message = text!(realm; group, " has no members, and is set on ", counted(rows.len(), "spawn"), ".", outcome);
    Some(
        finding(realm, Code::PhaseGroupUnknown, group, message, rows)
            .because("Spawns name phase groups that have no members"),
    )
}

fn ignored(realm: &Realm, group: GroupId, rows: &[u32]) -> Option<Finding> {
    let rows: Vec<u32> = rows
        .iter()
        .copied()
        .filter(|&row| realm.spawn_at(row).phase.0 != 0)
        .collect();
    let spawns = || rows.iter().map(|&row| realm.spawn_at(row));
    let phases: std::collections::BTreeSet<_> = spawns().map(|spawn| spawn.phase).collect();
    phases.first()?;
    let message = text!(realm; "The server ignores ", group, " on ", counted(rows.len(), "spawn"), ", since a PhaseId is set beside it and wins: ", Text::phases(realm, phases), ".");
    // A group that has the spawn's own phase was surely meant to widen it.
    let members = realm.group(group).unwrap_or_default();
    let widened = spawns().filter(|spawn| members.iter().any(|member| member.phase == spawn.phase));
    let finding = finding(realm, Code::PhaseGroupIgnored, group, message, &rows)
        .because("Spawns have both a PhaseId and a PhaseGroup");
    Some(finding.fixed_by(widened.map(|spawn| Edit::Update(spawn.origin, vec![("PhaseId", 0.0)]))))
}

fn finding(realm: &Realm, code: Code, group: GroupId, message: Text, rows: &[u32]) -> Finding {
    let first = realm.spawn_at(rows[0]);
    Finding::new(code, Ids::of(group), message)
        .showing([spawn_nodes(realm, "It is set on", rows)])
        .set_up(login_beside(first, &[]), first.id)
}
