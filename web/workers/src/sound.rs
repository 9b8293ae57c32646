//! The sound worker: reads sound files, which may lie in archives, for the page to play.

use std::sync::Arc;

use js_sys::{Array, Uint8Array};
use phasescope_files::GameFiles;
use wasm_bindgen::prelude::*;

use crate::host;
use crate::mesh::Origin;

/// The first message is an [`Origin`]. Each later one is an in-game path, and is answered with a
/// pair: that path, and the file's buffer or a text that says why it cannot be read.
pub fn serve() {
    let mut files: Option<Arc<dyn GameFiles>> = None;
    host::serve(move |message| {
        let Some(files) = &files else {
            let origin: Origin = serde_wasm_bindgen::from_value(message).unwrap_throw();
            files = Some(origin.open());
            return;
        };
        let outcome: JsValue = match files.read(&message.as_string().unwrap_throw()) {
            Ok(Some(bytes)) => Uint8Array::new_from_slice(&bytes).buffer().into(),
            Ok(None) => "not found".into(),
            Err(error) => error.reason.into(),
        };
        host::post(&Array::of2(&message, &outcome), &Array::new());
    });
}
