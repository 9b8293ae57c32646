//! The web workers behind the Phasescope page.

fn main() {}
