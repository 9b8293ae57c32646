//! Members of a `.tar`, compressed or not. It has no index, so one pass lists them and keeps the
//! small ones, and a large one is streamed from the archive's start.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use phasescope_files::SourceFile;

use super::Packing;
use super::stream::{Checked, Section, Stream, decompressed, too_large};
use crate::limits;

const LARGE_BYTES: u64 = 4 << 20;

pub(super) enum Member {
    Small(Arc<[u8]>),
    Large { offset: u64, size: u64 },
}

fn unpacked(file: &SourceFile) -> Stream {
    decompressed(&file.path, Box::new(Section::whole(file)), file.data.size())
}

/// The name, size and place of each wanted member.
pub(super) fn members(
    file: &SourceFile,
    is_wanted: impl Fn(&str) -> bool,
) -> io::Result<Vec<(String, u64, Packing)>> {
    let mut archive = tar::Archive::new(unpacked(file));
    let (mut members, mut kept) = (Vec::new(), 0);
    for (count, entry) in archive.entries()?.enumerate() {
        let mut entry = entry?;
        if count >= limits::ARCHIVE_MEMBERS {
            let limit = limits::ARCHIVE_MEMBERS;
            return Err(too_large(format!("it holds more than {limit} files")));
        }
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let name = name.trim_start_matches("./");
        if !entry.header().entry_type().is_file() || !is_wanted(name) {
            continue;
        }
        let (offset, size) = (entry.raw_file_position(), entry.size());
        let member = if size < LARGE_BYTES {
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes)?;
            kept += size;
            Member::Small(bytes.into())
        } else {
            Member::Large { offset, size }
        };
        if kept > limits::SEVEN_ZIP_BYTES {
            let limit = limits::SEVEN_ZIP_BYTES >> 20;
            return Err(too_large(format!(
                "its small files come to more than {limit} MiB; unpack it first"
            )));
        }
        members.push((name.to_owned(), size, Packing::Tar(member)));
    }
    // Two empty blocks end an archive, and the checksum of its compression comes after them.
    match io::copy(&mut archive.into_inner(), &mut io::sink())? {
        0 => Err(io::Error::other(
            "it was cut off: it lacks the end of a tar archive",
        )),
        _ => Ok(members),
    }
}

impl Member {
    pub fn open(&self, file: &SourceFile) -> io::Result<Stream> {
        Ok(match *self {
            Self::Small(ref bytes) => Box::new(Cursor::new(bytes.clone())),
            Self::Large { offset, size } => {
                let mut stream = unpacked(file);
                io::copy(&mut stream.by_ref().take(offset), &mut io::sink())?;
                Box::new(Checked::new(stream, size, None))
            }
        })
    }
}
