//! cMaNGOS's own tables, put into the rows that the other servers have.

mod scripts;
mod spawns;
mod tree;

pub(super) use scripts::scripts;
pub(super) use spawns::spawns;
pub(super) use tree::{conditions, spell_area};
