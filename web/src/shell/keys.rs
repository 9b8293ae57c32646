//! Keys that work anywhere, and the dialog that lists them.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::browser::{focus, focus_soon};
use crate::state::{App, Modal, Tab, use_app};

const PAGE_KEYS: &[(&str, &str)] = &[
    ("/", "Search, or paste coordinates"),
    ("M", "Pick a map"),
    ("`", "Console"),
    ("Ctrl+Z", "Undo"),
    ("Ctrl+Y", "Redo"),
    ("Ctrl+O", "Open files"),
    ("[ ]", "Hide or show a side panel"),
    ("\\", "Hide or show the bottom panel"),
    ("?", "This list"),
];

const MAP_KEYS: &[(&str, &str)] = &[
    ("W A S D", "Walk, fly or pan; faster with Shift"),
    ("Q E", "Turn; in flight, down and up"),
    ("1 2 3", "Walk, fly, or look from above"),
    ("F", "Back to the player"),
    ("Drag", "Look round, as do the arrows"),
    ("Wheel", "Zoom, as do + and −"),
    ("Click", "Inspect a spawn or trigger"),
    ("Double-click", "Move the player there"),
    ("Right-click", "Copy the point as SQL"),
];

#[hook]
pub fn use_shortcuts() {
    let app = use_app();
    use_effect_with(app, |app| {
        let app = app.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let window = gloo::utils::window();
        let listener = EventListener::new_with_options(&window, "keydown", options, move |event| {
            let key = event.dyn_ref::<KeyboardEvent>();
            if key.is_some_and(|key| !is_typing(key) && act(&app, key)) {
                event.prevent_default();
            }
        });
        move || drop(listener)
    });
}

fn is_typing(event: &KeyboardEvent) -> bool {
    const FIELDS: &str = "input[type=text], input[type=number], textarea, select, dialog";
    let target = event.target_dyn_into::<Element>();
    target.is_some_and(|target| matches!(target.closest(FIELDS), Ok(Some(_))))
}

/// Whether the key means something.
fn act(app: &App, event: &KeyboardEvent) -> bool {
    // AltGr, which many keyboards need for brackets, is reported as Ctrl with Alt.
    let control = (event.ctrl_key() && !event.alt_key()) || event.meta_key();
    match (control, event.key().to_lowercase().as_str()) {
        (true, "z") if event.shift_key() => app.redo(),
        (true, "z") => app.undo(),
        (true, "y") => app.redo(),
        (true, "o") => super::open::pick_files(),
        (false, "/") => focus("search"),
        (false, "m") => focus("map-picker"),
        (false, "?") => app.modal.set(Some(Modal::Keys)),
        (false, "`") => {
            app.show_tab(Tab::Console);
            focus_soon("command");
        }
        (false, "[") => app.arrange(|layout, usual| toggle(&mut layout.left, usual.left)),
        (false, "]") => app.arrange(|layout, usual| toggle(&mut layout.right, usual.right)),
        (false, "\\") => app.arrange(|layout, usual| toggle(&mut layout.bottom, usual.bottom)),
        _ => return false,
    }
    true
}

fn toggle(size: &mut i32, usual: i32) {
    *size = if *size == 0 { usual } else { 0 };
}

pub fn help() -> Html {
    html! {
        <div class="keys">
            for (title, keys) in [("Anywhere", PAGE_KEYS), ("On the map", MAP_KEYS)] {
                <section>
                    <h3>{ title }</h3>
                    <dl>
                        for (key, meaning) in keys {
                            <dt><kbd>{ *key }</kbd></dt>
                            <dd>{ *meaning }</dd>
                        }
                    </dl>
                </section>
            }
        </div>
    }
}
