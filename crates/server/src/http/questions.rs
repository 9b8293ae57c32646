//! The JSON API. Each answer is what the command of the same name prints with `--json`.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use axum::body::Bytes;
use axum::extract::{FromRequest, Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use phasescope_core::{Command, Login, Rules, TriggerRules};
use phasescope_engine::api::{Failure, HowAnswer, LintAnswer, SavedSession, Subject, Why};
use phasescope_engine::{Engine, Question, question};
use serde::Deserialize;

use super::{Refusal, json};
use crate::hub::Hub;
use crate::limits;

type Answered = Result<Response, Refusal>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Posted {
    rules: Option<Rules>,
    triggers: Option<TriggerRules>,
    as_shipped: Option<bool>,
    player: Login,
    commands: Vec<Command>,
    subject: Option<Subject>,
}

pub async fn status(State(hub): State<Arc<Hub>>) -> Response {
    let snapshot = hub.snapshot();
    let loaded = &snapshot.project.loaded;
    let tables = loaded
        .report
        .tables
        .iter()
        .map(|table| (&table.name, table.rows));
    json(&serde_json::json!({
        "version": env!("CARGO_PKG_VERSION"),
        "rules": hub.defaults.options(&loaded.world).rules,
        "loads": snapshot.serial,
        "trouble": snapshot.trouble,
        "players": hub.roster.len(),
        "tables": BTreeMap::from_iter(tables),
    }))
}

pub async fn see(State(hub): State<Arc<Hub>>, request: Request) -> Answered {
    answer(hub, request, |mut asker, saved, _| {
        Ok(json(&asker.ask(question::See(saved))?))
    })
    .await
}

pub async fn why(State(hub): State<Arc<Hub>>, request: Request) -> Answered {
    answer(hub, request, |mut asker, from, subject| {
        let subject = subject.ok_or_else(no_subject)?;
        let explained = asker.ask(question::Why { subject, from })?;
        Ok(json(&Why::try_from(explained)?))
    })
    .await
}

pub async fn how(State(hub): State<Arc<Hub>>, request: Request) -> Answered {
    answer(hub, request, |mut asker, saved, subject| {
        let subject = subject.ok_or_else(no_subject)?;
        asker.ask(question::See(saved.clone()))?;
        let from = Some(saved);
        let how = asker.ask(question::How { subject, from })?;
        Ok(json(&HowAnswer::from(&how)))
    })
    .await
}

pub async fn lint(State(hub): State<Arc<Hub>>, request: Request) -> Answered {
    answer(hub, request, |mut asker, saved, _| {
        asker.ask(question::See(saved))?;
        Ok(json(&LintAnswer::from(&asker.ask(question::Lint)?)))
    })
    .await
}

/// Reads the question, and works on it when its turn comes.
async fn answer(
    hub: Arc<Hub>,
    request: Request,
    work: impl FnOnce(Asker, SavedSession, Option<Subject>) -> Result<Response, Failure>
    + Send
    + 'static,
) -> Answered {
    let body = tokio::time::timeout(limits::IDLE_TIME, Bytes::from_request(request, &())).await;
    let late = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the question did not arrive");
    let body = body
        .map_err(late)?
        .map_err(|refused| Refusal::new(refused.status(), refused.body_text()))?;
    let posted: Posted = match body.trim_ascii() {
        [] => Posted::default(),
        text => serde_json::from_slice(text).map_err(|error| {
            Refusal::new(
                StatusCode::BAD_REQUEST,
                format!("the question cannot be read: {error}"),
            )
        })?,
    };
    let saved = SavedSession {
        login: posted.player,
        commands: posted.commands,
        ..hub.saved_session(posted.rules, posted.triggers, posted.as_shipped)
    };

    let busy = |_| {
        Refusal::new(
            StatusCode::TOO_MANY_REQUESTS,
            "too many questions are waiting",
        )
    };
    let _place_in_line = hub.queue_permits.try_acquire().map_err(busy)?;
    let turn = hub.question_permits.clone().acquire_owned().await;
    let (project, client) = (hub.snapshot().project.clone(), Arc::new(()));
    let weak = Arc::downgrade(&client);
    let working = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let asker = Asker {
            engine: Engine::new(project),
            client: weak,
        };
        work(asker, saved, posted.subject)
    });
    Ok(working.await??)
}

struct Asker {
    engine: Engine,
    /// Gone once the client has hung up.
    client: Weak<()>,
}

impl Asker {
    fn ask<Q: Question>(&mut self, question: Q) -> Result<Q::Answer, Failure> {
        let work = question.start(&mut self.engine);
        work.finish(&mut self.engine, |_| match self.client.strong_count() {
            0 => Err(Failure::new("the client has gone")),
            _ => Ok(()),
        })
    }
}

fn no_subject() -> Failure {
    Failure::new(r#"name a subject, such as "subject": {"creature": 250215}"#)
}
