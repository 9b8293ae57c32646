//! Facts, summons and script code on the command line.

use phasescope_core::Rules;
use serde_json::json;

use crate::support::{Output, folder, run};

/// A spirit healer, a mage who summons an imp when greeted, and a sentry that has code.
const WORLD: &str = "
CREATE TABLE creature (guid INT PRIMARY KEY, id INT, map INT, zoneId INT, areaId INT, phaseMask INT DEFAULT 1,
  position_x FLOAT DEFAULT 5, position_y FLOAT DEFAULT 5, position_z FLOAT DEFAULT 5);
INSERT INTO creature (guid, id, map, zoneId, areaId) VALUES (1, 101, 0, 10, 12), (2, 102, 0, 10, 12), (3, 103, 0, 10, 12);
CREATE TABLE creature_template (entry INT PRIMARY KEY, name TEXT, npcflag INT, AIName TEXT, ScriptName TEXT);
INSERT INTO creature_template VALUES (101, 'Healer', 16384, '', ''), (102, 'Mage', 1, 'SmartAI', ''),
  (103, 'Sentry', 0, '', 'npc_sentry'), (104, 'Imp', 0, '', '');
CREATE TABLE smart_scripts (entryorguid INT, event_type INT, action_type INT, action_param1 INT, target_type INT);
INSERT INTO smart_scripts VALUES (102, 64, 12, 104, 1);
";

const SENTRY: &str = "struct npc_sentry : public ScriptedAI
{
    void Reset() override { me->SetVisible(false); }
};
void AddSC_sentry() { RegisterCreatureAI(npc_sentry); }
";

fn see(arguments: &str) -> Output {
    let folder = folder(&[("world.sql", WORLD), ("sentry.cpp", SENTRY)]);
    run(
        folder.path(),
        &format!("see world.sql {arguments} --area 12"),
    )
}

#[test]
fn facts_are_set_at_login() {
    let ghost = see(
        r#"--set dead=on --set "item 6265 = 3" --set skill:171=5 --set Wintergrasp=Horde --json"#,
    )
    .json();
    assert_eq!(ghost["creatures"]["visible"], json!([1]));
    assert_eq!(
        ghost["facts"],
        json!({ "dead": 1, "item 6265": 3, "skill 171": 5, "wintergrasp": 67 })
    );
    assert_eq!(see("--json").json()["creatures"]["hidden"], json!([1]));
}

#[test]
fn a_wrong_fact_is_refused_with_what_would_be_right() {
    for (argument, advice) in [
        ("dead", "FACT=VALUE"),
        ("gold=5", "item ID, equipped ID"),
        ("dead=2", "use off, on"),
    ] {
        let output = see(&format!("--set {argument}"));
        assert_eq!(output.status, 2);
        assert!(output.stderr.contains(advice), "{}", output.stderr);
    }
}

#[test]
fn a_summon_is_listed_with_its_row() {
    let json = see(r#"--do "talk 2" --json"#).json();
    assert!(
        json["creatures"]["visible"]
            .as_array()
            .unwrap()
            .contains(&json!(4_000_000_001_u32))
    );
    assert_eq!(json["summons"][0]["entry"], 104);
    let text = see(r#"--do "talk 2""#).stdout;
    assert!(
        text.contains("Imp (4000000001) is visible\n    smart_scripts: world.sql:9"),
        "{text}"
    );
}

#[test]
fn a_verdict_that_code_leaves_open_shows_the_line() {
    let json = see("sentry.cpp --json").json();
    assert_eq!(json["creatures"]["undetermined"], json!([3]));
    assert_eq!(json["code"][0]["line"], 3);
    let text = see("sentry.cpp").stdout;
    assert!(
        text.contains("Sentry (3)\n    sentry.cpp:3, in npc_sentry"),
        "{text}"
    );
}

#[test]
fn help_names_every_rule_set() {
    let help = see("--help").stdout;
    let line = help.lines().find(|line| line.contains("server to imitate"));
    assert!(
        Rules::ALL
            .iter()
            .all(|rules| line.unwrap().contains(rules.name())),
        "{help}"
    );
}
