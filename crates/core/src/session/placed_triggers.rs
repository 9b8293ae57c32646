//! The auras of the triggers that a server places (`AreaTrigger::DoActions` and `UndoActions`).

use super::Session;
use super::casting::Cast;
use super::step::Step;
use crate::{AuraCause, PortalGate, Truth, check_portal};

impl Session {
    /// The server watches these all the time, so their auras follow the player however it came here.
    pub(super) fn follow_placed_triggers(&mut self) {
        let realm = self.realm.clone();
        if !realm.behaviour().places_triggers {
            return;
        }
        for placed in realm.world().extras.placed_triggers.values() {
            let (Some((spell, is_cast, origin)), trigger) = (placed.aura, &placed.trigger) else {
                continue;
            };
            let (cause, mut point) = (AuraCause::Interaction(origin), self.stance.point);
            if !self.knows_height() {
                point.z = trigger.centre.z;
            }
            let mut holds = Truth::No;
            if trigger.map == self.player.map && realm.volume(trigger).contains(point) {
                let checks = check_portal(&realm, &self.player, &self.phasing, point, trigger);
                let gates = checks.iter().filter(|check| {
                    !matches!(check.gate, PortalGate::Teleports | PortalGate::Script(_))
                });
                holds = Truth::all(gates.map(|check| check.truth))
                    & (Truth::Unknown | self.knows_height().into());
            }
            if holds.is_no() {
                if self.stance.acting.remove(&trigger.id) {
                    self.lose_aura(spell, Truth::Yes);
                }
            } else if self.stance.acting.insert(trigger.id) {
                match is_cast {
                    true => self.cast(Cast::own(spell, cause), Step::ROUTINE.then(holds)),
                    false => self.apply(spell, cause, Step::ROUTINE.then(holds)),
                }
            }
        }
    }
}
