//! The findings that a change adds and mends, and the rows that could be to blame.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::world::{Origin, Spawn};
use phasescope_core::{Gated, QuestId, SpawnId, TriggerId};

use super::Versions;
use crate::lint::{Code, Finding, Hidden, Ids, Severity, unspawned};
use crate::needs::{Need, needy_quests};
use crate::passages::Passage;
use crate::reachability::{AreaRow, Reachability, Region};
use crate::sources::grants_of;
use crate::{Text, text};

/// How many of a finding's spawns have their rows looked up.
const TRACED: usize = 32;

pub struct Added {
    pub finding: Finding,
    /// The rows that it turns on, before and after, whether or not they changed.
    pub grounds: [Vec<Origin>; 2],
}

pub(super) fn compare(
    versions: Versions,
    [before, after]: [&[Finding]; 2],
) -> (Vec<Added>, Vec<Finding>) {
    let [old, new] = versions;
    let mut added = worse(after, before);
    for finding in &mut added {
        if before.iter().all(|other| key(other) != key(finding)) && is_regression(versions, finding)
        {
            (finding.severity, finding.settled_by) = (Severity::Error, None);
            finding.message = text!(&new.realm; finding.message, " The rows showed it before the patch, and nothing has taken their place.");
        }
    }
    let mut mended: Vec<Finding> = before
        .iter()
        .filter(|finding| finding.settled_by.is_none())
        .cloned()
        .collect();
    let mut left: Vec<(Code, Ids)> = after.iter().map(key).collect();
    mended.retain(|finding| {
        left.iter()
            .position(|&other| other == key(finding))
            .map(|at| left.swap_remove(at))
            .is_none()
    });
    for (list, lost) in [
        (&mut added, last_spawns(old, new)),
        (&mut mended, last_spawns(new, old)),
    ] {
        list.retain(|finding| lost.iter().all(|other| key(other) != key(finding)));
        list.extend(lost);
        list.sort_by_key(|finding| (finding.severity, finding.code, finding.subject));
    }
    let traced = |finding| Added {
        grounds: versions.map(|reach| grounds(reach, &finding)),
        finding,
    };
    (added.into_iter().map(traced).collect(), mended)
}

fn key(finding: &Finding) -> (Code, Ids) {
    (finding.code, finding.subject)
}

/// Those of `findings` that `others` lacks, has in a milder form, or has for fewer spawns.
fn worse(findings: &[Finding], others: &[Finding]) -> Vec<Finding> {
    let mildness = |finding: &Finding| (finding.settled_by.is_some(), finding.severity);
    let mut known: BTreeMap<(Code, Ids), Vec<&Finding>> = BTreeMap::new();
    others
        .iter()
        .for_each(|other| known.entry(key(other)).or_default().push(other));
    // For these the spawns are the fault. For the others they are only its evidence.
    let is_about_spawns = |finding: &Finding| {
        matches!(
            finding.code,
            Code::PhaseNeverGranted | Code::SpawnNeverSeen | Code::AreaGap
        )
    };
    let is_new = |finding: &&Finding| {
        let known = known.entry(key(finding)).or_default();
        let covers = |other: &&Finding| {
            let has = |id| other.spawns.binary_search(id).is_ok();
            mildness(other) <= mildness(finding)
                && (!is_about_spawns(finding) || finding.spawns.iter().all(has))
        };
        known
            .iter()
            .position(covers)
            .map(|at| known.remove(at))
            .is_none()
    };
    findings.iter().filter(is_new).cloned().collect()
}

/// Whether the rows showed a quest's spawns before, and nothing has come to take their place. A script
/// that could explain the finding was there then too, when the rows were needed all the same.
fn is_regression([old, new]: Versions, finding: &Finding) -> bool {
    let is_hidden = matches!(
        finding.code,
        Code::QuestGiverHidden | Code::QuestObjectiveHidden | Code::QuestEnderHidden
    );
    let Some(quest) = finding.subject.quest.map(QuestId).filter(|_| is_hidden) else {
        return false;
    };
    let were_needed: Vec<&Spawn> = Need::all(&old.realm, quest)
        .iter()
        .flat_map(|need| need.spawns(&old.realm))
        .collect();
    let spawns = [old, new].map(|reach| {
        Vec::from_iter(
            finding
                .spawns
                .iter()
                .filter_map(|&id| reach.realm.spawn(id)),
        )
    });
    let [before, after] = [(old, &spawns[0]), (new, &spawns[1])]
        .map(|(reach, spawns)| Hidden::new(reach, spawns, Some(quest)).prospects());
    spawns[0]
        .iter()
        .any(|spawn| were_needed.iter().any(|needed| needed.id == spawn.id))
        && !old.realm.world().disabled_quests.contains_key(&quest)
        && after.is_subset(&before)
}

