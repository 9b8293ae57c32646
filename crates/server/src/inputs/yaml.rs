//! Firelands Next's `worldserver.yaml`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Address;
use super::config::Config;

/// What the server takes for a user or a password that is not set.
const DEFAULT_ACCOUNT: &str = "firelands";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Settings {
    database: Databases,
    data: Folders,
    collision: Folders,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Databases {
    user: Option<String>,
    password: Option<String>,
    world: Option<Place>,
    characters: Option<Place>,
}

#[derive(Deserialize)]
struct Place {
    #[serde(rename = "URI")]
    uri: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Folders {
    dbc_path: Option<String>,
    data_root: Option<String>,
}

/// Its paths are taken from `folder`.
pub fn read(text: &str, folder: &Path) -> Result<Config, String> {
    // The parser's own message can quote a value, such as the password.
    let settings: Settings = serde_yaml_ng::from_str(text).map_err(|error| {
        let line = error.location().map_or(1, |place| place.line());
        format!("line {line} is not YAML as a worldserver.yaml has it")
    })?;
    let databases = &settings.database;
    let address = |name: &str, place: &Place| {
        let address = Address::from_url(&place.uri).unwrap_or(Err("is no jdbc:mariadb:// address"));
        let mut address = address.map_err(|reason| format!("its Database.{name}.URI {reason}"))?;
        let or_default = |set: &Option<String>| set.clone().unwrap_or(DEFAULT_ACCOUNT.to_owned());
        if address.user.is_empty() {
            address.user = or_default(&databases.user);
        }
        address.password = address.password.or(Some(or_default(&databases.password)));
        Ok::<_, String>(address)
    };
    let world = databases.world.as_ref();
    let characters = databases.characters.as_ref();

    let under = |path: &str| folder.join(path.replace('\\', "/"));
    let tables = under(settings.data.dbc_path.as_deref().unwrap_or("data/dbc"));
    let collision = settings.collision.data_root.filter(|root| !root.is_empty());
    let ground =
        (collision.iter()).flat_map(|root| ["maps", "vmaps"].map(|name| under(root).join(name)));
    let folders = [tables].into_iter().chain(ground);
    Ok(Config {
        world: address(
            "World",
            world.ok_or("it has no Database.World.URI setting")?,
        )?,
        characters: characters
            .map(|place| address("Characters", place))
            .transpose()?,
        hotfixes: None,
        folders: folders
            .map(|folder| PathBuf::from_iter(folder.components()))
            .filter(|folder| folder.is_dir())
            .collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_keeps_its_spelling_and_is_never_quoted() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("data/dbc")).unwrap();
        let text =
            "Database:\r\n  Password: 007 # short\r\n  World:\r\n    URI: \"jdbc:mariadb://db/w\"";
        let config = read(text, root.path()).unwrap();
        assert_eq!(config.world.to_string(), "mysql://db/w");
        assert_eq!(config.world.user, "firelands");
        assert_eq!(config.world.password.as_deref(), Some("007"));
        assert_eq!(config.folders, [root.path().join("data/dbc")]);
        for (text, cause) in [
            ("Log: 1\nDatabase: secret", "line 2"),
            ("Database: {Password: secret}", "no Database.World.URI"),
            ("Database: {World: {URI: 'http://a:secret@b'}}", "no jdbc"),
        ] {
            let message = read(text, root.path()).err().unwrap();
            assert!(
                message.contains(cause) && !message.contains("secret"),
                "{message}"
            );
        }
    }
}
