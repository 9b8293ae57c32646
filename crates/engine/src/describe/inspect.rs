//! The inspector of any subject: its verdict, its rows, and what can be done to it.

use phasescope_analysis::{Explanation, Node, Subject, Text, browse, text, why};
use phasescope_core::{AreaId, Location, Realm, Session, Verdict};

use super::actions::actions;
use super::columns::columns;
use super::contents::is_sound;
use crate::Engine;
use crate::api::{Failure, Headline, Inspection, Section};

/// How many spawns are visited to find one that stands in an area. Each may read a tile.
const MAX_VISITS: usize = 48;

pub fn inspect(engine: &Engine, subject: Subject) -> Result<Box<Inspection>, Failure> {
    let (session, realm) = (engine.session(), engine.session().realm());
    let (noun, id) = subject.noun();
    let needs_row = subject.spawn().is_some()
        || subject.template().is_some()
        || matches!(subject, Subject::Trigger(_));
    let spawn = subject.spawn().and_then(|id| session.spawn(id));
    let summon = spawn.filter(|spawn| realm.spawn(spawn.id).is_none());
    if spawn.is_none() && subject.spawn().is_some() && id >= Session::FIRST_SUMMON {
        return Err(Failure::new(format!(
            "summoned {noun} {id} is not in the world now"
        )));
    }
    if needs_row && spawn.is_none() {
        require_known(realm, subject)?;
    }
    let explanation = why::why(
        session,
        subject,
        &engine
            .project()
            .alternatives(engine.saved_session(), session),
    );
    let summoned = if summon.is_some() { "summoned " } else { "" };
    let kind = Text::from(format!("{summoned}{noun} {id}"))
        .capitalised()
        .text;
    let summoner = summon.map(|spawn| {
        let table = realm.world().provenance.cite(spawn.origin).table;
        Section {
            title: "Summoned by".into(),
            total: 1,
            items: vec![Node::fact(format!("a row of {table}")).citing(realm, [spawn.origin])],
        }
    });
    let facts = columns(session, subject)
        .into_iter()
        .filter(|(_, value)| !value.is_empty());
    Ok(Box::new(Inspection {
        subject,
        title: summon
            .map_or(subject, |spawn| spawn.template().into())
            .name(realm)
            .map_or_else(|| kind.clone(), str::to_owned),
        subtitle: kind,
        headline: explanation
            .as_ref()
            .map(|explanation| headline(session, subject, explanation)),
        explanation,
        facts: facts
            .map(|(name, value)| (name.to_owned(), value))
            .collect(),
        sections: summoner
            .into_iter()
            .chain(browse::sections(session, subject))
            .collect(),
        location: location(session, subject),
        actions: spawn.map(|spawn| actions(realm, spawn)).unwrap_or_default(),
    }))
}

/// Of a trigger that the player is outside, what matters is whether it fires for one who walks in.
fn headline(session: &Session, subject: Subject, explanation: &Explanation) -> Headline {
    let realm = session.realm();
    let on_entry = || {
        let Subject::Trigger(id) = subject else {
            return None;
        };
        let inside = why::why(&session.visiting(location(session, subject)?), subject, &[])?;
        let (label, verb) = match inside.verdict {
            Verdict::Visible => ("Teleports on entry", " teleports"),
            Verdict::Undetermined => ("May teleport on entry", " may teleport"),
            Verdict::Hidden => return None,
        };
        let target = realm.teleport(id)?.target.map;
        let summary = text!(realm; id, verb, " the player to ", target, " on entry. They are outside it now.");
        Some(Headline {
            verdict: inside.verdict,
            label: label.to_owned(),
            summary: summary.capitalised(),
        })
    };
    let on_entry = (explanation.verdict == Verdict::Hidden).then(on_entry);
    on_entry.flatten().unwrap_or_else(|| Headline {
        verdict: explanation.verdict,
        label: why::outcome(subject, explanation.verdict).to_owned(),
        summary: explanation.summary.clone(),
    })
}

