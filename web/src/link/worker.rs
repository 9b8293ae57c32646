//! An engine in a web worker of this page.

use phasescope_workers::engine::{Call, ToWorker};
use phasescope_workers::link::Link;
use wasm_bindgen::prelude::*;
use yew::Callback;

use super::{Incoming, Transport};

pub fn connect(hear: Callback<Incoming>) -> Box<dyn Transport> {
    let lost = hear.reform(Incoming::Lost);
    let receive = move |message: JsValue| {
        hear.emit(
            match serde_json::from_str(&message.as_string().unwrap_or_default()) {
                Ok(message) => Incoming::Message(message),
                Err(error) => Incoming::Lost(format!("Its answer could not be read: {error}")),
            },
        );
    };
    Box::new(Link::start("engine", receive, move |reason| {
        lost.emit(reason)
    }))
}

impl Transport for Link {
    fn start(&self, id: u32, call: Call) {
        self.post(ToWorker::start(id, call).into_message());
    }

    fn cancel(&self, id: u32) {
        self.post(ToWorker::Cancel(id).into_message());
    }
}
