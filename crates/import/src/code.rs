//! The part of a load that indexes C++ and Lua scripts, one file at each step.

use std::collections::HashSet;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use phasescope_code::{Language, Linker, MAX_ITEMS, Place, Scan};
use phasescope_core::World;
use phasescope_core::unstable::{CodeSite, CodeTables};
use phasescope_core::world::FileKind;

use crate::input::{self, Input, too_large};
use crate::limits;
use crate::report::{FileReport, FileRole, Report, WarningKind};

/// What a citation of a line of code has for its table.
pub const CODE_TABLE: &str = "script code";

/// The indexed code of all sources.
#[derive(Default)]
pub(crate) struct Code {
    /// Every file that was found.
    pub inputs: Vec<Arc<Input>>,
    /// Those that could be read, as the origins in `tables` number them.
    read: Vec<Arc<Input>>,
    tables: CodeTables,
    /// One for each source.
    reports: Vec<FileReport>,
}

impl Code {
    pub fn is_of(&self, inputs: &[Arc<Input>]) -> bool {
        (self.inputs.iter().map(Arc::as_ptr)).eq(inputs.iter().map(Arc::as_ptr))
    }

    pub fn add_to(&self, world: &mut World, report: &mut Report) {
        report.files.extend_from_slice(&self.reports);
        if self.read.is_empty() {
            return;
        }
        let provenance = &mut world.provenance;
        let (table, first) = (provenance.tables.len(), provenance.files.len() as u32);
        provenance.tables.push(CODE_TABLE.to_owned());
        let paths = self.read.iter().map(|input| input.path.clone());
        provenance
            .files
            .extend(paths.map(|path| (path, FileKind::Text)));
        let mut tables = self.tables.clone();
        tables.engine_files = tables
            .engine_files
            .iter()
            .map(|file| first + file)
            .collect();
        let calls = tables.calls.iter_mut().map(|call| &mut call.site);
        for CodeSite { origin, .. } in tables.sites.iter_mut().chain(calls) {
            origin.table = table as u32;
            origin.inserted.file += first;
            origin.changed = origin.inserted;
        }
        world.code = tables.into();
    }

    fn report(&mut self, source: &str) -> &mut FileReport {
        let known = self
            .reports
            .iter()
            .position(|report| report.source == source);
        let at = known.unwrap_or_else(|| {
            self.reports
                .push(FileReport::new(source, source, FileRole::Code));
            self.reports.len() - 1
        });
        &mut self.reports[at]
    }
}

pub(crate) struct Indexer {
    code: Code,
    /// Last first.
    unread: Vec<Arc<Input>>,
    linker: Linker,
    has_gaps: bool,
}

impl Indexer {
    pub fn new(inputs: Vec<Arc<Input>>) -> Self {
        // Sources may overlap, as a checkout and its `modules` do.
        let mut paths = HashSet::new();
        let unique = inputs
            .iter()
            .rev()
            .filter(|input| paths.insert(&input.path));
        let mut indexer = Self {
            unread: unique.cloned().collect(),
            code: Code {
                inputs,
                ..Code::default()
            },
            linker: Linker::default(),
            has_gaps: false,
        };
        if indexer.unread.len() > limits::CODE_FILES || indexer.bytes() > limits::CODE_BYTES {
            let message = format!(
                "no script code was read, since there are more than {} files or {} MiB of it",
                limits::CODE_FILES,
                limits::CODE_BYTES >> 20
            );
            let report = indexer.code.report(&indexer.unread[0].source);
            report.warn(WarningKind::Limit, None, message);
            indexer.unread.clear();
        }
        indexer
    }

    /// How much is still to be read.
    pub fn bytes(&self) -> u64 {
        let sizes = self.unread.iter().map(|input| input.size);
        sizes.filter(|&size| size <= limits::CODE_FILE_BYTES).sum()
    }

    pub fn next_file(&self) -> Option<&String> {
        self.unread.last().map(|input| &input.path)
    }

    /// Gives the result after the last step.
    pub fn step(&mut self, progress: &Arc<AtomicU64>) -> Option<Code> {
        let Some(input) = self.unread.pop() else {
            let tables = self.linker.step()?;
            return Some(self.finish(tables));
        };
        let report = self.code.report(&input.source);
        match read(&input, progress) {
            Ok(bytes) => {
                let files = match Language::of(&input.path) {
                    Some(Language::Lua) => "Lua files",
                    _ => "C++ files",
                };
                report.count(files, 1);
                let place = Place::of(&input.source, &input.path).unwrap_or(Place::Script);
                let text = String::from_utf8_lossy(&bytes);
                self.linker.add(Scan::new(&input.path, place, &text));
                self.code.read.push(input);
            }
            Err(error) => {
                report.warn_of(&input.path, input::warning_kind(&error), None, error);
                self.has_gaps = true;
            }
        }
        None
    }

    fn finish(&mut self, mut tables: CodeTables) -> Code {
        let mut code = std::mem::take(&mut self.code);
        if self.linker.is_full() {
            let message = format!(
                "no script code is used, since it has more than {} million names, numbers and calls",
                MAX_ITEMS / 1_000_000
            );
            code.read.clear();
            code.reports[0].warn(WarningKind::Limit, None, message);
            return code;
        }
        tables.is_whole &= !self.has_gaps;
        let scripts = tables
            .scripts
            .values()
            .map(|&at| &tables.sites[at as usize]);
        let scripts = scripts.map(|site| ("script names", site));
        let calls = tables.calls.iter();
        let calls = calls.map(|call| ("phase and visibility calls", &call.site));
        for (what, site) in scripts.chain(calls) {
            let input = code.read[site.origin.inserted.file as usize].clone();
            code.report(&input.source).count(what, 1);
        }
        if let Some(&file) = tables.engine_files.first()
            && !tables.is_whole
        {
            let input = code.read[file as usize].clone();
            let message = "part of src/server is missing, so scripts that were not read may exist";
            code.report(&input.source)
                .warn(WarningKind::Notice, None, message);
        }
        Code { tables, ..code }
    }
}

fn read(input: &Input, progress: &Arc<AtomicU64>) -> io::Result<Vec<u8>> {
    if input.size > limits::CODE_FILE_BYTES {
        let limit = limits::CODE_FILE_BYTES >> 20;
        return Err(too_large(format!(
            "it is over {limit} MiB, the limit for script code"
        )));
    }
    let mut bytes = Vec::new();
    input.open(progress.clone())?.read_to_end(&mut bytes)?;
    Ok(bytes)
}
