//! The phases that fit the captures, and the SQL for them.

use std::rc::Rc;

use phasescope_engine::api::{CaptureStudy, Text};
use yew::prelude::*;

use crate::checks::fix;
use crate::rich;
use crate::state::App;
use crate::widgets::{Fold, LongList};
use crate::words::{counted, grouped};

pub(super) fn view(app: &App, study: &Rc<CaptureStudy>) -> Html {
    let Some(inference) = &study.report.inference else {
        return Html::default();
    };
    let spawns = |fits: bool, title: &str| {
        let all = inference.spawns.iter().enumerate();
        let picked = Vec::from_iter(
            all.filter(|(_, it)| (it.row_fits == Some(true)) == fits)
                .map(|(at, _)| at),
        );
        let (app, study, count) = (app.clone(), study.clone(), picked.len());
        let row = move |index: usize| {
            let spawn = study
                .report
                .inference
                .as_ref()
                .map(|it| &it.spawns[picked[index]]);
            spawn
                .map(|it| {
                    answer(
                        &app,
                        &it.summary,
                        it.is_certain,
                        &it.evidence,
                        it.next.as_ref(),
                    )
                })
                .unwrap_or_default()
        };
        html! {
            if count > 0 {
                <Fold summary={html! { format!("{} {title}", counted(count, "spawn")) }} open={!fits}>
                    <LongList class="findings" {count} first={25} {row} />
                </Fold>
            }
        }
    };
    let phases = inference.phases.iter().map(|it| {
        let others = it
            .rules
            .iter()
            .skip(1)
            .map(|rule| Text::from(format!("Or {}.", rule.text)));
        let evidence = Vec::from_iter(others.chain(it.evidence.iter().cloned()));
        html! { <li>{ answer(app, &it.summary, it.is_certain, &evidence, it.next.as_ref()) }</li> }
    });
    let mended = inference.mended.join("\n");
    html! {
        <section class="stack" aria-label="Inferred">
            if !study.sql.is_empty() {
                { fix(app, study.sql.clone()) }
            }
            if !mended.is_empty() {
                <p class="row">
                    { format!("The parser's rows that list several phases, mended: {}", grouped(inference.mended.len())) }
                    <button type="button" class="small" onclick={app.on(move |app, _| app.copy("the rows", mended.clone()))}>{ "Copy" }</button>
                </p>
            }
            <ul class="findings">{ for phases }</ul>
            { spawns(false, "with a wrong row or none") }
            { spawns(true, "with a row that fits") }
            for note in &inference.notes {
                <p class="muted">{ rich::text(app, note) }</p>
            }
        </section>
    }
}

fn answer(
    app: &App,
    summary: &Text,
    is_certain: bool,
    evidence: &[Text],
    next: Option<&Text>,
) -> Html {
    let summary = html! {
        <span class="problem">
            <span class="grow">{ rich::text(app, summary) }</span>
            if is_certain { <span class="good unbroken">{ "certain" }</span> }
        </span>
    };
    html! {
        <Fold {summary}>
            { for evidence.iter().map(|line| html! { <p>{ rich::text(app, line) }</p> }) }
            if let Some(next) = next {
                <p class="callout">{ rich::text(app, next) }</p>
            }
        </Fold>
    }
}
