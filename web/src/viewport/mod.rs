//! The map: a canvas with its names, minimap and camera controls.

mod props;

pub use props::{Files, Flash, Step, ViewportProps};
use yew::prelude::*;

/// Fills its parent, which must be positioned.
#[component]
pub fn Viewport(_props: &ViewportProps) -> Html {
    html! { <div class="viewport" aria-busy="false"><canvas /></div> }
}
