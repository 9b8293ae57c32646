//! Where each core keeps the SQL of its world database, and how its updater goes through it.
//!
//! In a pattern, `*` stands for any part of one name. One that ends in `/` matches all that lies
//! below that folder.

/// One core's repository. Paths start at its root.
pub(crate) struct Layout {
    pub title: &'static str,
    /// The folder of all its SQL.
    pub home: &'static str,
    /// A file that matches one of these shows that a folder is such a checkout.
    pub marks: &'static [&'static str],
    pub base: Base,
    /// The update folders, unless the database's `updates_include` lists others.
    pub folders: &'static [(&'static str, State)],
    /// Update folders that no table lists.
    pub modules: &'static [&'static str],
    /// Where pull requests put their files, whether or not the updater looks there.
    pub unmerged: &'static [&'static str],
    /// SQL that is known to be for something else, and needs no remark.
    pub elsewhere: &'static [&'static str],
    pub updater: Updater,
}

impl Layout {
    pub fn is_core(&self) -> bool {
        !matches!(self.base, Base::Core)
    }
}

/// What fills an empty database.
pub(crate) enum Base {
    /// In this order, and by name among those that match one pattern.
    Files(&'static [&'static str]),
    /// A dump that is published apart.
    Download(&'static str),
    /// The checkout of the core that it extends.
    Core,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Updater {
    /// `UpdateFetcher`: by file name, and again when a file's hash changes. With `has_late_pass`,
    /// [`State::Late`] files follow all others.
    Fetcher { has_late_pass: bool },
    /// Firelands' `DatabaseMigrator`: by leading number, once, and if the file names the database.
    Migrator { database: &'static str },
    /// cMaNGOS's `InstallFullDB.sh`: folder by folder through two repositories, in the order of
    /// [`INSTALLER_ORDER`], and past the files that `db_version` has in its columns' names.
    Installer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Archived,
    Released,
    /// PENDING, CUSTOM and MODULE.
    Late,
}

pub(crate) const INSTALLER_ORDER: &[&str] = &[
    "Full_DB/*",
    "sql/base/mangos.sql",
    "Updates/*",
    "Updates/Instances/*",
    "sql/updates/mangos/*",
    "sql/base/dbc/original_data/*",
    "sql/base/dbc/cmangos_fixes/*",
    "sql/scriptdev2/*",
    "ACID/*",
    "utilities/cmangos_custom.sql",
];

/// The first that fits is taken.
pub(crate) const LAYOUTS: &[Layout] = &[
    // Firelands Cata has this layout too, and its `updates_include` lists fewer folders.
    Layout {
        title: "AzerothCore",
        home: "data/sql/",
        marks: &["data/sql/base/db_world/", "data/sql/updates/db_world/"],
        base: Base::Files(&["data/sql/base/db_world/*"]),
        folders: &[
            ("data/sql/archive/db_world/", State::Archived),
            ("data/sql/updates/db_world/", State::Released),
            ("data/sql/updates/pending_db_world/", State::Late),
            ("data/sql/custom/db_world/", State::Late),
        ],
        modules: &["modules/*/data/sql/*world*/", "mods/*/data/sql/db-world/"],
        unmerged: &["data/sql/updates/pending_db_world/"],
        elsewhere: &["data/sql/old/", "data/sql/create/", "apps/", "deps/"],
        updater: Updater::Fetcher {
            has_late_pass: true,
        },
    },
    Layout {
        title: "AzerothCore module",
        home: "data/sql/",
        marks: &["data/sql/*world*/"],
        base: Base::Core,
        folders: &[],
        modules: &["data/sql/*world*/"],
        unmerged: &[],
        elsewhere: &[],
        updater: Updater::Fetcher {
            has_late_pass: true,
        },
    },
    Layout {
        title: "TrinityCore",
        home: "sql/",
        marks: &["sql/updates/world/", "sql/base/dev/world_database.sql"],
        base: Base::Download("TDB_full_world"),
        folders: &[
            ("sql/updates/world/", State::Released),
            ("sql/custom/world/", State::Released),
        ],
        modules: &[],
        unmerged: &[],
        elsewhere: &["sql/old/", "sql/base/", "sql/create/", "contrib/", "dep/"],
        updater: Updater::Fetcher {
            has_late_pass: false,
        },
    },
    Layout {
        title: "cMaNGOS",
        home: "sql/",
        marks: &["sql/base/mangos.sql", "sql/updates/mangos/"],
        base: Base::Files(&["sql/base/mangos.sql"]),
        folders: &[
            ("sql/updates/mangos/*", State::Released),
            ("sql/base/dbc/original_data/*", State::Released),
            ("sql/base/dbc/cmangos_fixes/*", State::Released),
            ("sql/scriptdev2/*", State::Released),
        ],
        modules: &[],
        unmerged: &[],
        elsewhere: &["sql/", "contrib/", "src/", "dep/"],
        updater: Updater::Installer,
    },
    Layout {
        title: "cMaNGOS database",
        home: "",
        marks: &[
            "Full_DB/*DB_*",
            "ACID/acid_*",
            "utilities/cmangos_custom.sql",
        ],
        base: Base::Download("Full_DB"),
        folders: &[
            ("Updates/*", State::Released),
            ("Updates/Instances/*", State::Released),
            ("ACID/*", State::Released),
            ("utilities/cmangos_custom.sql", State::Released),
        ],
        modules: &[],
        unmerged: &[],
        elsewhere: &["archive/", "backups/", "locales/", "utilities/"],
        updater: Updater::Installer,
    },
    Layout {
        title: "Firelands",
        home: "sql/",
        marks: &["sql/init/world_*"],
        base: Base::Files(&[
            "sql/init/world_schema.sql",
            "sql/init/world_schema_quest.sql",
            "sql/init/world_schema_creature.sql",
            "sql/init/world_schema_gossip.sql",
            "sql/init/world_schema_spell.sql",
            "sql/init/world_schema_player.sql",
            "sql/init/world_schema_gameobject.sql",
            "sql/init/world_*",
        ]),
        folders: &[("sql/migrations/*", State::Released)],
        modules: &[],
        unmerged: &[],
        elsewhere: &["sql/init/", "tools/", "docker/"],
        updater: Updater::Migrator {
            database: "firelands_world",
        },
    },
];

/// Whether a folder on this path is named for a database other than the world's.
pub(crate) fn is_of_another_database(path: &str) -> bool {
    let names = ["auth", "characters", "hotfixes", "playerbots"];
    let (folders, _) = path.rsplit_once('/').unwrap_or_default();
    let is_other = |folder: &str| names.iter().any(|name| folder.ends_with(name));
    // A module may be called anything.
    let below_home = folders.rsplit("sql/").next().unwrap_or(folders);
    below_home.split('/').any(is_other) && !below_home.contains("world")
}

pub(crate) fn matches(pattern: &str, path: &str) -> bool {
    let mut names = path.split('/');
    let fits = |part| names.next().is_some_and(|name| name_matches(part, name));
    pattern.split_terminator('/').all(fits) && names.next().is_some() == pattern.ends_with('/')
}

fn name_matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    name.strip_prefix(start).is_some_and(|name| {
        (0..=name.len()).any(|at| name.get(at..).is_some_and(|end| name_matches(rest, end)))
    })
}
