//! Two players, or one player on two servers, standing at the same point.

use std::collections::BTreeMap;

use phasescope_core::{
    MapId, PhaseId, Realm, Rules, Session, SpawnId, SpawnKind, TemplateId, Verdict,
};
use serde::{Deserialize, Serialize};

use crate::logic::Fact;
use crate::{Subject, Text, text, words};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub map: MapId,
    pub a: Side,
    pub b: Side,
    /// How the two players and their servers differ.
    pub differences: Vec<Text>,
    /// Every spawn of the map, in the order of A's cohorts and then of A's exceptions.
    pub groups: Vec<Group>,
    /// The summons that A lacks, by B's guids.
    pub summoned_for_b: Vec<Group>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub rules: Rules,
    /// Ascending.
    pub phases: Vec<PhaseId>,
    pub visible_maps: Vec<MapId>,
    /// What this side alone sees, by entry, nearest first.
    pub only: Vec<Sighting>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    /// The entry's nearest such spawn.
    pub spawn: SpawnId,
    /// That spawn, or the entry of a summon, which the other side may not have.
    pub subject: Subject,
    pub label: String,
    pub count: usize,
}

/// The spawns of one of A's cohorts on which B has one verdict.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub cohort: usize,
    pub kind: SpawnKind,
    pub a: Verdict,
    pub b: Verdict,
    /// Ascending.
    pub guids: Vec<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SeenBy {
    OnlyA,
    OnlyB,
    Both,
    Neither,
    /// The verdict of at least one side is.
    Undetermined,
}

impl Group {
    pub fn seen_by(&self) -> SeenBy {
        match (self.a, self.b) {
            (Verdict::Visible, Verdict::Visible) => SeenBy::Both,
            (Verdict::Visible, Verdict::Hidden) => SeenBy::OnlyA,
            (Verdict::Hidden, Verdict::Visible) => SeenBy::OnlyB,
            (Verdict::Hidden, Verdict::Hidden) => SeenBy::Neither,
            _ => SeenBy::Undetermined,
        }
    }
}

impl Comparison {
    pub fn spawns(&self, seen_by: SeenBy) -> impl Iterator<Item = SpawnId> {
        spawns(self.groups.iter().chain(&self.summoned_for_b), seen_by)
    }
}

/// Compares two sessions on one world. B is judged where A stands.
pub fn compare(a: &Session, b: &Session) -> Comparison {
    let is_beside = (b.location(), b.player().area) == (a.location(), a.player().area)
        || b.location() == a.location() && a.realm().rules() != b.realm().rules();
    let b = &if is_beside { b.fork() } else { beside(a, b) };
    let (groups, summoned_for_b) = groups(a, b);
    let all = || groups.iter().chain(&summoned_for_b);
    let side = |session: &Session, seen_by| {
        let mut phases: Vec<PhaseId> = session.phasing().shift().ids().collect();
        phases.sort_unstable();
        let visible_maps = session.phasing().visible_maps().to_vec();
        Side {
            rules: session.realm().rules(),
            phases,
            visible_maps,
            only: sightings(session, spawns(all(), seen_by)),
        }
    };
    Comparison {
        map: a.player().map,
        a: side(a, SeenBy::OnlyA),
        b: side(b, SeenBy::OnlyB),
        differences: differences(a, b),
        groups,
        summoned_for_b,
    }
}

/// A's cohorts and then A's exceptions, and apart from them the summons that only B has.
fn groups(a: &Session, b: &Session) -> (Vec<Group>, Vec<Group>) {
    let (cohorts, theirs) = (a.realm().cohorts(a.player().map), b.verdicts());
    let own_exceptions = BTreeMap::from_iter(a.exceptions());
    let mut their_exceptions = BTreeMap::from_iter(b.exceptions());
    let mut groups = Vec::new();
    for (index, (cohort, own)) in cohorts.iter().zip(a.verdicts()).enumerate() {
        let mut split = BTreeMap::<Verdict, Vec<u32>>::new();
        for (&row, &guid) in cohort.rows.iter().zip(&cohort.guids) {
            let id = SpawnId {
                kind: cohort.kind,
                guid,
            };
            if !own_exceptions.contains_key(&id) {
                let verdict = their_exceptions
                    .remove(&id)
                    .unwrap_or(theirs[b.realm().cohort_index(row)]);
                split.entry(verdict).or_default().push(guid);
            }
        }
        if split.is_empty() {
            // The map needs a group for every cohort.
            split.insert(own, Vec::new());
        }
        groups.extend(split.into_iter().map(|(b, guids)| Group {
            cohort: index,
            kind: cohort.kind,
            a: own,
            b,
            guids,
        }));
    }
    let single = |cohort, id: SpawnId, a, b| Group {
        cohort,
        kind: id.kind,
        a,
        b,
        guids: vec![id.guid],
    };
    // Each session numbers its own summons, so they are matched by what made them and where.
    let identity = |session: &Session, id| {
        session
            .spawn(id)
            .map(|spawn| (spawn.template(), spawn.origin, spawn.location))
    };
    for (index, (&id, &own)) in (cohorts.len()..).zip(&own_exceptions) {
        let twin = if a.realm().spawn(id).is_some() {
            Some(id)
        } else {
            their_exceptions
                .keys()
                .copied()
                .find(|&other| identity(b, other) == identity(a, id))
        };
        let verdict = twin.and_then(|twin| {
            their_exceptions
                .remove(&twin)
                .or_else(|| Some(b.judge(twin)?.verdict))
        });
        groups.push(single(index, id, own, verdict.unwrap_or(Verdict::Hidden)));
    }
    let rest = (cohorts.len() + own_exceptions.len()..).zip(their_exceptions);
    let rest = rest.map(|(index, (id, verdict))| single(index, id, Verdict::Hidden, verdict));
    (groups, rest.collect())
}

