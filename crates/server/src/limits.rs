//! What one client may ask of the server. docs/server.md states the same figures.

use std::time::Duration;

/// Sessions at once, counting those that wait to be resumed.
pub const SESSIONS: usize = 2000;
/// Open pages at once. Each has a thread.
pub const VIEWERS: usize = 32;
/// Questions of the JSON API that are worked on at once, and how many more may wait.
pub const QUESTIONS: usize = 4;
pub const WAITING_QUESTIONS: usize = 64;
/// Logins, moves and replays of sessions that run at once. They can read terrain.
pub const SLOW_COMMANDS: usize = 16;

pub const SESSION_MESSAGE_BYTES: usize = 64 << 10;
pub const QUESTION_BYTES: usize = 1 << 20;
/// A page sends pasted SQL too.
pub const VIEWER_MESSAGE_BYTES: usize = 32 << 20;
pub const NAME_CHARACTERS: usize = 48;

/// Messages that are read from one socket in a second. More wait their turn.
pub const MESSAGES_PER_SECOND: u32 = 200;
/// Long jobs that one page may have running.
pub const VIEWER_JOBS: usize = 32;
/// Other players that one player is told of, nearest first.
pub const OTHER_PLAYERS: usize = 50;

/// How much of its latest output a session keeps for a resume.
pub const BACKLOG_MESSAGES: usize = 256;
pub const BACKLOG_BYTES: usize = 256 << 10;

/// How long a connection may take to send a request, or wait before its next one.
pub const IDLE_TIME: Duration = Duration::from_secs(10);
/// How long a new socket may stay silent.
pub const LOGIN_TIME: Duration = Duration::from_secs(10);
/// How long a client may leave a message unread, once the network's buffers are full.
pub const SEND_TIME: Duration = Duration::from_secs(10);
/// A long message gets more time, at this rate.
pub const SLOWEST_BYTES_PER_SECOND: usize = 128 << 10;
/// How long a session outlives its connection.
pub const RESUME_TIME: Duration = Duration::from_secs(60);
