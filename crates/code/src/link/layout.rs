//! What the set of files shows: the maps that each belongs to, and whether a core is all there.

use phasescope_core::MapId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Names;
use crate::place::{Place, file_name, folder};
use crate::scan::Scan;

/// Folders whose scripts have nothing in common, in lower case.
const MIXED_FOLDERS: [&str; 8] = [
    "", "src", "scripts", "custom", "spells", "world", "events", "pet",
];

/// The maps of each file. A wrong one would hide a script from the rest of the world, so a file
/// that may run anywhere gets none.
pub(super) fn maps(names: &Names) -> Vec<Vec<MapId>> {
    let mut by_folder: FxHashMap<&str, Vec<MapId>> = FxHashMap::default();
    let mut by_file: FxHashMap<usize, Vec<MapId>> = FxHashMap::default();
    for (file, scan) in names.files.iter().enumerate() {
        let values = scan
            .maps
            .iter()
            .filter_map(|map| names.value(file, None, map));
        let maps: Vec<MapId> = values.take(16).map(MapId).collect();
        let home = folder(&scan.path);
        if maps.is_empty() {
            continue;
        }
        if !is_mixed(home) {
            by_folder.entry(home).or_default().extend(&maps);
        }
        let beside = |header: &&usize| folder(&names.files[**header].path) == home;
        for &header in names.included[file].iter().filter(beside).chain([&file]) {
            by_file.entry(header).or_default().extend(&maps);
        }
    }
    let of_file = |(file, scan): (usize, &Scan)| {
        if may_run_anywhere(scan) {
            return Vec::new();
        }
        let home = folder(&scan.path);
        let is_related =
            |header: &&usize| !is_mixed(home) || folder(&names.files[**header].path) == home;
        let headers = names.included[file]
            .iter()
            .filter(is_related)
            .chain([&file]);
        let lists = headers.filter_map(|header| by_file.get(header));
        let mut maps: Vec<MapId> = lists
            .chain(by_folder.get(home))
            .flatten()
            .copied()
            .collect();
        maps.sort_unstable();
        maps.dedup();
        maps
    };
    names.files.iter().enumerate().map(of_file).collect()
}

fn is_mixed(folder: &str) -> bool {
    MIXED_FOLDERS.contains(&file_name(folder).to_ascii_lowercase().as_str())
}

fn may_run_anywhere(scan: &Scan) -> bool {
    let is_global = |base: &String| {
        matches!(
            base.as_str(),
            "PlayerScript" | "UnitScript" | "WorldScript" | "GlobalScript"
        ) || base.starts_with("All") && base.ends_with("Script")
    };
    scan.place != Place::Script
        || file_name(&scan.path).starts_with("zone_")
        || scan
            .classes
            .iter()
            .flat_map(|class| &class.uses)
            .any(is_global)
}

/// Whether the landmarks of a core are there, and every script file that its loaders call.
pub(super) fn is_whole(files: &[Scan]) -> bool {
    let landmarks = [
        "game/Scripting/ScriptMgr.cpp",
        "game/Spells/SpellEffects.cpp",
        "scripts/ScriptLoader.h",
    ];
    let provided: FxHashSet<&String> = files.iter().flat_map(|scan| &scan.provides).collect();
    let mut loaded = files.iter().flat_map(|scan| &scan.loads).peekable();
    let has = |landmark: &&str| files.iter().any(|scan| scan.path.ends_with(landmark));
    landmarks.iter().all(has)
        && loaded.peek().is_some()
        && loaded.all(|name| provided.contains(name))
}
