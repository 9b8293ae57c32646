//! The keyboard. Keys go by their place, so that WASD lies the same on every layout.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use phasescope_render::{CameraMode, Motion, Vec2};
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

use super::stage::{Handle, Stage};

const MOVEMENT_KEYS: [&str; 6] = ["KeyW", "KeyS", "KeyA", "KeyD", "KeyE", "KeyQ"];
/// CSS pixels of dragging that an arrow key stands for.
const NUDGE: f32 = 30.0;

pub fn listen(handle: &Handle) -> [EventListener; 3] {
    let held = Rc::new(RefCell::new(BTreeSet::new()));
    let on = |name: &'static str, act: fn(&mut Stage, &mut BTreeSet<String>, &KeyboardEvent)| {
        let (handle, held) = (handle.clone(), held.clone());
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&gloo::utils::window(), name, options, move |event| {
            handle.with(|stage| act(stage, &mut held.borrow_mut(), event.unchecked_ref()));
        })
    };
    [
        on("keydown", press),
        on("keyup", release),
        on("blur", |stage, held, _| {
            held.clear();
            stage.set_motion(Motion::default());
        }),
    ]
}

fn motion(held: &BTreeSet<String>, event: &KeyboardEvent) -> Motion {
    let [w, s, a, d, e, q] = MOVEMENT_KEYS.map(|code| f32::from(held.contains(code)));
    Motion {
        forwards: w - s,
        leftwards: a - d,
        twist: e - q,
        is_hurried: event.shift_key(),
    }
}

fn is_within(event: &KeyboardEvent, selector: &str) -> bool {
    let target = event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

fn press(stage: &mut Stage, held: &mut BTreeSet<String>, event: &KeyboardEvent) {
    const TYPING: &str =
        "input:not([type=checkbox], [type=radio], [type=range]), textarea, select, dialog";
    if event.ctrl_key() || event.meta_key() || event.alt_key() || is_within(event, TYPING) {
        return;
    }
    let code = event.code();
    let is_on_canvas = is_within(event, ".viewport > canvas");
    let size = stage.view.css_size();
    let mut nudge = |x: f32, y: f32| {
        let is_panning = stage.pilot.camera.mode == CameraMode::TopDown;
        let pixels = Vec2::new(x, y) * if is_panning { -NUDGE } else { NUDGE };
        stage.steer(|pilot, _| pilot.drag(pixels, size.y));
    };
    match (code.as_str(), event.key().as_str()) {
        // Ignoring repeats keeps a held key from walking on after a teleport.
        _ if event.repeat() && MOVEMENT_KEYS.contains(&code.as_str()) => {}
        (code, key) if MOVEMENT_KEYS.contains(&code) || (key == "Shift" && !held.is_empty()) => {
            if key != "Shift" {
                held.insert(code.to_owned());
            }
            stage.set_motion(motion(held, event));
        }
        // On some layouts the search and help keys are shifted digits.
        (_, "/" | "?") => return,
        ("Digit1", _) => stage.steer(|pilot, frame| pilot.set_mode(CameraMode::Follow, frame)),
        ("Digit2", _) => stage.steer(|pilot, frame| pilot.set_mode(CameraMode::Fly, frame)),
        ("Digit3", _) => stage.steer(|pilot, frame| pilot.set_mode(CameraMode::TopDown, frame)),
        (_, "f" | "F") => stage.steer(|pilot, _| pilot.find_player()),
        _ if !is_on_canvas => return,
        ("ArrowLeft", _) => nudge(-1.0, 0.0),
        ("ArrowRight", _) => nudge(1.0, 0.0),
        ("ArrowUp", _) => nudge(0.0, -1.0),
        ("ArrowDown", _) => nudge(0.0, 1.0),
        (_, "+" | "=") => stage.steer(|pilot, _| pilot.zoom(-1.0, Vec2::ZERO)),
        (_, "-") => stage.steer(|pilot, _| pilot.zoom(1.0, Vec2::ZERO)),
        _ => return,
    }
    event.prevent_default();
}

fn release(stage: &mut Stage, held: &mut BTreeSet<String>, event: &KeyboardEvent) {
    // A browser that fills in a form sends key events that have no code.
    if event.has_type::<KeyboardEvent>() && (held.remove(&event.code()) || !held.is_empty()) {
        stage.set_motion(motion(held, event));
    }
}
