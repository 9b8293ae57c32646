//! A small picture of the surroundings with north up, made without the device.

use glam::{Vec2, Vec3};
use phasescope_mesh::{TILE_SIZE, TileId};

use crate::plan::Plan;
use crate::relief::THUMBNAIL_SIDE;
use crate::store::HORIZON_SIDE;
use crate::surroundings::Site;
use crate::{CameraMode, Presence};

const NOTHING: [u8; 3] = [32, 36, 45];

pub struct Minimap {
    /// [`Self::SIDE`] rows of as many pixels.
    pub pixels: Vec<[u8; 4]>,
    centre: Vec2,
    /// Yards from edge to edge.
    span: f32,
}

impl Minimap {
    pub const SIDE: usize = 160;

    pub(crate) fn new(plan: &Plan) -> Self {
        let (camera, sites) = (plan.view.camera, &plan.surroundings.sites);
        let local_span = if sites.iter().any(|site| site.is_global) {
            240.0
        } else {
            640.0
        };
        let span = match camera.mode {
            CameraMode::TopDown => (camera.distance * 3.0).max(local_span),
            CameraMode::Follow | CameraMode::Fly => local_span,
        };
        // Moving by whole pixels keeps the picture from shimmering.
        let step = span / Self::SIDE as f32;
        let mut map = Self {
            pixels: Vec::new(),
            centre: (camera.position.truncate() / step).round() * step,
            span,
        };
        let pixels = (0..Self::SIDE.pow(2)).map(|pixel| ground(plan, map.point_of(pixel)));
        map.pixels = pixels.map(opaque).collect();
        sites.iter().for_each(|site| map.add_building(site));
        map.add_spawns(plan);
        map
    }

    /// The point at a place given in shares of the width and height, from the top left.
    pub fn point_at(&self, place: Vec2) -> Vec2 {
        self.centre + (0.5 - Vec2::new(place.y, place.x)) * self.span
    }

    /// The reverse of [`Self::point_at`].
    pub fn place_of(&self, point: Vec3) -> Vec2 {
        let offset = (point.truncate() - self.centre) / self.span;
        0.5 - Vec2::new(offset.y, offset.x)
    }

    fn point_of(&self, pixel: usize) -> Vec2 {
        let place = Vec2::new((pixel % Self::SIDE) as f32, (pixel / Self::SIDE) as f32);
        self.point_at((place + 0.5) / Self::SIDE as f32)
    }

    /// The pixels from one corner to the other, as far as they are on the map.
    fn pixels_between(first: Vec2, last: Vec2) -> impl Iterator<Item = usize> {
        let index = |along: f32| ((along * Self::SIDE as f32).round() as usize).min(Self::SIDE);
        let ([left, top], [right, bottom]) =
            (first.to_array().map(index), last.to_array().map(index));
        (top..bottom)
            .flat_map(move |row| (left..right).map(move |column| row * Self::SIDE + column))
    }

    fn add_building(&mut self, site: &Site) {
        for pixel in Self::pixels_between(
            self.place_of(site.bounds.max),
            self.place_of(site.bounds.min),
        ) {
            let point = self.point_of(pixel).extend(site.bounds.centre().z);
            let point = site.building_from_world.transform_point3(point).truncate();
            if let Some(colour) = site.structure.footprint.colour_at(point) {
                self.pixels[pixel] = opaque(colour);
            }
        }
    }

    fn add_spawns(&mut self, plan: &Plan) {
        // Over a wider stretch the dots would only bury the land.
        const WIDEST: f32 = 2000.0;
        let half_dot = 1.0 / Self::SIDE as f32;
        let (centre, span) = (self.centre, self.span);
        let blocks = plan.view.crowd.blocks().iter();
        let near = blocks.filter(|block| {
            span < WIDEST && block.bounds.centre().truncate().distance(centre) < span
        });
        for member in near.flat_map(|block| &block.members) {
            let cohort = plan.view.cohorts.get(member.cohort as usize);
            if let Some(cohort) = cohort.filter(|cohort| cohort.presence == Presence::Visible) {
                let place = self.place_of(member.position);
                for pixel in Self::pixels_between(place - half_dot, place + half_dot) {
                    self.pixels[pixel] = opaque(cohort.colour);
                }
            }
        }
    }
}

fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, 255]
}

/// From the tile if it is loaded, or else from the horizon.
fn ground(plan: &Plan, point: Vec2) -> [u8; 3] {
    let Some(tile) = TileId::at(point) else {
        return NOTHING;
    };
    let within = (tile.corner() - point) / TILE_SIZE;
    let sample = |pixels: &[[u8; 3]], side: usize| {
        let [row, column] = (within * side as f32)
            .to_array()
            .map(|at| (at as usize).min(side - 1));
        pixels[row * side + column]
    };
    let around = &plan.surroundings;
    let detailed = around
        .tile(tile)
        .map(|terrain| sample(&terrain.thumbnail, THUMBNAIL_SIDE));
    let coarse = || {
        Some(sample(
            around.atlas.as_ref()?.overview.get(&tile)?,
            HORIZON_SIDE,
        ))
    };
    detailed.or_else(coarse).unwrap_or(NOTHING)
}
