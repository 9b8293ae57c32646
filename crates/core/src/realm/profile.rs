//! Boils a spawn's rows down to what decides who sees it, so that equal spawns are judged once.

use alloc::vec::Vec;

use super::Realm;
use crate::behaviour::{PhaseModel, SpawnRules};
use crate::shift::mask_phases;
use crate::world::{Addon, EventLink, Invisibility, Script, ScriptAction, Spawn, Table, Template};
use crate::{EventId, PhaseId, PhaseShift, SpawnKind};

const EXTRA_TRIGGER: u32 = 0x80;
const EXTRA_GHOST_ONLY: u32 = 0x400;
const NOT_SELECTABLE: u32 = 0x0200_0000;
/// The model that shows nothing.
const INVISIBLE_DISPLAY: u32 = 11686;
/// What TrinityCore shows a GM for a trigger with no visible model.
const GM_TRIGGER_DISPLAY: u32 = 17519;

/// Why a server does not spawn a row at all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Absence {
    /// Its entry has no template.
    NoTemplate,
    /// Firelands spawns no game objects from the database.
    NoGameObjects,
}

/// Everything about a spawn that a verdict depends on.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Profile {
    /// Why it is never spawned, if so.
    pub absence: Option<Absence>,
    /// Its shift; `None` when that depends on a group whose members are not loaded.
    pub shift: Option<PhaseShift>,
    /// Other shifts that its own scripts can give it.
    pub scripted_shifts: Vec<PhaseShift>,
    /// A bit per difficulty that it spawns in; `None` when nothing filters by difficulty.
    pub difficulties: Option<u32>,
    /// Events that it comes with (false) or leaves for (true).
    pub events: Vec<(EventId, bool)>,
    /// Whether a pool picks at random if it is there.
    pub pooled: bool,
    /// Whether its spawn group waits for a script.
    pub manual: bool,
    /// Whether only the dead see it.
    pub ghost_only: bool,
    /// The invisibility that it has, one entry per type.
    pub invisibility: Vec<Invisibility>,
    /// Whether it has an aura whose effects are not loaded, and could be an invisibility.
    pub unknown_aura: bool,
}

/// The model and unit flags that a client is sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Appearance {
    /// The display id; 0 when no loaded row has one.
    pub display: u32,
    /// The unit flags.
    pub unit_flags: u32,
}

impl Appearance {
    /// Whether the player can click it.
    pub fn selectable(self) -> bool {
        self.unit_flags & NOT_SELECTABLE == 0
    }
}

impl Template {
    /// Whether it is a trigger NPC, which exists for scripts and has no body for players.
    pub fn is_trigger(&self) -> bool {
        self.extra_flags & EXTRA_TRIGGER != 0
    }
}

impl Realm {
    /// The addon row that applies to a spawn: its own, else its template's.
    pub fn addon(&self, spawn: &Spawn) -> Option<&Addon> {
        self.world
            .spawn_addons
            .get(&spawn.id)
            .or_else(|| self.world.template_addons.get(&spawn.template()))
    }

    /// The events that a spawn is tied to, directly or through its pool.
    pub fn event_links(&self, spawn: &Spawn) -> impl Iterator<Item = &EventLink> {
        let pool = self
            .world
            .pool_members
            .get(&spawn.id)
            .and_then(|member| self.world.pools.get(&member.pool));
        let own = self.world.event_links.get(&spawn.id).into_iter().flatten();
        own.chain(pool.and_then(|pool| pool.event.as_ref()))
    }

    /// The script rows by which a spawn changes its own phases. Rows for its guid replace its entry's.
    pub fn own_phase_scripts(&self, spawn: &Spawn) -> impl Iterator<Item = &Script> {
        let rows = |owner| self.spawns.scripts.get((spawn.id.kind, owner));
        let own = rows(-i64::from(spawn.id.guid));
        let rows = if own.is_empty() {
            rows(i64::from(spawn.entry))
        } else {
            own
        };
        rows.iter().map(|&row| &self.world.scripts[row])
    }

    /// What a client is sent for a spawn.
    pub fn appearance(&self, spawn: &Spawn, gm: bool) -> Appearance {
        let unlisted = Template::default();
        let template = self
            .world
            .templates
            .get(&spawn.template())
            .unwrap_or(&unlisted);
        let mut models = template
            .displays
            .into_iter()
            .filter(|&display| display != 0);
        let own = Some(spawn.display).filter(|&display| display != 0);
        let display = match self.behaviour().spawns {
            _ if !template.is_trigger() => own.or(models.next()).unwrap_or(0),
            SpawnRules::EveryCreature if gm => own.or(models.next()).unwrap_or(0),
            SpawnRules::EveryCreature => INVISIBLE_DISPLAY,
            _ if gm => models
                .find(|&display| display != INVISIBLE_DISPLAY)
                .unwrap_or(GM_TRIGGER_DISPLAY),
            _ => own.unwrap_or(INVISIBLE_DISPLAY),
        };
        let stored = if spawn.unit_flags == 0 {
            template.unit_flags
        } else {
            spawn.unit_flags
        };
        Appearance {
            display,
            unit_flags: if gm { stored & !NOT_SELECTABLE } else { stored },
        }
    }

