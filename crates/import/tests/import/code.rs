//! A checkout's scripts as a source.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use phasescope_core::SpellId;
use phasescope_core::unstable::CodeId;
use phasescope_core::world::Citation;
use phasescope_files::Source;
use phasescope_import::{FileRole, Loaded, limits};

use crate::packing::pack;
use crate::support::{Watched, file, load, open, start, warnings};

const SCRIPT: &str = "src/server/scripts/World/moor.cpp";
const CORE: [(&str, &str); 7] = [
    ("deps/zlib/a.cpp", "void f() { DoCast(70001); }"),
    (
        "sql/a.sql",
        "INSERT INTO phase_area (AreaId, PhaseId) VALUES (1, 170);",
    ),
    ("src/server/game/Scripting/ScriptMgr.cpp", "\n"),
    (
        "src/server/game/Spells/SpellEffects.cpp",
        "void Unit::f() { SetPhaseMask(m); }",
    ),
    ("src/server/scripts/ScriptLoader.h", "\n"),
    (
        "src/server/scripts/World/loader.cpp",
        "void AddWorldScripts() { AddSC_moor(); }",
    ),
    (
        SCRIPT,
        "void AddSC_moor() { RegisterCreatureAI(npc_moor); }\nvoid f() { DoCast(70001); }",
    ),
];

fn checkout(files: &[(&str, &str)]) -> Source {
    let files = files
        .iter()
        .flat_map(|(path, text)| file(&format!("core/{path}"), text).files);
    Source {
        name: "core".into(),
        files: files.collect(),
    }
}

fn casts(loaded: &Loaded) -> Vec<Citation> {
    let sites = loaded.world.code.naming(CodeId::Spell(SpellId(70001)));
    sites
        .map(|site| loaded.world.provenance.cite(site.origin))
        .collect()
}

#[track_caller]
fn assert_opens(loaded: &Loaded) {
    let [cast] = &casts(loaded)[..] else {
        panic!("{:?}", casts(loaded));
    };
    assert!(
        cast.to_string().ends_with(&format!("/{SCRIPT}:2")),
        "{cast}"
    );
    let excerpt = loaded.excerpt(cast, 0).unwrap();
    assert_eq!(
        excerpt.lines,
        [(2, "void f() { DoCast(70001); }".to_owned())]
    );
    assert!(loaded.world.code.is_whole());
    assert_eq!(loaded.world.phase_areas.len(), 1);
}

#[test]
fn a_checkout_is_one_entry_and_its_lines_open() {
    let loaded = load(&[checkout(&CORE)]);
    assert_opens(&loaded);
    assert_eq!(warnings(&loaded), [""; 0]);
    let [_, entry] = &loaded.report.files[..] else {
        panic!("{:?}", loaded.report.files);
    };
    assert_eq!((entry.role, &*entry.path), (FileRole::Code, "core"));
    assert_eq!(
        entry.rows[..2],
        [("C++ files".into(), 5), ("script names".into(), 1)]
    );
    let code = &loaded.world.code;
    assert!(code.is_engine(&code.phase_calls().next().unwrap().site));
    assert!(!code.is_engine(code.script("npc_moor").unwrap()));
    assert_opens(&loaded.patching(&[file("fix.sql", "")]).finish());
    assert_opens(&load(&[checkout(&CORE), checkout(&CORE[2..])]));
    assert!(!load(&[checkout(&CORE[..2])]).world.code.is_loaded());
}

#[test]
fn a_packed_checkout_loads_as_its_folder_does() {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in CORE {
        // `pack` takes the folder of this name.
        let path = folder.path().join("sql").join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    assert_opens(&open(&[folder.path()]));
    for name in ["core.zip", "core.7z"] {
        if let Some(bytes) = pack(folder.path(), name, &[]) {
            assert_opens(&load(&[file(name, bytes)]));
        }
    }
}

#[test]
fn a_core_with_a_file_missing_or_refused_is_not_whole() {
    let loaded = load(&[checkout(&CORE[..6])]);
    assert!(loaded.world.code.is_loaded() && !loaded.world.code.is_whole());
    assert!(warnings(&loaded)[0].starts_with("core: part of src/server is missing"));

    let huge = file("huge.cpp", vec![b' '; limits::CODE_FILE_BYTES as usize + 1]);
    let loaded = load(&[checkout(&CORE), huge]);
    assert!(!loaded.world.code.is_whole());
    assert_eq!(casts(&loaded).len(), 1);
    assert_eq!(
        warnings(&loaded)[1],
        "huge.cpp: it is over 4 MiB, the limit for script code"
    );
}

#[test]
fn code_is_read_again_only_when_it_has_changed() {
    let mut core = checkout(&CORE);
    let watched = Arc::new(Watched(CORE[6].1.into(), AtomicUsize::new(0)));
    core.files[6].data = watched.clone();
    let first = load(&[core.clone()]);
    let second = start(&[file("fix.sql", ""), core.clone()])
        .resuming(&first)
        .finish();
    assert_eq!(watched.1.load(Ordering::Relaxed), 1);
    assert_opens(&second);

    core.files[6].data = Arc::new(b"void AddSC_moor() {}".to_vec());
    assert_eq!(casts(&start(&[core]).resuming(&second).finish()), []);
    assert!(!start(&[]).resuming(&second).finish().world.code.is_loaded());
}
