//! Tables that lead from a display id to a model, its skins and its geosets.

use alloc::string::String;

use super::row::table;
use super::schema::NO;

table! {
    /// How a creature looks.
    CreatureDisplayInfo = "CreatureDisplayInfo", fields [12, 14, 16, 17] {
        id: u32 = "ID" 0,
        /// A [`CreatureModelData`].
        model: u32 = "ModelID" 1,
        /// A [`CreatureDisplayInfoExtra`], or 0.
        extra: u32 = "ExtendedDisplayInfoID" 3,
        scale: f32 = "CreatureModelScale" 4,
        /// Names without extension, in the model's folder, for texture types 11 to 13.
        skins: [String; 3] = "TextureVariation" 6,
        /// Four bits for each geoset group from 1 on: the choice that is shown, or 0 for all.
        geosets: u32 = "CreatureGeosetData" [NO, NO, 14, 14],
    }
}

table! {
    /// A creature's model.
    CreatureModelData = "CreatureModelData", fields [16, 24, 28, 31] {
        id: u32 = "ID" 0,
        path: String = "ModelName" 2,
        scale: f32 = "ModelScale" 4,
    }
}

table! {
    /// The body and clothes of a creature that uses a player model.
    CreatureDisplayInfoExtra = "CreatureDisplayInfoExtra", fields [19, 21, 21, 21] {
        id: u32 = "ID" 0,
        race: u32 = "DisplayRaceID" 1,
        sex: u32 = "DisplaySexID" 2,
        skin: u32 = "SkinID" 3,
        hair_style: u32 = "HairStyleID" 5,
        hair_color: u32 = "HairColorID" 6,
        facial_hair: u32 = "FacialHairID" 7,
        /// [`ItemDisplayInfo`] ids for head, shoulders, shirt, chest, belt, legs, boots, wrists,
        /// gloves and tabard.
        items: [u32; 10] = "NPCItemDisplay" 8,
        /// A file in `Textures\BakedNpcTextures`.
        baked_texture: String = "BakeName" [18, 20, 20, 20],
    }
}

table! {
    /// How a piece of equipment changes its wearer's shape.
    ItemDisplayInfo = "ItemDisplayInfo", fields [23, 25, 25, 25] {
        id: u32 = "ID" 0,
        geosets: [u32; 3] = "GeosetGroup" [6, 7, 7, 7],
    }
}

table! {
    /// The geoset of a hair style.
    CharHairGeosets = "CharHairGeosets", fields [6, 6, 6, 6] {
        id: u32 = "ID" 0,
        race: u32 = "RaceID" 1,
        sex: u32 = "SexID" 2,
        variation: u32 = "VariationID" 3,
        geoset: u32 = "GeosetID" 4,
    }
}

table! {
    /// The geosets of a beard, tusks or earrings. Needs [`parse_as`](super::Table::parse_as).
    CharacterFacialHairStyles = "CharacterFacialHairStyles", fields [9, 11, 8, 9] {
        race: u32 = "RaceID" [0, 0, 0, 1],
        sex: u32 = "SexID" [1, 1, 1, 2],
        variation: u32 = "VariationID" [2, 2, 2, 3],
        /// For geoset groups 1, 3 and 2, in that order.
        geosets: [u32; 3] = "Geoset" [6, 6, 3, 4],
    }
}

table! {
    /// The textures of a skin, face or hair. Needs [`parse_as`](super::Table::parse_as).
    CharSections = "CharSections", fields [10, 10, 10, 10] {
        id: u32 = "ID" 0,
        race: u32 = "RaceID" 1,
        sex: u32 = "SexID" 2,
        /// 0 skin, 1 face, 2 facial hair, 3 hair, 4 underwear.
        section: u32 = "BaseSection" 3,
        variation: u32 = "VariationIndex" [4, 4, 8, 8],
        color: u32 = "ColorIndex" [5, 5, 9, 9],
        textures: [String; 3] = "TextureName" [6, 6, 4, 4],
    }
}

table! {
    /// How a game object looks.
    GameObjectDisplayInfo = "GameObjectDisplayInfo", fields [12, 18, 19, 21] {
        id: u32 = "ID" 0,
        /// An M2 (often named `.mdx`) or a WMO.
        path: String = "ModelName" 1,
    }
}
