use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Client, Host, WORLD, assert_says, creatures, folder};

/// As editors do, and so that the server never reads half of it.
fn save(path: &Path, text: &str) {
    let draft = path.with_extension("tmp");
    fs::write(&draft, text).unwrap();
    fs::rename(draft, path).unwrap();
}

fn known_after_reload(client: &mut Client) -> Vec<u64> {
    creatures(&client.next_of("reloaded"), "create")
}

#[test]
fn a_file_that_is_saved_by_rename_reloads_each_time_and_keeps_the_player() {
    let folder = folder(&[("world.sql", WORLD), ("fix.sql", "")]);
    let (world, fix) = (
        folder.path().join("world.sql"),
        folder.path().join("fix.sql"),
    );
    let host = Host::on(&[&world, &fix]);
    let mut client = host.log_in(json!({}));
    client.run("quest 7 rewarded");

    save(&fix, "UPDATE creature SET PhaseId = 170 WHERE guid = 1;");
    let reloaded = client.next_of("reloaded");
    assert_eq!(reloaded["events"][0]["kind"], "map");
    assert_eq!(creatures(&reloaded, "create"), [1, 2]);
    let change = &reloaded["changes"][0];
    assert_eq!(
        (&change["table"], &change["changed"]),
        (&json!("creature"), &json!(1))
    );
    assert_says(&change["rows"][0], "guid = 1");

    // Of the same length, so that only its time tells it from the last.
    save(&fix, "UPDATE creature SET PhaseId = 170 WHERE guid = 3;");
    assert_eq!(known_after_reload(&mut client), [2, 3]);
}

#[test]
fn files_that_come_and_go_in_a_folder_are_followed() {
    let folder = folder(&[("mes données/1.sql", WORLD)]);
    let host = Host::on(&[&folder.path().join("mes données")]);
    let mut client = host.log_in(json!({}));
    let updates = folder.path().join("mes données/updates");
    fs::create_dir(&updates).unwrap();
    save(
        &updates.join("2.sql"),
        "DELETE FROM creature WHERE guid = 1;",
    );
    assert_eq!(known_after_reload(&mut client), [3]);
    fs::remove_dir_all(updates).unwrap();
    assert_eq!(known_after_reload(&mut client), [1, 3]);
}

#[test]
fn a_list_is_followed_into_the_paths_that_it_gains() {
    let folder = folder(&[
        ("world.sql", WORLD),
        ("order.txt", "world.sql"),
        ("more/fix.sql", ""),
    ]);
    let list = folder.path().join("order.txt");
    let host = Host::on(&[Path::new(&format!("@{}", list.display()))]);
    let mut client = host.log_in(json!({}));
    save(&list, "world.sql\r\nmore\\fix.sql\r\n");
    assert_eq!(known_after_reload(&mut client), [1, 3]);
    save(
        &folder.path().join("more/fix.sql"),
        "DELETE FROM creature WHERE guid = 3;",
    );
    assert_eq!(known_after_reload(&mut client), [1]);
}

#[test]
fn a_broken_edit_is_shown_and_the_last_good_world_stays() {
    let old_fault = "INSERT INTO creature (guid) VALUES (1);\n";
    let folder = folder(&[("world.sql", WORLD), ("fix.sql", old_fault)]);
    let fix = folder.path().join("fix.sql");
    let host = Host::on(&[&folder.path().join("world.sql"), &fix]);
    let mut client = host.log_in(json!({}));
    let visible = || {
        host.ask("see", &json!({ "player": { "map": 0 } }))
            .json(200)["creatures"]["visible"]
            .take()
    };

    let edit = format!("DELETE FROM creature WHERE guid = 3;\n{old_fault}");
    for typo in [
        "UPDATE creature SET Phse = 1;",
        "UPDTE creature SET id = 1;",
        "DELETE FROM conditons;",
        "DELETE FROM creature WHERE id = 'a",
    ] {
        save(&fix, &format!("{edit}{typo}"));
        let message = client.next()["message"].take();
        assert_says(&message, "fix.sql:3");
        assert_eq!(host.get("/api/v1/status").json(200)["trouble"], message);
        assert_eq!(visible(), json!([1, 3, 4]));
    }
    fs::remove_file(&fix).unwrap();
    assert_says(&client.next()["message"], "cannot open");

    save(&fix, &edit);
    assert_eq!(known_after_reload(&mut client), [1]);
    assert_eq!(client.next_of("trouble")["message"], Value::Null);
    assert_eq!(visible(), json!([1, 4]));
}

#[test]
fn a_dump_is_not_adopted_until_all_of_it_is_written() {
    let opening = "-- MySQL dump\nSET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT;\n";
    let closing = "SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT;\n";
    let folder = folder(&[("world.sql", &[opening, WORLD, closing].concat())]);
    let path = folder.path().join("world.sql");
    let host = Host::on(&[&path]);
    let mut client = host.log_in(json!({}));

    let mut dump = fs::File::create(&path).unwrap();
    assert_says(&client.next()["message"], "world.sql: it is empty");
    let rows = WORLD.replace("(1, 50, 0, 169", "(1, 50, 0, 170");
    write!(dump, "{opening}{rows}").unwrap();
    dump.sync_all().unwrap();
    assert_says(&client.next()["message"], "still being written");
    assert_eq!(host.get("/api/v1/status").json(200)["loads"], 1);
    write!(dump, "{closing}").unwrap();
    drop(dump);
    assert_eq!(known_after_reload(&mut client), [3]);
}

#[test]
fn the_last_fix_may_be_taken_out_of_its_folder() {
    let fix = "DELETE FROM creature WHERE guid = 1;";
    let folder = folder(&[("world.sql", WORLD), ("fixes/a.sql", fix)]);
    let host = Host::on(&[
        &folder.path().join("world.sql"),
        &folder.path().join("fixes"),
    ]);
    let mut client = host.log_in(json!({}));
    fs::remove_file(folder.path().join("fixes/a.sql")).unwrap();
    assert_eq!(known_after_reload(&mut client), [1, 3]);
}

#[test]
fn a_changed_game_file_gets_a_new_tag_and_sql_does_not_change_it() {
    let folder = folder(&[("world.sql", WORLD), ("World/a.blp", "old")]);
    let host = Host::on(&[folder.path()]);
    let mut client = host.log_in(json!({}));
    let mut tag_after_saving = |name: &str, text: &str| {
        save(&folder.path().join(name), text);
        client.next_of("reloaded");
        let file = host.get("/api/v1/files/World/a.blp");
        (file.header("etag").unwrap().to_owned(), file.body)
    };
    let first = tag_after_saving("x.sql", "-- one");
    assert_eq!(tag_after_saving("x.sql", "-- another"), first);
    let (tag, body) = tag_after_saving("World/a.blp", "newer");
    assert!(tag != first.0 && body == "newer");
}
