//! A row of buttons of which one is pressed.

use yew::prelude::*;

/// `options` pairs each value with its label.
pub fn segmented<T: Copy + PartialEq + 'static>(
    label: &str,
    options: impl IntoIterator<Item = (T, &'static str)>,
    current: T,
    on_pick: &Callback<T>,
) -> Html {
    html! {
        <div class="segmented" role="group" aria-label={label.to_owned()}>
            for (value, name) in options {
                <button
                    type="button"
                    aria-pressed={(value == current).to_string()}
                    onclick={on_pick.reform(move |_| value)}
                >
                    { name }
                </button>
            }
        </div>
    }
}
