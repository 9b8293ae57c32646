//! The difficulty that a player gets on a map, which may lack the one asked for.

use super::Realm;
use crate::world::Table;
use crate::{MapId, Player, Truth};

impl Realm {
    /// The difficulty that applies to the player: the highest, where the loaded data allows several.
    pub fn difficulty(&self, player: &Player) -> u32 {
        self.difficulties(player.map, player.difficulty)
            .checked_ilog2()
            .unwrap_or(0)
    }

    /// Whether the player's difficulty is in `mask`.
    #[doc(hidden)]
    pub fn difficulty_in(&self, player: &Player, mask: u32) -> Truth {
        let possible = self.difficulties(player.map, player.difficulty).max(1);
        match possible & mask {
            0 => Truth::No,
            shared if shared == possible => Truth::Yes,
            _ => Truth::Unknown,
        }
    }

    /// A bit for each difficulty that someone who asks for `wanted` may get on `map`. There is one
    /// where MapDifficulty.dbc is loaded, or none if a dungeon cannot be entered so
    /// (`GetDownscaledMapDifficultyData`).
    #[doc(hidden)]
    pub fn difficulties(&self, map: MapId, wanted: u32) -> u32 {
        let row = self.world.maps.get(&map);
        if row.is_some_and(|row| row.instance_type == 0) {
            return 1;
        }
        let wanted = wanted.min(31);
        // A heroic raid falls back to the normal one of its size.
        let lower = wanted.checked_sub(if wanted > 1 { 2 } else { 1 });
        let tried = [
            Some(wanted),
            lower,
            lower.and_then(|lower| lower.checked_sub(1)),
        ];
        let listed = self.world.difficulties.get(&map).copied();
        let is_listed = self.world.has_all(Table::Difficulties)
            && (listed.is_some() || row.is_some_and(|row| row.is_dungeon()));
        let mut possible = 0;
        for difficulty in tried.into_iter().flatten() {
            let has_row = || {
                self.world
                    .access
                    .iter()
                    .any(|row| (row.map, row.difficulty) == (map, difficulty))
            };
            if listed.unwrap_or(0) >> difficulty & 1 != 0 || !is_listed && has_row() {
                return possible | 1 << difficulty;
            }
            if !is_listed {
                possible |= 1 << difficulty;
            }
        }
        possible
    }
}
