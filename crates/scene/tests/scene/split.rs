//! Real tiles rewritten as the root, `_tex0` and `_obj0` files of 4.x. The renderer sees only the
//! loaded tile, so equal tiles are equal pictures.

use std::io::Cursor;

use phasescope_files::GameFiles;
use phasescope_mesh::BLEND_MAP_SIDE;
use wow_adt::AdtFileType;

use crate::support::{GILNEAS, corpus, probe, tile, tile_key};
use crate::world::Files;

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize
}

fn chunk(tag: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let head = [u32::from_be_bytes(*tag), body.len() as u32].map(u32::to_le_bytes);
    [head.as_flattened(), body].concat()
}

/// Shares one MCNK, given with its own tag, out among the three files.
fn split_map_chunk(whole: &[u8]) -> [Vec<u8>; 3] {
    let field = |at: usize| word(whole, 8 + at);
    let part = |tag, offset: usize, size: usize| match size {
        0 => Vec::new(),
        _ => chunk(tag, &whole[field(offset) + 8..][..size]),
    };
    let has = |flag: usize| usize::from(field(0) & flag != 0);
    let references = &whole[field(32) + 8..];
    let (models, buildings) = references[..4 * (field(16) + field(56))].split_at(4 * field(16));

    // A root's header keeps no counts or offsets: its parts are found by walking them.
    let mut header = whole[8..136].to_vec();
    for unused in [12..52, 56..60, 88..104, 116..124] {
        header[unused].fill(0);
    }
    let colours = part(b"MCCV", 116, has(0x40) * 4 * 145);
    let root = [
        header,
        part(b"MCVT", 20, 4 * 145),
        colours,
        part(b"MCNR", 24, 448),
    ];
    let textures = [
        part(b"MCLY", 28, 16 * field(12)),
        part(b"MCSH", 44, has(0x1) * 512),
        part(b"MCAL", 36, field(40).saturating_sub(8)),
    ];
    let objects = [chunk(b"MCRD", models), chunk(b"MCRW", buildings)];
    [root.concat(), textures.concat(), objects.concat()].map(|body| chunk(b"MCNK", &body))
}

fn split(mut rest: &[u8]) -> [Vec<u8>; 3] {
    let version = chunk(b"MVER", &18u32.to_le_bytes());
    let [mut root, mut textures, mut objects] = [(); 3].map(|()| version.clone());
    root.extend(chunk(b"MHDR", &[0; 64]));
    textures.extend(chunk(b"MAMP", &[0; 4]));
    while !rest.is_empty() {
        let whole = rest.split_off(..8 + word(rest, 4)).unwrap();
        match &(word(whole, 0) as u32).to_be_bytes() {
            b"MH2O" | b"MFBO" => root.extend(whole),
            b"MTEX" => textures.extend(whole),
            b"MMDX" | b"MMID" | b"MWMO" | b"MWID" | b"MDDF" | b"MODF" => objects.extend(whole),
            b"MCNK" => {
                let files = [&mut root, &mut textures, &mut objects].into_iter();
                files
                    .zip(split_map_chunk(whole))
                    .for_each(|(file, part)| file.extend(part));
            }
            _ => {}
        }
    }
    [root, textures, objects]
}

#[test]
fn a_real_tile_in_split_form_gives_the_same_tile_and_ground() {
    for (folder, map, name, row, column) in [
        (GILNEAS, 761, "Gilneas_BG_2", 29, 30),
        (GILNEAS, 761, "Gilneas_BG_2", 30, 30),
        ("3.3.5a-12340", 571, "Northrend", 25, 37),
        ("3.3.5a-12340", 0, "Azeroth", 29, 42),
    ] {
        let Some(real) = corpus(&[folder]) else {
            return;
        };
        let read = |path: &str| real.read(path).unwrap().unwrap();
        let stem = format!("World/Maps/{name}/{name}_{column}_{row}");
        let tables = Files::default().with("DBFilesClient/Map.dbc", read("DBFilesClient/Map.dbc"));
        let original = read(&format!("{stem}.adt"));

        let mut rewritten = tables.clone();
        let kinds = [
            ("", AdtFileType::Root),
            ("_tex0", AdtFileType::Tex0),
            ("_obj0", AdtFileType::Obj0),
        ];
        for (bytes, (suffix, kind)) in split(&original).into_iter().zip(kinds) {
            let theirs = wow_adt::parse_adt(&mut Cursor::new(&bytes));
            assert_eq!(theirs.unwrap().file_type(), kind);
            rewritten = rewritten.with(&format!("{stem}{suffix}.adt"), bytes);
        }
        let both = [tables.with(&format!("{stem}.adt"), original), rewritten];

        let key = tile_key(map, row, column);
        let [before, after] = both
            .each_ref()
            .map(|files| tile(&files.scene(), key.clone()));
        assert_eq!(before.blend_map.len(), BLEND_MAP_SIDE * BLEND_MAP_SIDE);
        assert!(!before.doodads.is_empty() && !before.liquids.is_empty());
        assert!(before == after, "{stem} changed");

        let point = [row, column].map(|index| (31.5 - f32::from(index)) * 533.3);
        let [before, after] = both.map(|files| probe(&files.terrain(), map, point, None));
        assert!(before.height().is_some() && before == after);
    }
}
