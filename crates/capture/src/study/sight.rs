//! Judges rows under the captured phases, so that a wrong phase of the player's is told once, and
//! not again for each spawn.

use phasescope_analysis::{Subject, Text, text};
use phasescope_core::world::Spawn;
use phasescope_core::{
    DEFAULT_PHASE, Gate, PhaseKind, PhaseShift, Profile, Realm, Session, Truth, flag,
};

use crate::Shift;

/// Whether a player with the captured phases sees `other`.
pub(crate) fn sees(realm: &Realm, shift: &Shift, other: &PhaseShift) -> Truth {
    let with = |flags| {
        let phases = shift.phases.iter().map(|&phase| (phase, PhaseKind::Normal));
        PhaseShift::new(flags, phases.collect())
            .sight(other, realm.sight_rule())
            .sees()
    };
    match shift.flags {
        Some(flags) => with(flags).into(),
        None if with(0) == with(flag::UNPHASED) => with(0).into(),
        None => Truth::Unknown,
    }
}

pub(crate) fn profile_sees(realm: &Realm, shift: &Shift, profile: &Profile) -> Truth {
    let Some(own) = profile
        .shift
        .as_ref()
        .filter(|_| !profile.any_phase && !profile.unread)
    else {
        return Truth::Unknown;
    };
    let seen = sees(realm, shift, own);
    let provoked = profile.provoked_shifts.iter().filter(|_| seen.is_no());
    let mut others = profile.scripted_shifts.iter().chain(provoked);
    if others.all(|other| sees(realm, shift, other) == seen) {
        seen
    } else {
        Truth::Unknown
    }
}

pub(crate) fn row_sees(realm: &Realm, shift: &Shift, row: &Spawn) -> Truth {
    profile_sees(realm, shift, &realm.profile(row))
}

/// Whether all but phases lets the player see it. A capture does not tell the game events, the
/// difficulty, or what the player did to set scripts off.
pub(crate) fn passes_other_gates(session: &Session, profile: &Profile) -> Truth {
    let (realm, player) = (session.realm(), session.player());
    let is_instance = || {
        let map = realm.world().maps.get(&player.map);
        map.is_none_or(|map| map.instance_type != 0)
    };
    let gates = session.phasing().judge(realm, player, profile).gates;
    Truth::all(gates.into_iter().map(|(gate, truth)| match gate {
        Gate::Phases(_) => Truth::Yes,
        Gate::BroughtByEvent | Gate::RemovedByEvent(_) => Truth::Unknown,
        Gate::Difficulty(mask) if mask != 0 && !truth.is_yes() && is_instance() => Truth::Unknown,
        Gate::Spawned | Gate::Shown => truth | Truth::Unknown,
        _ => truth,
    }))
}

/// Each phase and terrain swap that either side has, whether the capture has it, and whether the
/// simulated player does.
pub(crate) fn holdings(session: &Session, shift: &Shift) -> Vec<(Subject, bool, Truth)> {
    let (realm, phasing) = (session.realm(), session.phasing());
    let mut phases = Vec::from_iter(shift.phases.iter().copied().chain(phasing.shift().ids()));
    phases.sort_unstable();
    phases.dedup();
    let mut holdings = Vec::from_iter(phases.into_iter().map(|phase| {
        let mut alone = PhaseShift::new(0, vec![(phase, PhaseKind::Normal)]);
        // Holding the ordinary phase and being unphased come to the same.
        if phase == DEFAULT_PHASE {
            alone.flags = flag::UNPHASED;
        }
        (
            phase.into(),
            !sees(realm, shift, &alone).is_no(),
            phasing.sees(realm, &alone),
        )
    }));
    if realm.behaviour().swaps_terrain {
        let swaps = phasing.holding().swaps;
        let is_listed = |map: &&_| swaps.iter().any(|swap| swap.0 == **map);
        let unlisted = shift.visible_maps.iter().filter(|map| !is_listed(map));
        let all = swaps
            .iter()
            .copied()
            .chain(unlisted.map(|&map| (map, Truth::No)));
        holdings.extend(
            all.map(|(map, here)| (Subject::Swap(map), shift.visible_maps.contains(&map), here)),
        );
    }
    holdings
}

/// Those of [`holdings`] that certainly differ.
pub(crate) fn mismatches(session: &Session, shift: &Shift) -> Vec<(Subject, bool)> {
    let all = holdings(session, shift).into_iter();
    all.filter(|&(_, there, here)| here == (!there).into())
        .map(|(it, there, _)| (it, there))
        .collect()
}

/// Under masks, a script's change of the player's phases is in no packet.
pub(crate) fn is_packet_stale(session: &Session) -> bool {
    session.realm().behaviour().uses_masks() && !session.phasing().scripted().is_empty()
}

/// `phases 105 and 182`, or `phase mask 5`.
pub(crate) fn in_words(realm: &Realm, shift: &Shift) -> Text {
    match realm.behaviour().uses_masks() {
        true => text!(realm; "phase mask ", mask(shift)),
        false => Text::phases(realm, shift.phases.iter().copied()),
    }
}

pub(crate) fn mask(shift: &Shift) -> u32 {
    shift.phases.iter().fold(0, |mask, bit| mask | bit.0)
}

/// A row's phase columns.
pub(crate) fn row_in_words(realm: &Realm, row: &Spawn) -> Text {
    let inverse = (row.use_flags & 2 != 0).then_some(", inverted");
    match (row.phase.0, row.group.0) {
        _ if realm.behaviour().uses_masks() => text!(realm; "phaseMask ", row.phase_mask),
        (0, 0) => text!(realm; "no phase", inverse),
        (0, _) => text!(realm; row.group, inverse),
        _ => text!(realm; row.phase, inverse),
    }
}
