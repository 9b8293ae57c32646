//! The player panel and the counts.

use std::collections::BTreeSet;

use phasescope_analysis::why::{aura_cause, doubts, staleness};
use phasescope_analysis::{QuestGraph, words};
use phasescope_core::{Fact, PhaseId, QuestId, Session, SpawnKind};

use super::items::is_usable;
use super::relevance::Relevance;
use super::{Roster, SightItem, named};
use crate::api::{AuraView, FactView, PhaseView, PlayerView, QuestView, View};

/// A real character has done thousands of quests. The rest are one search away.
const MAX_OTHER_QUESTS: usize = 200;

pub fn view(session: &Session, revision: u64, items: &[SightItem]) -> View {
    let roster = Roster::of(session);
    View {
        options: session.realm().options(),
        revision,
        player: player(session, items),
        creatures: roster.tally(SpawnKind::Creature),
        gameobjects: roster.tally(SpawnKind::GameObject),
        verdicts: roster.into_verdicts(),
        doubts: doubts(session),
        stale: staleness(session),
    }
}

fn player(session: &Session, items: &[SightItem]) -> PlayerView {
    let (realm, player, phasing) = (session.realm(), session.player(), session.phasing());
    let relevance = Relevance::around(session, items);
    let phases: BTreeSet<PhaseId> = phasing
        .shift()
        .ids()
        .chain(
            phasing
                .possible()
                .iter()
                .chain(player.forced.keys())
                .copied(),
        )
        .collect();
    let phase = |id| PhaseView {
        phase: named(realm, id),
        held: phasing.holds(id),
        forced: player.forced.contains_key(&id),
    };
    let held = player
        .auras
        .iter()
        .map(|aura| (aura.spell, aura_cause(realm, aura.cause)));
    let offered = relevance
        .auras
        .iter()
        .filter(|&&spell| player.aura(spell).is_none())
        .map(|&spell| (spell, "read by a row here".into()));
    let aura = |(id, cause)| AuraView {
        spell: named(realm, id),
        held: player.has_aura(id),
        cause,
        time_left: player.aura(id).and_then(|aura| aura.time_left),
    };
    let facts: BTreeSet<Fact> = relevance
        .facts
        .iter()
        .chain(player.facts.keys())
        .copied()
        .collect();
    let fact = |fact| FactView {
        fact,
        name: words::fact(realm, fact).capitalised(),
        value: realm.fact(player, fact),
        is_usable: matches!(fact, Fact::Item(item) if is_usable(realm, item)),
    };
    // An area that AreaTable.dbc lacks has no ancestry, and is still where the player is.
    let ancestors = player
        .area
        .into_iter()
        .flat_map(|area| realm.ancestry(area))
        .skip(1);
    PlayerView {
        location: session.location(),
        knows_height: session.knows_height(),
        map_name: named(realm, player.map).name,
        areas: player
            .area
            .into_iter()
            .chain(ancestors)
            .map(|area| named(realm, area))
            .collect(),
        area_source: session.area_source(),
        flags: phasing.shift().flags,
        phases: phases.into_iter().map(phase).collect(),
        visible_maps: phasing.visible_maps().to_vec(),
        quests: quests(session, &relevance.quests),
        auras: held.chain(offered).map(aura).collect(),
        events: relevance
            .events
            .union(&player.events)
            .map(|&id| (named(realm, id), player.events.contains(&id)))
            .collect(),
        facts: facts.into_iter().map(fact).collect(),
        next_moment: session.next_moment(),
        gm: player.gm,
        race: player.race,
        class: player.class,
        gender: player.gender,
        level: player.level,
        team: player.team,
        difficulty: player.difficulty,
        reads: relevance.traits,
    }
}

fn quests(session: &Session, matter: &BTreeSet<QuestId>) -> Vec<QuestView> {
    let (realm, player) = (session.realm(), session.player());
    let mut quests: Vec<QuestId> = matter.iter().copied().collect();
    let graph = QuestGraph::new(realm);
    quests.sort_by_cached_key(|&quest| graph.depth(quest));
    let done = player
        .rewarded
        .iter()
        .filter(|quest| !player.log.contains_key(quest));
    quests.extend(
        player
            .log
            .keys()
            .chain(done)
            .filter(|quest| !matter.contains(quest))
            .take(MAX_OTHER_QUESTS),
    );
    quests
        .into_iter()
        .map(|id| QuestView {
            quest: named(realm, id),
            state: player.quest(id),
            matters: matter.contains(&id),
        })
        .collect()
}
