use serde_json::{Value, json};

use crate::support::{Client, Host};

fn seen(client: &mut Client) -> Vec<Value> {
    let players = client.next_of("players");
    let seen = players["seen"].as_array().unwrap().iter();
    seen.map(|other| other["name"].clone()).collect()
}

#[test]
fn players_see_each_other_while_their_shifts_allow_it() {
    let host = Host::on_world();
    let mut ann = host.log_in(json!({ "name": "Ann" }));
    let mut bob = host.log_in(json!({ "name": "Bob" }));
    assert_eq!(seen(&mut ann), ["Bob"]);
    assert_eq!(seen(&mut bob), ["Ann"]);

    bob.run("quest 7 rewarded");
    let only_bob = json!([bob.welcome["player"]]);
    assert_eq!(ann.next_of("players")["gone"], only_bob);
    ann.run("quest 7 rewarded");
    assert_eq!(seen(&mut ann), ["Bob"]);

    bob.run("go 20 30 0");
    assert_eq!(ann.next_of("players")["seen"][0]["y"], 30.0);
    bob.socket.close(None).unwrap();
    assert_eq!(ann.next_of("players")["gone"], only_bob);
}

/// Whoever logged in before the last one would have been reported no later than they are.
#[test]
fn range_rules_and_instances_keep_players_apart() {
    let host = Host::on_world();
    let at = |map: u32, x: u32| json!({ "map": map, "at": { "x": x, "y": 0, "z": 0 } });
    let log_in = |name, rules, party: Option<&str>, player| {
        host.log_in(json!({ "name": name, "rules": rules, "party": party, "player": player }))
    };
    let mut outside = log_in("Ann", "trinity", None, at(0, 0));
    let mut inside = log_in("Bob", "trinity", Some("red"), at(36, 0));
    let _others = [
        log_in("Far", "trinity", None, at(0, 100)),
        log_in("Other rules", "firelands", None, at(0, 0)),
        log_in("Alone", "trinity", None, at(36, 0)),
        log_in("Other party", "trinity", Some("blue"), at(36, 0)),
        log_in("Near", "trinity", Some("blue"), at(0, 80)),
        log_in("Friend", "trinity", Some("red"), at(36, 50)),
    ];
    assert_eq!(seen(&mut outside), ["Near"]);
    assert_eq!(seen(&mut inside), ["Friend"]);
}