/// The needs that had a spawn in one version and have none in the other. No table has to be whole for that.
fn last_spawns(had: &Reachability, lacks: &Reachability) -> Vec<Finding> {
    let is_gone = |spawn: &&Spawn| {
        lacks
            .realm
            .spawn(spawn.id)
            .is_none_or(|kept| kept.entry != spawn.entry)
    };
    let thinned: BTreeSet<_> = had
        .realm
        .world()
        .spawns
        .iter()
        .filter(is_gone)
        .map(Spawn::template)
        .collect();
    let quests = needy_quests(&lacks.realm)
        .into_iter()
        .filter(|_| !thinned.is_empty());
    let needs = quests.flat_map(|quest| Need::all(&lacks.realm, quest));
    let lost = |need: Need| {
        let realm = &lacks.realm;
        if need.templates.is_disjoint(&thinned) || !need.spawns(realm).is_empty() {
            return None;
        }
        let stand_in = need
            .has_stand_in(realm, &lacks.sources)
            .then(|| Text::from("Something loaded summons it or stands in for it."));
        Some(
            unspawned(lacks, &need)?
                .about(need.spawns(&had.realm))
                .unless(realm, stand_in),
        )
    };
    needs.filter_map(lost).collect()
}

fn grounds(reach: &Reachability, finding: &Finding) -> Vec<Origin> {
    let (realm, world, ids) = (&reach.realm, reach.realm.world(), finding.subject);
    let list = |gated| {
        realm
            .conditions(gated)
            .iter()
            .map(|&row| world.conditions[row].origin)
    };
    let named = [
        ids.creature.map(SpawnId::creature),
        ids.gameobject.map(SpawnId::gameobject),
    ];
    let spawns = named
        .into_iter()
        .flatten()
        .chain(finding.spawns.iter().copied());
    let spawns: Vec<&Spawn> = spawns.filter_map(|id| realm.spawn(id)).collect();
    let mut rows: Vec<Origin> = spawns
        .iter()
        .flat_map(|spawn| realm.profile_rows(spawn))
        .collect();

    let own_area = ids
        .area
        .and_then(|area| Region::of_area(realm, phasescope_core::AreaId(area)));
    let regions: BTreeSet<Region> = spawns
        .iter()
        .take(TRACED)
        .map(|spawn| reach.region(spawn))
        .chain(own_area)
        .collect();
    let bears = |row: &AreaRow| !matches!(*row, AreaRow::SpellArea(row) if grants_of(realm, world.spell_areas[row].spell).is_empty());
    for row in regions
        .into_iter()
        .flat_map(|region| reach.area_rows(region))
        .filter(bears)
    {
        rows.extend(
            [row.origin(realm)]
                .into_iter()
                .chain(list(row.gated(realm))),
        );
    }
    if let Some(quest) = ids.quest.map(QuestId) {
        let own = world
            .quests
            .get(&quest)
            .into_iter()
            .flat_map(|row| [row.origin, row.addon_origin])
            .flatten();
        rows.extend(own.chain(list(Gated::Quest(quest))));
        rows.extend(
            Need::all(realm, quest)
                .into_iter()
                .flat_map(|need| need.rows),
        );
    }
    if ids.trigger.is_some() || finding.code == Code::MapWithoutExit {
        let is_its = |way: &Passage| {
            ids.trigger.map(|id| TriggerId(id).into()) == Some(way.via)
                || ids.map == Some(way.from.map.0)
        };
        rows.extend(
            Passage::all(realm)
                .into_iter()
                .filter(is_its)
                .flat_map(|way| way.rows),
        );
        rows.extend(
            ids.trigger
                .and_then(|id| Some(realm.trigger(TriggerId(id))?.origin)),
        );
    }
    rows
}
