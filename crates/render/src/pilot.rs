//! Turns the user's keys, drags and wheel into movement of the camera and the player.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::{Camera, CameraMode, Frame, Player};

/// Yards a second: a fast mount's pace.
const WALKING_SPEED: f32 = 14.0;
const FLYING_SPEED: f32 = 50.0;
/// Picture heights a second.
const PANNING_SPEED: f32 = 0.7;
/// Radians a second.
const TURNING_SPEED: f32 = 2.2;
const HURRY: f32 = 4.0;
const RADIANS_PER_PIXEL: f32 = 0.005;
/// What one notch of the wheel multiplies a distance by.
const ZOOM: f32 = 1.2;
const TOP_DOWN_SPAN: f32 = 260.0;
/// A flying camera stays where it is when the player jumps to within this many yards of it.
const IN_VIEW: f32 = 400.0;

/// What the keys that are held down ask for. Each runs from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub forwards: f32,
    pub leftwards: f32,
    /// Turns a walker to the right, and lifts a flying camera.
    pub twist: f32,
    pub is_hurried: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pilot {
    pub camera: Camera,
    pub player: Option<Player>,
}

impl Default for Pilot {
    fn default() -> Self {
        Self {
            camera: Camera::following(Vec3::ZERO, 0.0),
            player: None,
        }
    }
}

impl Pilot {
    /// Puts the player somewhere else, and brings the camera if it would lose them.
    pub fn arrive(&mut self, player: Player, is_new_map: bool) {
        let before = self.player.replace(player).filter(|_| !is_new_map);
        let away = (player.position - self.camera.position).truncate().length();
        let has_turned = before.is_none_or(|before| before.facing != player.facing);
        match self.camera.mode {
            CameraMode::Follow if !has_turned => self.camera.position = player.position,
            CameraMode::Fly if before.is_some() && away < IN_VIEW => {}
            CameraMode::TopDown if before.is_some() && away < self.camera.distance / 2.0 => {}
            _ => self.find_player(),
        }
    }

    pub fn find_player(&mut self) {
        let Some(Player { position, facing }) = self.player else {
            return;
        };
        self.camera = match self.camera.mode {
            CameraMode::Fly => Camera::looking_at(position),
            CameraMode::Follow | CameraMode::TopDown => Camera {
                position,
                yaw: facing,
                ..self.camera
            },
        };
    }

    /// A camera that follows is kept behind the player, wherever it was when it was stored.
    pub fn set_camera(&mut self, camera: Camera) {
        self.camera = camera.clamped();
        if let (CameraMode::Follow, Some(player)) = (camera.mode, self.player) {
            self.camera.position = player.position;
        }
    }

    pub fn set_mode(&mut self, mode: CameraMode, frame: Option<&Frame>) {
        let old = self.camera;
        let Player { position, facing } = self.player.unwrap_or(Player {
            position: old.position,
            facing: old.yaw,
        });
        self.camera = match (old.mode, mode) {
            _ if old.mode == mode => old,
            (_, CameraMode::Follow) => Camera::following(position, facing),
            (_, CameraMode::TopDown) => Camera::top_down(old.position, TOP_DOWN_SPAN),
            (CameraMode::TopDown, CameraMode::Fly) => {
                let centre = old.position.with_z(position.z);
                let ground = frame
                    .and_then(|frame| frame.floor_near(centre))
                    .unwrap_or(centre);
                let camera = Camera::flying(ground, 0.0, -0.8);
                Camera {
                    position: ground - camera.forward() * old.distance.min(1000.0),
                    ..camera
                }
            }
            (_, CameraMode::Fly) => {
                Camera::flying(frame.map_or(old.position, Frame::eye), old.yaw, old.pitch)
            }
        };
    }

    /// Looks around, or from above slides the map. `height` is the picture's.
    pub fn drag(&mut self, pixels: Vec2, height: f32) {
        let camera = &mut self.camera;
        if camera.mode == CameraMode::TopDown {
            camera.position += Vec3::new(pixels.y, pixels.x, 0.0) * camera.distance / height;
        } else {
            camera.yaw = (camera.yaw - pixels.x * RADIANS_PER_PIXEL).rem_euclid(TAU);
            camera.pitch -= pixels.y * RADIANS_PER_PIXEL;
        }
        *camera = camera.clamped();
    }

