//! The map, wired to the page's state.

use std::rc::Rc;

use phasescope_core::{Command, Location, Point};
use phasescope_files::is_game_file;
use phasescope_render::{Note, Target, Vec3};
use phasescope_workers::files::DroppedSource;
use yew::prelude::*;

use super::hint::Hint;
use super::overlays::{Counts, Loading, Toasts};
use super::served::OtherPlayers;
use crate::state::{App, Modal, OpenSource, standing_at, use_app, use_watch};
use crate::story::{CompareCard, GroundCard};
use crate::viewport::{Files, Viewport};

#[component]
pub fn Stage() -> Html {
    html! {
        <main class="stage">
            <Map />
            <div class="corner"><Hint /><OtherPlayers /><CompareCard /><GroundCard /></div>
            <Counts />
            <Toasts />
            <Loading />
        </main>
    }
}

#[component]
fn Map() -> Html {
    let app = use_app();
    use_watch(&app.scene);
    use_watch(&app.story.compared);
    let (scene, aim) = (app.drawn_scene(), use_watch(&app.aim));
    let layers = use_watch(&app.layout).layers;
    let area_tints = use_watch(&app.story.tints);
    let selection = use_watch(&app.selection).now;
    let world_version = *use_watch(&app.world_version);
    // By world version, so that new files and the player who stands on them arrive together.
    let files = use_memo(world_version, |_| game_files(&app, &app.sources.get()));
    let others = use_watch(&app.served.others);
    let strays = use_watch(&app.captures.strays);
    let contents = scene
        .as_ref()
        .as_ref()
        .map(|scene| Rc::as_ptr(&scene.contents));
    let selected = use_memo((selection, contents), |_| {
        Option::as_ref(&scene)?.target(selection?)
    });
    let Some(scene) = &*scene else {
        return Html::default();
    };

    let player = &scene.view.player;
    let on_select = app.on(|app, target: Option<Target>| {
        let scene = app.drawn_scene();
        app.select(
            Option::as_ref(&scene)
                .zip(target)
                .and_then(|(scene, target)| scene.subject(target)),
        );
    });
    let here = player.location;
    let on_context = app.on(move |app, (at, _): (Vec3, [i32; 2])| {
        let point = Point::new(at.x, at.y, at.z);
        app.modal
            .set(Some(Modal::Author(Some(Location { point, ..here }))));
    });
    let others = others
        .iter()
        .map(|other| (other.name.as_str().into(), other.location));
    let strays = strays
        .iter()
        .filter(|(_, at)| at.map == here.map)
        .map(|(name, at)| (name.as_str().into(), *at));
    html! {
        <Viewport
            files={Files::clone(&files)}
            map={player.location.map.0}
            swaps={player.visible_maps.iter().map(|map| map.0).collect::<Rc<[u32]>>()}
            player={scene.player}
            others={others.chain(strays).map(|(name, at)| (name, standing_at(at))).collect::<Rc<[_]>>()}
            crowd={scene.crowd.clone()}
            cohorts={scene.cohorts.clone()}
            triggers={scene.triggers.clone()}
            flash={scene.flash}
            selected={*selected}
            camera={*aim}
            {area_tints}
            {layers}
            on_layers={app.on(|app, layers| app.arrange(|layout, _| layout.layers = layers))}
            {on_select}
            {on_context}
            on_move={app.on(|app, to: Vec3| app.command(Command::Go(Point::new(to.x, to.y, to.z).into())))}
            on_walk={app.on(|app, step| app.walk(step))}
            on_camera={app.on(|app, camera| app.camera_rested(camera))}
            on_missing={app.on(|app, notes: Rc<[Note]>| app.missing_assets.set(notes.to_vec()))}
        />
    }
}

/// Without SQL and CSV, so that a change of those leaves the picture alone.
pub fn game_files(app: &App, sources: &[OpenSource]) -> Files {
    if sources.is_empty() {
        return match &*app.served.hosting.get() {
            Some(hosting) => Files::Served(hosting.files.clone(), app.served.comebacks.get()),
            None => Files::Demo,
        };
    }
    let of_game = |source: &OpenSource| DroppedSource {
        name: source.name().to_owned(),
        files: source
            .files
            .files
            .iter()
            .filter(|file| is_game_file(&file.path))
            .cloned()
            .collect(),
    };
    Files::Dropped(
        sources
            .iter()
            .map(of_game)
            .filter(|source| !source.files.is_empty())
            .collect(),
    )
}
