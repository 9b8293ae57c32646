//! The engine's view of the player and the map, in the form that the viewport draws.

use std::collections::HashSet;
use std::rc::Rc;

use phasescope_core::{SpawnId, SpawnKind, TriggerId, Verdict};
use phasescope_engine::api::{CohortView, Contents, Marker, Subject, View};
use phasescope_render::{Cohort, Crowd, Player, Target, Trigger};
pub use phasescope_staging::standing_at;
use phasescope_staging::{cohorts, crowd, triggers};

use crate::viewport::Flash;

/// A view with the contents that its verdicts belong to.
#[derive(Clone)]
pub struct Scene {
    pub view: View,
    pub contents: Rc<Contents>,
    pub crowd: Crowd,
    pub cohorts: Rc<[Cohort]>,
    pub triggers: Rc<[Trigger]>,
    /// As the viewport last reported it, while the player has not been moved since.
    pub player: Player,
    pub flash: Option<Flash>,
    /// How many creatures appeared and vanished, the last time that any did on this map.
    pub change: Option<(usize, usize)>,
}

impl Scene {
    /// What has not changed since `before` is shared with it, which the viewport relies on.
    pub fn new(view: View, contents: Rc<Contents>, before: Option<&Self>) -> Self {
        let player = &view.player;
        let same_map = before.filter(|before| Rc::ptr_eq(&before.contents, &contents));
        let same = |test: &dyn Fn(&View) -> bool| same_map.filter(|before| test(&before.view));
        Self {
            crowd: same(&|old| old.player.gm == player.gm).map_or_else(
                || crowd(&contents, player.gm),
                |before| before.crowd.clone(),
            ),
            cohorts: same(&|old| old.verdicts == view.verdicts).map_or_else(
                || cohorts(&contents, &view),
                |before| before.cohorts.clone(),
            ),
            triggers: same(&|old| old.player.visible_maps == player.visible_maps).map_or_else(
                || triggers(&contents, &view),
                |before| before.triggers.clone(),
            ),
            player: before
                .filter(|before| before.view.player.location == player.location)
                .map_or_else(|| standing_at(player.location), |before| before.player),
            flash: before.and_then(|before| before.flash),
            change: before
                .filter(|before| before.contents.base == contents.base)
                .and_then(|before| before.change_to(&view, &contents).or(before.change)),
            view,
            contents,
        }
    }

    fn change_to(&self, view: &View, contents: &Contents) -> Option<(usize, usize)> {
        if self.contents.revision == contents.revision && self.view.verdicts == view.verdicts {
            return None;
        }
        let (before, after) = (
            visible_creatures((&self.view, &self.contents), (view, contents)),
            visible_creatures((view, contents), (&self.view, &self.contents)),
        );
        let change = (
            after.difference(&before).count(),
            before.difference(&after).count(),
        );
        (change != (0, 0)).then_some(change)
    }

    pub fn subject(&self, target: Target) -> Option<Subject> {
        match target {
            Target::Spawn(index) => self.spawn_ids().nth(index).map(Subject::from),
            Target::Trigger(id) => Some(TriggerId(id).into()),
        }
    }

    pub fn target(&self, subject: Subject) -> Option<Target> {
        if let Subject::Trigger(id) = subject {
            return Some(Target::Trigger(id.0));
        }
        let spawn = subject.spawn()?;
        self.spawn_ids()
            .position(|id| id == spawn)
            .map(Target::Spawn)
    }

    /// In the order of the crowd.
    fn spawn_ids(&self) -> impl Iterator<Item = SpawnId> {
        self.contents.cohorts.iter().flat_map(|cohort| {
            let id = |&Marker(guid, ..): &Marker| SpawnId {
                kind: cohort.kind,
                guid,
            };
            cohort.markers.iter().map(id)
        })
    }
}

/// Leaves out the cohorts that `other` shows too, since a map has tens of thousands of creatures.
fn visible_creatures(own: (&View, &Contents), other: (&View, &Contents)) -> HashSet<u32> {
    let is_shown_alike = |at: usize, cohort: &CohortView| {
        shown(other, at).is_some_and(|other| std::ptr::eq(other, cohort) || other == cohort)
    };
    (0..own.1.cohorts.len())
        .filter_map(|at| shown(own, at).filter(|cohort| !is_shown_alike(at, cohort)))
        .filter(|cohort| cohort.kind == SpawnKind::Creature)
        .flat_map(|cohort| cohort.markers.iter().map(|marker| marker.0))
        .collect()
}

fn shown<'a>((view, contents): (&View, &'a Contents), at: usize) -> Option<&'a CohortView> {
    let is_visible = view.verdicts.get(at) == Some(&Verdict::Visible);
    contents.cohorts.get(at).filter(|_| is_visible)
}
