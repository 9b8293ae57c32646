//! Bars under the toolbar, for what stays true until the user acts.

use yew::prelude::*;

use crate::browser::intake::Intake;
use crate::state::{App, Modal, OpenSource, Waiting, use_app, use_watch};
use crate::widgets::Icon;
use crate::words::some_of;

#[component]
pub fn Notices() -> Html {
    let app = use_app();
    let (crash, waiting) = (use_watch(&app.crash), use_watch(&app.waiting));
    let (storage_is_full, sources) = (use_watch(&app.storage_is_full), use_watch(&app.sources));
    html! {
        <div class="notices">
            if let Some(reason) = &*crash {
                <div class="notice trouble" role="alert">
                    { Icon::Warning.view() }
                    <p class="grow">{ "The engine stopped. Your player and files are kept. " }<span class="muted">{ reason }</span></p>
                    <button type="button" class="primary" onclick={app.on(|app, _| app.restart())}>{ "Restart" }</button>
                </div>
            }
            <super::served::ServerNotices />
            if *storage_is_full {
                <div class="notice trouble" role="alert">
                    { Icon::Warning.view() }
                    <p class="grow">{ "The browser's storage is full or switched off, so a reload would lose this player." }</p>
                    <button type="button" onclick={app.on(|app, _| app.modal.set(Some(Modal::Share)))}>
                        { "Keep it as a link or file" }
                    </button>
                </div>
            }
            if let Some(waiting) = &*waiting {
                { waiting_notice(&app, waiting, &sources) }
            }
        </div>
    }
}

fn waiting_notice(app: &App, waiting: &Waiting, sources: &[OpenSource]) -> Html {
    let is_open = |name: &String| sources.iter().any(|source| source.name() == name);
    let lacking: Vec<String> = waiting
        .bookmark
        .needs
        .iter()
        .filter(|name| !is_open(name))
        .cloned()
        .collect();
    let handles: Vec<_> = waiting
        .handles
        .iter()
        .filter(|handle| lacking.contains(&handle.name()))
        .cloned()
        .collect();
    let message = match (&waiting.misfit, waiting.is_from_address) {
        (None, _) if lacking.is_empty() => return Html::default(),
        (None, true) => format!(
            "This link needs {}. Drop them here, or your own copies.",
            some_of(&lacking)
        ),
        (None, false) => format!(
            "Your player is kept. Open {} again to go on.",
            some_of(&lacking)
        ),
        (Some(misfit), _) if app.is_served() => {
            format!("This address does not fit the server's world: {misfit}.")
        }
        (Some(misfit), _) => format!(
            "This address will be followed once you open your files. In the demo, {misfit}."
        ),
    };
    html! {
        <div class="notice" role="status">
            { Icon::Info.view() }
            <p class="grow">{ message }</p>
            if handles.is_empty() {
                <button type="button" onclick={|_| super::pick_files()}>{ "Open files…" }</button>
                <button type="button" onclick={|_| super::pick_folder()}>{ "Open a folder…" }</button>
            } else {
                <button
                    type="button"
                    class="primary"
                    onclick={app.on(move |app, _| app.take_in(Intake::reopened(handles.clone())))}
                >
                    { "Reopen" }
                </button>
            }
            <button type="button" onclick={app.on(|app, _| app.stop_waiting())}>
                { if waiting.is_applied { "Dismiss" } else { "Forget it" } }
            </button>
        </div>
    }
}
