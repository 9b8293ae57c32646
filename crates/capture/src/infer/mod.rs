//! The phases that fit the evidence: each spawn's, and where and when the player has each.

mod grants;
mod mend;
mod rules;
mod spawns;

use std::collections::{BTreeMap, BTreeSet};

use phasescope_analysis::{Subject, Text, counted, pause, text};
use phasescope_core::world::{Spawn, Table};
use phasescope_core::{AreaId, GroupId, PhaseId, Realm, SpawnId, mask_phases};

use crate::compare::{PHASE_QUORUM, columns};
use crate::study::Study;
use crate::study::evidence::Mark;
use crate::{Change, Difference, DifferenceKind, Edit, Footing, Inference, Report, SpawnAnswer};
use spawns::{Columns, Fit, Solver};

pub(crate) async fn infer(study: &Study, report: &Report) -> Inference {
    let (realm, evidence) = (&study.setting.realm, &study.evidence);
    let (solver, mut inference) = (Solver::new(study), Inference::default());
    let mut fits: BTreeMap<SpawnId, Fit> = BTreeMap::new();
    for (&id, record) in evidence
        .rows
        .iter()
        .filter(|(_, it)| it.sightings().next().is_some())
    {
        let Some(row) = realm.spawn(id) else { continue };
        fits.insert(
            id,
            solver.fit(record, Some(row), evidence.hunted.contains(&row.template())),
        );
        pause().await;
    }
    let mut chosen: BTreeMap<(usize, u32), (Columns, bool)> = BTreeMap::new();
    for (&id, fit) in &fits {
        let (Some(row), record) = (realm.spawn(id), &evidence.rows[&id]) else {
            continue;
        };
        let mut wide = fit.clone();
        let rivals = record.rivals.iter().map(|rival| fits.get(rival));
        rivals.clone().flatten().for_each(|rival| wide.widen(rival));
        let is_matched = rivals.clone().all(|rival| rival.is_some());
        wide.is_certain &= is_matched;
        let mut answer = solver.answer(
            report,
            &wide,
            record,
            row.template(),
            row.location,
            text!(realm; id),
        );
        answer.guid = is_matched.then_some(id.guid);
        answer.guids = BTreeSet::from_iter(record.rivals.iter().chain([&id]).map(|it| it.guid))
            .into_iter()
            .collect();
        if !is_matched {
            let others = Text::list(realm, record.rivals.iter().copied(), "or");
            answer
                .evidence
                .push(text!(realm; "By its position it could as well be ", others, "."));
        }
        inference.changes.extend(change(study, row, fit, &answer));
        inference.spawns.push(answer);
    }
    chosen.extend(
        evidence
            .listed
            .iter()
            .filter_map(|(&key, id)| Some((key, fits.get(id)?.plain_choice()?))),
    );
    for (&template, strays) in &evidence.strays {
        for stray in strays
            .iter()
            .filter(|it| !it.is_sudden && it.record.sightings().next().is_some())
        {
            let fit = solver.fit(&stray.record, None, false);
            chosen.extend(
                stray
                    .objects
                    .iter()
                    .filter_map(|&key| Some((key, fit.plain_choice()?))),
            );
            inference.spawns.push(solver.answer(
                report,
                &fit,
                &stray.record,
                template,
                stray.at,
                text!(realm; template, format!(" at {:.1} {:.1} {:.1}", stray.at.point.x, stray.at.point.y, stray.at.point.z)),
            ));
        }
        pause().await;
    }
    inference.changes.extend(park(study, report, &fits));
    inference.mended = mend::rows(study, &chosen);

    let mut taken = Vec::new();
    for answer in rules::infer(study, report) {
        let subject = Subject::Phase(answer.phase);
        // A player is in the ordinary phase without a row, until another row gives another phase.
        let is_taken_away = answer.phase == realm.default_phase()
            && !evidence.mismatches.is_empty()
            && !realm.behaviour().uses_masks()
            && answer.rules.first().is_some_and(|rule| {
                !rule
                    .areas
                    .iter()
                    .any(|&area| gives(realm, area, answer.phase))
            });
        if is_taken_away || evidence.mismatches.keys().any(|key| key.1 == subject) {
            let made = grants::change(study, &answer, &mut taken);
            inference.changes.extend(made);
        }
        inference.phases.push(answer);
        pause().await;
    }
    inference.notes = notes(study);
    inference
}

fn gives(realm: &Realm, area: AreaId, phase: PhaseId) -> bool {
    let mut rows = realm
        .ancestry(area)
        .into_iter()
        .flat_map(|area| realm.phase_rows(area));
    rows.any(|&row| realm.world().phase_areas[row].phase == phase)
}

