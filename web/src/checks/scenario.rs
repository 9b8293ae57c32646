//! Saving the session as a scenario, and the outcome of one that was opened.

use phasescope_engine::Needs;
use phasescope_engine::api::Run;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::rich;
use crate::state::{App, names, use_app};
use crate::words::{counted, file_name, some_of};

#[component]
pub fn SaveScenario() -> Html {
    let app = use_app();
    let field = use_node_ref();
    let onsubmit = app.on({
        let field = field.clone();
        move |app, event: SubmitEvent| {
            event.prevent_default();
            app.save_scenario(
                field
                    .cast::<HtmlInputElement>()
                    .map(|field| field.value())
                    .unwrap_or_default(),
            );
            app.modal.set(None);
        }
    });
    html! {
        <form class="stack" {onsubmit}>
            <h3>{ "Scenario" }</h3>
            <p>
                { "A TOML file that replays this session and expects what the player sees now. Keep it beside your data: " }
                <code>{ "phasescope run" }</code>{ " checks it, and so does dropping it here." }
            </p>
            <div class="row">
                <input ref={field} type="text" class="grow" aria-label="Title" placeholder="What it shows" />
                <button type="submit">{ "Save the scenario" }</button>
            </div>
        </form>
    }
}

pub fn outcome(app: &App, needs: &Needs, run: &Run) -> Html {
    let (catalogue, mut open) = (app.catalogue.get(), names(&app.checks.patches.get()));
    let sources = catalogue.iter().flat_map(|catalogue| &catalogue.sources);
    open.extend(sources.map(|source| source.name.clone()));
    let is_open = |name: &&String| {
        open.iter()
            .any(|path| path == *name || file_name(path.trim_end_matches('/')) == *name)
    };
    let missing = Vec::from_iter(needs.names.iter().filter(|name| !is_open(name)).cloned());
    let (tone, verdict) = match run.failures.len() {
        0 => (
            "good",
            format!("Passed: {} met.", counted(run.expectations, "expectation")),
        ),
        count => ("bad", format!("Failed: {}.", counted(count, "failure"))),
    };
    html! {
        <section class="stack">
            <p>{ &run.title }</p>
            <p role="status"><b class={tone}>{ verdict }</b>{ format!(" The player is where it ends, under the {} rules.", run.rules) }</p>
            if !missing.is_empty() {
                <p class="warn">{ format!("It ran on what is open, without {}, which it names. Drop them together with it.", some_of(&missing)) }</p>
            }
            for unmet in &run.failures {
                <div>
                    <p><span class="mono">{ format!("Line {}: ", unmet.line) }</span>{ &unmet.message }</p>
                    <p class="muted">{ for unmet.reason.iter().map(|reason| rich::text(app, reason)) }</p>
                </div>
            }
        </section>
    }
}
