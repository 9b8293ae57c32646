use phasescope_demo::build;
use phasescope_formats::dbc::{
    AreaTrigger, CharSections, Client, Dbc, Map, Phase, Spell, SpellEffect, Table, schema_for,
};

use crate::fixtures::{assert_refused, patched, words};

#[test]
fn the_field_count_tells_the_client_and_any_locale_gives_the_name() {
    for (client, fields, name_field) in [
        (Client::Vanilla, 42, 4 + 7),
        (Client::BurningCrusade, 125, 4),
        (Client::Wrath, 66, 5 + 8),
        (Client::Cataclysm, 20, 6),
    ] {
        let mut maps = build::Dbc::new(fields);
        maps.row(36).set(1, "Mines").set(name_field, "Мертвые копи");
        let file = maps.to_bytes();
        let table = Table::<Map>::parse(&file).unwrap();
        let map = table.rows().next().unwrap();
        assert_eq!(table.client(), client);
        assert_eq!(
            (map.id, &*map.directory, &*map.name),
            (36, "Mines", "Мертвые копи")
        );
        assert_eq!(map.parent_map.is_some(), client == Client::Cataclysm);
    }
}

#[test]
fn columns_have_names_and_values() {
    let mut triggers = build::Dbc::new(13);
    triggers
        .row(78)
        .set(2, [1.5, 2.5, 3.5])
        .set(6, 170)
        .set(8, 7.0);
    let file = triggers.to_bytes();
    let trigger = Table::<AreaTrigger>::parse(&file)
        .unwrap()
        .rows()
        .next()
        .unwrap();
    assert_eq!((trigger.phase, trigger.radius), (170, 7.0));

    let table = Dbc::parse(&file).unwrap();
    let schema = schema_for("DBFilesClient\\areatrigger.DBC").unwrap();
    let column = &schema.detect(&table).unwrap().columns()[3];
    let value = column.value(&table.records().next().unwrap());
    assert_eq!((&*column.name, &*value.to_string()), ("Pos_1", "2.5"));
}

#[test]
fn layouts_of_one_size_are_not_guessed() {
    let file = build::Dbc::new(10).to_bytes();
    assert_refused(Table::<CharSections>::parse(&file), "cannot be told apart");
    assert!(Table::<CharSections>::parse_as(&file, Client::Wrath).is_ok());
}

#[test]
fn names_that_are_astray_or_endless_do_no_harm() {
    let mut phases = build::Dbc::new(3);
    phases.row(1).set(1, u32::MAX);
    phases.row(2).set(1, &*"x".repeat(5000));
    let file = phases.to_bytes();
    let lengths = Table::<Phase>::parse(&file)
        .unwrap()
        .rows()
        .map(|row| row.name.len());
    assert_eq!(Vec::from_iter(lengths), [0, 260]);
}

#[test]
fn unknown_layouts_and_versions_are_named() {
    let early = build::Dbc::new(37).to_bytes();
    assert_refused(
        Table::<Map>::parse(&early),
        "37 fields in 148 bytes, as in a client before 1.12",
    );
    assert_refused(Dbc::parse(b"WDB2...."), "a WDB2 table");
    let endless = patched(early, 4, &words(&[u32::MAX]));
    assert_refused(Dbc::parse(&endless), "(records, byte 20)");
}

#[test]
fn spells_hold_their_effects_until_cataclysm() {
    for (fields, name, aura, triggered) in [
        (173, 120, 91, 109),
        (216, 127, 95, 116),
        (234, 136, 95, 116),
    ] {
        let mut spells = build::Dbc::new(fields);
        spells
            .row(7)
            .set(name, "Phase")
            .set(aura, [0, 0, 261])
            .set(triggered, 8);
        let file = spells.to_bytes();
        let spell = Table::<Spell>::parse(&file).unwrap().rows().next().unwrap();
        assert_eq!(
            (&*spell.name, spell.aura, spell.triggered_spell),
            ("Phase", [0, 0, 261], [8, 0, 0])
        );
    }
    let mut effects = build::Dbc::new(27);
    effects
        .row(1)
        .set(3, 261)
        .set(12, [-1, 170])
        .set(24, [7, 2]);
    let file = effects.to_bytes();
    let effect = Table::<SpellEffect>::parse(&file)
        .unwrap()
        .rows()
        .next()
        .unwrap();
    assert_eq!((effect.aura, effect.misc_a, effect.misc_b), (261, -1, 170));
    assert_eq!((effect.spell, effect.index), (7, 2));
}
