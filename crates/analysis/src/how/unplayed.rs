//! What could show a spawn that no simulated play does: combat, chance, code, or something not loaded.

use std::collections::BTreeSet;

use phasescope_core::unstable::{Bounds, CodeId, CodeSite};
use phasescope_core::world::{Quest, Spawn};
use phasescope_core::{Command, PhaseId, QuestId, Session, SpellId, Truth};

use super::Solver;
use super::causes::sight;
use crate::sources::{Chain, Grant, Outcome, may_apply, runs_here, sites_naming, sites_phasing};
use crate::storyline::Role;

/// What has a bearing on a hidden spawn where it stands.
#[derive(Default)]
pub(crate) struct Suspects<'a> {
    /// The chains that start in its zone, each with what it ends in.
    pub chains: Vec<(Outcome, Chain)>,
    /// The lines of code that could do it, each with the spell that it names, if any.
    pub code: Vec<(&'a CodeSite, Option<SpellId>)>,
    /// The spells that would help, and that something ties to this place.
    pub spells: Vec<SpellId>,
}

impl Solver {
    /// `there` is a player beside the spawn.
    pub(crate) fn suspects<'a>(&'a self, there: &Session, spawn: &Spawn) -> Suspects<'a> {
        let (realm, mut suspects) = (&*self.realm, Suspects::default());
        let grants = self.wanted_grants(there, spawn);
        for candidate in self.candidates(there, spawn) {
            let tie = match candidate.outcome {
                Outcome::Cast(spell) => is_tied(there, spell),
                _ => None,
            };
            if tie != Some(false) && candidate.is_local.or(tie) == Some(true) {
                suspects.chains.push((candidate.outcome, candidate.chain));
            }
        }
        let spells: BTreeSet<SpellId> = grants
            .iter()
            .flat_map(|&grant| self.sources.spells(grant))
            .copied()
            .collect();
        for &spell in &spells {
            let tie = is_tied(there, spell);
            if tie == Some(false) {
                continue;
            }
            let sites = sites_naming(realm, CodeId::Spell(spell))
                .filter(|site| runs_here(there, site).or(tie) == Some(true));
            let before = suspects.code.len();
            suspects.code.extend(sites.map(|site| (site, Some(spell))));
            let is_cast = suspects.code.len() > before
                || suspects
                    .chains
                    .iter()
                    .any(|(outcome, _)| *outcome == Outcome::Cast(spell));
            let is_only = || {
                spells.len() == 1
                    && self.sources.rows(Outcome::Cast(spell)).next().is_none()
                    && sites_naming(realm, CodeId::Spell(spell)).next().is_none()
            };
            if is_cast {
                suspects.spells.insert(0, spell);
            } else if tie == Some(true)
                && self.sources.of_aura(spell).len() == realm.spell_rows(spell).len()
                && !is_autocast(there, spell)
                || is_only()
            {
                suspects.spells.push(spell);
            }
        }
        for &grant in &grants {
            if let Grant::Phase(phase) = grant {
                let sites =
                    sites_phasing(realm, phase).filter(|site| runs_here(there, site) == Some(true));
                suspects.code.extend(sites.map(|site| (site, None)));
            }
        }
        let mut lines = BTreeSet::new();
        suspects.code.retain(|(site, _)| lines.insert(site.origin));
        suspects
    }
}

/// Whether a spell's area group or `spell_area` rows allow it here. `None` if it has neither.
fn is_tied(there: &Session, spell: SpellId) -> Option<bool> {
    let (realm, player) = (there.realm(), there.player());
    let rows = realm
        .spell_rows(spell)
        .iter()
        .map(|&row| &realm.world().spell_areas[row]);
    if realm.is_in_bounds(spell, player).is_no()
        || rows.len() > 0
            && !rows
                .clone()
                .any(|row| may_apply(realm, row, player.map, player.area))
    {
        return Some(false);
    }
    (rows.clone().any(|row| row.area.0 != 0) || matches!(realm.bounds(spell), Bounds::Within(_)))
        .then_some(true)
}

/// Whether the server casts a spell here by itself, so that no script has to.
fn is_autocast(there: &Session, spell: SpellId) -> bool {
    let (realm, player) = (there.realm(), there.player());
    let mut rows = realm
        .spell_rows(spell)
        .iter()
        .map(|&row| &realm.world().spell_areas[row]);
    rows.any(|row| realm.autocasts(row) && may_apply(realm, row, player.map, player.area))
}

/// The spells that the area or a quest of this map casts, and whose effects are not loaded.
pub(super) fn unread_spells(there: &Session) -> Vec<SpellId> {
    let (realm, world, player) = (there.realm(), there.realm().world(), there.player());
    if !realm.behaviour().casts_spells() {
        return Vec::new();
    }
    let rows = player
        .area
        .into_iter()
        .chain(player.zone)
        .flat_map(|area| realm.spell_rows_in(area));
    let by_area = rows.map(|&row| world.spell_areas[row].spell);
    let is_local = |&(&id, quest): &(&QuestId, &Quest)| {
        let mut npcs = [Role::Giver, Role::Ender]
            .into_iter()
            .flat_map(|role| role.spawns(realm, id));
        player
            .zone
            .is_some_and(|zone| zone.0.cast_signed() == quest.sort)
            || npcs.any(|one| one.location.map == player.map)
    };
    let casting = world
        .quests
        .iter()
        .filter(|(id, _)| realm.quest_spells(**id).next().is_some());
    let by_quest = casting
        .filter(is_local)
        .flat_map(|(&id, _)| realm.quest_spells(id).map(|(spell, _)| spell));
    let mut visited = BTreeSet::new();
    let is_unread =
        |&spell: &SpellId| spell.0 != 0 && realm.effects(spell).is_none() && visited.insert(spell);
    by_area.chain(by_quest).filter(is_unread).collect()
}

/// The phases that a script would have to add or take away, where no spell would do.
pub(super) fn forced_phases(there: &Session, spawn: &Spawn) -> Option<Vec<Command>> {
    let (realm, profile) = (there.realm(), there.profile(spawn));
    let force = |on| move |phase: PhaseId| Command::Phase(phase, Some(on));
    let own: Vec<PhaseId> = profile.shift.as_ref()?.ids().collect();
    let held = || there.phasing().shift().ids();
    let add = own
        .iter()
        .copied()
        .chain([realm.default_phase()])
        .map(|phase| vec![force(true)(phase)]);
    let leave_its_own = held()
        .filter(|phase| own.contains(phase))
        .map(force(false))
        .collect();
    let leave_all = held()
        .filter(|&phase| phase != realm.default_phase())
        .map(force(false))
        .collect();
    add.chain([leave_its_own, leave_all])
        .find(|commands: &Vec<Command>| {
            let mut forced = there.fork();
            commands.iter().all(|command| forced.run(command).is_ok())
                && sight(&forced, &profile) != Truth::No
        })
}
