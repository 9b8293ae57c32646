//! A load, done in small steps so that a browser's worker can be heard between them.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use phasescope_files::{Source, SourceFile, Vfs, is_game_file};
use phasescope_parallel::Aside;
use serde::{Deserialize, Serialize};

use crate::build::Builder;
use crate::checkout::Checkouts;
use crate::client::{ClientTables, laid_over};
use crate::code::Indexer;
use crate::delimited::{CsvReader, is_mounted};
use crate::input::{self, Input};
use crate::loaded::{Loaded, Makings};
use crate::patch::PatchWatch;
use crate::replay::Replay;
use crate::report::{FileReport, FileRole, WarningKind};
use crate::script::ScriptReader;

/// How many of the last inputs can be replaced without going back to the dumps.
const RECENT_CHECKPOINTS: usize = 3;
/// How often a load starts again to keep tables that it had passed over.
const MAX_RESTARTS: u32 = 8;

/// How far a load has come.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// Bytes read, as the files are stored.
    pub done: u64,
    pub total: u64,
    /// The file being read. Empty between files.
    pub file: String,
}

/// A load in progress. Drop it to cancel. It cannot fail: problems end up in the report.
pub struct Load {
    /// What the result will keep. Its `replay` is the state after the inputs so far.
    makings: Makings,
    previous: Option<Arc<Makings>>,
    /// The client's tables, while another thread reads them.
    client: Option<Aside<ClientTables>>,
    stage: Stage,
    patch: Option<Patch>,
    restarts: u32,
    /// How many leading inputs the previous load had too.
    unchanged: usize,
    bytes_read: Arc<AtomicU64>,
    total_bytes: u64,
}

enum Stage {
    Listing(Listing),
    Indexing(Box<Indexer>),
    Replaying(Option<Box<OpenFile>>),
    Building(Box<Builder>),
}

#[derive(Default)]
struct Listing {
    /// Each source with the files that are still to be looked at, last first, and what stands for
    /// it if those hold nothing.
    sources: VecDeque<(Source, Vec<SourceFile>, Option<Input>)>,
    /// What has been found in the first of them.
    found: Vec<Arc<Input>>,
    /// The script files of the sources before it.
    code: Vec<Arc<Input>>,
    /// The previous load's inputs, by the address of their file.
    known: HashMap<usize, Vec<Arc<Input>>>,
}

struct OpenFile {
    reader: Reader,
    report: FileReport,
}

enum Reader {
    Script(Box<ScriptReader>),
    Csv(Box<CsvReader>),
}

struct Patch {
    first_input: usize,
    watch: PatchWatch,
    /// The result, set aside while the patch runs a second time.
    after_first_run: Option<Replay>,
}

fn address(file: &SourceFile) -> usize {
    Arc::as_ptr(&file.data).addr()
}

impl Load {
    /// Reads nothing yet. `files` is the same sources, mounted.
    pub fn new(sources: &[Source], files: Arc<Vfs>) -> Self {
        let with_candidates = |source: &Source| {
            let mut mounted = files.reports().iter();
            let has_game_files = source.files.iter().any(|file| is_game_file(&file.path))
                || mounted.any(|report| report.name == source.name && report.has_game_files());
            let nothing = (!has_game_files)
                .then(|| Input::nothing_in(&source.name, !source.files.is_empty()));
            let is_input =
                |file: &&SourceFile| input::is_candidate(source, file) && !is_mounted(&files, file);
            let files = source.files.iter().rev().filter(is_input);
            (
                Source {
                    name: source.name.clone(),
                    files: Vec::new(),
                },
                files.cloned().collect(),
                nothing,
            )
        };
        let sources = sources.iter().map(with_candidates).collect();
        Self {
            makings: Makings {
                files,
                ..Makings::default()
            },
            previous: None,
            client: None,
            stage: Stage::Listing(Listing {
                sources,
                ..Listing::default()
            }),
            patch: None,
            restarts: 0,
            unchanged: 0,
            bytes_read: Arc::default(),
            total_bytes: 0,
        }
    }

