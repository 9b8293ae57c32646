//! What keeps a session's answers from being certain or current.

use std::collections::BTreeSet;

use phasescope_core::world::Table;
use phasescope_core::{FitPart, Realm, Session, Truth, Wildcard};

use crate::logic::Fact;
use crate::sources::grants_of;

use crate::{Subject, Text, text};

/// The files that hold spell effects for this server.
pub(crate) fn effect_files(realm: &Realm) -> &'static str {
    realm.behaviour().effect_files
}

/// What about the player leaves verdicts undetermined, each with what would settle it.
pub fn doubts(session: &Session) -> Vec<Text> {
    let (realm, player, phasing) = (session.realm(), session.player(), session.phasing());
    let mut doubts = Vec::new();
    if realm.options().is_guess {
        return vec![
            text!(realm; "Nothing is certain: ", crate::words::unread(realm), ". Pick a rule set to judge it by all the same."),
        ];
    }
    if !phasing.unsure().is_empty() {
        doubts.push(text!(realm; "A quest or its objectives are not loaded, so nothing tells whether the server has looked at ", Text::phases(realm, phasing.unsure().iter().copied()), " again. Add quest_template and quest_objectives, or relog."));
    }
    let unflagged = Vec::from_iter(
        phasing
            .shift()
            .ids()
            .filter(|&phase| realm.may_be_cosmetic(phase)),
    );
    if !unflagged.is_empty() && !phasing.shift().holds(realm.default_phase()) {
        doubts.push(text!(realm; "Nothing loaded tells whether ", Text::phases(realm, unflagged), " is cosmetic, and so leaves the player in the ordinary world. Add Phase.db2."));
    }
    let uncertain_aura = player.auras.iter().any(|aura| !aura.certain);
    if player.area.is_none() && (uncertain_aura || !phasing.area_checks().is_empty()) {
        doubts.push(match session.area_doubt() {
            Some(doubt) => format!("The player's area is unknown. {doubt}, or pick an area.").into(),
            None => "No terrain is loaded here, so the player's area is unknown. Add the server's maps folder or the client's files, or pick an area.".into(),
        });
    }
    if let Some(area) = player.area
        && !realm.knows_parent(area)
        && (uncertain_aura || !phasing.possible().is_empty())
    {
        doubts.push(text!(realm; "Nothing loaded tells which zone ", area, " is in, and so which of a zone's rows apply. Add AreaTable.dbc."));
    } else if let Some(area) = player.area
        && !realm.knows_ancestry(area)
        && phasing
            .area_checks()
            .iter()
            .any(|check| check.applies == Truth::Unknown)
    {
        doubts.push(text!(realm; "Nothing loaded tells whether ", realm.zone(area), " lies in another zone, whose rows would apply too. Add AreaTable.db2."));
    }
    let rows = player
        .auras
        .iter()
        .filter(|aura| !aura.certain && !grants_of(realm, aura.spell).is_empty())
        .flat_map(|aura| realm.spell_rows(aura.spell));
    let parts = rows
        .map(|&row| realm.fit(&realm.world().spell_areas[row], player, phasing.holding()))
        .filter(|fit| fit.truth == Truth::Unknown)
        .flat_map(|fit| fit.parts);
    let unset: BTreeSet<String> = parts
        .filter_map(|part| match part {
            (FitPart::Code(test), Truth::Unknown)
                if let Some(Fact::Claim(fact, ..)) = Fact::claim(test, player) =>
            {
                Some(format!("`{fact}`"))
            }
            _ => None,
        })
        .collect();
    if !unset.is_empty() {
        doubts.push(text!(realm; "The player's auras here depend on what is not set: ", Text::list(realm, unset, "and"), "."));
    }
    let spells = phasing
        .wildcards()
        .iter()
        .filter_map(|wildcard| match wildcard {
            Wildcard::Spell(spell) => Some(*spell),
            _ => None,
        });
    let spells = Text::list(realm, spells, "and");
    if !spells.is_empty() {
        doubts.push(text!(realm; "The effects of ", spells, " are not loaded, and could grant any phase. Add ", effect_files(realm), "."));
    }
    let groups_missing =
        !realm.world().has_all(Table::ClientGroups) && !realm.world().has_all(Table::ServerGroups);
    let by_aura = phasing
        .wildcards()
        .iter()
        .any(|wildcard| matches!(wildcard, Wildcard::Group(..)));
    if groups_missing
        && (by_aura
            || realm
                .cohorts(player.map)
                .iter()
                .any(|cohort| cohort.profile.shift.is_none()))
    {
        doubts.push("The members of phase groups are not loaded. Add PhaseXPhaseGroup.dbc or the phase_x_phase_group table.".into());
    }
    let undecided = phasing
        .area_checks()
        .iter()
        .filter(|check| check.applies.is_yes() && check.truth() == Truth::Unknown);
    let undecided: Vec<_> = undecided
        .map(|check| check.phase)
        .filter(|phase| phasing.possible().contains(phase))
        .collect();
    if !undecided.is_empty() {
        let phases = Text::phases(realm, undecided);
        doubts.push(text!(realm; "The conditions of ", phases, " read something that is not simulated. Force a phase on or off to go on."));
    }
    let swaps = phasing
        .swap_checks()
        .iter()
        .filter(|check| check.conditions.truth == Truth::Unknown);
    doubts.extend(swaps.map(|check| text!(realm; "The conditions of ", Subject::Swap(check.swap), " cannot be decided, so it is drawn as off.")));
    doubts
}

/// How a relog would change the player's phases or terrain, if it would.
pub fn staleness(session: &Session) -> Option<Text> {
    let (realm, relogged) = (session.realm(), session.relogged());
    let (now, fresh) = (session.phasing(), relogged.phasing());
    let swaps = Text::list(
        realm,
        fresh.visible_maps().iter().map(|&map| Subject::Swap(map)),
        "and",
    );
    let swaps = if swaps.is_empty() {
        "no terrain swap".into()
    } else {
        swaps
    };
    let swaps =
        (now.visible_maps() != fresh.visible_maps()).then(|| text!(realm; ", with ", swaps));
    let phases = Text::phases(realm, fresh.shift().ids());
    now.differs_from(fresh)
        .then(|| text!(realm; "Stale until relog: the player would then have ", phases, swaps, "."))
}
