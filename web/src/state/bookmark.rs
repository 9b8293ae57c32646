//! What the page's address asks for.

use phasescope_core::{Login, MapId};
use phasescope_engine::api::Failure;
use phasescope_render::Camera;
use web_sys::UrlSearchParams;

pub type Bookmark = phasescope_engine::Bookmark<Camera>;

#[derive(Clone, Debug, PartialEq)]
pub enum Address {
    Link(Box<Bookmark>),
    /// From `?map=` and `&warp=`.
    Place(Box<Login>),
}

impl Address {
    pub fn link(&self) -> Option<&Bookmark> {
        match self {
            Self::Link(link) => Some(link),
            Self::Place(_) => None,
        }
    }

    pub fn read(query: &str, fragment: &str) -> Result<Option<Self>, Failure> {
        if let Some(bookmark) = Bookmark::from_fragment(fragment)? {
            return Ok(Some(Self::Link(bookmark.into())));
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
        let mut login = Login::default();
        login.map = value("map").map(map_id).transpose()?;
        login.warp = value("warp");
        Ok((login != Login::default()).then(|| Self::Place(login.into())))
    }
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
            Address::read("?map=1", &bookmark.to_fragment()),
            Ok(Some(Address::Link(bookmark.into())))
        );
    }

    #[wasm_bindgen_test]
    fn the_query_names_a_map_and_a_warp() {
        let Ok(Some(Address::Place(login))) = Address::read("?map=36&warp=scarlet+monastery", "")
        else {
            panic!("it names no place");
        };
        assert_eq!(
            (login.map, login.warp.as_deref()),
            (Some(MapId(36)), Some("scarlet monastery"))
        );
        assert_eq!(Address::read("?other=1", "#other"), Ok(None));
        assert!(Address::read("?map=deadmines", "").is_err());
    }
}
