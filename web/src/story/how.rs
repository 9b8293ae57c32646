//! "Make visible" and "Put me just before this quest", in the inspector.

use std::rc::Rc;

use futures::future::{AbortHandle, Abortable};
use phasescope_core::{Session, Verdict};
use phasescope_engine::api::{How, Plan, PlanKind, SavedSession, StoryScope, Subject};
use yew::prelude::*;

use crate::rich;
use crate::state::{App, use_app, use_watch};
use crate::widgets::{Fold, Icon, IconButton, LongList};

/// How many steps are listed before the user asks for more.
const FIRST_STEPS: usize = 8;

/// An answer, and the player for whom it was found.
struct Found {
    how: How,
    from: Rc<SavedSession>,
}

impl Found {
    fn after(&self, plan: &Plan) -> SavedSession {
        let mut saved = match plan.kind {
            PlanKind::NewCharacter => self.how.newcomer.clone(),
            _ => SavedSession::clone(&self.from),
        };
        saved.commands.extend(plan.commands().cloned());
        saved
    }
}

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
    let found = use_state(|| None::<Rc<Found>>);
    let search = use_state(|| None::<AbortHandle>);
    let ask = app.on_click({
        let (found, search) = (found.setter(), search.setter());
        move |app| {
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
                    <button type="button" onclick={app.on_click(move |_| running.abort())}>{ "Stop searching" }</button>
                } else if let Some(label) = question {
                    <button type="button" class="primary" onclick={ask}>{ label }</button>
                }
                if let Some(scope) = scope {
                    <button type="button" onclick={app.on(move |app, _| app.open_storyline(scope))}>{ "Storyline" }</button>
                }
                { children.clone() }
            </div>
            if let Some(found) = &*found {
                { advice(&app, found, on_close) }
            }
        </>
    }
}

/// Searches, and applies the plan that is found. `search` is cleared however that ends.
fn start_search(
    app: &App,
    subject: Subject,
    found: UseStateSetter<Option<Rc<Found>>>,
    search: UseStateSetter<Option<AbortHandle>>,
) -> AbortHandle {
    let (handle, registration) = AbortHandle::new_pair();
    app.spawn(|app| async move {
        let outcome = Abortable::new(app.ask_how(subject), registration).await;
        search.set(None);
        let Some(how) = outcome.unwrap_or(Ok(None))? else {
            return Ok(());
        };
        let answer = Found {
            how,
            from: app.saved(),
        };
        let plans = &answer.how.advice.plans;
        if let Some(plan) = plans.iter().find(|plan| runs_at_once(&answer.how, plan)) {
            app.become_player(answer.after(plan));
        }
        found.set(Some(Rc::new(answer)));
        Ok(())
    });
    handle
}

/// Whether a plan is applied without asking. For a quest, even one that needs a new character is.
fn runs_at_once(how: &How, plan: &Plan) -> bool {
    plan.kind == PlanKind::Play
        || plan.kind == PlanKind::NewCharacter && matches!(how.subject, Subject::Quest(_))
}

fn advice(app: &App, found: &Rc<Found>, on_close: Callback<MouseEvent>) -> Html {
    let advice = &found.how.advice;
    html! {
        <section class="advice stack" aria-label="How">
            <div class="row top">
                <p class="grow" role="status">{ rich::text(app, &advice.summary) }</p>
                <IconButton icon={Icon::Close} label="Close the answer" onclick={on_close} />
            </div>
            for index in (0..advice.plans.len()).filter(|&index| !advice.plans[index].steps.is_empty()) {
                { plan(app, found, index) }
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

fn plan(app: &App, found: &Rc<Found>, index: usize) -> Html {
    let plan = &found.how.advice.plans[index];
    let row = {
        let (app, found) = (app.clone(), found.clone());
        move |step: usize| rich::text(&app, &found.how.advice.plans[index].steps[step].text)
    };
    let (gm, after) = (plan.gm.join("\n"), found.after(plan));
    let is_applied = after.way_to(&app.saved()).is_some();
    let try_it = app.on_click(move |app| app.become_player(after.clone()));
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
                if is_applied {
                    <span class="id">{ "Applied, as one step to undo" }</span>
                } else {
                    <button type="button" class="small" onclick={try_it}>{ "Try it" }</button>
                }
            </div>
        </>
    }
}
