//! TrinityCore master's own tables, and the client's under their names in its hotfix database.

mod client;
mod player_conditions;
mod quests;
mod tracking;
mod triggers;

pub(super) use client::{places, spells};
pub(super) use quests::quests;
pub(super) use triggers::triggers;
