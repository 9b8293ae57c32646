//! Rooms on a real world, with its vmaps and without them.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::{folder, run};

const ACHERUS: &str = "--map 0 --at 2375.38,-5650.72,382.523";

fn quoted(path: impl AsRef<Path>) -> String {
    format!("\"{}\"", path.as_ref().display())
}

#[test]
fn a_creature_in_a_flying_citadel_is_not_called_hidden_for_want_of_vmaps() {
    let (Some(world), Some(set)) = (testkit::wotlk_sources(), testkit::vmap_set("wotlk-v30"))
    else {
        return;
    };
    let world = world.map(quoted).join(" ");
    let why = |more| {
        run(
            &set,
            &format!("why {world} {more} --creature 130468 --quest 12801=rewarded --json"),
        )
        .json()
    };
    let (with, without) = (why("vmaps"), why(""));
    assert_eq!(
        [&with["verdict"], &without["verdict"]],
        ["visible", "undetermined"]
    );
    assert!(
        with["tree"]
            .to_string()
            .contains("The player is in Acherus: The Ebon Hold (4281)")
    );
    assert!(
        without["notes"]
            .to_string()
            .contains("Add the server's vmaps folder")
    );
}

#[test]
fn gps_names_the_room_and_its_sounds_or_says_what_it_lacks() {
    let (Some([data, ..]), Some(set)) = (testkit::wotlk_sources(), testkit::vmap_set("wotlk-v30"))
    else {
        return;
    };
    let gps = |rest: &str| run(&set, &format!("gps {} {rest}", quoted(&data)));
    assert_eq!(
        gps(&format!("vmaps {ACHERUS}")).stdout,
        "Height   382.44\n\
         Area     Acherus: The Ebon Hold (4281)\n\
         Zone     Eastern Plaguelands (139)\n\
         Room     Acherus: The Ebon Hold\n\
         Ambience NaxxramasDeathknightWing (358)\n\
         Music    Zone-EbonHAcherusWalk (451)\n"
    );
    // Every room of map 609 is in one zone.
    let aloft = gps("--map 609 --at 2358,-5663,426 --json").json();
    assert_eq!(
        [&aloft["area"], &aloft["zone"]],
        [&json!(null), &json!(4298)]
    );
    assert!(aloft["notes"].to_string().contains("vmaps"));

    let sunken = gps("vmaps --map 571 --at 7865.1,3350.07,652.318 --json").json();
    assert_eq!(sunken["area"], 4496);
    assert!(
        sunken["notes"]
            .to_string()
            .contains("The Circle of Suffering (4596)")
    );
}

#[test]
fn a_player_arrives_and_walks_on_a_dungeons_floors() {
    let Some(set) = testkit::vmap_set("wotlk-v30") else {
        return;
    };
    let see = run(
        &set,
        "see . --map 34 --at 54.23,0.28,-18.34 --do \"walk 85 0.28\" --json",
    )
    .json();
    assert_eq!(see["player"]["area"], 717);
    let z = see["player"]["z"].as_f64().unwrap();
    assert!(
        (-26.0..-25.0).contains(&z),
        "down the stairs, and not at {z}"
    );
}

#[test]
fn a_damaged_vmap_is_named_by_scan_and_by_gps() {
    let Some(set) = testkit::vmap_set("wotlk-v30") else {
        return;
    };
    let (name, broken) = ("Deathknightnecropolis.wmo.vmo", folder(&[]));
    let sound = fs::read(set.join("vmaps").join(name)).unwrap();
    fs::write(broken.path().join(name), &sound[..5000]).unwrap();

    let scan = run(broken.path(), "scan .");
    assert_eq!(scan.status, 1);
    assert!(
        scan.stdout.contains(&format!("{name}: cut short")),
        "{}",
        scan.stdout
    );
    let gps = run(
        broken.path(),
        &format!("gps {} . {ACHERUS} --json", quoted(&set)),
    );
    assert_eq!(gps.json()["area"], json!(null));
    assert!(
        gps.stderr
            .contains("deathknightnecropolis.wmo.vmo: cut short"),
        "{}",
        gps.stderr
    );
}
