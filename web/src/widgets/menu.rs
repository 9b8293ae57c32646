//! A button that opens a small panel of further controls.

use wasm_bindgen::JsCast;
use web_sys::{Element, Node};
use yew::prelude::*;

use super::Icon;

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub label: AttrValue,
    pub children: Html,
}

#[component]
pub fn Menu(props: &MenuProps) -> Html {
    let open = use_state(|| false);
    let node = use_node_ref();
    let toggle = {
        let open = open.clone();
        move |_| open.set(!*open)
    };
    let close_on_leaving = {
        let (open, node) = (open.clone(), node.clone());
        move |event: FocusEvent| {
            let next = event
                .related_target()
                .and_then(|to| to.dyn_into::<Node>().ok());
            if !node.get().is_some_and(|menu| menu.contains(next.as_ref())) {
                open.set(false);
            }
        }
    };
    let close_on_escape = {
        let open = open.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                open.set(false);
            }
        }
    };
    let close_on_button = {
        let open = open.clone();
        move |event: MouseEvent| {
            let target: Element = event.target_unchecked_into();
            if matches!(target.closest("button"), Ok(Some(_))) {
                open.set(false);
            }
        }
    };
    html! {
        <div class="menu" ref={node} onfocusout={close_on_leaving} onkeydown={close_on_escape}>
            <button type="button" aria-expanded={open.to_string()} onclick={toggle}>
                { &props.label }{ Icon::Down.view() }
            </button>
            if *open {
                <div class="popup" tabindex="-1" onclick={close_on_button}>
                    { props.children.clone() }
                </div>
            }
        </div>
    }
}
