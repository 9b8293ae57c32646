//! Numbers a session's messages, and keeps the latest for a client that comes back.

use std::collections::VecDeque;

use axum::extract::ws::Utf8Bytes;

use super::protocol::{Numbered, Outgoing};
use crate::{limits, socket};

#[derive(Default)]
pub struct Outbox {
    kept: VecDeque<Utf8Bytes>,
    kept_bytes: usize,
    last_seq: u64,
}

impl Outbox {
    /// Returns the text to send.
    pub fn add(&mut self, message: &Outgoing) -> Utf8Bytes {
        self.last_seq += 1;
        let seq = self.last_seq;
        let text = socket::encode(&Numbered { seq, message });
        self.kept_bytes += text.len();
        while (self.kept.len() >= limits::BACKLOG_MESSAGES
            || self.kept_bytes > limits::BACKLOG_BYTES)
            && let Some(oldest) = self.kept.pop_front()
        {
            self.kept_bytes -= oldest.len();
        }
        self.kept.push_back(text.clone());
        text
    }

    /// Every message after `seq`, or `None` if they are not all kept.
    pub fn after(&self, seq: u64) -> Option<Vec<Utf8Bytes>> {
        let missed = usize::try_from(self.last_seq.checked_sub(seq)?).ok()?;
        let first = self.kept.len().checked_sub(missed)?;
        Some(self.kept.range(first..).cloned().collect())
    }
}
