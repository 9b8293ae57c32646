//! Questions that set the player up or move them on.

use phasescope_core::Spot;
use serde::{Deserialize, Serialize};

use super::Question;
use crate::api::{self, Explained, Failure, SavedSession, Subject, Update};
use crate::{Engine, Work, describe};

/// Replays a whole session, and skips the commands that fail. Undo, links and a change of rules
/// all come here.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Replay(pub SavedSession);

impl Question for Replay {
    type Answer = Update;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(engine.adopt(engine.project().clone(), Some(self.0)))
    }
}

/// Runs commands, as typed. If one fails, none has any effect.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run(pub Vec<String>);

impl Question for Run {
    type Answer = Update;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(engine.run(&self.0))
    }
}

/// One step of a walk by keyboard. Steps without events merge into one command.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stride(pub Spot);

impl Question for Stride {
    type Answer = Update;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(engine.stride(self.0))
    }
}

/// The present state, with nothing changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct View;

impl Question for View {
    type Answer = Update;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(Ok(engine.update(false, Vec::new())))
    }
}

/// Replays a whole session, and fails if any part of it does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct See(pub SavedSession);

impl Question for See {
    type Answer = api::See;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        Work::Done(engine.see(self.0))
    }
}

/// Does what [`See`] does, and explains one verdict. A player who was given no place stands
/// beside the subject.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Why {
    pub subject: Subject,
    pub from: SavedSession,
}

impl Question for Why {
    type Answer = Explained;

    fn start(self, engine: &mut Engine) -> Work<Self::Answer> {
        let Self { subject, mut from } = self;
        from.default_to_beside(subject, engine.session().realm());
        Work::Done(engine.see(from).map(|see| {
            let explanation = describe::inspect(engine, subject).and_then(|inspection| {
                inspection
                    .explanation
                    .ok_or_else(|| Failure::new("that has no verdict"))
            });
            Explained {
                see,
                subject,
                explanation,
            }
        }))
    }
}
