//! The storyline that is open, and what is laid over the map: a comparison, and the ground's phases.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use phasescope_core::Rules;
use phasescope_engine::api::{
    Comparison, Contents, Failure, How, SavedSession, Story, StoryScope, Subject,
};
use phasescope_engine::question;
use phasescope_render::{Cohort, Crowd};

use super::session::{Cause, Change};
use super::{App, Scene, Signal, Tab};

#[derive(Default)]
pub struct StoryState {
    /// `None` until the tab is first shown.
    pub scope: Signal<Option<StoryScope>>,
    /// The step that the user last asked for, until the player is there.
    wanted_step: Cell<Option<usize>>,
    /// Any change that is not the story's own ends this.
    pub is_playing: Signal<bool>,
    /// Goes up when the race, class or gender changes, other than by the story.
    pub person_version: Signal<u32>,

    pub player_b: Signal<Option<PlayerB>>,
    pub compared: Signal<Option<Compared>>,

    pub colours_ground: Signal<bool>,
    /// By area.
    pub tints: Signal<BTreeMap<u32, [u8; 3]>>,

    /// The guids, phases and spells in SQL that was copied, which the next must not pick again.
    pub taken: Signal<Vec<Subject>>,
}

/// Player B of a comparison.
#[derive(Clone, PartialEq)]
pub enum PlayerB {
    /// The player as they once were.
    Pinned(Rc<SavedSession>),
    /// The same player on another server.
    Under { rules: Rules, as_shipped: bool },
}

/// A comparison, ready to draw. Under other rules a cohort can split, so it has its own contents.
pub struct Compared {
    pub comparison: Rc<Comparison>,
    /// The contents that it was made from.
    pub source: Rc<Contents>,
    pub contents: Rc<Contents>,
    pub crowd: Crowd,
    pub cohorts: Rc<[Cohort]>,
}

impl PlayerB {
    pub fn saved_session(&self, own: &SavedSession) -> SavedSession {
        match *self {
            Self::Pinned(ref saved) => SavedSession::clone(saved),
            Self::Under { rules, as_shipped } => SavedSession {
                rules: Some(rules),
                as_shipped,
                ..own.clone()
            },
        }
    }
}

impl App {
    /// How to get to `subject` from the present player. `None` if the player has changed
    /// during the search, since the plan would then be for another state.
    pub async fn ask_how(&self, subject: Subject) -> Result<Option<How>, Failure> {
        drop(self.turn.lock().await);
        let asked_at = *self.player_version.get();
        let how = self
            .ask(question::How {
                subject,
                from: None,
            })
            .await?;
        // A change that the engine has made may not have reached the page's state yet.
        drop(self.turn.lock().await);
        Ok((*self.player_version.get() == asked_at).then_some(how))
    }

    pub fn open_storyline(&self, scope: StoryScope) {
        self.story.scope.set(Some(scope));
        self.show_tab(Tab::Storyline);
    }

    /// Puts the player at a step. Steps that a drag passes while the engine is busy are skipped.
    pub fn scrub(&self, story: Rc<Story>, step: usize) {
        if self.story.wanted_step.replace(Some(step)).is_some() {
            return;
        }
        self.spawn(|app| async move {
            let change = app.change(Cause::Story, |now| {
                let step = app.story.wanted_step.take()?;
                let is_next = story.step_of(&now.saved).is_some_and(|now| now + 1 == step);
                Some(match story.storyline.steps.get(step) {
                    Some(next) if is_next => {
                        let commands = next.commands.iter().map(ToString::to_string);
                        Change::from(question::Run(commands.collect()))
                    }
                    _ => Change::from(question::Replay(story.saved_session(step))),
                })
            });
            change.await.map(drop)
        });
    }

    /// The scene as the map shows it.
    pub fn drawn_scene(&self) -> Rc<Option<Scene>> {
        let (scene, compared) = (self.scene.get(), self.story.compared.get());
        match (&*scene, &*compared) {
            (Some(plain), Some(compared)) if Rc::ptr_eq(&plain.contents, &compared.source) => {
                Rc::new(Some(Scene {
                    contents: compared.contents.clone(),
                    crowd: compared.crowd.clone(),
                    cohorts: compared.cohorts.clone(),
                    ..plain.clone()
                }))
            }
            _ => scene,
        }
    }
}
