//! Explanations, and questions over many player states.
//!
//! Internal to Phasescope: its interface may change in any release.

pub mod author;
pub mod browse;

pub mod compare;
pub mod diff;
mod explanation;
pub mod gm;
pub mod how;
mod indexes;
pub mod lint;
pub mod logic;
mod memo;
mod needs;
mod passages;
mod quest_graph;
mod reachability;
mod remoteness;
mod resumable;
mod sight_rule;
mod sources;
pub mod storyline;
mod subject;
pub mod supply;
mod text;
mod timeline;
mod travel;
pub mod why;
pub mod words;

pub use explanation::{Explanation, Node};
pub use quest_graph::QuestGraph;
pub use remoteness::remoteness;
pub use resumable::{Resumable, pause, run_to_end};
pub use subject::Subject;
pub use text::{Link, Piece, Text, counted, grouped};
