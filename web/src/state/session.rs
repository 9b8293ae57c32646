//! Changing the player: commands, walking and rules.

use std::rc::Rc;

use phasescope_core::{Command, Location, Login, Spot};
use phasescope_engine::api::{Failure, LineKind, LogEntry, Request, SavedSession, Text, Update};
use phasescope_engine::{Question, question};
use phasescope_render::{Camera, Player};

use super::scene::standing_at;
use super::{App, Moment, Scene};
use crate::viewport::{Flash, Step};

/// How many entries the Events tab keeps.
const LOG_LENGTH: usize = 1000;

/// How an update came about.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    /// Something that can be undone.
    Action,
    /// Another player, from a link, a finding or a scenario.
    Guest,
    /// A step of a storyline.
    Story,
    Stride(Step),
    Undo,
    Redo,
    /// The page's first world.
    FreshStart,
}

/// Any question whose answer is an [`Update`].
pub(super) struct Change(Request);

impl<Q: Question<Answer = Update>> From<Q> for Change {
    fn from(question: Q) -> Self {
        Self(question.into())
    }
}

impl App {
    pub fn command(&self, command: Command) {
        self.commands(vec![command.to_string()]);
    }

    /// Runs them as one step, or none of them.
    pub fn commands(&self, commands: Vec<String>) {
        self.spawn(|app| async move { app.perform(commands).await.map(drop) });
    }

    /// The same, for a caller that shows the outcome itself.
    pub async fn perform(&self, commands: Vec<String>) -> Result<Vec<LogEntry>, Failure> {
        self.change(Cause::Action, |_| Some(question::Run(commands)))
            .await
    }

    /// Plays the session again with an edit, such as other rules.
    pub fn replay(&self, edit: impl FnOnce(&mut SavedSession) + 'static) {
        self.spawn_change(Cause::Action, |now| {
            let mut saved = SavedSession::clone(&now.saved);
            edit(&mut saved);
            Some(question::Replay(saved))
        });
    }

    /// Starts afresh under the same rules, with a saved character or a new one.
    pub fn log_in(&self, character: Option<u32>) {
        self.replay(move |saved| {
            (saved.login, saved.commands) = (Login::default(), Vec::new());
            saved.login.character = character;
        });
    }

    /// Makes the player `target`, by running the commands that they lack if that is all it takes.
    pub fn become_player(&self, target: SavedSession) {
        self.spawn_change(Cause::Action, move |now| match now.saved.way_to(&target) {
            Some([]) => None,
            Some(rest) => Some(Change::from(question::Run(
                rest.iter().map(Command::to_string).collect(),
            ))),
            None => Some(Change::from(question::Replay(target))),
        });
    }

    pub fn walk(&self, step: Step) {
        let (app, jumps) = (self.clone(), self.jumps.get());
        let at = step.player.position;
        let spot = Spot {
            x: at.x,
            y: at.y,
            z: Some(at.z),
        };
        // Strides that were on their way when a teleport fired belong to the place it left.
        self.spawn_change(Cause::Stride(step), move |_| {
            (app.jumps.get() == jumps).then_some(question::Stride(spot))
        });
    }

    /// Turns the camera to a place on this map, and leaves the player where they are.
    pub fn look_at(&self, location: Location) {
        let Player { position, facing } = standing_at(location);
        self.aim.set(Some(match self.camera.get() {
            Some(camera) if camera.mode == phasescope_render::CameraMode::TopDown => {
                Camera::top_down(position, camera.distance.min(300.0))
            }
            _ => {
                let facing_it = Camera::following(position, facing + std::f32::consts::PI);
                let eye = position - facing_it.forward() * facing_it.distance;
                Camera::flying(eye, facing_it.yaw, facing_it.pitch)
            }
        }));
    }

