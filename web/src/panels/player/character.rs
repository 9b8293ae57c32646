//! Who the player is. Only what a loaded row reads is offered.

use phasescope_analysis::words::{self, CLASSES, GENDERS, RACES, TEAMS};
use phasescope_core::{Command, race_allows};
use phasescope_engine::api::{CharacterEntry, Traits};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::state::{App, use_app, use_watch};
use crate::widgets::{Choice, Combobox, Select};

const DIFFICULTIES: &[(u32, &str)] = &[
    (0, "0: normal, or 10"),
    (1, "1: heroic, or 25"),
    (2, "2: 10 heroic"),
    (3, "3: 25 heroic"),
];
const CHARACTERS_LISTED: usize = 50;

#[component]
pub fn Character() -> Html {
    let app = use_app();
    use_watch(&app.player_version);
    let (scene, catalogue) = (app.scene.get(), use_watch(&app.catalogue));
    let Some(scene) = &*scene else {
        return Html::default();
    };
    let player = &scene.view.player;
    let has_characters = catalogue
        .iter()
        .any(|catalogue| !catalogue.characters.is_empty());
    if player.reads == Traits::default() && !has_characters {
        return Html::default();
    }
    let detected = Option::as_ref(&catalogue).map(|catalogue| catalogue.detected.0);
    let server = app
        .saved()
        .rules
        .or(detected)
        .unwrap_or_default()
        .behaviour();
    let (mut races, mut classes) = (RACES.to_vec(), CLASSES.to_vec());
    races.retain(|&(race, _)| race_allows(server.races.into(), race));
    classes.retain(|&(class, _)| server.classes >> (class - 1) & 1 != 0);
    let set_level = app.on(|app, event: Event| {
        let level = event.target_unchecked_into::<HtmlInputElement>().value();
        app.commands(vec![format!("level {level}")]);
    });
    html! {
        <section class="stack">
            <h3>{ "Character" }</h3>
            if has_characters { <SavedCharacters /> }
            <div class="traits">
                if player.reads.race {
                    { choose(&app, "Race", &races, player.race, Command::Race) }
                    <span class="muted">{ "Team" }</span>
                    <span title="It follows from the race">{ words::name(TEAMS, player.team) }</span>
                }
                if player.reads.class { { choose(&app, "Class", &classes, player.class, Command::Class) } }
                if player.reads.gender { { choose(&app, "Gender", GENDERS, player.gender, Command::Gender) } }
                if player.reads.level {
                    <label>
                        <span class="muted">{ "Level" }</span>
                        <input type="number" min="1" max="255" value={player.level.to_string()} onchange={set_level} />
                    </label>
                }
                if player.reads.difficulty {
                    { choose(&app, "Difficulty", DIFFICULTIES, player.difficulty, Command::Difficulty) }
                }
            </div>
        </section>
    }
}

fn choose(
    app: &App,
    label: &'static str,
    names: &[(u32, &str)],
    current: u32,
    command: fn(u32) -> Command,
) -> Html {
    let mut ids: Vec<u32> = names.iter().map(|(id, _)| *id).collect();
    if !ids.contains(&current) {
        ids.push(current);
    }
    let options: Vec<String> = ids.iter().map(|id| words::name(names, *id)).collect();
    let chosen = ids.iter().position(|id| *id == current).unwrap_or_default();
    let on_choose = app.on(move |app, index: usize| app.command(command(ids[index])));
    html! { <><span class="muted">{ label }</span><Select {label} {options} {chosen} {on_choose} /></> }
}

#[component]
fn SavedCharacters() -> Html {
    let app = use_app();
    let (catalogue, history) = (use_watch(&app.catalogue), use_watch(&app.history));
    let text = use_state(String::new);
    let characters = catalogue.iter().flat_map(|catalogue| &catalogue.characters);
    let current = characters
        .clone()
        .find(|character| Some(character.guid) == history.now.saved.login.character);

    let sought = text.trim().to_lowercase();
    let matches = |one: &&CharacterEntry| {
        one.name.to_lowercase().contains(&sought) || one.guid.to_string() == sought
    };
    let choice = |one: &CharacterEntry| Choice {
        view: html! { <><span>{ &one.name }</span><span class="id clip">{ &one.description }</span></> },
        pick: app.on({
            let guid = one.guid;
            move |app, ()| app.log_in(Some(guid))
        }),
    };

    let choices: Vec<_> = characters
        .filter(matches)
        .take(CHARACTERS_LISTED)
        .map(choice)
        .collect();
    html! {
        <Combobox
            id="pick-character"
            label="Saved character"
            placeholder={current.map_or("Play a saved character…".to_owned(), |one| format!("Playing {}", one.name))}
            text={(*text).clone()}
            {choices}
            on_text={move |typed| text.set(typed)}
        />
    }
}
