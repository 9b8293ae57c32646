//! Tables of maps, areas, triggers and phases.

use alloc::string::String;

use super::row::table;
use super::schema::NO;

table! {
    /// A continent, an instance or a terrain swap.
    Map = "Map", fields [42, 125, 66, 20] {
        id: u32 = "ID" 0,
        /// Its folder under `World\Maps`.
        directory: String = "Directory" 1,
        /// 0 world, 1 dungeon, 2 raid, 3 battleground, 4 arena.
        instance_type: u32 = "InstanceType" 2,
        name: String = "MapName_lang" [4, 4, 5, 6] localized,
        /// The area of points whose terrain names none.
        area: u32 = "AreaTableID" [19, 27, 22, 7],
        loading_screen: u32 = "LoadingScreenID" [38, 62, 57, 10],
        /// The map that has this instance's entrance.
        corpse_map: Option<u32> = "CorpseMapID" [NO, 117, 59, 12],
        corpse_position: [f32; 2] = "Corpse" [NO, 118, 60, 13],
        /// For a terrain swap, the map whose tiles it replaces.
        parent_map: Option<u32> = "ParentMapID" [NO, NO, NO, 19],
    }
}

table! {
    /// A zone or a part of one.
    AreaTable = "AreaTable", fields [25, 35, 36, 26] {
        id: u32 = "ID" 0,
        map: u32 = "ContinentID" 1,
        /// 0 for a zone.
        parent: u32 = "ParentAreaID" 2,
        /// The number by which older server tiles name this area.
        area_bit: u32 = "AreaBit" 3,
        flags: u32 = "Flags" 4,
        /// A row of SoundAmbience, or 0.
        ambience: u32 = "AmbienceID" 7,
        /// A row of ZoneMusic, or 0.
        music: u32 = "ZoneMusic" 8,
        /// A row of ZoneIntroMusicTable, or 0.
        intro_music: u32 = "IntroSound" 9,
        name: String = "AreaName_lang" 11 localized,
    }
}

table! {
    /// A sphere or, when its radius is 0, a box that the client reports entering.
    AreaTrigger = "AreaTrigger", fields [10, 10, 10, 13] {
        id: u32 = "ID" 0,
        map: u32 = "ContinentID" 1,
        position: [f32; 3] = "Pos" 2,
        phase_use_flags: u32 = "PhaseUseFlags" [NO, NO, NO, 5],
        phase: u32 = "PhaseID" [NO, NO, NO, 6],
        phase_group: u32 = "PhaseGroupID" [NO, NO, NO, 7],
        radius: f32 = "Radius" [5, 5, 5, 8],
        box_length: f32 = "Box_length" [6, 6, 6, 9],
        box_width: f32 = "Box_width" [7, 7, 7, 10],
        box_height: f32 = "Box_height" [8, 8, 8, 11],
        box_yaw: f32 = "Box_yaw" [9, 9, 9, 12],
    }
}

table! {
    /// A graveyard or another named point.
    WorldSafeLocs = "WorldSafeLocs", fields [14, 22, 22, 6] {
        id: u32 = "ID" 0,
        map: u32 = "Continent" 1,
        position: [f32; 3] = "Loc" 2,
        name: String = "AreaName_lang" 5 localized,
    }
}

table! {
    /// The area and name of a room.
    WmoAreaTable = "WMOAreaTable", fields [20, 28, 28, 15] {
        id: u32 = "ID" 0,
        wmo: u32 = "WMOID" 1,
        name_set: u32 = "NameSetID" 2,
        /// -1 for the building as a whole.
        group: i32 = "WMOGroupID" 3,
        /// A row of SoundAmbience, or 0.
        ambience: u32 = "AmbienceID" 6,
        /// A row of ZoneMusic, or 0.
        music: u32 = "ZoneMusic" 7,
        /// A row of ZoneIntroMusicTable, or 0.
        intro_music: u32 = "IntroSound" 8,
        flags: u32 = "Flags" 9,
        /// 0 when the room has no area of its own.
        area: u32 = "AreaTableID" 10,
        name: String = "AreaName_lang" 11 localized,
    }
}

table! {
    /// A phase.
    Phase = "Phase", fields [NO, NO, NO, 3] {
        id: u32 = "ID" 0,
        name: String = "Name" 1,
        flags: u32 = "Flags" 2,
    }
}

table! {
    /// One member of a phase group.
    PhaseXPhaseGroup = "PhaseXPhaseGroup", fields [NO, NO, NO, 3] {
        id: u32 = "ID" 0,
        phase: u32 = "PhaseID" 1,
        group: u32 = "PhaseGroupID" 2,
    }
}

table! {
    /// One difficulty that a map has.
    MapDifficulty = "MapDifficulty", fields [NO, NO, 23, 7] {
        id: u32 = "ID" 0,
        map: u32 = "MapID" 1,
        difficulty: u32 = "Difficulty" 2,
    }
}
