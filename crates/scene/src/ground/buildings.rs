//! The floors of buildings. Only the groups over or under a point are ever read.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use phasescope_formats::wmo;
use phasescope_mesh::Bounds;

use super::cache::{Cache, Weigh};
use super::solid::{Plumb, Solid};
use crate::reader::Reader;
use crate::space::Site;

const OUTLINE_BUDGET: usize = 2 << 20;
const SOLID_BUDGET: usize = 30 << 20;

/// What a root file says of its groups.
struct Outline {
    id: u32,
    path: Arc<str>,
    /// `None` where the root gives no box.
    groups: Vec<Option<Bounds>>,
}

impl Weigh for Outline {
    fn bytes(&self) -> usize {
        size_of_val(&*self.groups) + 2 * self.path.len()
    }
}

/// A building's floor.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub z: f32,
    /// The building, name set and group, which is the key of WMOAreaTable.
    pub room: (u32, u32, i32),
}

/// The outcome of a look through the buildings at a point.
pub(super) struct Search {
    pub highest: Option<Floor>,
    /// A file that could hold a floor here, and was not read.
    pub missing: Option<String>,
}

pub(super) struct Buildings {
    outlines: Cache<String, Option<Outline>>,
    solids: Cache<(Arc<str>, usize), Option<Solid>>,
}

impl Buildings {
    pub fn new() -> Self {
        Self {
            outlines: Cache::new(OUTLINE_BUDGET),
            solids: Cache::new(SOLID_BUDGET),
        }
    }

    /// Looks for floors at `point` that are no higher than `top`.
    pub fn search<'a>(
        &self,
        reader: &Reader,
        sites: impl IntoIterator<Item = &'a Site>,
        point: Vec2,
        top: f32,
    ) -> Search {
        let mut search = Search {
            highest: None,
            missing: None,
        };
        for site in sites {
            let outline = self.outline(reader, site);
            let Some(outline) = &*outline else {
                search.missing = Some(site.placement.path.clone());
                continue;
            };
            let world_from_building = site.placement.world_from_building;
            // The matrix only turns and moves. Moving first keeps the precision of small numbers.
            let unturn = glam::Mat3::from_mat4(world_from_building).transpose();
            let plumb = Plumb {
                origin: unturn * (point.extend(0.0) - world_from_building.w_axis.truncate()),
                up: unturn * Vec3::Z,
                top,
            };
            for (group, bounds) in outline.groups.iter().enumerate() {
                if bounds.is_some_and(|bounds| !plumb.meets(bounds)) {
                    continue;
                }
                let solid = self.solid(reader, outline, group);
                let Some(solid) = &*solid else {
                    search.missing = Some(wmo::group_path(&outline.path, group));
                    continue;
                };
                let is_highest = |&z: &f32| search.highest.is_none_or(|floor| z > floor.z);
                if let Some(z) = solid.floor(&plumb).filter(is_highest) {
                    let room = (outline.id, site.name_set, solid.id);
                    search.highest = Some(Floor { z, room });
                }
            }
        }
        search
    }

    /// A floor in the building's first room or, if it has no rooms, anywhere on it.
    pub fn landing(&self, reader: &Reader, site: &Site) -> Option<Vec3> {
        let outline = self.outline(reader, site);
        let outline = outline.as_ref().as_ref()?;
        let first_floor = |indoors: bool| {
            (0..outline.groups.len()).find_map(|group| {
                let solid = self.solid(reader, outline, group);
                let solid = solid.as_ref().as_ref()?;
                (solid.is_indoors == indoors).then(|| solid.widest_floor())?
            })
        };
        let floor = first_floor(true).or_else(|| first_floor(false))?;
        Some(site.placement.world_from_building.transform_point3(floor))
    }

    /// Its id in WMOAreaTable, if its root file can be read.
    pub fn id(&self, reader: &Reader, site: &Site) -> Option<u32> {
        Some(self.outline(reader, site).as_ref().as_ref()?.id)
    }

    fn outline(&self, reader: &Reader, site: &Site) -> Arc<Option<Outline>> {
        let path = &site.placement.path;
        self.outlines.get(path.clone(), || {
            let file = reader.required(path)?;
            let root = reader.parse(&file, wmo::Root::parse)?;
            let bounds = |group| {
                Some(Bounds::around(
                    root.groups.get(group)?.bounds.map(Vec3::from),
                ))
            };
            Some(Outline {
                id: root.header.id,
                path: path.as_str().into(),
                groups: (0..root.header.group_count as usize).map(bounds).collect(),
            })
        })
    }

    fn solid(&self, reader: &Reader, outline: &Outline, group: usize) -> Arc<Option<Solid>> {
        self.solids.get((outline.path.clone(), group), || {
            let file = reader.required(&wmo::group_path(&outline.path, group))?;
            Some(Solid::new(&reader.parse(&file, wmo::Group::parse)?))
        })
    }
}