fn change(study: &Study, row: &Spawn, fit: &Fit, answer: &SpawnAnswer) -> Option<Change> {
    let choice = fit.choice.filter(|_| fit.row_fits == Some(false))?;
    Some(Change {
        footing: if answer.is_certain {
            Footing::Certain
        } else {
            Footing::Chosen
        },
        comment: answer.summary.text.clone(),
        edits: vec![update(study, row, choice)],
    })
}

fn update(study: &Study, row: &Spawn, to: Columns) -> Edit {
    let realm = &study.setting.realm;
    let mut fields = match realm.behaviour().uses_masks() {
        true => vec![("phaseMask", to.phase.0)],
        false => vec![("PhaseId", to.phase.0), ("PhaseGroup", to.group.0)],
    };
    fields.extend((to.use_flags != row.use_flags).then_some(("phaseUseFlags", to.use_flags)));
    Edit::Update(realm.world().provenance.cite(row.origin), fields)
}

/// A row that was missed and never seen is in some phase that no capture reached.
fn park(study: &Study, report: &Report, fits: &BTreeMap<SpawnId, Fit>) -> Vec<Change> {
    let (realm, world) = (&study.setting.realm, study.setting.realm.world());
    let unseen = |list: &[Difference]| {
        let absent = list.iter().filter(|it| it.kind == DifferenceKind::Absent);
        let ids = absent.filter_map(|it| it.subjects.first()?.0.spawn());
        let ids = ids.filter(|id| study.evidence.rows.get(id).is_some_and(|it| !it.is_seen()));
        Vec::from_iter(ids.filter_map(|id| realm.spawn(id)))
    };
    let (mut rows, lone) = (unseen(&report.differences), unseen(&report.undetermined));
    // A lone absence becomes one of many, once all that were seen with its columns have other ones.
    let staying = fits.iter().filter(|(_, fit)| fit.row_fits == Some(true));
    let staying = BTreeSet::from_iter(staying.filter_map(|(&id, _)| realm.spawn(id).map(columns)));
    let mut alike: BTreeMap<_, Vec<&Spawn>> = BTreeMap::new();
    lone.into_iter()
        .for_each(|row| alike.entry(columns(row)).or_default().push(row));
    alike.retain(|columns, rows| rows.len() >= PHASE_QUORUM && !staying.contains(columns));
    rows.extend(alike.into_values().flatten());
    let mut used =
        BTreeSet::from_iter(study.setting.shifts.iter().flat_map(|it| it.phases.clone()));
    let free = if realm.behaviour().uses_masks() {
        mask_phases(realm.behaviour().mask_bits & u32::MAX >> 1)
            .filter(|bit| !used.contains(bit))
            .last()
    } else {
        used.extend(
            world
                .spawns
                .iter()
                .map(|row| row.phase)
                .chain(world.phase_areas.iter().map(|row| row.phase)),
        );
        let later = (realm.default_phase().0 + 1..=u16::MAX.into())
            .rev()
            .map(PhaseId);
        later
            .into_iter()
            .find(|it| !used.contains(it) && !realm.lacks_phase(*it))
    };
    let parked = |row: &Spawn| {
        let to = Columns {
            phase: free?,
            group: GroupId(0),
            use_flags: 0,
        };
        let comment = text!(realm; row.id).capitalised().text;
        Some(Change {
            footing: Footing::Parked,
            comment,
            edits: vec![update(study, row, to)],
        })
    };
    rows.into_iter().filter_map(parked).collect()
}

fn notes(study: &Study) -> Vec<Text> {
    let (realm, world) = (&study.setting.realm, study.setting.realm.world());
    let mut notes = Vec::new();
    if realm.behaviour().uses_masks() {
        notes.push("A sighting proves only that two masks overlap, so a spawn may also have bits that the player never had near it.".into());
    } else if !world.has(Table::ClientGroups) && !world.has(Table::ServerGroups) {
        notes.push(
            "No phase groups are loaded, so any spawn could be in one. Add PhaseXPhaseGroup.dbc."
                .into(),
        );
    }
    let samples = &study.evidence.samples;
    if !samples.is_empty() {
        let areas = BTreeSet::from_iter(samples.iter().filter_map(|it| it.area));
        let visited = counted(areas.len(), "area");
        notes.push(format!("The captures visit {visited}, and show nothing of other areas, other characters or later quests.").into());
    }
    if samples.iter().any(|it| it.is_area_guessed) {
        notes.push("Where no terrain is loaded, the player's area is taken from the nearest row. Add the server's maps folder to be sure of it.".into());
    }
    notes
}

/// `step 7 (Turns in Invasion (14321))`, or else the packet.
fn occasion(study: &Study, report: &Report, mark: Mark) -> Text {
    let realm = &study.setting.realm;
    match study.place(mark).step {
        Some((replay, step)) => {
            let words = &report.replays[replay].storyline.steps[step].text;
            text!(realm; "step ", step, ", ", study.cite(mark), " (", words, ")")
        }
        None => study.cite(mark).into(),
    }
}
