//! Cuts a play into steps, and tells it as a storyline.

use std::collections::BTreeMap;
use std::ops::Range;

use phasescope_analysis::storyline::{Lane, Scope, StoryStep, Storyline};
use phasescope_analysis::{Subject, Text, text};
use phasescope_core::{AreaId, Point, QuestId, QuestState, Realm, TemplateId, Verdict};

use super::pairing::Pairing;
use super::replay::Replay;
use super::sight::in_words;
use super::track::{LEAD, changes_view, is_change};
use super::{Run, Setting};
use crate::{Capture, Entry, Event, Moment, Replayed, State};

/// The yards between two steps of a walk.
const LEG: f32 = 60.0;

pub(crate) struct Step {
    pub entries: Range<usize>,
    pub is_walk: bool,
    /// Its phase packet, or else its first.
    pub packet: u32,
}

/// Changes that follow one another closely are one step, with the objects that they bring.
pub(super) fn cut(setting: &Setting, entries: &[Entry]) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let (mut last_change, mut origin) = (entries.first().map_or(0, |entry| entry.1), None::<Point>);
    let mut is_far = false;
    for (index, &Entry(packet, time, event)) in entries.iter().enumerate() {
        let (changes, is_close) = (
            is_change(setting, event),
            time.saturating_sub(last_change) <= LEAD,
        );
        let was_walk = steps.last().map(|step| step.is_walk);
        let starts = match (was_walk, event) {
            (None, _) => true,
            (Some(was_walk), _) if changes => was_walk || !is_close,
            (Some(true), Event::Move(_)) => is_far,
            (Some(false), Event::Move(_)) => !is_close,
            _ => false,
        };
        if starts {
            steps.push(Step {
                entries: index..index,
                is_walk: !changes && index > 0,
                packet,
            });
            origin = None;
        }
        if let Event::Move(at) = event {
            is_far = origin.get_or_insert(at).distance(at) >= LEG;
        }
        last_change = if changes { time } else { last_change };
        if let Some(step) = steps.last_mut() {
            step.entries.end = index + 1;
            step.packet = if matches!(event, Event::Phases(_)) {
                packet
            } else {
                step.packet
            };
        }
    }
    steps
}

impl Run {
    /// The last step at or before an entry that is not a walk.
    pub fn step_before(&self, entry: usize) -> usize {
        let after = self
            .steps
            .partition_point(|step| step.entries.start <= entry);
        self.steps[..after]
            .iter()
            .rposition(|step| !step.is_walk)
            .unwrap_or(0)
    }
}

pub(super) fn tell(
    setting: &Setting,
    run: &Run,
    pairing: &Pairing,
    mut replay: Replay<'_>,
) -> Replayed {
    let (realm, capture, entries) = (
        &setting.realm,
        &setting.captures[run.file],
        run.entries(setting),
    );
    replay.advance(entries.len(), 0);
    let (mut steps, mut moments, mut told) = (Vec::new(), Vec::new(), 0);
    // The steps at which each lane starts or stops.
    let mut switches: BTreeMap<Subject, Vec<usize>> = BTreeMap::new();
    let mut logged = BTreeMap::new();
    let mut held: Vec<Subject> = Vec::new();
    let is_whole = run.start.as_ref().is_some_and(|start| start.knows_quests);
    held.extend(
        setting
            .shifts
            .last()
            .filter(|_| is_whole)
            .iter()
            .flat_map(|it| &it.phases)
            .map(|&it| Subject::from(it)),
    );
    for (index, (step, &(commands, area))) in
        run.steps.iter().zip(&replay.step_commands).enumerate()
    {
        let own = &entries[step.entries.clone()];
        let (mut came, mut went) = (Vec::new(), Vec::new());
        let (before, mut quest) = (if index == 0 { Vec::new() } else { held.clone() }, None);
        for entry in own {
            match entry.2 {
                Event::Came(object, _) => came.push(object),
                Event::Went(object) => went.push(object),
                Event::Quest(id, state) if index > 0 => quest = quest.or(Some((id, state))),
                Event::Phases(shift) => {
                    held.retain(|it| matches!(it, Subject::Spell(_)));
                    for shift in capture.shifts.get(shift as usize).into_iter() {
                        held.extend(shift.phases.iter().map(|&phase| Subject::from(phase)));
                        held.extend(shift.visible_maps.iter().map(|&map| Subject::Swap(map)));
                    }
                }
                Event::Aura(spell, on) if setting.matters(spell) => {
                    held.retain(|it| *it != spell.into());
                    held.extend(on.then_some(Subject::from(spell)));
                }
                _ => {}
            }
        }
        let changed = before
            .iter()
            .chain(&held)
            .filter(|it| before.contains(it) != held.contains(it));
        changed.for_each(|&subject| switches.entry(subject).or_default().push(index));
        steps.push(StoryStep {
            quest: quest.map(|it| it.0),
            state: quest.map_or(QuestState::None, |it| it.1),
            text: caption(setting, capture, own, index == 0, area, &logged),
            commands: replay.commands[told..commands].to_vec(),
            area,
            appeared: came.len(),
            vanished: went.len(),
            next: None,
            remark: None,
        });
        let [came, went] = [came, went].map(|objects| roll_call(realm, capture, pairing, &objects));
        moments.push(Moment {
            packet: step.packet,
            seconds: own[0].1 / 1000,
            came,
            went,
        });
        logged.extend(own.iter().filter_map(|entry| match entry.2 {
            Event::Quest(quest, state) => Some((quest, state)),
            _ => None,
        }));
        told = commands;
    }
    let mut lanes = Vec::from_iter(switches);
    lanes.sort_by_key(|(subject, at)| {
        (
            matches!(subject, Subject::Spell(_)),
            matches!(subject, Subject::Swap(_)),
            at[0],
        )
    });
    let lane = |(subject, at): (Subject, Vec<usize>)| Lane {
        subject,
        label: subject.label(realm),
        cells: Vec::from_iter((0..steps.len()).map(
            |step| match at.partition_point(|&it| it <= step) % 2 {
                1 => Verdict::Visible,
                _ => Verdict::Hidden,
            },
        )),
    };
    let storyline = Storyline {
        scope: Scope::Zone(replay.zone().unwrap_or_default()),
        title: capture.name.clone(),
        lanes: lanes.into_iter().map(lane).collect(),
        steps,
        skipped: Vec::new(),
        notes: Vec::new(),
    };
    Replayed {
        file: run.file,
        login: replay.login,
        storyline,
        moments,
    }
}

