//! Keeps the world in step with its sources, on a thread of its own.

mod disk;
mod snapshot;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use notify::RecommendedWatcher;
use phasescope_engine::Project;
use phasescope_files::Source;
use tokio::sync::watch;

use self::disk::DiskInput;
pub use self::snapshot::Snapshot;
use crate::inputs::{Database, Inputs, Origin};
use crate::{Log, News};

/// A save is several writes. It is taken to be over after this long without one.
const QUIET: Duration = Duration::from_millis(25);
/// The same for an empty or a large file, whose writer may be waiting for a database or a disk.
const LONG_QUIET: Duration = Duration::from_millis(120);
const LARGE_BYTES: u64 = 256 << 10;
/// Alerts that never pause are still looked into this often.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(400);

enum Alert {
    Paths(Vec<PathBuf>),
    /// The tables of the input with this index, or why they cannot be read.
    Database(usize, Result<Source, String>),
    Stop,
}

struct Input {
    /// `None` for the demo, and for a database, which has a thread of its own.
    disk: Option<DiskInput>,
    /// As they last could be opened.
    sources: Vec<Source>,
    error: Option<String>,
}

/// Watches the sources for changes. Make it before the first load, so that none is missed.
pub struct Follower {
    inputs: Vec<Input>,
    is_demo: bool,
    /// Whether a broken edit is loaded all the same.
    pub allows_broken: bool,
    alerts: Receiver<Alert>,
    /// Databases are polled for as long as this lives.
    sender: Arc<Sender<Alert>>,
    watcher: Option<RecommendedWatcher>,
    log: Log,
}

/// Stops the watching thread when it is dropped.
pub struct Following(Sender<Alert>);

impl Drop for Following {
    fn drop(&mut self) {
        self.0.send(Alert::Stop).ok();
    }
}

impl Follower {
    /// Without inputs, the demo is the source.
    pub fn new(inputs: Inputs, log: Log) -> Self {
        let (sender, alerts) = mpsc::channel();
        let mut follower = Self {
            inputs: Vec::new(),
            is_demo: inputs.opened.is_empty(),
            allows_broken: false,
            alerts,
            sender: Arc::new(sender),
            watcher: None,
            log,
        };
        for (index, (origin, sources)) in inputs.opened.into_iter().enumerate() {
            let disk = match origin {
                Origin::Disk(argument) => Some(DiskInput::new(argument, &sources)),
                Origin::Database(database) => {
                    let sender = Arc::downgrade(&follower.sender);
                    thread::spawn(move || poll(index, database, &sender));
                    None
                }
            };
            follower.inputs.push(Input {
                disk,
                sources,
                error: None,
            });
        }
        follower.watch();
        follower
    }

    pub fn sources(&self) -> Vec<Source> {
        if self.is_demo {
            return vec![phasescope_demo::source()];
        }
        let sources = self.inputs.iter().flat_map(|input| &input.sources);
        sources.cloned().collect()
    }

    pub(crate) fn is_demo(&self) -> bool {
        self.is_demo
    }

    /// `project` is what [`Follower::sources`] loaded into. `build` identifies the demo's files.
    pub(crate) fn start(
        self,
        project: Arc<Project>,
        build: u64,
    ) -> (watch::Receiver<Arc<Snapshot>>, Following) {
        let (publisher, snapshots) = watch::channel(Arc::new(Snapshot {
            project,
            serial: 1,
            files_tag: if self.is_demo {
                build
            } else {
                self.files_tag()
            },
            changes: Vec::new(),
            trouble: None,
        }));
        let following = Following(Sender::clone(&self.sender));
        let thread = thread::Builder::new().stack_size(phasescope_parallel::STACK_BYTES);
        thread
            .spawn(move || self.run(&publisher))
            .expect("a thread can be started");
        (snapshots, following)
    }

    fn run(mut self, publisher: &watch::Sender<Arc<Snapshot>>) {
        let mut broken_edit = None;
        while let Some(has_changed) = self.wait_for_change() {
            let before = publisher.borrow().clone();
            let mut snapshot = Snapshot::clone(&before);
            if has_changed {
                let next = before.next(self.sources(), self.files_tag(), self.allows_broken);
                broken_edit = next.map(|next| snapshot = next).err();
            }
            let errors = self
                .inputs
                .iter()
                .filter_map(|input| input.error.as_deref());
            let errors = Vec::from_iter(errors.chain(broken_edit.as_deref()));
            snapshot.trouble = (!errors.is_empty()).then(|| errors.join("\n"));

            let (is_new, trouble) = (
                snapshot.serial != before.serial,
                snapshot.trouble.as_deref(),
            );
            if is_new {
                (self.log)(News::Reloaded(&snapshot.changes));
            }
            if snapshot.trouble != before.trouble {
                (self.log)(trouble.map_or(News::Recovered, News::Trouble));
            }
            if is_new || snapshot.trouble != before.trouble {
                publisher.send_replace(Arc::new(snapshot));
            }
        }
    }

