//! The ambience and music of the player's place, which play once they are asked for.

use std::collections::HashMap;

use gloo::file::{Blob, ObjectUrl};
use js_sys::{Array, ArrayBuffer};
use phasescope_engine::api::{Sound, Sounds};
use phasescope_workers::link::Link;
use phasescope_workers::mesh::Origin;
use wasm_bindgen::prelude::*;
use web_sys::HtmlMediaElement;
use yew::prelude::*;

use crate::shell::game_files;
use crate::state::{use_app, use_watch};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub sounds: Sounds,
}

#[component]
pub fn Soundscape(Props { sounds }: &Props) -> Html {
    let is_on = use_state(|| false);
    let is_playable = sounds.titled().any(|(_, sound)| !sound.files.is_empty());
    if sounds.titled().next().is_none() && !*is_on {
        return Html::default();
    }
    let toggle = {
        let is_on = is_on.clone();
        move |_| is_on.set(!*is_on)
    };
    html! {
        <div class="muted small" role="group" aria-label="Sounds">
            for (title, sound) in sounds.titled() {
                <p class="row" title={sound.name.clone()}>
                    <span class="grow clip">
                        { title }{ ": " }{ if sound.name.is_empty() { "its name is not loaded" } else { &sound.name } }
                    </span>
                    <span class="id unbroken">{ sound.id }</span>
                </p>
            }
            if is_playable || *is_on {
                <label class="row">
                    <input type="checkbox" checked={*is_on} onchange={toggle} />
                    { "Play sound" }
                </label>
            }
            if *is_on { <Speaker sounds={sounds.clone()} /> }
        </div>
    }
}

/// A file to play, and its volume.
type Cue = (String, f32);

fn cues(sound: &Option<Sound>) -> impl Iterator<Item = Cue> {
    sound
        .iter()
        .flat_map(|sound| sound.files.iter().map(|path| (path.clone(), sound.volume)))
}

/// Loops the ambience, and plays the intro and then each piece of music in turn.
#[component]
fn Speaker(Props { sounds }: &Props) -> Html {
    let app = use_app();
    let world_version = *use_watch(&app.world_version);
    let redraw = use_force_update();
    // The files that were asked for, each with its address once it has come.
    let fetched = use_mut_ref(HashMap::<String, Option<ObjectUrl>>::new);
    let files = use_memo(world_version, |_| game_files(&app, &app.sources.get()));
    let link = use_memo(files, |files| {
        fetched.borrow_mut().clear();
        let (fetched, app, reporter) = (fetched.clone(), app.clone(), app.clone());
        let receive = move |pair: JsValue| {
            let pair = Array::from(&pair);
            let path = pair.get(0).as_string().unwrap_throw();
            if let Some(reason) = pair.get(1).as_string() {
                app.complain(format!("{path} cannot be played: {reason}."));
            } else if let Some(address) = fetched.borrow_mut().get_mut(&path) {
                *address = Some(Blob::new(ArrayBuffer::from(pair.get(1))).into());
            }
            redraw.force_update();
        };
        let crashed = move |reason| reporter.complain(format!("Sound has stopped. {reason}"));
        let link = Link::start("sound", receive, crashed);
        link.post(serde_wasm_bindgen::to_value(&Origin::from(&**files)).unwrap_throw());
        link
    });

    // A count of finished pieces holds only for the music that it was counted in.
    let playlist =
        [&sounds.intro_music, &sounds.music].map(|sound| sound.as_ref().map(|sound| sound.id));
    let finished = use_state(|| (playlist, 0));
    let played = if finished.0 == playlist {
        finished.1
    } else {
        0
    };
    let pieces: Vec<Cue> = cues(&sounds.music).collect();
    let mut music = cues(&sounds.intro_music)
        .take(1)
        .chain(pieces.iter().cloned().cycle());
    let (ambience, music) = (cues(&sounds.ambience).next(), music.nth(played));

    let wanted: Vec<String> = ambience
        .iter()
        .chain(&music)
        .map(|(path, _)| path.clone())
        .collect();
    fetched.borrow_mut().retain(|path, _| wanted.contains(path));
    for path in wanted {
        fetched.borrow_mut().entry(path).or_insert_with_key(|path| {
            link.post(path.into());
            None
        });
    }

    let next = Callback::from(move |_| finished.set((playlist, played + 1)));
    let track = |cue: Option<Cue>, turn: Option<usize>| {
        let (path, volume) = cue?;
        let address = fetched.borrow().get(&path)?.as_ref()?.to_string();
        let set_volume = move |event: Event| {
            event
                .target_unchecked_into::<HtmlMediaElement>()
                .set_volume(volume.into());
        };
        let refusal = format!("The browser cannot play {path}.");
        Some(html! {
            <audio
                key={format!("{path} {turn:?}")}
                title={path}
                src={address}
                autoplay=true
                loop={turn.is_none()}
                onloadedmetadata={set_volume}
                onended={next.clone()}
                onerror={app.on(move |app, _| app.complain(refusal.clone()))}
            />
        })
    };
    [track(ambience, None), track(music, Some(played))]
        .into_iter()
        .flatten()
        .collect()
}