    fn spawn_change<Asked: Into<Change> + 'static>(
        &self,
        cause: Cause,
        request: impl FnOnce(&Moment) -> Option<Asked> + 'static,
    ) {
        self.spawn(|app| async move { app.change(cause, request).await.map(drop) });
    }

    /// `request` is made when the earlier changes have been applied.
    pub(super) async fn change<Asked: Into<Change>>(
        &self,
        cause: Cause,
        request: impl FnOnce(&Moment) -> Option<Asked>,
    ) -> Result<Vec<LogEntry>, Failure> {
        if !matches!(cause, Cause::Story) {
            self.story.is_playing.settle(false);
        }
        let _turn = self.turn.lock().await;
        let Some(request) = request(&self.history.get().now) else {
            return Ok(Vec::new());
        };
        let update: Update = self.send(request.into().0).await?.decode()?;
        let log = update.log.clone();
        self.apply(update, cause).await?;
        Ok(log)
    }

    async fn apply(&self, update: Update, cause: Cause) -> Result<(), Failure> {
        let before = self.scene.get();
        let before = Option::as_ref(&before);
        let is_new_world_version = self.has_new_data.take()
            || before.is_none_or(|old| old.view.options != update.view.options);
        let contents = match before {
            Some(old) if !is_new_world_version && old.contents.revision == update.view.revision => {
                old.contents.clone()
            }
            _ => Rc::new(self.ask(question::Contents).await?),
        };
        if contents.revision != update.view.revision {
            // A load ended in between. Its own update follows, and replays this session.
            self.record(update.saved, cause, false);
            return Ok(());
        }
        if is_new_world_version {
            let catalogue = self.ask(question::Catalogue).await?;
            self.catalogue.set(Some(catalogue));
            self.world_version
                .update(|world_version| *world_version += 1);
        }

        let mut scene = Scene::new(update.view, contents, before);
        let person = |scene: &Scene| {
            let player = &scene.view.player;
            (player.race, player.class, player.gender)
        };
        if !matches!(cause, Cause::Story) && before.is_some_and(|old| person(old) != person(&scene))
        {
            self.story.person_version.update(|version| *version += 1);
        }
        let teleported = !update.replayed && self.announce(&update.log, &mut scene);
        match cause {
            Cause::Stride(step) if !teleported => scene.player = step.player,
            _ if before.is_some_and(|old| old.player == scene.player) && !teleported => {}
            _ => self.jumps.set(self.jumps.get() + 1),
        }
        self.scene.set(Some(scene));

        let walks_on = matches!(cause, Cause::Stride(step) if !step.is_last && !teleported);
        self.record(update.saved, cause, self.is_walking.replace(walks_on));
        let eventful: Vec<_> = (update.log.into_iter())
            .filter(|entry| !matches!(cause, Cause::Stride(_)) || !entry.lines.is_empty())
            .map(Rc::new)
            .collect();
        if !walks_on || !eventful.is_empty() {
            self.player_version
                .update(|player_version| *player_version += 1);
            self.log.update(|log| {
                log.retain(|_| !update.replayed);
                log.extend(eventful);
                log.drain(..log.len().saturating_sub(LOG_LENGTH));
            });
            self.remember();
        }
        Ok(())
    }

    /// Shows teleports, summons, replies and refusals over the map. Returns whether a teleport fired.
    fn announce(&self, log: &[LogEntry], scene: &mut Scene) -> bool {
        let (mut teleported, mut summons) = (false, Vec::new());
        for line in log.iter().flat_map(|entry| &entry.lines) {
            match line.kind {
                LineKind::Teleport(trigger) => {
                    let serial = scene.flash.map_or(0, |flash| flash.serial + 1);
                    scene.flash = Some(Flash {
                        trigger: trigger.0,
                        serial,
                    });
                    teleported = true;
                    self.say(line.text.clone());
                }
                LineKind::Moved => {
                    teleported = true;
                    self.say(line.text.clone());
                }
                LineKind::Summon => summons.push(&line.text),
                LineKind::Warning => self.complain(line.text.clone()),
                LineKind::Reply | LineKind::Doubt => self.say(line.text.clone()),
                LineKind::Plain | LineKind::Packet(_) => {}
            }
        }
        match summons[..] {
            [] => {}
            [one] => self.say(one.clone()),
            _ => self.say(Text::from(format!(
                "The Events tab lists {} summons.",
                summons.len()
            ))),
        }
        teleported
    }
}

pub(super) fn replay(saved: &SavedSession) -> question::Replay {
    question::Replay(saved.clone())
}
