//! Sessions over a WebSocket. Each is one task, which outlives its connection for a while.

mod outbox;
mod player;
mod protocol;
mod running;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::ws::close_code;
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use phasescope_engine::api::Failure;
use tokio::sync::mpsc;
use tokio::time::timeout;

use self::protocol::{Incoming, Outgoing};
use self::running::Running;
use crate::hub::Hub;
use crate::limits;
use crate::socket::{self, Socket};

/// A new connection for a session, and the last message that its client has.
type Reconnection = (Socket, u64);

/// The running sessions, by their secrets.
#[derive(Default)]
pub struct Sessions(Mutex<HashMap<String, mpsc::Sender<Box<Reconnection>>>>);

impl Sessions {
    fn lock(&self) -> MutexGuard<'_, HashMap<String, mpsc::Sender<Box<Reconnection>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub async fn connect(State(hub): State<Arc<Hub>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = socket::limit(upgrade, limits::SESSION_MESSAGE_BYTES);
    upgrade.on_upgrade(|socket| greet(hub, Socket::new(socket)))
}

async fn greet(hub: Arc<Hub>, mut socket: Socket) {
    let first = match timeout(limits::LOGIN_TIME, socket.receive()).await {
        Ok(Ok(text)) => parse(&text),
        Ok(Err(_)) => return,
        Err(_) => Err(Failure::new("no `login` or `resume` came in time")),
    };
    match first {
        Ok(Incoming::Login(request)) => match Running::log_in(hub, *request).await {
            Ok((running, events)) => running.run(socket, events).await,
            Err(failure) => refuse(socket, failure).await,
        },
        Ok(Incoming::Resume { session, seq }) => resume(&hub, &session, (socket, seq)).await,
        Ok(Incoming::Command(_)) => refuse(socket, Failure::new("send `login` first")).await,
        Err(failure) => refuse(socket, failure).await,
    }
}

async fn resume(hub: &Hub, secret: &str, reconnection: Reconnection) {
    let door = hub.sessions.lock().get(secret).cloned();
    let (socket, _) = match door {
        Some(door) => match door.send(Box::new(reconnection)).await {
            Ok(()) => return,
            Err(unsent) => *unsent.0,
        },
        None => reconnection,
    };
    refuse(socket, Failure::new("that session has ended; log in again")).await;
}

/// The error has no `seq`, since it belongs to no session.
async fn refuse(mut socket: Socket, Failure { message, .. }: Failure) {
    let error = socket::encode(&Outgoing::Error { message });
    if socket.send(error).await.is_ok() {
        socket.close(close_code::POLICY, "refused").await;
    }
}

fn parse(text: &str) -> Result<Incoming, Failure> {
    serde_json::from_str(text)
        .map_err(|error| Failure::new(format!("the message cannot be read: {error}")))
}
