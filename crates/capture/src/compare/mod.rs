//! Turns the evidence into differences.

mod explain;

use std::collections::BTreeMap;

use phasescope_analysis::supply::{self};
use phasescope_analysis::{Subject, Text, counted, text};
use phasescope_core::world::{Spawn, Table};
use phasescope_core::{GroupId, PhaseId, SpawnKind, TemplateId};

use self::explain::explain;
use crate::study::Study;
use crate::study::evidence::{Absence, Mark, Record, Stray};
use crate::study::sight::{in_words, profile_sees, row_in_words};
use crate::{Difference, DifferenceKind, Place, Report};

/// So many rows of one entry, or of one phase, do not all go missing by chance.
const ENTRY_QUORUM: usize = 2;
pub(crate) const PHASE_QUORUM: usize = 3;

struct Finding {
    mark: Mark,
    difference: Difference,
    is_certain: bool,
    /// Whether the message waits for the reason that the player here does not see it.
    is_gated: bool,
}

impl Study {
    pub(crate) fn place(&self, mark: Mark) -> Place {
        let run = &self.runs[mark.run];
        let step = run
            .replay
            .map(|replay| (replay, run.step_before(mark.entry)));
        Place {
            file: run.file,
            packet: mark.packet,
            step,
        }
    }

    /// `packet 192`, with the file's name if there are several.
    pub(crate) fn cite(&self, mark: Mark) -> String {
        let captures = &self.setting.captures;
        let capture = &captures[self.runs[mark.run].file];
        let file = (captures.len() > 1).then(|| format!(" of {}", capture.name));
        format!(
            "{} {}{}",
            capture.form.unit(),
            mark.packet,
            file.unwrap_or_default()
        )
    }

    /// The phases of a sighting.
    pub(crate) fn shifts_in_words(&self, shifts: &[usize]) -> Text {
        let realm = &self.setting.realm;
        Text::list(
            realm,
            shifts
                .iter()
                .map(|&it| in_words(realm, &self.setting.shifts[it])),
            "or",
        )
    }

    fn finding(&self, kind: DifferenceKind, mark: Mark, message: Text) -> Finding {
        let difference = Difference {
            kind,
            place: self.place(mark),
            message: message.capitalised(),
            subjects: Vec::new(),
            object: None,
            rows: Vec::new(),
            tree: Vec::new(),
            setup: None,
        };
        Finding {
            mark,
            difference,
            is_certain: true,
            is_gated: false,
        }
    }

    fn spawn_finding(
        &self,
        kind: DifferenceKind,
        mark: Mark,
        row: &Spawn,
        message: Text,
    ) -> Finding {
        let mut finding = self.finding(kind, mark, message);
        finding.difference.subjects = vec![(row.id.into(), kind == DifferenceKind::Hidden)];
        finding.difference.object = Some((row.template(), row.location));
        finding.difference.rows = vec![self.setting.realm.world().provenance.cite(row.origin)];
        finding
    }
}

pub(crate) async fn compare(study: &Study, report: &mut Report) {
    let realm = &study.setting.realm;
    if realm.world().coverage.is_empty() {
        return report
            .notes
            .push("No world is loaded, so nothing was compared.".into());
    }
    let mut findings = phases(study);
    let rows = study
        .evidence
        .rows
        .iter()
        .filter_map(|(&id, record)| Some((realm.spawn(id)?, record)));
    findings.extend(
        rows.clone()
            .filter_map(|(row, record)| hidden(study, row, record)),
    );
    findings.extend(absent(study, rows));
    for (&template, strays) in &study.evidence.strays {
        findings.extend(
            strays
                .iter()
                .filter_map(|stray| no_row(study, template, stray)),
        );
    }
    findings.sort_by_key(|it| (it.mark, it.difference.kind));
    explain(study, &mut findings).await;
    findings.sort_by_key(|it| {
        (
            it.mark.run,
            it.difference.place.step,
            it.difference.kind,
            it.mark.packet,
        )
    });
    for Finding {
        difference,
        is_certain,
        ..
    } in findings
    {
        match is_certain {
            true => report.differences.push(difference),
            false => report.undetermined.push(difference),
        }
    }
    for (mark, doubt) in &study.evidence.doubts {
        report.notes.push(
            text!(realm; "From ", study.cite(*mark), " not all phases could be compared. ", doubt),
        );
    }
    for kind in [SpawnKind::Creature, SpawnKind::GameObject] {
        let strays = study
            .evidence
            .strays
            .iter()
            .filter(|(template, _)| template.kind == kind);
        let count: usize = strays.map(|(_, strays)| strays.len()).sum();
        if count > 0 && !realm.world().has(table(kind)) {
            let objects = counted(count, &kind.to_string());
            report.notes.push(
                format!("No table of spawns is loaded for {objects} of the captures.").into(),
            );
        }
    }
    mark_steps(report);
}

