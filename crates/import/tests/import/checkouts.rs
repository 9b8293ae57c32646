//! A core's repository as a source.

use phasescope_files::Source;
use phasescope_import::Loaded;

use crate::support::{file, load, rows, start, warnings};

const BASE: &str = "-- MySQL dump
CREATE TABLE creature (guid INT PRIMARY KEY, id INT, map INT, position_x FLOAT, position_y FLOAT, position_z FLOAT);
INSERT INTO creature VALUES (1, 1, 0, 0, 0, 0);
CREATE TABLE phase_area (AreaId INT, PhaseId INT, Comment TEXT);
INSERT INTO phase_area VALUES (1, 170, '');
CREATE TABLE updates (name VARCHAR(200) PRIMARY KEY, hash CHAR(40), state TEXT);
CREATE TABLE updates_include (path VARCHAR(200) PRIMARY KEY, state TEXT);
";
/// The SHA-1 of `step("same")`.
const SAME: &str = "625836C53DB053ABA2E41033AAE164E23990370E";

/// A file that adds its word to the trail.
fn step(word: &str) -> String {
    format!("UPDATE phase_area SET Comment = CONCAT(Comment, ' {word}');\n")
}

fn trail(loaded: &Loaded) -> String {
    rows(loaded, "phase_area")[0]
        .replace("1,170,", "")
        .trim()
        .to_owned()
}

/// Each file is a step by the word beside it, or else that text.
fn checkout(name: &str, files: &[(&str, &str)]) -> Source {
    let files = files.iter().flat_map(|(path, text)| {
        let text = if text.contains(' ') {
            (*text).to_owned()
        } else {
            step(text)
        };
        file(&format!("{name}/{path}"), text).files
    });
    Source {
        name: name.into(),
        files: files.collect(),
    }
}

#[test]
fn azerothcore_runs_released_files_and_then_pending_custom_and_modules() {
    let loaded = load(&[checkout(
        "ac",
        &[
            ("data/sql/base/db_world/all.sql", BASE),
            ("data/sql/base/db_characters/all.sql", "characters"),
            ("data/sql/old/db_world/1.x/2016_01_01_00.sql", "old"),
            ("data/sql/archive/db_world/2020_01_01_00.sql", "archived"),
            ("data/sql/updates/db_world/9.sql", "nine"),
            ("data/sql/updates/db_world/deep/10.sql", "ten"),
            ("data/sql/updates/db_auth/8.sql", "auth"),
            ("data/sql/updates/pending_db_world/rev_1.sql", "pending"),
            ("data/sql/custom/db_world/1.sql", "custom"),
            ("modules/mod-a/data/sql/db-world/base/a.sql", "module"),
            ("modules/mod-a/data/sql/db-characters/b.sql", "other"),
            ("notes.sql", "stray"),
        ],
    )]);
    assert_eq!(trail(&loaded), "ten nine custom module pending");
    let warnings = warnings(&loaded);
    assert!(
        matches!(&warnings[..], [_archived, last] if last.starts_with("ac/notes.sql: this checkout's updater")),
        "{warnings:?}"
    );
}

#[test]
fn cmangos_goes_back_and_forth_between_its_core_and_its_database() {
    let base = format!(
        "{BASE}CREATE TABLE db_version (version TEXT, required_14001_01_mangos_old BIT, content_0002_old BIT);"
    );
    let core = [
        ("sql/base/mangos.sql", "schema"),
        ("sql/base/characters.sql", "characters"),
        ("sql/updates/mangos/14001_01_mangos_old.sql", "applied"),
        ("sql/updates/mangos/14002_01_mangos_new.sql", "core"),
        ("sql/scriptdev2/scriptdev2.sql", "scripts"),
    ];
    let database = [
        ("Full_DB/WoTLKDB_1_9.sql", &*base),
        ("Updates/0002_old.sql", "applied"),
        ("Updates/0003_new.sql", "content"),
        ("Updates/Instances/033_keep.sql", "instance"),
        ("ACID/acid_wotlk.sql", "acid"),
        ("archive/411_updatepack.sql", "archived"),
    ];
    let [core, database] = [checkout("core", &core), checkout("db", &database)];
    for sources in [[core.clone(), database.clone()], [database, core]] {
        assert_eq!(trail(&load(&sources)), "content instance core scripts acid");
    }
}

#[test]
fn a_listed_file_runs_again_only_if_its_text_changed() {
    let base = format!(
        "{BASE}INSERT INTO updates VALUES ('1.sql', '{SAME}', 'RELEASED'), ('2.sql', '{SAME}', 'RELEASED'),
         ('3.sql', 'AB', 'RELEASED'), ('4.sql', 'AB', 'ARCHIVED'), ('0.sql', '{SAME}', 'RELEASED');"
    );
    let windows = step("same").replace('\n', "\r\n");
    let loaded = load(&[checkout(
        ".",
        &[
            ("data/sql/base/db_world/all.sql", &base),
            ("data/sql/updates/db_world/1.sql", "same"),
            ("data/sql/updates/db_world/2.sql", &windows),
            ("data/sql/updates/db_world/3.sql", "edited"),
            ("data/sql/archive/db_world/4.sql", "archived"),
            ("data/sql/archive/db_world/5.sql", "unlisted"),
            ("data/sql/updates/db_world/6_was_0.sql", "same"),
        ],
    )]);
    assert_eq!(trail(&loaded), "edited unlisted");
}

