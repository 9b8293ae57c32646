//! Regions in which lint goes by the formulas alone. A session reads all of an area's rows, so
//! playing each of the quests of an area with hundreds would take quadratic time.

use std::collections::BTreeMap;

use phasescope_core::world::Origin;
use phasescope_core::{Phasing, QuestId, Truth};

use super::{AreaRow, Reachability, Region};
use crate::logic::{Formula, Indexed};

/// Sight that reads no more facts than this is always played.
const PLAYED_BREADTH: usize = 128;

/// The rows of `conditions` that read each quest.
pub(super) type QuestRows = BTreeMap<QuestId, Vec<Origin>>;

impl Reachability {
    /// Whether `sight` is too broad to play, in a region where playing could tell nothing more.
    pub fn is_left_to_proof(&self, region: Region, sight: &Indexed) -> bool {
        sight.breadth() > PLAYED_BREADTH
            && self
                .plain_rows
                .get(region, || self.find_plain_rows(region))
                .is_some()
    }

    /// The conditions that read a quest, in such a region.
    pub fn rows_reading(&self, region: Region, quest: QuestId) -> Vec<Origin> {
        let rows = self.plain_rows.get(region, || self.find_plain_rows(region));
        rows.iter()
            .filter_map(|rows| rows.get(&quest))
            .flatten()
            .copied()
            .collect()
    }

    /// `None` unless only `phase_area` rows apply, each for certain, and they read nothing but facts.
    fn find_plain_rows(&self, region: Region) -> Option<QuestRows> {
        let realm = &self.realm;
        let phasing = Phasing::login(realm, &region.player(realm));
        let is_certain = phasing
            .area_checks()
            .iter()
            .all(|check| check.applies != Truth::Unknown);
        (region.area.is_some() && is_certain).then_some(())?;
        let mut rows = QuestRows::new();
        for row in self.area_rows(region) {
            let reads_facts =
                (row.condition(realm).leaves().iter()).all(|leaf| matches!(leaf, Formula::Is(_)));
            (reads_facts && matches!(row, AreaRow::PhaseArea(_))).then_some(())?;
            for &at in realm.conditions(row.gated(realm)) {
                for quest in Formula::conditions(realm, &[at]).quests() {
                    rows.entry(quest)
                        .or_default()
                        .push(realm.world().conditions[at].origin);
                }
            }
        }
        Some(rows)
    }
}
