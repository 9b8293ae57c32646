//! What to show: the place, the camera, and who stands there.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{Vec2, Vec3};

use crate::{Camera, Cohort, Crowd};

/// Everything that decides a picture, but for the files.
#[derive(Clone, PartialEq)]
pub struct View {
    pub map: u32,
    /// Terrain swaps. A tile comes from the first of these that has it, or else from `map`.
    pub swaps: Rc<[u32]>,
    pub camera: Camera,
    /// In device pixels.
    pub size: [u32; 2],
    /// Device pixels to a CSS pixel. Markers keep their size in CSS pixels.
    pub pixel_ratio: f32,
    /// Seconds on any steady clock, for fades and flashes.
    pub time: f64,
    pub player: Option<Player>,
    /// Other players, with their names.
    pub others: Rc<[(Rc<str>, Player)]>,
    pub crowd: Crowd,
    /// What [`crate::Spawn::cohort`] points into. A spawn without a cohort is not drawn.
    pub cohorts: Rc<[Cohort]>,
    pub triggers: Rc<[Trigger]>,
    /// The id of the trigger that fired last, and when.
    pub fired: Option<(u32, f64)>,
    pub selected: Option<Target>,
    /// A colour to wash over the ground of each of these areas.
    pub area_tints: Rc<BTreeMap<u32, [u8; 3]>>,
    pub layers: Layers,
}

impl View {
    /// A map with nobody on it.
    pub fn new(map: u32, camera: Camera, size: [u32; 2]) -> Self {
        Self {
            map,
            swaps: Rc::default(),
            camera,
            size,
            pixel_ratio: 1.0,
            time: 0.0,
            player: None,
            others: Rc::default(),
            crowd: Crowd::default(),
            cohorts: Rc::default(),
            triggers: Rc::default(),
            fired: None,
            selected: None,
            area_tints: Rc::default(),
            layers: Layers::default(),
        }
    }

    /// In CSS pixels.
    pub fn css_size(&self) -> Vec2 {
        Vec2::from(self.size.map(|side| side.max(1) as f32)) / self.pixel_ratio
    }

    /// The player's feet, or the camera's position if there is no player.
    pub(crate) fn subject(&self) -> Vec3 {
        self.player
            .map_or(self.camera.position, |player| player.position)
    }

    /// How far an animation of `seconds` that began at `start` has come, while it runs.
    pub(crate) fn progress(&self, start: f64, seconds: f64) -> Option<f32> {
        let progress = (self.time - start) / seconds;
        (progress < 1.0).then_some(progress.max(0.0) as f32)
    }
}

/// What may be switched off. All is on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Layers {
    pub hidden_spawns: bool,
    pub triggers: bool,
    pub area_borders: bool,
    /// Trees, fences and furniture.
    pub doodads: bool,
    /// From above, opens the building that the player is in.
    pub cut_away: bool,
    /// Off, every room in the frustum is drawn.
    pub portal_culling: bool,
}

impl Default for Layers {
    fn default() -> Self {
        Self {
            hidden_spawns: true,
            triggers: true,
            area_borders: true,
            doodads: true,
            cut_away: true,
            portal_culling: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Player {
    pub position: Vec3,
    pub facing: f32,
}

/// An area trigger.
#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    pub id: u32,
    /// Shown near the volume, unless empty.
    pub name: Rc<str>,
    pub centre: Vec3,
    pub volume: Volume,
    pub teleports: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Volume {
    Sphere { radius: f32 },
    Box { half_size: Vec3, yaw: f32 },
}

/// Something that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// By its index in the [`Crowd`].
    Spawn(usize),
    /// By its id.
    Trigger(u32),
}

/// The colour that a phase has everywhere.
pub fn phase_colour(phase: u32) -> [u8; 3] {
    // Stepping by the golden angle keeps the neighbouring ids of one storyline far apart.
    let hue = (f64::from(phase) * 0.381_966_011 + 0.02).fract() as f32 * 6.0;
    let lightest = [1.0, 0.92][phase as usize % 2];
    [5.0, 3.0, 1.0].map(|channel: f32| {
        let sector = (channel + hue) % 6.0;
        let dip = sector.min(4.0 - sector).clamp(0.0, 1.0);
        (lightest * (1.0 - 0.68 * dip) * 255.0) as u8
    })
}
