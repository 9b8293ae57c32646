//! The boxes that find things by name: search, the map picker, and pickers of one kind of id.

use phasescope_core::Command;
use phasescope_engine::api::{Hit, MapEntry, Target};
use phasescope_engine::question;
use yew::prelude::*;

use crate::rich;
use crate::state::{Answer, use_answer, use_app, use_watch};
use crate::widgets::{Choice, Combobox, Icon};
use crate::words::counted;

#[hook]
fn use_hits(query: Option<String>) -> Answer<Vec<Hit>> {
    let app = use_app();
    let world_version = *use_watch(&app.world_version);
    use_answer(query.map(question::Search), world_version)
}

fn hit_view(hit: &Hit) -> Html {
    html! {
        <>
            <span class="clip">{ &hit.title }</span>
            <span class="id clip grow">{ &hit.detail }</span>
            if let Some(verdict) = hit.verdict {
                { rich::verdict_mark(verdict) }<span class="id">{ verdict.to_string() }</span>
            }
        </>
    }
}

#[component]
pub fn Search() -> Html {
    let app = use_app();
    let text = use_state(String::new);
    let hits = use_hits(Some(text.trim().to_owned()).filter(|text| !text.is_empty()));
    let choice = |hit: &Hit| {
        let target = hit.target.clone();
        let pick = app.on(move |app, ()| match &target {
            Target::Inspect(subject) => app.select(Some(*subject)),
            Target::Run(command) => app.commands(vec![command.clone()]),
        });
        Choice {
            view: hit_view(hit),
            pick,
        }
    };
    html! {
        <div class="search">
            { Icon::Search.view() }
            <Combobox
                id="search"
                label="Search"
                placeholder="Search quests, NPCs, areas, phases, or paste coordinates"
                text={(*text).clone()}
                choices={hits.value().iter().flat_map(|hits| hits.iter()).map(choice).collect::<Vec<_>>()}
                stale={hits.is_stale}
                is_cut={hits.value().is_some_and(|hits| hits.len() == Hit::MOST)}
                on_text={move |typed| text.set(typed)}
            />
            <kbd aria-hidden="true">{ "/" }</kbd>
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct IdPickerProps {
    /// What is sought, as [`phasescope_engine::api::Subject::noun`] spells it.
    pub noun: &'static str,
    pub label: &'static str,
    pub on_pick: Callback<u32>,
}

/// Takes a name, or any id: the table that has the names may not be loaded.
#[component]
pub fn IdPicker(
    &IdPickerProps {
        noun,
        label,
        ref on_pick,
    }: &IdPickerProps,
) -> Html {
    let text = use_state(String::new);
    let hits = use_hits((!text.trim().is_empty()).then(|| format!("{noun} {}", text.trim())));
    let mut found: Vec<(u32, Html)> = (hits.value().iter().flat_map(|hits| hits.iter()))
        .filter_map(|hit| match hit.target {
            Target::Inspect(subject) if subject.noun().0 == noun => Some((subject.noun().1, hit)),
            _ => None,
        })
        .map(|(id, hit)| (id, html! { <><span class="clip grow">{ &hit.title }</span><span class="id">{ id }</span></> }))
        .collect();
    if let Ok(typed) = text.trim().parse()
        && found.iter().all(|(id, _)| *id != typed)
    {
        found.insert(0, (typed, html! { format!("{noun} {typed}") }));
    }
    let choice = |(id, view)| Choice {
        view,
        pick: on_pick.reform(move |()| id),
    };
    html! {
        <Combobox
            id={format!("pick-{noun}")}
            {label}
            placeholder={format!("{label}…")}
            text={(*text).clone()}
            choices={found.into_iter().map(choice).collect::<Vec<_>>()}
            stale={hits.is_stale}
            is_cut={hits.value().is_some_and(|hits| hits.len() == Hit::MOST)}
            on_text={move |typed| text.set(typed)}
        />
    }
}

#[component]
pub fn MapPicker() -> Html {
    let app = use_app();
    let (catalogue, text) = (use_watch(&app.catalogue), use_state(String::new));
    use_watch(&app.player_version);
    let current = Option::as_ref(&app.scene.get()).map(|scene| match &scene.view.player {
        player if player.map_name.is_empty() => format!("Map {}", player.location.map),
        player => player.map_name.clone(),
    });

    let sought = text.trim().to_lowercase();
    let is_id = |entry: &MapEntry| entry.map.id.to_string() == sought;
    let mut maps: Vec<&MapEntry> = (catalogue.iter().flat_map(|catalogue| &catalogue.maps))
        .filter(|entry| is_id(entry) || entry.map.name.to_lowercase().contains(&sought))
        .collect();
    // Most of a client's maps are empty in any one user's files.
    maps.sort_by_key(|entry| (!is_id(entry), entry.spawns == 0 && !entry.has_terrain));
    let choice = |entry: &MapEntry| {
        let id = entry.map.id;
        let spawns = (entry.spawns > 0).then(|| counted(entry.spawns, "spawn"));
        let has: Vec<String> = spawns
            .into_iter()
            .chain(entry.has_terrain.then(|| "terrain".into()))
            .collect();
        let view = html! {
            <>
                <span class="clip">{ if entry.map.name.is_empty() { "Map" } else { &entry.map.name } }</span>
                <span class="id grow">{ id.0 }</span>
                <span class="id">{ has.join(" · ") }</span>
            </>
        };
        Choice {
            view,
            pick: app.on(move |app, ()| app.command(Command::Map(id))),
        }
    };
    html! {
        <div class="map-picker">
            <Combobox
                id="map-picker"
                label="Map"
                placeholder={current.unwrap_or_default()}
                text={(*text).clone()}
                choices={maps.into_iter().map(choice).collect::<Vec<_>>()}
                on_text={move |typed| text.set(typed)}
            />
            { Icon::Down.view() }
        </div>
    }
}
