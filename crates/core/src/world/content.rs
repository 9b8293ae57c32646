//! Rows that decide no verdict, and tell what a spawn is for and where it goes.

#![allow(missing_docs)]

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::Origin;
use crate::{Point, QuestId, SpawnId, TemplateId};

#[derive(Debug, Clone, Default)]
pub struct Content {
    pub objectives: BTreeMap<QuestId, Vec<Goal>>,
    /// For each creature entry, the others whose death counts as its own.
    pub credited_by: BTreeMap<u32, Vec<u32>>,
    /// For each item that a quest asks for, what drops it.
    pub drops: BTreeMap<u32, Vec<ItemDrop>>,
    pub paths: BTreeMap<PathId, Vec<Waypoint>>,
    /// The path in each addon row that has one.
    pub addon_paths: BTreeMap<Origin, u32>,
    /// The creatures that wander, patrol or follow a leader.
    pub movers: BTreeMap<SpawnId, Movement>,
    /// The spawns whose row was taken from a capture of the game.
    pub verified: BTreeSet<SpawnId>,
}

/// What a quest asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Template(TemplateId),
    Item(u32),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ItemDrop {
    pub source: TemplateId,
    /// Whether it drops only for the quest, and so is neither sold nor traded.
    pub is_for_quest: bool,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PathId {
    /// Of `waypoint_data`, which addons name.
    Patrol(u32),
    /// Of `waypoints`, which `smart_scripts` starts.
    Escort(u32),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Waypoint {
    pub number: u32,
    pub point: Point,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Movement {
    Wanders,
    Patrols,
    Follows,
}
