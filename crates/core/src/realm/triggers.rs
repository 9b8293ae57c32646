//! Area triggers and their teleports, as a server loads them.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{DropReason, DroppedRow, Index, Realm};
use crate::world::extras::PlacedTrigger;
use crate::world::{Table, Teleport, Trigger, TriggerUse};
use crate::{COMBAT_REACH, MapId, Point, TriggerId, TriggerRules, Volume};

#[derive(Debug, Default)]
pub(super) struct Triggers {
    /// The client's and those that the server places, if it places any.
    joined: Vec<Trigger>,
    by_id: BTreeMap<TriggerId, usize>,
    by_map: Index<MapId>,
    teleports: BTreeMap<TriggerId, usize>,
    uses: Index<TriggerId>,
}

impl Realm {
    /// The table that the server takes trigger volumes from, or the one that stands in for it.
    pub fn trigger_table(&self) -> Table {
        let prefers_sql =
            self.behaviour().triggers_from_sql || !self.world.has(Table::ClientTriggers);
        let from_sql = prefers_sql && self.world.has(Table::ServerTriggers);
        if from_sql {
            Table::ServerTriggers
        } else {
            Table::ClientTriggers
        }
    }

    /// Every trigger that the server knows.
    pub fn triggers(&self) -> &[Trigger] {
        match self.trigger_table() {
            _ if !self.triggers.joined.is_empty() => &self.triggers.joined,
            Table::ServerTriggers => &self.world.server_triggers,
            _ => &self.world.client_triggers,
        }
    }

    /// One trigger.
    pub fn trigger(&self, id: TriggerId) -> Option<&Trigger> {
        self.triggers
            .by_id
            .get(&id)
            .map(|&row| &self.triggers()[row])
    }

    /// The rest of a trigger that the server places by itself.
    #[doc(hidden)]
    pub fn placed_trigger(&self, id: TriggerId) -> Option<&PlacedTrigger> {
        let placed = self.world.extras.placed_triggers.get(&id);
        placed.filter(|_| self.behaviour().places_triggers)
    }

    /// The triggers of a map, in table order.
    pub fn triggers_on(&self, map: MapId) -> impl Iterator<Item = &Trigger> {
        let all = self.triggers();
        self.triggers.by_map.get(map).iter().map(|&row| &all[row])
    }

    /// The space in which a player of ordinary size sets off a trigger.
    pub fn volume(&self, trigger: &Trigger) -> Volume {
        Volume::new(trigger, self.options.triggers, COMBAT_REACH)
    }

    /// A trigger's teleport, unless it has none or the server drops it.
    pub fn teleport(&self, trigger: TriggerId) -> Option<&Teleport> {
        self.triggers
            .teleports
            .get(&trigger)
            .map(|&row| &self.world.teleports[row])
    }

    /// What else a trigger does.
    pub fn trigger_uses(&self, trigger: TriggerId) -> impl Iterator<Item = &TriggerUse> {
        self.triggers
            .uses
            .get(trigger)
            .iter()
            .map(|&row| &self.world.trigger_uses[row])
    }

    pub(super) fn load_triggers(&mut self) {
        let world = self.world.clone();
        if self.behaviour().places_triggers && !world.extras.placed_triggers.is_empty() {
            let placed = world
                .extras
                .placed_triggers
                .values()
                .map(|placed| placed.trigger);
            self.triggers.joined = self.triggers().iter().copied().chain(placed).collect();
        }
        let mut triggers = Triggers::default();
        for (index, trigger) in self.triggers().iter().enumerate() {
            triggers.by_id.insert(trigger.id, index);
            triggers.by_map.add(trigger.map, index);
        }
        for (index, row) in world.trigger_uses.iter().enumerate() {
            triggers.uses.add(row.trigger, index);
        }
        triggers.joined = core::mem::take(&mut self.triggers.joined);
        self.triggers = triggers;
        for (index, row) in world.teleports.iter().enumerate() {
            if self.keeps(DroppedRow::Teleport(index), self.teleport_fault(row)) {
                self.triggers.teleports.entry(row.trigger).or_insert(index);
            }
        }
    }

    fn teleport_fault(&self, row: &Teleport) -> Option<DropReason> {
        if self.world.has_all(self.trigger_table()) && self.trigger(row.trigger).is_none() {
            Some(DropReason::UnknownTrigger(row.trigger))
        } else if self.lacks_map(row.target.map) {
            Some(DropReason::UnknownMap(row.target.map))
        } else {
            let checked = self.options.triggers == TriggerRules::Trinity;
            (checked && row.target.point == Point::default()).then_some(DropReason::NoTarget)
        }
    }
}
