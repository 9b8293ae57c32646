//! The Problems tab.

use phasescope_engine::question;
use yew::prelude::*;

use super::findings;
use crate::rich;
use crate::state::{use_app, use_background_answer, use_watch};
use crate::widgets::Fold;
use crate::words::grouped;

/// How many causes there are. It is always on the page, so it is what keeps lint up to date.
#[component]
pub fn ProblemsBadge() -> Html {
    let app = use_app();
    let (world_version, is_loading) = (
        *use_watch(&app.world_version),
        use_watch(&app.loading).is_some(),
    );
    let request = (world_version > 0 && !is_loading).then_some(question::Lint);
    let is_asked = request.is_some();
    let answer = use_background_answer(request, world_version);
    let lint = answer.result.filter(|_| is_asked && !answer.is_stale);
    use_effect({
        let (lint, progress) = (lint.clone(), answer.progress);
        move || {
            app.checks.lint.settle(lint);
            app.checks.lint_progress.settle(progress);
        }
    });
    match &lint.and_then(Result::ok) {
        Some(lint) if let Some(worst) = lint.problems.first() => html! {
            <span class={classes!("badge", findings::tone(worst.severity))} title={lint.summary()}>{ grouped(lint.problems.len()) }</span>
        },
        _ => Html::default(),
    }
}

#[component]
pub fn Problems() -> Html {
    let app = use_app();
    let (lint, progress) = (
        use_watch(&app.checks.lint),
        use_watch(&app.checks.lint_progress),
    );
    let lint = match &*lint {
        Some(Ok(lint)) => lint.clone(),
        Some(Err(failure)) => return html! { <p class="empty bad">{ &failure.message }</p> },
        None => {
            let progress = Option::as_ref(&progress);
            return html! {
                <div class="row empty" aria-busy="true">
                    { rich::progress("Checking", progress) }{ for progress.map(|progress| &progress.task) }
                </div>
            };
        }
    };
    let copy = {
        let lint = lint.clone();
        app.on(move |app, _| app.copy("the findings", lint.markdown()))
    };
    html! {
        <div class="scroll checks">
            <div class="row">
                <p role="status" aria-label="Findings" class={classes!(lint.problems.is_empty().then_some("good"))}>
                    <b>{ lint.summary() }</b>
                </p>
                <span class="muted grow clip">{ "An error is proven. A warning names what could explain it." }</span>
                <button type="button" class="link unbroken" onclick={copy}>{ "Copy as Markdown" }</button>
            </div>
            { findings::list(&app, &lint, |lint| &lint.problems, false) }
            if !lint.unchecked.is_empty() {
                <Fold open={lint.problems.is_empty()} summary={html! { <span class="muted">{ "What could not be checked" }</span> }}>
                    for gap in &lint.unchecked {
                        <p>{ rich::plain(gap) }</p>
                    }
                    { findings::list(&app, &lint, |lint| &lint.unsettled, false) }
                </Fold>
            }
        </div>
    }
}
