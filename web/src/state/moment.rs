//! All that undo covers: the player, the sources and the fixes.

use std::rc::Rc;

use phasescope_engine::api::{Failure, SavedSession};

use super::session::{Cause, replay};
use super::{App, History, OpenSource};

#[derive(Clone, Default)]
pub struct Moment {
    pub saved: Rc<SavedSession>,
    pub sources: Rc<Vec<OpenSource>>,
    pub fixes: Rc<Vec<OpenSource>>,
    /// Whether the player is a storyline's.
    pub is_story: bool,
    /// Whether the player stands in for one that the user has played, who stays the kept one.
    pub is_guest: bool,
}

/// How a moment came about makes no other moment.
impl PartialEq for Moment {
    fn eq(&self, other: &Self) -> bool {
        (&self.saved, &self.sources, &self.fixes) == (&other.saved, &other.sources, &other.fixes)
    }
}

impl App {
    /// The player as they are now.
    pub fn saved(&self) -> Rc<SavedSession> {
        self.history.get().now.saved.clone()
    }

    pub fn undo(&self) {
        self.travel(Cause::Undo, History::previous);
    }

    pub fn redo(&self) {
        self.travel(Cause::Redo, History::next);
    }

    fn travel(&self, cause: Cause, pick: fn(&History<Moment>) -> Option<&Moment>) {
        self.story.is_playing.settle(false);
        self.spawn_load(move |app| async move {
            drop(app.turn.lock().await);
            let Some(to) = pick(&app.history.get()).cloned() else {
                return Ok(());
            };
            if to.sources != app.sources.get() && !app.open(&to.sources, false).await? {
                return Ok(());
            }
            app.play_with(&to.fixes, cause, Some(to.saved)).await
        });
    }

    /// Puts `fixes` on and plays `saved`, or the present player, as one step. The player is played
    /// even if the fixes fail, since the sources may have changed already.
    pub(super) async fn play_with(
        &self,
        fixes: &[OpenSource],
        cause: Cause,
        saved: Option<Rc<SavedSession>>,
    ) -> Result<(), Failure> {
        let patched = self.put_on(fixes).await;
        self.change(cause, |now| {
            Some(replay(saved.as_ref().unwrap_or(&now.saved)))
        })
        .await?;
        patched
    }

    pub(super) fn record(&self, saved: SavedSession, cause: Cause, was_walking: bool) {
        let newcomer = self.newcomer();
        self.history.update(|history| {
            let before = &history.now;
            let moment = Moment {
                saved: Rc::new(saved),
                sources: self.sources.get(),
                fixes: self.checks.patches.get(),
                is_story: matches!(cause, Cause::Story),
                is_guest: matches!(cause, Cause::Story | Cause::Guest)
                    && (before.is_guest || *before.saved != newcomer),
            };
            // A story that began on a new character hides nobody, however far it has come.
            let is_guest = before.is_guest;
            match cause {
                // One walk is one step to undo, and so is one story.
                Cause::Stride(_) if was_walking => history.replace(moment),
                Cause::Story if before.is_story => history.replace(Moment { is_guest, ..moment }),
                Cause::Action | Cause::Guest | Cause::Story | Cause::Stride(_) => {
                    history.push(moment)
                }
                Cause::Undo | Cause::Redo => {
                    match cause {
                        Cause::Undo => history.go_back(),
                        _ => history.go_forward(),
                    }
                    if history.now != moment {
                        history.now = moment;
                    }
                }
                Cause::FreshStart => *history = History::starting_at(moment),
            }
        });
    }
}
