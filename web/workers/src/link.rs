//! The page's end of the connection to a worker.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, Event, MessageEvent, Worker};

use crate::BUILD_ID;

/// A running worker. Dropping the link ends it.
pub struct Link {
    worker: Worker,
    /// Messages posted before the worker said that it is ready; `None` once it has.
    waiting: Rc<RefCell<Option<Vec<JsValue>>>>,
    _on_message: Closure<dyn Fn(MessageEvent)>,
    _on_error: Closure<dyn Fn(Event)>,
}

impl Link {
    /// Starts a worker on the job `name`, one of those in `main.rs`.
    ///
    /// After `crashed` is called the worker has been ended, and only a new link will answer.
    pub fn start(
        name: &str,
        receive: impl Fn(JsValue) + 'static,
        crashed: impl Fn(String) + 'static,
    ) -> Self {
        let worker = Worker::new(&format!("./loader.js?name={name}&build={BUILD_ID}"))
            .expect_throw("the loader is beside the page");
        let waiting = Rc::new(RefCell::new(Some(Vec::new())));
        let crash = Rc::new({
            let worker = worker.clone();
            move |reason| {
                end(&worker);
                crashed(reason);
            }
        });

        let on_message = Closure::<dyn Fn(_)>::new({
            let (worker, waiting, crash) = (worker.clone(), waiting.clone(), crash.clone());
            move |event: MessageEvent| match waiting.take() {
                None => receive(event.data()),
                Some(messages) if event.data() == BUILD_ID => {
                    messages.iter().for_each(|message| post(&worker, message));
                }
                Some(_) => {
                    crash("The site was updated since this page was opened. Reload it.".into())
                }
            }
        });
        let on_error = Closure::<dyn Fn(_)>::new(move |event: Event| {
            event.prevent_default();
            crash(match event.dyn_ref::<ErrorEvent>() {
                Some(error) => error.message(),
                None => "Its script could not be downloaded.".into(),
            });
        });
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        Self {
            worker,
            waiting,
            _on_message: on_message,
            _on_error: on_error,
        }
    }

    /// Sends `message` now, or as soon as the worker is ready.
    pub fn post(&self, message: JsValue) {
        match self.waiting.borrow_mut().as_mut() {
            Some(waiting) => waiting.push(message),
            None => post(&self.worker, &message),
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        end(&self.worker);
    }
}

fn post(worker: &Worker, message: &JsValue) {
    worker
        .post_message(message)
        .expect_throw("a message holds only plain data and files");
}

fn end(worker: &Worker) {
    worker.set_onmessage(None);
    worker.set_onerror(None);
    worker.terminate();
}
