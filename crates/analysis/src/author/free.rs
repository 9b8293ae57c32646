//! Phases and spells that nothing uses yet.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::unstable::{Bounds, CodeId, Lands, PhaseModel};
use phasescope_core::{
    AreaId, Gated, GroupId, Lifetime, MapId, PhaseId, PhaseKind, Realm, SpellId, Test, mask_phases,
};

use crate::sources::{
    Grant, Outcome, SourceIndex, grants_of, knows_code, sites_naming, sites_phasing,
};
use crate::{Subject, Text, text};

/// Above the spells of every client that has masks.
const FIRST_OWN_SPELL: u32 = 100_000;
/// A mask with more bits than this means "every phase", and claims none of them.
const MOST_BITS: u32 = 30;

/// The first phase that is free on `map`, and a sentence on how far that is known.
pub(super) fn phase(realm: &Arc<Realm>, map: MapId, taken: &[Subject]) -> (Option<PhaseId>, Text) {
    let (world, model) = (realm.world(), realm.behaviour().phases);
    let candidates: Vec<PhaseId> = match model {
        PhaseModel::Mask => mask_phases(0x7FFF_FFFE & realm.behaviour().mask_bits).collect(),
        _ => (realm.default_phase().0 + 1..=u16::MAX.into())
            .map(PhaseId)
            .filter(|&phase| model == PhaseModel::List || is_plain(realm, phase))
            .collect(),
    };
    let first = |map| {
        let used = used_phases(realm, map);
        let is_free = |&phase: &PhaseId| {
            !used.contains(&phase)
                && !taken.contains(&Subject::Phase(phase))
                && sites_phasing(realm, phase)
                    .all(|site| map.is_some_and(|map| !site.maps.contains(&map)))
        };
        candidates.iter().copied().find(is_free)
    };
    // There are too few bits to give each only one use.
    let anywhere = (model != PhaseModel::Mask).then(|| first(None)).flatten();
    let mut groups = world.spawns.iter().map(|spawn| spawn.group);
    let caveat = groups
        .any(|group| realm.group(group).is_none())
        .then_some(" A phase group may hold it: add PhaseXPhaseGroup.dbc to be sure.");
    match (anywhere, first(Some(map))) {
        (Some(phase), _) => (
            Some(phase),
            text!(realm; "Nothing loaded uses ", phase, ".", caveat),
        ),
        (None, Some(phase)) => (
            Some(phase),
            text!(realm; "Nothing loaded uses ", phase, " on ", map, ".", caveat),
        ),
        (None, None) => (
            None,
            text!(realm; "Every phase that the server accepts is in use on ", map, ". Name the one to share."),
        ),
    }
}

/// Neither cosmetic nor personal, and not one that the server would refuse.
fn is_plain(realm: &Realm, phase: PhaseId) -> bool {
    let flags = realm.world().phases.get(&phase).map_or(0, |row| row.flags);
    !realm.lacks_phase(phase) && PhaseKind::from_flags(flags) == PhaseKind::Normal
}

/// On one map, or else anywhere. What a spell or a script grants counts on every map.
fn used_phases(realm: &Arc<Realm>, map: Option<MapId>) -> BTreeSet<PhaseId> {
    let (world, sources) = (realm.world(), SourceIndex::new(realm));
    let is_here = |other: MapId| map.is_none_or(|map| map == other);
    let mut used = BTreeSet::new();
    let mut add = |phase: PhaseId, group: GroupId| {
        let members = realm.group(group).unwrap_or_default().iter();
        used.extend(members.map(|member| member.phase).chain([phase]));
    };
    for spawn in world.spawns.iter().filter(|one| is_here(one.location.map)) {
        if !realm.behaviour().uses_masks() {
            add(spawn.phase, spawn.group);
        } else if spawn.phase_mask.count_ones() <= MOST_BITS {
            mask_phases(spawn.phase_mask).for_each(|phase| add(phase, GroupId(0)));
        }
    }
    let triggers = world.client_triggers.iter().chain(&world.server_triggers);
    for trigger in triggers.filter(|trigger| is_here(trigger.map)) {
        add(trigger.phase, trigger.group);
    }
    let rows = world.phase_areas.iter();
    let rows = rows.filter(|row| realm.area_map(row.area).is_none_or(is_here));
    used.extend(rows.map(|row| row.phase));
    for row in &world.conditions {
        if let Some(Gated::Phase(area, phase)) = realm.gated(row)
            && realm.area_map(area).is_none_or(is_here)
        {
            used.insert(phase);
        }
        if let Test::Phase(phase) = realm.test(row) {
            used.insert(phase);
        }
    }
    for (&grant, spells) in sources.spells_by_grant() {
        let is_claimed = |&spell: &SpellId| {
            grants_of(realm, spell).len() <= MOST_BITS as usize && is_used(realm, spell)
        };
        if let Grant::Phase(phase) = grant
            && spells.iter().any(is_claimed)
        {
            used.insert(phase);
        }
    }
    let is_scripted = |&phase: &PhaseId| sources.rows(Outcome::Phase(phase, true)).next().is_some();
    used.extend(sources.phases().filter(is_scripted));
    used
}

