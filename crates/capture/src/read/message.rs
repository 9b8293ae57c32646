//! What the wanted packets say, whichever form they were read from.

use phasescope_core::{AreaId, MapId, Point, QuestId, SpawnKind};

use crate::Shift;

pub(super) const WRATH: u32 = 12340;
pub(super) const CATACLYSM: u32 = 15595;

/// The packets that are read. All others are skipped unseen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Login,
    Logout,
    Verify,
    NewWorld,
    Zone,
    Phases,
    Update,
    Destroy,
    Teleport,
    Move,
    Spline,
    Aura,
    AllAuras,
    Rewarded,
    RewardedList,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Login => "CMSG_PLAYER_LOGIN",
            Self::Logout => "SMSG_LOGOUT_COMPLETE",
            Self::Verify => "SMSG_LOGIN_VERIFY_WORLD",
            Self::NewWorld => "SMSG_NEW_WORLD",
            Self::Zone => "SMSG_INIT_WORLD_STATES",
            Self::Phases => "SMSG_PHASE_SHIFT_CHANGE",
            Self::Update => "SMSG_UPDATE_OBJECT",
            Self::Destroy => "SMSG_DESTROY_OBJECT",
            Self::Teleport => "a teleport",
            Self::Move => "a movement",
            Self::Spline => "SMSG_ON_MONSTER_MOVE",
            Self::Aura => "SMSG_AURA_UPDATE",
            Self::AllAuras => "SMSG_AURA_UPDATE_ALL",
            Self::Rewarded => "SMSG_QUEST_GIVER_QUEST_COMPLETE",
            Self::RewardedList => "SMSG_QUERY_QUESTS_COMPLETED_RESPONSE",
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Guid {
    pub bits: u128,
    pub entry: u32,
    pub sort: Sort,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Sort {
    Player,
    Spawn(SpawnKind),
    /// An item, a pet, a transport, or none.
    #[default]
    Other,
}

impl Guid {
    /// A guid of 64 bits, whose entry starts at this bit.
    pub fn short(bits: u64, entry_bit: u32) -> Self {
        let sort = match (bits >> 48) & 0xF0F0 {
            0xF030 | 0xF050 => Sort::Spawn(SpawnKind::Creature),
            0xF010 => Sort::Spawn(SpawnKind::GameObject),
            high if high >> 12 == 0 && bits != 0 => Sort::Player,
            _ => Sort::Other,
        };
        let width = if entry_bit == 24 { 24 } else { 20 };
        Self {
            bits: bits.into(),
            entry: (bits >> entry_bit) as u32 & ((1 << width) - 1),
            sort,
        }
    }
}

pub(super) enum Message<'a> {
    Login(Guid),
    Logout,
    Verify(MapId, Point),
    NewWorld(MapId, Point),
    Map(MapId),
    Zone(AreaId, AreaId),
    Phases(Shift, Guid),
    Block(&'a Block),
    Gone(Guid),
    Died(Guid),
    Teleport(Guid, Point),
    Move(Guid, Point),
    Spline(Guid),
    /// Whether they are all, and each slot's spell; 0 clears it.
    Auras(Guid, bool, &'a [(u32, u32)]),
    Rewarded(QuestId),
    RewardedList(Vec<QuestId>),
}

/// One object's part of an update.
#[derive(Debug, Default)]
pub(super) struct Block {
    pub guid: Guid,
    pub is_create: bool,
    pub is_fresh: bool,
    pub is_self: bool,
    pub is_moving: bool,
    pub is_summon: bool,
    pub is_passenger: bool,
    pub at: Option<Point>,
    pub orientation: Option<f32>,
    pub entry: Option<u32>,
    pub is_alive: Option<bool>,
    pub level: Option<u32>,
    /// Race, class and gender.
    pub traits: [u8; 3],
    pub player_flags: Option<u32>,
    pub has_far_sight: Option<bool>,
    /// A slot of the quest log, 0 for its id or 1 for its state, and the value.
    pub log: Vec<(u32, u32, u32)>,
}

/// `None` for what no map could hold, and JSON might not.
pub(super) fn point(x: f32, y: f32, z: f32) -> Option<Point> {
    let is_sane = [x, y, z].iter().all(|axis| axis.abs() < 1e6);
    is_sane.then(|| Point::new(x, y, z))
}
