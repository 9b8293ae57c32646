//! The Diff tab: a fix on the left, and what it changes on the right.

use std::rc::Rc;

use phasescope_engine::api::{Diff, DiffStep, Setup};
use phasescope_engine::question;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::findings;
use crate::rich;
use crate::shell::pick_files;
use crate::state::{App, use_answer, use_app, use_watch};
use crate::widgets::{Fold, LongList};
use crate::words::counted;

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

fn changes(app: &App, diff: &Rc<Diff>) -> Html {
    let copy = {
        let diff = diff.clone();
        app.on(move |app, _| app.copy("the diff", diff.markdown()))
    };
    let remark = {
        let diff = diff.clone();
        move |index: usize| {
            let remark = &diff.statements[index];
            html! {
                <p>
                    <span class="mono">{ format!("{}:{} ", remark.file, remark.line) }</span>
                    <b class={findings::tone(remark.kind.severity())}>{ remark.kind.label() }</b>{ ": " }{ &remark.message }
                </p>
            }
        }
    };
    let row = {
        let (app, diff) = (app.clone(), diff.clone());
        move |index: usize| step(&app, &diff.steps[index])
    };
    html! {
        <>
            <div class="row">
                <p role="status" aria-label="Summary" class={classes!("grow", if diff.fails() { "bad" } else { "good" })}><b>{ diff.summary() }</b></p>
                <button type="button" class="link unbroken" onclick={copy}>{ "Copy as Markdown" }</button>
            </div>
            <LongList count={diff.statements.len()} first={20} row={remark} />
            <h3>{ "What players see" }</h3>
            for sentence in &diff.moves {
                <p>{ rich::text(app, sentence) }</p>
            }
            <LongList class="problems" count={diff.steps.len()} first={25} {row} />
            if diff.unlisted_steps > 0 {
                <p class="muted">{ format!("And {}.", counted(diff.unlisted_steps, "more step")) }</p>
            } else if diff.steps.is_empty() {
                <p class="muted">{ "No spawn appears or vanishes." }</p>
            }
            if !diff.added.is_empty() {
                <section aria-label="Findings added"><h3>{ "Findings added" }</h3>{ findings::list(app, diff, |diff| &diff.added, false) }</section>
            }
            if !diff.mended.is_empty() {
                <section aria-label="Findings mended"><h3>{ "Findings mended" }</h3>{ findings::list(app, diff, |diff| &diff.mended, true) }</section>
            }
            if !diff.tables.is_empty() {
                <h3>{ "Rows" }</h3>
            }
            for table in &diff.tables {
                <Fold open=true summary={html! { <><b>{ &table.table }</b>{ ": " }{ table.summary() }</> }}>
                    for change in &table.changes {
                        <p class="mono">{ change.to_string() }</p>
                    }
                </Fold>
            }
        </>
    }
}

fn step(app: &App, step: &DiffStep) -> Html {
    let setup = Setup {
        login: step.login.clone(),
        commands: Vec::new(),
        inspect: None,
    };
    html! {
        <div class="problem step-change">
            <span class="tally">{ rich::change(step.appear.len(), step.vanish.len()) }</span>
            <div class="grow">
                <p>{ rich::text(app, &step.when) }</p>
                for effect in &step.effects {
                    <p class="muted">{ rich::text(app, effect) }</p>
                }
            </div>
            { findings::show_button(app, Some(&setup)) }
        </div>
    }
}
