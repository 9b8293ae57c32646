//! The values that a model's animated parts have as its standing animation starts.

use alloc::vec::Vec;

use super::{BURNING_CRUSADE, List, WRATH};
use crate::decode::record;
use crate::region::Region;
use crate::{Array, Decode, Result};

/// A bone in the standing pose: it scales, turns and then moves its vertices about its pivot,
/// and its parent does the same to the result.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// Another bone. In sound files it comes earlier.
    pub parent: Option<u16>,
    /// In model space.
    pub pivot: [f32; 3],
    /// In yards.
    pub translation: [f32; 3],
    /// A quaternion: X, Y, Z and W.
    pub rotation: [f32; 4],
    /// 1 changes nothing.
    pub scale: [f32; 3],
}

/// A colour and opacity, each from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Tint {
    /// Red, green and blue.
    pub colour: [f32; 3],
    /// 0 is invisible.
    pub opacity: f32,
}

impl Default for Tint {
    fn default() -> Self {
        Self {
            colour: [1.0; 3],
            opacity: 1.0,
        }
    }
}

record! {
    struct Sequence: 64 {
        id_and_variation: [u16; 2] = 0,
        /// At this place from version 264.
        flags: u32 = 12,
    }
}

/// Reads tracks at the start of one sequence.
pub(super) struct Stand<'a> {
    file: Region<'a>,
    version: u32,
    /// `None` if its keys are in an `.anim` file.
    sequence: Option<usize>,
}

impl<'a> Stand<'a> {
    /// The standing sequence, or the first where there is none.
    pub fn find(file: Region<'a>, version: u32, sequences: List) -> Result<Self> {
        const STAND: [u16; 2] = [0, 0];
        const KEYS_IN_MODEL: u32 = 0x20;
        let size = if version < WRATH { 68 } else { 64 };
        let bytes = sequences.region(file, "sequences", size)?.bytes;
        let sequences = Array::<Sequence>::with_stride(bytes, size);
        let place = sequences
            .iter()
            .position(|each| each.id_and_variation == STAND);
        let place = place.unwrap_or(0);
        let is_elsewhere = |each: Sequence| version >= WRATH && each.flags & KEYS_IN_MODEL == 0;
        Ok(Self {
            file,
            version,
            sequence: (!sequences.get(place).is_some_and(is_elsewhere)).then_some(place),
        })
    }

    pub fn bones(&self, list: List) -> Result<Vec<Bone>> {
        let first_track = if self.version < BURNING_CRUSADE {
            12
        } else {
            16
        };
        let track = |place: u64| first_track + place * self.track_size();
        self.each(list, "bones", track(3) + 12, |bone| {
            let rotation = match self.version {
                ..BURNING_CRUSADE => self.key(bone, track(1))?,
                _ => self
                    .key::<[i16; 4]>(bone, track(1))?
                    .map(|packed| packed.map(unpack)),
            };
            Ok(Bone {
                parent: u16::try_from(bone.read::<i16>(8)?).ok(),
                pivot: bone.read(track(3))?,
                translation: self.key(bone, track(0))?.unwrap_or([0.0; 3]),
                rotation: rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]),
                scale: self.key(bone, track(2))?.unwrap_or([1.0; 3]),
            })
        })
    }

    pub fn colours(&self, list: List) -> Result<Vec<Tint>> {
        self.each(list, "colours", 2 * self.track_size(), |entry| {
            Ok(Tint {
                colour: self.key(entry, 0)?.unwrap_or([1.0; 3]),
                opacity: self.opacity(entry, self.track_size())?,
            })
        })
    }

    pub fn opacities(&self, list: List) -> Result<Vec<f32>> {
        self.each(list, "opacities", self.track_size(), |entry| {
            self.opacity(entry, 0)
        })
    }

    fn each<T>(
        &self,
        list: List,
        name: &'static str,
        size: u64,
        read: impl Fn(Region<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let all = list
            .limited(self.file, name)?
            .region(self.file, name, size as usize)?;
        let places = 0..u64::from(list.count);
        places
            .map(|place| read(all.part(place * size, size)?))
            .collect()
    }

    fn track_size(&self) -> u64 {
        if self.version < WRATH { 28 } else { 20 }
    }

    fn opacity(&self, entry: Region<'a>, track: u64) -> Result<f32> {
        let key = self.key::<i16>(entry, track)?;
        Ok(key.map_or(1.0, |fixed| f32::from(fixed) / f32::from(i16::MAX)))
    }

    /// The first key, in the standing sequence, of the track at `track` in `entry`.
    fn key<T: Decode>(&self, entry: Region<'a>, track: u64) -> Result<Option<T>> {
        let runs_on_its_own = entry.read::<i16>(track + 2)? >= 0;
        let Some(sequence) = runs_on_its_own.then_some(0).or(self.sequence) else {
            return Ok(None);
        };
        let list = |offset| entry.read::<List>(track + offset);
        if self.version < WRATH {
            let ranges = list(4)?.array::<[u32; 2]>(self.file, "key ranges")?;
            let first = ranges.get(sequence).map_or(0, |[first, _last]| first);
            return Ok(list(20)?.array(self.file, "keys")?.get(first as usize));
        }
        match list(12)?
            .array::<List>(self.file, "key lists")?
            .get(sequence)
        {
            Some(keys) => Ok(keys.array(self.file, "keys")?.get(0)),
            None => Ok(None),
        }
    }
}

/// Zero is stored as 32767, and 1 as -1.
fn unpack(part: i16) -> f32 {
    let shift = if part < 0 { 32768.0 } else { -32767.0 };
    (f32::from(part) + shift) / 32767.0
}
