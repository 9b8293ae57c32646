//! What spells, scripts, objects and items bring about, indexed by the outcome.

use std::collections::BTreeMap;

use phasescope_core::unstable::{Action, Caster, Change, Deed, Lands, Owner, Target};
use phasescope_core::world::{CommandScript, Effect, Origin};
use phasescope_core::{Fact, PhaseId, Realm, SpawnId, SpawnKind, SpellId, TemplateId};

use super::Lead;

/// Something whose causes can be looked up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    /// The spell is cast, or its aura is added.
    Cast(SpellId),
    /// A script takes its aura from a player.
    Removal(SpellId),
    /// A script adds the phase to a player's (true), or takes it away.
    Phase(PhaseId, bool),
    Summon(TemplateId),
    /// A script changes who sees these spawns.
    Change(Owner),
    /// These rows of `event_scripts` start.
    Commands(u32),
    /// A script sets a field of a template's spawns to a value.
    Data(TemplateId, u32, u32),
}

/// The part that the player has to have in a cast.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Caster,
    Target,
    Any,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    Lead(Lead),
    /// A row of `smart_scripts`.
    Row(usize),
    Outcome(Outcome),
}

pub(super) struct Edge {
    pub cause: Cause,
    pub origin: Origin,
    /// The player's part in the cause, to be the outcome's caster and to be its target. `None`
    /// where the player cannot be.
    pub parts: [Option<Part>; 2],
}

const ANY: [Option<Part>; 2] = [Some(Part::Any); 2];

#[derive(Default)]
pub(super) struct Outcomes(pub BTreeMap<Outcome, Vec<Edge>>);

impl Part {
    /// The part in which an effect lands on the player.
    pub(super) fn hit_by(effect: &Effect) -> Self {
        match effect.lands() {
            Lands::Caster => Self::Caster,
            Lands::Target => Self::Target,
            _ => Self::Any,
        }
    }
}

impl Outcomes {
    pub fn new(realm: &Realm) -> Self {
        let mut outcomes = Self::default();
        if realm.behaviour().casts_spells() {
            outcomes.add_rows(realm);
            outcomes.add_spells(realm);
        }
        if realm.behaviour().runs_scripts {
            outcomes.add_usable(realm);
            outcomes.add_commands(realm);
            (0..realm.smart_rows().len()).for_each(|row| outcomes.add_smart_row(realm, row));
        }
        outcomes
    }

    fn add(&mut self, outcome: Outcome, cause: Cause, origin: Origin, parts: [Option<Part>; 2]) {
        if !matches!(outcome, Outcome::Cast(SpellId(0)) | Outcome::Commands(0)) {
            self.0.entry(outcome).or_default().push(Edge {
                cause,
                origin,
                parts,
            });
        }
    }

    fn add_rows(&mut self, realm: &Realm) {
        let world = realm.world();
        for index in realm.all_spell_rows() {
            let row = &world.spell_areas[index];
            if realm.autocasts(row) {
                self.add(
                    Outcome::Cast(row.spell),
                    Cause::Lead(Lead::Area(index)),
                    row.origin,
                    ANY,
                );
            }
        }
        for (&id, quest) in &world.quests {
            for (spell, state) in realm.quest_spells(id) {
                let origin = quest.origin.or(quest.addon_origin).unwrap_or_default();
                self.add(
                    Outcome::Cast(spell),
                    Cause::Lead(Lead::Quest(id, state)),
                    origin,
                    ANY,
                );
            }
        }
        for trigger in realm.triggers() {
            if let Some((spell, _, origin)) = realm
                .placed_trigger(trigger.id)
                .and_then(|placed| placed.aura)
            {
                self.add(
                    Outcome::Cast(spell),
                    Cause::Lead(Lead::Trigger(trigger.id)),
                    origin,
                    ANY,
                );
            }
        }
        for (&id, item) in &world.items {
            for &(spell, trigger) in &item.spells {
                let lead = match trigger {
                    0 => Lead::UseItem(id, None),
                    1 => Lead::Have(Fact::Equipped(id)),
                    5 => Lead::Have(Fact::Item(id)),
                    _ => Lead::Unplayed(None),
                };
                self.add(Outcome::Cast(spell), Cause::Lead(lead), item.origin, ANY);
            }
        }
    }