pub fn require_known(realm: &Realm, subject: Subject) -> Result<(), Failure> {
    let (noun, id) = subject.noun();
    let unknown = || Failure::new(format!("{noun} {id} is not in the loaded tables"));
    is_known(realm, subject).then_some(()).ok_or_else(unknown)
}

/// Whether any loaded row is or names the subject.
pub fn is_known(realm: &Realm, subject: Subject) -> bool {
    let world = realm.world();
    match subject {
        Subject::Map(map) | Subject::Swap(map) => {
            world.maps.contains_key(&map) || !realm.rows_on(map).is_empty()
        }
        Subject::Area(area) => realm.area_map(area).is_some() || !realm.phase_rows(area).is_empty(),
        Subject::Phase(phase) => {
            world.phases.contains_key(&phase)
                || world.phase_areas.iter().any(|row| row.phase == phase)
                || phase.0 != 0 && world.spawns.iter().any(|spawn| spawn.phase == phase)
        }
        Subject::Group(group) => realm
            .group(group)
            .is_some_and(|members| !members.is_empty()),
        Subject::Quest(quest) => {
            world.quests.contains_key(&quest)
                || !realm.spell_rows_of_quest(quest).is_empty()
                || realm
                    .givers(quest)
                    .chain(realm.enders(quest))
                    .next()
                    .is_some()
                || world
                    .conditions
                    .iter()
                    .any(|row| realm.test(row).quest() == Some(quest))
        }
        Subject::Spell(spell) => {
            world.spells.contains_key(&spell) || !realm.spell_rows(spell).is_empty()
        }
        Subject::Trigger(id) => {
            realm.trigger(id).is_some() || world.teleports.iter().any(|row| row.trigger == id)
        }
        Subject::Event(event) => world.events.contains_key(&event),
        Subject::Creature(_) | Subject::Gameobject(_) => {
            subject.spawn().is_some_and(|id| realm.spawn(id).is_some())
        }
        Subject::CreatureEntry(_) | Subject::GameobjectEntry(_) => {
            subject.template().is_some_and(|id| {
                world.templates.contains_key(&id)
                    || realm.spawns_of(id).next().is_some()
                    || realm
                        .given_by(id)
                        .chain(realm.ended_by(id))
                        .next()
                        .is_some()
            })
        }
    }
}

fn location(session: &Session, subject: Subject) -> Option<Location> {
    let realm = session.realm();
    let first_of = |template| session.spawns_of(template).next();
    let spawn = match subject {
        Subject::Trigger(id) => {
            return realm.trigger(id).filter(is_sound).map(|trigger| Location {
                map: trigger.map,
                point: trigger.centre,
                orientation: 0.0,
            });
        }
        Subject::Quest(quest) => realm
            .givers(quest)
            .chain(realm.enders(quest))
            .find_map(|row| first_of(row.template)),
        Subject::Area(area) => return place_in(session, area),
        _ => subject
            .spawn()
            .and_then(|id| session.spawn(id))
            .or_else(|| first_of(subject.template()?)),
    };
    spawn.map(|spawn| spawn.location)
}

/// Where a spawn of the area stands. Rows often name a neighbour, so the ground has the last word.
fn place_in(session: &Session, area: AreaId) -> Option<Location> {
    let realm = session.realm();
    let spawns = realm.world().spawns.iter();
    let own = spawns.clone().filter(|spawn| spawn.area == area);
    let of_zone = spawns.filter(|spawn| spawn.zone == area && spawn.area != area);
    let places = Vec::from_iter(own.chain(of_zone).map(|spawn| spawn.location));
    let stride = places.len().div_ceil(MAX_VISITS).max(1);
    let mut best = None;
    for place in places.into_iter().step_by(stride) {
        match session.visiting(place).player().area {
            Some(found) if found == area => return Some(place),
            Some(found) if !realm.ancestry(found).contains(&area) => {}
            _ => best = best.or(Some(place)),
        }
    }
    best
}
