//! Commands, typed or pasted, and what came of them.

use std::rc::Rc;

use phasescope_engine::api::{Failure, LogEntry};
use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

use super::completion;
use super::events::Entry;
use crate::rich;
use crate::state::{App, Signal, use_app, use_watch};

/// How many answers stay on screen.
const KEPT: usize = 200;

enum Output {
    Done(Rc<LogEntry>),
    Refused(String, Failure),
    Help,
}

/// What was typed before, for the arrow keys.
#[derive(Default)]
struct Recall {
    inputs: Vec<String>,
    /// How many back the box shows; 0 for a new one.
    depth: usize,
}

impl Recall {
    fn step(&mut self, by: isize) -> &str {
        self.depth = self.depth.saturating_add_signed(by).min(self.inputs.len());
        self.inputs
            .get(self.inputs.len() - self.depth)
            .map_or("", String::as_str)
    }

    fn push(&mut self, input: &str) {
        self.inputs.retain(|earlier| earlier != input);
        self.inputs.push(input.to_owned());
        self.depth = 0;
    }
}

#[derive(Properties, PartialEq)]
pub struct ConsoleProps {
    pub is_shown: bool,
}

#[component]
pub fn Console(props: &ConsoleProps) -> Html {
    let app = use_app();
    let transcript = use_memo((), |()| Signal::new(Vec::new()));
    let outputs = use_watch(&transcript);
    let (recall, scroller) = (use_mut_ref(Recall::default), use_node_ref());
    let forms = use_state_eq(Vec::new);
    use_effect_with(
        (
            Rc::as_ptr(&outputs),
            outputs.len(),
            forms.len(),
            props.is_shown,
        ),
        {
            let scroller = scroller.clone();
            move |_| {
                scroller
                    .cast::<Element>()
                    .iter()
                    .for_each(|list| list.set_scroll_top(list.scroll_height()))
            }
        },
    );

    let oninput = {
        let forms = forms.setter();
        move |event: InputEvent| {
            forms.set(completion::matching(
                &event.target_unchecked_into::<HtmlTextAreaElement>().value(),
            ))
        }
    };
    let show_forms = forms.setter();
    let onkeydown = app.on(move |app, event: KeyboardEvent| {
        let field: HtmlTextAreaElement = event.target_unchecked_into();
        let (input, mut recall) = (field.value(), recall.borrow_mut());
        match event.key().as_str() {
            "Enter" if !event.shift_key() => {
                field.set_value("");
                if !input.trim().is_empty() {
                    recall.push(input.trim());
                    submit(app, input.trim_end().to_owned(), transcript.clone());
                }
            }
            "ArrowUp" if !input.contains('\n') => field.set_value(recall.step(1)),
            "ArrowDown" if !input.contains('\n') => field.set_value(recall.step(-1)),
            "Tab" if !event.shift_key() => match completion::complete(&input) {
                Some(completed) => field.set_value(&completed),
                // With nothing to add, the key moves the focus as it does elsewhere.
                None => return,
            },
            "Escape" => drop(field.blur()),
            _ => return,
        }
        show_forms.set(completion::matching(&field.value()));
        event.prevent_default();
    });
    html! {
        <div class="console">
            <div class="scroll" ref={scroller}>
                <ul class="log" aria-live="polite">
                    for output in outputs.iter() {
                        <li key={Rc::as_ptr(output).addr()}>{ output_view(output) }</li>
                    }
                </ul>
            </div>
            <label class="prompt">
                <span aria-hidden="true">{ "›" }</span>
                <textarea
                    id="command"
                    rows="1"
                    spellcheck="false"
                    aria-label="Command"
                    placeholder="quest ID rewarded, warp NAME, .go xyz X Y Z MAP… Type help for the list. Tab completes. Pasted lines run together."
                    {onkeydown}
                    {oninput}
                />
            </label>
            <p class="forms mono muted">
                for (form, meaning) in forms.iter() {
                    <span title={*meaning}>{ form }</span>
                }
            </p>
        </div>
    }
}

fn submit(app: &App, input: String, transcript: Rc<Signal<Vec<Rc<Output>>>>) {
    app.spawn(|app| async move {
        let outputs = match input
            .trim_start()
            .trim_start_matches('.')
            .to_lowercase()
            .as_str()
        {
            "help" | "?" => vec![Output::Help],
            _ => match app.perform(vec![input.clone()]).await {
                Ok(log) => log.into_iter().map(Rc::new).map(Output::Done).collect(),
                Err(failure) => vec![Output::Refused(input, failure)],
            },
        };
        transcript.update(|all| {
            all.extend(outputs.into_iter().map(Rc::new));
            all.drain(..all.len().saturating_sub(KEPT));
        });
        Ok(())
    });
}

fn output_view(output: &Output) -> Html {
    match output {
        Output::Done(entry) => html! { <Entry entry={entry.clone()} /> },
        Output::Refused(input, failure) => html! {
            <div class="entry">
                <code class="clip">{ input }</code>
                <span />
                <p class="lines bad">{ rich::plain(&failure.message) }</p>
            </div>
        },
        Output::Help => html! {
            <dl class="usage">
                for (form, meaning) in completion::usage() {
                    <dt class="mono">{ form }</dt>
                    <dd class="muted">{ meaning }</dd>
                }
            </dl>
        },
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn arrows_go_through_earlier_commands_without_repeats() {
        let mut recall = Recall::default();
        ["relog", "gm on", "relog"]
            .into_iter()
            .for_each(|input| recall.push(input));
        let seen = [1, 1, 1, -1, -1, -1].map(|by| recall.step(by).to_owned());
        assert_eq!(seen, ["relog", "gm on", "gm on", "relog", "", ""]);
    }
}
