//! Why one spawn is visible, hidden or undetermined.

use phasescope_core::world::Spawn;
use phasescope_core::{
    Absence, Gate, PhaseId, PhaseShift, Profile, Realm, Session, Sight, SpawnKind, Truth, Verdict,
    flag,
};

use super::grants::phase_node;
use super::invisibility::{invisibility_node, unknown_aura_node};
use super::sentence;
use crate::{Explanation, Node, Text, text, words};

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
    let profile = realm.profile(spawn);
    let judgement = session.phasing().judge(realm, session.player(), &profile);
    let verdict = judgement.verdict;
    let mut gates = judgement.gates;
    // A gate that passes says little, unless it is about phases or the user asked for it.
    gates.retain(|&(gate, truth)| !(truth.is_yes() && matches!(gate, Gate::Difficulty(_))));
    gates.sort_by_key(|&(gate, truth)| {
        (
            truth,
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
    let gap = session
        .location()
        .point
        .horizontal_distance(spawn.location.point);
    if session.range().is_some_and(|range| gap >= range) && verdict == Verdict::Visible {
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
    let (realm, world) = (session.realm(), session.realm().world());
    let node = |text: Text| Node::test(truth, text);
    let template = world
        .templates
        .get(&spawn.template())
        .map(|template| template.origin);
    let links = |removes: bool| {
        realm
            .event_links(spawn)
            .filter(move |link| link.removes == removes)
    };
    let running = |running: bool| {
        if running {
            ", which is running"
        } else {
            ", which is not running"
        }
    };
    match gate {
        Gate::Phases(sight) => phases_node(session, spawn, profile, sight, truth),
        Gate::Invisible(needed, held) => invisibility_node(session, spawn, needed, held, truth),
        Gate::UnknownAura => unknown_aura_node(session, spawn),
        Gate::GmTag => node("the GM tag sees every phase".into()).citing(realm, [spawn.origin]),
        Gate::Absent(Absence::NoGameObjects) => {
            node(text!(realm; realm.rules(), " spawns no game objects from the database"))
                .citing(realm, [spawn.origin])
        }
        Gate::Absent(_) => {
            let table = if spawn.id.kind == SpawnKind::Creature {
                "creature_template"
            } else {
                "gameobject_template"
            };
            node(text!(realm; "its entry ", spawn.entry, " is not in ", table, ", so the server skips it")).citing(realm, [spawn.origin])
        }
        Gate::Difficulty(mask) => {
            let own = realm.difficulty(session.player());
            let text = text!(realm; "its spawn mask allows difficulty ", words::difficulties(realm, mask), ", and the player's is ", own);
            node(text).citing(realm, [spawn.origin])
        }
        Gate::BroughtByEvent => {
            let events = Text::list(realm, links(false).map(|link| link.event), "or");
            node(text!(realm; "it comes with ", events, running(truth.is_yes())))
                .citing(realm, links(false).map(|link| link.origin))
        }
        Gate::RemovedByEvent(event) => {
            let origins = links(true)
                .filter(|link| link.event == event)
                .map(|link| link.origin);
            node(text!(realm; "it leaves during ", event, running(truth.is_no())))
                .citing(realm, origins)
        }
        Gate::Pool => {
            let member = world.pool_members.get(&spawn.id);
            let pool = member.and_then(|member| world.pools.get(&member.pool));
            let limit = pool.map(|pool| format!(", {} at a time", pool.limit));
            let origins = member
                .map(|member| member.origin)
                .into_iter()
                .chain(pool.map(|pool| pool.origin));
            node(text!(realm; "pool ", member.map(|member| member.pool), " spawns its members at random", limit)).citing(realm, origins)
        }
        Gate::SpawnGroup => {
            let group = world.spawn_groups.get(&spawn.id);
            let text = text!(realm; "its spawn group ", group.map(|group| group.group), " waits for a script to spawn it");
            node(text).citing(realm, group.map(|group| group.origin))
        }
        Gate::GhostOnly => {
            node("its flags_extra shows it only to the dead".into()).citing(realm, template)
        }
        other => node(format!("{other:?}").into()),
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
        _ if scripted => text!(realm; it_is, ", and its own script changes that"),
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
    let scripts = realm
        .own_phase_scripts(spawn)
        .map(|script| script.origin)
        .filter(|_| scripted);
    Node::test(truth, text)
        .citing(realm, scripts)
        .with([columns_node(realm, spawn)])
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
