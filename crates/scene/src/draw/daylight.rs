//! Sun, sky, fog and water colours at noon, from the Light tables.

use glam::Vec3;
use phasescope_formats::dbc;
use phasescope_mesh::{Fog, Light, LightZone};

use super::colour;
use crate::reader::Reader;
use crate::space::Origin;

const INCHES_PER_YARD: f32 = 36.0;
/// In half minutes, as the tables count.
const NOON: u32 = 1440;
const DAY: u32 = 2880;
/// The row that the client uses for a map without a light of its own.
const FALLBACK_LIGHT: u32 = 1;

/// The light of the whole map, and the places that have another.
pub(super) fn of_map(reader: &Reader, map: u32) -> (Light, Vec<LightZone>) {
    let lights = reader.lights();
    let rows = lights.by_key.values().filter(|row| row.map == map);
    let (local, global): (Vec<_>, Vec<_>) = rows.partition(|row| row.falloff_end > 0.0);
    let global = global.last().copied().or(lights.get(FALLBACK_LIGHT));
    let zones = local.into_iter().filter_map(|row| {
        let yards = row.position.map(|inches| inches / INCHES_PER_YARD);
        Some(LightZone {
            centre: Some(Origin::Corner.to_world(yards)).filter(|centre| centre.is_finite())?,
            inner: row.falloff_start.min(row.falloff_end) / INCHES_PER_YARD,
            outer: row.falloff_end / INCHES_PER_YARD,
            light: in_clear_weather(reader, row)?,
        })
    });
    let light = global.and_then(|row| in_clear_weather(reader, row));
    (light.unwrap_or_default(), zones.collect())
}

/// `None` unless the sun's colour is there. The default stands in for any other band.
fn in_clear_weather(reader: &Reader, row: &dbc::Light) -> Option<Light> {
    let band_id = |each: u32, band: u32| {
        let earlier = row.params[0].checked_sub(1)?.checked_mul(each)?;
        earlier.checked_add(band + 1)
    };
    let tint = |band: u32| {
        let row = reader.colour_bands().get(band_id(18, band)?)?;
        let (from, to, share) = keys_around_noon(row.count, &row.times)?;
        let key = |place: usize| colour(row.values[place].to_le_bytes());
        Some(key(from).lerp(key(to), share))
    };
    let number = |band: u32| {
        let row = reader.number_bands().get(band_id(6, band)?)?;
        let (from, to, share) = keys_around_noon(row.count, &row.times)?;
        let value = row.values[from] + (row.values[to] - row.values[from]) * share;
        value.is_finite().then_some(value)
    };
    fn run<const N: usize>(
        tint: impl Fn(u32) -> Option<Vec3>,
        first: u32,
        usual: [Vec3; N],
    ) -> [Vec3; N] {
        std::array::from_fn(|place| tint(first + place as u32).unwrap_or(usual[place]))
    }

    let usual = Light::default();
    let fog_end = number(0).filter(|&inches| inches > 0.0);
    let fog_end = fog_end.map_or(usual.fog.end, |inches| inches / INCHES_PER_YARD);
    let fog_start = number(1).unwrap_or(usual.fog.start / usual.fog.end);
    Some(Light {
        sun: tint(0)?,
        ambient: tint(1).unwrap_or(usual.ambient),
        sky: run(tint, 2, usual.sky),
        fog: Fog {
            colour: tint(7).unwrap_or(usual.fog.colour),
            start: fog_end * fog_start.clamp(0.0, 0.99),
            end: fog_end,
        },
        ocean: run(tint, 14, usual.ocean),
        river: run(tint, 16, usual.river),
    })
}

/// The last key up to noon, the next one, and the second's share. The day wraps round.
fn keys_around_noon(count: u32, times: &[u32]) -> Option<(usize, usize, f32)> {
    let since = |place: &usize| (NOON + DAY - times[*place] % DAY) % DAY;
    let keys = 0..times.len().min(count as usize);
    let (from, to) = (keys.clone().min_by_key(since)?, keys.max_by_key(since)?);
    let share = since(&from) as f32 / (since(&from) + DAY - since(&to)) as f32;
    Some((from, to, share))
}

#[cfg(test)]
mod tests {
    use super::keys_around_noon;

    #[test]
    fn noon_lies_between_its_neighbours_even_across_midnight() {
        assert_eq!(keys_around_noon(3, &[0, 1080, 2520]), Some((1, 2, 0.25)));
        assert_eq!(keys_around_noon(2, &[0, 1440, 1441]), Some((1, 0, 0.0)));
        assert_eq!(keys_around_noon(2, &[0, 720]), Some((1, 0, 1.0 / 3.0)));
        assert_eq!(keys_around_noon(0, &[0]), None);
    }
}
