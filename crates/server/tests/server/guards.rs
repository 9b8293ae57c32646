use phasescope_server::{ListenError, Listener};

use crate::support::{Host, WORLD, folder};

const TOKEN: &str = "correct-horse";
const ROUTES: [&str; 6] = [
    "GET /",
    "GET /api/v1/status",
    "POST /api/v1/see",
    "GET /api/v1/files/a.blp",
    "GET /api/v1/session",
    "GET /internal/viewer",
];

#[test]
fn other_hosts_and_origins_are_refused_on_every_route() {
    let host = Host::on_world();
    let strangers = [
        "Host: example.test",
        "Host: localhost.example.test",
        "Host: 127.0.0.1.example.test:8080",
        "Origin: http://example.test",
        "Origin: http://127.0.0.1:1",
        "Origin: null",
    ];
    for route in ROUTES {
        for header in strangers {
            assert_eq!(
                host.request(route, &[header], "").status,
                403,
                "{route} {header}"
            );
        }
    }
    let own = ["Host: LocalHost:9000", "Origin: http://localhost:9000"];
    assert_eq!(host.request("POST /api/v1/see", &own, "").status, 200);
    assert_eq!(host.request("GET /", &["Host: [::1]:8080"], "").status, 200);
}

#[test]
fn an_open_address_needs_a_token() {
    for address in ["0.0.0.0:0", "[::]:0"] {
        assert!(matches!(
            Listener::bind(address, None),
            Err(ListenError::NoToken(_))
        ));
    }
    for token in ["", "short", "has; a separator"] {
        assert!(matches!(
            Listener::bind("0", Some(token.into())),
            Err(ListenError::BadToken)
        ));
    }
    assert!(
        Listener::bind("0", None)
            .unwrap()
            .address
            .ip()
            .is_loopback()
    );
}

#[test]
fn a_token_is_taken_from_a_header_the_query_or_the_cookie_that_the_page_gets() {
    let folder = folder(&[("world.sql", WORLD)]);
    let host = Host::start(&[folder.path()], Some(TOKEN));
    for route in ROUTES {
        assert_eq!(host.request(route, &[], "").status, 401, "{route}");
        assert_eq!(
            host.request(route, &["Authorization: Bearer correct-hors"], "")
                .status,
            401
        );
    }
    let bearer = format!("Authorization: Bearer {TOKEN}");
    let status = |headers: &[&str]| host.request("GET /api/v1/status", headers, "").status;
    assert_eq!(status(&[&bearer, "Host: realm.test:8080"]), 200);
    assert_eq!(status(&[&bearer, "Origin: http://example.test"]), 403);
    assert_eq!(
        host.get(&format!("/api/v1/status?token={TOKEN}")).status,
        200
    );

    let signed_in = host.get(&format!("/?map=36&token={TOKEN}"));
    assert_eq!(signed_in.header("location"), Some("./?map=36"));
    let (cookie, attributes) = signed_in
        .header("set-cookie")
        .unwrap()
        .split_once(';')
        .unwrap();
    assert!(attributes.contains("HttpOnly"));
    assert_eq!(status(&[&format!("Cookie: other=1; {cookie}")]), 200);
}

#[test]
fn a_token_may_be_percent_encoded() {
    let folder = folder(&[("world.sql", WORLD)]);
    let host = Host::start(&[folder.path()], Some("a+b/c/d=="));
    for (token, status) in [
        ("a%2Bb%2fc%2Fd%3D%3D", 200),
        ("a+b/c/d==", 200),
        ("a%20b/c/d==", 401),
    ] {
        assert_eq!(
            host.get(&format!("/api/v1/status?token={token}")).status,
            status
        );
    }
}
