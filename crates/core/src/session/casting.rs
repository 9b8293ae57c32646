//! Casts a spell: whether it may be cast, whom each effect lands on, and what it does there
//! (`Spell::CheckCast`, `Spell::SelectEffectImplicitTargets`, `SpellEffects.cpp`).

use alloc::vec::Vec;

use super::Session;
use super::auras::LINK_WHILE_AURA_LASTS;
use super::clock::Task;
use super::step::{PRESENT, Step, Unit};
use crate::behaviour::Refresh;
use crate::effect::{Deed, Lands};
use crate::realm::changes::Change;
use crate::smart::Cue;
use crate::world::{Effect, Origin};
use crate::{AuraCause, Gated, Lifetime, Location, SpawnKind, SpellId, TemplateId, Test, Truth};

const LINK_ON_CAST: u32 = 0;
/// The implicit target that is a row of `spell_target_position`.
const TARGET_FROM_DATABASE: u32 = 17;

#[derive(Debug, Clone, Copy)]
pub(super) struct Cast {
    pub(super) spell: SpellId,
    pub(super) caster: Unit,
    pub(super) target: Option<Unit>,
    pub(super) cause: AuraCause,
}

impl Cast {
    /// The player, at the player.
    pub(super) fn own(spell: SpellId, cause: AuraCause) -> Self {
        Self {
            spell,
            caster: Unit::Player,
            target: Some(Unit::Player),
            cause,
        }
    }

    /// What this cast leads to, through the row at `origin`.
    fn then(self, spell: SpellId, caster: Unit, target: Option<Unit>, origin: Origin) -> Self {
        Self {
            spell,
            caster,
            target,
            cause: AuraCause::Spell(self.spell, origin),
        }
    }
}

/// Those hit, each as far as that is certain.
pub(super) type Hits = Vec<(Unit, Truth)>;

impl Session {
    pub(super) fn cast(&mut self, cast: Cast, step: Step) {
        let (realm, spell) = (self.realm.clone(), cast.spell);
        if spell.0 == 0 || step.truth.is_no() {
            return;
        }
        let is_exempt =
            cast.cause == AuraCause::Given || self.player.gm && cast.caster == Unit::Player;
        let step = step.then(if is_exempt {
            Truth::Yes
        } else {
            self.may_cast(cast, step)
        });
        if !self.spend(step, None) {
            return;
        }
        let effects: Vec<(&Effect, Hits)> = realm
            .effects(spell)
            .into_iter()
            .flatten()
            .map(|effect| (effect, self.hits(cast, effect, step)))
            .collect();
        let mut hit: Hits = Vec::new();
        for &(unit, truth) in effects.iter().flat_map(|(_, hits)| hits) {
            match hit.iter_mut().find(|known| known.0 == unit) {
                Some(known) => known.1 = known.1 | truth,
                None => hit.push((unit, truth)),
            }
        }
        if cast.cause == AuraCause::Given {
            self.apply(spell, cast.cause, step);
        } else if realm.effects(spell).is_none() {
            // `spell_area` lists auras. What anything else casts is as often a summon.
            let is_aura = Truth::Unknown | matches!(cast.cause, AuraCause::SpellArea(_)).into();
            if cast.caster == Unit::Player || cast.target == Some(Unit::Player) {
                self.apply(spell, cast.cause, step.then(is_aura));
            }
        } else {
            for &(unit, _) in &hit {
                self.add_aura(
                    unit,
                    spell,
                    cast.cause,
                    step.then(aura_lands(&effects, unit)),
                );
            }
        }
        if !realm.behaviour().casts_spells() {
            return;
        }
        for (effect, hits) in &effects {
            self.carry_out(cast, effect, hits, step);
        }
        if effects.is_empty() {
            hit.extend(cast.target.map(|unit| (unit, Truth::Yes)));
        }
        for &(unit, truth) in &hit {
            if let Unit::Spawn(id) = unit {
                self.fire(
                    id,
                    Cue::SpellHit(spell),
                    Some(cast.caster),
                    step.then(truth),
                );
            }
        }
        for link in realm
            .linked_spells(spell.0.cast_signed())
            .filter(|link| link.kind != LINK_WHILE_AURA_LASTS)
        {
            let next = SpellId(link.effect.unsigned_abs());
            let casters = if link.kind == LINK_ON_CAST {
                alloc::vec![(cast.caster, Truth::Yes)]
            } else {
                hit.clone()
            };
            for (caster, truth) in casters {
                let target = cast
                    .target
                    .filter(|_| link.kind == LINK_ON_CAST)
                    .unwrap_or(caster);
                if link.effect > 0 {
                    self.cast(
                        cast.then(next, caster, Some(target), link.origin),
                        step.then(truth),
                    );
                } else {
                    self.remove_aura(caster, next, link.origin, step.then(truth));
                }
            }
        }
    }

