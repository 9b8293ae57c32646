//! The verdict on a spawn. It and its explanation come from the same pass over the same gates.

use alloc::vec::Vec;

use super::{Phasing, Wildcard};
use crate::behaviour::PhaseModel;
use crate::shift::{flag, mask_phases};
use crate::world::Invisibility;
use crate::{
    Absence, EventId, PhaseId, PhaseShift, Player, Profile, Realm, Sight, Truth, Verdict,
    mask_allows,
};

/// One thing that must hold for a player to see a spawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gate {
    /// The server never spawns it.
    Absent(Absence),
    /// The player's difficulty must be in this mask.
    Difficulty(u32),
    /// One of the events that bring it must be running. Those are the profile's other events.
    BroughtByEvent,
    /// This event must not be running.
    RemovedByEvent(EventId),
    /// Its pool must have picked it.
    Pool,
    /// A script must have spawned its group.
    SpawnGroup,
    /// The GM tag sees every phase.
    GmTag,
    /// The shifts must see each other. This is how the certain phases alone compare, if the
    /// spawn's are known.
    Phases(Option<Sight>),
    /// The player must be dead.
    GhostOnly,
    /// The player must detect this invisibility; the number is the detection held, if any.
    Invisible(Invisibility, Option<i32>),
    /// None of its auras with unknown effects may be an invisibility.
    UnknownAura,
}

/// A verdict with every gate that was tested for it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// Visible when every gate holds, hidden when one fails.
    pub verdict: Verdict,
    /// Each gate, and whether it holds.
    pub gates: Vec<(Gate, Truth)>,
}

impl Phasing {
    /// Whether the player sees spawns of this profile, range aside.
    pub fn verdict(&self, realm: &Realm, player: &Player, profile: &Profile) -> Verdict {
        self.test_gates(realm, player, profile, |_, _| {})
    }

    /// The same verdict, with its reasons.
    pub fn judge(&self, realm: &Realm, player: &Player, profile: &Profile) -> Judgement {
        let mut gates = Vec::new();
        let verdict = self.test_gates(realm, player, profile, |gate, truth| {
            gates.push((gate, truth))
        });
        Judgement { verdict, gates }
    }

    /// Whether the player's shift sees `other`, whichever way the doubtful phases fall.
    pub fn sees(&self, realm: &Realm, other: &PhaseShift) -> Truth {
        let sees = |own: &PhaseShift| own.sight(other, realm.sight_rule()).sees();
        let with = |extra: PhaseId| {
            sees(&realm.held_shift(self.held.iter().copied().chain([extra]), self.shift.flags))
        };
        let certain = sees(&self.shift);
        // The test turns on sharing a phase and on being unphased, and one phase can flip either.
        // So if no single doubtful phase changes the answer, no set of them does.
        let mut doubtful = self
            .possible
            .iter()
            .copied()
            .chain(self.wild_phases(realm, other));
        let may_see_all = self.possibly_always_visible || self.may_be_always_visible(realm);
        if doubtful.any(|extra| with(extra) != certain) || may_see_all && !certain {
            return Truth::Unknown;
        }
        certain.into()
    }

    /// The phases worth trying for a wildcard: the other's own, the ordinary one, and a stranger.
    fn wild_phases(&self, realm: &Realm, other: &PhaseShift) -> Vec<PhaseId> {
        if self.wildcards.is_empty() {
            return Vec::new();
        }
        let stranger = mask_phases(u32::MAX)
            .find(|&phase| !other.holds(phase) && phase != realm.default_phase());
        other
            .ids()
            .chain([realm.default_phase()])
            .chain(stranger)
            .collect()
    }

    fn may_be_always_visible(&self, realm: &Realm) -> bool {
        realm.behaviour().phases == PhaseModel::List && self.has_unknown_spell()
    }

    fn has_unknown_spell(&self) -> bool {
        self.wildcards
            .iter()
            .any(|wildcard| matches!(wildcard, Wildcard::Spell(_)))
    }

    fn test_gates(
        &self,
        realm: &Realm,
        player: &Player,
        profile: &Profile,
        mut note: impl FnMut(Gate, Truth),
    ) -> Verdict {
        let mut seen = Truth::Yes;
        let mut test = |gate, truth| {
            note(gate, truth);
            seen = seen & truth;
        };
        test_presence(realm, player, profile, &mut test);
        if player.gm {
            test(Gate::GmTag, Truth::Yes);
            return seen.into();
        }
        let sight = profile
            .shift
            .as_ref()
            .map(|shift| self.shift.sight(shift, realm.sight_rule()));
        test(Gate::Phases(sight), self.sees_profile(realm, profile));
        if profile.ghost_only {
            test(Gate::GhostOnly, Truth::No);
        }
        for &invisibility in &profile.invisibility {
            let (held, truth) = self.detects(realm, player, invisibility);
            test(Gate::Invisible(invisibility, held), truth);
        }
        if profile.unknown_aura {
            test(Gate::UnknownAura, Truth::Unknown);
        }
        seen.into()
    }

    fn sees_profile(&self, realm: &Realm, profile: &Profile) -> Truth {
        let Some(shift) = &profile.shift else {
            return self
                .shift
                .has_flag(flag::ALWAYS_VISIBLE)
                .then_some(true)
                .into();
        };
        let seen = self.sees(realm, shift);
        let settled = profile
            .scripted_shifts
            .iter()
            .all(|scripted| self.sees(realm, scripted) == seen);
        if settled { seen } else { Truth::Unknown }
    }

    /// The player's certain detection of one type, and whether it is or may be enough.
    fn detects(
        &self,
        realm: &Realm,
        player: &Player,
        needed: Invisibility,
    ) -> (Option<i32>, Truth) {
        let total = |doubtful_too: bool| {
            let auras = player
                .auras
                .iter()
                .filter(|aura| aura.certain || doubtful_too);
            let effects = auras.filter_map(|aura| realm.effects(aura.spell)).flatten();
            let detection = effects.filter_map(|effect| effect.detection());
            let of_type = detection.filter(|detection| detection.kind == needed.kind);
            of_type
                .map(|detection| detection.value)
                .reduce(i32::saturating_add)
        };
        let held = total(false);
        let may_detect = total(true) >= Some(needed.value) || self.has_unknown_spell();
        let truth = if held >= Some(needed.value) {
            Truth::Yes
        } else {
            (!may_detect).then_some(false).into()
        };
        (held, truth)
    }
}

/// The gates that decide whether the spawn is in the world at all.
fn test_presence(
    realm: &Realm,
    player: &Player,
    profile: &Profile,
    test: &mut impl FnMut(Gate, Truth),
) {
    if let Some(absence) = profile.absence {
        test(Gate::Absent(absence), Truth::No);
    }
    if let Some(mask) = profile.difficulties {
        test(
            Gate::Difficulty(mask),
            mask_allows(mask, realm.difficulty(player) + 1).into(),
        );
    }
    let mut brought = None;
    for &(event, removes) in &profile.events {
        let running = player.events.contains(&event);
        if removes {
            test(Gate::RemovedByEvent(event), (!running).into());
        } else {
            brought = brought.max(Some(running));
        }
    }
    if let Some(brought) = brought {
        test(Gate::BroughtByEvent, brought.into());
    }
    if profile.pooled {
        test(Gate::Pool, Truth::Unknown);
    }
    if profile.manual {
        test(Gate::SpawnGroup, Truth::Unknown);
    }
}
