//! Version 1 of the session protocol. Fields and messages may be added, and none may change or go.

use phasescope_core::{Event, Login, Rules, Scope, TriggerRules};
use phasescope_engine::api::{ChangedTable, OtherPlayer};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Incoming {
    Login(Box<LoginRequest>),
    Resume { session: String, seq: u64 },
    Command(String),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LoginRequest {
    pub rules: Option<Rules>,
    pub triggers: Option<TriggerRules>,
    pub as_shipped: Option<bool>,
    pub player: Login,
    pub scope: Scope,
    pub name: Option<String>,
    pub party: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Outgoing<'a> {
    Welcome {
        /// The secret that resumes it.
        session: &'a str,
        player: u32,
        rules: Rules,
        events: Vec<Event>,
    },
    /// The answer to a command that ran.
    Events { events: Vec<Event> },
    /// The answer to any other message.
    Error { message: String },
    /// Follows the messages that a resume sent again.
    Resumed,
    Players {
        seen: Vec<&'a OtherPlayer>,
        gone: Vec<u32>,
    },
    /// The data changed. The events start with `map`, so they replace all that the client knew.
    Reloaded {
        changes: &'a [ChangedTable],
        rules: Rules,
        events: Vec<Event>,
    },
    /// Why the last good world is still in use; `None` once that is over.
    Trouble { message: Option<&'a str> },
}

#[derive(Serialize)]
pub struct Numbered<'a> {
    pub seq: u64,
    #[serde(flatten)]
    pub message: &'a Outgoing<'a>,
}