pub(crate) fn columns(row: &Spawn) -> (u32, PhaseId, GroupId, u32) {
    (row.phase_mask, row.phase, row.group, row.use_flags)
}

fn table(kind: SpawnKind) -> Table {
    match kind {
        SpawnKind::Creature => Table::Creatures,
        SpawnKind::GameObject => Table::GameObjects,
    }
}

fn phases(study: &Study) -> Vec<Finding> {
    let (realm, evidence) = (&study.setting.realm, &study.evidence);
    let doubtful = evidence
        .doubtful_mismatches
        .iter()
        .filter(|(key, _)| !evidence.mismatches.contains_key(key));
    let all = evidence
        .mismatches
        .iter()
        .map(|it| (it, true))
        .chain(doubtful.map(|it| (it, false)));
    let mut together: BTreeMap<(Mark, bool), Vec<(Subject, bool)>> = BTreeMap::new();
    for ((&(_, subject, there), &mark), is_certain) in all {
        together
            .entry((mark, is_certain))
            .or_default()
            .push((subject, there));
    }
    let finding = |((mark, is_certain), subjects): ((Mark, bool), Vec<(Subject, bool)>)| {
        let side = |there: bool, words: &str| {
            let own = Vec::from_iter(subjects.iter().filter(|it| it.1 == there).map(|it| it.0));
            (!own.is_empty()).then(|| text!(realm; Text::list(realm, own, "and"), words))
        };
        let sides = [
            side(true, " there and not here"),
            side(false, " here and not there"),
        ];
        let doubt =
            (!is_certain).then_some(" No terrain tells the area, and in one nearby they agree.");
        let earlier = evidence.earlier_doubts.get(&mark).map(|&since| {
            let step = study.place(since).step.map_or(0, |it| it.1);
            format!(
                " It may start at step {step}, {}, from where it is undetermined.",
                study.cite(since)
            )
        });
        let message = text!(realm; "The player has ", Text::list(realm, sides.into_iter().flatten(), "but"), ".", doubt, earlier);
        let mut finding = study.finding(DifferenceKind::Phases, mark, message);
        (finding.is_certain, finding.difference.subjects) = (is_certain, subjects);
        finding
    };
    together.into_iter().map(finding).collect()
}

fn hidden(study: &Study, row: &Spawn, record: &Record) -> Option<Finding> {
    let (realm, shifts) = (&study.setting.realm, &study.setting.shifts);
    let profile = realm.profile(row);
    let refuses = |any: &[usize]| {
        any.iter()
            .all(|&it| profile_sees(realm, &shifts[it], &profile).is_no())
    };
    let refused = record
        .sightings()
        .filter(|(any, _)| refuses(any))
        .min_by_key(|(_, mark)| *mark);
    let start = text!(realm; row.id, " is seen there and hidden here");
    let finding = |mark, message| study.spawn_finding(DifferenceKind::Hidden, mark, row, message);
    match (refused, record.gated) {
        (Some((any, mark)), gated) if gated.is_none_or(|gated| mark <= gated) => Some(finding(
            mark,
            text!(realm; start, ": its row has ", row_in_words(realm, row), ", and the player had ", study.shifts_in_words(any), "."),
        )),
        (_, Some(mark)) => Some(Finding {
            is_gated: true,
            ..finding(mark, start)
        }),
        _ => {
            let (mark, _) = record.first.filter(|_| profile.absence.is_some())?;
            Some(finding(
                mark,
                text!(realm; start, ": the server does not spawn its row."),
            ))
        }
    }
}

