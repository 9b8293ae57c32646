//! A session's player, and the history that puts them back when the data changes.

use phasescope_core::{Command, Event, Scope, Session};
use phasescope_engine::Project;
use phasescope_engine::api::{Failure, Script};

pub struct Player {
    script: Script,
    pub session: Session,
}

impl Player {
    pub fn log_in(
        project: &Project,
        script: Script,
        scope: Scope,
    ) -> Result<(Self, Vec<Event>), Failure> {
        script.check()?;
        let options = script.options(&project.loaded.world);
        let login = project.login(options, &script.login, scope);
        let (session, events) = login.map_err(Failure::new)?;
        Ok((Self { script, session }, events))
    }

    pub fn run(&mut self, command: Command) -> Result<Vec<Event>, Failure> {
        self.script.commands.push(command);
        let outcome = self.script.check().and_then(|()| {
            let command = &self.script.commands[self.script.commands.len() - 1];
            self.session.run(command).map_err(Failure::new)
        });
        outcome.inspect_err(|_| drop(self.script.commands.pop()))
    }

    /// Plays the history again on other data. Returns what a client needs to know the result.
    pub fn move_to(&mut self, project: &Project) -> Result<Vec<Event>, Failure> {
        let options = self.script.options(&project.loaded.world);
        let scope = self.session.scope();
        (self.session, _) = project.replay(&self.script, options, Scope::Nothing)?;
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
