//! The renderer's face: plan a frame, feed it what it asks for, and draw.

use glam::{Vec2, Vec3};
use phasescope_mesh::{AssetKey, Loaded};

use crate::draw::{Cost, Layouts, Painter};
use crate::fades::Fades;
use crate::figures::Figures;
use crate::plan::{Label, Plan};
use crate::store::Store;
use crate::{Gpu, Minimap, Target, View};

const DEFAULT_BUDGET: u64 = 640 << 20;

/// Draws [`View`]s, loading what they need as it goes.
///
/// It reads no files. After [`Self::plan`], the host answers each [`Self::next_request`] through
/// [`Self::receive`], in any order and at any time, and plans again.
pub struct Renderer {
    /// The bytes of meshes and textures above which those out of use are dropped.
    pub budget: u64,
    layouts: Layouts,
    store: Store,
    figures: Figures,
    painter: Painter,
    fades: Fades,
}

impl Renderer {
    /// `format` must not be an sRGB one, since colours are already encoded.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let layouts = Layouts::new(gpu);
        let store = Store::new(gpu, &layouts);
        Self {
            budget: DEFAULT_BUDGET,
            painter: Painter::new(gpu, &layouts, format),
            figures: Figures::new(&store),
            fades: Fades::default(),
            layouts,
            store,
        }
    }

    /// Forgets all that was loaded or requested, for when the files have changed.
    pub fn forget(&mut self) {
        self.store = Store::new(self.store.gpu(), &self.layouts);
        self.figures = Figures::new(&self.store);
    }

    /// Uploads a few megabytes of what has arrived, and decides what the view shows.
    pub fn plan(&mut self, view: &View) -> Frame {
        self.store.begin_frame();
        self.fades.update(view);
        let plan = Plan::new(view, &mut self.store, &self.figures, &self.fades);
        self.store.evict(self.budget);
        Frame(plan)
    }

    /// Draws the frame that was planned last. `target` has the view's size.
    pub fn draw(&mut self, frame: &Frame, target: &wgpu::Texture) -> Cost {
        self.painter.paint(&frame.0, target)
    }

    /// The most urgent thing that the last frame lacked.
    pub fn next_request(&mut self) -> Option<AssetKey> {
        self.store.next_request()
    }

    pub fn receive(&mut self, loaded: Loaded) {
        self.store.receive(loaded);
    }

    /// Whether planning again would add something that has arrived.
    pub fn has_news(&self) -> bool {
        self.store.can_build()
    }

    /// How many assets the last frame is still waiting for.
    pub fn outstanding(&self) -> usize {
        self.store.outstanding()
    }

    /// The memory that loaded meshes and textures take.
    pub fn bytes(&self) -> u64 {
        self.store.bytes()
    }
}

/// One picture, decided but not drawn. Pixels are CSS pixels from the top left.
pub struct Frame(Plan);

impl Frame {
    pub fn eye(&self) -> Vec3 {
        self.0.lens.eye
    }

    /// Whether a fade or flash would look different a moment later.
    pub fn is_animating(&self) -> bool {
        self.0.is_animating
    }

    /// How many groups of buildings survived culling.
    pub fn groups_drawn(&self) -> usize {
        self.0.groups_drawn
    }

    /// A sentence for the user, when the player stands on the grid.
    pub fn why_no_terrain(&self) -> Option<&str> {
        let around = &self.0.surroundings;
        let atlas = around.atlas.as_ref().filter(|_| !around.has_ground)?;
        Some(
            atlas
                .why_no_terrain
                .as_deref()
                .unwrap_or(match atlas.global_building {
                    Some(_) => "This map is one building, whose file is missing or unreadable.",
                    None => "No terrain is loaded for this part of the map.",
                }),
        )
    }

    pub fn labels(&self) -> Vec<Label> {
        self.0.labels()
    }

    pub fn minimap(&self) -> Minimap {
        Minimap::new(&self.0)
    }

    /// Where a point appears, if it is in front of the eye.
    pub fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        self.0.lens.project(point).map(Vec3::truncate)
    }

    /// What a click selects. Clicking again goes through all that stand on one spot.
    pub fn pick(&self, pixel: Vec2) -> Option<Target> {
        self.0.pick(pixel)
    }

    /// The point of the ground, a building or the grid under a pixel.
    pub fn point_under(&self, pixel: Vec2) -> Option<Vec3> {
        self.0.point_under(pixel)
    }

    /// The floor that someone at `feet` would step or fall onto, or else the ground above them.
    pub fn floor_near(&self, feet: Vec3) -> Option<Vec3> {
        self.0.surroundings.floor_near(feet)
    }

    /// Where a walk ends. It climbs stairs, slides along walls, and keeps its height over nothing.
    pub fn walk(&self, start: Vec3, way: Vec2) -> Vec3 {
        self.0.surroundings.walk(start, way)
    }
}
