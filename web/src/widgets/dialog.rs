//! A modal dialog. The browser traps the focus in it and closes it on Escape.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{Icon, IconButton};

#[derive(Properties, PartialEq)]
pub struct DialogProps {
    pub title: AttrValue,
    pub on_close: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Dialog(props: &DialogProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        if let Some(dialog) = node.cast::<HtmlDialogElement>() {
            dialog.show_modal().ok();
        }
    });
    // Closing the element, rather than removing it, gives the focus back to where it was.
    let close = Callback::from({
        let node = node.clone();
        move |_| {
            if let Some(dialog) = node.cast::<HtmlDialogElement>() {
                dialog.close();
            }
        }
    });
    html! {
        <dialog ref={node} aria-label={&props.title} onclose={props.on_close.reform(|_| ())}>
            <header>
                <h2>{ &props.title }</h2>
                <IconButton icon={Icon::Close} label="Close" onclick={close} />
            </header>
            <div class="dialog-body">{ props.children.clone() }</div>
        </dialog>
    }
}
