//! The engine's sentences and trees as markup, with every id and row a link.

use phasescope_core::world::Citation;
use phasescope_core::{PhaseId, Truth, Verdict};
use phasescope_engine::api::{Named, Node, Progress, Subject, Text};
use phasescope_render::phase_colour;
use yew::prelude::*;

use crate::state::{App, Modal};
use crate::widgets::{Fold, LongList};
use crate::words::{file_name, grouped};

/// Levels of a tree below this start folded, unless they hold the reason for a failure.
const OPEN_LEVELS: usize = 3;
/// So do branches with more children than this.
const OPEN_CHILDREN: usize = 12;

pub fn text(app: &App, text: &Text) -> Html {
    let run = |(words, subject): (&str, Option<Subject>)| match subject {
        Some(subject) => link(app, subject, html! { words }),
        None => plain(words),
    };
    text.runs().into_iter().map(run).collect()
}

/// Messages put commands and column names between backticks.
pub fn plain(words: &str) -> Html {
    let parts: Vec<&str> = words.split('`').collect();
    if parts.len().is_multiple_of(2) {
        return html! { words };
    }
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => html! { part },
        _ => html! { <code>{ part }</code> },
    };
    parts.into_iter().enumerate().map(part).collect()
}

/// Opens the subject's inspector.
pub fn link(app: &App, subject: Subject, label: Html) -> Html {
    let onclick = app.on(move |app, event: MouseEvent| {
        event.prevent_default();
        app.select(Some(subject));
    });
    html! {
        <a href="#" {onclick}>
            if let Subject::Phase(phase) = subject {
                { swatch(phase) }
            }
            { label }
        </a>
    }
}

/// Its name, then its id in small type.
pub fn named<Id: Copy + Into<Subject>>(app: &App, named: &Named<Id>) -> Html {
    let subject: Subject = named.id.into();
    let (noun, id) = subject.noun();
    match named.name.as_str() {
        "" => link(app, subject, html! { format!("{noun} {id}") }),
        name => {
            html! { <>{ link(app, subject, html! { name }) }{ " " }<span class="id">{ id }</span></> }
        }
    }
}

pub fn swatch(phase: PhaseId) -> Html {
    let [red, green, blue] = phase_colour(phase.0);
    html! { <span class="swatch" style={format!("background: rgb({red} {green} {blue})")} /> }
}

/// Opens the lines that wrote the row.
pub fn citation(app: &App, row: &Citation) -> Html {
    let (file, place) = match (&row.changed, row.line) {
        (Some(change), _) => (&change.file, format!(":{}", change.line)),
        (None, Some(line)) => (&row.file, format!(":{line}")),
        (None, None) => (
            &row.file,
            format!(" {}", row.key.as_deref().unwrap_or_default()),
        ),
    };
    let title = format!("{}: {row}", row.table);
    let row = row.clone();
    let onclick = app.on(move |app, event: MouseEvent| {
        event.prevent_default();
        app.modal.set(Some(Modal::Row(row.clone())));
    });
    html! {
        <a href="#" class="citation" {title} {onclick}>
            <span class="clip">{ file_name(file) }</span><span>{ place }</span>
        </a>
    }
}

pub fn verdict_mark(verdict: Verdict) -> Html {
    html! { <span class={classes!("verdict-mark", verdict.to_string())} aria-hidden="true" /> }
}

/// How many appeared, and how many vanished.
pub fn change(appeared: usize, vanished: usize) -> Html {
    let part = |sign, count, class| {
        html! { <span class={if count > 0 { class } else { "muted" }}>{ sign }{ grouped(count) }</span> }
    };
    html! { <>{ part("+", appeared, "good") }{ " " }{ part("−", vanished, "bad") }</> }
}

pub fn progress(label: &'static str, progress: Option<&Progress>) -> Html {
    match progress.filter(|progress| progress.total > 0) {
        Some(known) => {
            html! { <progress aria-label={label} value={known.done.to_string()} max={known.total.to_string()} /> }
        }
        None => html! { <progress key="unknown" aria-label={label} /> },
    }
}

fn truth_mark(truth: Option<Truth>) -> Html {
    let (class, label, sign) = match truth {
        Some(Truth::Yes) => ("good", "Holds", "✓"),
        Some(Truth::No) => ("bad", "Fails", "✗"),
        Some(Truth::Unknown) => ("warn", "Undetermined", "?"),
        None => return Html::default(),
    };
    html! { <span class={classes!("mark", class)} role="img" aria-label={label} title={label}>{ sign }</span> }
}

pub fn tree(app: &App, nodes: &[Node]) -> Html {
    branches(app, nodes, 1)
}

fn branches(app: &App, nodes: &[Node], level: usize) -> Html {
    let (app, nodes) = (app.clone(), nodes.to_vec());
    let count = nodes.len();
    let row = move |index: usize| branch(&app, &nodes[index], level);
    html! { <LongList class="tree" {count} first={25} {row} /> }
}

fn branch(app: &App, node: &Node, level: usize) -> Html {
    let line = html! {
        <span class="node">
            { truth_mark(node.truth) }
            <span class="grow">
                { text(app, &node.text) }
                { for node.rows.iter().map(|row| citation(app, row)) }
            </span>
        </span>
    };
    if node.children.is_empty() {
        return line;
    }
    let is_reason = node.truth.is_some_and(|truth| truth != Truth::Yes);
    let open = (level < OPEN_LEVELS || is_reason) && node.children.len() <= OPEN_CHILDREN;
    html! { <Fold summary={line} {open}>{ branches(app, &node.children, level + 1) }</Fold> }
}

#[cfg(test)]
mod tests {
    use phasescope_core::QuestId;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;
    use crate::testing::Mounted;

    #[wasm_bindgen_test]
    async fn names_stay_text_and_ids_open_their_inspector() {
        let (app, quest) = (App::default(), Subject::Quest(QuestId(7)));
        let mut sentence = Text::from("<b>Needs</b> ");
        sentence.link("<img src=x>", quest);
        let view = Mounted::new(text(&app, &sentence)).await;
        assert_eq!(view.text(), "<b>Needs</b> <img src=x>");
        assert_eq!(view.count("b, img"), 0);

        view.click("a").await;
        assert_eq!(app.selection.get().now, Some(quest));
    }

    #[wasm_bindgen_test]
    async fn a_tree_opens_all_the_way_to_what_fails_and_no_further_elsewhere() {
        let chain = |truth: bool, leaf: &str| {
            (0..5).fold(Node::test(truth, leaf), |child, _| {
                Node::test(truth, "step").with([child])
            })
        };
        let nodes = [chain(true, "Passing row"), chain(false, "Failing row")];
        let view = Mounted::new(tree(&App::default(), &nodes)).await;
        assert!(view.text().contains("Failing row"));
        assert!(!view.text().contains("Passing row"));
    }
}
