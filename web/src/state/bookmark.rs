//! The session that an address asks for.

use phasescope_core::MapId;
use phasescope_engine::api::{Failure, SavedSession};
use phasescope_render::Camera;
use web_sys::UrlSearchParams;

pub type Bookmark = phasescope_engine::Bookmark<Camera>;

/// From a link's fragment, or else from `?map=` and `&warp=`.
pub fn from_address(query: &str, fragment: &str) -> Result<Option<Bookmark>, Failure> {
    if let Some(bookmark) = Bookmark::from_fragment(fragment)? {
        return Ok(Some(bookmark));
    }
    let query = UrlSearchParams::new_with_str(query).ok();
    let value = |name| {
        query
            .as_ref()?
            .get(name)
            .filter(|value| !value.trim().is_empty())
    };
    let map_id = |text: String| match text.trim().parse() {
        Ok(id) => Ok(MapId(id)),
        Err(_) => Err(Failure::new(format!("`{text}` is not a map id"))),
    };
    let mut saved = SavedSession::default();
    saved.login.map = value("map").map(map_id).transpose()?;
    saved.login.warp = value("warp");
    Ok((saved != SavedSession::default()).then(|| Bookmark::new(saved)))
}

#[cfg(test)]
mod tests {
    use phasescope_engine::api::Subject;
    use phasescope_render::Vec3;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    /// Users have these in bug reports and in their browsers: it must open in every release.
    const VERSION_1: &str = r#"{
        "version": 1,
        "script": {
            "version": 1, "rules": "trinity", "triggers": "trinity",
            "login": { "map": 654 }, "commands": ["quest 14222 rewarded"]
        },
        "camera": { "mode": "top-down", "position": [1, 2, 3], "yaw": 0, "pitch": -0.5, "distance": 300 },
        "selection": { "creature": 7 },
        "needs": ["world.sql"]
    }"#;

    #[wasm_bindgen_test]
    fn version_one_opens_whole_and_survives_a_link() {
        let bookmark = Bookmark::from_json(VERSION_1).unwrap();
        let camera = Camera::top_down(Vec3::new(1.0, 2.0, 3.0), 300.0);
        assert_eq!(
            bookmark.camera,
            Some(Camera {
                pitch: -0.5,
                ..camera
            })
        );
        assert_eq!(bookmark.selection, Some(Subject::Creature(7)));
        assert_eq!(
            bookmark.saved.commands[0].to_string(),
            "quest 14222 rewarded"
        );
        assert_eq!(bookmark.needs, ["world.sql"]);
        assert_eq!(
            from_address("?map=1", &bookmark.to_fragment()),
            Ok(Some(bookmark))
        );
    }

    #[wasm_bindgen_test]
    fn the_query_names_a_map_and_a_warp() {
        let login = from_address("?map=36&warp=scarlet+monastery", "")
            .unwrap()
            .unwrap()
            .saved
            .login;
        assert_eq!(
            (login.map, login.warp.as_deref()),
            (Some(MapId(36)), Some("scarlet monastery"))
        );
        assert_eq!(from_address("?other=1", "#other"), Ok(None));
        assert!(from_address("?map=deadmines", "").is_err());
    }
}
