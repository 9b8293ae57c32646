//! CSV as people and their tools save it.

use phasescope_core::world::{Coverage, Table};
use phasescope_import::{Loaded, write_csv};

use crate::support::{PHASE_AREA, clean, file, load, rows, warnings};

const CLEAN: &str = "guid,id,map,PhaseId,position_x,position_y,position_z\n250215,49020,0,169,-4850.44,1234.5,9.125\n7,1,1,0,1,2,3\n";

fn spawns(loaded: &Loaded) -> Vec<String> {
    let spawns = loaded.world.spawns.iter();
    spawns
        .map(|spawn| {
            format!(
                "{} {} {} {:?}",
                spawn.id.guid, spawn.entry, spawn.phase, spawn.location
            )
        })
        .collect()
}

#[test]
fn every_way_of_saving_gives_the_same_spawns() {
    let expected = spawns(&load(&[file("creature.csv", CLEAN)]));
    assert_eq!(expected.len(), 2);
    let header = CLEAN.lines().next().unwrap();
    let variants = [
        ("Creature (2).CSV", format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n"))),
        ("world.creature_202401011200.csv", CLEAN.replace('\n', "\r")),
        ("creature.csv", format!("sep=;\n{}", CLEAN.replace(',', ";").replace('.', ","))),
        ("creature.txt", CLEAN.replace(',', "\t").to_uppercase()),
        ("creature.csv", format!("Spawns of Highbank,,\n\n# {}", CLEAN.replace('\n', ",,\n,,,\n\n"))),
        ("creature.csv", format!("{}{header}\n", CLEAN.replace("position_", "Position ").replace(',', " , ")).replace(&format!("{header}\n"), "")),
        ("creature.csv", format!("{CLEAN}{header}\n")),
        ("creature.csv", format!("{header}\n\"250,215\",\"49,020\",0,169.0,\"-4,850.44\",\"1,234.50\",9.125\n7,1,TRUE,,1E+00,+2,\"3\"\n")),
        ("creature.csv", format!("{}\n250.215;49 020;0;169,00;−4.850,44;1234,5;9,125\n7;1;1;NULL;1;2;3", header.replace(',', ";"))),
        ("creature.csv", "posZ,posY,posX,phase_id,mapId,id1,guid\n9.125,1234.5,-4850.44,169,0,49020,250215\n3,2,1,\\N,1,1,7".into()),
    ];
    for (name, text) in variants {
        let loaded = load(&[file(name, &text)]);
        assert_eq!(
            (warnings(&loaded), spawns(&loaded)),
            (vec![], expected.clone()),
            "{text}"
        );
        assert!(loaded.world.has_all(Table::Creatures));
    }
}

#[test]
fn a_table_is_told_by_its_header_or_the_doubt_is_named() {
    assert_eq!(
        rows(
            &load(&[file("Sheet1.csv", "AreaId;PhaseId\n1;170")]),
            "phase_area"
        ),
        ["1,170"]
    );
    assert_eq!(
        rows(
            &load(&[file("phase_area.csv", "1,170,no header")]),
            "phase_area"
        ),
        ["1,170,no header"]
    );
    let refusals = [
        (
            "export.csv",
            CLEAN,
            "its columns fit creature and gameobject; name the file after its table",
        ),
        (
            "creature.csv",
            "guid,id,position_x\n1,2,3",
            "it has no header with these columns of `creature`: map, position_y, position_z",
        ),
        (
            "creature.csv",
            "1,2,3",
            "it has no header, and cores order the columns of `creature` differently; export it with column names",
        ),
        (
            "prices.csv",
            "item,price\n1,2",
            "neither its name nor its header is that of a table that is used, such as creature.csv",
        ),
    ];
    for (name, text, message) in refusals {
        assert_eq!(
            warnings(&load(&[file(name, text)])),
            [format!("{name}: {message}")]
        );
    }
}

#[test]
fn a_bad_row_is_refused_by_its_line_and_never_guessed_at() {
    let text = "AreaId,PhaseId,Comment\r\n\r\n1,170,\"two\r\nlines\"\r\n2,170 - 171,\r\n3,169.000,\r\n,5,\r\n4,5,a,b\r\n";
    let loaded = load(&[file("phase_area.csv", text)]);
    let expected = [
        "5: '170 - 171' in column 'PhaseId' is not plainly a whole number",
        "6: '169.000' in column 'PhaseId' is not plainly a whole number",
        "7: Column 'AreaId' is empty",
        "8: It has 4 cells, and the header has 3",
    ];
    assert_eq!(
        warnings(&loaded),
        expected.map(|reason| format!("phase_area.csv:{reason}, so the row was not loaded"))
    );
    assert_eq!(loaded.world.phase_areas[0].origin.inserted.line, 3);
    assert_eq!(loaded.world.coverage[&Table::PhaseAreas], Coverage::Partial);
}

#[test]
fn a_teleport_is_not_sent_to_zero_by_an_empty_cell() {
    let loaded = load(&[file(
        "areatrigger_teleport.csv",
        "id,target_map,target_x,target_y,target_z\n1,36,,2,3\n2,36,1,NULL,3",
    )]);
    assert_eq!(
        (warnings(&loaded).len(), loaded.world.teleports.len()),
        (2, 0)
    );
}

#[test]
fn rows_for_a_loaded_table_are_merged_by_key() {
    let loaded = load(&[
        file("world.sql", PHASE_AREA),
        file(
            "phase_area.csv",
            "area id,phase id,comment\n2,171,Zul\\'Farrak\n3,3,new",
        ),
    ]);
    assert_eq!(
        rows(&loaded, "phase_area"),
        ["1,170,Café", "2,171,Zul'Farrak", "3,3,new"]
    );
}

#[test]
fn exported_text_is_no_formula_and_loads_back_the_same() {
    let loaded = clean(
        "INSERT INTO phase_area VALUES (1, 1, '=1+1'), (2, 2, '''@a'), (3, 3, '-5'), (4, 4, 'a,\"b\"')",
    );
    assert_eq!(
        rows(&loaded, "phase_area"),
        ["1,1,'=1+1", "2,2,''@a", "3,3,-5", "4,4,\"a,\"\"b\"\"\""]
    );
    let mut text = Vec::new();
    write_csv(&loaded.table("phase_area").unwrap(), &mut text).unwrap();
    assert_eq!(loaded.changes(&load(&[file("phase_area.csv", text)])), []);
}

#[test]
fn mutated_files_never_panic() {
    let text = format!("Title\n{}", CLEAN.replace("9.125", "\"1.009,125\""));
    let loads = testkit::mutations(text.as_bytes(), 1500)
        .map(|damaged| load(&[file("creature.csv", damaged)]));
    assert!(
        loads
            .filter(|loaded| !loaded.world.spawns.is_empty())
            .count()
            > 100
    );
}
