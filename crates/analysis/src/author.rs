//! New rows from the player's place and state. Columns go by their TrinityCore 4.3.4 names here,
//! and the importer puts them into the loaded schema's.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::unstable::PhaseModel;
use phasescope_core::{
    Gated, Location, PhaseId, QuestId, QuestState, Realm, Session, SpawnKind, SpellId, TriggerId,
};

use crate::sources::{Grant, SourceIndex};
use crate::{QuestGraph, Text, text, words};

/// How long a new spawn takes to come back, in seconds.
const RESPAWN: u32 = 120;

#[derive(Debug, Clone, PartialEq)]
pub struct Insert {
    pub table: &'static str,
    pub cells: Vec<(&'static str, Cell)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    Whole(u32),
    Real(f32),
    Text(String),
    /// One more than the column's largest.
    NextId,
}

/// Rows that belong together, and what their author should know.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Draft {
    pub inserts: Vec<Insert>,
    pub notes: Vec<Text>,
}

fn insert(table: &'static str, cells: impl IntoIterator<Item = (&'static str, Cell)>) -> Insert {
    Insert {
        table,
        cells: cells.into_iter().collect(),
    }
}

fn whole<const N: usize>(
    cells: [(&'static str, u32); N],
) -> impl Iterator<Item = (&'static str, Cell)> {
    cells
        .into_iter()
        .map(|(column, value)| (column, Cell::Whole(value)))
}

fn position(
    columns: [&'static str; 4],
    at: Location,
) -> impl Iterator<Item = (&'static str, Cell)> {
    let Location {
        point, orientation, ..
    } = at;
    columns
        .into_iter()
        .zip([point.x, point.y, point.z, orientation].map(Cell::Real))
}

/// A spawn at `at` that the player sees on walking there: in `phase`, or else in the story phase
/// that the player has there.
pub fn spawn(
    session: &Session,
    kind: SpawnKind,
    entry: u32,
    at: Location,
    phase: Option<PhaseId>,
) -> Draft {
    let (realm, there) = (session.realm(), session.visiting(at));
    let (player, shift) = (there.player(), there.phasing().shift());
    let held = shift
        .ids()
        .max_by_key(|&phase| (phase != realm.default_phase(), phase));
    let phase = phase.or(held).unwrap_or_default();
    let id = |area: Option<phasescope_core::AreaId>| area.map_or(0, |area| area.0);
    let mut cells = vec![("guid", Cell::NextId)];
    cells.extend(whole([
        ("id", entry),
        ("map", at.map.0),
        ("zoneId", id(player.zone)),
        ("areaId", id(player.area)),
    ]));
    cells.extend(whole([("spawnMask", 1 << realm.difficulty(player))]));
    cells.extend(whole([(
        if realm.behaviour().uses_masks() {
            "phaseMask"
        } else {
            "PhaseId"
        },
        phase.0,
    )]));
    cells.extend(position(
        ["position_x", "position_y", "position_z", "orientation"],
        at,
    ));
    if kind == SpawnKind::GameObject {
        let (sine, cosine) = (at.orientation / 2.0).sin_cos();
        cells.extend([
            ("rotation2", Cell::Real(sine)),
            ("rotation3", Cell::Real(cosine)),
        ]);
        cells.extend(whole([("animprogress", 255), ("state", 1)]));
    }
    cells.extend(whole([("spawntimesecs", RESPAWN)]));

    let mut notes =
        Vec::from_iter((entry == 0).then(|| "Put the template's entry in place of the 0.".into()));
    if kind == SpawnKind::GameObject && !realm.behaviour().filters_spawns() {
        notes.push(
            text!(realm; realm.behaviour().title, " spawns no game objects from the database."),
        );
    }
    let table = if kind == SpawnKind::Creature {
        "creature"
    } else {
        "gameobject"
    };
    Draft {
        inserts: vec![insert(table, cells)],
        notes,
    }
}

/// A teleport that `trigger` sets off, to `to`.
pub fn teleport(session: &Session, trigger: Option<TriggerId>, to: Location) -> Draft {
    let (realm, there) = (session.realm(), session.visiting(to));
    let name = there
        .player()
        .area
        .map_or_else(|| text!(realm; to.map), |area| text!(realm; area));
    let mut cells = vec![
        ("ID", Cell::Whole(trigger.map_or(0, |id| id.0))),
        ("Name", Cell::Text(format!("To {name}"))),
    ];
    cells.extend(whole([("target_map", to.map.0)]));
    cells.extend(position(
        [
            "target_position_x",
            "target_position_y",
            "target_position_z",
            "target_orientation",
        ],
        to,
    ));

    let mut notes = Vec::from_iter(match trigger {
        None => Some("Put the trigger's id in place of the 0.".into()),
        Some(id) if realm.teleport(id).is_some() => {
            Some(text!(realm; id, " has a teleport row already.").capitalised())
        }
        Some(id) if realm.trigger(id).is_none() => {
            Some(text!(realm; "No loaded table has ", id, "."))
        }
        Some(_) => None,
    });
    let around = realm.triggers_on(to.map).filter(|other| {
        realm.teleport(other.id).is_some() && realm.volume(other).contains(to.point)
    });
    notes.extend(around.map(|other| text!(realm; "It would arrive inside ", other.id, ".")));
    Draft {
        inserts: vec![insert("areatrigger_teleport", cells)],
        notes,
    }
}

/// The rows that grant `phase` in the player's area to those whose quests are as the player's.
/// Without one, it is the phase that is forced on, or else the first that nothing uses.
pub fn phase_rows(session: &Session, phase: Option<PhaseId>) -> Draft {
    let (realm, player) = (session.realm(), session.player());
    let Some(area) = player.area else {
        return Draft {
            inserts: Vec::new(),
            notes: vec!["The player's area is unknown. Load terrain, or pick an area.".into()],
        };
    };
    let forced = player
        .forced
        .iter()
        .find(|&(_, &on)| on)
        .map(|(&phase, _)| phase);
    let phase = phase.or(forced).unwrap_or_else(|| unused_phase(realm));
    let mut quests = latest_quests(session);
    if realm.behaviour().uses_masks() {
        return spell_area_row(realm, area.0, phase, &quests);
    }

    let mut draft = Draft::default();
    if realm.lacks_phase(phase) && realm.behaviour().phases == PhaseModel::Set {
        draft.notes.push(
            text!(realm; "Phase.dbc has no ", phase, ", so the server would drop these rows."),
        );
    }
    if !realm.behaviour().conditions.is_full
        && quests.iter().any(|quest| quest.1 == QuestState::Failed)
    {
        draft
            .notes
            .push(text!(realm; realm.behaviour().title, " has no condition for a failed quest, so those are left out."));
        quests.retain(|quest| quest.1 != QuestState::Failed);
    }
    if quests.is_empty() {
        draft
            .notes
            .push("The player has no quests, so the phase is granted to everyone.".into());
    }
    let rows = &realm.world().phase_areas;
    if !realm
        .phase_rows(area)
        .iter()
        .any(|&row| rows[row].phase == phase)
    {
        let comment = [("Comment", Cell::Text(text!(realm; area, ": ", phase).text))];
        draft.inserts.push(insert(
            "phase_area",
            whole([("AreaId", area.0), ("PhaseId", phase.0)]).chain(comment),
        ));
    }
    // Rows in a group of their own add a way in, and leave the present ones as they are.
    let groups = realm
        .conditions(Gated::Phase(area, phase))
        .iter()
        .map(|&row| realm.world().conditions[row].else_group);
    let group = groups.max().map_or(0, |last| last.saturating_add(1));
    draft
        .inserts
        .extend(quests.into_iter().map(|(quest, state)| {
            let (kind, mask) = match state {
                QuestState::Taken => (9, 0),
                QuestState::Complete => (28, 0),
                QuestState::Rewarded => (8, 0),
                _ => (47, 1 << state.status()),
            };
            let source = whole([
                ("SourceTypeOrReferenceId", 26),
                ("SourceGroup", phase.0),
                ("SourceEntry", area.0),
                ("ElseGroup", group),
            ]);
            let test = whole([
                ("ConditionTypeOrReference", kind),
                ("ConditionValue1", quest.0),
                ("ConditionValue2", mask),
            ]);
            let comment =
                text!(realm; phase, " when ", quest, " is ", words::state(state)).capitalised();
            insert(
                "conditions",
                source
                    .chain(test)
                    .chain([("Comment", Cell::Text(comment.text))]),
            )
        }));
    draft
}

/// Before Cataclysm an area is phased by a spell, whose row has room for two quests.
fn spell_area_row(
    realm: &Arc<Realm>,
    area: u32,
    phase: PhaseId,
    quests: &[(QuestId, QuestState)],
) -> Draft {
    let sources = SourceIndex::new(realm);
    let spell = sources
        .spells(Grant::Phase(phase))
        .first()
        .copied()
        .unwrap_or(SpellId(0));
    let mut cells: Vec<_> = whole([("spell", spell.0), ("area", area), ("autocast", 1)]).collect();
    let columns = [
        ("quest_start", "quest_start_status"),
        ("quest_end", "quest_end_status"),
    ];
    for (&(quest, state), (id, mask)) in quests.iter().zip(columns) {
        cells.extend(whole([(id, quest.0), (mask, 1 << state.status())]));
    }
    let mut notes = vec![
        text!(realm; realm.behaviour().title, " has no phase_area, and phases an area through spell_area."),
    ];
    if spell.0 == 0 {
        notes.push(text!(realm; "No loaded spell grants ", phase, "; put one in place of the 0."));
    }
    if quests.len() > columns.len() {
        notes.push("A row holds two quests, so the others are left out.".into());
    }
    Draft {
        inserts: vec![insert("spell_area", cells)],
        notes,
    }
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

fn unused_phase(realm: &Realm) -> PhaseId {
    let world = realm.world();
    if realm.behaviour().uses_masks() {
        return PhaseId(2);
    }
    let used: BTreeSet<PhaseId> = world
        .phase_areas
        .iter()
        .map(|row| row.phase)
        .chain(world.spawns.iter().map(|spawn| spawn.phase))
        .collect();
    let mut free = (realm.default_phase().0 + 1..=u16::MAX.into())
        .map(PhaseId)
        .filter(|phase| !used.contains(phase));
    free.clone()
        .find(|&phase| !realm.lacks_phase(phase))
        .or(free.next())
        .unwrap_or_default()
}
