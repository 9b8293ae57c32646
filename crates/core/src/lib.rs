//! Phasing and area-trigger rules of World of Warcraft server emulators.

#![no_std]
