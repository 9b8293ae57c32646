//! Why a trigger teleports the player, or which gate refuses.

use phasescope_core::world::{Table, Trigger};
use phasescope_core::{
    DroppedRow, Gated, Point, PortalCheck, PortalGate, Session, TriggerId, Truth, check_portal,
};

use super::conditions::{dropped, gate_nodes};
use super::grants::phase_node;
use crate::{Explanation, Node, Text, text};

pub(super) fn explain(session: &Session, id: TriggerId) -> Option<Explanation> {
    let realm = session.realm();
    let Some(trigger) = realm.trigger(id) else {
        return without_volume(session, id);
    };
    let point = session.location().point;
    let point = Point {
        z: if session.knows_height() {
            point.z
        } else {
            trigger.centre.z
        },
        ..point
    };
    let mut checks = check_portal(realm, session.player(), session.phasing(), point, trigger);
    let elsewhere = checks
        .iter()
        .any(|check| matches!(check.gate, PortalGate::Map(_)) && check.truth.is_no());
    checks.retain(|check| !(elsewhere && matches!(check.gate, PortalGate::Inside(_))));

    let truth = Truth::all(checks.iter().map(|check| check.truth));
    let is_place =
        |check: &&PortalCheck| matches!(check.gate, PortalGate::Map(_) | PortalGate::Inside(_));
    // What would refuse the player inside it matters more than not being there yet.
    let decisive = checks
        .iter()
        .filter(|check| check.truth == truth)
        .min_by_key(is_place);
    let reason = decisive.map(|check| gate_text(session, trigger, check));
    let summary = match (truth, realm.teleport(id)) {
        (Truth::Yes, Some(teleport)) => {
            text!(realm; id, " teleports the player to ", teleport.target.map, ".")
        }
        (Truth::Unknown, _) => text!(realm; id, " is undetermined: ", reason, "."),
        _ => text!(realm; id, " does not teleport the player: ", reason, "."),
    };
    let mut notes = Vec::new();
    if truth.is_no()
        && checks
            .iter()
            .filter(|check| !is_place(check))
            .all(|check| check.truth.is_yes())
    {
        notes.push("Nothing else stands in the way: it fires when the player walks in.".into());
    }
    if !session.knows_height() && !elsewhere {
        notes.push("No terrain is loaded here, so the player is taken to be level with it.".into());
    }
    let tree = checks
        .iter()
        .map(|check| gate_node(session, trigger, check))
        .collect();
    Some(Explanation {
        verdict: truth.into(),
        summary: summary.capitalised(),
        tree,
        notes,
    })
}

/// A teleport row whose trigger is not loaded.
fn without_volume(session: &Session, id: TriggerId) -> Option<Explanation> {
    let realm = session.realm();
    let row = realm
        .world()
        .teleports
        .iter()
        .find(|row| row.trigger == id)?;
    let table = if realm.trigger_table() == Table::ServerTriggers {
        "the areatrigger table"
    } else {
        "AreaTrigger.dbc"
    };
    let (truth, text) = match realm.world().has_all(realm.trigger_table()) {
        true => (
            Truth::No,
            text!(realm; id, " never fires: it has a teleport row, but is not in ", table),
        ),
        false => (
            Truth::Unknown,
            text!(realm; id, " is undetermined: its volume is in ", table, ", which is not loaded"),
        ),
    };
    let node = Node::test(truth, text).citing(realm, [row.origin]);
    Some(Explanation {
        verdict: truth.into(),
        summary: text!(realm; node.text, "."),
        tree: vec![node],
        notes: Vec::new(),
    })
}

fn gate_node(session: &Session, trigger: &Trigger, check: &PortalCheck) -> Node {
    let realm = session.realm();
    let node =
        Node::test(check.truth, gate_text(session, trigger, check)).citing(realm, [check.origin]);
    let is_its_row = |row| matches!(row, DroppedRow::Teleport(row) if realm.world().teleports[row].trigger == trigger.id);
    match &check.gate {
        PortalGate::Conditions(trace) => node.with(gate_nodes(
            realm,
            session.player(),
            Gated::Trigger(trigger.id),
            trace,
        )),
        PortalGate::Teleports => node.with(dropped(realm, "its teleport row", is_its_row)),
        PortalGate::Phase => {
            let shift = realm
                .column_shift(trigger.use_flags, trigger.phase, trigger.group)
                .unwrap_or_default();
            node.with(shift.ids().map(|phase| phase_node(session, phase)))
        }
        _ => node,
    }
}

fn gate_text(session: &Session, trigger: &Trigger, check: &PortalCheck) -> Text {
    let (realm, player, holds) = (session.realm(), session.player(), check.truth.is_yes());
    match check.gate {
        PortalGate::Map(map) if holds => text!(realm; "the player is on ", map),
        PortalGate::Map(map) => text!(realm; "it is on ", map, ", and the player on ", player.map),
        PortalGate::Inside(_) if holds => "the player is inside its volume".into(),
        PortalGate::Inside(gap) => {
            format!("the player is {gap:.2} yards outside its volume").into()
        }
        PortalGate::Teleports => match realm.teleport(trigger.id) {
            Some(teleport) => text!(realm; "its teleport row leads to ", teleport.target.map),
            None => "it has no teleport row that the server keeps".into(),
        },
        PortalGate::Quest(quest) => text!(realm; quest, " must be rewarded"),
        PortalGate::MinLevel(_) | PortalGate::MaxLevel(_) => {
            format!("{}, and is {}", check.gate, player.level).into()
        }
        PortalGate::Item(_) | PortalGate::Achievement(_) if check.truth == Truth::Unknown => {
            format!("{}, which is not set", check.gate).into()
        }
        ref other => other.to_string().into(),
    }
}
