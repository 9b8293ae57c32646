//! Axis-aligned boxes.

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

/// An axis-aligned box. The default is empty.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self {
            min: Vec3::MAX,
            max: Vec3::MIN,
        }
    }
}

impl Bounds {
    /// The smallest box that holds the points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::default(), |bounds, point| {
            bounds.union(Self {
                min: point,
                max: point,
            })
        })
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// Its faces count as inside.
    pub fn contains(self, point: Vec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// The radius of the sphere around the box.
    pub fn radius(self) -> f32 {
        (self.max - self.min).max(Vec3::ZERO).length() / 2.0
    }

    /// Zero for a point inside.
    pub fn distance_to(self, point: Vec3) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// The box around this one in another space.
    pub fn transformed(self, target_from_source: Mat4) -> Self {
        if self.is_empty() {
            return self;
        }
        let centre = target_from_source.transform_point3(self.centre());
        let half = target_from_source
            .abs()
            .transform_vector3((self.max - self.min) / 2.0);
        Self {
            min: centre - half,
            max: centre + half,
        }
    }
}
