//! Which of a folder's archives the client opens, and in what order.

use std::collections::BTreeMap;

use crate::path::{file_name, key};
use crate::source::SourceFile;

/// In order of preference when a folder has as much of one as of another.
pub(crate) const LOCALES: [&str; 16] = [
    "enUS", "enGB", "deDE", "frFR", "esES", "esMX", "ptBR", "ptPT", "itIT", "ruRU", "koKR", "zhCN",
    "zhTW", "enCN", "enTW", "jaJP",
];

/// The first word of each base archive's name, oldest content first. Other names come after.
const BASE_ARCHIVES: [&str; 13] = [
    "backup",
    "base",
    "alternate",
    "oldworld",
    "common",
    "art",
    "sound",
    "world",
    "world2",
    "locale",
    "speech",
    "expansion",
    "lichking",
];

/// From this update on, 4.x clients have base archives that already hold the earlier ones.
const NEW_BASE_BUILD: u32 = 15211;

/// Lowest priority first, as the variants and their fields are ordered.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Base {
        is_localised: bool,
        age: usize,
        stem: String,
    },
    /// `patch`, `patch-2` and `patch-3`, each followed by its locale's.
    StockPatch { number: u8, is_localised: bool },
    /// `wow-update-13164`, `wow-update-base-15211` and `wow-update-enUS-15211`.
    Update { build: u32, is_localised: bool },
    /// The client sorts these by their path under `Data`, so `enUS/patch-enUS-Z` loses to
    /// `patch-A` while `ruRU/patch-ruRU-A` beats `patch-Z`.
    CustomPatch { path: String },
}

/// What an archive's file name tells.
pub(crate) struct ArchiveName {
    rank: Rank,
    locale: Option<&'static str>,
}

impl ArchiveName {
    pub fn parse(path: &str) -> Self {
        let name = key(file_name(path));
        let stem = name.strip_suffix(".mpq").unwrap_or(&name);
        let locale = stem.split('-').find_map(locale_named);
        let is_localised = locale.is_some();
        let words: Vec<&str> = stem
            .split('-')
            .filter(|word| locale_named(word).is_none())
            .collect();
        let stock_patch = |number| Rank::StockPatch {
            number,
            is_localised,
        };
        let rank = match words[..] {
            ["patch"] => stock_patch(1),
            ["patch", "2"] => stock_patch(2),
            ["patch", "3"] => stock_patch(3),
            ["patch", ..] => Rank::CustomPatch {
                path: locale.map_or(name.clone(), |locale| key(&format!("{locale}/{name}"))),
            },
            ["wow", "update", .., last] => Rank::Update {
                build: last.parse().unwrap_or(u32::MAX),
                is_localised,
            },
            _ => Rank::Base {
                is_localised,
                age: BASE_ARCHIVES
                    .iter()
                    .position(|known| words.first() == Some(known))
                    .unwrap_or(BASE_ARCHIVES.len()),
                stem: stem.to_owned(),
            },
        };
        Self { rank, locale }
    }

    pub fn is_update(&self) -> bool {
        matches!(self.rank, Rank::Update { .. })
    }

    pub fn update_build(&self) -> Option<u32> {
        match self.rank {
            Rank::Update { build, .. } if build != u32::MAX => Some(build),
            _ => None,
        }
    }
}

pub(crate) fn locale_named(word: &str) -> Option<&'static str> {
    let mut locales = LOCALES.into_iter();
    locales.find(|locale| locale.eq_ignore_ascii_case(word))
}

/// The archives of one source, as the client would open them.
pub(crate) struct Chain<'a> {
    /// Lowest priority first.
    pub archives: Vec<(&'a SourceFile, ArchiveName)>,
    pub locale: Option<&'static str>,
    /// Locales whose archives are left out, since a client runs in one language at a time.
    pub other_locales: Vec<&'static str>,
    /// Updates that an upgrade left behind, and that the client no longer opens.
    pub superseded: Vec<&'a SourceFile>,
}

pub(crate) fn chain(files: &[SourceFile]) -> Chain<'_> {
    let mut archives: Vec<_> = files
        .iter()
        .filter(|file| key(&file.path).ends_with(".mpq"))
        .map(|file| (file, ArchiveName::parse(&file.path)))
        .collect();
    if !archives.iter().all(|(file, _)| is_scratch(&file.path)) {
        archives.retain(|(file, _)| !is_scratch(&file.path));
    }

    let builds = archives.iter().filter_map(|(_, name)| name.update_build());
    let has_new_base = builds.max() >= Some(NEW_BASE_BUILD);
    let superseded = archives.extract_if(.., |(_, name)| {
        has_new_base
            && name
                .update_build()
                .is_some_and(|build| build < NEW_BASE_BUILD)
    });
    let superseded = superseded.map(|(file, _)| file).collect();

    let mut counts = BTreeMap::new();
    for locale in archives.iter().filter_map(|(_, name)| name.locale) {
        *counts.entry(locale).or_insert(0) += 1;
    }
    let present = LOCALES.into_iter().filter(|code| counts.contains_key(code));
    let locale = present.rev().max_by_key(|code| counts[code]);
    archives.retain(|(_, name)| name.locale.is_none() || name.locale == locale);
    archives.sort_by_cached_key(|(file, name)| (name.rank.clone(), key(&file.path)));
    let others = counts.into_keys().filter(|&code| Some(code) != locale);
    Chain {
        archives,
        locale,
        other_locales: others.collect(),
        superseded,
    }
}

/// The client's cache of files it has already patched, and the launcher's downloads.
fn is_scratch(path: &str) -> bool {
    let path = key(path);
    let mut folders = path.rsplit('/').skip(1);
    let folder = folders.find(|folder| locale_named(folder).is_none());
    matches!(folder, Some("cache" | "updates"))
}