    fn add_spells(&mut self, realm: &Realm) {
        for &spell in realm.world().spells.keys() {
            for effect in realm.effects(spell).into_iter().flatten() {
                let hit = Some(Part::hit_by(effect));
                let (outcome, parts) = match (effect.deed(), effect.held_spell()) {
                    (Deed::Trigger(next), _) => (Outcome::Cast(next), [Some(Part::Caster), hit]),
                    (Deed::Force(next), _) => (Outcome::Cast(next), [hit, Some(Part::Any)]),
                    (Deed::Summon(template), _) => (Outcome::Summon(template), ANY),
                    (Deed::Event(id), _) => (Outcome::Commands(id), ANY),
                    (_, Some(next)) => (Outcome::Cast(next), [hit; 2]),
                    _ => continue,
                };
                self.add(
                    outcome,
                    Cause::Outcome(Outcome::Cast(spell)),
                    effect.origin,
                    parts,
                );
            }
        }
        for link in realm
            .world()
            .linked_spells
            .iter()
            .filter(|link| link.effect > 0)
        {
            let [first, next] =
                [link.trigger, link.effect].map(|id| Outcome::Cast(SpellId(id.unsigned_abs())));
            self.add(next, Cause::Outcome(first), link.origin, ANY);
        }
    }

    fn add_usable(&mut self, realm: &Realm) {
        let world = realm.world();
        for row in &world.spell_clicks {
            let owner = Owner::Template(TemplateId {
                kind: SpawnKind::Creature,
                entry: row.entry,
            });
            let parts = [1, 2].map(|flag| (row.flags & flag != 0).then_some(Part::Any));
            self.add(
                Outcome::Cast(row.spell),
                Cause::Lead(Lead::Click(owner)),
                row.origin,
                parts,
            );
        }
        for (&id, template) in world
            .templates
            .iter()
            .filter(|(id, _)| id.kind == SpawnKind::GameObject)
        {
            let (does, owner) = (template.object_use(), Owner::Template(id));
            let trap = world.templates.get(&TemplateId {
                entry: does.trap,
                ..id
            });
            let trap = trap.map(|trap| trap.trap_spell()).unwrap_or_default();
            for outcome in [
                Outcome::Cast(does.spell),
                Outcome::Cast(trap),
                Outcome::Commands(does.event),
            ] {
                self.add(
                    outcome,
                    Cause::Lead(Lead::Talk(owner)),
                    template.origin,
                    ANY,
                );
            }
            // A trap also goes off at whoever comes near.
            self.add(
                Outcome::Cast(template.trap_spell()),
                Cause::Lead(Lead::Unplayed(Some(owner))),
                template.origin,
                ANY,
            );
        }
        for row in &world.summons {
            let summoner = row.group.map(|group| Owner::Template(group.summoner));
            self.add(
                Outcome::Summon(row.template),
                Cause::Lead(Lead::Unplayed(summoner)),
                row.origin,
                ANY,
            );
        }
    }

    fn add_commands(&mut self, realm: &Realm) {
        let world = realm.world();
        let of_events = world
            .event_scripts
            .iter()
            .map(|row| (row, Outcome::Commands(row.id)));
        let of_spells = world
            .spell_scripts
            .iter()
            .map(|row| (row, Outcome::Cast(SpellId(row.id))));
        for (
            &CommandScript {
                command,
                values: [id, _],
                origin,
                ..
            },
            cause,
        ) in of_events.chain(of_spells)
        {
            let outcome = match command {
                9 => Outcome::Change(Owner::Spawn(SpawnId::gameobject(id))),
                10 => Outcome::Summon(TemplateId {
                    kind: SpawnKind::Creature,
                    entry: id,
                }),
                14 => Outcome::Removal(SpellId(id)),
                15 => Outcome::Cast(SpellId(id)),
                _ => continue,
            };
            self.add(outcome, Cause::Outcome(cause), origin, ANY);
        }
    }

