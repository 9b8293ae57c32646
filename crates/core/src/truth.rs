//! Three-valued logic, for answers that something not loaded or not simulated can decide.

use core::fmt;
use core::ops::{BitAnd, BitOr, Not};

use serde::{Deserialize, Serialize};

/// Yes, no, or a question that the loaded data cannot settle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Truth {
    /// Certainly not.
    No,
    /// Either is possible.
    Unknown,
    /// Certainly.
    Yes,
}

impl Truth {
    /// Whether all of them hold. True of none.
    pub fn all(truths: impl IntoIterator<Item = Self>) -> Self {
        truths.into_iter().min().unwrap_or(Self::Yes)
    }

    /// Whether one of them holds. False of none.
    pub fn any(truths: impl IntoIterator<Item = Self>) -> Self {
        truths.into_iter().max().unwrap_or(Self::No)
    }

    /// Whether it certainly holds.
    pub fn is_yes(self) -> bool {
        self == Self::Yes
    }

    /// Whether it certainly does not.
    pub fn is_no(self) -> bool {
        self == Self::No
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

impl From<Option<bool>> for Truth {
    fn from(holds: Option<bool>) -> Self {
        holds.map_or(Self::Unknown, Self::from)
    }
}

impl BitAnd for Truth {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.min(other)
    }
}

impl BitOr for Truth {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.max(other)
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Unknown => Self::Unknown,
            Self::Yes => Self::No,
        }
    }
}

/// Whether a player sees a spawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The server does not show it.
    Hidden,
    /// Something that is not loaded or not simulated decides.
    Undetermined,
    /// The server shows it, when in range.
    Visible,
}

impl From<Truth> for Verdict {
    fn from(seen: Truth) -> Self {
        match seen {
            Truth::No => Self::Hidden,
            Truth::Unknown => Self::Undetermined,
            Truth::Yes => Self::Visible,
        }
    }
}

impl From<Verdict> for Truth {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Hidden => Self::No,
            Verdict::Undetermined => Self::Unknown,
            Verdict::Visible => Self::Yes,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Hidden => "hidden",
            Self::Undetermined => "undetermined",
            Self::Visible => "visible",
        })
    }
}