    /// What decides who sees a spawn.
    pub fn profile(&self, spawn: &Spawn) -> Profile {
        let template = self.world.templates.get(&spawn.template());
        let mut profile = Profile {
            absence: self.absence(spawn, template),
            ..Profile::default()
        };
        profile.shift = match self.behaviour().phases {
            PhaseModel::Mask => Some(self.held_shift(mask_phases(spawn.phase_mask), 0)),
            _ => self.spawn_shift(spawn.use_flags, spawn.phase, spawn.group),
        };

        if !self.behaviour().filters_spawns() {
            return profile;
        }
        profile.difficulties = spawn.spawn_mask;
        profile.events = self
            .event_links(spawn)
            .map(|link| (link.event, link.removes))
            .collect();
        profile.pooled = self.is_left_to_chance(spawn);
        profile.manual = self
            .world
            .spawn_groups
            .get(&spawn.id)
            .is_some_and(|group| group.manual);
        profile.ghost_only =
            template.is_some_and(|template| template.extra_flags & EXTRA_GHOST_ONLY != 0);
        if let Some(addon) = self.addon(spawn) {
            self.apply_addon(addon, &mut profile);
        }
        if let Some(shift) = &profile.shift {
            let shifts = self
                .own_phase_scripts(spawn)
                .map(|script| self.after_script(shift, script));
            profile.scripted_shifts = shifts.filter(|scripted| scripted != shift).collect();
        }
        profile
    }

    fn absence(&self, spawn: &Spawn, template: Option<&Template>) -> Option<Absence> {
        let table = match spawn.id.kind {
            SpawnKind::Creature => Table::CreatureTemplates,
            SpawnKind::GameObject if !self.behaviour().filters_spawns() => {
                return Some(Absence::NoGameObjects);
            }
            SpawnKind::GameObject => Table::GameObjectTemplates,
        };
        (template.is_none() && self.world.has_all(table)).then_some(Absence::NoTemplate)
    }

    /// A pool with room for all its members spawns them all.
    fn is_left_to_chance(&self, spawn: &Spawn) -> bool {
        let Some(member) = self.world.pool_members.get(&spawn.id) else {
            return false;
        };
        let members = self
            .spawns
            .pool_sizes
            .get(&member.pool)
            .copied()
            .unwrap_or(0);
        self.world
            .pools
            .get(&member.pool)
            .is_none_or(|pool| pool.nested || pool.limit < members)
    }

    fn apply_addon(&self, addon: &Addon, profile: &mut Profile) {
        let effects = addon
            .auras
            .iter()
            .filter_map(|&spell| self.effects(spell))
            .flatten();
        let from_auras = effects.filter_map(|effect| effect.invisibility());
        profile.invisibility = sum_by_type(addon.invisibility.into_iter().chain(from_auras));
        profile.unknown_aura = addon
            .auras
            .iter()
            .any(|&spell| self.effects(spell).is_none());

        let granted = addon
            .auras
            .iter()
            .flat_map(|&spell| self.phase_effects(spell));
        let granted: Vec<PhaseId> = granted
            .flat_map(|(_, effect)| effect.phases().to_vec())
            .collect();
        if let Some(shift) = profile.shift.as_mut().filter(|_| !granted.is_empty()) {
            // A phase aura replaces a mask, and adds to a shift.
            let kept = shift.ids().filter(|_| !self.behaviour().uses_masks());
            *shift = self.held_shift(kept.chain(granted), shift.flags);
        }
    }

    fn after_script(&self, shift: &PhaseShift, script: &Script) -> PhaseShift {
        let (phases, add): (Vec<PhaseId>, bool) = match script.action {
            ScriptAction::Phase(mask, _) if self.behaviour().uses_masks() => {
                return self.held_shift(mask_phases(mask.0), 0);
            }
            ScriptAction::Phase(phase, add) => (alloc::vec![phase], add),
            ScriptAction::Group(group, add) if !self.behaviour().uses_masks() => (
                self.group(group)
                    .into_iter()
                    .flatten()
                    .map(|member| member.phase)
                    .collect(),
                add,
            ),
            _ => return shift.clone(),
        };
        let others = shift.ids().filter(|phase| !phases.contains(phase));
        self.held_shift(
            others.chain(phases.iter().copied().filter(|_| add)),
            shift.flags,
        )
    }
}

/// Servers add up the auras of one type.
fn sum_by_type(all: impl Iterator<Item = Invisibility>) -> Vec<Invisibility> {
    let mut totals: Vec<Invisibility> = Vec::new();
    for one in all {
        match totals.iter_mut().find(|total| total.kind == one.kind) {
            Some(total) => total.value = total.value.saturating_add(one.value),
            None => totals.push(one),
        }
    }
    totals
}
