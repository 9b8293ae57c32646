//! What a core's C++ and Lua scripts name, as read from their text.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Origin;
use crate::{MapId, QuestId, SpellId, TemplateId};

/// Something that code can name by its number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CodeId {
    /// A spell.
    Spell(SpellId),
    /// An entry of `creature_template`.
    Creature(u32),
    /// An entry of `gameobject_template`.
    GameObject(u32),
    /// A quest.
    Quest(QuestId),
}

/// A line of code.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CodeSite {
    /// The class around it, or the function if it is in none.
    pub class: String,
    /// Its file and line.
    pub origin: Origin,
    /// The maps that its file is evidently bound to. Empty if it may run anywhere.
    pub maps: Vec<MapId>,
    /// The ScriptNames under which its class is registered.
    pub scripts: Vec<String>,
}

/// What a [`CodeCall`] changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CallKind {
    /// `SetPhaseMask`, or one of `PhasingHandler`'s functions that change phases.
    Phase,
    /// `SetVisible`.
    Visibility,
    /// The script defines AzerothCore's `CanBeSeen` hook.
    CanBeSeen,
}

/// Whom a [`CodeCall`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CallTarget {
    /// The creature or object that runs the script.
    Owner,
    /// Evidently a player.
    Player,
    /// Anything else, which may be a player too.
    Other,
}

/// A call that changes who sees whom.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CodeCall {
    /// What it changes.
    pub kind: CallKind,
    /// Where it is.
    pub site: CodeSite,
    /// The method around it. A constructor is `constructor`.
    pub function: String,
    /// Whom it is about.
    pub on: CallTarget,
    /// The mask, the phase that is added or removed, or 0 or 1, if it is a constant.
    pub value: Option<u32>,
}

/// The contents of a [`CodeIndex`]. Numbers in its maps are indexes into `sites` and `calls`.
#[derive(Debug, Clone, Default)]
pub struct CodeTables {
    /// Whether all of a core's `src/server` was read.
    pub is_whole: bool,
    /// The files that hold the core's general workings or GM commands.
    pub engine_files: BTreeSet<u32>,
    /// The lines that name an id or register a script.
    pub sites: Vec<CodeSite>,
    /// Every call, in the order of files and lines.
    pub calls: Vec<CodeCall>,
    /// The sites that name each id, best evidence first.
    pub naming: BTreeMap<CodeId, Vec<u32>>,
    /// The site that registers each ScriptName.
    pub scripts: BTreeMap<String, u32>,
    /// The calls of each ScriptName.
    pub script_calls: BTreeMap<String, Vec<u32>>,
    /// The calls of scripts that bind by entry.
    pub entry_calls: BTreeMap<TemplateId, Vec<u32>>,
}

/// The scripts of a core's checkout. A clone shares its contents.
#[derive(Debug, Clone, Default)]
pub struct CodeIndex(Option<Arc<CodeTables>>);

impl From<CodeTables> for CodeIndex {
    fn from(tables: CodeTables) -> Self {
        Self(Some(Arc::new(tables)))
    }
}

impl CodeIndex {
    /// Whether any script code was indexed.
    pub fn is_loaded(&self) -> bool {
        self.0.is_some()
    }

    /// Whether all of a core's `src/server` was, so that silence proves something.
    pub fn is_whole(&self) -> bool {
        self.0.as_ref().is_some_and(|code| code.is_whole)
    }

    /// The uses of `id` that could give or summon it: casts and summons first, then the rest.
    pub fn naming(&self, id: CodeId) -> impl Iterator<Item = &CodeSite> {
        let code = self.0.as_deref();
        listed(code.and_then(|code| Some((code.naming.get(&id)?, &code.sites))))
    }

    /// The calls in the class registered as `script_name`, its nested classes and its bases.
    pub fn calls(&self, script_name: &str) -> impl Iterator<Item = &CodeCall> + use<'_> {
        let code = self.0.as_deref();
        listed(code.and_then(|code| Some((code.script_calls.get(script_name)?, &code.calls))))
    }

    /// The calls in the handlers that are registered for an entry, as Lua scripts are.
    pub fn calls_of_entry(&self, entry: TemplateId) -> impl Iterator<Item = &CodeCall> {
        let code = self.0.as_deref();
        listed(code.and_then(|code| Some((code.entry_calls.get(&entry)?, &code.calls))))
    }

    /// Every call that changes phases.
    pub fn phase_calls(&self) -> impl Iterator<Item = &CodeCall> {
        let calls = self.0.iter().flat_map(|code| &code.calls);
        calls.filter(|call| call.kind == CallKind::Phase)
    }

    /// Whether `site` is in the core's general workings or a GM command, rather than in content.
    pub fn is_engine(&self, site: &CodeSite) -> bool {
        let file = site.origin.inserted.file;
        (self.0.as_ref()).is_some_and(|code| code.engine_files.contains(&file))
    }

    /// Where `script_name` is registered.
    pub fn script(&self, script_name: &str) -> Option<&CodeSite> {
        let code = self.0.as_deref()?;
        code.sites.get(*code.scripts.get(script_name)? as usize)
    }
}

fn listed<'a, T>(found: Option<(&'a Vec<u32>, &'a Vec<T>)>) -> impl Iterator<Item = &'a T> {
    found
        .into_iter()
        .flat_map(|(indexes, items)| indexes.iter().filter_map(|&at| items.get(at as usize)))
}
