//! The worker that holds the world and the session, and the messages that it trades with the page.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use js_sys::{Array, Date};
use phasescope_engine::api::{Failure, Progress, Reply, Request};
use phasescope_engine::{Answer, Engine};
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
pub enum Job {
    Ask(Request),
    /// Loads these in place of what is loaded; the demo if there are none. Each has a serial
    /// number, by which the work done on it before is found again.
    Open(Vec<(u32, DroppedSource)>),
}

/// A message from the page. Each names its job by a number.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// The request is in JSON, so that it needs no second decoder.
    Ask(u32, String),
    Open(u32, Vec<(u32, DroppedSource)>),
    Cancel(u32),
}

impl Order {
    pub fn start(id: u32, job: Job) -> Self {
        match job {
            Job::Ask(request) => Self::Ask(id, serde_json::to_string(&request).unwrap_or_default()),
            Job::Open(sources) => Self::Open(id, sources),
        }
    }

    pub fn into_message(self) -> JsValue {
        serde_wasm_bindgen::to_value(&self).expect_throw("an order is plain data and files")
    }
}

/// A message to the page, in JSON.
#[derive(Serialize, Deserialize)]
pub enum Word {
    Answer(u32, Result<Reply, Failure>),
    Progress(u32, Progress),
}

impl Word {
    fn post(&self) {
        let json = serde_json::to_string(self).expect_throw("a reply is plain data");
        host::post(&json.into(), &Array::new());
    }
}

#[derive(Default)]
struct Worker {
    engine: Engine,
    opened: HashMap<u32, Source>,
    /// They take turns.
    jobs: VecDeque<(u32, Box<dyn phasescope_engine::Job>)>,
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
    fn receive(&mut self, order: Order) {
        let (id, answer) = match order {
            Order::Ask(id, json) => match serde_json::from_str(&json) {
                Ok(request) => (id, self.engine.start(request)),
                Err(error) => (id, Answer::Done(Err(Failure::new(error)))),
            },
            Order::Open(id, sources) => {
                let sources = self.open(sources);
                (id, Answer::Working(self.engine.load(sources, None)))
            }
            Order::Cancel(id) => return self.jobs.retain(|(job, _)| *job != id),
        };
        match answer {
            Answer::Done(reply) => Word::Answer(id, reply).post(),
            Answer::Working(job) => self.jobs.push_front((id, job)),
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

    /// Returns whether there was anything to do.
    fn work_a_slice(&mut self) -> bool {
        let Some((id, mut job)) = self.jobs.pop_front() else {
            return false;
        };
        let start = Date::now();
        loop {
            if let Some(reply) = job.step(&mut self.engine) {
                Word::Answer(id, reply).post();
                return true;
            }
            if !(0.0..SLICE).contains(&(Date::now() - start)) {
                break;
            }
        }
        if !(0.0..REPORT_INTERVAL).contains(&(start - self.reported_at)) {
            self.reported_at = start;
            Word::Progress(id, job.progress()).post();
        }
        self.jobs.push_back((id, job));
        true
    }
}
