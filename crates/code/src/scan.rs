//! What one file says, before its names are resolved.

use std::ops::Range;

use phasescope_core::SpawnKind;
use phasescope_core::unstable::{CallKind, CallTarget};
use rustc_hash::FxHashMap;

use crate::expression::Expression;
use crate::meaning::Usage;
use crate::place::{Language, Place};
use crate::read;

/// One file, read.
pub struct Scan {
    pub(crate) path: String,
    pub(crate) place: Place,
    pub(crate) language: Language,
    pub(crate) includes: Vec<String>,
    pub(crate) constants: FxHashMap<String, Vec<Constant>>,
    /// In Lua, the functions.
    pub(crate) classes: Vec<Class>,
    /// The first is the file's own.
    pub(crate) scopes: Vec<Scope>,
    /// The names that `mentions` refer to.
    pub(crate) names: Vec<String>,
    pub(crate) mentions: Vec<Mention>,
    pub(crate) calls: Vec<Call>,
    pub(crate) registrations: Vec<Registration>,
    pub(crate) bindings: Vec<Binding>,
    /// The maps of its instance scripts.
    pub(crate) maps: Vec<Expression>,
    /// The `AddSC_` functions that it calls, and those that it defines.
    pub(crate) loads: Vec<String>,
    pub(crate) provides: Vec<String>,
}

impl Scan {
    pub fn new(path: &str, place: Place, text: &str) -> Self {
        let mut scan = Self {
            path: path.to_owned(),
            place,
            language: Language::of(path).unwrap_or(Language::Cpp),
            includes: Vec::new(),
            constants: FxHashMap::default(),
            classes: Vec::new(),
            scopes: vec![Scope::default()],
            names: Vec::new(),
            mentions: Vec::new(),
            calls: Vec::new(),
            registrations: Vec::new(),
            bindings: Vec::new(),
            maps: Vec::new(),
            loads: Vec::new(),
            provides: Vec::new(),
        };
        read::read(&mut scan, text);
        // Corrections edit spells that exist; they cast none.
        if place == Place::Definitions || path.ends_with("SpellInfoCorrections.cpp") {
            scan.mentions.clear();
            scan.calls.clear();
        }
        scan
    }

    pub(crate) fn items(&self) -> usize {
        let constants: usize = self.constants.values().map(Vec::len).sum();
        let links = self.registrations.len() + self.bindings.len() + self.includes.len();
        constants + links + self.mentions.len() + self.scopes.len() + self.calls.len()
    }
}

pub(crate) struct Constant {
    pub value: Value,
    /// The class that it is defined in.
    pub class: Option<usize>,
}

pub(crate) enum Value {
    /// An enum's member that has no number is some steps past the last that has.
    Number(Expression, u32),
    Text(String),
    /// An array or a macro, as the mentions in it.
    Table(Range<usize>),
}

pub(crate) struct Class {
    pub name: String,
    pub outer: Option<usize>,
    /// Its bases and the scripts that it creates. In Lua, the names that the function uses.
    pub uses: Vec<String>,
}

#[derive(Default, Clone)]
pub(crate) struct Scope {
    pub owner: Owner,
    /// The function, or the array or macro that is being defined.
    pub function: String,
}

#[derive(Default, Clone)]
pub(crate) enum Owner {
    #[default]
    None,
    Here(usize),
    /// A class that may be defined in another file.
    Named(String),
}

#[derive(Clone, Copy)]
pub(crate) enum Operand {
    Number(u32),
    Name(usize),
}

pub(crate) struct Mention {
    pub operand: Operand,
    pub line: u32,
    pub scope: u32,
    pub usage: Usage,
    /// Something is added to it, so it may stand for the ids that follow.
    pub is_base: bool,
}

pub(crate) struct Call {
    pub kind: CallKind,
    pub line: u32,
    pub scope: u32,
    pub on: CallTarget,
    pub value: Option<Expression>,
}

pub(crate) struct Registration {
    pub name: ScriptName,
    pub classes: Vec<Owner>,
    pub line: u32,
}

pub(crate) enum ScriptName {
    Text(String),
    Constant(String),
}

/// A Lua handler that is registered for an entry.
pub(crate) struct Binding {
    pub kind: SpawnKind,
    pub entry: Option<Expression>,
    pub handler: Owner,
}
