//! The spawns of a map, apart from their verdicts.
//!
//! Spawns are indexed once per map. A change of quest only replaces the few hundred [`Cohort`]s.

use std::rc::Rc;

use glam::{Vec2, Vec3};
use phasescope_mesh::{AssetKey, Bounds};
use rustc_hash::FxHashMap;

/// The side in yards of the squares by which spawns are culled.
const BLOCK_SIZE: f32 = 128.0;

/// A creature or game object.
#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    pub name: Rc<str>,
    pub position: Vec3,
    pub facing: f32,
    pub scale: f32,
    /// With none, or one that cannot be loaded, a plain figure stands in.
    pub display: Option<AssetKey>,
    pub role: Role,
    /// Into [`crate::View::cohorts`].
    pub cohort: u32,
}

/// Decides a marker's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A disc.
    Creature,
    /// A diamond with an exclamation mark.
    QuestGiver,
    /// A triangle.
    TriggerNpc,
    /// A square.
    GameObject,
}

/// How the spawns that share a verdict look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cohort {
    pub presence: Presence,
    pub colour: [u8; 3],
    /// In a comparison, the one side that sees them. Their markers then bear its letter.
    pub only: Option<Side>,
}

/// Decides how a marker is filled, and whether its model is solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    /// Hollow.
    Hidden,
    /// Half filled.
    Undetermined,
    Visible,
}

/// One of two players, or rule sets, under comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    A,
    B,
}

/// Spawns sorted by place. It is cheap to clone, and equal only to its clones.
#[derive(Clone, Default)]
pub struct Crowd(Rc<Index>);

#[derive(Default)]
struct Index {
    spawns: Vec<Spawn>,
    blocks: Vec<Block>,
}

/// Neighbours.
#[derive(Default)]
pub(crate) struct Block {
    pub bounds: Bounds,
    pub members: Vec<Member>,
}

/// What culling needs of a spawn, packed so that a whole continent can be scanned in a frame.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub position: Vec3,
    pub cohort: u32,
    pub index: u32,
}

impl Crowd {
    pub fn new(spawns: Vec<Spawn>) -> Self {
        let mut blocks = FxHashMap::<_, Block>::default();
        for (index, spawn) in (0..).zip(&spawns) {
            let Spawn {
                position, cohort, ..
            } = *spawn;
            if position.is_finite() {
                let square = (Vec2::new(position.x, position.y) / BLOCK_SIZE).floor();
                let block = blocks.entry(square.as_ivec2()).or_default();
                block.bounds = block.bounds.union(Bounds::around([position]));
                block.members.push(Member {
                    position,
                    cohort,
                    index,
                });
            }
        }
        let blocks = blocks.into_values().collect();
        Self(Rc::new(Index { spawns, blocks }))
    }

    pub fn spawns(&self) -> &[Spawn] {
        &self.0.spawns
    }

    pub(crate) fn blocks(&self) -> &[Block] {
        &self.0.blocks
    }
}

impl PartialEq for Crowd {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