    /// Backs away by `notches` of a wheel. From above, the point `offset` picture heights right of
    /// and below the middle stays where it is.
    pub fn zoom(&mut self, notches: f32, offset: Vec2) {
        let old = self.camera;
        let zoomed = Camera {
            distance: old.distance * ZOOM.powf(notches),
            ..old
        }
        .clamped();
        let shift = Vec3::new(offset.y, offset.x, 0.0) * (zoomed.distance - old.distance);
        self.camera = match old.mode {
            CameraMode::Follow => zoomed,
            CameraMode::TopDown => Camera {
                position: old.position + shift,
                ..zoomed
            },
            CameraMode::Fly => Camera {
                position: old.position - old.forward() * notches * 12.0,
                ..old
            },
        }
        .clamped();
    }

    /// Moves for some seconds. Returns each place that the player passed, at most a yard apart.
    pub fn advance(&mut self, motion: Motion, seconds: f32, frame: &Frame) -> Vec<Player> {
        let pace = if motion.is_hurried {
            HURRY * seconds
        } else {
            seconds
        };
        let way = Vec2::new(motion.forwards, motion.leftwards).normalize_or_zero() * pace;
        let camera = &mut self.camera;
        match camera.mode {
            CameraMode::Follow => {
                camera.yaw = (camera.yaw - motion.twist * TURNING_SPEED * seconds).rem_euclid(TAU);
                let way = Vec2::from_angle(camera.yaw).rotate(way) * WALKING_SPEED;
                return self.walk(way, frame);
            }
            CameraMode::Fly => {
                let left = Vec2::from_angle(camera.yaw).perp().extend(0.0);
                let way = camera.forward() * way.x + left * way.y + Vec3::Z * motion.twist * pace;
                camera.position += way * FLYING_SPEED;
            }
            CameraMode::TopDown => {
                camera.position += way.extend(0.0) * camera.distance * PANNING_SPEED
            }
        }
        *camera = camera.clamped();
        Vec::new()
    }

    fn walk(&mut self, way: Vec2, frame: &Frame) -> Vec<Player> {
        let Some(player) = &mut self.player else {
            return Vec::new();
        };
        let steps = way.length().ceil().max(1.0);
        player.facing = self.camera.yaw;
        let step = |_| {
            if way != Vec2::ZERO {
                player.position = frame.walk(player.position, way / steps);
            }
            *player
        };
        let passed = (0..steps as u32).map(step).collect();
        self.camera.position = player.position;
        passed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standing(x: f32, facing: f32) -> Player {
        Player {
            position: Vec3::X * x,
            facing,
        }
    }

    #[test]
    fn a_teleport_turns_the_camera_and_a_plain_move_does_not() {
        let mut pilot = Pilot::default();
        pilot.arrive(standing(0.0, 1.0), true);
        pilot.drag(Vec2::new(-100.0, 0.0), 600.0);
        pilot.arrive(standing(30.0, 1.0), false);
        assert_eq!((pilot.camera.position.x, pilot.camera.yaw), (30.0, 1.5));
        pilot.arrive(standing(90.0, 1.86), false);
        assert_eq!((pilot.camera.position.x, pilot.camera.yaw), (90.0, 1.86));
    }

    #[test]
    fn from_above_the_map_stays_until_the_player_leaves_it() {
        let mut pilot = Pilot::default();
        pilot.arrive(standing(0.0, 0.0), true);
        pilot.set_mode(CameraMode::TopDown, None);
        pilot.arrive(standing(50.0, 0.0), false);
        assert_eq!(pilot.camera.position.x, 0.0);
        pilot.arrive(standing(60.0, 0.0), true);
        assert_eq!(pilot.camera.position.x, 60.0);
    }

    #[test]
    fn zooming_from_above_keeps_the_point_under_the_cursor() {
        let mut pilot = Pilot {
            camera: Camera::top_down(Vec3::ZERO, 400.0),
            player: None,
        };
        let offset = Vec2::new(0.4, -0.25);
        let under_cursor = |camera: Camera| {
            camera.position.truncate() - Vec2::new(offset.y, offset.x) * camera.distance
        };
        let before = under_cursor(pilot.camera);
        pilot.zoom(-3.0, offset);
        assert!(pilot.camera.distance < 300.0);
        assert!(under_cursor(pilot.camera).abs_diff_eq(before, 0.01));
    }
}
