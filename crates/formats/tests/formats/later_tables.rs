//! DB2 tables.

use phasescope_demo::build::db2::{Field, Table, maps};
use phasescope_formats::db2::{Cell, Db2};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// Each record's cells that are neither zero nor empty.
fn rows(table: &Table) -> Vec<String> {
    let bytes = table.bytes();
    let table = Db2::parse(&bytes).unwrap();
    let columns = table.columns().unwrap();
    let rows = table.records().map(|record| {
        let cells = columns.iter().filter_map(|column| {
            let value = match record.get(column) {
                Cell::Integer(number) => number.to_string(),
                Cell::Float(number) => number.to_string(),
                Cell::Text(text) => text.into_owned(),
                other => panic!("{other:?}"),
            };
            let item = column
                .item()
                .map(|item| item.to_string())
                .unwrap_or_default();
            (!matches!(&*value, "" | "0")).then(|| format!("{}{item}={value}", column.name()))
        });
        Vec::from_iter(cells).join(" ")
    });
    rows.collect()
}

fn refusal(bytes: &[u8]) -> String {
    Db2::parse(bytes)
        .and_then(|table| table.columns())
        .unwrap_err()
        .to_string()
}

#[test]
fn every_packing_reads_the_same_in_every_version() {
    let second = "Directory=Isle2 MapName=The Isle, aflame Corpse1=-2 MapType=5 InstanceType=2 AreaTableID=40000 \
        ParentMapID=900 CosmeticParentMapID=-1 Flags0=3 Flags1=-1";
    for version in 2..=5 {
        assert_eq!(
            rows(&maps(version)),
            [
                "ID=900 Directory=Isle MapName=The Isle Corpse0=1.5 MapType=1 ParentMapID=-1 CosmeticParentMapID=-1 Flags0=1 Flags1=2".to_owned(),
                format!("ID=901 {second}"),
                format!("ID=902 {second}"),
            ]
        );
    }
    assert_eq!(Db2::parse(&maps(4).bytes()).unwrap().locked_records(), 3);
}

#[test]
fn parents_are_found_by_place_or_by_id() {
    for version in 2..=5 {
        let groups = Table {
            version,
            hashes: [0x25CC_2A59, 0x6651_7AF6],
            ids: vec![1, 0],
            fields: vec![Field::Packed(15, vec![170, 20_000])],
            parents: vec![379, 380],
            ..Table::default()
        };
        assert_eq!(
            rows(&groups),
            [
                "ID=1 PhaseID=170 PhaseGroupID=379",
                "PhaseID=20000 PhaseGroupID=380"
            ]
        );
    }
}

#[test]
fn an_id_in_a_field_finds_its_common_value_and_wide_fields_keep_every_bit() {
    let fields = vec![
        Field::Packed(5, vec![7, 9]),
        Field::Common(vec![1, 2]),
        Field::Packed(64, vec![0, u64::MAX - 1]),
    ];
    let bytes = Table {
        version: 3,
        ids: vec![7, 9],
        id_field: Some(0),
        fields,
        ..Table::default()
    }
    .bytes();
    let table = Db2::parse(&bytes).unwrap();
    let read = table
        .records()
        .map(|record| (record.id(), record.bits(1, 0), record.bits(2, 0)));
    assert_eq!(Vec::from_iter(read), [(7, 1, 0), (9, 2, u64::MAX - 1)]);
}

#[test]
fn a_layout_is_never_guessed() {
    let mut table = maps(5);
    table.hashes[1] = 0x0123_4567;
    assert!(refusal(&table.bytes()).starts_with("layout 01234567 of Map is not known"));
    table = maps(5);
    table.fields.pop();
    assert!(
        refusal(&table.bytes()).starts_with("its fields are not those of layout B290D217 of Map")
    );
    assert!(refusal(b"WDC1").starts_with("a WDC1 table; WDC2 to WDC5 are read"));
    let whole = maps(3).bytes();
    assert!(refusal(&whole[..whole.len() - 1]).starts_with("cut short"));
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn a_real_table_has_its_known_achievements() {
    let Some(path) = testkit::corpus("db2/Achievement.WDC2.db2") else {
        return;
    };
    let bytes = std::fs::read(path).unwrap();
    let table = Db2::parse(&bytes).unwrap();
    let titled = |id| {
        table
            .records()
            .find(|record| record.id() == id)
            .unwrap()
            .text(1, 0)
    };
    assert_eq!(
        [6, 42, 457].map(titled),
        [
            "Level 10",
            "Eastern Kingdoms Explorer",
            "Realm First! Level 80"
        ]
    );
    assert!(table.records().count() >= 6180 && table.records().all(|record| record.id() != 0));
}
