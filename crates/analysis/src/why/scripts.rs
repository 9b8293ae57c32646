//! Scripts as evidence: the rows and lines of code that change a spawn or a player, or could.

use phasescope_core::unstable::{Change, CodeSite, Made, Owner, SpawnChange, TIMED_LIST};
use phasescope_core::world::{Origin, Spawn};
use phasescope_core::{AuraCause, Fact, QuestState, Realm, Session, SpellId, Truth};

use crate::sources::{Chain, Lead, Outcome, grants_of, runs_here, sites_summoning};
use crate::{Node, Text, text, words};

/// How many lines of code that name a spawn are cited.
const NAMING: usize = 3;

/// What scripts do to a spawn, as far as `is_wanted`.
pub(super) fn change_nodes(
    session: &Session,
    spawn: &Spawn,
    is_wanted: impl Fn(&Change) -> bool,
) -> Vec<Node> {
    let standing = session.realm().standing_changes(spawn);
    let made = session.changes(spawn.id);
    let is_repeated = |one: &&SpawnChange| made.iter().any(|other| other.origin == one.origin);
    let changes = made
        .iter()
        .chain(standing.iter().filter(|one| !is_repeated(one)));
    let mut nodes: Vec<Node> = changes
        .filter(|one| is_wanted(&one.change))
        .map(|one| change_node(session.realm(), spawn, one))
        .collect();
    nodes.dedup();
    nodes.truncate(super::SHOWN);
    if standing
        .iter()
        .any(|one| one.made == Made::IfProvoked && is_wanted(&one.change))
    {
        let sites = sites_summoning(session.realm(), spawn.template())
            .filter(|site| runs_here(session, site) != Some(false));
        nodes.extend(sites.take(NAMING).map(|site| {
            let text = text!(session.realm(); "The code of ", site.class, " names its entry, and could set its script off");
            Node::fact(text).citing(session.realm(), [site.origin])
        }));
    }
    nodes
}

/// The scripts that have given the player phases or auras, or have changed the spawn.
pub(crate) fn script_nodes(session: &Session, spawn: &Spawn) -> Vec<Node> {
    let realm = session.realm();
    let mut nodes: Vec<Node> = session
        .changes(spawn.id)
        .iter()
        .map(|one| change_node(realm, spawn, one))
        .collect();
    for change in session.phasing().scripted() {
        let verb = if change.adds {
            " gives the player "
        } else {
            " takes from the player "
        };
        nodes.push(Node::fact(text!(realm; script_words(realm, change.origin), verb, Text::phases(realm, change.phases.clone()))).citing(realm, [change.origin]));
    }
    for aura in session
        .player()
        .auras
        .iter()
        .filter(|aura| !grants_of(realm, aura.spell).is_empty())
    {
        if let AuraCause::Script(origin) = aura.cause {
            nodes.push(
                Node::fact(text!(realm; script_words(realm, origin), " casts ", aura.spell))
                    .citing(realm, [origin]),
            );
        }
    }
    nodes
}

fn change_node(
    realm: &Realm,
    spawn: &Spawn,
    SpawnChange {
        change,
        made,
        origin,
    }: &SpawnChange,
) -> Node {
    let call = realm
        .code_calls(spawn)
        .find(|call| call.site.origin == *origin);
    let who = call.map_or_else(
        || script_words(realm, *origin),
        |call| text!(realm; "the code of ", call.site.class),
    );
    let (verb, rest) = match change {
        Change::Mask(mask) => ("set", text!(realm; " its phase mask to ", *mask)),
        Change::Phase(phase, adds) => (
            if *adds { "add" } else { "remove" },
            text!(realm; " its ", phase),
        ),
        Change::Group(group, adds) => (
            if *adds { "add" } else { "remove" },
            text!(realm; " its ", group),
        ),
        Change::Shift(shift) => (
            "summon",
            text!(realm; " it with its summoner's phases: ", Text::phases(realm, shift.ids())),
        ),
        Change::AnyPhase => ("set", " its phases".into()),
        Change::Spawned(false) if *made == Made::Maybe && *origin == spawn.origin => {
            ("not have run", ", and then it was not summoned".into())
        }
        Change::Visible(on) => (if *on { "show" } else { "hide" }, " it".into()),
        Change::Spawned(on) => (if *on { "spawn" } else { "despawn" }, " it".into()),
        Change::Aura(spell, true) => ("give", text!(realm; " it the aura of ", spell)),
        Change::Aura(SpellId(0), false) => ("remove", " its auras".into()),
        Change::Aura(spell, false) => ("remove", text!(realm; " its aura of ", spell)),
    };
    let text = match made {
        Made::Certainly => text!(realm; who, " ", verb, "s", rest),
        Made::Maybe => text!(realm; who, " may ", verb, rest),
        Made::IfProvoked => {
            text!(realm; who, " can ", verb, rest, ", when combat, a path, a spell or another script sets it off")
        }
    };
    Node::fact(text).citing(realm, [*origin])
}

