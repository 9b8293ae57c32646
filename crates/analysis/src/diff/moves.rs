//! What a change does to spawns themselves: other phases, another spot or entry, the last of a kind gone.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::world::Spawn;
use phasescope_core::{PhaseShift, Realm, SpawnId, SpawnKind, flag};

use super::summary::{named, spawn_note};
use super::{Note, Versions};
use crate::{Node, Text, counted, grouped, text};

/// A spawn that moves fewer yards than this stands where it stood.
const NUDGE: f32 = 1.0;

pub(super) fn moves(versions: Versions) -> Vec<Note> {
    let [before, after] = versions.map(|reach| &reach.realm);
    let kept = after
        .world()
        .spawns
        .iter()
        .filter_map(|new| Some((before.spawn(new.id)?, new)));
    let kept: Vec<(&Spawn, &Spawn)> = kept.collect();
    let mut notes = phase_moves(versions, &kept);
    let looks = |realm: &Realm, spawn: &Spawn| realm.appearance(spawn, false);
    let differs = |&(old, new): &(&Spawn, &Spawn)| {
        (old.location, old.entry, old.other_entries) != (new.location, new.entry, new.other_entries)
            || looks(before, old) != looks(after, new)
            || before.own_range(old) != after.own_range(new)
    };
    let kept = phasescope_parallel::flat_map(&kept, 4096, |&pair| Some(pair).filter(differs));
    let those = |is_so: &dyn Fn(&Spawn, &Spawn) -> bool, verbs| {
        let ids: Vec<SpawnId> = kept
            .iter()
            .filter(|(old, new)| is_so(old, new))
            .map(|(_, new)| new.id)
            .collect();
        spawn_note(versions, &ids, verbs)
    };
    let is_elsewhere = |old: &Spawn, new: &Spawn| {
        old.location.map != new.location.map
            || old.location.point.distance(new.location.point) >= NUDGE
    };
    notes.extend(those(
        &is_elsewhere,
        ["stands elsewhere", "stand elsewhere"],
    ));
    notes.extend(those(
        &|old, new| (old.entry, old.other_entries) != (new.entry, new.other_entries),
        ["has another entry", "have another entry"],
    ));
    notes.extend(those(
        &|old, new| {
            old.entry == new.entry && looks(before, old).display != looks(after, new).display
        },
        ["has another model", "have another model"],
    ));
    notes.extend(those(
        &|old, new| looks(before, old).selectable() && !looks(after, new).selectable(),
        ["can no longer be selected"; 2],
    ));
    notes.extend(those(
        &|old, new| !looks(before, old).selectable() && looks(after, new).selectable(),
        ["can now be selected"; 2],
    ));
    notes.extend(those(
        &|old, new| before.own_range(old) != after.own_range(new),
        [
            "is shown from another distance",
            "are shown from another distance",
        ],
    ));
    let gone = before
        .world()
        .spawns
        .iter()
        .filter(|old| after.spawn(old.id).is_none_or(|new| new.entry != old.entry));
    let extinct: BTreeSet<_> = gone
        .map(Spawn::template)
        .filter(|&id| after.spawns_that_may_be(id).next().is_none())
        .collect();
    if !extinct.is_empty() {
        let details = extinct
            .iter()
            .map(|id| Node::fact(text!(before; id)))
            .filter(|_| extinct.len() > 1);
        notes.push(Note::new(
            text!(before; "No spawn is left of ", Text::list(before, &extinct, "or"), "."),
            details,
        ));
    }
    notes
}

/// One note for each kind of move, the largest first.
fn phase_moves(versions: Versions, kept: &[(&Spawn, &Spawn)]) -> Vec<Note> {
    let ([before, after], realm) = (versions, &versions[1].realm);
    let mut moves: BTreeMap<(&str, [&PhaseShift; 2]), Vec<&Spawn>> = BTreeMap::new();
    for &(old, new) in kept {
        let shifts = [(before, old), (after, new)]
            .map(|(reach, spawn)| reach.profile(reach.cohort(spawn)).shift.as_ref());
        if let [Some(from), Some(to)] = shifts
            && from != to
        {
            moves
                .entry((noun(realm, new), [from, to]))
                .or_default()
                .push(new);
        }
    }
    let mut moves = Vec::from_iter(moves);
    moves.sort_by_key(|(_, spawns)| std::cmp::Reverse(spawns.len()));
    let note = |((noun, [old, new]), spawns): ((&str, [&PhaseShift; 2]), Vec<&Spawn>)| {
        let fate = match spawns
            .iter()
            .filter(|spawn| after.is_stranded(after.cohort(spawn)))
            .count()
        {
            0 => String::new(),
            stranded if stranded == spawns.len() => ", which no row grants there".to_owned(),
            stranded => format!(", which no row grants for {} of them", grouped(stranded)),
        };
        let verb = if spawns.len() == 1 {
            " moves from "
        } else {
            " move from "
        };
        let (names, mut details) = named(
            versions,
            &Vec::from_iter(spawns.iter().map(|spawn| spawn.id)),
        );
        if details.is_empty() {
            details.push(Node::fact(names));
        }
        Note::new(
            text!(realm; counted(spawns.len(), noun), verb, shift_words(realm, old), " into ", shift_words(realm, new), fate, "."),
            details,
        )
    };
    moves.into_iter().map(note).collect()
}

fn noun(realm: &Realm, spawn: &Spawn) -> &'static str {
    let template = realm.world().templates.get(&spawn.template());
    match spawn.id.kind {
        SpawnKind::GameObject => "game object",
        SpawnKind::Creature if template.is_some_and(|template| template.is_trigger()) => {
            "trigger creature"
        }
        SpawnKind::Creature => "creature",
    }
}

fn shift_words(realm: &Realm, shift: &PhaseShift) -> Text {
    let phases = match shift.phases[..] {
        [] => "the unphased world".into(),
        _ => Text::phases(realm, shift.ids()),
    };
    if shift.has_flag(flag::ALWAYS_VISIBLE) {
        "every phase".into()
    } else {
        text!(realm; shift.has_flag(flag::INVERSE).then_some("the inverse of "), phases)
    }
}
