//! M2 models of version 272, with one bone and one still animation, and their skins.

use glam::Vec3;

use super::bytes::{bytes, each};
use super::{Bounds, Mesh, Part, Texture};

/// A header followed by the lists that it points to.
struct Lists {
    header_size: usize,
    body: Vec<u8>,
}

impl Lists {
    fn after(header_size: usize) -> Self {
        let body = Vec::new();
        Self { header_size, body }
    }

    /// Stores a list, and gives its count and offset.
    fn add(&mut self, count: usize, items: Vec<u8>) -> [usize; 2] {
        let offset = self.header_size + self.body.len();
        self.body.extend(items);
        self.body.resize(self.body.len().next_multiple_of(16), 0);
        [count, offset]
    }

    fn shorts(&mut self, items: &[u16]) -> [usize; 2] {
        self.add(items.len(), bytes![items])
    }

    fn per_part(&mut self, mesh: &Mesh, record: impl FnMut(&Part) -> Vec<u8>) -> [usize; 2] {
        self.add(mesh.parts.len(), each(&mesh.parts, record))
    }
}

const NO_LIST: [usize; 2] = [0, 0];
const NONE: u16 = u16::MAX;
/// A track's interpolation and global sequence.
const UNSMOOTHED: [u16; 2] = [0, NONE];

/// The `.m2` file.
pub fn model(name: &str, mesh: &Mesh) -> Vec<u8> {
    const KEYS_IN_MODEL: u32 = 0x20;
    let mut lists = Lists::after(304);
    let bounds = box_and_radius(mesh.bounds());
    let (duration, always) = (1000, i32::from(i16::MAX));
    let stand = bytes![
        [0, duration, 0],
        KEYS_IN_MODEL,
        always,
        [0; 3],
        bounds,
        NONE,
        0_u16
    ];
    let still = bytes![UNSMOOTHED, NO_LIST, NO_LIST];
    let bone = bytes![-1, 0, [NONE, 0], 0, still, still, still, Vec3::ZERO];
    let vertices = each(mesh.vertices(), |vertex| {
        let (weights, bones) = ([255_u8, 0, 0, 0], [0_u8; 4]);
        bytes![
            vertex.position,
            weights,
            bones,
            vertex.normal,
            vertex.uv,
            [0; 2]
        ]
    });
    let textures = each(&mesh.parts, |part| texture(&mut lists, part));
    let opaque = opacity_track(&mut lists);
    let parts: Vec<u16> = (0..mesh.parts.len() as u16).collect();
    let material = |part: &Part| {
        let flags = u16::from(part.material.is_unlit);
        bytes![flags, part.material.blend as u16]
    };
    let header = bytes![
        b"MD20",
        272,
        lists.add(name.len() + 1, bytes![name.as_bytes(), 0_u8]),
        0,       // flags
        NO_LIST, // global sequences
        lists.add(1, stand),
        lists.shorts(&[0]), // sequence look-up
        lists.add(1, bone),
        lists.shorts(&[NONE]), // key bones
        lists.add(mesh.vertices().count(), vertices),
        1,       // skins
        NO_LIST, // colours
        lists.add(parts.len(), textures),
        lists.add(1, opaque),
        [NO_LIST; 2].concat(), // texture animations and replacements
        lists.per_part(mesh, material),
        lists.shorts(&[0]),    // bone look-up
        lists.shorts(&parts),  // texture look-up
        lists.shorts(&[0]),    // coordinate look-up
        lists.shorts(&[0]),    // opacity look-up
        lists.shorts(&[NONE]), // texture animation look-up
        bounds,
        bounds,
        [NO_LIST; 11].concat(), // collision, attachments, events, lights, cameras and emitters
    ];
    [header, lists.body].concat()
}

fn box_and_radius(Bounds { min, max }: Bounds) -> Vec<u8> {
    bytes![min, max, min.distance(max) / 2.0]
}

fn texture(lists: &mut Lists, part: &Part) -> Vec<u8> {
    const REPEATS: u32 = 0x3;
    const FIRST_SKIN: u32 = 11;
    match part.material.texture {
        Texture::File(path) => {
            let name = lists.add(path.len() + 1, bytes![path.as_bytes(), 0_u8]);
            bytes![0, REPEATS, name]
        }
        Texture::Skin => bytes![FIRST_SKIN, REPEATS, NO_LIST],
    }
}

/// A track has a list of times and one of values for each sequence.
fn opacity_track(lists: &mut Lists) -> Vec<u8> {
    let [times, values] = [bytes![0], bytes![i16::MAX]].map(|key| {
        let keys = lists.add(1, key);
        lists.add(1, bytes![keys])
    });
    bytes![UNSMOOTHED, times, values]
}

/// The `00.skin` file.
pub fn skin(mesh: &Mesh) -> Vec<u8> {
    const STILL_TEXTURE: u16 = 0x10;
    let mut lists = Lists::after(48);
    let vertices: Vec<u16> = (0..mesh.vertices().count() as u16).collect();
    let submeshes = each(mesh.runs(), |(part, first_vertex, first_index)| {
        let Bounds { min, max } = Bounds::around(part.vertices.iter().map(|at| at.position));
        bytes![
            [0, 0, first_vertex, part.vertices.len() as u16],
            [first_index, part.indices.len() as u16, 1, 0, 1, 0],
            [min.midpoint(max); 2],
            min.distance(max) / 2.0,
        ]
    });
    let batches = each(0..mesh.parts.len() as u16, |part| {
        bytes![[
            STILL_TEXTURE,
            0,
            part,
            part,
            NONE,
            part,
            0,
            1,
            part,
            0,
            0,
            0
        ]]
    });
    let header = bytes![
        b"SKIN",
        lists.shorts(&vertices),
        lists.shorts(&mesh.indices()),
        lists.add(vertices.len(), vec![0; 4 * vertices.len()]), // bones
        lists.add(mesh.parts.len(), submeshes),
        lists.add(mesh.parts.len(), batches),
        21, // the most bones in a draw
    ];
    [header, lists.body].concat()
}
