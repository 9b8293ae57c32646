//! Tables of sky, fog, sunlight and liquids.

use alloc::string::String;

use super::row::table;
use super::schema::NO;

table! {
    /// The outdoor light of a map or, where it has a radius, of a sphere on it.
    Light = "Light", fields [12, 12, 15, 15] {
        id: u32 = "ID" 0,
        map: u32 = "ContinentID" 1,
        /// In inches, on the axes of [placements](crate::placement).
        position: [f32; 3] = "GameCoords" 2,
        /// In inches.
        falloff_start: f32 = "GameFalloffStart" 5,
        /// In inches.
        falloff_end: f32 = "GameFalloffEnd" 6,
        /// For clear weather, under water, in a storm, under water in a storm, and in death.
        params: [u32; 5] = "LightParamsID" 7,
    }
}

table! {
    /// One colour through the day. Light parameters `n` own the 18 rows from `18n - 17`.
    LightIntBand = "LightIntBand", fields [34, 34, 34, 34] {
        id: u32 = "ID" 0,
        /// How many times and values are in use.
        count: u32 = "Num" 1,
        /// Half minutes since midnight.
        times: [u32; 16] = "Time" 2,
        /// `0xRRGGBB`.
        values: [u32; 16] = "Data" 18,
    }
}

table! {
    /// One number through the day. Light parameters `n` own the 6 rows from `6n - 5`.
    LightFloatBand = "LightFloatBand", fields [34, 34, 34, 34] {
        id: u32 = "ID" 0,
        /// How many times and values are in use.
        count: u32 = "Num" 1,
        /// Half minutes since midnight.
        times: [u32; 16] = "Time" 2,
        values: [f32; 16] = "Data" 18,
    }
}

table! {
    /// A liquid.
    LiquidType = "LiquidType", fields [4, 4, 45, 45] {
        id: u32 = "ID" 0,
        name: String = "Name" 1,
        /// 0 water, 1 ocean, 2 magma, 3 slime.
        sound_bank: Option<u32> = "SoundBank" [NO, NO, 3, 3],
        material: u32 = "MaterialID" [NO, NO, 14, 14],
        /// A path in which `%d` stands for the frame, from 1.
        texture: String = "Texture" [NO, NO, 15, 15],
    }
}
