//! Explains each difference from the player at that moment.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_analysis::supply::{self, Supply};
use phasescope_analysis::{Node, Subject, pause, text, why};
use phasescope_core::{Realm, Truth};

use super::Finding;
use crate::study::Study;
use crate::study::earlier::{Unknown, asked_quests, quest_of};
use crate::study::replay::{Replay, log_in};
use crate::study::sight::passes_other_gates;
use crate::{Difference, DifferenceKind};

/// How many differences get a tree of evidence.
const EXPLAINED: usize = 300;

/// Plays each run again, and stops at the findings, which are in order.
pub(super) async fn explain(study: &Study, findings: &mut [Finding]) {
    let mut left = EXPLAINED;
    for of_run in findings.chunk_by_mut(|a, b| a.mark.run == b.mark.run) {
        let (run, setting) = (&study.runs[of_run[0].mark.run], &study.setting);
        let play = run
            .track
            .play
            .map(|play| &setting.captures[run.file].plays[play]);
        let Some((mut replay, play)) = run.replay(setting).zip(play) else {
            continue;
        };
        let (unknown, mut played, mut setup) = (Unknown::new(setting, play), 0, None);
        for finding in of_run {
            let is_needed = finding.is_gated || finding.difference.kind == DifferenceKind::Phases;
            let Some(look) = finding.mark.look.filter(|_| is_needed || left > 0) else {
                continue;
            };
            left = left.saturating_sub(1);
            for look in run.track.looks.get(played..=look).unwrap_or_default() {
                replay.advance(look.entry, look.time);
                (played, setup) = (played + 1, None);
            }
            match finding.difference.kind {
                DifferenceKind::Phases => {
                    explain_phases(&setting.realm, &replay, &mut finding.difference)
                }
                _ if finding.is_gated => explain_gate(study, &replay, &unknown, finding),
                _ => {}
            }
            let setup = setup.get_or_insert_with(|| replay.setup(&asked_quests(&replay.session)));
            let mut setup = setup.clone();
            setup.inspect = finding.difference.subjects.first().map(|it| it.0);
            finding.difference.setup = Some(setup);
            pause().await;
        }
    }
}

fn explain_phases(realm: &Arc<Realm>, replay: &Replay<'_>, difference: &mut Difference) {
    let session = &replay.session;
    let gives = |spell, subject| {
        realm.phase_effects(spell).any(|(_, effect)| {
            effect
                .phases()
                .iter()
                .any(|&it| subject == Subject::Phase(it))
        })
    };
    let mut auras = BTreeSet::new();
    for &(subject, there) in &difference.subjects {
        // Under masks, this is what a player with no other phase is left with.
        let is_mere_default =
            subject == Subject::Phase(realm.default_phase()) && difference.subjects.len() > 1;
        let explanation = why::why(session, subject, &[])
            .filter(|_| !is_mere_default || !realm.behaviour().uses_masks());
        difference
            .tree
            .extend(explanation.into_iter().flat_map(|it| it.tree));
        auras.extend(
            replay
                .auras
                .iter()
                .copied()
                .filter(|&spell| there && gives(spell, subject)),
        );
    }
    for spell in auras {
        let source = match supply::of_aura(realm, spell) {
            Supply::Nothing => ", which nothing loaded casts.",
            _ => ".",
        };
        difference.message =
            text!(realm; difference.message, " There it comes with ", spell, source);
    }
    difference.rows = Node::rows_of(&difference.tree)
        .into_iter()
        .cloned()
        .collect();
}

fn explain_gate(study: &Study, replay: &Replay<'_>, unknown: &Unknown, finding: &mut Finding) {
    let (setting, session, difference) = (&study.setting, &replay.session, &mut finding.difference);
    let realm = &setting.realm;
    let Some(row) = difference
        .subjects
        .first()
        .and_then(|it| realm.spawn(it.0.spawn()?))
    else {
        return;
    };
    let tree = why::why(session, row.id.into(), &[])
        .map(|it| it.tree)
        .unwrap_or_default();
    // The phases here may be others than the capture's, which is told by itself.
    let profile = session.profile(row);
    let is_phased_out = profile
        .shift
        .as_ref()
        .is_some_and(|it| session.phasing().sees(realm, it).is_no());
    let phases_at = is_phased_out.then_some(usize::from(profile.absence.is_some()));
    let failing = tree
        .into_iter()
        .enumerate()
        .filter(|(at, node)| Some(*at) != phases_at && node.truth == Some(Truth::No));
    let failing = Vec::from_iter(failing.map(|(_, node)| node));
    let reason = failing
        .first()
        .map(|node| text!(realm; " ", node.text, "."));
    difference.message = text!(realm; difference.message, ".", reason);
    difference.tree = failing;

    let tested = profile
        .conditions
        .into_iter()
        .flat_map(|list| realm.tests(list))
        .filter_map(quest_of);
    let snapshot = replay.snapshot();
    let reveals = |&quest: &_| {
        let other = unknown
            .with(setting, &snapshot, quest)
            .and_then(|it| log_in(setting, &it).ok());
        other.is_some_and(|other| !passes_other_gates(&other, &profile).is_no())
    };
    if let Some(quest) = asked_quests(session)
        .into_iter()
        .chain(tested)
        .find(reveals)
    {
        finding.is_certain = false;
        difference.message = text!(realm; difference.message, " It would show if ", quest, " was turned in before the capture.");
    }
}
