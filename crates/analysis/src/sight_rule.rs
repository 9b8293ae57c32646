//! What each [`Gate`] asks of a player, in terms that a solver can work backwards from.
//!
//! Lint and diff turn a [`Requirement`] into a formula, and `how` walks it to find why a spawn is
//! hidden. A new gate is one arm of [`Requirement::of_gate`]. Until then it is undetermined.

use phasescope_core::unstable::{Clause, ProvisoKind};
use phasescope_core::{
    Gate, PhaseId, PhaseKind, PhaseShift, Phasing, Player, Profile, Realm, Test, Truth, flag,
};

use crate::logic::{Fact, Formula};
use crate::sources::Grant;

/// Holds for every player who passes a gate, and maybe for others.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Requirement {
    All(Vec<Requirement>),
    Any(Vec<Requirement>),
    Has(Grant),
    HasStoryPhase,
    HasNone(Phases),
    /// A condition on the player's quests, traits, auras or place.
    Player(Formula),
    /// A state that comes and goes whatever the story does, such as a game event.
    Occasion(Formula),
    /// No player can change it.
    Chance,
    /// It fails until a script, or the end of an aura, changes that.
    Scripted,
    /// A gate that is not described here, or whose data is not loaded.
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Phases {
    Listed(Vec<PhaseId>),
    /// Those that take a player out of the ordinary world: all but the default and the cosmetic.
    Story,
}

impl Requirement {
    /// Of every gate of a profile.
    pub fn of_profile(realm: &Realm, profile: &Profile) -> Self {
        // Any player without the GM tag is tested at the same gates.
        let gates = Phasing::default()
            .judge(realm, &Player::default(), profile)
            .gates;
        let of_gate = |(gate, _)| Self::of_gate(realm, profile, gate);
        Self::All(gates.into_iter().map(of_gate).collect())
    }

    pub fn of_gate(realm: &Realm, profile: &Profile, gate: Gate) -> Self {
        match gate {
            Gate::Absent(_) => Self::Player(Formula::FALSE),
            Gate::Difficulty(mask) => Self::Occasion(Fact::Difficulty.among(mask.into()).into()),
            Gate::RemovedByEvent(event) => Self::Occasion(Fact::Event(event).is(0).into()),
            Gate::BroughtByEvent => {
                let bringing = profile.events.iter().filter(|(_, removes)| !removes);
                let running = bringing.map(|&(event, _)| Fact::Event(event).is(1).into());
                Self::Occasion(Formula::Any(running.collect()))
            }
            Gate::GhostOnly => Self::Occasion(Formula::Open(Test::Alive, true)),
            Gate::Living => Self::Occasion(Formula::Open(Test::Alive, false)),
            Gate::Conditions(list) => {
                Self::Player(Formula::conditions(realm, realm.conditions(list)))
            }
            Gate::Proviso(at) => match (profile.provisos[at].kind, &profile.provisos[at].clause) {
                (_, Clause::Unknown(_)) => Self::Chance,
                (ProvisoKind::Tracking, clause) => Self::Player(Formula::clause(realm, clause)),
                (_, clause) => Self::Occasion(Formula::clause(realm, clause)),
            },
            Gate::AlwaysShown | Gate::GmTag => Self::Player(Formula::TRUE),
            Gate::Spawned if profile.spawned == Some(Truth::No) => Self::Scripted,
            Gate::Shown if profile.shown == Some(Truth::No) => Self::Scripted,
            Gate::PlayerInvisible(_) => Self::Scripted,
            Gate::Pool
            | Gate::SpawnGroup
            | Gate::UnknownAura
            | Gate::Spawned
            | Gate::Shown
            | Gate::Stealth
            | Gate::Variant
            | Gate::Unread => Self::Chance,
            Gate::Invisible(needed, _) if profile.doubtful_invisibility.contains(&needed) => {
                Self::Any(vec![Self::Has(Grant::Detection(needed.kind)), Self::Chance])
            }
            Gate::Phases(_) => Self::of_phases(realm, profile),
            Gate::Invisible(needed, _) => Self::Has(Grant::Detection(needed.kind)),
            _ => Self::Unknown,
        }
    }

