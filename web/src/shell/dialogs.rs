//! Whichever dialog is open.

use phasescope_core::world::Citation;
use phasescope_engine::question;
use phasescope_import::{CODE_TABLE, Excerpt, Row};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::checks;
use crate::state::{App, Modal, names, use_answer, use_app, use_watch};
use crate::widgets::{Dialog, Icon, IconButton};
use crate::words::some_of;

#[component]
pub fn Dialogs() -> Html {
    let app = use_app();
    let modal = use_watch(&app.modal);
    let Some(modal) = &*modal else {
        return Html::default();
    };
    let (title, body) = match modal {
        Modal::Keys => ("Keys".to_owned(), super::keys::help()),
        Modal::Share => (
            "Share this session".to_owned(),
            html! { <>{ share(&app) }<checks::SaveScenario /></> },
        ),
        Modal::Row(row) => (
            match row.table.as_str() {
                CODE_TABLE => "A line of code".to_owned(),
                table => format!("A row of {table}"),
            },
            html! { <RowSource row={row.clone()} /> },
        ),
        Modal::Author(at) => (
            "Copy as SQL".to_owned(),
            html! { <crate::story::Author at={*at} /> },
        ),
        Modal::Scenario(name, needs, run) => (name.clone(), checks::outcome(&app, needs, run)),
        Modal::Copy(text) => (
            "Copy this with Ctrl+C".to_owned(),
            selectable("Text to copy", text, 8),
        ),
    };
    html! { <Dialog {title} on_close={app.on(|app, ()| app.modal.set(None))}>{ body }</Dialog> }
}

fn selectable(label: &'static str, text: &str, rows: u32) -> Html {
    let onfocus = |event: FocusEvent| {
        event
            .target_unchecked_into::<HtmlTextAreaElement>()
            .select()
    };
    html! {
        <textarea aria-label={label} readonly=true autofocus=true rows={rows.to_string()} value={text.to_owned()} {onfocus} />
    }
}

fn share(app: &App) -> Html {
    let bookmark = app.bookmark();
    let address = gloo::utils::window().location().href().unwrap_or_default();
    let link = format!(
        "{}{}",
        address.split(['?', '#']).next().unwrap_or_default(),
        bookmark.to_fragment()
    );
    let needs = match bookmark.needs.as_slice() {
        [] if app.is_served() => "It opens this server's world.".to_owned(),
        [] => "It opens the demo, so it needs no files.".to_owned(),
        needs => format!(
            "It holds none of your data: whoever opens it needs {}.",
            some_of(needs)
        ),
    };
    let fixes = names(&app.checks.patches.get());
    html! {
        <section class="stack">
            <h3>{ "Link" }</h3>
            <p>{ "The link has the player, the rules, the camera and the selection. " }{ needs }</p>
            if !fixes.is_empty() {
                <p class="callout">
                    { format!("The link lacks the fix that is on ({}), so it shows the world without it. Send the fix along, or save a scenario.", some_of(&fixes)) }
                </p>
            }
            { selectable("Link", &link, 3) }
            <div class="row">
                <button type="button" class="primary" onclick={app.on(move |app, _| {
                    app.modal.set(None);
                    app.copy("the link", link.clone());
                })}>
                    { "Copy link" }
                </button>
            </div>
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct RowSourceProps {
    row: Citation,
}

#[component]
fn RowSource(RowSourceProps { row }: &RowSourceProps) -> Html {
    let app = use_app();
    let world_version = *use_watch(&app.world_version);
    let answer = use_answer(Some(question::Source(row.clone())), world_version);
    match answer.result {
        None => html! { <p class="muted">{ "Reading the file…" }</p> },
        Some(Err(failure)) => html! { <p class="bad">{ failure.message }</p> },
        Some(Ok(source)) => html! {
            <>
                { for source.changed.iter().map(|lines| excerpt(&app, "Last changed", lines)) }
                if let Some(lines) = &source.inserted {
                    { excerpt(&app, if row.table == CODE_TABLE { "Script" } else { "Inserted" }, lines) }
                } else {
                    <p class="mono">{ row.to_string() }</p>
                    if row.line.is_some() {
                        <p class="warn">{ "Its lines cannot be shown. If the file has changed since it was opened, drop it again." }</p>
                    }
                }
                { for source.row.iter().map(columns) }
            </>
        },
    }
}

fn excerpt(app: &App, title: &str, excerpt: &Excerpt) -> Html {
    let place = format!("{}:{}", excerpt.file, excerpt.line);
    html! {
        <section class="stack">
            <div class="row">
                <h3>{ title }</h3>
                <span class="mono clip">{ &place }</span>
                <IconButton
                    icon={Icon::Copy}
                    label="Copy the file and line"
                    onclick={app.on(move |app, _| app.copy("the file and line", place.clone()))}
                />
            </div>
            <ol class="excerpt mono">
                for (number, line) in &excerpt.lines {
                    <li aria-current={(*number == excerpt.line).then_some("true")}>
                        <span class="line-number">{ *number }</span><span>{ line }</span>
                    </li>
                }
            </ol>
        </section>
    }
}

fn columns(row: &Row) -> Html {
    html! {
        <section class="stack">
            <h3>{ "Its columns now" }</h3>
            <dl class="columns mono">
                for (name, value) in &row.cells {
                    <div>
                        <dt>{ name }</dt>
                        <dd class={value.is_none().then_some("muted")}>{ value.as_deref().unwrap_or("NULL") }</dd>
                    </div>
                }
            </dl>
        </section>
    }
}
