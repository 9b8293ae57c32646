//! Creatures, game objects and the player: a marker for each, and a body for those that are near.

use std::rc::Rc;

use glam::{FloatExt, Mat4, Quat, Vec2, Vec3};
use phasescope_mesh::{Bounds, IndoorLight};

use super::marker::{Fill, Glyph, Marker, Shape};
use super::pick::Handle;
use super::{Instance, Look, Plan};
use crate::camera::Lens;
use crate::crowd::Member;
use crate::fades::{Fade, Fades};
use crate::figures::Figures;
use crate::store::{Mesh, Resident, Store};
use crate::surroundings::REACH;
use crate::{Cohort, Presence, Role, Side, Spawn, Target};

/// A spawn has a body where a yard fills this much of the picture's height: about 250 yards away.
const BODY_SCALE: f32 = 0.004;
const MOST_BODIES: usize = 500;
/// Of the distant markers in a square of this many CSS pixels, only one is drawn.
const CROWDING: f32 = 5.0;
/// How far from its feet a spawn's body may reach into the picture.
const MARGIN: f32 = 25.0;
const FIGURE_HEIGHT: f32 = 2.0;
const PLAYER_COLOUR: [u8; 3] = [255, 255, 255];

/// A spawn in the picture.
#[derive(Clone, Copy)]
struct Sighting {
    index: u32,
    distance: f32,
    presence: Presence,
}

impl Plan {
    pub(super) fn add_spawns(&mut self, store: &mut Store, figures: &Figures, fades: &Fades) {
        let (near, far) = self.sightings(fades);
        let crowd = self.view.crowd.clone();
        let mut markers = Vec::with_capacity(near.len() + far.len());
        let with_bodies = near.iter().map(|sighting| (sighting, true));
        for (sighting, has_body) in far
            .iter()
            .map(|sighting| (sighting, false))
            .chain(with_bodies)
        {
            let spawn = &crowd.spawns()[sighting.index as usize];
            let cohort = self.view.cohorts[spawn.cohort as usize];
            let fade = fades.of(&self.view, spawn.cohort);
            self.is_animating |= fade.is_some();
            let body = has_body
                .then(|| self.add_body(store, figures, spawn, cohort, fade))
                .flatten();
            let top = body.map_or(spawn.position.z + FIGURE_HEIGHT, |body| body.max.z);
            let anchor = spawn.position.with_z(top + 0.3);
            let Some(marker) = self.marker(spawn, cohort, anchor, sighting.distance) else {
                continue;
            };
            markers.push((cohort.presence, marker, fade));
            self.handles.push(Handle {
                target: Target::Spawn(sighting.index as usize),
                anchor,
                marker,
                body,
                distance: sighting.distance,
                presence: cohort.presence,
            });
        }
        for presence in [Presence::Hidden, Presence::Undetermined, Presence::Visible] {
            for (_, marker, fade) in markers.iter().filter(|(own, ..)| *own == presence) {
                self.markers.push(*marker);
                let appearing = fade.filter(|fade| fade.from < presence);
                self.markers
                    .extend(appearing.map(|fade| ripple(marker, fade.progress)));
            }
        }
        self.add_selection(figures);
    }

    /// Those near enough for a body, farthest first; and the rest, thinned out.
    fn sightings(&self, fades: &Fades) -> (Vec<Sighting>, Vec<Sighting>) {
        let (view, lens) = (&self.view, &self.lens);
        let presences: Vec<_> = ((0..).zip(view.cohorts.iter()))
            .map(|(number, cohort)| {
                let is_shown = cohort.presence != Presence::Hidden || view.layers.hidden_spawns;
                (is_shown || fades.of(view, number).is_some()).then_some(cohort.presence)
            })
            .collect();
        let (mut near, mut far) = (Vec::new(), Thinner::new(lens));
        let reach = if lens.span.is_some() { f32::MAX } else { REACH };
        for block in view.crowd.blocks() {
            let (centre, radius) = (block.bounds.centre(), block.bounds.radius() + MARGIN);
            if lens.distance_to(centre) - radius > reach
                || !lens.frustum.sees_sphere(centre, radius)
            {
                continue;
            }
            for &Member {
                position,
                cohort,
                index,
            } in &block.members
            {
                let Some(&Some(presence)) = presences.get(cohort as usize) else {
                    continue;
                };
                let distance = lens.distance_to(position);
                let sighting = Sighting {
                    index,
                    distance,
                    presence,
                };
                if lens.scale_at(distance) < BODY_SCALE {
                    far.offer(position, sighting);
                } else if lens.frustum.sees_sphere(position, MARGIN) {
                    near.push(sighting);
                }
            }
        }
        near.sort_by(|a, b| b.distance.total_cmp(&a.distance));
        for sighting in near.drain(..near.len().saturating_sub(MOST_BODIES)) {
            far.offer(
                view.crowd.spawns()[sighting.index as usize].position,
                sighting,
            );
        }
        (near, far.kept)
    }

