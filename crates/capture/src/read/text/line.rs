//! `[3] (QuestLog) [0] Label: value`, and the values that are read.

use std::ops::Deref;

use memchr::memmem;
use phasescope_core::{Point, SpawnKind};

use crate::read::message::{Guid, Sort, point};

pub(super) struct Line<'a> {
    /// The first two numbers of its path.
    pub indexes: [Option<u32>; 2],
    /// The last word of its path; empty if it has none.
    pub group: &'a [u8],
    pub label: Key,
    pub value: &'a [u8],
}

/// A name in lower case, without the byte that parts its words.
pub(super) struct Key {
    bytes: [u8; 40],
    length: usize,
}

impl Key {
    /// Of `name` up to any colon. `None` if it is longer than any that is wanted.
    pub fn new(name: &[u8], gap: u8) -> Option<Self> {
        Self::until_colon(name, gap).map(|(key, _)| key)
    }

    fn until_colon(text: &[u8], gap: u8) -> Option<(Self, &[u8])> {
        let (mut bytes, mut length, mut rest) = ([0; 40], 0, text.iter());
        for &byte in rest.by_ref().take_while(|&&byte| byte != b':') {
            *bytes.get_mut(length)? = byte.to_ascii_lowercase();
            length += usize::from(byte != gap);
        }
        Some((Self { bytes, length }, rest.as_slice()))
    }
}

impl Deref for Key {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

impl<'a> Line<'a> {
    /// A pasted excerpt may be indented or quoted.
    #[inline]
    pub fn read(mut text: &'a [u8]) -> Option<Self> {
        let (mut indexes, mut group) = ([None; 2], &text[..0]);
        loop {
            let close = match text.first()? {
                b' ' | b'\t' | b'>' => {
                    text = &text[1..];
                    continue;
                }
                b'[' => b']',
                b'(' => b')',
                _ => break,
            };
            let end = text.iter().position(|&byte| byte == close)?;
            match (close, &mut indexes) {
                (b')', _) => group = &text[1..end],
                (_, [slot @ None, _] | [_, slot @ None]) => *slot = number(&text[1..end]),
                _ => {}
            }
            text = &text[end + 1..];
        }
        let (label, value) = Key::until_colon(text, b' ')?;
        Some(Self {
            indexes,
            group,
            label,
            value,
        })
    }

    /// From `530`, `530 (name)`, `Unit (3)` or `107943/1.5E-40`.
    pub fn number(&self) -> Option<u32> {
        let value = self.value.trim_ascii_start();
        let bracketed = || number(value.rsplit(|&byte| byte == b'(').next()?);
        match value.strip_prefix(b"-") {
            Some(digits) => number(digits).map(u32::wrapping_neg),
            None => number(value).or_else(bracketed),
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self.value.trim_ascii_start(), [b'T' | b't' | b'1', ..])
    }

    pub fn float(&self) -> Option<f32> {
        float(self.words().next()?)
    }

    /// `X: 1 Y: 2 Z: 3`, and the `O:` that may follow.
    pub fn place(&self) -> Option<(Point, Option<f32>)> {
        let mut floats = self.words().skip(1).step_by(2).map(float);
        let mut next = || floats.next().flatten();
        Some((point(next()?, next()?, next()?)?, next()))
    }

    /// Whether a guid or number is other than zero.
    pub fn is_set(&self) -> bool {
        self.hex().map_or_else(
            || self.number().is_some_and(|it| it != 0),
            |(bits, ..)| bits != 0,
        )
    }

    /// The entry of a short guid starts at this bit.
    pub fn guid(&self, entry_bit: u32) -> Guid {
        let Some((bits, digits, rest)) = self.hex() else {
            return Guid::default();
        };
        if digits <= 16 {
            return Guid::short(bits as u64, entry_bit);
        }
        // The type's number differs between builds, and its word does not.
        let rest = match rest.starts_with(b";") {
            true => memmem::find(rest, b"HighType:").map_or(rest, |at| &rest[at + 9..]),
            false => rest,
        };
        let mut words = rest
            .trim_ascii_start()
            .split(|byte| !byte.is_ascii_alphabetic());
        let sort = match words.next().unwrap_or_default() {
            b"Creature" | b"Vehicle" => Sort::Spawn(SpawnKind::Creature),
            b"GameObject" => Sort::Spawn(SpawnKind::GameObject),
            b"Player" => Sort::Player,
            _ => Sort::Other,
        };
        let entry = (bits >> 70) as u32 & 0x7F_FFFF;
        Guid { bits, entry, sort }
    }

    /// The first hexadecimal number, how many digits it has, and what follows.
    fn hex(&self) -> Option<(u128, usize, &[u8])> {
        let start = self.value.windows(2).position(|pair| pair == b"0x")?;
        let text = &self.value[start + 2..];
        let digits = text.iter().map_while(|&byte| char::from(byte).to_digit(16));
        let add = |(bits, count): (u128, usize), digit| (bits << 4 | u128::from(digit), count + 1);
        let (bits, count) = digits.fold((0, 0), add);
        Some((bits, count, &text[count..]))
    }

    fn words(&self) -> impl Iterator<Item = &[u8]> {
        self.value
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
    }
}

/// The digits that `text` starts with.
pub(in crate::read) fn number(text: &[u8]) -> Option<u32> {
    let mut digits = text.iter().map_while(|&byte| char::from(byte).to_digit(10));
    let first = digits.next()?;
    Some(digits.fold(first, |sum, digit| {
        sum.saturating_mul(10).saturating_add(digit)
    }))
}

/// Some machines print a decimal comma.
fn float(word: &[u8]) -> Option<f32> {
    let word = str::from_utf8(word).ok()?;
    word.parse()
        .or_else(|_| word.replace(',', ".").parse())
        .ok()
}
