//! The harness, by running a test of its own in a child process.

#[macro_use]
extern crate phasescope_testkit as testkit;

use std::env;
use std::process::Command;

fn main() {
    testkit::harness::run();
}

#[test]
fn a_skip_is_reported_with_its_reason_or_fails_where_it_is_forbidden() {
    if env::var_os("IS_CHILD").is_some() {
        assert!(!testkit::harness::has_program("no-such-program"));
        return;
    }
    let mut child = Command::new(env::current_exe().unwrap());
    child.arg("a_skip_is_reported").env("IS_CHILD", "1");

    let skipped = child
        .env_remove("PHASESCOPE_REQUIRE_CORPUS")
        .output()
        .unwrap();
    let report = String::from_utf8(skipped.stdout).unwrap();
    assert!(skipped.status.success(), "{report}");
    assert!(
        report.contains("ignored (no-such-program is not installed)"),
        "{report}"
    );
    assert!(report.contains("0 passed; 0 failed; 1 ignored"), "{report}");

    let forbidden = child
        .env("PHASESCOPE_REQUIRE_CORPUS", "1")
        .output()
        .unwrap();
    let report = String::from_utf8(forbidden.stdout).unwrap();
    assert!(!forbidden.status.success(), "{report}");
    assert!(report.contains("may not skip it"), "{report}");
}

#[test]
fn the_azerothcore_world_is_unpacked() {
    let Some(sources) = testkit::wotlk_sources() else {
        return;
    };
    for folder in sources {
        assert!(folder.read_dir().unwrap().next().is_some(), "{folder:?}");
    }
}
