//! A player, a camera and a selection, as links carry them and as a browser keeps them.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine as _};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::api::{Failure, SavedSession, Subject};

const VERSION: u32 = 1;
const LINK_PREFIX: &str = "#session=";

/// The camera's type is the renderer's, on which this crate does not depend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark<Camera> {
    version: u32,
    #[serde(rename = "script")]
    pub saved: SavedSession,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub camera: Option<Camera>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Subject>,
    /// The names of the sources that were open, in order; none for the demo or a server's world.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    /// Whether it is known to be of the demo.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub demo: bool,
}

impl<Camera: Serialize + DeserializeOwned> Bookmark<Camera> {
    pub fn new(saved: SavedSession) -> Self {
        Self {
            version: VERSION,
            saved,
            camera: None,
            selection: None,
            needs: Vec::new(),
            demo: false,
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn from_json(json: &str) -> Result<Self, Failure> {
        #[derive(Deserialize)]
        struct Stamp {
            version: u32,
        }
        match serde_json::from_str::<Stamp>(json)
            .map_err(damaged)?
            .version
        {
            // Read twice, since a number too large for its field becomes one that cannot be stored.
            ..=VERSION => serde_json::from_str(json)
                .and_then(|read: Self| serde_json::from_str(&read.to_json()))
                .map_err(damaged),
            _ => Err(Failure::new("it was made by a newer Phasescope")),
        }
    }

    /// The end of a link, from its `#`. Browsers do not send that part to the host.
    pub fn to_fragment(&self) -> String {
        format!("{LINK_PREFIX}{}", BASE64.encode(self.to_json()))
    }

    /// `None` for a fragment that is not ours.
    pub fn from_fragment(fragment: &str) -> Result<Option<Self>, Failure> {
        let Some(encoded) = fragment.strip_prefix(LINK_PREFIX) else {
            return Ok(None);
        };
        let json = String::from_utf8(BASE64.decode(encoded).map_err(damaged)?).map_err(damaged)?;
        Self::from_json(&json).map(Some)
    }
}

fn damaged(error: impl std::error::Error) -> Failure {
    Failure::new(format!("it is damaged or cut short ({error})"))
}