    /// Returns the box around it.
    fn add_body(
        &mut self,
        store: &mut Store,
        figures: &Figures,
        spawn: &Spawn,
        cohort: Cohort,
        fade: Option<Fade>,
    ) -> Option<Bounds> {
        let distance = self.lens.distance_to(spawn.position);
        let model = match spawn.display.as_ref().map(|key| store.want(key, distance)) {
            Some(Resident::Model(mesh)) => Some(mesh),
            Some(Resident::Building(structure)) => structure.mesh.clone(),
            Some(Resident::Invisible) => return None,
            _ => None,
        };
        let mesh: &Rc<Mesh> = match (&model, spawn.role) {
            (Some(mesh), _) => mesh,
            (None, Role::TriggerNpc) => return None,
            (None, Role::GameObject) => &figures.chest,
            (None, Role::Creature | Role::QuestGiver) => &figures.pawn,
        };
        let is_scaled = model.is_some() && spawn.scale > 0.0;
        let scale = if is_scaled { spawn.scale } else { 1.0 };
        let world_from_model = standing(spawn.position, spawn.facing, scale);

        let opacity_of = |presence| match presence {
            Presence::Hidden if self.view.layers.hidden_spawns => 0.3,
            Presence::Hidden => 0.0,
            Presence::Undetermined => 0.62,
            Presence::Visible => 1.0,
        };
        let opacity: f32 = opacity_of(cohort.presence);
        let opacity = fade.map_or(opacity, |fade| {
            FloatExt::lerp(opacity_of(fade.from), opacity, fade.progress)
        });
        let wash = if model.is_some() { 1.0 - opacity } else { 1.0 };
        let instance = self
            .lit(world_from_model)
            .tinted(cohort.colour, wash, opacity);
        self.batches.add(
            mesh,
            if opacity < 1.0 {
                Look::Ghost
            } else {
                Look::Solid
            },
            instance,
        );
        Some(mesh.bounds.transformed(world_from_model))
    }

    /// An instance in the light of the room where it stands, if any.
    fn lit(&self, world_from_model: Mat4) -> Instance {
        let instance = Instance::new(&self.lens, world_from_model);
        let chest = world_from_model.w_axis.truncate() + Vec3::Z;
        let room = self
            .surroundings
            .sites
            .iter()
            .find_map(|site| site.room_at(chest));
        room.map_or(instance, |room| {
            instance.indoors(IndoorLight {
                // Spawns are what the user looks for, so the darkest room does not hide them.
                ambient: room.ambient.max(Vec3::splat(0.45)),
                direct: Vec3::splat(0.4),
                towards_light: Vec3::new(0.3, 0.3, 0.9),
            })
        })
    }

    fn marker(&self, spawn: &Spawn, cohort: Cohort, anchor: Vec3, distance: f32) -> Option<Marker> {
        let (shape, glyph, emphasis) = match spawn.role {
            Role::Creature => (Shape::Disc, Glyph::None, 1.0),
            Role::QuestGiver => (Shape::Diamond, Glyph::Exclamation, 1.35),
            Role::TriggerNpc => (Shape::Triangle, Glyph::None, 1.0),
            Role::GameObject => (Shape::Square, Glyph::None, 0.85),
        };
        let (glyph, emphasis) = match cohort.only {
            Some(Side::A) => (Glyph::LetterA, 1.6),
            Some(Side::B) => (Glyph::LetterB, 1.6),
            None => (glyph, emphasis),
        };
        let (fill, weight, opacity) = match cohort.presence {
            Presence::Hidden => (Fill::Hollow, 0.8, 0.7),
            Presence::Undetermined => (Fill::Half, 1.0, 1.0),
            Presence::Visible => (Fill::Full, 1.0, 1.0),
        };
        let radius =
            (2.4 + 28.0 * self.lens.scale_at(distance).sqrt()).min(6.0) * emphasis * weight;
        let place = self.marker_place(anchor, radius)?;
        Some(
            Marker::new(shape, place, radius, cohort.colour)
                .filled(fill, glyph)
                .faded(opacity),
        )
    }

    /// Above the anchor; or, seen from above, on it and hidden by nothing.
    pub(super) fn marker_place(&self, anchor: Vec3, radius: f32) -> Option<Vec3> {
        let place = self.lens.project(anchor)?;
        Some(match self.lens.span {
            Some(_) => place.with_z(0.0),
            None => place - Vec3::Y * radius,
        })
    }

