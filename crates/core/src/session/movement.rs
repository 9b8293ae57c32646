//! Going, walking and teleporting, and the triggers that these set off.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::f32::consts::TAU;

use super::footing::Height;
use super::scripts::Parties;
use super::step::{Setting, Step, Unit};
use super::{Arrival, Session};
use crate::portal::SMART_TRIGGER;
use crate::smart::{Cue, TRIGGER_SCRIPT};
use crate::world::Trigger;
use crate::{
    CommandError, Event, Location, MapId, Point, PortalGate, Realm, Spot, TriggerId, TriggerRules,
    Truth, check_portal,
};

/// How far apart a walk reads the ground. Triggers are tested on the whole line between.
const STRIDE: f32 = 2.0;
/// A line lies in one area this far, at least, where there is no ground to read.
const BLIND_STRIDE: f32 = 30.0;

/// A teleport of more yards than this interrupts auras, on some servers.
const FAR: f32 = 100.0;

impl Session {
    pub(super) fn enter(&mut self, map: MapId) -> Result<(), CommandError> {
        let entrance = self.entrance(self.check_map(map)?)?;
        self.arrive(&entrance, true);
        self.look_for_triggers_on_arrival();
        Ok(())
    }

    pub(super) fn travel(&mut self, to: Arrival) {
        self.arrive(&to, false);
        self.look_for_triggers_on_arrival();
    }

    pub(super) fn go(&mut self, to: Arrival) {
        self.arrive(&to, false);
        self.cross(self.stance.point, self.stance.point);
    }

    pub(super) fn walk(&mut self, to: Spot) {
        let start = self.stance.point;
        let end = Point::new(to.x, to.y, to.z.unwrap_or(start.z));
        if start.horizontal_distance(end) > 0.0 {
            let facing = libm::atan2f(end.y - start.y, end.x - start.x);
            self.stance.orientation = if facing < 0.0 { facing + TAU } else { facing };
        }
        // Someone whose height is unknown is taken to walk level with the given end.
        let start = Point {
            z: if self.knows_height() { start.z } else { end.z },
            ..start
        };
        let mut follows_floor = false;
        let (length, mut walked) = (start.horizontal_distance(end), 0.0);
        loop {
            follows_floor |= to.z.is_none() && self.is_on_floor();
            let from = if walked == 0.0 {
                start
            } else {
                self.stance.point
            };
            let blind = self.probe(from.x, from.y, None) == crate::Footing::NotLoaded;
            walked += if blind { BLIND_STRIDE } else { STRIDE };
            let mut next = if walked < length {
                start.towards(end, walked / length)
            } else {
                end
            };
            if follows_floor {
                next.z = self.floor_near(next.x, next.y, from.z).unwrap_or(from.z);
            }
            if self.knows_height() || to.z.is_some() {
                self.stance.height = Height::Exact;
            }
            if self.cross(from, next) || self.sent_to.is_some() {
                return;
            }
            self.stance.point = next;
            let area = self.player.area;
            self.moved(false);
            if walked >= length {
                return;
            } else if self.player.area != area {
                self.publish();
            }
        }
    }

    /// Moves the player at once. Another map is always loaded; the same one only with `reload`.
    pub(super) fn arrive(&mut self, to: &Arrival, reload: bool) {
        let new_map = reload || to.map != self.player.map;
        let interrupts = self.realm.behaviour().interrupts;
        if new_map {
            self.interrupt(interrupts.map_change);
        } else if self
            .stance
            .point
            .horizontal_distance(Point::new(to.spot.x, to.spot.y, 0.0))
            > FAR
        {
            self.interrupt(interrupts.far_teleport);
        }
        self.stand(to);
        if new_map {
            self.stance.inside.clear();
            self.load_map();
            self.phasing.leave_terrain();
        }
        self.moved(new_map);
        if new_map {
            self.phasing.map_changed(&self.realm, &self.player);
            self.follow_terrain();
        }
    }

    /// Under TrinityCore's convention a trigger waits for the player to leave and come back.
    /// Under open-realm's it fires at once, as one that the server places does, so teleports can chain.
    pub(super) fn look_for_triggers_on_arrival(&mut self) {
        let realm = self.realm.clone();
        let mut fired: Vec<TriggerId> = self.outbox.iter().filter_map(fired_trigger).collect();
        loop {
            let holding = self
                .nearby(&realm)
                .filter(|one| self.knows_height() && realm.volume(one).contains(self.stance.point));
            let holding: Vec<&Trigger> = holding.collect();
            self.stance.inside = holding.iter().map(|trigger| trigger.id).collect();
            let teleports: Vec<_> = holding
                .into_iter()
                .filter(|one| realm.teleport(one.id).is_some())
                .collect();
            self.outbox.extend(
                teleports
                    .iter()
                    .map(|one| Event::ArrivedInside { trigger: one.id }),
            );
            let at_once = realm.options().triggers == TriggerRules::OpenRealm;
            let Some(next) = teleports
                .iter()
                .find(|one| at_once || realm.placed_trigger(one.id).is_some())
            else {
                return;
            };
            if fired.contains(&next.id) {
                return self.outbox.push(Event::Loop { triggers: fired });
            }
            fired.push(next.id);
            if !self.set_off(next, self.stance.point) {
                return;
            }
        }
    }

