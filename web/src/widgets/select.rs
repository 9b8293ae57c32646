//! A drop-down list that always shows the choice that its parent holds.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct SelectProps {
    pub label: AttrValue,
    pub options: Vec<String>,
    pub chosen: usize,
    pub on_choose: Callback<usize>,
}

#[component]
pub fn Select(props: &SelectProps) -> Html {
    let node = use_node_ref();
    // Once the user has chosen, the browser ignores the `selected` attribute.
    use_effect({
        let (node, chosen) = (node.clone(), props.chosen as i32);
        move || {
            node.cast::<HtmlSelectElement>()
                .iter()
                .for_each(|select| select.set_selected_index(chosen))
        }
    });
    let onchange = props.on_choose.reform(|event: Event| {
        event
            .target_unchecked_into::<HtmlSelectElement>()
            .selected_index()
            .max(0) as usize
    });
    html! {
        <select ref={node} aria-label={&props.label} {onchange}>
            for option in &props.options {
                <option>{ option }</option>
            }
        </select>
    }
}
