//! The ambience and music that the client plays at a place, by day.

use serde::{Deserialize, Serialize};

use super::area::room_rows;
use super::buildings::Floor;
use crate::reader::Reader;

/// More than any real table has, and an end to one that loops.
const MAX_ANCESTORS: usize = 8;

/// What is heard at a place.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sounds {
    pub ambience: Option<Sound>,
    pub music: Option<Sound>,
    /// Played once, on entering.
    pub intro_music: Option<Sound>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    /// Its row in SoundAmbience, ZoneMusic or ZoneIntroMusicTable.
    pub id: u32,
    /// Empty if the tables that name it are not loaded.
    pub name: String,
    /// The in-game paths of those of its files that are loaded.
    pub files: Vec<String>,
    /// From 0 to 1.
    pub volume: f32,
}

impl Sounds {
    /// Those that the place has, each with its title.
    pub fn titled(&self) -> impl Iterator<Item = (&'static str, &Sound)> {
        let all = [
            ("Ambience", &self.ambience),
            ("Music", &self.music),
            ("Intro", &self.intro_music),
        ];
        all.into_iter()
            .filter_map(|(title, sound)| Some((title, sound.as_ref()?)))
    }
}

/// Each kind comes from the first that names one: the room, its building, the area, its parents.
pub(super) fn at(reader: &Reader, room: Option<Floor>, area: u32) -> Sounds {
    let rooms = room.into_iter().flat_map(|floor| room_rows(reader, floor));
    let areas = reader.areas();
    let lineage = std::iter::successors(areas.get(area), |row| areas.get(row.parent));
    let rows: Vec<[u32; 3]> = (rooms.map(|row| [row.ambience, row.music, row.intro_music]))
        .chain(
            lineage
                .take(MAX_ANCESTORS)
                .map(|row| [row.ambience, row.music, row.intro_music]),
        )
        .collect();
    let [ambience, music, intro_music] =
        [0, 1, 2].map(|kind| rows.iter().map(|ids| ids[kind]).find(|&id| id != 0));
    Sounds {
        ambience: ambience.map(|id| {
            sound(
                reader,
                id,
                reader.ambiences().get(id).map(|row| ("", row.sounds[0])),
            )
        }),
        music: music.map(|id| {
            sound(
                reader,
                id,
                reader
                    .music()
                    .get(id)
                    .map(|row| (&*row.name, row.sounds[0])),
            )
        }),
        intro_music: intro_music.map(|id| {
            sound(
                reader,
                id,
                reader
                    .intro_music()
                    .get(id)
                    .map(|row| (&*row.name, row.sound)),
            )
        }),
    }
}

/// `row` has the sound's own name, if any, and its id in SoundEntries.
fn sound(reader: &Reader, id: u32, row: Option<(&str, u32)>) -> Sound {
    let entry = row.and_then(|(_, entry)| reader.sound_entries().get(entry));
    let name = match (row, entry) {
        (Some(("", _)), Some(entry)) => &entry.name,
        (Some((name, _)), _) => name,
        (None, _) => "",
    };
    let paths = entry.into_iter().flat_map(|entry| {
        let folder = entry.directory.trim_end_matches(['\\', '/']);
        let names = entry.files.iter().filter(|name| !name.is_empty());
        names.map(move |name| format!("{folder}/{name}").replace('\\', "/"))
    });
    Sound {
        id,
        name: name.to_owned(),
        files: paths.filter(|path| reader.files.contains(path)).collect(),
        volume: (entry.map(|entry| entry.volume))
            .filter(|volume| (0.0..=1.0).contains(volume))
            .unwrap_or(1.0),
    }
}
