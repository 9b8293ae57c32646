//! The program that every worker runs. `loader.js` says which job this one has.

#[cfg(target_arch = "wasm32")]
fn main() {
    let job = js_sys::Reflect::get(&js_sys::global(), &"job".into());
    match job.ok().and_then(|job| job.as_string()).as_deref() {
        Some("engine") => phasescope_workers::engine::serve(),
        Some("mesh") => phasescope_workers::mesh::serve(),
        Some("sound") => phasescope_workers::sound::serve(),
        other => wasm_bindgen::throw_str(&format!("there is no worker named {other:?}")),
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {}
