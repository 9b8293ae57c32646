//! What the user sees if the page itself has a bug. Yew cannot draw after a panic.

use std::panic::PanicHookInfo;

pub fn report(panic: &PanicHookInfo) {
    let document = gloo::utils::document();
    if let Ok(notice) = document.create_element("p") {
        notice.set_class_name("fatal");
        notice.set_attribute("role", "alert").ok();
        let text = format!(
            "The page has stopped. Reload it: your player is kept. Please report this: {panic}"
        );
        notice.set_text_content(Some(&text));
        gloo::utils::body().append_child(&notice).ok();
    }
    wasm_bindgen::throw_str(&panic.to_string());
}
