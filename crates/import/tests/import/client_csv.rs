//! The client's tables, exported as CSV.

use phasescope_core::world::Table;
use phasescope_core::{AreaId, MapId, SpellId};
use phasescope_files::Source;
use phasescope_formats::dbc::SCHEMAS;
use phasescope_import::write_csv;

use crate::support::{dbc, file, load, warnings};

#[test]
fn a_table_under_its_own_name_stands_for_the_whole_dbc() {
    let loaded = load(&[
        file(
            "areatable (1).csv",
            "\u{FEFF}ID;ZoneName;AreaName_Lang_enUS;ContinentID;ParentAreaID;Flags[0]\r\n2;x;Côte;0;40;64\r\n",
        ),
        file(
            "Map.dbc.csv",
            "ID,InstanceType,ParentMapID\n654,0,-1\n655,0,654",
        ),
        file(
            "AreaGroup.csv",
            "ID,AreaID_1,AreaID_2,AreaID_3,AreaID_4,AreaID_5,AreaID_6,NextAreaID\n1,7,0,0,0,0,8,0",
        ),
        file(
            "WorldSafeLocs.csv",
            "ID,Continent,Loc[0],Loc[1],Loc[2]\n1,0,\"-9,115\",4.5,0",
        ),
    ]);
    assert_eq!(warnings(&loaded), [""; 0]);
    assert_eq!(loaded.world.safe_locations[0].location.point.x, -9115.0);
    let (world, area) = (&loaded.world, &loaded.world.areas[0]);
    assert_eq!(
        (area.id, area.parent, &*area.name),
        (AreaId(2), AreaId(40), "Côte")
    );
    assert!(world.has_all(Table::Areas));
    let parents = [654, 655].map(|id| world.maps[&MapId(id)].parent);
    assert_eq!(parents, [None, Some(MapId(654))]);
    assert_eq!(
        world.area_groups[&1].areas.map(|area| area.0),
        [7, 0, 0, 0, 0, 8]
    );
}

#[test]
fn what_cannot_be_told_is_refused_and_not_taken_for_zero() {
    for (text, cause) in [
        ("ID,ContinentID\n2,0\n", "lacks these columns: ParentAreaID"),
        (
            "ID,ContinentID,ParentAreaID\n2,0,x\n",
            "line 2: 'x' in column",
        ),
        (
            "ID,ContinentID,ParentAreaID\n2,,0\n",
            "'ContinentID' is empty",
        ),
        (
            "ID,ContinentID,ParentAreaID\n#REF!,0,0\n",
            "line 2: '#REF!'",
        ),
        ("ID,ContinentID,ParentAreaID\n2,0", "line 2: it was cut off"),
    ] {
        let loaded = load(&[file("AreaTable.csv", text)]);
        assert!(
            warnings(&loaded)[0].contains(cause),
            "{:?}",
            warnings(&loaded)
        );
        assert!(!loaded.world.has(Table::Areas));
    }
}

fn cells(table: &phasescope_import::Table, column: usize) -> Vec<String> {
    let cells = table.rows().map(|row| row.get(column).to_string());
    cells.map(|cell| cell.trim().to_owned()).collect()
}

#[test]
fn each_real_table_comes_back_from_its_export() {
    let mut count = 0;
    for client in ["1.12.1-5875", "3.3.5a-12340", "4.3.0-15050"] {
        let Some(folder) = testkit::corpus(&format!("client/{client}/DBFilesClient")) else {
            return;
        };
        let real = load(&Source::open(&folder).unwrap());
        for name in SCHEMAS.iter().map(|schema| schema.name()) {
            let (dbc, csv) = (format!("{name}.dbc"), format!("{name}.csv"));
            let Ok(table) = real.table(&dbc) else {
                continue;
            };
            let mut text = Vec::new();
            write_csv(&table, &mut text).unwrap();
            // Servers have tables of their own by those names.
            if !["AreaTrigger", "PhaseXPhaseGroup"].contains(&name)
                && real.report.tables.iter().any(|used| used.name == dbc)
            {
                let back = load(&[file(&csv, text)]);
                let back = back.table(&dbc).unwrap();
                for (at, column) in table.schema().columns.iter().enumerate() {
                    let same = back.schema().column(&column.name).unwrap();
                    assert!(
                        cells(&table, at) == cells(&back, same),
                        "{client} {name} {}",
                        column.name
                    );
                }
                count += 1;
            }
        }
    }
    assert!(count > 10);
}

#[test]
fn the_clients_spells_are_all_only_once_the_servers_own_are_known() {
    let mut spell = [0; 48];
    spell[0] = 5;
    let client = file("Spell.dbc", dbc(&[spell]));
    let alone = load(std::slice::from_ref(&client)).world;
    assert!(alone.spells.contains_key(&SpellId(5)) && !alone.has_all(Table::Spells));
    let own = file("own.sql", "CREATE TABLE spell_dbc (Id INT);");
    assert!(load(&[client, own]).world.has_all(Table::Spells));
}
