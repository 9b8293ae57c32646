//! The Phasescope page.
//!
//! Internal to Phasescope: its interface may change in any release.

#![cfg(target_arch = "wasm32")]

mod browser;
mod link;
mod panels;
mod rich;
mod shell;
mod state;
mod tabs;
#[cfg(test)]
mod testing;
mod viewport;
mod widgets;
mod words;

#[cfg(not(test))]
#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    // Yew replaces all that the body holds, which is the splash.
    yew::Renderer::<shell::Page>::new().render();
}
