//! Whether a server puts a spawn row into the world at all, and from how far it shows it.

use super::Realm;
use crate::world::{Addon, EventLink, Pool, PoolMember, Spawn, Table, Template};
use crate::{MAP_HALF_SIZE, SpawnKind, TemplateId};

/// How many pools may lie in one another, which ends a cycle of them.
const MAX_NESTING: usize = 8;
/// The yards of each `visibilityDistanceType` from 1.
const DISTANCES: [f32; 5] = [25.0, 50.0, 200.0, 400.0, 533.0];

/// Why a server does not spawn a row at all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Absence {
    /// Its entry has no template.
    NoTemplate,
    /// The server spawns no game objects from the database.
    NoGameObjects,
    /// Its `id2` or `id3` has no template, or it has only the third.
    BadOtherEntry,
    /// Its entry stands in for another on a higher difficulty.
    DifficultyEntry,
    /// Its map is not in Map.dbc.
    UnknownMap,
    /// It stands outside the map.
    BadPosition,
    /// Its rotation is out of range.
    BadRotation,
    /// Its state is not one that a game object has.
    BadState,
    /// Its template's type is not one that a game object has.
    BadType,
    /// Its template has no model, or one that the client's table lacks.
    NoModel,
    /// It is a game object that is never sent, even to a GM.
    ServerOnly,
}

impl Realm {
    /// The addon row that applies to a spawn: its own, else its template's.
    pub fn addon(&self, spawn: &Spawn) -> Option<&Addon> {
        self.world
            .spawn_addons
            .get(&spawn.id)
            .or_else(|| self.world.template_addons.get(&spawn.template()))
    }

    /// The events that a spawn is tied to, directly or through its pools.
    pub fn event_links(&self, spawn: &Spawn) -> impl Iterator<Item = &EventLink> {
        let own = self.world.event_links.get(&spawn.id).into_iter().flatten();
        own.chain(
            self.pools_of(spawn)
                .filter_map(|(_, pool)| pool?.event.as_ref()),
        )
    }

    /// How far away a spawn is shown, if not as far as its map's others (`WorldObject::GetSightRange`).
    pub fn own_range(&self, spawn: &Spawn) -> Option<f32> {
        let distance_type = self.addon(spawn)?.distance_type as usize;
        DISTANCES.get(distance_type.checked_sub(1)?).copied()
    }

    /// The entries among which the server picks for a spawn (`Creature::GetRandomId`).
    pub fn entries(&self, spawn: &Spawn) -> impl Iterator<Item = TemplateId> + Clone + use<> {
        let others = if self.behaviour().sight.picks_among_entries {
            spawn.other_entries
        } else {
            [0; 2]
        };
        let kind = spawn.id.kind;
        let listed = self.world.extras.entry_choices.get(&spawn.id).cloned();
        // The first of a list is the spawn's own.
        let listed = listed
            .into_iter()
            .flat_map(|all| (1..all.len()).map(move |at| all[at]));
        [spawn.entry]
            .into_iter()
            .chain(others.into_iter().filter(|&entry| entry != 0))
            .chain(listed)
            .map(move |entry| TemplateId { kind, entry })
    }

    /// `ObjectMgr::LoadCreatures` and `LoadGameobjects`, `Creature::InitEntry`, `GameObject::Create`.
    pub(super) fn absence(&self, spawn: &Spawn, template: Option<&Template>) -> Option<Absence> {
        let is_creature = spawn.id.kind == SpawnKind::Creature;
        let is_full = self.behaviour().filters_spawns();
        let table = if is_creature {
            Table::CreatureTemplates
        } else {
            Table::GameObjectTemplates
        };
        let lacks = |id| self.world.has_all(table) && !self.world.templates.contains_key(&id);
        let point = spawn.location.point;
        if !is_creature && !is_full {
            return Some(Absence::NoGameObjects);
        }
        if template.is_none() && self.world.has_all(table) {
            return Some(Absence::NoTemplate);
        }
        if !is_full {
            return None;
        }
        let skips_second = self.behaviour().sight.picks_among_entries
            && matches!(spawn.other_entries, [0, 1..=u32::MAX]);
        if self.entries(spawn).skip(1).any(lacks) || skips_second {
            Some(Absence::BadOtherEntry)
        } else if self
            .entries(spawn)
            .any(|id| self.spawns.difficulty_entries.contains(&id))
        {
            Some(Absence::DifficultyEntry)
        } else if self.lacks_map(spawn.location.map) {
            Some(Absence::UnknownMap)
        } else if [point.x, point.y, point.z]
            .iter()
            .any(|axis| axis.abs() > MAP_HALF_SIZE - 0.5)
        {
            Some(Absence::BadPosition)
        } else if is_creature {
            (self.world.has_all(Table::CreatureModels) && template?.displays == [0; 4])
                .then_some(Absence::NoModel)
        } else {
            self.object_absence(spawn, template)
        }
    }

    fn object_absence(&self, spawn: &Spawn, template: Option<&Template>) -> Option<Absence> {
        const LAST_STATE: u8 = 2;
        const TRANSPORT: u32 = 11;
        if spawn.bad_rotation {
            return Some(Absence::BadRotation);
        }
        let template = template?;
        let (display, rules) = (template.displays[0], &self.behaviour().sight);
        let needs_model =
            (rules.sent_without_model).is_some_and(|types| !types.contains(&template.object_type));
        if spawn.state > LAST_STATE && template.object_type != TRANSPORT {
            Some(Absence::BadState)
        } else if template.object_type > rules.last_object_type {
            Some(Absence::BadType)
        } else if display != 0
            && self.world.has_all(Table::ObjectDisplays)
            && !self.world.object_displays.contains(&display)
        {
            Some(Absence::NoModel)
        } else {
            (template.is_server_only(rules) && !rules.gm_sees_server_only
                || needs_model && template.lacks_display)
                .then_some(Absence::ServerOnly)
        }
    }

    /// A pool spawns all its members if it has room for them and none has a chance of its own
    /// (`PoolGroup::SpawnObject`).
    pub(super) fn is_left_to_chance(&self, spawn: &Spawn) -> bool {
        self.pools_of(spawn).any(|(member, pool)| {
            let size = self
                .spawns
                .pool_sizes
                .get(&member.pool)
                .copied()
                .unwrap_or_default();
            let is_rolled = size.has_chances && (size.members > 1 || member.chance < 100.0);
            pool.is_none_or(|pool| {
                pool.limit < size.members || is_rolled || pool.nested && pool.mother.is_none()
            })
        })
    }

    /// Its membership of a pool, then that pool's of another, and so on.
    fn pools_of(
        &self,
        spawn: &Spawn,
    ) -> impl Iterator<Item = (&PoolMember, Option<&Pool>)> + use<'_> {
        let own = self.world.pool_members.get(&spawn.id);
        let members = core::iter::successors(own, |member| {
            self.world.pools.get(&member.pool)?.mother.as_ref()
        });
        members
            .take(MAX_NESTING)
            .map(|member| (member, self.world.pools.get(&member.pool)))
    }
}
