//! The rows that grant a phase in an area to players with certain quests.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::unstable::{PhaseModel, Schema};
use phasescope_core::{AreaId, Gated, PhaseId, QuestId, QuestState, Realm, Session, SpellId, flag};

use super::{Cell, Draft, Insert, free, insert, whole};
use crate::{QuestGraph, Subject, Text, text, words};

const PHASE_SOURCE: u32 = 26;

/// The rows that grant `phase` in the player's area to those whose quests are as the player's.
/// Without one, it is the phase that is forced on, or else the first that neither the world uses nor
/// `taken` has.
pub fn phase_rows(session: &Session, phase: Option<PhaseId>, taken: &[Subject]) -> Draft {
    let (realm, player) = (session.realm(), session.player());
    let mut draft = Draft::default();
    let Some(area) = player.area else {
        let note = "The player's area is unknown. Load terrain, or pick an area.";
        draft.notes.push(note.into());
        return draft;
    };
    let forced = player.forced.iter().find(|&(_, &on)| on);
    let phase = match phase.or(forced.map(|(&phase, _)| phase)) {
        Some(phase) => phase,
        None => {
            let map = realm.area_map(area).unwrap_or(player.map);
            let (phase, note) = free::phase(realm, map, taken);
            draft.notes.push(note);
            let Some(phase) = phase else {
                return draft;
            };
            draft.takes.push(Subject::Phase(phase));
            phase
        }
    };
    let mut quests = latest_quests(session);
    if realm.behaviour().uses_masks() {
        by_spell(&mut draft, realm, area, phase, &quests, taken);
    } else {
        by_area(&mut draft, realm, area, phase, &mut quests);
    }
    let shift = realm.held_shift([phase], 0);
    let sees_ordinary = match realm.behaviour().uses_masks() {
        true => phase.0 & 1 != 0,
        false => shift.flags & flag::UNPHASED != 0,
    };
    if !sees_ordinary && !draft.inserts.is_empty() {
        let ordinary = realm.default_phase();
        draft.notes.push(
            text!(realm; "Players who get ", phase, " no longer see the spawns of ", ordinary, " in ", area, ", unless another row gives them that phase too."),
        );
    }
    draft
}

fn by_area(
    draft: &mut Draft,
    realm: &Realm,
    area: AreaId,
    phase: PhaseId,
    quests: &mut Vec<(QuestId, QuestState)>,
) {
    let (world, server) = (realm.world(), realm.behaviour());
    if realm.lacks_phase(phase) && server.phases == PhaseModel::Set {
        draft.notes.push(
            text!(realm; "Phase.dbc has no ", phase, ", so the server would drop these rows."),
        );
    }
    if !server.conditions.is_full && quests.iter().any(|quest| quest.1 == QuestState::Failed) {
        draft.notes.push(
            text!(realm; server.title, " has no condition for a failed quest, so those are left out."),
        );
        quests.retain(|quest| quest.1 != QuestState::Failed);
    }

    let has_row = |area| {
        let mut rows = realm.phase_rows(area).iter();
        rows.any(|&row| world.phase_areas[row].phase == phase)
    };
    let is_gated = !realm.conditions(Gated::Phase(area, phase)).is_empty();
    let above = realm
        .ancestry(area)
        .into_iter()
        .skip(1)
        .find(|&above| has_row(above));
    draft.notes.extend(match (quests.is_empty(), has_row(area), above) {
        (true, true, _) => Some(
            text!(realm; "The player has no quests, and ", area, " has a row for ", phase, " already."),
        ),
        (true, false, _) if !is_gated => {
            Some("The player has no quests, so the phase is granted to everyone.".into())
        }
        (false, true, _) if !is_gated => Some(
            text!(realm; "Today everyone in ", area, " has ", phase, ". These are its first conditions, so they take it from all players whose quests are otherwise."),
        ),
        (false, false, Some(above)) if server.phases == PhaseModel::Set => Some(
            text!(realm; "Today ", above, " grants ", phase, " here. The row for ", area, " replaces that one, so it takes the phase from players who had it and whose quests are otherwise."),
        ),
        _ => None,
    });
    if !has_row(area) {
        let cells = whole([("AreaId", area.0), ("PhaseId", phase.0)]);
        let comment = comment("Comment", text!(realm; area, ": ", phase));
        draft
            .inserts
            .push(insert("phase_area", 2, cells.chain([comment])));
    }

    let is_silent = |quest: &&(QuestId, QuestState)| {
        !world
            .quests
            .get(&quest.0)
            .is_some_and(|row| row.refreshes_phases)
    };
    let silent = Text::list(
        realm,
        quests.iter().filter(is_silent).map(|quest| quest.0),
        "and",
    );
    if server.rechecks_on_request && !silent.is_empty() {
        draft.notes.push(text!(realm; "The phase changes only with the player's area, unless ", silent, " has flag 0x400000 or an objective with UpdatePhaseShift."));
    }
    // Rows in a group of their own add a way in, and leave the present ones as they are.
    let present = world.conditions.iter().filter(|row| {
        (row.source_type.cast_unsigned(), row.source_group) == (PHASE_SOURCE, phase.0)
            && [0, area.0].contains(&row.source_entry.cast_unsigned())
    });
    let last = present.map(|row| row.else_group).max();
    let group = last.map_or(0, |last| last.saturating_add(1));
    draft.inserts.extend(quests.iter().map(|&(quest, state)| {
        let (kind, mask) = match state {
            QuestState::Taken => (9, 0),
            QuestState::Complete => (28, 0),
            QuestState::Rewarded => (8, 0),
            _ => (47, 1 << state.status()),
        };
        let cells = whole([
            ("SourceTypeOrReferenceId", PHASE_SOURCE),
            ("SourceGroup", phase.0),
            ("SourceEntry", area.0),
            ("ElseGroup", group),
            ("ConditionTypeOrReference", kind),
            ("ConditionValue1", quest.0),
            ("ConditionValue2", mask),
        ]);
        let words = text!(realm; phase, " when ", quest, " is ", words::state(state));
        insert(
            "conditions",
            6,
            cells.chain([comment("Comment", words.capitalised())]),
        )
    }));
}

