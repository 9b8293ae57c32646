//! Maps, areas, rooms and triggers.

use crate::barrow;
use crate::build::Dbc;
use crate::hint::{DUNGEON_MAP, MAP, PORTAL, PORTAL_TRIGGER};

pub const ISLE_FOLDER: &str = "Larkspur";
pub const EBB_FOLDER: &str = "LarkspurEbb";
pub const BARROW_FOLDER: &str = "DrownedBarrow";
const EBB_MAP: u32 = 901;
/// Its id in LiquidType.
pub const OCEAN: u16 = 2;

pub mod area {
    pub const ISLE: u32 = 9000;
    pub const VILLAGE: u32 = 9001;
    pub const QUAY: u32 = 9002;
    pub const MILLFIELD: u32 = 9003;
    pub const STONES: u32 = 9004;
    pub const BEACON: u32 = 9005;
    pub const BARROW_HILL: u32 = 9006;
    pub const GULL_SANDS: u32 = 9007;
    pub const CAUSEWAY: u32 = 9008;
    pub const SEA: u32 = 9009;
    pub const BARROW: u32 = 9020;
    pub const HALL: u32 = 9021;
    pub const CRYPT: u32 = 9022;
    pub const CISTERN: u32 = 9023;
    pub const SHRINE: u32 = 9024;
}

pub fn maps(table: &mut Dbc) {
    const DUNGEON: u32 = 1;
    let mut add = |id, folder, name, area: u32| {
        table
            .row(id)
            .set(1, folder)
            .set(6, name)
            .set(7, area)
            .set(12, -1)
            .set(19, -1);
        match id {
            EBB_MAP => table.set(19, MAP),
            DUNGEON_MAP => table
                .set(2, DUNGEON)
                .set(12, MAP)
                .set(13, [PORTAL[0], PORTAL[1]]),
            _ => table,
        };
    };
    add(MAP, ISLE_FOLDER, "Larkspur Isle", area::SEA);
    add(EBB_MAP, EBB_FOLDER, "Larkspur Isle at Low Tide", area::SEA);
    add(
        DUNGEON_MAP,
        BARROW_FOLDER,
        "The Drowned Barrow",
        area::BARROW,
    );
}

pub fn areas(table: &mut Dbc) {
    use area::*;
    let areas = [
        (ISLE, MAP, 0, "Larkspur Isle"),
        (VILLAGE, MAP, ISLE, "Wrenhaven"),
        (QUAY, MAP, VILLAGE, "Wrenhaven Quay"),
        (MILLFIELD, MAP, ISLE, "Millfield"),
        (STONES, MAP, ISLE, "The Whispering Stones"),
        (BEACON, MAP, ISLE, "Beacon Rock"),
        (BARROW_HILL, MAP, ISLE, "Barrow Hill"),
        (GULL_SANDS, MAP, ISLE, "Gull Sands"),
        (CAUSEWAY, MAP, ISLE, "The Ebb Road"),
        (SEA, MAP, ISLE, "The Glass Sound"),
        (BARROW, DUNGEON_MAP, 0, "The Drowned Barrow"),
        (HALL, DUNGEON_MAP, BARROW, "Hall of Tides"),
        (CRYPT, DUNGEON_MAP, BARROW, "Keepers' Rest"),
        (CISTERN, DUNGEON_MAP, BARROW, "The Cistern"),
        (SHRINE, DUNGEON_MAP, BARROW, "Ember Shrine"),
    ];
    for (bit, (id, map, parent, name)) in (1..).zip(areas) {
        table.row(id).set(1, [map, parent, bit]).set(11, name);
    }
}

pub fn area_groups(table: &mut Dbc) {
    table.row(1).set(1, area::ISLE);
}

pub fn rooms(table: &mut Dbc) {
    for (group, room) in (0..).zip(&barrow::ROOMS) {
        table.row(group + 1).set(1, [barrow::ID, 0, group]);
        table.set(10, room.area).set(11, room.name);
    }
}

/// The way in is a box and the way out a sphere.
pub fn triggers(table: &mut Dbc) {
    let [x, y, z] = PORTAL;
    table
        .row(PORTAL_TRIGGER)
        .set(1, MAP)
        .set(2, [x, y, z + 3.0])
        .set(9, [4.0, 6.0, 8.0]);
    table
        .row(PORTAL_TRIGGER + 1)
        .set(1, DUNGEON_MAP)
        .set(2, [-8.0, 0.0, 1.5])
        .set(8, 3.0);
}

pub fn safe_places(table: &mut Dbc) {
    table
        .row(9001)
        .set(1, MAP)
        .set(2, [296.0, 268.0, 4.0])
        .set(5, "Wrenhaven, Hall Steps");
    table
        .row(9002)
        .set(1, DUNGEON_MAP)
        .set(2, [33.0, 0.0, -8.0])
        .set(5, "Hall of Tides");
}

pub fn liquids(table: &mut Dbc) {
    let liquids = [
        (1, "Water", 0),
        (OCEAN.into(), "Ocean", 1),
        (13, "WMO Water", 0),
    ];
    for (id, name, sound_bank) in liquids {
        table.row(id).set(1, name).set(3, sound_bank).set(14, 1);
    }
}
