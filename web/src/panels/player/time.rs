//! Waiting, which is the only way in which time passes.

use phasescope_analysis::words;
use phasescope_core::Command;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::state::use_app;

#[derive(Properties, PartialEq)]
pub struct TimeProps {
    /// In milliseconds.
    pub next_moment: Option<u64>,
}

#[component]
pub fn Time(props: &TimeProps) -> Html {
    let app = use_app();
    let field = use_node_ref();
    let onsubmit = app.on({
        let field = field.clone();
        move |app, event: SubmitEvent| {
            event.prevent_default();
            if let Some(field) = field.cast::<HtmlInputElement>() {
                app.commands(vec![format!("wait {}", field.value())]);
            }
        }
    });
    let next = props
        .next_moment
        .map(|milliseconds| u32::try_from(milliseconds).unwrap_or(u32::MAX));
    html! {
        <section class="stack">
            <form class="row" {onsubmit}>
                <h3 class="grow">{ "Time" }</h3>
                <input ref={field} class="amount" type="number" min="1" required=true placeholder="seconds" aria-label="Seconds to wait" />
                <button type="submit">{ "Wait" }</button>
            </form>
            if let Some(next) = next {
                <button
                    type="button"
                    title="Until an aura ends or a script goes on"
                    onclick={app.on(move |app, _| app.command(Command::Wait(next.div_ceil(1000))))}
                >
                    { format!("Skip to next change: {}", words::duration(next)) }
                </button>
            }
        </section>
    }
}
