//! What lies over the canvas and changes with each frame: names, the minimap and coordinates.
//!
//! These are written straight to the document, since Yew's cycle would lag a frame behind.

use phasescope_render::{Frame, Label, Minimap, Player, Presence, Vec2, Vec3};
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, ImageData};
use yew::prelude::*;

/// The elements that [`Overlay`] fills.
pub fn markup() -> Html {
    let side = Minimap::SIDE.to_string();
    html! {
        <>
            <div class="names" aria-hidden="true" />
            <p class="no-terrain" role="note" />
            <output class="pointed mono" aria-label="Under the cursor" aria-live="off" />
            <div class="minimap" title="Double-click to go there">
                <canvas width={side.clone()} height={side} role="img" aria-label="Minimap" />
                <svg viewBox="-8 -8 16 16" aria-hidden="true"><path d="M0-7 5 6 0 3-5 6z" /></svg>
            </div>
        </>
    }
}

pub fn find<T: JsCast>(root: &Element, selector: &str) -> T {
    let element = root.query_selector(selector).ok().flatten();
    element
        .expect_throw("the viewport has rendered")
        .unchecked_into()
}

fn set_style(element: &Element, style: &str) {
    // Through the object model, which a strict content security policy allows.
    element
        .unchecked_ref::<web_sys::HtmlElement>()
        .style()
        .set_css_text(style);
}

fn set_text(element: &Element, text: &str) {
    if element.text_content().as_deref() != Some(text) {
        element.set_text_content(Some(text));
    }
}

pub struct Overlay {
    names: Element,
    no_terrain: Element,
    pointed: Element,
    arrow: Element,
    minimap_context: Option<CanvasRenderingContext2d>,
    minimap: Option<Minimap>,
}

impl Overlay {
    pub fn new(root: &Element) -> Self {
        let context = find::<HtmlCanvasElement>(root, ".minimap canvas").get_context("2d");
        Self {
            names: find(root, ".names"),
            no_terrain: find(root, ".no-terrain"),
            pointed: find(root, ".pointed"),
            arrow: find(root, ".minimap svg"),
            minimap_context: context.ok().flatten().map(JsCast::unchecked_into),
            minimap: None,
        }
    }

    pub fn show(&mut self, frame: &Frame, player: Option<Player>) {
        self.show_names(&frame.labels());
        set_text(&self.no_terrain, frame.why_no_terrain().unwrap_or_default());
        self.show_minimap(frame.minimap(), player);
    }

    pub fn show_point(&self, point: Option<Vec3>) {
        let text = point.map(|Vec3 { x, y, z }| format!("{x:.1} {y:.1} {z:.1}"));
        set_text(&self.pointed, &text.unwrap_or_default());
    }

    /// `place` is in shares of the minimap's width and height.
    pub fn minimap_point(&self, place: Vec2) -> Option<Vec2> {
        Some(self.minimap.as_ref()?.point_at(place))
    }

    fn show_names(&self, labels: &[Label]) {
        let mut next = self.names.first_element_child();
        for label in labels {
            let element = next.unwrap_or_else(|| {
                let element = gloo::utils::document()
                    .create_element("span")
                    .unwrap_throw();
                self.names.append_child(&element).unwrap_throw();
                element
            });
            set_text(&element, &label.text);
            set_style(
                &element,
                &format!("translate: {}px {}px", label.at.x, label.at.y),
            );
            element.set_class_name(match label.presence {
                _ if label.is_selected => "selected",
                Presence::Hidden => "ghost",
                Presence::Undetermined | Presence::Visible => "",
            });
            next = element.next_element_sibling();
        }
        while let Some(spare) = next {
            next = spare.next_element_sibling();
            spare.remove();
        }
    }

    fn show_minimap(&mut self, minimap: Minimap, player: Option<Player>) {
        let is_new = self
            .minimap
            .as_ref()
            .is_none_or(|old| old.pixels != minimap.pixels);
        if is_new && let Some(context) = self.minimap_context.as_ref() {
            let bytes = Clamped(minimap.pixels.as_flattened());
            let image = ImageData::new_with_u8_clamped_array(bytes, Minimap::SIDE as u32);
            image
                .and_then(|image| context.put_image_data(&image, 0.0, 0.0))
                .ok();
        }
        let style = player.map_or("display: none".into(), |Player { position, facing }| {
            let place = minimap
                .place_of(position)
                .clamp(Vec2::splat(0.04), Vec2::splat(0.96))
                * 100.0;
            format!(
                "left: {}%; top: {}%; rotate: {}rad",
                place.x, place.y, -facing
            )
        });
        set_style(&self.arrow, &style);
        self.minimap = Some(minimap);
    }
}
