//! The collision mesh of a building or a doodad, in its own space.

use alloc::format;
use alloc::vec::Vec;

use super::Hierarchy;
use super::cursor::Cursor;
use crate::{Array, Result};

const MAX_GROUPS: u32 = 4096;

/// A `.vmo` file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Model<'a> {
    /// Such as `VMAP_4.8`.
    pub magic: &'a str,
    /// Only ever set in the [`Foldered`](super::Layout::Foldered) layout, whose placements do not say.
    pub is_doodad: bool,
    /// The building's id in WMOAreaTable.
    pub id: u32,
    /// A building's rooms and stretches of outside. A doodad has one.
    pub groups: Vec<Group<'a>>,
    /// Over the groups.
    pub hierarchy: Hierarchy,
}

/// One part of a [`Model`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Group<'a> {
    /// As the client states them, which may be larger than the mesh.
    pub bounds: [[f32; 3]; 2],
    /// The client's flags for the group.
    pub flags: u32,
    /// The group's id in WMOAreaTable.
    pub id: i32,
    /// The corners of its triangles.
    pub vertices: Array<'a, [f32; 3]>,
    /// Each index is that of a vertex.
    pub triangles: Array<'a, [u32; 3]>,
    /// Over the triangles.
    pub hierarchy: Hierarchy,
    /// Its pool, unless that has no shape and only fills the group.
    pub liquid: Option<LiquidGrid<'a>>,
}

/// A pool, as cells of 4⅙ yards.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct LiquidGrid<'a> {
    /// Cells along X and Y.
    pub size: [usize; 2],
    /// The X and Y of its least corner.
    pub origin: [f32; 2],
    /// A row of LiquidType, except in `VMAP_3.0`.
    pub kind: u32,
    heights: Array<'a, f32>,
    cells: Array<'a, u8>,
}

impl<'a> Model<'a> {
    /// Reads and checks the whole file.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        const DOODAD: u32 = 1;
        let (magic, mut cursor) = Cursor::open(bytes, "a vmap model")?;
        cursor.enter("WMOD")?;
        let [_size, mut id]: [u32; 2] = cursor.read()?;
        let mut flags = 0;
        let has_flags = matches!(magic, "VMAP_4.E" | "ARGUS_V1")
            || cursor.rest.bytes.get(4..8) == Some(b"GMOD");
        if has_flags {
            (flags, id) = (id, cursor.read()?);
        }
        let mut model = Self {
            magic,
            is_doodad: flags & DOODAD != 0,
            id,
            groups: Vec::new(),
            hierarchy: Hierarchy::default(),
        };
        if cursor.rest.is_empty() {
            return Ok(model);
        }
        cursor.enter("GMOD")?;
        let start = cursor.rest;
        let count: u32 = cursor.read()?;
        if count > MAX_GROUPS {
            return Err(start.invalid(format!("{count} groups; the limit is {MAX_GROUPS}")));
        }
        for _ in 0..count {
            model.groups.push(Group::parse(&mut cursor)?);
        }
        cursor.enter("GBIH")?;
        model.hierarchy = Hierarchy::parse(&mut cursor, Some(model.groups.len()))?;
        Ok(model)
    }
}

impl<'a> Group<'a> {
    fn parse(cursor: &mut Cursor<'a>) -> Result<Self> {
        cursor.rest = cursor.rest.named("GMOD");
        let mut group = Self {
            bounds: cursor.read()?,
            flags: cursor.read()?,
            id: cursor.read()?,
            ..Self::default()
        };
        enter_sized(cursor, "VERT")?;
        group.vertices = cursor.list()?;
        if group.vertices.is_empty() {
            return Ok(group);
        }
        enter_sized(cursor, "TRIM")?;
        let start = cursor.rest;
        group.triangles = cursor.list()?;
        if let Some(highest) = group.triangles.iter().flatten().max() {
            start.check_index("vertex", highest, group.vertices.len())?;
        }
        cursor.enter("MBIH")?;
        group.hierarchy = Hierarchy::parse(cursor, Some(group.triangles.len()))?;
        if enter_sized(cursor, "LIQU")? != 0 {
            group.liquid = LiquidGrid::parse(cursor)?;
        }
        Ok(group)
    }

    /// Whether it is a part of the outside, rather than a room.
    pub fn is_outdoors(&self) -> bool {
        self.flags & 0x8 != 0
    }
}

/// Servers do not go by these sizes, and older extractors write a liquid's too small.
fn enter_sized(cursor: &mut Cursor<'_>, tag: &'static str) -> Result<u32> {
    cursor.enter(tag)?;
    cursor.read()
}

impl<'a> LiquidGrid<'a> {
    fn parse(cursor: &mut Cursor<'a>) -> Result<Option<Self>> {
        let [across, along] = cursor.read::<[u32; 2]>()?.map(u64::from);
        let [x, y, _]: [f32; 3] = cursor.read()?;
        let kind = cursor.read()?;
        if across == 0 || along == 0 {
            cursor.read::<f32>()?;
            return Ok(None);
        }
        Ok(Some(Self {
            heights: cursor.array((across + 1).saturating_mul(along + 1))?,
            cells: cursor.array(across * along)?,
            size: [across as usize, along as usize],
            origin: [x, y],
            kind,
        }))
    }

    /// The height of a cell's least corner. Each axis has one more corner than cells.
    pub fn height(&self, x: usize, y: usize) -> Option<f32> {
        let [across, along] = self.size;
        if x > across || y > along {
            return None;
        }
        self.heights.get(y * (across + 1) + x)
    }

    /// Whether a cell holds liquid.
    pub fn is_wet(&self, x: usize, y: usize) -> bool {
        const DRY: u8 = 0x0F;
        let [across, along] = self.size;
        x < across
            && y < along
            && self
                .cells
                .get(y * across + x)
                .is_some_and(|cell| cell & DRY != DRY)
    }
}
