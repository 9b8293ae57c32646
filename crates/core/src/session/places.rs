//! Finds where to put the player: a map's entrance, or a place by name.

use alloc::format;
use alloc::string::String;

use super::Session;
use crate::world::{NamedLocation, Spawn, Teleport};
use crate::{AreaId, CommandError, Location, MAP_HALF_SIZE, MapId, Point, Probe, Spot};

/// How many places are tried for loaded ground, each of which may read a tile.
const MAX_PROBES: usize = 256;

/// Where the player is about to be.
#[derive(Debug, Clone, Copy)]
pub(super) struct Arrival {
    pub(super) map: MapId,
    pub(super) spot: Spot,
    pub(super) orientation: f32,
}

impl Arrival {
    pub(super) fn new(map: MapId, spot: Spot, orientation: f32) -> Result<Self, CommandError> {
        let within = [spot.x, spot.y, spot.z.unwrap_or(0.0)]
            .iter()
            .all(|axis| axis.abs() <= MAP_HALF_SIZE);
        (within && orientation.is_finite())
            .then_some(Self {
                map,
                spot,
                orientation,
            })
            .ok_or(CommandError::OffMap)
    }
}

/// A row can hold any number, and a walk from beyond the map would never end.
impl From<Location> for Arrival {
    fn from(
        Location {
            map,
            point,
            orientation,
        }: Location,
    ) -> Self {
        let [x, y, z, orientation] = [point.x, point.y, point.z, orientation].map(|number| {
            if number.is_nan() {
                0.0
            } else {
                number.clamp(-MAP_HALF_SIZE, MAP_HALF_SIZE)
            }
        });
        Self {
            map,
            spot: Point::new(x, y, z).into(),
            orientation,
        }
    }
}

impl Session {
    /// Where a new character of the player's race and class starts, else the busiest map.
    pub(super) fn home_map(&self) -> MapId {
        let spawns = |map: &MapId| self.realm.rows_on(*map).len();
        let start = self.start(|_| true).map(|start| start.map);
        start
            .or_else(|| self.realm.populated_maps().max_by_key(spawns))
            .unwrap_or_default()
    }

    /// The direct-load order, and after it anything that is worth looking at.
    pub(super) fn entrance(&mut self, map: MapId) -> Result<Arrival, CommandError> {
        let teleport = || {
            self.teleports()
                .map(|row| row.target)
                .find(|target| target.map == map)
        };
        if let Some(location) = self.start(|start| start.map == map).or_else(teleport) {
            return Ok(location.into());
        }
        let location = self.viewpoint(map).ok_or(CommandError::NoWayIn(map))?;
        self.notice(format!("No start position or teleport leads to map {map}, so the player stands at a point that is loaded."));
        Ok(location.into())
    }

    /// A named place or a spawn, on loaded ground if there is any.
    fn viewpoint(&self, map: MapId) -> Option<Location> {
        let world = self.realm.world();
        let named = world
            .safe_locations
            .iter()
            .chain(&world.named_locations)
            .map(|place| place.location);
        let spawns = self.spawns_of_map(map).map(|spawn| spawn.location);
        let mut known = named.filter(|place| place.map == map).chain(spawns);
        let Some(point) = self.ground.landing(map) else {
            return known.next();
        };
        let on_ground = |&Location {
                             point: Point { x, y, z },
                             ..
                         }: &Location| {
            self.ground
                .probe(Probe::new(map, &[], x, y, Some(z)))
                .height()
                .is_some()
        };
        known.take(MAX_PROBES).find(on_ground).or(Some(Location {
            map,
            point,
            orientation: 0.0,
        }))
    }

    /// The spawn of an area that is nearest to the middle of them all.
    pub(super) fn spawn_in(&self, map: MapId, area: AreaId) -> Option<Location> {
        let places = || {
            self.spawns_of_map(map)
                .filter(|spawn| spawn.area == area)
                .map(|spawn| spawn.location)
        };
        let mean = |mean: Point, (seen, place): (usize, Location)| {
            mean.towards(place.point, 1.0 / (seen + 1) as f32)
        };
        let middle = places().enumerate().fold(Point::default(), mean);
        places().min_by(|a, b| {
            a.point
                .distance(middle)
                .total_cmp(&b.point.distance(middle))
        })
    }

    /// By substring through the three tables, and failing that by every word.
    pub(super) fn find_place(&self, map: MapId, name: &str) -> Result<Location, CommandError> {
        let world = self.realm.world();
        let entry = |place: &'_ NamedLocation| (place.name.to_lowercase(), place.location);
        let places = || {
            let safe = world
                .safe_locations
                .iter()
                .filter(|place| place.location.map == map)
                .map(entry);
            let safe = safe.map(|(name, location)| {
                (
                    name,
                    Location {
                        orientation: 0.0,
                        ..location
                    },
                )
            });
            let teleports = self
                .teleports()
                .map(|row| (row.name.to_lowercase(), row.target));
            safe.chain(teleports)
                .chain(world.named_locations.iter().map(entry))
        };
        let wanted = name.to_lowercase();
        let by_words = |own: &String| wanted.split_whitespace().all(|word| own.contains(word));
        let found = places()
            .find(|(own, _)| own.contains(&wanted))
            .or_else(|| places().find(|(own, _)| by_words(own)));
        found
            .map(|(_, location)| location)
            .ok_or_else(|| CommandError::UnknownPlace(name.into()))
    }

    /// As the GM command: an exact `game_tele` name wins, then one that holds the text.
    pub(super) fn find_tele(&self, map: MapId, name: &str) -> Result<Location, CommandError> {
        let wanted = name.to_lowercase();
        let rows = || self.realm.world().named_locations.iter();
        let exact = rows().find(|row| row.name.to_lowercase() == wanted);
        let found = exact.or_else(|| rows().find(|row| row.name.to_lowercase().contains(&wanted)));
        found.map_or_else(|| self.find_place(map, name), |row| Ok(row.location))
    }

    /// The player's own start if it is `allowed`, else one of the same race, else the first.
    fn start(&self, allowed: impl Fn(&Location) -> bool) -> Option<Location> {
        let starts = || {
            self.realm
                .world()
                .starts
                .iter()
                .filter(|start| allowed(&start.location))
        };
        let of_race = || starts().filter(|start| start.race == self.player.race);
        let own = of_race().find(|start| start.class == self.player.class);
        own.or_else(|| of_race().next())
            .or_else(|| starts().next())
            .map(|start| start.location)
    }

    /// The rows that lead somewhere, whether or not their trigger exists.
    fn teleports(&self) -> impl Iterator<Item = &Teleport> {
        let rows = self.realm.world().teleports.iter();
        rows.filter(|row| {
            !self.realm.lacks_map(row.target.map) && row.target.point != Point::default()
        })
    }

    fn spawns_of_map(&self, map: MapId) -> impl Iterator<Item = &Spawn> + use<'_> {
        self.realm
            .rows_on(map)
            .iter()
            .map(|&row| self.realm.spawn_at(row))
    }
}
