//! From the files' scans to the index, one file at each step.

mod layout;
mod names;
mod uses;

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::unstable::{CodeCall, CodeId, CodeSite, CodeTables};
use phasescope_core::world::{self, Origin};
use phasescope_core::{MapId, SpawnKind, TemplateId};
use rustc_hash::FxHashMap;

use self::names::{ClassId, Names};
use self::uses::{Evidence, Uses};
use crate::place::{Place, file_name};
use crate::scan::{Binding, Owner, Scan, Scope, ScriptName, Value};

/// How many names, numbers, calls and links between them are kept, which bounds the memory.
pub const MAX_ITEMS: usize = 3_000_000;
/// How many ScriptNames are listed on one site.
const MAX_SCRIPTS: usize = 64;

/// Each is run for every file before the next starts.
const PASSES: [fn(&mut Linker, usize); 4] = [
    |linker, file| linker.names.find_includes(file),
    Linker::bind,
    Linker::cite_registrations,
    Linker::cite_uses,
];

/// Builds the index. In its origins, files are numbered in the order they were added.
#[derive(Default)]
pub struct Linker {
    names: Names,
    done: usize,
    maps: Vec<Vec<MapId>>,
    scripts: FxHashMap<ClassId, Vec<String>>,
    entries: FxHashMap<ClassId, BTreeSet<TemplateId>>,
    uses: BTreeMap<CodeId, Vec<(Evidence, bool, u32)>>,
    items: usize,
    tables: CodeTables,
}

impl Linker {
    /// All files are added before the first step.
    pub fn add(&mut self, scan: Scan) {
        self.items += scan.items();
        self.names.add(match self.is_full() {
            true => Scan::new(&scan.path, scan.place, ""),
            false => scan,
        });
    }

    /// Whether there was too much to keep, so that the index is of no use.
    pub fn is_full(&self) -> bool {
        self.items > MAX_ITEMS
    }

    /// Gives the index after the last step.
    pub fn step(&mut self) -> Option<CodeTables> {
        let count = self.names.files.len();
        if self.done == count {
            self.maps = layout::maps(&self.names);
        }
        if self.done >= count * PASSES.len() || self.is_full() {
            return Some(self.finish());
        }
        PASSES[self.done / count](self, self.done % count);
        self.done += 1;
        None
    }

    fn finish(&mut self) -> CodeTables {
        let mut tables = std::mem::take(&mut self.tables);
        tables.is_whole = !self.is_full() && layout::is_whole(&self.names.files);
        for (id, mut uses) in std::mem::take(&mut self.uses) {
            uses.sort_unstable_by_key(|&(evidence, _, site)| (site, evidence));
            uses.dedup_by_key(|&mut (.., site)| site);
            uses.sort_unstable();
            tables
                .naming
                .insert(id, uses.iter().map(|&(.., site)| site).collect());
        }
        tables
    }

    fn script_name<'a>(&'a self, file: usize, name: &'a ScriptName) -> Option<&'a String> {
        let constant = match name {
            ScriptName::Text(text) => return Some(text),
            ScriptName::Constant(constant) => constant,
        };
        match self.names.constants(file, None, constant).first()?.1.value {
            Value::Text(ref text) => Some(text),
            _ => None,
        }
    }

    /// Notes the ScriptNames and entries that each class serves.
    fn bind(&mut self, file: usize) {
        let (names, scan) = (&self.names, &self.names.files[file]);
        for registration in &scan.registrations {
            if self.is_full() {
                return;
            }
            let Some(script) = self.script_name(file, &registration.name).cloned() else {
                continue;
            };
            let roots = registration
                .classes
                .iter()
                .flat_map(|class| names.classes(file, class));
            for class in names.family(roots.collect()) {
                let scripts = self.scripts.entry(class).or_default();
                self.items += 1;
                if scripts.last() != Some(&script) {
                    scripts.push(script.clone());
                }
            }
        }
        let mut every_entry = FxHashMap::default();
        for binding in &scan.bindings {
            if self.is_full() {
                return;
            }
            let kind = binding.kind;
            let entry = binding.entry.as_ref();
            let entries = match entry.and_then(|entry| names.value(file, None, entry)) {
                Some(entry) => &vec![entry],
                None => &*every_entry
                    .entry(kind)
                    .or_insert_with(|| entries_named(names, file, binding)),
            };
            for class in names.family(names.classes(file, &binding.handler)) {
                let bound = self.entries.entry(class).or_default();
                bound.extend(entries.iter().map(|&entry| TemplateId { kind, entry }));
                self.items += entries.len();
            }
        }
    }

