//! A phase shift, which every player and spawn carries, and the test of whether two see each other.

use alloc::vec::Vec;

use crate::PhaseId;

/// The phase of the ordinary world since Cataclysm.
pub const DEFAULT_PHASE: PhaseId = PhaseId(169);

/// The bits of [`PhaseShift::flags`].
pub mod flag {
    /// Sees, and is seen by, everyone.
    pub const ALWAYS_VISIBLE: u32 = 0x01;
    /// Sees those who share none of its phases.
    pub const INVERSE: u32 = 0x02;
    /// With [`INVERSE`]: does not see the unphased.
    pub const INVERSE_UNPHASED: u32 = 0x04;
    /// Sees everyone else who is unphased.
    pub const UNPHASED: u32 = 0x08;
    /// Cosmetic phases do not count against others who have this too.
    pub const NO_COSMETIC: u32 = 0x10;
}

/// How TrinityCore treats a phase, from its Phase.dbc flags.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PhaseKind {
    /// Counts for everyone.
    #[default]
    Normal,
    /// Does not take its holder out of the ordinary world.
    Cosmetic,
    /// Counts only between shifts of one owner.
    Personal,
}

impl PhaseKind {
    /// The kind that these Phase.dbc flags give.
    pub fn from_flags(flags: u32) -> Self {
        if flags & 0x10 != 0 {
            Self::Cosmetic
        } else if flags & 0x20 != 0 {
            Self::Personal
        } else {
            Self::Normal
        }
    }
}

/// Flags, a set of phases and an owner. A phase mask is a shift with one phase per bit.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct PhaseShift {
    /// See [`flag`].
    pub flags: u32,
    /// In the server's order, without repeats.
    pub phases: Vec<(PhaseId, PhaseKind)>,
    /// The guid that personal phases belong to; 0 for none.
    pub owner: u64,
}

/// One server's version of the visibility test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SightRule {
    /// Every shared phase counts.
    Firelands,
    /// Cosmetic and personal phases count only sometimes.
    Trinity,
    /// TrinityCore until 2020, where any phase that an inverse shift lacks reveals it.
    Trinity2020,
}

/// The step of the visibility test that decided.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sight {
    /// Seen: both are unphased.
    BothUnphased,
    /// Seen: one is always visible.
    AlwaysVisible,
    /// Seen: both are inverse.
    BothInverse,
    /// Seen: they share this phase.
    Shared(PhaseId),
    /// Not seen: they share no phase that counts.
    NothingShared,
    /// Not seen: one is inverse and excludes the unphased, which the other is.
    InverseOfUnphased,
    /// Not seen: one is inverse and the other holds its phases, this one among them.
    InverseOf(Option<PhaseId>),
    /// Seen: one is inverse and the other is outside its phases.
    OutsideInverse,
}

impl Sight {
    /// Whether the two see each other.
    pub fn sees(self) -> bool {
        !matches!(
            self,
            Self::NothingShared | Self::InverseOfUnphased | Self::InverseOf(_)
        )
    }
}

impl PhaseShift {
    /// A shift with no owner.
    pub fn new(flags: u32, phases: Vec<(PhaseId, PhaseKind)>) -> Self {
        Self {
            flags,
            phases,
            owner: 0,
        }
    }

    /// Whether a bit of [`flag`] is set.
    pub fn has_flag(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// Whether it holds `phase`.
    pub fn holds(&self, phase: PhaseId) -> bool {
        self.ids().any(|held| held == phase)
    }

    /// Its phases, in the server's order.
    pub fn ids(&self) -> impl Iterator<Item = PhaseId> + Clone + '_ {
        self.phases.iter().map(|&(id, _)| id)
    }

    /// The shift as a phase mask, where its phases are bits.
    pub fn mask(&self) -> u32 {
        if self.has_flag(flag::ALWAYS_VISIBLE) {
            return u32::MAX;
        }
        self.ids().fold(0, |mask, bit| mask | bit.0)
    }

    /// Whether this shift sees `other`, and why.
    pub fn sight(&self, other: &Self, rule: SightRule) -> Sight {
        let (both, either) = (self.flags & other.flags, self.flags | other.flags);
        if both & flag::UNPHASED != 0 {
            return Sight::BothUnphased;
        }
        if either & flag::ALWAYS_VISIBLE != 0 {
            return Sight::AlwaysVisible;
        }
        if both & flag::INVERSE != 0 {
            return Sight::BothInverse;
        }

        let has_kinds = rule != SightRule::Firelands;
        let skip_cosmetic = has_kinds && both & flag::NO_COSMETIC != 0;
        let counts = |kind| !(skip_cosmetic && kind == PhaseKind::Cosmetic);
        if either & flag::INVERSE == 0 {
            let skip_personal = has_kinds && self.owner != other.owner;
            let counts = |kind| counts(kind) && !(skip_personal && kind == PhaseKind::Personal);
            let shared = self.find(|id, kind| counts(kind) && other.holds(id));
            return shared.map_or(Sight::NothingShared, Sight::Shared);
        }

        let (inverse, normal) = if self.has_flag(flag::INVERSE) {
            (self, other)
        } else {
            (other, self)
        };
        let unphased = normal.has_flag(flag::UNPHASED);
        let excludes_unphased = inverse.has_flag(flag::INVERSE_UNPHASED);
        let shared = normal.find(|id, kind| counts(kind) && inverse.holds(id));
        if rule == SightRule::Trinity2020 {
            let unshared = normal.find(|id, kind| counts(kind) && !inverse.holds(id));
            let outside = unphased && !excludes_unphased || unshared.is_some();
            return if outside {
                Sight::OutsideInverse
            } else {
                Sight::InverseOf(shared)
            };
        }
        match shared {
            _ if unphased && excludes_unphased => Sight::InverseOfUnphased,
            Some(_) => Sight::InverseOf(shared),
            None => Sight::OutsideInverse,
        }
    }

    fn find(&self, wanted: impl Fn(PhaseId, PhaseKind) -> bool) -> Option<PhaseId> {
        self.phases
            .iter()
            .find(|&&(id, kind)| wanted(id, kind))
            .map(|&(id, _)| id)
    }
}

/// The set bits of a phase mask, as phases.
pub fn mask_phases(mask: u32) -> impl Iterator<Item = PhaseId> {
    (0..32)
        .map(|bit| PhaseId(1 << bit))
        .filter(move |bit| mask & bit.0 != 0)
}
