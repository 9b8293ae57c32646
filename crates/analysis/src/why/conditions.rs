//! Lists of conditions as trees, with the rows that the server dropped from them.

use phasescope_core::unstable::Clause;
use phasescope_core::{DroppedRow, Gated, Holding, Player, Realm, RowTrace, Test, Trace, Truth};

use super::SHOWN;
use crate::{Node, logic, text, words};

/// One node per row, grouped into alternatives where there are several.
pub fn condition_nodes(realm: &Realm, player: &Player, trace: &Trace) -> Vec<Node> {
    let else_group = |row: &RowTrace| realm.world().conditions[row.row].else_group;
    let groups: Vec<&[RowTrace]> = trace
        .rows
        .chunk_by(|a, b| else_group(a) == else_group(b))
        .collect();
    let rows = |group: &[RowTrace]| {
        group
            .iter()
            .map(|row| row_node(realm, player, row))
            .collect::<Vec<_>>()
    };
    let alternative = |group: &&[RowTrace]| match group {
        [row] => row_node(realm, player, row),
        _ => Node::test(Truth::all(group.iter().map(|row| row.truth)), "All of").with(rows(group)),
    };
    match groups[..] {
        [] => Vec::new(),
        [only] => rows(only),
        _ => vec![Node::test(trace.truth, "Any one of").with(groups.iter().map(alternative))],
    }
}

/// The evaluated list of `gated`, followed by what was dropped from it.
pub(super) fn gate_nodes(realm: &Realm, player: &Player, gated: Gated, trace: &Trace) -> Vec<Node> {
    let mut nodes = condition_nodes(realm, player, trace);
    nodes.extend(dropped_conditions(realm, |own| match (own, gated) {
        (Gated::Phase(area, phase), Gated::Phase(_, wanted)) if area.0 == 0 => phase == wanted,
        _ => own == gated,
    }));
    nodes
}

pub(super) fn dropped_conditions(
    realm: &Realm,
    wanted: impl Fn(Gated) -> bool,
) -> impl Iterator<Item = Node> {
    realm.dropped().iter().filter_map(move |dropped| {
        let DroppedRow::Condition(row) = dropped.row else {
            return None;
        };
        let row = &realm.world().conditions[row];
        realm.gated(row).filter(|&gated| wanted(gated))?;
        let asks = words::test(realm, realm.test(row), row.negative);
        let text =
            text!(realm; "Dropped at load, since ", dropped.reason, ": the condition that ", asks);
        Some(Node::fact(text).citing(realm, [row.origin]))
    })
}

/// The rows of other tables that were dropped, each called `what`.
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

fn row_node(realm: &Realm, player: &Player, trace: &RowTrace) -> Node {
    let row = &realm.world().conditions[trace.row];
    let test = realm.test(row);
    let aside = match (test, test.quest()) {
        (Test::Reference(_), _) if trace.referred.is_some() => None,
        (Test::Reference(_), _) if trace.truth.is_yes() => {
            Some("that list has no rows, which counts as passing".into())
        }
        (Test::Reference(_), _) if trace.truth.is_no() => {
            Some("it is missing or is refused, which counts as failing".into())
        }
        (Test::Reference(_), _) => Some("its references never end, which hangs the server".into()),
        _ if row.scripted && trace.truth == Truth::Unknown => Some("its script decides".into()),
        _ if realm.is_unread(row.origin) => Some(words::unread(realm)),
        _ if trace.truth == Truth::Unknown
            && let Some(logic::Fact::Claim(fact, ..)) = logic::Fact::claim(test, player) =>
        {
            Some(format!("not set; `set {fact} …` settles it"))
        }
        (Test::LiveState(_) | Test::Achievement(..) | Test::KnowsSpell(_), _)
            if trace.truth == Truth::Unknown =>
        {
            Some("not simulated".into())
        }
        (_, Some(quest))
            if player.rewarded.contains(&quest) && !realm.counts_as_rewarded(player, quest) =>
        {
            Some("it is repeatable, so it never counts as rewarded".into())
        }
        (_, Some(quest)) if trace.truth.is_no() => {
            Some(format!("it is {}", words::state(player.quest(quest))))
        }
        _ => None,
    };
    let aside = aside.map(|aside: String| format!(" ({aside})"));
    let referred = trace
        .referred
        .iter()
        .flat_map(|list| condition_nodes(realm, player, list));
    Node::test(
        trace.truth,
        text!(realm; words::test(realm, test, row.negative), aside),
    )
    .citing(realm, [row.origin])
    .with(referred)
    .with(realm.expand(test).into_iter().flat_map(|clause| {
        // Phases are read in the middle of an update, which is not kept.
        let mut holding = Holding::default();
        holding.maybe_more = true;
        clause_nodes(realm, player, holding, &clause, false)
    }))
}

/// The parts of a clause, all of which must hold, or with `negative`, of its opposite.
pub(super) fn clause_nodes(
    realm: &Realm,
    player: &Player,
    holding: Holding<'_>,
    clause: &Clause,
    negative: bool,
) -> Vec<Node> {
    let truth = realm.meets(clause, player, holding);
    let truth = if negative { !truth } else { truth };
    let nodes = |part| clause_nodes(realm, player, holding, part, negative);
    vec![match clause {
        Clause::Not(inner) => return clause_nodes(realm, player, holding, inner, !negative),
        Clause::All(parts) | Clause::Any(parts) if matches!(clause, Clause::All(_)) != negative => {
            return parts.iter().flat_map(nodes).collect();
        }
        Clause::All(parts) | Clause::Any(parts) => {
            Node::test(truth, "Any one of").with(parts.iter().map(|part| {
                let mut all = nodes(part);
                match all.len() {
                    1 => all.swap_remove(0),
                    _ => Node::test(
                        Truth::all(all.iter().filter_map(|node| node.truth)),
                        "All of",
                    )
                    .with(all),
                }
            }))
        }
        Clause::Is(test) => {
            let unset = match logic::Fact::claim(*test, player) {
                Some(logic::Fact::Claim(fact, ..)) if truth == Truth::Unknown => {
                    Some(format!(" (not set; `set {fact} …` settles it)"))
                }
                _ => None,
            };
            Node::test(
                truth,
                text!(realm; words::test(realm, *test, negative), unset),
            )
        }
        Clause::List(gated) | Clause::MapList(gated) => {
            return gate_nodes(
                realm,
                player,
                *gated,
                &realm.evaluate(realm.conditions(*gated), player, holding),
            );
        }
        Clause::Unknown(what) => Node::test(
            truth,
            text!(realm; negative.then_some("it is not so that "), *what),
        ),
    }]
}
