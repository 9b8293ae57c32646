//! `phase-never-granted` and `spawn-outside-phase-area`: spawns whose phase nobody has where they stand.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::FRAC_PI_4;

use phasescope_core::world::{Spawn, Table};
use phasescope_core::{AreaId, Command, Footing, MapId, PhaseId, Point, SpawnKind};

use super::doubts::{Doubt, Hidden};
use super::{Code, Finding, Ids, Task, batches, cite, spawn_nodes};
use crate::logic::{Formula, Solved};
use crate::reachability::{LocalCohort, Means, Reachability, Region, login_beside};
use crate::{Text, counted, text};

/// How far from a spawn the border is looked for, in yards. Areas are laid out in cells of 33.
const REACHES: [f32; 3] = [10.0, 20.0, 35.0];

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    let mut phases: BTreeMap<(MapId, PhaseId), Vec<LocalCohort>> = BTreeMap::new();
    for &cohort in reach
        .cohorts
        .keys()
        .filter(|&&cohort| reach.is_stranded(cohort))
    {
        let phase = reach
            .profile(cohort)
            .shift
            .iter()
            .flat_map(|shift| shift.ids())
            .min();
        phase.into_iter().for_each(|phase| {
            phases
                .entry((cohort.region.map, phase))
                .or_default()
                .push(cohort)
        });
    }
    let mut tasks = batches(phases.values().flatten().copied(), 4, over_the_border);
    tasks.extend(batches(phases, 16, never_granted));
    tasks
}

fn never_granted(
    reach: &Reachability,
    ((map, phase), cohorts): ((MapId, PhaseId), Vec<LocalCohort>),
) -> Vec<Finding> {
    let (realm, world) = (&reach.realm, reach.realm.world());
    let may_be_transport = reach.may_be_transport(map);
    let lacks_rows = !world.has(Table::PhaseAreas) && !realm.behaviour().uses_masks();
    // Those that something could explain are told apart from the rest.
    let mut kinds: BTreeMap<Option<String>, (Option<Doubt>, Vec<LocalCohort>)> = BTreeMap::new();
    for cohort in cohorts {
        let doubt = if may_be_transport {
            Some(Doubt::until(
                "Lint does not follow transports.",
                "If this map is a transport, its passengers have the phases of the area that it is in.",
            ))
        } else if lacks_rows {
            Some(Doubt::until("Add phase_area.", "No phase_area is loaded."))
        } else {
            Hidden::by_phase(reach, &Vec::from_iter(reach.spawns_in(cohort))).doubt()
        };
        let kind = kinds
            .entry(doubt.as_ref().and_then(|doubt| doubt.settled_by.clone()))
            .or_default();
        kind.0 = kind.0.take().or(doubt);
        kind.1.push(cohort);
    }
    let kinds = kinds.into_values();
    kinds
        .map(|(doubt, cohorts)| ungranted(reach, map, phase, &cohorts).doubted(realm, doubt))
        .collect()
}

fn ungranted(reach: &Reachability, map: MapId, phase: PhaseId, cohorts: &[LocalCohort]) -> Finding {
    let (realm, world) = (&reach.realm, reach.realm.world());
    let rows: Vec<u32> = cohorts
        .iter()
        .flat_map(|cohort| &reach.cohorts[cohort])
        .copied()
        .collect();
    let zones: BTreeSet<AreaId> = cohorts
        .iter()
        .filter_map(|cohort| cohort.region.zone(realm).area)
        .collect();
    let zones = (!zones.is_empty()).then(|| text!(realm; ", in ", Text::list(realm, zones, "and")));
    let spawns = counted(rows.len(), "spawn");
    let message = text!(realm; "No row grants ", phase, " where ", spawns, " of it stand", if rows.len() == 1 { "s" } else { "" }, " on ", map, zones, ".");
    let elsewhere = realm
        .all_phase_rows()
        .map(|row| &world.phase_areas[row])
        .filter(|row| row.phase == phase);
    let elsewhere: Vec<_> = elsewhere.collect();
    let areas = Text::list(realm, elsewhere.iter().map(|row| row.area), "and");
    let elsewhere = (!areas.is_empty()).then(|| {
        cite(
            realm,
            text!(realm; "It is granted only in ", areas),
            elsewhere.iter().map(|row| row.origin),
        )
    });
    let first = realm.spawn_at(rows[0]);
    Finding::new(Code::PhaseNeverGranted, Ids::of(map).and(phase), message)
        .because(
            text!(realm; "Spawns on ", map, " are in phases that no row grants where they stand"),
        )
        .showing([spawn_nodes(realm, "Nobody sees", &rows)])
        .showing(elsewhere)
        .about(rows.iter().map(|&row| realm.spawn_at(row)))
        .set_up(login_beside(first, &[]), first.id)
}

