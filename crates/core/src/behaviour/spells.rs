//! When servers cast and remove auras, and the spells that their code singles out.

/// How `spell_area` follows a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SpellAreaRules {
    pub on_quest: QuestSpells,
    /// Whether the loader asks that an `aura_spell` be a dummy, phase or ghost aura, refuses chains
    /// of them, and refuses a row that starts and ends with one turn-in.
    pub is_strict: bool,
    /// Whether gaining an `aura_spell` can remove a spell, as losing it can.
    pub gain_removes: bool,
    /// Whether stepping out of a sub-area casts the zone's rows again.
    pub recasts_zone: bool,
    /// Spells whose rows fit only when the server's code agrees.
    pub hard_coded: &'static [(u32, HardCoded)],
}

/// What a change of quest does to `spell_area`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QuestSpells {
    /// The quest's rows vote on each spell.
    Vote,
    /// `quest_start` rows only cast and `quest_end` rows only remove. Every change but failing then
    /// redoes the zone and the area.
    RedoArea,
    /// Accepting any quest casts the rows of the zone and the area. Turning one in also removes the
    /// spell of each that does not fit, a row at a time. Nothing else does anything.
    AcceptAndTurnIn,
}

/// What the server's code asks before a `spell_area` row fits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HardCoded {
    /// This team holds the Wintergrasp workshop of the row's area.
    Workshop(u32),
    /// The player's team defends Wintergrasp, and no battle runs.
    DefendsInPeace,
    /// A battle for Wintergrasp runs.
    Battle,
    /// This team defends Wintergrasp. The battlefield gives the aura, whatever the row's columns say.
    Defender(u32),
    /// Flight, a battleground or an instance decides.
    Live,
}

/// The aura interrupt flags that each occasion removes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interrupts {
    pub map_change: u32,
    /// A teleport of over 100 yards on the same map.
    pub far_teleport: u32,
    /// Logging out and in again.
    pub relog: u32,
}

const HORDE_WORKSHOP: (u32, HardCoded) = (56618, HardCoded::Workshop(crate::HORDE));
const ALLIANCE_WORKSHOP: (u32, HardCoded) = (56617, HardCoded::Workshop(crate::ALLIANCE));
// BattlefieldWG::OnPlayerEnterZone
const HORDE_DEFENDS: (u32, HardCoded) = (55773, HardCoded::Defender(crate::HORDE));
const ALLIANCE_DEFENDS: (u32, HardCoded) = (55774, HardCoded::Defender(crate::ALLIANCE));

pub(super) const UNREAD: SpellAreaRules = SpellAreaRules {
    on_quest: QuestSpells::Vote,
    is_strict: false,
    gain_removes: true,
    recasts_zone: true,
    hard_coded: &[],
};

pub(super) const TRINITY: SpellAreaRules = SpellAreaRules {
    // Player::SendQuestUpdate
    on_quest: QuestSpells::Vote,
    is_strict: false,
    // Aura::HandleAuraSpecificMods
    gain_removes: true,
    // Player::UpdateAreaDependentAuras
    recasts_zone: false,
    // SpellArea::IsFitToRequirements
    hard_coded: &[
        HORDE_WORKSHOP,
        ALLIANCE_WORKSHOP,
        HORDE_DEFENDS,
        ALLIANCE_DEFENDS,
        (57940, HardCoded::DefendsInPeace),
        (58045, HardCoded::DefendsInPeace),
        (74411, HardCoded::Battle),
        (91604, HardCoded::Live),
    ],
};

pub(super) const AZEROTHCORE: SpellAreaRules = SpellAreaRules {
    // Player::SendQuestUpdate, and its callers AddQuest, CompleteQuest, RewardQuest and RemoveActiveQuest
    on_quest: QuestSpells::RedoArea,
    is_strict: false,
    // Aura::HandleAuraSpecificMods
    gain_removes: false,
    // Player::UpdateAreaDependentAuras
    recasts_zone: true,
    // SpellArea::IsFitToRequirements
    hard_coded: &[
        HORDE_WORKSHOP,
        ALLIANCE_WORKSHOP,
        HORDE_DEFENDS,
        ALLIANCE_DEFENDS,
        (57940, HardCoded::DefendsInPeace),
        (58045, HardCoded::DefendsInPeace),
        (74411, HardCoded::Battle),
        (55164, HardCoded::Live),
        (55173, HardCoded::Live),
        (58600, HardCoded::Live),
        (58730, HardCoded::Live),
        (68719, HardCoded::Live),
        (68720, HardCoded::Live),
        (73762, HardCoded::Live),
        (73816, HardCoded::Live),
        (73818, HardCoded::Live),
        (73819, HardCoded::Live),
        (73820, HardCoded::Live),
        (73821, HardCoded::Live),
        (73822, HardCoded::Live),
        (73824, HardCoded::Live),
        (73825, HardCoded::Live),
        (73826, HardCoded::Live),
        (73827, HardCoded::Live),
        (73828, HardCoded::Live),
    ],
};

pub(super) const TRINITY_335: SpellAreaRules = SpellAreaRules {
    // Player::UpdateAreaDependentAuras
    recasts_zone: true,
    // SpellArea::IsFitToRequirements, Battleground::IsSpellAllowed
    hard_coded: &[
        HORDE_WORKSHOP,
        ALLIANCE_WORKSHOP,
        HORDE_DEFENDS,
        ALLIANCE_DEFENDS,
        (57940, HardCoded::DefendsInPeace),
        (58045, HardCoded::DefendsInPeace),
        (74411, HardCoded::Battle),
        (58600, HardCoded::Live),
        (58730, HardCoded::Live),
        (60027, HardCoded::Live),
        (60028, HardCoded::Live),
        (68719, HardCoded::Live),
        (68720, HardCoded::Live),
    ],
    ..TRINITY
};

pub(super) const CMANGOS: SpellAreaRules = SpellAreaRules {
    // Player::AddQuest, Player::RewardQuest
    on_quest: QuestSpells::AcceptAndTurnIn,
    // SpellMgr::LoadSpellAreas
    is_strict: true,
    // Aura::HandlePhase
    gain_removes: true,
    // Player::UpdateAreaDependentAuras
    recasts_zone: true,
    hard_coded: &[],
};

pub(super) const TRINITY_MASTER: SpellAreaRules = SpellAreaRules {
    // Player::UpdateAreaDependentAuras
    recasts_zone: true,
    ..TRINITY
};
