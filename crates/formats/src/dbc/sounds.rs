//! Tables of ambience and music.

use alloc::string::String;

use super::row::table;

table! {
    /// A sound, as files of which the game picks one.
    SoundEntries = "SoundEntries", fields [29, 29, 30, 35] {
        id: u32 = "ID" 0,
        name: String = "Name" 2,
        /// Those that are not in use are empty.
        files: [String; 10] = "File" 3,
        /// The folder of the files.
        directory: String = "DirectoryBase" 23,
        /// From 0 to 1.
        volume: f32 = "VolumeFloat" 24,
    }
}

table! {
    /// What is always heard in an area or a room.
    SoundAmbience = "SoundAmbience", fields [3, 3, 3, 3] {
        id: u32 = "ID" 0,
        /// Rows of SoundEntries, for day and for night.
        sounds: [u32; 2] = "AmbienceID" 1,
    }
}

table! {
    /// The music of an area or a room.
    ZoneMusic = "ZoneMusic", fields [8, 8, 8, 8] {
        id: u32 = "ID" 0,
        name: String = "SetName" 1,
        /// Rows of SoundEntries, for day and for night.
        sounds: [u32; 2] = "Sounds" 6,
    }
}

table! {
    /// The music that greets a player in an area or a room.
    ZoneIntroMusicTable = "ZoneIntroMusicTable", fields [5, 5, 5, 5] {
        id: u32 = "ID" 0,
        name: String = "Name" 1,
        /// A row of SoundEntries.
        sound: u32 = "SoundID" 2,
    }
}
