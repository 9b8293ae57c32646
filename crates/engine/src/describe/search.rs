//! Finds anything by name or id.

use std::collections::BTreeSet;

use phasescope_analysis::{Subject, counted, remoteness};
use phasescope_core::world::{NamedLocation, Spawn};
use phasescope_core::{
    AreaId, Command, EventId, GroupId, MapId, PhaseId, QuestId, Realm, Session, SpellId, TriggerId,
};

use super::inspect::is_known;
use crate::api::{Hit, Target};

/// An entry with at most this many spawns is listed as those spawns.
const FEW_SPAWNS: usize = 4;

pub fn search(session: &Session, query: &str) -> Vec<Hit> {
    let (realm, query) = (session.realm(), query.trim().to_lowercase());
    if query.is_empty() || query.len() > Command::MAX_LENGTH {
        return Vec::new();
    }
    if let Ok(go @ (Command::Go(_) | Command::GoTo(_))) = query.parse() {
        return vec![Hit {
            title: "Go there".into(),
            detail: go.to_string(),
            target: Target::Run(go.to_string()),
            verdict: None,
        }];
    }
    let narrowed = query
        .split_once(' ')
        .map(|(kind, name)| by_name(session, noun(kind), name));
    let subjects = (by_id(session, &query).into_iter())
        .chain(narrowed.into_iter().flatten())
        .chain(by_name(session, "", &query));
    let mut seen = BTreeSet::new();
    let subjects = subjects
        .flat_map(|subject| expanded(session, subject))
        .filter(|&subject| seen.insert(subject));
    let places = realm
        .world()
        .named_locations
        .iter()
        .filter(|place| rank(&place.name, &query).is_some());
    subjects
        .map(|subject| hit(session, subject))
        .chain(places.map(|place| place_hit(realm, place)))
        .take(Hit::MOST)
        .collect()
}

/// `250215`, or `quest 28598`.
fn by_id(session: &Session, query: &str) -> Vec<Subject> {
    let (kind, number) = query.rsplit_once(' ').unwrap_or(("", query));
    let Ok(id) = number.parse() else {
        return Vec::new();
    };
    let candidates = [
        Subject::Creature(id),
        QuestId(id).into(),
        Subject::CreatureEntry(id),
        PhaseId(id).into(),
        AreaId(id).into(),
        MapId(id).into(),
        TriggerId(id).into(),
        SpellId(id).into(),
        GroupId(id).into(),
        EventId(id).into(),
        Subject::Gameobject(id),
        Subject::GameobjectEntry(id),
    ];
    let kind = noun(kind.trim());
    // A quest or spell can be given to the player although no table names it.
    let is_givable = |subject| {
        !kind.is_empty()
            && matches!(
                subject,
                Subject::Quest(_) | Subject::Spell(_) | Subject::Phase(_)
            )
    };
    candidates
        .into_iter()
        .filter(|&subject| {
            let is_present = subject
                .spawn()
                .is_some_and(|id| session.spawn(id).is_some());
            subject.noun().0.contains(kind)
                && (is_present || is_known(session.realm(), subject) || is_givable(subject))
        })
        .collect()
}

/// Our word for a kind of subject.
fn noun(word: &str) -> &str {
    match word {
        "npc" | "guid" => "creature",
        "aura" => "spell",
        "zone" => "area",
        "gameobject" => "game object",
        other => other,
    }
}

