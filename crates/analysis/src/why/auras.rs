//! What casts an aura on the player, or could.

use std::collections::BTreeSet;

use phasescope_core::QuestState;
use phasescope_core::world::Table;
use phasescope_core::{
    AreaId, AuraCause, DroppedRow, FitPart, Lifetime, Realm, Session, SpellId, Truth,
};

use super::conditions::{dropped, gate_nodes};
use super::doubts::effect_files;
use super::scripts::{chain_node, script_words, site_node};
use super::{SHOWN, has};
use crate::indexes::Indexes;
use crate::sources::{Lead, Outcome, SourceIndex, may_apply, runs_here, sites_naming};
use crate::{Node, Text, text, words};
use phasescope_core::unstable::{Bounds, CodeId};

/// The spells that the player has or that a loaded row casts: those held, then those of this place.
pub(super) fn castable(session: &Session) -> Vec<SpellId> {
    let (realm, player, world) = (session.realm(), session.player(), session.realm().world());
    let here = player
        .area
        .into_iter()
        .chain(player.zone)
        .flat_map(|area| realm.spell_rows_in(area))
        .copied();
    let anywhere = Indexes::of(realm).castable.get_or_init(|| {
        let by_area = realm
            .all_spell_rows()
            .map(|row| world.spell_areas[row].spell);
        let by_quest = (world.quests.keys()).flat_map(|&quest| realm.quest_spells(quest));
        distinct(by_area.chain(by_quest.map(|(spell, _)| spell)))
    });
    let own = player.auras.iter().map(|aura| aura.spell);
    let mut spells = distinct(own.chain(here.map(|row| world.spell_areas[row].spell)));
    let near = BTreeSet::from_iter(spells.iter().copied());
    spells.extend(anywhere.iter().filter(|spell| !near.contains(spell)));
    spells
}

fn distinct(spells: impl Iterator<Item = SpellId>) -> Vec<SpellId> {
    let mut seen = BTreeSet::new();
    spells
        .filter(|&spell| spell.0 != 0 && seen.insert(spell))
        .collect()
}

/// Takes out the spells that may be only in other places, and gives one node for them.
pub(super) fn set_aside(session: &Session, spells: &mut Vec<SpellId>) -> Option<Node> {
    let (realm, player) = (session.realm(), session.player());
    let rows = |spell| {
        realm
            .spell_rows(spell)
            .iter()
            .map(|&row| &realm.world().spell_areas[row])
    };
    let is_far = |&spell: &SpellId| {
        let has_no_row_here = rows(spell).len() > 0
            && !rows(spell).any(|row| may_apply(realm, row, player.map, player.area));
        let is_in_zone = rows(spell).any(|row| Some(realm.zone(row.area)) == player.zone);
        player.aura(spell).is_none()
            && !is_in_zone
            && (has_no_row_here || realm.is_in_bounds(spell, player).is_no())
    };
    // One spell of another zone may well be the fault.
    if spells.len() < 2 {
        return None;
    }
    let far: Vec<SpellId> = spells.extract_if(.., |spell| is_far(spell)).collect();
    let text = text!(realm; "Allowed only in other zones: ", Text::list(realm, &far, "and"));
    (!far.is_empty()).then(|| Node::test(false, text))
}

