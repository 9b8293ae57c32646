//! Shifts: who sees whom, how a spawn's is built, and how one is sent.

use phasescope_core::world::{Spawn, Template};
use phasescope_core::{GroupId, MapId, Packet, PhaseId, PhaseShift, Rules, SightRule, World};
use serde_json::Value;

use crate::fixture::{self, made};
use crate::read::{Row, tsv};

fn owned(mut shift: PhaseShift, owner: u64) -> PhaseShift {
    shift.owner = owner;
    shift
}

#[test]
fn random_pairs_see_each_other_as_recorded() {
    let Some(rows) = tsv("can_see.tsv") else {
        return;
    };
    for row in rows {
        let a = owned(row.shift("a_flags", "a_phases"), row.get("a_owner"));
        let b = owned(row.shift("b_flags", "b_phases"), row.get("b_owner"));
        for (column, rule) in [
            ("firelands", SightRule::Firelands),
            ("trinity", SightRule::Trinity),
            ("trinity_2020", SightRule::Trinity2020),
        ] {
            assert_eq!(
                a.sight(&b, rule).sees(),
                row.flag(column),
                "{column}: {row:?}"
            );
        }
    }
}

#[test]
fn every_pair_of_flags_and_phases_sees_each_other_as_recorded() {
    let Some(rows) = tsv("can_see_matrix.tsv") else {
        return;
    };
    let shifts: Vec<_> = rows
        .iter()
        .map(|row| row.shift("flags", "phases"))
        .collect();
    let columns = [
        ("firelands", SightRule::Firelands, 0),
        ("trinity", SightRule::Trinity, 0),
        ("trinity_other_owner", SightRule::Trinity, 7),
        ("trinity_2020", SightRule::Trinity2020, 0),
    ];
    for (row, shift) in rows.iter().zip(&shifts) {
        for (column, rule, owner) in columns {
            let own = owned(shift.clone(), owner);
            let digit = |four: &[PhaseShift]| {
                four.iter().fold(0, |bits, other| {
                    bits << 1 | u32::from(own.sight(other, rule).sees())
                })
            };
            let hex: String = shifts
                .chunks(4)
                .map(|four| char::from_digit(digit(four), 16).unwrap())
                .collect();
            assert_eq!(hex, row.text(column), "{column}: {shift:?}");
        }
    }
}

#[test]
fn spawn_columns_give_the_recorded_shift() {
    let Some(rows) = tsv("spawn_init.tsv") else {
        return;
    };
    let world = fixture::world(&Value::Null);
    let (firelands, trinity) = (
        fixture::realm(&world, Rules::Firelands),
        fixture::realm(&world, Rules::Trinity),
    );
    for row in rows {
        let (flags, phase, group) = (
            row.get("use_flags"),
            PhaseId(row.get("phase_id")),
            GroupId(row.get("phase_group")),
        );
        let shifts = [
            ("firelands", firelands.spawn_shift(flags, phase, group)),
            ("trinity", trinity.spawn_shift(flags, phase, group)),
            ("trinity_raw", trinity.column_shift(flags, phase, group)),
        ];
        for (prefix, shift) in shifts {
            let built = shift.map(|shift| (shift.flags, shift.ids().map(|id| id.0).collect()));
            let recorded = (
                row.get(&format!("{prefix}_flags")),
                row.list(&format!("{prefix}_phases")),
            );
            assert_eq!(built, Some(recorded), "{prefix}: {row:?}");
        }
    }
}

#[test]
fn packets_have_the_recorded_bytes() {
    let guid = |row: &Row, column| u64::from_str_radix(row.text(column), 16).unwrap();
    let Some(rows) = tsv("wire.tsv") else { return };
    for row in rows {
        let mut shift = owned(row.shift("flags", "phases"), guid(&row, "owner"));
        let mut maps: Vec<_> = row.list("visible_maps").into_iter().map(MapId).collect();
        let mut ui_maps = row.list("ui_maps");
        assert_eq!(
            Packet::phase_shift(
                Rules::Firelands,
                guid(&row, "guid"),
                &shift,
                &maps,
                &ui_maps
            )
            .hex(),
            row.text("firelands_hex"),
            "{row:?}"
        );
        shift.phases.sort();
        maps.sort();
        ui_maps.sort();
        assert_eq!(
            Packet::phase_shift(Rules::Trinity, guid(&row, "guid"), &shift, &maps, &ui_maps).hex(),
            row.text("trinity_hex"),
            "{row:?}"
        );
    }
}

#[test]
fn the_gm_tag_changes_models_and_flags_as_recorded() {
    let Some(rows) = tsv("firelands_gm.tsv") else {
        return;
    };
    for row in rows {
        let spawn = made(|spawn: &mut Spawn| {
            (spawn.display, spawn.unit_flags) = (row.get("display"), row.get("unit_flags"))
        });
        let template =
            made(|template: &mut Template| template.extra_flags = row.get("extra_flags"));
        let world =
            made(|world: &mut World| drop(world.templates.insert(spawn.template(), template)));
        let sent = fixture::realm(&world, Rules::Firelands).appearance(&spawn, row.flag("gm"));
        assert_eq!(
            (sent.display, sent.unit_flags),
            (row.get("sent_display"), row.get("sent_unit_flags")),
            "{row:?}"
        );
    }
}
