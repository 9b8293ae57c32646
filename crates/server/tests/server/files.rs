use crate::support::{Host, WORLD, folder};

#[test]
fn game_files_are_served_by_their_in_game_path_and_cached() {
    let folder = folder(&[("World/wmo/Old Mill.wmo", "mill")]);
    let host = Host::on(&[folder.path()]);
    let file = host.get("/api/v1/files/WORLD%5Cwmo/old%20mill.wmo");
    assert_eq!((file.status, file.body.as_str()), (200, "mill"));
    assert_eq!(
        file.header("content-type"),
        Some("application/octet-stream")
    );
    assert_eq!(file.header("x-content-type-options"), Some("nosniff"));

    let held = format!("If-None-Match: {}", file.header("etag").unwrap());
    let again = host.request("GET /api/v1/files/World/wmo/Old%20Mill.wmo", &[&held], "");
    assert_eq!((again.status, again.body.as_str()), (304, ""));
}

#[test]
fn nothing_else_is_served() {
    let folder = folder(&[
        ("data/world.sql", WORLD),
        ("data/worldserver.conf", "secret"),
        ("data/notes.txt", "secret"),
        ("outside.blp", "secret"),
    ]);
    let host = Host::on(&[&folder.path().join("data")]);
    let outside = folder.path().join("outside.blp").display().to_string();
    let outside = outside.replace('\\', "%5C").replace(' ', "%20");
    let paths = [
        "world.sql",
        "worldserver.conf",
        "notes.txt",
        "../outside.blp",
        "..%5Coutside.blp",
        "%2e%2e/outside.blp",
        &outside,
    ];
    for path in paths {
        assert_eq!(
            host.get(&format!("/api/v1/files/{path}")).status,
            404,
            "{path}"
        );
        assert_eq!(
            host.get(&format!("/internal/files/0/read?{path}")).status,
            204,
            "{path}"
        );
        assert_eq!(host.get(&format!("/{path}")).status, 404, "{path}");
    }
    assert_eq!(host.get("/internal/files/0/list?").body.trim(), "[]");
}

#[test]
fn the_viewer_is_told_that_a_server_hosts_it() {
    let host = Host::on_world();
    assert!(
        host.get("/?map=36")
            .body
            .contains(r#"<meta name="phasescope-server""#)
    );
    assert_eq!(
        host.get("/a.wasm").header("content-type"),
        Some("application/wasm")
    );
}
