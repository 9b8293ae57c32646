//! The Phasescope page.

fn main() {}
