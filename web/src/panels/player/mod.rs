//! The simulated player: where they are, their phases, and all that can be changed about them.

mod character;
mod facts;
mod progress;
mod sounds;
mod time;

use phasescope_analysis::words::{self, SHIFT_FLAGS};
use phasescope_core::{AreaSource, Command, Truth};
use phasescope_engine::api::{PhaseView, PlayerView, Subject, View};
use phasescope_engine::question;
pub use progress::quest_states;
use yew::prelude::*;

use crate::rich;
use crate::shell::IdPicker;
use crate::state::{App, use_answer, use_app, use_watch};
use crate::widgets::{Icon, IconButton};
use crate::words::coordinates;

#[component]
pub fn PlayerPanel() -> Html {
    let app = use_app();
    let scene = use_watch(&app.scene);
    let Some(scene) = &*scene else {
        return Html::default();
    };
    let player = &scene.view.player;
    html! {
        <>
            <header class="panel-header">
                <h2 class="grow">{ "Player" }</h2>
                <label class="row">
                    <input
                        type="checkbox"
                        checked={player.gm}
                        onchange={app.on({ let gm = player.gm; move |app, _| app.command(Command::Gm(!gm)) })}
                    />
                    { "GM tag" }
                </label>
                <button type="button" class="small" onclick={app.on(|app, _| app.command(Command::Relog))}>
                    { "Relog" }
                </button>
                <IconButton icon={Icon::Reload} label="Start again with a new character" onclick={app.on(|app, _| app.log_in(None))} />
            </header>
            <div class="panel-body">
                { place(&app, player) }
                { phases(&app, &scene.view) }
                <crate::story::Tools />
                <progress::Quests quests={player.quests.clone()} />
                <progress::Auras auras={player.auras.clone()} />
                <time::Time next_moment={player.next_moment} />
                if !player.facts.is_empty() {
                    <facts::Facts facts={player.facts.clone()} />
                }
                if !player.events.is_empty() {
                    <progress::GameEvents events={player.events.clone()} />
                }
                <character::Character />
            </div>
        </>
    }
}

fn place(app: &App, player: &PlayerView) -> Html {
    let location = player.location;
    let point = location.point;
    let go = format!(
        ".go xyz {} {} {} {} {}",
        point.x, point.y, point.z, location.map, location.orientation
    );
    let caveat = match player.area_source {
        AreaSource::Spawn => {
            Some("No loaded ground tells the area here, so this is the area in a spawn's row.")
        }
        AreaSource::Picked => Some("You picked this area."),
        AreaSource::Unknown => Some(
            "No loaded ground tells the area here. Add the server's maps and vmaps, or pick one.",
        ),
        _ => None,
    };
    html! {
        <section class="stack">
            <p class="areas">
                for (index, area) in player.areas.iter().enumerate() {
                    if index > 0 { <span class="muted">{ " ‹ " }</span> }
                    <span>{ rich::named(app, area) }</span>
                }
                if player.areas.is_empty() { <span class="warn">{ "Unknown area" }</span> }
            </p>
            <div class="row">
                <span class="mono grow" role="group" aria-label="Position" title="x, y and z, then the facing and the map">
                    { coordinates(point) }
                    if !player.knows_height { <span class="warn" title="No loaded ground gives a height here">{ "?" }</span> }
                    <span class="id">{ format!(" ∠{:.2} ", location.orientation) }</span>
                    { rich::link(app, location.map.into(), html! { <span class="id">{ format!("map\u{a0}{}", location.map) }</span> }) }
                </span>
                <IconButton icon={Icon::Copy} label="Copy as .go xyz" onclick={app.on(move |app, _| app.copy("the position", go.clone()))} />
            </div>
            if let Some(caveat) = caveat {
                <p class="muted small">{ caveat }</p>
                <IdPicker noun="area" label="Pick an area" on_pick={app.on(|app, id| app.command(Command::Area(phasescope_core::AreaId(id))))} />
            }
            <Room />
        </section>
    }
}

/// The name that the game shows indoors, where it is not the area's, and what is heard here.
#[component]
fn Room() -> Html {
    let app = use_app();
    let player_version = *use_watch(&app.player_version);
    let scene = app.scene.get();
    let player = Option::as_ref(&scene).map(|scene| &scene.view.player);
    let query = player.map(|player| question::Gps {
        map: player.location.map,
        at: player.location.point.into(),
        swaps: player.visible_maps.clone(),
    });
    let gps = use_answer(query, player_version);
    let area = player
        .and_then(|player| player.areas.first())
        .map(|area| &area.name);
    let room = gps
        .value()
        .and_then(|gps| gps.room.as_ref())
        .filter(|room| Some(*room) != area);
    let sounds = gps.value().map(|gps| gps.sounds.clone());
    html! {
        <>
            if let Some(room) = room { <p class="muted">{ "Indoors: " }{ room }</p> }
            <sounds::Soundscape sounds={sounds.unwrap_or_default()} />
        </>
    }
}

fn phases(app: &App, view: &View) -> Html {
    let player = &view.player;
    html! {
        <section class="stack">
            <h3>{ "Phases" }</h3>
            <ul class="row wrap" aria-label="Phases">
                { for player.phases.iter().map(|phase| phase_chip(app, phase)) }
                for swap in &player.visible_maps {
                    <li class="chip">{ rich::link(app, Subject::Swap(*swap), html! { format!("terrain swap {swap}") }) }</li>
                }
                for flag in words::flags(SHIFT_FLAGS, player.flags) {
                    <li class="chip muted">{ flag }</li>
                }
            </ul>
            for caveat in view.stale.iter().chain(&view.doubts) {
                <p class="callout">{ rich::text(app, caveat) }</p>
            }
        </section>
    }
}

fn phase_chip(app: &App, view: &PhaseView) -> Html {
    let id = view.phase.id;
    let remark = match (view.held, view.forced) {
        (Truth::Yes, false) => None,
        (Truth::Yes, true) => Some("forced"),
        (Truth::Unknown, _) => Some("maybe"),
        (Truth::No, _) => Some("forced off"),
    };
    html! {
        <li class={classes!("chip", (view.held != Truth::Yes).then_some("unsure"))} title={view.phase.name.clone()}>
            { rich::link(app, id.into(), html! { id.0 }) }
            if let Some(remark) = remark { <span class="id">{ " " }{ remark }</span> }
            if view.forced {
                <IconButton
                    icon={Icon::Close}
                    label={format!("Leave phase {id} to the rules")}
                    onclick={app.on(move |app, _| app.command(Command::Phase(id, None)))}
                />
            }
        </li>
    }
}