    /// Returns whether the sources differ, once none is being written, or `None` when it is time
    /// to stop.
    fn wait_for_change(&mut self) -> Option<bool> {
        let has_changed = self.wait_for_alerts()?;
        let is_busy = |disk: &DiskInput| {
            disk.was_written_within(|size| {
                if (1..LARGE_BYTES).contains(&size) {
                    QUIET
                } else {
                    LONG_QUIET
                }
            })
        };
        while has_changed && self.disks().any(is_busy) {
            thread::sleep(QUIET);
            for input in &mut self.inputs {
                input.list_again();
            }
        }
        Some(has_changed)
    }

    fn wait_for_alerts(&mut self) -> Option<bool> {
        let (mut touched, mut has_changed) = (vec![false; self.inputs.len()], false);
        let (mut settled_at, mut deadline, mut needs_watch) = (None::<Instant>, None, false);
        loop {
            let alert = match settled_at {
                Some(at) => match self
                    .alerts
                    .recv_timeout(at.saturating_duration_since(Instant::now()))
                {
                    Ok(alert) => alert,
                    Err(_) => break,
                },
                None => self.alerts.recv().ok()?,
            };
            let pause = match alert {
                Alert::Stop => return None,
                Alert::Database(index, read) => {
                    has_changed |= self.inputs[index].replace_tables(read);
                    Duration::ZERO
                }
                Alert::Paths(paths) => {
                    let hit = self.touch(&paths, &mut touched);
                    needs_watch |= self
                        .roots()
                        .any(|root| paths.contains(root) && root.is_dir());
                    if !hit {
                        continue;
                    }
                    QUIET
                }
            };
            let deadline = *deadline.get_or_insert(Instant::now() + LONGEST_WAIT);
            settled_at = settled_at.max(Some(deadline.min(Instant::now() + pause)));
        }

        let roots = Vec::from_iter(self.roots().cloned());
        for (input, _) in self
            .inputs
            .iter_mut()
            .zip(touched)
            .filter(|(_, touched)| *touched)
        {
            has_changed |= input.list_again();
        }
        // A folder that was replaced has lost its watch, and a list may name other paths now.
        if needs_watch || !self.roots().eq(&roots) {
            self.watch();
        }
        Some(has_changed)
    }

    /// Marks the inputs that `paths` concern, and returns whether there are any.
    fn touch(&self, paths: &[PathBuf], touched: &mut [bool]) -> bool {
        let mut any = false;
        for (input, touched) in self.inputs.iter().zip(touched) {
            let covers = |disk: &DiskInput| paths.iter().any(|path| disk.covers(path));
            // A missing file of an @LIST can appear at a path that is not among its roots yet.
            let hit = input
                .disk
                .as_ref()
                .is_some_and(|disk| input.error.is_some() || covers(disk));
            *touched |= hit;
            any |= hit;
        }
        any
    }

    fn disks(&self) -> impl Iterator<Item = &DiskInput> {
        self.inputs.iter().filter_map(|input| input.disk.as_ref())
    }

    fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.disks().flat_map(DiskInput::roots)
    }

    fn watch(&mut self) {
        let sender = Sender::clone(&self.sender);
        let on_change = move |paths| drop(sender.send(Alert::Paths(paths)));
        let (watcher, failure) = disk::watch(self.roots(), on_change);
        if let Some(failure) = failure {
            (self.log)(News::Unwatched(&failure.to_string()));
        }
        self.watcher = watcher;
    }

    fn files_tag(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        env!("CARGO_PKG_VERSION").hash(&mut hasher);
        self.disks()
            .for_each(|disk| disk.hash_game_files(&mut hasher));
        hasher.finish()
    }
}

/// Both return whether the sources differ now.
impl Input {
    fn list_again(&mut self) -> bool {
        let Some(disk) = &mut self.disk else {
            return false;
        };
        let listed = disk.refresh(&mut self.sources);
        self.error = listed.as_ref().err().map(ToString::to_string);
        listed.unwrap_or(false)
    }

    fn replace_tables(&mut self, read: Result<Source, String>) -> bool {
        self.error = read.as_ref().err().cloned();
        let Ok(source) = read else { return false };
        let data = |source: &Source| {
            Vec::from_iter(
                source
                    .files
                    .iter()
                    .map(|file| Arc::as_ptr(&file.data).addr()),
            )
        };
        let has_changed = self.sources.first().map(data) != Some(data(&source));
        self.sources = vec![source];
        has_changed
    }
}

/// Reports each change, each failure and each recovery.
fn poll(index: usize, mut database: Box<Database>, sender: &Weak<Sender<Alert>>) {
    let (mut had_failed, mut effort) = (false, Duration::ZERO);
    loop {
        // Waits at least as long as the poll took, so that polling never saturates the database.
        thread::sleep(POLL_INTERVAL.max(effort));
        let began = Instant::now();
        let outcome = database.refresh();
        effort = outcome.as_ref().map_or(Duration::ZERO, |_| began.elapsed());
        let Some(sender) = sender.upgrade() else {
            return;
        };
        if std::mem::replace(&mut had_failed, outcome.is_err()) || !matches!(outcome, Ok(false)) {
            let read = outcome
                .map(|_| database.source())
                .map_err(|error| error.to_string());
            sender.send(Alert::Database(index, read)).ok();
        }
    }
}
