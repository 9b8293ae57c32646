//! What lies under a pixel.

use std::cmp::Reverse;
use std::rc::Rc;

use glam::{Vec2, Vec3};
use phasescope_mesh::Bounds;

use super::{Marker, Plan};
use crate::space::Ray;
use crate::{Presence, Target};

/// CSS pixels by which a click may miss a marker.
const SLACK: f32 = 3.0;
/// The `name_reach` of quest givers, triggers and players.
pub const LANDMARK_REACH: f32 = 260.0;
const FARTHEST: f32 = 10_000.0;

/// Something in the picture that can be clicked and named.
pub struct Handle {
    /// `None` for a player.
    pub target: Option<Target>,
    pub name: Rc<str>,
    /// It is named from within about this many yards.
    pub name_reach: f32,
    /// The point that its marker stands on.
    pub anchor: Vec3,
    pub marker: Marker,
    pub body: Option<Bounds>,
    pub distance: f32,
    pub presence: Presence,
}

impl Plan {
    /// Copies of a spawn in several phases stand on one spot, so this goes on to the next of them
    /// when one is already selected.
    pub fn pick(&self, pixel: Vec2) -> Option<Target> {
        let ray = self.ray_through(pixel);
        let ground = self.surroundings.cast(ray, FARTHEST).unwrap_or(FARTHEST);
        let mut hits: Vec<_> = (self.handles.iter())
            .filter_map(|handle| {
                let marker = &handle.marker;
                let is_on_marker = marker.place.truncate().distance(pixel) <= marker.radius + SLACK;
                let entry = handle.body.and_then(|body| ray.enters(body));
                let is_on_body = entry.is_some_and(|entry| entry > 0.0 && entry < ground);
                let rank = (
                    !is_on_marker,
                    Reverse(handle.presence),
                    handle.distance as u32,
                    handle.target,
                );
                (is_on_marker || is_on_body).then_some((rank, handle.target?))
            })
            .collect();
        hits.sort_by_key(|(rank, _)| *rank);
        let current = hits
            .iter()
            .position(|(_, target)| Some(*target) == self.view.selected);
        let (_, target) = hits.get(current.map_or(0, |place| (place + 1) % hits.len()))?;
        Some(*target)
    }

    /// The point of the ground, a building or the grid.
    pub fn point_under(&self, pixel: Vec2) -> Option<Vec3> {
        let ray = self.ray_through(pixel);
        let on_grid = || {
            let distance = (self.setting.grid? - ray.origin.z) / ray.direction.z;
            (0.0..FARTHEST).contains(&distance).then_some(distance)
        };
        Some(ray.at(self.surroundings.cast(ray, FARTHEST).or_else(on_grid)?))
    }

    /// It starts below whatever is cut away.
    fn ray_through(&self, pixel: Vec2) -> Ray {
        let mut ray = self.lens.ray_through(pixel);
        if let Some(cut) = self
            .setting
            .cut
            .filter(|cut| cut.distance_to(ray.origin) == 0.0)
        {
            ray.origin.z = cut.min.z;
        }
        ray
    }
}
