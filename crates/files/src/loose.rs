//! Extracted files, placed at their in-game paths however deep or shallow they were dropped.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::path::{extension, file_name, key, strip_prefix};
use crate::source::SourceFile;

/// The folders at the top of a client's file tree.
const TOP_FOLDERS: [&str; 15] = [
    "cameras",
    "character",
    "creature",
    "dbfilesclient",
    "dungeons",
    "environments",
    "interface",
    "item",
    "particles",
    "sound",
    "spells",
    "textures",
    "tileset",
    "world",
    "xtextures",
];

/// Folders that are found nowhere but at the top of a client's file tree.
const LANDMARKS: [&str; 3] = ["/dbfilesclient/", "/world/maps/", "/world/wmo/"];

/// Which program reads a copy of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Client,
    /// A `.map` tile, a vmap, or a table outside a `DBFilesClient` folder.
    Server,
}

pub(crate) struct LooseFile {
    pub file: SourceFile,
    /// The in-game path, or as much of its end as the folders tell.
    pub path: String,
    pub side: Side,
}

impl LooseFile {
    fn place(file: &SourceFile, roots: &Roots, vmap_folders: &HashSet<&str>) -> Self {
        let name = file_name(&file.path);
        let (path, side) = match extension(name).as_str() {
            "dbc" | "db2" if key(&file.path).contains("dbfilesclient/") => {
                (format!("DBFilesClient/{name}"), Side::Client)
            }
            "dbc" | "db2" => (format!("DBFilesClient/{name}"), Side::Server),
            "map" => (format!("maps/{name}"), Side::Server),
            "vmo" | "vmtile" | "vmtileidx" | "vmtree" => (format!("vmaps/{name}"), Side::Server),
            // Extractors write the collision meshes of a building's doodads without `.vmo`.
            "m2" if vmap_folders.contains(folder(&file.path)) => {
                (format!("vmaps/{name}"), Side::Server)
            }
            "adt" | "wdt" | "wdl" => {
                let path = format!("World/Maps/{}/{name}", map_folder(name));
                (path, Side::Client)
            }
            _ => (roots.in_game_path(&file.path).to_owned(), Side::Client),
        };
        let file = file.clone();
        Self { file, path, side }
    }

    /// How well this file answers a request for `wanted`, which has the same file name.
    fn fit(&self, wanted: &str) -> Option<usize> {
        let (path, given) = (key(&self.path), key(&self.file.path));
        if path == wanted {
            return Some(usize::MAX);
        }
        let pairs = given.rsplit('/').zip(wanted.rsplit('/'));
        let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
        let is_placed = self.side == Side::Server
            || path
                .split_once('/')
                .is_some_and(|(top, _)| TOP_FOLDERS.contains(&top));
        (!is_placed || (shared > 1 && shared == wanted.split('/').count())).then_some(shared)
    }

    /// Among copies in one source the server's wins, since it is the server that we predict, and
    /// of those the one nearest the top, since `dbc/deDE` only translates `dbc`.
    fn precedence(&self) -> (Side, isize, bool) {
        let given = key(&self.file.path);
        match self.side {
            Side::Client => (self.side, 0, false),
            Side::Server => {
                let depth = given.matches('/').count() as isize;
                (self.side, -depth, given.contains("/enus/"))
            }
        }
    }
}

fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// `Azeroth` for `Azeroth.wdt`, `Azeroth_32_48.adt` and `Azeroth_32_48_tex0.adt`.
fn map_folder(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    if extension(name) != "adt" {
        return stem;
    }
    let last = stem.rsplit('_').next().unwrap_or(stem);
    let is_part = last.starts_with(char::is_alphabetic);
    let fields = if is_part { 4 } else { 3 };
    stem.rsplitn(fields, '_').last().unwrap_or(stem)
}

/// The folders of a source that are known to be the top of a client's file tree, as `/a/b/`.
struct Roots(HashSet<String>);

impl Roots {
    fn find(files: &[SourceFile]) -> Self {
        let mut roots = HashSet::new();
        for file in files {
            let given = format!("/{}", key(&file.path));
            let landmarks = LANDMARKS.iter().filter_map(|mark| given.rfind(mark));
            // The client also mounts a folder that is named like an archive.
            let unpacked = given.rfind(".mpq/").map(|at| at + ".mpq".len());
            let beside_archive = given.rfind('/').filter(|_| given.ends_with(".mpq"));
            let ends = landmarks.chain(unpacked).chain(beside_archive);
            roots.extend(ends.map(|end| given[..=end].to_owned()));
        }
        Self(roots)
    }

    /// From the first top folder below the nearest root; else from that root; else the name alone.
    fn in_game_path<'a>(&self, given: &'a str) -> &'a str {
        let given = given.trim_start_matches(['/', '\\']);
        let rooted = format!("/{}", key(given));
        let starts: Vec<usize> = rooted.match_indices('/').map(|(at, _)| at).collect();
        let root = starts.iter().rfind(|&&at| self.0.contains(&rooted[..=at]));
        let is_top_folder = |&&at: &&usize| {
            let folder = rooted[at + 1..].split_once('/');
            folder.is_some_and(|(folder, _)| TOP_FOLDERS.contains(&folder))
        };
        let top = starts
            .iter()
            .filter(|&at| Some(at) >= root)
            .find(is_top_folder);
        top.or(root).map_or(file_name(given), |&at| &given[at..])
    }
}

/// The loose files of one source.
pub(crate) struct LooseFiles {
    /// Lowest precedence first.
    files: Vec<LooseFile>,
    by_name: HashMap<String, Vec<usize>>,
}

impl LooseFiles {
    /// Places every file of a source, and keeps those that `wanted` accepts.
    pub fn new(files: &[SourceFile], wanted: impl FnMut(&LooseFile) -> bool) -> Self {
        let roots = Roots::find(files);
        let meshes = files.iter().filter(|file| extension(&file.path) == "vmo");
        let vmap_folders = meshes.map(|file| folder(&file.path)).collect();
        let placed = files
            .iter()
            .map(|file| LooseFile::place(file, &roots, &vmap_folders));
        let mut files: Vec<LooseFile> = placed.filter(wanted).collect();
        files.sort_by_cached_key(|loose| (loose.precedence(), key(&loose.file.path)));
        Self::indexed(files)
    }

    pub fn retain(&mut self, wanted: impl FnMut(&LooseFile) -> bool) {
        self.files.retain(wanted);
        *self = Self::indexed(std::mem::take(&mut self.files));
    }

    fn indexed(files: Vec<LooseFile>) -> Self {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, loose) in files.iter().enumerate() {
            let name = key(file_name(&loose.path));
            by_name.entry(name).or_default().push(index);
        }
        Self { files, by_name }
    }

    /// The files that best answer a request for the key `wanted`, the winner first.
    pub fn find(&self, wanted: &str) -> Vec<&LooseFile> {
        let namesakes = self.by_name.get(file_name(wanted)).into_iter().flatten();
        let fits: Vec<(usize, &LooseFile)> = namesakes
            .rev()
            .filter_map(|&index| Some((self.files[index].fit(wanted)?, &self.files[index])))
            .collect();
        let best = fits.iter().map(|&(fit, _)| fit).max();
        let winners = fits.into_iter().filter(|&(fit, _)| Some(fit) == best);
        winners.map(|(_, loose)| loose).collect()
    }

    /// The files whose in-game path starts with the key `prefix`.
    pub fn under<'a>(&'a self, prefix: &str) -> impl Iterator<Item = &'a LooseFile> {
        let files = self.files.iter();
        files.filter(move |loose| strip_prefix(&loose.path, prefix).is_some())
    }
}
