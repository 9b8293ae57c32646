//! `spawn-never-seen`: spawns that every player who can come there misses.

use std::collections::BTreeMap;

use phasescope_core::world::Spawn;
use phasescope_core::{PhaseId, TemplateId};

use super::doubts::Hidden;
use super::{Code, Edit, Finding, Ids, Task, batches, cite, spawn_nodes};
use crate::logic::{Fact, Formula, Solved};
use crate::passages::admission;
use crate::reachability::{
    LocalCohort, Means, Reachability, Region, login_beside, possible_difficulties,
};
use crate::sight_rule::Phases;
use crate::{Text, counted, text, words};

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    let regions = reach.regions().iter().copied();
    batches(
        regions.filter(|region| !reach.may_be_transport(region.map)),
        16,
        check,
    )
}

fn check(reach: &Reachability, region: Region) -> Vec<Finding> {
    let realm = &reach.realm;
    let (admitted, difficulties) = (
        admission(realm, region.map),
        possible_difficulties(realm, region.map),
    );
    let mut findings = Vec::new();
    for (cohort, _) in reach.cohorts_in(region) {
        let profile = reach.profile(cohort);
        let is_phased_out = || {
            let sight = reach.phase_sight(region, cohort, Means::Routine);
            let there = Fact::Difficulty.among(profile.difficulties.unwrap_or(u32::MAX).into());
            sight != Formula::TRUE
                && !reach.is_stranded(cohort)
                && Formula::All(vec![admitted.clone(), there.into()]).solve() != Solved::No
                && reach
                    .quests
                    .solve(Formula::All(vec![admitted.clone(), there.into(), sight]))
                    == Solved::No
        };
        // A mask of 0 is how a spawn is switched off.
        let report = match profile.difficulties {
            _ if profile.absence.is_some() => continue,
            Some(0) => continue,
            Some(mask) if mask & difficulties == 0 && difficulties != 0 => off_difficulty,
            _ if is_phased_out() => phased_out,
            _ => continue,
        };
        let mut entries: BTreeMap<TemplateId, Vec<&Spawn>> = BTreeMap::new();
        reach
            .spawns_in(cohort)
            .for_each(|spawn| entries.entry(spawn.template()).or_default().push(spawn));
        entries.retain(|id, _| {
            realm
                .world()
                .templates
                .get(id)
                .is_none_or(|row| !row.is_trigger())
        });
        findings.extend(entries.values().map(|spawns| report(reach, cohort, spawns)));
    }
    findings
}

fn finding(reach: &Reachability, cohort: LocalCohort, spawns: &[&Spawn], why: Text) -> Finding {
    let (realm, first) = (&reach.realm, spawns[0]);
    let mut ids = cohort
        .region
        .area
        .map_or(Ids::of(cohort.region.map), Ids::of)
        .and(first.template());
    let who = match spawns {
        [only] => {
            ids = ids.and(only.id);
            text!(realm; only.id)
        }
        _ => text!(realm; "the ", counted(spawns.len(), "spawn"), " of ", first.template()),
    };
    let rows: Vec<u32> = spawns.iter().map(|spawn| reach.row_of(spawn)).collect();
    Finding::new(
        Code::SpawnNeverSeen,
        ids,
        text!(realm; "No player ", cohort.region.words(realm), " sees ", who, ": ", why, "."),
    )
    .showing([spawn_nodes(realm, "Nobody there sees", &rows)])
    .about(spawns.iter().copied())
    .set_up(login_beside(first, &[]), first.id)
}

fn off_difficulty(reach: &Reachability, cohort: LocalCohort, spawns: &[&Spawn]) -> Finding {
    let (realm, map) = (&reach.realm, cohort.region.map);
    let mask = reach.profile(cohort).difficulties.unwrap_or(0);
    let why = text!(realm; "spawnMask ", mask, " is for difficulty ", words::difficulties(realm, mask), ", which ", map, " does not have");
    let mended = possible_difficulties(realm, map);
    finding(reach, cohort, spawns, why)
        .because(text!(realm; "Spawns are on difficulties that ", map, " does not have"))
        .fixed_by(
            spawns
                .iter()
                .map(|spawn| Edit::Update(spawn.origin, vec![("spawnMask", mended.into())])),
        )
}

fn phased_out(reach: &Reachability, cohort: LocalCohort, spawns: &[&Spawn]) -> Finding {
    let (realm, region) = (&reach.realm, cohort.region);
    let sources = reach.phase_sources(region);
    let story = || {
        sources
            .iter()
            .filter(|source| Phases::Story.contains(realm, source.phase))
    };
    let mut constant: Vec<PhaseId> = story()
        .filter(|source| source.fails == Formula::FALSE)
        .map(|source| source.phase)
        .collect();
    constant.sort_unstable();
    constant.dedup();
    let own = Text::phases(
        realm,
        reach
            .profile(cohort)
            .shift
            .iter()
            .flat_map(|shift| shift.ids()),
    );
    let own = if reach.is_phased(cohort) {
        own
    } else {
        "the ordinary world".into()
    };
    let held = match constant[..] {
        [] => "no player who can come there is".into(),
        _ => text!(realm; "everyone there is in ", Text::phases(realm, constant.iter().copied())),
    };
    let is = if spawns.len() == 1 {
        "it is in "
    } else {
        "they are in "
    };
    let column = if realm.behaviour().uses_masks() {
        "phaseMask"
    } else {
        "PhaseId"
    };
    let edits = spawns.iter().filter_map(|spawn| match constant[..] {
        [only] if spawn.group.0 == 0 => {
            Some(Edit::Update(spawn.origin, vec![(column, only.0.into())]))
        }
        _ => None,
    });
    finding(reach, cohort, spawns, text!(realm; is, own, ", and ", held))
        .because(text!(realm; "Spawns ", region.words(realm), " are in phases that every player there has left"))
        .showing([cite(realm, "The rows that grant phases there", story().map(|source| source.row.origin(realm)))])
        .doubted(realm, Hidden::by_phase(reach, spawns).doubt())
        .fixed_by(edits)
}
