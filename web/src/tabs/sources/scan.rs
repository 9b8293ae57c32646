//! Reading every client file whole, to find the damaged ones.

use std::rc::Rc;

use phasescope_engine::api::ScanReport;
use phasescope_engine::question;
use yew::prelude::*;

use crate::rich;
use crate::state::{App, use_answer, use_app, use_watch};
use crate::widgets::{Fold, LongList};
use crate::words::{counted, grouped};

#[component]
pub fn Scan() -> Html {
    let app = use_app();
    let loads = *use_watch(&app.loads);
    // It is of the files that were open when it was asked for.
    let asked_at = use_state(|| None);
    let request = (*asked_at == Some(loads)).then_some(question::Scan);
    let runs = use_state(|| 0);
    let answer = use_answer(request, *runs);

    let toggle = {
        let is_running = answer.is_stale;
        move |_| {
            asked_at.set((!is_running).then_some(loads));
            runs.set(*runs + 1);
        }
    };
    html! {
        <div class="stack" role="group" aria-label="Scan">
            <div class="row">
                <button type="button" class="small" onclick={toggle}>
                    { if answer.is_stale { "Stop the scan" } else { "Scan the game files" } }
                </button>
                if answer.is_stale {
                    { rich::progress("Scanning", answer.progress.as_ref()) }
                    <span class="id clip">{ for answer.progress.iter().map(|progress| &progress.task) }</span>
                } else if answer.result.is_none() {
                    <span class="muted small">{ "Reads each one whole, and lists the damaged." }</span>
                }
            </div>
            {
                match answer.result.filter(|_| !answer.is_stale) {
                    Some(Ok(report)) => findings(&app, report),
                    Some(Err(failure)) => html! { <p class="bad">{ failure.message }</p> },
                    None => Html::default(),
                }
            }
        </div>
    }
}

fn findings(app: &App, report: Rc<ScanReport>) -> Html {
    let summary = format!(
        "{} read, {} failed, {} skipped, {}.",
        counted(report.read as usize, "file"),
        grouped(report.failed.len()),
        grouped(report.skipped as usize),
        counted(report.warnings.len(), "warning")
    );
    let json = serde_json::to_string_pretty(&*report).unwrap_or_default();
    let count = report.failed.len() + report.warnings.len();
    let row = move |index: usize| match index.checked_sub(report.failed.len()) {
        None => {
            let failure = &report.failed[index];
            html! { <p class="bad">{ format!("{}: {}", failure.path, failure.error) }</p> }
        }
        Some(index) => {
            let warning = &report.warnings[index];
            let summary = html! { <span class="warn">{ format!("{}: {}", warning.path, warning.message) }</span> };
            match warning.missing.is_empty() {
                true => summary,
                false => html! { <Fold {summary}><pre>{ warning.missing.join("\n") }</pre></Fold> },
            }
        }
    };
    html! {
        <>
            <p>
                { summary }{ " " }
                <button type="button" class="link" onclick={app.on(move |app, _| app.copy("the report", json.clone()))}>
                    { "Copy the report" }
                </button>
            </p>
            <LongList {count} first={20} {row} />
        </>
    }
}
