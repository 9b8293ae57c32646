//! Files that are no tables, out of the same archives.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use phasescope_files::SourceFile;

use super::{FileRole, Input, Named, Packing, named, seven_zip, tar, zip};

/// A file, or a member of an archive.
pub struct Packed(Input);

impl Packed {
    /// The members of `file` that are wanted or, if it is no archive, itself.
    pub fn list(file: &SourceFile, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<Self>> {
        let packed = |path, size, packing| {
            let (source, file) = (file.path.clone(), file.clone());
            Self(Input {
                source,
                path,
                role: FileRole::Unused,
                problem: None,
                file,
                size,
                packing,
            })
        };
        let members = match named(&file.path) {
            Named::Zip => zip::members(file, is_wanted)?,
            Named::SevenZip => seven_zip::members(file, is_wanted)?,
            Named::Tar => tar::members(file, is_wanted)?,
            _ => {
                return Ok(vec![packed(
                    file.path.clone(),
                    file.data.size(),
                    Packing::None,
                )]);
            }
        };
        let member = |(name, size, packing)| packed(format!("{}/{name}", file.path), size, packing);
        Ok(members.into_iter().map(member).collect())
    }

    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// How much [`Packed::open`] adds to its counter in all.
    pub fn size(&self) -> u64 {
        self.0.size
    }

    pub fn open(&self, progress: Arc<AtomicU64>) -> io::Result<Box<dyn Read + Send>> {
        self.0.bytes(progress)
    }
}
