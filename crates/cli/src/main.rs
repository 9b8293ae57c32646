//! A map viewer and phase debugger for World of Warcraft server emulators.

fn main() {}
