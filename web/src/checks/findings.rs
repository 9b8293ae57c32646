//! Findings by cause, each with its evidence, its state and its fix.

use std::rc::Rc;

use phasescope_engine::api::{Finding, Problem, Setup, Severity, Subject};
use yew::prelude::*;

use crate::rich;
use crate::state::App;
use crate::widgets::{Fold, LongList};
use crate::words::grouped;

/// How many statements of a fix are shown. All are copied.
const SHOWN_STATEMENTS: usize = 20;
/// The evidence names no more spawns than this.
const CITED_SPAWNS: usize = 12;

pub fn tone(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "bad",
        Severity::Warning => "warn",
    }
}

/// The problems that `pick` finds in an answer. Those that `are_mended` need no fix.
pub fn list<Answer: 'static>(
    app: &App,
    answer: &Rc<Answer>,
    pick: fn(&Answer) -> &[Problem],
    are_mended: bool,
) -> Html {
    let (app, answer) = (app.clone(), answer.clone());
    let count = pick(&answer).len();
    let row = move |index: usize| problem(&app, &answer, pick, index, are_mended);
    html! { <LongList class="problems" {count} first={100} {row} /> }
}

pub fn show_button(app: &App, setup: Option<&Setup>) -> Html {
    let Some(setup) = setup.cloned() else {
        return Html::default();
    };
    html! {
        <button type="button" class="small" title="Log in as a player for whom it shows" onclick={app.on(move |app, _| app.set_up(setup.clone()))}>
            { "Show me" }
        </button>
    }
}

fn problem<Answer: 'static>(
    app: &App,
    answer: &Rc<Answer>,
    pick: fn(&Answer) -> &[Problem],
    at: usize,
    is_mended: bool,
) -> Html {
    let problem = &pick(answer)[at];
    let (count, first) = (problem.findings.len(), &problem.findings[0].0);
    let sql = if is_mended {
        String::new()
    } else {
        problem.sql()
    };
    let (tone, grade) = match first.settled_by {
        Some(_) => ("muted", "unsettled".to_owned()),
        None => (
            if is_mended {
                "good"
            } else {
                tone(problem.severity)
            },
            problem.severity.to_string(),
        ),
    };
    let summary = html! {
        <span class="problem">
            <span class={classes!("severity", tone)}>{ grade }</span>
            <span class="grow">
                { rich::text(app, problem.heading()) }
                if count > 1 {
                    { " " }<span class="badge">{ grouped(count) }</span>
                }
            </span>
            <code class="id unbroken">{ problem.code.name() }</code>
            { show_button(app, first.setup.as_ref()) }
        </span>
    };
    let row = {
        let (app, answer) = (app.clone(), answer.clone());
        move |index: usize| finding(&app, &pick(&answer)[at].findings[index].0)
    };
    let key = format!(
        "{} {} {}",
        problem.code.name(),
        problem.severity,
        problem.cause.text
    );
    html! {
        <Fold {key} {summary}>
            if count > 1 {
                <LongList class="findings" {count} first={25} {row} />
            } else {
                { evidence(app, first) }
            }
            if !sql.is_empty() {
                { fix(app, sql) }
            }
        </Fold>
    }
}

fn finding(app: &App, finding: &Finding) -> Html {
    let summary = html! {
        <span class="problem">
            <span class="grow">{ rich::text(app, &finding.message) }</span>
            { show_button(app, finding.setup.as_ref()) }
        </span>
    };
    html! { <Fold {summary}>{ evidence(app, finding) }</Fold> }
}

fn evidence(app: &App, finding: &Finding) -> Html {
    let (count, spawns, linker) = (finding.spawns.len(), finding.spawns.clone(), app.clone());
    let row = move |index: usize| {
        let subject = Subject::from(spawns[index]);
        let (noun, id) = subject.noun();
        rich::link(&linker, subject, html! { format!("{noun} {id}") })
    };
    html! {
        <>
            { rich::tree(app, &finding.evidence) }
            if count > CITED_SPAWNS {
                <Fold summary={html! { format!("All {} spawns", grouped(count)) }}><LongList {count} first={100} {row} /></Fold>
            }
            if let Some(settled_by) = &finding.settled_by {
                <p class="muted">{ rich::plain(settled_by) }</p>
            }
        </>
    }
}

pub fn fix(app: &App, sql: String) -> Html {
    let mut shown: Vec<&str> = sql.lines().take(SHOWN_STATEMENTS + 1).collect();
    shown
        .iter_mut()
        .skip(SHOWN_STATEMENTS)
        .for_each(|rest| *rest = "…");
    let (shown, copied) = (shown.join("\n"), sql.clone());
    html! {
        <div class="stack fix" role="group" aria-label="Suggested SQL">
            <div class="row">
                <h3>{ "Suggested SQL" }</h3>
                <button type="button" class="small primary" onclick={app.on(move |app, _| app.try_sql(sql.clone()))}>{ "Try it" }</button>
                <button type="button" class="small" onclick={app.on(move |app, _| app.copy("the SQL", copied.clone()))}>{ "Copy" }</button>
            </div>
            <pre>{ shown }</pre>
        </div>
    }
}
