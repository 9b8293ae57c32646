//! Rows that grant, cast or read something, as nodes.

use phasescope_core::world::{PhaseArea, SpellArea, Teleport};
use phasescope_core::{FitPart, Gated, QuestState, Realm, Session, SpellId, Test};

use crate::sources::{AuraSource, Grant, Outcome, SourceIndex, grants_of, sites_naming};
use crate::why::{chain_node, condition_nodes, site_node};
use crate::{Node, Subject, Text, text, words};
use phasescope_core::unstable::CodeId;

/// `title`, over the conditions of what it names.
pub(super) fn gate(session: &Session, gated: Gated, title: Text) -> Node {
    let (realm, player) = (session.realm(), session.player());
    let trace = realm.evaluate(realm.conditions(gated), player, session.phasing().holding());
    let when = if trace.rows.is_empty() {
        ", always"
    } else {
        ", when"
    };
    Node::fact(text!(realm; title, when)).with(condition_nodes(realm, player, &trace))
}

pub(super) fn phase_row(session: &Session, row: &PhaseArea, title: Text) -> Node {
    gate(session, Gated::Phase(row.area, row.phase), title).citing(session.realm(), [row.origin])
}

pub(super) fn spell_row(session: &Session, row: &SpellArea) -> Node {
    let (realm, player) = (session.realm(), session.player());
    let fit = realm.fit(row, player, session.phasing().holding());
    let parts = fit
        .parts
        .iter()
        .filter(|(part, _)| !matches!(part, FitPart::Area(_)));
    let parts = parts.map(|&(part, truth)| Node::test(truth, words::fit_part(realm, part)));
    let asks: Vec<Node> = parts
        .chain(condition_nodes(realm, player, &fit.conditions))
        .collect();
    let place = if row.area.0 == 0 {
        "anywhere".into()
    } else {
        text!(realm; "in ", row.area)
    };
    let verb = if realm.autocasts(row) {
        " is cast "
    } else {
        " is allowed "
    };
    let when = if asks.is_empty() {
        ", always"
    } else {
        ", when"
    };
    Node::fact(text!(realm; spell_with_grants(realm, row.spell), verb, place, when))
        .citing(realm, [row.origin])
        .with(asks)
}

/// `Stonesight (spell 9001), which grants phase 174,`.
pub(super) fn spell_with_grants(realm: &Realm, spell: SpellId) -> Text {
    let grant = |grant| match grant {
        Grant::Phase(phase) => text!(realm; phase),
        Grant::Detection(kind) => text!(realm; "detection of invisibility ", kind),
        Grant::AlwaysVisible => "sight of every phase".into(),
    };
    let grants = Text::list(realm, grants_of(realm, spell).into_iter().map(grant), "and");
    text!(realm; spell, (!grants.is_empty()).then(|| text!(realm; " with ", grants)))
}

/// Everything loaded that puts a spell on a player.
pub(super) fn casting(session: &Session, sources: &SourceIndex, spell: SpellId) -> Vec<Node> {
    let (realm, world) = (session.realm(), session.realm().world());
    let node = |source: &AuraSource| match *source {
        AuraSource::SpellArea(row) => spell_row(session, &world.spell_areas[row]),
        AuraSource::Quest(quest, state) => {
            let when = if state == QuestState::Rewarded {
                "Turning in "
            } else {
                "Accepting "
            };
            let origin = world.quests.get(&quest).and_then(|quest| quest.origin);
            Node::fact(text!(realm; when, quest, " casts it")).citing(realm, origin)
        }
        AuraSource::Spell(other) => Node::fact(text!(realm; other, " casts or removes it")),
    };
    let chains = sources.chains(Outcome::Cast(spell));
    let by_script = chains
        .iter()
        .filter(|chain| chain.is_scripted)
        .map(|chain| chain_node(realm, Outcome::Cast(spell), chain));
    let by_code = sites_naming(realm, CodeId::Spell(spell)).map(|site| Node {
        truth: None,
        ..site_node(realm, site, Some(spell))
    });
    sources
        .of_aura(spell)
        .iter()
        .map(node)
        .chain(by_script)
        .chain(by_code)
        .collect()
}

/// What is gated by a list that has such a test, directly or by reference.
pub(super) fn readers(
    session: &Session,
    is_wanted: impl Fn(Test) -> bool,
) -> impl Iterator<Item = Node> {
    let realm = session.realm();
    let lists = realm.condition_lists().map(|(gated, _)| gated);
    lists
        .filter(move |&gated| realm.tests(gated).into_iter().any(&is_wanted))
        .filter_map(move |gated| {
            let title = match gated {
                Gated::Phase(area, phase) => text!(realm; phase, " is granted in ", area),
                Gated::Swap(swap) => text!(realm; Subject::Swap(swap), " is active"),
                Gated::SpellArea(spell, area) => {
                    text!(realm; spell_with_grants(realm, spell), " is allowed in ", area)
                }
                Gated::Quest(quest) => text!(realm; quest, " is offered"),
                Gated::Trigger(trigger) => text!(realm; trigger, " fires"),
                Gated::Sight(..) | Gated::Hello(_) | Gated::Click(..) | Gated::GossipOption(..) => {
                    text!(realm; words::gated(realm, gated), " is possible")
                }
                _ => return None,
            };
            Some(gate(session, gated, title))
        })
}

pub(super) fn teleport(realm: &Realm, row: &Teleport) -> Node {
    let from = realm
        .trigger(row.trigger)
        .map(|trigger| text!(realm; " from ", trigger.map));
    Node::fact(text!(realm; row.trigger, " leads", from, " to ", row.target.map))
        .citing(realm, [row.origin])
}