/// One absence proves nothing, since anything can be dead or despawned. It takes a second sign.
fn absent<'a>(
    study: &Study,
    rows: impl Iterator<Item = (&'a Spawn, &'a Record)> + Clone,
) -> Vec<Finding> {
    let realm = &study.setting.realm;
    let first = |record: &'a Record| {
        record
            .telling_absences()
            .filter(|it| it.is_visible_here)
            .min_by_key(|it| it.mark)
    };
    // By outlook, how many rows were missed, and whether any was seen.
    let (mut of_entry, mut of_phase) = (BTreeMap::new(), BTreeMap::new());
    for (row, record) in rows.clone() {
        let missed = record
            .telling_absences()
            .filter(|it| it.is_visible_here)
            .map(|it| (it.outlook, 1, false));
        for (outlook, count, is_seen) in
            missed.chain(record.outlooks.iter().map(|&it| (it, 0, true)))
        {
            let tallies: [&mut (usize, bool); 2] = [
                of_entry.entry((outlook, row.template())).or_default(),
                of_phase.entry((outlook, columns(row))).or_default(),
            ];
            tallies
                .into_iter()
                .for_each(|tally| *tally = (tally.0 + count, tally.1 || is_seen));
        }
    }
    let sign = |row: &Spawn, record: &Record, absence: &Absence| {
        let all = |tally: Option<&(usize, bool)>, quorum| {
            tally.filter(|it| !it.1 && it.0 >= quorum).map(|it| it.0)
        };
        let shifts = &study.setting.shifts;
        let is_alike = |it: &usize| shifts[*it].phases == shifts[absence.outlook.0].phases;
        if record
            .sightings()
            .any(|(any, mark)| any.iter().all(is_alike) && mark.run != absence.mark.run)
        {
            None
        } else if absence.is_firm {
            Some("It came or went as the player's phases or auras changed.".into())
        } else if let Some((any, mark)) = record
            .sightings()
            .next()
            .filter(|_| record.runs.contains(&absence.mark.run))
        {
            Some(
                text!(realm; "It was seen with ", study.shifts_in_words(any), ", at ", study.cite(mark), "."),
            )
        } else if let Some(count) = all(
            of_entry.get(&(absence.outlook, row.template())),
            ENTRY_QUORUM,
        ) {
            Some(text!(realm; "So are all ", count, " rows of its entry that were in range."))
        } else {
            let count = all(of_phase.get(&(absence.outlook, columns(row))), PHASE_QUORUM)?;
            Some(
                text!(realm; "So are all ", count, " rows with ", row_in_words(realm, row), " that were in range."),
            )
        }
    };
    let finding = |(row, record): (&'a Spawn, &'a Record)| {
        let told = record
            .telling_absences()
            .filter(|it| it.is_visible_here)
            .filter_map(|it| Some((it, sign(row, record, it)?)));
        let (absence, sign) = match told.min_by_key(|(it, _)| it.mark) {
            Some((absence, sign)) => (absence, Some(sign)),
            None => (first(record)?, None),
        };
        let (shift, is_certain) = (study.shifts_in_words(&[absence.outlook.0]), sign.is_some());
        let sign = sign.unwrap_or_else(|| "It may have been dead or despawned.".into());
        let yards = format!("{:.0}", absence.yards);
        let message = text!(realm; row.id, " is visible here and absent there, ", yards, " yards from a player with ", shift, ". ", sign);
        Some(Finding {
            is_certain,
            ..study.spawn_finding(DifferenceKind::Absent, absence.mark, row, message)
        })
    };
    rows.filter_map(finding).collect()
}

fn no_row(study: &Study, template: TemplateId, stray: &Stray) -> Option<Finding> {
    let (realm, at) = (&study.setting.realm, stray.at);
    let world = realm.world();
    if !world.has(table(template.kind)) {
        return None;
    }
    let rows = realm
        .spawns_that_may_be(template)
        .filter(|row| row.location.map == at.map);
    let nearest = rows
        .map(|row| (row.location.point.distance(at.point), row))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let is_summoned = supply::is_summoned(realm, template);
    if is_summoned && stray.is_sudden {
        return None;
    }
    let doubt = if stray.is_sudden {
        Some("It appeared close to the player, as a summon does.")
    } else {
        (is_summoned && nearest.is_none()).then_some("Something loaded summons its entry.")
    };
    let near = nearest.map(|(yards, row)| text!(realm; " The nearest of its entry is ", row.id, ", ", format!("{yards:.0}"), " yards away."));
    let shift = stray
        .record
        .sightings()
        .next()
        .map(|(any, _)| text!(realm; " with ", study.shifts_in_words(any)));
    let point = format!("{:.2} {:.2} {:.2}", at.point.x, at.point.y, at.point.z);
    let remark = doubt.map(|doubt| format!(" {doubt}"));
    let message = text!(realm; template, " is seen there at ", point, shift, ", and has no loaded row.", remark, near);
    let mut finding = study.finding(DifferenceKind::NoRow, stray.mark, message);
    (finding.difference.object, finding.is_certain) = (Some((template, at)), doubt.is_none());
    Some(finding)
}

fn mark_steps(report: &mut Report) {
    let mut counts: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    let steps = report.differences.iter().filter_map(|it| it.place.step);
    steps.for_each(|step| *counts.entry(step).or_default() += 1);
    for ((replay, step), count) in counts {
        if let Some(step) = report.replays[replay].storyline.steps.get_mut(step) {
            step.remark = Some(counted(count, "difference").into());
        }
    }
}
