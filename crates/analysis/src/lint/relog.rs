//! `needs-relog`: a step after which the server does not look at the rows that the next one needs.

use std::collections::BTreeSet;

use phasescope_core::world::Spawn;
use phasescope_core::{Command, Gated, QuestId, QuestState, Session, Verdict};

use super::evidence::abridged;
use super::quests::{login_for, needed_when};
use super::{Code, Finding, Ids, Task, batches};
use crate::logic::{Formula, Solved};
use crate::needs::{Need, Part};
use crate::reachability::{Reachability, Target};
use crate::{Node, Text, text, why, words};

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    let realm = &reach.realm;
    let rows = realm
        .all_spell_rows()
        .map(|row| &realm.world().spell_areas[row]);
    let lists = realm.condition_lists().map(|(gated, _)| gated);
    let lists = lists.filter(|gated| matches!(gated, Gated::Phase(..) | Gated::SpellArea(..)));
    let read = lists
        .chain(rows.clone().map(|row| row.gated()))
        .flat_map(|gated| realm.tests(gated))
        .filter_map(|test| test.quest());
    let quests: BTreeSet<QuestId> = rows
        .flat_map(|row| [row.quest_start, row.quest_end])
        .chain(read)
        .collect();
    batches(quests, 4, check)
}

fn check(reach: &Reachability, quest: QuestId) -> Vec<Finding> {
    let needs = Need::all(&reach.realm, quest);
    let followers = reach
        .quests
        .later(quest)
        .iter()
        .flat_map(|&later| Need::all(&reach.realm, later));
    let followers: Vec<Need> = followers.filter(|need| need.part == Part::Giver).collect();
    let mut findings = Vec::new();
    for done in &needs {
        let (state, next): (_, Vec<&Need>) = match done.part {
            Part::Giver => (
                QuestState::Taken,
                needs
                    .iter()
                    .filter(|need| matches!(need.part, Part::Objective(_)))
                    .collect(),
            ),
            Part::Objective(_) => (
                QuestState::Complete,
                needs
                    .iter()
                    .filter(|need| need.part == Part::Ender)
                    .collect(),
            ),
            Part::Ender => (QuestState::Rewarded, followers.iter().collect()),
        };
        // A quest with nothing to find is complete where it is taken.
        let (state, next) = match (state, next.is_empty()) {
            (QuestState::Taken, true) => (
                QuestState::Complete,
                needs
                    .iter()
                    .filter(|need| need.part == Part::Ender)
                    .collect(),
            ),
            _ => (state, next),
        };
        findings.extend(
            next.into_iter()
                .find_map(|next| stale(reach, done, state, next)),
        );
    }
    findings.dedup_by(|a, b| a.message == b.message);
    findings
}

/// Plays the step that meets `done`, and looks for `next`.
fn stale(reach: &Reachability, done: &Need, state: QuestState, next: &Need) -> Option<Finding> {
    let realm = &reach.realm;
    let wanted = next.spawns(realm);
    // A change of area has the server look again, so only a step within one can be stale.
    let host = done.spawns(realm).into_iter().find(|host| {
        let region = reach.region(host);
        region.area.is_some()
            && !wanted.is_empty()
            && wanted.iter().all(|spawn| reach.region(spawn) == region)
    })?;
    let sight = |spawn: &Spawn| reach.routine_sight(&[Target::Seen(reach.cohort(spawn))]);
    if wanted
        .iter()
        .any(|spawn| *sight(spawn).formula() == Formula::TRUE)
    {
        return None;
    }
    let Solved::Yes(facts) =
        (reach.quests).solve_with(&needed_when(&reach.quests, done), &sight(host))
    else {
        return None;
    };
    let login = login_for(reach, done.quest, host, &facts);
    let mut quests = login.quests.clone();
    let states = [quests.insert(done.quest, state).unwrap_or_default(), state];
    let cannot_be_stale = |spawn: &&Spawn| {
        let sight = sight(spawn);
        reach.is_left_to_proof(reach.region(spawn), &sight)
            && (!sight.tells_apart(done.quest, states)
                || sight.excluding(&quests, done.quest).is_some())
    };
    if wanted.iter().all(cannot_be_stale) {
        return None;
    }
    let step = Command::Quest(done.quest, state);
    let mut session = reach.enter(reach.region(host), &login)?;
    session.run(&step).ok()?;
    let is = |session: &Session, spawn: &Spawn, verdict| {
        session
            .judge(spawn.id)
            .is_some_and(|judged| judged.verdict == verdict)
    };
    if !wanted
        .iter()
        .all(|spawn| is(&session, spawn, Verdict::Hidden))
    {
        return None;
    }
    let relogged = session.relogged();
    let spawn = *wanted
        .iter()
        .find(|spawn| is(&relogged, spawn, Verdict::Visible))?;
    let region = reach.region(spawn);
    let message = text!(realm; "Once ", done.quest, " is ", words::state(state), ", ", spawn.id, ", the ", next.words(realm), ", stays hidden until a relog: the server does not look at the rows ", region.words(realm), " again.");
    let node = |heading: &str, session: &Session| {
        Node::fact(heading).with(abridged(why::judged(session, spawn).tree))
    };
    let finding = Finding::new(Code::NeedsRelog, Ids::of(done.quest).and(spawn.id), message)
        .unless(realm, Text::from("Leaving the area and coming back may do as well."))
        .because(text!(realm; "Some steps ", region.zone(realm).words(realm), " show their effect only after a relog"))
        .showing([node("After the step", &session), node("After a relog", &relogged)]);
    Some(
        finding
            .about(wanted.iter().copied())
            .set_up(login, spawn.id)
            .then([step]),
    )
}
