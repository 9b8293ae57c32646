//! What the player can do to a spawn that sets a script or a spell off.

use std::collections::BTreeSet;

use phasescope_analysis::Subject;
use phasescope_core::unstable::Cue;
use phasescope_core::world::Spawn;
use phasescope_core::{Command, Realm, SpawnKind};

use super::items;
use crate::api::Action;

pub fn actions(realm: &Realm, spawn: &Spawn) -> Vec<Action> {
    let (id, is_creature) = (spawn.id, spawn.id.kind == SpawnKind::Creature);
    let mut actions = Vec::new();
    let mut offer = |label: String, command| actions.push(Action { label, command });
    if is_creature && realm.spell_clicks(spawn.entry).next().is_some() {
        offer("Click it".into(), Command::Click(id.guid));
    }
    let cues = realm
        .spawn_script(spawn)
        .map(|row| realm.smart_rows()[row].cue());
    for cue in BTreeSet::from_iter(cues) {
        match cue {
            Cue::Option(menu, option) => {
                let row = realm.gossip_options(menu).find(|row| row.id == option);
                let label = match row.map(|row| row.text.trim()) {
                    None | Some("") => format!("Option {option} of menu {menu}"),
                    Some(text) => format!("“{text}”"),
                };
                offer(label, Command::Gossip(id, menu, option));
            }
            Cue::SpellHit(spell) if is_creature && spell.0 != 0 => {
                let (label, command) = match items::casting(realm, spell).next() {
                    Some((item, name)) => (
                        format!("Use {name} (item {item}) on it"),
                        Command::UseItem(item, Some(id.guid)),
                    ),
                    None => (
                        format!("Cast {} at it", Subject::from(spell).label(realm)),
                        Command::Cast(spell, Some(id.guid)),
                    ),
                };
                offer(label, command);
            }
            _ => {}
        }
    }
    actions
}