/// The subjects of one `kind`, or with an empty one of any.
fn by_name(session: &Session, kind: &str, query: &str) -> Vec<Subject> {
    let (realm, here) = (session.realm(), session.location());
    let world = realm.world();
    let templates = world
        .templates
        .iter()
        .map(|(&id, row)| (Subject::from(id), &row.name));
    let names = (world
        .quests
        .iter()
        .map(|(&id, row)| (Subject::from(id), &row.title)))
    .chain(templates)
    .chain(world.areas.iter().map(|row| (row.id.into(), &row.name)))
    .chain(world.maps.iter().map(|(&id, row)| (id.into(), &row.name)))
    .chain(
        world
            .teleports
            .iter()
            .map(|row| (row.trigger.into(), &row.name)),
    )
    .chain(world.events.iter().map(|(&id, name)| (id.into(), name)))
    .chain(world.phases.iter().map(|(&id, row)| (id.into(), &row.name)))
    .chain(world.spells.iter().map(|(&id, row)| (id.into(), &row.name)));
    let is_idle = |subject: Subject| match subject {
        Subject::Spell(spell) => {
            realm.spell_rows(spell).is_empty() && realm.phase_effects(spell).next().is_none()
        }
        _ => subject
            .template()
            .is_some_and(|template| session.spawns_of(template).next().is_none()),
    };
    let is_of_kind =
        |subject: Subject| kind.is_empty() || subject.noun().0.trim_end_matches(" entry") == kind;
    let mut found: Vec<_> = names
        .filter(|&(subject, _)| is_of_kind(subject))
        .filter_map(|(subject, name)| Some((rank(name, query)?, is_idle(subject), subject)))
        .collect();
    found.sort_by_key(|&(rank, idle, _)| (rank > 0, idle, rank));
    // An NPC often has an entry for each place that it stands in.
    let entry =
        |&(rank, idle, subject): &(u8, bool, Subject)| subject.template().map(|_| (rank, idle));
    for equals in found.chunk_by_mut(|a, b| entry(a).is_some() && entry(a) == entry(b)) {
        equals.sort_by_cached_key(|&(.., subject)| {
            let spawns = entry_spawns(session, subject);
            spawns.map(|spawn| remoteness(here, spawn.location)).min()
        });
    }
    found
        .into_iter()
        .take(Hit::MOST)
        .map(|(.., subject)| subject)
        .collect()
}

/// 0 for the whole name, 1 for its start, 2 for every word somewhere in it.
fn rank(name: &str, query: &str) -> Option<u8> {
    // Most names are ASCII and do not match, and are turned away without a copy.
    let first = query.split_whitespace().next()?.as_bytes();
    if name.is_ascii()
        && !name
            .as_bytes()
            .windows(first.len())
            .any(|part| part.eq_ignore_ascii_case(first))
    {
        return None;
    }
    let name = name.to_lowercase();
    let has_words = query.split_whitespace().all(|word| name.contains(word));
    has_words.then(|| u8::from(name != query) + u8::from(!name.starts_with(query)))
}

/// An entry's few spawns, the nearest to the player first.
fn expanded(session: &Session, subject: Subject) -> Vec<Subject> {
    let spawns = entry_spawns(session, subject);
    let mut spawns: Vec<_> = spawns.take(FEW_SPAWNS + 1).collect();
    if !(1..=FEW_SPAWNS).contains(&spawns.len()) {
        return vec![subject];
    }
    let here = session.location();
    spawns.sort_by_key(|spawn| remoteness(here, spawn.location));
    spawns.iter().map(|spawn| spawn.id.into()).collect()
}

/// Empty for a subject that is not an entry.
fn entry_spawns(session: &Session, subject: Subject) -> impl Iterator<Item = &Spawn> {
    subject
        .template()
        .into_iter()
        .flat_map(|template| session.spawns_of(template))
}

fn hit(session: &Session, subject: Subject) -> Hit {
    let realm = session.realm();
    let name_of = |subject: Subject| {
        subject
            .name(realm)
            .map_or_else(|| subject.label(realm), str::to_owned)
    };
    let (noun, id) = subject.noun();
    let spawn = subject.spawn().and_then(|id| session.spawn(id));
    let summon = spawn.filter(|spawn| realm.spawn(spawn.id).is_none());
    let place = match (spawn, subject.template(), subject) {
        _ if summon.is_some() => Some("summoned".into()),
        (Some(spawn), ..) => Some(name_of(
            realm
                .area(spawn.area)
                .map_or(spawn.location.map.into(), |area| area.id.into()),
        )),
        (_, Some(template), _) => Some(counted(session.spawns_of(template).count(), "spawn")),
        (.., Subject::Area(area)) => realm.parent(area).map(|parent| name_of(parent.into())),
        _ => None,
    };
    let on_this_map = spawn.filter(|spawn| spawn.location.map == session.player().map);
    Hit {
        title: name_of(summon.map_or(subject, |spawn| spawn.template().into())),
        detail: [format!("{noun} {id}")]
            .into_iter()
            .chain(place)
            .collect::<Vec<_>>()
            .join(" · "),
        target: Target::Inspect(subject),
        verdict: on_this_map
            .and_then(|spawn| session.judge(spawn.id))
            .map(|judgement| judgement.verdict),
    }
}

fn place_hit(realm: &Realm, place: &NamedLocation) -> Hit {
    let detail = format!(
        "game_tele · {}",
        Subject::Map(place.location.map).label(realm)
    );
    Hit {
        title: place.name.clone(),
        detail,
        target: Target::Run(Command::GoTo(place.location).to_string()),
        verdict: None,
    }
}
