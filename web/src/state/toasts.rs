//! Short messages over the map, and copying, which ends in one.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use phasescope_engine::api::Text;

use super::{App, Modal};
use crate::browser::output;

const MOST_SHOWN: usize = 3;

#[derive(Clone, PartialEq)]
pub struct Toast {
    pub text: Rc<Text>,
    pub is_trouble: bool,
}

impl App {
    pub fn say(&self, text: impl Into<Text>) {
        self.toast(text.into(), false);
    }

    pub fn complain(&self, text: impl Into<Text>) {
        self.toast(text.into(), true);
    }

    pub fn dismiss(&self, toast: &Toast) {
        self.toasts
            .update(|toasts| toasts.retain(|other| !Rc::ptr_eq(&other.text, &toast.text)));
    }

    fn toast(&self, text: Text, is_trouble: bool) {
        let toast = Toast {
            text: Rc::new(text),
            is_trouble,
        };
        self.toasts.update(|toasts| {
            toasts.retain(|other| *other != toast);
            toasts.push(toast.clone());
            toasts.drain(..toasts.len().saturating_sub(MOST_SHOWN));
        });
        let (app, milliseconds) = (self.clone(), if is_trouble { 12_000 } else { 5000 });
        Timeout::new(milliseconds, move || app.dismiss(&toast)).forget();
    }

    /// `what` names the text, as in "Copied the link".
    pub fn copy(&self, what: &'static str, text: String) {
        self.spawn(|app| async move {
            match output::copy(&text).await {
                true => app.say(format!("Copied {what}.")),
                false => app.modal.set(Some(Modal::Copy(text))),
            }
            Ok(())
        });
    }
}
