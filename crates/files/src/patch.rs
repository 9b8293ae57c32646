//! PTCH files, with which Cataclysm's update archives change a file instead of replacing it.

use md5::{Digest, Md5};

use crate::bytes::{array, u32_at, u64_at};
use crate::error::{ReadError, checked_size};

const HEADER_SIZE: usize = 68;
const BSDIFF_HEADER_SIZE: usize = 32;

pub(crate) type Checksum = [u8; 16];

pub(crate) fn checksum(bytes: &[u8]) -> Checksum {
    Md5::digest(bytes).into()
}

/// A patch, which names the file that it applies to and the file that it gives by their MD5.
pub struct Patch(Vec<u8>);

impl Patch {
    pub fn parse(bytes: Vec<u8>) -> Result<Self, ReadError> {
        let has = |at: usize, tag: &[u8; 4]| array(&bytes, at) == *tag;
        if bytes.len() < HEADER_SIZE || !(has(0, b"PTCH") && has(16, b"MD5_") && has(56, b"XFRM")) {
            return Err(ReadError::BadPatch("has no PTCH header"));
        }
        if !(has(64, b"COPY") || has(64, b"BSD0")) {
            return Err(ReadError::BadPatch("is neither of type COPY nor BSD0"));
        }
        Ok(Self(bytes))
    }

    pub(crate) fn before(&self) -> Checksum {
        array(&self.0, 24)
    }

    pub(crate) fn after(&self) -> Checksum {
        array(&self.0, 40)
    }

    /// A COPY patch holds the whole new file.
    pub(crate) fn needs_base(&self) -> bool {
        array(&self.0, 64) != *b"COPY" && u32_at(&self.0, 8) != 0
    }

    pub(crate) fn missing_base(&self) -> ReadError {
        let md5 = format!("{:032x}", u128::from_be_bytes(self.before()));
        ReadError::MissingBase { md5 }
    }

    /// The patched file. Both it and `base` are checked against the recorded MD5.
    pub fn apply(&self, base: &[u8]) -> Result<Vec<u8>, ReadError> {
        if self.needs_base() && checksum(base) != self.before() {
            return Err(self.missing_base());
        }
        let body = self.body()?;
        let patched = if array(&self.0, 64) == *b"COPY" {
            body
        } else {
            let size = checked_size(u32_at(&self.0, 12).into())?;
            bsdiff(&body, base, size).ok_or(ReadError::BadPatch("reaches outside its data"))?
        };
        if checksum(&patched) != self.after() {
            return Err(ReadError::BadPatch("gives a file with the wrong MD5"));
        }
        Ok(patched)
    }

    /// The body is run-length coded when that made it shorter than its recorded size.
    fn body(&self) -> Result<Vec<u8>, ReadError> {
        let size = checked_size(u32_at(&self.0, 4).into())?.saturating_sub(HEADER_SIZE);
        let stored = &self.0[HEADER_SIZE..];
        if let Some(plain) = stored.get(..size) {
            return Ok(plain.to_vec());
        }
        let mut runs = stored.get(4..).unwrap_or_default();
        let mut body = Vec::new();
        while let Some(&run) = runs.split_off_first().filter(|_| body.len() < size) {
            let length = usize::from(run & 0x7F) + 1;
            if run & 0x80 == 0 {
                body.resize(body.len() + length, 0);
            } else {
                body.extend(runs.split_off(..length.min(runs.len())).unwrap_or_default());
            }
        }
        body.resize(size, 0);
        Ok(body)
    }
}

/// BSDIFF40 without compression and with 32-bit controls: bytes to add, to copy, and to seek by.
fn bsdiff(patch: &[u8], base: &[u8], size: usize) -> Option<Vec<u8>> {
    let length = |at| usize::try_from(u64_at(patch, at)).ok();
    let mut literals = patch
        .get(BSDIFF_HEADER_SIZE..)
        .filter(|_| patch.starts_with(b"BSDIFF40"))?;
    let mut controls = literals.split_off(..length(8)?)?.chunks_exact(12);
    let mut differences = literals.split_off(..length(16)?)?;
    let mut patched: Vec<u8> = Vec::new();
    let mut position = 0_i64;
    while patched.len() < size {
        let control = controls.next()?;
        let added = differences.split_off(..u32_at(control, 0) as usize)?;
        let start = patched.len();
        patched.extend(added);
        let old = usize::try_from(position).ok().and_then(|at| base.get(at..));
        for (new, old) in patched[start..].iter_mut().zip(old.unwrap_or_default()) {
            *new = new.wrapping_add(*old);
        }
        patched.extend(literals.split_off(..u32_at(control, 4) as usize)?);
        // The seek is a sign bit and a magnitude.
        let seek = u32_at(control, 8);
        let distance = i64::from(seek & 0x7FFF_FFFF);
        position += added.len() as i64 + if seek >> 31 == 0 { distance } else { -distance };
    }
    (patched.len() == size).then_some(patched)
}
