//! Why one spawn is visible, hidden or undetermined.

use phasescope_core::world::Spawn;
use phasescope_core::{
    Gate, PhaseId, PhaseShift, Profile, Realm, Session, Sight, Truth, Verdict, flag,
};

use super::grants::phase_node;
use super::invisibility::{invisibility_node, unknown_aura_node};
use super::scripts::change_nodes;
use super::{presence, sentence};
use crate::sources::knows_code;
use crate::{Explanation, Node, Text, text, words};
use phasescope_core::unstable::Change;

/// How many phases of one shift are traced.
const TRACED: usize = 8;

/// A spawn of the player's map is judged from where the player is, any other where it stands.
pub(super) fn explain(session: &Session, spawn: &Spawn) -> Explanation {
    let realm = session.realm();
    let beside = session.visiting(spawn.location);
    let place = beside.player().area.map(|area| text!(realm; ", in ", area));
    if spawn.location.map != session.player().map {
        let mut explanation = judged(&beside, spawn);
        explanation.notes.insert(0, text!(realm; "It is on ", spawn.location.map, ", so it is judged where it stands", place, "."));
        return explanation;
    }
    let mut explanation = judged(session, spawn);
    let there = beside.judge(spawn.id).map(|judgement| judgement.verdict);
    if let Some(there) =
        there.filter(|&there| there != explanation.verdict && beside.player().area.is_some())
    {
        explanation
            .notes
            .push(text!(realm; "Where it stands", place, ", it would be ", there, "."));
    }
    explanation
}

pub(crate) fn judged(session: &Session, spawn: &Spawn) -> Explanation {
    let realm = session.realm();
    let profile = session.profile(spawn);
    let judgement = session.phasing().judge(realm, session.player(), &profile);
    let verdict = judgement.verdict;
    let mut gates = judgement.gates;
    // A gate that passes says little, unless it is about phases or the user asked for it.
    gates.retain(|&(gate, truth)| {
        !(truth.is_yes() && matches!(gate, Gate::Difficulty(_) | Gate::PlayerInvisible(_)))
    });
    gates.sort_by_key(|&(gate, truth)| {
        (
            truth,
            gate != Gate::Unread,
            !matches!(gate, Gate::Phases(_) | Gate::GmTag | Gate::Absent(_)),
        )
    });
    let tree: Vec<Node> = gates
        .iter()
        .map(|&(gate, truth)| gate_node(session, spawn, &profile, gate, truth))
        .collect();

    let mut reason = tree
        .first()
        .map(|node| node.text.clone())
        .unwrap_or_default();
    if let Some(first) = reason.text.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    let mut notes = Vec::new();
    let is_trigger = realm
        .world()
        .templates
        .get(&spawn.template())
        .is_some_and(|template| template.is_trigger());
    if is_trigger && verdict != Verdict::Hidden && !session.player().gm {
        notes.push("It is a trigger NPC: the client is sent an invisible model, and only a GM sees a body.".into());
    }
    if let Some(name) = realm.script_name(spawn)
        && !knows_code(realm)
        && realm.world().code.script(name).is_none()
    {
        notes.push(format!("It runs the script {name}, whose code is not loaded and is taken to leave it as its rows have it. Add the core's checkout as a source to check that.").into());
    }
    let gap = session
        .location()
        .point
        .horizontal_distance(spawn.location.point);
    if session.range_of(spawn).is_some_and(|range| gap >= range) && verdict == Verdict::Visible {
        notes.push(format!("It is {gap:.0} yards away, so the server sends it only when the player comes nearer.").into());
    }
    Explanation {
        verdict,
        summary: sentence(session, spawn.id.into(), verdict, &reason),
        tree,
        notes,
    }
}

fn gate_node(
    session: &Session,
    spawn: &Spawn,
    profile: &Profile,
    gate: Gate,
    truth: Truth,
) -> Node {
    match gate {
        Gate::Phases(sight) => phases_node(session, spawn, profile, sight, truth),
        Gate::Invisible(needed, held) => invisibility_node(session, spawn, needed, held, truth),
        Gate::UnknownAura => unknown_aura_node(session, spawn),
        _ => presence::gate_node(session, spawn, gate, truth),
    }
}

