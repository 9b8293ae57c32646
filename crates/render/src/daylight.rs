//! The light at a point, from the map's zones.

use glam::{FloatExt, Vec3};
use phasescope_mesh::{Fog, Light, LightZone};

/// The game's sun stands in the north-west, and its baked shadows fall to match.
pub const TOWARDS_SUN: Vec3 = Vec3::new(0.44, 0.44, 0.783);

pub fn light_at(base: Light, zones: &[LightZone], point: Vec3) -> Light {
    let mut near: Vec<_> = (zones.iter())
        .map(|zone| (zone, zone.centre.distance(point)))
        .filter(|(zone, distance)| *distance < zone.outer)
        .collect();
    // A small zone inside a large one is the more particular, so it is applied last.
    near.sort_by(|a, b| b.0.outer.total_cmp(&a.0.outer));
    near.into_iter().fold(base, |light, (zone, distance)| {
        let share = (zone.outer - distance) / (zone.outer - zone.inner).max(0.01);
        mix(light, zone.light, share.min(1.0))
    })
}

/// Zones are lit to suit their own textures, and turn plain relief colours to mud.
pub fn for_bare_ground(light: Light) -> Light {
    Light {
        sky: light.sky,
        fog: light.fog,
        ..mix(light, Light::default(), 0.75)
    }
}

fn mix(from: Light, to: Light, share: f32) -> Light {
    fn each<const N: usize>(from: [Vec3; N], to: [Vec3; N], share: f32) -> [Vec3; N] {
        std::array::from_fn(|index| from[index].lerp(to[index], share))
    }
    Light {
        ambient: from.ambient.lerp(to.ambient, share),
        sun: from.sun.lerp(to.sun, share),
        sky: each(from.sky, to.sky, share),
        fog: Fog {
            colour: from.fog.colour.lerp(to.fog.colour, share),
            start: FloatExt::lerp(from.fog.start, to.fog.start, share),
            end: FloatExt::lerp(from.fog.end, to.fog.end, share),
        },
        ocean: each(from.ocean, to.ocean, share),
        river: each(from.river, to.river, share),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zone_is_whole_inside_and_fades_to_its_rim() {
        let lit = |level: f32| Light {
            sun: Vec3::splat(level),
            ..Light::default()
        };
        let zones = [LightZone {
            centre: Vec3::ZERO,
            inner: 100.0,
            outer: 200.0,
            light: lit(1.0),
        }];
        let sun_at = |x: f32| light_at(lit(0.0), &zones, Vec3::X * x).sun.x;
        assert_eq!([50.0, 150.0, 250.0].map(sun_at), [1.0, 0.5, 0.0]);
    }
}
