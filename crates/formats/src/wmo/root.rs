//! The root file of a building: what its groups share.

use alloc::borrow::Cow;
use alloc::format;

use crate::decode::record;
use crate::region::Region;
use crate::{Array, Result, chunk};

/// Group files are numbered with three digits.
const MAX_GROUPS: u32 = 1000;
/// Groups name each of these with 16 bits.
const MAX_ITEMS: usize = 65_536;
/// Nearly all portals have four.
const MAX_CORNERS: u16 = 256;

record! {
    /// Facts about a whole building (MOHD).
    pub struct RootHeader: 64 {
        /// How many group files it has.
        pub group_count: u32 = 4,
        /// The light that its rooms have everywhere.
        pub ambient: [u8; 4] = 28,
        /// Its id in WMOAreaTable.
        pub id: u32 = 32,
        /// 0x2: vertex colours leave out the ambient light. 0x4: groups name their liquid by
        /// LiquidType id. 0x8: vertex colours are used as stored.
        pub flags: u16 = 60,
    }
}

record! {
    /// What the root knows of a group without its file (MOGI).
    pub struct GroupOutline: 32 {
        /// The least and the greatest corner of a box around it.
        pub bounds: [[f32; 3]; 2] = 4,
    }
}

record! {
    /// How a surface looks (MOMT).
    pub struct Material: 64 {
        /// 0x1 unlit, 0x2 unfogged, 0x4 two-sided, 0x8 lit as outdoors, 0x40 and 0x80 clamp U and V.
        pub flags: u32 = 0,
        /// How its textures combine: 0 diffuse, 3 and 5 reflective, 6 two layers, and others.
        pub shader: u32 = 4,
        /// 0 opaque, 1 alpha key, 2 alpha, 3 add, 4 multiply, 5 multiply and double.
        pub blend: u32 = 8,
        texture: u32 = 12,
        second_texture: u32 = 24,
    }
}

record! {
    /// An opening between two groups (MOPT).
    pub struct Portal: 20 {
        first_corner: u16 = 0,
        corner_count: u16 = 2,
        /// Its plane is where `normal · point + distance` is zero.
        pub normal: [f32; 3] = 4,
        /// See [`normal`](Self::normal).
        pub distance: f32 = 16,
    }
}

record! {
    /// A way out of a group (MOPR).
    pub struct PortalLink: 8 {
        /// Into [`Root::portals`].
        pub portal: u16 = 0,
        /// The group beyond.
        pub group: u16 = 2,
        /// Positive if the group that has this link lies where the portal's normal points.
        pub side: i16 = 4,
    }
}

record! {
    /// A lamp (MOLT). Walls have its light baked in; furniture does not.
    pub struct Light: 48 {
        /// Its colour.
        pub colour: [u8; 4] = 4,
        /// Where it is.
        pub position: [f32; 3] = 8,
        /// Multiplies the colour.
        pub intensity: f32 = 20,
        /// The distances at which it starts to fade, and is gone.
        pub falloff: [f32; 2] = 40,
    }
}

record! {
    /// A run of [`Root::doodads`] that a placement can choose (MODS).
    pub struct DoodadSet: 32 {
        /// Its first doodad.
        pub first: u32 = 20,
        /// How many it has.
        pub count: u32 = 24,
    }
}

record! {
    /// A model that furnishes a building (MODD).
    pub struct Doodad: 40 {
        name_and_flags: u32 = 0,
        /// Where its origin is.
        pub position: [f32; 3] = 4,
        /// A quaternion: X, Y, Z and W.
        pub rotation: [f32; 4] = 16,
        /// 1 is its own size.
        pub scale: f32 = 32,
        /// The light that falls on it indoors. For its alpha, see [`Root::lamp_of`].
        pub colour: [u8; 4] = 36,
    }
}

record! {
    /// Fog inside a building (MFOG). The first is the default.
    pub struct Fog: 48 {
        /// The distance at which it hides everything.
        pub end: f32 = 24,
        /// Where it begins, as a share of [`end`](Self::end).
        pub start_share: f32 = 28,
        /// Its colour.
        pub colour: [u8; 4] = 32,
    }
}

