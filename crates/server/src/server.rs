//! A running server, from its start to a clean end.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use phasescope_engine::Project;
use phasescope_engine::api::SavedSession;
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::follow::Following;
use crate::http::{self, Guard};
use crate::hub::{self, Hub};
use crate::{Follower, Listener, Site, limits};

/// How long clients get to finish when the server stops.
const GRACE: Duration = Duration::from_secs(3);

/// It serves on threads of its own. Dropping it says goodbye to every client.
pub struct Server {
    hub: Arc<Hub>,
    running: Option<(Runtime, JoinHandle<()>, oneshot::Sender<()>)>,
    _following: Following,
}

impl Server {
    /// `project` is what the follower's sources loaded into, and `defaults` a new character
    /// under the rules for clients that name none.
    pub fn start(
        listener: Listener,
        follower: Follower,
        project: Arc<Project>,
        defaults: SavedSession,
        site: Site,
    ) -> io::Result<Self> {
        // A process starts with room for 256 or 1,024 sockets. If raising that fails, fewer clients fit.
        rlimit::increase_nofile_limit(4 * limits::SESSIONS as u64).ok();
        let runtime = Builder::new_multi_thread()
            .enable_all()
            .thread_stack_size(phasescope_parallel::STACK_BYTES)
            .build()?;
        let (run, is_demo) = (hub::random(), follower.is_demo());
        let (snapshots, following) = follower.start(project, run);
        let hub = Arc::new(Hub::new(snapshots, run, is_demo, site, defaults));

        let Listener {
            socket,
            token,
            address,
        } = listener;
        let router = http::router(
            hub.clone(),
            Guard {
                token,
                port: address.port(),
            },
        );
        let socket = runtime.block_on(async { TcpListener::from_std(socket) })?;
        let (stop, stopped) = oneshot::channel();
        let serving = runtime.spawn(http::serve(socket, router, stopped));
        Ok(Self {
            hub,
            running: Some((runtime, serving, stop)),
            _following: following,
        })
    }

    /// Serves until Ctrl+C, or until the system asks the program to end. `ready` is called once
    /// either would be heard.
    pub fn run_until_interrupted(self, ready: impl FnOnce()) -> io::Result<()> {
        let Some((runtime, ..)) = &self.running else {
            return Ok(());
        };
        runtime.block_on(async {
            #[cfg(unix)]
            let (mut interrupt, mut end) = {
                use tokio::signal::unix::{SignalKind, signal};
                (
                    signal(SignalKind::interrupt())?,
                    signal(SignalKind::terminate())?,
                )
            };
            #[cfg(windows)]
            let (mut interrupt, mut end) = {
                use tokio::signal::windows::{ctrl_c, ctrl_close};
                (ctrl_c()?, ctrl_close()?)
            };
            ready();
            tokio::select! {
                _ = interrupt.recv() => Ok(()),
                _ = end.recv() => Ok(()),
            }
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let Some((runtime, serving, stop)) = self.running.take() else {
            return;
        };
        drop(stop);
        let finished = async { tokio::join!(serving, self.hub.close()) };
        runtime.block_on(async { tokio::time::timeout(GRACE, finished).await.ok() });
        runtime.shutdown_background();
    }
}
