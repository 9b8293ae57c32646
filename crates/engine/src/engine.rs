//! One user's session on a project.

use std::sync::Arc;

use phasescope_core::{Command, Event, Scope, Session, Spot};
use phasescope_files::Source;

use crate::api::{Failure, LogEntry, SavedSession, See, Update};
use crate::job::LoadJob;
use crate::pasted::Pasted;
use crate::{Loading, Log, Project, Question, Work, describe};

pub struct Engine {
    project: Arc<Project>,
    saved: SavedSession,
    session: Session,
    /// Whether the last command is a stride without events, which the next may replace.
    striding: bool,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new(Arc::default())
    }
}

impl Engine {
    /// An engine whose player is a new character.
    pub fn new(project: Arc<Project>) -> Self {
        let saved = SavedSession::default();
        let login = project.login(
            saved.options(&project.loaded.world),
            &saved.login,
            Scope::Nothing,
        );
        let (session, _) = login.expect("a login that asks for nothing has nothing to refuse");
        Self {
            project,
            saved,
            session,
            striding: false,
        }
    }

    pub fn project(&self) -> &Arc<Project> {
        &self.project
    }

    pub fn saved_session(&self) -> &SavedSession {
        &self.saved
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Loads `sources` in place of the present ones, unless one of them is newly broken. Without
    /// `saved`, the player is kept.
    pub fn load(&self, sources: Vec<Source>, saved: Option<SavedSession>) -> Work<Update> {
        self.start_load(sources, saved, false)
    }

    /// The same for a user who has been told what is broken, and insists.
    pub fn load_anyway(&self, sources: Vec<Source>, saved: Option<SavedSession>) -> Work<Update> {
        self.start_load(sources, saved, true)
    }

    fn start_load(
        &self,
        sources: Vec<Source>,
        saved: Option<SavedSession>,
        allows_broken: bool,
    ) -> Work<Update> {
        Work::running(LoadJob {
            loading: Loading::new(sources, &self.project),
            saved,
            allows_broken,
        })
    }

    /// Moves to another project, and replays `saved` or the present one on it.
    pub fn adopt(
        &mut self,
        project: Arc<Project>,
        saved: Option<SavedSession>,
    ) -> Result<Update, Failure> {
        let saved = saved.unwrap_or_else(|| self.saved.clone());
        let (session, outcomes) =
            project.replay(&saved, saved.options(&project.loaded.world), Scope::Map)?;
        let commands = ["login".to_owned()]
            .into_iter()
            .chain(saved.commands.iter().map(Command::to_string));
        let mut words = Log::new(&session);
        let log = commands
            .zip(&outcomes)
            .map(|(command, outcome)| words.entry(command, outcome))
            .collect();
        *self = Self {
            project,
            saved,
            session,
            striding: false,
        };
        Ok(self.update(true, log))
    }

    /// Answers a question, however long it takes.
    pub fn ask<Q: Question>(&mut self, question: Q) -> Result<Q::Answer, Failure> {
        question.start(self).finish(self, |_| Ok(()))
    }

    pub(crate) fn run(&mut self, lines: &[String]) -> Result<Update, Failure> {
        let pasted = Pasted::read(lines)?;
        self.make_room(pasted.commands.len())?;
        let mut session = self.watched().clone();
        let (mut log, mut words) = (Vec::new(), Log::new(&session));
        for (line, command) in &pasted.commands {
            let events = session
                .run(command)
                .map_err(|error| pasted.refusal(*line, error))?;
            log.push(words.entry(command.to_string(), &Ok(events)));
        }
        let commands = pasted.commands.into_iter().map(|(_, command)| command);
        self.saved.commands.extend(commands);
        (self.session, self.striding) = (session, false);
        Ok(self.update(false, log))
    }

    pub(crate) fn stride(&mut self, spot: Spot) -> Result<Update, Failure> {
        self.make_room(1)?;
        let walk = Command::Walk(spot);
        let events = self.watched().run(&walk).map_err(Failure::new)?;
        if !events.is_empty() {
            let entry = Log::new(&self.session).entry(walk.to_string(), &Ok(events));
            self.saved.commands.push(walk);
            self.striding = false;
            return Ok(self.update(false, vec![entry]));
        }
        if std::mem::replace(&mut self.striding, true) {
            self.saved.commands.pop();
        }
        self.saved.commands.push(match self.session.knows_height() {
            true => Command::GoTo(self.session.location()),
            false => Command::Go(spot),
        });
        Ok(self.update(false, Vec::new()))
    }

    /// The session, reporting the whole map. A new engine starts without reports, to save time.
    fn watched(&mut self) -> &mut Session {
        if self.session.scope() != Scope::Map {
            self.session.watch(Scope::Map);
        }
        &mut self.session
    }

    pub(crate) fn see(&mut self, saved: SavedSession) -> Result<See, Failure> {
        let (session, outcomes) = self.project.replay(
            &saved,
            saved.options(&self.project.loaded.world),
            Scope::Map,
        )?;
        let mut events = Vec::new();
        for (index, outcome) in outcomes.into_iter().enumerate() {
            match (index.checked_sub(1), outcome) {
                (None, Err(error)) => return Err(Failure::new(error)),
                (Some(command), Err(error)) => {
                    return Err(Failure::new(format!(
                        "`{}`: {error}",
                        saved.commands[command]
                    )));
                }
                (None, Ok(login)) => {
                    events.extend(login.into_iter().filter(is_remarkable_at_login))
                }
                (Some(_), Ok(later)) => events.extend(later),
            }
        }
        (self.saved, self.session, self.striding) = (saved, session, false);
        Ok(*describe::see(&self.session, &self.saved, events))
    }

    fn make_room(&self, commands: usize) -> Result<(), Failure> {
        let full = self.saved.commands.len() + commands > SavedSession::MAX_COMMANDS;
        if full {
            Err(Failure::new(format!(
                "a session holds at most {} commands; start a new one",
                SavedSession::MAX_COMMANDS
            )))
        } else {
            Ok(())
        }
    }

    pub(crate) fn update(&self, replayed: bool, log: Vec<LogEntry>) -> Update {
        Update {
            saved: self.saved.clone(),
            view: describe::view(
                &self.session,
                describe::revision(&self.session, self.base_revision()),
                &self.project.sight_items(self.session.realm()),
            ),
            replayed,
            log,
        }
    }

    /// A hash of the project, the options and the map. It fits a JavaScript number.
    pub(crate) fn base_revision(&self) -> u64 {
        use std::hash::{DefaultHasher, Hash, Hasher};
        let mut hasher = DefaultHasher::new();
        (
            self.project.serial,
            self.session.realm().options(),
            self.session.player().map,
        )
            .hash(&mut hasher);
        hasher.finish() >> 12
    }
}

/// A login's other events only repeat the final state, which `see` reports anyway.
fn is_remarkable_at_login(event: &Event) -> bool {
    matches!(
        event,
        Event::Teleport { .. }
            | Event::ArrivedInside { .. }
            | Event::Moved { .. }
            | Event::Loop { .. }
            | Event::Notice { .. }
    )
}
