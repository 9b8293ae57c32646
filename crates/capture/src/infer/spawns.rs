//! The phases and groups that fit all of one spawn's sightings and absences.

use std::collections::BTreeSet;

use phasescope_analysis::{Subject, Text, text};
use phasescope_core::world::{Spawn, Table};
use phasescope_core::{GroupId, Location, PhaseId, Realm, TemplateId, Truth, mask_phases};

use super::occasion;
use crate::study::Study;
use crate::study::evidence::{Absence, Record};
use crate::study::sight::{in_words, mask, row_sees, sees};
use crate::{Report, SpawnAnswer};

const ALWAYS_VISIBLE: u32 = 1;
const INVERSE: u32 = 2;

/// What a row could say. Under masks, `phase` is the mask.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Columns {
    pub use_flags: u32,
    pub group: GroupId,
    pub phase: PhaseId,
}

#[derive(Clone, Default)]
pub(super) struct Fit {
    /// Under masks, single bits.
    candidates: BTreeSet<Columns>,
    excluded_mask: Option<u32>,
    /// The simplest that fits every absence too.
    pub choice: Option<Columns>,
    pub is_certain: bool,
    pub row_fits: Option<bool>,
}

impl Fit {
    /// The choice, if it needs no `phaseUseFlags`, and whether it is certain.
    pub fn plain_choice(&self) -> Option<(Columns, bool)> {
        Some((self.choice.filter(|it| it.use_flags == 0)?, self.is_certain))
    }

    /// Adds the answers of a row that this one may have been swapped with.
    pub fn widen(&mut self, other: &Self) {
        self.is_certain &= other.is_certain && other.candidates == self.candidates;
        self.candidates.extend(&other.candidates);
        self.excluded_mask = self
            .excluded_mask
            .zip(other.excluded_mask)
            .map(|(a, b)| a & b);
    }
}

pub(super) struct Solver<'a> {
    study: &'a Study,
    realm: &'a Realm,
    /// Every phase that a capture holds and every group, with which shifts see each.
    known: Vec<(Columns, Vec<Truth>)>,
}

impl<'a> Solver<'a> {
    pub fn new(study: &'a Study) -> Self {
        let (realm, world) = (&*study.setting.realm, study.setting.realm.world());
        let mut solver = Self {
            study,
            realm,
            known: Vec::new(),
        };
        let held = study
            .setting
            .shifts
            .iter()
            .flat_map(|shift| shift.phases.iter().copied());
        let phases = BTreeSet::from_iter(held.chain([PhaseId(0), realm.default_phase()]));
        let members = world.client_groups.iter().chain(&world.server_groups);
        let groups = BTreeSet::from_iter(members.map(|member| member.group));
        let groups = groups
            .into_iter()
            .filter(|&it| realm.group(it).is_some_and(|it| !it.is_empty()));
        let plain = phases.into_iter().map(|phase| Columns {
            phase,
            ..Columns::default()
        });
        let plain = Vec::from_iter(plain.chain(groups.map(|group| Columns {
            group,
            ..Columns::default()
        })));
        let inverse = plain.iter().map(|&it| Columns {
            use_flags: INVERSE,
            ..it
        });
        let always = Columns {
            use_flags: ALWAYS_VISIBLE,
            ..Columns::default()
        };
        let all = plain.iter().copied().chain(inverse).chain([always]);
        solver.known = all.map(|it| (it, solver.seen_by(it))).collect();
        solver
    }

    fn seen_by(&self, it: Columns) -> Vec<Truth> {
        let (realm, shifts) = (self.realm, self.study.setting.shifts.iter());
        if realm.behaviour().uses_masks() {
            return shifts
                .map(|shift| (mask(shift) & it.phase.0 != 0).into())
                .collect();
        }
        let own = realm.spawn_shift(it.use_flags, it.phase, it.group);
        shifts
            .map(|shift| {
                own.as_ref()
                    .map_or(Truth::Unknown, |own| sees(realm, shift, own))
            })
            .collect()
    }

