//! The player at the start of a capture. No packet lists the quests that were turned in before it,
//! so those are the ones that its own quests require, and any that make the phases agree.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_analysis::supply::{self, Supply};
use phasescope_analysis::{QuestGraph, Subject, Text, pause, text};
use phasescope_core::{AreaId, Gated, Login, QuestId, QuestState, Session, Test, mask_allows};

use super::replay::{Replay, Start, log_in};
use super::sight::mismatches;
use super::track::{Look, Track};
use super::{BATCH, Setting};
use crate::{Entry, Event, Play};

/// How often a play is gone through again to try a quest.
const MOST_TRIALS: usize = 48;
const MOST_TOGETHER: usize = 3;

pub(super) fn bears_on_sight(gated: Gated) -> bool {
    matches!(
        gated,
        Gated::Phase(..) | Gated::Swap(_) | Gated::SpellArea(..) | Gated::Sight(..)
    )
}

/// The quests that rows ask about where the player is.
pub(crate) fn asked_quests(session: &Session) -> BTreeSet<QuestId> {
    let (realm, player) = (session.realm(), session.player());
    let is_here = |area: AreaId| area.0 == 0 || !realm.is_in_area_or_zone(player, area).is_no();
    let world = realm.world();
    let rows = Vec::from_iter(
        realm
            .all_spell_rows()
            .map(|row| &world.spell_areas[row])
            .filter(|row| is_here(row.area)),
    );
    let phasing = session.phasing();
    let phases = phasing
        .area_checks()
        .iter()
        .map(|check| Gated::Phase(world.phase_areas[check.row].area, check.phase));
    let swaps = phasing
        .swap_checks()
        .iter()
        .map(|check| Gated::Swap(check.swap));
    let lists = phases
        .chain(swaps)
        .chain(rows.iter().map(|row| Gated::SpellArea(row.spell, row.area)));
    let tested = lists
        .flat_map(|list| realm.tests(list))
        .filter_map(quest_of);
    let named = rows.iter().flat_map(|row| [row.quest_start, row.quest_end]);
    tested.chain(named).filter(|quest| quest.0 != 0).collect()
}

pub(crate) fn quest_of(test: Test) -> Option<QuestId> {
    match test {
        Test::Rewarded(quest) | Test::NotTaken(quest) | Test::QuestIn(quest, _) => Some(quest),
        Test::Taken(quest) | Test::Complete(quest) => Some(quest),
        _ => None,
    }
}

/// The quests that may or may not have been turned in before a play.
pub(crate) struct Unknown {
    graph: QuestGraph,
    /// Those whose state the capture or the user tells; `None` if all are told.
    told: Option<BTreeSet<QuestId>>,
    /// Those that were certainly not turned in.
    open: BTreeSet<QuestId>,
}

impl Unknown {
    pub fn new(setting: &Setting, play: &Play) -> Self {
        let played = play.entries.iter().filter_map(|entry| match entry.2 {
            Event::Quest(quest, _) => Some(quest),
            _ => None,
        });
        let stated = setting
            .stated
            .iter()
            .filter(|(_, state)| **state != QuestState::Rewarded);
        let told = BTreeSet::from_iter(played.clone().chain(setting.stated.keys().copied()));
        let open = played.filter(|&quest| !setting.realm.is_repeatable(quest));
        Self {
            graph: QuestGraph::new(&setting.realm),
            told: play.rewarded.is_none().then_some(told),
            open: open.chain(stated.map(|(&quest, _)| quest)).collect(),
        }
    }

    /// `login` with `quest` and its ancestors turned in, if that could be so and is not yet.
    pub fn with(&self, setting: &Setting, login: &Login, quest: QuestId) -> Option<Login> {
        let (told, ancestors) = (self.told.as_ref()?, self.graph.ancestors(quest));
        let is_free = !told.contains(&quest) && !login.quests.contains_key(&quest);
        let allows =
            |mask: u32, id: Option<u32>| mask == 0 || id.is_none_or(|id| mask_allows(mask, id));
        let is_barred = setting.realm.world().quests.get(&quest).is_some_and(|row| {
            login.level.is_some_and(|level| level < row.min_level)
                || !allows(row.race_mask, login.race)
                || !allows(row.class_mask, login.class)
        });
        if !is_free
            || is_barred
            || setting.realm.lacks_quest(quest)
            || ancestors.iter().any(|it| self.open.contains(it))
        {
            return None;
        }
        let mut login = login.clone();
        for earlier in ancestors.into_iter().chain([quest]) {
            login.quests.entry(earlier).or_insert(QuestState::Rewarded);
        }
        Some(login)
    }
}

