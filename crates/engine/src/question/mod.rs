//! All that can be asked of an [`Engine`]. Each question names the type of its answer.
//!
//! A new one is a struct here that implements [`Question`], and its name in
//! [`Request`]'s list.

mod capture;
mod checks;
mod lookup;
mod player;
mod story;

pub use capture::*;
pub use checks::*;
pub use lookup::*;
pub use player::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use story::*;

use crate::api::Request;
use crate::{Engine, Work};

pub trait Question: Into<Request> {
    type Answer: Serialize + DeserializeOwned + 'static;

    /// Answers it, or begins to.
    fn start(self, engine: &mut Engine) -> Work<Self::Answer>;
}