/// Whether any loaded row or line of code casts it, tests for it or hangs something on it.
fn is_used(realm: &Arc<Realm>, spell: SpellId) -> bool {
    let (world, sources) = (realm.world(), SourceIndex::new(realm));
    let is_it = |id: i32| id.unsigned_abs() == spell.0;
    let mut addons = world
        .spawn_addons
        .values()
        .chain(world.template_addons.values());
    let mut outcomes = [Outcome::Cast(spell), Outcome::Removal(spell)].into_iter();
    !sources.of_aura(spell).is_empty()
        || outcomes.any(|outcome| sources.rows(outcome).next().is_some())
        || (world.spell_areas.iter()).any(|row| row.spell == spell || is_it(row.aura_spell))
        || (world.linked_spells.iter()).any(|row| is_it(row.trigger) || is_it(row.effect))
        || (world.conditions.iter()).any(|row| {
            matches!(row.test(), Test::Aura(tested, _) if tested == spell)
                || realm.gated(row) == Some(Gated::Cast(spell))
        })
        || addons.any(|addon| addon.auras.contains(&spell))
        || world.spell_script_names.contains_key(&spell)
        || world.disabled_spells.contains_key(&spell)
        || sites_naming(realm, CodeId::Spell(spell)).next().is_some()
}

/// A spell that only gives its caster the phases of `mask`, lasts, works in `area`, and is unused.
/// A `spell_area` row would bar all its other casts, so without the server's code there is none.
pub(super) fn spell(
    realm: &Arc<Realm>,
    area: AreaId,
    mask: PhaseId,
    taken: &[Subject],
) -> Option<SpellId> {
    let wanted: Vec<Grant> = mask_phases(mask.0).map(Grant::Phase).collect();
    let suits = |&spell: &SpellId| {
        let effects = Vec::from_iter(realm.effects(spell).into_iter().flatten());
        let is_allowed = match realm.bounds(spell) {
            Bounds::Anywhere => true,
            Bounds::Within(areas) => areas.contains(&area) || areas.contains(&realm.zone(area)),
            Bounds::Unknown(_) => false,
        };
        matches!(effects[..], [only] if only.lands() == Lands::Caster)
            && grants_of(realm, spell) == wanted
            && is_allowed
            && realm.lifetime(spell) == Lifetime::Lasting
            && !realm.is_interrupted(spell, u32::MAX)
            && !taken.contains(&Subject::Spell(spell))
            && !is_used(realm, spell)
    };
    let sources = SourceIndex::new(realm);
    let mut spells = sources.spells(*wanted.first()?).iter().copied();
    spells.find(suits).filter(|_| knows_code(realm))
}

pub(super) fn new_spell(realm: &Realm, taken: &[Subject]) -> SpellId {
    let last = realm.world().spells.keys().next_back().map_or(0, |id| id.0);
    let mut later = (last.saturating_add(1).max(FIRST_OWN_SPELL)..=u32::MAX).map(SpellId);
    let free = later.find(|&spell| !taken.contains(&Subject::Spell(spell)));
    free.unwrap_or_default()
}
