//! Sentences on what lint and diff leave open.

use std::collections::BTreeMap;

use phasescope_analysis::{Node, counted, grouped};
use phasescope_import::{ChangeKind, TableChanges};

use crate::api::{Finding, Note, Remark, RemarkKind};

/// How many subjects a sentence names.
const NAMED: usize = 4;

/// The tables whose every effect on sight, quests and portals is compared, or that have none. A
/// change to any other is left open, so a table that is new to the loader is too.
const COMPARED: &str = "creature gameobject creature_template creature_template_model gameobject_template \
    creature_addon creature_template_addon gameobject_addon creature_formations waypoint_data waypoints \
    game_event game_event_creature game_event_gameobject game_event_pool pool_template pool_members pool_creature \
    pool_gameobject pool_pool spawn_group spawn_group_template smart_scripts npc_spellclick_spells item_template \
    quest_template quest_template_addon creature_queststarter creature_questender gameobject_queststarter \
    gameobject_questender creature_questitem gameobject_questitem creature_loot_template gameobject_loot_template \
    game_event_creature_quest game_event_gameobject_quest pool_quest quest_pool_members phase_area \
    phase_x_phase_group conditions spell_area terrain_swap_defaults terrain_worldmap spell_dbc spelleffect_dbc \
    spell_target_position spell_linked_spell areatrigger areatrigger_teleport areatrigger_tavern \
    areatrigger_involvedrelation areatrigger_scripts access_requirement dungeon_access_template \
    dungeon_access_requirements instance_template disables game_tele game_graveyard world_safe_locs \
    gameobjectdisplayinfo_dbc characters character_queststatus character_queststatus_rewarded character_aura \
    updates schema_migrations";

/// The beginnings of the columns in those tables that decide what code or script runs.
const STARTING_SCRIPTS: [&str; 6] = [
    "script",
    "ainame",
    "gossip_menu_id",
    "data",
    "startquest",
    "startitem",
];

/// One note for each code and the thing that would settle it.
pub(super) fn unsettled(findings: &[Finding]) -> Vec<Note> {
    let mut kinds: BTreeMap<_, Vec<&Finding>> = BTreeMap::new();
    for finding in findings {
        kinds
            .entry((
                finding.code,
                finding.settled_by.as_deref().unwrap_or_default(),
            ))
            .or_default()
            .push(finding);
    }
    let note = |((code, settled_by), findings): (_, Vec<&Finding>)| {
        let subjects: Vec<String> = findings
            .iter()
            .take(NAMED)
            .map(|finding| finding.subject.to_string())
            .collect();
        let rest = match findings.len().saturating_sub(NAMED) {
            0 => String::new(),
            rest => format!("; {} more", grouped(rest)),
        };
        let text = format!(
            "Not settled: {} of {code} ({}{rest}). {settled_by}",
            counted(findings.len(), "case"),
            subjects.join("; ")
        );
        Note::new(
            text,
            findings
                .iter()
                .map(|finding| Node::fact(finding.message.clone())),
        )
    };
    kinds.into_iter().map(note).collect()
}

/// The changes whose effect diff does not work out.
pub(super) fn of_tables(tables: &[TableChanges]) -> Vec<Note> {
    let note = |table: &TableChanges| {
        let (name, rows) = (&table.table, table.inserted + table.changed + table.deleted);
        if !COMPARED
            .split_whitespace()
            .any(|own| own.eq_ignore_ascii_case(name))
        {
            return Some(Note::new(
                format!(
                    "The patch changes {} of {name}, whose effect diff does not play.",
                    counted(rows, "row")
                ),
                [],
            ));
        }
        let starts_script = |column: &String| {
            STARTING_SCRIPTS
                .iter()
                .any(|start| column.to_lowercase().starts_with(start))
        };
        let changed = table
            .rows
            .iter()
            .filter(|row| row.kind == ChangeKind::Changed);
        let cells = changed.flat_map(|row| row.cells.iter().map(move |cell| (row, cell)));
        let cells = cells.filter(|(_, cell)| starts_script(&cell.column));
        let details: Vec<Node> = cells
            .map(|(row, cell)| {
                Node::fact(format!(
                    "{name}, {}: {} {} → {}",
                    row.key, cell.column, cell.before, cell.after
                ))
            })
            .collect();
        let first = details.first()?.text.clone();
        let rest = if details.len() > 1 {
            format!(", and {} more", grouped(details.len() - 1))
        } else {
            String::new()
        };
        Some(Note::new(
            format!(
                "The patch changes which script or spell is set off ({first}{rest}). Diff does not talk, click or fight."
            ),
            details,
        ))
    };
    tables.iter().filter_map(note).collect()
}

/// Statements that did not run leave their effect out of the comparison.
pub(super) fn of_statements(statements: &[Remark]) -> Option<Note> {
    let failed = statements
        .iter()
        .filter(|remark| matches!(remark.kind, RemarkKind::Fails | RemarkKind::PassedOver))
        .count();
    (failed > 0).then(|| {
        Note::new(
            format!(
                "{} did not run, and may have an effect.",
                counted(failed, "statement")
            ),
            [],
        )
    })
}
