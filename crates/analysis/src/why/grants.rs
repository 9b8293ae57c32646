//! Why the player holds a phase, an aura or a terrain swap, or lacks it.

use super::scripts::{chain_node, script_words, site_node};
use crate::sources::{
    Grant, Outcome, SourceIndex, knows_code, runs_here, sites_naming, sites_phasing,
};
use phasescope_core::unstable::{CodeId, PhaseModel};
use phasescope_core::{AreaCheck, DroppedRow, Gated, MapId, PhaseId, Session, SpellId, Truth};

use super::auras::{aura_node, castable, set_aside};
use super::conditions::{dropped, dropped_conditions, gate_nodes};
use super::{SHOWN, has};
use crate::{Explanation, Node, Subject, Text, text};

pub(super) fn explain_phase(session: &Session, phase: PhaseId) -> Explanation {
    let node = phase_node(session, phase);
    let decisive = node
        .children
        .iter()
        .find(|child| child.truth == node.truth)
        .or(node.children.first());
    let reason = decisive.map(|child| text!(session.realm(); " ", child.text, "."));
    from_node(text!(session.realm(); node.text, ".", reason), node)
}

pub(super) fn explain_aura(session: &Session, spell: SpellId) -> Explanation {
    let node = aura_node(session, spell);
    from_node(text!(session.realm(); node.text, "."), node)
}

pub(super) fn explain_swap(session: &Session, swap: MapId) -> Explanation {
    let (realm, player, subject) = (session.realm(), session.player(), Subject::Swap(swap));
    let rows = &realm.world().terrain_swaps;
    let check = session
        .phasing()
        .swap_checks()
        .iter()
        .find(|check| check.swap == swap);
    let node = match (check, realm.swap_rows().iter().map(|&row| &rows[row]).find(|row| row.swap == swap)) {
        (Some(check), _) => {
            let state = match check.conditions.truth {
                Truth::Yes if check.conditions.rows.is_empty() => " is active: it has no conditions",
                Truth::Yes => " is active: its conditions pass",
                Truth::No => " is not active: its conditions fail",
                Truth::Unknown => " is undetermined: its conditions cannot be decided",
            };
            let conditions = gate_nodes(realm, player, Gated::Swap(swap), &check.conditions);
            Node::test(check.conditions.truth, text!(realm; subject, state)).citing(realm, [rows[check.row].origin]).with(conditions)
        }
        (None, Some(row)) => Node::test(false, text!(realm; subject, " is not active: it belongs to ", row.map)).citing(realm, [row.origin]),
        _ if !realm.behaviour().swaps_terrain => Node::test(false, text!(realm; subject, " is not active: ", realm.rules(), " has no terrain swaps")),
        _ => Node::test(false, text!(realm; subject, " is not active: the server keeps no terrain_swap_defaults row for it"))
            .with(dropped(realm, "its row", |row| matches!(row, DroppedRow::TerrainSwap(row) if rows[row].swap == swap))),
    };
    from_node(text!(realm; node.text, "."), node)
}

fn from_node(summary: Text, node: Node) -> Explanation {
    Explanation {
        verdict: node.truth.unwrap_or(Truth::Unknown).into(),
        summary,
        tree: vec![node],
        notes: Vec::new(),
    }
}

/// Whether the player holds `phase`, over everything that does or could grant it.
pub(super) fn phase_node(session: &Session, phase: PhaseId) -> Node {
    let (realm, player, phasing) = (session.realm(), session.player(), session.phasing());
    let held = phasing.holds(phase);
    let mut node = Node::test(held, text!(realm; has(held), phase));
    if let Some(&on) = player.forced.get(&phase) {
        node.children.push(Node::test(
            on,
            if on {
                "It is forced on"
            } else {
                "It is forced off"
            },
        ));
    }
    let checks = || {
        phasing
            .area_checks()
            .iter()
            .filter(|check| check.phase == phase)
    };
    node.children
        .extend(checks().map(|check| area_node(session, check)));
    if let Some(origin) = realm.disabled_phase(phase) {
        node.children.push(
            Node::test(false, "disables turns its phase_area rows off").citing(realm, [origin]),
        );
    }
    // What could grant it matters only while nothing does.
    let mut spells = if held.is_yes() {
        player.auras.iter().map(|aura| aura.spell).collect()
    } else {
        castable(session)
    };
    spells.retain(|&spell| {
        realm
            .phase_effects(spell)
            .any(|(_, effect)| effect.phases().contains(&phase))
    });
    if held.is_no() && phase == realm.default_phase() && realm.behaviour().uses_masks() {
        node.children.push(Node::fact(
            "It is the mask of a player with no phase aura, and such an aura replaces it",
        ));
    }
    let far = set_aside(session, &mut spells);
    for &spell in spells.iter().take(SHOWN) {
        let effects = realm
            .phase_effects(spell)
            .filter(|(_, effect)| effect.phases().contains(&phase));
        let grants = Node::test(
            player.has_aura(spell),
            text!(realm; "The aura of ", spell, " grants it"),
        );
        node.children.push(
            grants
                .citing(realm, effects.map(|(effect, _)| effect.origin))
                .with(aura_node(session, spell).children),
        );
    }

    node.children.extend(far);
    for change in phasing
        .scripted()
        .iter()
        .filter(|change| change.phases.contains(&phase))
    {
        let (truth, verb) = if change.adds {
            (Truth::Yes, " has given it")
        } else {
            (Truth::No, " has taken it away")
        };
        let truth = if change.certain {
            truth
        } else {
            Truth::Unknown
        };
        node.children.push(Node::test(truth, text!(realm; script_words(realm, change.origin), verb, (!change.certain).then_some(", if it ran"))).citing(realm, [change.origin]));
    }
    let granted = Truth::any(node.children.iter().filter_map(|child| child.truth));
    if held.is_yes() && !granted.is_yes() {
        node.children.push(Node::test(
            true,
            match realm.behaviour().phases {
                PhaseModel::Mask => "No aura sets a phase mask, so the player's is 1",
                _ => "It lingers from before: the server has not rebuilt the player's phases since",
            },
        ));
    } else if phasing.unsure().contains(&phase) {
        node.children.push(Node::test(
            Truth::Unknown,
            "Whether the server has looked at its rows again depends on a quest that is not loaded",
        ));
    } else if granted.is_yes() && !held.is_yes() && !player.forced.contains_key(&phase) {
        node.children.push(Node::test(
            false,
            "The server re-checks only one row per phase until the player's area changes",
        ));
    }
    if !held.is_yes() {
        node.children.extend(elsewhere(session, phase));
    }
    let rows = &realm.world().phase_areas;
    node.children.extend(dropped(
        realm,
        "a phase_area row for it",
        |row| matches!(row, DroppedRow::PhaseArea(row) if rows[row].phase == phase),
    ));
    let gates_nothing = |area| {
        !realm
            .phase_rows(area)
            .iter()
            .any(|&row| rows[row].phase == phase)
    };
    let stray = |gated| matches!(gated, Gated::Phase(area, own) if own == phase && area.0 != 0 && gates_nothing(area));
    node.children
        .extend(dropped_conditions(realm, stray).take(SHOWN));
    if node.children.is_empty() {
        let caveat = match (realm.behaviour().runs_scripts, knows_code(realm)) {
            (true, true) => ", and no script of the server's code was found that does so here",
            (true, false) => "; the server's code is not loaded, and could",
            (false, _) => "",
        };
        node.children.push(Node::fact(format!(
            "Nothing that is loaded grants it{caveat}"
        )));
    }
    node
}