    fn add_smart_row(&mut self, realm: &Realm, index: usize) {
        let row = &realm.smart_rows()[index];
        let (action, whom) = (row.does(realm.behaviour()), row.whom());
        let mut add = |outcome, is_caster: bool| {
            let parts = [is_caster, whom.may_be_player()].map(|may| may.then_some(Part::Any));
            self.add(outcome, Cause::Row(index), row.origin, parts);
        };
        let bears = |spell| {
            realm
                .effects(spell)
                .into_iter()
                .flatten()
                .any(Effect::bears_on_sight)
        };
        let mut changes_sight = false;
        match action {
            Action::Cast(spell, caster) => {
                let is_player = match caster {
                    Caster::Owner => false,
                    Caster::Invoker => true,
                    Caster::Target => whom.may_be_player(),
                    Caster::Other(target) => target.may_be_player(),
                };
                add(Outcome::Cast(spell), is_player);
                changes_sight = bears(spell);
            }
            Action::AddAura(spell) => {
                add(Outcome::Cast(spell), whom.may_be_player());
                changes_sight = bears(spell);
            }
            Action::RemoveAura(spell) => {
                if whom.may_be_player() {
                    add(Outcome::Removal(spell), false);
                }
                changes_sight = spell.0 == 0 || bears(spell);
            }
            Action::Change(change) => {
                if whom.may_be_player()
                    && let Some((phases, adds)) = change.phases(realm)
                {
                    phases
                        .into_iter()
                        .for_each(|phase| add(Outcome::Phase(phase, adds), false));
                }
                changes_sight = change != Change::Visible(false);
            }
            Action::Respawn(_) => changes_sight = true,
            Action::Summon(template, _) => add(Outcome::Summon(template), false),
            Action::SummonGroup(kind, id) => {
                let owners = templates(realm, &aimed_at(realm, index, Target::Owner));
                let members = realm.world().summons.iter().filter(|member| {
                    member.template.kind == kind
                        && member
                            .group
                            .is_some_and(|group| group.id == id && owners.contains(&group.summoner))
                });
                members.for_each(|member| add(Outcome::Summon(member.template), false));
            }
            Action::SpawnGroup(group, true) => {
                let members = realm
                    .world()
                    .spawn_groups
                    .iter()
                    .filter(|(_, own)| own.group == group);
                members.for_each(|(&id, _)| add(Outcome::Change(Owner::Spawn(id)), false));
            }
            Action::SetData(field, value) => {
                for template in templates(realm, &aimed_at(realm, index, whom)) {
                    add(Outcome::Data(template, field, value), false);
                }
            }
            _ => {}
        }
        if changes_sight {
            for owner in aimed_at(realm, index, whom) {
                add(Outcome::Change(owner), false);
            }
        }
    }
}

/// The spawns that a row's target stands for, as far as it names them.
fn aimed_at(realm: &Realm, row: usize, target: Target) -> Vec<Owner> {
    match target {
        Target::Spawn(id) => vec![Owner::Spawn(id)],
        Target::Near(template, ..) => vec![Owner::Template(template)],
        Target::Owner => {
            let first = realm.first_rows(row).into_iter();
            let mut owners: Vec<Owner> = first
                .filter_map(|row| realm.smart_rows()[row].whose())
                .collect();
            owners.dedup();
            owners
        }
        _ => Vec::new(),
    }
}

pub(crate) fn template_of(realm: &Realm, owner: Owner) -> Option<TemplateId> {
    match owner {
        Owner::Spawn(id) => Some(realm.spawn(id)?.template()),
        Owner::Template(template) => Some(template),
    }
}

fn templates(realm: &Realm, owners: &[Owner]) -> Vec<TemplateId> {
    owners
        .iter()
        .filter_map(|&owner| template_of(realm, owner))
        .collect()
}
