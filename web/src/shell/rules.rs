//! The menu that picks which server to imitate.

use phasescope_core::{Rules, TriggerRules};
use yew::prelude::*;

use crate::state::{use_app, use_watch};
use crate::widgets::Menu;

const TRIGGERS: [(TriggerRules, &str); 2] = [
    (TriggerRules::Trinity, "Box sizes are full lengths"),
    (TriggerRules::OpenRealm, "Box sizes are half-extents"),
];

#[component]
pub fn RulesMenu() -> Html {
    let app = use_app();
    let (history, catalogue) = (use_watch(&app.history), use_watch(&app.catalogue));
    let Some(catalogue) = &*catalogue else {
        return Html::default();
    };
    let (saved, (detected, sign)) = (&history.now.saved, &catalogue.detected);
    let rules = saved.rules.unwrap_or(*detected);
    let can_ship = rules.behaviour().has_shipped_variant;

    let mut label = format!("Rules: {rules}");
    if can_ship && saved.as_shipped {
        label.push_str(", as shipped");
    }
    if saved.triggers != TriggerRules::default() {
        label.push_str(&format!(", {}", saved.triggers));
    }
    let pick_rules = |rules| app.on(move |app, _| app.replay(move |saved| saved.rules = rules));
    let pick_triggers =
        |triggers| app.on(move |app, _| app.replay(move |saved| saved.triggers = triggers));
    html! {
        <Menu {label}>
            <h3>{ "Phasing" }</h3>
            { radio("rules", "Automatic", &format!("Now {detected}, since {sign}"), saved.rules.is_none(), pick_rules(None)) }
            for &rules in Rules::ALL {
                { radio("rules", rules.name(), &about(rules), saved.rules == Some(rules), pick_rules(Some(rules))) }
            }
            <label class={(!can_ship).then_some("muted")}>
                <input
                    type="checkbox"
                    checked={saved.as_shipped}
                    disabled={!can_ship}
                    onchange={app.on(|app, _| app.replay(|saved| saved.as_shipped ^= true))}
                />
                <span>
                    { "As shipped" }
                    <small>{ "Follow the server's code where it falls short of its manual" }</small>
                </span>
            </label>
            <h3>{ "Area triggers" }</h3>
            for (triggers, about) in TRIGGERS {
                { radio("triggers", triggers.name(), about, saved.triggers == triggers, pick_triggers(triggers)) }
            }
        </Menu>
    }
}

fn radio(
    name: &'static str,
    label: &str,
    about: &str,
    checked: bool,
    onchange: Callback<Event>,
) -> Html {
    html! {
        <label>
            <input type="radio" {name} {checked} {onchange} />
            <span>{ label }<small>{ about }</small></span>
        </label>
    }
}

fn about(rules: Rules) -> String {
    let server = rules.behaviour();
    format!("{}: {}", server.title, server.summary)
}