fn area_node(session: &Session, check: &AreaCheck) -> Node {
    let (realm, player) = (session.realm(), session.player());
    let row = &realm.world().phase_areas[check.row];
    let when = match (check.applies, check.conditions.truth) {
        (Truth::No, _) => {
            " would grant it, but the player's own area has a row for this phase, which replaces this one"
        }
        (Truth::Unknown, _) => " grants it, and nothing loaded tells whether the player is there",
        _ if check.conditions.rows.is_empty() => " grants it to everyone",
        (_, Truth::Yes) => " grants it, since its conditions pass",
        (_, Truth::No) => " would grant it, but its conditions fail",
        (_, Truth::Unknown) => " grants it on conditions that cannot be decided",
    };
    let conditions = gate_nodes(
        realm,
        player,
        Gated::Phase(row.area, row.phase),
        &check.conditions,
    );
    let list = realm.conditions(Gated::Phase(row.area, row.phase));
    let is_stale = realm.behaviour().rechecks_on_request
        && realm
            .evaluate(list, player, session.phasing().holding())
            .truth
            != check.conditions.truth;
    let stale = is_stale.then(|| Node::fact("That is as the server last found them. It looks again on a change of area, for a quest with flag 0x400000, or for an objective with UpdatePhaseShift"));
    Node::test(
        check.truth(),
        text!(realm; row.area, when, is_stale.then_some(", which is out of date")),
    )
    .citing(realm, [row.origin])
    .with(stale)
    .with(conditions)
}

/// Rows of other areas, and scripts, that grant a phase.
fn elsewhere(session: &Session, phase: PhaseId) -> Vec<Node> {
    let (realm, world) = (session.realm(), session.realm().world());
    let checked = |row: &usize| {
        session
            .phasing()
            .area_checks()
            .iter()
            .any(|check| check.row == *row)
    };
    let rows = realm
        .all_phase_rows()
        .filter(|row| world.phase_areas[*row].phase == phase && !checked(row));
    let rows: Vec<_> = rows.map(|row| &world.phase_areas[row]).collect();
    let mut nodes = Vec::new();
    if !rows.is_empty() {
        let areas = Text::list(realm, rows.iter().map(|row| row.area), "and");
        let here = session
            .player()
            .area
            .map(|area| text!(realm; ", and the player is in ", area));
        let origins = rows.iter().take(SHOWN).map(|row| row.origin);
        nodes.push(
            Node::test(false, text!(realm; "phase_area has it in ", areas, here))
                .citing(realm, origins),
        );
    }
    let sources = SourceIndex::new(realm);
    let castable = castable(session);
    for outcome in sources.outcomes_granting(Grant::Phase(phase)) {
        // A spell that a row casts has a node of its own.
        if !matches!(outcome, Outcome::Cast(spell) if castable.contains(&spell)) {
            let chains = sources.chains(outcome);
            let local = chains.iter().filter(|chain| chain.is_at_hand(session));
            nodes.extend(
                local
                    .take(SHOWN)
                    .map(|chain| chain_node(realm, outcome, chain)),
            );
            if let Outcome::Cast(spell) = outcome {
                let sites = sites_naming(realm, CodeId::Spell(spell))
                    .filter(|site| runs_here(session, site) == Some(true));
                nodes.extend(sites.take(SHOWN).map(|site| Node {
                    truth: None,
                    ..site_node(realm, site, Some(spell))
                }));
            }
        }
    }
    let sites = sites_phasing(realm, phase).filter(|site| runs_here(session, site) == Some(true));
    nodes.extend(sites.take(SHOWN).map(|site| Node {
        truth: None,
        ..site_node(realm, site, None)
    }));
    nodes
}
