//! The tag-and-size framing that WDT, WDL, ADT and WMO files share.

use alloc::format;

use crate::region::Region;
use crate::{ErrorKind, Result};

pub(crate) const CHUNK_HEADER: u64 = 8;

/// The head of a chunk, whose size has not been checked yet.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a> {
    /// In reading order; files store it backwards.
    pub tag: [u8; 4],
    size: u64,
    /// From the start of its body to the end of its parent, for chunks whose size field is wrong.
    pub onward: Region<'a>,
}

impl<'a> Chunk<'a> {
    /// `None` if there is no room for a chunk at `offset`.
    pub fn at(parent: Region<'a>, offset: u64) -> Option<Self> {
        if offset + CHUNK_HEADER > parent.len() {
            return None;
        }
        let [tag, size] = parent.read::<[u32; 2]>(offset).ok()?;
        let tag = tag.to_be_bytes();
        Some(Self {
            tag,
            size: size.into(),
            onward: parent.rest(offset + CHUNK_HEADER).ok()?.tagged(tag),
        })
    }

    pub fn body(&self) -> Result<Region<'a>> {
        // 1.12 ships Undercity_144.wmo without the last byte of its colours.
        if &self.tag == b"MOCV" && self.size == self.onward.len() + 1 {
            return Ok(self.onward);
        }
        self.onward.part(0, self.size)
    }

    fn has_real_tag(&self) -> bool {
        let plain = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
        self.tag[0] == b'M' && self.tag.iter().all(plain)
    }
}

/// The chunks of `parent` in order, up to any stray bytes that an editor left after them.
pub(crate) fn walk(parent: Region<'_>) -> impl Iterator<Item = Chunk<'_>> {
    const BARE_NORMALS: u64 = 435;
    const NORMALS_PADDING: u64 = 13;
    let mut offset = 0;
    core::iter::from_fn(move || {
        let chunk = Chunk::at(parent, offset)?;
        if chunk.size > chunk.onward.len() && !chunk.has_real_tag() {
            return None;
        }
        offset += CHUNK_HEADER + chunk.size;
        // Up to 3.3.5a, padding follows the normals and their size field does not count it.
        if (&chunk.tag, chunk.size) == (b"MCNR", BARE_NORMALS)
            && !Chunk::at(parent, offset).is_some_and(|next| next.has_real_tag())
        {
            offset += NORMALS_PADDING;
        }
        Some(chunk)
    })
}

/// The body of the first chunk with each tag. Fails if any chunk is cut short.
pub(crate) fn bodies<'a, const N: usize>(
    parent: Region<'a>,
    tags: [&[u8; 4]; N],
) -> Result<[Option<Region<'a>>; N]> {
    let mut found = [None; N];
    for chunk in walk(parent) {
        let body = chunk.body()?;
        if let Some(place) = tags.iter().position(|&tag| *tag == chunk.tag) {
            found[place].get_or_insert(body);
        }
    }
    Ok(found)
}

pub(crate) fn required<'a>(
    parent: Region<'a>,
    body: Option<Region<'a>>,
    tag: &'static str,
) -> Result<Region<'a>> {
    body.ok_or_else(|| parent.error(ErrorKind::MissingChunk(tag)))
}

/// Checks that `bytes` open with an MVER chunk of this version. `format` is like "a WDT file".
pub(crate) fn open<'a>(bytes: &'a [u8], format: &'static str, version: u32) -> Result<Region<'a>> {
    let file = Region::file(bytes);
    let first = Chunk::at(file, 0).filter(|chunk| &chunk.tag == b"MVER");
    let first = first.ok_or_else(|| file.error(ErrorKind::WrongFormat(format)))?;
    let body = first.body()?;
    let found: u32 = body.read(0)?;
    if found != version {
        let what = format!("{format} of version {found}; only version {version} is read");
        return Err(body.unsupported(what));
    }
    Ok(file)
}
