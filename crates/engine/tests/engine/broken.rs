//! A broken source does not take the place of a good world, unless the user insists.

use std::io;
use std::sync::Arc;

use phasescope_engine::api::Failure;
use phasescope_engine::{Engine, Loading, Project, question};
use phasescope_files::{GameFiles, ReadAt, Source, SourceFile};

const AREAS: &str = "DBFilesClient/AreaTable.dbc";
const DUMP: &str = "-- MySQL dump 10.13
DROP TABLE phase_area;
CREATE TABLE phase_area (AreaId int, PhaseId int);
INSERT INTO phase_area VALUES (12, 170);
";

fn file(name: &str, bytes: impl AsRef<[u8]>) -> Source {
    Source::from_bytes(name, bytes.as_ref().to_vec())
}

fn load(engine: &mut Engine, sources: &[Source]) -> Result<(), Failure> {
    let loading = engine.load(sources.to_vec(), None);
    loading.finish(engine, |_| Ok(())).map(drop)
}

struct Gone;

impl ReadAt for Gone {
    fn size(&self) -> u64 {
        5_000
    }

    fn read_at(&self, _: u64, _: &mut [u8]) -> io::Result<()> {
        Err(io::Error::other("it was changed"))
    }
}

#[test]
fn the_last_good_world_stays_and_the_file_is_named() {
    let (mut engine, demo) = (Engine::default(), phasescope_demo::source());
    let dump = file("dump.sql", DUMP);
    load(&mut engine, &[demo.clone(), dump.clone()]).unwrap();
    let good = engine.project().clone();
    let areas = good.files.read(AREAS).unwrap().unwrap();
    let mut gone = file("dump.sql", "");
    gone.files[0].data = Arc::new(Gone);
    for broken in [
        file("AreaTable.dbc", &areas[..100]),
        file("9003232.map", "MAPS"),
        file("dump.sql", ""),
        file("dump.sql", &DUMP[..DUMP.len() - 5]),
        file("dump.sql.gz", [0x1F, 0x8B, 8]),
        file("cat.png", b"\x89PNG"),
        gone,
    ] {
        let failure = load(&mut engine, &[demo.clone(), broken.clone()]).unwrap_err();
        assert!(failure.broken[0].starts_with(&broken.name), "{failure}");
        assert!(Arc::ptr_eq(engine.project(), &good));
    }
    assert!(load(&mut engine, &[file("note.sql", "-- nothing")]).is_err());
}

#[test]
fn what_was_insisted_on_is_set_aside_and_refuses_no_later_load() {
    let mut engine = Engine::default();
    let mut sources = vec![phasescope_demo::source(), file("AreaTable.dbc", "WDBC")];
    let loading = engine.load_anyway(sources.clone(), None);
    loading.finish(&mut engine, |_| Ok(())).unwrap();
    sources.push(file("fix.sql", "DELETE FROM creature WHERE guid = 1;"));
    load(&mut engine, &sources).unwrap();
    let origin = engine.project().files.origin(AREAS).unwrap();
    assert!(origin.starts_with(phasescope_demo::NAME));
    let broken = engine.ask(question::Catalogue).unwrap().broken;
    assert!(matches!(&broken[..], [only] if only.starts_with("AreaTable.dbc: cut short")));
}

#[test]
fn only_a_check_reads_each_of_many_tiles() {
    let tile = |number| SourceFile {
        path: format!("maps/{number:07}.map"),
        data: Arc::new(b"MAPS".to_vec()),
    };
    let maps = Source {
        name: "maps".into(),
        files: (0..300).map(tile).collect(),
    };
    let quick = Loading::new(vec![maps.clone()], &Project::default());
    let broken = [quick, Loading::thorough(vec![maps])].map(|load| load.finish().broken().len());
    assert_eq!(broken, [0, 300]);
}
