//! `quest-giver-hidden` and `quest-ender-hidden`.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::world::{QuestRelation, Spawn, Table};
use phasescope_core::{Absence, QuestId, QuestState, Session, SpawnKind, Verdict};

use super::doubts::{uncast_spell, unknown_spell, unloaded_source};
use super::{Code, Finding, Ids, Task, batches, cite};

use crate::logic::{Fact, Formula, Literal, Solved, simplify};
use crate::reachability::{LocalCohort, Reachability, login_beside};
use crate::storyline::Role;
use crate::{Node, QuestGraph, Text, text, why};

/// How many of a quest's hidden spawns are explained.
const EXPLAINED: usize = 2;

/// Those who give a quest, or those who take it in.
struct QuestNpcs<'a> {
    role: Role,
    quest: QuestId,
    rows: Vec<&'a QuestRelation>,
    /// One spawn of each cohort, since the others have the same verdict.
    spawns: BTreeMap<LocalCohort, &'a Spawn>,
}

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    let world = reach.realm.world();
    let rows = world.quest_givers.iter().chain(&world.quest_enders);
    let quests: BTreeSet<QuestId> = rows.map(|row| row.quest).collect();
    batches(quests, 64, |reach, quest| {
        [Role::Giver, Role::Ender]
            .map(|role| check(reach, role, quest))
            .into_iter()
            .flatten()
    })
}

fn check(reach: &Reachability, role: Role, quest: QuestId) -> Option<Finding> {
    let realm = &reach.realm;
    let rows: Vec<&QuestRelation> = match role {
        Role::Giver => realm.givers(quest).collect(),
        Role::Ender => realm.enders(quest).collect(),
    };
    let spawns = rows.iter().flat_map(|row| realm.spawns_of(row.template));
    let spawns: BTreeMap<LocalCohort, &Spawn> =
        spawns.map(|spawn| (reach.cohort(spawn), spawn)).collect();
    let is_unjudged =
        |cohort: &LocalCohort| reach.profile(*cohort).absence == Some(Absence::NoGameObjects);
    if spawns.is_empty() || spawns.keys().any(is_unjudged) {
        return None;
    }
    let seen = simplify(Formula::Any(
        spawns.keys().map(|&cohort| reach.sight(cohort)).collect(),
    ));
    if seen == Formula::TRUE {
        return None;
    }
    let needed = needed_when(&reach.quests, role, quest);
    if reach.quests.solve(Formula::All(vec![needed.clone(), seen])) != Solved::No
        || rows
            .iter()
            .any(|row| reach.sources.is_summoned(row.template))
    {
        return None;
    }
    // A quest that nobody can take needs no giver or ender.
    let Solved::Yes(facts) = reach.quests.solve(needed) else {
        return None;
    };
    report(
        reach,
        &QuestNpcs {
            role,
            quest,
            rows,
            spawns,
        },
        &facts,
    )
}

/// The states in which a player needs the giver, or the ender.
fn needed_when(quests: &QuestGraph, role: Role, quest: QuestId) -> Formula {
    if role == Role::Giver {
        return quests.on_offer(quest);
    }
    // Only what cannot be undone still holds when the quest is complete.
    let lasts = |literal: Literal| match literal.fact {
        Fact::Quest(other) => literal == Literal::quest(other, [QuestState::Rewarded]),
        fact => matches!(fact, Fact::Race | Fact::Class | Fact::Gender),
    };
    let lasting = quests.acceptance(quest).map(&|leaf| match *leaf {
        Formula::Is(literal) if lasts(literal) => None,
        _ => Some(Formula::TRUE),
    });
    Formula::All(vec![
        Literal::quest(quest, [QuestState::Complete]).into(),
        lasting,
    ])
}

