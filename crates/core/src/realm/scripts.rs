//! The database's scripts, indexed by whose they are, whom they aim at and what leads to them.

#![allow(missing_docs)]

use alloc::vec::Vec;

use super::{Index, Realm};
use crate::smart::{CREATURE_SCRIPT, Cue, OBJECT_SCRIPT, TIMED_LIST, Target};
use crate::world::{
    CommandScript, GossipOption, Script, ScriptAction, SmartScript, Spawn, SpellClick,
};
use crate::{EventId, SpawnId, SpawnKind, SpellId, TemplateId, World};

/// No rule set changes these indexes, so realms of one world share them.
#[derive(Debug, Default)]
pub(super) struct Scripts {
    /// [`World::scripts`] as whole rows, where the world has no others.
    adopted: Vec<SmartScript>,
    by_owner: Index<(u32, i64)>,
    /// The rows that aim at a spawn, and those that aim at a template's spawns nearby.
    at_spawn: Index<SpawnId>,
    at_template: Index<TemplateId>,
    /// The rows that run a timed list.
    callers: Index<u32>,
    by_game_event: Index<EventId>,
    event_scripts: Index<u32>,
    spell_scripts: Index<u32>,
    clicks: Index<u32>,
    options: Index<u32>,
}

impl Scripts {
    pub(super) fn new(world: &World) -> Self {
        let mut scripts = Self::default();
        let adopted: Vec<_> = world.scripts.iter().zip(0..).map(adopt).collect();
        let rows = if world.smart_scripts.is_empty() {
            &adopted
        } else {
            &world.smart_scripts
        };
        for (index, row) in rows.iter().enumerate() {
            scripts.by_owner.add((row.source_type, row.owner), index);
            match row.whom() {
                Target::Spawn(spawn) => scripts.at_spawn.add(spawn, index),
                Target::Near(template, ..) => scripts.at_template.add(template, index),
                _ => {}
            }
            for list in row.lists() {
                scripts.callers.add(list, index);
            }
            if let Cue::GameEvent(event, _) = row.cue() {
                scripts.by_game_event.add(event, index);
            }
        }
        for own in scripts.by_owner.0.values_mut() {
            own.sort_by_key(|&row| rows[row].id);
        }
        scripts.adopted = adopted;
        scripts.event_scripts = Index::of(&world.event_scripts, |row| row.id);
        scripts.spell_scripts = Index::of(&world.spell_scripts, |row| row.id);
        scripts.clicks = Index::of(&world.spell_clicks, |row| row.entry);
        scripts.options = Index::of(&world.gossip_options, |row| row.menu);
        scripts
    }
}

/// A brief row has no event, so it is taken to run at any time.
fn adopt((brief, id): (&Script, u32)) -> SmartScript {
    let (action, first, second) = match brief.action {
        ScriptAction::Phase(phase, adds) => (44, phase.0, adds),
        ScriptAction::Group(group, adds) => (16, group.0, adds),
        ScriptAction::Cast(spell) => (11, spell.0, false),
        ScriptAction::Summon(TemplateId { kind, entry }) => (
            if kind == SpawnKind::Creature { 12 } else { 50 },
            entry,
            false,
        ),
    };
    SmartScript {
        source_type: brief.source_type,
        owner: brief.owner,
        id,
        event: 60,
        action,
        params: [first, second.into(), 0, 0, 0, 0],
        target: if brief.on_self { 1 } else { 7 },
        origin: brief.origin,
        ..SmartScript::default()
    }
}

fn source_type(kind: SpawnKind) -> u32 {
    match kind {
        SpawnKind::Creature => CREATURE_SCRIPT,
        SpawnKind::GameObject => OBJECT_SCRIPT,
    }
}

/// Whose script a row is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Spawn(SpawnId),
    Template(TemplateId),
}

impl SmartScript {
    /// The creature or game object whose row it is.
    #[doc(hidden)]
    pub fn whose(&self) -> Option<Owner> {
        let kind = [SpawnKind::Creature, SpawnKind::GameObject]
            .into_iter()
            .find(|&kind| source_type(kind) == self.source_type)?;
        let number = u32::try_from(self.owner.unsigned_abs()).ok()?;
        Some(if self.owner < 0 {
            Owner::Spawn(SpawnId { kind, guid: number })
        } else {
            Owner::Template(TemplateId {
                kind,
                entry: number,
            })
        })
    }
}

impl Realm {
    /// The `smart_scripts` rows that the server runs. Other methods give indexes into these.
    #[doc(hidden)]
    pub fn smart_rows(&self) -> &[SmartScript] {
        match &self.world.smart_scripts[..] {
            _ if !self.behaviour().runs_scripts => &[],
            [] => &self.scripts.adopted,
            rows => rows,
        }
    }

    /// The rows of one owner, by ascending id.
    #[doc(hidden)]
    pub fn script(&self, source_type: u32, owner: i64) -> &[usize] {
        self.if_run(self.scripts.by_owner.get((source_type, owner)))
    }

    /// The rows that a template's spawns run, unless they have their own.
    #[doc(hidden)]
    pub fn template_script(&self, template: TemplateId) -> &[usize] {
        self.script_as(template, template.entry.into())
    }

    fn script_as(&self, template: TemplateId, owner: i64) -> &[usize] {
        let rows = self.script(source_type(template.kind), owner);
        if rows.is_empty() || self.is_smart(template) {
            rows
        } else {
            &[]
        }
    }

