//! Why the player holds a phase, an aura or a terrain swap, or lacks it.

use phasescope_core::world::{ScriptAction, Table};
use phasescope_core::{
    AreaCheck, AuraCause, DroppedRow, FitPart, Gated, MapId, PhaseId, Realm, Rules, Session,
    SpellId, Truth,
};

use super::conditions::{dropped_conditions, gate_nodes};
use super::doubts::effect_files;
use crate::{Explanation, Node, Subject, Text, text, words};

/// How many spells, or rows elsewhere, one node shows.
const SHOWN: usize = 12;

pub(super) fn explain_phase(session: &Session, phase: PhaseId) -> Explanation {
    let node = phase_node(session, phase);
    let decisive = node
        .children
        .iter()
        .find(|child| child.truth == node.truth)
        .or(node.children.first());
    let reason = decisive.map(|child| text!(session.realm(); " ", child.text, "."));
    from_node(text!(session.realm(); node.text, ".", reason), node)
}

pub(super) fn explain_aura(session: &Session, spell: SpellId) -> Explanation {
    let node = aura_node(session, spell);
    from_node(text!(session.realm(); node.text, "."), node)
}

pub(super) fn explain_swap(session: &Session, swap: MapId) -> Explanation {
    let (realm, player, subject) = (session.realm(), session.player(), Subject::Swap(swap));
    let rows = &realm.world().terrain_swaps;
    let check = session
        .phasing()
        .swap_checks()
        .iter()
        .find(|check| check.swap == swap);
    let node = match (check, realm.swap_rows().iter().map(|&row| &rows[row]).find(|row| row.swap == swap)) {
        (Some(check), _) => {
            let state = match check.conditions.truth {
                Truth::Yes if check.conditions.rows.is_empty() => " is active: it has no conditions",
                Truth::Yes => " is active: its conditions pass",
                Truth::No => " is not active: its conditions fail",
                Truth::Unknown => " is undetermined: its conditions cannot be decided",
            };
            let conditions = gate_nodes(realm, player, Gated::Swap(swap), &check.conditions);
            Node::test(check.conditions.truth, text!(realm; subject, state)).citing(realm, [rows[check.row].origin]).with(conditions)
        }
        (None, Some(row)) => Node::test(false, text!(realm; subject, " is not active: it belongs to ", row.map)).citing(realm, [row.origin]),
        _ if realm.rules() != Rules::Trinity => Node::test(false, text!(realm; subject, " is not active: ", realm.rules(), " has no terrain swaps")),
        _ => Node::test(false, text!(realm; subject, " is not active: the server keeps no terrain_swap_defaults row for it"))
            .with(dropped(realm, "its row", |row| matches!(row, DroppedRow::TerrainSwap(row) if rows[row].swap == swap))),
    };
    from_node(text!(realm; node.text, "."), node)
}

fn from_node(summary: Text, node: Node) -> Explanation {
    Explanation {
        verdict: node.truth.unwrap_or(Truth::Unknown).into(),
        summary,
        tree: vec![node],
        notes: Vec::new(),
    }
}

fn has(truth: Truth) -> &'static str {
    match truth {
        Truth::Yes => "The player has ",
        Truth::No => "The player lacks ",
        Truth::Unknown => "The player may have ",
    }
}

/// Whether the player holds `phase`, over everything that does or could grant it.
pub(super) fn phase_node(session: &Session, phase: PhaseId) -> Node {
    let (realm, player, phasing) = (session.realm(), session.player(), session.phasing());
    let held = phasing.holds(phase);
    let mut node = Node::test(held, text!(realm; has(held), phase));
    if let Some(&on) = player.forced.get(&phase) {
        node.children.push(Node::test(
            on,
            if on {
                "It is forced on"
            } else {
                "It is forced off"
            },
        ));
    }
    let checks = || {
        phasing
            .area_checks()
            .iter()
            .filter(|check| check.phase == phase)
    };
    node.children
        .extend(checks().map(|check| area_node(session, check)));
    // What could grant it matters only while nothing does.
    let mut spells = if held.is_yes() {
        player.auras.iter().map(|aura| aura.spell).collect()
    } else {
        castable(session)
    };
    spells.retain(|&spell| {
        realm
            .phase_effects(spell)
            .any(|(_, effect)| effect.phases().contains(&phase))
    });
    for &spell in spells.iter().take(SHOWN) {
        let effects = realm
            .phase_effects(spell)
            .filter(|(_, effect)| effect.phases().contains(&phase));
        let grants = Node::test(
            player.has_aura(spell),
            text!(realm; "The aura of ", spell, " grants it"),
        );
        node.children.push(
            grants
                .citing(realm, effects.map(|(effect, _)| effect.origin))
                .with(aura_node(session, spell).children),
        );
    }

    let granted = Truth::any(node.children.iter().filter_map(|child| child.truth));
    if held.is_yes() && !granted.is_yes() {
        node.children.push(Node::test(
            true,
            match realm.rules() {
                Rules::AzerothCore => "No aura sets a phase mask, so the player's is 1",
                _ => "It lingers from before: the server has not rebuilt the player's phases since",
            },
        ));
    } else if granted.is_yes() && !held.is_yes() && !player.forced.contains_key(&phase) {
        node.children.push(Node::test(
            false,
            "The server re-checks only one row per phase until the player's area changes",
        ));
    }
    if !held.is_yes() {
        node.children.extend(elsewhere(session, phase));
    }
    let rows = &realm.world().phase_areas;
    node.children.extend(dropped(
        realm,
        "a phase_area row for it",
        |row| matches!(row, DroppedRow::PhaseArea(row) if rows[row].phase == phase),
    ));
    let gates_nothing = |area| {
        !realm
            .phase_rows(area)
            .iter()
            .any(|&row| rows[row].phase == phase)
    };
    let stray = |gated| matches!(gated, Gated::Phase(area, own) if own == phase && area.0 != 0 && gates_nothing(area));
    node.children
        .extend(dropped_conditions(realm, stray).take(SHOWN));
    if node.children.is_empty() {
        node.children
            .push(Node::fact("Nothing that is loaded grants it"));
    }
    node
}

