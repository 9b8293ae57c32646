//! What lies over the map: counts, messages and progress.

use yew::prelude::*;

use crate::rich;
use crate::state::{Toast, use_app, use_watch};
use crate::widgets::{Icon, IconButton};
use crate::words::{file_name, grouped};

#[component]
pub fn Counts() -> Html {
    let app = use_app();
    let scene = use_watch(&app.scene);
    let Some(scene) = &*scene else {
        return Html::default();
    };
    let (creatures, objects) = (scene.view.creatures, scene.view.gameobjects);
    let mut counts = format!(
        "{} visible · {} hidden",
        grouped(creatures.visible),
        grouped(creatures.hidden)
    );
    if creatures.undetermined > 0 {
        counts.push_str(&format!(
            " · {} undetermined",
            grouped(creatures.undetermined)
        ));
    }
    let title = format!(
        "The creatures of this whole map. Of its game objects, {} are visible, {} hidden and {} undetermined.",
        grouped(objects.visible),
        grouped(objects.hidden),
        grouped(objects.undetermined)
    );
    html! {
        <div class="counts card" role="status" aria-label="Creatures" {title}>
            <span>{ counts }</span>
            if let Some((appeared, vanished)) = scene.change {
                <span class="change" key={format!("{appeared} {vanished}")} title="The last change">
                    { rich::change(appeared, vanished) }
                </span>
            }
        </div>
    }
}

#[component]
pub fn Toasts() -> Html {
    let app = use_app();
    let toasts = use_watch(&app.toasts);
    let view = |toast: &Toast| {
        let dismissed = toast.clone();
        html! {
            <div class={classes!("toast", "card", toast.is_trouble.then_some("trouble"))}>
                { if toast.is_trouble { Icon::Warning } else { Icon::Info }.view() }
                <p>{ rich::text(&app, &toast.text) }</p>
                <IconButton icon={Icon::Close} label="Dismiss" onclick={app.on(move |app, _| app.dismiss(&dismissed))} />
            </div>
        }
    };
    html! { <div class="toasts" role="log" aria-label="Messages">{ for toasts.iter().map(view) }</div> }
}

#[component]
pub fn Loading() -> Html {
    let app = use_app();
    let loading = use_watch(&app.loading);
    let Some(progress) = &*loading else {
        return Html::default();
    };
    html! {
        <div class="loading card stack">
            <div class="row">
                <span class="clip grow" title={progress.task.clone()}>{ file_name(&progress.task) }</span>
                if app.scene.get().is_some() {
                    <button type="button" class="small" onclick={app.on(|app, _| app.cancel_load())}>{ "Cancel" }</button>
                }
            </div>
            { rich::progress("Loading", Some(progress)) }
        </div>
    }
}
