//! A list of any length that keeps only the rows near the view in the document.

use web_sys::Element;
use yew::prelude::*;

const ROW_HEIGHT: usize = 24;
/// Rows kept on each side of the view, so that scrolling and tabbing never meet a gap.
const MARGIN: usize = 10;

#[derive(Properties, PartialEq)]
pub struct VirtualListProps {
    pub label: AttrValue,
    pub count: usize,
    /// Draws the row with this index, on one line.
    pub row: Callback<usize, Html>,
}

#[component]
pub fn VirtualList(props: &VirtualListProps) -> Html {
    let top_row = use_state_eq(|| 0);
    let onscroll = {
        let top_row = top_row.clone();
        move |event: Event| {
            let list: Element = event.target_unchecked_into();
            top_row.set(list.scroll_top().max(0) as usize / ROW_HEIGHT);
        }
    };
    // The list is never taller than the screen, which saves watching its size.
    let screen = gloo::utils::window()
        .screen()
        .and_then(|screen| screen.height());
    let in_view = screen.unwrap_or_default().max(1080) as usize / ROW_HEIGHT;
    let end = (*top_row + in_view + MARGIN).min(props.count);
    let start = end.saturating_sub(in_view + 2 * MARGIN);
    let style = format!(
        "--row: {ROW_HEIGHT}px; height: {}px; padding-top: {}px",
        props.count * ROW_HEIGHT,
        start * ROW_HEIGHT
    );
    html! {
        <div class="virtual-list" {onscroll}>
            <ul aria-label={&props.label} {style}>
                for index in start..end {
                    <li
                        key={index}
                        aria-posinset={(index + 1).to_string()}
                        aria-setsize={props.count.to_string()}
                    >
                        { props.row.emit(index) }
                    </li>
                }
            </ul>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;
    use crate::testing::Mounted;

    #[wasm_bindgen_test]
    async fn holds_few_rows_and_follows_the_scroll() {
        let row = Callback::from(|index| html! { format!("[{index}]") });
        let view = Mounted::new(html! { <VirtualList label="Rows" count={100_000} {row} /> }).await;
        assert!(view.count("li") < 200);
        assert!(view.text().starts_with("[0][1]"));

        let list = view.find(".virtual-list");
        list.set_attribute("style", "height: 200px; overflow: auto")
            .unwrap();
        list.set_scroll_top(50_000 * ROW_HEIGHT as i32);
        view.fire(".virtual-list", &Event::new("scroll").unwrap())
            .await;
        assert!(view.text().contains("[50000]"));
        assert!(!view.text().contains("[0]"));
    }
}
