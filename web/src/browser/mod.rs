//! What the page needs from the browser: files in, text out, and storage.

pub mod handles;
pub mod intake;
pub mod output;
pub mod storage;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlElement;

/// Moves the keyboard focus to the element with this id.
pub fn focus(id: &str) {
    element(id).map(|element| element.focus());
}

/// The same, for an element that is about to be drawn.
pub fn focus_soon(id: &'static str) {
    gloo::timers::callback::Timeout::new(0, || focus(id)).forget();
}

pub fn click(id: &str) {
    element(id).inspect(HtmlElement::click);
}

fn element(id: &str) -> Option<HtmlElement> {
    let element = gloo::utils::document().get_element_by_id(id)?;
    element.dyn_into().ok()
}

/// Awaits an interface that takes a callback for success and one for failure.
async fn called_back(mut start: impl FnMut(&Function, &Function)) -> Result<JsValue, JsValue> {
    JsFuture::from(Promise::new(&mut |resolve, reject| {
        start(&resolve, &reject)
    }))
    .await
}

/// The text of a thrown value.
fn describe(error: &JsValue) -> String {
    match error.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => format!("{error:?}"),
    }
}
