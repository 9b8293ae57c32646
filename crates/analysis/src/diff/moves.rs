//! Spawns that a change puts in other phases.

use std::collections::BTreeMap;

use phasescope_core::world::Spawn;
use phasescope_core::{PhaseShift, Realm, SpawnKind, flag};

use crate::reachability::Reachability;
use crate::{Text, counted, grouped, text};

/// How many kinds of move are told.
const MAX_MOVES: usize = 20;

/// One sentence for each kind of move, the largest first.
pub(super) fn moves([before, after]: [&Reachability; 2]) -> Vec<Text> {
    let realm = &after.realm;
    // How many make each move, and how many of those nobody can then see.
    let mut moves: BTreeMap<(&str, [&PhaseShift; 2]), (usize, usize)> = BTreeMap::new();
    for (&cohort, rows) in &after.cohorts {
        let is_stranded = std::cell::LazyCell::new(|| after.is_stranded(cohort));
        for spawn in rows.iter().map(|&row| realm.spawn_at(row)) {
            let old = before
                .realm
                .spawn(spawn.id)
                .and_then(|old| before.profile(before.cohort(old)).shift.as_ref());
            if let Some((old, new)) = old
                .zip(after.profile(cohort).shift.as_ref())
                .filter(|(old, new)| old != new)
            {
                let (count, stranded) = moves.entry((noun(realm, spawn), [old, new])).or_default();
                (*count, *stranded) = (*count + 1, *stranded + usize::from(*is_stranded));
            }
        }
    }
    let mut moves: Vec<_> = moves.into_iter().collect();
    moves.sort_by_key(|&(_, (count, _))| std::cmp::Reverse(count));
    let sentence = |((noun, [old, new]), (count, stranded)): (
        (&str, [&PhaseShift; 2]),
        (usize, usize),
    )| {
        let fate = match stranded {
            0 => String::new(),
            _ if stranded == count => ", which nothing loaded grants there".to_owned(),
            _ => format!(
                ", which nothing loaded grants for {} of them",
                grouped(stranded)
            ),
        };
        let verb = if count == 1 {
            " moves from "
        } else {
            " move from "
        };
        text!(realm; counted(count, noun), verb, shift_words(realm, old), " into ", shift_words(realm, new), fate, ".")
    };
    moves.into_iter().take(MAX_MOVES).map(sentence).collect()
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
