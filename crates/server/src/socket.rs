//! A WebSocket of JSON texts, with a rate limit on reads and a timeout on writes.

use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket, WebSocketUpgrade, close_code};
use serde::Serialize;
use tokio::time::{Instant, sleep_until, timeout};

use crate::limits;

/// The default buffers of 128 KiB would be most of a session's memory.
const BUFFER_BYTES: usize = 4096;
/// Only writing to a connection shows that its other end is gone.
const PING_INTERVAL: Duration = Duration::from_secs(20);

pub fn limit(upgrade: WebSocketUpgrade, message_bytes: usize) -> WebSocketUpgrade {
    upgrade
        .max_message_size(message_bytes)
        .max_frame_size(message_bytes)
        .read_buffer_size(BUFFER_BYTES)
        .write_buffer_size(BUFFER_BYTES)
}

pub fn encode(message: &impl Serialize) -> Utf8Bytes {
    let json = serde_json::to_string(message).expect("messages are plain data");
    // Exactly as long as it has to be, since a backlog may keep it.
    String::from(json.into_boxed_str()).into()
}

/// Why a socket is of no more use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ended {
    /// The client said that it is done.
    Closed,
    Dropped,
}

pub struct Socket {
    socket: WebSocket,
    /// When the present second began, and how many messages it has had.
    second: (Instant, u32),
    sent_at: Instant,
}

impl Socket {
    pub fn new(socket: WebSocket) -> Self {
        let now = Instant::now();
        Self {
            socket,
            second: (now, 0),
            sent_at: now,
        }
    }

    /// The next text. Nothing is lost when this is cancelled.
    pub async fn receive(&mut self) -> Result<Utf8Bytes, Ended> {
        loop {
            self.wait_for_turn().await;
            let message = self.socket.recv().await;
            self.second.1 += 1;
            match message.ok_or(Ended::Dropped)? {
                Ok(Message::Text(text)) => return Ok(text),
                Ok(Message::Ping(_) | Message::Pong(_)) => {}
                Ok(Message::Close(frame)) => {
                    // Reading further completes the closing handshake.
                    timeout(limits::SEND_TIME, self.socket.recv()).await.ok();
                    let is_done = frame.is_none_or(|frame| frame.code == close_code::NORMAL);
                    return Err(if is_done {
                        Ended::Closed
                    } else {
                        Ended::Dropped
                    });
                }
                Ok(Message::Binary(_)) => {
                    return Err(self
                        .close(close_code::UNSUPPORTED, "send JSON as text")
                        .await);
                }
                Err(_) => {
                    let reason = "a message was too long or malformed";
                    return Err(self.close(close_code::POLICY, reason).await);
                }
            }
        }
    }

    pub async fn send(&mut self, text: Utf8Bytes) -> Result<(), Ended> {
        let transfer = Duration::from_secs((text.len() / limits::SLOWEST_BYTES_PER_SECOND) as u64);
        self.write(Message::Text(text), transfer).await
    }

    pub async fn keep_alive(&mut self) -> Result<(), Ended> {
        if self.sent_at.elapsed() < PING_INTERVAL {
            return Ok(());
        }
        self.write(Message::Ping(Default::default()), Duration::ZERO)
            .await
    }

    pub async fn close(&mut self, code: u16, reason: &'static str) -> Ended {
        let reason = reason.into();
        let frame = Message::Close(Some(CloseFrame { code, reason }));
        self.write(frame, Duration::ZERO).await.ok();
        Ended::Dropped
    }

    pub async fn close_for_shutdown(&mut self) -> Ended {
        self.close(close_code::AWAY, "the server is shutting down")
            .await
    }

    async fn write(&mut self, message: Message, transfer: Duration) -> Result<(), Ended> {
        self.sent_at = Instant::now();
        match timeout(limits::SEND_TIME + transfer, self.socket.send(message)).await {
            Ok(Ok(())) => Ok(()),
            _ => Err(Ended::Dropped),
        }
    }

    async fn wait_for_turn(&mut self) {
        let (began, messages) = self.second;
        if messages >= limits::MESSAGES_PER_SECOND {
            sleep_until(began + Duration::from_secs(1)).await;
            self.second = (Instant::now(), 0);
        }
    }
}
