//! The difficulties, events and deaths under which some spawns are worth looking for.

use std::collections::BTreeSet;

use phasescope_core::{EventId, Fact, Login, MapId, Player, Profile, Realm};

use super::Versions;
use super::places::Pair;
use crate::reachability::possible_difficulties;
use crate::{Text, text};

/// What is left out is as for a new player, and makes no difference.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Occasion {
    difficulty: Option<u32>,
    /// An event, and whether it runs.
    event: Option<(EventId, bool)>,
    is_dead: bool,
}

impl Occasion {
    /// Each on which the spawns could be there in one version or the other.
    pub fn of(versions: Versions, map: MapId, pair: Pair) -> Vec<Self> {
        let profiles: Vec<&Profile> = (0..2)
            .filter_map(|side| pair.profile(versions, side))
            .collect();
        let (old, new) = (profiles[0], profiles[profiles.len() - 1]);

        let possible = possible_difficulties(&versions[1].realm, map);
        let present = (old.difficulties.unwrap_or(1) | new.difficulties.unwrap_or(1)) & possible;
        let mut bits = (0..4).filter(|bit| present >> bit & 1 != 0).map(Some);
        let differs = old.difficulties != new.difficulties || old.variants != new.variants;
        let difficulties: Vec<Option<u32>> = if differs && present != 1 {
            bits.collect()
        } else {
            vec![bits.next().flatten().filter(|&lowest| lowest != 0)]
        };

        let linked: BTreeSet<EventId> = old
            .events
            .iter()
            .chain(&new.events)
            .map(|link| link.0)
            .collect();
        let events: Vec<Option<(EventId, bool)>> = match linked.first() {
            Some(&first) if old.events != new.events => {
                let first = linked
                    .iter()
                    .copied()
                    .find(|event| {
                        [old, new]
                            .iter()
                            .any(|side| side.events.iter().all(|link| link.0 != *event))
                    })
                    .unwrap_or(first);
                linked
                    .iter()
                    .map(|&event| Some((event, true)))
                    .chain([Some((first, false))])
                    .collect()
            }
            _ => vec![
                new.events
                    .iter()
                    .find(|link| !link.1)
                    .map(|link| (link.0, true)),
            ],
        };

        let has_ghosts =
            old.ghost_only || new.ghost_only || old.seen_by_ghosts != new.seen_by_ghosts;
        let lives = [
            (!old.ghost_only || !new.ghost_only).then_some(false),
            has_ghosts.then_some(true),
        ];
        let mut occasions = Vec::new();
        for &difficulty in &difficulties {
            for &event in &events {
                occasions.extend(lives.iter().flatten().map(|&is_dead| Self {
                    difficulty,
                    event,
                    is_dead,
                }));
            }
        }
        occasions
    }

    pub fn befalling(self, player: &Player) -> Player {
        let mut player = player.clone();
        player.difficulty = self.difficulty.unwrap_or(player.difficulty);
        player.events.extend(self.running());
        player.facts.extend(self.is_dead.then_some((Fact::Dead, 1)));
        player
    }

    pub fn set(self, login: &mut Login) {
        login.difficulty = self.difficulty.or(login.difficulty);
        login.events.extend(self.running());
        login.facts.extend(self.is_dead.then_some((Fact::Dead, 1)));
    }

    /// `, on difficulty 1, during Brewfest (event 24)`.
    pub fn words(self, realm: &Realm) -> Text {
        let difficulty = self
            .difficulty
            .map(|difficulty| text!(realm; ", on difficulty ", difficulty));
        let event = self.event.map(
            |(event, runs)| text!(realm; if runs { ", during " } else { ", outside " }, event),
        );
        text!(realm; difficulty, event, self.is_dead.then_some(", for a ghost"))
    }

    fn running(self) -> Option<EventId> {
        self.event.and_then(|(event, runs)| runs.then_some(event))
    }
}
