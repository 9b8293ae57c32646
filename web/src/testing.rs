//! Mounts components in the test page and acts on them as a user would.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEventInit};
use yew::prelude::*;
use yew::{AppHandle, Renderer};

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

#[derive(Properties, PartialEq)]
struct HostProps {
    view: Html,
}

#[component]
fn Host(props: &HostProps) -> Html {
    props.view.clone()
}

pub struct Mounted {
    root: Element,
    app: AppHandle<Host>,
}

impl Mounted {
    pub async fn new(view: Html) -> Self {
        let root = gloo::utils::document().create_element("div").unwrap();
        gloo::utils::body().append_child(&root).unwrap();
        let app = Renderer::with_root_and_props(root.clone(), HostProps { view }).render();
        rendered().await;
        Self { root, app }
    }

    pub async fn update(&mut self, view: Html) {
        self.app.update(HostProps { view });
        rendered().await;
    }

    pub fn find(&self, selector: &str) -> Element {
        self.root.query_selector(selector).unwrap().expect(selector)
    }

    pub fn count(&self, selector: &str) -> u32 {
        self.root.query_selector_all(selector).unwrap().length()
    }

    pub fn text(&self) -> String {
        self.root.text_content().unwrap_or_default()
    }

    pub async fn fire(&self, selector: &str, event: &Event) {
        self.find(selector).dispatch_event(event).unwrap();
        rendered().await;
    }

    pub async fn click(&self, selector: &str) {
        self.find(selector).unchecked_ref::<HtmlElement>().click();
        rendered().await;
    }

    pub async fn press(&self, selector: &str, key: &str) {
        let init = KeyboardEventInit::new();
        init.set_key(key);
        let event = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init).unwrap();
        self.fire(selector, &event).await;
    }
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self.root.remove();
    }
}

/// A callback, and the list of what it was called with.
pub fn recorder<T: 'static>() -> (Callback<T>, Rc<RefCell<Vec<T>>>) {
    let calls = Rc::new(RefCell::new(Vec::new()));
    let list = calls.clone();
    (
        Callback::from(move |value| list.borrow_mut().push(value)),
        calls,
    )
}

/// Yew renders in microtasks, and in a timer after a long run of them.
pub async fn rendered() {
    for _ in 0..3 {
        TimeoutFuture::new(0).await;
    }
}
