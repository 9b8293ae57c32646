//! Which server to imitate. What each one does is described in `behaviour`.

use alloc::format;
use core::fmt;
use core::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::spelling::deserialize_from_text;
use crate::world::Table;
use crate::{ParseError, World};

/// A server's phasing rules.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rules {
    /// Firelands Next: `phase_area` and four condition types, rebuilt on every change.
    #[default]
    Firelands,
    /// TrinityCore 4.3.4: every condition type, `spell_area` and terrain swaps, edited in place.
    Trinity,
    /// AzerothCore 3.3.5: phase masks, with `spell_area`.
    AzerothCore,
    /// TrinityCore 3.3.5: phase masks, with that project's quest chains and conditions.
    #[serde(rename = "trinity-335")]
    Trinity335,
    /// cMaNGOS: phase masks, a tree of conditions, and `spell_area` at accepting and turning in.
    CMangos,
    /// TrinityCore's master and Cataclysm Classic: objectives, spawn tracking and rare re-checks.
    #[serde(rename = "trinity-master")]
    TrinityMaster,
}

impl Rules {
    /// The rule set that the loaded tables were written for, and the sign of it. For tables that
    /// fit none, it is the nearest; see [`Options::detect`].
    pub fn detect(world: &World) -> (Self, &'static str) {
        if let Some(found) = world.extras.detected {
            found
        } else if world.has(Table::ServerGroups) {
            (Self::Firelands, "there is a phase_x_phase_group table")
        } else if world.spawns_use_masks {
            (Self::AzerothCore, "spawns have phaseMask and no PhaseId")
        } else if world.has(Table::SpellAreas) {
            (Self::Trinity, "there is a spell_area table")
        } else if world.has(Table::TerrainSwaps) {
            (Self::Trinity, "there is a terrain_swap_defaults table")
        } else {
            (Self::Firelands, "no table points to another rule set")
        }
    }

    /// Its name on the command line and in files.
    pub fn name(self) -> &'static str {
        self.behaviour().name
    }
}

/// How area triggers are measured and fired.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TriggerRules {
    /// Box sizes are full lengths; a trigger fires on entry, if phases and requirements allow.
    #[default]
    Trinity,
    /// Box sizes are half-extents; the first teleport that holds the player fires at once.
    OpenRealm,
}

impl TriggerRules {
    /// Every convention.
    pub const ALL: &[Self] = &[Self::Trinity, Self::OpenRealm];

    /// Its name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Trinity => "trinity",
            Self::OpenRealm => "open-realm",
        }
    }
}

/// Everything that selects a server's behaviour.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// The phasing rules.
    pub rules: Rules,
    /// The trigger convention.
    pub triggers: TriggerRules,
    /// Under [`Rules::Firelands`], follow the server's code where it falls short of its manual:
    /// it reads the wrong SpellEffect fields and misses some refreshes.
    pub as_shipped: bool,
    /// The database is that of a server which no rule set imitates, and nobody has picked one, so
    /// no verdict is certain.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    pub is_guess: bool,
}

impl Options {
    /// The rules that the loaded tables point to, as a guess if they fit none.
    pub fn detect(world: &World) -> Self {
        Self {
            is_guess: world.extras.misfit.is_some(),
            ..Self::new(Rules::detect(world).0)
        }
    }

    /// `rules` as documented, with the default trigger convention.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            ..Self::default()
        }
    }
}

/// Gives an enum with `ALL` and `name` its text form.
macro_rules! spelled_by_name {
    ($type:ty, $what:literal) => {
        impl fmt::Display for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(self.name())
            }
        }

        deserialize_from_text!($type);

        impl FromStr for $type {
            type Err = ParseError;

            fn from_str(text: &str) -> Result<Self, ParseError> {
                let found = Self::ALL
                    .iter()
                    .find(|one| one.name().eq_ignore_ascii_case(text));
                found.copied().ok_or_else(|| {
                    let names: alloc::vec::Vec<_> =
                        Self::ALL.iter().map(|one| one.name()).collect();
                    ParseError::new(format!(
                        "`{text}` is not {}; use {}",
                        $what,
                        names.join(", ")
                    ))
                })
            }
        }
    };
}

spelled_by_name!(Rules, "a rule set");
spelled_by_name!(TriggerRules, "a trigger convention");
