//! What kind of id a number is, going by the habits of the cores' names.

use phasescope_core::unstable::CodeId;
use phasescope_core::{QuestId, SpellId};

/// A set of kinds of id.
pub(crate) type Kinds = u8;
pub(crate) const SPELL: Kinds = 1;
pub(crate) const CREATURE: Kinds = 2;
pub(crate) const OBJECT: Kinds = 4;
pub(crate) const QUEST: Kinds = 8;
const ANY: Kinds = 15;

/// Below this, a number that nothing marks as an id is a count or an index.
const LEAST_UNMARKED: u32 = 100;
/// Below this, the core's own constants are enums, such as `SPELL_AURA_PHASE`.
const LEAST_DOUBTFUL: u32 = 1000;

pub(crate) fn ids(kinds: Kinds, number: u32) -> impl Iterator<Item = CodeId> {
    let all = [
        (SPELL, CodeId::Spell(SpellId(number))),
        (CREATURE, CodeId::Creature(number)),
        (OBJECT, CodeId::GameObject(number)),
        (QUEST, CodeId::Quest(QuestId(number))),
    ];
    let wanted = all.into_iter().filter(move |(kind, _)| kinds & kind != 0);
    wanted.map(|(_, id)| id)
}

/// What the code around a number says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    /// It is what a call casts, summons or completes.
    Argument(Kinds),
    /// It is stored under a name that gives its kind.
    Stored(Kinds),
    Unclear,
    /// A timer or the like is expected, so only its own name can make it an id.
    Quantity,
}

/// What a name says of its number.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hint {
    pub kinds: Kinds,
    /// It speaks of something else: a text, a sound, a timer.
    pub is_other: bool,
}

impl Hint {
    pub fn of(name: &str) -> Self {
        let words = words(name);
        let mut hint = Self::default();
        for word in &words {
            hint.kinds |= match word.strip_suffix('s').unwrap_or(word) {
                "spell" | "spellid" | "aura" | "buff" => SPELL,
                "npc" | "creature" | "mob" => CREATURE,
                "go" | "gob" | "gameobject" | "object" => OBJECT,
                "quest" | "questid" => QUEST,
                _ => 0,
            };
        }
        let last = words.iter().rfind(|word| *word != "id");
        hint.is_other = words.first().is_some_and(|word| is_other_start(word))
            || last.is_some_and(|word| is_other_end(word))
            || name.contains("WORLD_STATE");
        if hint.kinds == 0 && !hint.is_other && last.is_some_and(|word| word == "entry") {
            hint.kinds = CREATURE | OBJECT | SPELL;
        }
        hint
    }

    /// The usage of what is assigned to a variable of this name.
    pub fn usage(self) -> Usage {
        match self {
            Self { is_other: true, .. } => Usage::Quantity,
            Self { kinds: 0, .. } => Usage::Unclear,
            Self { kinds, .. } => Usage::Stored(kinds),
        }
    }
}

#[rustfmt::skip]
fn is_other_start(word: &str) -> bool {
    matches!(word,
        "achiev" | "achievement" | "action" | "anim" | "area" | "bct" | "broadcast" | "cmsg"
        | "count" | "criteria" | "data" | "display" | "displayid" | "emote" | "equip" | "err" | "event"
        | "faction" | "gossip" | "item" | "lang" | "light" | "map" | "max" | "menu" | "min"
        | "model" | "modelid" | "msg" | "music" | "path" | "phasemask" | "point" | "rbac" | "say"
        | "skill" | "smsg" | "sound" | "spellvalue" | "talk" | "taxi" | "text" | "timer"
        | "worldstate" | "yell" | "zone")
}

#[rustfmt::skip]
fn is_other_end(word: &str) -> bool {
    matches!(word,
        "amount" | "cooldown" | "cost" | "count" | "damage" | "delay" | "display" | "duration"
        | "flags" | "health" | "interval" | "mask" | "milliseconds" | "model" | "sound" | "text"
        | "time" | "timer")
}

/// The words of `SPELL_FIRE` or `m_fireSpellId`, in lower case.
fn words(name: &str) -> Vec<String> {
    let chunks = name.as_bytes().chunk_by(|left, right| {
        left.is_ascii_alphabetic() == right.is_ascii_alphabetic()
            && !(left.is_ascii_lowercase() && right.is_ascii_uppercase())
    });
    chunks
        .filter(|chunk| chunk[0].is_ascii_alphabetic())
        .map(|chunk| String::from_utf8_lossy(chunk).to_ascii_lowercase())
        .collect()
}

/// A number, with what is known from its definition.
#[derive(Clone, Copy, Default)]
pub(crate) struct Number {
    pub value: u32,
    pub hint: Hint,
    pub is_mask: bool,
    /// It is one of the core's own constants, or an enum's member without a number.
    pub is_doubtful: bool,
}

