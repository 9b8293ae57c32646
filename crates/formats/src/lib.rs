//! Checked readers for World of Warcraft client files.

#![no_std]
