//! Shared links and stored sessions, opened on the demo.

#![no_main]

use phasescope_engine::question;
use phasescope_fuzz::{answer, demo};

type Bookmark = phasescope_engine::Bookmark<serde_json::Value>;

libfuzzer_sys::fuzz_target!(|input: &str| {
    drop(Bookmark::from_fragment(&format!("#session={input}")));
    if let Ok(bookmark) = Bookmark::from_json(input) {
        let mut engine = demo();
        answer(&mut engine, question::Replay(bookmark.saved));
        bookmark
            .selection
            .into_iter()
            .for_each(|subject| answer(&mut engine, question::Inspect(subject)));
    }
});
