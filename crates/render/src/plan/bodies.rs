//! The models of spawns, and the figures of players.

use std::rc::Rc;

use glam::{FloatExt, Mat4, Quat, Vec3};
use phasescope_mesh::{Bounds, IndoorLight};

use super::marker::{Marker, Shape};
use super::pick::{Handle, LANDMARK_REACH};
use super::{Instance, Look, Plan};
use crate::fades::Fade;
use crate::figures::Figures;
use crate::store::{Mesh, Resident, Store};
use crate::{Cohort, Player, Presence, Role, Spawn};

pub const FIGURE_HEIGHT: f32 = 2.0;
const PLAYER_COLOUR: [u8; 3] = [255, 255, 255];
const OTHERS_COLOUR: [u8; 3] = [110, 190, 255];
const SELECTION_COLOUR: [u8; 3] = [255, 226, 110];
/// From farther than this many yards, an arrow shows where the player is.
const ARROW_DISTANCE: f32 = 70.0;

impl Plan {
    /// Returns the box around it.
    pub(super) fn add_body(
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
            Presence::Hidden if self.view.layers.hidden_spawns => 0.36,
            Presence::Hidden => 0.0,
            Presence::Undetermined => 0.62,
            Presence::Visible => 1.0,
        };
        let opacity: f32 = opacity_of(cohort.presence);
        let opacity = fade.map_or(opacity, |fade| {
            FloatExt::lerp(opacity_of(fade.from), opacity, fade.progress)
        });
        let wash = if model.is_some() { 1.0 - opacity } else { 1.0 };
        // Ghosts are pale, so that a green one shows against grass.
        let paled =
            |channel: u8| channel + (f32::from(255 - channel) * (1.0 - opacity) * 0.7) as u8;
        let instance = self
            .lit(world_from_model)
            .tinted(cohort.colour.map(paled), wash, opacity);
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

    pub(super) fn add_selection_ring(&mut self, figures: &Figures, spawn: &Spawn, body: Bounds) {
        let girth = (body.max - body.min).truncate().length() / 2.0;
        let world_from_ring = standing(spawn.position, spawn.facing, girth.clamp(0.9, 6.0));
        let ring = Instance::new(&self.lens, world_from_ring).tinted(SELECTION_COLOUR, 1.0, 1.0);
        self.batches.add(&figures.ring, Look::Solid, ring);
    }

    pub(super) fn add_players(&mut self, figures: &Figures) {
        for (name, other) in self.view.others.clone().iter() {
            let handle = self.add_player(figures, *other, OTHERS_COLOUR);
            self.markers
                .extend(handle.as_ref().map(|handle| handle.marker));
            self.handles.extend(handle.map(|handle| Handle {
                name: name.clone(),
                ..handle
            }));
        }
        let own =
            (self.view.player).and_then(|player| self.add_player(figures, player, PLAYER_COLOUR));
        let far = own.filter(|own| self.lens.span.is_some() || own.distance > ARROW_DISTANCE);
        self.markers.extend(far.map(|own| own.marker));
    }

    fn add_player(&mut self, figures: &Figures, player: Player, colour: [u8; 3]) -> Option<Handle> {
        const ARROW_RADIUS: f32 = 9.0;
        let head = player.position + Vec3::Z * FIGURE_HEIGHT;
        let (distance, is_from_above) = (self.lens.distance_to(head), self.lens.span.is_some());
        // A camera that a wall has pushed into the figure looks out of its eyes.
        if is_from_above || distance > 1.5 {
            let instance = self.lit(standing(player.position, player.facing, 1.0));
            for mesh in [&figures.pawn, &figures.ring] {
                self.batches
                    .add(mesh, Look::Solid, instance.tinted(colour, 1.0, 1.0));
            }
        }
        let upwards = if is_from_above {
            0.0
        } else {
            self.view.camera.yaw
        };
        let place = self.marker_place(head, ARROW_RADIUS)?.with_z(0.0);
        let arrow = Marker::new(Shape::Arrow, place, ARROW_RADIUS, colour);
        Some(Handle {
            target: None,
            name: Rc::default(),
            name_reach: LANDMARK_REACH,
            anchor: head,
            marker: arrow.turned(player.facing - upwards),
            body: None,
            distance,
            presence: Presence::Visible,
        })
    }
}

fn standing(feet: Vec3, facing: f32, scale: f32) -> Mat4 {
    Mat4::from_scale_rotation_translation(Vec3::splat(scale), Quat::from_rotation_z(facing), feet)
}
