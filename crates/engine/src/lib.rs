//! Sources, world and session behind one interface of typed questions.
//!
//! Internal to Phasescope: its interface may change in any release.

pub mod api;
mod author;
mod bookmark;
mod capture;
mod checks;
mod describe;
mod engine;
mod facts;
mod job;
mod pasted;
mod play;
mod project;
pub mod question;
mod scan;
mod scenario;
mod scheduler;
mod shelf;
mod stored;
mod story;

pub use bookmark::Bookmark;
pub use capture::read_captures;
pub use checks::Baseline;
pub use describe::{Log, notices};
pub use engine::Engine;
pub use job::{Job, Work};
pub use play::Outcome;
pub use project::{Loading, Project};
pub use question::Question;
pub use scan::Scan;
pub use scenario::{Needs, Scenario, is_database};
pub use scheduler::Scheduler;
pub use shelf::{Shelf, SourceSet};
pub use stored::MAX_STORED_BYTES;
