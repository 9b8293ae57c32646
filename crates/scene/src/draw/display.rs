//! From the display id of a creature or game object to its model.

use phasescope_formats::dbc::{CharSections, CreatureDisplayInfo, CreatureDisplayInfoExtra};
use phasescope_formats::m2;
use phasescope_mesh::{Asset, Model};

use super::building;
use super::geosets::Geosets;
use super::model::{self, Dress};
use crate::reader::{Reader, canonical};

/// Kinds of texture slot.
const BODY: u32 = 1;
const HAIR: u32 = 6;
const FUR: u32 = 8;
const FIRST_SKIN: u32 = 11;

/// `None` also for a creature that shows nothing, such as a trigger NPC, so that it gets a marker.
pub(super) fn creature(reader: &Reader, id: u32) -> Option<Model> {
    let display = reader.creature_displays().named(reader, id)?;
    let body = reader.creature_models().named(reader, display.model)?;
    let path = canonical(&m2::model_path(&body.path));
    let person = (display.extra != 0).then(|| reader.people().named(reader, display.extra));
    let person = person.flatten();
    let sound = |scale: f32| if scale.is_normal() { scale.abs() } else { 1.0 };
    let model = model::load(reader, &path, |model| {
        let is_player_model = model.textures.iter().any(|slot| slot.kind == BODY);
        Look {
            reader,
            path: &path,
            display,
            person,
            scale: sound(display.scale) * sound(body.scale),
            geosets: match person {
                Some(person) if is_player_model => Geosets::of_person(reader, person),
                None if is_player_model => Geosets::of_naked_person(),
                _ => Geosets::of_creature(display.geosets),
            },
        }
    });
    model.filter(is_visible)
}

pub(super) fn game_object(reader: &Reader, id: u32) -> Option<Asset> {
    let path = canonical(&reader.object_displays().named(reader, id)?.path);
    match path.rsplit_once('.')? {
        (_, "wmo") => building::load(reader, &path).map(Asset::Building),
        _ => model::load_plain(reader, &path)
            .filter(is_visible)
            .map(Asset::Model),
    }
}

fn is_visible(model: &Model) -> bool {
    !model.surface.indices.is_empty()
}

struct Look<'a> {
    reader: &'a Reader<'a>,
    path: &'a str,
    display: &'a CreatureDisplayInfo,
    person: Option<&'a CreatureDisplayInfoExtra>,
    scale: f32,
    geosets: Geosets,
}

impl Dress for Look<'_> {
    fn scale(&self) -> f32 {
        self.scale
    }

    fn texture(&self, kind: u32) -> Option<String> {
        match (kind, self.person) {
            (FIRST_SKIN.., _) => {
                let name = self.display.skins.get((kind - FIRST_SKIN) as usize)?;
                let folder = self.path.rsplit_once('/').map_or("", |(folder, _)| folder);
                (!name.is_empty()).then(|| format!("{folder}/{name}.blp"))
            }
            (BODY, Some(person)) => self.baked(person).or_else(|| self.skin(person, 0)),
            // A player model's first skin tone lies beside it.
            (BODY, None) => Some(format!("{}skin00_00.blp", self.path.strip_suffix(".m2")?)),
            (FUR, Some(person)) => self.skin(person, 1),
            (HAIR, Some(person)) => self.hair(person),
            _ => None,
        }
    }

    fn shows(&self, geoset: u16) -> bool {
        self.geosets.shows(geoset)
    }
}

impl Look<'_> {
    /// Skin, face and clothes in one picture.
    fn baked(&self, person: &CreatureDisplayInfoExtra) -> Option<String> {
        let name = canonical(&person.baked_texture);
        let name = name.strip_suffix(".blp").unwrap_or(&name);
        (!name.is_empty()).then(|| format!("textures/bakednpctextures/{name}.blp"))
    }

    fn skin(&self, person: &CreatureDisplayInfoExtra, texture: usize) -> Option<String> {
        const SKIN_SECTION: u32 = 0;
        let row = self.sections(person, SKIN_SECTION, person.skin).next()?;
        Some(row.textures[texture].clone())
    }

    /// A bald style has no texture, yet its beard needs one of that colour.
    fn hair(&self, person: &CreatureDisplayInfoExtra) -> Option<String> {
        const HAIR_SECTION: u32 = 3;
        let rows = self.sections(person, HAIR_SECTION, person.hair_color);
        let rows = rows.filter(|row| !row.textures[0].is_empty());
        let row = rows.min_by_key(|row| row.variation != person.hair_style)?;
        Some(row.textures[0].clone())
    }

    fn sections(
        &self,
        person: &CreatureDisplayInfoExtra,
        section: u32,
        colour: u32,
    ) -> impl Iterator<Item = &CharSections> {
        let key = |variation| [person.race, person.sex, section, colour, variation];
        let rows = self.reader.sections().by_key.range(key(0)..=key(u32::MAX));
        rows.map(|(_, row)| row)
    }
}
