//! One vmap model, and what a server finds under a point in it. All is in the model's own space.

use glam::Vec3;
use phasescope_core::unstable::RoomRule;
use phasescope_formats::vmap::{self, Hierarchy};
use phasescope_mesh::Bounds;

use super::cache::Weigh;

/// A search for a room starts this far above the point.
const LIFT: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub origin: Vec3,
    pub down: Vec3,
}

impl Ray {
    fn advanced(self, distance: f32) -> Self {
        let origin = self.origin + self.down * distance;
        Self { origin, ..self }
    }

    fn search(self, hierarchy: &Hierarchy, reach: f32, visit: impl FnMut(usize) -> f32) {
        hierarchy.along(self.origin.into(), self.down.into(), reach, visit);
    }

    /// The Möller–Trumbore test, with a server's tolerances. Both faces count.
    fn distance_to(self, [first, second, third]: [Vec3; 3]) -> Option<f32> {
        const FLAT: f32 = 1e-5;
        let (side, other, offset) = (second - first, third - first, self.origin - first);
        let (across, turned) = (self.down.cross(other), offset.cross(side));
        let determinant = side.dot(across);
        let [along_side, along_other, distance] =
            [offset.dot(across), self.down.dot(turned), other.dot(turned)]
                .map(|part| part * determinant.recip());
        let is_inside = along_side >= 0.0 && along_other >= 0.0 && along_side + along_other <= 1.0;
        (determinant.abs() >= FLAT && is_inside && distance > 0.0).then_some(distance)
    }
}

pub(super) struct Collider {
    /// The building's id in WMOAreaTable.
    pub id: u32,
    pub is_doodad: bool,
    parts: Vec<Part>,
    hierarchy: Hierarchy,
}

/// One group.
struct Part {
    id: i32,
    is_outdoors: bool,
    bounds: Bounds,
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    hierarchy: Hierarchy,
}

/// Where a point is, as one group sees it under [`RoomRule::Ray`].
enum Standing {
    Inside { depth: f32 },
    Floorless,
    Over { depth: f32 },
}

fn bounds(corners: [[f32; 3]; 2]) -> Bounds {
    let [min, max] = corners.map(Vec3::from);
    Bounds { min, max }
}

impl Collider {
    pub fn new(model: vmap::Model) -> Self {
        let part = |group: vmap::Group| Part {
            id: group.id,
            is_outdoors: group.is_outdoors(),
            bounds: bounds(group.bounds),
            vertices: group.vertices.iter().map(Vec3::from).collect(),
            triangles: group.triangles.iter().collect(),
            hierarchy: group.hierarchy,
        };
        Self {
            id: model.id,
            is_doodad: model.is_doodad,
            parts: model.groups.into_iter().map(part).collect(),
            hierarchy: model.hierarchy,
        }
    }

    /// The distance to the nearest triangle.
    pub fn cast(&self, ray: Ray) -> Option<f32> {
        let hits = self.parts.iter().filter_map(|part| part.cast(ray));
        hits.reduce(f32::min)
    }

    /// How far below the ray's origin the room's floor is, and the id of its group.
    pub fn room(&self, at: Ray, rule: RoomRule) -> Option<(f32, i32)> {
        let lifted = at.advanced(-LIFT);
        if rule == RoomRule::Ray {
            return self.room_along(lifted);
        }
        let holding = self
            .parts
            .iter()
            .filter(|part| part.bounds.contains(at.origin));
        let floors = holding.filter_map(|part| Some((part.cast(lifted)? - LIFT, part.id)));
        floors.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn room_along(&self, ray: Ray) -> Option<(f32, i32)> {
        let mut best = 2.0 * bounds(self.hierarchy.bounds()).radius();
        let (mut inside, mut floorless, mut is_over_one) = (None, None, false);
        ray.search(&self.hierarchy, best, |group| {
            let part = &self.parts[group];
            match part.standing(ray) {
                Some(Standing::Inside { depth }) if depth < best => {
                    (best, inside) = (depth, Some(part.id))
                }
                Some(Standing::Over { depth }) if depth < best => {
                    (best, is_over_one) = (depth, true)
                }
                Some(Standing::Floorless) => floorless = Some(part.id),
                _ => {}
            }
            best
        });
        match inside {
            Some(group) => Some((best, group)),
            None if is_over_one => Some((best, floorless?)),
            None => None,
        }
    }

    /// The middle of the widest floor of its first room or, if it has no rooms, of its outside.
    pub fn landing(&self) -> Option<Vec3> {
        let first_floor = |outdoors: bool| {
            let mut parts = self
                .parts
                .iter()
                .filter(|part| part.is_outdoors == outdoors);
            parts.find_map(|part| {
                super::landing::widest_floor(part.triangles.iter().map(|&each| part.corners(each)))
            })
        };
        first_floor(false).or_else(|| first_floor(true))
    }
}

impl Part {
    fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|index| self.vertices[index as usize])
    }

    fn cast(&self, ray: Ray) -> Option<f32> {
        let mut nearest = f32::MAX;
        ray.search(&self.hierarchy, nearest, |triangle| {
            if let Some(distance) = ray.distance_to(self.corners(self.triangles[triangle])) {
                nearest = nearest.min(distance);
            }
            nearest
        });
        (nearest < f32::MAX).then_some(nearest)
    }

    fn standing(&self, ray: Ray) -> Option<Standing> {
        let column = Bounds {
            max: self.bounds.max.with_z(f32::INFINITY),
            ..self.bounds
        };
        if self.triangles.is_empty() || !column.contains(ray.origin) {
            return None;
        }
        let mesh = bounds(self.hierarchy.bounds());
        let above = ray.origin.z - mesh.max.z;
        if above > 0.0 {
            let depth = self.cast(ray.advanced(above))? - LIFT + above;
            return Some(Standing::Over { depth });
        }
        match self.cast(ray) {
            Some(distance) => Some(Standing::Inside {
                depth: distance - LIFT,
            }),
            None => mesh.contains(ray.origin).then_some(Standing::Floorless),
        }
    }
}

impl Weigh for Collider {
    fn bytes(&self) -> usize {
        let bytes = |part: &Part| {
            size_of::<Part>()
                + size_of_val(&*part.vertices)
                + size_of_val(&*part.triangles)
                + part.hierarchy.heap_size()
        };
        self.hierarchy.heap_size() + self.parts.iter().map(bytes).sum::<usize>()
    }
}
