//! The window, and all that is not inside one of its panels.

mod broken;
mod dialogs;
mod finder;
mod hint;
mod keys;
mod notices;
mod open;
mod overlays;
mod rules;
mod served;
mod stage;
mod toolbar;

pub use finder::IdPicker;
use gloo::events::EventListener;
pub use open::{pick_files, pick_folder};
pub use stage::game_files;
use yew::prelude::*;

use crate::panels::{Inspector, PlayerPanel};
use crate::state::{App, Layout, use_app, use_watch};
use crate::tabs::Tabs;
use crate::widgets::{Edge, Splitter};

#[component]
pub fn Page() -> Html {
    let app = use_memo((), |()| App::start());
    html! {
        <ContextProvider<App> context={App::clone(&app)}>
            <Window>
                <toolbar::Toolbar />
                <notices::Notices />
                <Panels />
                <dialogs::Dialogs />
                <open::DropZone />
            </Window>
        </ContextProvider<App>>
    }
}

#[derive(Properties, PartialEq)]
struct WindowProps {
    children: Html,
}

#[component]
fn Window(props: &WindowProps) -> Html {
    let app = use_app();
    let (layout, tasks, loads) = (
        use_watch(&app.layout),
        use_watch(&app.tasks),
        use_watch(&app.loads),
    );
    keys::use_shortcuts();
    use_effect_with(app, |app| {
        let app = app.clone();
        let listener = EventListener::new(&gloo::utils::window(), "hashchange", move |_| {
            app.follow_address()
        });
        move || drop(listener)
    });
    let Layout {
        left,
        right,
        bottom,
        ..
    } = *layout;
    html! {
        <div
            class="app"
            style={format!("--left: {left}px; --right: {right}px; --bottom: {bottom}px")}
            aria-busy={(*tasks > 0).to_string()}
            data-loads={loads.to_string()}
        >
            { props.children.clone() }
        </div>
    }
}

#[component]
fn Panels() -> Html {
    let app = use_app();
    let layout = use_watch(&app.layout);
    let splitter = |edge, label: &'static str, side: fn(&mut Layout) -> &mut i32| {
        let (size, usual) = (*side(&mut { *layout }), *side(&mut layout.opened()));
        let on_resize = app.on(move |app, size| app.arrange(|layout, _| *side(layout) = size));
        html! { <Splitter {edge} {label} {size} {usual} {on_resize} /> }
    };
    html! {
        <>
            <section class="side left" aria-label="Player" hidden={layout.left == 0}>
                <PlayerPanel />
            </section>
            { splitter(Edge::Left, "Width of the player panel", |layout| &mut layout.left) }
            <stage::Stage />
            { splitter(Edge::Right, "Width of the inspector", |layout| &mut layout.right) }
            <section class="side right" aria-label="Inspector" hidden={layout.right == 0}>
                <Inspector />
            </section>
            { splitter(Edge::Bottom, "Height of the bottom panel", |layout| &mut layout.bottom) }
            <Tabs />
        </>
    }
}
