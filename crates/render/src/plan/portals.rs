//! Portal culling: a room is drawn only if a chain of openings leads to it from the eye.
//!
//! Each group keeps the part of the picture through which it is seen. A group that is reached
//! again through a wider window is visited again, so the walk ends however the portals loop.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use phasescope_mesh::{Portal, PortalLink};

use crate::camera::Lens;
use crate::space::{Frustum, Window};
use crate::store::Structure;
use crate::surroundings::Site;

/// Within this many yards of a portal's plane or a group's box, the eye counts as on both sides.
const THRESHOLD: f32 = 0.6;
/// A walk that takes more visits than this for each group gives up, and all rooms are drawn.
const MOST_VISITS: usize = 64;

/// For each group of the building, whether to draw it.
pub fn visible_groups(site: &Site, lens: &Lens, uses_portals: bool) -> Vec<bool> {
    let sections = &site.structure.sections;
    let clip_from_building = lens.clip_from(site.world_from_building);
    let around_eye = site.group_at(lens.eye);
    let is_indoors = around_eye.is_some_and(|group| sections[group].room.is_some());
    // From outside, a dungeon's rooms show through their own back faces.
    let has_shell = !site.is_global && sections.iter().any(|section| section.room.is_none());
    let eye = site.building_from_world.transform_point3(lens.eye);
    let windows = (uses_portals && lens.span.is_none() && (around_eye.is_some() || has_shell))
        .then(|| windows(&site.structure, clip_from_building, eye, is_indoors))
        .flatten();

    let frustum = Frustum::new(clip_from_building, Window::WHOLE);
    (sections.iter().enumerate())
        .map(|(group, section)| {
            let is_reached = windows
                .as_ref()
                .is_none_or(|windows| windows[group].is_some());
            let needs_portal = section.room.is_some() && !section.links.is_empty();
            (is_reached || !needs_portal) && frustum.sees(section.bounds)
        })
        .collect()
}

fn windows(
    structure: &Structure,
    clip_from_building: Mat4,
    eye: Vec3,
    is_indoors: bool,
) -> Option<Vec<Option<Window>>> {
    let sections = &structure.sections;
    let outdoors = || (0..sections.len()).filter(|&group| sections[group].room.is_none());
    let may_hold_eye = |&group: &usize| match sections[group].room {
        Some(_) => sections[group].bounds.distance_to(eye) < THRESHOLD,
        None => !is_indoors,
    };
    let starts = (0..sections.len()).filter(may_hold_eye);
    let mut queue: Vec<_> = starts.map(|group| (group, Window::WHOLE)).collect();
    let mut windows: Vec<Option<Window>> = vec![None; sections.len()];
    let mut visits_left = MOST_VISITS * sections.len();
    while let Some((group, opening)) = queue.pop() {
        let window = windows[group].map_or(opening, |known| known.union(opening));
        if windows[group].replace(window) == Some(window) {
            continue;
        }
        visits_left = visits_left.checked_sub(1)?;
        for link in &sections[group].links {
            let portal = &structure.portals[link.portal as usize];
            let opening = opening_of(portal, link, clip_from_building, eye);
            let Some(through) = opening.and_then(|opening| opening.intersection(window)) else {
                continue;
            };
            match sections[link.group as usize].room {
                Some(_) => queue.push((link.group as usize, through)),
                // Outdoor groups have no portals between them.
                None => queue.extend(outdoors().map(|group| (group, through))),
            }
        }
    }
    Some(windows)
}

/// The part of the picture that a portal covers, unless the eye is beyond it.
fn opening_of(
    portal: &Portal,
    link: &PortalLink,
    clip_from_building: Mat4,
    eye: Vec3,
) -> Option<Window> {
    const NEAREST: f32 = 0.01;
    let offset = portal.normal.dot(eye) + portal.distance;
    if offset.abs() < THRESHOLD {
        return Some(Window::WHOLE);
    }
    if (offset > 0.0) != link.in_front {
        return None;
    }
    let corners = portal
        .corners
        .iter()
        .map(|corner| clip_from_building * corner.extend(1.0));
    let edges = corners.clone().zip(corners.cycle().skip(1));
    // Each corner in front of the eye, and each point where an edge passes behind it.
    let points = edges.flat_map(|(a, b): (Vec4, Vec4)| {
        let crosses = (a.w > NEAREST) != (b.w > NEAREST);
        let crossing = crosses.then(|| a.lerp(b, (NEAREST - a.w) / (b.w - a.w)));
        (a.w > NEAREST).then_some(a).into_iter().chain(crossing)
    });
    let around = |point: Vec2| Window {
        min: point,
        max: point,
    };
    points
        .map(|point| around(point.xy() / point.w))
        .reduce(Window::union)
}
