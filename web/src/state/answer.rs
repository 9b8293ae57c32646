//! Hooks that keep the engine's answer to a question up to date.

use std::rc::Rc;

use futures::future::abortable;
use phasescope_engine::Question;
use phasescope_engine::api::{Failure, Progress, Request};
use serde::de::DeserializeOwned;
use yew::prelude::*;

use super::use_app;
use crate::link::Call;

/// A request, and the value of the counter on which its answer depends.
type Asked = (Option<Request>, u32);

pub struct Answer<T> {
    /// The last that came. It stays while the next is awaited, so that nothing flickers.
    pub result: Option<Result<Rc<T>, Failure>>,
    /// Whether a newer one is awaited.
    pub is_stale: bool,
    /// Whether `result` answers another request than the present one.
    pub is_foreign: bool,
    pub progress: Option<Progress>,
}

impl<T> Answer<T> {
    pub fn value(&self) -> Option<&Rc<T>> {
        self.result.as_ref()?.as_ref().ok()
    }
}

/// Asks `question`, and again when it or `counter` changes. An outdated question is cancelled.
#[hook]
pub fn use_answer<Q>(question: Option<Q>, counter: u32) -> Answer<Q::Answer>
where
    Q: Question,
{
    use_request((question.map(Q::into), counter), true)
}

/// The same, for long work that does not make the page busy.
#[hook]
pub fn use_background_answer<Q>(question: Option<Q>, counter: u32) -> Answer<Q::Answer>
where
    Q: Question,
{
    use_request((question.map(Q::into), counter), false)
}

#[hook]
fn use_request<T>(question: Asked, makes_busy: bool) -> Answer<T>
where
    T: DeserializeOwned + 'static,
{
    let app = use_app();
    let answered = use_state(|| None::<(Asked, Result<Rc<T>, Failure>)>);
    let progress = use_state_eq(|| None);
    use_effect_with(question.clone(), {
        let (answered, progress) = (answered.setter(), progress.setter());
        move |question: &Asked| {
            let question = question.clone();
            let busy = (makes_busy && question.0.is_some()).then(|| app.busy());
            progress.set(None);
            let (asking, handle) = abortable(async move {
                let Some(request) = question.0.clone() else {
                    return;
                };
                let on_progress = Callback::from(move |now| progress.set(Some(now)));
                let reply = app.work(Call::Ask(request.into()), on_progress).await;
                let answer = reply.and_then(|reply| reply.decode());
                answered.set(Some((question, answer.map(Rc::new))));
                drop(busy);
            });
            wasm_bindgen_futures::spawn_local(async { asking.await.unwrap_or_default() });
            move || handle.abort()
        }
    });
    let last = answered.as_ref().filter(|_| question.0.is_some());
    let is_stale = question.0.is_some() && last.is_none_or(|(asked, _)| *asked != question);
    Answer {
        result: last.map(|(_, result)| result.clone()),
        is_stale,
        is_foreign: last.is_some_and(|(asked, _)| asked.0 != question.0),
        progress: (*progress).clone().filter(|_| is_stale),
    }
}
