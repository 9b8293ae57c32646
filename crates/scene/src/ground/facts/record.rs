//! What a facts file holds of the ground. A change to these types needs a new version of the file.

use std::collections::BTreeMap;

use phasescope_core::{AreaDoubt, AreaId, Footing, Probe, Reading};
use phasescope_mesh::TileId;
use serde::{Deserialize, Serialize};

use super::coder::Chance;
use crate::relief::ChunkArea;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub chances: Vec<Chance>,
    /// The areas that each map's rooms have. `None` without WMOAreaTable.
    pub room_areas: Option<BTreeMap<u32, Vec<u32>>>,
    /// The maps that are one building, each with the areas of its rooms if those are known.
    pub buildings: BTreeMap<u32, Option<Vec<u32>>>,
    pub tiles: BTreeMap<(u32, TileId), Tile>,
    /// The heights of all tiles, apart since they do not pack any further.
    pub heights: Vec<u8>,
    /// For each tile, exact answers by [`point_key`], as places in `answers`.
    pub points: BTreeMap<(u32, TileId), BTreeMap<[u8; 5], u32>>,
    pub answers: Vec<Answer>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Tile {
    /// `None` for a terrain swap that changes only the buildings.
    pub terrain: Option<TileTerrain>,
    /// Those that have areas of their own, or may have. `None` if none were read.
    pub buildings: Option<Vec<Building>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TileTerrain {
    /// Runs of chunks, each with its length.
    pub areas: Vec<(ChunkArea, u16)>,
    pub holes: BTreeMap<u8, u64>,
    /// Its part of [`Record::heights`].
    pub heights: std::ops::Range<usize>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Building {
    /// In whole yards, the box outside which a point is in none of its rooms.
    pub low: [i32; 3],
    pub high: [i32; 3],
    /// `None` if its files were not read.
    pub areas: Option<Vec<u32>>,
}

/// What the map files gave at one point.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Answer {
    pub floor: Floor,
    area: Option<AreaId>,
    doubt: Option<Doubt>,
    possible_areas: Vec<AreaId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Floor {
    /// Only the area was asked for.
    Unsaid,
    /// The bits of its height.
    At(u32),
    None {
        buildings_known: bool,
    },
    NotLoaded,
}

/// What was missing.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Doubt {
    Buildings,
    File(String),
    Terrain,
}

impl Answer {
    pub fn new(reading: &Reading, with_floor: bool) -> Self {
        Self {
            floor: match reading.footing {
                Footing::NotLoaded => Floor::NotLoaded,
                _ if !with_floor => Floor::Unsaid,
                Footing::Floor { z, .. } => Floor::At(z.to_bits()),
                Footing::NoFloor {
                    buildings_known, ..
                } => Floor::None { buildings_known },
            },
            area: reading.footing.area(),
            doubt: reading.doubt.clone().map(|doubt| match doubt {
                AreaDoubt::NoFile(path) => Doubt::File(path),
                AreaDoubt::NoTerrain => Doubt::Terrain,
                _ => Doubt::Buildings,
            }),
            possible_areas: reading.possible_areas.clone(),
        }
    }

    /// `sketched` is the floor as the sketch has it.
    pub fn reading(&self, sketched: Option<f32>) -> Reading {
        let area = self.area;
        let no_floor = |buildings_known| Footing::NoFloor {
            area,
            buildings_known,
        };
        let footing = match self.floor {
            Floor::Unsaid => sketched.map_or(no_floor(false), |z| Footing::Floor { z, area }),
            Floor::At(bits) => Footing::Floor {
                z: f32::from_bits(bits),
                area,
            },
            Floor::None { buildings_known } => no_floor(buildings_known),
            Floor::NotLoaded => Footing::NotLoaded,
        };
        let doubt = self.doubt.clone().map(|doubt| match doubt {
            Doubt::Buildings => AreaDoubt::NoBuildings,
            Doubt::File(path) => AreaDoubt::NoFile(path),
            Doubt::Terrain => AreaDoubt::NoTerrain,
        });
        let mut reading = Reading::new(footing, doubt);
        reading.possible_areas.clone_from(&self.possible_areas);
        reading
    }
}

/// 40 bits of a hash of the probe. Only among buildings does it matter who asks, and how.
pub(super) fn point_key(probe: Probe<'_>, has_buildings: bool) -> [u8; 5] {
    let place = [probe.x, probe.y, probe.z.unwrap_or(f32::MAX)].map(f32::to_bits);
    let rules = probe.rules.map_or("", |rules| rules.name()).bytes();
    let manner = rules.chain([probe.is_exact.into()]).map(u32::from);
    let words = (place.into_iter())
        .chain(probe.visible_maps.iter().map(|swap| swap.0))
        .chain(manner.filter(|_| has_buildings));
    let hash = words.fold(0x9E37_79B9_7F4A_7C15_u64, |hash, word| {
        let mixed = (hash ^ u64::from(word)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        (mixed ^ mixed >> 29).wrapping_mul(0x94D0_49BB_1331_11EB) ^ mixed >> 32
    });
    std::array::from_fn(|byte| hash.to_be_bytes()[byte])
}
