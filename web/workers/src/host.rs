//! A worker's end of the connection to the page.

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent};

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Hands each message from the page to `receive`, for as long as the worker lives.
pub fn serve(mut receive: impl FnMut(JsValue) + 'static) {
    // A thrown error reaches the page with its text; the trap that follows a panic has none.
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_str(&panic.to_string())
    }));
    let listener = Closure::<dyn FnMut(_)>::new(move |event: MessageEvent| receive(event.data()));
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&crate::BUILD_ID.into(), &Array::new());
}

/// Sends `message` to the page. The buffers in `transfer` move there without a copy.
pub fn post(message: &JsValue, transfer: &Array) {
    scope()
        .post_message_with_transfer(message, transfer)
        .expect_throw("a message holds only plain data");
}

/// Lets waiting messages in. A timer would be slowed to 4 ms, and more in a background tab.
pub async fn yield_to_messages() {
    let channel = MessageChannel::new().expect_throw("workers have message channels");
    let turn = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    channel.port2().post_message(&JsValue::NULL).unwrap_throw();
    JsFuture::from(turn).await.unwrap_throw();
    channel.port1().close();
}
