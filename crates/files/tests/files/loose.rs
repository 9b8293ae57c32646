//! Extracted files are found however deep or shallow they were dropped.

use std::fs;

use phasescope_files::{Source, Vfs};

use crate::support::text;

/// One source whose files each hold their own path.
fn dropped(paths: &[&str]) -> Vfs {
    let files = paths
        .iter()
        .flat_map(|path| Source::from_bytes(path, path.as_bytes().into()).files);
    Vfs::mount(&[Source {
        name: "drop".into(),
        files: files.collect(),
    }])
}

#[test]
fn files_take_their_in_game_paths() {
    let cases = [
        ("Map.dbc", r"DBFilesClient\Map.dbc"),
        (
            "server/data/dbc/AreaTable.dbc",
            r"DBFilesClient\AreaTable.dbc",
        ),
        ("server/data/maps/0004144.map", "maps/0004144.map"),
        (
            "tiles/Gilneas_BG_2_29_30_tex0.adt",
            r"World\Maps\Gilneas_BG_2\Gilneas_BG_2_29_30_tex0.adt",
        ),
        ("Azeroth.wdt", r"World\Maps\Azeroth\Azeroth.wdt"),
        ("a/b/TILESET/elwynn/Grass.BLP", r"Tileset\Elwynn\grass.blp"),
        ("Inn/Inn_000.wmo", r"World\wmo\Azeroth\Inn\Inn_000.wmo"),
    ];
    for (given, wanted) in cases {
        assert_eq!(text(&dropped(&[given]), wanted).as_deref(), Some(given));
    }
}

#[test]
fn vmaps_are_placed_by_name_and_are_never_taken_for_a_clients_models() {
    let given = [
        "data/vmaps/0609/0609_42_27.vmtile",
        "data/vmaps/Inn.wmo.vmo",
        "data/vmaps/Chair.m2",
    ];
    let files = dropped(&given);
    let wanted = [
        "vmaps/0609_42_27.vmtile",
        "vmaps/inn.wmo.vmo",
        "vmaps/chair.m2",
    ];
    assert_eq!(wanted.map(|path| text(&files, path).unwrap()), given);
    assert_eq!(text(&files, "World/Chair.m2"), None);
}

#[test]
fn a_placed_file_does_not_answer_for_its_namesake() {
    let files = dropped(&["client/World/Elwynn/Tree.m2"]);
    assert_eq!(text(&files, "World/Duskwood/Tree.m2"), None);
}

#[test]
fn the_servers_table_wins_over_the_clients_and_over_translations() {
    let files = dropped(&[
        "x/DBFilesClient/Map.dbc",
        "x/dbc/Map.dbc",
        "x/dbc/deDE/Map.dbc",
    ]);
    assert_eq!(
        text(&files, "DBFilesClient/Map.dbc").unwrap(),
        "x/dbc/Map.dbc"
    );
    assert_eq!(files.copies("DBFilesClient/Map.dbc").len(), 3);
}

#[test]
fn a_list_reads_the_same_as_powershell_saves_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("my sql")).unwrap();
    for name in ["b.sql", "my sql/a.sql"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let list = folder.path().join("list.txt");
    let lines = "\u{FEFF}# base\r\nb.sql\r\n\r\n\"my sql\\a.sql\" \r\n".encode_utf16();
    fs::write(&list, lines.flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let argument = format!("@{}", list.display());
    let sources = Source::open(argument.as_ref()).unwrap();
    assert!(sources.len() == 2 && sources[1].name.ends_with("/my sql/a.sql"));

    fs::write(&list, "b.sql\nc.sql").unwrap();
    let error = Source::open(argument.as_ref()).err().unwrap();
    assert!(
        error.path.ends_with("c.sql") && error.reason.contains("line 2"),
        "{error}"
    );
}
