//! An emulator's `worldserver.conf` or `worldserver.yaml`, which names its databases and its data folder.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Address, InputError, yaml};

const MAX_BYTES: u64 = 16 << 20;

pub struct Config {
    pub world: Address,
    pub characters: Option<Address>,
    pub hotfixes: Option<Address>,
    /// The `dbc`, `maps` and `vmaps` folders that exist.
    pub folders: Vec<PathBuf>,
}

pub fn is_config(path: &Path) -> bool {
    (ends_with(path, [".conf", ".conf.dist"]) || is_yaml(path)) && path.is_file()
}

fn is_yaml(path: &Path) -> bool {
    ends_with(path, [".yaml", ".yml"])
}

fn ends_with(path: &Path, endings: [&str; 2]) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    endings.iter().any(|ending| name.ends_with(ending))
}

pub fn read(path: &Path) -> Result<Config, InputError> {
    let refuse = |reason: String| InputError::Config {
        path: path.display().to_string(),
        reason,
    };
    if fs::metadata(path).is_ok_and(|file| file.len() > MAX_BYTES) {
        return Err(refuse(format!("it is over {MAX_BYTES} bytes long")));
    }
    let bytes = fs::read(path).map_err(|error| refuse(error.to_string()))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if is_yaml(path) {
        return yaml::read(&text, path.parent().unwrap_or(Path::new(""))).map_err(refuse);
    }
    let database = |name: &str| {
        let address = setting(&text, name).map(Address::from_setting).transpose();
        address.map_err(|reason| refuse(format!("its {name} {reason}")))
    };
    let no_world = || refuse("it has no WorldDatabaseInfo setting".to_owned());
    Ok(Config {
        world: database("WorldDatabaseInfo")?.ok_or_else(no_world)?,
        characters: database("CharacterDatabaseInfo")?,
        hotfixes: database("HotfixDatabaseInfo")?,
        folders: data_folders(path, setting(&text, "DataDir").unwrap_or(".")),
    })
}

fn setting<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    let (_, value) = settings.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?;
    let value = value.trim();
    let quoted = value
        .strip_prefix('"')
        .and_then(|rest| rest.split('"').next());
    Some(quoted.unwrap_or(value))
}

/// DataDir is relative to the emulator's program. That is beside the file, above it (`configs`
/// on Windows), or in the `bin` beside its `etc`.
fn data_folders(config: &Path, data_dir: &str) -> Vec<PathBuf> {
    let here = config.parent().unwrap_or(Path::new(""));
    let under = |program: PathBuf| {
        let data = program.join(data_dir.replace('\\', "/"));
        let folders =
            ["dbc", "maps", "vmaps"].map(|name| data.join(name).components().collect::<PathBuf>());
        Vec::from_iter(folders.into_iter().filter(|folder| folder.is_dir()))
    };
    let programs = [here.to_owned(), here.join(".."), here.join("../bin")];
    let mut candidates = programs.into_iter().map(under);
    candidates
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONFIG: &str = "\u{feff}[worldserver]\r\n\
        #    Example:     WorldDatabaseInfo = \"hostname;port;username;password;database\"\r\n\
        # DataDir = \"elsewhere\"\r\n\
        DataDir = \".\\data\"  # beside the program\r\n\
        WorldDatabaseInfo     = \"127.0.0.1;3307;trinity;a=b#c;world;ssl\"\r\n\
        HotfixDatabaseInfo = \"127.0.0.1;3306;trinity;;hotfixes\"\r\n\
        characterdatabaseinfo=127.0.0.1;3306;trinity;;characters\r\n";

    #[test]
    fn an_installed_emulator_gives_its_databases_and_folders() {
        let root = tempfile::tempdir().unwrap();
        for folder in ["etc", "bin/data/dbc", "bin/data/maps", "bin/data/vmaps"] {
            fs::create_dir_all(root.path().join(folder)).unwrap();
        }
        let path = root.path().join("etc/worldserver.conf");
        fs::write(&path, CONFIG).unwrap();

        assert!(is_config(&path));
        let config = read(&path).unwrap();
        assert_eq!(config.world.to_string(), "mysql://127.0.0.1:3307/world");
        assert_eq!(config.world.password.as_deref(), Some("a=b#c"));
        assert_eq!(config.characters.unwrap().database, "characters");
        assert_eq!(config.hotfixes.unwrap().database, "hotfixes");
        let data = root.path().join("etc/../bin/data");
        assert_eq!(
            config.folders,
            ["dbc", "maps", "vmaps"].map(|name| data.join(name))
        );
    }

    #[test]
    fn a_bad_setting_is_named_and_not_quoted() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("worldserver.conf");
        for (text, cause) in [
            (
                "LoginDatabaseInfo = \"a;1;b;secret;c\"",
                "no WorldDatabaseInfo",
            ),
            (
                "WorldDatabaseInfo = \"a;b;secret;c\"",
                "its WorldDatabaseInfo needs",
            ),
        ] {
            fs::write(&path, text).unwrap();
            let message = read(&path).err().unwrap().to_string();
            assert!(
                message.contains(cause) && !message.contains("secret"),
                "{message}"
            );
        }
    }
}
