//! Hosts the viewer and sessions over HTTP and WebSocket, and reads live databases.
//!
//! Internal to Phasescope: its interface may change in any release. Its routes under `/api/v1`
//! do not; docs/server.md describes them.

mod follow;
mod http;
mod hub;
mod inputs;
pub mod limits;
mod listener;
mod roster;
mod server;
mod session;
mod site;
mod socket;
mod viewer;

use std::sync::Arc;

pub use follow::Follower;
pub use inputs::{InputError, Inputs};
pub use listener::{ListenError, Listener};
use phasescope_engine::api::ChangedTable;
pub use server::Server;
pub use site::Site;

/// What the person who runs the server should know.
pub enum News<'a> {
    Reloaded(&'a [ChangedTable]),
    /// The last good world stays, for these reasons: one a line.
    Trouble(&'a str),
    Recovered,
    /// Some edits will not be noticed, for this reason.
    Unwatched(&'a str),
}

pub type Log = Arc<dyn Fn(News) + Send + Sync>;
