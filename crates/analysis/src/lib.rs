//! Explanations, and questions over many player states.
//!
//! Internal to Phasescope: its interface may change in any release.

mod explanation;
mod subject;
mod text;
pub mod why;
pub mod words;

pub use explanation::{Explanation, Node};
pub use subject::Subject;
pub use text::{Link, Piece, Text, counted, grouped};
