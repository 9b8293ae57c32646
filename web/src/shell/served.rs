//! What a page shows only when a server hosts it.

use phasescope_core::Verdict;
use phasescope_engine::api::{ChangedTable, OtherPlayer};
use yew::prelude::*;

use crate::state::{use_app, use_watch};
use crate::widgets::{Fold, Icon, IconButton};

#[component]
pub fn ServerNotices() -> Html {
    let app = use_app();
    let (hosting, changes) = (
        use_watch(&app.served.hosting),
        use_watch(&app.served.changes),
    );
    let (is_disconnected, sources) = (
        use_watch(&app.served.is_disconnected),
        use_watch(&app.sources),
    );
    let is_silent = *use_watch(&app.served.is_silent);
    if !sources.is_empty() {
        return html! {
            if app.is_served() {
                <div class="notice" role="status">
                    { Icon::Info.view() }
                    <p class="grow">{ "This page shows your own files instead of the server's. They stay in this browser." }</p>
                    <button type="button" onclick={app.on(|app, _| app.close_sources())}>{ "Back to the server's" }</button>
                </div>
            }
        };
    }
    let trouble = Option::as_ref(&hosting).and_then(|hosting| hosting.trouble.as_ref());
    html! {
        if *is_disconnected || is_silent {
            <div class="notice trouble" role="alert">
                { Icon::Warning.view() }
                <p class="grow">{ "The server does not answer. Your player is kept, and the page goes on once it is back." }</p>
            </div>
        } else if let Some(reasons) = trouble {
            <div class="notice trouble" role="alert">
                { Icon::Warning.view() }
                <div class="grow">
                    <p>{ "This is the last good world. The server goes on by itself once this is mended:" }</p>
                    for reason in reasons.lines() {
                        <p class="mono">{ reason }</p>
                    }
                </div>
            </div>
        } else if let Some(changes) = &*changes {
            <div class="notice" role="status" aria-label="Reloaded">
                { Icon::Reload.view() }
                <div class="grow changed-rows">{ changed_rows(changes) }</div>
                <IconButton icon={Icon::Close} label="Dismiss" onclick={app.on(|app, _| app.served.changes.set(None))} />
            </div>
        }
    }
}

fn changed_rows(changes: &[ChangedTable]) -> Html {
    if changes.is_empty() {
        return html! { "Reloaded. No row changed." };
    }
    let tables = Vec::from_iter(changes.iter().map(ToString::to_string));
    html! {
        <Fold summary={html! { format!("Reloaded. {}", tables.join(" · ")) }}>
            for table in changes {
                for row in &table.rows {
                    <p class="mono"><span class="muted">{ &table.table }</span>{ " " }{ row }</p>
                }
                if table.inserted + table.changed + table.deleted > table.rows.len() {
                    <p class="muted">{ format!("and more rows of {}", table.table) }</p>
                }
            }
        </Fold>
    }
}

/// The players that this one sees, each a way to look at them.
#[component]
pub fn OtherPlayers() -> Html {
    let app = use_app();
    let others = use_watch(&app.served.others);
    let entry = |other: &OtherPlayer| {
        let location = other.location;
        html! {
            <li>
                <button type="button" class="link" onclick={app.on(move |app, _| app.look_at(location))}>{ &other.name }</button>
                if other.verdict == Verdict::Undetermined {
                    <span class="warn">{ " undetermined" }</span>
                }
            </li>
        }
    };
    html! {
        if !others.is_empty() {
            <section class="card" aria-label="Other players">
                <h2>{ "Other players in sight" }</h2>
                <ul>{ for others.iter().map(entry) }</ul>
            </section>
        }
    }
}
