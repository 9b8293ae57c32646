//! The bar along the top.

use yew::prelude::*;

use super::finder::{MapPicker, Search};
use super::open::OpenMenu;
use super::rules::RulesMenu;
use crate::state::{Modal, use_app, use_watch};
use crate::widgets::{Icon, IconButton};

#[component]
pub fn Toolbar() -> Html {
    let app = use_app();
    html! {
        <header class="toolbar">
            <h1><img src="icon.svg" width="20" height="20" alt="" />{ "Phasescope" }</h1>
            <MapPicker />
            <Search />
            <UndoButtons />
            <RulesMenu />
            <OpenMenu />
            <button type="button" onclick={app.on(|app, _| app.modal.set(Some(Modal::Share)))}>
                { "Share" }
            </button>
            <IconButton
                icon={Icon::Help}
                label="Keys (?)"
                onclick={app.on(|app, _| app.modal.set(Some(Modal::Keys)))}
            />
        </header>
    }
}

#[component]
fn UndoButtons() -> Html {
    let app = use_app();
    let history = use_watch(&app.history);
    html! {
        <div class="row">
            <IconButton
                icon={Icon::Undo}
                label="Undo (Ctrl+Z)"
                disabled={history.previous().is_none()}
                onclick={app.on(|app, _| app.undo())}
            />
            <IconButton
                icon={Icon::Redo}
                label="Redo (Ctrl+Y)"
                disabled={history.next().is_none()}
                onclick={app.on(|app, _| app.redo())}
            />
        </div>
    }
}
