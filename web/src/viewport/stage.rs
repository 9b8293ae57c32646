//! The frame loop. It lives outside Yew's render cycle, and draws only when something changed.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::timers::callback::Timeout;
use phasescope_render::{CameraMode, Frame, Loaded, Motion, Pilot, Vec2, View};
use web_sys::Element;
use yew::Callback;

use super::display::Display;
use super::feed::Feed;
use super::overlay::Overlay;
use super::walk::{Answer, PATIENCE, Walk};
use super::{Message, ViewportProps};

/// How long the player is kept in a trigger that has fired, so that its flash is seen.
const FLASH_MS: u32 = 400;
/// How long the camera must rest before the page hears of it.
const REST_MS: u32 = 250;
/// How often arrivals are drawn while more are on their way.
const STREAMING_MS: u32 = 50;
/// The same on a software adapter, whose frames would starve the loading.
const SLOW_STREAMING_MS: u32 = 2000;
/// A longer frame moves no further than one of this many seconds.
const LONGEST_FRAME: f64 = 0.5;

pub fn now() -> f64 {
    let clock = gloo::utils::window().performance();
    clock.map_or_else(js_sys::Date::now, |clock| clock.now()) / 1000.0
}

/// A weak reference to a stage, for callbacks that must not keep it alive.
#[derive(Clone)]
pub struct Handle(Weak<RefCell<Stage>>);

impl Handle {
    pub fn with(&self, act: impl FnOnce(&mut Stage)) {
        if let Some(stage) = self.0.upgrade() {
            let mut stage = stage.borrow_mut();
            act(&mut stage);
            stage.show_busy();
        }
    }

    pub fn after(&self, milliseconds: u32, act: impl FnOnce(&mut Stage) + 'static) -> Timeout {
        let handle = self.clone();
        Timeout::new(milliseconds, move || handle.with(act))
    }
}

/// What is due to happen. Dropping an entry cancels it.
#[derive(Default)]
struct Timers {
    frame: Option<AnimationFrame>,
    upload: Option<Timeout>,
    lazy_frame: Option<Timeout>,
    end_of_flash: Option<Timeout>,
    camera_at_rest: Option<Timeout>,
    unanswered_step: Option<Timeout>,
}

pub struct Stage {
    pub handle: Handle,
    /// The latest, which `shown` trails during a flash.
    pub props: ViewportProps,
    pub pilot: Pilot,
    pub frame: Option<Frame>,
    pub overlay: Overlay,
    pub view: View,
    root: Element,
    tell: Callback<Message>,
    shown: Option<ViewportProps>,
    display: Option<Display>,
    feed: Option<Feed>,
    has_failed: bool,
    is_busy: bool,
    motion: Motion,
    moved_at: f64,
    walk: Walk,
    timers: Timers,
}

impl Stage {
    pub fn new(root: Element, props: &ViewportProps, tell: Callback<Message>) -> Rc<RefCell<Self>> {
        let pilot = Pilot::default();
        let stage = Rc::new_cyclic(|stage| {
            RefCell::new(Self {
                handle: Handle(stage.clone()),
                props: props.clone(),
                pilot,
                frame: None,
                overlay: Overlay::new(&root),
                view: View::new(props.map, pilot.camera, [1; 2]),
                root,
                tell,
                shown: None,
                display: None,
                feed: None,
                has_failed: false,
                is_busy: true,
                motion: Motion::default(),
                moved_at: 0.0,
                walk: Walk::default(),
                timers: Timers::default(),
            })
        });
        stage.borrow_mut().show_props();
        stage
    }

    pub fn attach(&mut self, display: Display) {
        self.root
            .set_attribute("data-backend", display.backend())
            .ok();
        self.display = Some(display);
        // The worker that was started with the page has been asked nothing yet.
        if self.feed.is_none() {
            self.restart_feed();
        }
        self.redraw();
    }

    /// Lets go of the device and the worker. The camera and the player stay.
    pub fn detach(&mut self, has_failed: bool) {
        (self.frame, self.display, self.feed) = (None, None, None);
        self.has_failed = has_failed;
    }

