//! The answer of `gps`.

use phasescope_analysis::text;
use phasescope_core::{Footing, Ground, Probe, Reading, Realm};

use crate::api::Gps;
use crate::{Project, question};

pub fn gps(project: &Project, realm: &Realm, query: &question::Gps) -> Gps {
    let mut swaps = query.swaps.clone();
    swaps.sort_unstable();
    let terrain = &project.terrain;
    let standing =
        Probe::new(query.map, &swaps, query.at.x, query.at.y, query.at.z).under(realm.rules());
    let mut exact = standing;
    exact.is_exact = true;
    let area_of = |reading: &Reading| {
        let of_map = realm.world().maps.get(&query.map).map(|map| map.area);
        reading
            .area()
            .or(of_map.filter(|area| reading.decides_area() && area.0 != 0))
    };
    let reading = terrain.read(exact);
    let (area, on_floor) = (area_of(&reading), area_of(&terrain.read(standing)));

    let mut notes = Vec::new();
    if let Some(doubt) = &reading.doubt {
        let fallback = reading.footing.area();
        let guess = fallback.map(|area| text!(realm; " The loaded files alone give ", area, "."));
        notes.push(text!(realm; format!("{doubt}."), guess).text);
    } else if on_floor != area {
        notes.push(text!(realm; "This point is a little under its floor, so the server misses the room. A player who stands there is in ", on_floor, ".").text);
    }
    Gps {
        loaded: reading.footing != Footing::NotLoaded,
        height: reading.footing.height(),
        area,
        zone: area
            .map(|area| realm.zone(area))
            .or(realm.shared_zone(&reading.possible_areas)),
        room: terrain.room_name(standing),
        sounds: on_floor
            .map(|area| terrain.sounds(standing, area))
            .unwrap_or_default(),
        notes,
    }
}