#[test]
fn the_database_names_the_update_folders_also_after_a_reload() {
    let base = format!(
        "{BASE}INSERT INTO updates_include VALUES ('$/data/sql/updates/db_world', 'RELEASED'), ('$/ours', 'RELEASED');"
    );
    let mut source = checkout(
        "cata",
        &[
            ("data/sql/base/db_world/all.sql", &base),
            ("data/sql/updates/db_world/1.sql", "one"),
            ("data/sql/updates/db_world/3.sql", "three"),
        ],
    );
    let first = load(&[source.clone()]);
    let more = [
        ("ours/2.sql", "two"),
        ("data/sql/updates/pending_db_world/rev_1.sql", "pending"),
        ("mods/a/data/sql/db-world/0.sql", "mod"),
    ];
    for (added, expected) in [(1, "one two three"), (3, "one two three mod")] {
        source.files.truncate(3);
        source.files.extend(checkout("cata", &more[..added]).files);
        assert_eq!(
            trail(&start(&[source.clone()]).resuming(&first).finish()),
            expected
        );
    }
}

#[test]
fn trinitycore_takes_a_dump_on_either_side_for_its_base() {
    let core = checkout(
        "tc",
        &[
            ("sql/base/dev/world_database.sql", BASE),
            ("sql/old/3.3.5a/world/2010.sql", "old"),
            ("sql/updates/world/3.3.5/2024_01.sql", "january"),
            ("sql/updates/world/3.3.5/2024_03.sql", "march"),
            ("sql/updates/characters/3.3.5/2024_01.sql", "characters"),
            ("sql/custom/world/2024_02.sql", "custom"),
        ],
    );
    let (dump, fix) = (file("TDB.sql", BASE), file("fix.sql", step("fix")));
    for sources in [
        [&dump, &core, &fix],
        [&core, &dump, &fix],
        [&core, &fix, &dump],
    ] {
        let loaded = load(&sources.map(Source::clone));
        assert_eq!(trail(&loaded), "january custom march fix");
        assert_eq!(warnings(&loaded), [""; 0]);
    }
    assert!(
        warnings(&load(&[core]))
            .concat()
            .contains("holds only updates, and no base")
    );
}

#[test]
fn a_database_that_is_given_first_only_gets_the_updates_that_it_lacks() {
    let own = format!(
        "{BASE}{}INSERT INTO updates VALUES ('1.sql', '{SAME}', 'RELEASED');",
        step("own")
    );
    let files = [
        ("data/sql/base/db_world/all.sql", BASE),
        ("data/sql/updates/db_world/1.sql", "same"),
        ("data/sql/updates/db_world/2.sql", "new"),
    ];
    let module = [
        ("data/sql/world/a.sql", "module"),
        ("data/sql/characters/b.sql", "other"),
    ];
    let loaded = load(&[
        file("live.sql", own),
        checkout("ac", &files),
        checkout("mod-a", &module),
    ]);
    assert_eq!(trail(&loaded), "own new module");
    assert!(
        warnings(&loaded)
            .concat()
            .contains("its base is passed over")
    );
}

#[test]
fn firelands_runs_the_migrations_that_name_its_world_by_number() {
    let named = format!("USE `firelands_world`;\n{}", step("named"));
    let other = format!("USE `firelands_auth`;\n{}", step("auth"));
    let loaded = load(&[checkout(
        "fl",
        &[
            ("sql/init/auth_schema.sql", "auth"),
            ("sql/init/world_schema.sql", BASE),
            ("sql/init/world_schema_creature.sql", "creature"),
            ("sql/init/world_schema_quest.sql", "quest"),
            ("sql/init/world_seed_data.sql", "seed"),
            ("sql/migrations/10_world.sql", "ten"),
            ("sql/migrations/9_phases.sql", &named),
            ("sql/migrations/8_world_accounts.sql", &other),
        ],
    )]);
    assert_eq!(trail(&loaded), "quest creature seed named ten");
}

#[test]
fn two_updates_of_one_name_stop_the_updater() {
    let files = [
        ("data/sql/base/db_world/all.sql", BASE),
        ("data/sql/updates/db_world/1.sql", "one"),
        ("data/sql/custom/db_world/1.sql", "two"),
    ];
    assert!(warnings(&load(&[checkout("ac", &files)]))[0].contains("has the same name"));
}

#[test]
fn the_real_checkout_is_its_base_and_updates() {
    let Some([_, base, updates]) = testkit::wotlk_sources() else {
        return;
    };
    let whole = crate::support::open(&[base.ancestors().nth(4).unwrap()]);
    let named = crate::support::open(&[&base, &updates]);
    assert!(whole.world.spawns.len() > 100_000);
    assert_eq!(whole.changes(&named), []);
    // The first counts the files that were not run, and the archive adds to those.
    assert_eq!(warnings(&whole)[1..], warnings(&named)[1..]);
}