    pub fn set_props(&mut self, props: &ViewportProps) {
        let old = std::mem::replace(&mut self.props, props.clone());
        if props.flash != old.flash
            && let Some(flash) = props.flash
        {
            self.view.fired = Some((flash.trigger, now()));
            self.set_motion(Motion::default());
            self.walk = Walk::default();
            self.timers.end_of_flash = Some(self.handle.after(FLASH_MS, Self::show_props));
            self.redraw();
        } else if self.timers.end_of_flash.is_none() {
            self.show_props();
        }
    }

    fn show_props(&mut self) {
        let was_flashing = self.timers.end_of_flash.take().is_some();
        let (old, new) = (self.shown.replace(self.props.clone()), self.props.clone());
        let (old, pilot) = (old.as_ref(), self.pilot);
        let are_files_new = old.is_none_or(|old| old.files != new.files);
        if are_files_new && !self.has_failed {
            self.restart_feed();
        }
        let is_new_map = old.is_none_or(|old| old.map != new.map);
        if is_new_map || was_flashing || old.is_some_and(|old| old.player != new.player) {
            self.place_player(is_new_map || was_flashing);
        }
        if let Some(camera) = new
            .camera
            .filter(|_| old.is_none_or(|old| old.camera != new.camera))
        {
            self.pilot.set_camera(camera);
        }
        if self.pilot != pilot {
            self.camera_moved(pilot.camera.mode);
        }
        let view = View {
            map: new.map,
            swaps: new.swaps,
            others: new.others,
            crowd: new.crowd,
            cohorts: new.cohorts,
            triggers: new.triggers,
            selected: new.selected,
            area_tints: new.area_tints,
            layers: new.layers,
            ..self.view.clone()
        };
        if view != self.view || are_files_new {
            self.view = view;
            self.redraw();
        }
    }

    fn place_player(&mut self, is_teleport: bool) {
        let Some(player) = self.props.player else {
            self.pilot.player = None;
            return;
        };
        if self.walk.hear(player) == Answer::Final || is_teleport {
            self.pilot.arrive(player, is_teleport);
        }
        self.report_steps();
    }

    fn restart_feed(&mut self) {
        let (handle, tell) = (self.handle.clone(), self.tell.clone());
        self.frame = None;
        if let Some(display) = &mut self.display {
            display.renderer.forget();
        }
        self.feed = Some(Feed::start(
            &self.props.files,
            move |loaded| handle.with(|stage| stage.receive(loaded)),
            move |reason| tell.emit(Message::WorkerCrashed(reason)),
        ));
    }

    /// Changes the camera by hand.
    pub fn steer(&mut self, act: impl FnOnce(&mut Pilot, Option<&Frame>)) {
        let mode = self.pilot.camera.mode;
        act(&mut self.pilot, self.frame.as_ref());
        self.camera_moved(mode);
    }

    fn camera_moved(&mut self, old_mode: CameraMode) {
        if self.pilot.camera.mode != old_mode {
            self.tell.emit(Message::ModeChanged(self.pilot.camera.mode));
        }
        let report = |stage: &mut Self| stage.props.on_camera.emit(stage.pilot.camera);
        self.timers.camera_at_rest = Some(self.handle.after(REST_MS, report));
        self.redraw();
    }

    pub fn set_motion(&mut self, motion: Motion) {
        // What was held until now counts, even if no frame was drawn meanwhile.
        self.move_on();
        self.motion = motion;
        if self.is_moving() {
            self.redraw();
        } else if let Some(player) = self.pilot.player {
            self.walk.stop(player);
            self.report_steps();
        }
    }

    fn is_moving(&self) -> bool {
        Motion {
            is_hurried: false,
            ..self.motion
        } != Motion::default()
    }

    fn move_on(&mut self) {
        let time = now();
        let seconds = (time - std::mem::replace(&mut self.moved_at, time)).min(LONGEST_FRAME);
        let can_move = self.is_moving() && self.timers.end_of_flash.is_none();
        if can_move && let Some(frame) = self.frame.as_ref() {
            let passed = self.pilot.advance(self.motion, seconds as f32, frame);
            passed.into_iter().for_each(|player| self.walk.pass(player));
            self.report_steps();
            self.camera_moved(self.pilot.camera.mode);
        }
    }