fn phases_node(
    session: &Session,
    spawn: &Spawn,
    profile: &Profile,
    sight: Option<Sight>,
    truth: Truth,
) -> Node {
    let (realm, phasing) = (session.realm(), session.phasing());
    let (Some(shift), Some(sight)) = (&profile.shift, sight) else {
        return Node::test(
            truth,
            text!(realm; "it is in ", spawn.group, ", whose members are not loaded"),
        )
        .citing(realm, [spawn.origin]);
    };
    let own = phasing.shift();
    let (theirs, held) = (
        Text::phases(realm, shift.ids()),
        Text::phases(realm, own.ids()),
    );
    let unphased = |shift: &PhaseShift| shift.has_flag(flag::UNPHASED);
    let it_is = match () {
        () if shift.has_flag(flag::INVERSE) => {
            text!(realm; "it is the inverse of ", if shift.phases.is_empty() { "the unphased".into() } else { theirs })
        }
        () if shift.phases.is_empty() => "it is unphased".into(),
        () => text!(realm; "it is in ", theirs),
    };
    let scripted = truth == Truth::Unknown && phasing.sees(realm, shift) != Truth::Unknown;
    let text = match sight {
        _ if profile.unread => it_is,
        _ if scripted => text!(realm; it_is, ", and a script can change that"),
        _ if truth == Truth::Unknown
            && phasing.possible().is_empty()
            && phasing.wildcards().is_empty()
            && own.ids().any(|phase| realm.may_be_cosmetic(phase)) =>
        {
            text!(realm; it_is, ", and the player has ", held, ", of which Phase.db2 would tell whether it is cosmetic")
        }
        _ if truth == Truth::Unknown => {
            text!(realm; it_is, ", and the player's phases are not all known")
        }
        Sight::BothUnphased | Sight::AlwaysVisible if shift.has_flag(flag::ALWAYS_VISIBLE) => {
            "its use flags make it visible in every phase".into()
        }
        Sight::AlwaysVisible => "the player has an aura that sees every phase".into(),
        Sight::BothUnphased => {
            text!(realm; it_is, ", and the player is ", if shift.phases.is_empty() { "too" } else { "unphased" })
        }
        Sight::Shared(phase) => text!(realm; "it and the player are both in ", phase),
        Sight::NothingShared if shift.phases.is_empty() => {
            text!(realm; it_is, ", and the player is not unphased, having ", held)
        }
        Sight::InverseOfUnphased => text!(realm; it_is, ", and the player is unphased"),
        _ => text!(realm; it_is, ", and the player has ", held),
    };

    // Its own phases, and the player's where those are what parts them.
    let parted = !truth.is_yes() && !unphased(own) || truth == Truth::Unknown;
    let mut traced: Vec<PhaseId> = match sight {
        Sight::Shared(phase) | Sight::InverseOf(Some(phase)) => vec![phase],
        Sight::BothUnphased | Sight::AlwaysVisible if truth.is_yes() => shift
            .ids()
            .chain([realm.default_phase()])
            .filter(|&phase| own.holds(phase))
            .take(1)
            .collect(),
        _ => shift.ids().take(TRACED).collect(),
    };
    let others = own
        .ids()
        .chain(phasing.possible().iter().copied())
        .filter(|phase| parted && !traced.contains(phase));
    let others: Vec<PhaseId> = others.take(TRACED).collect();
    let inverse = shift.has_flag(flag::INVERSE);
    let nodes = traced
        .drain(..)
        .map(|phase| (phase, inverse))
        .chain(others.into_iter().map(|phase| (phase, true)));
    // A phase that stands in the way is a fact, not a test that passed.
    let nodes = nodes.map(|(phase, in_the_way)| {
        let node = phase_node(session, phase);
        Node {
            truth: node.truth.filter(|_| !in_the_way),
            ..node
        }
    });
    let scripts = change_nodes(session, spawn, |change| match *change {
        Change::Visible(_) | Change::Spawned(_) => false,
        Change::Aura(spell, _) => realm.phase_effects(spell).next().is_some(),
        _ => true,
    });
    let is_summon = realm.spawn(spawn.id).is_none();
    let columns = (!is_summon).then(|| columns_node(realm, spawn));
    Node::test(truth, text)
        .with(columns)
        .with(scripts)
        .with(nodes)
}

/// Where the spawn's own phases come from.
fn columns_node(realm: &Realm, spawn: &Spawn) -> Node {
    let flags = words::flags(words::USE_FLAGS, spawn.use_flags).join(" and ");
    let flags = (!flags.is_empty()).then(|| format!(", and its use flags say {flags}"));
    let text = match (spawn.phase.0, spawn.group.0) {
        _ if realm.behaviour().uses_masks() => {
            text!(realm; "Its phaseMask is ", spawn.phase_mask)
        }
        (0, 0) => text!(realm; "Its row has no PhaseId or PhaseGroup", flags),
        (0, _) => text!(realm; "Its row has ", spawn.group, flags),
        (_, 0) => text!(realm; "Its row has ", spawn.phase, flags),
        _ => {
            text!(realm; "Its row has ", spawn.phase, ", so its ", spawn.group, " is ignored", flags)
        }
    };
    let mut node = Node::fact(text).citing(realm, [spawn.origin]);
    if let Some(members) = realm
        .group(spawn.group)
        .filter(|_| spawn.phase.0 == 0 && spawn.group.0 != 0)
    {
        let phases = Text::phases(realm, members.iter().map(|member| member.phase));
        let origins = members.iter().take(TRACED).map(|member| member.origin);
        node.children
            .push(Node::fact(text!(realm; "The group holds ", phases)).citing(realm, origins));
    }
    let addon = realm
        .addon(spawn)
        .filter(|_| realm.behaviour().filters_spawns());
    for &spell in addon
        .iter()
        .flat_map(|addon| &addon.auras)
        .filter(|&&spell| realm.phase_effects(spell).next().is_some())
    {
        let phases = Text::phases(
            realm,
            realm
                .phase_effects(spell)
                .flat_map(|(_, effect)| effect.phases().to_vec()),
        );
        node.children.push(
            Node::fact(text!(realm; "Its aura of ", spell, " gives it ", phases))
                .citing(realm, addon.map(|addon| addon.origin)),
        );
    }
    node
}
