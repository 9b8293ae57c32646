//! "Make visible" and "Put me just before this quest", in the inspector.

use std::rc::Rc;

use futures::future::{AbortHandle, Abortable};
use phasescope_core::{Session, Verdict};
use phasescope_engine::api::{How, Plan, PlanKind, StoryScope, Subject};
use yew::prelude::*;

use crate::rich;
use crate::state::{App, use_app, use_watch};
use crate::widgets::{Fold, Icon, IconButton, LongList};

/// How many steps are listed before the user asks for more.
const FIRST_STEPS: usize = 8;

#[derive(Properties, PartialEq)]
pub struct WaysProps {
    pub subject: Subject,
    pub verdict: Option<Verdict>,
    /// The inspector's other buttons, which share the row.
    pub children: Html,
}

#[component]
pub fn Ways(
    &WaysProps {
        subject,
        verdict,
        ref children,
    }: &WaysProps,
) -> Html {
    let app = use_app();
    let found = use_state(|| None::<Rc<How>>);
    let search = use_state(|| None::<AbortHandle>);
    let ask = app.on({
        let (found, search) = (found.setter(), search.setter());
        move |app, _| {
            search.set(Some(start_search(
                app,
                subject,
                found.clone(),
                search.clone(),
            )))
        }
    });
    let player_version = *use_watch(&app.player_version);
    // A search is outdated once the subject or the player changes, or the inspector closes.
    use_effect_with((subject, player_version, search.is_some()), {
        let running = Option::clone(&search);
        move |_| move || running.iter().for_each(AbortHandle::abort)
    });
    // A summon's guid holds only in the session as it is.
    let is_spawned = subject
        .spawn()
        .is_some_and(|id| id.guid < Session::FIRST_SUMMON)
        || subject.template().is_some();
    let (question, scope) = match subject {
        Subject::Quest(quest) => (
            Some("Put me just before it"),
            Some(StoryScope::Chain(quest)),
        ),
        Subject::Area(area) => (None, Some(StoryScope::Zone(area))),
        _ if is_spawned && verdict != Some(Verdict::Visible) => (Some("Make visible"), None),
        _ => (None, None),
    };
    let on_close = Callback::from({
        let found = found.setter();
        move |_| found.set(None)
    });
    html! {
        <>
            <div class="row wrap actions">
                if let Some(running) = Option::clone(&search) {
                    <button type="button" onclick={move |_| running.abort()}>{ "Stop searching" }</button>
                } else if let Some(label) = question {
                    <button type="button" class="primary" onclick={ask}>{ label }</button>
                }
                if let Some(scope) = scope {
                    <button type="button" onclick={app.on(move |app, _| app.open_storyline(scope))}>{ "Storyline" }</button>
                }
                { children.clone() }
            </div>
            if let Some(how) = &*found {
                { advice(&app, how, on_close) }
            }
        </>
    }
}

/// Searches, and applies the plan that is found. `search` is cleared however that ends.
fn start_search(
    app: &App,
    subject: Subject,
    found: UseStateSetter<Option<Rc<How>>>,
    search: UseStateSetter<Option<AbortHandle>>,
) -> AbortHandle {
    let (handle, registration) = AbortHandle::new_pair();
    app.spawn(|app| async move {
        let outcome = Abortable::new(app.ask_how(subject), registration).await;
        search.set(None);
        let Some(how) = outcome.unwrap_or(Ok(None))? else {
            return Ok(());
        };
        let plans = &how.advice.plans;
        if let Some(plan) = plans.iter().find(|plan| runs_at_once(&how, plan)) {
            run(&app, &how, plan);
        }
        found.set(Some(Rc::new(how)));
        Ok(())
    });
    handle
}

/// Whether a plan is applied without asking. For a quest, even one that needs a new character is.
fn runs_at_once(how: &How, plan: &Plan) -> bool {
    plan.kind == PlanKind::Play
        || plan.kind == PlanKind::NewCharacter && matches!(how.subject, Subject::Quest(_))
}

fn run(app: &App, how: &How, plan: &Plan) {
    if plan.kind == PlanKind::NewCharacter {
        let mut anew = how.newcomer.clone();
        anew.commands.extend(plan.commands().cloned());
        app.replay(move |saved| *saved = anew);
    } else if !plan.steps.is_empty() {
        app.commands(plan.commands().map(ToString::to_string).collect());
    }
}

fn advice(app: &App, how: &Rc<How>, on_close: Callback<MouseEvent>) -> Html {
    let advice = &how.advice;
    html! {
        <section class="advice stack" aria-label="How">
            <div class="row top">
                <p class="grow" role="status">{ rich::text(app, &advice.summary) }</p>
                <IconButton icon={Icon::Close} label="Close the answer" onclick={on_close} />
            </div>
            for index in (0..advice.plans.len()).filter(|&index| !advice.plans[index].steps.is_empty()) {
                { plan(app, how, index) }
            }
            for note in &advice.notes {
                <p class="callout">{ rich::text(app, note) }</p>
            }
            if !advice.tree.is_empty() {
                <Fold summary={html! { if advice.reachable.is_yes() { { "The scripts on the way" } } else { { "What stands in the way" } } }}>{ rich::tree(app, &advice.tree) }</Fold>
            }
        </section>
    }
}

fn plan(app: &App, how: &Rc<How>, index: usize) -> Html {
    let plan = &how.advice.plans[index];
    let row = {
        let (app, how) = (app.clone(), how.clone());
        move |step: usize| rich::text(&app, &how.advice.plans[index].steps[step].text)
    };
    let gm = plan.gm.join("\n");
    let try_it = app.on({
        let how = how.clone();
        move |app, _| run(app, &how, &how.advice.plans[index])
    });
    html! {
        <>
            if plan.kind != PlanKind::Play {
                <h3>{ plan.kind.title() }</h3>
            }
            <LongList class="steps" count={plan.steps.len()} first={FIRST_STEPS} {row} />
            <div class="row wrap">
                <button type="button" class="small" onclick={app.on(move |app, _| app.copy("the GM commands", gm.clone()))}>
                    { Icon::Copy.view() }{ "Copy GM commands" }
                </button>
                if runs_at_once(how, plan) {
                    <span class="id">{ "Applied, as one step to undo" }</span>
                } else {
                    <button type="button" class="small" onclick={try_it}>{ "Try it" }</button>
                }
            </div>
        </>
    }
}
