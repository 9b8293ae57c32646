//! The doodads of a building, and the light that falls on those indoors.

use glam::{Quat, Vec3};
use phasescope_formats::{m2, wmo};
use phasescope_mesh::{Bounds, Doodad, Group, IndoorLight};

use super::{PathList, colour};
use crate::reader::canonical;
use crate::space;

/// The client splits a doodad's colour into an ambient light of at most this brightness...
const BRIGHTEST_AMBIENT: f32 = 96.0 / 255.0;
/// ...and a direct light of at least this.
const DIMMEST_DIRECT: f32 = 112.0 / 255.0;

/// Where each doodad stands, as the groups that list it tell.
pub(super) struct Lighting(Vec<Place>);

#[derive(Clone, Copy)]
enum Place {
    Unlisted,
    Daylight,
    Room { centre: Vec3 },
}

impl Lighting {
    pub fn new(root: &wmo::Root) -> Self {
        Self(vec![Place::Unlisted; root.doodads.len()])
    }

    /// A doodad that reaches into daylight is lit by it.
    pub fn note_group(&mut self, stored: &wmo::Group, group: &Group) {
        let is_daylit = stored.header.has_daylight() || stored.colours.is_empty();
        let centre = Bounds::around(stored.positions.iter().map(Vec3::from)).centre();
        for &doodad in &group.doodads {
            match self.0.get_mut(doodad as usize) {
                Some(place) if is_daylit => *place = Place::Daylight,
                Some(place @ Place::Unlisted) => *place = Place::Room { centre },
                _ => {}
            }
        }
    }
}

/// The models and the doodads. Those that cannot be shown are left out, also of the groups' lists.
pub(super) fn place(
    root: &wmo::Root,
    lighting: &Lighting,
    groups: &mut [Group],
) -> (Vec<String>, Vec<Doodad>) {
    let mut models = PathList::default();
    let mut doodads = Vec::new();
    let mut numbers = vec![None; root.doodads.len()];
    for (index, (stored, place)) in (0..).zip(root.doodads.iter().zip(&lighting.0)) {
        let holds_it = |set: wmo::DoodadSet| index >= set.first && index - set.first < set.count;
        let rotation = Quat::from_array(stored.rotation);
        let (Some(set), Some(name), Some(building_from_model)) = (
            root.doodad_sets.iter().position(holds_it),
            root.model_path(&stored),
            space::transform(stored.position.into(), rotation, stored.scale),
        ) else {
            continue;
        };
        numbers[index as usize] = Some(doodads.len() as u32);
        doodads.push(Doodad {
            model: models.number(canonical(&m2::model_path(&name))),
            set: set as u16,
            building_from_model,
            light: match *place {
                Place::Room { centre } => Some(indoor_light(root, &stored, centre)),
                Place::Unlisted | Place::Daylight => None,
            },
        });
    }
    for group in groups {
        let listed = group.doodads.iter();
        group.doodads = listed
            .filter_map(|&old| *numbers.get(old as usize)?)
            .collect();
    }
    (models.paths, doodads)
}

/// From the lamp that the doodad names, else from the middle of its room.
fn indoor_light(root: &wmo::Root, doodad: &wmo::Doodad, room_centre: Vec3) -> IndoorLight {
    let position = Vec3::from(doodad.position);
    let tint = colour(doodad.colour);
    let brightness = tint.max_element().max(f32::EPSILON);
    let (source, direct) = match root.lamp_of(doodad) {
        Some(lamp) => {
            let [start, end] = lamp.falloff;
            let distance = position.distance(lamp.position.into());
            let reach = if end > start {
                (end - distance) / (end - start)
            } else {
                1.0
            };
            let strength = lamp.intensity * reach.clamp(0.0, 1.0);
            (lamp.position.into(), colour(lamp.colour) * strength)
        }
        None => (room_centre, tint * (DIMMEST_DIRECT / brightness).max(1.0)),
    };
    IndoorLight {
        ambient: tint * (BRIGHTEST_AMBIENT / brightness).min(1.0),
        direct: if direct.is_finite() { direct } else { tint },
        towards_light: (source - position).normalize_or(Vec3::Z),
    }
}
