//! The facts file: what lint and diff need of a client, small enough to commit.
//!
//! It is [`MAGIC`], a version, and [`Facts`] in postcard's encoding under bzip2. Mounted, it is a
//! folder of DBC tables, in which the columns that nothing reads are 0, and the ground.

use std::io::{self, Read};
use std::sync::Arc;

use bzip2::Compression;
use bzip2::read::{BzDecoder, BzEncoder};
use serde::{Deserialize, Serialize};

use crate::error::MAX_FILE_BYTES;
use crate::path::extension;
use crate::report::SourceWarning;
use crate::source::{ReadAt, SourceFile};

pub const EXTENSION: &str = "facts";
/// The in-game path of the ground's part.
pub const GROUND_PATH: &str = "ground.sketch";

const MAGIC: &[u8] = b"Phasescope facts\0";
const VERSION: u8 = 1;
const MAX_UNPACKED_BYTES: u64 = 64 << 20;

#[derive(Default, Serialize, Deserialize)]
pub struct Facts {
    /// Each with its path inside the file.
    pub tables: Vec<(String, Table)>,
    /// Files that are kept whole.
    pub files: Vec<(String, Vec<u8>)>,
}

/// Some columns of a DBC table, by the number of their field.
#[derive(Serialize, Deserialize)]
pub struct Table {
    pub fields: u16,
    /// The first field, as steps from the row before.
    pub id_steps: Vec<u32>,
    pub numbers: Vec<(u16, Vec<u32>)>,
    /// A zero byte ends each row's text.
    pub texts: Vec<(u16, String)>,
}

pub fn is_facts_file(path: &str) -> bool {
    extension(path) == EXTENSION
}

/// Whether these are the first bytes of a facts file, of any version.
pub fn is_facts(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

impl Facts {
    pub fn to_bytes(&self) -> Vec<u8> {
        let plain = postcard::to_allocvec(self).expect("facts are plain data");
        let mut bytes = [MAGIC, &[VERSION]].concat();
        let packed = BzEncoder::new(&*plain, Compression::best()).read_to_end(&mut bytes);
        packed.expect("memory can be read");
        bytes
    }

    fn read(file: &SourceFile) -> Result<Self, String> {
        let bytes = file.read_all().map_err(|error| error.to_string())?;
        let packed = match bytes.strip_prefix(MAGIC) {
            Some([VERSION, packed @ ..]) => packed,
            Some([newer, ..]) if *newer > VERSION => {
                return Err("it was written by a newer Phasescope".to_owned());
            }
            _ if bytes.starts_with(b"version https://git-lfs") => {
                return Err("it is a Git LFS pointer; check it out with LFS".to_owned());
            }
            _ => return Err("it is not a file that `phasescope facts` wrote".to_owned()),
        };
        let damaged = || "it is damaged or cut short; write it again".to_owned();
        let mut plain = Vec::new();
        let mut unpacked = BzDecoder::new(packed).take(MAX_UNPACKED_BYTES + 1);
        unpacked.read_to_end(&mut plain).map_err(|_| damaged())?;
        if unpacked.limit() == 0 {
            let limit = MAX_UNPACKED_BYTES >> 20;
            return Err(format!("it is over the limit of {limit} MiB unpacked"));
        }
        let facts: Self = postcard::from_bytes(&plain).map_err(|_| damaged())?;
        let is_sound = facts.tables.iter().all(|(_, table)| table.is_sound());
        is_sound.then_some(facts).ok_or_else(damaged)
    }
}

/// `files`, with what each facts file holds in its place.
pub(crate) fn unpacked(files: &[SourceFile], warnings: &mut Vec<SourceWarning>) -> Vec<SourceFile> {
    let mut all = Vec::with_capacity(files.len());
    for file in files {
        let member = |path: String, data: Arc<dyn ReadAt>| SourceFile {
            path: format!("{}/{path}", file.path),
            data,
        };
        match is_facts_file(&file.path).then(|| Facts::read(file)) {
            None => all.push(file.clone()),
            Some(Ok(Facts { tables, files })) => {
                all.extend((tables.into_iter()).map(|(path, table)| member(path, Arc::new(table))));
                all.extend((files.into_iter()).map(|(path, bytes)| member(path, Arc::new(bytes))));
            }
            Some(Err(message)) => warnings.push(SourceWarning {
                path: file.path.clone(),
                message,
                is_unreadable: true,
            }),
        }
    }
    all
}

impl Table {
    const HEADER_BYTES: usize = 20;

    fn is_sound(&self) -> bool {
        let numbers = self.numbers.iter().map(|(field, _)| field);
        let mut fields = numbers.chain(self.texts.iter().map(|(field, _)| field));
        fields.all(|&field| field < self.fields) && self.fields > 0 && self.size() <= MAX_FILE_BYTES
    }

    fn string_bytes(&self) -> usize {
        1 + self
            .texts
            .iter()
            .map(|(_, texts)| texts.len())
            .sum::<usize>()
    }

    /// `dbc` is as long as the table.
    fn write(&self, dbc: &mut [u8]) {
        let (rows, fields) = (self.id_steps.len(), usize::from(self.fields));
        dbc.fill(0);
        let (header, body) = dbc.split_at_mut(Self::HEADER_BYTES);
        let counts = [rows, fields, 4 * fields, self.string_bytes()];
        header[..4].copy_from_slice(b"WDBC");
        header[4..].copy_from_slice(
            counts
                .map(|count| (count as u32).to_le_bytes())
                .as_flattened(),
        );

        let (records, strings) = body.split_at_mut(4 * rows * fields);
        let mut put = |field: u16, values: &mut dyn Iterator<Item = u32>| {
            for (record, value) in records.chunks_exact_mut(4 * fields).zip(values) {
                record[4 * usize::from(field)..][..4].copy_from_slice(&value.to_le_bytes());
            }
        };
        let mut ids = self.id_steps.iter().scan(0_u32, |id, &step| {
            *id = id.wrapping_add(step);
            Some(*id)
        });
        put(0, &mut ids);
        for (field, values) in &self.numbers {
            put(*field, &mut values.iter().copied());
        }
        let mut start = 1;
        for (field, texts) in &self.texts {
            strings[start..][..texts.len()].copy_from_slice(texts.as_bytes());
            let mut offsets = texts.split_inclusive('\0').scan(start, |next, text| {
                Some(std::mem::replace(next, *next + text.len()) as u32)
            });
            put(*field, &mut offsets);
            start += texts.len();
        }
    }
}

/// Spelled out for each read, since most of Spell.dbc's 50 MB are then zeros.
impl ReadAt for Table {
    fn size(&self) -> u64 {
        let records = 4 * self.id_steps.len() as u64 * u64::from(self.fields);
        records + (Self::HEADER_BYTES + self.string_bytes()) as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if offset == 0 && buffer.len() as u64 == self.size() {
            self.write(buffer);
            return Ok(());
        }
        let mut whole = vec![0; self.size() as usize];
        self.write(&mut whole);
        whole.read_at(offset, buffer)
    }
}
