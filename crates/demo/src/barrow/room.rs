//! One room of the barrow: a box seen from inside, with doorways cut from its walls.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::art::landmarks::veil;
use crate::art::sculpt::Sculpt;
use crate::art::textures::{CRYPT_WALL, FLAGSTONES, MASONRY};
use crate::build::{Bounds, Mesh};

/// Surfaces are cut into squares of this side, whose corners hold the baked light. Every room and
/// doorway is a whole number of them.
const SQUARE: f32 = 2.0;
/// Doorways are as high as they are wide.
const DOORWAY: f32 = 6.0;
/// Half the side of a basin: one cell of liquid.
const BASIN: f32 = 25.0 / 6.0;

#[derive(Clone, Copy)]
pub enum Feature {
    None,
    WayOut,
    /// The floor's height at the south end and at the north end.
    Stairs([f32; 2]),
    Pillars,
    Basin,
    Dais,
}

pub struct Room {
    pub name: &'static str,
    pub area: u32,
    min: Vec3,
    max: Vec3,
    feature: Feature,
}

impl Room {
    pub(super) const fn new(
        name: &'static str,
        area: u32,
        min: [f32; 2],
        max: [f32; 2],
        [floor, ceiling]: [f32; 2],
    ) -> Self {
        Self {
            name,
            area,
            min: vec3(min[0], min[1], floor),
            max: vec3(max[0], max[1], ceiling),
            feature: Feature::None,
        }
    }

    pub(super) const fn with(self, feature: Feature) -> Self {
        Self { feature, ..self }
    }

    fn middle(&self) -> Vec3 {
        self.min.midpoint(self.max).with_z(self.min.z)
    }

    /// The corner of its water with the least X and Y.
    pub(super) fn water(&self) -> Option<Vec3> {
        matches!(self.feature, Feature::Basin).then(|| self.middle() + vec3(-BASIN, -BASIN, 0.8))
    }

    /// The doorway to a room that adjoins it on the north or west, anticlockwise seen from here.
    pub(super) fn doorway_to(&self, other: &Self) -> Option<[Vec3; 4]> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        let right = match (max.x - min.x, max.y - min.y) {
            (0.0, DOORWAY..) if self.max.x == other.min.x => Vec3::NEG_Y,
            (DOORWAY.., 0.0) if self.max.y == other.min.y => Vec3::X,
            _ => return None,
        };
        let sill = min.midpoint(max).with_z(min.z);
        let (half, up) = (right * DOORWAY / 2.0, Vec3::Z * DOORWAY);
        Some([sill - half, sill + half, sill + half + up, sill - half + up])
    }

    pub(super) fn mesh(&self, doorways: &[[Vec3; 4]]) -> Mesh {
        let (min, max) = (self.min, self.max);
        let [x, y, z] = Vec3::AXES.map(|axis| axis * (max - min));
        Sculpt::make(|s| {
            s.of(&CRYPT_WALL);
            for (corner, across, up) in [
                (min, y, z),
                (min, z, x),
                (max, -z, -y),
                (max, -x, -z),
                (max, -y, -x),
            ] {
                surface(s, corner, [across, up], doorways);
            }
            s.of(&FLAGSTONES);
            match self.feature {
                Feature::Stairs(ends) => self.stairs(s, ends),
                _ => {
                    surface(s, min, [x, y], &[]);
                    doorways
                        .iter()
                        .for_each(|doorway| self.door_frame(s, doorway));
                }
            }
            s.at(self.middle(), 0.0, |s| self.furnish(s));
        })
    }

    fn stairs(&self, s: &mut Sculpt, [south, north]: [f32; 2]) {
        let (count, width) = (self.max.x - self.min.x, Vec3::Y * (self.max.y - self.min.y));
        let rise = (north - south) / count;
        for step in (0..count as u8).map(f32::from) {
            let near = vec3(self.min.x + step, self.min.y, south + rise * step);
            let (far, next) = (near + Vec3::X, near + vec3(1.0, 0.0, rise));
            s.of(&FLAGSTONES)
                .face([near, far, far + width, near + width]);
            s.of(&MASONRY).face([far, next, next + width, far + width]);
        }
    }

    /// It stands wholly on this side of the wall.
    fn door_frame(&self, s: &mut Sculpt, &[left, right, ..]: &[Vec3; 4]) {
        let along = (right - left).normalize();
        let inward = (self.middle() - left)
            .reject_from(along)
            .with_z(0.0)
            .normalize()
            * 0.41;
        let (left, right) = (left + inward - 0.4 * along, right + inward + 0.4 * along);
        let lintel = Vec3::Z * (DOORWAY + 0.4);
        if (self.max - self.min).dot(along.abs()) > DOORWAY {
            s.of(&MASONRY)
                .beam(left, left + lintel, 0.8)
                .beam(right, right + lintel, 0.8)
                .beam(
                    left + lintel - 0.7 * along,
                    right + lintel + 0.7 * along,
                    0.81,
                );
        }
    }

    /// The origin is the middle of the floor.
    fn furnish(&self, s: &mut Sculpt) {
        let size = self.max - self.min;
        s.of(&MASONRY);
        match self.feature {
            Feature::None | Feature::Stairs(_) => {}
            Feature::WayOut => s.at([0.3 - size.x / 2.0, 0.0, 0.0], 0.0, |s| {
                veil(s, 3.0, DOORWAY)
            }),
            Feature::Pillars => {
                let shaft = [
                    [1.5, 0.0],
                    [1.5, 0.8],
                    [1.0, 1.2],
                    [1.0, 5.0],
                    [0.9, size.z - 1.5],
                    [1.6, size.z],
                ];
                for foot in [-10.0, 10.0]
                    .into_iter()
                    .flat_map(|x| [vec2(x, -8.0), vec2(x, 8.0)])
                {
                    s.lathe(foot.extend(0.0), 8, &shaft);
                }
            }
            Feature::Basin => s.around(4, |s, _| {
                s.block(
                    [BASIN - 0.1, 0.1 - BASIN, 0.0],
                    [BASIN + 0.7, BASIN + 0.7, 1.1],
                );
            }),
            Feature::Dais => {
                let steps = [[5.0, 0.0], [5.0, 0.4], [3.8, 0.4], [3.8, 0.8], [0.0, 0.8]];
                s.lathe(Vec2::X.extend(0.0), 12, &steps);
            }
        }
    }
}

/// A rectangle that faces the cross product of its `sides`, without the squares in `doorways`.
fn surface(s: &mut Sculpt, corner: Vec3, sides: [Vec3; 2], doorways: &[[Vec3; 4]]) {
    let [across, up] = sides.map(|side| side.normalize().round() * SQUARE);
    let [columns, rows] = sides.map(|side| (side.length() / SQUARE) as u16);
    for square in 0..columns * rows {
        let first =
            corner + across * f32::from(square % columns) + up * f32::from(square / columns);
        let middle = first + (across + up) / 2.0;
        if !doorways
            .iter()
            .any(|&doorway| Bounds::around(doorway).contains(middle))
        {
            s.face([first, first + across, first + across + up, first + up]);
        }
    }
}