/// `known` was turned in during the character's earlier plays.
pub(super) async fn start(
    setting: &Setting,
    (name, play): (&str, &Play),
    track: &Track,
    known: &mut BTreeSet<QuestId>,
    notes: &mut Vec<Text>,
) -> Option<Start> {
    let (realm, unknown) = (&setting.realm, Unknown::new(setting, play));
    let mut start = plain_start(setting, play, track)?;
    // A character who takes a quest again has been reset.
    if !known.is_disjoint(&unknown.open) {
        known.retain(|quest| {
            !unknown.open.contains(quest)
                && unknown
                    .graph
                    .ancestors(*quest)
                    .iter()
                    .all(|it| !unknown.open.contains(it))
        });
    }
    let mut earlier = BTreeMap::from_iter(
        known
            .iter()
            .chain(play.rewarded.iter().flatten())
            .map(|&it| (it, QuestState::Rewarded)),
    );
    let required = unknown
        .told
        .iter()
        .flatten()
        .filter(|quest| !setting.stated.contains_key(quest));
    let required = required.flat_map(|&quest| unknown.graph.ancestors(quest));
    earlier.extend(
        required
            .filter(|it| !unknown.open.contains(it))
            .map(|it| (it, QuestState::Rewarded)),
    );
    earlier.extend(&setting.stated);
    earlier.append(&mut start.login.quests);
    start.login.quests = earlier;

    if log_in(setting, &start.login).is_err() {
        // A later expansion's race or class.
        (start.login.race, start.login.class, start.login.gender) = (None, None, None);
    }
    if let Err(error) = log_in(setting, &start.login) {
        let packet = play.first_packet();
        notes.push(format!("{name}: the play from packet {packet} cannot be replayed, so only its sightings are compared: {error}.").into());
        return None;
    }
    if !start.knows_quests {
        return Some(start);
    }

    let mut best = trial(setting, play, track, &start, &unknown).await;
    let (mut tried, mut assumed, mut trials) = (BTreeSet::new(), Vec::new(), 0);
    while let Some(first) = best
        .helpful
        .iter()
        .copied()
        .find(|quest| !tried.contains(quest))
    {
        tried.insert(first);
        // A quest may also start a phase that a later one, just as unknown, has ended.
        let (mut other, mut quests, mut next) = (start.clone(), Vec::new(), Some(first));
        while let Some(quest) =
            next.filter(|_| quests.len() < MOST_TOGETHER && trials < MOST_TRIALS)
            && let Some(login) = unknown.with(setting, &other.login, quest)
        {
            (other.login, trials) = (login, trials + 1);
            quests.push(quest);
            let outcome = trial(setting, play, track, &other, &unknown).await;
            // Trading one fault for a shorter one would only move a real difference.
            if outcome.faults.is_subset(&best.faults) && outcome.faults.len() < best.faults.len() {
                (start, best) = (other, outcome);
                assumed.append(&mut quests);
                break;
            }
            next = outcome
                .helpful
                .into_iter()
                .find(|it| !best.helpful.contains(it));
        }
    }
    known.extend(&assumed);
    if !assumed.is_empty() {
        let quests = Text::list(realm, assumed, "and");
        notes.push(text!(realm; name, " does not tell what was turned in before packet ", play.first_packet(), ". The phases agree better with ", quests, " turned in, so that is assumed."));
    }
    Some(start)
}

