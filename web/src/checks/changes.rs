//! What a fix changes, as lists that open in full.

use std::rc::Rc;

use phasescope_engine::api::{Diff, DiffStep, Note, Setup};
use yew::prelude::*;

use super::findings;
use crate::rich;
use crate::state::App;
use crate::widgets::{Fold, LongList};

pub fn changes(app: &App, diff: &Rc<Diff>) -> Html {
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
    let tone = match (diff.fails(), diff.untold.is_empty()) {
        (true, _) => "bad",
        (false, false) => "warn",
        (false, true) => "good",
    };
    html! {
        <>
            <div class="row">
                <p role="status" aria-label="Summary" class={classes!("grow", tone)}><b>{ diff.summary() }</b></p>
                <button type="button" class="link unbroken" onclick={copy}>{ "Copy as Markdown" }</button>
            </div>
            <LongList count={diff.statements.len()} first={20} row={remark} />
            <h3>{ "What players see" }</h3>
            { notes(app, diff, |diff| &diff.moves) }
            <LongList class="problems" count={diff.steps.len()} first={25} {row} />
            if let Some(calm) = diff.calm() {
                <p class="muted">{ calm }</p>
            }
            { section(app, diff, "Quests", |diff| &diff.offers) }
            { section(app, diff, "Portals", |diff| &diff.portals) }
            { section(app, diff, "What could not be told", |diff| &diff.untold) }
            if !diff.added.is_empty() {
                <section aria-label="Findings added"><h3>{ "Findings added" }</h3>{ findings::list(app, diff, |diff| &diff.added, false) }</section>
            }
            if !diff.mended.is_empty() {
                <section aria-label="Findings mended"><h3>{ "Findings mended" }</h3>{ findings::list(app, diff, |diff| &diff.mended, true) }</section>
            }
            if !diff.tables.is_empty() {
                <h3>{ "Rows" }</h3>
            }
            { for (0..diff.tables.len()).map(|at| table(diff, at)) }
        </>
    }
}

fn section(app: &App, diff: &Rc<Diff>, title: &'static str, pick: fn(&Diff) -> &[Note]) -> Html {
    html! {
        if !pick(diff).is_empty() {
            <section aria-label={title}><h3>{ title }</h3>{ notes(app, diff, pick) }</section>
        }
    }
}

fn notes(app: &App, diff: &Rc<Diff>, pick: fn(&Diff) -> &[Note]) -> Html {
    let (app, diff) = (app.clone(), diff.clone());
    let count = pick(&diff).len();
    let row = move |index: usize| note(&app, &pick(&diff)[index]);
    html! { <LongList class="notes" {count} first={25} {row} /> }
}

fn note(app: &App, note: &Note) -> Html {
    let summary = html! {
        <span class="problem">
            <span class="grow">{ rich::text(app, &note.text) }</span>
            { findings::show_button(app, note.setup.as_ref()) }
        </span>
    };
    if note.details.is_empty() {
        return html! { <div class="unfolded">{ summary }</div> };
    }
    html! { <Fold {summary}>{ rich::tree(app, &note.details) }</Fold> }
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
                <div class="muted">{ for step.effects.iter().map(|effect| note(app, effect)) }</div>
            </div>
            { findings::show_button(app, Some(&setup)) }
        </div>
    }
}

fn table(diff: &Rc<Diff>, at: usize) -> Html {
    let (table, diff) = (&diff.tables[at], diff.clone());
    let row = move |index: usize| {
        let (change, diff) = (&diff.tables[at].changes[index], diff.clone());
        let summary = html! { <span class="mono">{ change.to_string() }</span> };
        let key = move |key: usize| html! { <span class="mono">{ &diff.tables[at].changes[index].keys[key] }</span> };
        html! {
            if change.is_cut_short() {
                <Fold {summary}><LongList count={change.keys.len()} first={100} row={key} /></Fold>
            } else {
                <div class="unfolded">{ summary }</div>
            }
        }
    };
    html! {
        <Fold open=true summary={html! { <><b>{ &table.table }</b>{ ": " }{ table.summary() }</> }}>
            <LongList count={table.changes.len()} first={25} {row} />
        </Fold>
    }
}
