//! The two side panels.

mod inspector;
mod player;

pub use inspector::Inspector;
pub use player::PlayerPanel;