/// What the first packets say.
fn plain_start(setting: &Setting, play: &Play, track: &Track) -> Option<Start> {
    let entries = &play.entries;
    let created = entries
        .iter()
        .find(|entry| matches!(entry.2, Event::Person(_)));
    let first_look = track.looks.first().map_or(entries.len(), |look| look.entry);
    // The auras and the zone follow the player's creation, and end at the first thing that is done.
    let is_deed = |entry: &&Entry| match entry.2 {
        Event::Quest(..)
        | Event::Teleport(_)
        | Event::Enter(..)
        | Event::Move(_)
        | Event::Level(_) => created.is_some_and(|created| entry.0 > created.0),
        _ => false,
    };
    let length = created.map_or(0, |_| {
        entries[..first_look]
            .iter()
            .take_while(|it| !is_deed(it))
            .count()
    });
    let mut login = Login::default();
    login.map = Some(play.first_map().or(track.guessed_map)?);
    login.at = entries.iter().find_map(|entry| match entry.2 {
        Event::Enter(_, at) | Event::Move(at) | Event::Teleport(at) => Some(at.into()),
        _ => None,
    });
    login.at = Some(
        login
            .at
            .or(track.visits.first().map(|visit| visit.at.into()))?,
    );
    for entry in &entries[..length] {
        match entry.2 {
            Event::Enter(map, at) => (login.map, login.at) = (Some(map), Some(at.into())),
            Event::Person(person) => {
                let told = |value: u8| (value != 0).then_some(u32::from(value));
                (login.race, login.class) = (told(person.race), told(person.class));
                (login.gender, login.level) = (told(person.gender), told(person.level));
            }
            Event::Quest(quest, state) => _ = login.quests.insert(quest, state),
            // One that a row gives by area comes by itself, and one with no source is a finding.
            Event::Aura(spell, true) if setting.matters(spell) => {
                let supply = supply::of_aura(&setting.realm, spell);
                login
                    .auras
                    .extend(matches!(supply, Supply::Quest | Supply::Deed).then_some(spell));
            }
            Event::Aura(spell, false) => login.auras.retain(|&it| it != spell),
            _ => {}
        }
    }
    let knows_quests = entries[..length]
        .iter()
        .any(|entry| matches!(entry.2, Event::Person(_)));
    Some(Start {
        login,
        entries: length,
        knows_quests,
    })
}

/// The phases, swaps and auras in which a session differs from the capture.
fn faults(
    setting: &Setting,
    replay: &Replay<'_>,
    session: &Session,
    look: &Look,
) -> Vec<(Subject, bool)> {
    let lacking = replay
        .auras
        .iter()
        .filter(|&&spell| session.player().has_aura(spell).is_no());
    let mut faults = mismatches(session, &setting.shifts[look.shift]);
    faults.extend(lacking.map(|&spell| (spell.into(), true)));
    faults
}

#[derive(Default)]
struct Trial {
    /// By look.
    faults: BTreeSet<(usize, Subject, bool)>,
    /// The quests that would lessen some.
    helpful: Vec<QuestId>,
}

async fn trial(
    setting: &Setting,
    play: &Play,
    track: &Track,
    start: &Start,
    unknown: &Unknown,
) -> Trial {
    let Ok(mut replay) = Replay::new(setting, &play.entries, start, Vec::new()) else {
        return Trial::default();
    };
    let (mut trial, mut met) = (Trial::default(), BTreeSet::new());
    for (index, look) in track
        .looks
        .iter()
        .enumerate()
        .filter(|(_, look)| look.at.is_some())
    {
        replay.advance(look.entry, look.time);
        let found = faults(setting, &replay, &replay.session, look);
        trial.faults.extend(
            found
                .iter()
                .map(|&(subject, there)| (index, subject, there)),
        );
        if !found.is_empty() && met.insert((found.clone(), replay.session.player().area)) {
            let snapshot = replay.snapshot();
            for quest in asked_quests(&replay.session) {
                let other = unknown
                    .with(setting, &snapshot, quest)
                    .and_then(|it| log_in(setting, &it).ok());
                let helps = other.is_some_and(|other| {
                    faults(setting, &replay, &other, look).len() < found.len()
                });
                trial.helpful.extend(helps.then_some(quest));
            }
        }
        if index % BATCH == 0 {
            pause().await;
        }
    }
    trial
}
