//! `phasescope screenshot`. The renderer's own tests judge what is in the picture.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use phasescope_render::Gpu;

use crate::support::{folder, run};

const WORLD: &str = "
CREATE TABLE creature (guid int, id int, map int, PhaseId int,
    position_x float, position_y float, position_z float, orientation float);
INSERT INTO creature VALUES (1, 10, 0, 170, 20, 30, 5, 0);";

/// A machine with no adapter skips the test.
pub fn can_draw() -> bool {
    Gpu::headless().map_err(testkit::harness::skip).is_ok()
}

fn pixel(file: &Path, [x, y]: [usize; 2]) -> [u8; 3] {
    let mut reader = png::Decoder::new(BufReader::new(File::open(file).unwrap()))
        .read_info()
        .unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    assert_eq!((frame.width, frame.height), (200, 100));
    *bytes[y * frame.line_size + x * 4..].first_chunk().unwrap()
}

#[test]
fn a_spawn_is_drawn_in_its_place_and_phase_colour_only_when_visible() {
    if !can_draw() {
        return;
    }
    let folder = folder(&[("world.sql", WORLD)]);
    let shoot = |flags: &str| {
        let line = "screenshot world.sql --map 0 --at 0,0,5 --top-down --span 100 --size 200x100";
        let output = run(
            folder.path(),
            &format!("{line} --out map.png --json {flags}"),
        );
        assert_eq!(output.json()["file"], "map.png");
        // Twenty yards north of the middle, and thirty west.
        pixel(&folder.path().join("map.png"), [70, 30])
    };
    assert_eq!(shoot("--phase 170"), phasescope_render::phase_colour(170));
    assert_ne!(shoot(""), phasescope_render::phase_colour(170));
}

#[test]
fn a_picture_that_cannot_be_made_or_written_is_refused_with_the_cause() {
    if !can_draw() {
        return;
    }
    let folder = folder(&[("world.sql", WORLD)]);
    for (flags, cause) in [
        ("--out a.png --size 99999x10", "99999 by 10 pixels"),
        ("--out a.png --size big", "WIDTHxHEIGHT"),
        ("--out a.png --camera 1,2,nan,0,0", "five numbers"),
        ("--out a.png --top-down --span 1", "20 yards"),
        (
            "--out nowhere/a.png --size 8x8",
            "cannot write nowhere/a.png",
        ),
    ] {
        let output = run(
            folder.path(),
            &format!("screenshot world.sql --map 0 --at 0,0,5 {flags}"),
        );
        assert!(
            output.status == 2 && output.stderr.contains(cause),
            "{flags}: {}",
            output.stderr
        );
    }
}
