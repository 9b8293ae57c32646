//! The numbers of a `smart_scripts` row as what sets it off, what it does and to whom
//! (`SmartScript::ProcessEvent`, `ProcessAction` and `GetTargets`).

#![allow(missing_docs)]

use alloc::vec::Vec;

use crate::behaviour::{Behaviour, OwnAction};
use crate::realm::changes::Change;
use crate::world::SmartScript;
use crate::{EventId, GroupId, MapId, PhaseId, QuestId, SpawnId, SpawnKind, SpellId, TemplateId};

pub const CREATURE_SCRIPT: u32 = 0;
pub const OBJECT_SCRIPT: u32 = 1;
pub const TRIGGER_SCRIPT: u32 = 2;
pub const QUEST_SCRIPT: u32 = 5;
pub const TIMED_LIST: u32 = 9;

/// What sets a row off. An id of 0 stands for any.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cue {
    /// Its owner spawns.
    Start,
    /// A timer, or something near. It may have happened at any time, with no player's doing.
    Ambient,
    /// Combat, a path, or anything else that is not simulated.
    Provoked,
    Link,
    Accepted(QuestId),
    Rewarded(QuestId),
    Hello,
    /// A gossip menu and option.
    Option(u32, u32),
    SpellHit(SpellId),
    Clicked,
    Boarded,
    Trigger,
    /// A game object is activated.
    Used,
    /// A game object starts this row of `event_scripts`.
    Informed(u32),
    Summoned,
    /// Another script sets a field to a value.
    DataSet(u32, u32),
    /// A game event starts (true) or ends.
    GameEvent(EventId, bool),
}

