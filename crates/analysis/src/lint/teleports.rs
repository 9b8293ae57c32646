//! `teleport-loop`, `teleport-no-floor` and `teleport-dangling`.

use phasescope_core::world::{Teleport, Trigger};
use phasescope_core::{
    DropReason, DroppedRow, Footing, Location, Point, Probe, Realm, SpawnKind, TriggerId,
    TriggerRules, Volume,
};

use super::doubts::{ADD_BUILDINGS, Doubt, knows_buildings};
use super::{Code, Edit, Finding, Ids, Task, at_once, batches, cite};
use crate::passages::place_words;
use crate::reachability::{Reachability, login_as};
use crate::text;

/// A fall of more yards than this kills.
const DEADLY_FALL: f32 = 70.0;
/// A game object within this of an arrival could be its floor: a lift, a ship or a platform.
const PLATFORM_REACH: f32 = 30.0;

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    let realm = &reach.realm;
    let mut kept: Vec<&Teleport> = kept(realm).collect();
    kept.sort_by_key(|row| row.target.map);
    let mut tasks = batches(kept.iter().map(|row| row.trigger), 2, |reach, id| {
        [bounce(&reach.realm, id), no_floor(reach, id)]
            .into_iter()
            .flatten()
    });
    tasks.extend(at_once(|reach| dangling(&reach.realm)));
    tasks
}

fn kept(realm: &Realm) -> impl Iterator<Item = &Teleport> {
    let is_kept = |row: &&Teleport| {
        realm
            .teleport(row.trigger)
            .is_some_and(|kept| std::ptr::eq(kept, *row))
    };
    realm.world().teleports.iter().filter(is_kept)
}

/// The trigger with a teleport that holds a point. The client reports by the bare volume, so the many
/// portals that arrive just outside their way back, within the server's margin, do not fire it.
fn portal_at(
    realm: &Realm,
    Location { map, point, .. }: Location,
) -> Option<(&Trigger, &Teleport)> {
    let holding = realm
        .triggers_on(map)
        .filter(|trigger| Volume::new(trigger, realm.options().triggers, 0.0).contains(point));
    holding
        .filter_map(|trigger| Some((trigger, realm.teleport(trigger.id)?)))
        .next()
}

fn bounce(realm: &Realm, id: TriggerId) -> Option<Finding> {
    let row = realm.teleport(id)?;
    let (next, onward) = portal_at(realm, row.target)?;
    let mut hops = std::iter::successors(Some(onward), |row| {
        portal_at(realm, row.target).map(|(_, onward)| onward)
    });
    let is_endless = hops.nth(realm.world().teleports.len().min(64)).is_some();
    let fires_at_once = realm.options().triggers == TriggerRules::OpenRealm;
    let outcome = match (fires_at_once, is_endless) {
        (true, true) => ", which fires at once, and so on without end.",
        (true, false) => ", which fires at once.",
        (false, true) => ", and following them leads round in a circle.",
        (false, false) => ", which sends the player on at the first step out and back.",
    };
    let message = text!(realm; id, " arrives inside ", if next.id == id { "its own volume".into() } else { text!(realm; next.id) }, outcome);
    let doubt = "Whether it fires on arrival is up to the client, which is not simulated.";
    let finding = Finding::new(Code::TeleportLoop, Ids::of(id), message)
        .unless(realm, (!fires_at_once).then(|| doubt.into()))
        .because(if is_endless {
            "Teleports lead into one another in a circle"
        } else {
            "Teleports arrive inside other teleports"
        })
        .showing([cite(
            realm,
            text!(realm; "It leads to ", place_words(realm, row.target)),
            [row.origin],
        )])
        .showing([cite(
            realm,
            text!(realm; next.id, " covers that point, and leads to ", place_words(realm, onward.target)),
            [next.origin, onward.origin],
        )]);
    Some(arriving(finding, realm, row, next.id))
}

