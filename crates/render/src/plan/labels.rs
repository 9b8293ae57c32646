//! Chooses the names to show: the selected one and the near ones, as many as fit without overlap.

use std::cmp::Reverse;
use std::rc::Rc;

use glam::Vec2;

use super::Plan;
use super::pick::Handle;
use crate::Presence;
use crate::space::{Ray, Window};

/// Square CSS pixels of picture for each name.
const ROOM_PER_LABEL: f32 = 24_000.0;
const MOST_CANDIDATES: usize = 100;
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

        let most_labels = (self.lens.size.element_product() / ROOM_PER_LABEL) as usize;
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
            let has_room = labels.len() < most_labels
                && picture.intersection(extent) == Some(extent)
                && taken
                    .iter()
                    .all(|other| other.intersection(extent).is_none());
            if !label.text.is_empty()
                && (label.is_selected || (has_room && self.is_in_sight(handle)))
            {
                taken.push(extent);
                labels.push(label);
            }
        }
        labels
    }

    /// From above, the picture's height stands in for the distance.
    fn is_near(&self, handle: &Handle) -> bool {
        self.lens.span.map_or(handle.distance, |span| span / 2.0) < handle.name_reach
    }

    fn is_in_sight(&self, handle: &Handle) -> bool {
        let ray = Ray::new(self.lens.eye, handle.anchor - self.lens.eye);
        self.lens.span.is_some() || self.surroundings.cast(ray, 0.97).is_none()
    }
}
