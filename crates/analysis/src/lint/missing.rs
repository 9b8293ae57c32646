//! `quest-giver-missing`, `quest-objective-missing` and `quest-ender-missing`.

use phasescope_core::world::Table;
use phasescope_core::{Realm, SpawnKind, TemplateId};

use super::doubts::Doubt;
use super::quests::{login_for, need_ids, needed_when};
use super::{Code, Finding, cite};
use crate::logic::Solved;
use crate::needs::{Need, Part};
use crate::reachability::Reachability;
use crate::sources::knows_code;
use crate::{Text, text};

/// Of a need that has no spawn, among the `needs` of its quest.
pub(super) fn check(reach: &Reachability, need: &Need, needs: &[Need]) -> Option<Finding> {
    let realm = &reach.realm;
    // Code credits many an objective without naming it, so only diff can tell that one is missed.
    if matches!(need.part, Part::Objective(_))
        || !is_whole(realm, need)
        || need.has_stand_in(realm, &reach.sources)
    {
        return None;
    }
    let has_spawn = |need: &Need| !need.spawns(realm).is_empty();
    let is_given = |quest| {
        Need::all(realm, quest)
            .iter()
            .any(|need| need.part == Part::Giver && has_spawn(need))
    };
    let is_led_to = match need.part {
        Part::Giver => reach
            .quests
            .earlier(need.quest)
            .iter()
            .copied()
            .any(is_given),
        _ => needs
            .iter()
            .any(|other| other.part == Part::Giver && has_spawn(other)),
    };
    let is_scripted = |template: &TemplateId| {
        realm
            .world()
            .templates
            .get(template)
            .is_some_and(|row| !row.script.is_empty())
    };
    let doubt = if knows_code(realm) && is_led_to {
        None
    } else if knows_code(realm) {
        Some(Doubt::slight(
            "Nothing leads to the quest, so it may be out of use; `disables` would say so.",
        ))
    } else if is_led_to && !need.templates.iter().any(is_scripted) {
        Some(Doubt::slight(
            "The server's code, which is not loaded, could summon it.",
        ))
    } else {
        Some(Doubt::until(
            "Add the core's source.",
            "The server's code could summon it, or the quest may be out of use.",
        ))
    };
    let finding = unspawned(reach, need)?;
    Some(if need.part == Part::Ender && !is_led_to {
        return None;
    } else {
        finding.doubted(realm, doubt)
    })
}

/// The finding that nothing with a spawn row meets a need, if any player can have that need.
pub(crate) fn unspawned(reach: &Reachability, need: &Need) -> Option<Finding> {
    let realm = &reach.realm;
    let Solved::Yes(facts) = reach.quests.solve(needed_when(&reach.quests, need)) else {
        return None;
    };
    let code = match need.part {
        Part::Giver => Code::QuestGiverMissing,
        Part::Objective(_) => Code::QuestObjectiveMissing,
        Part::Ender => Code::QuestEnderMissing,
    };
    let names = Text::list(realm, &need.templates, "or");
    let message = text!(realm; "No ", need.words(realm), " is in the world: there is no spawn row for ", names, ".");
    let rows = cite(
        realm,
        text!(realm; "The rows that name its ", need.noun(realm)),
        need.rows.iter().copied(),
    );
    let finding = Finding::new(code, need_ids(need), message)
        .because(format!(
            "The {} of some quests have no spawn",
            need.part.kind()
        ))
        .showing([rows]);
    let quests = [need.quest]
        .into_iter()
        .chain(reach.quests.earlier(need.quest).iter().copied());
    let mut others = quests
        .flat_map(|quest| Need::all(realm, quest))
        .flat_map(|other| other.spawns(realm));
    Some(match others.next() {
        Some(beside) => finding.set_up(login_for(reach, need.quest, beside, &facts), need.quest),
        None => finding,
    })
}

/// Whether every table that could hold a spawn for a need is whole.
pub(super) fn is_whole(realm: &Realm, need: &Need) -> bool {
    need.templates.iter().all(|template| match template.kind {
        SpawnKind::Creature => realm.world().has_all(Table::Creatures),
        SpawnKind::GameObject => {
            realm.world().has_all(Table::GameObjects) && realm.behaviour().filters_spawns()
        }
    })
}
