//! Turns DBC, SQL and CSV tables into a world.
//!
//! A [`Load`] lists its sources' files in the order they apply, replays them into tables, and
//! builds the world's rows from those by column name. The [`Loaded`] result keeps the tables, for
//! citations, patches and export.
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

mod author;
mod build;
mod catalog;
mod changes;
mod checkout;
mod client;
mod code;
mod delimited;
mod ending;
mod excerpt;
mod export;
mod input;
pub mod limits;
mod load;
mod loaded;
mod namesake;
mod patch;
mod replay;
mod report;
mod script;

pub use catalog::{knows_column, uses_table};
pub use changes::{CellChange, ChangeKind, RowChange, TableChanges};
pub use checkout::Part;
pub use code::CODE_TABLE;
pub use delimited::{is_client_csv, mount};
pub use excerpt::Excerpt;
pub use export::{ExportError, write_csv, write_sql};
pub use input::{DATABASE_SCHEME, Packed, is_code_file, is_table_file};
pub use load::{Load, Progress};
pub use loaded::{Loaded, Row};
pub use patch::{PatchIssue, PatchIssueKind};
pub use phasescope_sql::{Table, Value, quote_name, quote_text};
pub use report::{FileReport, FileRole, Report, TableReport, Warning, WarningKind};
