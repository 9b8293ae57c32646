//! A group file: the triangles of one room or one stretch of the outside.

use alloc::format;

use super::RootHeader;
use crate::decode::record;
use crate::region::Region;
use crate::{Array, Decode, Liquid, Result, chunk};

const MAX_LINKS: u16 = 1024;

const HAS_COLOURS: u32 = 0x4;
const OUTDOORS: u32 = 0x8;
const LIT_AS_OUTDOORS: u32 = 0x40;
const UNREACHABLE: u32 = 0x80;
const IS_OCEAN: u32 = 0x8_0000;
const ANTIPORTAL: u32 = 0x400_0000;

record! {
    /// Facts about one group (MOGP).
    pub struct GroupHeader: 68 {
        /// As stored. The methods below decode those that matter for drawing.
        pub flags: u32 = 8,
        pub(super) first_link: u16 = 36,
        pub(super) link_count: u16 = 38,
        /// How many of its first batches lie in doorways, between daylight and baked light.
        pub doorway_batches: u16 = 40,
        /// How many batches after those are indoors. The rest are outdoors.
        pub indoor_batches: u16 = 42,
        /// Into [`Root::fogs`](super::Root::fogs).
        pub fogs: [u8; 4] = 48,
        liquid: u32 = 52,
        /// Its id in WMOAreaTable.
        pub id: i32 = 56,
    }
}

impl GroupHeader {
    /// Whether it is a room, seen only through portals.
    pub fn is_indoors(&self) -> bool {
        self.flags & OUTDOORS == 0
    }

    /// Whether the sun and sky light it. Some rooms are open to them.
    pub fn has_daylight(&self) -> bool {
        self.flags & (OUTDOORS | LIT_AS_OUTDOORS) != 0
    }

    /// Whether it only hides what is behind it, and is itself neither drawn nor solid.
    pub fn is_antiportal(&self) -> bool {
        self.flags & ANTIPORTAL != 0
    }
}

record! {
    /// A run of triangles with one material (MOBA).
    pub struct Batch: 24 {
        /// Into [`Group::indices`].
        pub first_index: u32 = 12,
        /// Three for each triangle.
        pub index_count: u16 = 16,
        /// The highest vertex that it uses.
        pub last_vertex: u16 = 20,
        /// Into [`Root::materials`](super::Root::materials).
        pub material: u8 = 23,
    }
}

/// A building's group file. Lists of vertex data may be empty.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Group<'a> {
    /// Facts about the group.
    pub header: GroupHeader,
    /// The vertices.
    pub positions: Array<'a, [f32; 3]>,
    /// For each vertex.
    pub normals: Array<'a, [f32; 3]>,
    /// For the first and the second texture.
    pub texture_coordinates: [Array<'a, [f32; 2]>; 2],
    /// Baked light for each vertex.
    pub colours: Array<'a, [u8; 4]>,
    /// For each vertex, an alpha that is the first texture's share in a two-layer material.
    pub blend_colours: Array<'a, [u8; 4]>,
    /// Three vertices for each triangle. All of them exist.
    pub indices: Array<'a, u16>,
    /// What is drawn. All their indices exist.
    pub batches: Array<'a, Batch>,
    /// Into [`Root::lights`](super::Root::lights).
    pub lights: Array<'a, u16>,
    /// Into [`Root::doodads`](super::Root::doodads).
    pub doodads: Array<'a, u16>,
    /// Its pool or stream.
    pub liquid: Option<LiquidGrid<'a>>,
    /// Flags and a material for each triangle.
    faces: Array<'a, [u8; 2]>,
}

