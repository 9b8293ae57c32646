//! A session's player, and the history that puts them back when the data changes.

use phasescope_core::{Command, Event, Scope, Session};
use phasescope_engine::Project;
use phasescope_engine::api::{Failure, SavedSession};

pub struct Player {
    saved: SavedSession,
    pub session: Session,
}

impl Player {
    pub fn log_in(
        project: &Project,
        saved: SavedSession,
        scope: Scope,
    ) -> Result<(Self, Vec<Event>), Failure> {
        saved.check()?;
        let options = saved.options(&project.loaded.world);
        let login = project.login(options, &saved.login, scope);
        let (session, events) = login.map_err(Failure::new)?;
        Ok((Self { saved, session }, events))
    }

    pub fn run(&mut self, command: Command) -> Result<Vec<Event>, Failure> {
        self.saved.commands.push(command);
        let outcome = self.saved.check().and_then(|()| {
            let command = &self.saved.commands[self.saved.commands.len() - 1];
            self.session.run(command).map_err(Failure::new)
        });
        outcome.inspect_err(|_| drop(self.saved.commands.pop()))
    }

    /// Plays the history again on other data. Returns what a client needs to know the result.
    pub fn move_to(&mut self, project: &Project) -> Result<Vec<Event>, Failure> {
        let options = self.saved.options(&project.loaded.world);
        let scope = self.session.scope();
        (self.session, _) = project.replay(&self.saved, options, Scope::Nothing)?;
        Ok(self.session.watch(scope))
    }
}

/// Whether the command can cross many tiles, and so has to make way for other sessions.
pub fn is_slow(command: &Command) -> bool {
    use Command::{Aura, Event, Gm, Level, Phase, Quest, Talk};
    !matches!(
        command,
        Quest(..) | Aura(..) | Phase(..) | Gm(_) | Level(_) | Event(..) | Talk(_)
    )
}
