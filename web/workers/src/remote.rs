//! The game files of the server that hosts the page. Reading works only inside a worker.

use js_sys::{Uint8Array, encode_uri_component};
use phasescope_files::{FileError, GameFiles};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Unlike `fetch` it can wait for its answer, as [`GameFiles`] has to.
    #[wasm_bindgen(js_name = XMLHttpRequest)]
    type Request;
    #[wasm_bindgen(constructor, js_class = XMLHttpRequest)]
    fn new() -> Request;
    #[wasm_bindgen(method, catch)]
    fn open(this: &Request, method: &str, url: &str, is_async: bool) -> Result<(), JsValue>;
    #[wasm_bindgen(method, setter = responseType)]
    fn set_response_type(this: &Request, kind: &str);
    #[wasm_bindgen(method, catch)]
    fn send(this: &Request) -> Result<(), JsValue>;
    #[wasm_bindgen(method, getter)]
    fn status(this: &Request) -> u16;
    #[wasm_bindgen(method, getter)]
    fn response(this: &Request) -> JsValue;
}

/// It holds the server's tag for its files, under which the browser caches them.
pub struct RemoteFiles(pub String);

impl RemoteFiles {
    fn ask(&self, question: &str, path: &str) -> Result<Option<Vec<u8>>, String> {
        let path = String::from(encode_uri_component(path));
        let request = Request::new();
        let sent = request.open(
            "GET",
            &format!("internal/files/{}/{question}?{path}", self.0),
            false,
        );
        request.set_response_type("arraybuffer");
        sent.and_then(|()| request.send())
            .or(Err("the server does not answer"))?;
        let body = Uint8Array::new(&request.response()).to_vec();
        match request.status() {
            200 => Ok(Some(body)),
            204 => Ok(None),
            status => {
                let refusal: serde_json::Value = serde_json::from_slice(&body).unwrap_or_default();
                Err(refusal["error"]
                    .as_str()
                    .map_or(format!("status {status}"), str::to_owned))
            }
        }
    }

    fn ask_for_json<Answer: DeserializeOwned>(&self, question: &str, path: &str) -> Option<Answer> {
        serde_json::from_slice(&self.ask(question, path).ok()??).ok()
    }
}

impl GameFiles for RemoteFiles {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, FileError> {
        let unreadable = |reason| FileError {
            path: path.to_owned(),
            reason,
        };
        self.ask("read", path).map_err(unreadable)
    }

    fn contains(&self, path: &str) -> bool {
        self.ask_for_json("contains", path).unwrap_or(false)
    }

    fn list(&self, prefix: &str) -> Vec<String> {
        self.ask_for_json("list", prefix).unwrap_or_default()
    }
}