    /// Reuses the work that `previous` did on the leading files that both loads share. A file is
    /// shared if its `data` is the same `Arc`, so one that was edited must be opened anew.
    #[must_use]
    pub fn resuming(mut self, previous: &Loaded) -> Self {
        let previous = &previous.makings;
        if Arc::ptr_eq(&self.makings.files, &previous.files) {
            self.makings.client = previous.client.clone();
        }
        if let Stage::Listing(listing) = &mut self.stage {
            for input in previous.inputs.iter().chain(&previous.code.inputs) {
                let inputs = listing.known.entry(address(&input.file)).or_default();
                // The same file may have been given twice.
                if inputs.first().is_some_and(|first| first.path == input.path) {
                    inputs.clear();
                }
                inputs.push(input.clone());
            }
        }
        self.makings.code = previous.code.clone();
        self.makings
            .tables
            .extra
            .extend(previous.tables.extra.iter().cloned());
        self.previous = Some(previous.clone());
        self
    }

    /// Keeps the rows of `table` even if no world is built from it.
    #[must_use]
    pub fn keeping(mut self, table: &str) -> Self {
        self.makings.tables.extra.insert(table.to_ascii_lowercase());
        self
    }

    pub(crate) fn patch(base: &Loaded, sources: &[Source]) -> Self {
        let mut load = Self::new(sources, base.makings.files.clone()).resuming(base);
        load.makings.inputs.clone_from(&base.makings.inputs);
        load.makings.checkouts.clone_from(&base.makings.checkouts);
        if let Stage::Listing(listing) = &mut load.stage {
            listing.code.clone_from(&base.makings.code.inputs);
        }
        let first_input = load.makings.inputs.len();
        load.patch = Some(Patch {
            first_input,
            watch: PatchWatch::default(),
            after_first_run: None,
        });
        load
    }

    pub fn progress(&self) -> Progress {
        let file = match &self.stage {
            Stage::Replaying(Some(file)) => file.report.path.clone(),
            Stage::Indexing(indexer) => indexer.next_file().cloned().unwrap_or_default(),
            _ => String::new(),
        };
        let done = self
            .bytes_read
            .load(Ordering::Relaxed)
            .min(self.total_bytes);
        Progress {
            done,
            total: self.total_bytes,
            file,
        }
    }

    /// Works for a few milliseconds, and gives the result after the last step.
    pub fn step(&mut self) -> Option<Loaded> {
        if self.client.is_none() && !self.makings.client.is_complete() {
            let files = self.makings.files.clone();
            self.client = Aside::start(move || ClientTables::read(&files));
            if self.client.is_none() {
                Arc::make_mut(&mut self.makings.client).read_next(&self.makings.files);
            }
            return None;
        }
        self.stage = match std::mem::replace(&mut self.stage, Stage::Replaying(None)) {
            Stage::Listing(listing) => self.list(listing),
            Stage::Indexing(indexer) => self.index(indexer),
            Stage::Replaying(None) => self.open_next(),
            Stage::Replaying(Some(file)) => self.read(file),
            Stage::Building(mut builder) => match builder.step(self.makings.tables_in_effect()) {
                false => Stage::Building(builder),
                true => {
                    let (mut world, mut report) = builder.finish();
                    self.makings.checkouts.add_to(&mut report);
                    self.makings.code.add_to(&mut world, &mut report);
                    let patch_issues = self
                        .patch
                        .take()
                        .map(|patch| patch.watch.issues)
                        .unwrap_or_default();
                    let makings = Arc::new(std::mem::take(&mut self.makings));
                    return Some(Loaded {
                        world: Arc::new(world),
                        report,
                        patch_issues,
                        makings,
                    });
                }
            },
        };
        None
    }

    /// Does all the remaining steps.
    pub fn finish(mut self) -> Loaded {
        loop {
            if let Some(loaded) = self.step() {
                return loaded;
            }
        }
    }

