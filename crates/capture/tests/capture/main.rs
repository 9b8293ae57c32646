//! The readers, on files made here and on the corpus's.

#[macro_use]
extern crate testkit;

mod corpus;
mod damage;
mod log;
mod text;

use std::io::Cursor;

use phasescope_capture::{Capture, Event, ReadError, Reader};

fn try_read(bytes: impl Into<Vec<u8>>) -> Result<Capture, ReadError> {
    Reader::new("capture", Box::new(Cursor::new(bytes.into())))?.finish()
}

#[track_caller]
fn read(bytes: impl Into<Vec<u8>>) -> Capture {
    try_read(bytes).unwrap()
}

fn events(capture: &Capture) -> Vec<Event> {
    let entries = capture.plays.iter().flat_map(|play| &play.entries);
    entries.map(|entry| entry.2).collect()
}

fn main() {
    testkit::harness::run();
}
