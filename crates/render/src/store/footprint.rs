//! A building from above, for the minimap: its roofs, or a dungeon's floors.

use glam::{Vec2, Vec3};
use phasescope_mesh::Bounds;

const LONGEST_SIDE: f32 = 256.0;
const FINEST_PIXEL: f32 = 1.0;
const LOW: Vec3 = Vec3::new(112.0, 100.0, 92.0);
const HIGH: Vec3 = Vec3::new(226.0, 212.0, 190.0);

pub struct Footprint {
    origin: Vec2,
    yards_per_pixel: f32,
    size: [usize; 2],
    /// The height of the topmost surface that faces up, from 1 to 255; or zero for none.
    heights: Vec<u8>,
}

impl Footprint {
    pub fn new(bounds: Bounds, triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let extent = (bounds.max - bounds.min).max(Vec3::ONE);
        let yards_per_pixel = (extent.truncate().max_element() / LONGEST_SIDE).max(FINEST_PIXEL);
        let pixels = |yards: f32| (yards / yards_per_pixel).min(LONGEST_SIDE) as usize + 1;
        let size = [pixels(extent.x), pixels(extent.y)];
        let mut footprint = Self {
            origin: bounds.min.truncate(),
            yards_per_pixel,
            size,
            heights: vec![0; size[0] * size[1]],
        };
        // Bounds the work on a file of huge triangles.
        let mut pixels_left = 64 * footprint.heights.len();
        for corners @ [a, b, c] in triangles {
            let normal = (b - a).cross(c - a);
            if normal.z > 0.5 * normal.length() {
                let height = ((a.z + b.z + c.z) / 3.0 - bounds.min.z) / extent.z;
                let tried = footprint.fill(corners, ((height * 255.0) as u8).max(1));
                let Some(left) = pixels_left.checked_sub(tried) else {
                    break;
                };
                pixels_left = left;
            }
        }
        footprint
    }

    /// Returns how many pixels it tried.
    fn fill(&mut self, corners: [Vec3; 3], height: u8) -> usize {
        let [a, b, c] =
            corners.map(|corner| (corner.truncate() - self.origin) / self.yards_per_pixel);
        let (first, last) = (a.min(b).min(c).ceil(), a.max(b).max(c).floor() + 1.0);
        let [xs, ys] =
            [0, 1].map(|axis| first[axis] as usize..(last[axis] as usize).min(self.size[axis]));
        for (x, y) in xs.clone().flat_map(|x| ys.clone().map(move |y| (x, y))) {
            let point = Vec2::new(x as f32, y as f32);
            if [(a, b), (b, c), (c, a)]
                .iter()
                .all(|&(from, to)| (to - from).perp_dot(point - from) >= 0.0)
            {
                let pixel = &mut self.heights[y * self.size[0] + x];
                *pixel = height.max(*pixel);
            }
        }
        xs.len() * ys.len()
    }

    pub fn bytes(&self) -> u64 {
        self.heights.len() as u64
    }

    /// `point` is in building space.
    pub fn colour_at(&self, point: Vec2) -> Option<[u8; 3]> {
        let pixel = ((point - self.origin) / self.yards_per_pixel)
            .round()
            .as_ivec2();
        let [x, y] = [0, 1].map(|axis| {
            usize::try_from(pixel[axis])
                .ok()
                .filter(|&at| at < self.size[axis])
        });
        let height = self.heights[y? * self.size[0] + x?];
        (height > 0).then(|| {
            LOW.lerp(HIGH, f32::from(height) / 255.0)
                .as_u8vec3()
                .to_array()
        })
    }
}