/// A building's root file.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Root<'a> {
    /// Facts about the whole building.
    pub header: RootHeader,
    /// One for each group.
    pub groups: Array<'a, GroupOutline>,
    /// What the groups' batches name.
    pub materials: Array<'a, Material>,
    /// What links name.
    pub portals: Array<'a, Portal>,
    /// Each group has a run of these.
    pub links: Array<'a, PortalLink>,
    /// What groups and doodads name.
    pub lights: Array<'a, Light>,
    /// Set 0 is always shown.
    pub doodad_sets: Array<'a, DoodadSet>,
    /// The furniture of all sets. The header's own count is often too high, and is not used.
    pub doodads: Array<'a, Doodad>,
    /// What groups name.
    pub fogs: Array<'a, Fog>,
    corners: Array<'a, [f32; 3]>,
    texture_names: Region<'a>,
    doodad_names: Region<'a>,
}

impl<'a> Root<'a> {
    /// Reads the file. The game's own files have lists that point nowhere, so each look-up below
    /// may come back empty.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = super::open(bytes)?;
        let tags = [
            b"MOHD", b"MOMT", b"MOTX", b"MOPV", b"MOPT", b"MOPR", b"MOLT", b"MODS", b"MODN",
            b"MODD", b"MFOG", b"MOGI",
        ];
        let [mohd, momt, rest @ ..] = chunk::bodies(file, tags)?;
        let [motx, mopv, mopt, mopr, molt, mods, modn, modd, mfog, mogi] =
            rest.map(Option::unwrap_or_default);
        let mohd = chunk::required(file, mohd, "MOHD")?;
        let header: RootHeader = mohd.read(0)?;
        if header.group_count > MAX_GROUPS {
            let what = format!("{} groups; the limit is {MAX_GROUPS}", header.group_count);
            return Err(mohd.invalid(what));
        }
        let portals = mopt.limited::<Portal>("portals", MAX_ITEMS)?;
        if let Some(portal) = portals.iter().find(|each| each.corner_count > MAX_CORNERS) {
            let count = portal.corner_count;
            return Err(mopt.invalid(format!(
                "a portal of {count} corners; the limit is {MAX_CORNERS}"
            )));
        }
        Ok(Self {
            header,
            groups: mogi.values(),
            materials: chunk::required(file, momt, "MOMT")?.limited("materials", MAX_ITEMS)?,
            portals,
            links: mopr.values(),
            lights: molt.limited("lights", MAX_ITEMS)?,
            doodad_sets: mods.limited("doodad sets", 1024)?,
            doodads: modd.limited("doodads", MAX_ITEMS)?,
            fogs: mfog.values(),
            corners: mopv.values(),
            texture_names: motx,
            doodad_names: modn,
        })
    }

    /// The paths of a material's first and second texture.
    pub fn textures(&self, material: &Material) -> [Option<Cow<'a, str>>; 2] {
        [material.texture, material.second_texture].map(|at| name(self.texture_names, at))
    }

    /// The path of a doodad's M2, often named `.mdx` or `.mdl`.
    pub fn model_path(&self, doodad: &Doodad) -> Option<Cow<'a, str>> {
        name(self.doodad_names, doodad.name_and_flags & 0xFF_FFFF)
    }

    /// The lamp that lights a doodad, if it names one. An index past the end means the first.
    pub fn lamp_of(&self, doodad: &Doodad) -> Option<Light> {
        let [.., index @ ..=254] = doodad.colour else {
            return None;
        };
        self.lights.get(index.into()).or(self.lights.get(0))
    }

    /// The corners of a portal, in order around it.
    pub fn corners(&self, portal: &Portal) -> Array<'a, [f32; 3]> {
        let corners = self
            .corners
            .range(portal.first_corner.into(), portal.corner_count.into());
        corners.unwrap_or_default()
    }

    /// The ways out of a group.
    pub fn links_of(&self, group: &super::GroupHeader) -> Array<'a, PortalLink> {
        let links = self
            .links
            .range(group.first_link.into(), group.link_count.into());
        links.unwrap_or_default()
    }
}

fn name(names: Region<'_>, offset: u32) -> Option<Cow<'_, str>> {
    names
        .name(offset.into())
        .ok()
        .filter(|name| !name.is_empty())
}
