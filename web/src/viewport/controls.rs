//! The buttons for the camera and the layers.

use phasescope_render::{CameraMode, Layers};
use yew::prelude::*;

use crate::widgets::Menu;

const MODES: [(CameraMode, &str, &str); 3] = [
    (
        CameraMode::Follow,
        "Walk",
        "Follow the player, and walk with WASD (1)",
    ),
    (CameraMode::Fly, "Fly", "Fly freely with WASD, Q and E (2)"),
    (CameraMode::TopDown, "Above", "Look from above (3)"),
];

type Switch = fn(&mut Layers) -> &mut bool;

const SWITCHES: [(&str, Switch); 6] = [
    ("Hidden spawns", |layers| &mut layers.hidden_spawns),
    ("Triggers", |layers| &mut layers.triggers),
    ("Area borders", |layers| &mut layers.area_borders),
    ("Trees and furniture", |layers| &mut layers.doodads),
    ("Cut away the roof from above", |layers| {
        &mut layers.cut_away
    }),
    ("Skip rooms that are out of sight", |layers| {
        &mut layers.portal_culling
    }),
];

#[derive(Properties, PartialEq)]
pub struct ControlsProps {
    pub mode: CameraMode,
    pub layers: Layers,
    pub on_mode: Callback<CameraMode>,
    pub on_layers: Callback<Layers>,
}

#[component]
pub fn Controls(props: &ControlsProps) -> Html {
    let button = |(mode, label, title): (CameraMode, &'static str, &'static str)| {
        let (is_pressed, onclick) = (mode == props.mode, props.on_mode.reform(move |_| mode));
        html! { <button type="button" aria-pressed={is_pressed.to_string()} {title} {onclick}>{ label }</button> }
    };
    let switch = |(label, switch): (&'static str, Switch)| {
        let mut flipped = props.layers;
        let checked = *switch(&mut flipped);
        *switch(&mut flipped) = !checked;
        let onchange = props.on_layers.reform(move |_| flipped);
        html! { <label><input type="checkbox" {checked} {onchange} />{ label }</label> }
    };
    html! {
        <div class="view-controls row">
            <div class="segmented" role="group" aria-label="Camera">{ for MODES.map(button) }</div>
            <Menu label="Layers">{ for SWITCHES.map(switch) }</Menu>
        </div>
    }
}