    fn report_steps(&mut self) {
        // After a flash the player is elsewhere, and steps from here would bring them back.
        let is_leaving = self.props.flash != self.shown.as_ref().and_then(|shown| shown.flash);
        while let Some(known) = self.props.player.filter(|_| !is_leaving)
            && let Some(step) = self.walk.next(known, now())
        {
            self.props.on_walk.emit(step);
            let patience = (PATIENCE * 1000.0) as u32 + 50;
            self.timers.unanswered_step = Some(self.handle.after(patience, Self::report_steps));
        }
    }

    /// Draws at the display's next refresh.
    pub fn redraw(&mut self) {
        if self.timers.frame.is_none() {
            let handle = self.handle.clone();
            self.timers.frame = Some(request_animation_frame(move |_| handle.with(Self::draw)));
        }
    }

    fn draw(&mut self) {
        (self.timers.frame, self.timers.lazy_frame) = (None, None);
        self.move_on();
        self.plan();
        let (Some(display), Some(frame), Some(feed)) =
            (&mut self.display, &self.frame, &mut self.feed)
        else {
            return;
        };
        display.draw(frame, self.view.size);
        self.overlay.show(frame, self.pilot.player);
        if display.renderer.outstanding() == 0
            && let Some(notes) = feed.new_notes()
        {
            self.props.on_missing.emit(notes);
        }
        if frame.is_animating() {
            self.redraw();
        }
    }

    fn plan(&mut self) {
        let (Some(display), Some(feed)) = (&mut self.display, &mut self.feed) else {
            return;
        };
        let area = self.root.get_bounding_client_rect();
        let css_size = Vec2::new(area.width() as f32, area.height() as f32).max(Vec2::ONE);
        let most = display.gpu.largest_side() as f32 / css_size.max_element();
        let view = &mut self.view;
        view.pixel_ratio = (gloo::utils::window().device_pixel_ratio() as f32).min(most);
        view.size = (css_size * view.pixel_ratio)
            .round()
            .max(Vec2::ONE)
            .as_uvec2()
            .to_array();
        (view.camera, view.player, view.time) = (self.pilot.camera, self.pilot.player, now());
        self.frame = Some(display.renderer.plan(view));
        feed.request(&mut display.renderer);
        if display.renderer.has_news() {
            self.upload_soon();
        }
    }

    fn receive(&mut self, loaded: Loaded) {
        if let (Some(display), Some(feed)) = (&mut self.display, &mut self.feed) {
            feed.deliver(loaded, &mut display.renderer);
            self.upload_soon();
        }
    }

    fn upload_soon(&mut self) {
        if self.timers.upload.is_none() {
            self.timers.upload = Some(self.handle.after(4, Self::upload));
        }
    }

    /// Streaming goes on between frames, and in a tab that is hidden and gets none.
    fn upload(&mut self) {
        self.timers.upload = None;
        // An upload would hold up the page until a slow device has finished its frame.
        if self.display.as_ref().is_some_and(Display::is_drawing) {
            return self.upload_soon();
        }
        self.plan();
        let Some(display) = &self.display else {
            return;
        };
        // Uploads keep their staging copies until something is submitted.
        display.gpu.queue.submit([]);
        if display.renderer.outstanding() == 0 {
            self.redraw();
        } else if self.timers.lazy_frame.is_none() {
            let wait = if display.gpu.smooths {
                STREAMING_MS
            } else {
                SLOW_STREAMING_MS
            };
            self.timers.lazy_frame = Some(self.handle.after(wait, Self::redraw));
        }
    }

    fn show_busy(&mut self) {
        let timers = &self.timers;
        let is_busy = !self.has_failed
            && (self
                .display
                .as_ref()
                .is_none_or(|display| display.renderer.outstanding() > 0)
                || timers.frame.is_some()
                || timers.upload.is_some()
                || timers.end_of_flash.is_some()
                || self.walk.is_under_way());
        if std::mem::replace(&mut self.is_busy, is_busy) != is_busy {
            self.root
                .set_attribute("aria-busy", &is_busy.to_string())
                .ok();
        }
    }
}
