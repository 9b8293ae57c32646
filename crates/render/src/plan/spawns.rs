//! Creatures and game objects: a marker for each, and a body for those that are near.

use glam::Vec3;
use phasescope_mesh::Bounds;

use super::Plan;
use super::bodies::FIGURE_HEIGHT;
use super::marker::{Fill, Glyph, Marker, Shape};
use super::pick::{Handle, LANDMARK_REACH};
use crate::fades::Fades;
use crate::figures::Figures;
use crate::store::Store;
use crate::{Cohort, Presence, Role, Side, Spawn, Target};

impl Plan {
    pub(super) fn add_spawns(&mut self, store: &mut Store, figures: &Figures, fades: &Fades) {
        let (near, far) = self.sightings(fades);
        let crowd = self.view.crowd.clone();
        // The hidden lie under the undetermined, and those under the visible.
        let mut layers: [Vec<Marker>; 3] = Default::default();
        for (place, sighting) in far.iter().chain(&near).enumerate() {
            let spawn = &crowd.spawns()[sighting.index as usize];
            let cohort = self.view.cohorts[spawn.cohort as usize];
            let fade = fades.of(&self.view, spawn.cohort);
            self.is_animating |= fade.is_some();
            let body = match place >= far.len() {
                true => self.add_body(store, figures, spawn, cohort, fade),
                false => None,
            };
            if let Some(handle) = self.handle(sighting.index as usize, body) {
                let layer = &mut layers[cohort.presence as usize];
                let appearing = fade.filter(|fade| fade.from < cohort.presence);
                layer.push(handle.marker);
                layer.extend(appearing.map(|fade| ripple(&handle.marker, fade.progress)));
                self.handles.push(handle);
            }
        }
        self.markers.extend(layers.into_iter().flatten());
        if let Some(Target::Spawn(index)) = self.view.selected {
            self.add_selection(figures, index);
        }
    }

    /// The selected spawn has a marker however far, crowded or hidden it is.
    fn add_selection(&mut self, figures: &Figures, index: usize) {
        let is_it = |handle: &Handle| handle.target == self.view.selected;
        let known = self.handles.iter().position(is_it);
        let known = known.map(|place| self.handles.remove(place));
        let Some(handle) = known.or_else(|| self.handle(index, None)) else {
            return;
        };
        if let Some(body) = handle.body {
            self.add_selection_ring(figures, &self.view.crowd.clone().spawns()[index], body);
        }
        self.markers.extend(handle.marker.selected());
        self.handles.push(handle);
    }

    fn handle(&self, index: usize, body: Option<Bounds>) -> Option<Handle> {
        let spawn = self.view.crowd.spawns().get(index)?;
        let cohort = *self.view.cohorts.get(spawn.cohort as usize)?;
        let top = body.map_or(spawn.position.z + FIGURE_HEIGHT, |body| body.max.z);
        let anchor = spawn.position.with_z(top + 0.3);
        let distance = self.lens.distance_to(spawn.position);
        Some(Handle {
            target: Some(Target::Spawn(index)),
            name: spawn.name.clone(),
            name_reach: match (spawn.role, cohort.presence) {
                (Role::QuestGiver, Presence::Visible | Presence::Undetermined) => LANDMARK_REACH,
                (Role::QuestGiver, _)
                | (Role::Creature, Presence::Visible | Presence::Undetermined) => 80.0,
                _ => 40.0,
            },
            anchor,
            marker: self.marker(spawn, cohort, anchor, distance)?,
            body,
            distance,
            presence: cohort.presence,
        })
    }

    fn marker(&self, spawn: &Spawn, cohort: Cohort, anchor: Vec3, distance: f32) -> Option<Marker> {
        let (shape, glyph, emphasis) = match spawn.role {
            Role::Creature => (Shape::Disc, Glyph::None, 1.0),
            Role::QuestGiver => (Shape::Diamond, Glyph::Exclamation, 1.45),
            Role::TriggerNpc => (Shape::Triangle, Glyph::None, 1.0),
            Role::GameObject => (Shape::Square, Glyph::None, 0.85),
        };
        let (glyph, emphasis) = match cohort.only {
            Some(Side::A) => (Glyph::LetterA, 1.7),
            Some(Side::B) => (Glyph::LetterB, 1.7),
            None => (glyph, emphasis),
        };
        let (fill, weight, opacity) = match cohort.presence {
            Presence::Hidden => (Fill::Hollow, 0.85, 0.8),
            Presence::Undetermined => (Fill::Half, 1.0, 1.0),
            Presence::Visible => (Fill::Full, 1.0, 1.0),
        };
        let pixels_per_yard = self.lens.scale_at(distance) * self.lens.size.y;
        let radius = (1.7 + pixels_per_yard.sqrt()).clamp(2.5, 5.5) * emphasis * weight;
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
}

/// The ring that spreads from a spawn as it appears.
fn ripple(marker: &Marker, progress: f32) -> Marker {
    let radius = marker.radius * (1.3 + 3.0 * progress);
    Marker::new(Shape::Ring, marker.place, radius, [255; 3]).faded(1.0 - progress)
}
