//! A tile's heights to within a yard, wherever it is flat enough to stand.
//!
//! Each round halves the grid, and codes how far the new nodes lie from a curve through the known
//! ones. Cliffs would take half of the file, so they are left out. All is in whole numbers, so that
//! every machine writes and reads the same.

use glam::Vec2;
use phasescope_mesh::TileId;

use super::coder::{Coder, NUMBER_CONTEXTS};
use crate::relief::{CELL_SIZE, CELLS, Node, Relief};

/// In yards, the most by which a height that is kept can be off.
pub(super) const ERROR: f32 = 0.97;
const UNITS_PER_YARD: f32 = 16.0;
const STEP: i64 = 31;
const HIGHEST: i64 = 1 << 24;

/// A block is two cells by two.
const BLOCKS: usize = CELLS / 2;
/// Rise over run, on the average of a block.
const STEEPEST: f32 = 0.75;
/// Nodes this many cells apart are kept on cliffs too, to start the curves beside them.
const ALWAYS_KEPT: usize = 8;

const BLOCK_CONTEXTS: usize = 64;
const ROUNDS: usize = 7;
const BENDS: usize = 8;
const UNRESTS: usize = 4;
pub(super) const CONTEXTS: usize = BLOCK_CONTEXTS + ROUNDS * BENDS * UNRESTS * 2 * NUMBER_CONTEXTS;

type Grid<T> = Vec<[T; CELLS + 1]>;

#[derive(Clone)]
pub(super) struct Sketch {
    corners: Grid<i64>,
    centres: Grid<i64>,
    pub kept: Kept,
}

/// The blocks whose heights are kept, one row in each word.
#[derive(Clone)]
pub(super) struct Kept([u64; BLOCKS]);

impl Kept {
    /// False outside the tile.
    fn block(&self, row: usize, column: usize) -> bool {
        row < BLOCKS && column < BLOCKS && self.0[row] >> column & 1 != 0
    }

    fn corner(&self, row: usize, column: usize) -> bool {
        let around = |at: usize| [at.saturating_sub(1) / 2, at / 2];
        let is_in = |row| around(column).into_iter().any(|at| self.block(row, at));
        around(row).into_iter().any(is_in)
    }

    pub fn point(&self, tile: TileId, point: Vec2) -> bool {
        let cell = ((tile.corner() - point) / CELL_SIZE).floor();
        let cell = cell.clamp(Vec2::ZERO, Vec2::splat(127.0));
        self.block(cell.x as usize / 2, cell.y as usize / 2)
    }
}

impl Sketch {
    /// For [`Sketch::code`] to read into.
    pub fn blank() -> Self {
        Self {
            corners: vec![[0; CELLS + 1]; CELLS + 1],
            centres: vec![[0; CELLS + 1]; CELLS],
            kept: Kept([0; BLOCKS]),
        }
    }

    pub fn of(relief: &Relief) -> Self {
        let mut sketch = Self::blank();
        let units = |node| (relief.height(node) * UNITS_PER_YARD).round() as i64;
        for (row, column) in square(CELLS + 1) {
            sketch.corners[row][column] = units(Node::Corner(row, column));
        }
        for (row, column) in square(CELLS) {
            sketch.centres[row][column] = units(Node::Centre(row, column));
        }
        let slope = |row, column| {
            let corner = |down, right| relief.height(Node::Corner(row + down, column + right));
            let across = Vec2::new(corner(0, 0) - corner(1, 1), corner(0, 1) - corner(1, 0));
            across.length() / (CELL_SIZE * std::f32::consts::SQRT_2)
        };
        for (row, column) in square(BLOCKS) {
            let slopes = square(2).map(|(down, right)| slope(2 * row + down, 2 * column + right));
            sketch.kept.0[row] |= u64::from(slopes.sum::<f32>() < 4.0 * STEEPEST) << column;
        }
        sketch
    }

    pub fn height(&self, node: Node) -> f32 {
        let units = match node {
            Node::Corner(row, column) => self.corners[row][column],
            Node::Centre(row, column) => self.centres[row][column],
        };
        units as f32 / UNITS_PER_YARD
    }

    /// Passes itself through `coder`, and becomes what a reader gets.
    pub fn code(&mut self, coder: &mut impl Coder) {
        self.code_blocks(coder);
        let mut last = 0;
        for (row, column) in square(2) {
            let height = &mut self.corners[row * CELLS][column * CELLS];
            code_height(coder, context(0, i64::MAX, 0, true), last, height);
            last = *height;
        }
        for gap in (0..CELLS.ilog2()).rev().map(|power| 1 << power) {
            self.code_round(coder, gap, false);
            self.code_round(coder, gap, true);
        }
        self.code_centres(coder);
    }

