//! A text box with a list of choices under it. Its parent supplies the choices for the text.

use web_sys::{Element, HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Choice {
    pub view: Html,
    pub pick: Callback<()>,
}

#[derive(Properties, PartialEq)]
pub struct ComboboxProps {
    pub id: AttrValue,
    pub label: AttrValue,
    pub placeholder: AttrValue,
    pub text: AttrValue,
    pub on_text: Callback<String>,
    pub choices: Vec<Choice>,
    /// The choices are still those of an earlier text, so Enter waits for the right ones.
    #[prop_or_default]
    pub stale: bool,
    /// The search stopped at its limit.
    #[prop_or_default]
    pub is_cut: bool,
}

#[component]
pub fn Combobox(props: &ComboboxProps) -> Html {
    let focused = use_state_eq(|| false);
    let cursor = use_state_eq(|| 0usize);
    let entered = use_state_eq(|| false);
    let (input, active_option) = (use_node_ref(), use_node_ref());
    let count = props.choices.len();
    let active = (*cursor).min(count.saturating_sub(1));
    let nothing_found = count == 0 && !props.stale && !props.text.trim().is_empty();
    let open = *focused && (count > 0 || nothing_found);

    let leave = Callback::from({
        let (input, on_text) = (input.clone(), props.on_text.clone());
        move |()| {
            on_text.emit(String::new());
            input.cast::<HtmlInputElement>().map(|input| input.blur());
        }
    });
    let pick = Callback::from({
        let (choices, leave) = (props.choices.clone(), leave.clone());
        move |index: usize| {
            if let Some(choice) = choices.get(index) {
                choice.pick.emit(());
                leave.emit(());
            }
        }
    });
    use_effect_with(*entered && !props.stale, {
        let (entered, pick) = (entered.clone(), pick.clone());
        move |&ready| {
            if ready {
                entered.set(false);
                pick.emit(active);
            }
        }
    });
    use_effect_with(active, {
        let option = active_option.clone();
        move |_| option.cast::<Element>().iter().for_each(reveal)
    });

    let oninput = {
        let (cursor, on_text) = (cursor.clone(), props.on_text.clone());
        move |event: InputEvent| {
            cursor.set(0);
            on_text.emit(event.target_unchecked_into::<HtmlInputElement>().value());
        }
    };
    let onkeydown = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowDown" if count > 0 => cursor.set((active + 1) % count),
            "ArrowUp" if count > 0 => cursor.set((active + count - 1) % count),
            "Enter" => entered.set(true),
            "Escape" => leave.emit(()),
            _ => return,
        }
        event.prevent_default();
    };
    let set_focus = |to| {
        let focused = focused.clone();
        move |_: FocusEvent| focused.set(to)
    };
    let list_id = format!("{}-list", props.id);
    html! {
        <div class="combobox">
            <input
                ref={input}
                id={&props.id}
                type="text"
                role="combobox"
                autocomplete="off"
                spellcheck="false"
                aria-label={&props.label}
                aria-expanded={open.to_string()}
                aria-controls={list_id.clone()}
                aria-activedescendant={open.then(|| format!("{list_id}-{active}"))}
                placeholder={&props.placeholder}
                value={&props.text}
                onfocus={set_focus(true)}
                onblur={set_focus(false)}
                {oninput} {onkeydown}
            />
            if open {
                // Pressing the list must not take the focus, or it would close before the click.
                <ul
                    id={list_id.clone()}
                    class="popup"
                    role="listbox"
                    tabindex="-1"
                    onmousedown={|event: MouseEvent| event.prevent_default()}
                >
                    for (index, choice) in props.choices.iter().enumerate() {
                        <li
                            ref={if index == active { active_option.clone() } else { NodeRef::default() }}
                            id={format!("{list_id}-{index}")}
                            role="option"
                            aria-selected={(index == active).to_string()}
                            onclick={pick.reform(move |_| index)}
                        >
                            { choice.view.clone() }
                        </li>
                    }
                    if nothing_found {
                        <li class="muted">{ "Nothing in the loaded data matches." }</li>
                    } else if props.is_cut {
                        <li class="muted">{ "More may match. Type more of the name, or the id." }</li>
                    }
                </ul>
            }
        </div>
    }
}

fn reveal(option: &Element) {
    let how = ScrollIntoViewOptions::new();
    how.set_block(ScrollLogicalPosition::Nearest);
    option.scroll_into_view_with_scroll_into_view_options(&how);
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;
    use crate::testing::{Mounted, recorder};

    fn combobox(picked: &Callback<&'static str>, stale: bool) -> Html {
        let choices = ["a", "b", "c"].map(|name| Choice {
            view: html! { name },
            pick: picked.reform(move |()| name),
        });
        html! {
            <Combobox
                id="box" label="Box" placeholder="" text="x" on_text={Callback::noop()}
                choices={choices.to_vec()} {stale}
            />
        }
    }

    #[wasm_bindgen_test]
    async fn arrows_wrap_round_and_enter_picks() {
        let (picked, picks) = recorder();
        let view = Mounted::new(combobox(&picked, false)).await;
        view.press("input", "ArrowUp").await;
        view.press("input", "Enter").await;
        assert_eq!(*picks.borrow(), ["c"]);
    }

    #[wasm_bindgen_test]
    async fn enter_waits_for_the_choices_of_the_current_text() {
        let (picked, picks) = recorder();
        let mut view = Mounted::new(combobox(&picked, true)).await;
        view.press("input", "Enter").await;
        assert!(picks.borrow().is_empty());
        view.update(combobox(&picked, false)).await;
        assert_eq!(*picks.borrow(), ["a"]);
    }
}
