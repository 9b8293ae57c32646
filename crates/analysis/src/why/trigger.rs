//! Why a trigger teleports the player, or which gate refuses.

use phasescope_core::unstable::SMART_TRIGGER;
use phasescope_core::world::{Table, Trigger};
use phasescope_core::{
    DroppedRow, Point, PortalCheck, PortalGate, Session, TriggerId, Truth, check_portal,
};

use super::conditions::{dropped, gate_nodes};
use super::grants::phase_node;
use crate::passages::{Passage, of_trigger, place_words};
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

    let is_smart = |check: &PortalCheck| {
        matches!(&check.gate, PortalGate::Script(name) if name == SMART_TRIGGER)
            && check.truth.is_no()
    };
    let (mut ways, mut scripted) = (Vec::new(), Vec::new());
    if let Some(at) = checks.iter().position(is_smart) {
        ways = of_trigger(realm, trigger);
        // The script then takes the place of the teleport row, and of all that comes after it.
        checks.truncate(if ways.is_empty() { checks.len() } else { at });
    }
    let passes = |way: &Passage| {
        let traces = way.lists.iter().map(|&gated| {
            (
                gated,
                realm.evaluate(
                    realm.conditions(gated),
                    session.player(),
                    session.phasing().holding(),
                ),
            )
        });
        let traces: Vec<_> = traces.collect();
        let truth = Truth::all(traces.iter().map(|(_, trace)| trace.truth));
        let gates = traces
            .iter()
            .flat_map(|(gated, trace)| gate_nodes(realm, session.player(), *gated, trace));
        let node = Node::test(
            truth,
            text!(realm; "its script leads to ", place_words(realm, way.to)),
        );
        scripted.push(node.citing(realm, [way.rows[0]]).with(gates));
        (truth, way.to)
    };
    let by_script = ways.iter().map(passes).max_by_key(|way| way.0);
    let arrival = by_script
        .map(|way| way.1)
        .or(realm.teleport(id).map(|row| row.target));
    let truth = Truth::all(
        checks
            .iter()
            .map(|check| check.truth)
            .chain(by_script.map(|way| way.0)),
    );
    let is_place =
        |check: &&PortalCheck| matches!(check.gate, PortalGate::Map(_) | PortalGate::Inside(_));
    // What would refuse the player inside it matters more than not being there yet.
    let decisive = checks
        .iter()
        .filter(|check| check.truth == truth)
        .min_by_key(is_place);
    let reason = match by_script {
        Some((Truth::No, _)) => Some("the conditions of its script fail".into()),
        Some((own, _)) if own == truth && own == Truth::Unknown => {
            Some("the conditions of its script cannot be decided".into())
        }
        _ => decisive.map(|check| gate_text(session, trigger, check)),
    };
    let summary = match (truth, arrival) {
        (Truth::Yes, Some(arrival)) => {
            text!(realm; id, " teleports the player to ", place_words(realm, arrival), ".")
        }
        (Truth::Unknown, _) => text!(realm; id, " is undetermined: ", reason, "."),
        _ => text!(realm; id, " does not teleport the player: ", reason, "."),
    };
    let mut notes = Vec::new();
    if truth.is_no()
        && by_script.is_none_or(|way| way.0.is_yes())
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
        .chain(scripted)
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
            realm.trigger_list(trigger.id),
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
            Some(teleport) => {
                text!(realm; "its teleport row leads to ", place_words(realm, teleport.target))
            }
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
