//! Plays captures on a realm, and gathers what they show of each row and each phase.

pub(crate) mod earlier;
pub(crate) mod evidence;
mod observer;
pub(crate) mod pairing;
pub(crate) mod replay;
pub(crate) mod sight;
pub(crate) mod steps;
pub(crate) mod track;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use phasescope_analysis::{Resumable, Text, counted, pause, text};
use phasescope_core::{MapId, QuestId, QuestState, Realm, SharedGround, SpellId, Test};

use crate::{Capture, Entry, Event, Form, Play, Report, Shift, compare, infer};
use evidence::Evidence;
use observer::Observer;
use pairing::Pairing;
use replay::{Replay, Start};
use steps::Step;
use track::Track;

/// How many looks are played between pauses.
pub(crate) const BATCH: usize = 32;

/// What to study.
pub struct Brief {
    pub realm: Arc<Realm>,
    pub ground: SharedGround,
    pub captures: Vec<Capture>,
    /// What the user says of quests before the captures.
    pub quests: BTreeMap<QuestId, QuestState>,
    pub infers: bool,
}

/// The brief, and what is worked out once for all its captures.
pub(crate) struct Setting {
    pub realm: Arc<Realm>,
    pub ground: SharedGround,
    pub captures: Vec<Capture>,
    pub stated: BTreeMap<QuestId, QuestState>,
    /// Every capture's, once each. The last is that of a player with no phase.
    pub shifts: Vec<Shift>,
    /// The auras that a condition or a `spell_area` row asks about.
    tested_auras: BTreeSet<SpellId>,
}

/// One play, or one file of SQL.
pub(crate) struct Run {
    pub file: usize,
    pub track: Track,
    pub steps: Vec<Step>,
    /// `None` for SQL, and where no player can be put.
    pub start: Option<Start>,
    /// Its place in [`Report::replays`].
    pub replay: Option<usize>,
}

pub(crate) struct Study {
    pub setting: Setting,
    pub runs: Vec<Run>,
    pub evidence: Evidence,
}

pub fn start_study(brief: Brief) -> Resumable<Report> {
    Resumable::new(async move {
        let (infers, mut report) = (brief.infers, Report::default());
        let study = Study::new(Setting::new(brief), &mut report).await;
        report.matched = study
            .evidence
            .rows
            .values()
            .filter(|row| row.is_seen())
            .count();
        compare::compare(&study, &mut report).await;
        if infers {
            report.inference = Some(infer::infer(&study, &report).await);
        }
        report
    })
}

impl Setting {
    fn new(
        Brief {
            realm,
            ground,
            captures,
            quests,
            ..
        }: Brief,
    ) -> Self {
        let mut shifts: Vec<Shift> = Vec::new();
        let plain = Self::plain_shift(&realm);
        for shift in captures.iter().flat_map(|capture| &capture.shifts) {
            if *shift != plain && !shifts.contains(shift) {
                shifts.push(shift.clone());
            }
        }
        shifts.push(plain);
        let gating = realm
            .condition_lists()
            .filter(|(gated, _)| earlier::bears_on_sight(*gated));
        let tested =
            gating
                .flat_map(|(gated, _)| realm.tests(gated))
                .filter_map(|test| match test {
                    Test::Aura(spell, _) => Some(spell),
                    _ => None,
                });
        let rows = realm.world().spell_areas.iter();
        let required = rows.map(|row| SpellId(row.aura_spell.unsigned_abs()));
        let tested_auras = tested.chain(required).collect();
        Self {
            realm,
            ground,
            captures,
            stated: quests,
            shifts,
            tested_auras,
        }
    }

    fn plain_shift(realm: &Realm) -> Shift {
        let shift = realm.held_shift([], 0);
        Shift {
            phases: shift.ids().collect(),
            flags: Some(shift.flags),
            visible_maps: Vec::new(),
        }
    }

    /// The index in `shifts` of one of a capture's.
    pub fn shift_index(&self, capture: &Capture, own: u32) -> Option<usize> {
        let own = capture.shifts.get(own as usize)?;
        self.shifts.iter().position(|shift| shift == own)
    }

    /// Whether an aura can change what the player sees.
    pub fn matters(&self, spell: SpellId) -> bool {
        let realm = &self.realm;
        let by_effect = match realm.effects(spell) {
            Some(mut effects) => effects.any(|it| it.detection().or(it.invisibility()).is_some()),
            None => !realm.spell_rows(spell).is_empty(),
        };
        by_effect
            || realm.phase_effects(spell).next().is_some()
            || self.tested_auras.contains(&spell)
    }

