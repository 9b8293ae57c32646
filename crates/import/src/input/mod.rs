//! The SQL, CSV and script files of a source, unpacked on demand and in the order they apply.

mod order;
mod seven_zip;
mod stream;
mod tar;
mod unpack;
mod zip;

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use encoding_rs_io::DecodeReaderBytesBuilder;
pub(crate) use order::sort;
use phasescope_code::{Language, Place};
use phasescope_files::{Source, SourceFile, is_game_file};
use stream::{Counted, Section, decompressed};
pub(crate) use stream::{Stream, too_large};
pub use unpack::Packed;

use crate::catalog::uses_table;
use crate::delimited;
use crate::report::{FileRole, WarningKind};

/// A source whose name starts with this holds a live database's tables, as one dump each.
pub const DATABASE_SCHEME: &str = "mysql://";

const HEAD_BYTES: u64 = 16 << 10;
const NOTHING_READ: &str = "it holds no game files, SQL, CSV or scripts";

/// One file to be read, or to be named as not used.
pub(crate) struct Input {
    pub source: String,
    pub path: String,
    pub role: FileRole,
    /// Why it is not used.
    problem: Option<(WarningKind, String)>,
    /// The file that it is, or that it is packed in.
    pub file: SourceFile,
    /// How many bytes [`Input::open`] counts in all.
    pub size: u64,
    packing: Packing,
}

enum Packing {
    None,
    Zip(zip::Member),
    SevenZip(seven_zip::Member),
    Tar(tar::Member),
}

/// What a file's name says it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Named {
    Sql,
    Csv,
    Zip,
    SevenZip,
    Tar,
    Other,
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The file's name in lower case, as it is once unpacked.
pub(crate) fn unpacked_name(path: &str) -> String {
    let name = file_name(path).to_ascii_lowercase();
    let stem = name.strip_suffix(".gz").or(name.strip_suffix(".xz"));
    stem.unwrap_or(&name).to_owned()
}

fn named(path: &str) -> Named {
    let name = unpacked_name(path);
    // macOS puts a `._` file beside each real one.
    match name.rsplit_once('.').filter(|_| !name.starts_with("._")) {
        Some((_, "sql")) => Named::Sql,
        Some((_, "csv")) => Named::Csv,
        Some((_, "tsv" | "tab" | "txt")) if delimited::table_named(path).is_some() => Named::Csv,
        Some((_, "zip")) => Named::Zip,
        Some((_, "7z")) => Named::SevenZip,
        Some((_, "tar" | "tgz" | "txz")) => Named::Tar,
        _ => Named::Other,
    }
}

/// Whether a file of this name is read for tables when it lies in a folder.
pub fn is_table_file(path: &str) -> bool {
    named(path) != Named::Other
}

/// Whether a file of this name is read as a script when it lies in a folder of scripts.
pub fn is_code_file(path: &str) -> bool {
    Language::of(path).is_some()
}

/// Whether a file may hold tables or scripts. One that the user named by itself is always looked at.
pub(crate) fn is_candidate(source: &Source, file: &SourceFile) -> bool {
    is_table_file(&file.path)
        || file.path.ends_with('/')
        || Place::of(&source.name, &file.path).is_some()
        || file.path == source.name && !is_game_file(&file.path)
}

/// What one of the candidates holds.
pub(crate) fn list(source: &Source, file: &SourceFile) -> Vec<Input> {
    let input = |path: String, size, packing| Input {
        source: source.name.clone(),
        path,
        role: FileRole::Unused,
        problem: None,
        file: file.clone(),
        size,
        packing,
    };
    let itself = input(file.path.clone(), file.data.size(), Packing::None);
    if let Some(reason) = stand_in(file) {
        return vec![itself.unused(WarningKind::Unreadable, reason)];
    }
    let path_of = |member: &str| format!("{}/{}", file.path, member.replace('\\', "/"));
    let is_wanted = |name: &str| {
        matches!(named(name), Named::Sql | Named::Csv)
            || Place::of(&source.name, &path_of(name)).is_some()
    };
    let members = match named(&file.path) {
        Named::Zip => zip::members(file, is_wanted),
        Named::SevenZip => seven_zip::members(file, is_wanted),
        Named::Tar => tar::members(file, is_wanted),
        _ => return vec![itself.classified()],
    };
    match members {
        Ok(members) if members.is_empty() && file.path != source.name => Vec::new(),
        Ok(members) if members.is_empty() => {
            let reason = "it holds no SQL or CSV file; client files have to be unpacked first";
            vec![itself.unused(WarningKind::Unreadable, reason)]
        }
        Ok(members) => {
            let member = |(name, size, packing): (String, _, _)| {
                input(path_of(&name), size, packing).classified()
            };
            members.into_iter().map(member).collect()
        }
        Err(error) => vec![itself.unused(warning_kind(&error), error)],
    }
}

