//! Sightings and absences by row, and the player's phases by place and quests.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use phasescope_analysis::{Subject, Text};
use phasescope_core::{AreaId, Location, QuestId, QuestState, SpawnId, SpellId, TemplateId};

use super::pairing::{Pairing, is_on_spot};
use super::{Run, Setting};

#[derive(Default)]
pub(crate) struct Evidence {
    pub rows: BTreeMap<SpawnId, Record>,
    /// The objects with no row, by entry.
    pub strays: BTreeMap<TemplateId, Vec<Stray>>,
    /// The row of each object of the parser's SQL, by file and object.
    pub listed: BTreeMap<(usize, u32), SpawnId>,
    /// The entries of which one was seen dead.
    pub hunted: BTreeSet<TemplateId>,
    /// The first look at which the capture has (true) or lacks a phase or swap, and the player here
    /// does not; by file.
    pub mismatches: BTreeMap<(usize, Subject, bool), Mark>,
    /// The same where another area, which the player may be in, would agree.
    pub doubtful_mismatches: BTreeMap<(usize, Subject, bool), Mark>,
    /// For a mismatch, the look from which it was undetermined before that.
    pub earlier_doubts: BTreeMap<Mark, Mark>,
    /// Why phases could not be compared, and where first.
    pub doubts: Vec<(Mark, Text)>,
    pub samples: Vec<Sample>,
}

/// A place in the captures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark {
    pub run: usize,
    pub entry: usize,
    pub packet: u32,
    pub look: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Record {
    /// Each is under one of its shifts.
    pub sightings: BTreeMap<Vec<usize>, Mark>,
    pub outlooks: BTreeSet<(usize, u64)>,
    /// The runs in which it was seen.
    pub runs: BTreeSet<usize>,
    pub absences: Vec<Absence>,
    /// The first look at which it was in view, and something other than phases hides it here.
    pub gated: Option<Mark>,
    pub rivals: BTreeSet<SpawnId>,
    /// Where its object was first seen.
    pub first: Option<(Mark, Location)>,
}

/// Nothing but phases and chance can explain it.
pub(crate) struct Absence {
    pub outlook: (usize, u64),
    pub mark: Mark,
    pub yards: f32,
    /// Whether it came or went with a change of phases, as the player watched.
    pub is_firm: bool,
    pub is_visible_here: bool,
}

pub(crate) struct Stray {
    pub at: Location,
    pub mark: Mark,
    pub is_sudden: bool,
    pub record: Record,
    /// By file and object.
    pub objects: Vec<(usize, u32)>,
}

/// The player's state at one or more looks in a row.
pub(crate) struct Sample {
    pub mark: Mark,
    pub shift: usize,
    pub area: Option<AreaId>,
    pub zone: Option<AreaId>,
    pub is_area_guessed: bool,
    pub quests: Arc<BTreeMap<QuestId, QuestState>>,
    pub auras: BTreeSet<SpellId>,
}

impl Record {
    pub fn is_seen(&self) -> bool {
        self.first.is_some()
    }

    /// Without those that a more exact one implies.
    pub fn sightings(&self) -> impl Iterator<Item = (&[usize], Mark)> + Clone {
        let is_implied = |any: &Vec<usize>| {
            any.len() > 1 && any.iter().any(|&it| self.sightings.contains_key(&[it][..]))
        };
        self.sightings
            .iter()
            .filter(move |(any, _)| !is_implied(any))
            .map(|(any, mark)| (&any[..], *mark))
    }

    /// What is both seen and missed in one state comes and goes by itself.
    pub fn telling_absences(&self) -> impl Iterator<Item = &Absence> + Clone {
        let is_fickle = self
            .absences
            .iter()
            .any(|it| self.outlooks.contains(&it.outlook));
        let is_telling =
            move |it: &&Absence| !self.outlooks.contains(&it.outlook) && (it.is_firm || !is_fickle);
        self.absences.iter().filter(is_telling)
    }
}

impl Evidence {
    pub fn add_visits(
        &mut self,
        setting: &Setting,
        (index, run): (usize, &Run),
        pairing: &Pairing,
    ) {
        let capture = &setting.captures[run.file];
        let mut strays: HashMap<u32, usize> = HashMap::new();
        for visit in &run.track.visits {
            let object = &capture.objects[visit.object as usize];
            let mark = Mark {
                run: index,
                entry: visit.entry,
                packet: visit.packet,
                look: None,
            };
            let at = Location {
                map: visit.map,
                point: visit.at,
                orientation: object.orientation,
            };
            self.hunted
                .extend(visit.has_died.then_some(object.template));
            let record = match pairing.pairs.get(&visit.object) {
                _ if object.is_summon => continue,
                Some(pair) => {
                    let record = self.rows.entry(pair.row).or_default();
                    record.rivals.extend(&pair.rivals);
                    record
                }
                None => {
                    let known = self.strays.entry(object.template).or_default();
                    let own = *strays.entry(visit.object).or_insert_with(|| {
                        let is_same =
                            |it: &Stray| it.at.map == at.map && is_on_spot(it.at.point, at.point);
                        let own = known.iter().position(is_same).unwrap_or(known.len());
                        if own == known.len() {
                            let is_sudden = run.track.has_popped_up(visit);
                            known.push(Stray {
                                at,
                                mark,
                                is_sudden,
                                record: Record::default(),
                                objects: Vec::new(),
                            });
                        }
                        known[own].objects.push((run.file, visit.object));
                        own
                    });
                    &mut known[own].record
                }
            };
            record.first.get_or_insert((mark, at));
            record.runs.insert(index);
            if !visit.shifts.is_empty() {
                record.sightings.entry(visit.shifts.clone()).or_insert(mark);
            }
        }
        // Two rows that may have been swapped are each other's rivals.
        for pair in pairing.pairs.values() {
            for rival in &pair.rivals {
                let taken = self
                    .rows
                    .get_mut(rival)
                    .filter(|it| it.runs.contains(&index));
                taken
                    .into_iter()
                    .for_each(|it| _ = it.rivals.insert(pair.row));
            }
        }
        let listed = capture
            .rows
            .iter()
            .filter_map(|row| Some(((run.file, row.object), pairing.row(row.object)?)));
        self.listed.extend(listed);
    }
}
