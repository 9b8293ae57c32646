//! Rows that the chosen rules ignore, and what has to be assumed for want of a table.

use std::collections::BTreeMap;

use phasescope_analysis::counted;
use phasescope_core::world::Table;
use phasescope_core::{Realm, SpawnKind};

pub fn notices(realm: &Realm) -> Vec<String> {
    let extras = &realm.world().extras;
    let mut notices = Vec::from_iter(extras.misfit.map(|server| match realm.options().is_guess {
        true => format!("This database is for {server}, and fits no rule set. Every verdict is undetermined until one is picked."),
        false => format!("This database is for {server}, whose server may differ from {}.", realm.behaviour().title),
    }));
    if realm.options().is_guess {
        return notices;
    }
    notices.extend(extras.remarks.iter().cloned());
    if let Some((&(kind, guid), own)) = extras.wide_guids.first_key_value() {
        notices.push(format!("{} past 32 bits go by stand-ins in console commands, scenarios and findings, such as {own} for {kind} {guid}.", counted(extras.wide_guids.len(), "guid")));
    }
    notices.extend(ignored(realm));
    notices.extend(dropped(realm));
    notices.extend(unknown(realm));
    notices.extend(assumed(realm).map(str::to_owned));
    notices
}

/// One notice per table, with its first reason.
fn dropped(realm: &Realm) -> impl Iterator<Item = String> {
    let mut tables = BTreeMap::new();
    for dropped in realm.dropped() {
        let origin = dropped.row.origin(realm.world());
        tables
            .entry(origin.table)
            .or_insert((0, origin, dropped.reason))
            .0 += 1;
    }
    tables.into_values().map(|(count, origin, reason)| {
        let first = realm.world().provenance.cite(origin);
        let rows = counted(count, &format!("{} row", first.table));
        format!("The server drops {rows} at load, the first at {first}, since {reason}.")
    })
}

/// The columns and condition source types that hold values and are not known.
fn unknown(realm: &Realm) -> Vec<String> {
    let (world, dialect) = (realm.world(), &realm.behaviour().conditions);
    let mut notices = Vec::new();
    for column in world.unread.columns() {
        let (first, rows) = (
            world.provenance.cite(column.first),
            counted(column.rows, "row"),
        );
        notices.push(format!("{}.{} is not a known column, and holds a value in {rows}, the first at {first}. What those rows could decide is undetermined.", first.table, column.name));
    }
    let mut sources = BTreeMap::new();
    for row in world.conditions.iter().filter(|row| {
        dialect.is_full && row.source_type >= 0 && !dialect.knows_source(row.source_type)
    }) {
        sources.entry(row.source_type).or_insert((0, row.origin)).0 += 1;
    }
    for (source, (count, first)) in sources {
        let (first, rows) = (
            world.provenance.cite(first),
            counted(count, "conditions row"),
        );
        notices.push(format!("Source type {source} is not one that {} has, so {rows} gate nothing here, the first at {first}. If your core adds that type, answers leave it out.", realm.rules()));
    }
    notices
}

fn ignored(realm: &Realm) -> Vec<String> {
    let (world, rules, server) = (realm.world(), realm.rules(), realm.behaviour());
    let spawns = |wanted: fn(&phasescope_core::world::Spawn) -> bool| {
        world.spawns.iter().filter(|spawn| wanted(spawn)).count()
    };
    let mut ignored = Vec::new();
    if !server.swaps_terrain {
        ignored.push((world.terrain_swaps.len(), "terrain_swap_defaults row", ""));
    }
    if !server.casts_spells() {
        ignored.push((world.spell_areas.len(), "spell_area row", ""));
    }
    if !server.filters_spawns() {
        ignored.push((
            spawns(|spawn| spawn.id.kind == SpawnKind::GameObject),
            "gameobject row",
            "",
        ));
        ignored.push((
            world.event_links.len() + world.pool_members.len(),
            "event or pool link",
            ", and spawns those creatures always",
        ));
    }
    if server.uses_masks() {
        ignored.push((world.phase_areas.len(), "phase_area row", ""));
        ignored.push((
            spawns(|spawn| spawn.phase.0 != 0 || spawn.group.0 != 0),
            "PhaseId or PhaseGroup value",
            "",
        ));
    } else if world.spawns_use_masks {
        ignored.push((spawns(|spawn| spawn.phase_mask > 1), "phaseMask value", ""));
    }
    ignored.retain(|(count, ..)| *count > 0);
    ignored
        .into_iter()
        .map(|(count, noun, more)| format!("{rules} ignores {}{more}.", counted(count, noun)))
        .collect()
}

fn assumed(realm: &Realm) -> impl Iterator<Item = &'static str> {
    let (world, server) = (realm.world(), realm.behaviour());
    let by_area = !server.uses_masks() && !world.phase_areas.is_empty();
    let by_spell = server.casts_spells() && !world.spell_areas.is_empty();
    let has_client_spells = server.casts_spells()
        && (world.has_all(Table::Spells) || world.has_all(Table::SpellEffects));
    let phased = || {
        world
            .spawns
            .iter()
            .any(|spawn| spawn.phase.0 != 0 || spawn.group.0 != 0)
    };
    let assumptions = [
        (
            (by_area || by_spell) && !world.has(Table::Areas),
            "AreaTable.dbc is not loaded, so an area's parent is taken from the zone that its spawns name.",
        ),
        (
            by_area && !world.has(Table::Conditions),
            "The conditions table is not loaded, so every phase_area row is taken to apply.",
        ),
        (
            !server.uses_masks() && !world.has(Table::PhaseAreas) && phased(),
            "The phase_area table is not loaded, so no area is taken to grant a phase.",
        ),
        (
            server.casts_spells() && !world.has(Table::SpellAreas) && !world.spawns.is_empty(),
            "The spell_area table is not loaded, so no area is taken to cast a spell.",
        ),
        (
            server.rechecks_on_request && world.has(Table::Quests) && !world.has(Table::Objectives),
            "The quest_objectives table is not loaded, so completing a quest is taken to set nothing off.",
        ),
        (
            has_client_spells && !world.has(Table::Durations),
            "SpellDuration.dbc is not loaded, so an aura that may be timed is undetermined once time has passed.",
        ),
        (
            has_client_spells && !world.has(Table::AreaGroups),
            "AreaGroup.dbc is not loaded, so an aura that is bound to some areas is undetermined.",
        ),
    ];
    assumptions
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, notice)| notice)
}
