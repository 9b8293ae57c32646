//! One step in a chain of spells and scripts. Each carries a [`Truth`], so that what follows from
//! an undetermined step is undetermined.

use alloc::borrow::Cow;
use alloc::format;

use super::Session;
use crate::world::Origin;
use crate::{AreaId, Location, MapId, Player, SpawnId, Truth};

/// How many casts, aura changes and script rows one moment may lead to.
pub(super) const MAX_STEPS: u32 = 4096;
/// How many steps one chain may have, which bounds the stack.
const MAX_DEPTH: u32 = 64;
/// Within so many yards, someone is in the player's area.
pub(super) const BESIDE: f32 = 10.0;
/// Within so many yards of the player's own area, what happens is in the player's presence.
pub(super) const PRESENT: f32 = 100.0;

/// Who casts, or is hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unit {
    Player,
    Spawn(SpawnId),
    /// A creature that is not followed, such as the one that a trigger's script casts through.
    Stranger,
}

impl Unit {
    pub(super) fn spawn(self) -> Option<SpawnId> {
        match self {
            Self::Spawn(id) => Some(id),
            Self::Player | Self::Stranger => None,
        }
    }
}

/// Where and when a chain takes place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    /// In the player's presence. Only such a chain moves the player.
    Here,
    /// Where the player is, as part of the server's upkeep.
    Routine,
    /// Where a quest giver or the like stands. The player is taken to have been there and come back.
    Away {
        map: MapId,
        area: Option<AreaId>,
        zone: Option<AreaId>,
    },
    /// Before this login. Only what it leaves on the player counts.
    Past,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    /// Whether the step happens.
    pub(super) truth: Truth,
    pub(super) setting: Setting,
    depth: u32,
}

impl Step {
    pub(super) const ROUTINE: Self = Self::first(Setting::Routine);

    pub(super) const fn first(setting: Setting) -> Self {
        Self {
            truth: Truth::Yes,
            setting,
            depth: 0,
        }
    }

    /// The step that follows this one when `truth` holds.
    pub(super) fn then(self, truth: Truth) -> Self {
        Self {
            truth: self.truth & truth,
            depth: self.depth + 1,
            ..self
        }
    }

    /// This step, for something that reads the doubt for itself.
    pub(super) fn certain(self) -> Self {
        Self {
            truth: Truth::Yes,
            ..self
        }
    }

    /// The start of a chain that this step has put off.
    pub(super) fn resumed(self) -> Self {
        Self { depth: 0, ..self }
    }

    pub(super) fn is_past(self) -> bool {
        self.setting == Setting::Past
    }
}

impl Session {
    /// Whether a step happens at all and is within the limits. `row` is the script's, if it is one.
    pub(super) fn spend(&mut self, step: Step, row: Option<Origin>) -> bool {
        if step.truth.is_no() || self.steps_left == 0 {
            return false;
        }
        self.last_row = row.or(self.last_row);
        self.steps_left = if step.depth > MAX_DEPTH {
            0
        } else {
            self.steps_left - 1
        };
        if self.steps_left == 0 {
            self.notice_loop();
        }
        self.steps_left > 0
    }

    pub(super) fn notice_loop(&mut self) {
        self.notice(match self.last_row {
            Some(row) => format!(
                "Scripts set one another off without end, and were stopped at {}.",
                self.realm.world().provenance.cite(row)
            ),
            None => "Spells cast one another without end, and were stopped.".into(),
        });
    }

    /// The player, standing where a step takes place.
    pub(super) fn player_at(&self, step: Step) -> Cow<'_, Player> {
        match step.setting {
            Setting::Away { map, area, zone } => Cow::Owned(Player {
                map,
                area,
                zone,
                possible_areas: None,
                ..self.player.clone()
            }),
            Setting::Here | Setting::Routine | Setting::Past => Cow::Borrowed(&self.player),
        }
    }

    pub(super) fn is_within(&self, location: Location, yards: f32) -> bool {
        location.map == self.player.map
            && location.point.horizontal_distance(self.stance.point) <= yards
    }

    /// The setting of what happens at `location`.
    pub(super) fn setting_at(&self, location: Location) -> Setting {
        if self.is_within(location, BESIDE) {
            return Setting::Here;
        }
        let Player {
            map, area, zone, ..
        } = self.visiting(location).player;
        if self.is_within(location, PRESENT) && area == self.player.area {
            Setting::Here
        } else {
            Setting::Away { map, area, zone }
        }
    }
}
