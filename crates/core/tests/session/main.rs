//! Sessions on small worlds. These run natively and, compiled to wasm, in a browser.

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

mod commands;
mod packets;
mod phases;
mod rooms;
mod spells;
mod travel;
mod world;
