//! Rays and frustums.

use std::ops::Range;

use glam::{Mat4, Vec2, Vec3, Vec4};
use phasescope_mesh::Bounds;

/// A half-line. Distances along it are in lengths of `direction`, so they survive a transform.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction }
    }

    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    pub fn transformed(self, target_from_source: Mat4) -> Self {
        Self {
            origin: target_from_source.transform_point3(self.origin),
            direction: target_from_source.transform_vector3(self.direction),
        }
    }

    /// Where the ray enters the box; zero if it starts inside.
    pub fn enters(self, bounds: Bounds) -> Option<f32> {
        // The margin keeps a ray that runs along a face from giving 0 times infinity.
        let first = (bounds.min - 0.01 - self.origin) / self.direction;
        let second = (bounds.max + 0.01 - self.origin) / self.direction;
        let entry = first.min(second).max_element().max(0.0);
        (!bounds.is_empty() && entry <= first.max(second).min_element()).then_some(entry)
    }

    /// Where the ray meets the triangle, from either side (Möller and Trumbore, 1997).
    pub fn meets(self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        const SEAM: f32 = 1e-4;
        let (side_b, side_c, from_a) = (b - a, c - a, self.origin - a);
        let (across_c, across_b) = (self.direction.cross(side_c), from_a.cross(side_b));
        let scale = side_b.dot(across_c).recip();
        let (u, v) = (
            from_a.dot(across_c) * scale,
            self.direction.dot(across_b) * scale,
        );
        let distance = side_c.dot(across_b) * scale;
        (u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM && distance >= 0.0).then_some(distance)
    }
}

/// A part of the picture. The whole runs from -1 to 1 in clip coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    pub min: Vec2,
    pub max: Vec2,
}

impl Window {
    pub const WHOLE: Self = Self {
        min: Vec2::NEG_ONE,
        max: Vec2::ONE,
    };

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn holds(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmplt(max).all().then_some(Self { min, max })
    }
}

/// The four sides of what is seen through a window, as planes that face inwards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum([Vec4; 4]);

impl Frustum {
    pub fn new(clip_from_space: Mat4, window: Window) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_space.row(row));
        let planes = [
            x - w * window.min.x,
            w * window.max.x - x,
            y - w * window.min.y,
            w * window.max.y - y,
        ];
        Self(planes.map(|plane| plane / plane.truncate().length()))
    }

    pub fn sees_sphere(&self, centre: Vec3, radius: f32) -> bool {
        let centre = centre.extend(1.0);
        self.0.iter().all(|plane| plane.dot(centre) >= -radius)
    }

    pub fn sees(&self, bounds: Bounds) -> bool {
        !bounds.is_empty()
            && self.0.iter().all(|plane| {
                let inwards = plane.truncate().cmpge(Vec3::ZERO);
                plane.dot(Vec3::select(inwards, bounds.max, bounds.min).extend(1.0)) >= 0.0
            })
    }
}

/// Triangles that stop rays, in runs with a box around each.
#[derive(Default)]
pub(crate) struct Collider {
    positions: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    runs: Vec<Bounds>,
    pub bounds: Bounds,
}

impl Collider {
    const RUN: usize = 64;

    pub fn new(positions: Vec<Vec3>, indices: &[u32]) -> Self {
        let triangles: Vec<_> = triangles(indices, positions.len()).collect();
        let around = |run: &[[u32; 3]]| {
            Bounds::around(run.as_flattened().iter().map(|&i| positions[i as usize]))
        };
        let runs: Vec<_> = triangles.chunks(Self::RUN).map(around).collect();
        Self {
            bounds: runs.iter().copied().fold(Bounds::default(), Bounds::union),
            positions,
            triangles,
            runs,
        }
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.positions) + size_of_val(&*self.triangles)) as u64
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        (self.triangles.iter()).map(|corners| corners.map(|i| self.positions[i as usize]))
    }

    /// The nearest hit within `limit`.
    pub fn cast(&self, ray: Ray, limit: f32) -> Option<f32> {
        let is_reached = |bounds: Bounds| ray.enters(bounds).is_some_and(|entry| entry <= limit);
        if !is_reached(self.bounds) {
            return None;
        }
        (self.runs.iter().zip(self.triangles.chunks(Self::RUN)))
            .filter(|(bounds, _)| is_reached(**bounds))
            .flat_map(|(_, run)| run)
            .filter_map(|corners| ray.meets(corners.map(|i| self.positions[i as usize])))
            .filter(|&distance| distance <= limit)
            .min_by(f32::total_cmp)
    }
}

/// The triangles whose corners all exist.
pub(crate) fn triangles(indices: &[u32], vertex_count: usize) -> impl Iterator<Item = [u32; 3]> {
    let exists = move |corners: &[u32; 3]| corners.iter().all(|&i| (i as usize) < vertex_count);
    indices.as_chunks().0.iter().copied().filter(exists)
}

/// Joins the ranges of indices that lie end to end, to save draw calls.
pub(crate) fn join(ranges: impl Iterator<Item = Range<u32>>) -> Vec<Range<u32>> {
    let mut joined: Vec<Range<u32>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => joined.push(range),
        }
    }
    joined
}