fn area_node(session: &Session, check: &AreaCheck) -> Node {
    let (realm, player) = (session.realm(), session.player());
    let row = &realm.world().phase_areas[check.row];
    let when = match (check.applies, check.conditions.truth) {
        (Truth::No, _) => {
            " would grant it, but the player's own area has a row for this phase, which replaces this one"
        }
        (Truth::Unknown, _) => " grants it, and nothing loaded tells whether the player is there",
        _ if check.conditions.rows.is_empty() => " grants it to everyone",
        (_, Truth::Yes) => " grants it, since its conditions pass",
        (_, Truth::No) => " would grant it, but its conditions fail",
        (_, Truth::Unknown) => " grants it on conditions that cannot be decided",
    };
    let conditions = gate_nodes(
        realm,
        player,
        Gated::Phase(row.area, row.phase),
        &check.conditions,
    );
    Node::test(check.truth(), text!(realm; row.area, when))
        .citing(realm, [row.origin])
        .with(conditions)
}

/// Rows of other areas, and scripts, that grant a phase.
fn elsewhere(session: &Session, phase: PhaseId) -> Vec<Node> {
    let (realm, world) = (session.realm(), session.realm().world());
    let checked = |row: &usize| {
        session
            .phasing()
            .area_checks()
            .iter()
            .any(|check| check.row == *row)
    };
    let rows = realm
        .all_phase_rows()
        .filter(|row| world.phase_areas[*row].phase == phase && !checked(row));
    let rows: Vec<_> = rows.map(|row| &world.phase_areas[row]).collect();
    let mut nodes = Vec::new();
    if !rows.is_empty() {
        let areas = Text::list(realm, rows.iter().map(|row| row.area), "and");
        let here = session
            .player()
            .area
            .map(|area| text!(realm; ", and the player is in ", area));
        let origins = rows.iter().take(SHOWN).map(|row| row.origin);
        nodes.push(
            Node::test(false, text!(realm; "phase_area has it in ", areas, here))
                .citing(realm, origins),
        );
    }
    let scripts = world
        .scripts
        .iter()
        .filter(|script| !script.on_self && script.action == ScriptAction::Phase(phase, true));
    let scripts: Vec<_> = scripts.take(SHOWN).map(|script| script.origin).collect();
    if !scripts.is_empty() && realm.rules() == Rules::Trinity {
        nodes.push(
            Node::fact("A script can add it until the next area change; scripts are not run here")
                .citing(realm, scripts),
        );
    }
    nodes
}

/// The spells that the player has or that a loaded row casts: those held, then those of this place.
pub(super) fn castable(session: &Session) -> Vec<SpellId> {
    let (realm, player, world) = (session.realm(), session.player(), session.realm().world());
    let here = player
        .area
        .into_iter()
        .chain(player.zone)
        .flat_map(|area| realm.spell_rows_in(area))
        .copied();
    let by_area = here
        .chain(realm.all_spell_rows())
        .map(|row| world.spell_areas[row].spell);
    let by_quest = world
        .quests
        .values()
        .flat_map(|quest| [quest.accept_spell, quest.reward_spell]);
    let mut seen = std::collections::HashSet::from([SpellId(0)]);
    let all = player
        .auras
        .iter()
        .map(|aura| aura.spell)
        .chain(by_area)
        .chain(by_quest);
    all.filter(|&spell| spell.0 != 0 && seen.insert(spell))
        .collect()
}

/// How the player came by an aura.
pub fn aura_cause(realm: &Realm, cause: AuraCause) -> Text {
    match cause {
        AuraCause::SpellArea(_) => "cast by spell_area".into(),
        AuraCause::QuestAccepted(quest) => text!(realm; "cast on accepting ", quest),
        AuraCause::QuestRewarded(quest) => text!(realm; "cast on turning in ", quest),
        AuraCause::Spell(spell, _) => text!(realm; "cast by ", spell),
        _ => "given by a command or saved with the character".into(),
    }
}

