//! One copy of a game file, and the patches that make it what it is.

use std::sync::Arc;

use crate::error::ReadError;
use crate::loose::{LooseFile, Side};
use crate::mounted::Member;
use crate::patch::{Patch, checksum};
use crate::source::SourceFile;

/// One copy of a game file: a loose file, or what a source's archives make of it.
pub struct FileCopy<'a> {
    /// The in-game path.
    pub path: String,
    /// Where it is, as messages show it: `Data/patch.MPQ/DBFilesClient/Map.dbc`.
    pub origin: String,
    pub side: Side,
    content: Content<'a>,
}

enum Content<'a> {
    Loose(&'a SourceFile),
    /// A member, and what a patch in it can apply to, newest first.
    Stored(Member<'a>, Vec<FileCopy<'a>>),
}

impl<'a> FileCopy<'a> {
    pub(crate) fn loose(loose: &'a LooseFile) -> Self {
        Self {
            path: loose.path.clone(),
            origin: loose.file.path.clone(),
            side: loose.side,
            content: Content::Loose(&loose.file),
        }
    }

    pub(crate) fn stored(path: &str, member: Member<'a>, below: Vec<Self>) -> Self {
        let path = path.replace('\\', "/");
        Self {
            origin: format!("{}/{path}", member.archive.origin),
            path,
            side: Side::Client,
            content: Content::Stored(member, below),
        }
    }

    /// Whether both are one loose file, opened once.
    pub fn is_same_file(&self, other: &FileCopy<'_>) -> bool {
        matches!(
            (&self.content, &other.content),
            (Content::Loose(ours), Content::Loose(theirs)) if Arc::ptr_eq(&ours.data, &theirs.data)
        )
    }

    /// The size in bytes, without reading.
    pub fn size(&self) -> u64 {
        match &self.content {
            Content::Loose(file) => file.data.size(),
            Content::Stored(member, _) => member.block().size(),
        }
    }

    /// The whole file, with its patches applied.
    pub fn read(&self) -> Result<Vec<u8>, ReadError> {
        match &self.content {
            Content::Stored(member, below) if self.is_patch() => {
                patched(Patch::parse(member.read()?)?, below)
            }
            _ => self.read_as_stored(),
        }
    }

    fn is_patch(&self) -> bool {
        matches!(&self.content, Content::Stored(member, _) if member.block().is_patch())
    }

    fn read_as_stored(&self) -> Result<Vec<u8>, ReadError> {
        match &self.content {
            Content::Loose(file) => file.read_all(),
            Content::Stored(member, _) => member.read(),
        }
    }
}

/// Follows MD5s down to a whole file. An update may patch the previous update's result or the
/// original, so copies that lead elsewhere are passed over.
fn patched(newest: Patch, below: &[FileCopy]) -> Result<Vec<u8>, ReadError> {
    let mut later = Vec::new();
    let mut oldest = newest;
    let mut below = below.iter();
    let mut bytes = loop {
        if !oldest.needs_base() {
            break Vec::new();
        }
        let copy = below.next().ok_or_else(|| oldest.missing_base())?;
        let stored = copy.read_as_stored()?;
        if copy.is_patch() {
            let patch = Patch::parse(stored)?;
            if patch.after() == oldest.before() {
                later.push(std::mem::replace(&mut oldest, patch));
            }
        } else if checksum(&stored) == oldest.before() {
            break stored;
        }
    };
    for patch in [&oldest].into_iter().chain(later.iter().rev()) {
        bytes = patch.apply(&bytes)?;
    }
    Ok(bytes)
}