    /// Sets off the triggers that a line enters, in order. Returns whether one teleported.
    fn cross(&mut self, from: Point, to: Point) -> bool {
        let realm = self.realm.clone();
        let level = |point: Point, trigger: &Trigger| Point {
            z: if self.knows_height() {
                point.z
            } else {
                trigger.centre.z
            },
            ..point
        };
        let mut entered = Vec::new();
        let mut inside = alloc::collections::BTreeSet::new();
        for trigger in self.nearby(&realm) {
            let (volume, from, to) = (
                realm.volume(trigger),
                level(from, trigger),
                level(to, trigger),
            );
            let Some(fraction) = volume.entry(from, to) else {
                continue;
            };
            if !self.stance.inside.contains(&trigger.id) {
                entered.push((fraction, from.towards(to, fraction), trigger));
            }
            inside.extend(volume.contains(to).then_some(trigger.id));
        }
        self.stance.inside = inside;
        entered.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, point, trigger) in entered {
            if !self.knows_height() && realm.teleport(trigger.id).is_some() {
                self.notice(format!("No terrain is loaded here, so the player is taken to be level with trigger {}.", trigger.id));
            }
            if self.set_off(trigger, point) {
                self.look_for_triggers_on_arrival();
                return true;
            }
        }
        false
    }

    /// The player is in `trigger` at `point`. Returns whether it teleported them.
    fn set_off(&mut self, trigger: &Trigger, point: Point) -> bool {
        let open_realm = self.realm.options().triggers == TriggerRules::OpenRealm;
        if !open_realm && self.run_trigger_script(trigger, point) {
            return false;
        }
        let Some(target): Option<Location> = self.realm.teleport(trigger.id).map(|row| row.target)
        else {
            self.outbox.extend((!open_realm).then_some(Event::Trigger {
                trigger: trigger.id,
            }));
            return false;
        };
        let mut checks = check_portal(&self.realm, &self.player, &self.phasing, point, trigger);
        // The point is on the boundary, where rounding could put it outside again.
        checks.retain(|check| !matches!(check.gate, PortalGate::Inside(_)));
        let truth = Truth::all(checks.iter().map(|check| check.truth));
        let unmet = checks
            .iter()
            .filter(|check| check.truth == truth)
            .map(|check| check.gate.to_string());
        let reason = unmet.collect::<Vec<String>>().join("; ");
        self.outbox.push(match truth {
            Truth::Yes => Event::Teleport {
                trigger: trigger.id,
                target,
            },
            Truth::Unknown => Event::Undecided {
                trigger: trigger.id,
                reason,
            },
            Truth::No => Event::Refused {
                trigger: Some(trigger.id),
                reason,
            },
        });
        if truth.is_yes() {
            self.arrive(&target.into(), open_realm);
        }
        truth.is_yes()
    }

    /// `SmartTrigger::OnTrigger`. Returns whether the script has certainly ended the trigger's handling.
    fn run_trigger_script(&mut self, trigger: &Trigger, point: Point) -> bool {
        let realm = self.realm.clone();
        let rows = realm.script(TRIGGER_SCRIPT, trigger.id.0.into());
        if rows.is_empty() {
            return false;
        }
        let checks = check_portal(&realm, &self.player, &self.phasing, point, trigger);
        let Some(script) = checks.iter().position(|check| matches!(&check.gate, PortalGate::Script(name) if name == SMART_TRIGGER && check.truth.is_no())) else { return false };
        let earlier = checks[..script]
            .iter()
            .filter(|check| !matches!(check.gate, PortalGate::Inside(_)));
        let reached = Truth::all(earlier.map(|check| check.truth));
        if reached.is_yes() {
            self.outbox.push(Event::Trigger {
                trigger: trigger.id,
            });
        }
        let parties = Parties {
            owner: Unit::Stranger,
            invoker: Some(Unit::Player),
        };
        let own = core::mem::replace(&mut self.stance.point, point);
        self.fire_rows(
            rows,
            Cue::Trigger,
            parties,
            Step::first(Setting::Here).then(reached),
        );
        self.stance.point = own;
        reached.is_yes()
    }

    /// The triggers of the player's map and, for TrinityCore, of its active terrain swaps.
    fn nearby<'a>(&self, realm: &'a Realm) -> impl Iterator<Item = &'a Trigger> + use<'a> {
        let mut maps = alloc::vec![self.player.map];
        if realm.options().triggers == TriggerRules::Trinity {
            maps.extend(self.phasing.visible_maps());
        }
        maps.into_iter().flat_map(|map| realm.triggers_on(map))
    }
}

fn fired_trigger(event: &Event) -> Option<TriggerId> {
    match event {
        Event::Teleport { trigger, .. } => Some(*trigger),
        _ => None,
    }
}