    /// The map on which most of an excerpt's objects stand near a row of theirs.
    fn likely_map(&self, capture: &Capture, play: &Play) -> Option<MapId> {
        const NEAR: f32 = 50.0;
        const ASKED: usize = 200;
        let mut votes: BTreeMap<MapId, usize> = BTreeMap::new();
        let creates = play.entries.iter().filter_map(|entry| match entry.2 {
            Event::Came(object, at) => Some((capture.objects.get(object as usize)?, at)),
            _ => None,
        });
        for (object, at) in creates.take(ASKED) {
            let mut rows = self
                .realm
                .spawns_of(object.template)
                .map(|row| row.location);
            let near = rows.find(|row| row.point.distance(at) < NEAR);
            near.into_iter()
                .for_each(|row| *votes.entry(row.map).or_default() += 1);
        }
        votes
            .into_iter()
            .max_by_key(|&(_, votes)| votes)
            .map(|(map, _)| map)
    }
}

impl Study {
    async fn new(setting: Setting, report: &mut Report) -> Self {
        let (mut runs, mut evidence) = (Vec::new(), Evidence::default());
        for (file, capture) in setting.captures.iter().enumerate() {
            let run = |track, start| Run {
                file,
                track,
                steps: Vec::new(),
                start,
                replay: None,
            };
            if capture.form == Form::Sql {
                let run = run(Track::of_rows(&setting, capture), None);
                let pairing = Pairing::new(&setting, capture, &run.track).await;
                evidence.add_visits(&setting, (runs.len(), &run), &pairing);
                report.notes.extend(sql_note(capture));
                runs.push(run);
            }
            // What each character is known to have turned in.
            let mut rewarded: BTreeMap<u32, BTreeSet<QuestId>> = BTreeMap::new();
            for play in &capture.plays {
                let has_map = play.has_login || play.first_map().is_some();
                let map = (!has_map)
                    .then(|| setting.likely_map(capture, play))
                    .flatten();
                let track = Track::of_play(&setting, capture, play, map);
                report
                    .notes
                    .extend(play_notes(&setting, capture, play, &track, map));
                let known = rewarded.entry(play.player).or_default();
                let start = earlier::start(
                    &setting,
                    (&capture.name, play),
                    &track,
                    known,
                    &mut report.notes,
                )
                .await;
                known.extend(play.entries.iter().filter_map(|entry| match entry.2 {
                    Event::Quest(quest, QuestState::Rewarded) => Some(quest),
                    _ => None,
                }));
                let mut run = run(track, start);
                run.steps = steps::cut(&setting, &play.entries);
                run.replay = run.start.as_ref().map(|_| report.replays.len());
                let pairing = Pairing::new(&setting, capture, &run.track).await;
                evidence.add_visits(&setting, (runs.len(), &run), &pairing);
                if let Some(mut replay) = run.replay(&setting) {
                    let mut observer =
                        Observer::new(&setting, (runs.len(), &run), &pairing, &evidence);
                    for (index, look) in run.track.looks.iter().enumerate() {
                        replay.advance(look.entry, look.time);
                        observer.observe(index, &replay, &mut evidence);
                        if index % BATCH == 0 {
                            pause().await;
                        }
                    }
                    report
                        .replays
                        .push(steps::tell(&setting, &run, &pairing, replay));
                }
                run.track.visits = Vec::new();
                runs.push(run);
            }
        }
        Self {
            setting,
            runs,
            evidence,
        }
    }
}

impl Run {
    pub fn entries<'a>(&self, setting: &'a Setting) -> &'a [Entry] {
        let plays = &setting.captures[self.file].plays;
        self.track
            .play
            .and_then(|play| plays.get(play))
            .map_or(&[], |play| &play.entries)
    }

    pub fn replay<'a>(&self, setting: &'a Setting) -> Option<Replay<'a>> {
        let ends = self.steps.iter().map(|step| step.entries.end).collect();
        Replay::new(setting, self.entries(setting), self.start.as_ref()?, ends).ok()
    }
}

fn sql_note(capture: &Capture) -> Option<Text> {
    let note = if track::has_lost_phases(capture) {
        "every row has phase 0, which is also what the parser's ForcePhaseZero writes, so it says nothing of phases"
    } else {
        "the parser's SQL has only the phases that the player had at each first sighting. Quests, absences and the player's own phases take its _parsed.txt"
    };
    Some(format!("{}: {note}.", capture.name).into())
}

fn play_notes(
    setting: &Setting,
    capture: &Capture,
    play: &Play,
    track: &Track,
    guessed: Option<MapId>,
) -> Vec<Text> {
    let (realm, name, mut notes) = (&setting.realm, &capture.name, Vec::new());
    let from = format!("{name}, from packet {}: ", play.first_packet());
    let mut note = |words: Text| notes.push(text!(realm; from, words, "."));
    guessed.into_iter().for_each(|map| {
        note(text!(realm; "no packet names the map, and most of its objects have rows on ", map))
    });
    if track.unplaced > 0 {
        let objects = counted(track.unplaced, "sighting");
        note(text!(realm; objects, " could not be compared, since no packet names the map"));
    }
    if play.person().is_none() {
        note("it lacks the player's quest log, which comes at login, so the phases that the database would give are unknown".into());
    } else if track.looks.is_empty() {
        note(
            "the player's view never settles, so only the objects that were sent are compared"
                .into(),
        );
    }
    if track.had_gm_tag {
        note("the GM tag shows every phase, so the time with it on proves nothing".into());
    }
    notes
}
