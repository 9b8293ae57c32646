//! A building: its materials, groups and portals.

use glam::Vec3;
use phasescope_formats::wmo;
use phasescope_mesh::{
    Batch, Blend, Building, Fog, Group, Material, Overlay, Portal, PortalLink, Room, Surface,
    Vertex,
};

use super::{baked_light, colour, furniture, liquid};
use crate::reader::{Reader, canonical};

pub(super) fn load(reader: &Reader, path: &str) -> Option<Building> {
    let file = reader.required(path)?;
    let root = reader.parse(&file, wmo::Root::parse)?;
    let mut lighting = furniture::Lighting::new(&root);
    let groups = (0..root.header.group_count as usize).map(|number| {
        let file = reader.required(&wmo::group_path(path, number))?;
        let stored = reader.parse(&file, wmo::Group::parse)?;
        let group = group(reader, &root, &stored);
        lighting.note_group(&stored, &group);
        Some(group)
    });
    let mut groups: Vec<Group> = groups.map(Option::unwrap_or_default).collect();
    let (models, doodads) = furniture::place(&root, &lighting, &mut groups);
    let portals = root.portals.iter().map(|portal| Portal {
        corners: root.corners(&portal).iter().map(Vec3::from).collect(),
        normal: portal.normal.into(),
        distance: portal.distance,
    });
    Some(Building {
        materials: materials(&root, &groups),
        groups,
        portals: portals.collect(),
        models,
        doodads,
    })
}

/// Materials that no batch uses name no texture, so that none is fetched or missed for them.
fn materials(root: &wmo::Root, groups: &[Group]) -> Vec<Material> {
    let mut materials = vec![Material::default(); root.materials.len()];
    for batch in groups.iter().flat_map(|group| &group.surface.batches) {
        if let Some(stored) = root.materials.get(batch.material as usize) {
            materials[batch.material as usize] = material(root, &stored);
        }
    }
    materials
}

fn material(root: &wmo::Root, stored: &wmo::Material) -> Material {
    let [texture, second] = root.textures(stored).map(|path| Some(canonical(&path?)));
    let has = |flag: u32| stored.flags & flag != 0;
    Material {
        texture,
        overlay: second.and_then(|path| match stored.shader {
            3 | 5 => Some(Overlay::Reflection(path)),
            6..=8 | 13 => Some(Overlay::Mix(path)),
            _ => None,
        }),
        blend: match stored.blend {
            0 => Blend::Opaque,
            1 => Blend::AlphaKey,
            3 | 7 | 10 => Blend::Add,
            4 => Blend::Multiply,
            5 => Blend::Multiply2x,
            _ => Blend::Alpha,
        },
        colour: [255; 4],
        unlit: has(0x1),
        unfogged: has(0x2),
        two_sided: has(0x4),
        clamp: [has(0x40), has(0x80)],
    }
}

fn group(reader: &Reader, root: &wmo::Root, stored: &wmo::Group) -> Group {
    if stored.header.is_antiportal() {
        return Group::default();
    }
    let surface = surface(root, stored);
    let links = root.links_of(&stored.header).iter().map(|link| PortalLink {
        portal: link.portal.into(),
        group: link.group.into(),
        in_front: link.side > 0,
    });
    Group {
        room: stored.header.is_indoors().then(|| Room {
            ambient: baked_light::mean(&surface.vertices),
            fog: fog(root, &stored.header),
        }),
        surface,
        liquids: liquid::in_group(reader, root, stored),
        links: links.collect(),
        doodads: stored.doodads.iter().map(u32::from).collect(),
    }
}

fn surface(root: &wmo::Root, group: &wmo::Group) -> Surface {
    let light_of = baked_light::per_vertex(&root.header, group);
    let [uvs, overlay_uvs] = group.texture_coordinates;
    let vertices = group.positions.iter().enumerate().map(|(index, position)| {
        let normal = group.normals.get(index).map_or(Vec3::Z, Vec3::from);
        let uv = uvs.get(index).unwrap_or_default();
        let main_share = group
            .blend_colours
            .get(index)
            .map_or(255, |[.., alpha]| alpha);
        Vertex {
            overlay_uv: overlay_uvs.get(index).unwrap_or(uv),
            overlay_share: f32::from(255 - main_share) / 255.0,
            light: light_of(index),
            ..Vertex::new(position.into(), normal, uv)
        }
    });
    let batches = group.batches.iter().filter(|batch| batch.index_count > 0);
    let batches = batches.map(|batch| Batch {
        indices: batch.first_index..batch.first_index + u32::from(batch.index_count),
        material: batch.material.into(),
    });
    Surface {
        vertices: vertices.collect(),
        indices: group.indices.iter().map(u32::from).collect(),
        batches: batches.collect(),
    }
}

fn fog(root: &wmo::Root, group: &wmo::GroupHeader) -> Option<Fog> {
    // The game's exporter writes white fog this far away for a building that has none.
    const UNSET_END: f32 = 444.444;
    let own = group.fogs.into_iter().find(|&index| index != 0);
    let stored = root.fogs.get(own.unwrap_or(0).into())?;
    let is_unset = (stored.end - UNSET_END).abs() < 0.01 && stored.colour == [255; 4];
    (stored.end > 0.0 && stored.start_share < 1.0 && !is_unset).then(|| Fog {
        colour: colour(stored.colour),
        start: stored.end * stored.start_share.max(0.0),
        end: stored.end,
    })
}
