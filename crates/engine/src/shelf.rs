//! The players that a browser keeps: one for each set of sources.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::Bookmark;

const VERSION: u32 = 1;
/// How many are kept. The one that was played longest ago goes first.
const ROOM: usize = 100;

/// What a player plays on. The order of the files makes no other set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SourceSet {
    Demo,
    Server,
    Files(BTreeSet<String>),
}

impl SourceSet {
    /// `home` is the world that shows while no files are open.
    pub fn of(names: &[String], home: Self) -> Self {
        match names {
            [] => home,
            _ => Self::Files(names.iter().cloned().collect()),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Shelf {
    version: u32,
    /// The latest first. They stay text, since all but one are only written back.
    players: Vec<(SourceSet, Box<RawValue>)>,
}

impl Default for Shelf {
    fn default() -> Self {
        Self {
            version: VERSION,
            players: Vec::new(),
        }
    }
}

impl Shelf {
    pub fn from_json(json: &str) -> Option<Self> {
        serde_json::from_str(json)
            .ok()
            .filter(|shelf: &Self| shelf.version <= VERSION)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn get<Camera: Serialize + DeserializeOwned>(
        &self,
        set: &SourceSet,
    ) -> Option<Bookmark<Camera>> {
        let (_, json) = self.players.iter().find(|(own, _)| own == set)?;
        Bookmark::from_json(json.get()).ok()
    }

    /// Files it under the sources that it needs, or else under `home`.
    pub fn keep<Camera: Serialize + DeserializeOwned>(
        &mut self,
        bookmark: &Bookmark<Camera>,
        home: SourceSet,
    ) {
        let set = SourceSet::of(&bookmark.needs, home);
        if let Ok(json) = RawValue::from_string(bookmark.to_json()) {
            self.forget(&set);
            self.players.insert(0, (set, json));
            self.players.truncate(ROOM);
        }
    }

    pub fn forget(&mut self, set: &SourceSet) {
        self.players.retain(|(own, _)| own != set);
    }
}