    fn cite_registrations(&mut self, file: usize) {
        for registration in &self.names.files[file].registrations {
            let Some(script) = self.script_name(file, &registration.name).cloned() else {
                continue;
            };
            let scope = Scope {
                owner: registration.classes.first().cloned().unwrap_or_default(),
                function: String::new(),
            };
            let site = self.site(file, &scope, registration.line);
            self.tables.scripts.entry(script).or_insert_with(|| {
                self.tables.sites.push(site);
                self.tables.sites.len() as u32 - 1
            });
        }
    }

    fn cite_uses(&mut self, file: usize) {
        let scan = &self.names.files[file];
        let is_engine = scan.place != Place::Script;
        if is_engine {
            self.tables.engine_files.insert(file as u32);
        }
        let mut uses = Uses::new(&self.names, file);
        let mut last = None;
        for mention in &scan.mentions {
            if self.is_full() {
                break;
            }
            for (id, evidence) in uses.of(mention) {
                if last.replace((mention.line, mention.scope)) != last {
                    let site = self.site(file, &scan.scopes[mention.scope as usize], mention.line);
                    self.items += site.scripts.len();
                    self.tables.sites.push(site);
                }
                let site = self.tables.sites.len() as u32 - 1;
                self.uses
                    .entry(id)
                    .or_default()
                    .push((evidence, is_engine, site));
                self.items += 1;
            }
        }
        for call in &scan.calls {
            if self.is_full() {
                return;
            }
            let scope = &scan.scopes[call.scope as usize];
            let index = self.tables.calls.len() as u32;
            let classes = self.names.classes(file, &scope.owner);
            for class in &classes {
                for script in self.scripts.get(class).into_iter().flatten() {
                    let calls = self.tables.script_calls.entry(script.clone()).or_default();
                    self.items += 1;
                    if calls.last() != Some(&index) {
                        calls.push(index);
                    }
                }
                for &entry in self.entries.get(class).into_iter().flatten() {
                    self.items += 1;
                    self.tables
                        .entry_calls
                        .entry(entry)
                        .or_default()
                        .push(index);
                }
            }
            let class = classes
                .iter()
                .find(|(home, _)| *home == file)
                .map(|id| id.1);
            let value = call.value.as_ref();
            let call = CodeCall {
                kind: call.kind,
                site: self.site(file, scope, call.line),
                function: scope.function.clone(),
                on: call.on,
                value: value.and_then(|value| self.names.value(file, class, value)),
            };
            self.tables.calls.push(call);
        }
    }

    fn site(&self, file: usize, scope: &Scope, line: u32) -> CodeSite {
        let scan = &self.names.files[file];
        let class = match &scope.owner {
            Owner::Here(class) => {
                let outermost = self.names.nesting(file, Some(*class)).last();
                &scan.classes[outermost.unwrap_or(*class)].name
            }
            Owner::Named(name) => name,
            Owner::None if scope.function.is_empty() => file_name(&scan.path),
            Owner::None => &scope.function,
        };
        let classes = self.names.classes(file, &scope.owner);
        let scripts = classes.iter().filter_map(|class| self.scripts.get(class));
        let place = world::Place {
            file: file as u32,
            line,
        };
        CodeSite {
            class: class.to_owned(),
            origin: Origin {
                inserted: place,
                changed: place,
                ..Origin::default()
            },
            maps: self.maps[file].clone(),
            scripts: scripts.flatten().take(MAX_SCRIPTS).cloned().collect(),
        }
    }
}

/// A handler that is registered in a loop may serve any entry that its file names.
fn entries_named(names: &Names, file: usize, binding: &Binding) -> Vec<u32> {
    let mut uses = Uses::new(names, file);
    let ids = names.files[file]
        .mentions
        .iter()
        .flat_map(|mention| uses.of(mention));
    let entry = |(id, evidence)| match (id, binding.kind) {
        _ if evidence == Evidence::Argument => None,
        (CodeId::Creature(entry), SpawnKind::Creature)
        | (CodeId::GameObject(entry), SpawnKind::GameObject) => Some(entry),
        _ => None,
    };
    ids.filter_map(entry).take(4096).collect()
}
