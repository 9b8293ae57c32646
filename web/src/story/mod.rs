//! The debugger's views of other states: how, storyline, teleports, comparisons and new rows.

mod author;
mod compare;
mod graph;
mod ground;
mod how;
mod lanes;
mod routes;
mod storyline;

pub use author::Author;
pub use compare::{CompareCard, CompareTab};
pub use ground::GroundCard;
pub use how::Ways;
pub use routes::Teleports;
pub use storyline::{StorylineTab, Timeline};
use yew::prelude::*;

use crate::state::{Modal, use_app, use_watch};

/// The player panel's switches for the ground's colours and for new rows.
#[component]
pub fn Tools() -> Html {
    let app = use_app();
    let is_on = *use_watch(&app.story.colours_ground);
    html! {
        <section class="row wrap">
            <label class="row grow unbroken" title="Colour each area by the phases that the player would have there">
                <input type="checkbox" checked={is_on} onchange={app.on(move |app, _| app.story.colours_ground.set(!is_on))} />
                { "Colour the ground" }
            </label>
            <button type="button" class="small" onclick={app.on(|app, _| app.modal.set(Some(Modal::Author(None))))}>
                { "Copy as SQL…" }
            </button>
        </section>
    }
}

fn css_colour([red, green, blue]: [u8; 3]) -> String {
    format!("rgb({red} {green} {blue})")
}

fn swatch(colour: [u8; 3]) -> Html {
    html! { <span class="swatch" style={format!("background: {}", css_colour(colour))} /> }
}