/// `the script of Gymer (entry 29647)`, for the row at `origin`.
pub(super) fn script_words(realm: &Realm, origin: Origin) -> Text {
    let rows = realm.smart_rows();
    let Some(index) = rows.iter().position(|row| row.origin == origin) else {
        return text!(realm; "a row of ", realm.world().provenance.cite(origin).table);
    };
    let owner = realm
        .first_rows(index)
        .into_iter()
        .find_map(|first| rows[first].whose());
    let list = (rows[index].source_type == TIMED_LIST)
        .then(|| format!("timed list {} of ", rows[index].owner));
    match owner {
        Some(owner) => text!(realm; list, "the script of ", owner_words(realm, owner)),
        None => text!(realm; list, "a script"),
    }
}

fn owner_words(realm: &Realm, owner: Owner) -> Text {
    match owner {
        Owner::Spawn(id) => text!(realm; id),
        Owner::Template(template) if template.entry == 0 => "a path, a menu or code".into(),
        Owner::Template(template) => text!(realm; template),
    }
}

/// A chain from what starts it to what it ends in, over its rows.
pub(crate) fn chain_node(realm: &Realm, outcome: Outcome, chain: &Chain) -> Node {
    let ends = match outcome {
        Outcome::Cast(spell) => text!(realm; "the aura of ", spell),
        Outcome::Removal(spell) => text!(realm; "the end of the aura of ", spell),
        Outcome::Phase(phase, true) => text!(realm; phase),
        Outcome::Phase(phase, false) => text!(realm; "the loss of ", phase),
        Outcome::Summon(_) => "its summoning".into(),
        Outcome::Change(_) | Outcome::Commands(_) | Outcome::Data(..) => {
            "a change of who sees it".into()
        }
    };
    let starts = Text::list(
        realm,
        chain.leads.iter().map(|&lead| lead_words(realm, lead)),
        "and then",
    );
    Node::fact(text!(realm; starts, " can lead to ", ends))
        .citing(realm, chain.rows.iter().copied())
}

fn lead_words(realm: &Realm, lead: Lead) -> Text {
    let owner = lead.owner().map(|owner| owner_words(realm, owner));
    match lead {
        Lead::Area(row) => {
            text!(realm; "the aura of ", realm.world().spell_areas[row].spell, " from spell_area")
        }
        Lead::Quest(quest, QuestState::Rewarded) => text!(realm; "turning in ", quest),
        Lead::Quest(quest, QuestState::Complete) => text!(realm; "an objective of ", quest),
        Lead::Quest(quest, _) => text!(realm; "accepting ", quest),
        Lead::Event(event, on) => {
            text!(realm; if on { "the start of " } else { "the end of " }, event)
        }
        Lead::Talk(_) => text!(realm; "greeting or using ", owner),
        Lead::Gossip(_, menu, option) => {
            text!(realm; "option ", option, " of menu ", menu, " at ", owner)
        }
        Lead::Click(_) => text!(realm; "clicking ", owner),
        Lead::Trigger(trigger) => text!(realm; "entering ", trigger),
        Lead::UseItem(item, _) => {
            text!(realm; "using ", words::item(realm, item), owner.map(|owner| text!(realm; " on ", owner)))
        }
        Lead::Have(Fact::Item(item)) => text!(realm; "carrying ", words::item(realm, item)),
        Lead::Have(fact) => words::fact(realm, fact),
        Lead::Cast(spell) => text!(realm; "a cast of ", spell, ", which no loaded row casts,"),
        Lead::Unplayed(_) => {
            text!(realm; "combat, a timer or the like", owner.map(|owner| text!(realm; " at ", owner)))
        }
    }
}

/// A line of code that names a spell or, with none, changes phases.
pub(crate) fn site_node(realm: &Realm, site: &CodeSite, spell: Option<SpellId>) -> Node {
    let does = spell.map_or_else(
        || "changes someone's phases".into(),
        |spell| text!(realm; "names ", spell),
    );
    Node::test(
        Truth::Unknown,
        text!(realm; "The code of ", site.class, " ", does),
    )
    .citing(realm, [site.origin])
}