/// Whether the player has an aura, over everything that does or could cast it.
pub(super) fn aura_node(session: &Session, spell: SpellId) -> Node {
    let (realm, player, world) = (session.realm(), session.player(), session.realm().world());
    let held = player.has_aura(spell);
    let mut node = Node::test(held, text!(realm; has(held), "the aura of ", spell));
    let cause = player.aura(spell).map(|aura| aura.cause);
    match cause {
        Some(AuraCause::SpellArea(_)) | None => {}
        Some(cause) => {
            let origin = match cause {
                AuraCause::QuestAccepted(quest) | AuraCause::QuestRewarded(quest) => {
                    world.quests.get(&quest).and_then(|quest| quest.origin)
                }
                AuraCause::Spell(_, origin) => Some(origin),
                _ => None,
            };
            node.children.push(
                Node::test(held, text!(realm; "It was ", aura_cause(realm, cause)))
                    .citing(realm, origin),
            );
        }
    }
    let in_reach = |row: &usize| {
        [Some(phasescope_core::AreaId(0)), player.area, player.zone]
            .contains(&Some(world.spell_areas[*row].area))
    };
    let (near, far): (Vec<usize>, Vec<usize>) = realm
        .spell_rows(spell)
        .iter()
        .partition(|row| in_reach(row));
    node.children.extend(
        near.iter()
            .take(SHOWN)
            .map(|&row| spell_area_node(session, row)),
    );
    if !far.is_empty() && !held.is_yes() {
        let areas = Text::list(
            realm,
            far.iter().map(|&row| world.spell_areas[row].area),
            "and",
        );
        let here = player
            .area
            .map(|area| text!(realm; ", and the player is in ", area));
        let origins = far
            .iter()
            .take(SHOWN)
            .map(|&row| world.spell_areas[row].origin);
        node.children.push(
            Node::test(
                player.area.map(|_| false),
                text!(realm; "spell_area has it in ", areas, here),
            )
            .citing(realm, origins),
        );
    }
    if cause.is_none() && realm.rules() != Rules::Firelands {
        let quests = world
            .quests
            .iter()
            .filter(|(_, quest)| [quest.accept_spell, quest.reward_spell].contains(&spell));
        node.children.extend(quests.take(SHOWN).map(|(&id, quest)| {
            let when = if quest.accept_spell == spell {
                AuraCause::QuestAccepted(id)
            } else {
                AuraCause::QuestRewarded(id)
            };
            Node::test(false, text!(realm; "It is ", aura_cause(realm, when)))
                .citing(realm, quest.origin)
        }));
    }
    let is_its_row =
        |row| matches!(row, DroppedRow::SpellArea(row) if world.spell_areas[row].spell == spell);
    node.children
        .extend(dropped(realm, "a spell_area row for it", is_its_row));
    if realm.rules() == Rules::Firelands
        && world.has(Table::SpellAreas)
        && world.spell_areas.iter().any(|row| row.spell == spell)
    {
        node.children.push(Node::fact(
            "It has spell_area rows, which firelands never reads",
        ));
    }
    if realm.effects(spell).is_none() {
        node.children.push(Node::fact(
            text!(realm; "Its effects are not loaded; ", effect_files(realm), " has them"),
        ));
    }
    node
}

fn spell_area_node(session: &Session, row: usize) -> Node {
    let (realm, player) = (session.realm(), session.player());
    let row = &realm.world().spell_areas[row];
    let fit = realm.fit(row, player, session.phasing().holding());
    let part = |&(part, truth): &(FitPart, Truth)| {
        Node::test(
            truth,
            match part {
                FitPart::Quest(quest, mask) => {
                    let now = (!truth.is_yes())
                        .then(|| format!(" (it is {})", words::state(player.quest(quest))));
                    text!(realm; words::quest_in(realm, quest, mask), now)
                }
                _ => words::fit_part(realm, part),
            },
        )
    };
    let verb = match (row.autocast, fit.truth.is_yes()) {
        (true, true) => "A spell_area row casts it",
        (true, false) => "A spell_area row would cast it",
        (false, _) => "A spell_area row allows it, without casting it",
    };
    let conditions = gate_nodes(
        realm,
        player,
        Gated::SpellArea(row.spell, row.area),
        &fit.conditions,
    );
    Node::test(fit.truth, verb)
        .citing(realm, [row.origin])
        .with(fit.parts.iter().map(part))
        .with(conditions)
}

pub(super) fn dropped<'a>(
    realm: &'a Realm,
    what: &'a str,
    wanted: impl Fn(DroppedRow) -> bool + 'a,
) -> impl Iterator<Item = Node> + 'a {
    realm
        .dropped()
        .iter()
        .filter(move |dropped| wanted(dropped.row))
        .take(SHOWN)
        .map(move |dropped| {
            Node::fact(text!(realm; "Dropped at load, since ", dropped.reason, ": ", what))
                .citing(realm, [dropped.row.origin(realm.world())])
        })
}
