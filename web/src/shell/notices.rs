//! Bars under the toolbar, for what stays true until the user acts.

use phasescope_engine::api::SavedSession;
use yew::prelude::*;

use crate::browser::intake::Intake;
use crate::state::{App, Modal, Offer, Waiting, names, use_app, use_watch};
use crate::widgets::Icon;
use crate::words::some_of;

#[component]
pub fn Notices() -> Html {
    let app = use_app();
    let (crash, waiting) = (use_watch(&app.crash), use_watch(&app.waiting));
    let (storage_is_full, sources) = (use_watch(&app.storage_is_full), use_watch(&app.sources));
    let (offer, displaced) = (
        use_watch(&app.memory.offer),
        use_watch(&app.memory.displaced),
    );
    let open = names(&sources);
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
            <super::broken::BrokenNotices />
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
                { waiting_notice(&app, waiting, &open) }
            } else if let Some(offer) = &*offer {
                { offer_notice(&app, offer, &open) }
            }
            if let Some(displaced) = &*displaced {
                { displaced_notice(&app, displaced.clone()) }
            }
        </div>
    }
}

fn waiting_notice(app: &App, waiting: &Waiting, open: &[String]) -> Html {
    let lacking = lacking(waiting.address.link().map_or(&[], |link| &link.needs), open);
    let message = match &waiting.misfit {
        None if lacking.is_empty() => return Html::default(),
        None => format!(
            "This link needs {}. Drop them here, or your own copies.",
            some_of(&lacking)
        ),
        Some(misfit) if !open.is_empty() => {
            format!("This address does not fit the open files, and waits for more: {misfit}.")
        }
        Some(misfit) if app.is_served() => {
            format!("This address does not fit the server's world: {misfit}.")
        }
        Some(misfit) => format!(
            "This address will be followed once you open your files. In the demo, {misfit}."
        ),
    };
    let label = if waiting.replaced.is_some() {
        "Dismiss"
    } else {
        "Forget it"
    };
    asking_for(
        app,
        &lacking,
        message,
        label,
        app.on(|app, _| app.stop_waiting()),
    )
}

fn offer_notice(app: &App, offer: &Offer, open: &[String]) -> Html {
    let lacking = lacking(&offer.bookmark.needs, open);
    let message = format!(
        "Your player is kept. Open {} again to go on.",
        some_of(&lacking)
    );
    let label = if open.is_empty() {
        "Forget it"
    } else {
        "Dismiss"
    };
    asking_for(
        app,
        &lacking,
        message,
        label,
        app.on(|app, _| app.decline_offer()),
    )
}

fn lacking(needs: &[String], open: &[String]) -> Vec<String> {
    needs
        .iter()
        .filter(|name| !open.contains(name))
        .cloned()
        .collect()
}

/// A notice that waits for files, with a button called `label` that ends the wait.
fn asking_for(
    app: &App,
    lacking: &[String],
    message: String,
    label: &'static str,
    onclick: Callback<MouseEvent>,
) -> Html {
    let offer = app.memory.offer.get();
    let handles = offer.iter().flat_map(|offer| &offer.handles);
    // A second source of one name has a number after it.
    let is_lacking = |own: String| {
        lacking
            .iter()
            .any(|name| *name == own || name.starts_with(&format!("{own} (")))
    };
    let handles = Vec::from_iter(handles.filter(|handle| is_lacking(handle.name())).cloned());
    html! {
        <div class="notice" role="status">
            { Icon::Info.view() }
            <p class="grow">{ message }</p>
            if handles.is_empty() {
                <button type="button" onclick={|_| super::pick_files()}>{ "Open files…" }</button>
                <button type="button" onclick={|_| super::pick_folder()}>{ "Open a folder…" }</button>
            } else {
                <button type="button" class="primary" onclick={app.on(move |app, _| app.take_in(Intake::reopened(handles.clone())))}>
                    { "Reopen" }
                </button>
            }
            <button type="button" {onclick}>{ label }</button>
        </div>
    }
}

fn displaced_notice(app: &App, displaced: SavedSession) -> Html {
    let bring_back = app.on(move |app, _| {
        app.memory.displaced.set(None);
        app.become_player(displaced.clone());
    });
    html! {
        <div class="notice" role="status">
            { Icon::Info.view() }
            <p class="grow">{ "Your player came along. These files had another one." }</p>
            <button type="button" onclick={bring_back}>{ "Bring that one back" }</button>
            <button type="button" onclick={app.on(|app, _| app.memory.displaced.set(None))}>{ "Dismiss" }</button>
        </div>
    }
}
