//! The light stored in a building's vertex colours, as the client's `FixColorVertexAlpha` reads it.

use glam::Vec3;
use phasescope_formats::wmo;
use phasescope_mesh::Vertex;

use super::colour;

const DAYLIGHT: [u8; 4] = [0, 0, 0, 255];
/// The value in [`Vertex::light`] that shows a texture as it is.
const UNIT: f32 = 127.5;

/// Gives [`Vertex::light`] for each vertex of the group.
pub(super) fn per_vertex(root: &wmo::RootHeader, group: &wmo::Group) -> impl Fn(usize) -> [u8; 4] {
    let leaves_out_ambient = root.flags & 0x2 != 0;
    let is_ready_made = root.flags & 0x8 != 0;
    let ambient = colour(root.ambient);
    let included_ambient = if leaves_out_ambient {
        Vec3::ZERO
    } else {
        ambient
    };
    let has_daylight = group.header.has_daylight();
    let doorways = group
        .batches
        .iter()
        .take(group.header.doorway_batches.into());
    let last_in_doorway = doorways.map(|batch| usize::from(batch.last_vertex)).max();

    // A group of 1.12 lacks its last colour.
    let last_colour = group.colours.len().saturating_sub(1);

    move |index| {
        // Colours that include the ambient light are a whole lighting, and not one to add to the sun's.
        let stored = group.colours.get(index.min(last_colour));
        let Some(stored) = stored.filter(|_| leaves_out_ambient || !has_daylight) else {
            return DAYLIGHT;
        };
        let (tint, alpha) = (colour(stored), f32::from(stored[3]) / 255.0);
        let is_in_doorway = Some(index) <= last_in_doorway;
        let lamps = match (is_ready_made, is_in_doorway) {
            (true, _) => tint * 2.0,
            (false, true) => (tint - included_ambient) * (1.0 - alpha),
            (false, false) => tint * (1.0 + 4.0 * alpha) - included_ambient,
        };
        let daylight = match (has_daylight, is_in_doorway) {
            (true, _) => 1.0,
            (false, true) => alpha,
            (false, false) => 0.0,
        };
        let baked = (lamps.max(Vec3::ZERO) + ambient * (1.0 - daylight)) * UNIT;
        baked
            .extend(daylight * 255.0)
            .round()
            .to_array()
            .map(|part| part as u8)
    }
}

/// How bright a room is on the whole, where 1 shows a texture as it is.
pub(super) fn mean(vertices: &[Vertex]) -> Vec3 {
    const SHADE: f32 = 0.8;
    let lights = vertices.iter().map(|vertex| {
        let [red, green, blue, daylight] = vertex.light.map(f32::from);
        Vec3::new(red, green, blue) / UNIT + SHADE * daylight / 255.0
    });
    lights.sum::<Vec3>() / vertices.len().max(1) as f32
}
