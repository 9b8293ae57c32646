//! What every shader knows about the frame. The layout matches common.wgsl.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use crate::daylight::TOWARDS_SUN;
use crate::plan::Plan;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Globals {
    clip_from_relative: Mat4,
    relative_from_clip: Mat4,
    eye: Vec4,
    towards_sun: Vec4,
    ambient: Vec4,
    sun: Vec4,
    sky: [Vec4; 5],
    fog_colour: Vec4,
    water: [Vec4; 4],
    cut: [Vec4; 2],
    room_fog_colour: Vec4,
    fog_ranges: Vec4,
    size: Vec4,
    pixel_ratio: f32,
    grid_height: f32,
    has_grid: f32,
    has_sky: f32,
}

impl Globals {
    pub fn new(plan: &Plan) -> Self {
        let (lens, setting) = (&plan.lens, &plan.setting);
        let (light, room_fog) = (&setting.light, setting.room_fog);
        let padded = |vector: Vec3| vector.extend(0.0);
        let cut = setting
            .cut
            .map_or([Vec3::ZERO; 2], |cut| [cut.min, cut.max]);
        Self {
            clip_from_relative: lens.clip_from_relative,
            relative_from_clip: lens.clip_from_relative.inverse(),
            eye: lens.eye.extend(lens.span.is_some().into()),
            towards_sun: padded(TOWARDS_SUN),
            ambient: padded(light.ambient),
            sun: padded(light.sun),
            sky: light.sky.map(padded),
            fog_colour: padded(light.fog.colour),
            water: [
                light.river[0],
                light.river[1],
                light.ocean[0],
                light.ocean[1],
            ]
            .map(padded),
            cut: cut.map(|corner| padded(corner - lens.eye)),
            room_fog_colour: padded(room_fog.colour),
            fog_ranges: Vec4::new(light.fog.start, light.fog.end, room_fog.start, room_fog.end),
            size: padded(lens.size.extend(0.0)),
            pixel_ratio: plan.view.pixel_ratio,
            grid_height: setting.grid.unwrap_or_default() - lens.eye.z,
            has_grid: setting.grid.is_some().into(),
            has_sky: setting.has_sky.into(),
        }
    }
}
