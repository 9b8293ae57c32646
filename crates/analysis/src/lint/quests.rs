//! `quest-giver-hidden` and `quest-ender-hidden`.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::world::{QuestRelation, Spawn, Table};
use phasescope_core::{Absence, QuestId, QuestState, Realm, Session, SpawnKind, Verdict};

use super::{Code, Context, Finding, Ids, Task, batches, cite};
use crate::atlas::{Atlas, Flock, login_beside, tidy};
use crate::casters::Gift;
use crate::logic::{Fact, Formula, Literal, Solved};
use crate::storyline::Role;
use crate::{Node, Text, text, why};

/// How many of a quest's hidden spawns are explained.
const EXPLAINED: usize = 2;

/// Those who give a quest, or those who take it in.
struct Cast<'a> {
    role: Role,
    quest: QuestId,
    rows: Vec<&'a QuestRelation>,
    /// One spawn of each flock, since the rest share its fate.
    spawns: BTreeMap<Flock, &'a Spawn>,
}

pub(super) fn tasks(context: &Context) -> Vec<Task> {
    let world = context.atlas.realm.world();
    let rows = world.quest_givers.iter().chain(&world.quest_enders);
    let quests: BTreeSet<QuestId> = rows.map(|row| row.quest).collect();
    batches(quests, 64, |context, quest| {
        [Role::Giver, Role::Ender]
            .map(|role| check(context, role, quest))
            .into_iter()
            .flatten()
    })
}

fn check(context: &Context, role: Role, quest: QuestId) -> Option<Finding> {
    let (atlas, realm) = (&context.atlas, &context.atlas.realm);
    let rows: Vec<&QuestRelation> = match role {
        Role::Giver => realm.givers(quest).collect(),
        Role::Ender => realm.enders(quest).collect(),
    };
    let spawns = rows.iter().flat_map(|row| realm.spawns_of(row.template));
    let spawns: BTreeMap<Flock, &Spawn> = spawns.map(|spawn| (atlas.flock(spawn), spawn)).collect();
    let is_unjudged = |flock: &Flock| atlas.profile(*flock).absence == Some(Absence::NoGameObjects);
    if spawns.is_empty() || spawns.keys().any(is_unjudged) {
        return None;
    }
    let seen = tidy(Formula::Any(
        spawns.keys().map(|&flock| atlas.sight(flock)).collect(),
    ));
    if seen == Formula::TRUE {
        return None;
    }
    let stage = stage(realm, role, quest);
    if atlas.chains.solve(Formula::All(vec![stage.clone(), seen])) != Solved::No
        || rows.iter().any(|row| context.is_summoned(row.template))
    {
        return None;
    }
    // A quest that nobody can take hides nobody.
    let Solved::Yes(facts) = atlas.chains.solve(stage) else {
        return None;
    };
    report(
        context,
        &Cast {
            role,
            quest,
            rows,
            spawns,
        },
        &facts,
    )
}

/// The players who look for a giver, or for an ender.
fn stage(realm: &Realm, role: Role, quest: QuestId) -> Formula {
    let acceptance = Formula::acceptance(realm, quest);
    if role == Role::Giver {
        return Formula::All(vec![
            Literal::quest(quest, [QuestState::None]).into(),
            acceptance,
        ]);
    }
    // Of what held when the quest was taken, only some still has to.
    let lasts = |literal: Literal| match literal.fact {
        Fact::Quest(other) => literal == Literal::quest(other, [QuestState::Rewarded]),
        fact => matches!(fact, Fact::Race | Fact::Class | Fact::Gender),
    };
    let lasting = acceptance.map(&|leaf| match *leaf {
        Formula::Is(literal) if lasts(literal) => None,
        _ => Some(Formula::TRUE),
    });
    Formula::All(vec![
        Literal::quest(quest, [QuestState::Complete]).into(),
        lasting,
    ])
}

