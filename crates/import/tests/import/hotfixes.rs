//! A later client's tables, as DB2 and as CSV, under the hotfix database.

use phasescope_core::MapId;
use phasescope_core::world::Table;
use phasescope_demo::build::db2::maps;

use crate::support::{file, folder, load, rows, warnings};

const HOTFIXES: &str = "CREATE TABLE map (ID INT UNSIGNED, Directory TEXT, MapName TEXT, InstanceType TINYINT,
        AreaTableID SMALLINT UNSIGNED, ParentMapID SMALLINT, VerifiedBuild INT, PRIMARY KEY (ID, VerifiedBuild));
    CREATE TABLE hotfix_data (Id INT, UniqueId INT, TableHash INT UNSIGNED, RecordId INT, Status TINYINT, VerifiedBuild INT);
    INSERT INTO map VALUES (900, '', 'By hand', 1, 0, -1, 0), (900, '', 'Captured', 0, 0, -1, 60000), (903, '', 'New', 0, 0, -1, 60000);
    INSERT INTO hotfix_data VALUES (2, 0, 3179597154, 901, 1, 0), (1, 0, 3179597154, 901, 2, 0), (3, 0, 3179597154, 902, 2, 0), (4, 0, 7, 903, 2, 0);";

#[test]
fn db2_and_csv_give_the_same_rows() {
    let expected = [
        "900,The Isle,0,0,-1",
        "901,\"The Isle, aflame\",2,40000,900",
        "902,\"The Isle, aflame\",2,40000,900",
    ];
    let csv = "ID;Directory;MapName_lang;Corpse[0];InstanceType;AreaTableID;ParentMapID;CosmeticParentMapID\r\n\
        900;Isle;The Isle;1,5;0;0;-1;-1\r\n901;Isle2;The Isle, aflame;0;2;40000;900;-1\r\n902;Isle2;The Isle, aflame;0;2;40000;900;-1\r\n";
    for source in [
        file("dbc/enUS/Map.db2", maps(5).bytes()),
        file("Map.11.2.5.63796.csv", csv),
        file("map.csv", csv),
    ] {
        let loaded = load(&[source]);
        assert_eq!(
            (rows(&loaded, "map"), warnings(&loaded)),
            (expected.map(String::from).into(), vec![])
        );
        assert_eq!(loaded.world.maps[&MapId(901)].parent, Some(MapId(900)));
        assert!(loaded.world.has_all(Table::Maps));
    }
}

#[test]
fn hotfixes_replace_add_and_remove_records_and_are_cited() {
    let loaded = load(&[
        file("hotfixes.sql", HOTFIXES),
        file("Map.db2", maps(3).bytes()),
    ]);
    let world = &loaded.world;
    let cited = world.maps.iter().map(|(id, map)| {
        let citation = world.provenance.cite(map.origin);
        assert!(loaded.row(&citation).is_some());
        (id.0, &*map.name, citation.file)
    });
    let expected = [
        (900, "By hand", "hotfixes.sql"),
        (901, "The Isle, aflame", "Map.db2"),
        (903, "New", "hotfixes.sql"),
    ];
    assert_eq!(
        Vec::from_iter(cited),
        expected.map(|(id, name, file)| (id, name, file.to_owned()))
    );
    assert!(world.has_all(Table::Maps));

    let alone = load(&[file("hotfixes.sql", HOTFIXES)]);
    assert!(alone.world.maps.len() == 2 && !alone.world.has_all(Table::Maps));
}

#[test]
fn arrays_and_split_masks_get_the_hotfix_database_s_names() {
    let loaded = load(&[folder(&[
        (
            "AreaTrigger.csv",
            "Pos_0,Pos_1,Pos_2,ID,ContinentID,ShapeType\n1.5,2,3,45,0,4\n",
        ),
        (
            "PhaseXPhaseGroup.csv",
            "ID,PhaseID,PhaseGroupID\n1,170,379\n",
        ),
        (
            "PlayerCondition.csv",
            "ID,PrevQuestID_0,PrevQuestID_1,RaceMasks_0,RaceMasks_1\n7,100,101,-1,1\n",
        ),
        (
            "SpellEffect.csv",
            "ID,Effect,EffectIndex,EffectBasePointsF,EffectMiscValue_0,EffectMiscValue_1,SpellID\n1,6,0,2.5,0,170,9\n",
        ),
    ])]);
    let cells = |table, column| {
        let table = loaded.table(table).unwrap();
        let at = table.schema().column(column).unwrap();
        String::from_iter(table.rows().map(|row| row.get(at).to_string()))
    };
    let asked = [
        ("area_trigger", "PosX"),
        ("phase_x_phase_group", "PhaseGroupID"),
        ("player_condition", "PrevQuestID2"),
        ("player_condition", "RaceMask"),
        ("spell_effect", "EffectBasePoints"),
        ("spell_effect", "EffectMiscValue2"),
    ];
    assert_eq!(
        asked.map(|(table, column)| cells(table, column)),
        ["1.5", "379", "101", "8589934591", "2.5", "170"]
    );
    assert!(loaded.database().table("areatrigger").is_none());
}

#[test]
fn what_cannot_be_read_is_named_and_a_sound_copy_stays() {
    let (whole, mut unknown) = (maps(4).bytes(), maps(4));
    unknown.hashes[1] = 1;
    for (name, bytes, message) in [
        ("new/Map.db2", whole[..300].to_vec(), "cut short"),
        (
            "new/Map.db2",
            unknown.bytes(),
            "layout 00000001 of Map is not known",
        ),
        (
            "Phase.db2",
            whole.clone(),
            "it holds another table than Phase",
        ),
        (
            "SpellName.csv",
            b"ID,Unknown0\n1,a\n".to_vec(),
            "it lacks these columns: Name",
        ),
    ] {
        let loaded = load(&[file("Map.db2", &whole), file(name, bytes)]);
        let warnings = warnings(&loaded);
        assert!(
            matches!(&warnings[..], [only] if only.starts_with(name) && only.contains(message)),
            "{warnings:?}"
        );
        assert_eq!(rows(&loaded, "map").len(), 3);
    }
}

#[test]
fn a_casc_client_is_named_as_not_read() {
    let client = folder(&[(".build.info", "Branch"), ("Data/data/data.000", "")]);
    let files = phasescope_import::mount(&[client]);
    let warning = &files.reports()[0].warnings[0];
    assert!(warning.is_unreadable && warning.message.contains("CASC client"));
}
