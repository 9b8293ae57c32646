//! Sources on a disk: a file, a folder in depth, or a list of either.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use crate::source::{ReadAt, Source, SourceFile};

/// A source that does not exist or may not be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot open {path}: {reason}")]
pub struct OpenError {
    pub path: String,
    pub reason: String,
}

impl OpenError {
    fn new(path: &Path, reason: impl ToString) -> Self {
        Self {
            path: without_secrets(shown(path)),
            reason: reason.to_string(),
        }
    }
}

/// An address that was not understood as one ends up here, and may hold a password.
fn without_secrets(path: String) -> String {
    match path.split_once("://") {
        Some((scheme, _)) if scheme.len() > 1 => format!("{scheme}://…"),
        _ if path.matches(';').count() >= 4 => "a database setting".to_owned(),
        _ => path,
    }
}

impl Source {
    /// Opens a file, a folder, or `@LIST`: a text file with one path a line, relative to itself.
    ///
    /// A list gives one source for each line, so that its order is kept. Only names and sizes are
    /// read here.
    pub fn open(path: &Path) -> Result<Vec<Self>, OpenError> {
        match path.to_str().and_then(list_named) {
            Some(list) if !path.exists() => open_list(Path::new(list)),
            _ => Ok(vec![open_path(path)?]),
        }
    }
}

/// The path after `@`, or after `list:`, since PowerShell takes a leading `@` for its own.
pub fn list_named(argument: &str) -> Option<&str> {
    argument
        .strip_prefix('@')
        .or(argument.strip_prefix("list:"))
}

fn open_list(list: &Path) -> Result<Vec<Source>, OpenError> {
    let bytes = fs::read(list).map_err(|error| OpenError::new(list, error))?;
    // `decode` follows a byte order mark, which Notepad and PowerShell write.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let folder = list.parent().unwrap_or(Path::new(""));
    let open_line = |(number, line): (usize, &str)| {
        // Explorer's "Copy as path" adds the quotes.
        let entry = line.trim_matches('"').replace('\\', "/");
        open_path(&folder.join(entry)).map_err(|mut error| {
            error.reason += &format!(", named on line {number} of {}", shown(list));
            error
        })
    };
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        .map(open_line)
        .collect()
}

fn open_path(path: &Path) -> Result<Source, OpenError> {
    let is_hidden = |entry: &DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry)) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(disk_file(entry.into_path())),
            Ok(entry) if entry.depth() == 0 && !entry.file_type().is_dir() => {
                return Err(OpenError::new(path, "it is neither a file nor a folder"));
            }
            Ok(_) => {}
            Err(error) if error.depth() == 0 => {
                let cause = error.io_error().map(ToString::to_string);
                return Err(OpenError::new(path, cause.unwrap_or_default()));
            }
            // Kept, so that whoever wants the file names it, and the rest still load.
            Err(error) => files.extend(match (error.path(), error.io_error()) {
                (Some(path), Some(cause)) if path.is_dir() => {
                    Some(SourceFile::unreadable(shown(path) + "/", cause))
                }
                (Some(path), Some(_)) => Some(disk_file(path.to_owned())),
                _ => None,
            }),
        }
    }
    Ok(Source {
        name: shown(path),
        files,
    })
}

fn shown(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

fn disk_file(path: PathBuf) -> SourceFile {
    let size = fs::metadata(&path).map_or(0, |metadata| metadata.len());
    SourceFile {
        path: shown(&path),
        data: Arc::new(DiskFile { path, size }),
    }
}

/// Opened anew for each read: a folder can hold more files than a process may keep open, threads
/// need a position each, and on Windows an open file cannot be replaced by an editor.
struct DiskFile {
    path: PathBuf,
    size: u64,
}

impl ReadAt for DiskFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = File::open(&self.path)?;
        if file.metadata()?.len() != self.size {
            return Err(io::Error::other("it has changed since it was opened"));
        }
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}
