//! The player's quests and auras, and the game events that are running.

use phasescope_analysis::words;
use phasescope_core::{Command, EventId, QuestId, QuestState, SpellId, Truth};
use phasescope_engine::api::{AuraView, Named, QuestView};
use yew::prelude::*;

use crate::rich;
use crate::shell::IdPicker;
use crate::state::{App, use_app};
use crate::widgets::{LongList, segmented};

/// The buttons that set a quest's state.
pub fn quest_states(app: &App, quest: QuestId, state: QuestState) -> Html {
    let on_pick = app.on(move |app, state| app.command(Command::Quest(quest, state)));
    let states = QuestState::ALL.map(|state| (state, state.name()));
    segmented(&format!("Quest {quest}"), states, state, &on_pick)
}

/// The first rows of a list, and a way to the rest.
pub(super) fn list<Item: Clone + 'static>(
    app: &App,
    items: &[Item],
    first: usize,
    view: fn(&App, &Item) -> Html,
) -> Html {
    let (app, items) = (app.clone(), items.to_vec());
    let count = items.len();
    html! { if count > 0 { <LongList class="stack" {count} {first} row={move |index: usize| view(&app, &items[index])} /> } }
}

#[derive(Properties, PartialEq)]
pub struct QuestsProps {
    pub quests: Vec<QuestView>,
}

#[component]
pub fn Quests(props: &QuestsProps) -> Html {
    let app = use_app();
    let (here, others): (Vec<_>, Vec<_>) = props
        .quests
        .iter()
        .cloned()
        .partition(|quest| quest.matters);
    let take = app.on(|app, id| app.command(Command::Quest(QuestId(id), QuestState::Taken)));
    html! {
        <section class="stack">
            <h3>{ "Quests that matter here" }</h3>
            if here.is_empty() {
                <p class="muted small">{ "No loaded row makes this place depend on a quest." }</p>
            }
            { list(&app, &here, 30, quest) }
            if !others.is_empty() {
                <h3>{ "Other quests" }</h3>
                { list(&app, &others, 5, quest) }
            }
            <IdPicker noun="quest" label="Take another quest" on_pick={take} />
        </section>
    }
}

fn quest(app: &App, view: &QuestView) -> Html {
    html! {
        <>
            <p class="named" title={view.quest.name.clone()}>{ rich::named(app, &view.quest) }</p>
            { quest_states(app, view.quest.id, view.state) }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct AurasProps {
    pub auras: Vec<AuraView>,
}

#[component]
pub fn Auras(props: &AurasProps) -> Html {
    let app = use_app();
    html! {
        <section class="stack">
            <h3>{ "Auras" }</h3>
            { list(&app, &props.auras, 12, aura) }
            <IdPicker noun="spell" label="Add an aura" on_pick={app.on(|app, id| app.command(Command::Aura(SpellId(id), true)))} />
        </section>
    }
}

fn aura(app: &App, view: &AuraView) -> Html {
    let (spell, is_held) = (view.spell.id, view.held == Truth::Yes);
    html! {
        <>
            { switch(app, format!("Aura {spell}"), is_held, Command::Aura(spell, !is_held), rich::named(app, &view.spell)) }
            <p class="cause muted small">
                if view.held == Truth::Unknown { <span class="warn">{ "maybe, " }</span> }
                if let Some(left) = view.time_left {
                    <span class="time-left">{ format!("{} left", words::duration(left)) }</span>{ ", " }
                }
                { rich::text(app, &view.cause) }
            </p>
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct GameEventsProps {
    pub events: Vec<(Named<EventId>, bool)>,
}

#[component]
pub fn GameEvents(props: &GameEventsProps) -> Html {
    let app = use_app();
    let event = |app: &App, (event, runs): &(Named<EventId>, bool)| {
        switch(
            app,
            format!("Event {}", event.id),
            *runs,
            Command::Event(event.id, !runs),
            rich::named(app, event),
        )
    };
    html! {
        <section class="stack">
            <h3>{ "Game events" }</h3>
            { list(&app, &props.events, 4, event) }
        </section>
    }
}

/// The box shows what the engine says, which may refuse the command.
fn switch(app: &App, label: String, checked: bool, toggle: Command, name: Html) -> Html {
    let onchange = app.on(move |app, event: Event| {
        event
            .target_unchecked_into::<web_sys::HtmlInputElement>()
            .set_checked(checked);
        app.command(toggle.clone());
    });
    html! {
        <div class="row">
            <input type="checkbox" aria-label={label} {checked} {onchange} />
            <p class="named grow">{ name }</p>
        </div>
    }
}