    /// It may have been dead all through a play that never shows it or, if its kind `is_hunted`,
    /// whenever no change of phases took or brought it. Such absences only guide the choice.
    pub fn fit(&self, record: &Record, row: Option<&Spawn>, is_hunted: bool) -> Fit {
        let is_seen_in = |shift: usize| record.sightings.contains_key(&[shift][..]);
        let absences = record
            .telling_absences()
            .filter(|it| !is_seen_in(it.outlook.0));
        let shifts = |keep: &dyn Fn(&Absence) -> bool| {
            BTreeSet::from_iter(
                absences
                    .clone()
                    .filter(|it| keep(it))
                    .map(|it| it.outlook.0),
            )
        };
        let (all, firm) = (shifts(&|_| true), shifts(&|it| it.is_firm));
        let sightings = Vec::from_iter(record.sightings().map(|(any, _)| any));
        let allows = |seen_by: &[Truth], absent: &BTreeSet<usize>| {
            sightings
                .iter()
                .all(|any| any.iter().any(|&it| !seen_by[it].is_no()))
                && absent.iter().all(|&it| !seen_by[it].is_yes())
        };
        let solve = |absent: &BTreeSet<usize>| match self.realm.behaviour().uses_masks() {
            true => self.fit_mask(&sightings, absent, row),
            false => self.fit_ids(|seen_by| allows(seen_by, absent), row),
        };
        let levels = [&all, &firm, &BTreeSet::new()];
        let solved = levels
            .into_iter()
            .find_map(|absent| Some((solve(absent)?, absent)));
        let Some((mut fit, absent)) = solved else {
            return Fit {
                row_fits: row.map(|_| false),
                ..Fit::default()
            };
        };
        let sure = shifts(&|it| it.is_firm || !is_hunted && record.runs.contains(&it.mark.run));
        if let Some(wider) = solve(&sure).filter(|_| absent.len() > sure.len()) {
            fit = Fit {
                choice: fit.choice,
                ..wider
            };
        }
        let own = |row| {
            Vec::from_iter(
                self.study
                    .setting
                    .shifts
                    .iter()
                    .map(|it| row_sees(self.realm, it, row)),
            )
        };
        Fit {
            row_fits: row.map(|row| allows(&own(row), absent)),
            ..fit
        }
    }

    fn fit_ids(&self, allows: impl Fn(&[Truth]) -> bool, row: Option<&Spawn>) -> Option<Fit> {
        let own = row.map(|row| Columns {
            use_flags: row.use_flags,
            group: if row.phase.0 == 0 {
                row.group
            } else {
                GroupId(0)
            },
            phase: row.phase,
        });
        let fitting = Vec::from_iter(self.known.iter().filter(|(_, seen_by)| allows(seen_by)));
        let with = |flags: &u32| fitting.iter().any(|it| it.0.use_flags == *flags);
        let flags = [own.map_or(0, |it| it.use_flags), 0, ALWAYS_VISIBLE, INVERSE]
            .into_iter()
            .find(with)?;
        let fitting = fitting.iter().filter(|it| it.0.use_flags == flags);
        // One phase before a group, and what fewest states see before the rest.
        let rank = |(it, seen_by): &&&(Columns, Vec<Truth>)| {
            let members = self.realm.group(it.group).map_or(0, <[_]>::len);
            let is_doubtful = seen_by.contains(&Truth::Unknown);
            (
                members > 0,
                is_doubtful,
                seen_by.iter().filter(|it| it.is_yes()).count(),
                members,
                *it,
            )
        };
        let mut candidates = BTreeSet::from_iter(fitting.clone().map(|it| it.0));
        candidates.extend(own.filter(|&own| own.use_flags == flags && allows(&self.seen_by(own))));
        let world = self.realm.world();
        let knows_groups = world.has(Table::ClientGroups) || world.has(Table::ServerGroups);
        let is_certain = knows_groups && flags == 0 && self.distinct(&candidates).len() == 1;
        Some(Fit {
            choice: fitting.min_by_key(rank).map(|it| it.0),
            candidates,
            is_certain,
            ..Fit::default()
        })
    }

