//! What client and server tiles have in common: holes and kinds of liquid.

/// Turns a chunk's 4 by 4 hole bits into one bit, `row * 8 + column`, for each of its cells.
pub(crate) fn widen_holes(coarse: u16) -> u64 {
    const TWO_BY_TWO: u64 = 0x0303;
    let set = (0..16).filter(|bit| coarse >> bit & 1 != 0);
    set.fold(0, |holes, bit| {
        holes | TWO_BY_TWO << (bit / 4 * 16 + bit % 4 * 2)
    })
}

/// What a body of liquid is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Liquid {
    /// A river or lake.
    Water,
    /// The sea.
    Ocean,
    /// Lava.
    Magma,
    /// Slime.
    Slime,
    /// A row of [`LiquidType`](crate::dbc::LiquidType).
    Type(u32),
}

impl Liquid {
    /// Files number or flag the four plain kinds in this order.
    pub(crate) const PLAIN: [Self; 4] = [Self::Water, Self::Ocean, Self::Magma, Self::Slime];

    /// The kinds whose bit is set among the lowest four of `flags`.
    pub(crate) fn flagged(flags: u32) -> impl Iterator<Item = Self> {
        let set = (0..4).filter(move |bit| flags >> bit & 1 != 0);
        set.map(|bit| Self::PLAIN[bit])
    }
}

#[cfg(test)]
mod tests {
    use super::widen_holes;

    #[test]
    fn a_coarse_hole_covers_four_cells() {
        assert_eq!(widen_holes(1 << 1), 0x0C0C);
        assert_eq!(widen_holes(1 << 12), 0x0303 << 48);
        assert_eq!(widen_holes(u16::MAX), u64::MAX);
    }
}
