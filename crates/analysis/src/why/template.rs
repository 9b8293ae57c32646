//! Every copy of an entry, and a quest's givers and enders, each judged where it stands.

use phasescope_core::world::{Origin, QuestRelation, Table};
use phasescope_core::{
    Obstacle, QuestId, QuestState, Realm, Session, SpawnKind, TemplateId, Truth, Verdict,
};

use super::conditions::condition_nodes;
use super::scripts::chain_node;
use super::spawn::judged;
use crate::sources::{Outcome, SourceIndex, knows_code, sites_summoning};
use crate::{Explanation, Node, Text, counted, text, words};

/// How many copies get a tree of their own. The rest are counted.
const TRACED: usize = 12;
/// How many rows that summon are cited.
const CITED: usize = 8;

pub(super) fn explain(session: &Session, template: TemplateId) -> Explanation {
    let node = template_node(session, template);
    let summary = text!(session.realm(); node.text, ".");
    let verdict = node.truth.unwrap_or(Truth::Unknown).into();
    let tree = if node.children.is_empty() {
        vec![node]
    } else {
        node.children
    };
    Explanation {
        verdict,
        summary,
        tree,
        notes: Vec::new(),
    }
}

/// The verdict is on whom the player needs next: a giver, or once it is in the log, an ender.
pub(super) fn explain_quest(session: &Session, quest: QuestId) -> Explanation {
    let (realm, player) = (session.realm(), session.player());
    let state = player.quest(quest);
    let givers = role_node(session, "giver", realm.givers(quest));
    let enders = role_node(session, "ender", realm.enders(quest));
    let mut tree = if state == QuestState::None {
        vec![givers, enders]
    } else {
        vec![enders, givers]
    };
    let verdict = tree[0].truth.unwrap_or(Truth::Unknown).into();
    let mut summary =
        text!(realm; quest, " is ", words::state(state), ". ", tree[0].text, ".").capitalised();
    let obstacles = realm.obstacles(quest, player, session.phasing().holding());
    if state == QuestState::None && !obstacles.is_empty() {
        let origins = realm
            .world()
            .quests
            .get(&quest)
            .into_iter()
            .flat_map(|row| [row.addon_origin, row.origin])
            .flatten();
        let nodes: Vec<Node> = obstacles
            .iter()
            .map(|obstacle| obstacle_node(session, quest, obstacle))
            .collect();
        let open = Truth::all(nodes.iter().filter_map(|node| node.truth));
        let words = if open.is_no() {
            "The player cannot take it yet"
        } else {
            "The player may not be able to take it"
        };
        summary = text!(realm; summary, " ", words, ".");
        tree.push(Node::test(open, words).citing(realm, origins).with(nodes));
    }
    Explanation {
        verdict,
        summary,
        tree,
        notes: Vec::new(),
    }
}

fn role_node<'a>(
    session: &Session,
    role: &str,
    rows: impl Iterator<Item = &'a QuestRelation>,
) -> Node {
    let realm = session.realm();
    let nodes: Vec<Node> = rows
        .map(|row| template_node(session, row.template).citing(realm, [row.origin]))
        .collect();
    if nodes.is_empty() {
        return Node::test(
            Truth::Unknown,
            format!("No loaded row names a creature or game object as its {role}"),
        );
    }
    let truth = Truth::any(nodes.iter().filter_map(|node| node.truth));
    let text = match truth {
        Truth::Yes => format!("Its {role} is visible where it stands"),
        Truth::No => format!("No {role} is visible where it stands"),
        Truth::Unknown => format!("Whether its {role} is visible is undetermined"),
    };
    Node::test(truth, text).with(nodes)
}

fn template_node(session: &Session, template: TemplateId) -> Node {
    let realm = session.realm();
    let verdict = |spawn: &phasescope_core::world::Spawn| {
        let beside = session.visiting(spawn.location);
        let seen = Truth::from(beside.phasing().verdict(
            realm,
            beside.player(),
            &beside.profile(spawn),
        ));
        // The server may pick another of the spawn's entries.
        let is_picked = Truth::Unknown | realm.entries(spawn).all(|entry| entry == template).into();
        Verdict::from(seen & is_picked)
    };
    let mut copies: Vec<_> = session
        .spawns_of(template)
        .map(|spawn| (verdict(spawn), spawn))
        .collect();
    copies.sort_by_key(|&(verdict, _)| std::cmp::Reverse(verdict));
    let Some(&(best, _)) = copies.first() else {
        return unspawned_node(session, template);
    };

    let count = |wanted: Verdict| copies.iter().filter(|copy| copy.0 == wanted).count();
    let counts = [Verdict::Visible, Verdict::Hidden, Verdict::Undetermined]
        .map(|verdict| (count(verdict), verdict));
    let counts = counts
        .iter()
        .filter(|count| count.0 > 0)
        .map(|&(count, verdict)| text!(realm; count, " ", verdict));
    let text = match copies.len() {
        1 => text!(realm; template, " has one spawn, which is ", best, " where it stands"),
        all => {
            text!(realm; template, " has ", counted(all, "spawn"), ": ", Text::list(realm, counts, "and"), " where they stand")
        }
    };
    let mut node =
        Node::test(best, text).with(copies.iter().take(TRACED).map(|(verdict, spawn)| {
            let Explanation {
                mut summary, tree, notes, ..
            } = judged(&session.visiting(spawn.location), spawn);
            summary.text.pop();
            if realm.entries(spawn).any(|entry| entry != template) {
                summary = text!(realm; summary, ". The server picks its entry at random from ", Text::list(realm, realm.entries(spawn), "and"));
            }
            Node::test(*verdict, summary).with(notes.into_iter().map(Node::fact)).with(tree)
        }));
    node.children.extend(
        (copies.len() > TRACED).then(|| Node::fact(format!("And {} more", copies.len() - TRACED))),
    );
    // A copy that is summoned can stand in for those that are hidden.
    if best == Verdict::Hidden
        && let summoned = summons(&SourceIndex::new(realm), realm, template)
        && !summoned.is_empty()
    {
        node.truth = Some(Truth::Unknown);
        node.text = text!(realm; node.text, ", and it can be summoned");
        node.children
            .push(Node::test(Truth::Unknown, "These rows summon it").citing(realm, summoned));
    }
    node
}

