//! Typed invisibility, which is often mistaken for phasing.

use phasescope_core::world::{Invisibility, Spawn};
use phasescope_core::{Session, SpellId, Truth};

use super::auras::{aura_node, castable, set_aside};
use super::doubts::effect_files;
use super::scripts::{chain_node, change_nodes};
use crate::sources::{Grant, Outcome, SourceIndex};
use crate::{Node, Text, text};
use phasescope_core::unstable::Change;

/// How many detection spells are shown.
const SHOWN: usize = 8;

pub(super) fn invisibility_node(
    session: &Session,
    spawn: &Spawn,
    needed: Invisibility,
    held: Option<i32>,
    truth: Truth,
) -> Node {
    let realm = session.realm();
    let effects = |spell: SpellId| realm.effects(spell).into_iter().flatten();
    let of_type =
        |found: Option<Invisibility>| found.is_some_and(|found| found.kind == needed.kind);
    let addon = realm.addon(spawn);
    let hiding = addon
        .iter()
        .flat_map(|addon| &addon.auras)
        .filter(|&&spell| effects(spell).any(|effect| of_type(effect.invisibility())));
    let hiding = Some(Text::list(realm, hiding, "and")).filter(|spells| !spells.is_empty());
    let detection = match (truth, held) {
        (Truth::Yes, _) => "which the player detects".into(),
        (Truth::Unknown, _)
            if session
                .profile(spawn)
                .doubtful_invisibility
                .contains(&needed) =>
        {
            "which a script may give or take".into()
        }
        (Truth::Unknown, _) => "which the player may detect".into(),
        (Truth::No, Some(held)) => format!(
            "and the player's detection of {held} is below its {}",
            needed.value
        ),
        (Truth::No, None) => "which the player does not detect".to_owned(),
    };
    let text = text!(realm; "it has invisibility of type ", needed.kind, hiding.map(|spells| text!(realm; " from ", spells)), ", ", detection);

    let mut spells = castable(session);
    spells.retain(|&spell| effects(spell).any(|effect| of_type(effect.detection())));
    spells.retain(|&spell| !truth.is_yes() || session.player().has_aura(spell).is_yes());
    let scripts = change_nodes(
        session,
        spawn,
        |change| matches!(*change, Change::Aura(spell, _) if spell.0 == 0 || effects(spell).any(|effect| of_type(effect.invisibility()))),
    );
    let node = Node::test(truth, text)
        .citing(realm, addon.map(|addon| addon.origin))
        .with(scripts);
    if !spells.is_empty() {
        let (cast, far) = (spells.clone(), set_aside(session, &mut spells));
        let node = node
            .with(
                spells
                    .iter()
                    .take(SHOWN)
                    .map(|&spell| aura_node(session, spell)),
            )
            .with(far);
        return if truth.is_yes() {
            node
        } else {
            node.with(scripted_detection(session, needed.kind, &cast))
        };
    }
    let sources = SourceIndex::new(realm);
    let known = sources.spells(Grant::Detection(needed.kind)).iter();
    let known = known.filter(|&&spell| effects(spell).any(|effect| of_type(effect.detection())));
    let known = Some(Text::list(realm, known, "or")).filter(|spells| !spells.is_empty());
    let known = known.map(|spells| text!(realm; "; ", spells, " would"));
    node.with([Node::fact(
        text!(realm; "No spell_area row or quest casts a spell that detects it", known),
    )])
    .with(scripted_detection(session, needed.kind, &[]))
}

/// The scripts at hand that give detection, by spells other than `listed`.
fn scripted_detection(session: &Session, kind: u32, listed: &[SpellId]) -> Vec<Node> {
    let (realm, mut nodes) = (session.realm(), Vec::new());
    let sources = SourceIndex::new(realm);
    for outcome in sources.outcomes_granting(Grant::Detection(kind)) {
        if matches!(outcome, Outcome::Cast(spell) if listed.contains(&spell)) {
            continue;
        }
        let chains = sources.chains(outcome);
        let local = chains.iter().filter(|chain| chain.is_at_hand(session));
        nodes.extend(local.map(|chain| chain_node(realm, outcome, chain)));
    }
    nodes.truncate(SHOWN);
    nodes
}

pub(super) fn unknown_aura_node(session: &Session, spawn: &Spawn) -> Node {
    let realm = session.realm();
    let addon = realm.addon(spawn);
    let scripted = realm
        .standing_changes(spawn)
        .into_iter()
        .filter_map(|one| match one.change {
            Change::Aura(spell, true) => Some(spell),
            _ => None,
        });
    let spells = addon
        .iter()
        .flat_map(|addon| &addon.auras)
        .copied()
        .chain(scripted)
        .filter(|&spell| realm.effects(spell).is_none());
    let text = text!(realm; "it has the aura of ", Text::list(realm, spells, "and"), ", which could make it invisible; ", effect_files(realm), " would tell");
    Node::test(Truth::Unknown, text).citing(realm, addon.map(|addon| addon.origin))
}
