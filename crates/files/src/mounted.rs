//! An archive in a chain: its files by in-game path, without the prefixes of update archives.

use std::collections::HashMap;
use std::sync::OnceLock;

use crate::error::ReadError;
use crate::mpq::{Archive, Block};
use crate::order::{ArchiveName, LOCALES, locale_named};
use crate::path::{key, strip_prefix};
use crate::source::SourceFile;

/// What an archive stores about itself.
const BOOKKEEPING: [&str; 4] = [
    "(listfile)",
    "(attributes)",
    "(signature)",
    "(patch_metadata)",
];

pub(crate) struct MountedArchive {
    /// The archive's path, as messages show it.
    pub origin: String,
    pub archive: Archive,
    /// An update archive serves every language, and keeps its files under `base/` or a locale.
    is_prefixed: bool,
    locale: OnceLock<&'static str>,
    listing: OnceLock<Listing>,
}

#[derive(Default)]
struct Listing {
    names: Vec<String>,
    /// The bytes behind names that are not UTF-8, by key, since a look-up hashes the bytes.
    raw_names: HashMap<String, Vec<u8>>,
}

/// One stored file, patch or delete marker.
#[derive(Clone)]
pub(crate) struct Member<'a> {
    pub archive: &'a MountedArchive,
    pub index: usize,
    name: Option<Vec<u8>>,
}

impl Member<'_> {
    pub fn block(&self) -> Block {
        self.archive.archive.block(self.index)
    }

    pub fn read(&self) -> Result<Vec<u8>, ReadError> {
        self.archive.archive.read(self.index, self.name.as_deref())
    }
}

impl MountedArchive {
    pub fn open(
        file: &SourceFile,
        name: &ArchiveName,
        locale: Option<&'static str>,
    ) -> Result<Self, ReadError> {
        let archive = Archive::open(file.data.clone())?;
        Ok(Self {
            origin: file.path.clone(),
            is_prefixed: name.is_update() || archive.find(b"base/(patch_metadata)").is_some(),
            archive,
            locale: locale.map_or_else(OnceLock::new, OnceLock::from),
            listing: OnceLock::new(),
        })
    }

    /// How many files and patches it holds.
    pub fn file_count(&self) -> usize {
        let is_stored = |name: &&&str| self.find_stored(name).is_some();
        let bookkeeping = BOOKKEEPING.iter().filter(is_stored).count();
        self.archive.files().len().saturating_sub(bookkeeping)
    }

    /// The client's language or, when no locale archive has told it, the archive's first.
    fn locale(&self) -> &'static str {
        self.locale.get_or_init(|| {
            let names = &self.listing().names;
            let folders: Vec<&str> = names.iter().filter_map(|name| locale_of(name)).collect();
            let first = LOCALES.into_iter().find(|locale| folders.contains(locale));
            first.unwrap_or(LOCALES[0])
        })
    }

    /// What is stored for the key `path`.
    pub fn find(&self, path: &str) -> Option<Member<'_>> {
        if !self.is_prefixed {
            return self.find_stored(path);
        }
        let under = |prefix| self.find_stored(&key(&format!("{prefix}/{path}")));
        under(self.locale())
            .or_else(|| under("base"))
            .or_else(|| self.find_stored(path))
    }

    fn find_stored(&self, name: &str) -> Option<Member<'_>> {
        let is_ascii = name.is_ascii();
        let raw = (!is_ascii).then(|| self.listing().raw_names.get(name));
        let name = raw.flatten().map_or(name.as_bytes(), Vec::as_slice);
        Some(Member {
            archive: self,
            index: self.archive.find(name)?,
            name: Some(name.to_vec()),
        })
    }

    fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| {
            // Without a readable listfile, files are still found by name and listed as unnamed.
            let listfile = self.find_stored(BOOKKEEPING[0]);
            let bytes = listfile.and_then(|member| member.read().ok());
            bytes.map_or_else(Listing::default, |bytes| parse_listfile(&bytes))
        })
    }

    /// The in-game paths in the listfile, which may name files that are gone.
    pub fn listed_paths(&self) -> impl Iterator<Item = &str> {
        let names = self.listing().names.iter();
        names
            .filter_map(|name| match locale_of(name) {
                _ if !self.is_prefixed => Some(name.as_str()),
                Some(locale) => (locale == self.locale()).then(|| &name[locale.len() + 1..]),
                None => strip_prefix(name, "base/").or(Some(name)),
            })
            .filter(|path| !BOOKKEEPING.contains(path))
    }

    /// The blocks that neither the listfile nor any of `known_paths` names.
    pub fn unnamed(&self, known_paths: &[String]) -> Vec<usize> {
        let listed = self.listing().names.iter().map(String::as_str);
        let named = listed
            .chain(BOOKKEEPING)
            .filter_map(|name| self.find_stored(&key(name)));
        let mut indices = self.archive.files();
        remove_members(&mut indices, named);
        if !indices.is_empty() {
            let named = known_paths.iter().filter_map(|path| self.find(&key(path)));
            remove_members(&mut indices, named);
        }
        indices
    }

    pub fn nameless(&self, index: usize) -> Member<'_> {
        Member {
            archive: self,
            index,
            name: None,
        }
    }
}

fn remove_members<'a>(indices: &mut Vec<usize>, members: impl Iterator<Item = Member<'a>>) {
    let mut removed: Vec<usize> = members.map(|member| member.index).collect();
    removed.sort_unstable();
    indices.retain(|index| removed.binary_search(index).is_err());
}

fn locale_of(name: &str) -> Option<&'static str> {
    locale_named(name.split_once('/')?.0)
}

fn parse_listfile(bytes: &[u8]) -> Listing {
    let mut listing = Listing::default();
    let lines = bytes.split(|byte| matches!(byte, b'\r' | b'\n' | b';'));
    for raw in lines.map(<[u8]>::trim_ascii).filter(|raw| !raw.is_empty()) {
        let name = String::from_utf8_lossy(raw).replace('\\', "/");
        if !name.is_ascii() {
            listing.raw_names.insert(key(&name), raw.to_vec());
        }
        listing.names.push(name);
    }
    listing
}