    fn fit_mask(
        &self,
        sightings: &[&[usize]],
        absent: &BTreeSet<usize>,
        row: Option<&Spawn>,
    ) -> Option<Fit> {
        let or = |all: u32, &shift: &usize| all | mask(&self.study.setting.shifts[shift]);
        let excluded = absent.iter().fold(0, or);
        let mut options = Vec::from_iter(
            sightings
                .iter()
                .map(|any| any.iter().fold(0, or) & !excluded),
        );
        options.sort_by_key(|bits| bits.count_ones());
        options.first().filter(|&&bits| bits != 0)?;
        let forced = options
            .iter()
            .filter(|it| it.is_power_of_two())
            .fold(0, |all, it| all | it);
        // The column's default says nothing, and any other bit is kept unless it is ruled out.
        let mut chosen = row.map_or(0, |row| row.phase_mask) & !excluded;
        chosen = forced | if chosen == 1 { 0 } else { chosen };
        for bits in &options {
            chosen |= if chosen & bits == 0 {
                1 << bits.ilog2()
            } else {
                0
            };
        }
        let columns = |phase| Columns {
            phase,
            ..Columns::default()
        };
        Some(Fit {
            candidates: mask_phases(options.iter().fold(0, |all, it| all | it))
                .map(columns)
                .collect(),
            excluded_mask: Some(excluded),
            choice: Some(columns(PhaseId(chosen))),
            is_certain: options.iter().all(|bits| bits & !forced == 0),
            row_fits: None,
        })
    }

    /// No phase and the ordinary one are one answer.
    fn distinct(&self, candidates: &BTreeSet<Columns>) -> Vec<Columns> {
        let is_twin = |it: &Columns| {
            it.phase == self.realm.default_phase()
                && candidates.contains(&Columns {
                    phase: PhaseId(0),
                    ..*it
                })
        };
        candidates
            .iter()
            .copied()
            .filter(|it| !is_twin(it))
            .collect()
    }

    /// `phase 182 or phase group 429 or 431`.
    fn in_words(&self, answers: &[Columns], conjunction: &str) -> Text {
        let (realm, flags) = (self.realm, answers.first().map_or(0, |it| it.use_flags));
        if flags == ALWAYS_VISIBLE {
            return "every phase (phaseUseFlags 1)".into();
        }
        let numbered = |noun: &str, subjects: Vec<Subject>| {
            let number = |&subject: &Subject| {
                let mut number = Text::default();
                number.link(&subject.noun().1.to_string(), subject);
                number
            };
            (!subjects.is_empty()).then(
                || text!(realm; noun, Text::list(realm, subjects.iter().map(number), conjunction)),
            )
        };
        let parts = [
            answers
                .iter()
                .any(|it| it.phase.0 == 0 && it.group.0 == 0)
                .then(|| "no phase".into()),
            numbered(
                "phase ",
                answers
                    .iter()
                    .filter(|it| it.phase.0 != 0)
                    .map(|it| it.phase.into())
                    .collect(),
            ),
            numbered(
                "phase group ",
                answers
                    .iter()
                    .filter(|it| it.group.0 != 0)
                    .map(|it| it.group.into())
                    .collect(),
            ),
        ];
        text!(realm; (flags == INVERSE).then_some("all but "), Text::list(realm, parts.into_iter().flatten(), conjunction))
    }

