//! The bounding interval hierarchy in which a server searches placements, groups and triangles.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::cursor::Cursor;
use crate::Result;

const NODE_WORDS: usize = 3;

/// A search tree over numbered items. It has been checked, so every search ends.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Hierarchy {
    bounds: [[f32; 3]; 2],
    words: Vec<u32>,
    items: Vec<u32>,
}

enum Node {
    Leaf(Range<usize>),
    /// Up to two children, the lower first.
    Branch {
        axis: usize,
        children: [Option<Child>; 2],
    },
}

/// A node, and the interval that it takes up on its parent's axis.
#[derive(Clone, Copy)]
struct Child {
    word: usize,
    limits: [f32; 2],
}

impl Hierarchy {
    /// `count` is how many things the items may number, where the file says so elsewhere.
    pub(super) fn parse(cursor: &mut Cursor<'_>, count: Option<usize>) -> Result<Self> {
        let start = cursor.rest;
        let hierarchy = Self {
            bounds: cursor.read()?,
            words: cursor.list()?.iter().collect(),
            items: cursor.list()?.iter().collect(),
        };
        if let Some(&highest) = hierarchy.items.iter().max() {
            start.check_index("item", highest, count.unwrap_or(hierarchy.items.len()))?;
            (hierarchy.check_nodes()).map_err(|fault| start.invalid(fault))?;
        }
        Ok(hierarchy)
    }

    /// A whole walk of a sound tree meets no more nodes and items than are stored.
    fn check_nodes(&self) -> core::result::Result<(), &'static str> {
        const LOOPS: &str = "its search tree loops";
        const STRAYS: &str = "its search tree points outside itself";
        let (mut nodes_left, mut items_left) = (self.words.len() / NODE_WORDS, self.items.len());
        let mut pending = vec![0];
        while let Some(word) = pending.pop() {
            let node = self.node(word).ok_or(STRAYS)?;
            nodes_left = nodes_left.checked_sub(1).ok_or(LOOPS)?;
            match node {
                Node::Leaf(range) => {
                    let items = self.items.get(range).ok_or(STRAYS)?;
                    items_left = items_left.checked_sub(items.len()).ok_or(LOOPS)?;
                }
                Node::Branch { children, .. } => {
                    pending.extend(children.iter().flatten().map(|child| child.word));
                }
            }
        }
        Ok(())
    }

    fn node(&self, word: usize) -> Option<Node> {
        const LEAF: usize = 3;
        const CLIPS: u32 = 1 << 29;
        let &[head, second, third] = self.words.get(word..)?.first_chunk()?;
        let (axis, offset) = ((head >> 30) as usize, (head & (CLIPS - 1)) as usize);
        if axis == LEAF {
            return Some(Node::Leaf(offset..offset.checked_add(second as usize)?));
        }
        let [second, third] = [second, third].map(f32::from_bits);
        // An empty side has an infinite limit, and no node.
        let child = |word, limits @ [low, high]: [f32; 2]| {
            (low != f32::INFINITY && high != f32::NEG_INFINITY).then_some(Child { word, limits })
        };
        let children = match head & CLIPS {
            0 => [
                child(offset, [f32::NEG_INFINITY, second]),
                child(offset + NODE_WORDS, [third, f32::INFINITY]),
            ],
            _ => [child(offset, [second, third]), None],
        };
        Some(Node::Branch { axis, children })
    }

    /// The least and the greatest corner of a box around all items.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.bounds
    }

    /// Visits the items that a ray may meet within `reach`, in the order in which a server does.
    /// `visit` returns how far the search still has to reach.
    pub fn along(
        &self,
        origin: [f32; 3],
        direction: [f32; 3],
        mut reach: f32,
        mut visit: impl FnMut(usize) -> f32,
    ) {
        let inverse = direction.map(f32::recip);
        // A ray that runs along a limit gives NaN, which `max` and `min` pass over.
        let narrowed = |[near, far]: [f32; 2], axis: usize, limits: [f32; 2]| {
            let [mut enters, mut leaves] = limits.map(|at| (at - origin[axis]) * inverse[axis]);
            if inverse[axis] < 0.0 {
                (enters, leaves) = (leaves, enters);
            }
            [near.max(enters), far.min(leaves)]
        };
        let [low, high] = self.bounds;
        let whole = (0..3).fold([0.0, reach], |stretch, axis| {
            narrowed(stretch, axis, [low[axis], high[axis]])
        });
        let mut pending = vec![(0, whole)];
        while let Some((word, stretch @ [near, far])) = pending.pop() {
            if near > far || near > reach || self.items.is_empty() {
                continue;
            }
            match self.node(word) {
                Some(Node::Leaf(range)) => {
                    for &item in self.items.get(range).unwrap_or_default() {
                        reach = visit(item as usize);
                    }
                }
                Some(Node::Branch { axis, mut children }) => {
                    // The nearer child goes on top.
                    if inverse[axis] >= 0.0 {
                        children.reverse();
                    }
                    let entry = |child: Child| (child.word, narrowed(stretch, axis, child.limits));
                    pending.extend(children.into_iter().flatten().map(entry));
                }
                None => {}
            }
        }
    }

    /// The memory that it holds, in bytes.
    pub fn heap_size(&self) -> usize {
        size_of_val(&*self.words) + size_of_val(&*self.items)
    }
}
