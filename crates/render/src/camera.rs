//! Cameras, and the projection that one gives for a picture of some size.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec2, Vec3};
use phasescope_mesh::Bounds;
use serde::{Deserialize, Serialize};

use crate::space::{Frustum, Ray, Window};

const FIELD_OF_VIEW: f32 = 0.9;
/// Above the highest and below the lowest ground of any map.
const TOP_DOWN_HEIGHT: f32 = 4000.0;
const FARTHEST: f32 = 6000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CameraMode {
    /// Behind the player.
    #[default]
    Follow,
    Fly,
    /// Straight down with north up, and no perspective.
    TopDown,
}

/// Links store these fields by name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub mode: CameraMode,
    /// The player's feet when following, the eye when flying, the picture's centre from above.
    pub position: Vec3,
    /// Radians from north towards west, like a server's orientation.
    pub yaw: f32,
    /// Radians above the horizontal.
    pub pitch: f32,
    /// Yards behind the player, or from the top of the picture to its bottom.
    pub distance: f32,
}

impl Camera {
    pub fn following(feet: Vec3, facing: f32) -> Self {
        Self {
            mode: CameraMode::Follow,
            position: feet,
            yaw: facing,
            pitch: -0.36,
            distance: 26.0,
        }
    }

    pub fn flying(eye: Vec3, yaw: f32, pitch: f32) -> Self {
        Self {
            mode: CameraMode::Fly,
            pitch,
            ..Self::following(eye, yaw)
        }
    }

    /// Flies close to whatever stands at `feet`.
    pub fn looking_at(feet: Vec3) -> Self {
        let camera = Self::flying(feet + Vec3::Z, 0.0, -0.6);
        Self {
            position: camera.position - camera.forward() * 18.0,
            ..camera
        }
    }

    /// Shows `span` yards from north to south.
    pub fn top_down(centre: Vec3, span: f32) -> Self {
        Self {
            mode: CameraMode::TopDown,
            distance: span,
            ..Self::following(centre, 0.0)
        }
    }

    /// Where a following or flying camera looks.
    pub fn forward(&self) -> Vec3 {
        (Vec2::from_angle(self.yaw) * self.pitch.cos()).extend(self.pitch.sin())
    }

    /// The same camera within the angles, distances and places that can be drawn.
    pub fn clamped(self) -> Self {
        let (nearest, farthest) = match self.mode {
            CameraMode::TopDown => (20.0, 36_000.0),
            CameraMode::Follow | CameraMode::Fly => (2.0, 400.0),
        };
        let extent = Vec3::new(20_000.0, 20_000.0, TOP_DOWN_HEIGHT);
        Self {
            position: self.position.clamp(-extent, extent),
            pitch: self.pitch.clamp(-1.55, 1.55),
            distance: self.distance.clamp(nearest, farthest),
            ..self
        }
    }
}

/// A camera placed in the world for one picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    pub eye: Vec3,
    /// Relative space is the world moved so that the eye is its origin, which keeps precision.
    pub clip_from_relative: Mat4,
    pub frustum: Frustum,
    /// In CSS pixels.
    pub size: Vec2,
    /// The yards from the picture's top to its bottom, for a view from above.
    pub span: Option<f32>,
}

impl Lens {
    /// `clearance` is the eye's distance from what it looks at; depth is finer the larger it is.
    pub fn perspective(eye: Vec3, forward: Vec3, clearance: f32, size: Vec2) -> Self {
        let near = (clearance / 30.0).clamp(0.25, 2.0);
        let projection = directx::perspective(FIELD_OF_VIEW, size.x / size.y, near, FARTHEST);
        let turn = view::look_to_mat4(Vec3::ZERO, forward, Vec3::Z);
        Self::new(eye, projection * turn, size, None)
    }

    pub fn top_down(centre: Vec2, span: f32, size: Vec2) -> Self {
        let half = size / size.y * span / 2.0;
        let depth = 2.0 * TOP_DOWN_HEIGHT;
        let projection = directx::orthographic(-half.x, half.x, -half.y, half.y, 0.0, depth);
        let turn = view::look_to_mat4(Vec3::ZERO, Vec3::NEG_Z, Vec3::X);
        let eye = centre.extend(TOP_DOWN_HEIGHT);
        Self::new(eye, projection * turn, size, Some(span))
    }

    fn new(eye: Vec3, clip_from_relative: Mat4, size: Vec2, span: Option<f32>) -> Self {
        let clip_from_world = clip_from_relative * Mat4::from_translation(-eye);
        Self {
            eye,
            clip_from_relative,
            frustum: Frustum::new(clip_from_world, Window::WHOLE),
            size,
            span,
        }
    }

    pub fn clip_from(&self, world_from_space: Mat4) -> Mat4 {
        self.clip_from_relative * (Mat4::from_translation(-self.eye) * world_from_space)
    }

    /// From the eye; or, seen from above, from the middle of the picture.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        match self.span {
            Some(_) => (point - self.eye).truncate().length(),
            None => point.distance(self.eye),
        }
    }

    pub fn distance_to_bounds(&self, bounds: Bounds) -> f32 {
        self.distance_to(self.eye.max(bounds.min).min(bounds.max))
    }

    /// The share of the picture's height that one yard fills at this distance.
    pub fn scale_at(&self, distance: f32) -> f32 {
        let span = || 2.0 * (FIELD_OF_VIEW / 2.0).tan() * distance.max(0.1);
        self.span.unwrap_or_else(span).recip()
    }

    /// CSS pixels from the top left and depth from 0 to 1, for a point in front of the eye.
    pub fn project(&self, point: Vec3) -> Option<Vec3> {
        let clip = self.clip_from_relative * (point - self.eye).extend(1.0);
        let pixel = (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * self.size;
        (clip.z > 0.0).then(|| pixel.extend((clip.z / clip.w).min(0.999_999)))
    }

    pub fn ray_through(&self, pixel: Vec2) -> Ray {
        let clip = (pixel / self.size * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let near = (self.clip_from_relative.inverse()).project_point3(clip.extend(0.0));
        let direction = match self.span {
            Some(_) => Vec3::NEG_Z,
            None => near.normalize(),
        };
        Ray::new(self.eye + near, direction)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Vec2 = Vec2::new(800.0, 600.0);

    #[test]
    fn from_above_north_is_up_and_west_is_left() {
        let lens = Lens::top_down(Vec2::new(-4900.0, -6600.0), 600.0, SIZE);
        let pixel = lens.project(Vec3::new(-4800.0, -6550.0, 9.0)).unwrap();
        assert!(pixel.truncate().abs_diff_eq(Vec2::new(350.0, 200.0), 0.01));
    }

    #[test]
    fn the_ray_through_a_projected_point_passes_through_it() {
        let (eye, point) = (
            Vec3::new(-11000.0, 1600.0, 60.0),
            Vec3::new(-10950.0, 1610.0, 40.0),
        );
        let forward = Camera::flying(eye, 0.1, -0.3).forward();
        for lens in [
            Lens::perspective(eye, forward, 20.0, SIZE),
            Lens::top_down(eye.truncate(), 300.0, SIZE),
        ] {
            let ray = lens.ray_through(lens.project(point).unwrap().truncate());
            assert!(ray.at(ray.origin.distance(point)).distance(point) < 0.05);
        }
    }
}
