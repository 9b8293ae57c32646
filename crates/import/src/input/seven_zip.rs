//! Members of a `.7z`. Its files are packed end to end as one block, so the small ones are all
//! unpacked in one pass and kept, and a large one is streamed from the start of its block.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};
use std::sync::{Arc, OnceLock};

use lzma_rust2::{Lzma2Reader, LzmaReader};
use phasescope_files::SourceFile;
use sevenz_rust2::{Archive, EncoderMethod, Password};

use super::Packing;
use super::stream::{Checked, Section, Stream, check_unpacked, too_large};
use crate::limits;

const SIGNATURE_HEADER_BYTES: u64 = 32;
const LARGE_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy)]
struct Extent {
    /// Where it starts in its unpacked block.
    offset: u64,
    size: u64,
    crc: Option<u32>,
}

/// Members' bytes by their offsets.
type Unpacked = HashMap<u64, Arc<[u8]>>;

struct Block {
    method: Vec<u8>,
    properties: Vec<u8>,
    start: u64,
    packed: u64,
    size: u64,
    small_members: Vec<Extent>,
    unpacked: OnceLock<Result<Unpacked, String>>,
}

pub(super) struct Member {
    block: Arc<Block>,
    extent: Extent,
}

/// The name, size and place of each wanted member.
pub(super) fn members(
    file: &SourceFile,
    is_wanted: impl Fn(&str) -> bool,
) -> io::Result<Vec<(String, u64, Packing)>> {
    let memory_kb = (limits::SEVEN_ZIP_BYTES >> 10) as usize;
    let archive =
        Archive::read_with_memory_limit(&mut Section::whole(file), &Password::empty(), memory_kb);
    let archive = archive
        .map_err(|error| io::Error::other(format!("it is not a readable 7z archive ({error})")))?;
    if archive.files.len() > limits::ARCHIVE_MEMBERS {
        return Err(too_large(format!(
            "it holds more than {} files",
            limits::ARCHIVE_MEMBERS
        )));
    }
    let entries = archive
        .files
        .iter()
        .zip(&archive.stream_map.file_block_index);
    let entries: Vec<_> = entries
        .filter_map(|(entry, block)| Some((entry, block.filter(|_| entry.size > 0)?)))
        .collect();
    let (mut members, mut to_unpack, mut to_keep) = (Vec::new(), 0u64, 0u64);
    for entries in entries.chunk_by(|left, right| left.1 == right.1) {
        let (mut wanted, mut offset) = (Vec::new(), 0u64);
        for (entry, _) in entries {
            let extent = Extent {
                offset,
                size: entry.size,
                crc: entry.has_crc.then_some(entry.crc as u32),
            };
            wanted.extend(is_wanted(&entry.name).then_some((&entry.name, extent)));
            offset = offset.saturating_add(entry.size);
        }
        let small: Vec<Extent> = wanted
            .iter()
            .map(|wanted| wanted.1)
            .filter(|extent| extent.size < LARGE_BYTES)
            .collect();
        to_keep += small.iter().map(|extent| extent.size).sum::<u64>();
        to_unpack = to_unpack.saturating_add(offset);
        let block =
            Arc::new(Block::new(&archive, entries[0].1, small).ok_or(io::ErrorKind::InvalidData)?);
        members.extend(wanted.into_iter().map(|(name, extent)| {
            (
                name.clone(),
                extent.size,
                Packing::SevenZip(Member {
                    block: block.clone(),
                    extent,
                }),
            )
        }));
    }
    if to_keep > limits::SEVEN_ZIP_BYTES {
        let limit = limits::SEVEN_ZIP_BYTES >> 20;
        return Err(too_large(format!(
            "its small files come to more than {limit} MiB; unpack it first"
        )));
    }
    check_unpacked(to_unpack, file.data.size()).map(|()| members)
}

impl Block {
    fn new(archive: &Archive, index: usize, small_members: Vec<Extent>) -> Option<Self> {
        let block = archive.blocks.get(index)?;
        let stream = *archive
            .stream_map
            .block_first_pack_stream_index()
            .get(index)?;
        let offset = *archive.stream_map.pack_stream_offsets().get(stream)?;
        // A chain of filters, or a password, counts as a method that is not known.
        let (method, properties) = match &block.coders[..] {
            [coder] => (
                coder.encoder_method_id().to_vec(),
                coder.properties().to_vec(),
            ),
            _ => Default::default(),
        };
        Some(Self {
            method,
            properties,
            start: SIGNATURE_HEADER_BYTES
                .checked_add(archive.pack_pos())?
                .checked_add(offset)?,
            packed: *archive.pack_sizes().get(stream)?,
            size: block.get_unpack_size(),
            small_members,
            unpacked: OnceLock::new(),
        })
    }

    fn open(&self, file: &SourceFile) -> io::Result<Stream> {
        let packed = Section::new(file, self.start, self.packed);
        // The dictionary never needs to be larger than what is unpacked.
        let dictionary = |stated: u64| match stated.min(self.size).max(4096) {
            size @ ..=limits::SEVEN_ZIP_BYTES => Ok(size as u32),
            size => Err(too_large(format!(
                "it needs {} MiB to unpack; unpack it first",
                size >> 20
            ))),
        };
        Ok(match (&self.method[..], &self.properties[..]) {
            (EncoderMethod::ID_COPY, _) => Box::new(packed),
            (EncoderMethod::ID_LZMA2, &[bits @ ..=40]) => {
                let size = dictionary(u64::from(2 | bits & 1) << (bits / 2 + 11))?;
                Box::new(Lzma2Reader::new(packed, size, None))
            }
            (EncoderMethod::ID_LZMA, &[model, a, b, c, d]) => {
                let size = dictionary(u32::from_le_bytes([a, b, c, d]).into())?;
                Box::new(LzmaReader::new_with_props(
                    packed, self.size, model, size, None,
                )?)
            }
            _ => {
                return Err(io::Error::other(
                    "it has a password or is not packed with LZMA; unpack it first",
                ));
            }
        })
    }

    fn unpack_small(&self, file: &SourceFile) -> io::Result<Unpacked> {
        let (mut stream, mut at, mut unpacked) = (self.open(file)?, 0, HashMap::new());
        for &Extent { offset, size, crc } in &self.small_members {
            pass(&mut stream, offset - at)?;
            let mut bytes = Vec::new();
            Checked::new(&mut stream, size, crc).read_to_end(&mut bytes)?;
            unpacked.insert(offset, bytes.into());
            at = offset + size;
        }
        Ok(unpacked)
    }
}

fn pass(stream: &mut Stream, length: u64) -> io::Result<u64> {
    io::copy(&mut stream.take(length), &mut io::sink())
}

impl Member {
    pub fn is_large(&self) -> bool {
        self.extent.size >= LARGE_BYTES
    }

    pub fn open(&self, file: &SourceFile) -> io::Result<Stream> {
        let Extent { offset, size, crc } = self.extent;
        if self.is_large() {
            let mut stream = self.block.open(file)?;
            pass(&mut stream, offset)?;
            return Ok(Box::new(Checked::new(stream, size, crc)));
        }
        let unpack = || {
            self.block
                .unpack_small(file)
                .map_err(|error| error.to_string())
        };
        match self.block.unpacked.get_or_init(unpack) {
            Ok(members) => Ok(Box::new(Cursor::new(
                members.get(&offset).cloned().unwrap_or_default(),
            ))),
            Err(reason) => Err(io::Error::other(reason.clone())),
        }
    }
}
