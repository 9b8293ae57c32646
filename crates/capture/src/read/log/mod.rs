//! The PKT 3.1 container, as the servers' `PacketLog` writes it.

mod body;
mod cataclysm;
mod update;
mod wire;
mod wrath;

use std::hash::BuildHasher;
use std::io::{self, BufReader, Read};

use rustc_hash::FxBuildHasher;

use super::message::{CATACLYSM, Kind, WRATH};
use super::recorder::Recorder;
use super::{Input, ReadError};
use crate::{Capture, Form};
use wire::Wire;

const STEP_BYTES: u64 = 1 << 20;
/// No server sends a longer packet, packed or not.
const PACKET_BYTES: u32 = 16 << 20;
const RECORD_HEAD: usize = 20;
/// A client's address and port, which an emulator puts before each packet.
const PEER_BYTES: usize = 20;

/// What differs between the two builds.
struct Dialect {
    build: u32,
    /// By direction (true from the client) and opcode.
    kind: fn(bool, u32) -> Option<Kind>,
    entry_bit: u32,
    fields: update::Fields,
}

/// The build in which this opcode is a packet of this kind.
pub(super) fn build_of(is_from_client: bool, opcode: u32, kind: Kind) -> Option<u32> {
    let mut dialects = [&wrath::DIALECT, &cataclysm::DIALECT].into_iter();
    let own = dialects.find(|dialect| (dialect.kind)(is_from_client, opcode) == Some(kind));
    own.map(|dialect| dialect.build)
}

pub(super) struct Log {
    input: BufReader<Input>,
    dialect: &'static Dialect,
    recorder: Recorder,
    /// The last tick, and the milliseconds up to it. Ticks wrap.
    clock: Option<(u32, i64)>,
    body: Vec<u8>,
}

impl Log {
    pub fn open(input: Input) -> Result<Self, ReadError> {
        let mut input = BufReader::with_capacity(64 << 10, input);
        let mut head = [0; 66];
        input.read_exact(&mut head).map_err(|_| cut("its header"))?;
        if head[3..5] != [1, 3] {
            return Err(ReadError::Version(head[4], head[3]));
        }
        let dialect = match word(&head, 6) {
            WRATH => &wrath::DIALECT,
            CATACLYSM => &cataclysm::DIALECT,
            other => return Err(ReadError::Build(other)),
        };
        skip(&mut input, word(&head, 62).into())?;
        let mut recorder = Recorder::default();
        recorder.capture = Capture {
            form: Form::Pkt,
            build: Some(dialect.build),
            uses_masks: Some(dialect.build == WRATH),
            is_server_log: head[5] == b'T',
            ..Capture::default()
        };
        Ok(Self {
            input,
            dialect,
            recorder,
            clock: None,
            body: Vec::new(),
        })
    }

    /// Returns whether there may be more.
    pub fn step(&mut self) -> io::Result<bool> {
        let mut done = 0;
        while done < STEP_BYTES {
            let Some(length) = self.record()? else {
                return Ok(false);
            };
            done += length;
            self.recorder.capture.packets = self.recorder.capture.packets.saturating_add(1);
        }
        Ok(true)
    }

    pub fn finish(&mut self) -> Capture {
        self.recorder.finish()
    }

    /// Reads one, and gives its length.
    fn record(&mut self) -> io::Result<Option<u64>> {
        let mut head = [0; RECORD_HEAD];
        if self.input.read(&mut head[..1])? == 0 {
            return Ok(None);
        }
        self.fill(&mut head[1..])?;
        let (extra, length) = (word(&head, 12), word(&head, 16));
        if !head[..4].iter().all(u8::is_ascii_graphic)
            || length < 4
            || extra.max(length) > PACKET_BYTES
        {
            return Err(io::Error::other("it is damaged here"));
        }
        let mut peer = [0; PEER_BYTES];
        let has_peer = self.recorder.capture.is_server_log && extra as usize >= PEER_BYTES;
        let known = if has_peer { PEER_BYTES } else { 0 };
        self.fill(&mut peer[..known])?;
        skip(&mut self.input, u64::from(extra) - known as u64)?;
        let mut opcode = [0; 4];
        self.fill(&mut opcode)?;
        let (opcode, size) = (word(&opcode, 0), length - 4);
        let kind = match &head[..4] {
            b"SMSG" => (self.dialect.kind)(false, opcode),
            b"CMSG" => (self.dialect.kind)(true, opcode),
            _ => None,
        };
        match kind {
            None => skip(&mut self.input, size.into())?,
            Some(kind) => {
                let mut body = std::mem::take(&mut self.body);
                body.resize(size as usize, 0);
                self.fill(&mut body)?;
                self.begin(word(&head, 8), &peer);
                let (wire, recorder) = (Wire::new(&body), &mut self.recorder);
                if let Err(reason) = body::read(self.dialect, kind, opcode, wire, recorder) {
                    recorder.fail(kind, reason);
                }
                self.body = body;
            }
        }
        Ok(Some(
            RECORD_HEAD as u64 + u64::from(extra) + u64::from(length),
        ))
    }

    fn begin(&mut self, tick: u32, peer: &[u8; PEER_BYTES]) {
        let (last, passed) = self.clock.unwrap_or((tick, 0));
        let now = passed + i64::from(tick.wrapping_sub(last).cast_signed());
        self.clock = Some((tick, now));
        let peer = (
            FxBuildHasher.hash_one(&peer[..16]),
            FxBuildHasher.hash_one(peer),
        );
        self.recorder
            .begin(self.recorder.capture.packets, Some(now), peer);
    }

    fn fill(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.input
            .read_exact(bytes)
            .map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => cut("a packet"),
                _ => error,
            })
    }
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([0, 1, 2, 3].map(|index| bytes[at + index]))
}

fn skip(input: &mut impl Read, length: u64) -> io::Result<()> {
    match io::copy(&mut input.take(length), &mut io::sink())? == length {
        true => Ok(()),
        false => Err(cut("a packet")),
    }
}

fn cut(inside: &str) -> io::Error {
    io::Error::other(format!(
        "it ends inside {inside}: it was cut off, or is still being written"
    ))
}
