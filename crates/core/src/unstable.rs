//! What Phasescope's own crates need beyond the library's interface. Anything here, and any method
//! marked `#[doc(hidden)]`, may change in any release.

pub use crate::behaviour::*;
pub use crate::clause::Clause;
pub use crate::effect::{Deed, Lands};
pub use crate::fact::RANKS;
pub use crate::phasing::scripted::ScriptedPhases;
pub use crate::portal::SMART_TRIGGER;
pub use crate::realm::changes::{Change, Made, SpawnChange};
pub use crate::realm::lifetimes::Bounds;
pub use crate::realm::objects::ObjectUse;
pub use crate::realm::offers::Demands;
pub use crate::realm::scripts::Owner;
pub use crate::smart::*;
pub use crate::volume::Outline;
pub use crate::world::code::{
    CallKind, CallTarget, CodeCall, CodeId, CodeIndex, CodeSite, CodeTables,
};
pub use crate::world::content::{Content, Goal, ItemDrop, Movement, PathId, Waypoint};
pub use crate::world::extras::*;
pub use crate::world::unread::{UnreadColumn, UnreadColumns};