fn over_the_border(reach: &Reachability, cohort: LocalCohort) -> Vec<Finding> {
    let realm = &reach.realm;
    let region = |area| Region {
        area: Some(area),
        ..cohort.region
    };
    // If nothing anywhere on the map shows it, no neighbouring area can.
    if cohort.region.area.is_none()
        || reach.phase_sight(
            Region {
                area: None,
                ..cohort.region
            },
            cohort,
            Means::Routine,
        ) == Formula::FALSE
    {
        return Vec::new();
    }
    let mut sights: BTreeMap<AreaId, Formula> = BTreeMap::new();
    let mut findings = Vec::new();
    for spawn in reach.cohorts[&cohort]
        .iter()
        .map(|&row| realm.spawn_at(row))
        .filter(|spawn| spawn.id.kind == SpawnKind::Creature)
    {
        let mut shows = |area| {
            *sights
                .entry(area)
                .or_insert_with(|| reach.phase_sight(region(area), cohort, Means::Routine))
                != Formula::FALSE
        };
        if let Some((area, point)) = surroundings(reach, spawn)
            .into_iter()
            .find(|&(area, _)| shows(area))
        {
            findings.extend(outside(reach, spawn, area, point, &sights[&area]));
        }
    }
    findings
}

/// Points of other areas around a spawn, nearest first: on the ground, or without it at other spawns.
fn surroundings(reach: &Reachability, spawn: &Spawn) -> Vec<(AreaId, Point)> {
    let (here, own) = (spawn.location.point, reach.region(spawn).area);
    let mut points = Vec::new();
    if reach.footing_near(spawn, here) == Footing::NotLoaded {
        let rows = reach
            .realm
            .rows_around(spawn.location.map, here, REACHES[2]);
        let near = rows
            .map(|row| reach.realm.spawn_at(row))
            .filter(|other| other.location.point.distance(here) <= REACHES[2]);
        points.extend(
            near.filter_map(|other| Some((reach.region(other).area?, other.location.point))),
        );
        points.sort_by(|a, b| a.1.distance(here).total_cmp(&b.1.distance(here)));
    } else {
        for (yards, eighth) in REACHES
            .into_iter()
            .flat_map(|yards| (0..8_u8).map(move |eighth| (yards, eighth)))
        {
            let (sin, cos) = (f32::from(eighth) * FRAC_PI_4).sin_cos();
            let point = Point::new(
                (here.x + yards * cos).round(),
                (here.y + yards * sin).round(),
                here.z,
            );
            let footing = reach.footing_near(spawn, point);
            points.extend(footing.area().map(|area| {
                (
                    area,
                    Point {
                        z: footing.height().unwrap_or(here.z),
                        ..point
                    },
                )
            }));
        }
    }
    points.retain(|&(area, _)| Some(area) != own);
    points
}

fn outside(
    reach: &Reachability,
    spawn: &Spawn,
    inside: AreaId,
    point: Point,
    sight: &Formula,
) -> Option<Finding> {
    let (realm, cohort) = (&reach.realm, reach.cohort(spawn));
    let Solved::Yes(facts) = reach.quests.solve(sight.clone()) else {
        return None;
    };
    let (own, shift) = (cohort.region.area?, reach.profile(cohort).shift.as_ref()?);
    let sources = reach.phase_sources(Region {
        area: Some(inside),
        ..cohort.region
    });
    let sources = sources.iter().filter(|source| shift.holds(source.phase));
    let phase = sources
        .clone()
        .map(|source| source.phase)
        .next()
        .or(shift.ids().next())?;
    let yards = format!("{:.0}", point.horizontal_distance(spawn.location.point));
    let message = text!(realm; spawn.id, " stands in ", own, ", within ", yards, " yards of ", inside, ". Only the latter grants its ", phase, ", so it vanishes as the player walks up.");
    let mut login = login_beside(spawn, &facts);
    login.at = Some(point.into());
    let finding = Finding::new(Code::SpawnOutsidePhaseArea, Ids::of(spawn.id).and(own).and(phase), message)
        .because(text!(realm; "Creatures in ", realm.zone(own), " stand just outside the area that grants their phase"))
        .showing([cite(realm, text!(realm; "It stands in ", own), [spawn.origin])])
        .showing([cite(realm, text!(realm; inside, " grants ", phase), sources.map(|source| source.row.origin(realm)))])
        .doubted(realm, Hidden::by_phase(reach, &[spawn]).doubt().filter(|doubt| doubt.settled_by.is_some()).unwrap_or_else(|| Doubt::slight("A script could move it.")))
        .about([spawn])
        .set_up(login, spawn.id);
    Some(finding.then([Command::Go(spawn.location.point.into())]))
}