    /// The rows that a spawn runs (`SmartScript::GetScript`).
    #[doc(hidden)]
    pub fn spawn_script(&self, spawn: &Spawn) -> impl Iterator<Item = usize> + Clone + use<'_> {
        let template = spawn.template();
        let own = self.script_as(template, -i64::from(spawn.id.guid));
        let adds = || {
            (self.world.templates.get(&template))
                .is_some_and(|row| row.extra_flags & self.behaviour().adds_scripts_flag != 0)
        };
        let shared = if own.is_empty() || self.behaviour().always_adds_scripts || adds() {
            self.template_script(template)
        } else {
            &[]
        };
        own.iter().chain(shared).copied()
    }

    /// The spawns that run a row.
    #[doc(hidden)]
    pub fn spawns_running(&self, row: usize) -> Vec<&Spawn> {
        let mut spawns: Vec<&Spawn> = match self.smart_rows()[row].whose() {
            Some(Owner::Spawn(id)) => self.spawn(id).into_iter().collect(),
            Some(Owner::Template(template)) => self.spawns_of(template).collect(),
            None => Vec::new(),
        };
        spawns.retain(|spawn| self.spawn_script(spawn).any(|own| own == row));
        spawns
    }

    /// The row that runs after this one.
    #[doc(hidden)]
    pub fn linked_row(&self, row: usize) -> Option<usize> {
        let rows = self.smart_rows();
        let SmartScript {
            source_type,
            owner,
            id,
            link,
            ..
        } = rows[row];
        if link == 0 || link == id {
            return None;
        }
        let mut own = self.script(source_type, owner).iter().copied();
        own.find(|&next| rows[next].id == link && rows[next].cue() == Cue::Link)
    }

    /// The rows with events of their own from which links and timed lists lead to `row`, or itself.
    #[doc(hidden)]
    pub fn first_rows(&self, row: usize) -> Vec<usize> {
        let rows = self.smart_rows();
        let (mut seen, mut first, mut next) = (alloc::vec![row], Vec::new(), 0);
        while let Some(&at) = seen.get(next) {
            next += 1;
            let SmartScript {
                source_type, owner, ..
            } = rows[at];
            let earlier: Vec<usize> = if source_type == TIMED_LIST {
                self.scripts.callers.get(owner as u32).to_vec()
            } else if rows[at].cue() == Cue::Link {
                let own = self.script(source_type, owner).iter().copied();
                own.filter(|&other| self.linked_row(other) == Some(at))
                    .collect()
            } else {
                first.push(at);
                continue;
            };
            for row in earlier {
                if !seen.contains(&row) {
                    seen.push(row);
                }
            }
        }
        first
    }

    /// The rows of others that aim at this spawn by its guid, and by its entry.
    pub(super) fn rows_aimed_at(&self, spawn: &Spawn) -> [&[usize]; 2] {
        [
            self.scripts.at_spawn.get(spawn.id),
            self.scripts.at_template.get(spawn.template()),
        ]
        .map(|rows| self.if_run(rows))
    }

    /// The rows that wait for a game event to start or end.
    #[doc(hidden)]
    pub fn game_event_rows(&self, event: EventId) -> &[usize] {
        self.if_run(self.scripts.by_game_event.get(event))
    }

    #[doc(hidden)]
    pub fn event_script(&self, id: u32) -> impl Iterator<Item = &CommandScript> {
        self.if_run(self.scripts.event_scripts.get(id))
            .iter()
            .map(|&row| &self.world.event_scripts[row])
    }

    #[doc(hidden)]
    pub fn spell_script(
        &self,
        spell: SpellId,
        effect: u32,
    ) -> impl Iterator<Item = &CommandScript> {
        let rows = self.if_run(self.scripts.spell_scripts.get(spell.0)).iter();
        rows.map(|&row| &self.world.spell_scripts[row])
            .filter(move |row| row.effect == effect)
    }

    #[doc(hidden)]
    pub fn spell_clicks(&self, entry: u32) -> impl Iterator<Item = &SpellClick> {
        self.if_run(self.scripts.clicks.get(entry))
            .iter()
            .map(|&row| &self.world.spell_clicks[row])
    }

    #[doc(hidden)]
    pub fn gossip_options(&self, menu: u32) -> impl Iterator<Item = &GossipOption> {
        self.scripts
            .options
            .get(menu)
            .iter()
            .map(|&row| &self.world.gossip_options[row])
    }

    /// The options that lead from a template's own menu to an option, which comes last.
    #[doc(hidden)]
    pub fn gossip_path(
        &self,
        template: TemplateId,
        menu: u32,
        option: u32,
    ) -> Option<Vec<&GossipOption>> {
        let last = self.gossip_options(menu).find(|row| row.id == option)?;
        let mut paths = alloc::vec![(
            self.world.templates.get(&template)?.own_menu(template.kind),
            Vec::new()
        )];
        let mut next = 0;
        while let Some((at, mut path)) = paths.get(next).cloned() {
            next += 1;
            if at == menu {
                path.push(last);
                return Some(path);
            }
            for row in self.gossip_options(at) {
                if row.next_menu != 0 && paths.iter().all(|(seen, _)| *seen != row.next_menu) {
                    paths.push((row.next_menu, [&path[..], &[row]].concat()));
                }
            }
        }
        None
    }

    fn if_run<'a>(&self, rows: &'a [usize]) -> &'a [usize] {
        if self.behaviour().runs_scripts {
            rows
        } else {
            &[]
        }
    }

    fn is_smart(&self, template: TemplateId) -> bool {
        let ai = self
            .world
            .templates
            .get(&template)
            .and_then(|row| row.ai.as_ref());
        ai.is_none_or(|ai| ai.starts_with("Smart"))
    }
}
