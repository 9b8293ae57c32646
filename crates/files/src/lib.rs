//! Folders and MPQ patch chains as one file system of in-game paths.
//!
//! Internal to Phasescope: its interface may change in any release.

mod bytes;
mod copy;
#[cfg(not(target_arch = "wasm32"))]
mod disk;
mod error;
#[cfg(not(target_arch = "wasm32"))]
mod extract;
pub mod facts;
mod game_files;
mod loose;
mod mounted;
mod mpq;
mod order;
mod patch;
mod path;
mod report;
mod source;
mod version;
mod vfs;

pub use copy::FileCopy;
#[cfg(not(target_arch = "wasm32"))]
pub use disk::{OpenError, list_named};
pub use error::{MAX_FILE_BYTES, ReadError};
#[cfg(not(target_arch = "wasm32"))]
pub use extract::{ExtractOptions, Extraction, Omission, extract};
pub use game_files::{FileError, GameFiles};
pub use loose::Side;
pub use patch::Patch;
pub use path::is_game_file;
pub use report::{ArchiveReport, SourceReport, SourceWarning};
pub use source::{ReadAt, Source, SourceFile};
pub use version::ClientVersion;
pub use vfs::{Unnamed, Vfs};
