//! The players to try in one place: along its quest chain, and off it where a gate has changed.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{Gated, Login, QuestId, QuestState};

use crate::atlas::{Atlas, Place, login_as, quests_of, tidy};
use crate::casters::Gift;
use crate::logic::{Formula, Literal, Solved};

/// How many quests of one place are played.
const MAX_QUESTS: usize = 100;

/// Something that the rows of a place switch on and off.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Switch {
    Gift(Gift),
    List(Gated),
}

/// When each switch of a place can be on. Where this is the same, players get the same.
pub(super) fn switches(atlas: &Atlas, place: Place) -> BTreeMap<Switch, Formula> {
    let (realm, holders) = (&atlas.realm, atlas.holders(place));
    let mut gifts: BTreeSet<Gift> = holders
        .iter()
        .map(|holder| Gift::Phase(holder.phase))
        .collect();
    for profile in atlas
        .flocks_in(place)
        .map(|(flock, _)| atlas.profile(flock))
    {
        gifts.extend(
            profile
                .shift
                .iter()
                .flat_map(|shift| shift.ids())
                .map(Gift::Phase),
        );
        gifts.extend(
            profile
                .invisibility
                .iter()
                .map(|needed| Gift::Detection(needed.kind)),
        );
    }
    let gifts = gifts
        .into_iter()
        .map(|gift| (Switch::Gift(gift), atlas.gift(place, gift)));
    let swaps = realm
        .swap_rows()
        .iter()
        .map(|&row| &realm.world().terrain_swaps[row])
        .filter(|row| row.map == place.map);
    let swaps = swaps.map(|row| Gated::Swap(row.swap)).map(|gated| {
        (
            Switch::List(gated),
            atlas.localised(place, &Formula::conditions(realm, realm.conditions(gated))),
        )
    });
    gifts
        .chain(swaps)
        .filter(|(_, formula)| *formula != Formula::FALSE)
        .collect()
}

/// A player, and the change of a quest that made them. The first has done nothing yet.
pub(super) type Moment = (Option<(QuestId, QuestState)>, Login);

/// One play through the quests that `formulas` read, each after those that it needs.
pub(super) fn timeline<'a>(
    atlas: &Atlas,
    formulas: impl Iterator<Item = &'a Formula>,
) -> Vec<Moment> {
    let quests: BTreeSet<QuestId> = formulas.flat_map(quests_of).collect();
    let mut quests = Vec::from_iter(quests.into_iter().take(MAX_QUESTS));
    quests.sort_by_cached_key(|&quest| atlas.chains.ancestors(quest).len());
    let mut login = Login::default();
    let mut moments = vec![(None, login.clone())];
    for quest in quests {
        for state in [
            QuestState::Taken,
            QuestState::Complete,
            QuestState::Rewarded,
        ] {
            login.quests.insert(quest, state);
            moments.push((Some((quest, state)), login.clone()));
        }
    }
    moments
}

/// For each changed switch, a player who has it in one world only, unless the timeline has one.
pub(super) fn detours(
    atlas: &Atlas,
    [old, new]: &[BTreeMap<Switch, Formula>; 2],
    timeline: &[Moment],
) -> Vec<(Vec<Literal>, Login)> {
    let switches: BTreeSet<&Switch> = old.keys().chain(new.keys()).collect();
    let mut detours = Vec::new();
    for switch in switches
        .into_iter()
        .filter(|switch| old.get(switch) != new.get(switch))
    {
        let [old, new] = [old, new].map(|side| side.get(switch).cloned().unwrap_or(Formula::FALSE));
        for (on, off) in [(&old, &new), (&new, &old)] {
            let parts = tidy(Formula::All(vec![on.clone(), !off.clone()]));
            let shows = |(_, login): &Moment| {
                let mut player = phasescope_core::Player::default();
                login
                    .quests
                    .iter()
                    .for_each(|(&quest, &state)| player.set_quest(quest, state));
                parts
                    .truth(&|literal: Literal| literal.holds(&player))
                    .is_yes()
            };
            if !timeline.iter().any(shows)
                && let Solved::Yes(facts) = atlas.chains.solve(parts)
            {
                let lowest: Vec<Literal> = facts
                    .iter()
                    .map(|literal| literal.fact.is(literal.values.trailing_zeros()))
                    .collect();
                let detour = (lowest, login_as(&facts));
                detours.extend((!detours.contains(&detour)).then_some(detour));
            }
        }
    }
    detours
}
