//! The ground of a facts file, against the files that it was made from.

use std::path::Path;
use std::sync::Arc;

use phasescope_core::{Footing, Ground, MapId, Probe, Rules};
use phasescope_files::facts::GROUND_PATH;
use phasescope_files::{Source, Vfs};
use phasescope_scene::{Recorder, Terrain};

/// Probes a lattice over `map` at heights around its floors. Checks that whatever the facts are
/// sure of is true, and returns the part of the points on the terrain that they are sure of.
fn compare(mut source: Source, map: u32, [x, y]: [std::ops::Range<i32>; 2]) -> f32 {
    let terrain = |sources: &[Source]| Arc::new(Terrain::new(Arc::new(Vfs::mount(sources))));
    let real = terrain(&[source.clone()]);
    let summary = Recorder::new(real.clone()).summarise(|_| ());
    source.files.retain(|file| file.path.ends_with(".dbc"));
    let facts = terrain(&[source, Source::from_bytes(GROUND_PATH, summary.bytes)]);
    assert_eq!(facts.maps(), real.maps());

    let (mut sure, mut all) = (0, 0);
    for (x, y) in x
        .step_by(23)
        .flat_map(|x| y.clone().step_by(19).map(move |y| (x, y)))
    {
        let probe = |z| {
            Probe::new(MapId(map), &[], x as f32 + 0.3, y as f32 + 0.6, z).under(Rules::AzerothCore)
        };
        let [land, top] = [None, Some(2000.0)].map(|z| real.probe(probe(z)).height());
        let offsets = [0.0, -1.5, -2.5, -8.0, 4.5, 5.5, 40.0];
        let heights = [land, top]
            .into_iter()
            .flatten()
            .flat_map(|floor| offsets.map(|offset| Some(floor + offset)));
        for z in heights.chain([None]) {
            let (truth, told) = (real.read(probe(z)), facts.read(probe(z)));
            let place = || format!("{x}, {y}, {z:?}: {told:?} for {truth:?}");
            if told.decides_area() {
                assert!(
                    truth.decides_area() && told.area() == truth.area(),
                    "{}",
                    place()
                );
            } else if let (Some(area), [_, ..]) = (truth.area(), &told.possible_areas[..]) {
                assert!(told.possible_areas.contains(&area), "{}", place());
            }
            match told.footing {
                Footing::Floor { z, .. } => assert!(
                    (z - land.unwrap()).abs() < 1.0 && truth.footing.height().is_some(),
                    "{}",
                    place()
                ),
                Footing::NoFloor {
                    buildings_known, ..
                } => assert!(!buildings_known),
                Footing::NotLoaded => {}
            }
            if z.is_some() && z == land {
                (sure, all) = (sure + u32::from(told.decides_area()), all + 1);
            }
        }
    }
    assert!(all > 1000);
    sure as f32 / all as f32
}

fn open(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Source {
    let mut source = Source::open(folder).unwrap().remove(0);
    let is_kept =
        |path: &str| path.ends_with(".dbc") || is_wanted(path.rsplit('/').next().unwrap());
    source.files.retain(|file| is_kept(&file.path));
    source
}

#[test]
fn facts_are_never_sure_of_a_wrong_area_on_real_tiles() {
    let Some(set) = testkit::vmap_set("wotlk-v30") else {
        return;
    };
    let enclave = [1000..2700, -6400..-5100];
    let bare = compare(
        open(&set, |name| {
            name.starts_with("609") && name.ends_with(".map")
        }),
        609,
        enclave.clone(),
    );
    let is_of_another_map =
        |name: &str| name.starts_with(char::is_numeric) && !name.starts_with("609");
    let with_vmaps = compare(open(&set, |name| !is_of_another_map(name)), 609, enclave);
    // Mountains ring the enclave.
    assert!(bare > 0.5 && with_vmaps > 0.9, "{bare}, {with_vmaps}");
}