impl Cue {
    /// Whether a row that waits for this runs when `happened` does.
    pub fn hears(self, happened: Self) -> bool {
        match (self, happened) {
            (Self::Accepted(QuestId(0)), Self::Accepted(_))
            | (Self::Rewarded(QuestId(0)), Self::Rewarded(_))
            | (Self::SpellHit(SpellId(0)), Self::SpellHit(_)) => true,
            _ => self == happened,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Cast(SpellId, Caster),
    AddAura(SpellId),
    /// 0 for every aura.
    RemoveAura(SpellId),
    Change(Change),
    /// After so many milliseconds, and for so many seconds if not 0.
    Despawn(u32, u32),
    /// For so many seconds, if it is a game object that starts despawned.
    Respawn(u32),
    /// For so many milliseconds.
    Summon(TemplateId, Option<u32>),
    SummonGroup(SpawnKind, u32),
    SpawnGroup(u32, bool),
    Teleport(MapId),
    /// Runs one of these timed lists, picked at random.
    Lists(Vec<u32>),
    Stage(Stage),
    SetData(u32, u32),
    /// Keeps the targets under this number.
    Store(u32),
    /// Hands the targets that are kept under this number on.
    SendStored(u32),
    GameEvent(EventId, bool),
    /// Gives so many, or with fewer than 0 takes them.
    Item(u32, i32),
    OfferQuest(QuestId),
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caster {
    Owner,
    Invoker,
    /// Each target, on itself.
    Target,
    /// Whoever a target of their own picks.
    Other(Target),
}

/// A change of the script's own stage, which servers call its event phase.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Set(u32),
    Add(i32),
    Random,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Owner,
    Invoker,
    /// The players in range.
    Players,
    /// An enemy, a passenger or the like, who may be the player.
    Anyone,
    Summoner,
    Stored(u32),
    Spawn(SpawnId),
    /// Those of a template within so many yards: the nearest one (true), or all.
    Near(TemplateId, u32, bool),
    Position,
    Nobody,
}

impl Target {
    fn new(kind: u32, [first, second, third]: [u32; 3]) -> Self {
        const DEFAULT_YARDS: u32 = 100;
        let near = |kind, yards, only_nearest| {
            Self::Near(
                TemplateId { kind, entry: first },
                if yards == 0 { DEFAULT_YARDS } else { yards },
                only_nearest,
            )
        };
        match kind {
            1 => Self::Owner,
            7 | 16 => Self::Invoker,
            17 | 18 | 21 => Self::Players,
            2..=6 | 24..=29 | 201 | 203 => Self::Anyone,
            23 => Self::Summoner,
            12 => Self::Stored(first),
            10 => Self::Spawn(SpawnId::creature(first)),
            14 => Self::Spawn(SpawnId::gameobject(first)),
            9 => near(SpawnKind::Creature, third, false),
            11 => near(SpawnKind::Creature, second, false),
            19 => near(SpawnKind::Creature, second, true),
            13 => near(SpawnKind::GameObject, third, false),
            15 => near(SpawnKind::GameObject, second, false),
            20 => near(SpawnKind::GameObject, second, true),
            8 => Self::Position,
            _ => Self::Nobody,
        }
    }

    /// Whether the player can be among those that it picks.
    pub fn may_be_player(self) -> bool {
        matches!(
            self,
            Self::Invoker | Self::Players | Self::Anyone | Self::Summoner | Self::Stored(_)
        )
    }
}

/// The milliseconds after which a summon of this `TempSummonType` goes, short of dying.
pub(crate) fn summon_lifetime(despawn_type: u32, milliseconds: u32) -> Option<u32> {
    (matches!(despawn_type, 1..=4 | 10) && milliseconds > 0).then_some(milliseconds)
}

impl SmartScript {
    #[doc(hidden)]
    pub fn cue(&self) -> Cue {
        const ACTIVATED: u32 = 2;
        let [first, second, ..] = self.event_params;
        match self.event {
            11 | 25 | 37 | 63 => Cue::Start,
            1 | 10 | 60 | 75 | 76 | 101..=104 => Cue::Ambient,
            61 => Cue::Link,
            19 => Cue::Accepted(QuestId(first)),
            20 => Cue::Rewarded(QuestId(first)),
            47 => Cue::Accepted(QuestId(0)),
            50 => Cue::Rewarded(QuestId(0)),
            64 => Cue::Hello,
            62 => Cue::Option(first, second),
            8 => Cue::SpellHit(SpellId(first)),
            73 => Cue::Clicked,
            27 => Cue::Boarded,
            46 => Cue::Trigger,
            70 if first == ACTIVATED => Cue::Used,
            71 => Cue::Informed(first),
            54 => Cue::Summoned,
            38 => Cue::DataSet(first, second),
            68 | 69 => Cue::GameEvent(EventId(first), self.event == 68),
            _ => Cue::Provoked,
        }
    }

    #[doc(hidden)]
    pub fn whom(&self) -> Target {
        Target::new(self.target, self.target_params)
    }

    /// Whether it is left to chance.
    #[doc(hidden)]
    pub fn is_random(&self) -> bool {
        (1..100).contains(&self.chance)
    }

    /// The difficulties in which it runs; `None` for all.
    pub(crate) fn difficulties(&self) -> Option<u32> {
        Some(self.flags >> 1 & 0xF).filter(|&mask| mask != 0)
    }

    /// Whether it runs at this stage of its script.
    pub(crate) fn runs_at(&self, stage: u32) -> bool {
        self.stage_mask == 0 || crate::mask_allows(self.stage_mask, stage)
    }

    /// The timed lists among which it picks.
    pub(crate) fn lists(&self) -> Vec<u32> {
        const MAX_RANGE: usize = 64;
        let [first, second, ..] = self.params;
        match self.action {
            80 => alloc::vec![first],
            87 => self.params.into_iter().filter(|&list| list != 0).collect(),
            88 => (first..=second).take(MAX_RANGE).collect(),
            _ => Vec::new(),
        }
    }

    #[doc(hidden)]
    pub fn does(&self, server: &Behaviour) -> Action {
        let [first, second, third, fourth, fifth, sixth] = self.params;
        let template = |kind| TemplateId { kind, entry: first };
        let own = server.own_actions.iter().find(|own| own.0 == self.action);
        let spell = SpellId(first);
        match (self.action, own.map(|own| own.1)) {
            (action, _) if server.retired_actions.contains(&action) => Action::Other,
            (11, _) | (_, Some(OwnAction::Cast)) => Action::Cast(spell, Caster::Owner),
            (85, _) => Action::Cast(spell, Caster::Target),
            (86, _) => Action::Cast(
                spell,
                Caster::Other(Target::new(third, [fourth, fifth, sixth])),
            ),
            (134, _) => Action::Cast(spell, Caster::Invoker),
            (75, _) => Action::AddAura(spell),
            (28, _) => Action::RemoveAura(spell),
            (44, _) if server.uses_masks() => Action::Change(Change::Mask(first)),
            (44, _) => Action::Change(Change::Phase(PhaseId(first), second == 1)),
            (16, _) if !server.uses_masks() => {
                Action::Change(Change::Group(GroupId(first), second == 1))
            }
            (47, _) => Action::Change(Change::Visible(first != 0)),
            (41, _) => Action::Despawn(first, second),
            (70, _) => Action::Respawn(first),
            (12, _) => Action::Summon(
                template(SpawnKind::Creature),
                summon_lifetime(second, third),
            ),
            (_, Some(OwnAction::SummonMany)) => Action::Summon(template(SpawnKind::Creature), None),
            (50, _) => Action::Summon(
                template(SpawnKind::GameObject),
                Some(second.saturating_mul(1000)).filter(|&time| time > 0),
            ),
            (107, _) => Action::SummonGroup(SpawnKind::Creature, first),
            (_, Some(OwnAction::SummonObjectGroup)) => {
                Action::SummonGroup(SpawnKind::GameObject, first)
            }
            (131 | 132, _) => Action::SpawnGroup(first, self.action == 131),
            (62, _) => Action::Teleport(MapId(first)),
            (80 | 87 | 88, _) => Action::Lists(self.lists()),
            (22, _) => Action::Stage(Stage::Set(first)),
            (23, _) => Action::Stage(Stage::Add(first.wrapping_sub(second).cast_signed())),
            (30 | 31, _) => Action::Stage(Stage::Random),
            (45, _) => Action::SetData(first, second),
            (64, _) => Action::Store(first),
            (100, _) => Action::SendStored(first),
            (111 | 112, _) => Action::GameEvent(EventId(first), self.action == 112),
            (56, _) => Action::Item(first, second.cast_signed()),
            (57, _) => Action::Item(first, second.cast_signed().wrapping_neg()),
            (7, _) => Action::OfferQuest(QuestId(first)),
            _ => Action::Other,
        }
    }
}
