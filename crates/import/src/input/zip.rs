//! Members of a `.zip`, as streams that outlive the archive's reader.

use std::io;

use flate2::bufread::DeflateDecoder;
use phasescope_files::SourceFile;
use zip::{CompressionMethod, ZipArchive};

use super::Packing;
use super::stream::{Checked, Section, Stream, check_unpacked, too_large};
use crate::limits;

pub(super) struct Member {
    start: u64,
    packed: u64,
    size: u64,
    crc: u32,
    method: CompressionMethod,
    is_encrypted: bool,
}

/// The name, size and place of each wanted member.
pub(super) fn members(
    file: &SourceFile,
    is_wanted: impl Fn(&str) -> bool,
) -> io::Result<Vec<(String, u64, Packing)>> {
    let mut archive = ZipArchive::new(Section::whole(file))?;
    if archive.len() > limits::ARCHIVE_MEMBERS {
        return Err(too_large(format!(
            "it holds more than {} files",
            limits::ARCHIVE_MEMBERS
        )));
    }
    let (mut members, mut total) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let name = archive.name_for_index(index).unwrap_or_default().to_owned();
        if !is_wanted(&name) {
            continue;
        }
        let entry = archive.by_index_raw(index)?;
        let member = Member {
            start: entry.data_start().ok_or(io::ErrorKind::InvalidData)?,
            packed: entry.compressed_size(),
            size: entry.size(),
            crc: entry.crc32(),
            method: entry.compression(),
            is_encrypted: entry.encrypted(),
        };
        total = total.saturating_add(member.size);
        members.push((name, member.size, Packing::Zip(member)));
    }
    check_unpacked(total, file.data.size()).map(|()| members)
}

impl Member {
    pub fn open(&self, file: &SourceFile) -> io::Result<Stream> {
        let packed = Section::new(file, self.start, self.packed);
        let unpacked: Stream = match self.method {
            _ if self.is_encrypted => {
                return Err(io::Error::other("it needs a password; unpack it first"));
            }
            CompressionMethod::STORE => Box::new(packed),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed)),
            _ => {
                return Err(io::Error::other(
                    "it is not packed with Deflate; unpack it first",
                ));
            }
        };
        Ok(Box::new(Checked::new(unpacked, self.size, Some(self.crc))))
    }
}
