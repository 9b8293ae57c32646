//! Phasing and area-trigger rules of World of Warcraft server emulators.
//!
//! A [`World`] holds the loaded rows. A [`Realm`] is that world as one server loads it. A
//! [`Session`] is one player on it: a [`Command`] goes in, and [`Event`]s come out. Where the
//! loaded data cannot settle a question, the answer is [`Verdict::Undetermined`].
//!
//! ```
//! use std::sync::Arc;
//! use phasescope_core::world::{PhaseArea, World};
//! use phasescope_core::{AreaId, Login, NoGround, Options, PhaseId, Realm, Scope, Session};
//!
//! let mut row = PhaseArea::default();
//! (row.area, row.phase) = (AreaId(12), PhaseId(170));
//! let mut world = World::default();
//! world.phase_areas.push(row);
//!
//! let realm = Arc::new(Realm::new(Arc::new(world), Options::default()));
//! let (mut session, _) = Session::login(realm, Arc::new(NoGround), &Login::default(), Scope::Map)?;
//! session.run(&"area 12".parse()?)?;
//! assert!(session.phasing().shift().holds(PhaseId(170)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]
#![warn(missing_docs)]

extern crate alloc;

mod behaviour;
mod clause;
mod command;
mod condition;
mod effect;
mod error;
mod event;
mod fact;
mod geometry;
mod ground;
mod id;
mod packet;
mod phasing;
mod player;
mod portal;
mod realm;
mod rules;
mod session;
mod shift;
mod smart;
mod spelling;
mod test;
mod truth;
#[doc(hidden)]
pub mod unstable;
mod volume;
pub mod world;

pub use command::{Command, Spot};
pub use condition::{Holding, RowTrace, Trace};
pub use error::{CommandError, ParseError};
pub use event::{Event, Guids};
pub use fact::{Fact, FactKind};
pub use geometry::{Location, MAP_HALF_SIZE, Point, TILE_SIZE};
pub use ground::{AreaDoubt, Footing, Ground, NoGround, Probe, Reading};
pub use id::{
    AreaId, EventId, GroupId, MapId, PhaseId, QuestId, SpawnId, SpawnKind, SpellId, TemplateId,
    TriggerId,
};
pub use packet::{FieldValue, Packet, PacketError, PhaseMessage};
pub use phasing::{AreaCheck, Gate, Judgement, Phasing, SwapCheck, Wildcard};
pub use player::{ALLIANCE, Aura, AuraCause, HORDE, Player, QuestState, mask_allows, race_allows};
pub use portal::{PortalCheck, PortalGate, check_portal};
pub use realm::{
    Absence, Appearance, Cohort, DropReason, Dropped, DroppedRow, Fit, FitPart, Gated, Lifetime,
    Obstacle, PhaseEffect, Profile, Realm, Variant,
};
pub use rules::{Options, Rules, TriggerRules};
pub use session::{AreaSource, Login, Scope, Session, SharedGround, Summoned};
pub use shift::{DEFAULT_PHASE, PhaseKind, PhaseShift, Sight, SightRule, flag, mask_phases};
pub use test::Test;
pub use truth::{Truth, Verdict};
pub use volume::{COMBAT_REACH, Shape, Volume};
pub use world::World;
