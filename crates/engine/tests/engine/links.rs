//! Share links, whole and damaged.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine as _};
use phasescope_engine::Bookmark;
use phasescope_engine::api::{SavedSession, Subject};

const LINK_PREFIX: &str = "#session=";

type Sample = Bookmark<[f32; 3]>;

fn link() -> String {
    let mut bookmark = Sample::new(SavedSession::default());
    bookmark.saved.commands.push("warp Näme ✓".parse().unwrap());
    (bookmark.camera, bookmark.selection) = (Some([1.0; 3]), Some(Subject::Creature(7)));
    assert_eq!(
        Sample::from_fragment(&bookmark.to_fragment()),
        Ok(Some(bookmark.clone()))
    );
    bookmark.to_fragment()
}

#[test]
fn a_link_that_is_cut_anywhere_is_refused() {
    let link = link();
    for end in LINK_PREFIX.len()..link.len() {
        assert!(Sample::from_fragment(&link[..end]).is_err(), "{end}");
    }
}

#[test]
fn a_mutated_link_is_refused_or_can_be_shared_again() {
    for bytes in testkit::mutations(&BASE64.decode(&link()[LINK_PREFIX.len()..]).unwrap(), 2000) {
        if let Ok(Some(read)) =
            Sample::from_fragment(&format!("{LINK_PREFIX}{}", BASE64.encode(bytes)))
        {
            assert_eq!(Sample::from_fragment(&read.to_fragment()), Ok(Some(read)));
        }
    }
}

#[test]
fn a_newer_version_is_named_as_that() {
    let failure = Sample::from_json(r#"{"version":2,"script":7}"#).unwrap_err();
    assert!(failure.message.contains("newer"));
}

#[test]
fn a_number_too_large_to_store_is_refused() {
    let link = |at: &str, camera: &str| {
        let saved = format!(r#"{{"version":1,"login":{{"at":{{{at}}}}}}}"#);
        Sample::from_json(&format!(
            r#"{{"version":1,"script":{saved},"camera":[{camera},0,0]}}"#
        ))
    };
    assert!(link(r#""x":1,"y":2,"z":3"#, "4").is_ok());
    assert!(link(r#""x":1,"y":2"#, "1e50").is_err());
    for at in [r#""x":1e50,"y":2"#, r#""x":1,"y":2,"z":-1e50"#] {
        assert!(link(at, "4").unwrap_err().message.contains("too large"));
    }
}
