//! The display ids that the templates of `serverdata/` use.

use crate::art::creatures::{self, *};
use crate::art::{Asset, props};
use crate::build::Dbc;

/// The name and colour of each skin, which lie beside the creatures' models.
pub const SKINS: [(&str, u32); 9] = [
    ("Blue", 0x3F78C4),
    ("Green", 0x4C9A5A),
    ("Ochre", 0xD99A3A),
    ("Plum", 0x8E4FA0),
    ("Red", 0xC23A30),
    ("Black", 0x33323A),
    ("White", 0xF2EEE4),
    ("Coral", 0xE8714A),
    ("Mist", 0x8FD8E6),
];

static CREATURES: [(u32, &Asset, &str, f32); 17] = [
    (9001, &VILLAGER, "Blue", 1.0),
    (9002, &VILLAGER, "Green", 1.0),
    (9003, &VILLAGER, "Ochre", 1.0),
    (9004, &VILLAGER, "Coral", 0.7),
    (9005, &ELDER, "Plum", 1.05),
    (9006, &ELDER, "White", 1.0),
    (9007, &ELDER, "Blue", 1.0),
    (9008, &GUARD, "Blue", 1.1),
    (9009, &RAIDER, "Red", 1.15),
    (9010, &RAIDER, "Black", 1.45),
    (9011, &SPIRIT, "Mist", 1.1),
    (9012, &SPIRIT, "Coral", 1.2),
    (9013, &SHEEP, "White", 1.0),
    (9014, &CRAB, "Coral", 1.0),
    (9015, &BIRD, "White", 1.0),
    (9016, &BIRD, "Black", 1.0),
    // What servers send in place of a trigger NPC's own.
    (11686, &NOTHING, "White", 1.0),
];

static GAME_OBJECTS: [(u32, &Asset); 10] = [
    (9001, &props::STALL),
    (9002, &props::FISHING_BOAT),
    (9003, &props::LONGSHIP),
    (9004, &props::BARRICADE),
    (9005, &props::BONFIRE),
    (9006, &props::TIMBER),
    (9007, &props::MAYPOLE),
    (9008, &props::FIRE),
    (9009, &props::CHEST),
    (9010, &props::SCARECROW),
];

pub fn creatures(table: &mut Dbc) {
    const OPAQUE: u32 = 255;
    for (id, asset, skin, scale) in CREATURES {
        let earlier = creatures::ALL
            .iter()
            .take_while(|model| model.path != asset.path);
        table.row(id).set(1, earlier.count() as u32 + 1);
        table.set(4, scale).set(5, OPAQUE).set(6, skin);
    }
}

pub fn creature_models(table: &mut Dbc) {
    for (id, model) in (1..).zip(creatures::ALL) {
        table.row(id).set(2, model.path).set(4, 1.0);
    }
}

pub fn game_objects(table: &mut Dbc) {
    for (id, asset) in GAME_OBJECTS {
        table.row(id).set(1, asset.path);
    }
}
