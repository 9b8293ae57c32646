//! A point on the map, or the player's quests, as SQL to copy.

use phasescope_core::{Location, PhaseId, TriggerId};
use phasescope_engine::api::{SnippetKind, Subject};
use phasescope_engine::question;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::rich;
use crate::state::{use_answer, use_app, use_watch};
use crate::widgets::segmented;

const KINDS: [(SnippetKind, &str); 6] = [
    (SnippetKind::Creature, "Creature"),
    (SnippetKind::Gameobject, "Game object"),
    (SnippetKind::Teleport, "Teleport to here"),
    (SnippetKind::Phase, "Phase for these quests"),
    (SnippetKind::Gm, "GM commands"),
    (SnippetKind::Character, "Test character"),
];

#[derive(Properties, PartialEq)]
pub struct AuthorProps {
    /// `None` for where the player stands.
    pub at: Option<Location>,
}

#[component]
pub fn Author(&AuthorProps { at }: &AuthorProps) -> Html {
    let app = use_app();
    let selected = app.selection.get().now;
    let selected_id = |is_wanted: fn(&Subject) -> bool| {
        selected.filter(is_wanted).map(|subject| subject.noun().1)
    };
    let kind = use_state(|| match selected {
        Some(Subject::Trigger(_)) => SnippetKind::Teleport,
        Some(Subject::GameobjectEntry(_)) => SnippetKind::Gameobject,
        _ => SnippetKind::Creature,
    });
    let entry = use_state(|| selected_id(|subject| subject.template().is_some()));
    let phase = use_state(|| selected_id(|subject| matches!(subject, Subject::Phase(_))));
    let trigger = use_state(|| selected_id(|subject| matches!(subject, Subject::Trigger(_))));
    let character = use_state(String::new);
    let taken = use_watch(&app.story.taken);
    let query = question::Author {
        at,
        entry: *entry,
        phase: phase.map(PhaseId),
        trigger: trigger.map(TriggerId),
        taken: Vec::clone(&taken),
        character: String::clone(&character),
    };
    let player_version = *use_watch(&app.player_version);
    let answer = use_answer(Some(query), player_version);
    let snippet = answer
        .value()
        .and_then(|snippets| snippets.iter().find(|snippet| snippet.kind == *kind));
    let text = snippet
        .map(|snippet| snippet.text.clone())
        .unwrap_or_default();
    let is_spawn = matches!(*kind, SnippetKind::Creature | SnippetKind::Gameobject);
    let on_pick = Callback::from({
        let kind = kind.setter();
        move |picked| kind.set(picked)
    });
    let on_name = {
        let character = character.setter();
        move |event: InputEvent| {
            character.set(event.target_unchecked_into::<HtmlInputElement>().value())
        }
    };
    let copy = app.on({
        let takes = snippet.map(|snippet| snippet.takes.clone());
        let (text, what) = (
            text.clone(),
            if *kind == SnippetKind::Gm {
                "the GM commands"
            } else {
                "the SQL"
            },
        );
        move |app, _| {
            app.modal.set(None);
            (app.story.taken).update(|taken| taken.extend(takes.iter().flatten()));
            app.copy(what, text.clone());
        }
    });
    html! {
        <>
            { segmented("What to write", KINDS, *kind, &on_pick) }
            <div class="row wrap fields">
                if is_spawn {
                    { field("Entry", "", &entry) }
                }
                if is_spawn || *kind == SnippetKind::Phase {
                    { field("Phase", if is_spawn { "the player's" } else { "an unused one" }, &phase) }
                }
                if *kind == SnippetKind::Teleport {
                    { field("Trigger", "", &trigger) }
                }
                if *kind == SnippetKind::Character {
                    <label class="row">
                        { "Character" }
                        <input type="text" placeholder="name or guid" value={String::clone(&character)} oninput={on_name} />
                    </label>
                }
            </div>
            <textarea aria-label="Text to copy" readonly=true rows="9" value={text.clone()} />
            for note in snippet.iter().flat_map(|snippet| &snippet.notes) {
                <p class="callout">{ rich::text(&app, note) }</p>
            }
            <div class="row">
                <button type="button" class="primary" disabled={text.is_empty() || answer.is_stale} onclick={copy}>{ "Copy" }</button>
            </div>
        </>
    }
}

fn field(label: &'static str, placeholder: &'static str, id: &UseStateHandle<Option<u32>>) -> Html {
    let setter = id.setter();
    let oninput = move |event: InputEvent| {
        setter.set(
            event
                .target_unchecked_into::<HtmlInputElement>()
                .value()
                .parse()
                .ok(),
        )
    };
    html! {
        <label class="row">
            { label }
            <input type="number" min="0" {placeholder} value={id.map(|id| id.to_string())} {oninput} />
        </label>
    }
}