/// An area that was picked for A, or that no terrain tells, holds for B too.
fn beside(a: &Session, b: &Session) -> Session {
    let mut there = b.visiting(a.location());
    if let Some(area) = a.player().area
        && a.area_source() == phasescope_core::AreaSource::Picked
    {
        _ = there.run(&phasescope_core::Command::Area(area));
    }
    there
}

fn spawns<'a>(
    groups: impl Iterator<Item = &'a Group>,
    seen_by: SeenBy,
) -> impl Iterator<Item = SpawnId> {
    let groups = groups.filter(move |group| group.seen_by() == seen_by);
    groups.flat_map(|group| {
        group.guids.iter().map(|&guid| SpawnId {
            kind: group.kind,
            guid,
        })
    })
}

fn sightings(session: &Session, spawns: impl Iterator<Item = SpawnId>) -> Vec<Sighting> {
    let (realm, here) = (session.realm(), session.location().point);
    let mut entries = BTreeMap::<TemplateId, ((u32, SpawnId), usize)>::new();
    for spawn in spawns.filter_map(|id| session.spawn(id)) {
        let near = (spawn.location.point.distance(here) as u32, spawn.id);
        let (nearest, count) = entries.entry(spawn.template()).or_insert((near, 0));
        (*nearest, *count) = (near.min(*nearest), *count + 1);
    }
    let mut entries: Vec<_> = entries.into_iter().collect();
    entries.sort_unstable_by_key(|&(_, nearest)| nearest);
    let sighting = |(template, ((_, spawn), count)): (TemplateId, ((u32, SpawnId), usize))| {
        let (subject, remark): (Subject, _) = match realm.spawn(spawn) {
            Some(_) => (spawn.into(), ""),
            None => (template.into(), ", summoned"),
        };
        Sighting {
            spawn,
            subject,
            label: subject.label(realm) + remark,
            count,
        }
    };
    entries.into_iter().map(sighting).collect()
}

fn differences(a: &Session, b: &Session) -> Vec<Text> {
    let (realm, players) = (a.realm(), [a.player(), b.player()]);
    let mut facts = vec![
        Fact::Race,
        Fact::Class,
        Fact::Gender,
        Fact::Level,
        Fact::Difficulty,
    ];
    for player in players {
        facts.extend(
            player
                .log
                .keys()
                .chain(&player.rewarded)
                .map(|&quest| Fact::Quest(quest)),
        );
        facts.extend(player.auras.iter().map(|aura| Fact::Aura(aura.spell)));
        facts.extend(player.events.iter().map(|&event| Fact::Event(event)));
        facts.extend(
            player
                .facts
                .iter()
                .map(|(&fact, &value)| Fact::Claim(fact, value, value)),
        );
    }
    facts.sort_unstable();
    facts.dedup();
    let server = |session: &Session| {
        let options = session.realm().options();
        format!(
            "{}{}",
            options.rules,
            if options.is_as_shipped() {
                " as shipped"
            } else {
                ""
            }
        )
    };
    let forced = |session: &Session| {
        let phases = session
            .player()
            .forced
            .iter()
            .map(|(phase, &on)| format!("{phase} {}", switch(on)));
        Some(phases.collect::<Vec<_>>().join(", "))
            .filter(|list| !list.is_empty())
            .unwrap_or_else(|| "none".into())
    };
    let fixed = [
        ("Rules".into(), [a, b].map(server)),
        (
            "GM tag".into(),
            players.map(|player| switch(player.gm).to_owned()),
        ),
        ("Forced phases".into(), [a, b].map(forced)),
    ];
    let values = facts.into_iter().map(|fact| {
        (
            name(realm, fact),
            players.map(|player| value(fact, fact.of(player))),
        )
    });
    let differing = fixed.into_iter().chain(values).filter(|(_, [a, b])| a != b);
    differing
        .map(|(name, [a, b]): (Text, _)| {
            text!(realm; name, ": ", a, " for A, ", b, " for B").capitalised()
        })
        .collect()
}

fn switch(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}

fn name(realm: &Realm, fact: Fact) -> Text {
    match fact {
        Fact::Quest(quest) => text!(realm; quest),
        Fact::Aura(spell) => text!(realm; "the aura of ", spell),
        Fact::Event(event) => text!(realm; event),
        Fact::Claim(fact, ..) => words::fact(realm, fact),
        Fact::Race => "race".into(),
        Fact::Class => "class".into(),
        Fact::Gender => "gender".into(),
        Fact::Level => "level".into(),
        Fact::Difficulty => "difficulty".into(),
    }
}

fn value(fact: Fact, value: u32) -> String {
    match fact {
        Fact::Quest(_) => words::state(phasescope_core::QuestState::ALL[value as usize]).into(),
        Fact::Claim(fact, set, _) if value == 1 => fact.spell_value(set),
        Fact::Claim(..) if value == 0 => "something else".into(),
        Fact::Claim(..) => "not set".into(),
        Fact::Aura(_) | Fact::Event(_) => switch(value != 0).into(),
        Fact::Race => words::name(words::RACES, value),
        Fact::Class => words::name(words::CLASSES, value),
        Fact::Gender => words::name(words::GENDERS, value),
        Fact::Level | Fact::Difficulty => value.to_string(),
    }
}
