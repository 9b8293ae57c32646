//! The triangles of one group of a building, in a tree of boxes that a ray can search.

use glam::Vec3;
use phasescope_formats::wmo;
use phasescope_mesh::Bounds;

use super::cache::Weigh;

const LEAF_TRIANGLES: usize = 8;

/// A line through a building, pointing the world's way up.
#[derive(Clone, Copy)]
pub(super) struct Plumb {
    /// The point on it whose world height is 0.
    pub origin: Vec3,
    pub up: Vec3,
    /// The greatest world height of interest.
    pub top: f32,
}

impl Plumb {
    pub fn meets(&self, bounds: Bounds) -> bool {
        // Keeps a line that runs exactly along a face inside, and the division away from 0 / 0.
        const MARGIN: f32 = 0.01;
        let near = (bounds.min - MARGIN - self.origin) / self.up;
        let far = (bounds.max + MARGIN - self.origin) / self.up;
        near.min(far).max_element() <= near.max(far).min_element().min(self.top)
    }

    /// The world height at which it passes through a triangle that faces up.
    fn height_on(&self, [first, second, third]: [Vec3; 3]) -> Option<f32> {
        // Lets no line slip between two neighbours.
        const SLACK: f32 = 1e-4;
        let (side, other, offset) = (second - first, third - first, self.origin - first);
        let normal = side.cross(other);
        let area = normal.dot(self.up);
        let along_side = offset.cross(other).dot(self.up) / area;
        let along_other = side.cross(offset).dot(self.up) / area;
        let is_inside =
            along_side.min(along_other) >= -SLACK && along_side + along_other <= 1.0 + SLACK;
        let height = -offset.dot(normal) / area;
        (area > 0.0 && is_inside && height.is_finite() && height <= self.top).then_some(height)
    }
}

pub(super) struct Solid {
    /// The group's id in WMOAreaTable.
    pub id: i32,
    pub is_indoors: bool,
    vertices: Vec<Vec3>,
    triangles: Vec<[u16; 3]>,
    /// Box 1 holds all triangles, and boxes `2n` and `2n + 1` the two halves of box `n`.
    boxes: Vec<Bounds>,
}

impl Solid {
    pub fn new(group: &wmo::Group) -> Self {
        let mut triangles: Vec<_> = group.solid_triangles().collect();
        let leaves = triangles.len().div_ceil(LEAF_TRIANGLES).next_power_of_two();
        let mut solid = Self {
            id: group.header.id,
            is_indoors: group.header.is_indoors(),
            vertices: group.positions.iter().map(Vec3::from).collect(),
            triangles: Vec::new(),
            boxes: vec![Bounds::default(); 2 * leaves],
        };
        solid.divide(1, &mut triangles);
        Self { triangles, ..solid }
    }

    fn corners(&self, triangle: [u16; 3]) -> [Vec3; 3] {
        triangle.map(|index| self.vertices[usize::from(index)])
    }

    fn divide(&mut self, node: usize, triangles: &mut [[u16; 3]]) {
        let bounds = Bounds::around(triangles.iter().flat_map(|&each| self.corners(each)));
        self.boxes[node] = bounds;
        if triangles.len() <= LEAF_TRIANGLES {
            return;
        }
        // Lines are close to vertical, so dividing by height would spare nothing.
        let size = bounds.max - bounds.min;
        let axis = usize::from(size.y > size.x);
        let place = |&each: &[u16; 3]| self.corners(each).iter().sum::<Vec3>()[axis];
        let half = triangles.len() / 2;
        triangles.select_nth_unstable_by(half, |a, b| place(a).total_cmp(&place(b)));
        let (low, high) = triangles.split_at_mut(half);
        self.divide(2 * node, low);
        self.divide(2 * node + 1, high);
    }

    /// The world height of the highest floor on the line.
    pub fn floor(&self, plumb: &Plumb) -> Option<f32> {
        self.floor_in(1, &self.triangles, plumb)
    }

    fn floor_in(&self, node: usize, triangles: &[[u16; 3]], plumb: &Plumb) -> Option<f32> {
        if !plumb.meets(self.boxes[node]) {
            return None;
        }
        if triangles.len() <= LEAF_TRIANGLES {
            let height = |&each: &[u16; 3]| plumb.height_on(self.corners(each));
            return triangles.iter().filter_map(height).reduce(f32::max);
        }
        let (low, high) = triangles.split_at(triangles.len() / 2);
        let halves = [(2 * node, low), (2 * node + 1, high)].into_iter();
        let floors = halves.filter_map(|(node, half)| self.floor_in(node, half, plumb));
        floors.reduce(f32::max)
    }

    pub fn widest_floor(&self) -> Option<Vec3> {
        super::landing::widest_floor(self.triangles.iter().map(|&each| self.corners(each)))
    }
}

impl Weigh for Solid {
    fn bytes(&self) -> usize {
        size_of_val(&*self.vertices) + size_of_val(&*self.triangles) + size_of_val(&*self.boxes)
    }
}
