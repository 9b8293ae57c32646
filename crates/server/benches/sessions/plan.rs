//! What each session sends, and what the core says that it must get back.

use std::sync::Arc;

use phasescope_core::{Command, Event, Login, Options, QuestState, Rules, Scope};
use phasescope_engine::api::SavedSession;
use phasescope_engine::{Engine, Project, question};
use serde_json::json;

use crate::Result;

const ATTEMPTS_PER_SESSION: usize = 200;

pub struct Plan {
    pub login: String,
    /// Each message, with the [`digest`] of its answer.
    pub steps: Vec<(String, u32)>,
    /// How many spawns are created or go out of range in all.
    pub spawn_events: usize,
}

impl Plan {
    /// The same messages, for a server that sends them back.
    pub fn echoed(&self) -> Self {
        let step = |(text, _): &(String, u32)| (text.clone(), digest(text));
        Self {
            login: self.login.clone(),
            steps: self.steps.iter().map(step).collect(),
            spawn_events: 0,
        }
    }
}

/// Parsing each answer would cost the clients more than it cost the server to write.
pub fn digest(text: &str) -> u32 {
    crc32fast::hash(text.as_bytes())
}

/// Each player stands at a random spawn where a quest changes what they see, and toggles that quest.
pub fn plans(
    project: &Arc<Project>,
    rules: Rules,
    sessions: usize,
    changes: usize,
) -> Result<Vec<Plan>> {
    let mut rng = testkit::Rng::with_seed(1);
    let mut engine = Engine::new(project.clone());
    let mut plans = Vec::new();
    for _ in 0..sessions * ATTEMPTS_PER_SESSION {
        let spawn = rng
            .choice(&project.loaded.world.spawns)
            .ok_or("the world has no spawns")?;
        let mut saved = SavedSession {
            rules: Some(rules),
            ..SavedSession::default()
        };
        (saved.login.map, saved.login.at) =
            (Some(spawn.location.map), Some(spawn.location.point.into()));
        let update = engine.ask(question::Replay(saved.clone()))?;
        let Some(quest) = rng.choice(&update.view.player.quests) else {
            continue;
        };
        let toggles = [QuestState::Rewarded, QuestState::None]
            .map(|state| Command::Quest(quest.quest.id, state));
        plans.extend(plan(
            project,
            rules,
            &saved.login,
            toggles.iter().cycle().take(changes),
        )?);
        if plans.len() == sessions {
            return Ok(plans);
        }
    }
    Err("too few places of this world have a quest that changes them".into())
}

/// `None` unless every command makes spawns come or go.
fn plan<'a>(
    project: &Project,
    rules: Rules,
    login: &Login,
    commands: impl Iterator<Item = &'a Command>,
) -> Result<Option<Plan>> {
    let (mut session, _) = project.login(Options::new(rules), login, Scope::Range)?;
    let login = json!({ "login": { "rules": rules, "player": login } }).to_string();
    let mut plan = Plan {
        login,
        steps: Vec::new(),
        spawn_events: 0,
    };
    for command in commands {
        let events = session.run(command)?;
        let spawns = events.iter().map(|event| match event {
            Event::Create(guids) | Event::OutOfRange(guids) => guids.len(),
            _ => 0,
        });
        match spawns.sum::<usize>() {
            0 => return Ok(None),
            spawns => plan.spawn_events += spawns,
        }
        let answer = format!(
            r#""type":"events","events":{}}}"#,
            serde_json::to_string(&events)?
        );
        plan.steps
            .push((json!({ "command": command }).to_string(), digest(&answer)));
    }
    Ok(Some(plan))
}
