//! The Diff tab: a fix on the left, and what it changes on the right.

use phasescope_engine::question;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::changes::changes;
use crate::rich;
use crate::shell::pick_files;
use crate::state::{use_answer, use_app, use_watch};

/// Tells that the world on screen is not the one that was loaded.
#[component]
pub fn DiffBadge() -> Html {
    let app = use_app();
    let patches = use_watch(&app.checks.patches);
    html! { if !patches.is_empty() { <span class="badge warn" title="A fix is applied">{ "on" }</span> } }
}

#[component]
pub fn DiffTab() -> Html {
    let app = use_app();
    let (world_version, is_loading) = (
        *use_watch(&app.world_version),
        use_watch(&app.loading).is_some(),
    );
    let is_patched = !use_watch(&app.checks.patches).is_empty();
    let request = (is_patched && !is_loading).then_some(question::Diff);
    let answer = use_answer(request, world_version);
    let changes = match answer.result {
        _ if !is_patched => html! {
            <p class="muted">
                { "Paste SQL, or drop a fix while this tab is open. The map then shows the world with it, and this lists \
                   what appears, vanishes, breaks and is mended. Your files stay as they are." }
            </p>
        },
        Some(Ok(diff)) if !is_loading && !answer.is_stale => changes(&app, &diff),
        Some(Err(failure)) if !is_loading && !answer.is_stale => {
            html! { <p class="bad">{ failure.message }</p> }
        }
        _ => rich::progress("Comparing", answer.progress.as_ref()),
    };
    html! {
        <div class="diff">
            <Editor />
            <section class="scroll checks" aria-label="Changes">{ changes }</section>
        </div>
    }
}

#[component]
fn Editor() -> Html {
    let app = use_app();
    let (draft, patches) = (use_watch(&app.checks.draft), use_watch(&app.checks.patches));
    let apply = app.on(|app, ()| app.apply_draft());
    let oninput = app.on(|app, event: InputEvent| {
        app.type_sql(event.target_unchecked_into::<HtmlTextAreaElement>().value());
    });
    let onkeydown = apply.filter_reform(|event: KeyboardEvent| {
        (event.key() == "Enter" && (event.ctrl_key() || event.meta_key())).then_some(())
    });
    let chip = |name: &str| {
        let owned = name.to_owned();
        html! {
            <button type="button" class="small" title={format!("Take {name} off")} onclick={app.on(move |app, _| app.take_off(owned.clone()))}>
                { "Take off " }<span class="mono clip">{ name }</span>
            </button>
        }
    };
    html! {
        <section class="stack editor" aria-label="Fix">
            <textarea aria-label="SQL" placeholder="UPDATE creature SET PhaseId = …" spellcheck="false" value={String::clone(&draft)} {oninput} onkeydown={move |event| _ = onkeydown.emit(event)} />
            <div class="row wrap">
                <button type="button" class="small primary" title="Ctrl+Enter" disabled={draft.trim().is_empty()} onclick={apply.reform(|_| ())}>{ "Apply" }</button>
                <button type="button" class="small" onclick={|_| pick_files()}>{ "Open a file…" }</button>
                { for patches.iter().map(|patch| chip(patch.name())) }
            </div>
        </section>
    }
}
