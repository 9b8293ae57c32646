//! Turns DBC, SQL and CSV tables into a world.
//!
//! Internal to Phasescope: its interface may change in any release.

/// A struct literal for the core's row types, which may gain fields. The rest keep their defaults.
macro_rules! build {
    ($type:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut row = $type::default();
        $(row.$field = $value;)*
        row
    }};
}

mod client;
mod load;
mod loaded;
mod report;

pub use load::{Load, Progress};
pub use loaded::{Excerpt, Loaded, Row};
pub use report::{FileReport, FileRole, Report, TableReport, Warning, WarningKind};
