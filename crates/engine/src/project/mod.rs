//! Everything that was loaded. It never changes, so engines and threads share it.

mod broken;

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use phasescope_core::{Options, Profile, Realm};
use phasescope_files::{Source, Vfs};
use phasescope_import::{Load, Loaded};
use phasescope_scene::Terrain;

use self::broken::Care;
use crate::api::Progress;
use crate::describe::{SightItem, sight_items};

pub struct Project {
    pub sources: Vec<Source>,
    pub files: Arc<Vfs>,
    pub terrain: Arc<Terrain>,
    pub loaded: Loaded,
    /// What it was before a patch, whose files are then the last of `sources`.
    pub(crate) unpatched: Option<Arc<Self>>,
    /// Differs between any two projects of one process.
    pub(crate) serial: u32,
    /// One per set of options that has been asked for.
    realms: Mutex<HashMap<Options, Arc<OnceLock<Arc<Realm>>>>>,
    /// The others share its indexes.
    first_realm: OnceLock<Arc<Realm>>,
    sight_items: Mutex<HashMap<Options, Arc<[SightItem]>>>,
}

impl Project {
    /// The same game files with other tables, such as those after a patch.
    pub fn with_tables(&self, loaded: Loaded) -> Self {
        Self::new(
            self.sources.clone(),
            self.files.clone(),
            self.terrain.clone(),
            loaded,
        )
    }

    /// The world as one server loads it.
    pub fn realm(&self, options: Options) -> Arc<Realm> {
        let mut realms = self.realms.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = realms.entry(options).or_default().clone();
        // So that another can be loaded meanwhile.
        drop(realms);
        let load = || {
            let first = self.first_realm.get_or_init(|| {
                Arc::new(Realm::new(self.loaded.world.clone(), options).with_profiler(profiles))
            });
            match first.options() == options {
                true => first.clone(),
                false => Arc::new(first.under(options)),
            }
        };
        cell.get_or_init(load).clone()
    }

    /// Kept, since every step of a walk asks and a world has tens of thousands of items.
    pub(crate) fn sight_items(&self, realm: &Realm) -> Arc<[SightItem]> {
        let mut known = self
            .sight_items
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        known
            .entry(realm.options())
            .or_insert_with(|| sight_items(realm))
            .clone()
    }

    fn new(sources: Vec<Source>, files: Arc<Vfs>, terrain: Arc<Terrain>, loaded: Loaded) -> Self {
        static SERIALS: AtomicU32 = AtomicU32::new(0);
        let serial = SERIALS.fetch_add(1, Ordering::Relaxed);
        Self {
            sources,
            files,
            terrain,
            loaded,
            unpatched: None,
            serial,
            realms: Mutex::default(),
            first_realm: OnceLock::new(),
            sight_items: Mutex::default(),
        }
    }
}

fn profiles(realm: &Realm, rows: &[u32]) -> Vec<Profile> {
    const PIECE_ROWS: usize = 256;
    phasescope_parallel::flat_map(
        rows,
        PIECE_ROWS,
        |&row| [realm.profile(realm.spawn_at(row))],
    )
}

/// No sources at all.
impl Default for Project {
    fn default() -> Self {
        let files = Arc::new(Vfs::mount(&[]));
        Self::new(
            Vec::new(),
            files.clone(),
            Arc::new(Terrain::new(files)),
            Loaded::default(),
        )
    }
}

/// A [`Project`] being loaded, a few milliseconds at a time.
pub struct Loading {
    sources: Vec<Source>,
    files: Arc<Vfs>,
    load: Load,
}

impl Loading {
    /// Work on the leading files that `previous` had too is not done again.
    pub fn new(sources: Vec<Source>, previous: &Project) -> Self {
        Self::with_care(sources, previous, Care::Quick)
    }

    /// For a check: it reads every loose tile beforehand, to find those that are broken.
    pub fn thorough(sources: Vec<Source>) -> Self {
        Self::with_care(sources, &Project::default(), Care::Thorough)
    }

    fn with_care(sources: Vec<Source>, previous: &Project, care: Care) -> Self {
        let mut files = phasescope_import::mount(&sources);
        broken::sift(&mut files, &previous.files, care);
        let files = Arc::new(files);
        let load = Load::new(&sources, files.clone()).resuming(&previous.loaded);
        Self {
            sources,
            files,
            load,
        }
    }

    pub fn step(&mut self) -> Option<Project> {
        let loaded = self.load.step()?;
        let terrain = Arc::new(Terrain::new(self.files.clone()));
        Some(Project::new(
            self.sources.clone(),
            self.files.clone(),
            terrain,
            loaded,
        ))
    }

    pub fn progress(&self) -> Progress {
        let progress = self.load.progress();
        Progress {
            task: progress.file,
            done: progress.done,
            total: progress.total,
        }
    }

    pub fn finish(mut self) -> Project {
        loop {
            if let Some(project) = self.step() {
                return project;
            }
        }
    }
}
