//! Sets up the players that `how`, the storyline and a comparison start from.

use phasescope_analysis::how::{Asker, advise};
use phasescope_analysis::{compare, storyline};
use phasescope_core::{Login, Scope, Session};

use crate::api::{Comparison, Failure, How, Script, Story, StoryScope};
use crate::describe::require_known;
use crate::{Engine, Project, question};

pub(crate) fn compare(engine: &Engine, other: &Script) -> Result<Comparison, Failure> {
    let other = play(engine.project(), other)?;
    Ok(compare::compare(engine.session(), &other))
}

fn play(project: &Project, script: &Script) -> Result<Session, Failure> {
    let options = script.options(&project.loaded.world);
    Ok(project.replay(script, options, Scope::Nothing)?.0)
}

/// The same person on the same server, starting again.
fn newcomer(script: &Script, session: &Session) -> Script {
    let (player, usual) = (session.player(), phasescope_core::Player::default());
    let unusual = |own: u32, usual: u32| (own != usual).then_some(own);
    let mut login = Login::default();
    login.race = unusual(player.race, usual.race);
    login.class = unusual(player.class, usual.class);
    login.gender = unusual(player.gender, usual.gender);
    Script {
        login,
        commands: Vec::new(),
        ..script.clone()
    }
}

pub(crate) fn how(
    engine: &Engine,
    question::How { subject, from }: question::How,
) -> Result<How, Failure> {
    let project = engine.project();
    let asked = from
        .as_ref()
        .map(|script| play(project, script))
        .transpose()?;
    let session = asked.as_ref().unwrap_or(engine.session());
    require_known(session.realm(), subject)?;
    let newcomer = newcomer(from.as_ref().unwrap_or(engine.script()), session);
    let is_new =
        from.is_some_and(|script| script.login == Login::default() && script.commands.is_empty());
    let anew = (!is_new).then(|| play(project, &newcomer)).transpose()?;
    let advice = advise(
        &Asker {
            session,
            newcomer: anew.as_ref(),
        },
        subject,
    );
    Ok(How {
        rules: session.realm().rules(),
        subject,
        advice: advice.ok_or_else(|| Failure::new("that has no spawn row, and is not a quest"))?,
        newcomer,
    })
}

pub(crate) fn storyline(engine: &Engine, scope: StoryScope) -> Result<Story, Failure> {
    let realm = engine.session().realm();
    require_known(realm, scope.subject(realm))?;
    let newcomer = newcomer(engine.script(), engine.session());
    let storyline = storyline::storyline(&play(engine.project(), &newcomer)?, scope);
    Ok(Story {
        newcomer,
        storyline,
    })
}
