//! `phase-never-ends`.

use std::collections::BTreeMap;

use phasescope_core::{AreaId, PhaseId, QuestState, Rules};

use super::gates::list_nodes;
use super::{Code, Context, Finding, Ids, Task, batches, cite, spawn_nodes};
use crate::atlas::{Atlas, Flock, Holder, Place, Row, login_beside, quests_of};
use crate::logic::{Fact, Formula, Literal, Solved};
use crate::{Text, counted, text, words};

/// A phase that outlasts the story, and what it hides.
struct Endless {
    row: Row,
    /// A player who has done everything.
    facts: Vec<Literal>,
    hidden: Vec<u32>,
}

pub(super) fn tasks(context: &Context) -> Vec<Task> {
    let atlas = &context.atlas;
    // A row reaches no further than the topmost area above it.
    let mut zones: BTreeMap<AreaId, Vec<Place>> = BTreeMap::new();
    for place in atlas.places() {
        let top = place.area.and_then(|area| atlas.realm.ancestry(area).pop());
        top.into_iter()
            .for_each(|top| zones.entry(top).or_default().push(place));
    }
    batches(zones.into_values(), 2, check)
}

fn check(context: &Context, places: Vec<Place>) -> Vec<Finding> {
    let (atlas, realm) = (&context.atlas, &context.atlas.realm);
    let mut found: BTreeMap<(AreaId, PhaseId), Endless> = BTreeMap::new();
    for place in places {
        let holders = atlas.holders(place);
        let story = holders.iter().filter(|holder| {
            holder.phase != realm.default_phase() && !atlas.is_cosmetic(holder.phase)
        });
        for (holder, facts) in story.filter_map(|holder| Some((holder, lasting(holder)?))) {
            let hidden = atlas
                .flocks_in(place)
                .filter(|&(flock, _)| is_hidden_for_good(atlas, flock, &facts));
            let hidden: Vec<u32> = hidden.flat_map(|(_, rows)| rows).copied().collect();
            let endless = Endless {
                row: holder.row,
                facts,
                hidden: Vec::new(),
            };
            let endless = found
                .entry((holder.row.area(realm), holder.phase))
                .or_insert(endless);
            endless
                .hidden
                .extend(hidden.into_iter().filter(|_| endless.row == holder.row));
        }
    }
    found.retain(|_, endless| !endless.hidden.is_empty());
    found
        .into_iter()
        .map(|((area, phase), endless)| report(atlas, area, phase, &endless))
        .collect()
}

/// A player who has turned in every quest that the row reads, if nothing can take its phase from them.
fn lasting(holder: &Holder) -> Option<Vec<Literal>> {
    let Solved::Yes(mut facts) = at_the_end(holder.gives.clone(), &[]).solve() else {
        return None;
    };
    facts.retain(|literal| {
        matches!(
            literal.fact,
            Fact::Quest(_) | Fact::Race | Fact::Class | Fact::Gender
        )
    });
    facts
        .iter_mut()
        .for_each(|literal| *literal = literal.fact.is(literal.values.trailing_zeros()));
    (at_the_end(holder.fails.clone(), &facts).solve() == Solved::No).then_some(facts)
}

/// `formula` for a player who has these facts, the highest level, and all of its quests turned in.
fn at_the_end(formula: Formula, facts: &[Literal]) -> Formula {
    let done = quests_of(&formula)
        .into_iter()
        .map(|quest| Literal::quest(quest, [QuestState::Rewarded]));
    let facts = done
        .chain(facts.iter().copied())
        .chain([Fact::Level.is(85)]);
    Formula::All(facts.map(Formula::from).chain([formula]).collect())
}

fn is_hidden_for_good(atlas: &Atlas, flock: Flock, facts: &[Literal]) -> bool {
    let (realm, profile) = (&atlas.realm, atlas.profile(flock));
    let unphased = realm.held_shift([], 0);
    let is_ordinary = profile
        .shift
        .as_ref()
        .is_some_and(|shift| unphased.sight(shift, realm.sight_rule()).sees());
    is_ordinary
        && profile.absence.is_none()
        && at_the_end(atlas.phase_sight(flock.place, flock), facts).solve() == Solved::No
}

fn report(atlas: &Atlas, area: AreaId, phase: PhaseId, endless: &Endless) -> Finding {
    let (realm, Endless { row, facts, hidden }) = (&atlas.realm, endless);
    let list = realm.conditions(row.gated(realm));
    let (ids, lack) = match *row {
        Row::SpellArea(row) => {
            let row = &realm.world().spell_areas[row];
            let lack = match row.quest_end.0 {
                0 => "has no end quest".into(),
                _ => {
                    text!(realm; "still fits when ", words::quest_in(realm, row.quest_end, 1 << QuestState::Rewarded.status()))
                }
            };
            (
                Ids::of(row.spell),
                text!(realm; "the spell_area row of ", row.spell, " ", lack),
            )
        }
        Row::PhaseArea(_) if list.is_empty() => (
            Ids::default(),
            "its phase_area row has no conditions".into(),
        ),
        Row::PhaseArea(_) => (
            Ids::default(),
            "its conditions still pass once every quest is turned in".into(),
        ),
    };
    let spawns = counted(hidden.len(), "ordinary spawn");
    let message = text!(realm; phase, " never ends in ", area, ", and hides ", spawns, " for good: ", lack, ".");
    let ender = if realm.rules() == Rules::Firelands {
        "A spell"
    } else {
        "A script or a spell"
    };
    let first = realm.spawn_at(hidden[0]);
    let mut login = login_beside(first, facts);
    atlas.chains.fill_in(&mut login);
    Finding::new(Code::PhaseNeverEnds, ids.and(area).and(phase), message)
        .unless(
            realm,
            Text::from(format!("{ender} could bring the ordinary phase back.")),
        )
        .because(text!(realm; phase, " never ends in ", realm.zone(area)))
        .showing([cite(realm, "The row that grants it", [row.origin(realm)])
            .with(list_nodes(realm, list))])
        .showing([spawn_nodes(realm, "It hides", hidden)])
        .set_up(login, first.id)
}
