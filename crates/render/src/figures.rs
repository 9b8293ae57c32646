//! Shapes made in code: stand-ins for models, and trigger volumes.

use std::f32::consts::{PI, TAU};
use std::rc::Rc;

use glam::{Vec2, Vec3};
use phasescope_mesh::{Batch, Material, Model, Surface, Vertex};

use crate::store::{Mesh, Store};

const SEGMENTS: u32 = 24;

pub struct Figures {
    /// Two yards tall, with a nose that shows which way it faces.
    pub pawn: Rc<Mesh>,
    /// Stands on the ground.
    pub chest: Rc<Mesh>,
    /// Of radius 1, flat on the ground, with a point towards +X.
    pub ring: Rc<Mesh>,
    /// Of radius 1.
    pub sphere: Rc<Mesh>,
    /// From -1 to 1.
    pub cube: Rc<Mesh>,
}

impl Figures {
    pub fn new(store: &Store) -> Self {
        let build = |shape: fn(&mut Surface)| {
            let mut surface = Surface::default();
            shape(&mut surface);
            surface.batches = vec![Batch {
                indices: 0..surface.indices.len() as u32,
                material: 0,
            }];
            let materials = vec![Material::default()];
            store.build_figure(&Model { surface, materials })
        };
        Self {
            pawn: build(pawn),
            chest: build(|surface| cuboid(surface, Vec3::Z * 0.35, Vec3::new(0.4, 0.5, 0.35))),
            ring: build(ring),
            sphere: build(|surface| lathe(surface, SEGMENTS, &arc(0.0, 1.0, 16))),
            cube: build(|surface| cuboid(surface, Vec3::ZERO, Vec3::ONE)),
        }
    }
}

fn pawn(surface: &mut Surface) {
    let body = [
        (0.46, 0.0),
        (0.44, 0.12),
        (0.27, 0.75),
        (0.35, 1.25),
        (0.1, 1.48),
    ];
    lathe(surface, 10, &body.map(Vec2::from));
    lathe(surface, 10, &arc(1.7, 0.28, 6));
    cuboid(
        surface,
        Vec3::new(0.28, 0.0, 1.7),
        Vec3::new(0.08, 0.1, 0.05),
    );
}

fn ring(surface: &mut Surface) {
    let rim = [(1.0, 0.0), (1.0, 0.12), (0.88, 0.12), (0.88, 0.0)];
    lathe(surface, SEGMENTS, &rim.map(Vec2::from));
    let first = surface.vertices.len() as u32;
    let point = [(1.55, 0.0), (0.92, 0.34), (0.92, -0.34)];
    let vertex = |(x, y)| Vertex::new(Vec3::new(x, y, 0.12), Vec3::Z, [0.0; 2]);
    surface.vertices.extend(point.map(vertex));
    surface.indices.extend(first..first + 3);
}

/// Half a circle, from its bottom to its top, as radii and heights.
fn arc(height: f32, radius: f32, steps: u32) -> Vec<Vec2> {
    let angles = (0..=steps).map(|step| (step as f32 / steps as f32 - 0.5) * PI);
    angles
        .map(|angle| Vec2::from_angle(angle) * radius + Vec2::Y * height)
        .collect()
}

/// Turns radii and heights around Z. U is whole at four meridians, and V at the ends and middle.
fn lathe(surface: &mut Surface, segments: u32, profile: &[Vec2]) {
    let (first, last) = (surface.vertices.len() as u32, profile.len() - 1);
    for (row, point) in profile.iter().enumerate() {
        let along = profile[(row + 1).min(last)] - profile[row.saturating_sub(1)];
        surface.vertices.extend((0..=segments).map(|segment| {
            let turn = segment as f32 / segments as f32;
            let outwards = Vec2::from_angle(turn * TAU);
            let uv = [turn * 4.0, row as f32 / last as f32 * 2.0];
            let normal = (outwards * along.y).extend(-along.x);
            Vertex::new((outwards * point.x).extend(point.y), normal, uv)
        }));
    }
    let above = segments + 1;
    for corner in (0..last as u32).flat_map(|row| (0..segments).map(move |at| row * above + at)) {
        let quad = [0, 1, above + 1, 0, above + 1, above];
        surface
            .indices
            .extend(quad.map(|offset| first + corner + offset));
    }
}

fn cuboid(surface: &mut Surface, centre: Vec3, half_size: Vec3) {
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let across = Vec3::new(normal.z, normal.x, normal.y);
        let up = normal.cross(across);
        let first = surface.vertices.len() as u32;
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|uv @ [u, v]| {
            let corner = normal + across * (2.0 * u - 1.0) + up * (2.0 * v - 1.0);
            Vertex::new(centre + corner * half_size, normal, uv)
        });
        surface.vertices.extend(corners);
        surface
            .indices
            .extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
}
