//! The rows that give a phase as its simplest rule has it, in place of those that are there.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_analysis::Subject;
use phasescope_analysis::author::{Cell, Insert, phase_rows};
use phasescope_core::unstable::Schema;
use phasescope_core::world::Origin;
use phasescope_core::{AreaId, Gated, Login, QuestId, QuestState, Session, SpellId};

use crate::study::Study;
use crate::study::replay::log_in;
use crate::{Change, Edit, Footing, PhaseAnswer, Rule};

const PHASE_SOURCE: u32 = 26;
/// The condition types that every server has, and the state that each asks for.
const TESTS: [(u32, QuestState); 3] = [
    (9, QuestState::Taken),
    (28, QuestState::Complete),
    (8, QuestState::Rewarded),
];

fn cells<const N: usize>(
    cells: [(&'static str, u32); N],
) -> impl Iterator<Item = (&'static str, Cell)> {
    cells
        .into_iter()
        .map(|(column, value)| (column, Cell::Whole(value.into())))
}

/// `taken` has the spells that earlier changes use.
pub(super) fn change(
    study: &Study,
    answer: &PhaseAnswer,
    taken: &mut Vec<Subject>,
) -> Option<Change> {
    let (realm, rule) = (&study.setting.realm, answer.rules.first()?);
    let world = realm.world();
    let samples = study.evidence.samples.iter();
    let visited = BTreeSet::from_iter(samples.flat_map(|it| [it.area, it.zone]).flatten());
    let delete = |origin: Origin| Edit::Delete(world.provenance.cite(origin));
    let spell = answer
        .spell
        .filter(|&it| realm.behaviour().casts_spells() && realm.effects(it).is_some());

    let quests = match realm.behaviour().schema {
        Schema::Mangos => mangos_quests(rule)?,
        _ => quest_cells(rule),
    };
    let mut edits = Vec::new();
    if let Some(spell) = spell {
        // One aura can give several bits.
        if taken.contains(&spell.into()) {
            return None;
        }
        taken.push(spell.into());
        let old = world
            .spell_areas
            .iter()
            .filter(|row| row.spell == spell && visited.contains(&row.area));
        edits.extend(
            old.filter(|row| !rule.areas.contains(&row.area))
                .map(|row| delete(row.origin)),
        );
        edits.extend(
            rule.areas
                .iter()
                .map(|&area| Edit::Put(spell_row(spell, area, &quests))),
        );
    } else if realm.behaviour().uses_masks() {
        let draft = phase_rows(
            &newcomer(study, *rule.areas.first()?)?,
            Some(answer.phase),
            taken,
        );
        let spell = draft.takes.iter().find_map(|it| match it {
            Subject::Spell(spell) => Some(*spell),
            _ => None,
        })?;
        taken.push(spell.into());
        edits.extend(
            draft
                .inserts
                .into_iter()
                .filter(|it| it.table != "spell_area")
                .map(Edit::Put),
        );
        edits.extend(
            rule.areas
                .iter()
                .map(|&area| Edit::Put(spell_row(spell, area, &quests))),
        );
    } else {
        let old = world
            .phase_areas
            .iter()
            .filter(|row| row.phase == answer.phase && visited.contains(&row.area));
        edits.extend(
            old.filter(|row| !rule.areas.contains(&row.area))
                .map(|row| delete(row.origin)),
        );
        let gates_it = |gated| matches!(gated, Gated::Phase(area, phase) if phase == answer.phase && (area.0 == 0 || visited.contains(&area)));
        let old = world
            .conditions
            .iter()
            .filter(|row| realm.gated(row).is_some_and(gates_it));
        edits.extend(old.map(|row| delete(row.origin)));
        for &area in &rule.areas {
            let draft = phase_rows(&newcomer(study, area)?, Some(answer.phase), taken);
            edits.extend(draft.inserts.into_iter().map(Edit::Put));
            edits.extend(conditions(answer, area, rule).map(Edit::Put));
        }
    }
    let footing = if answer.is_certain {
        Footing::Certain
    } else {
        Footing::Chosen
    };
    Some(Change {
        footing,
        comment: answer.summary.text.clone(),
        edits,
    })
}

/// A player with no quests, for whom the author writes a row with no conditions.
fn newcomer(study: &Study, area: AreaId) -> Option<Session> {
    let mut login = Login::default();
    login.area = Some(area);
    log_in(&study.setting, &login).ok()
}

fn spell_row(spell: SpellId, area: AreaId, quests: &[(&'static str, Cell)]) -> Insert {
    let own = cells([("spell", spell.0), ("area", area.0), ("autocast", 1)]);
    Insert {
        table: "spell_area",
        cells: own.chain(quests.iter().cloned()).collect(),
        key: 2,
    }
}

fn quest_cells(rule: &Rule) -> Vec<(&'static str, Cell)> {
    let mut columns = [
        ("quest_start", "quest_start_status"),
        ("quest_end", "quest_end_status"),
    ];
    if matches!(&rule.quests[..], [(_, states)] if states.contains(&QuestState::None)) {
        columns.reverse();
    }
    let pairs = rule
        .quests
        .iter()
        .zip(columns)
        .flat_map(|((quest, states), (id, status))| {
            let mask = states
                .iter()
                .fold(0, |mask, state| mask | 1 << state.status());
            cells([(id, quest.0), (status, mask)])
        });
    pairs.collect()
}

/// Its row starts when a quest is taken or turned in, and ends when one is turned in. `None` for
/// any other rule.
fn mangos_quests(rule: &Rule) -> Option<Vec<(&'static str, Cell)>> {
    let mut all = BTreeMap::new();
    for (quest, states) in &rule.quests {
        let has = [
            QuestState::None,
            QuestState::Taken,
            QuestState::Complete,
            QuestState::Rewarded,
        ]
        .map(|it| states.contains(&it));
        let columns: &[_] = match has {
            [false, false, false, true] => &[("quest_start", quest.0)],
            [false, true, true, true] => &[("quest_start", quest.0), ("quest_start_active", 1)],
            [false, true, true, false] => &[
                ("quest_start", quest.0),
                ("quest_start_active", 1),
                ("quest_end", quest.0),
            ],
            [true, true, true, false] => &[("quest_end", quest.0)],
            _ => return None,
        };
        for &(column, value) in columns {
            all.insert(column, Cell::Whole(value.into()))
                .is_none()
                .then_some(())?;
        }
    }
    Some(all.into_iter().collect())
}

/// One `ElseGroup` for each way of meeting the rule.
fn conditions(answer: &PhaseAnswer, area: AreaId, rule: &Rule) -> impl Iterator<Item = Insert> {
    let mut groups: Vec<Vec<(u32, QuestId, bool)>> = vec![Vec::new()];
    for (quest, states) in &rule.quests {
        let tests = |allowed: bool| {
            TESTS
                .iter()
                .filter(move |it| states.contains(&it.1) == allowed)
                .map(move |it| (it.0, *quest, !allowed))
        };
        let ways = match states.contains(&QuestState::None) {
            true => vec![tests(false).collect()],
            false => Vec::from_iter(tests(true).map(|test| vec![test])),
        };
        groups = groups
            .iter()
            .flat_map(|group| ways.iter().map(move |way| [&group[..], way].concat()))
            .collect();
    }
    let comment: String = answer.summary.text.chars().take(255).collect();
    let rows = (0..)
        .zip(groups)
        .flat_map(|(group, tests)| tests.into_iter().map(move |test| (group, test)));
    let phase = answer.phase;
    rows.map(move |(group, (kind, quest, is_negative))| {
        let all = cells([
            ("SourceTypeOrReferenceId", PHASE_SOURCE),
            ("SourceGroup", phase.0),
            ("SourceEntry", area.0),
            ("ElseGroup", group),
            ("ConditionTypeOrReference", kind),
            ("ConditionValue1", quest.0),
            ("NegativeCondition", is_negative.into()),
        ]);
        Insert {
            table: "conditions",
            cells: all
                .chain([("Comment", Cell::Text(comment.clone()))])
                .collect(),
            key: 6,
        }
    })
}
