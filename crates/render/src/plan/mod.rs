//! Decides what one frame shows, and asks the store for whatever it lacks. Nothing here draws.

mod batch;
mod bodies;
mod buildings;
mod labels;
mod land;
mod marker;
mod pick;
mod portals;
mod setting;
mod sightings;
mod spawns;
mod triggers;

use std::ops::Range;
use std::rc::Rc;

use glam::Vec3;

pub use batch::{Batch, Batches, Instance, Look};
pub use labels::Label;
pub use marker::Marker;
pub use setting::Setting;

use crate::View;
use crate::camera::Lens;
use crate::fades::Fades;
use crate::figures::Figures;
use crate::store::{BLOCKS, Detail, Pool, Store, Terrain};
use crate::surroundings::Surroundings;
use pick::Handle;

/// What is out of sight is loaded after all that is in sight, as if it were this much farther.
const OUT_OF_SIGHT: f32 = 5000.0;
/// Of what is out of sight, only this much is kept, for walking and for turning round.
const KEPT_BEHIND: f32 = 500.0;
/// A model whose radius fills less of the picture's height than this is left out.
const SMALLEST_MODEL: f32 = 0.003;

pub struct Plan {
    pub view: View,
    pub surroundings: Surroundings,
    pub lens: Lens,
    pub setting: Setting,
    /// Each with how its blocks are drawn, if at all.
    pub tiles: Vec<(Rc<Terrain>, [Option<Detail>; BLOCKS])>,
    pub horizon: Vec<Range<u32>>,
    pub pools: Vec<(Rc<Pool>, Instance)>,
    pub batches: Batches,
    /// Back to front.
    pub markers: Vec<Marker>,
    pub groups_drawn: usize,
    pub is_animating: bool,
    handles: Vec<Handle>,
}

impl Plan {
    pub fn new(view: &View, store: &mut Store, figures: &Figures, fades: &Fades) -> Self {
        let surroundings = Surroundings::gather(store, view);
        let lens = setting::lens(view, &surroundings);
        let mut plan = Self {
            view: view.clone(),
            setting: Setting::new(view, &surroundings, &lens),
            surroundings,
            lens,
            tiles: Vec::new(),
            horizon: Vec::new(),
            pools: Vec::new(),
            batches: Batches::default(),
            markers: Vec::new(),
            groups_drawn: 0,
            is_animating: false,
            handles: Vec::new(),
        };
        plan.want_surroundings(store);
        plan.add_land(store);
        plan.add_buildings(store);
        plan.add_spawns(store, figures, fades);
        plan.add_triggers(figures);
        plan.add_players(figures);
        plan
    }

    fn want_surroundings(&self, store: &mut Store) {
        for (key, bounds) in &self.surroundings.wanted {
            let distance = self.lens.distance_to_bounds(*bounds);
            if self.lens.frustum.sees(*bounds) {
                // Ground and walls come before the models that stand among them.
                store.want(key, distance / 4.0);
            } else if bounds.distance_to(self.lens.eye.with_z(bounds.max.z)) < KEPT_BEHIND {
                store.want(key, distance + OUT_OF_SIGHT);
            }
        }
    }
}

impl Lens {
    /// Whether a model is in the picture, and large enough there to be worth drawing.
    fn shows(&self, centre: Vec3, radius: f32) -> bool {
        self.frustum.sees_sphere(centre, radius) && self.resolves(centre, radius)
    }

    fn resolves(&self, centre: Vec3, radius: f32) -> bool {
        radius * self.scale_at(self.distance_to(centre)) >= SMALLEST_MODEL
    }
}
