//! `path-leaves-phase-area`: a phased creature that walks to where nobody has its phase.

use phasescope_core::unstable::{Movement, PathId, Waypoint};
use phasescope_core::world::Spawn;
use phasescope_core::{AreaId, Command, Point, Realm, SpawnId};

use super::doubts::{Doubt, Hidden};
use super::{Code, Finding, Ids, Task, batches, cite};
use crate::logic::{Formula, Solved};
use crate::reachability::{Means, Reachability, Region, login_beside};
use crate::{Text, counted, text};

/// A creature that strays less than this many yards can still be reached from inside.
const MARGIN: f32 = 35.0;
/// The action of `smart_scripts` that starts a path of `waypoints`.
const START_ESCORT: u32 = 53;

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    let walks = walks(&reach.realm).into_iter();
    batches(
        walks.filter(|&(id, _)| is_phased(&reach.realm, id)),
        8,
        check,
    )
}

/// How many phased creatures walk a path that is not loaded.
pub(super) fn unloaded(realm: &Realm) -> usize {
    let is_unloaded = |(id, path): &(SpawnId, PathId)| {
        !realm.world().content.paths.contains_key(path) && is_phased(realm, *id)
    };
    walks(realm).into_iter().filter(is_unloaded).count()
}

fn is_phased(realm: &Realm, id: SpawnId) -> bool {
    let shift = realm.spawn(id).and_then(|spawn| realm.profile(spawn).shift);
    shift.is_some_and(|shift| {
        !realm
            .held_shift([], 0)
            .sight(&shift, realm.sight_rule())
            .sees()
    })
}

fn walks(realm: &Realm) -> Vec<(SpawnId, PathId)> {
    let content = &realm.world().content;
    let patrol = |(&id, &movement): (&SpawnId, &Movement)| {
        let addon = realm.addon(realm.spawn(id).filter(|_| movement == Movement::Patrols)?)?;
        Some((id, PathId::Patrol(*content.addon_paths.get(&addon.origin)?)))
    };
    let mut walks: Vec<_> = content.movers.iter().filter_map(patrol).collect();
    for (index, row) in realm
        .smart_rows()
        .iter()
        .enumerate()
        .filter(|(_, row)| row.action == START_ESCORT)
    {
        let walkers = realm
            .first_rows(index)
            .into_iter()
            .flat_map(|first| realm.spawns_running(first));
        walks.extend(walkers.map(|spawn| (spawn.id, PathId::Escort(row.params[1]))));
    }
    walks.sort_unstable();
    walks.dedup();
    walks
}

fn check(reach: &Reachability, (id, path): (SpawnId, PathId)) -> Option<Finding> {
    let (realm, spawn) = (&reach.realm, reach.realm.spawn(id)?);
    let (cohort, points) = (reach.cohort(spawn), realm.world().content.paths.get(&path)?);
    let home = cohort.region.area?;
    let Solved::Yes(facts) =
        reach
            .quests
            .solve(reach.phase_sight(cohort.region, cohort, Means::Routine))
    else {
        return None;
    };
    let (mut inside, mut outside) = (
        vec![spawn.location.point],
        Vec::<(&Waypoint, AreaId)>::new(),
    );
    for waypoint in points {
        match reach.area_near(spawn, waypoint.point, MARGIN) {
            Some(area)
                if reach.phase_sight(
                    Region {
                        area: Some(area),
                        ..cohort.region
                    },
                    cohort,
                    Means::Routine,
                ) == Formula::FALSE =>
            {
                outside.push((waypoint, area))
            }
            // A point whose area is not known may be inside.
            _ => inside.push(waypoint.point),
        }
    }
    let gap = |point: Point| {
        inside
            .iter()
            .map(|other| other.horizontal_distance(point))
            .fold(f32::MAX, f32::min)
    };
    let &(furthest, area) = outside
        .iter()
        .max_by(|a, b| gap(a.0.point).total_cmp(&gap(b.0.point)))?;
    // A long stride from the last point inside may end just over the border.
    let is_far = gap(furthest.point) > MARGIN && is_deep(reach, spawn, furthest.point, home);
    let (PathId::Patrol(number) | PathId::Escort(number)) = path;
    let phases = Text::phases(
        realm,
        reach
            .profile(cohort)
            .shift
            .iter()
            .flat_map(|shift| shift.ids()),
    );
    let message = text!(realm; "Path ", number, " takes ", id, " out of ", home, ": ", counted(outside.len(), "point"), " of it, as far as point ", furthest.number, " in ", area, ", lie where no row grants ", phases, ". A player who follows loses sight of it.");
    is_far.then(|| {
        Finding::new(Code::PathLeavesPhaseArea, Ids::of(id).and(area), message)
            .because(text!(realm; "Creatures in ", realm.zone(home), " walk out of the areas that grant their phase"))
            .showing([cite(realm, "The points outside", outside.iter().map(|(point, _)| point.origin)), cite(realm, "The creature", [spawn.origin])])
            .doubted(realm, Hidden::by_phase(reach, &[spawn]).doubt().or_else(|| Some(Doubt::slight("It may be meant to be seen from afar."))))
            .about([spawn])
            .set_up(login_beside(spawn, &facts), id)
            .then([Command::Go(furthest.point.into())])
    })
}

/// Whether a point is still outside `home` after half the margin's walk back towards the spawn.
fn is_deep(reach: &Reachability, spawn: &Spawn, point: Point, home: AreaId) -> bool {
    let start = spawn.location.point;
    let back = point.towards(start, MARGIN / 2.0 / point.distance(start));
    reach.area_near(spawn, back, MARGIN) != Some(home)
}
