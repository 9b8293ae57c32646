//! A scenario that fails for as long as a capture and the simulation differ.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::SpawnKind;
use toml::Spanned;

use super::Scenario;
use super::expect::Expect;
use crate::api::{CaptureDifference, Failure, SavedSession, Subject};
use crate::{Engine, Project};

impl Scenario {
    pub(crate) fn of_difference(
        project: &Arc<Project>,
        rules: &SavedSession,
        difference: &CaptureDifference,
    ) -> Result<Self, Failure> {
        let setup = difference
            .setup
            .clone()
            .ok_or_else(|| Failure::new("No player's state shows this difference."))?;
        let saved = SavedSession {
            login: setup.login,
            commands: setup.commands,
            ..rules.clone()
        };
        let mut engine = Engine::new(project.clone());
        engine.adopt(project.clone(), Some(saved))?;
        let phasing = engine.session().phasing();
        let (phases, swaps) = (
            phasing.shift().ids().collect(),
            phasing.visible_maps().iter().copied().collect(),
        );
        let mut expect = Expect::default();
        for &(subject, there) in &difference.subjects {
            match (subject, subject.spawn()) {
                (Subject::Phase(phase), _) => set(&mut expect.phases, &phases, phase, there),
                (Subject::Swap(map), _) => set(&mut expect.swaps, &swaps, map, there),
                (_, Some(spawn)) => {
                    let spawns = match spawn.kind {
                        SpawnKind::Creature => &mut expect.creatures,
                        SpawnKind::GameObject => &mut expect.gameobjects,
                    };
                    let list = if there {
                        &mut spawns.visible
                    } else {
                        &mut spawns.hidden
                    };
                    list.push(Spanned::new(0..0, spawn.guid));
                }
                _ => {}
            }
        }
        let mut scenario = Self::of_session(&engine, difference.message.text.clone())?;
        if let Some(step) = scenario.steps.last_mut() {
            step.expect = expect;
        }
        Ok(scenario)
    }
}

/// Expects the present ids, with or without one.
fn set<Id: Ord + Clone>(
    field: &mut Option<Spanned<BTreeSet<Id>>>,
    present: &BTreeSet<Id>,
    id: Id,
    is_held: bool,
) {
    let ids = field
        .get_or_insert_with(|| Spanned::new(0..0, present.clone()))
        .get_mut();
    match is_held {
        true => ids.insert(id),
        false => ids.remove(&id),
    };
}
