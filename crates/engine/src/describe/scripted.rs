//! What `see` says of scripts: whom they have summoned, and the code that leaves a verdict open.

use phasescope_core::{Session, SpawnId, SpawnKind, Verdict};

use super::Roster;
use crate::api::{CodeLine, SeenSummon};

pub fn summons(session: &Session) -> Vec<SeenSummon> {
    let spawns = session.summons().iter().map(|summon| &summon.spawn);
    spawns
        .filter(|spawn| spawn.location.map == session.player().map)
        .map(|spawn| SeenSummon {
            spawn: spawn.id,
            entry: spawn.entry,
            location: spawn.location,
            row: session.realm().world().provenance.cite(spawn.origin),
        })
        .collect()
}

pub fn code_lines(session: &Session, roster: &Roster) -> Vec<CodeLine> {
    let realm = session.realm();
    let mut lines = Vec::new();
    for kind in [SpawnKind::Creature, SpawnKind::GameObject] {
        let open = roster
            .guids(kind)
            .filter(|&(_, verdict)| verdict == Verdict::Undetermined);
        for spawn in open.filter_map(|(guid, _)| session.spawn(SpawnId { kind, guid })) {
            lines.extend(realm.code_calls(spawn).map(|call| {
                let place = realm.world().provenance.cite(call.site.origin);
                CodeLine {
                    spawn: spawn.id,
                    file: place.file,
                    line: place.line.unwrap_or_default(),
                    class: call.site.class.clone(),
                }
            }));
        }
    }
    lines.sort_by_key(|line| line.spawn);
    lines
}
