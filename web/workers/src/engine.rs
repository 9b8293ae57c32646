//! The worker that holds the world and the session, and the messages between it and the page.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use js_sys::{Array, Date};
use phasescope_engine::api::{Failure, Progress, Reply, Request};
use phasescope_engine::{Engine, Scheduler, Work, read_captures};
use phasescope_files::Source;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::files::DroppedSource;
use crate::host;

/// How long a job runs before waiting messages are let in, in milliseconds.
const SLICE: f64 = 12.0;
/// How often progress is reported, likewise.
const REPORT_INTERVAL: f64 = 100.0;

/// What the page wants of an engine.
pub enum Call {
    Ask(Box<Request>),
    /// Loads these in place of what is loaded; the demo if there are none. Each has a serial
    /// number, by which the work done on it before is found again.
    Open {
        sources: Vec<(u32, DroppedSource)>,
        /// Whether broken ones are loaded too.
        insists: bool,
    },
    /// Reads packet captures.
    Read(Vec<DroppedSource>),
}

/// A message from the page. The numbers are request ids, which the page chooses.
#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    /// The request is in JSON, so that it needs no second decoder.
    Ask(u32, String),
    Open(u32, Vec<(u32, DroppedSource)>, bool),
    Read(u32, Vec<DroppedSource>),
    Cancel(u32),
}

impl ToWorker {
    pub fn start(id: u32, call: Call) -> Self {
        match call {
            Call::Ask(request) => {
                Self::Ask(id, serde_json::to_string(&request).unwrap_or_default())
            }
            Call::Open { sources, insists } => Self::Open(id, sources, insists),
            Call::Read(sources) => Self::Read(id, sources),
        }
    }

    pub fn into_message(self) -> JsValue {
        serde_wasm_bindgen::to_value(&self).expect_throw("an order is plain data and files")
    }
}

/// A message to the page, in JSON.
#[derive(Serialize, Deserialize)]
pub enum FromEngine {
    Answer(u32, Result<Reply, Failure>),
    Progress(u32, Progress),
}

impl FromEngine {
    fn post(&self) {
        let json = serde_json::to_string(self).expect_throw("a reply is plain data");
        host::post(&json.into(), &Array::new());
    }
}

#[derive(Default)]
struct Worker {
    engine: Engine,
    opened: HashMap<u32, Source>,
    jobs: Scheduler,
    is_working: bool,
    reported_at: f64,
}

pub fn serve() {
    let worker = Rc::new(RefCell::new(Worker::default()));
    host::serve(move |message| {
        let order = serde_wasm_bindgen::from_value(message).expect_throw("the page sends orders");
        worker.borrow_mut().receive(order);
        let has_jobs = !worker.borrow().jobs.is_empty();
        if has_jobs && !std::mem::replace(&mut worker.borrow_mut().is_working, true) {
            wasm_bindgen_futures::spawn_local(work(worker.clone()));
        }
    });
}

async fn work(worker: Rc<RefCell<Worker>>) {
    while worker.borrow_mut().work_a_slice() {
        host::yield_to_messages().await;
    }
    worker.borrow_mut().is_working = false;
}

impl Worker {
    fn receive(&mut self, order: ToWorker) {
        let (id, work) = match order {
            ToWorker::Ask(id, json) => match serde_json::from_str::<Request>(&json) {
                Ok(request) => (id, request.start(&mut self.engine)),
                Err(error) => (id, Work::Done(Err(Failure::new(error)))),
            },
            ToWorker::Open(id, sources, insists) => {
                let sources = self.open(sources);
                let load = if insists {
                    Engine::load_anyway
                } else {
                    Engine::load
                };
                (id, load(&self.engine, sources, None).encoded())
            }
            ToWorker::Read(id, sources) => {
                let sources = Vec::from_iter(sources.into_iter().map(DroppedSource::open));
                (id, read_captures(&sources).encoded())
            }
            ToWorker::Cancel(id) => return self.jobs.cancel(id),
        };
        if let Some(reply) = self.jobs.submit(id, work) {
            FromEngine::Answer(id, reply).post();
        }
    }

    fn open(&mut self, dropped: Vec<(u32, DroppedSource)>) -> Vec<Source> {
        let mut before = std::mem::take(&mut self.opened);
        if dropped.is_empty() {
            return vec![phasescope_demo::source()];
        }
        let open = |(serial, dropped): (u32, DroppedSource)| {
            let source = before.remove(&serial).unwrap_or_else(|| dropped.open());
            self.opened.insert(serial, source.clone());
            source
        };
        dropped.into_iter().map(open).collect()
    }

    /// Returns whether there is more to do.
    fn work_a_slice(&mut self) -> bool {
        let start = Date::now();
        // As ranges, since the clock can be set back.
        let has_time = || (0.0..SLICE).contains(&(Date::now() - start));
        if let Some((id, reply)) = self.jobs.run_turn(&mut self.engine, has_time) {
            FromEngine::Answer(id, reply).post();
        } else if !(0.0..REPORT_INTERVAL).contains(&(start - self.reported_at)) {
            self.reported_at = start;
            for (id, progress) in self.jobs.progress() {
                FromEngine::Progress(id, progress).post();
            }
        }
        !self.jobs.is_empty()
    }
}
