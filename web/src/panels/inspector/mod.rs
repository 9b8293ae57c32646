//! What is known of the selected thing: its verdict, the reasons, and its rows.

mod actions;

use phasescope_engine::api::{Explanation, Headline, Inspection, Text};
use phasescope_engine::question;
use yew::prelude::*;

use crate::rich;
use crate::state::{App, History, use_answer, use_app, use_watch};
use crate::widgets::{Fold, Icon, IconButton};
use crate::words::grouped;

#[component]
pub fn Inspector() -> Html {
    let app = use_app();
    let selection = use_watch(&app.selection);
    let player_version = *use_watch(&app.player_version);
    let answer = use_answer(selection.now.map(question::Inspect), player_version);
    let travel = |step: fn(&mut History<_>)| app.on(move |app, _| app.selection.update(step));
    html! {
        <>
            <header class="panel-header">
                <IconButton icon={Icon::Back} label="Back" disabled={selection.previous().is_none()} onclick={travel(History::go_back)} />
                <IconButton icon={Icon::Forward} label="Forward" disabled={selection.next().is_none()} onclick={travel(History::go_forward)} />
                if let Some(inspection) = answer.value() {
                    <h2 class="clip grow" title={inspection.title.clone()}>{ &inspection.title }</h2>
                    <IconButton icon={Icon::Close} label="Clear the selection" onclick={app.on(|app, _| app.select(None))} />
                } else {
                    <h2>{ "Inspector" }</h2>
                }
            </header>
            {
                match &answer.result {
                    Some(Ok(inspection)) => body(&app, inspection),
                    Some(Err(failure)) => html! { <p class="empty">{ Text::from(failure.message.as_str()).capitalised().text }</p> },
                    None if selection.now.is_some() => Html::default(),
                    None => legend(),
                }
            }
        </>
    }
}

fn body(app: &App, inspection: &Inspection) -> Html {
    html! {
        // The key starts each subject at the top, with its own folds.
        <div class="panel-body" key={format!("{:?}", inspection.subject)}>
            <section class="stack">
                <div class="row">
                    if let Some(headline) = &inspection.headline {
                        { headline_view(headline) }
                    }
                    <span class="id">{ &inspection.subtitle }</span>
                </div>
                if let Some(headline) = &inspection.headline {
                    <p class="summary">{ rich::text(app, &headline.summary) }</p>
                }
                <actions::Actions
                    subject={inspection.subject}
                    location={inspection.location}
                    scripted={inspection.actions.clone()}
                    verdict={inspection.explanation.as_ref().map(|explanation| explanation.verdict)}
                />
            </section>
            { for inspection.explanation.iter().map(|explanation| reasons(app, explanation)) }
            if !inspection.facts.is_empty() {
                <section>
                    <dl class="facts">
                        for (name, value) in &inspection.facts {
                            <dt>{ name }</dt>
                            <dd>{ rich::text(app, value) }</dd>
                        }
                    </dl>
                </section>
            }
            for section in &inspection.sections {
                <section>
                    <Fold
                        open=true
                        class="titled"
                        summary={html! { <h3>{ &section.title }{ " " }<span class="id">{ grouped(section.total) }</span></h3> }}
                    >
                        { rich::tree(app, &section.items) }
                    </Fold>
                </section>
            }
        </div>
    }
}

fn headline_view(Headline { verdict, label, .. }: &Headline) -> Html {
    html! {
        <p class={classes!("headline", verdict.to_string())} role="status" aria-label="Verdict">
            { rich::verdict_mark(*verdict) }{ label }
        </p>
    }
}

fn reasons(app: &App, explanation: &Explanation) -> Html {
    html! {
        if !explanation.tree.is_empty() || !explanation.notes.is_empty() {
            <section class="stack" aria-label="Why">
                <h3>{ "Why" }</h3>
                { rich::tree(app, &explanation.tree) }
                for note in &explanation.notes {
                    <p class="callout">{ rich::text(app, note) }</p>
                }
            </section>
        }
    }
}

fn legend() -> Html {
    use phasescope_core::Verdict::{Hidden, Undetermined, Visible};
    const SHAPES: [(&str, &str); 4] = [
        ("●", "Creature"),
        ("◆", "Quest giver"),
        ("▲", "Trigger NPC"),
        ("■", "Game object"),
    ];
    const FILLS: [(phasescope_core::Verdict, &str); 3] = [
        (Visible, "Visible to this player"),
        (Hidden, "Hidden from them"),
        (
            Undetermined,
            "Undetermined: something not loaded or not set decides",
        ),
    ];
    html! {
        <div class="panel-body legend">
            <section>
                <p>{ "Click anything on the map, or press " }<kbd>{ "/" }</kbd>{ " and type its name, to read why the player sees it or not." }</p>
            </section>
            <section class="stack muted">
                <h3>{ "Markers" }</h3>
                for (shape, meaning) in SHAPES {
                    <p class="row"><span class="mark" aria-hidden="true">{ shape }</span>{ meaning }</p>
                }
                for (verdict, meaning) in FILLS {
                    <p class="row"><span class="mark">{ rich::verdict_mark(verdict) }</span>{ meaning }</p>
                }
                <p>{ "A marker has the colour of its phase, and is white with none." }</p>
            </section>
        </div>
    }
}