    /// Gives anyone an aura. Of a spawn's, only those that bear on sight are followed.
    pub(super) fn add_aura(&mut self, unit: Unit, spell: SpellId, cause: AuraCause, step: Step) {
        let realm = self.realm.clone();
        match unit {
            Unit::Player => self.apply(spell, cause, step),
            Unit::Spawn(id) => {
                let Some(effect) = realm
                    .effects(spell)
                    .into_iter()
                    .flatten()
                    .find(|effect| effect.bears_on_sight())
                else {
                    return;
                };
                let origin = match cause {
                    AuraCause::Script(origin) | AuraCause::Interaction(origin) => origin,
                    _ => effect.origin,
                };
                self.change(unit, Change::Aura(spell, true), origin, step);
                if let Lifetime::Timed(duration) = realm.lifetime(spell) {
                    self.later(
                        duration,
                        Task::Change(id, Change::Aura(spell, false), origin),
                        step,
                    );
                }
            }
            Unit::Stranger => {}
        }
    }

    pub(super) fn remove_aura(&mut self, unit: Unit, spell: SpellId, origin: Origin, step: Step) {
        match unit {
            Unit::Player if spell.0 == 0 => self.lose_auras(|_, _| step.truth),
            Unit::Player => self.remove(spell, step),
            _ => self.change(unit, Change::Aura(spell, false), origin, step),
        }
    }

    pub(super) fn may_cast(&self, cast: Cast, step: Step) -> Truth {
        let (realm, player, by_player) = (
            &self.realm,
            self.player_at(step),
            cast.caster == Unit::Player,
        );
        let list = realm.conditions(Gated::Cast(cast.spell));
        let conditions = if by_player {
            realm.evaluate(list, &player, self.phasing.holding()).truth
        } else {
            Truth::Unknown | list.is_empty().into()
        };
        let mut allowed = conditions
            & self.may_have_at(cast.spell, &player, by_player)
            & !realm.is_disabled(cast.spell, by_player, &player);
        if let Some(traits) = realm.traits(cast.spell) {
            if cast.target == Some(Unit::Player) && traits.target_aura.0 != 0 {
                allowed = allowed & player.has_aura(traits.target_aura);
            }
            if cast.target == Some(Unit::Player) {
                allowed = allowed & !player.has_aura(traits.barred_target_aura);
            }
            if realm.is_unread(traits.origin) {
                allowed = allowed & Truth::Unknown;
            }
        }
        allowed
    }

    fn hits(&self, cast: Cast, effect: &Effect, step: Step) -> Hits {
        let certain =
            |unit: Option<Unit>| unit.map(|unit| (unit, Truth::Yes)).into_iter().collect();
        let bystander = (cast.caster != Unit::Player).then_some((Unit::Player, Truth::Unknown));
        match effect.lands() {
            _ if cast.cause == AuraCause::Given => certain(Some(Unit::Player)),
            Lands::Caster => certain(Some(cast.caster)),
            Lands::Target => certain(cast.target.or(Some(cast.caster))),
            Lands::Summoner => certain(self.summoner(cast.caster)),
            Lands::Friends => bystander
                .into_iter()
                .chain([(cast.caster, Truth::Yes)])
                .collect(),
            Lands::Others => bystander.into_iter().collect(),
            Lands::Picked => self.picked(cast, effect, step),
            Lands::Elsewhere => Vec::new(),
        }
    }

