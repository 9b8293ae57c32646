//! Finds the spawns that are in the picture, without touching those of the rest of the map.

use glam::{Vec2, Vec3};

use super::Plan;
use crate::Presence;
use crate::camera::Lens;
use crate::crowd::Member;
use crate::fades::Fades;
use crate::surroundings::REACH;

/// A spawn has a body where a yard fills this much of the picture's height: about 250 yards away.
const BODY_SCALE: f32 = 0.004;
const MOST_BODIES: usize = 500;
/// Of the distant markers in a square of this many CSS pixels, only one is drawn.
const CROWDING: f32 = 5.0;
/// How far from its feet a spawn's body may reach into the picture.
const MARGIN: f32 = 25.0;

#[derive(Clone, Copy)]
pub struct Sighting {
    /// Into the crowd.
    pub index: u32,
    distance: f32,
    presence: Presence,
}

impl Plan {
    /// Those near enough for a body, farthest first; and the rest, thinned out.
    pub(super) fn sightings(&self, fades: &Fades) -> (Vec<Sighting>, Vec<Sighting>) {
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
