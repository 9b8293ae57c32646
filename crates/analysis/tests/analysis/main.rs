//! The searches over many states, on worlds built in memory.

mod how;
mod resumable;
mod small_world;
mod storyline;