/// Why the file is not the thing that it is named after.
fn stand_in(file: &SourceFile) -> Option<String> {
    const POINTER_BYTES: std::ops::Range<u64> = 40..256;
    if file.path.ends_with('/') {
        let cause = file.read_all().err()?;
        return Some(format!("the folder cannot be listed: {cause}"));
    }
    let is_pointer = POINTER_BYTES.contains(&file.data.size())
        && !is_code_file(&file.path)
        && (file.read_all()).is_ok_and(|text| text.starts_with(b"version https://git-lfs."));
    is_pointer.then(|| "it is a Git LFS pointer; `git lfs pull` fetches the file".to_owned())
}

pub(crate) fn warning_kind(error: &io::Error) -> WarningKind {
    match error.kind() {
        io::ErrorKind::FileTooLarge => WarningKind::Limit,
        io::ErrorKind::Unsupported => WarningKind::Unsupported,
        _ => WarningKind::Unreadable,
    }
}

impl Input {
    /// Stands for a source in which nothing was found, so that the report names it.
    pub fn nothing_in(source: &str, has_files: bool) -> Self {
        let nothing = Self {
            source: source.to_owned(),
            path: source.to_owned(),
            role: FileRole::Unused,
            problem: None,
            file: SourceFile {
                path: source.to_owned(),
                data: Arc::new(Vec::new()),
            },
            size: 0,
            packing: Packing::None,
        };
        match has_files {
            true => nothing.unused(WarningKind::Notice, NOTHING_READ),
            false => nothing.unused(WarningKind::Empty, "it holds no files"),
        }
    }

    /// Why it is not read. Having nothing to read is harmless only in what follows a world, as a
    /// fix that is not yet written does.
    pub fn problem(&self, follows_world: bool) -> Option<(WarningKind, &str)> {
        let is_empty = self.size == 0 && self.role == FileRole::Update;
        let is_table = || uses_table(unpacked_name(&self.path).trim_end_matches(".sql"));
        let is_part = self.path != self.source && order::is_plainly_an_update(self);
        match &self.problem {
            Some((_, reason)) if reason == NOTHING_READ && !follows_world => {
                Some((WarningKind::Empty, reason))
            }
            Some((kind, reason)) => Some((*kind, reason)),
            None if is_empty && (is_table() || !follows_world && !is_part) => {
                Some((WarningKind::Empty, "it is empty"))
            }
            None => None,
        }
    }

    fn unused(self, kind: WarningKind, reason: impl ToString) -> Self {
        Self {
            role: FileRole::Unused,
            problem: Some((kind, reason.to_string())),
            ..self
        }
    }

    fn classified(self) -> Self {
        let name = named(&self.path);
        let role = match name {
            _ if self.source.starts_with(DATABASE_SCHEME) => FileRole::Database,
            _ if is_code_file(&self.path) => FileRole::Code,
            Named::Csv => FileRole::Csv,
            Named::Sql if order::is_plainly_an_update(&self) => FileRole::Update,
            // Its start can lie behind hundreds of megabytes of other files.
            _ if matches!(&self.packing, Packing::SevenZip(member) if member.is_large())
                || matches!(self.packing, Packing::Tar(tar::Member::Large { .. })) =>
            {
                FileRole::Dump
            }
            _ => {
                // A file that cannot be read is reported when its turn comes.
                let mut head = Vec::new();
                let read = self
                    .open(Arc::default())
                    .and_then(|text| text.take(HEAD_BYTES).read_to_end(&mut head));
                let head = String::from_utf8_lossy(&head);
                match order::role_of_sql(&head, self.size) {
                    Some(role) => role,
                    None if name == Named::Sql || read.is_err() => FileRole::Update,
                    None if delimited::is_table(&self.path, &head) => FileRole::Csv,
                    None => {
                        let reason = match unpacked_name(&self.path).rsplit('.').next() {
                            Some("001" | "rar" | "bz2" | "zst") => {
                                "archives of this kind are not read; unpack it first"
                            }
                            _ => "it is not SQL, CSV or a game file",
                        };
                        return self.unused(WarningKind::Unreadable, reason);
                    }
                }
            }
        };
        Self { role, ..self }
    }

    /// Its bytes, unpacked. Adds to `progress`.
    pub fn bytes(&self, progress: Arc<AtomicU64>) -> io::Result<Stream> {
        let stored: Stream = match &self.packing {
            Packing::None => Box::new(Section::whole(&self.file)),
            Packing::Zip(member) => member.open(&self.file)?,
            Packing::SevenZip(member) => member.open(&self.file)?,
            Packing::Tar(member) => member.open(&self.file)?,
        };
        let stored = Box::new(Counted::new(stored, progress));
        Ok(decompressed(
            &self.path,
            stored,
            self.size.min(self.file.data.size()),
        ))
    }

    /// Its text, in UTF-8 if a byte order mark names another encoding. Adds to `progress`.
    pub fn open(&self, progress: Arc<AtomicU64>) -> io::Result<Stream> {
        let bytes = self.bytes(progress)?;
        Ok(Box::new(
            DecodeReaderBytesBuilder::new()
                .utf8_passthru(true)
                .strip_bom(true)
                .build(bytes),
        ))
    }
}
