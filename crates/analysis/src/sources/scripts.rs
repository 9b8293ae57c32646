//! What rows of `smart_scripts` can do to players. They are indexed here, and not run.

use std::collections::BTreeMap;

use phasescope_core::world::{Script, ScriptAction, Spawn};
use phasescope_core::{Command, PhaseId, Realm, SpawnId, SpawnKind, TemplateId, mask_phases};

use super::{Grant, cast_or_removed_by, grants_of};

// The values of `source_type`.
const CREATURE: u32 = 0;
const GAME_OBJECT: u32 = 1;
const TIMED_LIST: u32 = 9;

/// The rows that can give a player each grant.
pub(super) fn by_grant(realm: &Realm) -> BTreeMap<Grant, Vec<usize>> {
    let mut rows: BTreeMap<Grant, Vec<usize>> = BTreeMap::new();
    for (row, script) in acting_on_others(realm) {
        let mut grants = Vec::new();
        if let (phases, true) = phase_change(realm, script.action) {
            grants.extend(phases.into_iter().map(Grant::Phase));
        }
        if let ScriptAction::Cast(spell) = script.action {
            // A spell that has `spell_area` rows obeys them, whoever casts it.
            let spells = cast_or_removed_by(realm, spell).chain([spell]);
            let free = spells.filter(|&spell| realm.spell_rows(spell).is_empty());
            grants.extend(free.flat_map(|spell| grants_of(realm, spell)));
        }
        for grant in grants {
            rows.entry(grant).or_default().push(row);
        }
    }
    rows
}

/// The rows that do to a player what one of `commands` does.
pub(crate) fn scripts_doing<'a>(
    realm: &'a Realm,
    commands: &[Command],
) -> impl Iterator<Item = &'a Script> {
    let does = |action, command: &Command| match *command {
        Command::Aura(spell, true) => action == ScriptAction::Cast(spell),
        Command::Phase(phase, Some(on)) => {
            let (phases, adds) = phase_change(realm, action);
            adds == on && phases.contains(&phase)
        }
        _ => false,
    };
    let scripts = acting_on_others(realm).map(|(_, script)| script);
    scripts.filter(move |script| commands.iter().any(|command| does(script.action, command)))
}

/// The spawns that run a script. With none, its owner is summoned or is no spawn.
pub(crate) fn script_owners<'a>(realm: &'a Realm, script: &Script) -> Vec<&'a Spawn> {
    let id = u32::try_from(script.owner.unsigned_abs()).unwrap_or(0);
    let (kind, id) = match script.source_type {
        CREATURE => (SpawnKind::Creature, id),
        GAME_OBJECT => (SpawnKind::GameObject, id),
        // By convention, a timed list is numbered after its creature.
        TIMED_LIST => (SpawnKind::Creature, id / 100),
        _ => return Vec::new(),
    };
    if script.owner < 0 {
        Vec::from_iter(realm.spawn(SpawnId { kind, guid: id }))
    } else {
        realm.spawns_of(TemplateId { kind, entry: id }).collect()
    }
}

fn acting_on_others(realm: &Realm) -> impl Iterator<Item = (usize, &Script)> {
    let scripts = realm.world().scripts.iter().enumerate();
    scripts.filter(|(_, script)| realm.behaviour().runs_scripts && !script.on_self)
}

/// The phases that an action adds (true) or removes.
fn phase_change(realm: &Realm, action: ScriptAction) -> (Vec<PhaseId>, bool) {
    match action {
        ScriptAction::Phase(mask, _) if realm.behaviour().uses_masks() => {
            (mask_phases(mask.0).collect(), true)
        }
        ScriptAction::Phase(phase, adds) => (vec![phase], adds),
        ScriptAction::Group(group, adds) => {
            let members = realm.group(group).into_iter().flatten();
            (members.map(|member| member.phase).collect(), adds)
        }
        _ => (Vec::new(), false),
    }
}
