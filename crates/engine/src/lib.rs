//! Sources, world and session behind one request and reply interface.
//!
//! Internal to Phasescope: its interface may change in any release.

pub mod api;
mod bookmark;
mod checks;
mod describe;
mod engine;
mod job;
mod play;
mod project;
mod scan;
mod scenario;
mod stored;
mod story;

pub use bookmark::Bookmark;
pub use checks::Baseline;
pub use describe::{log_entry, notices};
pub use engine::Engine;
pub use job::{Answer, Job};
pub use play::Outcome;
pub use project::{Loading, Project};
pub use scan::Scan;
pub use scenario::Scenario;
pub use stored::MAX_STORED_BYTES;
