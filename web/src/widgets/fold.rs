//! Content that is built only when the user asks for it, since there can be a great deal.

use yew::prelude::*;

use crate::words::grouped;

#[derive(Properties, PartialEq)]
pub struct FoldProps {
    pub summary: Html,
    pub children: Html,
    #[prop_or_default]
    pub class: Classes,
    /// Whether it starts open.
    #[prop_or_default]
    pub open: bool,
}

#[component]
pub fn Fold(props: &FoldProps) -> Html {
    let open = use_state_eq(|| props.open);
    let ontoggle = {
        let open = open.clone();
        move |event: Event| {
            let details: web_sys::Element = event.target_unchecked_into();
            // Yew passes on the events of folds inside this one too.
            event.stop_propagation();
            open.set(details.has_attribute("open"));
        }
    };
    html! {
        <details class={classes!("fold", props.class.clone())} open={*open} {ontoggle}>
            <summary>{ props.summary.clone() }</summary>
            if *open {
                <div class="fold-body">{ props.children.clone() }</div>
            }
        </details>
    }
}

#[derive(Properties, PartialEq)]
pub struct LongListProps {
    pub count: usize,
    /// How many rows are shown before the user asks for more.
    pub first: usize,
    /// A row's key, if it has one, must be unique in the list.
    pub row: Callback<usize, Html>,
    #[prop_or_default]
    pub class: Classes,
}

/// A list of rows of any height, which grows on request.
#[component]
pub fn LongList(props: &LongListProps) -> Html {
    const STEP: usize = 200;
    let extra = use_state(|| 0);
    let shown = props.count.min(props.first + *extra);
    let left = props.count - shown;
    // Without keys, a new row would shift and rebuild the others.
    let item = |index| {
        let row = props.row.emit(index);
        let key = row.key().cloned().unwrap_or_else(|| index.into());
        html! { <li {key}>{ row }</li> }
    };
    html! {
        <ul class={props.class.clone()}>
            { (0..shown).map(item).collect::<Html>() }
            if left > 0 {
                <li>
                    <button type="button" class="link" onclick={move |_| extra.set(*extra + STEP)}>
                        { format!("Show more ({} left)", grouped(left)) }
                    </button>
                </li>
            }
        </ul>
    }
}