/// Confirms the finding in a session with these facts, which also gives the evidence.
fn report(reach: &Reachability, npcs: &QuestNpcs, facts: &[Literal]) -> Option<Finding> {
    let realm = &reach.realm;
    let (&cohort, &first) = npcs.spawns.iter().min_by_key(|(_, spawn)| spawn.id)?;
    let mut login = login_beside(first, facts);
    login.quests.entry(npcs.quest).or_default();
    reach.quests.fill_in(&mut login);
    login.quests.retain(|_, state| *state != QuestState::None);

    let (mut evidence, mut undecided) = (Vec::new(), None);
    for (cohort, spawn) in &npcs.spawns {
        let mut beside = login.clone();
        beside.at = Some(spawn.location.point.into());
        let session = reach.enter(cohort.region, &beside)?;
        match session.judge(spawn.id)?.verdict {
            Verdict::Visible => return None,
            Verdict::Undetermined => {
                undecided = undecided.or_else(|| why::doubts(&session).into_iter().next())
            }
            Verdict::Hidden => {}
        }
        if evidence.len() < EXPLAINED {
            evidence.push(explained(reach, &session, spawn));
        }
    }

    let (code, when) = match npcs.role {
        Role::Giver => (Code::QuestGiverHidden, "can be taken"),
        Role::Ender => (Code::QuestEnderHidden, "is complete"),
    };
    let role = npcs.role.name();
    let names: BTreeSet<_> = npcs.spawns.values().map(|spawn| spawn.template()).collect();
    let is_stranded = npcs
        .spawns
        .keys()
        .all(|&cohort| reach.sight(cohort) == Formula::FALSE);
    let how = match is_stranded {
        true if reach.is_stranded(cohort) => text!(realm; first.id, " ", stranding(reach, cohort)),
        true => {
            text!(realm; "nothing loaded ever shows ", Text::list(realm, names, "or"), " ", cohort.region.words(realm))
        }
        false => {
            text!(realm; Text::list(realm, &names, "and"), if names.len() == 1 { " is" } else { " are" }, " shown ", cohort.region.words(realm), " only at other times")
        }
    };
    let message =
        text!(realm; "No ", role, " of ", npcs.quest, " is visible when it ", when, ": ", how, ".");
    let zone = cohort.region.zone(realm).words(realm);
    let cause = match is_stranded {
        true => text!(realm; "Nothing loaded ever shows the ", role, "s of some quests ", zone),
        false => {
            text!(realm; "The ", role, "s of some quests ", zone, " are hidden just when they are needed")
        }
    };
    let relations = cite(
        realm,
        format!("The rows that name its {role}"),
        npcs.rows.iter().map(|row| row.origin),
    );
    let finding = Finding::new(code, Ids::of(npcs.quest), message)
        .unless(realm, doubt(reach, npcs).or(undecided))
        .because(cause);
    Some(
        finding
            .showing(evidence)
            .showing([relations])
            .set_up(login, first.id),
    )
}

fn explained(reach: &Reachability, session: &Session, spawn: &Spawn) -> Node {
    let (realm, cohort) = (session.realm(), reach.cohort(spawn));
    // A database can have hundreds of these, and a full explanation would add nothing.
    if reach.is_stranded(cohort) {
        return Node::test(false, text!(realm; spawn.id, " ", stranding(reach, cohort)))
            .citing(realm, [spawn.origin]);
    }
    let mut explanation = why::judged(session, spawn);
    explanation.summary.text.pop();
    Node::test(explanation.verdict, explanation.summary)
        .citing(realm, [spawn.origin])
        .with(explanation.tree)
}

fn stranding(reach: &Reachability, cohort: LocalCohort) -> Text {
    let realm = &reach.realm;
    let phases = reach
        .profile(cohort)
        .shift
        .iter()
        .flat_map(|shift| shift.ids());
    text!(realm; "is in ", Text::phases(realm, phases), ", which nothing loaded grants ", cohort.region.words(realm))
}

/// What could show one of the givers or enders although no loaded row does.
fn doubt(reach: &Reachability, npcs: &QuestNpcs) -> Option<Text> {
    let (realm, world) = (&reach.realm, reach.realm.world());
    let of_spawn = |(&cohort, spawn): (&LocalCohort, &&Spawn)| {
        let (region, profile) = (cohort.region, reach.profile(cohort));
        let wanted = reach.requirement(cohort);
        let is_stranded = reach.sight(cohort) == Formula::FALSE && profile.absence.is_none();
        let unlisted = || {
            is_stranded
                .then(|| unloaded_source(reach, region, &wanted))
                .flatten()
        };
        let indoors = || {
            let stored = reach
                .stored_area(spawn)
                .filter(|&stored| Some(stored) != region.area)?;
            Some(
                text!(realm; "Its row says ", stored, ", which a building that is not loaded could make true."),
            )
        };
        (unknown_spell(reach, region).or_else(unlisted))
            .or_else(|| uncast_spell(reach, &wanted))
            .or_else(indoors)
    };
    let of_template = |row: &&QuestRelation| {
        let (template, is_creature) = (row.template, row.template.kind == SpawnKind::Creature);
        let script = world
            .templates
            .get(&template)
            .map_or("", |template| &template.script);
        if !world.has_all(if is_creature {
            Table::Creatures
        } else {
            Table::GameObjects
        }) {
            Some("The spawn table is only partly loaded, and could hold another copy.".into())
        } else if realm.spawns_of(template).next().is_none() {
            Some(text!(realm; "A script could summon ", template, ", which has no spawn row."))
        } else {
            (!script.is_empty()).then(|| text!(realm; "Its script ", script, " could show it."))
        }
    };
    let partial = [
        (Table::PhaseAreas, "phase_area"),
        (Table::SpellAreas, "spell_area"),
        (Table::Conditions, "conditions"),
    ]
    .into_iter()
    .find(|&(table, _)| world.has(table) && !world.has_all(table))
    .map(|(_, name)| format!("Only part of {name} is loaded, and the rest could show it.").into());
    (npcs.spawns.iter().find_map(of_spawn))
        .or_else(|| npcs.rows.iter().find_map(of_template))
        .or(partial)
}