impl<'a> Group<'a> {
    /// Reads and checks the whole file.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = super::open(bytes)?;
        // Converters often leave this chunk's size too high, so its parts run to the file's end.
        let body = chunk::walk(file).find(|chunk| &chunk.tag == b"MOGP");
        let body = chunk::required(file, body.map(|chunk| chunk.onward), "MOGP")?;
        let header: GroupHeader = body.read(0)?;
        if header.link_count > MAX_LINKS {
            let what = format!("{} portals; the limit is {MAX_LINKS}", header.link_count);
            return Err(body.invalid(what));
        }
        let parts = body.rest(GroupHeader::SIZE as u64)?;
        let tags = [
            b"MOVT", b"MOVI", b"MOPY", b"MONR", b"MOBA", b"MOLR", b"MODR", b"MLIQ",
        ];
        let [movt, movi, mopy, monr, moba, molr, modr, mliq] =
            chunk::bodies(parts, tags)?.map(Option::unwrap_or_default);
        let [first_colours, second_colours] = first_two(parts, b"MOCV");
        let (colours, blend_colours) = match header.flags & HAS_COLOURS {
            0 => (Array::default(), first_colours),
            _ => (first_colours, second_colours),
        };
        let group = Self {
            header,
            positions: movt.values(),
            normals: monr.values(),
            texture_coordinates: first_two(parts, b"MOTV"),
            colours,
            blend_colours,
            indices: movi.values(),
            batches: moba.values(),
            lights: molr.values(),
            doodads: modr.values(),
            liquid: (!mliq.is_empty())
                .then(|| LiquidGrid::parse(mliq))
                .transpose()?,
            faces: mopy.values(),
        };
        if let Some(highest) = group.indices.iter().max() {
            movi.check_index("vertex", highest, group.positions.len())?;
        }
        for batch in group.batches.iter().filter(|batch| batch.index_count > 0) {
            let last = u64::from(batch.first_index) + u64::from(batch.index_count) - 1;
            moba.check_index("index", last, group.indices.len())?;
        }
        let sizes = group.batches.iter().map(|batch| batch.index_count.into());
        moba.check_overdraw(sizes, group.indices.len())?;
        Ok(group)
    }

    /// The vertices of the triangles that can be stood on or bumped into, drawn or not.
    pub fn solid_triangles(&self) -> impl Iterator<Item = [u16; 3]> + use<'a> {
        const DETAIL: u8 = 0x04;
        const COLLISION: u8 = 0x08;
        const DRAWN: u8 = 0x20;
        const NO_MATERIAL: u8 = 0xFF;
        let faces = match self.header.flags & (UNREACHABLE | ANTIPORTAL) {
            0 => self.faces,
            _ => Array::default(),
        };
        let triangles = self.indices.cast::<[u16; 3]>().iter().zip(faces.iter());
        triangles.filter_map(|(corners, [flags, material])| {
            let drawn_solid = flags & (DRAWN | DETAIL) == DRAWN;
            (drawn_solid || flags & COLLISION != 0 || material == NO_MATERIAL).then_some(corners)
        })
    }

    /// What [`liquid`](Self::liquid) is made of.
    pub fn liquid_kind(&self, root: &RootHeader) -> Liquid {
        const NAMES_LIQUID_TYPES: u16 = 0x4;
        const SEE_CELLS: u32 = 15;
        let first_cell = self
            .liquid
            .and_then(|grid| grid.cells.iter().find(|&cell| is_wet(cell)));
        let plain = match self.header.liquid {
            id @ 21.. if root.flags & NAMES_LIQUID_TYPES != 0 => return Liquid::Type(id),
            id @ 1.. if root.flags & NAMES_LIQUID_TYPES != 0 => id - 1,
            SEE_CELLS => first_cell.unwrap_or(0).into(),
            plain => plain,
        };
        match Liquid::PLAIN[plain as usize % 4] {
            Liquid::Water if self.header.flags & IS_OCEAN != 0 => Liquid::Ocean,
            liquid => liquid,
        }
    }
}

fn first_two<'a, T: Decode>(parts: Region<'a>, tag: &[u8; 4]) -> [Array<'a, T>; 2] {
    let found = chunk::walk(parts).filter(|part| part.tag == *tag);
    let mut bodies = found.filter_map(|part| part.body().ok());
    core::array::from_fn(|_| bodies.next().unwrap_or_default().values())
}

record! {
    struct LiquidHeader: 30 {
        corner_counts: [u32; 2] = 0,
        cell_counts: [u32; 2] = 8,
        origin: [f32; 2] = 16,
    }
}

/// Liquid in a group (MLIQ), on cells of the terrain's size: a 128th of a tile.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct LiquidGrid<'a> {
    /// The corner with the least X and Y.
    pub origin: [f32; 2],
    /// Cells along X and along Y.
    pub size: [usize; 2],
    corners: Array<'a, [f32; 2]>,
    cells: Array<'a, u8>,
}

fn is_wet(cell: u8) -> bool {
    cell & 0x0F != 0x0F
}

impl<'a> LiquidGrid<'a> {
    fn parse(body: Region<'a>) -> Result<Self> {
        let header: LiquidHeader = body.read(0)?;
        let [x, y] = header.cell_counts.map(u64::from);
        if header.corner_counts.map(u64::from) != [x + 1, y + 1] {
            return Err(body.invalid(format!("the corners do not fit {x} by {y} cells")));
        }
        let corners = body.array(LiquidHeader::SIZE as u64, (x + 1) * (y + 1))?;
        let cells_at = LiquidHeader::SIZE as u64 + 8 * corners.len() as u64;
        Ok(Self {
            origin: header.origin,
            size: [x as usize, y as usize],
            corners,
            cells: body.array(cells_at, x * y)?,
        })
    }

    /// Whether a cell holds liquid.
    pub fn is_wet(&self, x: usize, y: usize) -> bool {
        let [columns, rows] = self.size;
        x < columns && y < rows && self.cells.get(y * columns + x).is_some_and(is_wet)
    }

    /// The height at a cell corner, if it is on the grid.
    pub fn height(&self, x: usize, y: usize) -> Option<f32> {
        let [columns, rows] = self.size;
        let index = (x <= columns && y <= rows).then(|| y * (columns + 1) + x)?;
        self.corners.get(index).map(|[_flow, height]| height)
    }
}
