//! Answers [`StoryRequest`]s.

use phasescope_analysis::author::{self, Cell, Draft, Insert};
use phasescope_analysis::how::{Asker, advise};
use phasescope_analysis::{browse, compare, gm, storyline};
use phasescope_core::{Login, Scope, Session, SpawnKind};
use phasescope_import::{Loaded, Value};

use crate::api::{
    AuthorQuery, Failure, How, HowQuery, Script, Snippet, SnippetKind, Story, StoryReply,
    StoryRequest, StoryScope,
};
use crate::describe::require_known;
use crate::{Engine, Project};

pub(crate) fn answer(engine: &Engine, request: StoryRequest) -> Result<StoryReply, Failure> {
    let session = engine.session();
    Ok(match request {
        StoryRequest::How(query) => StoryReply::How(how(engine, query)?.into()),
        StoryRequest::Storyline(scope) => StoryReply::Storyline(story(engine, scope)?.into()),
        StoryRequest::Compare(other) => {
            StoryReply::Compare(compare::compare(session, &play(engine.project(), &other)?).into())
        }
        StoryRequest::Routes => StoryReply::Routes(browse::routes(session.realm())),
        StoryRequest::Ground => StoryReply::Ground(browse::area_phases(session)),
        StoryRequest::Author(query) => StoryReply::Author(snippets(engine, &query)),
    })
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

fn how(engine: &Engine, HowQuery { subject, from }: HowQuery) -> Result<How, Failure> {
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

fn story(engine: &Engine, scope: StoryScope) -> Result<Story, Failure> {
    let realm = engine.session().realm();
    require_known(realm, scope.subject(realm))?;
    let newcomer = newcomer(engine.script(), engine.session());
    let storyline = storyline::storyline(&play(engine.project(), &newcomer)?, scope);
    Ok(Story {
        newcomer,
        storyline,
    })
}

fn snippets(engine: &Engine, query: &AuthorQuery) -> Vec<Snippet> {
    let (session, loaded) = (engine.session(), &engine.project().loaded);
    let at = query.at.unwrap_or(session.location());
    let spawn = |kind| author::spawn(session, kind, query.entry.unwrap_or(0), at, query.phase);
    let placed = |mut draft: Draft| {
        let is_guess = query.at.is_none() && !session.knows_height();
        draft
            .notes
            .extend(is_guess.then(|| "No terrain is loaded here, so the height is 0.".into()));
        draft
    };
    let drafts = [
        (SnippetKind::Creature, placed(spawn(SpawnKind::Creature))),
        (
            SnippetKind::Gameobject,
            placed(spawn(SpawnKind::GameObject)),
        ),
        (
            SnippetKind::Teleport,
            placed(author::teleport(session, query.trigger, at)),
        ),
        (
            SnippetKind::Phase,
            author::phase_rows(
                &query
                    .at
                    .map_or_else(|| session.fork(), |at| session.visiting(at)),
                query.phase,
            ),
        ),
    ];
    let sql = drafts.map(|(kind, Draft { inserts, notes })| {
        let statements: Vec<String> = inserts
            .iter()
            .map(|insert| statement(loaded, insert))
            .collect();
        Snippet {
            kind,
            text: statements.join("\n"),
            notes,
        }
    });
    let gm = Snippet {
        kind: SnippetKind::Gm,
        text: gm::recreate(session).join("\n"),
        notes: Vec::new(),
    };
    sql.into_iter().chain([gm]).collect()
}

fn statement(loaded: &Loaded, Insert { table, cells }: &Insert) -> String {
    let value = |column: &str, cell: &Cell| match cell {
        Cell::Whole(number) => Value::from(*number),
        Cell::Real(number) => Value::from(*number),
        Cell::Text(text) => Value::text(text.clone()),
        Cell::NextId => Value::from(loaded.next_id(table, column)),
    };
    let fields: Vec<_> = cells
        .iter()
        .map(|(column, cell)| (*column, value(column, cell)))
        .collect();
    loaded.insert_sql(table, &fields)
}