/// `Hogger (80531) and 3 × Wolf (entry 69)`.
fn roll_call(realm: &Realm, capture: &Capture, pairing: &Pairing, objects: &[u32]) -> Text {
    let mut by_entry: BTreeMap<TemplateId, Vec<u32>> = BTreeMap::new();
    for &index in objects {
        let object = capture.objects.get(index as usize);
        object
            .into_iter()
            .for_each(|it| by_entry.entry(it.template).or_default().push(index));
    }
    let name = |(template, objects): (TemplateId, Vec<u32>)| match (
        objects.len(),
        pairing.row(objects[0]),
    ) {
        (1, Some(row)) => text!(realm; row),
        (1, None) => text!(realm; template),
        (count, _) => text!(realm; count, " × ", template),
    };
    Text::list(realm, by_entry.into_iter().map(name), "and")
}

fn caption(
    setting: &Setting,
    capture: &Capture,
    entries: &[Entry],
    is_first: bool,
    area: Option<AreaId>,
    logged: &BTreeMap<QuestId, QuestState>,
) -> Text {
    let realm: &Realm = &setting.realm;
    let has_entered = entries
        .iter()
        .any(|entry| matches!(entry.2, Event::Person(_)));
    let mut told = Vec::from_iter(
        entries
            .iter()
            .map(|entry| entry.2)
            .filter(|&it| is_change(setting, it)),
    );
    // A cause can trail its effect in the file.
    told.sort_by_key(|&event| match event {
        Event::Enter(..) | Event::Person(_) => 0,
        _ if !changes_view(setting, event) => 1,
        Event::Phases(_) => 3,
        _ => 2,
    });
    let clauses = Vec::from_iter(told.into_iter().filter_map(|event| {
        Some(match event {
            Event::Enter(map, _) if is_first => text!(realm; "logs in on ", map),
            Event::Enter(map, _) => text!(realm; "goes to ", map),
            Event::Person(person) if is_first => text!(realm; "is ", person.to_string()),
            Event::Teleport(_) => {
                text!(realm; "teleports", area.map(|area| text!(realm; " to ", area)))
            }
            Event::Level(level) => text!(realm; "reaches level ", level),
            Event::Quest(quest, state)
                if is_first && has_entered && state != QuestState::Rewarded =>
            {
                text!(realm; "has ", quest)
            }
            Event::Quest(quest, QuestState::Complete)
                if logged.get(&quest) != Some(&QuestState::Taken) =>
            {
                text!(realm; "takes and completes ", quest)
            }
            Event::Quest(quest, state) => text!(realm; verb(state), quest),
            Event::Aura(spell, on) => text!(realm; if on { "gains " } else { "loses " }, spell),
            Event::Phases(shift) => {
                let shift = capture.shifts.get(shift as usize)?;
                let swaps = shift.visible_maps.iter().map(|&map| Subject::Swap(map));
                let swaps = (!shift.visible_maps.is_empty())
                    .then(|| text!(realm; " with ", Text::list(realm, swaps, "and")));
                text!(realm; "is sent ", in_words(realm, shift), swaps)
            }
            Event::State(state, on) => Text::from(match (state, on) {
                (State::Gm, true) => "turns the GM tag on",
                (State::Gm, false) => "turns the GM tag off",
                (State::Ghost, true) => "is a ghost",
                (State::Ghost, false) => "comes back to life",
                (State::FarSight, true) => "looks through other eyes",
                (State::FarSight, false) => "has the own view back",
            }),
            Event::Lost(_) => "is sent a packet that cannot be read".into(),
            _ => return None,
        })
    }));
    match clauses.is_empty() {
        true if is_first => "The capture starts".into(),
        true => text!(realm; "Walks", area.map(|area| text!(realm; " in ", area))),
        false => Text::list(realm, clauses, "and").capitalised(),
    }
}

fn verb(state: QuestState) -> &'static str {
    match state {
        QuestState::None => "abandons ",
        QuestState::Taken => "takes ",
        QuestState::Complete => "completes ",
        QuestState::Failed => "fails ",
        QuestState::Rewarded => "turns in ",
    }
}
