//! The mouse, on the canvas and on the minimap.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use phasescope_render::{Vec2, Vec3};
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent, PointerEvent, WheelEvent};

use super::stage::{Handle, Stage};

/// A press that moves fewer CSS pixels than this is a click.
const CLICK_SLACK: f32 = 4.0;
/// How long the cursor must rest before the page hears what is under it.
const REST_MS: u32 = 150;

#[derive(Default)]
struct Gesture {
    /// Where the pointer last was, while a button is down.
    held_at: Option<Vec2>,
    travelled: f32,
    at_rest: Option<Timeout>,
    deselection: Option<Timeout>,
}

type Reaction = fn(&mut Stage, &mut Gesture, &MouseEvent);

pub fn listen(handle: &Handle, canvas: &Element, minimap: &Element) -> Vec<EventListener> {
    let reactions: [(&Element, &str, Reaction); 10] = [
        (canvas, "pointerdown", press),
        (canvas, "pointermove", travel),
        (canvas, "pointerup", release),
        (canvas, "pointercancel", |_, gesture, _| {
            gesture.held_at = None
        }),
        (canvas, "pointerleave", |stage, gesture, _| {
            point(stage, gesture, None)
        }),
        (canvas, "click", select),
        (canvas, "dblclick", |stage, _, event| {
            move_to(stage, point_under(stage, event))
        }),
        (canvas, "contextmenu", |_, _, event| event.prevent_default()),
        (canvas, "wheel", zoom),
        (minimap, "dblclick", |stage, _, event| {
            move_to(stage, on_minimap(stage, event))
        }),
    ];
    let gesture = Rc::new(RefCell::new(Gesture::default()));
    let listener = |(target, name, react): (&Element, &'static str, Reaction)| {
        let (handle, gesture) = (handle.clone(), gesture.clone());
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(target, name, options, move |event| {
            handle.with(|stage| react(stage, &mut gesture.borrow_mut(), event.unchecked_ref()));
        })
    };
    reactions.map(listener).into()
}

fn pixel(event: &MouseEvent) -> Vec2 {
    Vec2::new(event.offset_x() as f32, event.offset_y() as f32)
}

fn point_under(stage: &Stage, event: &MouseEvent) -> Option<Vec3> {
    stage.frame.as_ref()?.point_under(pixel(event))
}

fn press(_: &mut Stage, gesture: &mut Gesture, event: &MouseEvent) {
    (gesture.held_at, gesture.travelled) = (Some(pixel(event)), 0.0);
    if let Some(canvas) = event.target() {
        let pointer = event.unchecked_ref::<PointerEvent>().pointer_id();
        canvas
            .unchecked_ref::<Element>()
            .set_pointer_capture(pointer)
            .ok();
    }
}

fn travel(stage: &mut Stage, gesture: &mut Gesture, event: &MouseEvent) {
    let Some(from) = &mut gesture.held_at else {
        return point(stage, gesture, point_under(stage, event));
    };
    let way = pixel(event) - std::mem::replace(from, pixel(event));
    gesture.travelled += way.length();
    if gesture.travelled >= CLICK_SLACK {
        let height = stage.view.css_size().y;
        stage.steer(|pilot, _| pilot.drag(way, height));
    }
}

fn point(stage: &mut Stage, gesture: &mut Gesture, point: Option<Vec3>) {
    stage.overlay.show_point(point);
    gesture.at_rest = Some(
        stage
            .handle
            .after(REST_MS, move |stage| stage.props.on_point.emit(point)),
    );
}

/// Some systems send `contextmenu` at the press, before it is known to be a drag.
fn release(stage: &mut Stage, gesture: &mut Gesture, event: &MouseEvent) {
    let is_click = gesture.held_at.take().is_some() && gesture.travelled < CLICK_SLACK;
    if is_click
        && event.button() == 2
        && let Some(point) = point_under(stage, event)
    {
        stage
            .props
            .on_context
            .emit((point, [event.client_x(), event.client_y()]));
    }
}

/// Waits to see whether a click on bare ground is half of a double click, which keeps the selection.
fn select(stage: &mut Stage, gesture: &mut Gesture, event: &MouseEvent) {
    const DOUBLE_CLICK_MS: u32 = 350;
    let Some(frame) = stage
        .frame
        .as_ref()
        .filter(|_| gesture.travelled < CLICK_SLACK)
    else {
        return;
    };
    gesture.deselection = None;
    match frame.pick(pixel(event)) {
        _ if event.detail() > 1 => {}
        Some(target) => stage.props.on_select.emit(Some(target)),
        None => {
            gesture.deselection = Some(
                stage
                    .handle
                    .after(DOUBLE_CLICK_MS, |stage| stage.props.on_select.emit(None)),
            )
        }
    }
}

fn move_to(stage: &Stage, point: Option<Vec3>) {
    if let Some(point) = point {
        stage.props.on_move.emit(point);
    }
}

fn zoom(stage: &mut Stage, _: &mut Gesture, event: &MouseEvent) {
    event.prevent_default();
    let wheel: &WheelEvent = event.unchecked_ref();
    let per_notch = if wheel.delta_mode() == WheelEvent::DOM_DELTA_PIXEL {
        100.0
    } else {
        3.0
    };
    let size = stage.view.css_size();
    let offset = (pixel(event) - size / 2.0) / size.y;
    stage.steer(|pilot, _| {
        pilot.zoom(
            (wheel.delta_y() as f32 / per_notch).clamp(-5.0, 5.0),
            offset,
        )
    });
}

fn on_minimap(stage: &Stage, event: &MouseEvent) -> Option<Vec3> {
    let side = event.target()?.unchecked_ref::<Element>().client_width() as f32;
    let point = stage.overlay.minimap_point(pixel(event) / side)?;
    let level = point.extend(stage.pilot.player.map_or(0.0, |player| player.position.z));
    Some(stage.frame.as_ref()?.floor_near(level).unwrap_or(level))
}
