//! One MPQ archive, versions 1 to 4. Opening reads the tables; each file is then one more read.

mod classic;
mod compression;
mod crypto;
mod download;
mod extended;
mod header;
mod member;

use std::sync::Arc;

use classic::HashTable;
use crypto::Purpose;
use download::Download;
use extended::HetTable;
use header::{Extent, Header};
pub(crate) use member::Block;

use crate::error::ReadError;
use crate::source::ReadAt;

/// Room for four million files, twenty times what a whole client has.
const MAX_TABLE_BYTES: u64 = 64 << 20;

/// The bytes of an archive, by offsets from its header.
struct Storage {
    data: Arc<dyn ReadAt>,
    start: u64,
    sector_size: u32,
    download: Option<Download>,
}

impl Storage {
    fn damaged(&self, part: &'static str, offset: u64, problem: impl ToString) -> ReadError {
        ReadError::damaged(part, self.start.saturating_add(offset), problem)
    }

    fn read(&self, part: &'static str, offset: u64, size: u64) -> Result<Vec<u8>, ReadError> {
        if offset.saturating_add(size) > self.data.size() - self.start {
            let problem = "runs past the end of the archive, which may be incomplete";
            return Err(self.damaged(part, offset, problem));
        }
        let mut bytes = vec![0; size as usize];
        self.data.read_at(self.start + offset, &mut bytes)?;
        match &self.download {
            Some(download) if download.has_gap(self.start + offset, &bytes) => {
                Err(ReadError::NotDownloaded)
            }
            _ => Ok(bytes),
        }
    }

    /// A table of `size` bytes, which may be compressed, and then encrypted with a fixed name.
    fn table(
        &self,
        part: &'static str,
        extent: Extent,
        size: u64,
        key_name: Option<&[u8]>,
    ) -> Result<Vec<u8>, ReadError> {
        if size > MAX_TABLE_BYTES {
            let problem = format!("is {size} bytes long, over the limit of {MAX_TABLE_BYTES}");
            return Err(self.damaged(part, extent.offset, problem));
        }
        let mut stored = self.read(part, extent.offset, extent.stored_size.min(size))?;
        if let Some(name) = key_name {
            crypto::decrypt(&mut stored, crypto::hash(name, Purpose::Key));
        }
        if extent.stored_size >= size {
            return Ok(stored);
        }
        let mut table = vec![0; size as usize];
        compression::unpack(&stored, &mut table).map_err(|error| {
            self.damaged(
                part,
                extent.offset,
                format!("is cut short or damaged: {error}"),
            )
        })?;
        Ok(table)
    }
}

enum Names {
    Classic(HashTable),
    Extended(HetTable),
}

pub(crate) struct Archive {
    storage: Storage,
    version: u8,
    names: Names,
    blocks: Vec<Block>,
}

impl Archive {
    pub fn open(data: Arc<dyn ReadAt>) -> Result<Self, ReadError> {
        let header = Header::read(&*data)?;
        let storage = Storage {
            download: Download::read(&*data),
            data,
            start: header.start,
            sector_size: header.sector_size,
        };
        let (names, blocks) = match header.het_and_bet {
            Some((het, bet)) if header.hash_count == 0 => {
                let (names, blocks) = extended::read(&storage, het, bet)?;
                (Names::Extended(names), blocks)
            }
            _ => {
                let (names, blocks) = classic::read(&storage, &header)?;
                (Names::Classic(names), blocks)
            }
        };
        Ok(Self {
            storage,
            version: header.version,
            names,
            blocks,
        })
    }

    /// The format's version, from 1 to 4.
    pub fn version(&self) -> u8 {
        self.version
    }

    /// How much of it is still to be downloaded, if any is.
    pub fn missing_percent(&self) -> Option<u64> {
        self.storage.download.as_ref()?.missing_percent()
    }

    /// The index of the block stored under `name`, which may be a patch or a delete marker.
    pub fn find(&self, name: &[u8]) -> Option<usize> {
        let index = match &self.names {
            Names::Classic(table) => table.find(name, self.blocks.len()),
            Names::Extended(table) => table.find(name),
        }?;
        self.blocks.get(index)?.exists().then_some(index)
    }

    pub fn block(&self, index: usize) -> Block {
        self.blocks[index]
    }

    /// The indices of the blocks that hold a file or a patch, in ascending order.
    pub fn files(&self) -> Vec<usize> {
        let mut indices: Vec<usize> = match &self.names {
            Names::Classic(table) => table.used_blocks().collect(),
            Names::Extended(_) => (0..self.blocks.len()).collect(),
        };
        let is_file = |block: &Block| block.exists() && !block.is_delete_marker();
        indices.retain(|&index| self.blocks.get(index).is_some_and(is_file));
        indices.sort_unstable();
        indices.dedup();
        indices
    }

    pub fn read(&self, index: usize, name: Option<&[u8]>) -> Result<Vec<u8>, ReadError> {
        member::read(&self.storage, self.blocks[index], name)
    }
}