    /// Those whom an effect's conditions name by entry, or the player. Its range is not read.
    fn picked(&self, cast: Cast, effect: &Effect, step: Step) -> Hits {
        const OBJECT_ENTRY: [i32; 2] = [31, 51];
        // By the earlier and the later numbers of object types.
        const CREATURE: [(i32, u32); 2] = [(31, 3), (51, 5)];
        let realm = &self.realm;
        let masks =
            (1..8_u32).filter(|mask| crate::mask_allows(*mask, effect.index.saturating_add(1)));
        let list: Vec<usize> = masks
            .flat_map(|mask| realm.conditions(Gated::SpellTarget(cast.spell, mask)))
            .copied()
            .collect();
        let rows = list.iter().map(|&row| &realm.world().conditions[row]);
        let named = rows.filter(|row| {
            OBJECT_ENTRY.contains(&row.kind)
                && !row.negative
                && realm.test(row) == Test::Constant(false)
        });
        let templates: Vec<TemplateId> = named
            .map(|row| TemplateId {
                kind: if CREATURE.contains(&(row.kind, row.values[0])) {
                    SpawnKind::Creature
                } else {
                    SpawnKind::GameObject
                },
                entry: row.values[1],
            })
            .collect();
        let target = cast
            .target
            .and_then(Unit::spawn)
            .and_then(|id| self.spawn(id));
        if let Some(target) =
            target.filter(|target| list.is_empty() || templates.contains(&target.template()))
        {
            return alloc::vec![(Unit::Spawn(target.id), Truth::Yes)];
        }
        let mut hits: Hits = Vec::new();
        for template in templates.into_iter().filter(|_| !step.is_past()) {
            hits.extend(
                self.near(cast.caster, template, PRESENT / 4.0, true)
                    .into_iter()
                    .map(|(unit, _)| (unit, Truth::Unknown)),
            );
        }
        if cast.caster != Unit::Player {
            hits.push((
                Unit::Player,
                Truth::Unknown
                    & realm
                        .evaluate(&list, &self.player, self.phasing.holding())
                        .truth,
            ));
        }
        hits
    }

    fn carry_out(&mut self, cast: Cast, effect: &Effect, hits: &Hits, step: Step) {
        let (realm, origin) = (self.realm.clone(), effect.origin);
        let listed = realm
            .world()
            .spell_targets
            .get(&(cast.spell, effect.index))
            .copied();
        let listed = listed.filter(|_| effect.targets.contains(&TARGET_FROM_DATABASE));
        match effect.deed() {
            Deed::Trigger(next) if effect.lands() == Lands::Elsewhere => {
                self.cast(cast.then(next, cast.caster, cast.target, origin), step)
            }
            Deed::Summon(template) => {
                let location: Location = listed.unwrap_or_else(|| self.location_of(cast.caster));
                let lifetime = match realm.lifetime(cast.spell) {
                    Lifetime::Timed(duration @ 1..) => Some(duration),
                    _ => None,
                };
                self.summon(template, location, lifetime, cast.caster, origin, step);
            }
            Deed::Event(id) => {
                self.start_commands(realm.event_script(id), cast.caster, cast.target, step)
            }
            Deed::RecheckPhases
                if realm.behaviour().refresh == Refresh::Edit
                    && hits.iter().any(|hit| hit.0 == Unit::Player) =>
            {
                self.phasing.conditions_changed(&realm, &self.player)
            }
            deed => {
                for &(unit, truth) in hits {
                    let step = step.then(truth);
                    match deed {
                        Deed::Trigger(next) => {
                            self.cast(cast.then(next, cast.caster, Some(unit), origin), step)
                        }
                        Deed::Force(next) => {
                            self.cast(cast.then(next, unit, Some(cast.caster), origin), step)
                        }
                        Deed::Remove(aura) if aura.0 != 0 => {
                            self.remove_aura(unit, aura, origin, step)
                        }
                        Deed::Script => self.start_commands(
                            realm.spell_script(cast.spell, effect.index),
                            cast.caster,
                            Some(unit),
                            step,
                        ),
                        Deed::Teleport if unit == Unit::Player => {
                            if let Some(to) = listed {
                                self.send_to(to, origin, step)
                            }
                        }
                        Deed::CreateItem(item) if unit == Unit::Player => {
                            self.add_items(item, effect.amount.max(1), step)
                        }
                        Deed::RecastArea if unit == Unit::Player && step.truth.is_yes() => {
                            self.area_pass()
                        }
                        _ => {}
                    }
                }
            }
        }
    }
}

/// A spell is followed as one aura. Where its effects part ways, those that bear on sight decide.
fn aura_lands(effects: &[(&Effect, Hits)], unit: Unit) -> Truth {
    let auras = effects.iter().filter(|(effect, _)| effect.aura != 0);
    let lands = |(_, hits): &(&Effect, Hits)| {
        Truth::any(hits.iter().filter(|hit| hit.0 == unit).map(|hit| hit.1))
    };
    let deciding: Vec<Truth> = auras
        .clone()
        .filter(|(effect, _)| effect.bears_on_sight())
        .map(lands)
        .collect();
    match deciding[..] {
        [] => Truth::any(auras.map(lands)),
        [first, ..] if deciding.iter().all(|&other| other == first) => first,
        _ => Truth::Unknown,
    }
}
