//! Writes a session down, with what it sees now as its expectations.

use std::collections::BTreeSet;
use std::path::Path;

use phasescope_core::world::Spawn;
use phasescope_core::{Scope, Session, SpawnKind, Verdict};
use toml::Spanned;

use super::expect::{Expect, Happened, Spawns, visible_count};
use super::{Scenario, Step, VERSION};
use crate::Engine;
use crate::api::Failure;

/// How many spawns of each kind are named, and from how many yards around.
const NAMED: usize = 24;
const AROUND: f32 = 150.0;

impl Scenario {
    pub fn of_session(engine: &Engine, title: String) -> Result<Self, Failure> {
        let (project, saved) = (engine.project(), engine.saved_session());
        let (session, outcomes) =
            project.replay(saved, engine.session().realm().options(), Scope::Nothing)?;
        // Commands that this data refuses have no effect, and would only fail the scenario.
        let accepted = saved
            .commands
            .iter()
            .zip(&outcomes[1..])
            .filter(|(_, outcome)| outcome.is_ok());
        let commands = accepted
            .map(|(command, _)| field(command.clone()))
            .collect();
        let mut happened = Happened::default();
        outcomes
            .into_iter()
            .flatten()
            .for_each(|events| happened.add(events));

        let (player, phasing) = (session.player(), session.phasing());
        let expect = Expect {
            map: Some(field(player.map)),
            area: player.area.map(field),
            phases: Some(field(phasing.shift().ids().collect())),
            swaps: unless_empty(phasing.visible_maps().iter().copied().collect()),
            teleports: unless_empty(happened.teleports),
            refused: unless_empty(happened.refused),
            arrived_inside: unless_empty(happened.arrived_inside),
            creatures: spawns(&session, SpawnKind::Creature),
            gameobjects: spawns(&session, SpawnKind::GameObject),
            ..Expect::default()
        };
        let names = project.sources.iter().map(|source| source.name.clone());
        let (demo, sources): (Vec<String>, _) =
            names.partition(|name| name == phasescope_demo::NAME);
        Ok(Self {
            version: VERSION,
            title,
            demo: !demo.is_empty(),
            served_from: working_folder(&sources),
            sources,
            rules: Some(session.realm().rules()),
            triggers: saved.triggers,
            as_shipped: saved.as_shipped,
            login: saved.login.clone(),
            steps: vec![Step { commands, expect }],
            ..Self::default()
        })
    }
}

/// Where a server found the sources that it was given by relative paths. A browser has no such folder.
fn working_folder(sources: &[String]) -> Option<String> {
    let folder = std::env::current_dir().ok()?;
    let is_within = |name: &String| Path::new(name).is_relative() && folder.join(name).exists();
    sources
        .iter()
        .any(is_within)
        .then(|| folder.display().to_string())
}

fn field<Value>(value: Value) -> Spanned<Value> {
    Spanned::new(0..0, value)
}

fn unless_empty<Id>(ids: BTreeSet<Id>) -> Option<Spanned<BTreeSet<Id>>> {
    (!ids.is_empty()).then(|| field(ids))
}

/// The count, and the nearest spawns by name.
fn spawns(session: &Session, kind: SpawnKind) -> Spawns {
    let (realm, here) = (session.realm(), session.location());
    let gap = |spawn: &Spawn| spawn.location.point.horizontal_distance(here.point);
    let around = realm
        .rows_around(here.map, here.point, AROUND)
        .map(|row| realm.spawn_at(row))
        .chain(
            session
                .summons()
                .iter()
                .map(|summon| &summon.spawn)
                .filter(|spawn| spawn.location.map == here.map),
        );
    let mut near: Vec<&Spawn> = around
        .filter(|spawn| spawn.id.kind == kind && gap(spawn) <= AROUND)
        .collect();
    near.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    near.truncate(NAMED);
    near.sort_by_key(|spawn| spawn.id);
    let with = |verdict| {
        let has_it = |spawn: &&&Spawn| {
            session
                .judge(spawn.id)
                .is_some_and(|judgement| judgement.verdict == verdict)
        };
        near.iter()
            .filter(has_it)
            .map(|spawn| field(spawn.id.guid))
            .collect()
    };
    Spawns {
        count: Some(field(visible_count(session, kind))),
        visible: with(Verdict::Visible),
        hidden: with(Verdict::Hidden),
        undetermined: with(Verdict::Undetermined),
    }
}
