//! Worlds whose one area has ever more quests and conditions, for the `trinity` rules.
//!
//! Creature `n`, in phase 169 of area 11, gives and takes quest `n`. A player who has one of the
//! area's phases loses 169, and so sees nobody.

const COMMON: &str = include_str!("../../../tests/scenarios/common.sql");
const CATACLYSM: &str = include_str!("../../../tests/scenarios/cataclysm.sql");

/// A chain of quests, each with a phase that lasts from the one before it until it is rewarded.
pub fn phase_per_quest(count: u32) -> String {
    let phase = |quest: u32| 200 + quest;
    let started = |quest| format!("26, {}, 11, 0, 8, {quest}, 0, 0", phase(quest + 1));
    let not_ended = |quest| format!("26, {}, 11, 0, 8, {quest}, 0, 1", phase(quest));
    [
        quests(count, |quest| quest - 1),
        insert("phase_area", count, |quest| format!("11, {}", phase(quest))),
        insert("conditions", count - 1, started),
        insert("conditions", count, not_ended),
    ]
    .concat()
}

/// Pairs of quests, each an ElseGroup that holds phase 170 from its first quest to its second.
pub fn else_groups(count: u32) -> String {
    let started = |pair| format!("26, 170, 11, {pair}, 8, {pair}, 0, 0");
    let not_ended = |pair| format!("26, 170, 11, {pair}, 8, {}, 0, 1", count + pair);
    [
        quests(2 * count, |quest| quest.saturating_sub(count)),
        "INSERT INTO phase_area VALUES (11, 170);\n".to_owned(),
        insert("conditions", count, started),
        insert("conditions", count, not_ended),
    ]
    .concat()
}

fn quests(count: u32, previous: impl Fn(u32) -> u32) -> String {
    let table = |name, row: &dyn Fn(u32) -> String| insert(name, count, row);
    [
        COMMON.to_owned(),
        CATACLYSM.to_owned(),
        table("creature_template", &|id| {
            format!("{id}, 'N{id}', 2, 0, ''")
        }),
        table("creature", &|id| {
            format!("{id}, {id}, 0, 10, 11, 169, 0, {id}, 100, 0")
        }),
        table("quest_template", &|id| format!("{id}, 'Quest {id}'")),
        table("quest_template_addon", &|id| {
            format!("{id}, {}, 0, 0", previous(id))
        }),
        table("creature_queststarter", &|id| format!("{id}, {id}")),
        table("creature_questender", &|id| format!("{id}, {id}")),
    ]
    .concat()
}

fn insert(table: &str, count: u32, row: impl Fn(u32) -> String) -> String {
    let rows = Vec::from_iter((1..=count).map(row)).join("),\n(");
    format!("INSERT INTO {table} VALUES\n({rows});\n")
}
