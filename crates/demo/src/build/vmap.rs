//! A server's vmaps, in each family's layout.

use glam::{Mat3, Vec3};

use super::bytes::{bytes, each};

const MIDDLE: f32 = 32.0 * 1600.0 / 3.0;

/// A magic, with the layout that a core writes under it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Version {
    /// `VMAP_4.7`.
    OldAzerothCore,
    /// `VMAP_4.8`.
    AzerothCore,
    /// `VMAP_7.0`.
    Mangos,
    /// `VMAP_4.8` too.
    Cataclysm,
    /// `VMAP_4.B`.
    OldMaster,
    /// `VMAP_4.E`.
    Master,
}

#[derive(Clone, Default)]
pub struct Model {
    pub id: u32,
    pub is_doodad: bool,
    pub groups: Vec<Group>,
}

#[derive(Clone, Default)]
pub struct Group {
    pub id: u32,
    pub flags: u32,
    pub triangles: Vec<[Vec3; 3]>,
    /// How far its box reaches above its mesh.
    pub headroom: f32,
    /// The least corner of a pool of two cells, of which the second is dry.
    pub pool: Option<Vec3>,
}

#[derive(Clone)]
pub struct Placement {
    /// Without `.vmo`.
    pub name: String,
    pub model: Model,
    pub name_set: u8,
    /// In the world.
    pub position: Vec3,
    /// As stored. With none, the model's X runs south.
    pub degrees: Vec3,
    pub scale: f32,
}

type Extent = [Vec3; 2];

fn around(points: impl IntoIterator<Item = Vec3>) -> Extent {
    let widen = |[low, high]: Extent, point: Vec3| [low.min(point), high.max(point)];
    points.into_iter().fold([Vec3::MAX, Vec3::MIN], widen)
}

impl Group {
    /// A level square of ten yards, from `corner` along X and Y.
    pub fn floor(id: u32, corner: Vec3) -> Self {
        let [along, across] = [Vec3::X, Vec3::Y].map(|axis| corner + axis * 10.0);
        Self {
            id,
            triangles: vec![
                [corner, along, across],
                [along, along + across - corner, across],
            ],
            ..Self::default()
        }
    }

    fn bounds(&self) -> Extent {
        let [low, high] = around(self.triangles.iter().flatten().copied());
        [low, high + Vec3::Z * self.headroom]
    }

    fn to_bytes(&self) -> Vec<u8> {
        let (vertices, faces) = (self.triangles.as_flattened(), self.triangles.len());
        let sizes = [4 + 12 * vertices.len(), vertices.len()];
        let head = bytes![self.bounds(), self.flags, self.id, b"VERT", sizes, vertices];
        if faces == 0 {
            return head;
        }
        let boxes: Vec<_> = self.triangles.iter().copied().map(around).collect();
        let indices = Vec::from_iter(0..vertices.len());
        let pool = match self.pool {
            Some(at) => bytes![[50u32, 2, 1], at, 13u32, [at.z; 6], [0u8, 0x0F]],
            None => bytes![0u32],
        };
        let mesh = bytes![b"TRIM", 4 + 12 * faces, faces, indices];
        bytes![head, mesh, b"MBIH", hierarchy(&boxes), b"LIQU", pool]
    }
}

impl Placement {
    pub fn new(name: &str, model: Model, position: Vec3) -> Self {
        Self {
            name: name.to_owned(),
            model,
            name_set: 0,
            position,
            degrees: Vec3::ZERO,
            scale: 1.0,
        }
    }

    fn stored_position(&self) -> Vec3 {
        (MIDDLE - self.position).with_z(self.position.z)
    }

    fn bounds(&self) -> Extent {
        let [pitch, yaw, roll] = self.degrees.to_array().map(f32::to_radians);
        let turn = Mat3::from_euler(glam::EulerRot::ZYX, yaw, pitch, roll);
        let corners = self.model.groups.iter().flat_map(|group| {
            let points = group.triangles.iter().flatten();
            points.flat_map(|&point| [point, point + Vec3::Z * group.headroom])
        });
        around(corners.map(|corner| self.stored_position() + turn * corner * self.scale))
    }
}

impl Version {
    pub const ALL: [Self; 6] = [
        Self::OldAzerothCore,
        Self::AzerothCore,
        Self::Mangos,
        Self::Cataclysm,
        Self::OldMaster,
        Self::Master,
    ];

