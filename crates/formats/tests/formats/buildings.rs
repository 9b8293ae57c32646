use phasescope_formats::wmo::{Group, Root};
use phasescope_formats::{Liquid, check};

use crate::fixtures::ordinary::hut;
use crate::fixtures::{assert_refused, body_of, chunk, patched_in, shorts, words};

#[test]
fn a_root_joins_its_groups() {
    let (file, room) = (hut().root(), hut().group(1));
    let (root, room) = (Root::parse(&file).unwrap(), Group::parse(&room).unwrap());
    assert_eq!(
        (root.header.id, root.header.group_count, room.header.id),
        (7, 2, 71)
    );
    assert_eq!(
        root.groups.get(1).unwrap().bounds,
        [[10.0, 0.0, 0.0], [20.0, 10.0, 0.0]]
    );
    let link = root.links_of(&room.header).get(0).unwrap();
    assert_eq!((link.group, link.side), (0, -1));
    let portal = root.portals.get(link.portal.into()).unwrap();
    assert_eq!(
        (portal.normal, root.corners(&portal).len()),
        ([-1.0, 0.0, 0.0], 4)
    );

    let chair = root
        .doodads
        .get(room.doodads.get(0).unwrap().into())
        .unwrap();
    assert_eq!(root.lamp_of(&chair).unwrap().colour, [255, 0, 0, 255]);
    let needs = check("Hut.wmo", &file).unwrap().unwrap().references;
    assert_eq!(
        needs,
        ["Chair.m2", "Hut_000.wmo", "Hut_001.wmo", "Planks.blp"]
    );
}

#[test]
fn a_room_has_triangles_light_and_a_pool() {
    let (root, file) = (hut().root(), hut().group(1));
    let room = Group::parse(&file).unwrap();
    assert!(room.header.is_indoors() && !room.header.has_daylight());
    assert_eq!(
        Vec::from_iter(room.solid_triangles()),
        [[0, 1, 2], [0, 2, 3]]
    );
    assert_eq!(room.colours.get(3), Some([0, 0, 255, 0]));
    let pool = room.liquid.unwrap();
    assert_eq!(
        (pool.origin, pool.size, pool.height(2, 1)),
        ([11.0, 1.0], [2, 1], Some(0.5))
    );
    assert!(pool.is_wet(1, 0) && !pool.is_wet(0, 1));
    assert_eq!(
        room.liquid_kind(&Root::parse(&root).unwrap().header),
        Liquid::Water
    );
}

#[test]
fn details_and_unreachable_groups_are_not_solid() {
    let solid = |file: Vec<u8>| Group::parse(&file).unwrap().solid_triangles().count();
    assert_eq!(
        solid(patched_in(
            hut().group(0),
            b"MOPY",
            0,
            &[0x24, 0, 0x08, 0xFF]
        )),
        1
    );
    assert_eq!(
        solid(patched_in(hut().group(0), b"MOGP", 8, &words(&[0x88]))),
        0
    );
}

#[test]
fn what_converters_leave_behind_is_tolerated() {
    let oversized = patched_in(hut().group(1), b"MOGP", -4, &words(&[1 << 20]));
    let second_layer = [
        oversized,
        chunk(b"MOTV", &[0; 32]),
        chunk(b"MOCV", &[9; 16]),
    ]
    .concat();
    let room = Group::parse(&second_layer).unwrap();
    assert_eq!(
        (room.texture_coordinates[1].len(), room.blend_colours.get(0)),
        (4, Some([9; 4]))
    );

    let overcounted = patched_in(hut().root(), b"MOHD", 20, &words(&[99]));
    let with_stray_bytes = [overcounted, vec![0x43; 48]].concat();
    assert_eq!(Root::parse(&with_stray_bytes).unwrap().doodads.len(), 1);
}

#[test]
fn faults_and_excess_are_refused() {
    let root =
        |tag, at, new: &[u8]| check("a.wmo", &patched_in(hut().root(), tag, at, new)).unwrap();
    assert_refused(root(b"MVER", 0, &[14]), "a WMO file of version 14");
    assert_refused(
        root(b"MOHD", 4, &words(&[1001])),
        "1001 groups; the limit is 1000",
    );
    assert_refused(
        root(b"MOPT", 2, &shorts(&[257])),
        "257 corners; the limit is 256",
    );

    let group =
        |tag, at, new: &[u8]| check("a.wmo", &patched_in(hut().group(1), tag, at, new)).unwrap();
    assert_refused(
        group(b"MOVI", 0, &[4]),
        "names vertex 4, and there are 4 (MOVI",
    );
    assert_refused(
        group(b"MOBA", 12, &[1]),
        "names index 6, and there are 6 (MOBA",
    );
    assert_refused(
        group(b"MOGP", 38, &shorts(&[1025])),
        "1025 portals; the limit is 1024",
    );
    assert_refused(group(b"MLIQ", 0, &[9]), "do not fit 2 by 1 cells");

    let mut overdrawn = hut().group(0);
    let at = body_of(&overdrawn, b"MOBA");
    let batches = chunk(b"MOBA", &overdrawn[at..at + 24].repeat(33));
    overdrawn.splice(at - 8..at + 24, batches);
    assert_refused(Group::parse(&overdrawn), "over 32 times");
}

#[test]
fn a_group_may_lack_the_last_byte_of_its_colours_and_no_more() {
    let file = hut().group(1);
    let end = body_of(&file, b"MOCV") + 4 * Group::parse(&file).unwrap().colours.len();
    let short = Group::parse(&file[..end - 1]).unwrap();
    assert_eq!(short.colours.len(), short.positions.len() - 1);
    assert_refused(Group::parse(&file[..end - 2]), "cut short");
}