/// Tells an entry that is summoned from one that is scripted, and from one that is never spawned.
fn unspawned_node(session: &Session, id: TemplateId) -> Node {
    let (realm, world) = (session.realm(), session.realm().world());
    let sources = SourceIndex::new(realm);
    let template = world.templates.get(&id);
    let node = |truth, words: &str| Node::test(truth, text!(realm; id, " has no spawn row", words));
    let summoned = summons(&sources, realm, id);
    let spawns = if id.kind == SpawnKind::Creature {
        Table::Creatures
    } else {
        Table::GameObjects
    };
    if !summoned.is_empty() {
        let chains = sources.chains(Outcome::Summon(id));
        let ways = chains
            .iter()
            .take(CITED)
            .map(|chain| chain_node(realm, Outcome::Summon(id), chain));
        let words = if sources.rows(Outcome::Summon(id)).next().is_some() {
            ": it is summoned"
        } else {
            ": the server's code names it, and may summon it"
        };
        node(Truth::Unknown, words)
            .citing(realm, summoned)
            .with(ways)
    } else if let Some(template) = template.filter(|template| !template.script.is_empty()) {
        node(
            Truth::Unknown,
            &format!(
                ": it is scripted, and the code of {} may summon it",
                template.script
            ),
        )
        .citing(realm, [template.origin])
    } else if !world.has_all(spawns) {
        node(
            Truth::Unknown,
            " in what is loaded, which is not the whole table",
        )
    } else {
        let unread = [
            (Table::Scripts, realm.behaviour().script_tables),
            (Table::SpellEffects, "spell effects"),
        ];
        let unread = Text::list(
            realm,
            unread
                .iter()
                .filter(|(table, _)| !world.has_all(*table))
                .map(|(_, name)| *name),
            "and",
        );
        let caveat = Node::fact(match (knows_code(realm), unread.is_empty()) {
            (true, true) => "No script of the server's code names it either".into(),
            (true, false) => text!(realm; unread, " that are not loaded could still summon it"),
            (false, true) => "The server's own code could still summon it".into(),
            (false, false) => {
                text!(realm; "The server's own code could still summon it, as could ", unread, " that are not loaded")
            }
        });
        let never = node(
            Truth::No,
            " and nothing loaded summons it, so it is never spawned",
        )
        .citing(realm, template.map(|template| template.origin));
        never.with([caveat])
    }
}

/// The rows and lines of code that summon a template.
fn summons(sources: &SourceIndex, realm: &Realm, id: TemplateId) -> Vec<Origin> {
    let by_code = sites_summoning(realm, id).map(|site| site.origin);
    sources
        .rows(Outcome::Summon(id))
        .chain(by_code)
        .take(CITED)
        .collect()
}

fn obstacle_node(session: &Session, id: QuestId, obstacle: &Obstacle) -> Node {
    let (realm, player) = (session.realm(), session.player());
    let quest = realm.demands(id);
    let history = |history: Vec<(QuestId, QuestState)>| {
        Text::list(
            realm,
            history
                .into_iter()
                .map(|(quest, state)| text!(realm; quest, " ", words::state(state))),
            "and",
        )
    };
    let origin = match *obstacle {
        Obstacle::Disabled(origin) | Obstacle::Pool(origin) | Obstacle::Unread(origin) => {
            Some(origin)
        }
        _ => None,
    };
    Node::test(obstacle.truth(), match obstacle {
            Obstacle::Conditions(trace) => {
                return Node::test(trace.truth, "Its conditions")
                    .with(condition_nodes(realm, player, trace));
            }
            Obstacle::Race => {
                text!(realm; "It is for ", words::allowed(realm, words::RACES, quest.races))
            }
            Obstacle::Class => {
                text!(realm; "It is for ", words::allowed(realm, words::CLASSES, quest.classes))
            }
            Obstacle::Level if player.level < quest.min_level => {
                text!(realm; "It needs level ", quest.min_level)
            }
            Obstacle::Level => text!(realm; "It is for levels up to ", quest.max_level),
            Obstacle::Prerequisite => {
                text!(realm; "It needs ", Text::list(realm, realm.prerequisites(id).into_iter().map(history), "or"))
            }
            Obstacle::Excluded(other) => text!(realm; other, " rules it out"),
            Obstacle::Missing => "It is not in quest_template".into(),
            Obstacle::Disabled(_) => "It is in disables".into(),
            Obstacle::Unmet(test, _) => text!(realm; "It asks that ", words::test(realm, *test, false)),
            Obstacle::Timed(other) => text!(realm; "It has a time limit, and so has ", other, ", which is in the log"),
            Obstacle::Target(target, _) => text!(realm; "It is a breadcrumb, and is offered only while ", target, " is"),
            Obstacle::Pool(_) => "Its pool offers only some of its quests at a time".into(),
            Obstacle::Unread(_) => Text::from(words::unread(realm)).capitalised(),
            _ => "It is taken already".into(),
        }).citing(realm, origin)
}
