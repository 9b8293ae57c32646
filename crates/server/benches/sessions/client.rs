//! The clients. They send on a fixed beat whether or not answers have come, so a stall shows in full.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::Result;
use crate::hosts::{Host, PATH};
use crate::plan::{Plan, digest};

pub const CHANGES_PER_SECOND: usize = 10;
const BEAT: Duration = Duration::from_millis(1000 / CHANGES_PER_SECOND as u64);
/// After this long without a message, what is missing counts as lost.
const PATIENCE: Duration = Duration::from_secs(30);

type Socket = WebSocketStream<TcpStream>;

#[derive(Default)]
pub struct Measured {
    pub latencies: Vec<Duration>,
    pub took: Duration,
    /// Of all messages, those about other players too.
    pub bytes: usize,
    /// Answers that were missing or wrong, and gaps in the numbering.
    pub lost: usize,
    /// What the server holds at the end, over what it held with one session.
    pub memory: usize,
}

pub fn run(host: &mut Host, plans: Vec<Plan>) -> Result<Measured> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let (mut sockets, mut memory_before) = (Vec::new(), None);
        for plan in &plans {
            sockets.push(log_in(host.port, plan).await?);
            if memory_before.is_none() {
                memory_before = Some(host.memory()?);
            }
        }
        let (start, count) = (Instant::now() + BEAT, plans.len() as u32);
        let spawn = |((socket, plan), index)| {
            tokio::spawn(play(socket, plan, start + BEAT * index / count))
        };
        let players = Vec::from_iter(sockets.into_iter().zip(plans).zip(0..).map(spawn));
        let (mut all, mut still_open) = (Measured::default(), Vec::new());
        for player in players {
            let (socket, one) = player.await??;
            still_open.push(socket);
            all.latencies.extend(one.latencies);
            (all.bytes, all.lost) = (all.bytes + one.bytes, all.lost + one.lost);
        }
        all.took = start.elapsed();
        all.memory = host.memory()?.saturating_sub(memory_before.unwrap_or(0));
        Ok(all)
    })
}

async fn log_in(port: u16, plan: &Plan) -> Result<Socket> {
    let stream = TcpStream::connect(("127.0.0.1", port)).await?;
    stream.set_nodelay(true)?;
    let config = WebSocketConfig::default().read_buffer_size(16 << 10);
    let url = format!("ws://127.0.0.1:{port}{PATH}");
    let (mut socket, _) = client_async_with_config(url, stream, Some(config)).await?;
    socket.send(Message::text(&plan.login)).await?;
    socket.next().await.ok_or("the login had no answer")??;
    Ok(socket)
}

async fn play(mut socket: Socket, plan: Plan, first_beat: Instant) -> Result<(Socket, Measured)> {
    let (mut measured, mut sent_at, mut last_seq) = (Measured::default(), Vec::new(), 1);
    while measured.latencies.len() < plan.steps.len() {
        let next_beat = first_beat + BEAT * sent_at.len() as u32;
        let message = tokio::select! {
            () = sleep_until(next_beat), if sent_at.len() < plan.steps.len() => {
                let (text, _) = &plan.steps[sent_at.len()];
                sent_at.push(Instant::now());
                socket.send(Message::text(text)).await?;
                continue;
            }
            message = timeout(PATIENCE, socket.next()) => message,
        };
        let text = match message {
            Ok(Some(Ok(Message::Text(text)))) => text,
            Ok(Some(Ok(_))) => continue,
            _ => break,
        };
        measured.bytes += text.len();
        let mut answer = text.as_str();
        if let Some((seq, rest)) = answer
            .strip_prefix(r#"{"seq":"#)
            .and_then(|rest| rest.split_once(','))
        {
            let seq: u64 = seq.parse()?;
            measured.lost += usize::from(seq != last_seq + 1);
            (last_seq, answer) = (seq, rest);
        }
        if !answer.starts_with(r#""type":"players""#) {
            let step = measured.latencies.len();
            measured
                .latencies
                .push(sent_at.get(step).ok_or("an answer came unasked")?.elapsed());
            measured.lost += usize::from(digest(answer) != plan.steps[step].1);
        }
    }
    measured.lost += plan.steps.len() - measured.latencies.len();
    Ok((socket, measured))
}