    /// Of [`Gate::Phases`].
    pub fn of_phases(realm: &Realm, profile: &Profile) -> Self {
        let mut ways = vec![match &profile.shift {
            Some(shift) => Self::of_shift(realm, shift),
            None => Self::Unknown,
        }];
        ways.extend(
            profile
                .scripted_shifts
                .iter()
                .chain(&profile.provoked_shifts)
                .map(|shift| Self::of_shift(realm, shift)),
        );
        if profile.any_phase {
            ways.push(Self::Unknown);
        }
        ways.push(Self::Has(Grant::AlwaysVisible));
        Self::Any(ways)
    }

    /// [`PhaseShift::sight`], for a player's shift against a spawn's.
    fn of_shift(realm: &Realm, spawn: &PhaseShift) -> Self {
        if spawn.has_flag(flag::ALWAYS_VISIBLE) {
            return Self::Player(Formula::TRUE);
        }
        let default = realm.default_phase();
        if spawn.has_flag(flag::INVERSE) {
            let mut excluded: Vec<PhaseId> = spawn.ids().collect();
            if spawn.has_flag(flag::NO_COSMETIC) {
                excluded.retain(|&phase| !is_cosmetic(realm, phase));
            }
            let mut parts = Vec::new();
            if spawn.has_flag(flag::INVERSE_UNPHASED) {
                parts.push(Self::HasStoryPhase);
                if default_phase_unphases(realm) {
                    excluded.push(default);
                }
            }
            parts.push(Self::HasNone(Phases::Listed(excluded)));
            return Self::All(parts);
        }
        let has = |phase| Self::Has(Grant::Phase(phase));
        let mut ways: Vec<Self> = spawn.ids().map(has).collect();
        if spawn.has_flag(flag::UNPHASED) || spawn.holds(default) {
            if !spawn.holds(default) && default_phase_unphases(realm) {
                ways.push(has(default));
            }
            ways.push(Self::HasNone(Phases::Story));
        }
        Self::Any(ways)
    }

    /// Everything in it but `All` and `Any`.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    /// Whether phases or auras can decide it.
    pub fn reads_grants(&self) -> bool {
        let reads = |leaf| {
            matches!(
                leaf,
                &Self::Has(_) | &Self::HasStoryPhase | &Self::HasNone(_)
            )
        };
        self.leaves().into_iter().any(reads)
    }

    /// The grants that it names, to have or to lack.
    pub fn grants(&self) -> Vec<Grant> {
        let named = |leaf: &Self| match leaf {
            Self::Has(grant) => vec![*grant],
            Self::HasNone(Phases::Listed(phases)) => {
                phases.iter().copied().map(Grant::Phase).collect()
            }
            _ => Vec::new(),
        };
        self.leaves().into_iter().flat_map(named).collect()
    }

    /// Whether gaining `grant` can help to meet it.
    pub fn asks_for(&self, realm: &Realm, grant: Grant) -> bool {
        match (self, grant) {
            (Self::All(parts) | Self::Any(parts), _) => {
                parts.iter().any(|part| part.asks_for(realm, grant))
            }
            (Self::Has(wanted), _) => *wanted == grant,
            (Self::HasStoryPhase, Grant::Phase(phase)) => Phases::Story.contains(realm, phase),
            _ => false,
        }
    }
}

impl Phases {
    pub fn contains(&self, realm: &Realm, phase: PhaseId) -> bool {
        match self {
            Self::Listed(phases) => phases.contains(&phase),
            Self::Story => phase != realm.default_phase() && !is_cosmetic(realm, phase),
        }
    }
}

fn is_cosmetic(realm: &Realm, phase: PhaseId) -> bool {
    realm.held_shift([phase], 0).phases[0].1 == PhaseKind::Cosmetic
}

/// Whether a player who holds the default phase counts as unphased whatever else they hold.
fn default_phase_unphases(realm: &Realm) -> bool {
    let default = realm.default_phase();
    let with_another = realm.held_shift([default, PhaseId(default.0 + 1)], 0);
    with_another.has_flag(flag::UNPHASED)
}