    fn code_blocks(&mut self, coder: &mut impl Coder) {
        const SEEN: [(usize, isize); 6] = [(0, -1), (0, -2), (1, -1), (1, 0), (1, 1), (2, 0)];
        for (row, column) in square(BLOCKS) {
            let context = SEEN.iter().fold(0, |context, &(up, right)| {
                let (row, column) = (row.wrapping_sub(up), column.wrapping_add_signed(right));
                context << 1 | usize::from(self.kept.block(row, column))
            });
            let is_kept = coder.bit(context, self.kept.block(row, column));
            self.kept.0[row] |= u64::from(is_kept) << column;
        }
    }

    /// Fills in the nodes that lie `gap` cells from two known ones, in columns or else in rows.
    fn code_round(&mut self, coder: &mut impl Coder, gap: usize, is_in_rows: bool) {
        let round = match gap {
            1 => 4 + usize::from(is_in_rows),
            2 => 2 + usize::from(is_in_rows),
            _ => usize::from(gap == 4),
        };
        let node = |line, at| if is_in_rows { (line, at) } else { (at, line) };
        let mut misses = [0; CELLS + 2];
        for line in (0..=CELLS).step_by(if is_in_rows { gap } else { 2 * gap }) {
            for (number, at) in (gap..CELLS).step_by(2 * gap).enumerate() {
                let height = |at| {
                    let (row, column) = node(line, at);
                    self.corners[row][column]
                };
                let (before, after) = (height(at - gap), height(at + gap));
                let first = at.checked_sub(3 * gap).map_or(2 * before - after, height);
                let last = Some(at + 3 * gap).filter(|&at| at <= CELLS);
                let last = last.map_or(2 * after - before, height);
                let guess = (9 * (before + after) - first - last + 8) >> 4;
                let bend = (first - 2 * before + after).abs() + (before - 2 * after + last).abs();
                let is_kept = |at| {
                    let (row, column) = node(line, at);
                    gap >= ALWAYS_KEPT || self.kept.corner(row, column)
                };
                let (is_wanted, is_inland) = (is_kept(at), is_kept(at - gap) && is_kept(at + gap));
                let (row, column) = node(line, at);
                let height = &mut self.corners[row][column];
                let unrest = misses[number] + misses[number + 1] + misses[number + 2];
                misses[number + 1] = if is_wanted {
                    code_height(
                        coder,
                        context(round, bend, unrest, is_inland),
                        guess,
                        height,
                    )
                } else {
                    *height = guess;
                    0
                };
            }
        }
    }

    fn code_centres(&mut self, coder: &mut impl Coder) {
        let mut misses = [0; CELLS + 2];
        for (row, column) in square(CELLS) {
            let corner = |down: usize, right: usize| -> i64 {
                let place = |at: usize, by: usize| (at + by).saturating_sub(1).min(CELLS);
                self.corners[place(row, down)][place(column, right)]
            };
            let inner = corner(1, 1) + corner(1, 2) + corner(2, 1) + corner(2, 2);
            let beyond = |at| corner(0, at) + corner(3, at) + corner(at, 0) + corner(at, 3);
            let bulge = 2 * inner - beyond(1) - beyond(2);
            let twist = corner(1, 1) + corner(2, 2) - corner(1, 2) - corner(2, 1);
            let guess = (8 * inner + bulge + 16) >> 5;
            let block = (row / 2, column / 2);
            let is_inland = square(2).all(|(down, right)| {
                let beside = |at: usize, by: usize| (at + 2 * by).saturating_sub(1) / 2;
                self.kept.block(beside(row, down), beside(column, right))
            });
            let unrest = misses[column] + misses[column + 1] + misses[column + 2];
            let context = context(ROUNDS - 1, bulge.abs() / 2 + twist.abs(), unrest, is_inland);
            let height = &mut self.centres[row][column];
            misses[column + 1] = if self.kept.block(block.0, block.1) {
                code_height(coder, context, guess, height)
            } else {
                *height = guess;
                0
            };
        }
    }
}

fn square(side: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..side).flat_map(move |row| (0..side).map(move |column| (row, column)))
}

/// `bend` is how curved the ground is here, and `unrest` how far the nodes beside it were off.
fn context(round: usize, bend: i64, unrest: u32, is_inland: bool) -> usize {
    let bend = ((bend / 16 + 1).ilog2() as usize).min(BENDS - 1);
    let unrest = ((2 * unrest + 1).ilog2() as usize).min(UNRESTS - 1);
    let kind = ((round * BENDS + bend) * UNRESTS + unrest) * 2 + usize::from(is_inland);
    BLOCK_CONTEXTS + kind * NUMBER_CONTEXTS
}

/// Returns by how many steps the guess was off.
fn code_height(coder: &mut impl Coder, context: usize, guess: i64, height: &mut i64) -> u32 {
    let guess = guess.clamp(-HIGHEST, HIGHEST);
    let steps = (*height - guess + STEP / 2).div_euclid(STEP);
    let steps = coder.number(context, steps as i32);
    *height = (guess + i64::from(steps) * STEP).clamp(-HIGHEST, HIGHEST);
    steps.unsigned_abs()
}
