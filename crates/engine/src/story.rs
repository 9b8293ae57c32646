//! `how` and the storyline as jobs, and comparisons.
//!
//! A job works on a copy of the player as they were when it started.

use phasescope_analysis::how::{Advice, Asker, start_advice};
use phasescope_analysis::storyline::start_storyline;
use phasescope_analysis::{Resumable, compare};
use phasescope_core::{Login, Rules, Scope, Session};

use crate::api::{
    Comparison, Failure, How, Progress, SavedSession, Story, StoryScope, Storyline, Subject,
};
use crate::describe::require_known;
use crate::{Engine, Job, Project, question};

pub(crate) fn compare(engine: &Engine, other: &SavedSession) -> Result<Comparison, Failure> {
    let other = play(engine.project(), other)?;
    Ok(compare::compare(engine.session(), &other))
}

fn play(project: &Project, saved: &SavedSession) -> Result<Session, Failure> {
    let options = saved.options(&project.loaded.world);
    Ok(project.replay(saved, options, Scope::Nothing)?.0)
}

/// A new character of the same race, class and gender, under the same rules.
fn newcomer(saved: &SavedSession, session: &Session) -> SavedSession {
    let (player, usual) = (session.player(), phasescope_core::Player::default());
    let unusual = |own: u32, usual: u32| (own != usual).then_some(own);
    let mut login = Login::default();
    login.race = unusual(player.race, usual.race);
    login.class = unusual(player.class, usual.class);
    login.gender = unusual(player.gender, usual.gender);
    SavedSession {
        login,
        commands: Vec::new(),
        ..saved.clone()
    }
}

pub(crate) struct HowJob {
    rules: Rules,
    subject: Subject,
    newcomer: SavedSession,
    search: Resumable<Option<Advice>>,
}

impl HowJob {
    pub fn new(engine: &Engine, question: question::How) -> Result<Self, Failure> {
        let (question::How { subject, from }, project) = (question, engine.project());
        let asked = from
            .as_ref()
            .map(|saved| play(project, saved))
            .transpose()?;
        let session = asked.as_ref().unwrap_or(engine.session());
        require_known(session.realm(), subject)?;
        let newcomer = newcomer(from.as_ref().unwrap_or(engine.saved_session()), session);
        let is_new =
            from.is_some_and(|saved| saved.login == Login::default() && saved.commands.is_empty());
        let anew = (!is_new).then(|| play(project, &newcomer)).transpose()?;
        let asker = Asker {
            session,
            newcomer: anew.as_ref(),
        };
        Ok(Self {
            rules: session.realm().rules(),
            subject,
            newcomer,
            search: start_advice(&asker, subject),
        })
    }
}

impl Job for HowJob {
    type Answer = How;

    fn step(&mut self, _: &mut Engine) -> Option<Result<How, Failure>> {
        let Some(advice) = self.search.step()? else {
            return Some(Err(Failure::new(
                "that has no spawn row, and is not a quest",
            )));
        };
        Some(Ok(How {
            rules: self.rules,
            subject: self.subject,
            advice,
            newcomer: self.newcomer.clone(),
        }))
    }

    fn progress(&self) -> Progress {
        Progress::unmeasured("Searching for a way")
    }
}

pub(crate) struct StorylineJob {
    newcomer: SavedSession,
    playing: Resumable<Storyline>,
}

impl StorylineJob {
    pub fn new(engine: &Engine, scope: StoryScope) -> Result<Self, Failure> {
        let realm = engine.session().realm();
        require_known(realm, scope.subject(realm))?;
        let newcomer = newcomer(engine.saved_session(), engine.session());
        let playing = start_storyline(&play(engine.project(), &newcomer)?, scope);
        Ok(Self { newcomer, playing })
    }
}

impl Job for StorylineJob {
    type Answer = Story;

    fn step(&mut self, _: &mut Engine) -> Option<Result<Story, Failure>> {
        let storyline = self.playing.step()?;
        Some(Ok(Story {
            newcomer: self.newcomer.clone(),
            storyline,
        }))
    }

    fn progress(&self) -> Progress {
        Progress::unmeasured("Playing the story through")
    }
}
