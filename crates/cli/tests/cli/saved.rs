//! Scenarios that were saved on a served page, run from wherever the browser put them.

use crate::support::{folder, run};

const WORLD: &str = "CREATE TABLE creature (guid int, id int, map int, PhaseId int, position_x float, position_y float, position_z float);
    INSERT INTO creature VALUES (1, 1, 0, 200, 0, 0, 0);";
const FIX: &str = "UPDATE creature SET PhaseId = 0;";

fn scenario(head: &str) -> String {
    format!("version = 1\nrules = 'trinity'\n{head}\n[[step]]\nexpect.creatures.visible = [1]\n")
}

#[test]
fn sources_are_found_in_the_folder_that_the_server_ran_in() {
    let served = folder(&[("world.sql", WORLD)]);
    for name in ["world.sql", "."] {
        let head = format!(
            "sources = ['{name}', 'pasted.sql']\nserved_from = '{}'",
            served.path().display()
        );
        let downloads = folder(&[("a.toml", &scenario(&head)), ("pasted.sql", FIX)]);
        let output = run(downloads.path(), "run a.toml");
        assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
    }
}

#[test]
fn a_given_source_stands_in_for_the_database_and_loads_before_the_fix() {
    let text = scenario("sources = ['mysql://localhost/world', 'pasted.sql']");
    let folder = folder(&[("a.toml", &text), ("dump.sql", WORLD), ("pasted.sql", FIX)]);
    let alone = run(folder.path(), "run a.toml");
    assert_eq!(alone.status, 2);
    assert!(
        alone
            .stderr
            .contains("saved on mysql://localhost/world; give that database"),
        "{}",
        alone.stderr
    );
    assert_eq!(run(folder.path(), "run a.toml --source dump.sql").status, 0);
}
