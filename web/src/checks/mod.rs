//! Lint's findings, the diff of a fix, and scenario files.

mod changes;
mod diff;
mod findings;
mod problems;
mod scenario;

pub use diff::{DiffBadge, DiffTab};
pub use findings::fix;
pub use problems::{Problems, ProblemsBadge};
pub use scenario::{SaveScenario, outcome};
