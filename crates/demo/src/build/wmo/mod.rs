//! WMO buildings: a root file, and a file for each group.

mod group;

pub use group::{Group, Pool};

use glam::{Quat, Vec3};

use super::bytes::{Names, bgra, bytes, chunk, each, version};
use super::{Bounds, Material, Mesh, Placement, Texture};

#[derive(Default)]
pub struct Building {
    /// Its id in WMOAreaTable.
    pub id: u32,
    pub groups: Vec<Group>,
    pub portals: Vec<Portal>,
    /// The light that its rooms have beside what is baked, where a half changes nothing.
    pub ambient: Vec3,
    pub lamps: Vec<Lamp>,
    /// Each belongs to the groups whose bounds hold it.
    pub furniture: Vec<Placement>,
    pub fog: Option<Fog>,
}

/// An opening between two groups.
pub struct Portal {
    /// Anticlockwise, seen from the first group.
    pub corners: [Vec3; 4],
    pub groups: [usize; 2],
}

#[derive(Clone, Copy)]
pub struct Lamp {
    pub position: Vec3,
    pub colour: Vec3,
    /// In yards.
    pub reach: f32,
}

#[derive(Clone, Copy)]
pub struct Fog {
    pub colour: Vec3,
    pub end: f32,
}

impl Building {
    /// A building that has only an outside.
    pub fn outdoors(mesh: Mesh) -> Self {
        let group = Group {
            mesh,
            ..Group::default()
        };
        Self {
            groups: vec![group],
            ..Self::default()
        }
    }

    pub fn bounds(&self) -> Bounds {
        let groups = self.groups.iter();
        Bounds::around(groups.flat_map(|group| group.mesh.bounds().corners()))
    }

    /// The root file at `path`, then the groups' files.
    pub fn files(&self, path: &str) -> Vec<(String, Vec<u8>)> {
        let groups = 0..self.groups.len();
        let groups = groups.map(|index| (group_path(path, index), self.group(index)));
        let root = (path.to_owned(), self.root());
        [root].into_iter().chain(groups).collect()
    }

    pub fn root(&self) -> Vec<u8> {
        const AMBIENT_APART_LIQUID_TYPES_EXACT_COLOURS: u32 = 0x2 | 0x4 | 0x8;
        let (mut textures, mut models) = (Names::default(), Names::default());
        let materials = self.materials();
        let stored_materials = each(&materials, |each| material(each, &mut textures));
        let furniture = each(&self.furniture, |piece| self.doodad(piece, &mut models));
        let groups = each(&self.groups, |group| {
            let Bounds { min, max } = group.mesh.bounds();
            bytes![group.flags(), min, max, -1]
        });
        let Bounds { min, max } = self.bounds();
        let header = bytes![
            [materials.len(), self.groups.len(), self.portals.len()],
            [
                self.lamps.len(),
                models.offsets.len(),
                self.furniture.len(),
                1
            ],
            bgra(self.ambient, 255),
            self.id,
            [min, max],
            AMBIENT_APART_LIQUID_TYPES_EXACT_COLOURS,
        ];
        let corners = each(&self.portals, |portal| bytes![portal.corners]);
        let links = each(0..self.groups.len(), |group| self.links(group).concat());
        let default_set = bytes![b"Set_$DefaultGlobal\0\0", 0, self.furniture.len(), 0];
        let chunks = [
            (b"MOHD", header),
            (b"MOTX", textures.block),
            (b"MOMT", stored_materials),
            (b"MOGN", vec![0; 4]),
            (b"MOGI", groups),
            (b"MOSB", vec![0; 4]),
            (b"MOPV", corners),
            (b"MOPT", each((0..).zip(&self.portals), portal)),
            (b"MOPR", links),
            (b"MOVV", Vec::new()),
            (b"MOVB", Vec::new()),
            (b"MOLT", each(&self.lamps, lamp)),
            (b"MODS", default_set),
            (b"MODN", models.block),
            (b"MODD", furniture),
            (b"MFOG", fog(self.fog)),
        ];
        [version(17), each(chunks, |(tag, body)| chunk(tag, &body))].concat()
    }

    fn materials(&self) -> Vec<Material> {
        let mut materials = Vec::new();
        for part in self.groups.iter().flat_map(|group| &group.mesh.parts) {
            if !materials.contains(&part.material) {
                materials.push(part.material);
            }
        }
        materials
    }

    /// The MOPR records of a group.
    fn links(&self, group: usize) -> Vec<Vec<u8>> {
        let link = |(index, portal): (i16, &Portal)| match portal.groups {
            [front, back] if front == group => Some(bytes![[index, back as i16, 1, 0]]),
            [front, back] if back == group => Some(bytes![[index, front as i16, -1, 0]]),
            _ => None,
        };
        (0..).zip(&self.portals).filter_map(link).collect()
    }

    /// Furniture names the nearest lamp in its colour's alpha.
    fn doodad(&self, piece: &Placement, names: &mut Names) -> Vec<u8> {
        let distance = |lamp: &Lamp| lamp.position.distance(piece.position);
        let lamps = (0..u8::MAX).zip(&self.lamps);
        let nearest = lamps.min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)));
        let light = nearest.map_or([255; 4], |(index, lamp)| bgra(lamp.colour * 0.6, index));
        let (name, turn) = (names.offset(&piece.path), piece.facing);
        bytes![
            name,
            piece.position,
            Quat::from_rotation_z(turn),
            piece.scale,
            light
        ]
    }
}

/// `Inn.wmo` and 3 give `Inn_003.wmo`.
pub fn group_path(root_path: &str, group: usize) -> String {
    format!("{}_{group:03}.wmo", root_path.trim_end_matches(".wmo"))
}

fn material(material: &Material, names: &mut Names) -> Vec<u8> {
    let texture = match material.texture {
        Texture::File(path) => names.offset(path),
        Texture::Skin => names.offset(""),
    };
    let (flags, none) = (u32::from(material.is_unlit), names.offset(""));
    bytes![
        flags,
        0,
        material.blend as u32,
        [texture, 0, 0, none, 0, 0, none],
        [0; 6]
    ]
}

fn portal((index, portal): (u16, &Portal)) -> Vec<u8> {
    let [a, b, c, _] = portal.corners;
    let normal = (b - a).cross(c - a).normalize();
    bytes![[4 * index, 4], normal, -normal.dot(a)]
}

fn lamp(lamp: &Lamp) -> Vec<u8> {
    let (all_round_and_fading, colour) = ([0_u8, 1, 0, 0], bgra(lamp.colour, 255));
    let falloff = [lamp.reach / 4.0, lamp.reach];
    bytes![
        all_round_and_fading,
        colour,
        lamp.position,
        1_f32,
        Quat::IDENTITY,
        falloff
    ]
}

fn fog(fog: Option<Fog>) -> Vec<u8> {
    /// What the game's buildings have when they leave fog to the map.
    const UNSET: Fog = Fog {
        colour: Vec3::ONE,
        end: 4000.0 / 9.0,
    };
    let Fog { colour, end } = fog.unwrap_or(UNSET);
    let in_air = bytes![end, 0.25_f32, bgra(colour, 255)];
    bytes![[0; 6], in_air, in_air]
}
