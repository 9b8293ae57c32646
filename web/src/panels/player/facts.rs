//! Items, reputation and the other facts that decide something here.

use phasescope_core::{Command, Fact, FactKind};
use phasescope_engine::api::{FactView, Text};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::progress::list;
use crate::rich;
use crate::state::{App, use_app};
use crate::widgets::{Select, segmented};

const UNKNOWN: &str = "unknown";

#[derive(Properties, PartialEq)]
pub struct FactsProps {
    pub facts: Vec<FactView>,
}

#[component]
pub fn Facts(props: &FactsProps) -> Html {
    let app = use_app();
    html! {
        <section class="stack">
            <h3>{ "Items and other facts" }</h3>
            { list(&app, &props.facts, 12, row) }
        </section>
    }
}

fn row(app: &App, view: &FactView) -> Html {
    let (fact, label) = (view.fact, view.name.text.as_str());
    html! {
        <div class="fact" key={fact.to_string()}>
            <p title={format!("set {fact} VALUE")}>{ rich::text(app, &view.name) }</p>
            <div class="row">
                if let (Fact::Item(item), true) = (fact, view.is_usable) {
                    <button
                        type="button"
                        aria-label={format!("Use {label}")}
                        disabled={view.value == Some(0)}
                        onclick={app.on(move |app, _| app.command(Command::UseItem(item, None)))}
                    >
                        { "Use" }
                    </button>
                }
                {
                    match fact.kind() {
                        FactKind::Switch | FactKind::Team => choice(app, view),
                        FactKind::Reputation => rank(app, view),
                        _ => number(app, view),
                    }
                }
            </div>
        </div>
    }
}

/// A first value tells what has been so since the login. A server would not notice most later
/// changes until it next looks at conditions.
fn set(app: &App, fact: Fact, known: Option<i32>, value: Option<i32>) {
    let saved = app.saved();
    let sets_it = |command: &Command| matches!(command, Command::Set(own, _) if *own == fact);
    let was_set = saved.login.facts.contains_key(&fact) || saved.commands.iter().any(sets_it);
    match value {
        Some(value) if known.is_none() && !was_set => {
            app.replay(move |saved| _ = saved.login.facts.insert(fact, value))
        }
        _ => app.command(Command::Set(fact, value)),
    }
}

fn choice(app: &App, view: &FactView) -> Html {
    let (fact, known) = (view.fact, view.value);
    let mut options = Vec::new();
    // A player is alive unless set otherwise.
    if fact != Fact::Dead {
        options.push((None, UNKNOWN));
    }
    options.extend(
        fact.named_values()
            .iter()
            .map(|&(name, value)| (Some(value), name)),
    );
    let on_pick = app.on(move |app, value| set(app, fact, known, value));
    segmented(&view.name.text, options, view.value, &on_pick)
}

fn rank(app: &App, view: &FactView) -> Html {
    let (fact, known) = (view.fact, view.value);
    let mut values = vec![None, view.value];
    values.extend(fact.named_values().iter().map(|named| Some(named.1)));
    values.sort_unstable();
    values.dedup();
    let name = |value: &Option<i32>| value.map_or(UNKNOWN.into(), |value| fact.spell_value(value));
    let options: Vec<String> = values.iter().map(name).collect();
    let chosen = values.binary_search(&view.value).unwrap_or_default();
    let on_choose = app.on(move |app, index: usize| set(app, fact, known, values[index]));
    html! { <Select label={view.name.text.clone()} {options} {chosen} {on_choose} /> }
}

/// The box shows what the engine says, which may refuse the command. An empty one is unknown.
fn number(app: &App, view: &FactView) -> Html {
    let (fact, value) = (
        view.fact,
        view.value
            .map(|value| value.to_string())
            .unwrap_or_default(),
    );
    let known = view.value;
    let onchange = app.on({
        let value = value.clone();
        move |app, event: Event| {
            let field: HtmlInputElement = event.target_unchecked_into();
            let typed = field.value();
            field.set_value(&value);
            match fact.parse_value(&typed) {
                _ if typed.is_empty() => set(app, fact, known, None),
                Ok(typed) => set(app, fact, known, Some(typed)),
                Err(error) => app.complain(Text::from(error.to_string())),
            }
        }
    });
    html! { <input class="amount" type="number" min="0" placeholder={UNKNOWN} aria-label={view.name.text.clone()} {value} {onchange} /> }
}
