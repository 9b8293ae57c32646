//! `ServerToClient: NAME (0xHEX) Length: N ConnIdx: N EP: ADDRESS:PORT Time: … Number: N`.

use std::hash::BuildHasher;

use memchr::memchr;
use rustc_hash::FxBuildHasher;

use super::line::{Key, number};
use crate::read::message::Kind;
use crate::read::recorder::Peer;

pub(super) struct Header<'a> {
    pub is_from_client: bool,
    pub is_bundled: bool,
    name: &'a [u8],
    rest: &'a [u8],
}

/// The rest of a header, which only wanted packets have read.
#[derive(Default)]
pub(super) struct Stamp {
    pub opcode: u32,
    pub number: Option<u32>,
    pub clock: Option<i64>,
    pub peer: Option<Peer>,
}

impl<'a> Header<'a> {
    pub fn read(line: &'a [u8]) -> Option<Self> {
        let (before, rest) = line.split_at(memchr(b':', line)?);
        let is_from_client = before.ends_with(b"ClientToServer");
        if !is_from_client && !before.ends_with(b"ServerToClient") {
            return None;
        }
        let rest = rest[1..].trim_ascii();
        let (name, rest) = rest.split_at(memchr(b' ', rest)?);
        let is_bundled = rest.ends_with(b"another packet)");
        Some(Self {
            is_from_client,
            is_bundled,
            name,
            rest,
        })
    }

    /// Names have gained and lost underscores over the years.
    pub fn kind(&self) -> Option<Kind> {
        let key = Key::new(self.name, b'_')?;
        let name = key.strip_prefix(b"msg").or(key.get(4..))?;
        if self.is_from_client {
            return match name {
                b"playerlogin" => Some(Kind::Login),
                _ => is_stride(name.strip_prefix(b"move")?).then_some(Kind::Move),
            };
        }
        Some(match name {
            b"updateobject" | b"compressedupdateobject" => Kind::Update,
            b"onmonstermove" | b"monstermove" | b"monstermovetransport" => Kind::Spline,
            b"auraupdate" => Kind::Aura,
            b"auraupdateall" => Kind::AllAuras,
            b"destroyobject" => Kind::Destroy,
            b"phaseshiftchange" | b"setphaseshift" | b"setphaseshiftchange" => Kind::Phases,
            b"loginverifyworld" => Kind::Verify,
            b"newworld" => Kind::NewWorld,
            b"initworldstates" => Kind::Zone,
            b"moveteleport" | b"moveteleportack" => Kind::Teleport,
            b"questgiverquestcomplete" => Kind::Rewarded,
            b"logoutcomplete" => Kind::Logout,
            _ => return None,
        })
    }

    pub fn stamp(&self) -> Stamp {
        let mut stamp = Stamp::default();
        let mut words = self.rest.split(|&byte| byte == b' ').peekable();
        while let Some(word) = words.next() {
            match (word, words.peek().copied()) {
                ([b'(', b'0', b'x', digits @ .., b')'], _) => {
                    let digits = str::from_utf8(digits).unwrap_or_default();
                    stamp.opcode = u32::from_str_radix(digits, 16).unwrap_or(0);
                }
                (b"EP:", Some(peer)) if !peer.is_empty() && peer != b"Time:" => {
                    let port = peer.iter().rposition(|&byte| byte == b':').unwrap_or(0);
                    let hash = |bytes| FxBuildHasher.hash_one(bytes);
                    stamp.peer = Some((hash(&peer[..port]), hash(peer)));
                }
                (b"Time:", Some(date)) => stamp.clock = words.nth(1).and_then(|it| clock(date, it)),
                (b"Number:", Some(digits)) => stamp.number = number(digits),
                _ => {}
            }
        }
        stamp
    }
}

/// Whether a client's `MOVE_…` packet is one of those in which it says where it is.
fn is_stride(name: &[u8]) -> bool {
    let is_plain = matches!(
        name,
        b"heartbeat" | b"jump" | b"fallland" | b"setfacing" | b"setpitch"
    );
    is_plain
        || (name.starts_with(b"start") || name.starts_with(b"stop")) && !name.ends_with(b"cheat")
}

/// Milliseconds, from `MM/dd/yyyy` and `HH:mm:ss.fff` with any separators.
fn clock(date: &[u8], time: &[u8]) -> Option<i64> {
    let parts = [date, time]
        .into_iter()
        .flat_map(|it| it.split(|byte| !byte.is_ascii_digit()));
    let mut parts = parts.map(|part| number(part).map(|it| i64::from(it.min(9999))));
    let mut next = || parts.next().flatten();
    let (month, day, year) = (next()?, next()?, next()?);
    // With March as the first month, the leap day is the last.
    let (year, month) = if month < 3 {
        (year - 1, month + 9)
    } else {
        (year, month - 3)
    };
    let days = 365 * year + year / 4 + (153 * month + 2) / 5 + day;
    let seconds = ((24 * days + next()?) * 60 + next()?) * 60 + next()?;
    Some(1000 * seconds + next().unwrap_or(0))
}
