//! Why a spawn is hidden, as briefly as a finding can say it.

use phasescope_core::Session;
use phasescope_core::world::Spawn;

use super::cite;
use crate::logic::{Formula, Literal};
use crate::reachability::{LocalCohort, Reachability};
use crate::{Node, Text, text, why};

/// How many branches a node of an explanation keeps.
const BRANCHES: usize = 20;

/// `failing` is a part of what seeing it asks.
pub(super) fn proven(reach: &Reachability, spawn: &Spawn, failing: &Formula) -> Node {
    let (realm, region) = (&reach.realm, reach.region(spawn));
    let demand = |literal: Literal| {
        let rows = literal
            .fact
            .quest()
            .into_iter()
            .flat_map(|quest| reach.rows_reading(region, quest));
        cite(realm, literal.words(realm), rows)
    };
    let demands = failing.literals().take(BRANCHES).map(demand);
    let text = text!(realm; spawn.id, " is hidden by the conditions ", region.words(realm), ". It would take one or more of these");
    Node::test(false, text)
        .citing(realm, [spawn.origin])
        .with(demands)
}

pub(super) fn explained(reach: &Reachability, session: &Session, spawn: &Spawn) -> Node {
    let (realm, cohort) = (session.realm(), reach.cohort(spawn));
    // A database can have hundreds of these, and a full explanation would add nothing.
    if reach.is_stranded(cohort) {
        return Node::test(false, text!(realm; spawn.id, " ", stranding(reach, cohort)))
            .citing(realm, [spawn.origin]);
    }
    let mut explanation = why::judged(session, spawn);
    explanation.summary.text.pop();
    Node::test(explanation.verdict, explanation.summary)
        .citing(realm, [spawn.origin])
        .with(abridged(explanation.tree))
}

/// Each quest of an area would otherwise repeat all of its conditions. `why` gives them whole.
pub(super) fn abridged(mut nodes: Vec<Node>) -> Vec<Node> {
    let rest = nodes.len().saturating_sub(BRANCHES);
    nodes.truncate(BRANCHES);
    for node in &mut nodes {
        node.children = abridged(std::mem::take(&mut node.children));
    }
    nodes.extend((rest > 0).then(|| Node::fact(format!("And {rest} more, which `why` lists"))));
    nodes.shrink_to_fit();
    nodes
}

pub(super) fn stranding(reach: &Reachability, cohort: LocalCohort) -> Text {
    let realm = &reach.realm;
    let phases = reach
        .profile(cohort)
        .shift
        .iter()
        .flat_map(|shift| shift.ids());
    text!(realm; "is in ", Text::phases(realm, phases), ", which no row grants ", cohort.region.words(realm))
}
