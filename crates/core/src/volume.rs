//! The space that an area trigger covers, under either reading of its sizes.

use crate::world::Trigger;
use crate::{Point, TriggerRules};

/// How far a player of ordinary size reaches, which TrinityCore adds to a sphere's radius.
pub const COMBAT_REACH: f32 = 1.5;

/// A sphere or a rotated box. Its boundary is inside it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Volume {
    /// The middle.
    pub centre: Point,
    /// The extent around the middle.
    pub shape: Shape,
    /// What is cut from the shape.
    #[doc(hidden)]
    pub outline: Outline,
}

/// How much of its sphere or box a trigger covers, as seen from above.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "a volume is `Copy`")]
pub enum Outline {
    #[default]
    Whole,
    /// A sphere to which the player's reach adds nothing.
    Bare,
    /// The upright cylinder that fills the box, less one of this radius.
    Round(f32),
    /// So many corners, as offsets from the centre.
    Polygon(usize, [[f32; 2]; Outline::MAX_CORNERS]),
    Nothing,
    /// The table that holds it is not read.
    Unknown,
}

impl Outline {
    pub const MAX_CORNERS: usize = 24;

    /// How far a point is outside, in a box of this half-width.
    fn gap(&self, x: f32, y: f32, half: f32) -> f32 {
        match *self {
            Self::Whole | Self::Bare | Self::Nothing | Self::Unknown => 0.0,
            Self::Round(inner) => {
                let radius = libm::hypotf(x, y);
                (radius - half).max(inner - radius).max(0.0)
            }
            Self::Polygon(count, ref corners) => {
                let (mut is_inside, mut gap) = (false, f32::MAX);
                for at in 0..count {
                    let ([ax, ay], [bx, by]) = (corners[at], corners[(at + 1) % count]);
                    let (dx, dy) = (bx - ax, by - ay);
                    is_inside ^= (ay > y) != (by > y) && x < ax + dx * (y - ay) / dy;
                    let along =
                        (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
                    gap = gap.min(libm::hypotf(ax + along * dx - x, ay + along * dy - y));
                }
                if is_inside { 0.0 } else { gap }
            }
        }
    }
}

/// The extent of a [`Volume`].
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
pub enum Shape {
    /// Everything within `radius + reach`.
    Sphere {
        /// The trigger's own radius.
        radius: f32,
        /// The player's reach.
        reach: f32,
    },
    /// A box rotated about the vertical.
    Box {
        /// From the middle to each face.
        half: [f32; 3],
        /// The rotation, in radians.
        yaw: f32,
    },
}

impl Volume {
    /// The volume in which a player with this `reach` sets off `trigger`.
    pub fn new(trigger: &Trigger, rules: TriggerRules, reach: f32) -> Self {
        let (reach, scale) = match rules {
            TriggerRules::Trinity => (reach, 0.5),
            TriggerRules::OpenRealm => (0.0, 1.0),
        };
        let shape = if trigger.radius > 0.0 {
            Shape::Sphere {
                radius: trigger.radius,
                reach: if trigger.outline == Outline::Bare {
                    0.0
                } else {
                    reach
                },
            }
        } else {
            Shape::Box {
                half: trigger.size.map(|size| size * scale),
                yaw: trigger.yaw,
            }
        };
        Self {
            centre: trigger.centre,
            shape,
            outline: trigger.outline,
        }
    }

    /// Whether `point` is inside.
    pub fn contains(&self, point: Point) -> bool {
        match self.shape {
            _ if self.outline == Outline::Nothing => false,
            Shape::Sphere { radius, reach } => point.distance(self.centre) - reach <= radius,
            Shape::Box { half, .. } => {
                let local = self.local(point);
                let mut axes = local.into_iter().zip(half);
                axes.all(|(offset, half)| offset.abs() <= half)
                    && self.outline.gap(local[0], local[1], half[0]) == 0.0
            }
        }
    }

    /// How far `point` is outside; 0 inside.
    pub fn distance(&self, point: Point) -> f32 {
        match self.shape {
            Shape::Sphere { radius, reach } => {
                (point.distance(self.centre) - reach - radius).max(0.0)
            }
            Shape::Box { half, .. } => {
                let local = self.local(point);
                let [x, y, z] = [0, 1, 2].map(|axis| (local[axis].abs() - half[axis]).max(0.0));
                let cut = Point::new(self.outline.gap(local[0], local[1], half[0]), 0.0, z);
                Point::new(x, y, z)
                    .distance(Point::default())
                    .max(cut.distance(Point::default()))
            }
        }
    }

    /// The fraction of the way from `from` to `to` at which that line first touches the volume.
    pub fn entry(&self, from: Point, to: Point) -> Option<f32> {
        if self.contains(from) {
            return Some(0.0);
        }
        let (start, end) = (
            self.local(from).map(f64::from),
            self.local(to).map(f64::from),
        );
        let step = [0, 1, 2].map(|axis| end[axis] - start[axis]);
        let crossing = match self.shape {
            Shape::Sphere { radius, reach } => sphere_entry(start, step, f64::from(radius + reach)),
            Shape::Box { half, .. } => box_entry(start, step, half.map(f64::from)),
        };
        if matches!(
            self.outline,
            Outline::Round(_) | Outline::Polygon(..) | Outline::Nothing
        ) {
            const STEPS: u16 = 512;
            let first = crossing? as f32;
            let mut fractions =
                (0..=STEPS).map(|step| first + (1.0 - first) * f32::from(step) / f32::from(STEPS));
            return fractions.find(|&fraction| self.contains(from.towards(to, fraction)));
        }
        // The test of the end point rounds as the server does, so it has the last word.
        crossing
            .map(|fraction| fraction as f32)
            .or(self.contains(to).then_some(1.0))
    }

    fn local(&self, point: Point) -> [f32; 3] {
        let (x, y, z) = (
            point.x - self.centre.x,
            point.y - self.centre.y,
            point.z - self.centre.z,
        );
        let Shape::Box { yaw, .. } = self.shape else {
            return [x, y, z];
        };
        let (sin, cos) = libm::sincosf(yaw);
        [x * cos + y * sin, y * cos - x * sin, z]
    }
}

fn sphere_entry(start: [f64; 3], step: [f64; 3], radius: f64) -> Option<f64> {
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let (length, along) = (dot(step, step), dot(start, step));
    let discriminant = along * along - length * (dot(start, start) - radius * radius);
    // A miss or a line of no length gives NaN, which is in no range.
    Some((-along - libm::sqrt(discriminant)) / length).filter(|at| (0.0..=1.0).contains(at))
}

fn box_entry(start: [f64; 3], step: [f64; 3], half: [f64; 3]) -> Option<f64> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for axis in 0..3 {
        let (start, step, half) = (start[axis], step[axis], half[axis]);
        if half < 0.0 || !(start + step + half).is_finite() || step == 0.0 && start.abs() > half {
            return None;
        }
        if step != 0.0 {
            let (near, far) = ((-half - start) / step, (half - start) / step);
            enter = enter.max(near.min(far));
            leave = leave.min(near.max(far));
        }
    }
    (enter <= leave).then_some(enter)
}