fn no_floor(reach: &Reachability, id: TriggerId) -> Option<Finding> {
    let (realm, ground) = (&reach.realm, &reach.ground);
    let row = realm.teleport(id)?;
    let (map, Point { x, y, z }) = (row.target.map, row.target.point);
    let is_safe = |footing: Footing| {
        footing == Footing::NotLoaded
            || footing
                .height()
                .is_some_and(|floor| z - floor <= DEADLY_FALL)
    };
    let footing = ground.probe(Probe::new(map, &[], x, y, Some(z)));
    let mut swaps = realm
        .world()
        .terrain_swaps
        .iter()
        .filter(|swap| swap.map == map);
    if is_safe(footing)
        || swaps.any(|swap| is_safe(ground.probe(Probe::new(map, &[swap.swap], x, y, Some(z)))))
    {
        return None;
    }
    let surface = ground
        .probe(Probe::new(map, &[], x, y, None))
        .height()
        .filter(|&surface| surface > z);
    let fault = match (footing.height(), surface) {
        (Some(floor), _) => format!("{:.0} yards above the nearest floor", z - floor),
        (None, Some(surface)) => format!(
            "{:.0} yards under the ground, with nothing below",
            surface - z
        ),
        // A facts file gives no floor where it does not know one.
        (None, None)
            if !matches!(
                footing,
                Footing::NoFloor {
                    buildings_known: true,
                    ..
                }
            ) =>
        {
            "where the loaded files show no floor".to_owned()
        }
        (None, None) => "over a hole, with nothing below".to_owned(),
    };
    let mut near = realm
        .rows_around(map, row.target.point, PLATFORM_REACH)
        .map(|row| realm.spawn_at(row));
    let platform = near.find(|spawn| {
        spawn.id.kind == SpawnKind::GameObject
            && spawn.location.point.distance(row.target.point) <= PLATFORM_REACH
    });
    let doubt = if !knows_buildings(reach, row.target) {
        Some(Doubt::until(
            ADD_BUILDINGS,
            "A building or a cave that is not loaded could hold a floor.",
        ))
    } else if let Some(spawn) = platform {
        Some(Doubt::slight(
            text!(realm; "The model of ", spawn.id, " could be its floor."),
        ))
    } else {
        footing
            .height()
            .map(|_| Doubt::slight("Water or a script could break the fall."))
    };
    let raised = match doubt {
        Some(_) => None,
        None => surface.map(|surface| (f64::from(surface) * 10.0).ceil() / 10.0),
    };
    let finding = Finding::new(
        Code::TeleportNoFloor,
        Ids::of(id),
        text!(realm; id, " arrives ", fault, "."),
    )
    .doubted(realm, doubt)
    .because("Teleports arrive where there is no floor")
    .showing([cite(
        realm,
        text!(realm; "It leads to ", place_words(realm, row.target)),
        [row.origin],
    )])
    .fixed_by(raised.map(|z| Edit::Update(row.origin, vec![("target_position_z", z)])));
    Some(arriving(finding, realm, row, id))
}

fn dangling(realm: &Realm) -> Vec<Finding> {
    let finding = |row: &Teleport, reason| {
        let name = (!row.name.trim().is_empty()).then(|| format!(" ({})", row.name.trim()));
        let message = text!(realm; "The server drops the teleport of trigger ", row.trigger.0, name, ", since ", reason, ".");
        Finding::new(Code::TeleportDangling, Ids::of(row.trigger), message)
            .because(match reason {
                DropReason::UnknownTrigger(_) => "Teleports name triggers that do not exist",
                DropReason::UnknownMap(_) => "Teleports lead to maps that do not exist",
                _ => "Teleports have no target position",
            })
            .showing([cite(realm, "The row that is dropped", [row.origin])])
    };
    let dropped = realm
        .dropped()
        .iter()
        .filter_map(|dropped| match dropped.row {
            DroppedRow::Teleport(row) => {
                Some(finding(&realm.world().teleports[row], dropped.reason))
            }
            _ => None,
        });
    dropped.collect()
}

/// Sets a finding up with a player who steps into the trigger, or if it is not loaded, has arrived.
fn arriving(finding: Finding, realm: &Realm, row: &Teleport, inspect: TriggerId) -> Finding {
    let Some(trigger) = realm.trigger(row.trigger) else {
        let mut login = login_as(&[]);
        (login.map, login.at) = (Some(row.target.map), Some(row.target.point.into()));
        return finding.set_up(login, inspect);
    };
    let door = Location {
        map: trigger.map,
        point: trigger.centre,
        orientation: 0.0,
    };
    finding.entering(door, &[], inspect)
}
