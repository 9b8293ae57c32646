//! Every format of the client, and the server's map tiles.

#![no_main]

use phasescope_fuzz::{CLIENT_FILES, named};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((name, bytes)) = named(CLIENT_FILES, input) {
        drop(phasescope_formats::check(name, bytes).expect("the name is of a known format"));
    }
});