/// Plays the state through in a session, which has the last word and gives the evidence.
fn report(context: &Context, cast: &Cast, facts: &[Literal]) -> Option<Finding> {
    let (atlas, realm) = (&context.atlas, &context.atlas.realm);
    let (&flock, &first) = cast.spawns.iter().min_by_key(|(_, spawn)| spawn.id)?;
    let mut login = login_beside(first, facts);
    login.quests.entry(cast.quest).or_default();
    atlas.chains.fill_in(&mut login);
    login.quests.retain(|_, state| *state != QuestState::None);

    let (mut evidence, mut undecided) = (Vec::new(), None);
    for (flock, spawn) in &cast.spawns {
        let mut beside = login.clone();
        beside.at = Some(spawn.location.point.into());
        let session = atlas.enter(flock.place, &beside)?;
        match session.judge(spawn.id)?.verdict {
            Verdict::Visible => return None,
            Verdict::Undetermined => {
                undecided = undecided.or_else(|| why::doubts(&session).into_iter().next())
            }
            Verdict::Hidden => {}
        }
        evidence.extend((evidence.len() < EXPLAINED).then(|| explained(atlas, &session, spawn)));
    }

    let (code, when) = match cast.role {
        Role::Giver => (Code::QuestGiverHidden, "can be taken"),
        Role::Ender => (Code::QuestEnderHidden, "is complete"),
    };
    let role = cast.role.name();
    let names: BTreeSet<_> = cast.spawns.values().map(|spawn| spawn.template()).collect();
    let is_stranded = cast
        .spawns
        .keys()
        .all(|&flock| atlas.sight(flock) == Formula::FALSE);
    let how = match is_stranded {
        true if atlas.is_stranded(flock) => text!(realm; first.id, " ", stranding(atlas, flock)),
        true => {
            text!(realm; "nothing loaded ever shows ", Text::list(realm, names, "or"), " ", flock.place.words(realm))
        }
        false => {
            text!(realm; Text::list(realm, &names, "and"), if names.len() == 1 { " is" } else { " are" }, " shown ", flock.place.words(realm), " only at other times")
        }
    };
    let message =
        text!(realm; "No ", role, " of ", cast.quest, " is visible when it ", when, ": ", how, ".");
    let zone = flock.place.zone(realm).words(realm);
    let cause = match is_stranded {
        true => text!(realm; "Nothing loaded ever shows the ", role, "s of some quests ", zone),
        false => {
            text!(realm; "The ", role, "s of some quests ", zone, " are hidden just when they are needed")
        }
    };
    let relations = cite(
        realm,
        format!("The rows that name its {role}"),
        cast.rows.iter().map(|row| row.origin),
    );
    let finding = Finding::new(code, Ids::of(cast.quest), message)
        .unless(realm, doubt(context, cast).or(undecided))
        .because(cause);
    Some(
        finding
            .showing(evidence)
            .showing([relations])
            .set_up(login, first.id),
    )
}

fn explained(atlas: &Atlas, session: &Session, spawn: &Spawn) -> Node {
    let (realm, flock) = (session.realm(), atlas.flock(spawn));
    // A database can have these by the hundred, and there is no more to tell of them.
    if atlas.is_stranded(flock) {
        return Node::test(false, text!(realm; spawn.id, " ", stranding(atlas, flock)))
            .citing(realm, [spawn.origin]);
    }
    let mut explanation = why::judged(session, spawn);
    explanation.summary.text.pop();
    Node::test(explanation.verdict, explanation.summary)
        .citing(realm, [spawn.origin])
        .with(explanation.tree)
}

fn stranding(atlas: &Atlas, flock: Flock) -> Text {
    let realm = &atlas.realm;
    let phases = atlas
        .profile(flock)
        .shift
        .iter()
        .flat_map(|shift| shift.ids());
    text!(realm; "is in ", Text::phases(realm, phases), ", which nothing loaded grants ", flock.place.words(realm))
}

/// What could show one of the cast after all.
fn doubt(context: &Context, cast: &Cast) -> Option<Text> {
    let (atlas, realm, world) = (
        &context.atlas,
        &context.atlas.realm,
        context.atlas.realm.world(),
    );
    let of_spawn = |(&flock, spawn): (&Flock, &&Spawn)| {
        let (place, profile) = (flock.place, atlas.profile(flock));
        let phases = profile
            .shift
            .iter()
            .flat_map(|shift| shift.ids())
            .map(Gift::Phase);
        let wanted: Vec<Gift> = phases
            .chain(
                profile
                    .invisibility
                    .iter()
                    .map(|needed| Gift::Detection(needed.kind)),
            )
            .collect();
        let is_stranded = atlas.sight(flock) == Formula::FALSE && profile.absence.is_none();
        let unlisted = || {
            is_stranded
                .then(|| context.unlisted_giver(place, &wanted))
                .flatten()
        };
        let indoors = || {
            let stored = atlas
                .stored_area(spawn)
                .filter(|&stored| Some(stored) != place.area)?;
            Some(
                text!(realm; "Its row says ", stored, ", which a building that is not loaded could make true."),
            )
        };
        (context.unknown_spell(place).or_else(unlisted))
            .or_else(|| context.uncast_spell(&wanted))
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
    (cast.spawns.iter().find_map(of_spawn))
        .or_else(|| cast.rows.iter().find_map(of_template))
        .or(partial)
}
