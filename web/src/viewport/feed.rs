//! The connection to the mesh worker, which answers the renderer's requests.

use std::collections::BTreeSet;
use std::rc::Rc;

use js_sys::Uint8Array;
use phasescope_render::{Loaded, Note, Renderer};
use phasescope_workers::link::Link;
use phasescope_workers::mesh::Origin;
use wasm_bindgen::prelude::*;

use super::Files;

/// Enough to keep the worker busy, and few enough that a turn of the camera is soon heeded.
const MOST_IN_FLIGHT: usize = 6;

pub struct Feed {
    link: Link,
    in_flight: usize,
    notes: BTreeSet<Note>,
    reported_notes: Option<usize>,
}

impl Feed {
    pub fn start(
        files: &Files,
        receive: impl Fn(Loaded) + 'static,
        crashed: impl Fn(String) + 'static,
    ) -> Self {
        let decode = move |buffer: JsValue| {
            let loaded = Loaded::from_bytes(&Uint8Array::new(&buffer).to_vec());
            receive(loaded.expect_throw("the worker is of this build"));
        };
        let link = Link::start("mesh", decode, crashed);
        link.post(serde_wasm_bindgen::to_value(&Origin::from(files)).unwrap_throw());
        Self {
            link,
            in_flight: 0,
            notes: BTreeSet::new(),
            reported_notes: None,
        }
    }

    /// Passes on what the renderer wants most.
    pub fn request(&mut self, renderer: &mut Renderer) {
        while self.in_flight < MOST_IN_FLIGHT
            && let Some(key) = renderer.next_request()
        {
            self.link
                .post(serde_wasm_bindgen::to_value(&key).unwrap_throw());
            self.in_flight += 1;
        }
    }

    pub fn deliver(&mut self, mut loaded: Loaded, renderer: &mut Renderer) {
        self.in_flight -= 1;
        self.notes.extend(loaded.notes.drain(..));
        renderer.receive(loaded);
        self.request(renderer);
    }

    /// All the notes, if there are more than when this was last called.
    pub fn new_notes(&mut self) -> Option<Rc<[Note]>> {
        let count = Some(self.notes.len());
        let has_grown = std::mem::replace(&mut self.reported_notes, count) != count;
        has_grown.then(|| self.notes.iter().cloned().collect())
    }
}
