//! How the user has arranged the window. It is kept between visits.

use phasescope_render::Layers;
use serde::{Deserialize, Serialize};

use crate::browser::storage;

const KEY: &str = "phasescope.layout";

/// A tab of the bottom panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tab {
    Storyline,
    Problems,
    Diff,
    Compare,
    Capture,
    Teleports,
    Sources,
    Console,
    #[default]
    #[serde(other)]
    Events,
}

impl Tab {
    pub const ALL: [Self; 9] = [
        Self::Events,
        Self::Storyline,
        Self::Problems,
        Self::Diff,
        Self::Compare,
        Self::Capture,
        Self::Teleports,
        Self::Sources,
        Self::Console,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Events => "Events",
            Self::Storyline => "Storyline",
            Self::Problems => "Problems",
            Self::Diff => "Diff",
            Self::Compare => "Compare",
            Self::Capture => "Capture",
            Self::Teleports => "Teleports",
            Self::Sources => "Sources",
            Self::Console => "Console",
        }
    }
}

/// Sizes are in pixels, and 0 for a collapsed panel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    version: u32,
    pub left: i32,
    pub right: i32,
    pub bottom: i32,
    /// The sizes that the three panels last had while they were open.
    pub(super) open_sizes: [i32; 3],
    pub layers: Layers,
    pub tab: Tab,
    pub hint_dismissed: bool,
}

impl Default for Layout {
    fn default() -> Self {
        let open_sizes @ [left, right, bottom] = [276, 360, 180];
        Self {
            version: 1,
            left,
            right,
            bottom,
            open_sizes,
            layers: Layers::default(),
            tab: Tab::default(),
            hint_dismissed: false,
        }
    }
}

impl Layout {
    pub fn recall() -> Self {
        let stored = storage::read(KEY).and_then(|text| serde_json::from_str(&text).ok());
        stored.unwrap_or_default()
    }

    /// With every panel open.
    pub fn opened(self) -> Self {
        let sizes = [self.left, self.right, self.bottom];
        let [left, right, bottom] = [0, 1, 2].map(|panel| match sizes[panel] {
            0 => self.open_sizes[panel],
            size => size,
        });
        Self {
            left,
            right,
            bottom,
            ..self
        }
    }

    /// A layout that cannot be kept is not worth a message.
    pub fn remember(&self) {
        if let Ok(text) = serde_json::to_string(self) {
            storage::write(KEY, &text);
        }
    }
}
