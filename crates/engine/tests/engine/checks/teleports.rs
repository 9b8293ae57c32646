//! The codes about teleports: a planted fault and a near miss for each.

use phasescope_core::{MapId, Rules, TriggerRules};
use phasescope_engine::api::Code;

use super::{Bench, NONE, sql};

/// The demo, whose trigger 9001 leads into the barrow, and whose 9002 at (-8, 0) leads out.
fn demo() -> Bench {
    Bench::new(Rules::Trinity, vec![phasescope_demo::source()])
}

fn moved(trigger: u32, column: &str, value: f32) -> String {
    format!("UPDATE areatrigger_teleport SET {column} = {value} WHERE ID = {trigger};")
}

#[test]
fn arriving_inside_another_teleport_is_proven_to_fire_only_under_open_realm() {
    let code = Code::TeleportLoop;
    // The server allows for the player's reach, and the client does not.
    let (inside, beside) = (
        moved(9001, "target_position_x", -7.0),
        moved(9001, "target_position_x", -4.5),
    );
    assert_eq!(demo().found_after(&inside, code), ["warning: trigger 9001"]);
    assert_eq!(demo().found_after(&beside, code), NONE);
    let mut open_realm = demo().under(Rules::Trinity, TriggerRules::OpenRealm);
    assert_eq!(
        open_realm.found_after(&inside, code),
        ["error: trigger 9001"]
    );
    assert_eq!(open_realm.found_after(&beside, code), NONE);
}

#[test]
fn an_arrival_needs_a_floor() {
    let (code, mut bench) = (Code::TeleportNoFloor, demo());
    assert_eq!(
        bench.found_after(&moved(9002, "target_position_z", 200.0), code),
        ["warning: trigger 9002"]
    );
    assert_eq!(
        bench.found_after(&moved(9002, "target_position_z", 20.0), code),
        NONE
    );

    let sunken = "DELETE FROM gameobject;".to_owned() + &moved(9002, "target_position_z", -40.0);
    let mut bench = Bench::new(
        Rules::Trinity,
        vec![phasescope_demo::source(), sql("sunken.sql", &sunken)],
    );
    assert_eq!(bench.found(code), ["error: trigger 9002"]);
    bench.assert_suggestion_mends(code);
    let finding = bench.findings(code).remove(0);
    let arrived = bench.set_up(&finding).location();
    assert_eq!((arrived.map, arrived.point.z), (MapId(900), -40.0));
}

#[test]
fn a_teleport_needs_its_trigger_and_its_map() {
    let code = Code::TeleportDangling;
    assert_eq!(
        demo().found_after(&moved(9001, "target_map", 77.0), code),
        ["error: trigger 9001"]
    );
    let custom =
        "INSERT INTO areatrigger_teleport (ID, target_map, target_position_x) VALUES (77, 900, 5);";
    assert_eq!(demo().found_after(custom, code), ["error: trigger 77"]);
    // With no table of triggers, nothing proves that it is missing.
    assert_eq!(
        Bench::new(Rules::Trinity, vec![sql("custom.sql", custom)]).found(code),
        NONE
    );
}

#[test]
fn a_map_that_is_entered_needs_a_way_out() {
    let (code, mut bench) = (Code::MapWithoutExit, demo());
    assert_eq!(
        bench.found_after(&moved(9002, "target_map", 902.0), code),
        ["warning: map 902"]
    );
    assert_eq!(
        bench.found_after("DELETE FROM areatrigger_teleport;", code),
        NONE
    );
}

#[test]
fn the_server_s_triggers_must_be_the_client_s() {
    let table = |x| {
        format!(
            "INSERT INTO areatrigger (entry, map, x, y, z, radius) VALUES (9002, 902, {x}, 0, 1.5, 3);"
        )
    };
    let bench = |x| {
        Bench::new(
            Rules::AzerothCore,
            vec![phasescope_demo::source(), sql("triggers.sql", &table(x))],
        )
    };
    assert_eq!(
        bench(-20.0).found(Code::DbcMismatch),
        ["error: trigger 9002"]
    );
    bench(-20.0).assert_suggestion_mends(Code::DbcMismatch);
    assert_eq!(
        bench(-20.0).found_after("DELETE FROM areatrigger_teleport;", Code::DbcMismatch),
        NONE
    );
    assert_eq!(bench(-8.04).found(Code::DbcMismatch), NONE);
}
