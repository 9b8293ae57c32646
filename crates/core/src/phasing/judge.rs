//! The verdict on a spawn. It and its explanation come from the same pass over the same gates
//! (`WorldObject::CanSeeOrDetect`).

use alloc::vec::Vec;

use super::{Phasing, Wildcard};
use crate::behaviour::PhaseModel;
use crate::shift::{flag, mask_phases};
use crate::world::Invisibility;
use crate::{
    Absence, EventId, Gated, PhaseId, PhaseKind, PhaseShift, Player, Profile, Realm, Sight, Truth,
    Verdict,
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
    /// The player must meet its visibility conditions, GM or not.
    Conditions(Gated),
    /// Only phases hide a transport or a destructible building.
    AlwaysShown,
    /// It must not be despawned.
    Spawned,
    /// Neither a script nor the server's code may have hidden it from all but GMs.
    Shown,
    /// A ghost sees the living only near the corpse.
    Living,
    /// The player must be close in front of what is in stealth.
    Stealth,
    /// It must have or detect this type of invisibility, which the player has.
    PlayerInvisible(u32),
    /// The server must pick an entry or difficulty in which it is seen.
    Variant,
    /// No column that is not known may decide.
    Unread,
    /// The player must hold this personal phase, GM or not.
    Personal(PhaseId),
    /// The spawn's tracking, group or link must allow it. The number tells which of its own.
    Proviso(usize),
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
        self.test_variants(realm, player, profile, &mut |_, _| {})
    }

    /// The same verdict, with its reasons.
    pub fn judge(&self, realm: &Realm, player: &Player, profile: &Profile) -> Judgement {
        let mut gates = Vec::new();
        let verdict = self.test_variants(realm, player, profile, &mut |gate, truth| {
            gates.push((gate, truth))
        });
        Judgement { verdict, gates }
    }

    /// Whether the player's shift sees `other`, whichever way the doubtful phases fall.
    pub fn sees(&self, realm: &Realm, other: &PhaseShift) -> Truth {
        let sees = |own: &PhaseShift| own.sight(other, realm.sight_rule()).sees();
        let with =
            |phases: &[PhaseId]| sees(&realm.held_shift(phases.iter().copied(), self.shift.flags));
        let certain = sees(&self.shift);
        // The test turns on sharing a phase and on being unphased, and one doubt can flip either.
        // So if no single doubt changes the answer, no set of them does.
        let wild = self.wild_phases(realm, other).into_iter();
        let mut wild = wild.map(|extra| [&self.held[..], &[extra]].concat());
        let is_doubtful = self.alternatives.iter().any(|held| with(held) != certain)
            || wild.any(|held| with(&held) != certain);
        let is_doubtful = is_doubtful || self.turns_on_kinds(realm, &with, certain);
        let may_see_all = self.possibly_always_visible || self.may_be_always_visible(realm);
        if is_doubtful || may_see_all && !certain {
            return Truth::Unknown;
        }
        certain.into()
    }

    /// Whether the answer would be another if the held phases whose flags are not loaded were cosmetic.
    fn turns_on_kinds(
        &self,
        realm: &Realm,
        sees: &impl Fn(&[PhaseId]) -> bool,
        certain: bool,
    ) -> bool {
        let is_cosmetic = |&(phase, kind): &(PhaseId, PhaseKind)| {
            kind == PhaseKind::Cosmetic || realm.may_be_cosmetic(phase)
        };
        realm.behaviour().shifts.has_many_cosmetic
            && !self.shift.has_flag(flag::UNPHASED)
            && self.shift.phases.iter().all(is_cosmetic)
            && sees(&[&self.held[..], &[realm.default_phase()]].concat()) != certain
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

    fn test_variants(
        &self,
        realm: &Realm,
        player: &Player,
        profile: &Profile,
        note: &mut dyn FnMut(Gate, Truth),
    ) -> Verdict {
        let variants = profile
            .variants
            .iter()
            .filter(|variant| !realm.difficulty_in(player, variant.difficulties).is_no());
        let first = variants
            .clone()
            .next()
            .map_or(profile, |variant| &variant.profile);
        let mut verdicts = variants.map(|variant| self.verdict(realm, player, &variant.profile));
        let own = verdicts.next();
        if verdicts.any(|other| Some(other) != own) {
            note(Gate::Variant, Truth::Unknown);
            return Verdict::Undetermined;
        }
        let mut seen = Truth::Yes;
        let mut test = |gate, truth: Truth| {
            // What is not known could overrule a gate that fails, as well as add one.
            let truth = if first.unread {
                truth | Truth::Unknown
            } else {
                truth
            };
            note(gate, truth);
            seen = seen & truth;
        };
        if first.unread {
            test(Gate::Unread, Truth::Unknown);
        }
        test_presence(realm, player, first, &mut test);
        self.test_sight(realm, player, first, &mut test);
        seen.into()
    }

    fn test_sight(
        &self,
        realm: &Realm,
        player: &Player,
        profile: &Profile,
        test: &mut impl FnMut(Gate, Truth),
    ) {
        if player.gm {
            test(Gate::GmTag, Truth::Yes);
        } else {
            let sight = profile
                .shift
                .as_ref()
                .map(|shift| self.shift.sight(shift, realm.sight_rule()));
            test(Gate::Phases(sight), self.sees_profile(realm, profile));
        }
        if let Some(phase) = profile.personal.filter(|_| player.gm) {
            test(Gate::Personal(phase), self.holds(phase));
        }
        for (at, proviso) in profile.provisos.iter().enumerate() {
            test(
                Gate::Proviso(at),
                realm.meets(&proviso.clause, player, self.holding()),
            );
        }
        if profile.always_shown {
            return test(Gate::AlwaysShown, Truth::Yes);
        }
        if let Some(list) = profile.conditions {
            test(
                Gate::Conditions(list),
                realm
                    .evaluate(realm.conditions(list), player, self.holding())
                    .truth,
            );
        }
        // A GM sees a game object that waits to be spawned.
        if let Some(spawned) = profile.spawned
            && (profile.is_creature || !player.gm)
        {
            test(Gate::Spawned, spawned);
        }
        if player.gm {
            return;
        }
        if let Some(shown) = profile.shown {
            test(Gate::Shown, shown);
        }
        if profile.ghost_only {
            test(Gate::GhostOnly, player.is_dead().into());
        } else if player.is_dead() && profile.is_creature && !profile.seen_by_ghosts {
            test(Gate::Living, Truth::No);
        }
        if realm.behaviour().sight.any_detection {
            // Whichever of the two sees through the other, they see each other.
            let (mut gates, mut seen) = (Vec::new(), Truth::No);
            self.test_invisibility(realm, player, profile, &mut |gate, truth| {
                gates.push(gate);
                seen = seen | truth;
            });
            gates.into_iter().for_each(|gate| test(gate, seen));
        } else {
            self.test_invisibility(realm, player, profile, test);
        }
        if profile.stealthed {
            test(Gate::Stealth, Truth::Unknown);
        }
    }

    /// `WorldObject::CanDetectInvisibilityOf`.
    fn test_invisibility(
        &self,
        realm: &Realm,
        player: &Player,
        profile: &Profile,
        test: &mut impl FnMut(Gate, Truth),
    ) {
        let certain = profile.invisibility.iter().map(|&one| (one, Truth::No));
        for (needed, may_be_gone) in certain.chain(
            profile
                .doubtful_invisibility
                .iter()
                .map(|&one| (one, Truth::Unknown)),
        ) {
            let (held, detected) = self.detects(realm, player, needed);
            let same = own_invisibility(realm, player)
                .filter(|_| realm.behaviour().sight.mutual_invisibility)
                .filter(|(own, _)| own.kind == needed.kind && own.value != 0 && needed.value != 0);
            test(
                Gate::Invisible(needed, held),
                detected | may_be_gone | Truth::any(same.map(|(_, has)| has)),
            );
        }
        if profile.unknown_aura {
            test(Gate::UnknownAura, Truth::Unknown);
        }
        if profile.is_creature {
            for (own, has) in own_invisibility(realm, player) {
                let detects = Truth::from(profile.detects.contains(&own.kind))
                    | Truth::Unknown & profile.unknown_aura.into();
                test(Gate::PlayerInvisible(own.kind), !has | detects);
            }
        }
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
        let may_be_revealed = || {
            seen.is_no()
                && profile
                    .provoked_shifts
                    .iter()
                    .any(|shift| !self.sees(realm, shift).is_no())
        };
        if !settled || profile.any_phase || may_be_revealed() {
            Truth::Unknown
        } else {
            seen
        }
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

/// The player's own invisibility, on a server where that bears on what the player sees.
fn own_invisibility<'a>(
    realm: &'a Realm,
    player: &'a Player,
) -> impl Iterator<Item = (Invisibility, Truth)> + 'a {
    let auras = if realm.behaviour().sight.blinds_the_invisible {
        &player.auras[..]
    } else {
        &[]
    };
    auras.iter().flat_map(move |aura| {
        let effects = realm.effects(aura.spell).into_iter().flatten();
        effects
            .filter_map(move |effect| Some((effect.invisibility()?, player.has_aura(aura.spell))))
    })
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
        test(Gate::Difficulty(mask), realm.difficulty_in(player, mask));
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
