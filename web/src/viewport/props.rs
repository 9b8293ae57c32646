//! What the page tells the viewport, and what it hears back.

use std::collections::BTreeMap;
use std::rc::Rc;

use phasescope_render::{Camera, Cohort, Crowd, Layers, Note, Player, Target, Trigger, Vec3};
use phasescope_workers::files::DroppedSource;
use phasescope_workers::mesh::Origin;
use yew::prelude::*;

/// Where game files come from. A change starts the map afresh, so leave out SQL and CSV.
#[derive(Clone)]
pub enum Files {
    Demo,
    Dropped(Rc<[DroppedSource]>),
    /// The server's tag for its files, and how often it has come back: reads fail while it is away.
    Served(String, u32),
}

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Demo, Self::Demo) => true,
            (Self::Served(a, m), Self::Served(b, n)) => (a, m) == (b, n),
            // An extracted client is 200,000 files, too many to compare at every step.
            (Self::Dropped(a), Self::Dropped(b)) => Rc::ptr_eq(a, b) || a == b,
            _ => false,
        }
    }
}

impl From<&Files> for Origin {
    fn from(files: &Files) -> Self {
        match files {
            Files::Demo => Self::Demo,
            Files::Served(tag, _) => Self::Served(tag.clone()),
            Files::Dropped(sources) => Self::Dropped(sources.to_vec()),
        }
    }
}

/// A trigger that has teleported the player. Each new `serial` flashes it, before the player is shown to leave.
#[derive(Clone, Copy, PartialEq)]
pub struct Flash {
    pub trigger: u32,
    pub serial: u32,
}

/// Where the keys have taken the player: about one for each yard, and one when they are let go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub player: Player,
    pub is_last: bool,
}

#[derive(Clone, PartialEq, Properties)]
pub struct ViewportProps {
    pub files: Files,
    pub map: u32,
    /// The visible maps.
    #[prop_or_default]
    pub swaps: Rc<[u32]>,
    /// A place that was not reported through `on_walk` is a jump, which the camera follows.
    #[prop_or_default]
    pub player: Option<Player>,
    /// Other players, with their names.
    #[prop_or_default]
    pub others: Rc<[(Rc<str>, Player)]>,
    /// Build it once for each map and world.
    #[prop_or_default]
    pub crowd: Crowd,
    /// Spawns fade when their cohort's presence changes and `crowd` stays the same.
    #[prop_or_default]
    pub cohorts: Rc<[Cohort]>,
    #[prop_or_default]
    pub triggers: Rc<[Trigger]>,
    #[prop_or_default]
    pub flash: Option<Flash>,
    #[prop_or_default]
    pub selected: Option<Target>,
    /// By area id.
    #[prop_or_default]
    pub area_tints: Rc<BTreeMap<u32, [u8; 3]>>,
    #[prop_or_default]
    pub layers: Layers,
    /// The camera jumps here whenever this changes. Otherwise the user moves it.
    #[prop_or_default]
    pub camera: Option<Camera>,

    /// A click; `None` on bare ground.
    #[prop_or_default]
    pub on_select: Callback<Option<Target>>,
    /// A double click on the ground or the minimap.
    #[prop_or_default]
    pub on_move: Callback<Vec3>,
    #[prop_or_default]
    pub on_walk: Callback<Step>,
    /// The ground under the cursor, once it rests. The viewport shows the coordinates itself.
    #[prop_or_default]
    pub on_point: Callback<Option<Vec3>>,
    /// A right click on the ground: the point, and the cursor's place in the window.
    #[prop_or_default]
    pub on_context: Callback<(Vec3, [i32; 2])>,
    #[prop_or_default]
    pub on_layers: Callback<Layers>,
    /// The camera, once it rests.
    #[prop_or_default]
    pub on_camera: Callback<Camera>,
    /// Every file found missing or unreadable since `files` changed, sorted.
    #[prop_or_default]
    pub on_missing: Callback<Rc<[Note]>>,
    /// Why nothing can be drawn, or `None` once it can again. The viewport shows that itself.
    #[prop_or_default]
    pub on_trouble: Callback<Option<String>>,
}