    fn magic(self) -> &'static [u8; 8] {
        match self {
            Self::OldAzerothCore => b"VMAP_4.7",
            Self::AzerothCore | Self::Cataclysm => b"VMAP_4.8",
            Self::Mangos => b"VMAP_7.0",
            Self::OldMaster => b"VMAP_4.B",
            Self::Master => b"VMAP_4.E",
        }
    }

    /// Whether a map that is one building keeps it in its tree.
    pub fn is_plain(self) -> bool {
        matches!(
            self,
            Self::OldAzerothCore | Self::AzerothCore | Self::Mangos
        )
    }

    /// What the names of a map's tree and tiles start with.
    pub fn stem(self, map: u32) -> String {
        match self {
            Self::OldMaster | Self::Master => format!("{map:04}"),
            _ => format!("{map:03}"),
        }
    }

    pub fn model(self, model: &Model) -> Vec<u8> {
        let flags = match self {
            Self::Master => bytes![u32::from(model.is_doodad)],
            _ => Vec::new(),
        };
        let boxes: Vec<_> = model.groups.iter().map(Group::bounds).collect();
        let groups = each(&model.groups, Group::to_bytes);
        let head = bytes![self.magic(), b"WMOD", 8u32, flags, model.id];
        bytes![
            head,
            b"GMOD",
            boxes.len(),
            groups,
            b"GBIH",
            hierarchy(&boxes)
        ]
    }

    pub fn tile(self, placements: &[Placement]) -> Vec<u8> {
        let records = self.records(placements, self.is_plain());
        bytes![self.magic(), placements.len(), records]
    }

    /// `placements` are those of all the map's tiles.
    pub fn tree(self, placements: &[Placement], is_tiled: bool) -> Vec<u8> {
        let boxes: Vec<_> = placements.iter().map(Placement::bounds).collect();
        let (nodes, count) = (bytes![b"NODE", hierarchy(&boxes)], boxes.len());
        let body = match self {
            Self::Master => nodes,
            Self::OldMaster => bytes![nodes, b"SIDX", count, Vec::from_iter(0..count)],
            Self::Cataclysm => bytes![nodes, b"SIDX", count, each(0..count, |id| bytes![id, id])],
            _ if is_tiled => bytes![1u8, nodes, b"GOBJ"],
            _ => bytes![
                0u8,
                nodes,
                b"GOBJ",
                self.records(placements, self == Self::Mangos)
            ],
        };
        bytes![self.magic(), body]
    }

    fn records(self, placements: &[Placement], has_slots: bool) -> Vec<u8> {
        each(placements.iter().enumerate(), |(id, one)| {
            let doodad = u8::from(one.model.is_doodad);
            let head = match self {
                Self::Master => bytes![1u8, one.name_set],
                Self::Cataclysm | Self::OldMaster => bytes![2 | doodad, one.name_set],
                _ => bytes![u32::from(4 | doodad), u16::from(one.name_set)],
            };
            let pose = bytes![one.stored_position(), one.degrees, one.scale, one.bounds()];
            let slot = if has_slots { bytes![id] } else { Vec::new() };
            bytes![head, id, pose, one.name.len(), one.name.as_bytes(), slot]
        })
    }
}

fn hierarchy(boxes: &[Extent]) -> Vec<u8> {
    let (mut words, mut items) = (vec![0; 3], Vec::from_iter(0..boxes.len()));
    divide(boxes, &mut words, 0, &mut items, 0);
    let bounds = around(boxes.iter().flatten().copied());
    bytes![bounds, words.len(), words, items.len(), items]
}

/// Writes at `node` the tree of `items`, of which the first has the number `first`.
fn divide(boxes: &[Extent], words: &mut Vec<u32>, node: usize, items: &mut [usize], first: usize) {
    if items.len() <= 1 {
        return words[node..node + 2]
            .copy_from_slice(&[3 << 30 | first as u32, items.len() as u32]);
    }
    let extent = |items: &[usize]| around(items.iter().flat_map(|&item| boxes[item]));
    let [least, greatest] = extent(items);
    let axis = (greatest - least).max_position();
    items.sort_by(|&a, &b| boxes[a][0][axis].total_cmp(&boxes[b][0][axis]));
    let (low, high) = items.split_at_mut(items.len() / 2);
    let children = words.len();
    words.resize(children + 6, 0);
    words[node] = (axis << 30 | children) as u32;
    words[node + 1] = extent(low)[1][axis].to_bits();
    words[node + 2] = extent(high)[0][axis].to_bits();
    divide(boxes, words, children, low, first);
    divide(boxes, words, children + 3, high, first + low.len());
}
