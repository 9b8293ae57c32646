//! The packet captures that are open. Only a worker of this page reads their files.

use phasescope_core::Location;
use phasescope_engine::api::{Capture, CaptureForm, Failure, capture_form, is_capture_name};
use yew::AttrValue;

use super::{App, Signal, Tab};
use crate::browser::intake::{self, Item};
use crate::link::Call;

/// How much of a file is looked at to tell whether it is a capture.
const HEAD_BYTES: usize = 16 << 10;
/// The pixels that the tab needs for its lanes and its list.
const LEAST_HEIGHT: i32 = 280;

#[derive(Default)]
pub struct Captures {
    pub files: Signal<Vec<Capture>>,
    /// Whom to follow in a log with several players at once.
    pub player: Signal<Option<u32>>,
    pub infers: Signal<bool>,
    /// The objects that have no row, to mark on the map.
    pub strays: Signal<Vec<(AttrValue, Location)>>,
}

impl App {
    /// Splits off the captures. An archive, or the parser's SQL once it is edited, is one only for an open Capture tab.
    pub(super) async fn sift_captures(&self, items: Vec<Item>) -> (Vec<Item>, Vec<Item>) {
        let layout = self.layout.get();
        let is_invited = layout.tab == Tab::Capture && layout.bottom > 0;
        let (mut captures, mut others) = (Vec::new(), Vec::new());
        for item in items {
            let is_any = |endings: &[&str]| endings.iter().any(|ending| item.is_file_of(ending));
            let is_capture = if item.is_folder {
                false
            } else if is_capture_name(&item.source.name) {
                true
            } else if is_any(&[".txt", ".log", ".sql"]) {
                let head = intake::head(&item.source, HEAD_BYTES).await;
                let has = |words| String::from_utf8_lossy(&head).contains(words);
                match capture_form(&head) {
                    Some(CaptureForm::Sql) => {
                        has("SET_VALUE_MANUALLY_HERE")
                            || is_invited && (has("(@CGUID+") || has("(@OGUID+"))
                    }
                    form => form.is_some() && !item.is_file_of(".sql"),
                }
            } else {
                is_any(&[".txt.gz", ".txt.xz"])
                    || is_invited && is_any(&[".zip", ".7z", ".tar.gz", ".tar.xz"])
            };
            if is_capture {
                &mut captures
            } else {
                &mut others
            }
            .push(item);
        }
        (captures, others)
    }

    /// One with the name of an open one takes its place.
    pub(super) async fn add_captures(&self, items: Vec<Item>) -> Result<(), Failure> {
        self.show_task("Reading the capture");
        let call = Call::Read(items.into_iter().map(|item| item.source).collect());
        let on_progress = self.on(|app, progress| app.loading.set(Some(progress)));
        let Some(reply) = self.cancellable(self.work(call, on_progress)).await else {
            return Ok(());
        };
        let added: Vec<Capture> = reply?.decode()?;
        self.captures.files.update(|files| {
            files.retain(|old| added.iter().all(|new| new.name != old.name));
            files.extend(added);
        });
        self.captures.player.settle(None);
        self.show_tab(Tab::Capture);
        self.arrange(|layout, _| layout.bottom = layout.bottom.max(LEAST_HEIGHT));
        Ok(())
    }

    pub fn open_demo_capture(&self) {
        let item = Item::of_text(
            phasescope_demo::capture::NAME,
            &phasescope_demo::capture::text(),
        );
        self.spawn_load(|app| async move { app.add_captures(vec![item]).await });
    }

    pub fn close_captures(&self) {
        self.captures.files.set(Vec::new());
    }
}
