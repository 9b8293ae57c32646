//! Remembers when each cohort's presence last changed, so that the change can be shown.

use std::rc::Rc;

use crate::{Cohort, Crowd, Presence, View};

const FADE_SECONDS: f64 = 0.9;

#[derive(Default)]
pub struct Fades {
    crowd: Crowd,
    cohorts: Rc<[Cohort]>,
    /// For each cohort, what it was before its last change, and when that was.
    changes: Vec<Option<(Presence, f64)>>,
}

/// A change that is being shown.
#[derive(Clone, Copy)]
pub struct Fade {
    pub from: Presence,
    /// From 0 to 1.
    pub progress: f32,
}

impl Fades {
    pub fn update(&mut self, view: &View) {
        if self.crowd != view.crowd || self.cohorts.len() != view.cohorts.len() {
            self.changes = vec![None; view.cohorts.len()];
        } else if !Rc::ptr_eq(&self.cohorts, &view.cohorts) {
            let pairs = self.cohorts.iter().zip(view.cohorts.iter());
            for (change, (old, new)) in self.changes.iter_mut().zip(pairs) {
                if old.presence != new.presence {
                    *change = Some((old.presence, view.time));
                }
            }
        }
        (self.crowd, self.cohorts) = (view.crowd.clone(), view.cohorts.clone());
    }

    pub fn of(&self, view: &View, cohort: u32) -> Option<Fade> {
        let (from, start) = (*self.changes.get(cohort as usize)?)?;
        let progress = view.progress(start, FADE_SECONDS)?;
        Some(Fade { from, progress })
    }
}