/// Before Cataclysm an area is phased by a spell, whose row has room for two quests.
fn by_spell(
    draft: &mut Draft,
    realm: &Arc<Realm>,
    area: AreaId,
    phase: PhaseId,
    quests: &[(QuestId, QuestState)],
    taken: &[Subject],
) {
    draft.notes.push(
        text!(realm; realm.behaviour().title, " has no phase_area, and phases an area through spell_area."),
    );
    let spell = free::spell(realm, area, phase, taken).unwrap_or_else(|| {
        let spell = free::new_spell(realm, taken);
        draft.inserts.push(phase_spell(realm, spell, area, phase));
        draft.notes.push(
            text!(realm; "No spell with just this phase is known to last, to work here and to be unused, so spell ", spell.0, " is new."),
        );
        spell
    });
    draft.takes.push(Subject::Spell(spell));
    let mut cells = Vec::from_iter(whole([
        ("spell", spell.0),
        ("area", area.0),
        ("autocast", 1),
    ]));
    if realm.behaviour().schema == Schema::Mangos {
        if let Some(&(quest, state)) = quests.first() {
            let is_active = state != QuestState::Rewarded;
            cells.extend(whole([
                ("quest_start", quest.0),
                ("quest_start_active", is_active.into()),
                ("quest_end", if is_active { quest.0 } else { 0 }),
            ]));
        }
        draft.notes.extend(match quests {
            [] => Some("The player has no quests, so the phase is granted to everyone.".into()),
            [(_, QuestState::Rewarded)] => None,
            [_] => Some("The row holds from accepting the quest until it is turned in.".into()),
            _ => Some("The row holds the first quest, and the others are left out. A row of conditions could hold more.".into()),
        });
        return draft.inserts.push(insert("spell_area", 2, cells));
    }
    let columns = [
        ("quest_start", "quest_start_status"),
        ("quest_end", "quest_end_status"),
    ];
    for (&(quest, state), (id, mask)) in quests.iter().zip(columns) {
        cells.extend(whole([(id, quest.0), (mask, 1 << state.status())]));
    }
    draft.notes.extend(match quests.len() {
        0 => Some("The player has no quests, so the phase is granted to everyone.".into()),
        1 | 2 => None,
        _ => Some("A row holds two quests, so the others are left out.".into()),
    });
    draft.inserts.push(insert("spell_area", 2, cells));
}

/// An aura on its caster that does nothing but set the phases, for good.
fn phase_spell(realm: &Realm, spell: SpellId, area: AreaId, phase: PhaseId) -> Insert {
    /// Hidden, not logged, castable while dead, mounted or sitting, and not to be cancelled.
    const ATTRIBUTES: u32 = 0x8980_0180;
    const OUTLASTS_DEATH: u32 = 0x10_0000;
    let numbers = whole([
        ("Id|ID", spell.0),
        ("Attributes", ATTRIBUTES),
        ("AttributesEx3", OUTLASTS_DEATH),
        ("CastingTimeIndex", 1),
        ("DurationIndex", 21),
        ("RangeIndex", 1),
        ("SchoolMask", 1),
        ("Effect1|Effect_1", 6),
        ("EffectImplicitTargetA1|ImplicitTargetA_1", 1),
        ("EffectApplyAuraName1|EffectAura_1", 261),
    ]);
    let others = [
        (
            "EffectMiscValue1|EffectMiscValue_1",
            Cell::Whole(phase.0.cast_signed().into()),
        ),
        ("EquippedItemClass", Cell::Whole(-1)),
        comment("SpellName|Name_Lang_enUS", text!(realm; area, ": ", phase)),
    ];
    // Only AzerothCore has the second spelling.
    let schema = realm.behaviour().schema;
    let spelled = |(column, cell): (&'static str, Cell)| match column.split_once('|') {
        Some((first, _)) if schema != Schema::AzerothCore => (first, cell),
        _ => (column, cell),
    };
    let table = if schema == Schema::Mangos {
        "spell_template"
    } else {
        "spell_dbc"
    };
    insert(table, 1, numbers.chain(others).map(spelled))
}

/// Cut to the shortest such column, since strict mode refuses a longer text.
fn comment(column: &'static str, words: Text) -> (&'static str, Cell) {
    let most = if column == "Comment" { 255 } else { 100 };
    (column, Cell::Text(words.text.chars().take(most).collect()))
}

/// The player's quests, except those that another of them requires.
fn latest_quests(session: &Session) -> Vec<(QuestId, QuestState)> {
    let (realm, player) = (session.realm(), session.player());
    let quests: BTreeSet<QuestId> = player.log.keys().chain(&player.rewarded).copied().collect();
    let graph = QuestGraph::new(realm);
    let implied: BTreeSet<QuestId> = quests
        .iter()
        .flat_map(|&quest| graph.required(quest).to_vec())
        .collect();
    let states = quests
        .into_iter()
        .map(|quest| (quest, realm.quest_status(player, quest)));
    states
        .filter(|(quest, state)| match state {
            QuestState::None => false,
            QuestState::Rewarded => !implied.contains(quest),
            _ => true,
        })
        .collect()
}
