//! A small AzerothCore world for the tests of gates, spells and scripts.

use serde_json::Value;

use crate::support::{folder, run};

/// In area 12: a warden (1) who gives and takes quest 1, a scout (2), and a shade (3) in phase 2.
/// In another zone: a pilgrim (4) in phase 2. Spell 500 gives that phase, and 501 does for 30 seconds.
pub const CAMP: &str = "
CREATE TABLE creature (guid INT PRIMARY KEY, id1 INT, id2 INT DEFAULT 0, map INT DEFAULT 0, zoneId INT, areaId INT, phaseMask INT,
  position_x FLOAT, position_y FLOAT DEFAULT 5, position_z FLOAT DEFAULT 5, spawntimesecs INT DEFAULT 300);
INSERT INTO creature (guid, id1, zoneId, areaId, phaseMask, position_x) VALUES (1, 101, 10, 12, 1, 5), (2, 102, 10, 12, 1, 9), (3, 103, 10, 12, 2, 13), (4, 104, 20, 20, 2, 9000);
CREATE TABLE creature_template (entry INT PRIMARY KEY, name TEXT, AIName TEXT, npcflag INT DEFAULT 0, gossip_menu_id INT DEFAULT 0);
INSERT INTO creature_template (entry, name, AIName) VALUES (101, 'Warden', 'SmartAI'), (102, 'Scout', 'SmartAI'), (103, 'Shade', 'SmartAI'), (104, 'Pilgrim', ''), (105, 'Envoy', 'SmartAI');
INSERT INTO areatable_dbc (ID, ContinentID, ParentAreaID) VALUES (10, 0, 0), (12, 0, 10), (13, 0, 10), (20, 0, 0);
INSERT INTO quest_template (ID, QuestSortID) VALUES (1, 10), (2, 10);
INSERT INTO creature_queststarter (id, quest) VALUES (101, 1);
INSERT INTO creature_questender (id, quest) VALUES (101, 1);
INSERT INTO spellduration_dbc (ID, Duration) VALUES (21, -1), (9, 30000);
INSERT INTO spell_dbc (Id, DurationIndex, Effect_1, EffectAura_1, EffectMiscValue_1, ImplicitTargetA_1) VALUES (500, 21, 6, 261, 2, 1), (501, 9, 6, 261, 2, 1);
";

/// A row of `smart_scripts`: its owner and source type, event and parameters, action and parameters, and target.
pub fn smart(
    [owner, source, id]: [i32; 3],
    event: [u32; 3],
    action: [u32; 4],
    target: u32,
) -> String {
    let values = [&event[..], &action, &[target]]
        .concat()
        .iter()
        .map(u32::to_string)
        .collect::<Vec<_>>()
        .join(", ");
    format!(
        "INSERT INTO smart_scripts (entryorguid, source_type, id, event_type, event_param1, event_param2,
          action_type, action_param1, action_param2, action_param3, target_type) VALUES ({owner}, {source}, {id}, {values});"
    )
}

pub fn condition([source, group, entry]: [u32; 3], [kind, first, second]: [u32; 3]) -> String {
    format!(
        "INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ConditionTypeOrReference, ConditionValue1, ConditionValue2)
          VALUES ({source}, {group}, {entry}, {kind}, {first}, {second});"
    )
}

/// Runs a command on the camp followed by `sql`.
#[track_caller]
pub fn ask(sql: &str, command: &str, arguments: &str) -> Value {
    let folder = folder(&[("world.sql", &format!("{CAMP}{sql}"))]);
    let output = run(
        folder.path(),
        &format!("{command} world.sql {arguments} --json"),
    );
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);
    output.json()
}

/// Why a player beside the warden sees a creature or not, after some commands.
#[track_caller]
pub fn why(sql: &str, guid: u32, commands: &[&str]) -> Value {
    let commands: String = commands
        .iter()
        .map(|command| format!("--do \"{command}\" "))
        .collect();
    ask(
        sql,
        "why",
        &format!("--map 0 --at 5,5,5 --creature {guid} {commands}"),
    )
}

#[track_caller]
pub fn verdict(sql: &str, guid: u32, commands: &[&str]) -> String {
    why(sql, guid, commands)["verdict"]
        .as_str()
        .unwrap()
        .to_owned()
}

pub fn says(value: &Value, words: &str) -> bool {
    value.to_string().contains(words)
}
