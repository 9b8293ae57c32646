//! A player, a camera and a selection, as links carry them and as the browser keeps them.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine as _};
use phasescope_core::MapId;
use phasescope_engine::api::{Failure, Script, Subject};
use phasescope_render::Camera;
use serde::{Deserialize, Serialize};
use web_sys::UrlSearchParams;

const VERSION: u32 = 1;
const LINK_PREFIX: &str = "#session=";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    version: u32,
    pub script: Script,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub camera: Option<Camera>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selection: Option<Subject>,
    /// The names of the sources that were open; none for the demo.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
}

impl Bookmark {
    pub fn new(script: Script) -> Self {
        Self {
            version: VERSION,
            script,
            camera: None,
            selection: None,
            needs: Vec::new(),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn from_json(json: &[u8]) -> Result<Self, Failure> {
        #[derive(Deserialize)]
        struct Stamp {
            version: u32,
        }
        let damaged = |error| Failure::new(format!("it is damaged or cut short ({error})"));
        match serde_json::from_slice::<Stamp>(json)
            .map_err(damaged)?
            .version
        {
            ..=VERSION => serde_json::from_slice(json).map_err(damaged),
            _ => Err(Failure::new("it was made by a newer Phasescope")),
        }
    }

    /// The fragment of a link. Browsers do not send that part to the host.
    pub fn to_fragment(&self) -> String {
        format!("{LINK_PREFIX}{}", BASE64.encode(self.to_json()))
    }

    /// What an address asks for with a link's fragment, or with `?map=` and `&warp=`.
    pub fn from_address(query: &str, fragment: &str) -> Result<Option<Self>, Failure> {
        if let Some(encoded) = fragment.strip_prefix(LINK_PREFIX) {
            let json = BASE64
                .decode(encoded)
                .map_err(|_| Failure::new("it is damaged or cut short"))?;
            return Self::from_json(&json).map(Some);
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
        let mut script = Script::default();
        script.login.map = value("map").map(map_id).transpose()?;
        script.login.warp = value("warp");
        Ok((script != Script::default()).then(|| Self::new(script)))
    }
}

#[cfg(test)]
mod tests {
    use phasescope_render::Vec3;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    /// Users have these in bug reports and in their browsers: it must open in every release.
    const VERSION_1: &str = r#"{"version":1,"script":{"version":1,"rules":"trinity","triggers":"trinity","login":{"map":654},"commands":["quest 14222 rewarded"]},"camera":{"mode":"top-down","position":[1.0,2.0,3.0],"yaw":0.0,"pitch":-0.36,"distance":300.0},"selection":{"creature":7},"needs":["world.sql"]}"#;

    #[wasm_bindgen_test]
    fn version_one_opens_whole_and_survives_a_link() {
        let bookmark = Bookmark::from_json(VERSION_1.as_bytes()).unwrap();
        assert_eq!(
            bookmark.camera,
            Some(Camera::top_down(Vec3::new(1.0, 2.0, 3.0), 300.0))
        );
        assert_eq!(bookmark.selection, Some(Subject::Creature(7)));
        assert_eq!(
            bookmark.script.commands[0].to_string(),
            "quest 14222 rewarded"
        );
        assert_eq!(bookmark.needs, ["world.sql"]);
        assert_eq!(
            Bookmark::from_address("", &bookmark.to_fragment()),
            Ok(Some(bookmark))
        );
    }

    #[wasm_bindgen_test]
    fn a_newer_version_is_named_as_that() {
        let failure = Bookmark::from_json(br#"{"version":2,"script":7}"#).unwrap_err();
        assert!(failure.message.contains("newer"));
    }

    #[wasm_bindgen_test]
    fn a_link_that_is_cut_or_changed_anywhere_never_panics() {
        let link = Bookmark::from_json(VERSION_1.as_bytes())
            .unwrap()
            .to_fragment();
        for at in LINK_PREFIX.len()..link.len() {
            assert!(Bookmark::from_address("", &link[..at]).is_err());
            for letter in ["A", "9", "_", "é"] {
                let changed = [&link[..at], letter, &link[at + 1..]].concat();
                assert_ne!(Bookmark::from_address("", &changed), Ok(None));
            }
        }
    }

    #[wasm_bindgen_test]
    fn the_query_names_a_map_and_a_warp() {
        let bookmark = Bookmark::from_address("?map=36&warp=scarlet+monastery", "");
        let login = bookmark.unwrap().unwrap().script.login;
        assert_eq!(
            (login.map, login.warp.as_deref()),
            (Some(MapId(36)), Some("scarlet monastery"))
        );
        assert_eq!(Bookmark::from_address("?other=1", ""), Ok(None));
        assert!(Bookmark::from_address("?map=deadmines", "").is_err());
    }
}
