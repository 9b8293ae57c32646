//! Chooses the names to show: the selected one and the near ones, as many as fit without overlap.

use std::cmp::Reverse;
use std::rc::Rc;

use glam::Vec2;

use super::Plan;
use super::pick::Handle;
use crate::Presence;
use crate::space::{Ray, Window};

const MOST_LABELS: usize = 28;
const MOST_CANDIDATES: usize = 80;
/// A name shows where a yard fills this much of the picture's height: about 85 yards away.
const NAME_SCALE: f32 = 0.012;
/// Quest givers, triggers and players are named from this many times as far.
const LANDMARK_REACH: f32 = 2.5;
const HEIGHT: f32 = 16.0;

/// A name for the host to write over the picture, in a font about 11 CSS pixels high.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub text: Rc<str>,
    /// The middle of its lower edge, in CSS pixels.
    pub at: Vec2,
    pub presence: Presence,
    pub is_selected: bool,
}

impl Label {
    /// The room that it takes, generously.
    fn extent(&self) -> Window {
        let width = |letter: char| match letter {
            'A'..='Z' | 'm' | 'w' => 8.5,
            '\u{2e80}'.. => 12.0,
            _ => 6.2,
        };
        let half_width = self.text.chars().map(width).sum::<f32>() / 2.0 + 4.0;
        Window {
            min: self.at - Vec2::new(half_width, HEIGHT),
            max: self.at + Vec2::X * half_width,
        }
    }
}

impl Plan {
    pub fn labels(&self) -> Vec<Label> {
        let is_selected =
            |handle: &Handle| handle.target.is_some() && handle.target == self.view.selected;
        let picture = Window {
            min: Vec2::ZERO,
            max: self.lens.size,
        };
        let mut candidates: Vec<_> = (self.handles.iter())
            .filter(|handle| is_selected(handle) || self.is_near(handle))
            .filter(|handle| picture.holds(handle.marker.place.truncate()))
            .collect();
        candidates.sort_by_key(|one| {
            (
                !is_selected(one),
                Reverse(one.presence),
                one.distance as u32,
            )
        });

        let (mut labels, mut taken) = (Vec::new(), Vec::<Window>::new());
        for handle in candidates.into_iter().take(MOST_CANDIDATES) {
            let gap = handle.marker.radius * 1.3 + if is_selected(handle) { 6.0 } else { 1.0 };
            let label = Label {
                text: handle.name.clone(),
                at: (handle.marker.place.truncate() - Vec2::Y * gap).round(),
                presence: handle.presence,
                is_selected: is_selected(handle),
            };
            let extent = label.extent();
            let has_room = labels.len() < MOST_LABELS
                && taken
                    .iter()
                    .all(|other| other.intersection(extent).is_none());
            if has_room && !label.text.is_empty() && (label.is_selected || self.is_in_sight(handle))
            {
                taken.push(extent);
                labels.push(label);
            }
        }
        labels
    }

    fn is_near(&self, handle: &Handle) -> bool {
        let reach = if handle.is_landmark {
            LANDMARK_REACH
        } else {
            1.0
        };
        self.lens.scale_at(handle.distance) * reach > NAME_SCALE
    }

    fn is_in_sight(&self, handle: &Handle) -> bool {
        let ray = Ray::new(self.lens.eye, handle.anchor - self.lens.eye);
        self.lens.span.is_some() || self.surroundings.cast(ray, 0.97).is_none()
    }
}