    /// The selected spawn has a marker however far, crowded or hidden it is.
    fn add_selection(&mut self, figures: &Figures) -> Option<()> {
        let target @ Target::Spawn(index) = self.view.selected? else {
            return None;
        };
        let spawn = self.view.crowd.spawns().get(index)?;
        let known = self
            .handles
            .iter()
            .find(|handle| handle.target == target)
            .copied();
        let handle = known.or_else(|| {
            let cohort = *self.view.cohorts.get(spawn.cohort as usize)?;
            let (anchor, distance) = (
                spawn.position + Vec3::Z * FIGURE_HEIGHT,
                self.lens.distance_to(spawn.position),
            );
            let marker = self.marker(spawn, cohort, anchor, distance)?;
            Some(Handle {
                target,
                anchor,
                marker,
                body: None,
                distance,
                presence: cohort.presence,
            })
        })?;
        self.handles.extend(known.is_none().then_some(handle));
        self.markers.extend(handle.marker.selected());
        let girth = (handle.body?.max - handle.body?.min).truncate().length() / 2.0;
        let ring = Instance::new(
            &self.lens,
            standing(spawn.position, spawn.facing, girth.clamp(0.9, 6.0)),
        );
        self.batches.add(
            &figures.ring,
            Look::Solid,
            ring.tinted([255, 226, 110], 1.0, 1.0),
        );
        Some(())
    }

    pub(super) fn add_player(&mut self, figures: &Figures) {
        let Some(player) = self.view.player else {
            return;
        };
        let head = player.position + Vec3::Z * FIGURE_HEIGHT;
        let distance = self.lens.distance_to(head);
        let is_from_above = self.lens.span.is_some();
        // A camera that a wall has pushed into the figure looks out of its eyes.
        if is_from_above || distance > 1.5 {
            let instance = self.lit(standing(player.position, player.facing, 1.0));
            for mesh in [&figures.pawn, &figures.ring] {
                self.batches
                    .add(mesh, Look::Solid, instance.tinted(PLAYER_COLOUR, 1.0, 1.0));
            }
        }
        if is_from_above || distance > 70.0 {
            let turn = player.facing
                - if is_from_above {
                    0.0
                } else {
                    self.view.camera.yaw
                };
            let arrow =
                |place: Vec3| Marker::new(Shape::Arrow, place.with_z(0.0), 10.0, PLAYER_COLOUR);
            self.markers.extend(
                self.marker_place(head, 10.0)
                    .map(|place| arrow(place).turned(turn)),
            );
        }
    }
}

fn standing(feet: Vec3, facing: f32, scale: f32) -> Mat4 {
    Mat4::from_scale_rotation_translation(Vec3::splat(scale), Quat::from_rotation_z(facing), feet)
}

/// The ring that spreads from a spawn as it appears.
fn ripple(marker: &Marker, progress: f32) -> Marker {
    let radius = marker.radius * (1.3 + 3.0 * progress);
    Marker::new(Shape::Ring, marker.place, radius, [255; 3]).faded(1.0 - progress)
}

/// Keeps the most present spawn in each small square of the picture, so that a continent's worth
/// costs no more to draw than a screenful.
struct Thinner<'a> {
    lens: &'a Lens,
    squares_across: usize,
    /// One more than the index into `kept`, or zero.
    squares: Vec<u32>,
    kept: Vec<Sighting>,
}

impl<'a> Thinner<'a> {
    fn new(lens: &'a Lens) -> Self {
        let [across, down] = (lens.size / CROWDING)
            .to_array()
            .map(|count| count as usize + 1);
        Self {
            lens,
            squares_across: across,
            squares: vec![0; across * down],
            kept: Vec::new(),
        }
    }

    fn offer(&mut self, position: Vec3, sighting: Sighting) {
        let is_inside =
            |pixel: &Vec2| pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(self.lens.size).all();
        let Some(pixel) = self
            .lens
            .project(position)
            .map(Vec3::truncate)
            .filter(is_inside)
        else {
            return;
        };
        let [column, row] = (pixel / CROWDING).to_array().map(|along| along as usize);
        let square = &mut self.squares[row * self.squares_across + column];
        match self.kept.get_mut((*square as usize).wrapping_sub(1)) {
            Some(rival) if rival.presence < sighting.presence => *rival = sighting,
            Some(_) => {}
            None => {
                self.kept.push(sighting);
                *square = self.kept.len() as u32;
            }
        }
    }
}
