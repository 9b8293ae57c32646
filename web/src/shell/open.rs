//! The ways in for files: dropping them anywhere, and the Open menu.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{DataTransfer, HtmlInputElement};
use yew::prelude::*;

use crate::browser::click;
use crate::browser::handles::Handle;
use crate::browser::intake::Intake;
use crate::state::{App, use_app, use_watch};
use crate::widgets::Menu;

pub fn pick_files() {
    click("pick-files");
}

pub fn pick_folder() {
    click("pick-folder");
}

fn pick_lasting_folder(app: &App) {
    let (app, picking) = (app.clone(), Handle::pick_folder());
    wasm_bindgen_futures::spawn_local(async move {
        if let Some(folder) = picking.await {
            app.take_in(Intake::reopened(vec![folder]));
        }
    });
}

#[component]
pub fn OpenMenu() -> Html {
    let app = use_app();
    let has_none = use_watch(&app.sources).is_empty();
    let onchange = app.on(|app, event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Some(files) = input.files() {
            app.take_in(Intake::picked(&files));
        }
        // Or picking the same file after editing it would be no change.
        input.set_value("");
    });
    html! {
        <>
            <Menu label="Open">
                <button type="button" onclick={|_| pick_files()}>{ "Files or a scenario…" }</button>
                <button type="button" onclick={|_| pick_folder()}>{ "A folder…" }</button>
                if Handle::can_pick_folder() {
                    <button type="button" title="The browser allows none under Program Files or AppData" onclick={app.on(|app, _| pick_lasting_folder(app))}>
                        { "A folder, kept for Reopen…" }
                    </button>
                }
                <button type="button" disabled={has_none} onclick={app.on(|app, _| app.close_sources())}>
                    { if app.is_served() { "Close all, and return to the server's" } else { "Close all, and return to the demo" } }
                </button>
            </Menu>
            <input id="pick-files" type="file" multiple=true hidden=true onchange={&onchange} />
            <input id="pick-folder" type="file" webkitdirectory=true hidden=true {onchange} />
        </>
    }
}

/// Takes files dropped anywhere in the window, and says so while they are held over it.
#[component]
pub fn DropZone() -> Html {
    let held = use_state_eq(|| false);
    let app = use_app();
    use_effect_with(app, {
        let held = held.setter();
        move |app| {
            let listeners = ["dragover", "dragleave", "drop"].map(|name| {
                let (app, held) = (app.clone(), held.clone());
                let options = EventListenerOptions::enable_prevent_default();
                EventListener::new_with_options(
                    &gloo::utils::window(),
                    name,
                    options,
                    move |event| {
                        held.set(follow_drag(&app, event.unchecked_ref()));
                    },
                )
            });
            move || drop(listeners)
        }
    });
    html! {
        if *held {
            <div class="drop-veil">
                <h2>{ "Drop to add" }</h2>
                <p class="muted">
                    { "A client's Data folder, DBCs, server maps, SQL, CSV or a packet capture. Nothing leaves this machine." }
                </p>
            </div>
        }
    }
}

/// Whether files are still held over the window.
fn follow_drag(app: &App, event: &DragEvent) -> bool {
    let has_files = |transfer: &DataTransfer| transfer.types().includes(&"Files".into(), 0);
    let Some(transfer) = event.data_transfer().filter(has_files) else {
        return false;
    };
    event.prevent_default();
    match event.type_().as_str() {
        "drop" => {
            app.take_in(Intake::dropped(&transfer));
            false
        }
        "dragleave" => event.related_target().is_some(),
        _ => true,
    }
}
