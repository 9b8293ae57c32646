//! Quests that are offered to other players, or by others.

use std::collections::BTreeSet;

use phasescope_core::{Gated, QuestId, QuestState, Realm};

use super::{Note, Versions};
use crate::lint::Setup;
use crate::logic::{Fact, Formula, Literal, Solved, simplify};
use crate::reachability::{Reachability, login_as};
use crate::storyline::Role;
use crate::{Node, Text, text};

pub(super) fn compare(versions: Versions) -> Vec<Note> {
    let [old, new] = versions.map(|reach| reach.realm.world());
    let is_same = old.quests == new.quests
        && (&old.quest_givers, &old.quest_enders) == (&new.quest_givers, &new.quest_enders)
        && (&old.disabled_quests, &old.quest_pools) == (&new.disabled_quests, &new.quest_pools)
        && old.content.objectives == new.content.objectives
        && old.conditions == new.conditions;
    let quests = old
        .quests
        .keys()
        .chain(new.quests.keys())
        .copied()
        .filter(|_| !is_same);
    let related = [old, new]
        .into_iter()
        .flat_map(|world| world.quest_givers.iter().chain(&world.quest_enders));
    let quests: BTreeSet<QuestId> = quests
        .chain(related.map(|row| row.quest).filter(|_| !is_same))
        .collect();
    phasescope_parallel::flat_map(&Vec::from_iter(quests), 256, |&quest| {
        of_quest(versions, quest)
    })
}

fn of_quest(versions: Versions, quest: QuestId) -> Vec<Note> {
    let [before, after] = versions.map(|reach| &*reach.realm);
    let rows = [before, after].map(|realm| realm.world().quests.get(&quest));
    match rows {
        [None, Some(_)] => {
            return vec![Note::new(
                text!(after; quest, " is new", hosts_words(after, quest), "."),
                [],
            )];
        }
        [Some(_), None] => return vec![Note::new(text!(before; quest, " is gone."), [])],
        _ => {}
    }
    let acceptance =
        versions.map(|reach| simplify(Formula::clone(&reach.quests.acceptance(quest))));
    let mut notes = gate_notes(
        versions[1],
        &text!(after; quest),
        ["is now offered", "is no longer offered"],
        &acceptance,
    );
    for note in &mut notes {
        let list = after
            .conditions(Gated::Quest(quest))
            .iter()
            .map(|&row| after.world().conditions[row].origin);
        let own = rows[1]
            .into_iter()
            .flat_map(|row| [row.origin, row.addon_origin])
            .flatten();
        note.details
            .push(Node::fact("Its rows").citing(after, own.chain(list)));
        if let (Some(setup), Some(giver)) =
            (&mut note.setup, Role::Giver.spawns(after, quest).next())
        {
            (setup.login.map, setup.login.at) =
                (Some(giver.location.map), Some(giver.location.point.into()));
            setup.inspect = Some(quest.into());
        }
    }
    for (role, verb) in [(Role::Giver, "given"), (Role::Ender, "taken in")] {
        let [old, new] = [before, after].map(|realm| hosts(realm, role, quest));
        for (realm, change, now) in [
            (after, &new - &old, " is now "),
            (before, &old - &new, " is no longer "),
        ] {
            let names = change.iter().map(|&(template, event)| text!(realm; template, event.map(|event| text!(realm; " during ", event))));
            let names = Text::list(realm, names, "and");
            notes.extend(
                (!names.is_empty())
                    .then(|| Note::new(text!(realm; quest, now, verb, " by ", names, "."), [])),
            );
        }
    }
    let mut say = |has_changed: bool, what: &str| {
        notes.extend(has_changed.then(|| Note::new(text!(after; quest, what), [])))
    };
    let [old, new] = [before, after].map(Realm::world);
    say(
        old.content.objectives.get(&quest) != new.content.objectives.get(&quest),
        " has other objectives.",
    );
    say(
        before.is_repeatable(quest) != after.is_repeatable(quest),
        if after.is_repeatable(quest) {
            " can now be repeated."
        } else {
            " can no longer be repeated."
        },
    );
    say(
        rows[0].map(|row| row.period) != rows[1].map(|row| row.period),
        " is reset at other times.",
    );
    say(
        old.quest_pools.get(&quest).map(|row| row.pool)
            != new.quest_pools.get(&quest).map(|row| row.pool),
        " changes its pool, which decides on what days it is offered.",
    );
    notes
}

type Host = (
    phasescope_core::TemplateId,
    Option<phasescope_core::EventId>,
);

fn hosts(realm: &Realm, role: Role, quest: QuestId) -> BTreeSet<Host> {
    match role {
        Role::Giver => realm
            .givers(quest)
            .map(|row| (row.template, row.event))
            .collect(),
        Role::Ender => realm
            .enders(quest)
            .map(|row| (row.template, row.event))
            .collect(),
    }
}

fn hosts_words(realm: &Realm, quest: QuestId) -> Option<Text> {
    let givers = Text::list(realm, Role::Giver.templates(realm, quest), "or");
    (!givers.is_empty()).then(|| text!(realm; ", and given by ", givers))
}

/// For a gate that has changed: a player whom it now lets through, and one whom it no longer does.
pub(super) fn gate_notes(
    reach: &Reachability,
    name: &Text,
    verbs: [&str; 2],
    [old, new]: &[Formula; 2],
) -> Vec<Note> {
    let realm = &reach.realm;
    let tell = |(verb, passes, fails): (&str, &Formula, &Formula)| {
        // Tests that no fact decides fall the same way in both.
        let shared = |leaf: &Formula| {
            (!matches!(leaf, Formula::Is(_)) && passes.leaves().contains(&leaf))
                .then_some(Formula::TRUE)
        };
        let fails = fails.map(&shared);
        let facts = match Formula::All(vec![passes.clone(), !fails.clone()]).solve() {
            Solved::Yes(facts) => facts,
            Solved::No => return None,
            Solved::TooHard => {
                return Some(Note::new(
                    text!(realm; name, " asks something else, and who passes was not worked out."),
                    [],
                ));
            }
        };
        let holds = |literal: Literal| {
            facts
                .iter()
                .any(|own| own.fact == literal.fact && literal.allows(own.values.trailing_zeros()))
        };
        let reasons = fails.reasons(&holds).into_iter().map(|leaf| match *leaf {
            Formula::Is(literal)
                if let Fact::Quest(quest) = literal.fact
                    && literal == Literal::quest(quest, [QuestState::Rewarded]) =>
            {
                text!(realm; quest, " is not rewarded")
            }
            Formula::Is(literal) => (!literal).words(realm),
            Formula::Open(test, negative) => crate::words::test(realm, test, !negative),
            _ => "a script says so".into(),
        });
        let reasons = Text::list(realm, reasons, "and");
        let when = (!reasons.is_empty()).then(|| text!(realm; " when ", reasons));
        let setup = Setup {
            login: login_as(&facts),
            commands: Vec::new(),
            inspect: None,
        };
        Some(Note {
            setup: Some(setup),
            ..Note::new(text!(realm; name, " ", verb, when, "."), [])
        })
    };
    let ways = [(verbs[0], new, old), (verbs[1], old, new)];
    ways.into_iter()
        .filter(|_| old != new)
        .filter_map(tell)
        .collect()
}
