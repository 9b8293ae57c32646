//! Names the game version that a source belongs to.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::order::{LOCALES, locale_named};

/// The builds that server emulators target, and those before them that clients often stop at.
const RELEASES: [(u32, &str); 12] = [
    (5875, "1.12.1"),
    (6005, "1.12.2"),
    (6141, "1.12.3"),
    (8606, "2.4.3"),
    (11723, "3.3.3a"),
    (12340, "3.3.5a"),
    (13623, "4.0.6a"),
    (14545, "4.2.2"),
    (15050, "4.3.0a"),
    (15354, "4.3.3"),
    (15595, "4.3.4"),
    (18414, "5.4.8"),
];

/// The last build of each expansion, and an archive that no earlier one has.
const EXPANSIONS: [(u32, &str, &str); 5] = [
    (6141, "1.x", "dbc.mpq"),
    (8606, "2.x", "expansion.mpq"),
    (12340, "3.x", "lichking.mpq"),
    (15595, "4.x", "expansion3.mpq"),
    (18414, "5.x", "expansion4.mpq"),
];

/// A game version, as exact as the files tell. It is shown as `4.3.4 (build 15595, enUS)`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClientVersion {
    /// Such as `4.3.4`, or `4.x` when only the expansion is known.
    pub release: String,
    pub build: Option<u32>,
    pub locale: Option<String>,
}

impl fmt::Display for ClientVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let build = self.build.map(|build| format!("build {build}"));
        let details: Vec<&str> = build.iter().chain(&self.locale).map(|s| &**s).collect();
        formatter.write_str(&self.release)?;
        if !details.is_empty() {
            write!(formatter, " ({})", details.join(", "))?;
        }
        Ok(())
    }
}

/// What a source's archive names say, for when it has no version marker.
pub(crate) struct Clues<'a> {
    pub newest_update: Option<u32>,
    pub locale: Option<&'static str>,
    /// File names in lower case.
    pub archive_names: &'a [String],
}

/// `read` gives a file of the source. The game records its build in `component.wow-*.txt`.
pub(crate) fn identify(
    read: impl Fn(&str) -> Option<Vec<u8>>,
    clues: &Clues,
) -> Option<ClientVersion> {
    let mut components = LOCALES.into_iter().chain(["data"]);
    let marker = components.find_map(|component| {
        let bytes = read(&format!("component.wow-{component}.txt"))?;
        Some((marked_build(&bytes)?, locale_named(component)))
    });
    let build = marker.map(|(build, _)| build).or(clues.newest_update);
    let release = match build {
        Some(build) => release_of(build),
        None => {
            let has = |name: &str| clues.archive_names.iter().any(|ours| ours == name);
            EXPANSIONS.iter().rfind(|(.., archive)| has(archive))?.1
        }
    };
    let locale = marker.and_then(|(_, locale)| locale).or(clues.locale);
    Some(ClientVersion {
        release: release.to_owned(),
        build,
        locale: locale.map(str::to_owned),
    })
}

fn marked_build(marker: &[u8]) -> Option<u32> {
    let text = String::from_utf8_lossy(marker);
    let (_, component) = text.split_once("<component ")?;
    let (_, version) = component.split_once("version=\"")?;
    version.split('"').next()?.parse().ok()
}

fn release_of(build: u32) -> &'static str {
    let exact = RELEASES.iter().find(|&&(known, _)| known == build);
    let expansion = EXPANSIONS.iter().find(|&&(last, ..)| build <= last);
    exact
        .map(|&(_, release)| release)
        .or(expansion.map(|&(_, release, _)| release))
        .unwrap_or("after 5.x")
}
