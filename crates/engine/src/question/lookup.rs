//! Questions about the loaded data and the player's present state.

use phasescope_core::world::Citation;
use phasescope_core::{MapId, Spot};
use serde::{Deserialize, Serialize};

use super::Question;
use crate::api::{self, Hit, Inspection, RowSource, ScanReport, Subject};
use crate::{Engine, Work, describe};

/// The height and area of a point.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gps {
    pub map: MapId,
    pub at: Spot,
    /// Active terrain swaps.
    pub swaps: Vec<MapId>,
}

impl Question for Gps {
    type Answer = api::Gps;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        let realm = engine.session().realm();
        Work::Done(Ok(describe::gps(engine.project(), realm, &self)))
    }
}

/// The spawns and triggers of the player's map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Contents;

impl Question for Contents {
    type Answer = api::Contents;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(Ok(describe::contents(
            engine.session(),
            engine.base_revision(),
        )))
    }
}

/// What matches a name, an id or pasted coordinates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Search(pub String);

impl Question for Search {
    type Answer = Vec<Hit>;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(Ok(describe::search(engine.session(), &self.0)))
    }
}

/// All that the inspector shows of a subject.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Inspect(pub Subject);

impl Question for Inspect {
    type Answer = Inspection;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(describe::inspect(engine, self.0).map(|inspection| *inspection))
    }
}

/// A row's columns, and the lines that wrote it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source(pub Citation);

impl Question for Source {
    type Answer = RowSource;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(Ok(*describe::row_source(engine.project(), &self.0)))
    }
}

/// What is loaded. It changes with the sources and the rules.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Catalogue;

impl Question for Catalogue {
    type Answer = api::Catalogue;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        let realm = engine.session().realm();
        Work::Done(Ok(*describe::catalogue(engine.project(), realm)))
    }
}

/// Reads every client file whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scan;

impl Question for Scan {
    type Answer = ScanReport;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::running(crate::Scan::new(engine.project().files.clone()))
    }
}