/// How the player came by an aura.
pub fn aura_cause(realm: &Realm, cause: AuraCause) -> Text {
    match cause {
        AuraCause::SpellArea(_) => "cast by spell_area".into(),
        AuraCause::QuestAccepted(quest) => text!(realm; "cast on accepting ", quest),
        AuraCause::Objective(quest) => text!(realm; "cast on finishing an objective of ", quest),
        AuraCause::QuestRewarded(quest) => text!(realm; "cast on turning in ", quest),
        AuraCause::Spell(spell, _) => text!(realm; "cast by ", spell),
        AuraCause::Script(origin) => text!(realm; "cast by ", script_words(realm, origin)),
        AuraCause::Item(item) => text!(realm; "cast by ", words::item(realm, item)),
        AuraCause::Interaction(_) => "cast by a click or by using a game object".into(),
        AuraCause::Cast => "cast by the player".into(),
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
                AuraCause::Spell(_, origin)
                | AuraCause::Script(origin)
                | AuraCause::Interaction(origin) => Some(origin),
                AuraCause::Item(item) => world.items.get(&item).map(|item| item.origin),
                _ => None,
            };
            node.children.push(
                Node::test(held, text!(realm; "It was ", aura_cause(realm, cause)))
                    .citing(realm, origin),
            );
        }
    }
    let in_reach = |row: &usize| {
        let area = world.spell_areas[*row].area;
        area == AreaId(0) || !realm.is_in_area_or_zone(player, area).is_no()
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
            far.iter()
                .map(|&row| world.spell_areas[row].area)
                .collect::<BTreeSet<_>>(),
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
                Some(false),
                text!(realm; "spell_area has it in ", areas, here),
            )
            .citing(realm, origins),
        );
    }
    if cause.is_none() && realm.behaviour().casts_spells() {
        let quests = world.quests.iter().filter_map(|(&id, quest)| {
            Some((
                id,
                quest,
                realm.quest_spells(id).find(|own| own.0 == spell)?.1,
            ))
        });
        node.children
            .extend(quests.take(SHOWN).map(|(id, quest, state)| {
                let when = match state {
                    QuestState::Taken => AuraCause::QuestAccepted(id),
                    QuestState::Complete => AuraCause::Objective(id),
                    _ => AuraCause::QuestRewarded(id),
                };
                Node::test(false, text!(realm; "It is ", aura_cause(realm, when)))
                    .citing(realm, quest.origin)
            }));
    }
    node.children.extend(limits(session, spell));
    if !held.is_yes() {
        let (outcome, sources) = (Outcome::Cast(spell), SourceIndex::new(realm));
        let chains = sources.chains(outcome);
        node.children.extend(
            chains
                .iter()
                .filter(|chain| {
                    chain.is_scripted && !matches!(chain.leads[0], Lead::Cast(_))
                        || chain.is_at_hand(session)
                })
                .take(SHOWN)
                .map(|chain| chain_node(realm, outcome, chain)),
        );
        let sites = sites_naming(realm, CodeId::Spell(spell))
            .filter(|site| runs_here(session, site) != Some(false));
        node.children.extend(sites.take(SHOWN).map(|site| Node {
            truth: None,
            ..site_node(realm, site, Some(spell))
        }));
    }
    let is_its_row =
        |row| matches!(row, DroppedRow::SpellArea(row) if world.spell_areas[row].spell == spell);
    node.children
        .extend(dropped(realm, "a spell_area row for it", is_its_row));
    if !realm.behaviour().casts_spells()
        && world.has(Table::SpellAreas)
        && world.spell_areas.iter().any(|row| row.spell == spell)
    {
        node.children.push(Node::fact(
            text!(realm; "It has spell_area rows, which ", realm.rules(), " never reads"),
        ));
    }
    if realm.effects(spell).is_none() {
        node.children.push(Node::fact(
            text!(realm; "Its effects are not loaded; ", effect_files(realm), " has them"),
        ));
    }
    node
}

/// How long an aura lasts, and where it may be.
fn limits(session: &Session, spell: SpellId) -> Vec<Node> {
    let (realm, player) = (session.realm(), session.player());
    let left = player.aura(spell).and_then(|aura| aura.time_left);
    let time = match (realm.lifetime(spell), left) {
        (_, Some(left)) => Some(format!("It ends in {}", words::duration(left))),
        (Lifetime::Timed(whole @ 1..), _) => Some(format!("It lasts {}", words::duration(whole))),
        (Lifetime::Unknown, _) => Some("It may have ended: SpellDuration.dbc would tell".into()),
        _ => None,
    };
    let place = match realm.bounds(spell) {
        Bounds::Anywhere => None,
        Bounds::Within(areas) => {
            Some(text!(realm; "Its area group allows it only in ", Text::list(realm, areas, "and")))
        }
        Bounds::Unknown(file) => {
            Some(text!(realm; "It is allowed only in some areas: ", file, " would tell"))
        }
    };
    time.map(Node::fact)
        .into_iter()
        .chain(place.map(Node::fact))
        .collect()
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
    let verb = match (realm.autocasts(row), fit.truth.is_yes()) {
        (true, true) => "A spell_area row casts it",
        (true, false) => "A spell_area row would cast it",
        (false, _) => "A spell_area row allows it, without casting it",
    };
    let conditions = gate_nodes(realm, player, row.gated(), &fit.conditions);
    Node::test(fit.truth, verb)
        .citing(realm, [row.origin])
        .with(fit.parts.iter().map(part))
        .with(conditions)
}
