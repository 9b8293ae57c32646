//! Folders and MPQ patch chains as one file system of in-game paths.
//!
//! Internal to Phasescope: its interface may change in any release.

mod game_files;
mod source;

pub use game_files::{FileError, GameFiles};
pub use source::{ReadAt, Source, SourceFile};