impl Number {
    /// The kinds of id that it may be where it is used so.
    pub fn kinds(self, usage: Usage) -> Kinds {
        let is_enum = (self.is_doubtful || self.hint.is_other) && self.value < LEAST_DOUBTFUL;
        match usage {
            _ if self.value == 0 || is_enum => 0,
            Usage::Argument(kinds) if !(self.is_mask && self.is_doubtful) => kinds,
            _ if self.is_mask => 0,
            Usage::Stored(kinds) if self.value >= LEAST_UNMARKED => kinds | self.hint.kinds,
            _ if self.hint.kinds != 0 => self.hint.kinds,
            Usage::Unclear if !self.hint.is_other && self.value >= LEAST_UNMARKED => ANY,
            _ => 0,
        }
    }
}

/// What a function does with its arguments.
#[derive(Clone, Copy)]
pub(crate) enum Callee {
    /// It casts, summons or completes the id at one of these positions, as its overloads differ.
    Gives(Kinds, &'static [usize]),
    /// It hands one of them on.
    Passes,
    /// It only tests, finds or removes.
    Inert,
    /// It takes timers, coordinates, texts and the like.
    Measures,
    Unknown,
}

impl Callee {
    #[rustfmt::skip]
    pub fn of(name: &str) -> Self {
        let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        match name {
            "CastSpell" | "CastSpellAoF" => Self::Gives(SPELL, &[1, 3]),
            "CastCustomSpell" | "DoCast" => Self::Gives(SPELL, &[0, 1]),
            "AddAura" | "SetAuraStack" | "DoCastSelf" | "DoCastVictim" | "DoCastAOE"
            | "DoCastRandomTarget" | "DoCastMaxThreat" | "DoCastSpellOnPlayers"
            | "DoAddAuraToAllHostilePlayers" | "DoCastToAllHostilePlayers" | "learnSpell"
            | "LearnSpell" => Self::Gives(SPELL, &[0]),
            "SummonCreature" | "SummonPersonalClone" | "SpawnCreature" | "DoSummon"
            | "DoSummonFlyer" | "DoSpawnCreature" | "UpdateEntry" | "SummonPassenger"
            | "InstallAccessory" => Self::Gives(CREATURE, &[0]),
            "AddCreature" => Self::Gives(CREATURE, &[0, 1]),
            "SummonGameObject" | "SpawnGameObject" => Self::Gives(OBJECT, &[0]),
            "AddObject" => Self::Gives(OBJECT, &[1]),
            "PerformIngameSpawn" => Self::Gives(CREATURE | OBJECT, &[1]),
            "AddQuest" | "CompleteQuest" | "RewardQuest" | "FailQuest" | "GroupEventHappens"
            | "AreaExploredOrEventHappens" => Self::Gives(QUEST, &[0]),
            "GetQuestTemplate" | "GetSpellInfo" | "AssertSpellInfo" | "GetCreatureTemplate"
            | "GetGameObjectTemplate" | "GetSpellIdForDifficulty" | "RAID_MODE" | "DUNGEON_MODE"
            | "RAND" | "static_cast" | "AsUnderlyingType" => Self::Passes,
            "if" | "while" | "for" | "switch" | "return" => Self::Unknown,
            "KilledMonsterCredit" | "KillCreditGO" | "RewardPlayerAndGroupAtEvent"
            | "ApplySpellImmune" | "ApplySpellFix" | "TalkedToCreature" => Self::Inert,
            "urand" | "irand" | "frand" | "random" | "Milliseconds" | "Seconds" | "Position"
            | "Relocate" | "SetHealth" | "SetMaxHealth" | "SetDisplayId" | "SetFaction"
            | "SetPhaseMask" | "Mount" | "AddItem" | "DestroyItemCount" | "ModifyMoney"
            | "TeleportTo" | "Teleport" | "NearTeleportTo" | "RegisterEvent"
            | "CreateLuaEvent" => Self::Measures,
            _ if crate::expression::is_integer_type(name) => Self::Passes,
            _ if starts(&[
                "Has", "IsQuest", "IsActiveQuest", "Remove", "DoRemove", "Find", "Validate",
                "Despawn", "Interrupt", "GetAura", "GetOwnedAura", "GetQuestStatus",
                "GetQuestRewardStatus", "GetCreatureList", "GetGameObjectList", "GetClosest",
                "GetNear", "GetDeadCreatureList", "GetAllMinionsByEntry", "GetCreaturesInRange",
                "RegisterCreature", "RegisterGameObject", "LOG_", "TC_LOG_",
            ]) => Self::Inert,
            _ if starts(&[
                "Schedule", "Reschedule", "Repeat", "Delay", "SetRespawn", "SetDuration", "Move",
                "Play", "DoPlay", "SendGossip", "AddGossip", "GossipSend", "GossipMenu",
                "SendUpdateWorldState", "DoUpdateWorldState", "UpdateWorldState", "Talk",
            ]) => Self::Measures,
            _ => Self::Unknown,
        }
    }
}
