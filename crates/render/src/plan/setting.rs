//! Where the eye is, and the light, fog and backdrop that it sees from there.

use glam::{Vec2, Vec3};
use phasescope_mesh::{Bounds, Fog, Light};

use crate::camera::Lens;
use crate::daylight::{for_bare_ground, light_at};
use crate::space::Ray;
use crate::surroundings::{REACH, Site, Surroundings};
use crate::{Camera, CameraMode, View};

const EYE_HEIGHT: f32 = 1.8;
/// Radians by which a following camera looks over the player, to show more of what is ahead.
const LOOK_AHEAD: f32 = 0.12;
/// A cut-away removes all that is this far above the player's feet.
const CUT_HEIGHT: f32 = 3.2;
/// In a dungeon, only so much around the player. Elsewhere its ceilings face away and are culled.
const DUNGEON_CUT: f32 = 30.0;

pub struct Setting {
    pub light: Light,
    /// For all that is indoors.
    pub room_fog: Fog,
    pub has_sky: bool,
    /// The height of the grid that stands in for the ground.
    pub grid: Option<f32>,
    /// Nothing inside is drawn.
    pub cut: Option<Bounds>,
}

impl Setting {
    pub fn new(view: &View, around: &Surroundings, lens: &Lens) -> Self {
        let is_from_above = lens.span.is_some();
        let atlas = around.atlas.as_deref();
        let at = if is_from_above {
            view.camera.position
        } else {
            lens.eye
        };
        let mut light =
            atlas.map_or_else(Light::default, |a| light_at(a.light, &a.light_zones, at));
        let is_dungeon = around.sites.iter().any(|site| site.is_global);
        if !is_dungeon && !around.tiles.iter().any(|terrain| terrain.is_textured()) {
            light = for_bare_ground(light);
        }
        let room = around.sites.iter().find_map(|site| site.room_at(lens.eye));
        light.fog = thinned(light.fog, lens.eye.z - view.subject().z);
        let room_fog = room
            .and_then(|room| room.fog)
            .filter(|fog| fog.start < fog.end);
        let needs_grid = !around.has_ground || (is_from_above && !is_dungeon);
        let cut = (is_from_above && view.layers.cut_away).then(|| cut(view.subject(), around));
        Self {
            light,
            room_fog: room_fog.unwrap_or(light.fog),
            has_sky: !is_from_above && (!is_dungeon || around.sites.iter().any(is_open_air)),
            grid: needs_grid.then_some(view.player.map_or(0.0, |player| player.position.z)),
            cut: cut.flatten(),
        }
    }
}

fn is_open_air(site: &Site) -> bool {
    site.structure
        .sections
        .iter()
        .any(|section| section.room.is_none())
}

/// The game's fog closes in after a few hundred yards, too soon for looking over a zone.
fn thinned(fog: Fog, altitude: f32) -> Fog {
    let start = if fog.end > 0.0 {
        (fog.start / fog.end).clamp(0.08, 0.5)
    } else {
        0.25
    };
    let altitude = altitude.max(0.0);
    Fog {
        start: start * REACH + altitude,
        end: REACH + altitude * 2.0,
        ..fog
    }
}

/// Opens the largest building that has a floor under these feet and a roof over them.
fn cut(feet: Vec3, around: &Surroundings) -> Option<Bounds> {
    let head = feet + Vec3::Z * EYE_HEIGHT;
    let is_roofed = around.cast(Ray::new(head, Vec3::Z), 500.0).is_some();
    let holding = around
        .sites
        .iter()
        .filter(|site| is_roofed && site.group_at(head).is_some());
    let site = holding.max_by(|a, b| a.bounds.radius().total_cmp(&b.bounds.radius()))?;
    let (min, max): (Vec2, Vec2) = match site.is_global {
        true => (feet.truncate() - DUNGEON_CUT, feet.truncate() + DUNGEON_CUT),
        false => (site.bounds.min.truncate(), site.bounds.max.truncate()),
    };
    Some(Bounds {
        min: min.extend(feet.z + CUT_HEIGHT),
        max: max.extend(1e5),
    })
}

pub fn lens(view: &View, around: &Surroundings) -> Lens {
    let (camera, size) = (view.camera.clamped(), view.css_size());
    let forward = camera.forward();
    match camera.mode {
        CameraMode::TopDown => Lens::top_down(camera.position.truncate(), camera.distance, size),
        CameraMode::Fly => {
            let is_by_a_wall = around
                .sites
                .iter()
                .any(|s| s.bounds.distance_to(camera.position) < 5.0);
            let below = around.cast(Ray::new(camera.position, Vec3::NEG_Z), 60.0);
            let clearance = if is_by_a_wall {
                0.0
            } else {
                below.unwrap_or(60.0)
            };
            Lens::perspective(camera.position, forward, clearance, size)
        }
        CameraMode::Follow => {
            // As in the game, walls and hills push the camera towards the player.
            let back = Ray::new(camera.position + Vec3::Z * EYE_HEIGHT, -forward);
            let obstacle = around.cast(back, camera.distance + 0.5);
            let distance = obstacle.map_or(camera.distance, |distance| (distance - 0.5).max(0.0));
            let clearance = if obstacle.is_some() {
                0.0
            } else {
                distance / 2.0
            };
            let pitch = camera.pitch + LOOK_AHEAD * camera.pitch.cos();
            Lens::perspective(
                back.at(distance),
                Camera { pitch, ..camera }.forward(),
                clearance,
                size,
            )
        }
    }
}
