//! The map: a canvas with its names, minimap and camera controls.
//!
//! The component only holds the markup and recovers from failures. [`stage`] does the drawing.

mod controls;
mod display;
mod feed;
mod keys;
mod overlay;
mod pointer;
mod props;
mod stage;
mod walk;

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use phasescope_render::CameraMode;
use phasescope_render::wgpu::Backends;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlCanvasElement, ResizeObserver};
use yew::prelude::*;

pub use props::{Files, Flash, Step, ViewportProps};

use controls::Controls;
use display::Display;
use stage::{Handle, Stage};

/// A device that is lost again this soon after a restart is left for the user to restart.
const PROBATION_MS: u32 = 8000;

pub enum Message {
    /// Each carries the attempt that it belongs to.
    Opened(u32, Result<Box<Display>, String>),
    DeviceLost(u32, String),
    WorkerCrashed(String),
    Restart,
    ProbationOver,
    ChooseMode(CameraMode),
    ModeChanged(CameraMode),
}

/// Fills its parent, which must be positioned.
#[derive(Default)]
pub struct Viewport {
    root: NodeRef,
    stage: Option<(Rc<RefCell<Stage>>, Resizing)>,
    listeners: Vec<EventListener>,
    /// Each start gets a new canvas, since a canvas keeps its first context for life.
    attempt: u32,
    started_attempt: Option<u32>,
    /// Set once a device has failed for good, in case WebGPU was at fault.
    keeps_to_webgl: bool,
    probation: Option<Timeout>,
    trouble: Option<String>,
    mode: CameraMode,
}

impl Component for Viewport {
    type Message = Message;
    type Properties = ViewportProps;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn changed(&mut self, context: &Context<Self>, old: &ViewportProps) -> bool {
        self.with_stage(|stage| stage.set_props(context.props()));
        old.layers != context.props().layers
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Opened(attempt, _) | Message::DeviceLost(attempt, _)
                if attempt != self.attempt => {}
            Message::Opened(_, Ok(display)) => self.with_stage(|stage| stage.attach(*display)),
            Message::Opened(_, Err(_)) if !self.keeps_to_webgl => {
                self.keeps_to_webgl = true;
                self.restart();
            }
            Message::Opened(_, Err(reason)) => {
                let advice = "Turning on the browser's hardware acceleration may help";
                self.fail(
                    context,
                    format!("The map cannot be drawn: {reason}. {advice}."),
                );
            }
            Message::DeviceLost(_, reason) if self.probation.is_some() => {
                self.keeps_to_webgl = true;
                self.fail(
                    context,
                    format!("The graphics device was lost again: {reason}."),
                );
            }
            Message::DeviceLost(..) => {
                self.restart();
                let link = context.link().clone();
                self.probation = Some(Timeout::new(PROBATION_MS, move || {
                    link.send_message(Message::ProbationOver)
                }));
            }
            Message::WorkerCrashed(reason) => {
                self.fail(
                    context,
                    format!("The worker that reads map files has stopped. {reason}"),
                );
            }
            Message::Restart => {
                self.restart();
                context.props().on_trouble.emit(None);
            }
            Message::ProbationOver => self.probation = None,
            Message::ChooseMode(mode) => {
                self.with_stage(|stage| stage.steer(|pilot, frame| pilot.set_mode(mode, frame)))
            }
            Message::ModeChanged(mode) => self.mode = mode,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let canvas = html! {
            <canvas key={self.attempt} tabindex="0" role="application" aria-label="Map" />
        };
        html! {
            <div class="viewport" aria-busy="true" ref={&self.root}>
                { for [canvas] }
                { overlay::markup() }
                <Controls
                    mode={self.mode}
                    layers={context.props().layers}
                    on_mode={link.callback(Message::ChooseMode)}
                    on_layers={&context.props().on_layers}
                />
                if let Some(trouble) = &self.trouble {
                    <div class="trouble stack" role="alert">
                        <p>{ trouble }</p>
                        <p class="muted">{ "Your player is kept, and the panels still work." }</p>
                        <button type="button" class="primary" onclick={link.callback(|_| Message::Restart)}>
                            { "Restart the map" }
                        </button>
                    </div>
                } else if self.probation.is_some() {
                    <p class="recovered" role="status">{ "The graphics device was lost, and the map was restarted." }</p>
                }
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        if self.trouble.is_none()
            && self.started_attempt.replace(self.attempt) != Some(self.attempt)
        {
            self.start(context);
        }
    }
}

impl Viewport {
    fn with_stage(&self, act: impl FnOnce(&mut Stage)) {
        if let Some((stage, _)) = &self.stage {
            let handle = stage.borrow().handle.clone();
            handle.with(act);
        }
    }

    fn start(&mut self, context: &Context<Self>) {
        let root: Element = self.root.cast().expect_throw("the viewport has rendered");
        let (stage, _) = self.stage.get_or_insert_with(|| {
            let stage = Stage::new(
                root.clone(),
                context.props(),
                context.link().callback(|message| message),
            );
            let resizing = Resizing::watch(&root, &stage.borrow().handle);
            (stage, resizing)
        });
        let handle = stage.borrow().handle.clone();
        let canvas: HtmlCanvasElement = overlay::find(&root, ":scope > canvas");
        self.listeners =
            pointer::listen(&handle, &canvas, &overlay::find(&root, ".minimap canvas"));
        self.listeners.extend(keys::listen(&handle));

        let backends = if self.keeps_to_webgl {
            Backends::GL
        } else {
            Backends::all()
        };
        let (link, attempt) = (context.link().clone(), self.attempt);
        wasm_bindgen_futures::spawn_local(async move {
            match Display::open(canvas, backends).await {
                Err(reason) => link.send_message(Message::Opened(attempt, Err(reason))),
                Ok((display, failure)) => {
                    link.send_message(Message::Opened(attempt, Ok(Box::new(display))));
                    if let Some(reason) = failure.await {
                        link.send_message(Message::DeviceLost(attempt, reason));
                    }
                }
            }
        });
    }

    fn restart(&mut self) {
        self.attempt += 1;
        self.trouble = None;
        self.with_stage(|stage| stage.detach(false));
    }

    fn fail(&mut self, context: &Context<Self>, trouble: String) {
        self.attempt += 1;
        self.with_stage(|stage| stage.detach(true));
        self.trouble = Some(trouble);
        context.props().on_trouble.emit(self.trouble.clone());
    }
}

/// Redraws when the viewport's size or the window's zoom changes.
struct Resizing {
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
    _on_zoom: EventListener,
}

impl Resizing {
    fn watch(root: &Element, handle: &Handle) -> Self {
        let (resized, zoomed) = (handle.clone(), handle.clone());
        let on_resize = Closure::<dyn Fn()>::new(move || resized.with(Stage::redraw));
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(root);
        Self {
            observer,
            _on_resize: on_resize,
            _on_zoom: EventListener::new(&gloo::utils::window(), "resize", move |_| {
                zoomed.with(Stage::redraw)
            }),
        }
    }
}

impl Drop for Resizing {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
