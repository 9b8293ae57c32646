//! Whole clients: scanned, packed by StormLib, and as large as real ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_engine::Scan;
use phasescope_engine::api::ScanReport;
use phasescope_files::{GameFiles, Source, Vfs};
use phasescope_mesh::{Asset, AssetKey, Loaded};
use phasescope_scene::Scene;
use testkit::corpus;
use testkit::mpq::{has_stormlib, pack_folder};

fn scan(sources: &[Source]) -> ScanReport {
    let mut scan = Scan::new(Arc::new(Vfs::mount(sources)));
    std::iter::repeat_with(|| scan.step())
        .flatten()
        .next()
        .unwrap()
}

/// A map and everything that drawing all of it asks for.
fn assets(files: Arc<Vfs>, map: u32) -> Vec<Loaded> {
    let scene = Scene::new(files);
    let (mut wanted, mut seen, mut loaded) =
        (vec![AssetKey::Map(map)], BTreeSet::new(), Vec::new());
    while let Some(key) = wanted.pop() {
        if !seen.insert(format!("{key:?}")) {
            continue;
        }
        let answer = scene.load(&key);
        let (models, materials) = match &answer.asset {
            Some(Asset::Map(index)) => {
                wanted.extend(index.tiles.iter().map(|&tile| AssetKey::Tile { map, tile }));
                (&[][..], &[][..])
            }
            Some(Asset::Tile(tile)) => {
                wanted.extend(tile.textures.iter().cloned().map(AssetKey::Texture));
                wanted.extend(
                    tile.buildings
                        .iter()
                        .map(|at| AssetKey::Building(at.path.clone())),
                );
                (&tile.models[..], &[][..])
            }
            Some(Asset::Building(building)) => (&building.models[..], &building.materials[..]),
            Some(Asset::Model(model)) => (&[][..], &model.materials[..]),
            Some(Asset::Texture(_)) | None => (&[][..], &[][..]),
        };
        wanted.extend(models.iter().cloned().map(AssetKey::Model));
        wanted.extend(
            materials
                .iter()
                .filter_map(|it| it.texture.clone())
                .map(AssetKey::Texture),
        );
        loaded.push(answer);
    }
    loaded
}

#[test]
fn the_demo_is_whole() {
    let demo = phasescope_demo::source();
    let game_files = demo
        .files
        .iter()
        .filter(|file| !file.path.contains("/serverdata/"));
    let count = game_files.count() as u64;
    let report = scan(&[demo]);
    assert_eq!((report.failed, report.warnings), (vec![], vec![]));
    assert_eq!(report.read, count);
}

#[test]
fn a_scan_takes_many_steps_and_says_how_far_it_is() {
    let mut scan = Scan::new(Arc::new(Vfs::mount(&[phasescope_demo::source()])));
    assert!(scan.step().is_none());
    let progress = scan.progress();
    assert!(0 < progress.done && progress.done < progress.total / 2);
}

#[test]
fn a_packed_map_is_drawn_from_the_same_data_as_its_folder() {
    let Some(folder) = corpus("client/gilneas-bg-3.3.5a-port").filter(|_| has_stormlib()) else {
        return;
    };
    let loose = Source::open(&folder).unwrap();
    let names = loose[0]
        .files
        .iter()
        .map(|file| &file.path[loose[0].name.len() + 1..]);
    let data = tempfile::tempdir().unwrap();
    let archive = data.path().join("patch-G.MPQ");
    pack_folder(&archive, "-M 2 -A", &folder, &names.collect::<Vec<_>>());
    let [loose, packed] =
        [loose, Source::open(&archive).unwrap()].map(|sources| Arc::new(Vfs::mount(&sources)));
    for path in loose.list("") {
        assert!(loose.read(&path) == packed.read(&path), "{path}");
    }
    let [loose, packed] = [loose, packed].map(|files| assets(files, 761));
    assert!(loose.len() > 400 && loose.len() == packed.len());
    for (loose, packed) in loose.iter().zip(&packed) {
        assert!(loose.asset == packed.asset, "{:?}", loose.key);
    }
}

/// Only Unix file systems leave holes without being asked.
#[cfg(unix)]
mod full_size {
    use std::io;
    use std::sync::atomic::{AtomicU64, Ordering};

    use phasescope_demo::hint;
    use phasescope_engine::{Engine, Loading, Project};
    use phasescope_files::ReadAt;
    use phasescope_scene::Terrain;
    use testkit::mpq::{Content, write_sparse};

    use super::*;

    struct Counted(Arc<dyn ReadAt>, Arc<AtomicU64>);

    impl ReadAt for Counted {
        fn size(&self) -> u64 {
            self.0.size()
        }

        fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
            self.1.fetch_add(buffer.len() as u64, Ordering::Relaxed);
            self.0.read_at(offset, buffer)
        }
    }

    #[test]
    fn the_first_picture_reads_under_a_hundredth_of_a_client() {
        let data = tempfile::tempdir().unwrap();
        let mut demo = phasescope_demo::source();
        for archive in ["art", "world"] {
            let filler = (0..100_000).map(|number| {
                let path = format!(
                    "World/{archive}/PassiveDoodads/Set{}/Doodad{number}.blp",
                    number / 50
                );
                (path, Content::Hole(75_000))
            });
            let real = demo
                .files
                .extract_if(.., |file| !file.path.contains("/serverdata/"))
                .map(|file| {
                    let path = file.path[phasescope_demo::NAME.len() + 1..].to_owned();
                    (path, Content::Bytes(file.read_all().unwrap()))
                });
            let path = data.path().join(format!("{archive}.MPQ"));
            write_sparse(&path, filler.chain(real).collect()).unwrap();
        }
        let (mut client, read) = (Source::open(data.path()).unwrap().remove(0), Arc::default());
        for file in &mut client.files {
            file.data = Arc::new(Counted(file.data.clone(), Arc::clone(&read)));
        }
        let size: u64 = client.files.iter().map(|file| file.data.size()).sum();

        // On the page, the engine and the mesher each mount the archives.
        let sources = vec![client, demo];
        let project = Loading::new(sources.clone(), &Project::default()).finish();
        assert!(Engine::new(Arc::new(project)).session().knows_height());
        let maps = |sources: &[Source]| Terrain::new(Arc::new(Vfs::mount(sources))).maps();
        assert_eq!(maps(&sources), maps(&[phasescope_demo::source()]));
        let drawn = assets(Arc::new(Vfs::mount(&sources)), hint::MAP);
        assert!(drawn.len() > 40 && drawn.iter().all(|loaded| loaded.asset.is_some()));

        let read = read.load(Ordering::Relaxed);
        println!("{read} of {size} bytes were read");
        assert!(size > 15_000_000_000 && read < size / 100);
    }
}
