//! Which files of a checkout hold scripts, by their paths.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Cpp,
    Lua,
}

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        let name = file_name(path);
        // macOS puts a `._` file beside each real one.
        if name.starts_with("._") {
            return None;
        }
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "cpp" | "cc" | "cxx" | "h" | "hpp" | "inl" => Some(Self::Cpp),
            "lua" => Some(Self::Lua),
            _ => None,
        }
    }
}

/// What the code in a file is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Content: bosses, quests, spells, battlefields, modules.
    Script,
    /// The core's general workings, and GM commands.
    Engine,
    /// A header that is read only for its constants.
    Definitions,
}

impl Place {
    /// `None` for a file that does not count. `source` is the start of `path` that the user named,
    /// whose folders are never a reason to skip it.
    pub fn of(source: &str, path: &str) -> Option<Self> {
        let language = Language::of(path)?;
        let lower = path.to_ascii_lowercase();
        let mut folders: Vec<&str> = lower.split('/').map(unpacked).collect();
        folders.pop();
        let named = source.trim_end_matches('/').split('/').count();
        let is_clear = |end: usize| !folders.iter().take(end).skip(named).any(|f| is_foreign(f));
        if language == Language::Lua && folders.contains(&"lua_scripts") {
            // The server runs them from beside its program, which is often in the build folder.
            return Some(Self::Script);
        }
        let is_in_server = |at: usize| {
            at == named && folders[at - 1] == "." || at > 0 && folders[at - 1] == "server"
        };
        let part = (0..folders.len())
            .rfind(|&at| matches!(folders[at], "game" | "scripts" | "shared") && is_in_server(at));
        if let Some(at) = part {
            let place = match (folders[at], folders.get(at + 1).copied()) {
                ("game", Some("battlefield" | "battlegrounds" | "outdoorpvp")) => Self::Script,
                ("game", _) | ("scripts", Some("commands")) => Self::Engine,
                ("scripts", _) => Self::Script,
                _ if is_header(path) => Self::Definitions,
                _ => return None,
            };
            return is_clear(at).then_some(place);
        }
        let holds_scripts = |folder: &&str| {
            matches!(*folder, "scripts" | "modules" | "mods") || folder.starts_with("mod-")
        };
        if path != source && !(folders.iter().any(holds_scripts) && is_clear(folders.len())) {
            return None;
        }
        // Eluna's bindings wrap every function, and are no script's doing.
        Some(match folders.contains(&"luaengine") {
            true => Self::Engine,
            false => Self::Script,
        })
    }
}

/// An archive stands for the folder that was packed.
fn unpacked(name: &str) -> &str {
    name.trim_end_matches(".zip").trim_end_matches(".7z")
}

/// Libraries, tests, tools, build output and the client's own Lua.
fn is_foreign(folder: &str) -> bool {
    const FOLDERS: &str = "dep deps lib libs vendor third_party contrib test tests tools apps \
        doc docs build out cmakefiles interface addons";
    FOLDERS.split(' ').any(|name| name == folder)
        || ["build-", "build_", "cmake-build"]
            .iter()
            .any(|start| folder.starts_with(start))
}

pub(crate) fn is_header(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    [".h", ".hpp", ".inl"].iter().any(|end| path.ends_with(end))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub(crate) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
