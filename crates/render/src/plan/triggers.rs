//! Area triggers, as glass volumes with a marker in the middle.

use glam::{Mat4, Quat, Vec3};
use phasescope_mesh::Bounds;

use super::marker::{Fill, Glyph, Marker, Shape};
use super::pick::{Handle, LANDMARK_REACH};
use super::{Instance, Look, Plan};
use crate::figures::Figures;
use crate::surroundings::REACH;
use crate::{Presence, Target, Trigger, Volume};

const TELEPORT_COLOUR: [u8; 3] = [190, 130, 255];
const PLAIN_COLOUR: [u8; 3] = [255, 200, 100];
const FLASH_SECONDS: f64 = 0.8;
/// A larger volume is selected by its marker alone, or it would take every click around it.
const LARGEST_CLICKABLE: f32 = 15.0;

impl Plan {
    pub(super) fn add_triggers(&mut self, figures: &Figures) {
        for trigger in self.view.triggers.clone().iter() {
            self.add_trigger(figures, trigger);
        }
    }

    fn add_trigger(&mut self, figures: &Figures, trigger: &Trigger) {
        let (view, lens) = (&self.view, &self.lens);
        let (mesh, half_size, yaw) = match trigger.volume {
            Volume::Sphere { radius } => (&figures.sphere, Vec3::splat(radius), 0.0),
            Volume::Box { half_size, yaw } => (&figures.cube, half_size, yaw),
        };
        let target = Target::Trigger(trigger.id);
        let is_selected = view.selected == Some(target);
        let fired = view.fired.filter(|(id, _)| *id == trigger.id);
        let flash = fired.and_then(|(_, start)| view.progress(start, FLASH_SECONDS));
        let (distance, radius) = (lens.distance_to(trigger.centre), half_size.length());
        let is_listed = view.layers.triggers && (lens.span.is_some() || distance - radius < REACH);
        if !(is_listed || is_selected || flash.is_some())
            || !lens.frustum.sees_sphere(trigger.centre, radius)
        {
            return;
        }

        let (colour, glow) = match trigger.teleports {
            true => (TELEPORT_COLOUR, 0.2),
            false => (PLAIN_COLOUR, 0.06),
        };
        let glow = if is_selected { glow + 0.15 } else { glow };
        let heat = flash.map_or(0.0, |progress| 1.0 - progress);
        let hot = colour.map(|channel| channel + (f32::from(255 - channel) * heat * 0.7) as u8);
        let world_from_volume = Mat4::from_scale_rotation_translation(
            half_size,
            Quat::from_rotation_z(yaw),
            trigger.centre,
        );
        let instance = Instance::new(lens, world_from_volume).tinted(hot, 1.0, glow + 0.65 * heat);
        if lens.resolves(trigger.centre, radius) {
            self.batches.add(mesh, Look::Volume, instance);
        }
        self.is_animating |= flash.is_some();

        let (size, fill) = if trigger.teleports {
            (6.5, Fill::Full)
        } else {
            (4.5, Fill::Hollow)
        };
        let anchor = trigger.centre + Vec3::Z * half_size.z.min(3.0);
        let Some(place) = self.marker_place(anchor, size) else {
            return;
        };
        let marker = Marker::new(Shape::Hexagon, place, size, colour).filled(fill, Glyph::None);
        match is_selected {
            true => self.markers.extend(marker.selected()),
            false => self.markers.push(marker),
        }
        let is_clickable = half_size.max_element() < LARGEST_CLICKABLE && trigger.teleports;
        let body: Option<Bounds> = is_clickable.then(|| mesh.bounds.transformed(world_from_volume));
        self.handles.push(Handle {
            target: Some(target),
            name: trigger.name.clone(),
            name_reach: LANDMARK_REACH,
            anchor,
            marker,
            body,
            distance,
            presence: Presence::Visible,
        });
    }
}
