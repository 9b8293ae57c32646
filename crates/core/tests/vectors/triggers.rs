//! Trigger volumes under both conventions, and TrinityCore's gates.

use phasescope_core::world::Trigger;
use phasescope_core::{GroupId, MapId, PhaseId, Point, Rules, TriggerRules, Volume};
use serde_json::Value;

use crate::fixture::{self, made};
use crate::read::tsv;

#[test]
fn volumes_hold_the_recorded_points() {
    let Some(rows) = tsv("triggers.tsv") else {
        return;
    };
    for row in rows {
        let trigger = made(|trigger: &mut Trigger| {
            trigger.centre = Point::new(row.get("cx"), row.get("cy"), row.get("cz"));
            (trigger.radius, trigger.yaw) = (row.get("radius"), row.get("yaw"));
            trigger.size = ["box_x", "box_y", "box_z"].map(|column| row.get(column));
        });
        let point = Point::new(row.get("px"), row.get("py"), row.get("pz"));
        for (column, rules) in [
            ("open_realm", TriggerRules::OpenRealm),
            ("trinity", TriggerRules::Trinity),
        ] {
            assert_eq!(
                Volume::new(&trigger, rules, row.get("reach")).contains(point),
                row.flag(column),
                "{column}: {row:?}"
            );
        }
    }
}

#[test]
fn map_and_phase_gates_accept_as_recorded() {
    let Some(rows) = tsv("trinity_trigger_gate.tsv") else {
        return;
    };
    for row in rows {
        let realm = fixture::realm(&fixture::world(&Value::Null), Rules::Trinity);
        let trigger = made(|trigger: &mut Trigger| {
            (trigger.map, trigger.use_flags) =
                (MapId(row.get("trigger_map")), row.get("use_flags"));
            (trigger.phase, trigger.group) = (
                PhaseId(row.get("phase_id")),
                GroupId(row.get("phase_group")),
            );
        });
        let swaps: Vec<_> = row.list("visible_maps").into_iter().map(MapId).collect();
        let shift = realm
            .column_shift(trigger.use_flags, trigger.phase, trigger.group)
            .unwrap();
        let seen = row
            .shift("player_flags", "player_phases")
            .sight(&shift, realm.sight_rule())
            .sees();
        let accepted =
            trigger.is_on(MapId(row.get("player_map")), &swaps) && (seen || !trigger.is_phased());
        assert_eq!(accepted, row.flag("accepted"), "{row:?}");
    }
}