    fn list(&mut self, mut listing: Listing) -> Stage {
        let Some((source, files, nothing)) = listing.sources.front_mut() else {
            if self.patch.is_none() {
                self.makings.checkouts.find_bases(&mut self.makings.inputs);
            }
            self.resume();
            if self.makings.code.is_of(&listing.code) {
                return Stage::Replaying(None);
            }
            let indexer = Indexer::new(listing.code);
            self.total_bytes = self.total_bytes.saturating_add(indexer.bytes());
            return Stage::Indexing(Box::new(indexer));
        };
        if let Some(file) = files.pop() {
            let is_same = |inputs: &Vec<Arc<Input>>| {
                inputs[0].source == source.name && inputs[0].file.path == file.path
            };
            match listing.known.remove(&address(&file)).filter(is_same) {
                Some(inputs) => listing.found.extend(inputs),
                None => listing
                    .found
                    .extend(input::list(source, &file).into_iter().map(Arc::new)),
            }
        } else {
            if listing.found.is_empty() {
                listing.found.extend(nothing.take().map(Arc::new));
            }
            let is_code = |input: &mut Arc<Input>| input.role == FileRole::Code;
            listing.code.extend(listing.found.extract_if(.., is_code));
            input::sort(&mut listing.found);
            if self.patch.is_none() {
                (self.makings.checkouts).arrange(&source.name, &mut listing.found);
            }
            self.makings.inputs.append(&mut listing.found);
            listing.sources.pop_front();
        }
        Stage::Listing(listing)
    }

    fn index(&mut self, mut indexer: Box<Indexer>) -> Stage {
        let Some(code) = indexer.step(&self.bytes_read) else {
            return Stage::Indexing(indexer);
        };
        self.makings.code = Arc::new(code);
        Stage::Replaying(None)
    }

    /// Starts from the previous load's latest checkpoint that these inputs lead to.
    fn resume(&mut self) {
        let makings = &mut self.makings;
        if let Some(previous) = self
            .previous
            .take()
            .filter(|previous| previous.tables.extra == makings.tables.extra)
        {
            let pairs = makings.inputs.iter().zip(&previous.inputs);
            let shared = pairs
                .take_while(|(ours, theirs)| Arc::ptr_eq(ours, theirs))
                .count();
            self.unchanged = shared;
            let states = previous.checkpoints.iter().chain([&previous.replay]);
            makings.checkpoints = states
                .filter(|state| state.files.len() <= shared)
                .cloned()
                .collect();
            makings.replay = makings.checkpoints.pop().unwrap_or_default();
        }
        self.count_from_here();
    }

    fn count_from_here(&mut self) {
        let remaining = &self.makings.inputs[self.makings.replay.files.len()..];
        self.total_bytes = remaining
            .iter()
            .map(|input| input.size)
            .fold(0, u64::saturating_add);
        self.bytes_read = Arc::default();
    }

    fn open_next(&mut self) -> Stage {
        Checkouts::settle(&mut self.makings);
        let number = self.makings.replay.files.len();
        let Some(input) = self.makings.inputs.get(number).cloned() else {
            return self.end_replay();
        };
        if !self
            .patch
            .as_ref()
            .is_some_and(|patch| patch.watch.is_second_run)
        {
            self.keep_checkpoint(number);
        }
        let replay = &mut self.makings.replay;
        let mut report = FileReport::new(&input.source, &input.path, input.role);
        let is_patch = self
            .patch
            .as_ref()
            .is_some_and(|patch| number >= patch.first_input);
        if let Some((kind, reason)) = input.problem(replay.has_tables()) {
            report.role = FileRole::Unused;
            report.warn(kind, None, reason);
        } else if !is_patch
            && (self.makings.checkouts)
                .has_applied(&input, replay, &mut report)
                .unwrap_or_else(|| replay.has_applied(&input))
        {
            report.role = FileRole::AlreadyApplied;
            self.bytes_read.fetch_add(input.size, Ordering::Relaxed);
        } else {
            let reader = input
                .open(self.bytes_read.clone())
                .and_then(|text| match input.role {
                    FileRole::Csv => CsvReader::new(text, replay, &mut report)
                        .map(|reader| Reader::Csv(Box::new(reader))),
                    _ => ScriptReader::new(&input, text, number)
                        .map(|reader| Reader::Script(Box::new(reader))),
                });
            match reader {
                Ok(reader) => return Stage::Replaying(Some(Box::new(OpenFile { reader, report }))),
                Err(error) => {
                    report.role = FileRole::Unused;
                    report.warn(input::warning_kind(&error), None, error);
                }
            }
        }
        self.close(report)
    }

