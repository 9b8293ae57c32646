//! Notices of broken sources: those that were refused, and those that the user insisted on.

use yew::prelude::*;

use crate::state::{App, Refusal, Tab, use_app, use_watch};
use crate::widgets::{Icon, IconButton};

#[component]
pub fn BrokenNotices() -> Html {
    let app = use_app();
    let (refusal, catalogue) = (use_watch(&app.refusal), use_watch(&app.catalogue));
    let dismissed = use_state(Vec::new);
    let broken = Option::as_ref(&catalogue).map_or(&[][..], |catalogue| &catalogue.broken);
    let dismiss = {
        let (dismissed, broken) = (dismissed.setter(), broken.to_vec());
        move |_| dismissed.set(broken.clone())
    };
    html! {
        if let Some(refusal) = &*refusal {
            { refused(&app, refusal) }
        } else if !broken.is_empty() && *dismissed != broken {
            <div class="notice trouble" role="alert" aria-label="Broken sources">
                { Icon::Warning.view() }
                { reasons("This world is not whole, so its answers may be wrong:", broken) }
                <button type="button" onclick={app.on(|app, _| app.show_tab(Tab::Sources))}>{ "Show the sources" }</button>
                <IconButton icon={Icon::Close} label="Dismiss" onclick={dismiss} />
            </div>
        }
    }
}

fn refused(app: &App, refusal: &Refusal) -> Html {
    let all = refusal.sources.clone();
    html! {
        <div class="notice trouble" role="alert" aria-label="Not loaded">
            { Icon::Warning.view() }
            { reasons("Nothing was loaded, and the world stays as it was:", &refusal.reasons) }
            if let Some(sound) = refusal.sound_ones(&app.sources.get()) {
                <button type="button" onclick={app.on(move |app, _| {
                    let sound = sound.clone();
                    app.change_sources(|sources| *sources = sound);
                })}>{ "Load the rest" }</button>
            }
            <button type="button" onclick={app.on(move |app, _| app.insist(all.clone()))}>{ "Load anyway" }</button>
            <IconButton icon={Icon::Close} label="Dismiss" onclick={app.on(|app, _| app.refusal.set(None))} />
        </div>
    }
}

fn reasons(heading: &'static str, reasons: &[String]) -> Html {
    html! {
        <div class="grow reasons">
            <p>{ heading }</p>
            for reason in reasons {
                <p class="mono">{ reason }</p>
            }
        </div>
    }
}
