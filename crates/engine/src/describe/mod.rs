//! Turns a session and its project into the replies of the API.

mod actions;
mod answers;
mod catalogue;
mod columns;
mod contents;
mod gps;
mod inspect;
mod items;
mod log;
mod notices;
mod relevance;
mod roster;
mod scripted;
mod search;
mod view;

pub(crate) use answers::see;
pub(crate) use catalogue::{catalogue, row_source};
pub(crate) use contents::{contents, revision};
pub(crate) use gps::gps;
pub(crate) use inspect::{inspect, require_known};
pub(crate) use items::{SightItem, sight_items};
pub use log::Log;
pub use notices::notices;
pub(crate) use roster::Roster;
pub(crate) use search::search;
pub(crate) use view::view;

use phasescope_analysis::Subject;
use phasescope_core::Realm;

use crate::api::Named;

fn named<Id: Copy + Into<Subject>>(realm: &Realm, id: Id) -> Named<Id> {
    Named {
        id,
        name: id.into().name(realm).unwrap_or_default().to_owned(),
    }
}
