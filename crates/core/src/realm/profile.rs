//! Boils a spawn's rows down to what decides who sees it, so that equal spawns are judged once
//! (`Creature::Create`, `Creature::LoadCreaturesAddon`, `GameObject::Create`).

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::changes::{Change, SpawnChange};
use super::form::Form;
use super::{Absence, Gated, Realm};
use crate::shift::mask_phases;
use crate::world::extras::Proviso;
use crate::world::{Invisibility, Origin, Script, Spawn, Template};
use crate::{EventId, PhaseId, PhaseKind, PhaseShift, SpawnKind, TemplateId, Truth};

const SPIRIT_HEALER_OR_GUIDE: u32 = 0x4000 | 0x8000;
const TYPE_VISIBLE_TO_GHOSTS: u32 = 0x2;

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
    /// Whether it is a creature, not a game object.
    pub is_creature: bool,
    /// Whether only phases hide it, as they do a transport.
    pub always_shown: bool,
    /// The conditions that a player must meet to see it, if there are any.
    pub conditions: Option<Gated>,
    /// Whether the dead see it as well as the living.
    pub seen_by_ghosts: bool,
    /// Whether it is in the world, if it starts despawned or a script despawns it.
    pub spawned: Option<Truth>,
    /// Whether others than GMs see it, if a script or the server's code hides it.
    pub shown: Option<Truth>,
    /// Whether it is or may be in stealth.
    pub stealthed: bool,
    /// Invisibility that a script may give it or take from it.
    pub doubtful_invisibility: Vec<Invisibility>,
    /// On a server that asks it, the types of invisibility that it has or detects.
    pub detects: Vec<u32>,
    /// Shifts that combat or the like can give it. They can reveal it, and do not hide it.
    pub provoked_shifts: Vec<PhaseShift>,
    /// Whether code may put it in any phase.
    pub any_phase: bool,
    /// Whether one of its rows holds a value in a column that is not known.
    pub unread: bool,
    /// Every form that it can take, by entry or difficulty, where those differ in who sees them.
    pub variants: Vec<Variant>,
    /// Its personal phase, of whose holders each has a copy of it.
    pub personal: Option<PhaseId>,
    #[doc(hidden)]
    pub provisos: Vec<Arc<Proviso>>,
}

/// One form of a spawn.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Variant {
    /// A bit for each difficulty in which it can take this form.
    pub difficulties: u32,
    /// What decides who sees it then.
    pub profile: Profile,
}

impl Realm {
    /// The rows of [`World::scripts`](crate::World::scripts) by which a spawn changes its own phases.
    /// Rows for its guid replace its entry's.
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

    /// What decides who sees a spawn.
    pub fn profile(&self, spawn: &Spawn) -> Profile {
        self.profile_after(spawn, &[])
    }

    /// The same, after what scripts have done to it in a session.
    pub(crate) fn profile_after(&self, spawn: &Spawn, changes: &[SpawnChange]) -> Profile {
        let mut profile = self.form(spawn, spawn.template(), changes);
        if !self.behaviour().filters_spawns() || profile.absence.is_some() {
            return profile;
        }
        let row = self.world.templates.get(&spawn.template());
        if row.is_none_or(|row| row.difficulty_entries == [0; 3])
            && self.entries(spawn).count() == 1
        {
            return profile;
        }
        let mut variants = Vec::new();
        for entry in self.entries(spawn) {
            let spawn = Spawn {
                entry: entry.entry,
                ..*spawn
            };
            for (difficulties, template) in self.templates_by_difficulty(&spawn) {
                let is_first = variants.is_empty();
                let profile = if is_first {
                    profile.clone()
                } else {
                    self.form(&spawn, template, changes)
                };
                variants.push(Variant {
                    difficulties,
                    profile,
                });
            }
        }
        if variants.iter().any(|variant| variant.profile != profile) {
            profile.variants = variants;
        }
        profile
    }

    /// The template that a spawn takes its flags from on each difficulty (`Creature::InitEntry`).
    fn templates_by_difficulty(&self, spawn: &Spawn) -> Vec<(u32, TemplateId)> {
        let own = spawn.template();
        let others = self
            .world
            .templates
            .get(&own)
            .map_or([0; 3], |row| row.difficulty_entries);
        let mut templates = alloc::vec![(u32::MAX, own)];
        for difficulty in 1..4_usize {
            let mut tried = [difficulty, difficulty.saturating_sub(2)]
                .into_iter()
                .filter(|&tried| tried > 0);
            let other = tried.find_map(|tried| {
                Some(TemplateId {
                    entry: others[tried - 1],
                    ..own
                })
                .filter(|id| id.entry != 0 && self.world.templates.contains_key(id))
            });
            if let Some(other) = other {
                templates[0].0 &= !(1 << difficulty);
                templates.push((1 << difficulty, other));
            }
        }
        templates
    }

