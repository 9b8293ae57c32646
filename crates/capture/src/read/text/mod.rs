//! WowPacketParser's text. Unwanted packets and blocks are passed over by a search for the next,
//! and never split into lines.

mod header;
mod line;
mod small;
mod update;

use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr, memrchr};

use super::log::build_of;
use super::message::{Kind, WRATH};
use super::recorder::Recorder;
use crate::Capture;
use header::Header;
use line::{Line, number};
use small::Small;
use update::Update;

/// Only a packet's header has this.
static HEADER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(") Length: "));
static BLOCK: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("UpdateType: "));
static THROWN: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("Exception"));
static LEFT_OVER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("Packet not fully read!"));

/// The first build that sends phases as a list.
const FIRST_WITH_IDS: u32 = 13623;

#[derive(Default)]
pub(super) struct Text {
    recorder: Recorder,
    /// The wanted packet that is being read.
    kind: Option<Kind>,
    small: Small,
    update: Update,
}

/// What a `# Detected build: V4_3_4_15595` line says: the major version and the build.
pub(super) fn stated_build(line: &[u8]) -> Option<(u32, u32)> {
    let name = line.trim_ascii().strip_prefix(b"# Detected build: V")?;
    Some((
        number(name)?,
        number(name.rsplit(|&byte| byte == b'_').next()?)?,
    ))
}

impl Text {
    pub fn read(&mut self, mut block: &[u8]) {
        let mut from = 0;
        while let Some(found) = HEADER.find(&block[from..]) {
            let (start, end) = line_around(block, from + found);
            from = end;
            if let Some(header) = Header::read(&block[start..end]) {
                self.body(&block[..start]);
                self.close();
                self.open(&header);
                (block, from) = (&block[end..], 0);
            }
        }
        self.body(block);
    }

    pub fn finish(&mut self) -> Capture {
        self.close();
        let mut capture = self.recorder.finish();
        let by_build = capture.build.map(|build| build < FIRST_WITH_IDS);
        capture.uses_masks = capture.uses_masks.or(by_build);
        capture
    }

    fn open(&mut self, header: &Header<'_>) {
        let capture = &mut self.recorder.capture;
        let count = capture.packets;
        capture.packets = count.saturating_add((!header.is_bundled).into());
        self.kind = header.kind();
        let Some(kind) = self.kind else { return };
        let stamp = header.stamp();
        capture.is_server_log |= stamp.peer.is_some();
        if capture.build.is_none() {
            capture.build = build_of(header.is_from_client, stamp.opcode, kind);
        }
        let (number, peer) = (
            stamp.number.unwrap_or(count),
            stamp.peer.unwrap_or_default(),
        );
        self.recorder.begin(number, stamp.clock, peer);
        self.small.clear();
        let is_wrath = self.recorder.capture.build == Some(WRATH);
        self.update.start(is_wrath);
    }

    fn close(&mut self) {
        match self.kind.take() {
            None => {}
            Some(Kind::Update) => self.update.finish(&mut self.recorder),
            Some(kind) => self.small.finish(kind, &mut self.recorder),
        }
    }

    fn body(&mut self, mut text: &[u8]) {
        if self.recorder.capture.packets == 0
            && let Some((major, build)) = text.split(|&byte| byte == b'\n').find_map(stated_build)
        {
            self.recorder.capture.build = Some(build);
            self.update.set_version(major);
        }
        let Some(kind) = self.kind else { return };
        let thrown = THROWN.find_iter(text).map(|at| (at, line_around(text, at)));
        // Nothing but the name of the exception's type stands before it in its line.
        let is_type = |name: &[u8]| {
            name.trim_ascii()
                .iter()
                .all(|&it| it == b'.' || it.is_ascii_alphabetic())
        };
        let thrown = thrown
            .take(4)
            .find(|&(at, (start, _))| is_type(&text[start..at]));
        let is_overlong = LEFT_OVER.find(text).is_some();
        text = &text[..thrown.map_or(text.len(), |(_, (start, _))| start)];

        while !text.is_empty() {
            if kind == Kind::Update && self.update.is_skipping() {
                let Some(next) = BLOCK.find(text) else { break };
                text = &text[line_around(text, next).0..];
            }
            let end = memchr(b'\n', text).map_or(text.len(), |end| end + 1);
            let line = Line::read(&text[..end]);
            text = &text[end..];
            match (line, kind) {
                (Some(line), Kind::Update) => self.update.read(&line, &mut self.recorder),
                (Some(line), _) if !self.small.read(kind, &line) => break,
                _ => {}
            }
        }
        if thrown.is_some() {
            self.kind = None;
            self.recorder.fail(kind, "the parser failed on it");
        } else if is_overlong {
            self.close();
            self.recorder
                .fail(kind, "the parser did not read it to its end");
        }
    }
}

/// The start of the line that holds `at`, and of the next.
fn line_around(text: &[u8], at: usize) -> (usize, usize) {
    let start = memrchr(b'\n', &text[..at]).map_or(0, |before| before + 1);
    let end = memchr(b'\n', &text[at..]).map_or(text.len(), |end| at + end + 1);
    (start, end)
}
