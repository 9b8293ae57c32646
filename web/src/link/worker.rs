//! An engine in a web worker of this page.

use phasescope_workers::engine::{Job, Order};
use phasescope_workers::link::Link;
use wasm_bindgen::prelude::*;
use yew::Callback;

use super::{Heard, Transport};

pub fn connect(hear: Callback<Heard>) -> Box<dyn Transport> {
    let lost = hear.reform(Heard::Lost);
    let receive = move |message: JsValue| {
        hear.emit(
            match serde_json::from_str(&message.as_string().unwrap_or_default()) {
                Ok(word) => Heard::Word(word),
                Err(error) => Heard::Lost(format!("Its answer could not be read: {error}")),
            },
        );
    };
    Box::new(Link::start("engine", receive, move |reason| {
        lost.emit(reason)
    }))
}

impl Transport for Link {
    fn start(&self, id: u32, job: Job) {
        self.post(Order::start(id, job).into_message());
    }

    fn cancel(&self, id: u32) {
        self.post(Order::Cancel(id).into_message());
    }
}
