//! Each row of PlayerCondition.db2 as a clause (`ConditionMgr::IsPlayerMeetingCondition`).

use phasescope_core::unstable::Clause;
use phasescope_core::world::Table;
use phasescope_core::{ALLIANCE, AreaId, HORDE, PhaseId, QuestId, SpellId, Test};

use super::quests::IN_LOG;
use crate::build::fields::{Fields, numbered};
use crate::build::tables::Tables;
use crate::catalog::is_same_name;

const INVERTS: u32 = 0x8;
const IS_DISABLED: u32 = 0x100;
/// The flags that ask for the top level, or for the quests of the whole account.
const ASKS_MORE: u32 = 0x10 | 0x1000;

/// The columns that ask nothing at -1, and something at 0.
const UNSET_BELOW_ZERO: [&str; 6] = [
    "ChrSpecializationIndex",
    "ChrSpecializationRole",
    "MinExpansionLevel",
    "MaxExpansionLevel",
    "MinExpansionTier",
    "MaxExpansionTier",
];
/// The columns that ask nothing by themselves.
const INERT: [&str; 3] = ["FailureDescription", "PowerType", "ItemFlags"];

pub(super) fn read(tables: &mut Tables<'_>) {
    tables.cover(Table::PlayerConditions, "player_condition", |world, row| {
        let flags = row.u32("Flags");
        let all = Clause::All(if flags & IS_DISABLED != 0 {
            Vec::new()
        } else {
            parts(&row)
        });
        let clause = if flags & INVERTS != 0 { !all } else { all };
        world
            .extras
            .player_conditions
            .insert(row.u32("ID"), (clause, row.origin));
    });
}

fn parts(row: &Fields<'_>) -> Vec<Clause> {
    let given =
        |field, test: fn(u32) -> Test| Some(row.u32(field)).filter(|&value| value != 0).map(test);
    let gender = |field| u32::try_from(row.i32(field)).ok().map(Test::Gender);
    let plain = [
        (row.i64("RaceMask") != 0).then(|| Test::Race(row.u32("RaceMask"))),
        given("ClassMask", Test::Class),
        gender("Gender"),
        gender("NativeGender"),
        given("MinLevel", |level| Test::Level(level, 3)),
        given("MaxLevel", |level| Test::Level(level, 4)),
        given("CurrentPvpFaction", |side| {
            Test::Team(if side == 2 { ALLIANCE } else { HORDE })
        }),
    ];
    let mut parts: Vec<Clause> = plain.into_iter().flatten().map(Clause::Is).collect();
    type Item = fn(u32) -> Test;
    let lists: [([&str; 4], &str, Item); 5] = [
        (
            numbered!("PrevQuestID"; 1, 2, 3, 4),
            "PrevQuestLogic",
            |id| Test::Rewarded(QuestId(id)),
        ),
        (
            numbered!("CurrQuestID"; 1, 2, 3, 4),
            "CurrQuestLogic",
            |id| Test::QuestIn(QuestId(id), IN_LOG),
        ),
        (
            numbered!("CurrentCompletedQuestID"; 1, 2, 3, 4),
            "CurrentCompletedQuestLogic",
            |id| Test::Complete(QuestId(id)),
        ),
        (
            numbered!("AuraSpellID"; 1, 2, 3, 4),
            "AuraSpellLogic",
            |id| Test::HasAura(SpellId(id)),
        ),
        (numbered!("AreaID"; 1, 2, 3, 4), "AreaLogic", |id| {
            Test::Area(AreaId(id))
        }),
    ];
    for (fields, logic, item) in lists {
        let ids = fields.map(|field| row.u32(field));
        parts.extend((ids[0] != 0).then(|| fold(ids, row.u32(logic), item)));
    }
    parts.extend(
        match ["PhaseUseFlags", "PhaseID", "PhaseGroupID"].map(|field| row.u32(field)) {
            [0, 0, 0] => None,
            [0, phase, _] if phase != 0 && phase != 169 => {
                Some(Clause::Is(Test::Phase(PhaseId(phase))))
            }
            _ => Some(Clause::Unknown(
                "the player sees its phase group or use flags",
            )),
        },
    );
    let is = |names: &[&str], name: &str| names.iter().any(|own| is_same_name(own, name));
    let is_set = |(name, value): (&str, i64)| match () {
        () if name.ends_with("Logic") || is(&INERT, name) => false,
        () if is(&UNSET_BELOW_ZERO, name) => !matches!(value, ..0 | 255),
        () => value != 0,
    };
    let has_more = row.others().any(is_set) || row.u32("Flags") & ASKS_MORE != 0;
    parts.extend(has_more.then_some(Clause::Unknown(
        "its other parts, which are not simulated, pass",
    )));
    parts
}

/// `PlayerConditionLogic`: bit 16 + i negates item i, and two bits join it to those before by 1 and, 2 or.
fn fold(ids: [u32; 4], logic: u32, test: fn(u32) -> Test) -> Clause {
    let item = |at: usize| {
        let own = if ids[at] == 0 {
            true.into()
        } else {
            Clause::Is(test(ids[at]))
        };
        if logic >> (16 + at) & 1 != 0 {
            !own
        } else {
            own
        }
    };
    (1..4).fold(item(0), |before, at| match logic >> (2 * (at - 1)) & 3 {
        1 => Clause::All(vec![before, item(at)]),
        2 => Clause::Any(vec![before, item(at)]),
        _ => before,
    })
}
