//! The two servers, each in a process of its own that tells its port, and its memory when asked.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::WebSocket;
use axum::routing::get;
use axum::serve::ListenerExt;
use phasescope_engine::api::SavedSession;
use phasescope_engine::{Loading, Project};
use phasescope_server::{Follower, Inputs, Listener, Server, Site};

use crate::Result;

pub const PATH: &str = "/api/v1/session";

pub struct Host {
    child: Child,
    answers: BufReader<ChildStdout>,
    pub port: u16,
}

impl Host {
    pub fn start(kind: &str, sources: &[PathBuf]) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["--host", kind]).args(sources);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(child.stdout.take().ok_or("no output")?);
        let mut host = Self {
            child,
            answers,
            port: 0,
        };
        host.port = host.answer()?.try_into()?;
        Ok(host)
    }

    /// Resident, in bytes.
    pub fn memory(&mut self) -> Result<usize> {
        writeln!(self.child.stdin.as_ref().ok_or("no input")?)?;
        self.answer()
    }

    fn answer(&mut self) -> Result<usize> {
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        Ok(line.trim().parse()?)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // This closes its input first, which ends it.
        self.child.wait().ok();
    }
}

/// The child's side.
pub fn run(kind: &str, sources: &[PathBuf]) -> Result<()> {
    if kind == "echo" {
        let runtime = tokio::runtime::Runtime::new()?;
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))?;
        let port = listener.local_addr()?.port();
        // With the same small buffers as ours, or it would look far larger.
        let connect = async |upgrade: WebSocketUpgrade| {
            upgrade
                .read_buffer_size(4096)
                .write_buffer_size(4096)
                .on_upgrade(echo)
        };
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        runtime.spawn(
            axum::serve(listener, axum::Router::new().route(PATH, get(connect))).into_future(),
        );
        return tell(port);
    }
    let listener = Listener::bind("0", None)?;
    let port = listener.address.port();
    let follower = Follower::new(Inputs::open(sources)?, Arc::new(|_| {}));
    let project = Loading::new(follower.sources(), &Project::default()).finish();
    let _server = Server::start(
        listener,
        follower,
        project.into(),
        SavedSession::default(),
        Site::default(),
    )?;
    tell(port)
}

async fn echo(mut socket: WebSocket) {
    while let Some(Ok(message)) = socket.recv().await
        && socket.send(message).await.is_ok()
    {}
}

fn tell(port: u16) -> Result<()> {
    println!("{port}");
    for _ in io::stdin().lines() {
        let memory = memory_stats::memory_stats().ok_or("this system does not tell its memory")?;
        println!("{}", memory.physical_mem);
    }
    Ok(())
}
