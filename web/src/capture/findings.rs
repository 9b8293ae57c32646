//! Where the captures and the database differ.

use std::rc::Rc;

use phasescope_core::Command;
use phasescope_engine::api::{CaptureDifference, CaptureStudy};
use phasescope_engine::question;
use yew::prelude::*;

use crate::browser::output::download;
use crate::rich;
use crate::state::App;
use crate::widgets::{Fold, LongList};
use crate::words::{file_name, grouped};

pub(super) fn view(app: &App, study: &Rc<CaptureStudy>) -> Html {
    let report = &study.report;
    let list = |pick: fn(&CaptureStudy) -> &[CaptureDifference]| {
        let (app, count, study) = (app.clone(), pick(study).len(), study.clone());
        let row = move |index: usize| difference(&app, &study, &pick(&study)[index]);
        html! { <LongList class="problems" {count} first={50} {row} /> }
    };
    html! {
        <>
            for warning in study.files.iter().flat_map(|file| file.warnings()) {
                <p class="warn">{ warning }</p>
            }
            <section aria-label="Differences">{ list(|study| &study.report.differences) }</section>
            if report.differences.iter().any(|it| study.is_of_own_log(it)) {
                <p class="callout">{ CaptureStudy::OWN_LOG }{ " Each difference can be saved as the smallest scenario that shows it." }</p>
            }
            if !report.undetermined.is_empty() {
                <Fold summary={html! { format!("{} undetermined", grouped(report.undetermined.len())) }}>
                    { list(|study| &study.report.undetermined) }
                </Fold>
            }
            for note in &report.notes {
                <p class="muted">{ rich::text(app, note) }</p>
            }
            for file in &study.files {
                <p class="muted">{ format!("{} is {}.", file_name(&file.name), file.summary()) }</p>
            }
        </>
    }
}

fn difference(app: &App, study: &Rc<CaptureStudy>, it: &CaptureDifference) -> Html {
    let show = app.on({
        let (study, it) = (study.clone(), it.clone());
        move |app, _| {
            match (it.setup.clone(), it.object) {
                (Some(setup), _) => app.set_up_under(study.rules, setup),
                (None, Some((_, at))) => app.command(Command::GoTo(at)),
                (None, None) => {}
            };
        }
    });
    let save = app.on({
        let question = question::SaveDifference(study.saved.clone(), it.clone().into());
        move |app, _| {
            let question = question.clone();
            app.spawn(|app| async move {
                download("scenario.toml", &app.ask(question).await?);
                Ok(())
            })
        }
    });
    let summary = html! {
        <span class="problem">
            <span class="grow">{ rich::text(app, &it.message) }</span>
            <span class="id unbroken">{ study.packet(it) }</span>
            <button type="button" class="small" title="Go there, as the captured player" onclick={show}>{ "Show me" }</button>
        </span>
    };
    html! {
        <Fold {summary}>
            if let Some((step, text)) = study.step_text(it) {
                <p>{ format!("From step {step}: ") }{ rich::text(app, text) }</p>
            }
            if it.tree.is_empty() {
                <p class="row wrap">{ for it.rows.iter().map(|row| rich::citation(app, row)) }</p>
            }
            { rich::tree(app, &it.tree) }
            if it.setup.is_some() {
                <button type="button" class="small" onclick={save}>{ "Save as a scenario" }</button>
            }
        </Fold>
    }
}
