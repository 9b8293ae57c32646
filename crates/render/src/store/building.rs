//! A building, ready to draw and to cast rays at.

use std::rc::Rc;

use glam::Vec3;
use phasescope_mesh::{AssetKey, Bounds, Building, Doodad, Portal, PortalLink, Room};

use super::footprint::Footprint;
use super::{Mesh, Pool, Uploader};
use crate::space::{Collider, Ray};

pub struct Structure {
    pub mesh: Option<Rc<Mesh>>,
    pub sections: Vec<Section>,
    pub portals: Vec<Portal>,
    pub furniture: Vec<Furniture>,
    pub bounds: Bounds,
    pub footprint: Footprint,
}

/// One group of the building.
pub struct Section {
    pub collider: Collider,
    pub bounds: Bounds,
    pub pool: Option<Rc<Pool>>,
    pub room: Option<Room>,
    /// Each leads to a portal and a group that exist.
    pub links: Vec<PortalLink>,
}

/// The doodads that use one model, each with the groups that list it.
pub struct Furniture {
    pub model: AssetKey,
    pub doodads: Vec<(Doodad, Vec<usize>)>,
}

impl Structure {
    pub fn new(uploader: &Uploader<'_>, building: Building) -> Self {
        // Outdoor groups are mostly seen together, so they lie together.
        let mut order: Vec<_> = building.groups.iter().enumerate().collect();
        order.sort_by_key(|(_, group)| group.room.is_some());
        let surfaces = order
            .iter()
            .map(|(number, group)| (*number, &group.surface));
        let mesh = Mesh::new(uploader, &building.materials, surfaces).map(Rc::new);

        let leads_somewhere = |link: &PortalLink| {
            (link.portal as usize) < building.portals.len()
                && (link.group as usize) < building.groups.len()
        };
        let sections: Vec<_> = (building.groups.iter())
            .map(|group| {
                let positions = group
                    .surface
                    .vertices
                    .iter()
                    .map(|v| Vec3::from(v.position));
                let collider = Collider::new(positions.collect(), &group.surface.indices);
                let pool = Pool::new(uploader.gpu, &group.liquids).map(Rc::new);
                Section {
                    bounds: pool
                        .iter()
                        .fold(collider.bounds, |all, pool| all.union(pool.bounds)),
                    collider,
                    pool,
                    room: group.room.clone(),
                    links: group
                        .links
                        .iter()
                        .copied()
                        .filter(leads_somewhere)
                        .collect(),
                }
            })
            .collect();
        let bounds = (sections.iter()).fold(Bounds::default(), |all, one| all.union(one.bounds));
        let triangles = sections
            .iter()
            .flat_map(|section| section.collider.triangles());
        Self {
            mesh,
            bounds,
            footprint: Footprint::new(bounds, triangles),
            sections,
            furniture: furniture(&building),
            portals: building.portals,
        }
    }

    pub fn bytes(&self) -> u64 {
        let section_bytes = |section: &Section| {
            section.collider.bytes() + section.pool.as_ref().map_or(0, |p| p.geometry.bytes())
        };
        self.mesh.as_ref().map_or(0, |mesh| mesh.geometry.bytes())
            + self.footprint.bytes()
            + self.sections.iter().map(section_bytes).sum::<u64>()
    }

    /// The distance to the nearest triangle within `limit`, and its group.
    pub fn cast(&self, ray: Ray, limit: f32) -> Option<(f32, usize)> {
        (self.sections.iter().enumerate())
            .filter_map(|(group, section)| Some((section.collider.cast(ray, limit)?, group)))
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

fn furniture(building: &Building) -> Vec<Furniture> {
    let mut owners = vec![Vec::new(); building.doodads.len()];
    for (number, group) in building.groups.iter().enumerate() {
        for &doodad in &group.doodads {
            if let Some(groups) = owners.get_mut(doodad as usize) {
                groups.push(number);
            }
        }
    }
    let mut furniture: Vec<_> = (building.models.iter())
        .map(|path| Furniture {
            model: AssetKey::Model(path.clone()),
            doodads: Vec::new(),
        })
        .collect();
    for (doodad, groups) in building.doodads.iter().zip(owners) {
        if let Some(same_model) = furniture.get_mut(doodad.model as usize) {
            same_model.doodads.push((doodad.clone(), groups));
        }
    }
    furniture
}
