//! The JSON API. Each answer is what the command of the same name prints with `--json`.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::StatusCode;
use axum::response::Response;
use phasescope_core::{Command, Login, Rules, TriggerRules};
use phasescope_engine::api::{
    Check, Checked, Failure, HowAnswer, HowQuery, LintAnswer, Reply, Request, Script, StoryReply,
    StoryRequest, Subject, Why,
};
use phasescope_engine::{Answer, Engine};
use serde::Deserialize;

use super::{Refusal, json};
use crate::hub::Hub;

type Body = Result<Bytes, BytesRejection>;
type Answered = Result<Response, Refusal>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Question {
    rules: Option<Rules>,
    triggers: Option<TriggerRules>,
    as_shipped: Option<bool>,
    player: Login,
    commands: Vec<Command>,
    subject: Option<Subject>,
}

pub async fn status(State(hub): State<Arc<Hub>>) -> Response {
    let edition = hub.edition();
    let loaded = &edition.project.loaded;
    let tables = loaded
        .report
        .tables
        .iter()
        .map(|table| (&table.name, table.rows));
    json(&serde_json::json!({
        "version": env!("CARGO_PKG_VERSION"),
        "rules": hub.defaults.options(&loaded.world).rules,
        "loads": edition.serial,
        "trouble": edition.trouble,
        "players": hub.roster.len(),
        "tables": BTreeMap::from_iter(tables),
    }))
}

pub async fn see(State(hub): State<Arc<Hub>>, body: Body) -> Answered {
    answer(hub, body, |mut asker, script, _| {
        match asker.ask(Request::See(script))? {
            Reply::See(see) => Ok(json(&see)),
            _ => Err(other_reply()),
        }
    })
    .await
}

pub async fn why(State(hub): State<Arc<Hub>>, body: Body) -> Answered {
    answer(hub, body, |mut asker, mut script, subject| {
        let subject = subject.ok_or_else(no_subject)?;
        script.default_to_beside(subject, asker.engine.session().realm());
        asker.ask(Request::See(script))?;
        let Reply::Inspect(inspection) = asker.ask(Request::Inspect(subject))? else {
            return Err(other_reply());
        };
        let explanation = inspection
            .explanation
            .ok_or_else(|| Failure::new("that has no verdict"))?;
        let rules = asker.engine.session().realm().rules();
        Ok(json(&Why::new(rules, subject, &explanation)))
    })
    .await
}

pub async fn how(State(hub): State<Arc<Hub>>, body: Body) -> Answered {
    answer(hub, body, |mut asker, script, subject| {
        let subject = subject.ok_or_else(no_subject)?;
        asker.ask(Request::See(script.clone()))?;
        match asker.ask(
            StoryRequest::How(HowQuery {
                subject,
                from: Some(script),
            })
            .into(),
        )? {
            Reply::Story(StoryReply::How(how)) => Ok(json(&HowAnswer::from(&*how))),
            _ => Err(other_reply()),
        }
    })
    .await
}

pub async fn lint(State(hub): State<Arc<Hub>>, body: Body) -> Answered {
    answer(hub, body, |mut asker, script, _| {
        asker.ask(Request::See(script))?;
        match asker.ask(Request::Check(Check::Lint))? {
            Reply::Check(Checked::Lint(lint)) => Ok(json(&LintAnswer::from(&lint))),
            _ => Err(other_reply()),
        }
    })
    .await
}

/// Reads the question, and works on it when its turn comes.
async fn answer(
    hub: Arc<Hub>,
    body: Body,
    work: impl FnOnce(Asker, Script, Option<Subject>) -> Result<Response, Failure> + Send + 'static,
) -> Answered {
    let body = body.map_err(|refused| Refusal::new(refused.status(), refused.body_text()))?;
    let question: Question = match body.trim_ascii() {
        [] => Question::default(),
        text => serde_json::from_slice(text).map_err(|error| {
            Refusal::new(
                StatusCode::BAD_REQUEST,
                format!("the question cannot be read: {error}"),
            )
        })?,
    };
    let script = Script {
        login: question.player,
        commands: question.commands,
        ..hub.script(question.rules, question.triggers, question.as_shipped)
    };

    let busy = |_| {
        Refusal::new(
            StatusCode::TOO_MANY_REQUESTS,
            "too many questions are waiting",
        )
    };
    let _place_in_line = hub.queue_permits.try_acquire().map_err(busy)?;
    let turn = hub.question_permits.clone().acquire_owned().await;
    let (project, client) = (hub.edition().project.clone(), Arc::new(()));
    let weak = Arc::downgrade(&client);
    let working = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let asker = Asker {
            engine: Engine::new(project),
            client: weak,
        };
        work(asker, script, question.subject)
    });
    Ok(working.await??)
}

struct Asker {
    engine: Engine,
    /// Gone once the client has hung up.
    client: Weak<()>,
}

impl Asker {
    fn ask(&mut self, request: Request) -> Result<Reply, Failure> {
        let mut job = match self.engine.start(request) {
            Answer::Done(reply) => return reply,
            Answer::Working(job) => job,
        };
        while self.client.strong_count() > 0 {
            if let Some(reply) = job.step(&mut self.engine) {
                return reply;
            }
        }
        Err(Failure::new("the client has gone"))
    }
}

fn no_subject() -> Failure {
    Failure::new(r#"name a subject, such as "subject": {"creature": 250215}"#)
}

fn other_reply() -> Failure {
    Failure::new("the engine answered another question")
}
