//! Portals that are new, gone, lead elsewhere or let others through.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::world::TriggerRole;
use phasescope_core::{Realm, TriggerId};

use super::offers::gate_notes;
use super::{Note, Versions};
use crate::passages::{Passage, place_words};
use crate::{Node, Subject, Text, counted, text};

pub(super) fn compare(versions: Versions) -> Vec<Note> {
    let [before, after] = versions.map(|reach| &*reach.realm);
    let mut ways: BTreeMap<Subject, [Vec<Passage>; 2]> = BTreeMap::new();
    for (side, realm) in [before, after].into_iter().enumerate() {
        Passage::all(realm)
            .into_iter()
            .for_each(|way| ways.entry(way.via).or_default()[side].push(way));
    }
    let mut notes = Vec::new();
    for (via, [old, new]) in ways {
        for at in 0..old.len().max(new.len()) {
            let (realm, way) = new
                .get(at)
                .map_or_else(|| (before, &old[at]), |way| (after, way));
            let mut own = match (old.get(at), new.get(at)) {
                (Some(old), Some(new)) => changed(versions, old, new),
                (None, _) => vec![Note::new(
                    text!(realm; via, " now leads to ", place_words(realm, way.to), "."),
                    [],
                )],
                (_, None) => vec![Note::new(
                    text!(realm; via, " no longer leads to ", place_words(realm, way.to), "."),
                    [],
                )],
            };
            for note in &mut own {
                note.details
                    .push(Node::fact("Its rows").citing(realm, way.rows.iter().copied()));
                let login = note
                    .setup
                    .take()
                    .map(|setup| setup.login)
                    .unwrap_or_default();
                note.setup = Some(way.walk_in(login));
            }
            notes.append(&mut own);
        }
    }
    let triggers = [before, after]
        .into_iter()
        .flat_map(|realm| realm.triggers().iter().map(|trigger| trigger.id));
    notes.extend(
        BTreeSet::from_iter(triggers)
            .into_iter()
            .flat_map(|id| of_trigger([before, after], id)),
    );
    notes
}

fn changed(versions: Versions, old: &Passage, new: &Passage) -> Vec<Note> {
    let (realm, name) = (&versions[1].realm, text!(&versions[1].realm; new.via));
    let mut notes = gate_notes(
        versions[1],
        &name,
        [
            "now lets a player through",
            "no longer lets a player through",
        ],
        &[old.asks.clone(), new.asks.clone()],
    );
    let yards = old.to.point.distance(new.to.point);
    let change = if old.to.map != new.to.map {
        text!(realm; " now arrives at ", place_words(realm, new.to), ", not on ", old.to.map)
    } else if old.to.point != new.to.point {
        let gap = if yards < 1.0 {
            "less than a yard".to_owned()
        } else {
            counted(yards.round() as usize, "yard")
        };
        text!(realm; " now arrives at ", place_words(realm, new.to), ", ", gap, " from where it did")
    } else if old.to.orientation != new.to.orientation {
        " now leaves the player facing another way".into()
    } else {
        return notes;
    };
    notes.push(Note::new(text!(realm; name, change, "."), []));
    notes
}

/// What has changed about a trigger, other than where it leads.
fn of_trigger(realms: [&Realm; 2], id: TriggerId) -> Vec<Note> {
    let realm = realms[1];
    let [old, new] = realms.map(|realm| {
        let shape = realm.trigger(id).map(|row| {
            (
                row.map,
                realm.volume(row),
                row.use_flags,
                row.phase,
                row.group,
            )
        });
        let uses: Vec<_> = realm
            .trigger_uses(id)
            .map(|row| (&row.role, row.factions))
            .collect();
        let is_enterable = realm
            .teleport(id)
            .map(|row| realm.world().instances.contains_key(&row.target.map));
        (shape, uses, is_enterable)
    });
    let role = |role: &TriggerRole| -> Text {
        match role {
            TriggerRole::Quest(quest) => text!(realm; "gives credit for ", quest),
            TriggerRole::Script(name) => format!("runs the script {name}").into(),
            _ => "is a tavern".into(),
        }
    };
    let mut changes: Vec<Text> = Vec::new();
    if old.0.is_some() && new.0.is_some() && old.0 != new.0 {
        changes.push("has another place, size or phase".into());
    }
    changes.extend(
        new.1
            .iter()
            .filter(|own| !old.1.contains(own))
            .map(|own| text!(realm; "now ", role(own.0))),
    );
    changes.extend(
        old.1
            .iter()
            .filter(|own| !new.1.contains(own))
            .map(|own| text!(realm; "no longer ", role(own.0))),
    );
    if let (Some(was), Some(is)) = (old.2, new.2)
        && was != is
    {
        changes.push(
            format!(
                "leads to a map that is {} in instance_template",
                if is { "now" } else { "no longer" }
            )
            .into(),
        );
    }
    changes
        .into_iter()
        .map(|change| Note::new(text!(realm; id, " ", change, "."), []))
        .collect()
}
