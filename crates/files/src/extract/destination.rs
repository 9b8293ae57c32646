//! The folder that files are extracted to. Names come from archives, which anyone can make.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::Source;

pub(super) enum Written {
    Bytes(u64),
    NotOverSource,
}

pub(super) struct Destination<'a> {
    root: PathBuf,
    /// The folders made so far, by their path in lower case. Archives spell one folder in several
    /// ways, and only some file systems would merge those.
    folders: Mutex<HashMap<String, PathBuf>>,
    sources: &'a [Source],
    source_files: OnceLock<HashSet<PathBuf>>,
}

impl<'a> Destination<'a> {
    pub fn open(root: &Path, sources: &'a [Source]) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        Ok(Self {
            root: root.canonicalize()?,
            folders: Mutex::default(),
            sources,
            source_files: OnceLock::new(),
        })
    }

    /// `path` has `/` separators.
    pub fn write(&self, path: &str, bytes: &[u8]) -> io::Result<Written> {
        let names: Vec<&str> = path.split('/').filter(|name| !name.is_empty()).collect();
        if let Some(name) = names.iter().find(|name| !is_plain_name(name)) {
            let reason = format!("`{name}` is not a safe name for a file or folder");
            return Err(io::Error::other(reason));
        }
        let (name, folders) = names.split_last().ok_or(ErrorKind::InvalidFilename)?;
        let target = self.folder(folders)?.join(name);
        // Always a new file: writing into one that exists would follow a link out of the folder.
        let mut file = match File::create_new(&target) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                if self.is_source(&target) {
                    return Ok(Written::NotOverSource);
                }
                fs::remove_file(&target)?;
                File::create_new(&target)?
            }
            created => created?,
        };
        file.write_all(bytes)?;
        Ok(Written::Bytes(bytes.len() as u64))
    }

    fn folder(&self, names: &[&str]) -> io::Result<PathBuf> {
        let mut made = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut folder, mut key) = (self.root.clone(), String::new());
        for name in names {
            key = format!("{key}/{}", name.to_ascii_lowercase());
            if let Some(known) = made.get(&key) {
                folder.clone_from(known);
                continue;
            }
            folder.push(name);
            match fs::symlink_metadata(&folder) {
                Ok(found) if found.is_dir() => {}
                Ok(_) => {
                    let reason = format!("{} is a link or a file, not a folder", folder.display());
                    return Err(io::Error::other(reason));
                }
                Err(_) => fs::create_dir(&folder)?,
            }
            made.insert(key.clone(), folder.clone());
        }
        Ok(folder)
    }

    fn is_source(&self, path: &Path) -> bool {
        let source_files = self.source_files.get_or_init(|| {
            let files = self.sources.iter().flat_map(|source| &source.files);
            files
                .filter_map(|file| fs::canonicalize(&file.path).ok())
                .collect()
        });
        path.canonicalize()
            .is_ok_and(|path| source_files.contains(&path))
    }
}

/// Whether `name` is an ordinary entry of its folder on every system. Windows reads a colon as a
/// drive or a stream, drops trailing dots and spaces, and has devices in every folder.
fn is_plain_name(name: &str) -> bool {
    let stem = name
        .split('.')
        .next()
        .unwrap_or(name)
        .trim_end()
        .to_ascii_uppercase();
    let is_port = |kind| {
        let number = stem.strip_prefix(kind);
        number.is_some_and(|number| {
            number.chars().count() == 1 && number.starts_with(char::is_numeric)
        })
    };
    let is_device = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || is_port("COM")
        || is_port("LPT");
    let is_special = |letter: char| letter.is_control() || r#"\:*?"<>|"#.contains(letter);
    !(is_device || name.trim_matches(['.', ' ']).is_empty() || name.contains(is_special))
}

#[cfg(test)]
mod tests {
    use super::is_plain_name;

    #[test]
    fn names_that_any_system_reads_otherwise_are_refused() {
        let special = [
            "..",
            ".",
            ".. ",
            "...",
            "C:",
            "a.txt:stream",
            r"..\a",
            "a\0",
            "nul",
            "Con.txt",
            "COM1",
            "lpt².blp",
            "aux .m2",
        ];
        assert_eq!(special.into_iter().find(|name| is_plain_name(name)), None);
        let plain = [
            "Map.dbc",
            "Passive Doodads",
            "Console.m2",
            "COMMON",
            "COM10",
            "..a",
            "Ключ.blp",
        ];
        assert_eq!(plain.into_iter().find(|name| !is_plain_name(name)), None);
    }
}
