//! Hooks that keep the engine's answer to a question up to date.

use std::rc::Rc;

use futures::future::abortable;
use phasescope_engine::api::{Failure, Progress, Reply, Request};
use yew::prelude::*;

use super::use_app;
use crate::link::Job;

type Pick<T> = fn(Reply) -> Result<T, Failure>;
/// A request, and the value of the counter on which its answer depends.
type Question = (Option<Request>, u32);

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

/// Asks `request`, and again when it or `counter` changes. A question that is outdated is cancelled.
#[hook]
pub fn use_answer<T>(request: Option<Request>, counter: u32, pick: Pick<T>) -> Answer<T>
where
    T: 'static,
{
    use_question((request, counter), pick, true)
}

/// The same, for long work that does not make the page busy.
#[hook]
pub fn use_background_answer<T>(request: Option<Request>, counter: u32, pick: Pick<T>) -> Answer<T>
where
    T: 'static,
{
    use_question((request, counter), pick, false)
}

#[hook]
fn use_question<T>(question: Question, pick: Pick<T>, makes_busy: bool) -> Answer<T>
where
    T: 'static,
{
    let app = use_app();
    let answered = use_state(|| None::<(Question, Result<Rc<T>, Failure>)>);
    let progress = use_state_eq(|| None);
    use_effect_with(question.clone(), {
        let (answered, progress) = (answered.setter(), progress.setter());
        move |question: &Question| {
            let question = question.clone();
            let busy = (makes_busy && question.0.is_some()).then(|| app.busy());
            progress.set(None);
            let (asking, handle) = abortable(async move {
                let Some(request) = question.0.clone() else {
                    return;
                };
                let on_progress = Callback::from(move |now| progress.set(Some(now)));
                let reply = app.work(Job::Ask(request), on_progress).await;
                answered.set(Some((question, reply.and_then(pick).map(Rc::new))));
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
