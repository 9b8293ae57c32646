//! What the fuzz targets share. Run them with `cargo xtask fuzz`.
//!
//! Internal to Phasescope.

pub mod vmaps;

use std::sync::{Arc, LazyLock};

use phasescope_engine::api::{Reply, Subject};
use phasescope_engine::{Engine, Loading, Project, Question, question};
use phasescope_files::Source;

/// The first byte of an input picks one of these names, which picks the reader.
pub const CLIENT_FILES: &[&str] = &[
    "a.adt",
    "a_tex0.adt",
    "a_obj0.adt",
    "a.wdt",
    "a.wdl",
    "a.wmo",
    "a_000.wmo",
    "a.m2",
    "a00.skin",
    "a.blp",
    "0003232.map",
    "Map.dbc",
    "AreaTable.dbc",
    "AreaTrigger.dbc",
    "SpellEffect.dbc",
];

/// The same for CSV, where the name picks the table.
pub const CSV_FILES: &[&str] = &[
    "areatrigger_teleport.csv",
    "playercreateinfo.csv",
    "creature.csv",
    "conditions.csv",
    "export.csv",
];

/// Splits an input into a name and a file.
pub fn named<'a>(names: &[&'static str], input: &'a [u8]) -> Option<(&'static str, &'a [u8])> {
    let (&choice, bytes) = input.split_first()?;
    Some((names[usize::from(choice) % names.len()], bytes))
}

pub fn demo() -> Engine {
    static DEMO: LazyLock<Arc<Project>> = LazyLock::new(|| load(phasescope_demo::source()));
    Engine::new(DEMO.clone())
}

/// Loads a file, and asks what the page asks after a drop.
pub fn open(name: &str, bytes: &[u8]) {
    let mut engine = Engine::new(load(Source::from_bytes(name, bytes.to_vec())));
    answer(&mut engine, question::View);
    answer(&mut engine, question::Contents);
    answer(&mut engine, question::Catalogue);
    if let Some(spawn) = engine.project().loaded.world.spawns.first() {
        let subject = Subject::from(spawn.id);
        answer(&mut engine, question::Inspect(subject));
    }
}

/// Whatever the engine answers must survive the trip to the page.
pub fn answer<Q: Question>(engine: &mut Engine, question: Q) {
    if let Ok(answer) = engine.ask(question) {
        let decoded = Reply::encode(&answer).decode::<Q::Answer>();
        decoded.expect("an answer is read back");
    }
}

fn load(source: Source) -> Arc<Project> {
    Arc::new(Loading::new(vec![source], &Project::default()).finish())
}
