//! Reports a walk to the page one step at a time.
//!
//! The figure moves at once, but a step is sent only when the one before has come back. So no
//! trigger is stepped over, and no step from before a teleport can undo it.

use std::collections::VecDeque;

use phasescope_render::Player;

use super::Step;

/// Yards between two reports.
const SPACING: f32 = 0.9;
/// A step that the page has not answered in this many seconds is taken to be refused.
pub const PATIENCE: f64 = 3.0;

#[derive(Default)]
pub struct Walk {
    queue: VecDeque<Step>,
    /// The step that has not come back yet, and when it was sent.
    awaited: Option<(Player, f64)>,
    /// The last step to be queued, while the keys are held.
    latest: Option<Player>,
}

/// What a new place from the page turns out to be.
#[derive(Debug, PartialEq)]
pub enum Answer {
    /// A step that the figure has already left behind.
    Overtaken,
    /// The end of the walk, or a jump.
    Final,
}

fn is_same_spot(a: Player, b: Player) -> bool {
    a.position
        .truncate()
        .abs_diff_eq(b.position.truncate(), 0.02)
}

impl Walk {
    pub fn pass(&mut self, player: Player) {
        if self
            .latest
            .is_none_or(|latest| latest.position.distance(player.position) >= SPACING)
        {
            self.latest = Some(player);
            self.queue.push_back(Step {
                player,
                is_last: false,
            });
        }
    }

    pub fn stop(&mut self, player: Player) {
        if self.latest.take().is_some() {
            self.queue.push_back(Step {
                player,
                is_last: true,
            });
        }
    }

    /// The step to send now, given where the page has the player.
    pub fn next(&mut self, known: Player, now: f64) -> Option<Step> {
        self.awaited.take_if(|(_, sent)| now - *sent >= PATIENCE);
        if self.awaited.is_some() {
            return None;
        }
        let step = self.queue.pop_front()?;
        // A step that goes nowhere may change nothing, and then nothing comes back.
        self.awaited = (step.player != known).then_some((step.player, now));
        Some(step)
    }

    /// A jump ends the walk.
    pub fn hear(&mut self, player: Player) -> Answer {
        let is_echo = self
            .awaited
            .take()
            .is_some_and(|(sent, _)| is_same_spot(sent, player));
        if is_echo && self.is_under_way() {
            return Answer::Overtaken;
        }
        *self = Self::default();
        Answer::Final
    }

    pub fn is_under_way(&self) -> bool {
        self.latest.is_some() || self.awaited.is_some() || !self.queue.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use phasescope_render::Vec3;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn at(x: f32) -> Player {
        Player {
            position: Vec3::X * x,
            facing: 0.0,
        }
    }

    #[wasm_bindgen_test]
    fn steps_wait_their_turn_and_a_teleport_drops_the_rest() {
        let mut walk = Walk::default();
        [1.0, 1.2, 2.0, 3.0]
            .into_iter()
            .for_each(|x| walk.pass(at(x)));
        assert_eq!(walk.next(at(0.0), 0.0).unwrap().player, at(1.0));
        assert_eq!(walk.next(at(0.0), 0.1), None);
        assert_eq!(walk.hear(at(1.0)), Answer::Overtaken);
        assert_eq!(walk.next(at(1.0), 0.2).unwrap().player, at(2.0));
        assert_eq!(walk.hear(at(500.0)), Answer::Final);
        assert!(!walk.is_under_way());
    }
}