    /// The rows from which a spawn's profile is read.
    #[doc(hidden)]
    pub fn profile_rows(&self, spawn: &Spawn) -> impl Iterator<Item = Origin> + use<> {
        let template = self
            .world
            .templates
            .get(&spawn.template())
            .map(|row| row.origin);
        let links = self.event_links(spawn).next().map(|link| link.origin);
        let pool = self
            .world
            .pool_members
            .get(&spawn.id)
            .map(|member| member.origin);
        let group = self
            .world
            .spawn_groups
            .get(&spawn.id)
            .map(|group| group.origin);
        [
            Some(spawn.origin),
            template,
            self.addon(spawn).map(|addon| addon.origin),
            links,
            pool,
            group,
        ]
        .into_iter()
        .flatten()
    }

    /// The profile of a spawn whose flags and addon are those of `flags_from`.
    fn form(&self, spawn: &Spawn, flags_from: TemplateId, changes: &[SpawnChange]) -> Profile {
        let template = self.world.templates.get(&flags_from);
        let own = match flags_from == spawn.template() {
            true => template,
            false => self.world.templates.get(&spawn.template()),
        };
        let mut profile = Profile {
            absence: self.absence(spawn, own),
            is_creature: spawn.id.kind == SpawnKind::Creature,
            unread: self.options.is_guess
                || !self.world.unread.columns().is_empty()
                    && self.profile_rows(spawn).any(|row| self.is_unread(row)),
            ..Profile::default()
        };
        profile.shift = if self.behaviour().uses_masks() {
            Some(self.held_shift(mask_phases(spawn.phase_mask), 0))
        } else {
            self.spawn_shift(spawn.use_flags, spawn.phase, spawn.group)
        };
        let mut all_changes = self.standing_changes(spawn);
        let mut addon = None;
        if self.behaviour().filters_spawns() {
            self.read_presence(spawn, &mut profile);
            if let Some(template) = template {
                self.read_template(spawn, template, &mut profile);
            }
            addon = (self.world.spawn_addons.get(&spawn.id))
                .or_else(|| self.world.template_addons.get(&flags_from));
        }
        if spawn.id.guid >= crate::Session::FIRST_SUMMON && self.spawn(spawn.id).is_none() {
            // A summon has only just come, so its script has not sent it away yet.
            all_changes.retain(|made| made.change != Change::Spawned(false));
        }
        let inherited = changes
            .iter()
            .filter(|made| matches!(made.change, Change::Shift(_)));
        all_changes.splice(..0, inherited.cloned());
        all_changes.extend(
            changes
                .iter()
                .filter(|made| !matches!(made.change, Change::Shift(_)))
                .cloned(),
        );
        Form::new(self, profile, addon).after(&all_changes)
    }

    fn read_presence(&self, spawn: &Spawn, profile: &mut Profile) {
        profile.difficulties = spawn.spawn_mask;
        profile.events = self
            .event_links(spawn)
            .map(|link| (link.event, link.removes))
            .collect();
        let provisos = self
            .world
            .extras
            .provisos
            .get(&spawn.id)
            .into_iter()
            .flatten();
        profile.provisos = provisos.map(|(proviso, _)| proviso.clone()).collect();
        let is_personal = |shift: &PhaseShift| shift.phases == [(spawn.phase, PhaseKind::Personal)];
        if self.behaviour().shifts.has_personal_spawns
            && profile.shift.as_ref().is_some_and(is_personal)
        {
            profile.personal = Some(spawn.phase);
        }
        profile.pooled = self.is_left_to_chance(spawn);
        profile.manual = self
            .world
            .spawn_groups
            .get(&spawn.id)
            .is_some_and(|group| group.manual);
        if !profile.is_creature && spawn.respawn_seconds < 0 {
            profile.spawned = Some(Truth::Unknown);
        }
        let lists = [spawn.id.guid, 0].map(|guid| Gated::Sight(spawn.template(), guid));
        profile.conditions = lists
            .into_iter()
            .find(|&list| !self.conditions(list).is_empty());
        profile.ghost_only = spawn.npc_flags & SPIRIT_HEALER_OR_GUIDE != 0;
    }

    fn read_template(&self, spawn: &Spawn, template: &Template, profile: &mut Profile) {
        let rules = self.behaviour().sight;
        if profile.is_creature {
            profile.ghost_only |= template.extra_flags & rules.ghost_flag != 0
                || spawn.npc_flags == 0 && template.npc_flags & SPIRIT_HEALER_OR_GUIDE != 0;
            profile.seen_by_ghosts = template.type_flags & TYPE_VISIBLE_TO_GHOSTS != 0;
            if rules.gm_only_entry == Some(spawn.entry)
                || template.extra_flags & rules.gm_only_flag != 0
            {
                profile.shown = Some(Truth::No);
            }
        } else {
            profile.always_shown = rules.always_shown_types.contains(&template.object_type);
            profile.invisibility.extend(template.trap_invisibility());
            profile.stealthed = template.is_stealthed_trap();
            profile.shown = template.is_server_only(&rules).then_some(Truth::No);
        }
    }
}
