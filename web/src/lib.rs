//! The Phasescope page.
//!
//! Internal to Phasescope: its interface may change in any release.

#![cfg(target_arch = "wasm32")]

mod browser;
mod capture;
mod checks;
mod link;
mod panels;
mod panic;
mod rich;
mod shell;
mod state;
mod story;
mod tabs;
#[cfg(test)]
mod testing;
mod viewport;
mod widgets;
mod words;

#[cfg_attr(not(test), wasm_bindgen::prelude::wasm_bindgen(start))]
pub fn start() {
    yew::set_custom_panic_hook(Box::new(panic::report));
    // Yew replaces all that the body holds, which is the splash.
    yew::Renderer::<shell::Page>::new().render();
}
