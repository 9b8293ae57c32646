//! Where maps put models and buildings.
//!
//! Placements have axes of their own, in yards: X east, Y up and Z south. On a tile they start
//! from the map's north-west corner, and on a map that is one building, from its centre.
//! Rotations are degrees about those axes.

use crate::decode::record;

record! {
    /// An M2 on the terrain (MDDF).
    pub struct ModelPlacement: 36 {
        /// Into the file's list of models.
        pub model: u32 = 0,
        /// The same on every tile that lists this placement.
        pub unique_id: u32 = 4,
        /// Where its origin is.
        pub position: [f32; 3] = 8,
        /// How it is turned.
        pub rotation: [f32; 3] = 20,
        /// 1024 is its own size.
        pub scale: u16 = 32,
    }
}

record! {
    /// A WMO on the terrain, or in place of it (MODF).
    pub struct BuildingPlacement: 64 {
        /// Into the file's list of buildings.
        pub building: u32 = 0,
        /// The same on every tile that lists this placement.
        pub unique_id: u32 = 4,
        /// Where its origin is.
        pub position: [f32; 3] = 8,
        /// How it is turned.
        pub rotation: [f32; 3] = 20,
        /// The least and the greatest corner of a box around it.
        pub bounds: [[f32; 3]; 2] = 32,
        /// The set of furniture shown beside set 0.
        pub doodad_set: u16 = 58,
        /// Chooses among the building's rows in WMOAreaTable.
        pub name_set: u16 = 60,
    }
}