    pub fn answer(
        &self,
        report: &Report,
        fit: &Fit,
        record: &Record,
        template: TemplateId,
        at: Location,
        name: Text,
    ) -> SpawnAnswer {
        let (realm, study, distinct) = (self.realm, self.study, self.distinct(&fit.candidates));
        let is_mask = realm.behaviour().uses_masks();
        let options = self.in_words(
            &distinct,
            if is_mask && fit.is_certain {
                "and"
            } else {
                "or"
            },
        );
        let summary = match distinct.is_empty() {
            true => {
                text!(realm; name, ": no phase or loaded group fits; it may be two spawns on one spot")
            }
            false => text!(realm; name, ": ", options),
        };
        let seen = record.sightings().map(|(any, mark)| text!(realm; "Seen with ", study.shifts_in_words(any), " at ", study.cite(mark), "."));
        let missed = record.telling_absences().map(|it| {
            let how = it.is_firm.then_some(", and came or went with the change");
            text!(realm; "Absent with ", study.shifts_in_words(&[it.outlook.0]), " at ", study.cite(it.mark), how, ".")
        });
        let plain = fit
            .candidates
            .iter()
            .filter(|it| it.group.0 == 0)
            .map(|it| it.phase);
        SpawnAnswer {
            kind: template.kind,
            entry: template.entry,
            guid: None,
            guids: Vec::new(),
            at,
            phases: BTreeSet::from_iter(plain).into_iter().collect(),
            groups: fit
                .candidates
                .iter()
                .map(|it| it.group)
                .filter(|it| it.0 != 0)
                .collect(),
            use_flags: distinct.first().map_or(0, |it| it.use_flags),
            excluded_mask: fit.excluded_mask,
            is_certain: fit.is_certain,
            row_fits: fit.row_fits,
            summary: summary.capitalised(),
            evidence: seen.chain(missed).collect(),
            next: (!fit.is_certain)
                .then(|| self.separator(report, &distinct, record, at))
                .flatten(),
        }
    }

    /// A state of the captures that splits the answers, or else the phase that would.
    fn separator(
        &self,
        report: &Report,
        answers: &[Columns],
        record: &Record,
        at: Location,
    ) -> Option<Text> {
        let (realm, study) = (self.realm, self.study);
        answers.get(1)?;
        let seen_by = Vec::from_iter(answers.iter().map(|&it| (it, self.seen_by(it))));
        let point = format!("{:.0} {:.0} {:.0}", at.point.x, at.point.y, at.point.z);
        let showing = |shift: usize| {
            Vec::from_iter(
                seen_by
                    .iter()
                    .filter(|it| it.1[shift].is_yes())
                    .map(|it| it.0),
            )
        };
        let untried = study
            .evidence
            .samples
            .iter()
            .filter(|it| !record.sightings.contains_key(&[it.shift][..]));
        let splitting = untried.filter(|it| (1..answers.len()).contains(&showing(it.shift).len()));
        if let Some(sample) =
            splitting.min_by_key(|it| (2 * showing(it.shift).len()).abs_diff(answers.len()))
        {
            let shown = self.in_words(&showing(sample.shift), "or");
            let state = in_words(realm, &study.setting.shifts[sample.shift]);
            return Some(
                text!(realm; "Go to ", point, " with ", state, ", as after ", occasion(study, report, sample.mark), ". It is there only if it has ", shown, "."),
            );
        }
        let members = |it: &Columns| {
            let group = realm
                .group(it.group)
                .unwrap_or_default()
                .iter()
                .map(|member| member.phase);
            BTreeSet::from_iter(group.chain((it.phase.0 != 0).then_some(it.phase)))
        };
        let all = BTreeSet::from_iter(answers.iter().flat_map(members));
        let holding = |phase: &PhaseId| {
            Vec::from_iter(
                answers
                    .iter()
                    .copied()
                    .filter(|it| members(it).contains(phase)),
            )
        };
        let splitting = all.iter().filter(|it| holding(it).len() < answers.len());
        let Some(phase) =
            splitting.min_by_key(|it| (2 * holding(it).len()).abs_diff(answers.len()))
        else {
            return Some(
                "These groups hold the same phases, so no capture can tell them apart.".into(),
            );
        };
        let shown = self.in_words(&holding(phase), "or");
        Some(
            text!(realm; "No state of the captures tells them apart. Go to ", point, " with ", *phase, " and without their other phases. It is there only if it has ", shown, "."),
        )
    }
}
