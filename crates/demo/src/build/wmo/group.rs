//! The file of one room, or of a building's outside.

use glam::Vec3;

use super::Building;
use crate::build::bytes::{bgra, bytes, chunk, each, version};
use crate::build::{Blend, Bounds, Mesh};

#[derive(Default)]
pub struct Group {
    /// Its id in WMOAreaTable.
    pub id: u32,
    pub mesh: Mesh,
    /// For a room, the light on each vertex, where a half changes nothing. Empty outdoors.
    pub baked_light: Vec<Vec3>,
    pub pool: Option<Pool>,
}

/// Still water, on cells of a 128th of a tile.
#[derive(Clone, Copy)]
pub struct Pool {
    /// The corner with the least X and Y.
    pub corner: Vec3,
    pub cells: [usize; 2],
}

impl Group {
    fn is_room(&self) -> bool {
        !self.baked_light.is_empty()
    }

    pub(super) fn flags(&self) -> u32 {
        const HAS_BSP: u32 = 0x1;
        const OUTDOORS: u32 = 0x8;
        const INDOORS_WITH_COLOURS: u32 = 0x2000 | 0x4;
        HAS_BSP | [OUTDOORS, INDOORS_WITH_COLOURS][usize::from(self.is_room())]
    }
}

impl Building {
    pub fn group(&self, index: usize) -> Vec<u8> {
        const WATER: u32 = 13;
        let group = &self.groups[index];
        let bounds = group.mesh.bounds();
        let lamps = within(bounds, self.lamps.iter().map(|lamp| lamp.position));
        let furniture = within(bounds, self.furniture.iter().map(|piece| piece.position));
        let colours = each(&group.baked_light, |&light| bgra(light, 0).to_vec());
        let pool = group.pool.map(pool).unwrap_or_default();
        let [lamps, furniture, colours, pool] = [
            (0x200, b"MOLR", lamps),
            (0x800, b"MODR", furniture),
            (0x4, b"MOCV", colours),
            (0x1000, b"MLIQ", pool),
        ]
        .map(|(flag, tag, body)| match body.len() {
            0 => (0, body),
            _ => (flag, chunk(tag, &body)),
        });
        let first_link: usize = (0..index).map(|before| self.links(before).len()).sum();
        let mut batch_counts = [0_u16; 4];
        batch_counts[if group.is_room() { 1 } else { 2 }] = group.mesh.parts.len() as u16;
        let header = bytes![
            [0; 2],
            group.flags() | lamps.0 | furniture.0 | colours.0 | pool.0,
            [bounds.min, bounds.max],
            [first_link as u16, self.links(index).len() as u16],
            batch_counts,
            [0, group.pool.map_or(0, |_| WATER), group.id, 0, 0],
        ];
        let (triangles, tree) = (self.triangles(&group.mesh), one_leaf_tree(&group.mesh));
        let parts = [
            header,
            triangles,
            lamps.1,
            furniture.1,
            tree,
            colours.1,
            pool.1,
        ];
        [version(17), chunk(b"MOGP", &parts.concat())].concat()
    }

    fn triangles(&self, mesh: &Mesh) -> Vec<u8> {
        const DRAWN: u8 = 0x20;
        const NOT_SOLID: u8 = 0x04;
        let materials = self.materials();
        let (mut faces, mut batches) = (Vec::new(), Vec::new());
        for (part, first_vertex, first_index) in mesh.runs() {
            let earlier = materials.iter().take_while(|&&it| it != part.material);
            let material = earlier.count() as u8;
            let flags = match part.material.blend {
                Blend::Alpha => DRAWN | NOT_SOLID,
                Blend::Opaque | Blend::AlphaKey => DRAWN,
            };
            faces.extend([flags, material].repeat(part.indices.len() / 3));
            let Bounds { min, max } = Bounds::around(part.vertices.iter().map(|at| at.position));
            let rough = [min.floor(), max.ceil()].map(|at| at.to_array().map(|part| part as i16));
            let last_vertex = first_vertex + part.vertices.len() as u16 - 1;
            batches.extend(bytes![
                rough.concat(),
                u32::from(first_index),
                [part.indices.len() as u16, first_vertex, last_vertex],
                [0, material],
            ]);
        }
        let chunks = [
            (b"MOPY", faces),
            (b"MOVI", bytes![mesh.indices()]),
            (b"MOVT", each(mesh.vertices(), |at| bytes![at.position])),
            (b"MONR", each(mesh.vertices(), |at| bytes![at.normal])),
            (b"MOTV", each(mesh.vertices(), |at| bytes![at.uv])),
            (b"MOBA", batches),
        ];
        each(chunks, |(tag, body)| chunk(tag, &body))
    }
}

/// The 16-bit indices of the points that lie in `bounds`.
fn within(bounds: Bounds, points: impl Iterator<Item = Vec3>) -> Vec<u8> {
    let inside = (0_u16..).zip(points).filter(|&(_, at)| bounds.contains(at));
    each(inside, |(index, _)| bytes![index])
}

/// A collision tree whose root holds every triangle.
fn one_leaf_tree(mesh: &Mesh) -> Vec<u8> {
    const LEAF: u16 = 0x4;
    let triangles: Vec<u16> = (0..(mesh.indices().len() / 3) as u16).collect();
    let node = bytes![[LEAF, u16::MAX, u16::MAX, triangles.len() as u16], 0, 0];
    [chunk(b"MOBN", &node), chunk(b"MOBR", &bytes![triangles])].concat()
}

fn pool(Pool { corner, cells }: Pool) -> Vec<u8> {
    let [x, y] = cells;
    let heights = [0.0, corner.z].repeat((x + 1) * (y + 1));
    bytes![
        [x + 1, y + 1],
        cells,
        corner,
        0_u16,
        heights,
        vec![0_u8; x * y]
    ]
}
