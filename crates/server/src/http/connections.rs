//! Accepts connections, and closes the idle ones, which `axum::serve` would keep for ever.

use std::pin::pin;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{oneshot, watch};

use crate::limits;

/// Serves until `stop`, and then until the requests under way are answered.
pub async fn serve(mut socket: TcpListener, router: Router, mut stop: oneshot::Receiver<()>) {
    let stopping = watch::Sender::new(());
    loop {
        tokio::select! {
            (stream, _) = Listener::accept(&mut socket) => {
                tokio::spawn(converse(stream, router.clone(), stopping.subscribe()));
            }
            _ = &mut stop => break,
        }
    }
    drop(socket);
    stopping.send_replace(());
    stopping.closed().await;
}

/// A connection that fails concerns only its client.
async fn converse(stream: TcpStream, router: Router, mut stopping: watch::Receiver<()>) {
    stream.set_nodelay(true).ok();
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limits::IDLE_TIME)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
        .with_upgrades();
    let mut connection = pin!(connection);
    tokio::select! {
        _ = connection.as_mut() => return,
        _ = stopping.changed() => connection.as_mut().graceful_shutdown(),
    }
    connection.await.ok();
}
