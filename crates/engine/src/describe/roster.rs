//! The verdict on every spawn and summon of the player's map.

use std::collections::BTreeMap;

use phasescope_core::{Cohort, Session, SpawnId, SpawnKind, Verdict};

use crate::api::Tally;

pub struct Roster<'a> {
    cohorts: &'a [Cohort],
    verdicts: Vec<Verdict>,
    /// Summons, and spawns that a script has set apart from their cohorts.
    exceptions: BTreeMap<SpawnId, Verdict>,
}

impl<'a> Roster<'a> {
    pub fn of(session: &'a Session) -> Self {
        Self {
            cohorts: session.realm().cohorts(session.player().map),
            verdicts: session.verdicts(),
            exceptions: session.exceptions().into_iter().collect(),
        }
    }

    /// Each guid of one kind, in no order.
    pub fn guids(&self, kind: SpawnKind) -> impl Iterator<Item = (u32, Verdict)> {
        let cohorts = self.cohorts.iter().zip(&self.verdicts);
        let exceptions = self
            .exceptions
            .iter()
            .filter(move |(id, _)| id.kind == kind);
        cohorts
            .filter(move |(cohort, _)| cohort.kind == kind)
            .flat_map(|(cohort, &verdict)| cohort.guids.iter().map(move |&guid| (guid, verdict)))
            .filter(move |&(guid, _)| !self.exceptions.contains_key(&SpawnId { kind, guid }))
            .chain(exceptions.map(|(id, &verdict)| (id.guid, verdict)))
    }

    pub fn tally(&self, kind: SpawnKind) -> Tally {
        let mut tally = Tally::default();
        for (_, verdict) in self.guids(kind) {
            *match verdict {
                Verdict::Visible => &mut tally.visible,
                Verdict::Hidden => &mut tally.hidden,
                Verdict::Undetermined => &mut tally.undetermined,
            } += 1;
        }
        tally
    }

    /// In the order of [`Contents::cohorts`](crate::api::Contents::cohorts).
    pub fn into_verdicts(mut self) -> Vec<Verdict> {
        self.verdicts.extend(self.exceptions.into_values());
        self.verdicts
    }
}
