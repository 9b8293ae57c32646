//! The bar that resizes and collapses a panel, by pointer or by keyboard.

use web_sys::Element;
use yew::prelude::*;

/// A panel dragged smaller than this collapses.
const SMALLEST: i32 = 120;
const KEY_STEP: i32 = 24;

/// The side of the window that a panel is fixed to.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Left,
    Right,
    Bottom,
}

impl Edge {
    /// The pointer's position on an axis that points the way the panel grows.
    fn position(self, event: &PointerEvent) -> i32 {
        match self {
            Self::Left => event.client_x(),
            Self::Right => -event.client_x(),
            Self::Bottom => -event.client_y(),
        }
    }

    fn size_after_key(self, size: i32, usual: i32, key: &str) -> Option<i32> {
        match (self, key) {
            (_, "Enter") => Some(toggled(size, usual)),
            (Self::Left, "ArrowRight") | (Self::Right, "ArrowLeft") | (Self::Bottom, "ArrowUp") => {
                Some((size + KEY_STEP).max(SMALLEST))
            }
            (Self::Left, "ArrowLeft")
            | (Self::Right, "ArrowRight")
            | (Self::Bottom, "ArrowDown") => Some(size - KEY_STEP),
            _ => None,
        }
    }
}

fn toggled(size: i32, usual: i32) -> i32 {
    if size == 0 { usual } else { 0 }
}

#[derive(Properties, PartialEq)]
pub struct SplitterProps {
    pub edge: Edge,
    pub label: AttrValue,
    /// In pixels; 0 when collapsed.
    pub size: i32,
    /// The size that a collapsed panel opens to.
    pub usual: i32,
    pub on_resize: Callback<i32>,
}

#[component]
pub fn Splitter(props: &SplitterProps) -> Html {
    let &SplitterProps {
        edge, size, usual, ..
    } = props;
    let resize = props
        .on_resize
        .reform(|size| if size < SMALLEST { 0 } else { size });
    // While dragging: the position that would give the panel no size.
    let anchor = use_mut_ref(|| None);

    let onpointerdown = {
        let anchor = anchor.clone();
        move |event: PointerEvent| {
            let bar: Element = event.target_unchecked_into();
            bar.set_pointer_capture(event.pointer_id()).ok();
            anchor.replace(Some(edge.position(&event) - size));
        }
    };
    let onpointermove = {
        let (anchor, resize) = (anchor.clone(), resize.clone());
        move |event: PointerEvent| {
            if let Some(anchor) = *anchor.borrow() {
                resize.emit(edge.position(&event) - anchor);
            }
        }
    };
    let onlostpointercapture = move |_| *anchor.borrow_mut() = None;
    let ondblclick = resize.reform(move |_| toggled(size, usual));
    let onkeydown = move |event: KeyboardEvent| {
        if let Some(size) = edge.size_after_key(size, usual, &event.key()) {
            resize.emit(size);
        }
    };
    let (side, orientation) = match edge {
        Edge::Left => ("left", "vertical"),
        Edge::Right => ("right", "vertical"),
        Edge::Bottom => ("bottom", "horizontal"),
    };
    html! {
        <div
            class={classes!("splitter", side, (size == 0).then_some("collapsed"))}
            role="separator"
            tabindex="0"
            title="Drag to resize, double-click to collapse"
            aria-label={&props.label}
            aria-orientation={orientation}
            aria-valuenow={size.to_string()}
            {onpointerdown} {onpointermove} {onlostpointercapture} {ondblclick} {onkeydown}
        />
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;
    use crate::testing::{Mounted, recorder};

    #[wasm_bindgen_test]
    async fn keys_grow_shrink_and_collapse_the_panel() {
        let (on_resize, sizes) = recorder();
        let splitter = html! {
            <Splitter edge={Edge::Right} label="Panel" size={130} usual={300} {on_resize} />
        };
        let view = Mounted::new(splitter).await;
        for key in ["ArrowLeft", "ArrowRight", "ArrowUp", "Enter"] {
            view.press(".splitter", key).await;
        }
        assert_eq!(*sizes.borrow(), [154, 0, 0]);
    }
}