    /// Keeps the state after the dumps, before each of the last few inputs, and before the one that
    /// was just edited, since that is likely to be edited again.
    fn keep_checkpoint(&mut self, done: usize) {
        let unchanged = self.unchanged;
        let Makings {
            inputs,
            checkpoints,
            replay,
            ..
        } = &mut self.makings;
        let is_dump =
            |input: &Arc<Input>| matches!(input.role, FileRole::Dump | FileRole::Database);
        let after_dumps = inputs.iter().rposition(is_dump).map(|last| last + 1);
        let is_wanted = |done: usize| {
            done > 0
                && (Some(done) == after_dumps
                    || done == unchanged
                    || done + RECENT_CHECKPOINTS >= inputs.len())
        };
        if is_wanted(done)
            && checkpoints
                .last()
                .is_none_or(|last| last.files.len() < done)
        {
            checkpoints.retain(|state| is_wanted(state.files.len()));
            checkpoints.push(replay.clone());
        }
    }

    fn read(&mut self, mut file: Box<OpenFile>) -> Stage {
        let Makings {
            replay,
            tables,
            inputs,
            ..
        } = &mut self.makings;
        let number = replay.files.len();
        let mut patch = self
            .patch
            .as_mut()
            .filter(|patch| number >= patch.first_input);
        let is_done = match &mut file.reader {
            Reader::Csv(reader) => reader.step(replay, &mut file.report),
            Reader::Script(reader) => {
                reader.step(replay, tables, &mut file.report, |line, outcome| {
                    if let Some(patch) = &mut patch {
                        patch.watch.see(&inputs[number].path, line, outcome);
                    }
                })
            }
        };
        if !is_done {
            return Stage::Replaying(Some(file));
        }
        if let Reader::Script(reader) = file.reader {
            reader.close(replay);
        }
        self.close(file.report)
    }

    fn close(&mut self, report: FileReport) -> Stage {
        let number = self.makings.replay.files.len();
        if let Some(patch) = self
            .patch
            .as_mut()
            .filter(|patch| number >= patch.first_input)
        {
            let is_csv = report.role == FileRole::Csv;
            let is_failure =
                |kind: WarningKind| kind.is_broken() || is_csv && kind == WarningKind::Failed;
            let warnings = report
                .warnings
                .iter()
                .filter(|warning| is_failure(warning.kind));
            warnings.for_each(|warning| patch.watch.see_failure(warning));
        }
        self.makings.replay.close(report);
        Stage::Replaying(None)
    }

    fn end_replay(&mut self) -> Stage {
        let Makings {
            replay,
            tables,
            checkpoints,
            ..
        } = &mut self.makings;
        match &mut self.patch {
            Some(Patch {
                after_first_run: first @ Some(_),
                ..
            }) => *replay = first.take().unwrap_or_default(),
            patch if !replay.needed.is_subset(&tables.extra) && self.restarts < MAX_RESTARTS => {
                tables.extra.append(&mut replay.needed);
                (*replay, *checkpoints) = Default::default();
                patch
                    .iter_mut()
                    .for_each(|patch| patch.watch = PatchWatch::default());
                self.restarts += 1;
                self.count_from_here();
                return Stage::Replaying(None);
            }
            Some(patch) => {
                patch.after_first_run = Some(replay.clone());
                patch.watch.start_second_run();
                replay.files.truncate(patch.first_input);
                return Stage::Replaying(None);
            }
            None => {}
        }
        if let Some(client) = self.client.take() {
            self.makings.client = Arc::new(client.finish());
        }
        self.makings.laid = laid_over(&self.makings.client.later, &self.makings.replay);
        Stage::Building(Box::new(Builder::new(
            &self.makings.client,
            &self.makings.replay,
        )))
    }
}
